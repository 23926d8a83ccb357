"""Turns the segmenter's maps into plots, keys, bars, boxes and markers."""

import cv2
import numpy as np
from numpy.typing import NDArray

from pipeline.detect.maps import Maps, Pixels, blobs, bounds
from pipeline.detect.record import Mark
from pipeline.geometry import Box
from pipeline.layers import BAR_INSET, Layer

LEAST_PLOT = 0.012  # of the picture's area
LEAST_PLOT_SHARE = 0.12  # of the largest plot; smaller patches are legends or noise
RECTANGULAR = 0.9  # of its bounding box that one bar fills
STEP = 2  # pixels by which an outline must jump for two touching bars to be told apart
MARKER_CHANCE = 0.35
MAX_MARKS = 5000


def find_plots(maps: Maps) -> tuple[Box, ...]:
    mask = (maps.chance("plot") > 0.5).astype(np.uint8)
    parts = blobs(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((9, 9))), LEAST_PLOT * mask.size)
    largest = max((len(part[0]) for part in parts), default=0)
    return tuple(
        _trimmed(part, maps.pixel) for part in parts if len(part[0]) > LEAST_PLOT_SHARE * largest
    )


def _trimmed(pixels: Pixels, pixel: float, share: float = 0.3) -> Box:
    """The box of a blob without rows and columns that it barely enters."""
    (top, bottom), (left, right) = (
        np.flatnonzero(counts >= share * counts.max())[[0, -1]] + (0, 1)
        for counts in map(np.bincount, pixels)
    )
    return Box(*(float(edge * pixel) for edge in (left, top, right, bottom)))


def find_swatches(maps: Maps) -> tuple[Mark, ...]:
    chance, marks = maps.chance("swatch"), []
    for pixels in blobs(chance > 0.45, least_area=9):
        box = bounds(pixels)
        middle = (np.abs(pixels[0] + 0.5 - box.centre[1]) <= 2) & (
            np.abs(pixels[1] + 0.5 - box.centre[0]) <= 2
        )
        core = (pixels[0][middle], pixels[1][middle]) if middle.any() else pixels
        marks.append(
            Mark(bounds(pixels, maps.pixel), maps.look(core), float(chance[pixels].mean()))
        )
    return tuple(marks)


def find_rectangles(maps: Maps, layer: Layer) -> tuple[Mark, ...]:
    """Bars or boxes."""
    chance = maps.chance(layer)
    return tuple(
        Mark(
            _trimmed(part, maps.pixel, 0.5).grown(BAR_INSET * maps.pixel),
            maps.look(part),
            float(chance[part].mean()),
        )
        for blob in blobs(chance > 0.5, least_area=4, connectivity=4)[:MAX_MARKS]
        for part in _rectangles(blob, chance)
    )


def _rectangles(blob: Pixels, chance: NDArray[np.floating]) -> list[Pixels]:
    """Part a blob where the network is unsure all the way across, or where its outline steps."""
    for dimension in (1, 0):
        places = blob[dimension] - blob[dimension].min()
        counts = np.bincount(places)
        sure = np.bincount(places, chance[blob]) / np.maximum(counts, 1)
        before, after = np.maximum.accumulate(sure), np.maximum.accumulate(sure[::-1])[::-1]
        dip = np.minimum(before, after) - sure
        cut = int(dip.argmax()) if dip.max() > 0.25 and counts[dip.argmax()] > 2 else None
        if cut is None and len(places) < RECTANGULAR * bounds(blob).area:
            cut = _step(places, blob[1 - dimension]) if _step_wins(blob, dimension) else None
        if cut is not None:
            sides = [(blob[0][side], blob[1][side]) for side in (places < cut, places > cut)]
            return [
                part for side in sides if len(side[0]) >= 4 for part in _rectangles(side, chance)
            ]
    return [blob]


def _step_wins(blob: Pixels, dimension: int) -> bool:
    """Bars side by side share a baseline, so they are parted across their flattest edge."""
    flatness = []
    for d in (0, 1):
        places = blob[d] - blob[d].min()
        flatness.append(min(float(np.std(edge)) for edge in _outline(places, blob[1 - d])))
    return bool(flatness[dimension] <= flatness[1 - dimension] + (0.5 if dimension else -0.5))


def _outline(places: NDArray[np.intp], across: NDArray[np.intp]) -> tuple[NDArray[np.intp], ...]:
    low, high = np.full(places.max() + 1, across.max()), np.full(places.max() + 1, across.min())
    np.minimum.at(low, places, across)
    np.maximum.at(high, places, across)
    return low, high


def _step(places: NDArray[np.intp], across: NDArray[np.intp]) -> int | None:
    """Where the outline jumps most and stays there."""
    low, high = _outline(places, across)
    if len(low) < 7:
        return None
    jumps = np.zeros(len(low))
    for edge in (low, high):
        level = np.median(np.lib.stride_tricks.sliding_window_view(edge, 3), axis=1)
        jumps[3:-3] += np.abs(level[4:] - level[:-4]) + 0.1 * np.abs(edge[4:-2] - edge[2:-4])
    return int(jumps.argmax()) if jumps.max() > STEP else None


def find_markers(maps: Maps) -> tuple[Mark, ...]:
    """Each marker as a box of no size at its centre."""
    chance = cv2.GaussianBlur(maps.chance("marker"), (0, 0), 0.7)
    peaks = (chance >= cv2.dilate(chance, np.ones((5, 5)))) & (chance > MARKER_CHANCE)
    marks = []
    for rows, columns in blobs(peaks)[:MAX_MARKS]:
        row, column = int(rows[0]), int(columns[0])
        top, left = max(row - 2, 0), max(column - 2, 0)
        window = chance[top : row + 3, left : column + 3]
        moments = cv2.moments(np.maximum(window - 0.5 * window.max(), 0))
        x = (left + moments["m10"] / moments["m00"] + 0.5) * maps.pixel
        y = (top + moments["m01"] / moments["m00"] + 0.5) * maps.pixel
        marks.append(Mark(Box(x, y, x, y), maps.look((rows, columns)), float(window.max())))
    return tuple(marks)


def stencil(maps: Maps, layer: Layer) -> bytes:
    mask = (maps.chance(layer) > 0.45).astype(np.uint8)
    return cv2.imencode(".png", mask, [cv2.IMWRITE_PNG_BILEVEL, 1])[1].tobytes()
