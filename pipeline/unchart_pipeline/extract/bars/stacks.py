"""Divides stacks by the colours of the legend, which finds thin segments and those under text."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.extract.appearance import (
    COLOUR_STEP,
    Appearance,
    delta_e,
    distances,
    lab,
    typical,
)
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.bars.columns import Column, Segment
from unchart_pipeline.extract.bars.edges import edge_near
from unchart_pipeline.extract.bars.pieces import is_blank
from unchart_pipeline.extract.bars.series import in_legend_order, key_fills
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Floats

SAME_COLOUR = 9.0  # CIELAB distance
EVEN = 0.3  # the most that a fill's lightness may range, in steps; hatching ranges more
LEAST_EXPLAINED = 0.7  # of a stack's length
BORDER = 0.7  # text heights; no outline or gap between segments is wider
OVERSHOOT = 1.5  # text heights beyond a stack's last segment, where a thin one may lie


def restacked(
    panel: Panel, columns: Sequence[Column], dimension: int, baseline: float
) -> list[Column]:
    """Each stack with its segments in the order that all share, where the fills are even."""
    sides = [_side(panel, columns, dimension, baseline, way) for way in (1, -1)]
    upwards = -1 if dimension else 1
    return [
        Column(
            a.span,
            tuple(sorted(a.segments + b.segments, key=lambda s: (s.start + s.end) * upwards)),
        )
        for a, b in zip(*sides, strict=True)
    ]


def _side(
    panel: Panel, columns: Sequence[Column], dimension: int, baseline: float, way: int
) -> list[Column]:
    halves = [
        Column(
            c.span, tuple(s for s in c.segments if ((s.start + s.end) / 2 > baseline) == (way > 0))
        )
        for c in columns
    ]
    straddled = any(
        min(s.start, s.end) + panel.text_height < baseline < max(s.start, s.end) - panel.text_height
        for column in columns
        for s in column.segments
    )
    filled = [half for half in halves if half.segments]
    fills = _fills_in_order(panel, filled, baseline) if filled and not straddled else []
    return [
        (
            _divided(panel, half, fills, dimension, baseline, way)
            if fills and half.segments
            else None
        )
        or half
        for half in halves
    ]


def _fills_in_order(panel: Panel, columns: Sequence[Column], baseline: float) -> list[Appearance]:
    """From the baseline outwards. Nothing unless each key has an even colour of its own."""
    keys = [Appearance(key.colour) for key in key_fills(panel, panel.keys)]
    if len(keys) < 2 or max(key.colour[3] for key in keys) > 2 * EVEN:
        return []
    members: list[list[Appearance]] = [[] for _ in keys]
    before = np.zeros((len(keys), len(keys)))
    for column in columns:
        fills = [s.fill for s in sorted(column.segments, key=lambda s: abs(s.end - baseline))]
        costs = distances(fills, keys)
        chosen = [
            k if k >= 0 and costs[i, k] < 1 else -1
            for i, k in enumerate(in_legend_order(costs, 0)[0])
        ]
        for i, k in enumerate(chosen):
            if k >= 0:
                members[k].append(fills[i])
                before[k, [other for other in chosen[i + 1 :] if other >= 0]] += 1
    fills = [typical(own) if own else key for key, own in zip(keys, members, strict=True)]
    colours = np.array([fill.colour[:3] for fill in fills]) * COLOUR_STEP
    apart = delta_e(colours[:, None] - colours)[np.triu_indices(len(keys), 1)]
    if apart.min() < SAME_COLOUR or max(fill.colour[3] for fill in fills) > EVEN:
        return []
    listed = np.sign(np.arange(len(keys)) - np.arange(len(keys))[:, None])
    listed *= 1 if (listed * before).sum() > 0 else -1  # the legend settles what no stack shows
    order = np.argsort(-np.sign(before - before.T + listed / 2).sum(axis=1), kind="stable")
    ordered = before[np.ix_(order, order)]
    return (
        [fills[i] for i in order] if np.tril(ordered).sum() < 0.25 * np.triu(ordered).sum() else []
    )


def _divided(
    panel: Panel,
    column: Column,
    fills: Sequence[Appearance],
    dimension: int,
    baseline: float,
    way: int,
) -> Column | None:
    length = max(abs(segment.end - baseline) for segment in column.segments)
    tip = baseline + way * (length + OVERSHOOT * panel.text_height)
    box = column.box(Segment(baseline, tip, fills[0]), dimension)
    pixels, left, top = window(
        panel.picture, box.with_span(1 - dimension, column.span[0] + 1, column.span[1] - 1)
    )
    lines = (pixels if dimension else pixels.transpose(1, 0, 2))[::way]
    if min(lines.shape[:2]) < 2:
        return None
    start = (left, top)[dimension] + (len(lines) if way < 0 else 0)
    colours = lab(lines[:, :: 1 + lines.shape[1] // 40])
    shares = _shares(colours, fills, panel.paper)
    bounds = _bounds(shares, np.median(colours, axis=1), BORDER * panel.text_height)
    if (shares.max(axis=1)[: bounds[-1]] > 0.15).sum() < LEAST_EXPLAINED * length:
        return None
    segments, reached = [], baseline
    for i, fill in enumerate(fills):
        low, high = bounds[i : i + 2]
        if shares[low:high, i].sum() >= 0.45:
            reach = min(max(1.5 * panel.found.pixel, 1.5), max((high - low) / 2, 1))
            end = edge_near(panel.picture, box, dimension, start + way * high, reach)
            if end is None and is_blank(panel, fill):  # the paper beyond the stack
                continue
            segments.append(Segment(reached, start + way * high if end is None else end, fill))
            reached = segments[-1].end
    upwards = -1 if dimension else 1
    return Column(column.span, tuple(segments[:: way * upwards])) if segments else None


def _shares(colours: Floats, fills: Sequence[Appearance], paper: Floats) -> Floats:
    """For each line across the stack, the share of its pixels that has each fill's colour."""
    models = np.array([fill.colour[:3] for fill in fills], np.float32) * COLOUR_STEP
    apart = delta_e(colours[:, :, None] - models)
    bare = delta_e(colours - paper)[..., None] + 3 < apart
    return np.asarray(
        ((apart < SAME_COLOUR) & ~bare & (apart == apart.min(axis=2, keepdims=True))).mean(axis=1)
    )


def _bounds(shares: Floats, colours: Floats, border: float) -> list[int]:
    """Where each fill starts, and the last ends, so that most pixels have their fill's colour.
    A border is shared between the fills on either side. A longer stretch that shows no fill, as
    where one shades off, is parted where its colour leaps."""
    gains = np.vstack([np.zeros(shares.shape[1]), np.cumsum(shares - 0.06, axis=0)])
    choices = []
    for late in (1e-6, -1e-6):
        best, starts = np.where(np.arange(len(gains)) == 0, 0, -np.inf), []
        for gain in gains.T:
            entering = best - gain + late * np.arange(len(gains))
            peak = np.maximum.accumulate(entering)
            starts.append(
                np.maximum.accumulate(np.where(entering == peak, np.arange(len(gains)), 0))
            )
            best = peak + gain
        bounds = [int(best.argmax())]
        for start in starts[::-1]:
            bounds.append(int(start[bounds[-1]]))
        choices.append(bounds[::-1])
    leaps = np.linalg.norm(
        np.diff(colours, axis=0, prepend=colours[:1], append=colours[-1:]), axis=1
    )
    return [
        low + int(leaps[low : high + 1].argmax())
        if high - low > border
        else round((low + high) / 2)
        for low, high in np.sort(choices, axis=0).T.tolist()
    ]
