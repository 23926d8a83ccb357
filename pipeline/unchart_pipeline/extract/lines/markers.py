"""Decides which markers belong to which line."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.extract.appearance import (
    Appearance,
    delta_e,
    distances,
    ink_along,
    lab,
    lab_of_ink,
    sampled,
)
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.solid_markers import is_free
from unchart_pipeline.extract.lines.traces import Trace
from unchart_pipeline.extract.lines.vertices import ON_LINE
from unchart_pipeline.extract.peaks import find_peaks
from unchart_pipeline.geometry import Floats

MAX_MARKERS = 60  # among more, one that is missed changes little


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
    at_tips = np.array([_past_a_tip(panel, line, centres) for line in lines])
    gaps = gaps / np.where(beyond, 3, 1 + 0.6 * at_tips)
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
        found.append(_one_at_a_place(panel, line, points) if dotted else centres[:0])
    return found


def _past_a_tip(panel: Panel, line: Trace, centres: Floats) -> np.ndarray:
    """A sharp peak or trough is seen cut off where its marker covers it."""
    reach = 2 * ON_LINE * panel.found.pixel
    xs = centres[:, :1] + (-reach, 0, reach)
    left, tip, right = (np.interp(xs, *line.points.T) - centres[:, 1:]).T
    return np.asarray(
        np.minimum(left * np.sign(tip), right * np.sign(tip)) > np.abs(tip) + reach / 2
    )


def _one_at_a_place(panel: Panel, line: Trace, points: Floats) -> Floats:
    """From left to right. Of markers above one another, those off the line are another's."""
    points = points[np.argsort(points[:, 0])]
    gaps = line.distance_to(points) / panel.found.pixel
    numbers = [text.box for text in panel.texts("value_label")]  # whose digits look like markers
    gaps += [2 * any(box.contains(point) for box in numbers) for point in points]
    sure = {marker.box.centre: marker.confidence for marker in panel.found.markers}
    gaps += [4 * (1 - sure.get(tuple(point), 1)) for point in points.tolist()]
    close = min(
        0.08 * float(np.median(np.diff(points[:, 0]))), panel.text_height
    )  # an arrow's head
    above = np.abs(points[:, :1] - points[:, 0]) < max(2 * panel.found.pixel, close)
    return np.asarray(points[gaps < np.where(above, gaps, np.inf).min(axis=1) + 1])


def _same_places(centres: Floats, own: np.ndarray, near: np.ndarray) -> bool:
    """Whether other lines' markers on this one fill gaps in its own row, and so hide its own."""
    xs = np.sort(centres[own | near, 0])
    return bool(np.diff(xs).min() > 0.5 * np.median(np.diff(xs)))


def with_bumps(panel: Panel, line: Trace, markers: Floats) -> Floats:
    """A line's markers, and the places where it swells as it does at them. A marker hardly
    thicker than its line escapes the network."""
    pixel = panel.found.pixel
    if not 3 <= len(markers) <= MAX_MARKERS:
        return markers
    travelled = np.concatenate(
        [[0], np.cumsum(np.linalg.norm(np.diff(line.points, axis=0), axis=1))]
    )
    steps = np.arange(0, travelled[-1] + pixel / 2, pixel)[:1500]
    path = np.column_stack([np.interp(steps, travelled, line.points[:, d]) for d in (0, 1)])
    grid = np.mgrid[-4:4.1:0.8, -4:4.1:0.8].reshape(2, -1).T
    disc = grid[np.linalg.norm(grid, axis=1) <= 4] * pixel
    ink = lab_of_ink(line.ink)
    span = max(float(np.linalg.norm(ink - panel.paper)), 1)

    def inked(centres: Floats) -> Floats:
        apart = delta_e(lab(sampled(panel.picture, centres[:, None] + disc)) - ink)
        return np.asarray(np.clip(1 - apart / (0.7 * span), 0, 1).mean(axis=1))

    swell, usual = inked(path), float(np.median(inked(markers)))
    plain = float(np.median(swell))
    if usual < 1.2 * plain:
        return markers
    peaks = find_peaks(np.pad(swell, 1), height=plain + 0.7 * (usual - plain), distance=8) - 1
    pitch = np.diff(markers[:, 0]).min()
    for place in path[peaks]:
        if np.abs(markers[:, 0] - place[0]).min() > max(0.7 * pitch, 6 * pixel) and is_free(
            panel, place
        ):
            markers = np.vstack([markers, place])
    return markers[np.argsort(markers[:, 0])]
