"""Finds the tick marks and grid lines that labels stand for, to a fraction of a pixel."""

import cv2
import numpy as np

from unchart_pipeline.extract.peaks import find_peaks
from unchart_pipeline.geometry import Box, Floats, Picture

GRID_CONTRAST = 3.0  # grey levels, averaged along the plot
GRID_COVER = 0.12  # of the plot's length; bars may hide the rest
TICK_CONTRAST = 18.0
MAX_SAMPLES = 300  # along a line


def window(picture: Picture, box: Box) -> tuple[Picture, int, int]:
    """The pixels that a box touches, and the column and row at which they start."""
    left, top = max(int(box.left), 0), max(int(box.top), 0)
    bottom, right = max(int(np.ceil(box.bottom)), 0), max(int(np.ceil(box.right)), 0)
    return picture[top:bottom, left:right], left, top


def _thin_lines(picture: Picture, box: Box, dimension: int, widest: float) -> tuple[Floats, int]:
    """How much each pixel stands out as part of a thin line across `dimension`, one row for
    each position along it, and the position of the first row."""
    pixels, left, top = window(picture, box)
    if not pixels.size:
        return np.zeros((1, 1), np.float32), 0
    stride = 1 + pixels.shape[dimension] // MAX_SAMPLES
    pixels = np.ascontiguousarray(pixels[:, ::stride] if dimension else pixels[::stride])
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    grey = grey if dimension else np.ascontiguousarray(grey.T)
    kernel = np.ones((int(widest) | 1, 1), np.uint8)
    dark, light = (
        cv2.morphologyEx(grey, op, kernel) for op in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT)
    )
    on_white = np.median(grey[::3, ::3]) > 250
    return np.asarray(dark if on_white else np.maximum(dark, light), np.float32), (left, top)[
        dimension
    ]


def _peaks(profile: Floats, least: float, first: int) -> Floats:
    """The centre of mass of each peak."""
    peaks = find_peaks(np.pad(profile, 1), height=least, prominence=0.7 * least) - 1
    slopes = [hill(profile, peak, 5, 0.15) for peak in peaks.tolist()]
    return np.array([first + 0.5 + np.average(slope, weights=profile[slope]) for slope in slopes])


def hill(heights: Floats, peak: int, reach: int, foot: float) -> list[int]:
    """The indexes around a peak for as far as it falls, down to the share `foot` of its height."""
    indexes = [peak]
    for way in (-1, 1):
        for i in range(peak + way, peak + way * (reach + 1), way):
            if not (
                0 <= i < len(heights)
                and foot * heights[peak] < heights[i] <= 1.3 * heights[i - way]
            ):
                break
            indexes.append(i)
    return indexes


def grid_lines(picture: Picture, plot: Box, dimension: int, text_height: float) -> Floats:
    """Positions along `dimension` of the lines that cross the plot."""
    low, high = plot.span(dimension)
    box = plot.with_span(dimension, low - 2 * text_height, high + 2 * text_height)
    lines, first = _thin_lines(picture, box, dimension, max(5, 0.5 * text_height))
    cover = (lines > GRID_CONTRAST).mean(axis=1)
    strong = np.partition(lines, int(lines.shape[1] * (1 - GRID_COVER)), axis=1)
    typical = strong[:, int(lines.shape[1] * (1 - GRID_COVER))]
    return _peaks(typical * np.sqrt(cover), GRID_CONTRAST, first)


def tick_marks(picture: Picture, strip: Box, dimension: int, text_height: float) -> Floats:
    """Positions along `dimension` of the short lines in a strip beside the labels."""
    lines, first = _thin_lines(picture, strip, dimension, max(5, 0.6 * text_height))
    length = max(2, round(0.15 * text_height))
    return _peaks(
        np.asarray(cv2.erode(lines, np.ones((1, length))), float).max(axis=1), TICK_CONTRAST, first
    )


def snapped(positions: Floats, lines: Floats, reach: float) -> Floats:
    """Each position moved to its line, or NaN. Labels may all sit a little to one side."""
    if not len(lines):
        return np.full(len(positions), np.nan)
    offsets = lines[np.abs(positions[:, None] - lines).argmin(axis=1)] - positions
    near = np.abs(offsets) <= reach
    aimed = positions + (np.median(offsets[near]) if near.any() else 0)
    nearest = lines[np.abs(aimed[:, None] - lines).argmin(axis=1)]
    return np.where(np.abs(nearest - aimed) <= 0.6 * reach, nearest, np.nan)
