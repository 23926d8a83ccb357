"""Follows error bars and whiskers to their ends."""

import numpy as np
from numpy.typing import NDArray

from pipeline.extract.panels import Panel
from pipeline.geometry import Point

BREAK = 5  # segmenter pixels of gap that a dashed whisker may have
LEAST_LENGTH = 3


def whisker_end(
    panel: Panel, stencil: NDArray[np.uint8], start: Point, dimension: int, way: int
) -> float | None:
    """How far along `dimension` a whisker runs from a point, going one `way`."""
    pixel = panel.found.pixel
    along, across = int(start[dimension] / pixel), int(start[1 - dimension] / pixel)
    rows = stencil if dimension else stencil.T
    line = rows[:, max(across - 2, 0) : across + 3].sum(axis=1)
    marked = np.flatnonzero(line[max(along, 0) :: way])
    breaks = np.flatnonzero(np.diff(marked, prepend=0) > BREAK)
    marked = marked[: breaks[0]] if len(breaks) else marked
    if not len(marked) or marked[-1] < LEAST_LENGTH:
        return None
    return float((along + 0.5 + way * (marked[-1] - 0.8)) * pixel)
