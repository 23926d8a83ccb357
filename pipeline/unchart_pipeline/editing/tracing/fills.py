"""Bars and areas, in a mask of their colour."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from unchart_pipeline.editing.tracing.ink import Mask, Pixel
from unchart_pipeline.geometry import Box, Floats

GRID_LINE = 0.005  # of the image's side; a narrower gap in a fill is a line drawn over it
LABEL = 0.04  # of the image's side; a shorter gap along a bar is a number printed over it
SLIVER = 4  # pixels
STEP = 2  # pixels by which the ends of touching bars differ
THINNEST = 0.5  # of the width of the bar that was pointed at
MIN_AREA = 0.02  # of the largest piece's


def bars(mask: Mask, at: Pixel, dimension: int) -> list[Box]:
    """Those about as wide as the one at that pixel. They grow along `dimension`."""
    if not dimension:
        return [Box(b.top, b.left, b.bottom, b.right) for b in bars(mask.T, (at[1], at[0]), 1)]
    solid = _solid(mask)
    spot = Box(*at, *at)
    meant = min(
        _columns(solid), key=lambda box: (box.gap(spot) // SLIVER, -box.width), default=None
    )
    if meant is None:
        return []
    across = np.ones((1, int(THINNEST * meant.width) | 1), np.uint8)  # drops lettering and lines
    boxes = list(_columns(cv2.morphologyEx(solid.view(np.uint8), cv2.MORPH_OPEN, across) > 0))
    boxes = [box for box in boxes if THINNEST * meant.width <= box.width and box.height > 1]
    boxes = _joined(boxes, LABEL * max(mask.shape))
    width = float(np.median([box.width for box in boxes] or [1]))
    parts = []
    for box in boxes:  # touching bars of one height are one piece
        edges = np.linspace(box.left, box.right, max(round(box.width / width), 1) + 1).tolist()
        parts += [box.with_span(0, *pair) for pair in pairwise(edges)]
    return parts


def top_edge(mask: Mask) -> Floats:
    _, pieces, facts, _ = cv2.connectedComponentsWithStats(_solid(mask).view(np.uint8))
    areas = facts[:, cv2.CC_STAT_AREA]
    large = (areas > MIN_AREA * areas[1:].max(initial=0))[pieces] & (pieces > 0) & mask
    xs = np.flatnonzero(large.any(axis=0))
    return np.column_stack([xs + 0.5, large.argmax(axis=0)[xs]])


def _joined(boxes: list[Box], gap: float) -> list[Box]:
    whole: list[Box] = []
    for box in sorted(boxes, key=lambda box: box.top):
        for index, upper in enumerate(whole):
            if upper.overlap(box, 0) > THINNEST * box.width and box.top - upper.bottom < gap:
                whole[index] = Box.union((upper, box))
                break
        else:
            whole.append(box)
    return whole


def _solid(mask: Mask) -> Mask:
    """Without the lines and the lettering that are drawn over it."""
    kernel = np.ones((max(round(GRID_LINE * max(mask.shape)), 3) | 1,) * 2, np.uint8)
    closed = cv2.morphologyEx(np.ascontiguousarray(mask, np.uint8), cv2.MORPH_CLOSE, kernel)
    outlines, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return np.asarray(cv2.drawContours(closed, outlines, -1, [1], cv2.FILLED) > 0)


def _columns(mask: Mask) -> Iterator[Box]:
    """Each piece, cut wherever its top or bottom steps."""
    count, pieces, facts, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
    for number in range(1, count):
        left, top, width, height = facts[number, :4].tolist()
        piece = pieces[top : top + height, left : left + width] == number
        ends = np.array([piece.argmax(axis=0), height - piece[::-1].argmax(axis=0)])
        cuts = np.flatnonzero((np.abs(np.diff(ends)) > STEP).any(axis=0)) + 1
        last = None
        for start, stop in zip([0, *cuts.tolist()], [*cuts.tolist(), width], strict=True):
            upper, lower = np.median(ends[:, start:stop], axis=1).tolist()
            box = Box(left + start, top + upper, left + stop, top + lower)
            if last and box.width <= SLIVER < last.width:
                continue  # an error bar, or a blurred edge
            if last and max(abs(box.top - last.top), abs(box.bottom - last.bottom)) <= STEP:
                last = Box.union((last, box))
                continue
            if last:
                yield last
            last = box
        if last:
            yield last
