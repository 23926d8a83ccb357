"""Gives each bar its category and its series."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.appearance import distances
from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.axes.bins import bin_labels
from unchart_pipeline.extract.axes.categories import Category, name_categories
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.axes.reading import read_axis
from unchart_pipeline.extract.bars.columns import Column, Segment
from unchart_pipeline.extract.bars.grouping import side_by_side
from unchart_pipeline.extract.bars.lattice import in_their_places
from unchart_pipeline.extract.bars.series import UNLIKE, direct_keys, key_fills, name_series
from unchart_pipeline.extract.bars.slivers import is_bare
from unchart_pipeline.extract.layout.legends import NAME, Key
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.layout.wrapping import lines_apart
from unchart_pipeline.extract.outcome import doubt_of_texts
from unchart_pipeline.extract.printed import nearest_pairs
from unchart_pipeline.geometry import Box, Point

VALUE_AFTER = re.compile(r"[;,:] [$€£]?-?\d[\d.,]* ?%?$")  # as spreadsheets label a bar: `Oak; 42`
ON_BAR = 6  # text heights, with penalties, from a bar to a name that no axis holds


@dataclass(frozen=True)
class Bar:
    column: Column
    segment: Segment
    category: Category
    series: str | None


def _bar_keys(panel: Panel, columns: Sequence[Column], dimension: int) -> list[Key]:
    """Keys that no bar is like belong to something else."""
    fills = [segment.fill for column in columns for segment in column.segments]
    if panel.keys and distances(key_fills(panel, panel.keys), fills).min() >= UNLIKE:
        return []
    return list(panel.keys) or direct_keys(panel, columns, dimension)


def named_bars(
    panel: Panel, columns: list[Column], dimension: int, histogram: bool
) -> tuple[list[Bar], list[Doubt]]:
    axis, keys = panel.axis(1 - dimension), _bar_keys(panel, columns, dimension)
    spans = [column.span for column in columns]
    if not histogram and not dimension:
        axis = line_by_line(panel, _labels_beside(panel, axis, spans), len(columns))
    among = Box.union(column.bounds(dimension) for column in columns)
    inside = any(among.contains(label.box.centre) for label in axis.labels)
    if len(axis.labels) < (len(columns) if inside else 2) and not axis.scale:
        axis = max(
            axis, _labels_on_bars(panel, columns, dimension, keys), key=lambda a: len(a.labels)
        )
    groups = [[i] for i in range(len(columns))]
    if not histogram and sum(len(column.segments) > 1 for column in columns) < 0.3 * len(columns):
        groups = in_their_places(panel, axis, columns, len(keys)) or side_by_side(
            axis, spans, [column.segments[0].fill for column in columns], len(keys)
        )
    parts = [
        [(columns[i], segment) for i in group for segment in columns[i].segments]
        for group in groups
    ]
    series, doubts = name_series(
        panel, [[segment.fill for _, segment in part] for part in parts], keys
    )
    binned = bin_labels(axis, spans) if histogram else None
    if binned:
        categories, more = binned
    else:
        extents = [(spans[group[0]][0], spans[group[-1]][1]) for group in groups]
        categories, more, spare = name_categories(panel, axis, extents)
        if all(not label.angle for label in axis.labels) and (spare or _unnamed(categories)):
            other = read_axis(
                panel.picture,
                panel.plot,
                lines_apart(axis.labels, np.mean(extents, axis=1).tolist(), 1 - dimension),
                1 - dimension,
            )
            named = name_categories(panel, other, extents)
            if _unnamed(named[0]) + len(named[2]) < _unnamed(categories) + len(spare):
                axis, (categories, more, spare) = other, named
        more += _missing_category(panel, extents, spare) if dimension and not histogram else []
        if not histogram:
            more += _unused_labels(panel, axis, spare, columns)
    bars = [
        Bar(column, segment, category, name)
        for part, category, names in zip(parts, categories, series, strict=True)
        for (column, segment), name in zip(part, names, strict=True)
    ]
    if not axis.labels and len(columns) == 1 < len(bars):
        category = Category(_name_of_stack(panel, columns[0], dimension, keys))
        return [replace(bar, category=category) for bar in bars], doubts
    if not axis.labels and len(keys) == len(bars) > 1:  # the legend names the categories
        return [replace(bar, category=Category(bar.series), series=None) for bar in bars], doubts
    repeating = sum(bar.series == bar.category.label for bar in bars) > len(bars) / 2
    if repeating and len({bar.series for bar in bars}) == len(bars):  # the legend repeats the axis
        bars = [replace(b, category=replace(b.category, label=b.series), series=None) for b in bars]
    order = list(dict.fromkeys(bar.series for bar in bars))
    in_rows = max(len(part) for part in parts) > 1
    return sorted(bars, key=lambda bar: order.index(bar.series) * in_rows), doubts + more


def _unused_labels(
    panel: Panel, axis: Axis, spare: Sequence[int], columns: Sequence[Column]
) -> list[Doubt]:
    """A label at a bare place is no sign that a bar was lost."""
    labels, across = axis.labels, axis.dimension
    idle = [i for i in spare if labels[i].angle or labels[i].box.overlap(panel.plot, across) > 0]
    bare = [i for i in idle if is_bare(panel, axis, i, columns)]
    return [
        *doubt_of_texts(Code.UNUSED_LABEL, (labels[i] for i in idle if i not in bare)),
        *doubt_of_texts(Code.BARE_PLACE, (labels[i] for i in bare)),
    ]


def _name_of_stack(panel: Panel, column: Column, dimension: int, keys: Sequence[Key]) -> str | None:
    """The words under a lone stack, or before one that lies, whatever their role."""
    box = column.bounds(dimension)
    names = [
        text
        for text in panel.found.texts
        if NAME.search(text.text) and not text.angle and all(text.box != k.text.box for k in keys)
        and (text.box.top > box.bottom if dimension else text.box.right < box.left)
        and abs(text.box.centre[1 - dimension] - column.middle) < box.size(1 - dimension) / 4
        and text.box.gap(box) < ON_BAR * text.height
    ]  # fmt: skip
    return min(names, key=lambda text: text.box.gap(box)).text if names else None


def _labels_beside(panel: Panel, axis: Axis, spans: Sequence[Point]) -> Axis:
    """Level texts in a column before lying bars are their labels, whatever their role."""
    start = min(bar.box.left for bar in panel.found.bars)
    labels = [label for label in axis.labels if label.box.left < start] or (
        list(axis.labels) if not axis.scale else []
    )
    column = (
        Box.union(label.box for label in labels) if labels and labels[0].box.left < start else None
    )
    keyed = [key.text.box for key in panel.keys]
    beside = [
        line
        for text in panel.found.texts
        if text not in axis.labels and not text.edited and text.box not in keyed
        for line in text.lines or (text,)
        if not line.angle
        and text.role not in ("group_label", "x_tick", "value_label")
        and spans[0][0] - line.height / 2 < line.box.centre[1] < spans[-1][1] + line.height / 2
        and line.box.right < start
        and (not column or column.overlap(line.box, 0) > 0)
        and all(line.box.overlap(label.box, 1) < 0 for label in labels if column)
    ]
    if not column and len(beside) >= 0.6 * len(axis.labels):
        labels = []
    return (
        read_axis(panel.picture, panel.plot, [*labels, *beside], 1)
        if beside and (column or not labels)
        else axis
    )


def _labels_on_bars(
    panel: Panel, columns: Sequence[Column], dimension: int, keys: Sequence[Key]
) -> Axis:
    """Names that stand in their bars, at their ends or just over them."""
    taken = [key.text.box for key in keys]
    names = [
        text
        for text in panel.found.texts
        if NAME.search(text.text) and not readings_of(text.text) and text.box not in taken
        and text.role not in ("title", "axis_title")
    ]  # fmt: skip
    boxes = [column.bounds(dimension) for column in columns]
    costs = [
        [
            (box.gap(name.box) + 2 * max(-box.overlap(name.box, 1 - dimension), 0)) / name.height
            + (name.box.top > box.bottom)
            for name in names
        ]
        for box in boxes
    ]
    pairs = nearest_pairs(np.array(costs), ON_BAR)
    if len(pairs) < max(2, 0.6 * len(columns)):
        return Axis(1 - dimension)
    labels = [
        replace(
            names[j],
            text=VALUE_AFTER.sub("", names[j].text),
            box=names[j].box.with_span(1 - dimension, *columns[i].span),
            lines=(),
        )
        for i, j in pairs
    ]
    return Axis(
        1 - dimension,
        tuple(labels),
        tuple(columns[i].middle for i, _ in pairs),
        (None,) * len(pairs),
    )


def line_by_line(panel: Panel, axis: Axis, bars: int) -> Axis:
    """Labels that are set close are seen as wrapped ones, but all their lines are evenly spaced."""
    lines = [line for label in axis.labels for line in label.lines or (label,)]
    steps = np.diff(sorted(line.box.centre[1] for line in lines))
    if (
        not max(len(axis.labels), 4) < len(lines) <= 1.25 * bars
        or np.ptp(steps) > 0.35 * steps.mean()
    ):
        return axis
    return read_axis(panel.picture, panel.plot, lines, 1)


def _unnamed(categories: Sequence[Category]) -> int:
    return sum(category.label is None for category in categories)


def _missing_category(panel: Panel, extents: Sequence[Point], spare: Sequence[int]) -> list[Doubt]:
    steps = np.diff(np.mean(extents, axis=1))
    if spare or len(steps) < 4 or panel.texts("group_label"):
        return []
    doubled = np.abs(steps / np.median(steps) - 2) < 0.15
    return [Doubt(Code.GAP_IN_BARS)] * int(doubled.sum() == 1)
