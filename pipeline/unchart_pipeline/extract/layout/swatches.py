"""Looks in the picture itself for the key of a legend's entry."""

from collections.abc import Sequence

import cv2
import numpy as np

from unchart_pipeline.detect.maps import blobs, bounds
from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.bars.edges import profile
from unchart_pipeline.geometry import Box, Picture

KEY_REACH = 4.0  # text heights from a key to its name
INKED_REACH = 2.5  # the same, for a key that only its ink speaks for
BARE = 20  # levels of 255 by which blank paper ranges


def is_one_fill(picture: Picture, swatch: Box) -> bool:
    """A tall key of one colour is one key, however many lines stand beside it."""
    colours = profile(picture, swatch.grown(-0.15 * min(swatch.width, swatch.height)), 1)[0]
    return bool(len(colours) and np.ptp(colours, axis=0).max() < 12)


def is_bare(picture: Picture, box: Box) -> bool:
    pixels = window(picture, box)[0]
    return bool(not pixels.size or np.ptp(pixels.reshape(-1, 3), axis=0).max() < BARE)


def inked_swatch(picture: Picture, name: Text, texts: Sequence[Text]) -> Box | None:
    """A blot of a key's size just before the name."""
    box, height = name.box, name.height
    before = Box(
        box.left - 6 * height,
        box.top - 0.5 * height,
        box.left - 0.25 * height,
        box.top + 1.5 * height,
    )
    pixels, left, top = window(picture, before)
    if not pixels.size:
        return None
    inked = np.abs(pixels - np.median(pixels[:, -1], axis=0)).max(axis=2) > 30
    parts = blobs(cv2.morphologyEx(inked.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 3))), 8)
    level = (
        b for b in map(bounds, parts) if b.top < 0.7 * len(pixels) and b.bottom > 0.3 * len(pixels)
    )
    found = max(level, key=lambda blot: blot.right, default=None)
    if not found:
        return None
    swatch = Box(*np.add(found, (left, top) * 2).tolist())
    clear = all(other.box.shared_area(swatch) == 0 for other in texts)
    whole = found.left > 0 and (
        found.top > 0 or found.bottom < len(pixels) or name.role == "legend_entry"
    )
    near = swatch.gap(box) < INKED_REACH * height
    return swatch if clear and whole and near and swatch.width > 0.4 * height else None
