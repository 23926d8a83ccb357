"""Marks that a person moves, adds or has found again, as rows of the table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from statistics import median

from unchart_pipeline.editing.fixes import FixError, Sample, Traced
from unchart_pipeline.editing.gauge import POINTS, SAME_PLACE, Gauge, remeasure
from unchart_pipeline.editing.layout import Layout, Ruler
from unchart_pipeline.editing.places import places_of
from unchart_pipeline.editing.table import Panel, amended_row, new_id
from unchart_pipeline.geometry import Box, Point
from unchart_pipeline.kinds import BARS
from unchart_pipeline.result import Row
from unchart_pipeline.straighten import is_sideways

NO_SCALE = "The chart has no scale to measure by. Set one under Scale first."
POINT_RADIUS, BAR_WIDTH = 3, 0.03  # pixels, and of the plot; for a first mark, which has no fellows
SAME_SERIES = 0.5  # of a series' marks, which must lie on the found ones


def gauge_of(layout: Layout, panel: Panel, point: Point) -> Gauge:
    if panel.chart.kind not in (*BARS, *POINTS):
        raise FixError(f"A {panel.chart.kind} chart's values are typed, and not placed.")
    if is_sideways(layout.skew):
        raise FixError("This picture lies on its side, so its values are typed, and not placed.")
    if not Box(0, 0, layout.width, layout.height).contains(point):
        raise FixError(f"That lies outside the image, of {layout.width} by {layout.height} pixels.")
    return Gauge(layout, panel)


def move_mark(layout: Layout, panel: Panel, name: str, point: Point, start: Point | None) -> None:
    """A point goes there, or the end of a bar that lay nearer `start`. A stack stays joined."""
    gauge, row = gauge_of(layout, panel, point), panel.rows[name]
    ruler = _ruler(gauge, Box(*point, *point), row.series)
    if row.box is None:
        boxes = {name: _new_box(gauge, ruler, point, row.series)}
    elif panel.chart.kind in BARS:
        boxes = _stretched(gauge, name, row.box, point, start)
    else:
        sideways = panel.chart.kind == "scatter" or (row.x is not None and not row.label)
        x = point[0] if sideways else row.box.centre[0]
        boxes = {name: Box(x, point[1], x, point[1]).grown(row.box.height / 2)}
        if sideways and abs(x - row.box.centre[0]) > 1 and gauge.x_at(boxes[name]) is not None:
            panel.rows[name] = amended_row(row, {"x": gauge.x_at(boxes[name])})
    for each, box in boxes.items():
        panel.rows[each] = replace(panel.rows[each], box=box)
        panel.rows[each] = gauge.measured(panel.rows[each], box, ruler)


def add_mark(layout: Layout, panel: Panel, series: str | None, point: Point) -> None:
    """It takes the place of the series' value for the same category."""
    gauge = gauge_of(layout, panel, point)
    ruler = _ruler(gauge, Box(*point, *point), series)
    _put(gauge, ruler, series, [_new_box(gauge, ruler, point, series)], set())


def put_series(
    layout: Layout, panel: Panel, series: str | None, sample: Sample, traced: Traced
) -> None:
    """In place of the series' marks or, with a region, of those inside it."""
    gauge = gauge_of(layout, panel, sample.point)
    ruler = _ruler(gauge, traced.boxes[0], series)
    stale = {
        name
        for name, row in panel.rows.items()
        if row.series == series
        and (not sample.region or (row.box and sample.region.contains(row.box.centre)))
    }
    _put(gauge, ruler, series, traced.boxes, stale)


def series_of(panel: Panel, traced: Traced, region: Box | None) -> str | None:
    """The series that was found again: by its key, else by its marks; else a new one."""
    rows = list(panel.rows.values())
    if traced.name in {row.series for row in rows} - {None}:
        return traced.name
    within = [r for r in rows if r.box and (not region or region.contains(r.box.centre))]
    sizes = Counter(row.series for row in within)
    hits = Counter(row.series for row in within if row.box and _lies_on(panel, row.box, traced))
    for series, number in hits.most_common():
        if number >= SAME_SERIES * sizes[series]:
            return series
    taken = {row.series for row in rows}
    numbered = (f"Series {number}" for number in count(len(taken) + 1))
    return traced.name or (next(name for name in numbered if name not in taken) if rows else None)


def measure_on(layout: Layout, panel: Panel, series: str | None, *, second: bool) -> None:
    """Measures a series on the left or the right of two vertical axes."""
    boxes = {name: row.box for name, row in panel.rows.items() if row.series == series and row.box}
    plot = layout.plot_at(Box.union(boxes.values()).centre) if boxes else None
    ruler = plot and (plot.second_vertical if second else plot.vertical).ruler
    if not ruler or remeasure(layout, panel, boxes.keys(), ruler):
        raise FixError("The series has no marks that can be measured on that axis.")


def _lies_on(panel: Panel, box: Box, traced: Traced) -> bool:
    if panel.chart.kind not in ("line", "area") or len(traced.boxes) < 2:
        return any(found.grown(1).contains(box.centre) for found in traced.boxes)
    xs, ys = zip(*sorted(dict(found.centre for found in traced.boxes).items()), strict=True)
    return abs(Ruler(xs, ys).value(box.centre[0]) - box.centre[1]) < 2 * SAME_PLACE


def _ruler(gauge: Gauge, box: Box, series: str | None) -> Ruler:
    rows = list(gauge.panel.rows.values())
    if ruler := gauge.ruler_for(box, [row for row in rows if row.series == series] or rows):
        return ruler
    raise FixError(NO_SCALE)


def _stretched(
    gauge: Gauge, name: str, box: Box, point: Point, start: Point | None
) -> dict[str, Box]:
    along = gauge.dimension
    tip = int((gauge.panel.rows[name].value >= 0) != bool(along))
    ends = box.span(along)
    end = min(ends, key=lambda at: abs(at - start[along])) if start else ends[tip]

    def stretched(bar: Box) -> Box:
        fixed = max(bar.span(along), key=lambda at: abs(at - end))
        return bar.with_span(along, *sorted((fixed, point[along])))

    joined = {
        other: row.box
        for other, row in gauge.panel.rows.items()
        if gauge.panel.chart.stacked
        and row.basis == "measured"
        and row.box
        and row.box.overlap(box, 1 - along) > box.size(1 - along) / 2
        and min(abs(at - end) for at in row.box.span(along)) < SAME_PLACE
    }
    return {each: stretched(bar) for each, bar in (joined | {name: box}).items()}


def _new_box(gauge: Gauge, ruler: Ruler, point: Point, series: str | None) -> Box:
    """A bar reaches from the baseline, or from the top of its stack, to the point."""
    spot, along = Box(*point, *point), gauge.dimension
    marks = [(row.series, row.box) for row in gauge.panel.rows.values() if row.box]
    if gauge.panel.chart.kind not in BARS:
        return spot.grown(median([box.height / 2 for _, box in marks] or [POINT_RADIUS]))
    plot = gauge.layout.plot_at(point).box
    width = median([box.size(1 - along) for _, box in marks] or [BAR_WIDTH * plot.width])
    low, high = (round(edge) for edge in plot.span(along))
    foot: float = min(range(low, high + 1), key=lambda at: abs(ruler.value(at)))
    if gauge.panel.chart.stacked:
        stack = [b for s, b in marks if s != series and b.overlap(spot, 1 - along) >= 0]
        inner, outer = sorted((foot, point[along]))
        beneath = [at for box in stack for at in box.span(along) if inner <= at <= outer]
        foot = min(beneath, key=lambda at: abs(at - point[along]), default=foot)
    return spot.grown(width / 2).with_span(along, *sorted((foot, point[along])))


def _put(
    gauge: Gauge, ruler: Ruler, series: str | None, boxes: Sequence[Box], stale: set[str]
) -> None:
    """A printed or typed value stays, where its mark is found as it was."""
    panel = gauge.panel
    own = {name: row for name, row in panel.rows.items() if row.series == series}
    staying = [row.box for name, row in own.items() if row.box and name not in stale]
    known = {_key(row): name for name, row in own.items() if row.label or row.x is not None}
    placed: dict[str, Row] = {}
    for box, place in zip(boxes, places_of(gauge, boxes, staying), strict=True):
        row = panel.new_row({"series": series, "value": 0, "box": box, **place})
        name = known.pop(_key(row), None) if panel.chart.kind != "scatter" else None
        placed[name or new_id()] = replace(own[name], box=box) if name else row
    order = list(panel.rows)
    panel.rows = {n: row for n, row in panel.rows.items() if n not in stale} | placed
    for name, row in placed.items():
        assert row.box
        found = gauge.measured(row, row.box, ruler)
        stands = name in own and abs(found.value - row.value) < SAME_PLACE * found.uncertainty
        panel.rows[name] = row if stands and row.basis != "measured" else found
    for name in (name for name in placed if name not in own):
        order.insert(_index_for(gauge, name, order), name)
    panel.arrange(order)


def _key(row: Row) -> tuple[object, ...]:
    return row.group, row.label if row.x is None else row.x


def _index_for(gauge: Gauge, name: str, order: Sequence[str]) -> int:
    """Before the series' first mark that stands further along, else behind its last."""
    rows, index = gauge.panel.rows, len(order)
    new = rows[name]
    for number, row in enumerate(map(rows.get, order)):
        if row and row.series == new.series:
            if row.box and new.box and gauge.place(row.box) > gauge.place(new.box):
                return number
            index = number + 1
    return index
