"""Finds a series by its look, from the picture's pixels and one place that a person points at."""

import numpy as np

from unchart_pipeline.detect.record import Detection
from unchart_pipeline.editing.fixes import FixError, Sample, Traced
from unchart_pipeline.editing.gauge import Gauge
from unchart_pipeline.editing.layout import FoundText, Layout
from unchart_pipeline.editing.marks import POINT_RADIUS, gauge_of
from unchart_pipeline.editing.places import is_continuous
from unchart_pipeline.editing.table import Panel
from unchart_pipeline.editing.tracing.fills import bars, top_edge
from unchart_pipeline.editing.tracing.ink import Mask, fill_like, stroke_like
from unchart_pipeline.editing.tracing.strokes import corners, dots, fitted, follow, redraws
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.kinds import BARS
from unchart_pipeline.straighten import box_in_original, resized

MAX_SIDE = 1600  # pixels; finer detail does not move a mark
MARGIN = 0.015  # of the plot's width, by which marks may stick out of it
KEY_SHARE = 0.1  # of a legend's key that must have the look
LEGIBLE = 0.9
NOTHING = "No series of that look was found there. Click on its line or inside one of its bars."


def trace(
    picture: Picture, detection: Detection, layout: Layout, panel: Panel, sample: Sample
) -> Traced:
    gauge, kind = gauge_of(layout, panel, sample.point), panel.chart.kind
    plot = layout.plot_at(sample.point).box
    region = sample.region or plot.grown(MARGIN * plot.width)
    if not region.contains(sample.point):
        raise FixError("Click inside the region, or draw one around the series.")
    scale = min(1, MAX_SIDE / max(picture.shape))
    small = resized(picture, scale) if scale < 1 else picture

    def window(box: Box) -> tuple[slice, slice]:
        left, top, right, bottom = (max(round(side * scale), 0) for side in box)
        return np.s_[top : max(bottom, top + 1), left : max(right, left + 1)]

    height, width = small.shape[:2]
    x, y = (
        min(int(at * scale), n - 1) for at, n in zip(sample.point, (width, height), strict=True)
    )
    like = fill_like if kind in (*BARS, "area") else stroke_like
    alike, inked, (x, y) = like(small, small[window(plot)], (x, y))
    keys = [box_in_original(key.box, picture, detection.skew) for key in detection.swatches]
    name = _key_name(layout, [(float(alike[window(key)].mean()), key) for key in keys])
    mask = np.zeros_like(alike)
    mask[window(region)] = alike[window(region)]
    words = [text.box for text in layout.texts if like is stroke_like and _is_words(text)]
    for box in keys + words:
        if not box.grown(2).contains(sample.point):
            mask[window(box.grown(2))] = False
    if kind in BARS:
        found = bars(mask, (x, y), gauge.dimension)
        boxes = [Box(*(round(side / scale, 1) for side in box)) for box in found]
    else:
        points = _points(gauge, mask, inked, (x, y), scale, _markers(picture, detection))
        boxes = [Box(x, y, x, y).grown(POINT_RADIUS) for x, y in points.round(1).tolist()]
    if not boxes:
        raise FixError(NOTHING)
    return Traced(sorted(boxes, key=gauge.place), name)


def _is_words(text: FoundText) -> bool:
    """A row of markers may have been read as `oOOO`, and be the very series that is sought."""
    return text.confidence > LEGIBLE and len(set(text.text.lower()) - set("o0x+*.-· ")) > 0


def _markers(picture: Picture, detection: Detection) -> Floats:
    boxes = (box_in_original(mark.box, picture, detection.skew) for mark in detection.markers)
    return np.array([box.centre for box in boxes], float).reshape(-1, 2)


def _points(
    gauge: Gauge, mask: Mask, inked: Mask, at: tuple[int, int], scale: float, markers: Floats
) -> Floats:
    """A line's points stand where the table, the axis or its markers put them, if those redraw it.
    Otherwise they are its corners."""
    kind = gauge.panel.chart.kind
    if kind == "scatter":
        return dots(mask, at) / scale
    curve = (top_edge(mask) if kind == "area" else follow(mask, inked, at)) / scale
    plot = gauge.layout.plot_at((at[0] / scale, at[1] / scale))
    curve = curve[(curve[:, 0] > plot.box.left + 1) & (curve[:, 0] < plot.box.right)]  # no ticks
    if len(curve) < 2:
        return curve[:0]
    xs, ys = curve.T
    axis = plot.horizontal
    ticks = np.array([tick.position for tick in axis.ticks])
    rows = np.array([row.box.centre[0] for row in gauge.panel.rows.values() if row.box])
    on_line = np.abs(np.interp(markers[:, 0], xs, ys) - markers[:, 1]) < 2 * POINT_RADIUS
    candidates = []
    for stops in (ticks, markers[on_line, 0], np.sort(rows)):
        stops = np.sort(
            stops[(stops > xs[0] - 2 * POINT_RADIUS) & (stops < xs[-1] + 2 * POINT_RADIUS)]
        )
        stops = stops[np.diff(stops, prepend=-np.inf) > POINT_RADIUS]
        candidates.append(np.column_stack([stops, np.interp(stops, xs, ys)]))
    fitting = (fitted(points, curve) for points in candidates if redraws(points, curve, 1 / scale))
    named = len(candidates[0]) > 1 and not is_continuous(gauge, axis)
    return next(fitting, candidates[0] if named else corners(curve, 1 / scale))


def _key_name(layout: Layout, shares: list[tuple[float, Box]]) -> str | None:
    """The text beside the only key that has the look."""
    shares = sorted(shares, reverse=True)
    entries = [text for text in layout.texts if text.role == "legend_entry"]
    if not (entries and shares and shares[0][0] > KEY_SHARE):
        return None
    if len(shares) > 1 and shares[1][0] > shares[0][0] / 2:
        return None
    key = shares[0][1]
    beside = key.with_span(0, key.right, key.right)
    return min(entries, key=lambda text: text.box.gap(beside)).text
