"""Gives each scattered point its series, by the legend or by its ink."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.appearance import (
    Appearance,
    clusters,
    distances,
    fill_in,
    typical,
)
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.markers import marker_inks
from unchart_pipeline.extract.lines.shapes import key_costs, stamps, unlikeness
from unchart_pipeline.extract.outcome import doubt_of_texts, illegible
from unchart_pipeline.extract.printed import nearest_pairs
from unchart_pipeline.geometry import Box, Floats

CLEAR_WIN = 0.04  # unlikeness by which a marker must be nearer one key than any other
SAME_LOOK, NEARLY = 0.07, 0.4  # unlikeness
MAX_POINTS = 1000
APART = 2.0  # appearance distance between series that have no legend


def point_series(panel: Panel, centres: Floats) -> tuple[list[str | None], list[Doubt]]:
    if not panel.keys:
        return _unnamed_series(marker_inks(panel))
    keys = panel.keys
    costs = key_costs(panel, centres, keys)
    if any(marker.box.width for marker in panel.found.markers):  # bubbles differ by colour alone
        fills = [
            Appearance(
                fill_in(panel.picture, Box.around([k.swatch.box.centre]).grown(3), None).colour
            )
            for k in keys
        ]
        found = [
            Appearance(fill_in(panel.picture, m.box.grown(3 * (not m.box.width)), None).colour)
            for m in panel.found.markers
        ]
        costs = 0.1 * distances(found, fills)
    chosen = costs.argmin(axis=1)
    if len(set(chosen.tolist())) < len(keys) and len(centres) <= MAX_POINTS:
        chosen = _by_looks(panel, centres, costs)
    doubts = illegible(key.text for key in keys)
    doubts += doubt_of_texts(
        Code.UNUSED_KEY, (key.text for k, key in enumerate(keys) if k not in chosen)
    )
    if len(keys) > 1 and np.diff(np.sort(costs, axis=1)[:, :2]).min() < CLEAR_WIN:
        doubts.append(Doubt(Code.SHARED_POINTS))
    return [keys[k].text.text for k in chosen], doubts


def _by_looks(panel: Panel, centres: Floats, costs: Floats) -> NDArray[np.intp]:
    """A legend may draw its markers larger or thinner than the plot does. Then the points are
    first sorted by their likeness to one another, and each sort takes a key of its own."""
    found = stamps(panel, centres, 6 * panel.found.pixel)
    alike, sorts = unlikeness(found, found) < SAME_LOOK, list[NDArray[np.intp]]()
    while len(sorts) < costs.shape[1] and (counts := alike.sum(axis=1)).max() > 2:
        sorts.append(np.flatnonzero(alike[counts.argmax()]))
        alike[sorts[-1]] = alike[:, sorts[-1]] = False
    chosen = costs.argmin(axis=1)
    usual = np.reshape([np.median(costs[own], axis=0) for own in sorts], (-1, costs.shape[1]))
    for i, key in nearest_pairs(usual, np.inf):
        if usual[i, key] < usual[i].min() + NEARLY:
            chosen[sorts[i]] = key
    return np.asarray(chosen)


def _unnamed_series(inks: Sequence[Appearance]) -> tuple[list[str | None], list[Doubt]]:
    numbers = clusters(inks, APART)
    real = [n for n in set(numbers) if numbers.count(n) >= max(3, 0.1 * len(inks))]
    if len(real) < 2:
        return [None] * len(inks), []
    models = [
        typical([ink for ink, n in zip(inks, numbers, strict=True) if n == number])
        for number in real
    ]
    names: list[str | None] = [f"Series {i + 1}" for i in distances(inks, models).argmin(axis=1)]
    return names, [Doubt(Code.UNNAMED_SERIES, size=len(real))]
