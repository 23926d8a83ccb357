"""Finds bars by the even row in which they stand, and follows each to its end.

All bars settle the places together, so patterns, error bars, curves and shadows cannot invent one.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from unchart_pipeline.detect.record import Mark
from unchart_pipeline.extract.appearance import delta_e, lab
from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.axes.categories import label_places
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.axes.sequences import counter_of
from unchart_pipeline.extract.bars.baseline import bar_dimension, bar_foot
from unchart_pipeline.extract.bars.even_row import NARROWEST, Foot, Row
from unchart_pipeline.extract.bars.names import line_by_line
from unchart_pipeline.extract.kinds.lines import runs_over_bars
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.leftovers import among_inks, inks_in
from unchart_pipeline.geometry import Box, Floats, Picture

# Lengths are in segmenter pixels, and colours are CIELAB distances.
EDGE, INK = 9.0, 7.0
NEAR_THE_FOOT = 25
MAX_BARS = 400
FROM_INK = 0.9  # the confidence of such a bar
GOOD_ROW = 2.1  # the merit from which no other pitch is tried


class Side(NamedTuple):
    """The plot on one side of the baseline, which is its first row."""

    inks: Floats
    walls: Floats
    found: Floats
    lettered: Floats


class End(NamedTuple):
    merit: float
    length: float
    closed: bool
    way: int
    slot: Floats


def with_bars_in_slots(panel: Panel) -> Panel | None:
    dimension, pixel = bar_dimension(panel), panel.found.pixel
    across, baseline = 1 - dimension, bar_foot(panel, dimension)
    sides, corner = _sides(panel, dimension, baseline)
    if not sides:
        return None
    foot, axis = (
        _foot(sides.values()),
        panel.x if dimension else line_by_line(panel, panel.y, MAX_BARS),
    )
    middles = np.array([bar.box.centre[across] for bar in panel.found.bars] or [0])
    places = (np.sort(label_places(axis, middles)) - corner[across]) / pixel
    trials = [
        (row, _ends(sides, slots))
        for row in _rows(foot, axis, places, len(panel.keys))
        if 0 < len(slots := foot.slots(row)) <= MAX_BARS
    ]
    if not trials:
        return None
    row, ends = max(
        trials,
        key=lambda own: own[0].merit + _closure(own[1], len(foot.edges)),
    )
    boxes = [
        panel.plot.with_span(across, *(corner[across] + pixel * end.slot).tolist()).with_span(
            dimension, *sorted((baseline, baseline + end.way * end.length * pixel))
        )
        for end in ends
    ]
    longest = max((box.size(dimension) for box in boxes), default=0)
    bars = tuple(
        Mark(part, (), FROM_INK)
        for box in boxes
        if not _is_furniture(panel, box, dimension, longest)
        for part in (
            _segments(panel, box, dimension) if len(row.sides) < len(panel.keys) else [box]
        )
    )
    strands = panel.found.strands if runs_over_bars(panel) else ()
    return panel.finding(bars=bars, boxes=(), strands=strands) if bars else None


def _closure(ends: list[End], length: int) -> float:
    """How many of the bars have lids, and how much of the row those cover."""
    widths = [float(np.ptp(end.slot)) for end in ends if end.closed]
    return len(widths) / (len(ends) + 0.5) + 0.8 * sum(widths) / length


def _sides(panel: Panel, dimension: int, baseline: float) -> tuple[dict[int, Side], Floats]:
    """By the way in which each lies from the baseline; and where their pixels start."""
    inks, corner = inks_in(panel, panel.plot.grown(panel.text_height / 2))
    masks = np.zeros((2, *inks.shape[:2]), np.float32)
    for mask, boxes in zip(
        masks,
        (
            [bar.box for bar in panel.found.bars],
            [t.box.grown(0.3 * t.height) for t in panel.found.texts],
        ),
        strict=True,
    ):
        for box in boxes:
            window(mask, among_inks(box, corner, panel.found.pixel))[0][:] = 1
    inks, found, lettered = (own if dimension else own.swapaxes(0, 1) for own in (inks, *masks))
    foot = round((baseline - corner[dimension]) / panel.found.pixel)
    if min(inks.shape[:2]) < 24 or not 0 <= foot <= len(inks):
        return {}, corner
    whole = inks, _steps(uniform_filter1d(inks, 5, axis=0), 1), found, lettered
    return {
        way: Side(*(own[foot:] if way > 0 else own[:foot][::-1] for own in whole))
        for way, end in zip((-1, 1), panel.plot.span(dimension), strict=True)
        if (end - baseline) * way > max(1.5 * panel.text_height, 10 * panel.found.pixel)
    }, corner


def _steps(inks: Floats, axis: int) -> Floats:
    """From 0 to 1, how plainly the colour changes at each pixel."""
    return np.asarray(np.minimum(delta_e(np.gradient(inks, axis=axis)) * 2 / EDGE, 1))


def _foot(sides: Iterable[Side]) -> Foot:
    sums = np.zeros(1)
    for side in sides:
        rows = np.arange(len(side.inks))[: 3 * NEAR_THE_FOOT]
        weights = np.exp(-rows / NEAR_THE_FOOT) * (rows > 1)
        inked = delta_e(side.inks[rows] - _barest(side.inks)[rows, None]) > INK
        filled = np.maximum(side.found[rows], 0.8 * inked)
        walls, filled = weights @ (np.array([side.walls[rows], filled]) * (1 - side.lettered[rows]))
        usual = np.tensordot(weights, side.inks[rows], 1) / weights.sum()  # in which hatching blurs
        sums = sums + np.array([walls * (0.4 + 0.6 * _steps(usual / 1.5, 0)), filled])
    edges, filled = np.minimum(sums / (np.percentile(sums, 98, axis=1, keepdims=True) + 1), 1)
    return Foot(edges**2, np.sqrt(filled))


def _rows(foot: Foot, axis: Axis, places: Floats, keys: int) -> list[Row]:
    """The best for each size of group. Most have a group for each label."""
    steps = np.diff(places)
    if not len(steps) or not foot.edges.any() or np.median(steps) < 1:
        return []
    counts = np.cumsum([0, *np.round(steps / np.median(steps))])
    pitch, first = np.polyfit(counts, places, 1)
    counting = bool(axis.scale or counter_of(axis))
    loose = counting or any(label.angle % 90 for label in axis.labels)
    middle = first + pitch * (counts[-1] // 2)
    best: list[Row] = []
    for count in sorted({1, max(keys, 2)}):
        rows: list[Row] = []
        for own in (pitch, *(own for own in foot.periods() if abs(own / pitch - 1) > 0.04)):
            if own > (NARROWEST + 1) * count and (
                own == pitch or all(row.merit < GOOD_ROW for row in best + rows)
            ):
                row = foot.fitted(own, middle, 0.5 if loose or own != pitch else 0.15, count)
                odd = (own != pitch) * (0.15 if counting else 0.4) + 0.3 * (count > max(keys, 1))
                rows.append(row._replace(merit=row.merit - odd))
        rows.sort(key=lambda row: row.merit)
        bins = [row for row in rows[:-1] if counting and np.ptp(row.sides) > 0.98 * row.pitch]
        best += rows[-1:] + bins[-1:] * (count == 1)
    return best


def _barest(inks: Floats) -> Floats:
    """The colour of each row in the columns with least ink."""
    bare = np.argsort(np.abs(inks[::2, 8:-8]).sum(axis=(0, 2)))[: inks.shape[1] // 12] + 8
    return np.asarray(np.median(inks[:, bare], axis=1))


def _ground(inks: Floats, slots: Floats) -> Floats:
    """The colour of each row where no bar is, grid lines and all."""
    xs = np.arange(round(slots.min()), round(slots.max()))[:, None]
    free = xs[~((xs > slots[:, 0] - 3) & (xs < slots[:, 1] + 2)).any(axis=1), 0]
    return np.median(inks[:, free], axis=1) if len(free) > len(slots) / 4 + 1 else _barest(inks)


def _ends(sides: dict[int, Side], slots: Floats) -> list[End]:
    """Each slot's bar, and a second one where it plainly has one on either side."""
    grounds, ends = {way: _ground(side.inks, slots) for way, side in sides.items()}, []
    for slot in slots:
        own = [End(*_end(side, grounds[way], *slot), way, slot) for way, side in sides.items()]
        least = min(max(end.merit for end in own), 5)
        ends += [end for end in own if end.length and end.merit >= least]
    return ends


def _end(side: Side, ground: Floats, low: float, high: float) -> tuple[float, float, bool]:
    """How well a bar stands in a slot, and its length. It has a fill or two walls, and ends in a
    lid: an edge across the whole slot that the ground has not."""
    inset = min(0.22 * (high - low), 2.5)
    own = np.s_[:, round(low + inset) : max(round(high - inset), round(low + inset) + 1)]
    over, rows = side.inks[own] - ground[:, None], np.arange(len(ground))
    inked, lettered = delta_e(over) > INK, side.lettered[own].mean(axis=1) > 0.5
    found = side.found[own].mean(axis=1)
    flanks = np.abs(np.linspace(-1, 1, inked.shape[1])) > 0.35
    filled = np.minimum(3 * uniform_filter1d(inked[:, flanks].mean(axis=1), 3), 1)
    filled[lettered] = np.maximum(inked[lettered].mean(axis=1) > 0.9, found[lettered])
    walls = np.array(
        [side.walls[:, max(round(x) - 2, 0) : round(x) + 2].max(axis=1) for x in (low, high)]
    )
    inside = np.maximum(filled * (0.6 + 0.4 * walls.max(axis=0)), walls.min(axis=0) * ~lettered)
    gains = np.cumsum(0.8 * inside + 0.2 * found - 0.55)
    steps = _steps(side.inks[own], 0)
    level = (cv2.dilate(steps, np.ones((3, 1))) > 0.7).mean(axis=1)
    lids = np.minimum(level, maximum_filter1d(inked.mean(axis=1), 5, origin=1)) > 0.8
    before, after = (rows - 3).clip(0), (rows + 3).clip(max=rows[-1])
    colours = np.median(over, axis=1)
    change = np.minimum(delta_e(colours[before] - colours[after]) / INK, 3) * (rows > 3)
    closing = 1.5 * steps.mean(axis=1) + change + 3 * (found[before] - found[after]).clip(0)
    merits = np.where(lids, gains + closing - 3 * lettered, np.cumsum(filled - 0.75) - 8)
    best = int(merits.argmax())
    stands = merits[best] > (-4 if lids[best] and best else 1.5)
    return float(merits[best]), (best + 0.5) * bool(stands), bool(lids[best])


def _segments(panel: Panel, stack: Box, dimension: int) -> list[Box]:
    pixels, left, top = window(panel.picture, stack)
    if min(pixels.shape[:2]) < 3:
        return [stack]
    cuts = (left, top)[dimension] + np.array(_seams(pixels if dimension else pixels.swapaxes(0, 1)))
    return [stack.with_span(dimension, *pair) for pair in pairwise(cuts.tolist())]


def _seams(bar: Picture) -> list[float]:
    """Where the fills of a stack begin and end."""
    fills: Floats = lab(np.median(bar[:, :: 1 + bar.shape[1] // 30], axis=1))
    cuts = np.flatnonzero(np.linalg.norm(np.diff(fills, axis=0), axis=1) > EDGE / 2) + 1
    runs = [(low, high) for low, high in pairwise([0, *cuts.tolist(), len(bar)]) if high - low > 1]
    return [
        0,
        *(
            (a[1] + b[0]) / 2
            for a, b in pairwise(runs)
            if np.linalg.norm(fills[sum(a) // 2] - fills[sum(b) // 2]) > EDGE
        ),
        len(bar),
    ]


def _is_furniture(panel: Panel, box: Box, dimension: int, longest: float) -> bool:
    """A label, the baseline itself, or a side of the frame."""
    across, plot = 1 - dimension, panel.plot
    from_side = np.abs(np.subtract(plot.span(across), box.centre[across])).min()
    return bool(
        any(box.shared_area(t.box) > 0.3 * box.area for t in panel.x.labels + panel.y.labels)
        or (box.size(across) > 0.6 * plot.size(across) and box.size(dimension) < 0.1 * longest)
        or (from_side < 4 * panel.found.pixel and box.size(dimension) > 0.8 * plot.size(dimension))
    )
