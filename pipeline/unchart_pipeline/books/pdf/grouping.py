"""Boxes that are near each other, found in time that grows only with their number and area."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from unchart_pipeline.geometry import Box


def groups(boxes: Sequence[Box], across: float, down: float) -> list[list[int]]:
    """The indices of boxes that are linked by gaps of at most these sizes, to within a pixel."""
    if not boxes:
        return []
    left, top, right, bottom = Box.union(boxes)
    mask = np.zeros((math.ceil(bottom - top + down) + 2, math.ceil(right - left + across) + 2), "B")
    corners = [(int(box.top - top), int(box.left - left)) for box in boxes]
    for box, (row, column) in zip(boxes, corners, strict=True):
        last_row, last_column = int(box.bottom - top + down), int(box.right - left + across)
        mask[row : max(last_row, row + 1), column : max(last_column, column + 1)] = 1
    labels = cv2.connectedComponents(mask)[1]
    found: dict[int, list[int]] = {}
    for index, corner in enumerate(corners):
        found.setdefault(int(labels[corner]), []).append(index)
    return list(found.values())


def merged(boxes: Sequence[Box], gap: float) -> list[Box]:
    """Boxes around all of these, no two of which come within the gap."""
    while len(linked := groups(boxes, gap, gap)) < len(boxes):
        boxes = [Box.union(boxes[index] for index in group) for group in linked]
    return list(boxes)


def share_inside(box: Box, other: Box) -> float:
    return box.shared_area(other) / box.area if box.area else float(other.contains(box.centre))


def clipped(box: Box, limit: Box) -> Box:
    """The part within the limit, which has no area where there is none."""
    left, top = max(box.left, limit.left), max(box.top, limit.top)
    right, bottom = min(box.right, limit.right), min(box.bottom, limit.bottom)
    return Box(left, top, max(left, right), max(top, bottom))
