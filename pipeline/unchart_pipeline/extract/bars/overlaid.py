"""Finds bars that lie over one another: narrow ones before wide ones, and translucent histograms.

Each series stands on the baseline, and ends where its key's colour is last seen.
"""

from itertools import compress

import numpy as np
from scipy.ndimage import binary_opening, find_objects, label

from unchart_pipeline.extract.appearance import COLOUR_STEP, Appearance
from unchart_pipeline.extract.bars.columns import EDGE_REACH, Column, Segment
from unchart_pipeline.extract.bars.edges import edge_near
from unchart_pipeline.extract.bars.series import key_fills
from unchart_pipeline.extract.bars.silhouette import (
    FOOT,
    Mask,
    Silhouette,
    bin_heights,
    even_edges,
)
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box, Floats

LIKE_KEY = 7.0  # CIELAB distance
LEAST_BLENDED = 0.08  # of the bars' feet
MAX_SERIES = 4


def overlaid_columns(panel: Panel, shape: Silhouette) -> tuple[list[list[Column]], bool] | None:
    """The columns of each key, and whether they are bins."""
    fills = key_fills(panel, panel.keys)
    inks = np.array([fill.colour[:3] for fill in fills]) * COLOUR_STEP - panel.paper
    apart = np.abs(inks[:, None] - inks).max(axis=2)[np.triu_indices(len(inks), 1)]
    if len(inks) > MAX_SERIES or min(*apart, *np.abs(inks).max(axis=1)) < 1.2 * LIKE_KEY:
        return None
    masks = np.array([shape.of_colour(ink, LIKE_KEY) for ink in inks])
    masks = binary_opening(
        masks | _blend(shape, masks), np.ones((1, 2, 2), bool)
    )  # less blurred edges
    layers = np.array([shape.heights(mask) for mask in masks])
    standing = masks[:, FOOT].mean(axis=1) > 0.5
    edges = even_edges(layers) if panel.axis(1 - shape.dimension).scale else None
    if edges is not None:
        spans, tall = (
            np.column_stack([edges[:-1], edges[1:]]),
            [bin_heights(h, edges) for h in layers],
        )
    else:
        runs = [run for (run,) in find_objects(label(shape.inked[FOOT].mean(axis=0) > 0.7)[0])]
        runs = [run for run in runs if standing[:, run].any(axis=0).sum() > 3]
        spans = np.reshape([(run.start, run.stop) for run in runs], (-1, 2))
        tall = [np.array([_top(heights[run]) for run in runs]) for heights in layers]
    seen = np.array(
        [[own[max(round(a), 0) : round(b)].sum() > 1 for a, b in spans] for own in standing]
    )
    there = np.array(tall) > 1
    shared = there.sum(axis=0) > 1
    if shared.sum() < 2 or (seen.sum(axis=0) > 1)[shared].mean() < 0.7:  # or they are stacks
        return None
    return [
        [
            _column(panel, shape.box(span, height), shape.dimension, fill)
            for span, height in compress(zip(spans, heights, strict=True), heights > 1)
        ]
        for heights, fill in zip(tall, fills, strict=True)
    ], edges is not None


def _blend(shape: Silhouette, masks: Mask) -> Mask:
    """Where two translucent fills both show."""
    rest = shape.inked[FOOT] & ~masks[:, FOOT].any(axis=0)
    if len(masks) == 2 and rest.any():
        blend = shape.of_colour(np.median(shape.inks[FOOT][rest], axis=0)) & ~masks.any(axis=0)
        if blend[FOOT].sum() > LEAST_BLENDED * shape.inked[FOOT].sum():
            return np.asarray(blend)
    return np.zeros_like(shape.inked)


def _top(heights: Floats) -> float:
    return float(np.percentile(heights[heights > 0], 70)) if (heights > 0).sum() > 1 else 0


def _column(panel: Panel, box: Box, dimension: int, fill: Appearance) -> Column:
    foot, tip = box.span(dimension)[:: -1 if dimension else 1]
    end = edge_near(panel.picture, box, dimension, tip, EDGE_REACH * panel.found.pixel)
    return Column(box.span(1 - dimension), (Segment(foot, end or tip, fill, end is not None),))
