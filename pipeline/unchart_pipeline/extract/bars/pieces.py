"""Tidies detected rectangles into whole bars and segments, and drops those that are neither."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from unchart_pipeline.detect.record import Mark
from unchart_pipeline.extract.appearance import COLOUR_STEP, Appearance, fill_in
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.bars.edges import edge_near, outline_width
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box

TOUCHING = 3.0  # segmenter pixels between the edges of bars that meet
SLIVER = 0.55  # of the usual width, below which a rectangle is a fragment or a false find
SURE = 0.72  # mean chance of a rectangle that needs no other evidence
PATCH = 0.88  # the least confidence of an even patch that the network voted for
HATCHED = 0.5  # the range of a hatched fill's lightness, in steps


def usual_width(boxes: Sequence[Box], dimension: int) -> float:
    """The width that half of all the bars' length has at most."""
    widths = np.array([box.size(1 - dimension) for box in boxes])
    weights = np.sqrt([box.area for box in boxes])[np.argsort(widths)]
    return float(np.sort(widths)[np.searchsorted(np.cumsum(weights), weights.sum() / 2)])


def fill_of_mark(panel: Panel, mark: Mark) -> Appearance:
    return panel.once(mark, lambda: fill_in(panel.picture, mark.box, mark.look, panel.found.texts))


def with_sure_bars(panel: Panel) -> Panel | None:
    """Only the even patches that are as wide as most, and none of the network's loose finds."""
    sure = [bar for bar in panel.found.bars if bar.confidence >= PATCH]
    if not sure:
        return None
    shares = []
    for dimension in (0, 1):
        width = usual_width([bar.box for bar in sure], dimension)
        slack = 0.15 * width + panel.found.pixel
        shares.append([bar for bar in sure if abs(bar.box.size(1 - dimension) - width) < slack])
    kept = max(shares, key=lambda bars: sum(bar.box.area**0.5 for bar in bars))
    return panel.finding(bars=tuple(kept)) if len(kept) < len(panel.found.bars) else None


def whole_bars(panel: Panel, dimension: int, baseline: float) -> list[Mark]:
    """Join bars that a line split lengthwise, part those that ran together, drop the rest."""
    across = 1 - dimension
    width = usual_width([mark.box for mark in panel.found.bars], dimension)
    joined: list[Mark] = []
    for mark in sorted(panel.found.bars, key=lambda mark: mark.box[across]):
        for i, other in enumerate(joined):
            both = Box.union([mark.box, other.box])
            narrow = min(mark.box.size(across), other.box.size(across)) < 0.75 * width
            ends = np.abs(np.subtract(mark.box.span(dimension), other.box.span(dimension))).max()
            thinnest = min(mark.box.size(across), other.box.size(across))
            apart = (
                ends > 2 * panel.text_height < thinnest
                and min(mark.confidence, other.confidence) > PATCH
            )
            if (
                narrow
                and not apart
                and both.size(across) < 1.15 * width + 1
                and mark.box.overlap(other.box, dimension)
                > 0.5 * min(mark.box.size(dimension), other.box.size(dimension))
            ):
                larger = max(mark, other, key=lambda m: m.box.area)
                joined[i] = replace(larger, box=larger.box.with_span(across, *both.span(across)))
                break
        else:
            joined.append(mark)
    places = panel.axis(across).positions if len(panel.keys) > 1 else ()
    return [
        part
        for mark in _supported(panel, joined, dimension, baseline, width)
        for part in _parted(mark, across, width, places)
    ]


def _supported(
    panel: Panel, marks: Sequence[Mark], dimension: int, baseline: float, width: float
) -> list[Mark]:
    """Marks that stand on the baseline or on one that does, and coloured ones that float."""
    across, slack = 1 - dimension, TOUCHING * panel.found.pixel
    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: abs(mark.box.centre[dimension] - baseline)):
        based = min(abs(edge - baseline) for edge in mark.box.span(dimension)) < slack
        wide = mark.box.size(across) >= SLIVER * width
        stacked = any(
            other.box.gap(mark.box) < slack and other.box.overlap(mark.box, across) > 0.5 * width
            for other in kept
        )
        plain = mark.confidence > SURE + 0.12 and mark.box.area > 12 * slack
        if not based and mark.box.size(across) > 2.5 * width:  # a band, or the picture's border
            continue
        if (wide and (based or stacked)) or (
            plain and (based or (wide and not is_blank(panel, fill_of_mark(panel, mark))))
        ):
            kept.append(mark)
    return kept


def is_blank(panel: Panel, fill: Appearance) -> bool:
    return bool(np.linalg.norm(fill.colour - np.append(panel.paper / COLOUR_STEP, [0.0])) < 0.35)


def between_outlines(panel: Panel, mark: Mark, dimension: int) -> list[Mark]:
    """A hatched stack that the network saw as one bar, parted at the few lines that cross it."""
    margin = TOUCHING * panel.found.pixel
    pixels, left, top = window(panel.picture, mark.box.grown(-margin))
    if (
        len(panel.keys) < 2
        or min(pixels.shape[:2]) < 4
        or fill_of_mark(panel, mark).colour[3] < HATCHED
    ):
        return [mark]
    grey = pixels.mean(axis=2)
    ruled = np.flatnonzero(np.percentile(grey, 92, axis=dimension) < np.percentile(grey, 75) - 70)
    runs = np.split(ruled, np.flatnonzero(np.diff(ruled) > 1) + 1)
    if not len(ruled) or len(runs) >= len(panel.keys) or max(map(len, runs)) > 2 * margin:
        return [mark]
    low, high = mark.box.span(dimension)
    edges = [low, *((left, top)[dimension] + 0.5 + run.mean() for run in runs), high]
    return [
        Mark(mark.box.with_span(dimension, a, b), (), mark.confidence) for a, b in pairwise(edges)
    ]


def _parted(mark: Mark, across: int, width: float, groups: Sequence[float]) -> list[Mark]:
    """A lone bar may be as wide as a whole group."""
    if any(abs(mark.box.centre[across] - middle) < width / 4 for middle in groups):
        return [mark]
    ratio = mark.box.size(across) / width
    count = round(ratio) if abs(ratio - round(ratio)) < 0.2 else 1
    edges = np.linspace(*mark.box.span(across), max(count, 1) + 1)
    return [replace(mark, box=mark.box.with_span(across, a, b)) for a, b in pairwise(edges)]


def usual_outline(panel: Panel, dimension: int) -> float:
    """The width of the bars' dark outlines, in pixels."""
    boxes = (bar.box for bar in panel.found.bars[:9])
    widths = (outline_width(panel.picture, box, dimension, panel.found.pixel) for box in boxes)
    return panel.once(("outline", dimension), lambda: float(np.median([*widths] or [0])))


def is_drawn(panel: Panel, mark: Mark) -> bool:
    """False for bare paper that the network took for an open bar, which would have an outline, and
    for a strip along the picture's edge or behind a facet's title."""
    height, width = panel.picture.shape[:2]
    inner = Box(0, 0, width, height).grown(-max(0.7 * panel.text_height, 0.04 * min(height, width)))
    if (
        inner.shared_area(mark.box) == 0
        and max(mark.box.width / width, mark.box.height / height) > 0.2
    ):
        return False
    strip = mark.box.width > 0.9 * panel.plot.width and mark.box.height < 3.5 * panel.text_height
    if strip and any(mark.box.contains(title.box.centre) for title in panel.texts("title")):
        return False
    if not is_blank(panel, fill_of_mark(panel, mark)):
        return True
    reach = TOUCHING * panel.found.pixel
    sides = [
        edge_near(panel.picture, mark.box, d, edge, reach)
        for d in (0, 1)
        for edge in mark.box.span(d)
    ]
    return sum(side is not None for side in sides) >= 2
