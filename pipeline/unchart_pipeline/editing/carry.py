"""Keeps what a person changed in a table by hand when the chart is measured again."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from unchart_pipeline.amend import amended_row, with_rows, with_title
from unchart_pipeline.result import Chart, Reading, Row

LOST = "The mark of a row that a person changed is no longer found, so its value is the old one."
SAME_MARK = 0.5  # of the larger box's area
OWN_FIELDS = ("series", "label", "group", "x", "date", "unit")
NUMBERS = ("min", "q1", "q3", "max", "size", "low", "high")


def carried_over(before: Reading, edited: Reading, after: Reading) -> Reading:
    """`after`, with the changes that made `edited` out of `before`."""
    empty = Chart(kind=after.kind)
    panels = list(zip_longest(before.charts, edited.charts, after.charts, fillvalue=empty))
    rows = [_rows(old.rows, mine.rows, new.rows) for old, mine, new in panels]
    while len(rows) > len(after.charts) and not rows[-1]:
        rows.pop()
    merged = with_rows(after, rows) if rows else after
    for panel, (old, mine, _) in enumerate(panels[: len(rows)]):
        for name in ("title", "x_title", "y_title"):
            if getattr(mine, name) != getattr(old, name):
                merged = with_title(merged, panel, name, getattr(mine, name))
    marks = {row.box for chart in after.charts for row in chart.rows}
    for row in (row for own in rows for row in own):
        if row.basis != "corrected" and row.box not in marks:
            reasons, spots = (LOST, *merged.reasons), (row.box, *merged.spots)
            return replace(merged, status="needs_review", reasons=reasons, spots=spots)
    return merged


def _rows(before: Sequence[Row], edited: Sequence[Row], after: Sequence[Row]) -> list[Row]:
    """A changed row whose mark is no longer found stays, as an added one does."""
    kept, successors = _partners(before, edited), _partners(before, after)
    rows: list[Row | None] = list(after)
    for index, old in enumerate(before):
        place = successors.get(index)
        if index not in kept:
            if place is not None:
                rows[place] = None
            continue
        mine = edited[kept[index]]
        changes = {
            name: getattr(mine, name)
            for name in (*OWN_FIELDS, *NUMBERS)
            if getattr(mine, name) != getattr(old, name)
        }
        if place is None:
            rows += [mine] if changes or mine.basis == "corrected" else []
        else:
            rows[place] = _with_value(amended_row(after[place], changes), mine)
    matched = set(kept.values())
    added = [row for index, row in enumerate(edited) if index not in matched]
    found = _partners(added, after)  # a row kept from an earlier measuring may be found anew
    for index, row in enumerate(added):
        if index in found:
            names = {name: getattr(row, name) for name in ("series", "label", "group")}
            rows[found[index]] = _with_value(replace(after[found[index]], **names), row)
        else:
            rows.append(row)
    return [row for row in rows if row]


def _with_value(row: Row, mine: Row) -> Row:
    if mine.basis != "corrected":
        return row
    row = amended_row(row, {"value": mine.value})
    return replace(row, basis="corrected", uncertainty=0, measured=None)


def _partners(rows: Sequence[Row], others: Sequence[Row]) -> dict[int, int]:
    """The index in `others` of each row that shows the same mark."""
    partners: dict[int, int] = {}
    waiting: dict[object, list[int]] = {}
    for index, other in enumerate(others):
        waiting.setdefault(other.box or (other.series, other.label, other.x), []).append(index)
    for index, row in enumerate(rows):
        if same := waiting.get(row.box or (row.series, row.label, row.x)):
            partners[index] = same.pop(0)
    free = {index for indices in waiting.values() for index in indices}
    for index, row in enumerate(rows):
        if index not in partners and free:
            likeness, best = max((_likeness(row, others[other]), other) for other in free)
            if likeness > SAME_MARK:
                partners[index] = best
                free.remove(best)
    return partners


def _likeness(row: Row, other: Row) -> float:
    if not (row.box and other.box):
        return 0
    first, second = row.box.grown(1), other.box.grown(1)
    return first.shared_area(second) / max(first.area, second.area)
