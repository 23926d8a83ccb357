"""Says what an edit did to a reading, for its history and for whoever undoes it."""

from collections.abc import Iterator, Sequence

from unchart_pipeline.editing.checks import name_of
from unchart_pipeline.editing.table import HEADINGS, Panel, table_of
from unchart_pipeline.result import Reading, Row
from unchart_pipeline.rounding import shown

MAX_TOLD = 3
PANEL_FIELDS = {
    "kind": "kind", "title": "title", "x_title": "horizontal axis's title",
    "y_title": "vertical axis's title", "orientation": "orientation", "stacked": "stacking",
    "histogram": "kind",
}  # fmt: skip
NAMES = {"series": "series", "label": "label", "group": "group", "unit": "unit"}


def what_changed(before: Reading, after: Reading) -> str:
    if before.kind != after.kind:
        return f"changed the kind to {after.kind}"
    if before.words_only != after.words_only:
        return "set the table aside" if after.words_only else "brought the table back"
    old, new = table_of(before), table_of(after)
    told = ["deleted a panel" for name in old if name not in new]
    told += [f"changed the {n}" for n in HEADINGS if getattr(before, n) != getattr(after, n)]
    for name, panel in new.items():
        told += _in_panel(old[name], panel) if name in old else ["added a panel"]
    told = list(dict.fromkeys(told))
    return ", ".join(told) if 0 < len(told) <= MAX_TOLD else "corrected the table"


def _in_panel(old: Panel, new: Panel) -> Iterator[str]:
    for field, called in PANEL_FIELDS.items():
        if getattr(old.chart, field) != getattr(new.chart, field):
            yield f"changed the {called}"
    if gone := [row for name, row in old.rows.items() if name not in new.rows]:
        yield f"deleted {_some(gone)}"
    if added := [row for name, row in new.rows.items() if name not in old.rows]:
        yield f"added {_some(added)}"
    pairs = [(old.rows[name], row) for name, row in new.rows.items() if name in old.rows]
    changed = [(was, row) for was, row in pairs if was.value != row.value]
    if len(changed) == 1:
        [(was, row)] = changed
        yield f"changed {name_of(row)} from {shown(was.value)} to {shown(row.value)}"
    elif changed:
        yield f"changed {len(changed)} values"
    for was, row in pairs:
        for field, called in NAMES.items():
            if (first := getattr(was, field)) != (second := getattr(row, field)):
                yield f"changed the {called} {_quoted(first)} to {_quoted(second)}"
    kept = [name for name in new.rows if name in old.rows]
    if not added and kept != [name for name in old.rows if name in new.rows]:
        yield "moved rows"


def _some(rows: Sequence[Row]) -> str:
    return name_of(rows[0]) if len(rows) == 1 else f"{len(rows)} values"


def _quoted(text: str | None) -> str:
    return f"“{text}”" if text else "(none)"
