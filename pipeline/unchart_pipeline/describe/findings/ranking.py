"""The highest and the lowest of a set of rows."""

from collections.abc import Sequence

from unchart_pipeline.describe.findings.claims import (
    Alike,
    Averages,
    Finding,
    LargestPart,
    Measure,
    Ranking,
)
from unchart_pipeline.describe.findings.compare import bounds, by_position, extremes, leader
from unchart_pipeline.describe.places import NUMERIC
from unchart_pipeline.describe.unnamed import is_named
from unchart_pipeline.result import Row

MAX_TOLD = 4  # so few values are all told, as an editor would


def ranking(rows: Sequence[Row], measure: Measure = "value") -> Finding:
    low, high = bounds(rows)
    top, bottom = extremes(rows), extremes(rows, -1)
    few = len(rows) <= MAX_TOLD
    if len(rows) > 1 and len(top) + len(bottom) > len(rows) and not few:
        return Alike(low, high)
    numbered = all(NUMERIC.fullmatch(row.label or row.series or "0") for row in rows)
    every = rows if numbered and measure != "share" else sorted(rows, key=lambda row: -row.value)
    rest = [row for row in rows if row is not high]
    second = leader(rest) if len(top) == 1 and rest else None
    if second and second.label and _name(second) == _name(high):  # it would sound like a mistake
        second = None
    nameless = high.label and not any(row.label or row.series for row in bottom)
    return Ranking(
        measure,
        top,
        None if any(row is second for row in bottom) else second,
        bottom if len(top) + len(bottom) <= len(rows) and not nameless else (),
        every if few else (),
    )


def _name(row: Row) -> tuple[str | None, ...]:
    return row.series, row.group, row.label


def averages(means: Sequence[Row]) -> list[Finding]:
    """The series whose means are surely the highest and the lowest."""
    top, bottom = (row.series if (row := leader(means, sign)) else None for sign in (1, -1))
    return [Averages(top, bottom)] if top and bottom and is_named(top) else []


def largest_part(rows: Sequence[Row]) -> list[Finding]:
    """The series that is the largest part of every stack, if one is."""
    stacks = by_position(rows)
    if any(row.value < 0 for row in rows) or all(len(stack) == 1 for stack in stacks):
        return []
    if rows[0].x is not None and len({len(stack) for stack in stacks}) > 1:
        return []  # areas with corners at different places: an absent row is not a zero
    names = {top.series if (top := leader(stack)) else None for stack in stacks}
    name = names.pop()
    return [LargestPart(name)] if name and is_named(name) and not names else []
