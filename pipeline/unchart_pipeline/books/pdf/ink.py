"""The connected pieces of ink on a page. Pixels show what clipping and white fills hide."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.geometry import Box

Grey = NDArray[np.uint8]

DRAWN_CONTRAST = 10  # grey levels; the faintest grid lines and tints
SCANNED_CONTRAST = 45  # above paper's grain and what shows through from its other side
NEARBY = np.ones((5, 5), np.uint8)
MIN_FRAME, MIN_HOLE = 50, 8  # pixels a side: room for a figure, and for a line of text
MIN_SOLID, FILLED = 7, 0.85  # pixels a side, and the share of its inside
# Shares of the page. Long ink that comes so near its edge is a scanner's shadow, within the margin.
EDGE, LONG, MARGIN = 0.09, 0.05, 0.13


@dataclass(frozen=True)
class Blot:
    box: Box
    ink: int
    """Pixels. A filled shape counts by its outline."""
    holes: tuple[Box, ...] = ()
    """The rectangles that it encloses."""
    solid: bool = False
    """Whether it is small and filled, as a dot or a short bar is and no letter."""


def find_blots(page: Grey, hidden: Iterable[Box], *, scanned: bool) -> list[Blot]:
    """Ink is what is darker than something near it, so tints and shading do not count."""
    contrast = cv2.subtract(cv2.dilate(page, NEARBY), page)
    mask = (contrast > (SCANNED_CONTRAST if scanned else DRAWN_CONTRAST)).astype(np.uint8)
    for box in hidden:
        left, top, right, bottom = (max(round(edge), 0) for edge in box.grown(1.5))
        mask[top:bottom, left:right] = 0
    if scanned:
        _clear_margins(mask)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    blots = []
    for label, (left, top, width, height, ink) in enumerate(stats[1:].tolist(), start=1):
        holes: tuple[Box, ...] = ()
        if min(width, height) > MIN_FRAME:
            holes = _holes(labels[top : top + height, left : left + width] == label, left, top)
        small = min(width, height) >= MIN_SOLID and min(width, height) <= MIN_FRAME
        solid = small and not scanned and _is_filled(page, left, top, width, height)
        blots.append(Blot(Box(left, top, left + width, top + height), ink, holes, solid))
    return blots


def _is_filled(page: Grey, left: int, top: int, width: int, height: int) -> bool:
    paper = int(page[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1].max())
    inside = page[top + 1 : top + height - 1, left + 1 : left + width - 1]
    return bool((inside < paper - 2 * DRAWN_CONTRAST).mean() > FILLED)


def _clear_margins(mask: Grey) -> None:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    size = np.array(mask.shape[::-1])
    near, far = stats[:, :2] / size, (stats[:, :2] + stats[:, 2:4]) / size
    outermost = ((near < EDGE) | (far > 1 - EDGE)).any(axis=1)
    shadow = (outermost & (far - near > LONG).any(axis=1))[labels]
    across, down = (size * MARGIN).astype(int) + 1
    shadow[down:-down, across:-across] = False
    mask[shadow] = 0


def _holes(blot: NDArray[np.bool_], left: int, top: int) -> tuple[Box, ...]:
    contours, family = cv2.findContours(
        blot.astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE, offset=(left, top)
    )
    holes = []
    for contour, (*_, parent) in zip(contours, family[0], strict=True):
        x, y, width, height = cv2.boundingRect(contour)
        square = cv2.contourArea(contour) > 0.85 * width * height  # a circle fills 0.79
        if parent >= 0 and min(width, height) > MIN_HOLE and square:
            holes.append(Box(x + 1, y + 1, x + width - 1, y + height - 1))
    return tuple(holes)
