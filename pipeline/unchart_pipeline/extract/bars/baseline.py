"""Finds which way a chart's bars run, and the line on which they stand."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.detect.record import Mark, sure_marks
from unchart_pipeline.extract.appearance import lab, sampled
from unchart_pipeline.extract.bars.pieces import (
    TOUCHING,
    usual_width,
)
from unchart_pipeline.extract.layout.panels import Panel

RARE = 0.4  # of the bars; an edge that no more share is no baseline
SAME_COLOUR = 6.3  # CIELAB distance


def value_dimension(panel: Panel, marks: Sequence[Mark]) -> int:
    """1 where bars stand upright, 0 where they lie. Bars are equally wide and share a baseline."""
    slack = TOUCHING * panel.found.pixel

    def evidence(dimension: int) -> float:
        widths = np.array([mark.box.size(1 - dimension) for mark in marks])
        edges = np.array([mark.box.span(dimension) for mark in marks])
        equal = (np.abs(widths[:, None] - widths) < slack).mean(axis=1).max()
        based = (
            (np.abs(edges.ravel()[:, None, None] - edges) < slack).any(axis=2).mean(axis=1).max()
        )
        values, categories = panel.axis(dimension), panel.axis(1 - dimension)
        zero = values.scale.position(0) if values.scale and not values.scale.logarithmic else np.inf
        middles = np.array([mark.box.centre[1 - dimension] for mark in marks])
        centred = [np.abs(middles - place).min() < slack for place in categories.positions]
        pile = len(marks) > 1 and np.ptp(edges, axis=0).max() < slack < np.ptp(widths) / 3
        return float(
            equal
            - 3 * pile  # what is all of one length and of many widths is one stack
            + 0.8 * sum(centred) / max(len(centred), 3)
            + 0.5 * (np.abs(edges - zero) < slack).any(axis=1).mean()
            + 0.5 * based
            + 0.6 * bool(values.scale and not all(1800 < (v or 0) < 2200 for v in values.values))
            + 0.3 * bool(categories.labels and not categories.scale)
            + 1.0 * bool(values.scale and len(categories.labels) > 1 and not any(categories.values))
            + 0.6 * bool(categories.labels)
        )

    return int(evidence(1) + 0.05 >= evidence(0))


def find_baseline(panel: Panel, marks: Sequence[Mark], dimension: int) -> float:
    """Where most bars end. Stacks of 100% end together twice, so zero and the floor count more."""
    edges = np.array([mark.box.span(dimension) for mark in marks]).ravel()
    widths = np.repeat([mark.box.size(1 - dimension) for mark in marks], 2)
    slack, scale = TOUCHING * panel.found.pixel, panel.axis(dimension).scale
    usual = usual_width([mark.box for mark in marks], dimension)
    widths = widths * np.where(_are_crossings(panel, marks, dimension), 0.1, 1)
    votes = (np.abs(edges[:, None] - edges) < slack) @ np.minimum(widths / usual, 1)
    busy = edges[votes >= 0.5 * votes.max()]
    floor = busy.max() if dimension else busy.min()
    votes *= 1 + 0.7 * (np.abs(edges - floor) < slack)
    if scale and not scale.logarithmic:
        votes *= 1 + 5 * (np.abs(edges - scale.position(0)) < slack + scale.error)
    shared = edges[np.abs(edges - edges[votes.argmax()]) < slack]
    places = np.sort([mark.box.centre[1 - dimension] for mark in marks])
    columns = 1 + int((np.diff(places) > usual / 2).sum())
    centres = edges.reshape(-1, 2).mean(axis=1)
    about = np.abs(centres[:, None] - centres) < slack / 2
    middle = about[about.sum(axis=1).argmax()]
    lengths = np.ptp(edges.reshape(-1, 2)[middle], axis=1)
    neutral = float(np.median(centres[middle]))
    on_zero = scale and middle.sum() >= columns and abs(neutral - scale.position(0)) < slack
    if (
        len(panel.keys) > 2
        and (on_zero or middle.sum() >= max(columns, 3) > len(shared))
        and np.ptp(lengths) > 2 * slack
    ):
        return neutral  # a neutral answer lies across it
    at_zero = scale and abs(shared[0] - scale.position(0)) < slack + scale.error
    if scale and not at_zero and len(shared) <= RARE * columns:
        return panel.plot.bottom if dimension else panel.plot.left  # the bars float
    return float(np.median(shared))


def _are_crossings(panel: Panel, marks: Sequence[Mark], dimension: int) -> NDArray[np.bool_]:
    """For each mark's two ends, whether it goes on there: a line or a pattern only parts it."""
    boxes, reach = np.array([mark.box for mark in marks]), 3 * TOUCHING * panel.found.pixel
    colours = lab(sampled(panel.picture, boxes[:, :2] * 0.7 + boxes[:, 2:] * 0.3))
    sides = boxes[:, [1 - dimension, 3 - dimension]]
    follows = (
        (np.abs(boxes[:, dimension] - boxes[:, None, dimension + 2]) < reach)
        & (boxes[:, dimension] > boxes[:, None, dimension])
        & (np.abs(sides - sides[:, None]).max(axis=2) < reach / 2)
        & (np.linalg.norm(colours - colours[:, None], axis=2) < SAME_COLOUR)
        & (np.linalg.norm(colours - panel.paper, axis=1) > SAME_COLOUR)
    )
    return np.column_stack([follows.any(axis=0), follows.any(axis=1)]).ravel()


def bar_dimension(panel: Panel) -> int:
    """`value_dimension` for bars that may not have been found."""
    scaled = [d for d in (0, 1) if panel.axis(d).scale]
    if len(scaled) == 1 and panel.axis(1 - scaled[0]).labels:
        return scaled[0]
    sure = sure_marks(panel.found.bars)
    return value_dimension(panel, sure) if len(sure) > 2 else 1


def bar_foot(panel: Panel, dimension: int) -> float:
    """`find_baseline` for bars that may not have been found."""
    scale, (low, high) = panel.axis(dimension).scale, panel.plot.span(dimension)
    zero = scale.position(0) if scale and not scale.logarithmic else np.inf
    if low - panel.text_height < zero < high + panel.text_height:
        return zero
    if panel.found.bars:
        return find_baseline(panel, panel.found.bars, dimension)
    return high if dimension else low
