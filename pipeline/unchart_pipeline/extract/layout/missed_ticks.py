"""Finds tick labels that the network gave other roles, by how they stand to one another."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.layout.wrapping import joined
from unchart_pipeline.geometry import Box
from unchart_pipeline.layers import Role

TICKS: tuple[Role, Role] = ("x_tick", "y_tick")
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
