"""Settles what kind of figure this is, and where its plots are."""

import math
from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from unchart_pipeline.detect.record import Detection, Mark
from unchart_pipeline.extract.appearance import sampled
from unchart_pipeline.extract.axes.colour_bar import find_colour_bar
from unchart_pipeline.extract.layout.facets import facets
from unchart_pipeline.extract.pies.discs import find_pies
from unchart_pipeline.geometry import Box, Picture
from unchart_pipeline.result import Kind

JOINED = 12  # segmenter pixels; parts of a plot nearer than this are one
JOINED_POINTS = 0.85  # the share of markers on lines that makes a line chart
OFF_LINE = 1.5  # segmenter pixels


def settle_kind(picture: Picture, detection: Detection) -> Kind:
    """The classifier's kind, unless the marks plainly show another."""
    kind = detection.classification.kind
    if detection.kind_fixed:
        return kind
    if kind != "map" and any(find_colour_bar(picture, detection, p) for p in detection.plots):
        return "heatmap"
    if kind == "pie" and not find_pies(detection):
        return "other"
    if kind in ("bar", "scatter") and _has_boxes(detection):
        return "box"
    if kind == "line" and _traced(detection) < 0.25 and _has_a_row_of_bars(detection):
        return "bar"
    if kind in ("line", "scatter") and len(detection.markers) >= 4:
        joined = _joined_share(detection)
        sloping = sum(
            np.ptp(s.points, axis=0).min() > 3 * detection.pixel for s in detection.strands
        )
        if _has_a_fitted_line(detection):
            return "scatter"
        if kind == "scatter" and joined > JOINED_POINTS and sloping >= 0.3 * len(detection.strands):
            return "line"
        if kind == "line" and joined < 1 - JOINED_POINTS and _traced(detection) < 0.25:
            return "scatter"
        if kind == "line" and len(detection.markers) >= 12 and _has_keys_without_lines(detection):
            return "scatter"
    return kind


def _has_boxes(detection: Detection) -> bool:
    """Bars with error bars look like boxes but share a baseline, and square markers a size."""
    boxes, bars = (
        [m.box for m in marks if m.confidence > 0.8] for marks in (detection.boxes, detection.bars)
    )
    least = max(2 * sum(bar.area for bar in bars), 0.015 * sum(p.area for p in detection.plots))
    if len(boxes) < 2 or sum(box.area for box in boxes) < least:
        return False
    edges = np.array([box.span(1) for box in boxes + bars])
    shared = (
        (np.abs(edges.reshape(-1, 1, 1) - edges) < 2 * detection.pixel).any(axis=2).mean(axis=1)
    )
    squares = np.mean([0.8 < box.width / box.height < 1.25 for box in boxes])
    upright = np.std([box.width for box in boxes]) < np.std([box.height for box in boxes])
    return bool(squares < 0.6 and not (upright and len(edges) > 5 and shared.max() > 0.55))


def _has_a_row_of_bars(detection: Detection) -> bool:
    sides = np.array([bar.box for bar in detection.bars if bar.confidence > 0.85]).reshape(-1, 4)
    starts = sides[:, [0, 3]]
    shared = (np.abs(starts[:, None] - starts) < 2 * detection.pixel).sum(axis=1)
    return bool(shared.max(initial=0) >= max(8, 0.6 * len(sides)))


def _has_keys_without_lines(detection: Detection) -> bool:
    """Markers that touch look like a line, but their keys show none."""
    keys = [swatch.box for swatch in detection.swatches]
    return (
        len(keys) > 1
        and all(key.width < 1.35 * key.height for key in keys)
        and _joined_share(detection) < JOINED_POINTS
    )


def _has_a_fitted_line(detection: Detection) -> bool:
    """All strokes make one straight line, which passes between the markers, not through them."""
    if _traced(detection) < 0.25:
        return False
    points = np.concatenate([strand.points for strand in detection.strands])
    middle = points.mean(axis=0)
    across = np.linalg.svd(points - middle, full_matrices=False)[2][1] / detection.pixel
    offsets = (np.array([marker.box.centre for marker in detection.markers]) - middle) @ across
    straight = np.percentile(np.abs((points - middle) @ across), 90) < OFF_LINE
    sides = (offsets > OFF_LINE).mean(), (offsets < -OFF_LINE).mean()
    return bool(
        straight and min(sides) > 0 and sum(sides) > 0.4 and np.abs(offsets).max() < 20 * OFF_LINE
    )


def _joined_share(detection: Detection) -> float:
    """Of the markers, those that lie on a data line."""
    centres = np.array([marker.box.centre for marker in detection.markers]) / detection.pixel
    lines = cv2.dilate(detection.stencil("line"), np.ones((3, 3)))
    return float(sampled(np.asarray(lines, np.uint8), centres).mean())


def _traced(detection: Detection) -> float:
    """The width that data lines cover, in widths of the widest plot."""
    widest = max((plot.width for plot in detection.plots), default=np.inf)
    return sum(s.points[-1][0] - s.points[0][0] for s in detection.strands) / widest


def find_plots(picture: Picture, detection: Detection, kind: Kind) -> list[Box]:
    """At least one, unless the kind is `pie`."""
    if kind == "heatmap" and detection.plots:
        largest = max(plot.area for plot in detection.plots)
        return [plot for plot in detection.plots if plot.area > largest / 3]
    plots = [plot for plot in detection.plots if _has_marks(plot, detection)]
    if kind == "pie":
        pies = find_pies(detection)
        apart = [
            plot for plot in plots if all(plot.shared_area(pie) < 0.1 * pie.area for pie in pies)
        ]
        return pies + [plot for plot in apart if pies and _kinds_in(plot, detection)]
    pies = [
        pie
        for pie in find_pies(detection, round_only=True)
        if plots and all(pie.shared_area(plot) < 0.1 * pie.area for plot in plots)
    ]
    plots = plots or list(detection.plots[:1]) or [Box(0, 0, picture.shape[1], picture.shape[0])]
    page = Box(0, 0, picture.shape[1], picture.shape[0]).grown(-2 * detection.pixel)
    marks = [
        mark.box
        for mark in detection.bars + detection.boxes
        if mark.confidence >= 0.7 and page.shared_area(mark.box) > 0.99 * mark.box.area
    ]
    plots = [_around_its_marks(plot, marks, detection.pixel, len(plots) == 1) for plot in plots]
    while pair := next((p for p in combinations(plots, 2) if _one_plot(*p, detection)), None):
        plots = [plot for plot in plots if plot not in pair] + [Box.union(pair)]
    return [part for plot in plots for part in facets(plot, detection)] + pies


def kind_of_plot(plot: Box, detection: Detection, kind: Kind) -> Kind:
    """Among several panels, the figure's kind unless this one has only marks of another."""
    if plot in find_pies(detection):
        return "pie"
    shown = _kinds_in(plot, detection)
    mixable = kind in ("bar", "line", "pie", "scatter") and not detection.kind_fixed
    return shown[0] if shown and kind not in shown and (mixable or kind == "pie") else kind


def _kinds_in(plot: Box, detection: Detection) -> list[Kind]:
    def sure(marks: Sequence[Mark]) -> list[Box]:
        return [m.box for m in marks if m.confidence > 0.75 and plot.contains(m.box.centre)]

    strands = [s.points for s in detection.strands if plot.contains(s.points[0])]
    shown: dict[Kind, bool] = {
        "box": len(sure(detection.boxes)) > 1,
        "bar": len(bars := sure(detection.bars)) > 1
        and sum(b.area for b in bars) > 0.03 * plot.area,
        "line": sum(np.ptp(points, axis=0).max() for points in strands) > 0.4 * plot.width,
        "scatter": len(sure(detection.markers)) > 4,
    }
    return [kind for kind, there in shown.items() if there]


def _around_its_marks(plot: Box, marks: Sequence[Box], pixel: float, alone: bool) -> Box:
    """A plot without a frame may end short of its last bars, which are in step with the others."""
    inside = [mark for mark in marks if mark.shared_area(plot) > 0.2 * mark.area]

    def in_step(a: Box, b: Box) -> bool:
        upright = abs(a.bottom - b.bottom) + abs(a.width - b.width) < 3 * pixel
        lying = abs(a.left - b.left) + abs(a.height - b.height) < 3 * pixel
        return (upright and a.gap(plot) < 3 * a.width) or (lying and a.gap(plot) < 3 * a.height)

    beyond = [
        m
        for m in marks
        if alone and m not in inside and sum(in_step(m, o) for o in inside[:30]) > 1
    ]
    whole = Box.union([plot, *inside, *beyond])
    return _around_its_marks(whole, marks, pixel, alone) if beyond and whole != plot else whole


def _has_marks(plot: Box, detection: Detection) -> bool:
    """Blank margins and legends can look like plots too."""
    rectangles = detection.bars + detection.boxes
    drawn = sum(mark.box.shared_area(plot) for mark in rectangles) > 0.01 * plot.area
    traced = sum(
        plot.contains(point) for strand in detection.strands for point in strand.points[::5]
    )
    dotted = sum(plot.contains(mark.box.centre) for mark in detection.markers)
    ticks = sum(
        t.role in ("x_tick", "y_tick") and t.box.gap(plot) < 2 * t.height for t in detection.texts
    )
    return drawn or 5 * traced * detection.pixel > 0.3 * plot.width or dotted > 3 or ticks > 5


def _one_plot(a: Box, b: Box, detection: Detection) -> bool:
    """Whether they touch, or a line runs from one into the other."""
    left, right = (
        [s.points for s in detection.strands if any(map(plot.contains, s.points[::4]))]
        for plot in sorted((a, b))
    )
    return a.gap(b) < JOINED * detection.pixel or any(
        before is after or math.dist(before[-1], after[0]) < JOINED * detection.pixel
        for before in left
        for after in right
    )
