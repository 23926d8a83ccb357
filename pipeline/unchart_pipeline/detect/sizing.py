"""Chooses the scale at which the segmenter sees a picture: that which suits its text."""

import cv2
import numpy as np

from unchart_pipeline.geometry import Picture
from unchart_pipeline.straighten import in_grey

USUAL_PIXELS = 340_000  # at this size most charts' marks are as large as in training
MAX_PIXELS = 1_500_000  # bounds the segmenter's time and memory
MAX_ENLARGEMENT = 2.5
TEXT_HEIGHTS = (8.0, 11.0)  # pixels, of digits and capitals
SURVEY_PIXELS = 1_700_000
INK_CONTRAST = 45  # grey levels
MAX_GLYPHS = 700
LARGER = 1.22


def segmenter_scale(picture: Picture) -> float:
    pixels = picture.shape[0] * picture.shape[1]
    scale = (USUAL_PIXELS / pixels) ** 0.5
    if height := text_height(picture):
        scale = float(np.clip(scale * height, *TEXT_HEIGHTS)) / height
    return float(min(scale, (MAX_PIXELS / pixels) ** 0.5, MAX_ENLARGEMENT))


def second_size(pixels: int) -> float:
    """Times that of a first look of so many pixels. A larger look finds more, but costs more."""
    return LARGER if pixels < 1.25 * USUAL_PIXELS else 1 / LARGER


def text_height(picture: Picture) -> float | None:
    """The usual height of capitals, from blobs of ink that stand in a row with others like them."""
    scale = min(1, (SURVEY_PIXELS / (picture.shape[0] * picture.shape[1])) ** 0.5)
    grey = in_grey(picture, scale)
    light_paper = np.median(grey[::8, ::8]) > 110
    ink = cv2.morphologyEx(
        grey, cv2.MORPH_BLACKHAT if light_paper else cv2.MORPH_TOPHAT, np.ones((13, 13))
    )
    stats = cv2.connectedComponentsWithStats((ink > INK_CONTRAST).astype(np.uint8))[2][1:]
    _, _, width, height, area = stats.T
    glyph_like = (
        (height >= 5)
        & (height < 0.12 * max(grey.shape))
        & (width < 4 * height)
        & (width > 0.25 * height)
        & (area < 0.85 * width * height)
    )
    left, top, width, height, _ = stats[glyph_like][:: 1 + glyph_like.sum() // MAX_GLYPHS].T
    gaps = left[None] - (left + width)[:, None]
    beside = (
        (gaps > -2)
        & (gaps < 0.7 * height[:, None])
        & (np.abs((top + height)[:, None] - (top + height)) < 0.2 * height[:, None])
        & (np.abs(height[:, None] - height) < 0.4 * height[:, None])
    )
    first, second = np.nonzero(beside)
    if len(first) < 3:
        return None
    # Small letters are three quarters as high, so a high percentile finds the capitals.
    return float(np.percentile(np.maximum(height[first], height[second]), 55) - 0.5) / scale
