"""Settles where a figure's plots are."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from unchart_pipeline.detect.record import Detection, Mark, Text
from unchart_pipeline.extract.layout.facets import facets
from unchart_pipeline.extract.layout.gutters import between_gutters
from unchart_pipeline.extract.pies.discs import find_pies
from unchart_pipeline.geometry import Box, Picture
from unchart_pipeline.result import Kind

JOINED = 12  # segmenter pixels; parts of a plot nearer than this are one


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
        return pies + [plot for plot in apart if pies and kinds_in(plot, detection)]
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
    plots = [_along_its_labels(plots[0], detection.texts)] if len(plots) == 1 else plots
    while pair := next((p for p in combinations(plots, 2) if _one_plot(*p, detection)), None):
        plots = [plot for plot in plots if plot not in pair] + [Box.union(pair)]
    plots = [p for plot in plots for p in between_gutters(picture, plot, detection, 1)]
    plots = [row for plot in plots for row in facets(plot, detection, [1])]
    for dimension in (0, 1):
        plots = [p for plot in plots for p in between_gutters(picture, plot, detection, dimension)]
    return [part for plot in plots for part in facets(plot, detection)] + pies


def kinds_in(plot: Box, detection: Detection) -> list[Kind]:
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


def _along_its_labels(plot: Box, texts: Sequence[Text]) -> Box:
    """Or it ends short of its last labels, which go on at the pace of the others."""
    for dimension, role in enumerate(("x_tick", "y_tick")):
        labels = [text.box for text in texts if text.role == role and not text.angle % 90]
        level = [box for box in labels if plot.overlap(box, dimension) > 0]
        if len(level) < 3:
            continue
        model = min(level, key=plot.gap)
        places = np.sort(
            [b.centre[dimension] for b in labels if b.overlap(model, 1 - dimension) > 0]
        )
        low, high = plot.span(dimension)
        steps = np.diff(places)
        if len(places) > 3 and np.ptp(steps) < 0.25 * steps.mean():
            half = steps.mean() / 2
            low = places[0] - half if places[0] < low - half else low
            high = places[-1] + half if places[-1] > high + half else high
            plot = plot.with_span(dimension, float(low), float(high))
    return plot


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
