"""A reading as a person has changed it, with a status and a basis that stay true."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from unchart_pipeline.kinds import WITHOUT_NUMBERS as WITHOUT_NUMBERS
from unchart_pipeline.result import Chart, Kind, Reading, Row

ENTERED = "A person entered this table, and nobody has approved it yet."
NO_ROWS = "A person chose this kind, and the table has yet to be read or entered."


def amended_row(row: Row, changes: Mapping[str, Any]) -> Row:
    """A number that a person gave is no longer an estimate. A box's value is its median."""
    changes = {name: value for name, value in changes.items() if value != getattr(row, name)}
    if row.median is not None and (given := changes.keys() & {"value", "median"}):
        middle = changes["value"] if "value" in given else changes["median"]
        changes |= dict.fromkeys(("value", "median"), row.value if middle is None else middle)
    if "value" in changes:
        changes |= {"basis": "corrected", "uncertainty": 0, "measured": None}
    return replace(row, **changes)


def with_title(reading: Reading, panel: int, name: str, text: str | None) -> Reading:
    """`name` is `title`, `x_title` or `y_title`. A lone panel's title is the figure's too."""
    charts = list(reading.charts)
    change: dict[str, Any] = {name: text}
    charts[panel] = replace(charts[panel], **change)
    title = text if name == "title" and len(charts) == 1 else reading.title
    return replace(reading, title=title, charts=tuple(charts))


def with_kind(reading: Reading, kind: Kind) -> Reading:
    if kind == reading.kind:
        return reading
    if kind == "other":
        return Reading(kind=kind, status="not_a_chart")
    if kind in WITHOUT_NUMBERS:
        plain = replace(reading, kind=kind, status="no_table", charts=(), sketches=())
        return replace(plain, reasons=(), spots=())
    charts = tuple(
        replace(chart, kind=kind, histogram=False) if chart.kind == reading.kind else chart
        for chart in reading.charts
    )
    changed = replace(reading, kind=kind, charts=charts, sketches=(), cells=())
    unread = replace(changed, status="needs_review", reasons=(NO_ROWS,), spots=())
    return changed if charts else unread


def with_rows(reading: Reading, panels: Sequence[Sequence[Row]]) -> Reading:
    """With these rows for each panel in turn. Panels are added where there are too few."""
    more = [Chart(kind=reading.kind)] * (len(panels) - len(reading.charts))
    charts = tuple(
        replace(chart, rows=tuple(panels[index]) if index < len(panels) else ())
        for index, chart in enumerate([*reading.charts, *more])
    )
    changed = replace(reading, charts=charts)
    if not any(panels):
        return replace(changed, status="no_table") if reading.status == "read" else changed
    if not any(chart.rows for chart in reading.charts):
        return replace(changed, status="needs_review", reasons=(ENTERED,), spots=(), sketches=())
    return changed
