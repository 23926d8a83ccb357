"""Decides which neighbouring bars or boxes stand side by side in one category."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.extract.appearance import Appearance, clusters
from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.axes.categories import label_places
from unchart_pipeline.geometry import Point

WIDE_GAP = 0.25  # of a bar's width, by which gaps between groups exceed those within
DISTINCT = 0.7  # appearance distance between the series of one group


def side_by_side(
    axis: Axis, spans: Sequence[Point], fills: Sequence[Appearance], keys: int
) -> list[list[int]]:
    """The indexes of the spans, which are in order, for each category."""
    if labelled := labelled_groups(axis, spans):
        return labelled
    alone = [[i] for i in range(len(spans))]
    edges = np.array(spans)
    middles, looks = edges.mean(axis=1), clusters(fills, DISTINCT)
    if len(spans) < 2 or (max(looks) == 0 and keys < 2):
        return alone
    plain = axis.scale or np.bincount(looks).max() > 0.7 * len(looks)
    if plain and keys < 2 and np.ptp(np.diff(middles)) < 0.3 * np.diff(middles).mean():
        return alone
    width, by_gap = float(np.median(np.ptp(edges, axis=1))), gap_runs(spans)
    if len(by_gap) > 1 < keys and all(
        len({looks[i] for i in run}) == len(run) == keys for run in by_gap
    ):
        return by_gap
    proposals, by_label = [alone, by_gap], None
    places = label_places(axis, np.array([middles[run].mean() for run in by_gap]))
    if len(places):
        nearest = np.abs(middles[:, None] - places).argmin(axis=1)
        proposals.append(by_label := _runs(np.flatnonzero(np.diff(nearest)), len(spans)))
    if keys > 1 and len(spans) % keys == 0:
        proposals.append(_runs(np.arange(keys - 1, len(spans) - 1, keys), len(spans)))

    def merit(groups: list[list[int]]) -> float:
        """Categories have a label each, hold each look once, and are as many as the legend says."""
        repeats = sum(len(group) - len({looks[i] for i in group}) for group in groups) / len(spans)
        most = max(len(group) for group in groups)
        score = (
            -1.5 * repeats
            + 0.5 * (most == keys)
            - 0.6 * (1 < keys < most)
            + 0.3 * (groups == by_gap and len(by_gap) > 1)
        )
        if not len(places):
            return score + 0.2 * (most == 1)
        off = np.abs(np.array([middles[group].mean() for group in groups])[:, None] - places)
        reach = np.array([0.5 * width * (1 + (most - len(group)) + 0.3 * most) for group in groups])
        named = min((off.min(axis=1) < reach).sum(), len(places))
        score += 0.7 * (
            groups == by_label and len(groups) == len(places) and repeats == 0 and 1 < most <= keys
        )
        return float(score + named / len(groups) + named / len(places))

    return max(proposals, key=merit)


def labelled_groups(axis: Axis, spans: Sequence[Point]) -> list[list[int]] | None:
    """Runs of equally many bars, each centred on a label and set off by a gap, are groups whatever
    their looks."""
    count = len(axis.labels)
    if not 1 < count < len(spans) or len(spans) % count:
        return None
    edges = np.reshape(spans, (count, -1, 2))
    middles = edges.mean(axis=(1, 2))
    off = np.abs(middles - np.sort(label_places(axis, middles)))
    within, between = edges[:, 1:, 0] - edges[:, :-1, 1], edges[1:, 0, 0] - edges[:-1, -1, 1]
    width = np.ptp(edges, axis=2).min()
    grouped = off.max() < WIDE_GAP * width and between.min() > within.max() + 0.1 * width + 1
    return np.arange(len(spans)).reshape(count, -1).tolist() if grouped else None


def gap_runs(spans: Sequence[Point]) -> list[list[int]]:
    """The indexes of the spans, parted wherever the gap is wider than the narrowest."""
    edges = np.array(spans)
    gaps, width = edges[1:, 0] - edges[:-1, 1], float(np.median(np.ptp(edges, axis=1)))
    narrowest = np.percentile(gaps, 20) if len(gaps) else 0
    return _runs(np.flatnonzero(gaps > narrowest + WIDE_GAP * width + 1), len(spans))


def _runs(breaks: np.ndarray, count: int) -> list[list[int]]:
    return [run.tolist() for run in np.split(np.arange(count), breaks + 1)]
