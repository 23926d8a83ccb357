"""Keeps what a person changed in a table by hand when the chart is measured again."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from unchart_pipeline.editing.table import (
    HEADINGS,
    Panel,
    Table,
    amended_row,
    new_id,
    table_of,
    with_table,
    woven,
)
from unchart_pipeline.result import Reading, Row

LOST = "The mark of a row that a person changed is no longer found, so its value is the old one."
SAME_MARK = 0.5  # of the larger box's area
PANEL_FIELDS = ("kind", "title", "x_title", "y_title", "orientation", "stacked", "histogram")
NAMES = ("series", "label", "group")
ROW_FIELDS = (*NAMES, "x", "date", "unit", "min", "q1", "q3", "max", "size", "low", "high")

Remeasure = Callable[[Panel, set[str]], set[str]]
"""Measures these rows of a panel from their boxes, and returns those that it could not."""


def carried_over(before: Reading, edited: Reading, after: Reading, remeasure: Remeasure) -> Reading:
    """`after`, with the changes that made `edited` out of `before`."""
    old, mine, new = table_of(before), table_of(edited), table_of(after)
    table: Table = {}
    lost: list[Row] = []
    for name in woven(mine, new):
        if name not in mine:
            table |= {} if name in old else {name: new[name]}
            continue
        empty = Panel(mine[name].chart)
        was, now = old.get(name, empty), new.get(name, empty)
        changes = _changes(was.chart, mine[name].chart, PANEL_FIELDS)
        rows, own = _rows(was.rows, mine[name].rows, now.rows)
        panel = Panel(replace(now.chart, **changes), rows)
        lost += [rows[each] for each in remeasure(panel, own)]
        if rows or name in new or name not in old:
            table[name] = panel
    merged = with_table(replace(after, **_changes(before, edited, HEADINGS)), table)
    if not lost:
        return merged
    reasons, spots = (LOST, *merged.reasons), (lost[0].box, *merged.spots)
    return replace(merged, status="needs_review", reasons=reasons, spots=spots)


def _rows(
    before: Mapping[str, Row], edited: Mapping[str, Row], after: Mapping[str, Row]
) -> tuple[dict[str, Row], set[str]]:
    """The rows by the ids that the person knows, and the measured ones whose marks are theirs."""
    origins, successors = _partners(edited, before), _partners(before, after)
    fresh = {name: row for name, row in after.items() if name not in successors.values()}
    heirs = {name: successors[old] for name, old in origins.items() if old in successors}
    heirs |= _partners({name: row for name, row in edited.items() if name not in origins}, fresh)
    rows, own = {}, set()
    renamed: dict[str | None, dict[str, Any]] = {}
    for name, mine in edited.items():
        old = before[origins[name]] if name in origins else None
        new = after[heirs[name]] if name in heirs else None
        changes = _changes(old, mine, ROW_FIELDS) if old else _changes(new or mine, mine, NAMES)
        placed = mine.basis == "measured" and mine.box not in [r.box for r in (old, new) if r]
        if new and not placed:
            rows[name] = _with_value(amended_row(new, changes), mine)
            renamed[new.series] = {k: v for k, v in changes.items() if k in ("series", "unit")}
        elif placed or changes or not old or mine.basis == "corrected":
            rows[name] = mine
            own |= {name} if mine.basis == "measured" else set()
    ids = {new: name for name, new in heirs.items()}
    for name, row in fresh.items():
        if name not in ids:
            ids[name] = new_id()
            rows[ids[name]] = replace(row, **renamed.get(row.series, {}))
    order = woven(edited, [ids[name] for name in after if name in ids])
    return {name: rows[name] for name in order if name in rows}, own


def _changes(old: object, new: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(new, name) for name in names if getattr(new, name) != getattr(old, name)}


def _with_value(row: Row, mine: Row) -> Row:
    if mine.basis != "corrected":
        return row
    row = amended_row(row, {"value": mine.value})
    return replace(row, basis="corrected", uncertainty=0, measured=None)


def _partners(rows: Mapping[str, Row], others: Mapping[str, Row]) -> dict[str, str]:
    """For each row, the one among `others` that shows the same mark."""
    partners: dict[str, str] = {}
    waiting: dict[object, list[str]] = {}
    for name, other in others.items():
        waiting.setdefault(other.box or (other.series, other.label, other.x), []).append(name)
    for name, row in rows.items():
        if same := waiting.get(row.box or (row.series, row.label, row.x)):
            partners[name] = same.pop(0)
    free = {name for names in waiting.values() for name in names}
    for name, row in rows.items():
        if name not in partners and free:
            likeness, best = max((_likeness(row, others[other]), other) for other in free)
            if likeness > SAME_MARK:
                partners[name] = best
                free.remove(best)
    return partners


def _likeness(row: Row, other: Row) -> float:
    if not (row.box and other.box):
        return 0
    first, second = row.box.grown(1), other.box.grown(1)
    return first.shared_area(second) / max(first.area, second.area)
