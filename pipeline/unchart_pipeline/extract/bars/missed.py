"""Looks for the bars' own colours elsewhere in the plot, where one may have been missed."""

from collections.abc import Sequence

import cv2
import numpy as np

from unchart_pipeline.detect.maps import blobs, bounds
from unchart_pipeline.detect.record import Mark
from unchart_pipeline.extract.appearance import COLOUR_STEP, clusters, lab
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.bars.columns import Column
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box

SAME_COLOUR = 7.0  # CIELAB distance
EVEN = 0.25  # the most that a fill's lightness may range, in steps
THINNEST = 3  # segmenter pixels; thinner ink is a line
SEARCH_PIXELS = 400_000


def missed_bars(panel: Panel, columns: Sequence[Column], dimension: int) -> list[Mark]:
    """Solid rectangles as wide as a bar, in a bar's colour, that no column or key covers."""
    fills = [s.fill for column in columns for s in column.segments if s.fill.colour[3] < EVEN]
    numbers = clusters(fills, 0.4)
    colours = [fills[numbers.index(n)].colour[:3] * COLOUR_STEP for n in set(numbers)]
    colours = [
        colour for colour in colours if np.linalg.norm(colour - panel.paper) > 2 * SAME_COLOUR
    ]
    pixels, left, top = window(panel.picture, panel.plot.grown(panel.text_height))
    if not colours or not pixels.size:
        return []
    step = 1 + int((pixels.size / 3 / SEARCH_PIXELS) ** 0.5)
    seen = lab(pixels[::step, ::step])
    free = np.ones(seen.shape[:2], np.uint8)
    known = [column.box(segment, dimension) for column in columns for segment in column.segments]
    for box in known + [key.swatch.box for key in panel.keys]:
        window(free, Box(*np.subtract(box.grown(2 * panel.found.pixel), (left, top) * 2) / step))[
            0
        ][:] = 0
    width = float(np.median([column.span[1] - column.span[0] for column in columns]))
    sides = (max(round(0.6 * width / step), 2), max(round(THINNEST * panel.found.pixel / step), 3))
    found = []
    for colour in colours:
        alike = cv2.bitwise_and(cv2.inRange(seen, colour - SAME_COLOUR, colour + SAME_COLOUR), free)
        solid = cv2.morphologyEx(
            alike, cv2.MORPH_OPEN, np.ones([side | 1 for side in sides[:: 1 - 2 * dimension]])
        )
        for blob in blobs(solid):
            box = Box(*np.add(bounds(blob, step), (left, top) * 2).tolist()).grown(0.5)
            if 0.7 * width < box.size(1 - dimension) < 1.25 * width + 2:
                found.append(Mark(box, (), 0.8))
    return found
