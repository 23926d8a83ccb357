"""Parts a plot at the bare strips that break all its rules and tints: it is several facets."""

from itertools import pairwise

import cv2
import numpy as np

from unchart_pipeline.detect.record import Detection, sure_marks
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.geometry import Box, Picture

INK = 8  # levels of 255 from the page; grid lines are faint
RULED = 0.7  # of a row, which a rule or a tint must fill
LEAST_GUTTER = 0.45  # text heights; white grid lines are thinner
LEAST_FACET = 6  # text heights
EVEN = 0.75  # the narrowest facet over the widest


def between_gutters(picture: Picture, plot: Box, detection: Detection, dimension: int) -> list[Box]:
    height = float(np.median([text.height for text in detection.texts] or [0]))
    pixels, left, top = window(picture, plot.grown(3 * detection.pixel))
    if not height or min(pixels.shape[:2]) < LEAST_FACET * height:
        return [plot]
    page = np.median(picture[[0, -1], ::8].reshape(-1, 3), axis=0)
    ink = cv2.inRange(pixels, page - INK, page + INK) == 0
    filled = np.zeros_like(ink, np.uint8)
    for mark in detection.bars + detection.boxes:
        window(filled, Box(*np.subtract(mark.box.grown(2), (left, top) * 2)))[0][:] = 1
    ink, filled = (side.T if dimension else side for side in (ink, filled))
    ruled = np.flatnonzero((ink & (filled == 0)).mean(axis=1) > RULED)
    if len(ruled) < 2:
        return [plot]
    # Each rule counts once, or the feet of bars that were not found would outweigh the grid.
    rules = [
        ink[run].mean(axis=0) for run in np.split(ruled, np.flatnonzero(np.diff(ruled) > 1) + 1)
    ]
    bare = (
        np.flatnonzero(np.maximum(np.median(rules, axis=0), ink[ruled].mean(axis=0)) < 0.15)
        + (left, top)[dimension]
    )
    low, high = plot.span(dimension)
    marks = [mark.box for mark in sure_marks(detection.bars + detection.boxes)]
    marks += [Box.around(strand.points) for strand in detection.strands if len(strand.points) > 12]
    gutters = [
        (float(run[0]), float(run[-1] + 1))
        for run in np.split(bare, np.flatnonzero(np.diff(bare) > 1) + 1)
        if len(run) > LEAST_GUTTER * height
        and low + height < run[0] < run[-1] < high - height
        and not any(
            m[dimension] < run.mean() < m[dimension + 2] and m.gap(plot) == 0 for m in marks
        )
    ]
    spans = [(a[1], b[0]) for a, b in pairwise([(low, low), *gutters, (high, high)])]
    sizes = np.ptp(spans, axis=1)
    if sizes.min() < max(LEAST_FACET * height, EVEN * sizes.max()):
        return [plot]
    return [plot.with_span(dimension, *span) for span in spans]
