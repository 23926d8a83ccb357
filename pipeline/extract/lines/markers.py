"""Decides which markers belong to which line."""

from collections.abc import Sequence

import numpy as np

from pipeline.extract.appearance import Appearance, distances, ink_along
from pipeline.extract.layout.panels import Panel
from pipeline.extract.lines.traces import Trace
from pipeline.extract.lines.vertices import ON_LINE
from pipeline.geometry import Floats


def marker_inks(panel: Panel) -> list[Appearance]:
    paper, reach = panel.paper, 2.5 * panel.found.pixel
    return [
        ink_along(panel.picture, np.array([m.box.centre]), reach, paper, m.look)
        for m in panel.found.markers
    ]


def markers_by_line(panel: Panel, lines: Sequence[Trace]) -> list[Floats]:
    """The centres of each line's markers."""
    centres = np.array([marker.box.centre for marker in panel.found.markers]).reshape(-1, 2)
    if not len(centres):
        return [centres for _ in lines]
    gaps = np.array([line.distance_to(centres) for line in lines]) / (ON_LINE * panel.found.pixel)
    beyond = np.array(
        [
            (centres[:, 0] < line.points[0, 0]) | (centres[:, 0] > line.points[-1, 0])
            for line in lines
        ]
    )
    gaps = np.where(beyond, gaps / 3, gaps)
    costs = np.where(
        gaps < 1.5,
        gaps + distances([line.ink for line in lines], marker_inks(panel)) * bool(panel.keys),
        np.inf,
    )
    owned = np.isfinite(costs) & (costs <= costs.min(axis=0) + 0.4)
    found = []
    for line, own, near in zip(lines, owned, gaps < 1, strict=True):
        dotted = own.sum() >= 3 and np.ptp(centres[own, 0]) > 0.35 * np.ptp(line.points[:, 0])
        points = (
            centres[own | near] if dotted and _same_places(centres, own, near) else centres[own]
        )
        found.append(points[np.argsort(points[:, 0])] if dotted else centres[:0])
    return found


def _same_places(centres: Floats, own: np.ndarray, near: np.ndarray) -> bool:
    """Whether other lines' markers on this one fill gaps in its own row, and so hide its own."""
    xs = np.sort(centres[own | near, 0])
    return bool(np.diff(xs).min() > 0.5 * np.median(np.diff(xs)))
