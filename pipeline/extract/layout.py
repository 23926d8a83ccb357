"""Settles what kind of figure this is, and where its plots are."""

from itertools import combinations

from pipeline.detect.record import Detection
from pipeline.extract.slices import find_pies
from pipeline.geometry import Box, Picture
from pipeline.result import Kind

JOINED = 12  # segmenter pixels; parts of a plot nearer than this are one


def settle_kind(detection: Detection) -> Kind:
    kind = detection.classification.kind
    if kind == "pie" and not find_pies(detection):
        return "other"
    return kind


def find_plots(picture: Picture, detection: Detection, kind: Kind) -> list[Box]:
    """At least one."""
    if kind == "pie":
        return find_pies(detection)
    plots = list(detection.plots) or [Box(0, 0, picture.shape[1], picture.shape[0])]
    marks = [mark.box for mark in detection.bars + detection.boxes if mark.confidence > 0.8]
    plots = [
        Box.union([plot, *(mark for mark in marks if mark.shared_area(plot) > 0.2 * mark.area)])
        for plot in plots
    ]
    while pair := next((p for p in combinations(plots, 2) if _one_plot(*p, detection)), None):
        plots = [plot for plot in plots if plot not in pair] + [Box.union(pair)]
    return plots


def _one_plot(a: Box, b: Box, detection: Detection) -> bool:
    return a.gap(b) < JOINED * detection.pixel
