"""Finds how far each colour reaches from the baseline, and cuts a histogram that has no lines
between its bins at the even steps of that outline."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, median_filter

from unchart_pipeline.detect.record import Mark, sure_marks
from unchart_pipeline.extract.axes.sequences import counter_of
from unchart_pipeline.extract.bars.baseline import bar_foot
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.leftovers import inks_in
from unchart_pipeline.geometry import Box, Floats

# Lengths are in segmenter pixels, and colours are CIELAB distances.
SAME_COLOUR = 5.0
FOOT = np.s_[2:7]  # the rows in which every bar shows, clear of the axis
RESTS = 8  # the rows under the end of a bar, most of which have ink
LEAST_STEPS = 5
IN_STEP = 0.7  # of the steps, which must lie on the edges of even bins
LEVEL = 0.65  # of the outline, which must lie at the heights of its bins

Mask = NDArray[np.bool_]


class Silhouette(NamedTuple):
    """The plot on the side on which bars rise, with the baseline for its first row."""

    inks: Floats
    inked: Mask
    pixel: float
    dimension: int
    corner: Floats
    """Where the first row and column begin in the picture."""

    def of_colour(self, ink: Floats, slack: float = SAME_COLOUR) -> Mask:
        return cv2.inRange(self.inks, ink - slack, ink + slack) > 0

    def heights(self, mask: Mask) -> Floats:
        """In each column, the end of the farthest patch that has ink all the way down."""
        solid = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((1, 3))) > 0
        rows = np.arange(1, len(mask) + 1)[:, None]
        below = self.inked.cumsum(axis=0)
        standing = below > 0.9 * rows - 3
        standing[RESTS:] &= below[RESTS:] - below[:-RESTS] > RESTS / 2  # as the frame does not
        return np.asarray(median_filter((rows * (solid & standing)).max(axis=0), 3), float)

    def box(self, span: Floats, height: float) -> Box:
        across, foot = self.corner[1 - self.dimension], self.corner[self.dimension]
        tip = foot + height * self.pixel * (-1 if self.dimension else 1)

        box = Box(0, 0, 0, 0).with_span(1 - self.dimension, *(across + span * self.pixel).tolist())
        return box.with_span(self.dimension, *sorted((float(foot), float(tip))))


def silhouette(panel: Panel, dimension: int) -> Silhouette | None:
    (inks, corner), pixel = (
        inks_in(panel, panel.plot.grown(panel.text_height / 2)),
        panel.found.pixel,
    )
    foot = round((bar_foot(panel, dimension) - corner[dimension]) / pixel)
    own = np.ascontiguousarray(inks[:foot][::-1] if dimension else inks[:, foot:].swapaxes(0, 1))
    if foot < 0 or min(own.shape[:2]) < 24:
        return None
    start = corner + np.eye(2)[dimension] * foot * pixel
    inked = cv2.inRange(own, np.full(3, -SAME_COLOUR), np.full(3, SAME_COLOUR)) == 0
    return Silhouette(own, inked, pixel, dimension, start)


def cut_into_bins(panel: Panel) -> Panel:
    if not panel.y.scale or not (panel.x.scale or counter_of(panel.x)) or len(panel.keys) > 2:
        return panel
    zero = panel.x.scale.position(0) if panel.x.scale else np.inf
    may_lie = any(abs(bar.box.left - zero) < 3 * panel.found.pixel for bar in panel.found.bars)
    return _in_bins(panel, 1) or (_in_bins(panel, 0) if may_lie else None) or panel


def _in_bins(panel: Panel, dimension: int) -> Panel | None:
    shape = silhouette(panel, dimension)
    if not shape or not shape.inked[FOOT].any():
        return None
    mask = shape.of_colour(np.median(shape.inks[FOOT][shape.inked[FOOT]], axis=0))
    heights = shape.heights(mask)
    breaks = np.diff(np.flatnonzero(heights)) - 1
    edges = even_edges(heights[None])
    outlined = ((breaks > 0) & (breaks < 4)).sum() > 2
    if edges is None or outlined or mask[FOOT].sum() < 0.6 * shape.inked[FOOT].sum():
        return None
    tall = bin_heights(heights, edges)
    if not dimension and np.diff(tall).min() > -2:  # such stairs are upright bins that fall
        return None
    middles = (bar.box.centre[1 - dimension] for bar in sure_marks(panel.found.bars))
    sure = {round(middle / (4 * shape.pixel)) for middle in middles}
    if len(tall) < 0.7 * len(sure) or _leaves_out(shape, edges, tall):
        return None
    look = max(panel.found.bars, key=lambda bar: bar.box.area).look if panel.found.bars else ()
    bins = [Mark(shape.box(edges[i : i + 2], h), look, 0.9) for i, h in enumerate(tall) if h > 1]
    own, seen = (sum(m.box.area for m in marks) for marks in (bins, sure_marks(panel.found.bars)))
    if own < seen / 2:  # the steps were those of a grid
        return None
    return panel.finding(bars=tuple(bins), boxes=(), strands=())


def _leaves_out(shape: Silhouette, edges: Floats, tall: Floats) -> bool:
    """Whether other fills stand on the bins, as in a stack."""
    middles = ((edges[1:] + edges[:-1]) / 2).astype(int).clip(0, shape.inks.shape[1] - 1)
    above = [shape.inked[int(h) : int(h) + 10, x].all() for x, h in zip(middles, tall, strict=True)]
    return bool(np.mean(above) > 0.3)


def bin_heights(heights: Floats, edges: Floats) -> Floats:
    """A curve that crosses a bin hides some of its top, so the higher columns count."""
    inner = np.column_stack([edges[:-1] + 0.8, edges[1:] - 0.8]).round().astype(int).clip(0)
    return np.array([np.percentile([*heights[a:b]] or 0, 70, method="nearest") for a, b in inner])


def even_edges(layers: Floats) -> Floats | None:
    """The edges of even, touching bins with these heights, if the steps show any."""
    jumps = np.abs(np.diff(layers, prepend=0, append=0)).max(axis=0)
    jumps -= median_filter(jumps, 5)  # the slope of a curve that crosses them
    jumps = np.sqrt(jumps.clip(0, 25)) * (jumps > 1.5)
    steps, xs = int((np.diff(jumps > 0, prepend=False) & (jumps > 0)).sum()), np.flatnonzero(jumps)
    if steps < LEAST_STEPS:
        return None
    size = 32 * len(jumps)
    waves = np.fft.rfft(jumps, size)[: size // 3]
    power = np.abs(waves) * (np.arange(len(waves)) > 2.5 * size / np.ptp(xs))
    peaks = np.flatnonzero((power == maximum_filter1d(power, 33)) & (power > 0.75 * power.max()))
    if not len(peaks):
        return None
    width = size / peaks[0]
    turns = xs / width + np.angle(waves[peaks[0]]) / (2 * np.pi)
    in_step = np.abs(turns - turns.round()) < min(max(1.2 / width, 0.1), 0.27)
    top = layers.max(axis=0)
    ends = turns[0] + (np.flatnonzero(top)[[0, -1]] + (0, 1) - xs[0]) / width
    edges = xs[0] + (np.arange(round(ends[0]), round(ends[1]) + 1) - turns[0]) * width
    if np.average(in_step, weights=jumps[xs]) < IN_STEP or not 3 < len(edges) <= 3 * steps + 1:
        return None
    tall = bin_heights(top, edges)
    level = (
        np.abs(
            top
            - tall[(np.searchsorted(edges, np.arange(len(top)) + 0.5) - 1).clip(0, len(tall) - 1)]
        )
        < 2
    )
    inner = np.minimum(*(np.pad(top, 3)[xs + way] for way in (0, 5))) > 0  # or the bars stand apart
    return (
        edges
        if level[top > 0].mean() > LEVEL and np.average(inner, weights=jumps[xs]) > 0.45
        else None
    )
