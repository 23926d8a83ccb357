"""Finds tick labels that the network gave other roles, by how they stand to one another."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.axes.scales import fit_scale
from unchart_pipeline.extract.layout.wrapping import joined
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.layers import Role

TICKS: tuple[Role, Role] = ("x_tick", "y_tick")
LEAST_SPAN = 0.35  # of the plot; half of that where the network saw a tick label among them
REACH = 5  # text heights from the plot's edge
MAX_NUMBERS = 200


def numbers_line_by_line(text: Text) -> tuple[Text, ...]:
    """Close numbers beside an axis are seen as one wrapped text, and turned ones as a line of its
    title."""
    numbers = [replace(line, role="y_tick") for line in text.lines if readings_of(line.text)]
    if (
        text.role == "axis_title"
        and text.angle
        and 1 < len(numbers) < len(text.lines)
        and not text.edited
    ):
        words = (line for line in text.lines if not readings_of(line.text))
        return replace(reduce(joined, words), role=text.role), *numbers
    listed = text.role == "y_tick" and text.lines and all(readings_of(t.text) for t in text.lines)
    return tuple(replace(line, role=text.role) for line in text.lines) if listed else (text,)


def with_progressions(texts: list[Text], free: Sequence[int], plots: Sequence[Box]) -> list[Text]:
    """Numbers in a row or a column along a plot's edge, in even steps at even distances."""
    texts = list(texts)
    numbers = [i for i in free if readings_of(texts[i].text)][:MAX_NUMBERS]
    for dimension, role in enumerate(TICKS):
        lines = {
            tuple(j for j in numbers if texts[i].box.overlap(texts[j].box, 1 - dimension) > 0)
            for i in numbers
            if texts[i].role not in TICKS
        }
        for line, plot in ((line, plot) for line in sorted(lines) for plot in plots):
            own = [
                i
                for i in line
                if plot.grown(2 * texts[i].height).overlap(texts[i].box, dimension) > 0
            ]
            for k in _progression([texts[i] for i in own], plot, dimension):
                texts[own[k]] = replace(texts[own[k]], role=role)
    return texts


def _progression(labels: Sequence[Text], plot: Box, dimension: int) -> list[int]:
    if len(labels) < 3:
        return []
    places = np.array([label.box.centre[dimension] for label in labels])
    values = np.array([readings_of(label.text)[0].value for label in labels])
    fit = fit_scale(places, values, 0.5 * labels[0].height)
    members = np.flatnonzero(fit.agrees).tolist() if fit else []
    ticks = sum(labels[i].role == TICKS[dimension] for i in members)
    if len(members) < (3 if ticks else 4):
        return []
    steps, box = np.diff(np.sort(places[members])), Box.union(labels[i].box for i in members)
    from_edge = np.abs(np.subtract.outer(box.span(1 - dimension), plot.span(1 - dimension))).min()
    counts = steps / max(float(steps.min()), 1)
    even = np.abs(counts - counts.round()).max() < 0.15 and counts.sum() < 2 * len(counts)
    even = even and _are_round(values[members][np.argsort(places[members])], counts.round().clip(1))
    near = ticks > 1 or from_edge < REACH * labels[0].height
    return (
        members
        if even and near and steps.sum() * (1 + bool(ticks)) > LEAST_SPAN * plot.size(dimension)
        else []
    )


def _are_round(levels: Floats, counts: Floats) -> bool:
    """Ticks rise by one step, or by just one factor. Printed values only seem to."""
    rises = np.diff(levels) / counts
    if np.ptp(rises) < 0.12 * np.abs(rises).mean():
        return True
    return bool(levels.all() and np.ptp(np.diff(np.log(np.abs(levels))) / counts) < 0.005)


def with_row_of_words(texts: list[Text], free: Sequence[int], plot: Box) -> list[Text]:
    """Under an axis that crosses its plot, labels lie among the marks, but in an even row."""
    if any(t.role == "x_tick" and t.box.overlap(plot, 0) > 0 for t in texts):
        return texts
    inner = [i for i in free if not texts[i].angle and plot.contains(texts[i].box.centre)]
    inner = [i for i in inner if not readings_of(texts[i].text)][:MAX_NUMBERS]
    rows = ([j for j in inner if texts[i].box.overlap(texts[j].box, 1) > 0] for i in inner)
    row = max(rows, key=len, default=[])
    steps = np.diff(sorted(texts[i].box.centre[0] for i in row))
    if len(row) < 3 or np.ptp(steps) > 0.1 * steps.mean() or steps.sum() < 0.55 * plot.width:
        return texts
    return [replace(text, role="x_tick") if i in row else text for i, text in enumerate(texts)]


def with_staggered(texts: list[Text], free: Sequence[int], plot: Box) -> list[Text]:
    """Labels that take turns on two rows are given the place of the upper one."""
    level = [
        i
        for i in free
        if not texts[i].angle
        and 0 < texts[i].box.centre[1] - plot.bottom < 6 * texts[i].height
        and plot.overlap(texts[i].box, 0) > 0
    ]
    top = min((texts[i].box.top for i in level), default=0)
    upper = [i for i in level if texts[i].box.top < top + 0.5 * texts[i].height]
    foot = max((texts[i].box.bottom for i in upper), default=0)
    lower = [i for i in level if 0 < texts[i].box.top - foot < 2 * texts[i].height]
    order = sorted(upper + lower, key=lambda i: texts[i].box.centre[0])
    steps = np.diff([texts[i].box.centre[0] for i in order])
    in_turn = all((a in upper) != (b in upper) for a, b in pairwise(order))
    if len(order) < 4 or not in_turn or np.ptp(steps) > 0.25 * steps.mean():
        return texts
    return [
        replace(text, role="x_tick", box=text.box.with_span(1, top, text.box.bottom), lines=())
        if i in order
        else text
        for i, text in enumerate(texts)
    ]
