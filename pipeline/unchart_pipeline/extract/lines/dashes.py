"""Measures how a line is dashed."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from unchart_pipeline.extract.appearance import delta_e, lab, sampled
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box, Floats

MAX_SAMPLES = 1500


def dashes(panel: Panel, points: Floats) -> tuple[float, float]:
    """The share of a path that is inked, and the length of a dash with its gap (0 if solid)."""
    travelled = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])
    step = 0.5 * max(panel.found.pixel, 1)
    places = np.arange(0, travelled[-1], step)[:MAX_SAMPLES]
    if len(places) < 12:
        return 1, 0
    path = np.column_stack([np.interp(places, travelled, points[:, d]) for d in (0, 1)])
    way = uniform_filter1d(np.gradient(path, axis=0), 15, axis=0)
    across = way[:, ::-1] * (1, -1) / np.maximum(np.linalg.norm(way, axis=1, keepdims=True), 1e-9)
    beside = np.linspace(-1.5, 1.5, 7)[:, None] * panel.found.pixel
    colours = lab(sampled(panel.picture, path[:, None] + across[:, None] * beside))
    contrast = delta_e(colours - panel.paper).max(axis=1)
    inked = contrast > 0.45 * np.percentile(contrast, 75)
    breaks = int((np.diff(inked.astype(int)) < 0).sum())
    return float(inked.mean()), len(places) * step / breaks if breaks >= 2 else 0


def key_dashes(panel: Panel, key: Box) -> tuple[float, float]:
    """Along the key's most inked row, which is not always its middle."""
    pixels, _, top = window(panel.picture, key)
    if not pixels.size:
        return 1, 0
    inked = delta_e(lab(pixels) - panel.paper).mean(axis=1)
    y = top + 0.5 + float(np.median(np.flatnonzero(inked >= 0.9 * inked.max())))
    return dashes(panel, np.array([(key.left + 1, y), (key.right - 1, y)]))


def dash_unlikeness(first: tuple[float, float], second: tuple[float, float]) -> float:
    """About 1 between a solid and a dashed line, or between dots and long dashes."""
    periods = abs(np.log(first[1] / second[1])) if first[1] and second[1] else 0
    dashed = max(first[0], second[0]) < 0.9
    return float(min(3.5 * abs(first[0] - second[0]) + 0.8 * periods * dashed, 1.5))
