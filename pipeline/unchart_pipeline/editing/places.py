"""The category, or the x, of a mark that a person put on the picture."""

from collections.abc import Sequence
from typing import Any

from unchart_pipeline.editing.gauge import SAME_PLACE, Gauge
from unchart_pipeline.editing.layout import PlotAxis, Tick
from unchart_pipeline.geometry import Box
from unchart_pipeline.kinds import BARS
from unchart_pipeline.result import Row
from unchart_pipeline.rounding import shown

Place = dict[str, Any]
"""Some of a row's `group`, `label` and `x`."""


def is_continuous(gauge: Gauge, axis: PlotAxis) -> bool:
    rows = gauge.panel.rows.values()
    numbered = axis.by_hand or not rows or any(row.x is not None for row in rows)
    return gauge.panel.chart.kind not in BARS and bool(axis.ruler) and numbered


def places_of(gauge: Gauge, boxes: Sequence[Box], rivals: Sequence[Box]) -> list[Place]:
    """`rivals` are the series' other marks. A label names only the mark nearest to it."""
    axis = gauge.layout.plot_at(boxes[0].centre).axis(1 - gauge.dimension)
    rows = [(gauge.place(row.box), row) for row in gauge.panel.rows.values() if row.box]
    series = [gauge.place(box) for box in (*boxes, *rivals)]
    named = [(at, row) for at, row in rows if row.label or row.x is not None]
    return [_place(gauge, axis, box, named, series) for box in boxes]


def _place(
    gauge: Gauge, axis: PlotAxis, box: Box, rows: Sequence[tuple[float, Row]], series: list[float]
) -> Place:
    chart, at = gauge.panel.chart, gauge.place(box)
    reach = max(SAME_PLACE, box.size(1 - gauge.dimension) / 2 if chart.kind in BARS else 0)
    twin = min(rows, key=lambda other: abs(other[0] - at), default=None)
    if twin and abs(twin[0] - at) < reach and chart.kind != "scatter":
        return _of_row(twin[1])
    tick = _nearest(axis, at)
    if is_continuous(gauge, axis):
        if tick and tick.value is not None and abs(tick.position - at) < SAME_PLACE:
            return {"x": tick.value, "label": None if chart.kind == "scatter" else tick.text}
        return {"x": gauge.x_at(box)}
    if chart.histogram and axis.ruler:
        across = 1 - gauge.dimension
        edges = (gauge.x_at(box.with_span(across, edge, edge)) or 0 for edge in box.span(across))
        return {"label": "-".join(map(shown, edges))}
    if tick and abs(min(series, key=lambda other: abs(other - tick.position)) - at) < 2 * reach:
        fellows = [_of_row(row) for other, row in rows if _nearest(axis, other) == tick]
        agreed = fellows and all(place == fellows[0] for place in fellows)
        return fellows[0] if agreed else {"label": tick.text}
    x = gauge.x_at(box)
    return {"label": None if x is None else shown(x)}


def _nearest(axis: PlotAxis, at: float) -> Tick | None:
    return min(axis.ticks, key=lambda tick: abs(tick.position - at), default=None)


def _of_row(row: Row) -> Place:
    return {"group": row.group, "label": row.label, "x": row.x}
