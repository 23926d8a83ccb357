"""Bars and areas, in a mask of their colour."""

from collections.abc import Iterator

import cv2
import numpy as np

from unchart_pipeline.editing.tracing.ink import Mask, Pixel
from unchart_pipeline.geometry import Box, Floats

GRID_LINE = 4  # pixels; a gap across a fill that is narrower than this is a line drawn over it
STEP = 2  # pixels by which the ends of touching bars differ
THINNEST = 0.5  # of the width of the bar that was pointed at
MIN_AREA = 0.02  # of the largest piece's


def bars(mask: Mask, at: Pixel, dimension: int) -> list[Box]:
    """Those about as wide as the one at that pixel. They grow along `dimension`."""
    if not dimension:
        return [Box(b.top, b.left, b.bottom, b.right) for b in bars(mask.T, (at[1], at[0]), 1)]
    solid = _solid(mask, (GRID_LINE, 1))
    spot = Box(*at, *at)
    meant = min(
        _columns(solid), key=lambda box: (box.gap(spot) // GRID_LINE, -box.width), default=None
    )
    if meant is None:
        return []
    across = np.ones((1, int(THINNEST * meant.width) | 1), np.uint8)  # drops lettering and lines
    boxes = list(_columns(cv2.morphologyEx(solid.view(np.uint8), cv2.MORPH_OPEN, across) > 0))
    boxes = [box for box in boxes if THINNEST * meant.width <= box.width and box.height > 1]
    width = float(np.median([box.width for box in boxes] or [1]))
    parts = []
    for box in boxes:  # touching bars of one height are one piece
        edges = np.linspace(box.left, box.right, max(round(box.width / width), 1) + 1).tolist()
        parts += [box.with_span(0, *pair) for pair in zip(edges, edges[1:], strict=False)]
    return parts


def top_edge(mask: Mask) -> Floats:
    solid = _solid(mask, (GRID_LINE, GRID_LINE)).view(np.uint8)
    opened = cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, pieces, facts, _ = cv2.connectedComponentsWithStats(opened)
    areas = facts[:, cv2.CC_STAT_AREA]
    large = (areas > MIN_AREA * areas[1:].max(initial=0))[pieces] & (pieces > 0)
    xs = np.flatnonzero(large.any(axis=0))
    return np.column_stack([xs + 0.5, large.argmax(axis=0)[xs]])


def _solid(mask: Mask, gap: tuple[int, int]) -> Mask:
    """Without the lines and the lettering that are drawn over it."""
    kernel = np.ones([side | 1 for side in gap], np.uint8)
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
            if last and box.width <= GRID_LINE < last.width:
                continue  # an error bar, or a blurred edge
            if last and max(abs(box.top - last.top), abs(box.bottom - last.bottom)) <= STEP:
                last = Box.union((last, box))
                continue
            if last:
                yield last
            last = box
        if last:
            yield last
