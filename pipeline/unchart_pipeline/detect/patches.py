"""Finds rectangles of even colour in the picture itself, for the segmenter to vote on.

The network is surest near a bar's edges and can waver inside a wide or white one, whereas an even
patch has an exact outline but may be a gap or a band. Together they leave little doubt.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.straighten import resized

MAX_PIXELS = 1_200_000
STEP = 11  # levels of 255 between neighbouring pixels; JPEG noise mostly stays below it
LEAST_AREA = 10  # pixels
LEAST_FILL = 0.55  # of its box; error bars and numbers may take the rest
LEAST_SIDE = 0.55  # the share of each side that a rectangle must reach
WIDEST_BORDER = 7  # pixels
SAME_COLOUR = 12  # levels of 255
MAX_PATCHES = 1500


@dataclass(frozen=True)
class Patch:
    box: Box
    """Out to the middle of its border."""
    colour: Floats
    points: Floats
    """A sample of its own pixels, as x and y."""


def find_patches(picture: Picture, texts: Sequence[Box], pixel: float) -> list[Patch]:
    """`pixel` is the size of the segmenter's pixels."""
    scale = min(1, (MAX_PIXELS / (picture.shape[0] * picture.shape[1])) ** 0.5)
    picture = resized(picture, scale) if scale < 1 else picture
    borders = colour_steps(picture)
    lettered = np.zeros(borders.shape, bool)
    for box in texts:
        left, top, right, bottom = (max(round(side * scale), 0) for side in box)
        lettered[top:bottom, left:right] = True
    _, labels, stats, _ = cv2.connectedComponentsWithStats(1 - borders, connectivity=4)
    patches = []
    for label in np.argsort(-stats[1:, 4])[:MAX_PATCHES] + 1:
        left, top, width, height, area = stats[label].tolist()
        if area < LEAST_AREA:
            break
        rows, columns = slice(top, top + height), slice(left, left + width)
        own, hidden = labels[rows, columns] == label, lettered[rows, columns]
        if area > 0.3 * width * height and hidden[own].mean() < 0.7 and _rectangular(own | hidden):
            box = _with_border(borders, rows, columns)
            ys, xs = (cells[:: 1 + area // 211] for cells in np.nonzero(own))
            colour = np.median(picture[ys + top, xs + left], axis=0)
            points = np.column_stack([xs + left + 0.5, ys + top + 0.5]) / scale
            patches.append(Patch(Box(*(side / scale for side in box)), colour, points))
    return _without_hatching(patches, pixel)


def colour_steps(picture: Picture) -> NDArray[np.uint8]:
    """1 on both sides of every step in colour."""
    borders = np.zeros(picture.shape[:2], np.uint8)
    for a, b in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        even = cv2.inRange(cv2.absdiff(picture[a], picture[b]), (0, 0, 0), (STEP, STEP, STEP))
        borders[a] |= even == 0
        borders[b] |= even == 0
    return borders


def _rectangular(mask: NDArray[np.bool_]) -> bool:
    depth = 1 + min(min(mask.shape) // 6, 2)
    sides = (mask[:depth], mask[-depth:], mask.T[:depth], mask.T[-depth:])
    reached = [np.asarray(side.any(axis=0)) for side in sides]
    return bool(mask.mean() >= LEAST_FILL) and all(
        side.mean() >= LEAST_SIDE
        and side[: 1 + len(side) // 6].any()
        and side[-1 - len(side) // 6 :].any()
        for side in reached
    )


def _with_border(borders: NDArray[np.uint8], rows: slice, columns: slice) -> Box:
    def half(strip: NDArray[np.uint8]) -> float:
        """Of the border that starts at the strip's first row."""
        crossed = strip[:WIDEST_BORDER].mean(axis=1) > 0.6
        return 1.5 if crossed.all() else max(float(crossed.argmin()) / 2, 1)

    return Box(
        columns.start - half(borders[rows, : columns.start].T[::-1]),
        rows.start - half(borders[: rows.start, columns][::-1]),
        columns.stop + half(borders[rows, columns.stop :].T),
        rows.stop + half(borders[rows.stop :, columns]),
    )


def same_colours(patches: Sequence[Patch]) -> NDArray[np.bool_]:
    """For each pair of patches, whether they are of one colour."""
    colours = np.array([patch.colour for patch in patches], np.float32).reshape(-1, 3)
    return np.asarray(np.abs(colours[:, None] - colours).max(axis=2) < SAME_COLOUR)


def _without_hatching(patches: list[Patch], pixel: float) -> list[Patch]:
    """Stripes and checks are thin patches that touch their like."""
    if not patches:
        return []
    boxes = np.array([patch.box for patch in patches], np.float32)
    sizes = boxes[:, 2:] - boxes[:, :2]
    gaps = np.maximum(boxes[:, None, :2], boxes[:, :2]) - np.minimum(
        boxes[:, None, 2:], boxes[:, 2:]
    )
    thin = sizes.min(axis=1) < 9 * pixel
    touching = (
        (gaps.max(axis=2) < 0.7 * sizes.min(axis=1) + 3)
        & same_colours(patches)
        & thin
        & thin[:, None]
    )
    touching &= gaps.max(axis=2) < 4 * pixel
    np.fill_diagonal(touching, False)
    repeats = (touching & (np.abs(sizes[:, None] - sizes).max(axis=2) <= 2)).sum(axis=1) >= 2
    hatched = repeats | (touching @ repeats)
    hatched |= touching @ hatched
    return [patch for patch, dropped in zip(patches, hatched, strict=True) if not dropped]
