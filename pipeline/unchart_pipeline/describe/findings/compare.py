"""What a table lets us claim. Two values whose uncertainties overlap are not ranked."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise, takewhile
from typing import Literal, TypeVar

from unchart_pipeline.describe.spoken import EXACT_DIGITS, significant
from unchart_pipeline.result import Chart, Row
from unchart_pipeline.rounding import roundest

Key = TypeVar("Key", bound=Hashable)
Sign = Literal[1, -1]

EMPTY_STEP = 1.8  # of the step between bars; so wide a gap has room for another
MIN_TURN = 0.1  # of a series' range; a smaller reversal is a wiggle that no editor would mention


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups: dict[Key, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def by_series(rows: Iterable[Row]) -> dict[str | None, list[Row]]:
    return grouped(rows, lambda row: row.series)


def by_position(rows: Iterable[Row]) -> list[list[Row]]:
    """The rows of each category, or of each x."""
    return list(grouped(rows, lambda row: (row.group, row.label or row.x)).values())


def exceeds(row: Row, other: Row) -> bool:
    margin = significant(row.value - other.value, EXACT_DIGITS)
    return margin > significant(row.uncertainty + other.uncertainty, EXACT_DIGITS)


def direction(start: Row, end: Row) -> int:
    """1 for a sure rise, -1 for a sure fall, else 0."""
    return exceeds(end, start) - exceeds(start, end)


def extremes(rows: Sequence[Row], sign: Sign = 1) -> list[Row]:
    """The highest rows (lowest, with -1), from the very highest to the last that might be."""
    ranked = sorted(rows, key=lambda row: -sign * row.value)
    last = max(i for i, row in enumerate(ranked) if direction(row, ranked[0]) != sign)
    return ranked[: last + 1]


def bounds(rows: Sequence[Row]) -> tuple[Row, Row]:
    return min(rows, key=lambda row: row.value), max(rows, key=lambda row: row.value)


def total(rows: Sequence[Row]) -> Row:
    """The sum as a row in the place of the first. It is exact only if every part is."""
    value = significant(sum(row.value for row in rows), EXACT_DIGITS)
    doubt = sum(row.uncertainty for row in rows)
    measured = any(row.basis == "measured" for row in rows)
    said = roundest(value, doubt / 4) if measured else value
    return replace(
        rows[0],
        series=None,
        value=said,
        uncertainty=doubt + abs(said - value),
        basis="measured" if measured else "printed",
    )


def turning_points(rows: Sequence[Row], min_turn: float = MIN_TURN) -> list[Row]:
    """The peaks and troughs between the first row and the last, in order."""
    low, high = bounds(rows)
    least = min_turn * (high.value - low.value)
    turns: list[Row] = []
    heading = 0
    low = high = rows[0]
    for row in rows[1:]:
        low, high = bounds([low, high, row])
        if heading <= 0 and exceeds(row, low) and row.value - low.value > least:
            turns += [low] if heading else []
            heading, high = 1, row
        elif heading >= 0 and exceeds(high, row) and high.value - row.value > least:
            turns += [high] if heading else []
            heading, low = -1, row
    return turns


def leader(rows: Sequence[Row], sign: Sign = 1) -> Row | None:
    """The one row that is surely the highest, if there is one."""
    top = extremes(rows, sign)
    return top[0] if len(top) == 1 else None


def are_shares(stacks: Sequence[Sequence[Row]]) -> bool:
    """Whether every stack adds up to 100, give or take half a point of rounding in each part."""
    return all(
        abs(total(stack).value - 100) <= total(stack).uncertainty + len(stack) / 2
        for stack in stacks
    )


def have_totals(stacks: Sequence[Sequence[Row]]) -> bool:
    """Whether the sums say anything. Percentages that pass 100 are of answers that overlap."""
    rows = [row for stack in stacks for row in stack]
    in_percent = any("%" in (row.unit or "") for row in rows)
    overlapping = in_percent and any(total(stack).value > 100 for stack in stacks)
    return not (overlapping or are_shares(stacks) or any(row.value < 0 for row in rows))


def middle_of(rows: Sequence[Row], row: Row) -> Row:
    """The middle of the run of equal values that begins with this row, as on a rounded peak."""
    after = dropwhile(lambda other: other is not row, rows)
    run = list(takewhile(lambda other: other.value == row.value, after))
    return run[len(run) // 2]


def has_empty_places(chart: Chart) -> bool:
    """Whether one series of bars leaves a gap, as it does for a zero, which has no row."""
    along = int(chart.orientation == "horizontal")
    centres = sorted(row.box.centre[along] for row in chart.rows if row.box and not row.group)
    steps = [b - a for a, b in pairwise(centres)]
    plain = chart.kind == "bar" and len(by_series(chart.rows)) == 1 and len(steps) > 1
    return plain and len(centres) == len(chart.rows) and max(steps) > EMPTY_STEP * min(steps) > 0
