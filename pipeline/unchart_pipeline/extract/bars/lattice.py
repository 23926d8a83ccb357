"""Grouped bars stand at the same few places around each label. What stands elsewhere is no bar."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.axes.categories import label_places
from unchart_pipeline.extract.bars.columns import Column
from unchart_pipeline.extract.bars.pieces import is_blank
from unchart_pipeline.extract.layout.panels import Panel

IN_PLACE = 0.35  # of a bar's width
LEAST_FILLED = 0.7  # of the places
EVEN = 0.15  # of the distance between labels


def in_their_places(
    panel: Panel, axis: Axis, columns: list[Column], keys: int
) -> list[list[int]] | None:
    """For each label that has bars, their indexes. None where the bars show no such order."""
    middles = np.array([column.middle for column in columns])
    series = max(keys, 1)
    places = np.sort(label_places(axis, middles))
    if len(places) < 3 or any(label.angle % 90 for label in axis.labels):
        return None
    pitch = float(np.median(np.diff(places)))
    if np.abs(np.diff(places) / pitch - 1).max() > EVEN:
        return None
    places = np.polyval(np.polyfit(np.arange(len(places)), places, 1), np.arange(len(places)))
    homes = np.abs(middles[:, None] - places).argmin(axis=1)
    offsets, weights = middles - places[homes], _weights(panel, columns)
    width = float(np.median([column.span[1] - column.span[0] for column in columns]))
    slack = max(IN_PLACE * width, 1.5 * panel.found.pixel)
    slots = _slots(offsets, weights * (np.abs(offsets) < pitch / 2), series, slack, width)
    if len(slots) < series or abs(np.mean(slots)) > max(0.5 * width, 0.15 * pitch):
        return None
    groups = []
    for home in range(len(places)):
        fits = [np.flatnonzero((homes == home) & (np.abs(offsets - s) < slack)) for s in slots]
        groups.append([int(own[weights[own].argmax()]) for own in fits if len(own)])
    kept = [index for group in groups for index in group]
    if len(kept) < LEAST_FILLED * series * len(places) or _too_good(panel, columns, kept):
        return None
    return [group for group in groups if group]


def _length(column: Column) -> float:
    return sum(abs(segment.end - segment.start) for segment in column.segments)


def _weights(panel: Panel, columns: Sequence[Column]) -> np.ndarray:
    """The gaps between bars are blank and have no end of their own."""
    return np.array(
        [
            (0.6 if all(is_blank(panel, s.fill) for s in column.segments) else 1)
            * (1 if column.segments[-1].sharp else 0.5)
            * min(1, 0.3 + _length(column) / (3 * panel.text_height))
            for column in columns
        ]
    )


def _slots(
    offsets: np.ndarray, weights: np.ndarray, count: int, slack: float, width: float
) -> list[float]:
    slots: list[float] = []
    near = np.abs(offsets[:, None] - offsets) < slack
    while len(slots) < count and weights.any():
        best = int(((near @ weights) * (weights > 0)).argmax())
        slots.append(float(np.average(offsets[near[best]], weights=weights[near[best]])))
        weights = weights * (np.abs(offsets - slots[-1]) > 0.65 * width)
    return sorted(slots)


def _too_good(panel: Panel, columns: Sequence[Column], kept: Sequence[int]) -> bool:
    """Whether what is left over holds real bars, so that labels or keys were missed."""
    rest = [column for i, column in enumerate(columns) if i not in kept]
    coloured = [c for c in rest if not any(is_blank(panel, s.fill) for s in c.segments)]
    usual = float(np.median([_length(columns[i]) for i in kept]))
    return sum(map(_length, coloured)) > usual * max(0.25, 0.05 * len(kept))
