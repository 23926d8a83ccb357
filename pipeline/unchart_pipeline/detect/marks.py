"""Turns the segmenter's maps into plots, keys and markers."""

import cv2
import numpy as np

from unchart_pipeline.detect.maps import Maps, Pixels, blobs, bounds
from unchart_pipeline.detect.record import Mark
from unchart_pipeline.geometry import Box
from unchart_pipeline.layers import Layer

LEAST_PLOT = 0.012  # of the picture's area
LEAST_PLOT_SHARE = 0.12  # of the largest plot; smaller patches are legends or noise
MARKER_CHANCE = 0.35
MAX_MARKS = 5000


def find_plots(maps: Maps) -> tuple[Box, ...]:
    mask = (maps.chance("plot") > 0.5).astype(np.uint8)
    parts = blobs(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((9, 9))), LEAST_PLOT * mask.size)
    largest = max((len(part[0]) for part in parts), default=0)
    return tuple(
        trimmed(part, maps.pixel) for part in parts if len(part[0]) > LEAST_PLOT_SHARE * largest
    )


def trimmed(pixels: Pixels, pixel: float, share: float = 0.3) -> Box:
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
