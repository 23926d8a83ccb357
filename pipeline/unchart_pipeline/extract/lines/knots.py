"""Finds the even steps at which unmarked lines have their data, and fits the lines to them.

A traced line wavers where others cross it. Straight stretches between known steps do not.
"""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.traces import Trace, corners
from unchart_pipeline.extract.lines.vertices import REDRAW, sharpened
from unchart_pipeline.geometry import Floats

# Lengths are in segmenter pixels.
BEND = 4.0  # by which a corner stands out
LEAST_STEP = 10
NEAR = 2.0  # from a trace to its fitted line
FAR = 12.0
IN_STEP = 0.8  # how well the corners must keep to the steps, from -1 to 1
LEAST_CORNERS = 4


def find_knots(panel: Panel, lines: Sequence[Trace]) -> Floats | None:
    """The widest even steps, from the lines' start to their end, on which their corners lie."""
    pixel = panel.found.pixel
    exact = [sharpened(line.points, corners(line.points, REDRAW * pixel), pixel) for line in lines]
    bends = [points[corners(points, BEND * pixel)[1:-1], 0] for points in exact]
    xs = np.concatenate([np.zeros(0), *bends])
    if len(xs) < LEAST_CORNERS:
        return None
    start, end = (f([line.points[i, 0] for line in lines]) for f, i in ((np.min, 0), (np.max, -1)))
    most = min(int((end - start) / (LEAST_STEP * pixel)), 2 * max(map(len, bends)) + 1)
    for count in range(3, most + 1):
        step = (end - start) / count
        places = np.round((xs - start) / step)
        misses = np.abs(xs - start - places * step)
        in_step = np.cos(2 * np.pi * misses / step).mean() > IN_STEP
        if in_step and np.median(misses) < 2 * pixel and len(set(places)) >= 3:
            near = misses < np.median(misses) + 1.5 * pixel
            weights = [*near * 1.0, 0.2, 0.2]  # a trace stops a little short of its ends
            pitch, first = np.polyfit([*places, 0, count], [*xs, start, end], 1, w=weights)
            return np.asarray(first + pitch * np.arange(count + 1))
    return None


def fitted_to(knots: Floats, line: Trace, pixel: float) -> Floats | None:
    """The line's points at the knots that it reaches, if it runs straight between them."""
    (xs, ys), step = line.points.T, knots[1] - knots[0]
    knots = knots[(knots > xs[0] - 0.3 * step) & (knots < xs[-1] + 0.3 * step)]
    if len(knots) < 3:
        return None
    shares = np.maximum(1 - np.abs(xs[:, None] - knots) / step, 0)
    inner = (xs > knots[0]) & (xs < knots[-1])
    points = np.column_stack([knots, np.interp(knots, xs, ys)])
    for _ in range(4):
        misses = Trace(points, line.ink).distance_to(line.points) / pixel
        weights = inner / (1 + misses**2)
        weighted = shares.T * weights
        points[:, 1] = np.linalg.solve(
            weighted @ shares + 0.01 * np.eye(len(knots)), weighted @ ys + 0.01 * points[:, 1]
        )
    misses = Trace(points, line.ink).distance_to(line.points) / pixel
    unseen = line.distance_to(points[1:-1]).max() / pixel
    return points if (misses < NEAR).mean() > 0.85 and max(misses.max(), unseen) < FAR else None
