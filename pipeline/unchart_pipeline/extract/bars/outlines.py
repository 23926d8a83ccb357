"""Finds bars in the picture itself, by the outline of the ink that stands on the baseline.

It needs no word from the network, so it holds for hairlines, odd fills and very wide bars.
"""

from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import grey_opening, median_filter

from unchart_pipeline.detect.record import Mark, sure_marks
from unchart_pipeline.extract.appearance import lab
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.bars.baseline import find_baseline, value_dimension
from unchart_pipeline.extract.bars.pieces import usual_width
from unchart_pipeline.extract.kinds.lines import runs_over_bars
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.straighten import resized

Mask = NDArray[np.uint8]
Span = tuple[int, int]

MAX_PIXELS = 700_000
INK = 22  # levels of 255 from the ground
SEAM = 9.0  # CIELAB distance between neighbouring fills
THIN = 0.35  # of the usual width; a thinner stripe is an outline or an error bar
FILLED = 0.85  # of the ink
MAX_BARS = 400
FROM_INK = 0.9  # the confidence of such a bar


def with_bars_from_ink(panel: Panel) -> Panel | None:
    dimension = bar_dimension(panel)
    area = panel.plot.with_span(dimension, *panel.plot.grown(panel.text_height).span(dimension))
    pixels, left, top = window(panel.picture, area)
    if min(pixels.shape[:2]) < 16:
        return None
    zoom = min(1, (3 * MAX_PIXELS / pixels.size) ** 0.5)
    pixels = resized(pixels, zoom) if zoom < 1 else pixels
    lines = np.ascontiguousarray(pixels if dimension else pixels.transpose(1, 0, 2))
    start, side = (top, left) if dimension else (left, top)
    baseline = bar_foot(panel, dimension)
    row = int(np.clip(round((baseline - start) * zoom), 0, len(lines) - 1))
    ink, marks = _ink(lines), []
    for text in panel.texts("value_label"):
        box = Box(*np.subtract(text.box.grown(1), (left, top) * 2) * zoom)
        window(ink if dimension else ink.T, box)[0][:] &= _is_on_a_fill(
            ink if dimension else ink.T, box
        )
    for way in (-1, 1):
        own = np.s_[:row] if way < 0 else np.s_[row:]
        colours, heights = (
            lines[own][::way],
            _heights(_solid(ink[own][::way], panel.found.pixel * zoom)),
        )
        bars = _bars(colours, heights)
        seams = [seams_of(colours[:height, low:high]) for (low, high), height in bars]
        several = len(panel.keys) > 1 or _are_stacks(colours, bars, seams)
        piled = several and len(bars) < 1.4 * len(panel.axis(1 - dimension).labels)
        for ((low, high), height), own_seams in zip(bars, seams, strict=True):
            across = area.with_span(1 - dimension, side + low / zoom, side + high / zoom)
            ends = own_seams if piled else [0, height]
            for pair in pairwise(start + (row + way * np.array(ends)) / zoom):
                marks.append(
                    Mark(across.with_span(dimension, *sorted(map(float, pair))), (), FROM_INK)
                )
    usual = usual_width([mark.box for mark in marks], dimension) if marks else 0
    marks = [mark for mark in marks if mark.box.size(1 - dimension) > THIN * usual]
    longest = max((mark.box.size(dimension) for mark in marks), default=0)
    kept = tuple(mark for mark in marks if not is_furniture(panel, mark.box, dimension, longest))
    strands = panel.found.strands if runs_over_bars(panel) else ()
    return panel.finding(bars=kept, strands=strands) if 0 < len(kept) <= MAX_BARS else None


def is_furniture(panel: Panel, box: Box, dimension: int, longest: float) -> bool:
    """A label, the baseline itself, or a side of the frame."""
    across, plot = 1 - dimension, panel.plot
    from_side = np.abs(np.subtract(plot.span(across), box.centre[across])).min()
    return bool(
        any(box.shared_area(t.box) > 0.3 * box.area for t in panel.x.labels + panel.y.labels)
        or (box.size(across) > 0.6 * plot.size(across) and box.size(dimension) < 0.1 * longest)
        or (from_side < 4 * panel.found.pixel and box.size(dimension) > 0.8 * plot.size(dimension))
    )


def bar_dimension(panel: Panel) -> int:
    scaled = [d for d in (0, 1) if panel.axis(d).scale]
    if len(scaled) == 1 and panel.axis(1 - scaled[0]).labels:
        return scaled[0]
    sure = sure_marks(panel.found.bars)
    return value_dimension(panel, sure) if len(sure) > 2 else 1


def bar_foot(panel: Panel, dimension: int) -> float:
    scale, (low, high) = panel.axis(dimension).scale, panel.plot.span(dimension)
    zero = scale.position(0) if scale and not scale.logarithmic else np.inf
    if low - panel.text_height < zero < high + panel.text_height:
        return zero
    if panel.found.bars:
        return find_baseline(panel, panel.found.bars, dimension)
    return high if dimension else low


def _ink(lines: Picture) -> Mask:
    """What differs from its row's ground, which the emptiest columns show, grid lines and all."""
    coarse = lines[::3].astype(np.int16)
    rim = np.concatenate(
        [coarse[:4], coarse[-4:], coarse[:, [4, -5]].transpose(1, 0, 2)], axis=None
    )
    paper = np.median(rim.reshape(-1, 3), axis=0)
    inked = (np.abs(coarse - paper).max(axis=2) > INK).sum(axis=0)
    emptiest = np.argsort(inked[3:-3], kind="stable")[: max(len(inked) // 12, 3)] + 3
    ground = np.median(lines[:, emptiest], axis=1)
    ground[np.abs(median_filter(ground, (15, 1)) - paper).max(axis=1) > 3 * INK] = paper
    apart = cv2.absdiff(lines, np.repeat(ground.astype(np.uint8)[:, None], lines.shape[1], axis=1))
    return np.asarray(cv2.inRange(apart, (0, 0, 0), (INK, INK, INK)) == 0, np.uint8)


def _is_on_a_fill(ink: Mask, box: Box) -> bool:
    around = window(ink, box.grown(1))[0]
    return bool(around.size and around.mean() > 0.7)


def _solid(ink: Mask, pixel: float) -> Mask:
    """Where the bars are filled, thin strokes are no part of them: texts, curves and error bars."""
    if len(ink) < 4:
        return ink
    side = 2 * round(1.5 * pixel) + 1
    solid, level = (cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((n, side))) for n in (side, 1))
    solid[:side] = level[:side]
    return np.asarray(solid, np.uint8) if solid.sum() > FILLED * ink.sum() else ink


def _heights(ink: Mask) -> NDArray[np.intp]:
    """From the baseline, which is the first row, to the end of what is inked or enclosed."""
    if len(ink) < 4:
        return np.zeros(ink.shape[1], np.intp)
    walls = np.pad(cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((5, 1))), ((0, 1), (1, 1)))
    walls[:2] = 1
    parts = cv2.connectedComponents(1 - walls, connectivity=4)[1]
    heights = (parts[:, 1:-1] == parts[-1, 0]).argmax(axis=0)
    return np.where((heights > 2) | (ink[1] > 0), heights, 0)


def _bars(colours: Picture, heights: NDArray[np.intp]) -> list[tuple[Span, int]]:
    """Cut where the height or the colour steps. Thin stripes go to the bars on either side."""
    if heights.max() < 3:
        return []
    rows = (np.linspace(0.1, 0.9, 15)[:, None] * heights).astype(int).clip(0, len(colours) - 1)
    fills = lab(np.median(colours[rows, np.arange(len(heights))], axis=0))
    seams = np.linalg.norm(np.diff(fills, axis=0), axis=1) > SEAM
    runs = _runs(heights, seams)
    widths = np.array([high - low for low, high in runs])
    weights = np.array([(high - low) * heights[low] ** 0.5 for low, high in runs])[
        np.argsort(widths)
    ]
    usual = np.sort(widths)[np.searchsorted(np.cumsum(weights), weights.sum() / 2)]
    least = max(round(THIN * usual), 1)
    heights = grey_opening(heights, (least,))
    bars: list[tuple[Span, int]] = []
    for low, high in (run for run in _runs(heights, seams) if run[1] - run[0] >= least):
        height = int(np.median(heights[low:high]))
        if bars and heights[bars[-1][0][1] : low].all() and low - bars[-1][0][1] < usual:
            (first, last), tall = bars.pop()
            halves = abs(tall - height) < 2 and high - first < 1.25 * usual
            middle = (last + low) // 2
            bars += [] if halves else [((first, middle), tall)]
            low = first if halves else middle
        bars.append(((low, high), height))
    return bars


def _are_stacks(colours: Picture, bars: list[tuple[Span, int]], seams: list[list[float]]) -> bool:
    """Whether most bars have a few long parts, and end in another colour than they start in."""
    stacks = 0
    for ((low, high), height), ends in zip(bars, seams, strict=True):
        rows = [round(0.05 * height), int(0.95 * height)]
        first, last = lab(np.median(colours[rows, low:high], axis=1))
        stacks += 2 < len(ends) < 9 and bool(np.linalg.norm(first - last) > 2 * SEAM)
    return 2 * stacks > len(bars)


def _runs(heights: NDArray[np.intp], seams: NDArray[np.bool_]) -> list[Span]:
    cuts = np.flatnonzero(seams | (np.abs(np.diff(heights)) > 1)) + 1
    return [span for span in pairwise([0, *cuts.tolist(), len(heights)]) if heights[span[0]]]


def seams_of(bar: Picture) -> list[float]:
    """Where the fills of a stack begin and end."""
    fills: Floats = lab(np.median(bar[:, :: 1 + bar.shape[1] // 30], axis=1))
    cuts = np.flatnonzero(np.linalg.norm(np.diff(fills, axis=0), axis=1) > SEAM / 2) + 1
    runs = [(low, high) for low, high in pairwise([0, *cuts.tolist(), len(bar)]) if high - low > 1]
    return [
        0,
        *(
            (a[1] + b[0]) / 2
            for a, b in pairwise(runs)
            if np.linalg.norm(fills[sum(a) // 2] - fills[sum(b) // 2]) > SEAM
        ),
        len(bar),
    ]
