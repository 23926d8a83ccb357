"""A page's embedded pictures, which some programs cut into strips or tiles."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.books.pdf.grouping import merged, share_inside
from unchart_pipeline.books.pdf.ink import Grey
from unchart_pipeline.geometry import Box

# Shares of the page's longer side:
MIN_PICTURE = 1 / 30  # a centimetre on A4; smaller ones are icons, or a chart's markers
MIN_WHOLE = 1 / 15
EVEN = 30  # grey levels along an edge that no ink crosses


def whole_pictures(parts: Sequence[Box], page: Grey, tagged: Sequence[Box]) -> list[Box]:
    side, pictures = max(page.shape), []
    for box in merged(parts, 0.5):
        if min(box.width, box.height) >= MIN_PICTURE * side:
            own = [part for part in parts if share_inside(part, box) > 0.95]
            side_by_side = sum(part.area for part in own) < 1.05 * box.area
            in_a_grid = side_by_side and all(_is_whole(part, page, tagged) for part in own)
            pictures += own if in_a_grid else [box]
    return pictures


def _is_whole(box: Box, page: Grey, tagged: Sequence[Box]) -> bool:
    if min(box.width, box.height) < MIN_WHOLE * max(page.shape):
        return False
    left, top, right, bottom = map(round, box.grown(-2))
    inside = page[top:bottom, left:right]
    edges = inside[0, 3:-3], inside[-1, 3:-3], inside[3:-3, 0], inside[3:-3, -1]
    return box in tagged or all(np.ptp(edge) < EVEN for edge in edges)
