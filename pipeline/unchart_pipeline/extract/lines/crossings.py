"""Sets right the lines of one colour that tracing swapped where they cross."""

from itertools import combinations

import numpy as np

from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.traces import Trace
from unchart_pipeline.geometry import Floats

# Lengths are in segmenter pixels.
MEET = 5  # within which two lines run as one
REACH = 45  # on either side of a meeting, over which a curve is smooth
SMOOTH = 0.9  # the most by which such a stretch misses a parabola
CLEAR_WIN = 0.6  # of the roughness that the lines have as traced
MAX_MEETINGS = 4  # of two lines; jagged ones meet more often, and have no smooth way on


def uncrossed(panel: Panel, lines: list[Trace]) -> list[Trace]:
    lines, pixel = list(lines), panel.found.pixel
    for i, j in combinations(range(len(lines)), 2):
        if np.linalg.norm(lines[i].ink.colour - lines[j].ink.colour) > 1:
            continue
        for low, high in _meetings(lines[i], lines[j], pixel):
            pair = lines[i].points, lines[j].points
            heads = [_tip(own[own[:, 0] < low][::-1], pixel) for own in pair]
            tails = [_tip(own[own[:, 0] > high], pixel) for own in pair]
            if min(map(len, heads + tails)) < 4:
                continue
            kept, swapped = (
                max(map(_roughness, heads, order)) / pixel for order in (tails, tails[::-1])
            )
            if swapped < min(SMOOTH, CLEAR_WIN * kept):
                middle = (low + high) / 2
                for k, head, tail in zip((i, j), pair, pair[::-1], strict=True):
                    parts = head[head[:, 0] <= middle], tail[tail[:, 0] > middle]
                    lines[k] = Trace(np.concatenate(parts), lines[k].ink)
    return lines


def _meetings(a: Trace, b: Trace, pixel: float) -> list[tuple[float, float]]:
    sample = a.points[::2]
    if len(b.points) < 2:
        return []
    near = np.flatnonzero(b.distance_to(sample) < MEET * pixel)
    runs = np.split(near, np.flatnonzero(np.diff(near) > 3) + 1)
    spans = [(sample[run[0], 0], sample[run[-1], 0]) for run in runs if len(run)]
    return spans if len(spans) <= MAX_MEETINGS else []


def _tip(points: Floats, pixel: float) -> Floats:
    return np.asarray(points[np.linalg.norm(points - points[:1], axis=1) < REACH * pixel])


def _roughness(head: Floats, tail: Floats) -> float:
    points = np.concatenate([head, tail])
    points = points - points.mean(axis=0)
    along, across = np.linalg.svd(points, full_matrices=False)[2] @ points.T
    terms = np.vander(along / max(np.ptp(along), 1), 3)
    return float(np.std(across - terms @ np.linalg.lstsq(terms, across, rcond=None)[0]))
