"""Parts facets that stand so close that the network sees one plot: their labels start again."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from unchart_pipeline.detect.record import Detection, Text, sure_marks
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.layout.spacing import YEAR
from unchart_pipeline.geometry import Box

REACH = 3  # text heights from a plot to its labels


def facets(plot: Box, detection: Detection, dimensions: Sequence[int] = (0, 1)) -> list[Box]:
    parts = [plot]
    for dimension in dimensions:
        role = ("x_tick", "y_tick")[dimension]
        labels = [
            text
            for text in detection.texts
            if text.role == role
            and text.box.gap(plot) < REACH * text.height
            and (text.box.top > plot.centre[1], text.box.right < plot.centre[0])[dimension]
        ]
        labels.sort(key=lambda text: text.box.centre[dimension])
        starts = _restarts(labels, dimension) or _repeats(labels, detection)
        if not starts and not dimension:
            labels = _titles_in_a_row(plot, detection)
            starts = list(range(1, len(labels)))
        gaps = [_gap(labels[i - 1], labels[i], plot, detection, dimension) for i in starts]
        edges = [plot[dimension], *filter(None, gaps), plot[dimension + 2]]
        if gaps and all(gaps) and np.diff(edges).min() > labels[0].height:
            parts = [part.with_span(dimension, *span) for part in parts for span in pairwise(edges)]
    parts = [piece for part in parts for piece in _at_inner_axes(part, detection)]
    parts = [piece for part in parts for piece in _at_inner_titles(part, detection)]
    return [piece for part in parts for piece in _at_inner_baselines(part, detection)]


def _at_inner_axes(plot: Box, detection: Detection) -> list[Box]:
    """A second column of numbers, in the middle of a plot, begins another."""
    ticks = [
        (text.box, numbers[0].value)
        for text in sorted(detection.texts, key=lambda text: text.box.top)
        if text.role == "y_tick"
        and (numbers := readings_of(text.text))
        and text.box.overlap(plot, 1) > 0
    ]
    lines = ([pair for pair in ticks if pair[0].overlap(box, 0) > 0] for box, _ in ticks)
    columns = {
        Box.union(box for box, _ in line)
        for line in lines
        if len(line) > 2 and (np.diff([value for _, value in line]) < 0).mean() > 0.6
    }
    inner = sorted(c for c in columns if 0.15 < (c.left - plot.left) / plot.width < 0.85)
    marks = [mark.box for mark in sure_marks(detection.bars)]
    marks += [Box.around(strand.points) for strand in detection.strands]
    if not any(abs(c.right - plot.left) < 0.1 * plot.width for c in columns) or any(
        box.shared_area(column) > 0 for column in inner for box in marks
    ):
        return [plot]
    spans = zip(
        [plot.left, *(c.right for c in inner)], [*(c.left for c in inner), plot.right], strict=True
    )
    return [plot.with_span(0, *span) for span in spans if span[1] > span[0]]


def _at_inner_titles(plot: Box, detection: Detection) -> list[Box]:
    """Titles that stand under one another in even steps each head a facet."""
    titles = [
        text.box
        for text in detection.texts
        if text.role == "title"
        and abs(text.box.centre[0] - plot.centre[0]) < text.height
        and plot.top - REACH * text.height < text.box.centre[1] < plot.bottom
    ]
    titles.sort(key=lambda box: box.top)
    steps = np.diff([*(box.top for box in titles), plot.bottom])
    if len(titles) < 2 or steps.min() < max(0.85 * steps.max(), 5 * titles[0].height):
        return [plot]
    tops = [plot.top, *(box.bottom + box.height / 2 for box in titles[1:])]
    bottoms = [*(box.top - box.height / 2 for box in titles[1:]), plot.bottom]
    return [plot.with_span(1, *span) for span in zip(tops, bottoms, strict=True)]


def _at_inner_baselines(plot: Box, detection: Detection) -> list[Box]:
    """Blocks of lying bars with no scale, each on a baseline of its own, are several charts."""
    bars = np.array(
        sorted(m.box for m in sure_marks(detection.bars) if plot.contains(m.box.centre))
    )
    ticks = (t.text for t in detection.texts if t.role == "x_tick" and not YEAR.fullmatch(t.text))
    if len(bars) < 6 or any(map(readings_of, ticks)):
        return [plot]
    slack = 2 * detection.pixel
    gaps = bars[1:, 0] - np.maximum.accumulate(bars[:-1, 2])
    cuts = np.flatnonzero(gaps > 2 * slack)
    blocks = np.split(bars, cuts + 1)
    based = [(np.abs(own[:, :1] - own[:, 0]) < slack).sum(axis=1).max() for own in blocks]
    rows = len(np.unique(np.round(bars[:, 1] / (2 * slack))))
    lying = np.ptp(np.percentile(bars[:, 3] - bars[:, 1], [20, 80])) < slack
    if not lying or min(based) < max(3, 0.5 * rows):
        return [plot]
    flush = np.array(
        [count == len(own) for count, own in zip(based, blocks, strict=True)][1:], bool
    )
    edges = bars[cuts + 1, 0] - np.where(flush, slack, gaps[cuts] / 2)
    return [plot.with_span(0, *span) for span in pairwise([plot.left, *edges.tolist(), plot.right])]


def _titles_in_a_row(plot: Box, detection: Detection) -> list[Text]:
    """Those along the top of a plot, if each is centred on an equal share of it."""
    titles = [
        text
        for text in detection.texts
        if text.role == "title"
        and abs(text.box.centre[1] - plot.top) < REACH * text.height
        and plot.left < text.box.centre[0] < plot.right
    ]
    titles.sort(key=lambda text: text.box.left)
    shares = (np.array([t.box.centre[0] for t in titles]) - plot.left) / plot.width * len(titles)
    return titles if (np.abs(shares - np.arange(len(titles)) - 0.5) < 0.08).all() else []


def _restarts(labels: Sequence[Text], dimension: int) -> list[int]:
    """Where numbers that run in even steps jump back, or stay at zero between two halves."""
    numbers = [readings_of(label.text) for label in labels]
    if len(labels) < 5 or not all(numbers):
        return []
    values = np.array([own[0].value for own in numbers])
    steps = np.diff(values) * (1 if dimension else -1)
    starts = (np.flatnonzero(steps >= 0 if dimension else steps == 0) + 1).tolist()
    runs = np.split(values, starts)
    even = all(len(run) > 1 and np.allclose(np.diff(run), run[1] - run[0]) for run in runs)
    return (
        starts
        if even
        and max(map(len, runs)) > 2
        and len({round(r[1] - r[0], 9) for r in runs if len(r) == 2}) < 2
        else []
    )


def _repeats(labels: Sequence[Text], detection: Detection) -> list[int]:
    """Where the same labels come again, unless an outer level of labels tells the runs apart."""
    texts = [label.text for label in labels]
    slips = {
        n: sum(a != b for a, b in zip(texts[n:], texts, strict=False))
        for n in range(2, len(texts) // 2 + 1)
    }
    period = next((n for n, count in slips.items() if count <= (len(texts) - n) / 5), 0)
    if not period or len(texts) % period or len(set(texts)) < period:
        return []
    foot = max(label.box.bottom for label in labels)
    outer = [
        text
        for text in detection.texts
        if text.role == "group_label" or 0 < text.box.top - foot < REACH * text.height
    ]
    return [] if len(outer) > 1 else list(range(period, len(texts), period))


def _gap(
    before: Text, after: Text, plot: Box, detection: Detection, dimension: int
) -> float | None:
    """The middle of the widest stretch between two labels that no mark crosses."""
    places = np.linspace(before.box.centre[dimension], after.box.centre[dimension], 50)
    boxes = [mark.box for mark in detection.bars + detection.boxes + detection.markers]
    boxes += [Box.around(strand.points) for strand in detection.strands]
    free = np.ones(len(places), bool)
    for box in (box.grown(2 * detection.pixel) for box in boxes if box.gap(plot) == 0):
        free &= (places < box[dimension]) | (places > box[dimension + 2])
    runs = np.split(np.flatnonzero(free), np.flatnonzero(np.diff(np.flatnonzero(free)) > 1) + 1)
    return float(places[max(runs, key=len)].mean()) if free.any() else None
