"""Reads bar charts, histograms and the bars of Pareto charts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from pipeline.extract.appearance import distances
from pipeline.extract.axes import Axis, read_axis
from pipeline.extract.categories import Category, bin_labels, name_categories
from pipeline.extract.columns import TOUCHING, Column, Segment, find_columns, value_dimension
from pipeline.extract.edges import profile
from pipeline.extract.grouping import gap_runs, side_by_side
from pipeline.extract.kinds.lines import runs_over_bars
from pipeline.extract.legends import Key
from pipeline.extract.numbers import rounded, rounded_up
from pipeline.extract.outcome import Outcome, doubt_if, measure, repeated
from pipeline.extract.panels import Panel
from pipeline.extract.printed import Printed, printed_values, with_printed, worth_of_a_pixel
from pipeline.extract.rules import grid_lines
from pipeline.extract.scales import Scale
from pipeline.extract.series import UNLIKE, direct_keys, key_fills, name_series
from pipeline.extract.slivers import with_slivers
from pipeline.extract.spacing import apart_at
from pipeline.extract.stacks import restacked
from pipeline.extract.strays import stray_bars
from pipeline.extract.units import unit_of
from pipeline.extract.whiskers import error_bar
from pipeline.extract.wrapping import lines_apart
from pipeline.geometry import Box, Floats, Point
from pipeline.result import Chart, Row

EDGE_ERROR = 0.55  # pixels, for an edge found in the picture
BLURRED_ERROR = 1.5  # segmenter pixels, for one that only the network saw
COARSEST = 0.012  # of the largest value; a table less certain than this is not published unseen


@dataclass(frozen=True)
class Bar:
    column: Column
    segment: Segment
    category: Category
    series: str | None


def read(panel: Panel) -> Outcome:
    chart = Chart(kind="bar", title=panel.title, x_title=panel.x.title, y_title=panel.y.title)
    if not panel.found.bars:
        return Outcome(chart, ("No bars were found.",))
    dimension = value_dimension(panel, panel.found.bars)
    columns, baseline = find_columns(panel, dimension)
    if not columns:
        return Outcome(chart, ("No bars were found.",))
    if strays := stray_bars(panel, columns, dimension):
        panel = replace(panel, found=replace(panel.found, bars=(*panel.found.bars, *strays)))
        columns, baseline = find_columns(panel, dimension)
    columns = with_slivers(
        panel, restacked(panel, columns, dimension, baseline), dimension, baseline
    )
    chart = replace(
        chart,
        orientation="vertical" if dimension else "horizontal",
        stacked=any(len(column.segments) > 1 for column in columns),
        histogram=_is_histogram(panel, columns),
    )
    bars, doubts = _named(panel, columns, dimension, chart.histogram)
    printed = printed_values(panel.found.texts)
    gaps = _label_gaps(panel, bars, printed, dimension, chart.stacked)
    axis = panel.axis(dimension)
    scale = _anchored(panel, axis, baseline, [bar.segment.end for bar in bars])
    if scale:
        rows = [_measured(panel, bar, scale, dimension, baseline) for bar in bars]
        doubts += axis.doubts
    else:
        rows = _unscaled(panel, bars, printed, gaps, dimension, baseline)
    if not rows:
        unread = sum(value is not None for value in axis.values) > 2
        return Outcome(chart, ("The scale of the value axis could not be read.",) if unread else ())
    rows = _with_own_scales(panel, bars, rows, printed, gaps, dimension, baseline)
    totals = [
        sum(r.value for r, bar in zip(rows, bars, strict=True) if bar.column is c)
        for c in columns
        if len(c.segments) > 1
    ]
    unit = unit_of(axis.symbol, axis.title, panel.title)
    rows, printed_doubts = with_printed(
        [replace(row, unit=row.unit or unit) for row in rows], printed, gaps, totals
    )
    doubts += printed_doubts + repeated(rows) + _doubts(panel, bars, rows, dimension, baseline)
    if scale and not chart.stacked:
        rows = _with_error_bars(panel, bars, rows, scale, dimension)
    return Outcome(
        replace(
            chart,
            rows=tuple(rows),
            histogram=chart.histogram and len({r.series for r in rows}) == 1,
        ),
        tuple(doubts),
    )


def _is_histogram(panel: Panel, columns: Sequence[Column]) -> bool:
    spans = np.array([column.span for column in columns])
    if len(spans) < 3 or len(panel.keys) > 1:
        return False
    slack = np.maximum(TOUCHING * panel.found.pixel * 0.7, 0.08 * np.ptp(spans, axis=1)[1:])
    fills = [column.segments[0].fill for column in columns]
    alike = np.median([a.distance(b) for a, b in pairwise(fills)]) < 0.7
    return bool(alike and (spans[1:, 0] - spans[:-1, 1] < slack).mean() >= 0.5)


def _bar_keys(panel: Panel, columns: Sequence[Column], dimension: int) -> list[Key]:
    """The legend without the keys of any lines drawn over the bars."""
    if len(panel.keys) != 1 and not runs_over_bars(panel):
        return list(panel.keys) or direct_keys(panel, columns, dimension)
    fills = [segment.fill for column in columns for segment in column.segments]
    nearest = distances(key_fills(panel, panel.keys), fills).min(axis=1, initial=np.inf)
    return [
        key
        for key, distance in zip(panel.keys, nearest, strict=True)
        if distance < (UNLIKE if len(panel.keys) == 1 else UNLIKE / 2)
    ]


def _named(
    panel: Panel, columns: list[Column], dimension: int, histogram: bool
) -> tuple[list[Bar], list[str]]:
    axis, keys = panel.axis(1 - dimension), _bar_keys(panel, columns, dimension)
    spans = [column.span for column in columns]
    if not histogram:
        axis = (_labels_apart if dimension else _labels_beside)(panel, axis, spans)
    groups = [[i] for i in range(len(columns))]
    if not histogram and sum(len(column.segments) > 1 for column in columns) < 0.3 * len(columns):
        groups = side_by_side(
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
        if not dimension and (spare or any(category.label is None for category in categories)):
            other = read_axis(
                panel.picture, panel.plot, lines_apart(axis.labels, np.mean(extents, axis=1)), 1
            )
            named = name_categories(panel, other, extents)
            if _unnamed(named[0]) + len(named[2]) < _unnamed(categories) + len(spare):
                axis, (categories, more, spare) = other, named
        more += _missing_category(panel, extents, spare) if dimension and not histogram else []
        if not histogram:
            more += doubt_if((axis.labels[i].text for i in spare), "No bar was found for {}.")
    bars = [
        Bar(column, segment, category, name)
        for part, category, names in zip(parts, categories, series, strict=True)
        for (column, segment), name in zip(part, names, strict=True)
    ]
    if not axis.labels and len(keys) == len(bars) > 1:  # the legend names the categories
        return [replace(bar, category=Category(bar.series), series=None) for bar in bars], doubts
    order = list(dict.fromkeys(bar.series for bar in bars))
    in_rows = max(len(part) for part in parts) > 1
    return sorted(bars, key=lambda bar: order.index(bar.series) * in_rows), doubts + more


def _labels_apart(panel: Panel, axis: Axis, spans: Sequence[Point]) -> Axis:
    clusters = gap_runs(spans)
    if len(clusters) * max(len(panel.keys), 2) > 1.3 * len(spans) or len(clusters) == 1:
        clusters = [[i] for i in range(len(spans))] if len(panel.keys) < 2 else clusters
    labels = apart_at(axis.labels, [(spans[run[0]][0] + spans[run[-1]][1]) / 2 for run in clusters])
    if not len(axis.labels) < len(labels) <= len(clusters):
        return axis
    return read_axis(panel.picture, panel.plot, labels, 0)


def _labels_beside(panel: Panel, axis: Axis, spans: Sequence[Point]) -> Axis:
    """Level texts that end just before lying bars begin are their labels, whatever their role."""
    start = min(bar.box.left for bar in panel.found.bars)
    beside = [
        text
        for text in panel.found.texts
        if not text.angle
        and text not in axis.labels
        and not text.edited
        and text.role not in ("legend_entry", "group_label", "x_tick", "value_label")
        and spans[0][0] - text.height / 2 < text.box.centre[1] < spans[-1][1] + text.height / 2
        and 0 < start - text.box.right < (2.5 * text.height if axis.labels else panel.plot.width)
        and all(text.box.overlap(label.box, 1) < 0 for label in axis.labels)
    ]
    return read_axis(panel.picture, panel.plot, [*axis.labels, *beside], 1) if beside else axis


def _unnamed(categories: Sequence[Category]) -> int:
    return sum(category.label is None for category in categories)


def _missing_category(panel: Panel, extents: Sequence[Point], spare: Sequence[int]) -> list[str]:
    steps = np.diff(np.mean(extents, axis=1))
    if spare or len(steps) < 4 or panel.texts("group_label"):
        return []
    doubled = np.abs(steps / np.median(steps) - 2) < 0.15
    return ["There is a gap among the bars: check that none is missing."] * int(doubled.sum() == 1)


def _anchored(panel: Panel, axis: Axis, baseline: float, ends: Sequence[float]) -> Scale | None:
    """A scale that rests on labels alone is moved so that the nearest one meets the baseline."""
    scale = axis.scale
    if not scale or axis.dated:
        return None
    if axis.ruled:
        # Screen renderers end a fill at its coordinate, and put a thin line in the pixel after it.
        snapped = axis.crisp and (np.abs(np.subtract(ends, np.round(ends))) < 0.08).mean() > 0.7
        if snapped and axis.dimension and not _is_framed(panel):  # web pages differ in which pixel
            return replace(scale, error=scale.error + 0.5)
        return scale.shifted(-0.5) if snapped else scale
    lines = grid_lines(panel.picture, panel.plot, axis.dimension, panel.text_height)
    lines = lines[np.abs(lines - baseline) < TOUCHING * max(panel.found.pixel, 1)]
    baseline = float(lines[np.abs(lines - baseline).argmin()]) if len(lines) else baseline
    offset = min((baseline - scale.position(v) for v in axis.values if v is not None), key=abs)
    # Labels are centred on their values exactly from side to side, but only roughly up and down.
    if not (0.2, 0)[axis.dimension] <= abs(offset) / panel.text_height <= 0.8:
        return scale
    return replace(scale.shifted(offset), error=max(scale.error / 2, 0.5))


def _is_framed(panel: Panel) -> bool:
    """Whether the plot's left edge is drawn, by a line or by a tint."""
    edge, reach = panel.plot.left, 0.7 * panel.text_height
    strip = Box(edge - reach, panel.plot.centre[1], edge + reach, panel.plot.bottom)
    colours = profile(panel.picture, strip, 0)[0]
    return bool(len(colours) and np.ptp(colours, axis=0).max() > 9)


def _error(panel: Panel, segment: Segment) -> float:
    return (
        EDGE_ERROR * max(panel.found.pixel, 1) ** 0.5
        if segment.sharp
        else BLURRED_ERROR * panel.found.pixel
    )


def _row(bar: Bar, dimension: int, value: float, uncertainty: float) -> Row:
    return Row(
        series=bar.series,
        label=bar.category.label,
        group=bar.category.group,
        value=rounded(value, uncertainty),
        uncertainty=rounded_up(uncertainty),
        box=bar.column.box(bar.segment, dimension),
    )


def _measured(panel: Panel, bar: Bar, scale: Scale, dimension: int, baseline: float) -> Row:
    segment, error = bar.segment, _error(panel, bar.segment)
    if segment.start == baseline:
        return _row(bar, dimension, scale.value(segment.end), scale.uncertainty(segment.end, error))
    length = scale.value(segment.end) - scale.value(segment.start)
    return _row(bar, dimension, length, scale.uncertainty(segment.end, 1.3 * error))


def _unscaled(
    panel: Panel,
    bars: Sequence[Bar],
    printed: Sequence[Printed],
    gaps: Floats,
    dimension: int,
    baseline: float,
) -> list[Row]:
    """Without an axis, the printed values give the scale that they are then checked against."""
    lengths = np.array([bar.segment.end - bar.segment.start for bar in bars]) * (
        -1 if dimension else 1
    )
    worth = worth_of_a_pixel(lengths, printed, gaps)
    if not worth:
        return []
    signed = any(p.numbers[0].value < 0 for p in printed)
    return [
        _row(
            bar,
            dimension,
            (abs(length) * worth[0] + worth[1] * (bar.segment.start == baseline))
            * (np.sign(length) if signed else 1),
            worth[0] * (2 * _error(panel, bar.segment) + 0.01 * np.abs(lengths).max()),
        )
        for bar, length in zip(bars, lengths, strict=True)
    ]


def _with_own_scales(
    panel: Panel,
    bars: Sequence[Bar],
    rows: list[Row],
    printed: Sequence[Printed],
    gaps: Floats,
    dimension: int,
    baseline: float,
) -> list[Row]:
    """Printed values that fit their bars, but not the axis, are on a scale of their own."""
    names, rows = dict.fromkeys(bar.series for bar in bars), list(rows)
    for name in names if printed else ():
        own = [i for i, bar in enumerate(bars) if bar.series == name]
        other = _unscaled(panel, [bars[i] for i in own], printed, gaps[own], dimension, baseline)
        on_axis, on_own = (
            sum(
                row.basis == "printed" and row.measured is None
                for row in with_printed(some, printed, gaps[own])[0]
            )
            for some in ([rows[i] for i in own], other)
        )
        if on_own >= max(3, 0.8 * len(own)) and on_axis < 0.3 * on_own:
            for i, row in zip(own, other, strict=True):
                rows[i] = replace(row, unit=unit_of(panel.second_y.symbol, panel.second_y.title))
    return rows


def _label_gaps(
    panel: Panel, bars: Sequence[Bar], printed: Sequence[Printed], dimension: int, stacked: bool
) -> Floats:
    """How far, in text heights, each printed value is from each bar, sideways counting most."""
    gaps = np.zeros((len(bars), len(printed)))
    for i, bar in enumerate(bars):
        box, width = bar.column.box(bar.segment, dimension), bar.column.span[1] - bar.column.span[0]
        for j, value in enumerate(printed):
            text = value.text.box
            aside = abs(text.centre[1 - dimension] - bar.column.middle)
            along = max(-box.overlap(text, dimension), 0)
            off_middle = abs(text.centre[dimension] - box.centre[dimension]) / (
                box.size(dimension) + panel.text_height
            )
            gaps[i, j] = (
                (0.5 * along + 2 * max(aside - width / 2, 0)) / panel.text_height
                + aside / width
                + off_middle * stacked
            )
    return gaps


def _with_error_bars(
    panel: Panel, bars: Sequence[Bar], rows: list[Row], scale: Scale, dimension: int
) -> list[Row]:
    stencil, result = panel.found.stencil("whisker"), []
    for bar, row in zip(bars, rows, strict=True):
        tip = (
            (bar.column.middle, bar.segment.end)
            if dimension
            else (bar.segment.end, bar.column.middle)
        )
        ends = error_bar(panel, stencil, tip, dimension)
        values = [measure(scale, end, panel.found.pixel)[0] for end in ends]
        low, high = (
            next((v for v in values if (v - row.value) * way > 0), None) for way in (-1, 1)
        )
        result.append(replace(row, low=low, high=high))
    return (
        result
        if 2 * sum(row.low is not None or row.high is not None for row in result) >= len(rows)
        else rows
    )


def _doubts(
    panel: Panel, bars: Sequence[Bar], rows: Sequence[Row], dimension: int, baseline: float
) -> list[str]:
    def names(chosen: Sequence[bool]) -> list[str]:
        return [
            row.label or row.series or "a bar"
            for row, pick in zip(rows, chosen, strict=True)
            if pick
        ]

    measured = [row.basis == "measured" for row in rows]
    largest = max(abs(row.value) for row in rows)
    floating = [
        b.segment.start not in [baseline, *(s.end for s in b.column.segments)] for b in bars
    ]
    doubts = doubt_if(
        names(floating), "The bar for {} does not start at the baseline or at another bar."
    )
    vague = [
        m and (not b.segment.sharp or r.uncertainty > COARSEST * largest)
        for m, b, r in zip(measured, bars, rows, strict=True)
    ]
    doubts += doubt_if(names(vague), "The end of the bar for {} cannot be measured closely.")
    if not panel.axis(dimension).scale:
        doubts += doubt_if(
            names(measured), "There is no axis, and no printed value was found for {}."
        )
    if panel.second_y.scale and dimension and not runs_over_bars(panel):
        doubts.append("There are two value axes; all bars were measured on the left one.")
    if len({r.series for r in rows}) > 1 and len(rows) < len({r.series for r in rows}) * len(
        {(r.group, r.label) for r in rows}
    ) > len(rows) > len({(r.group, r.label) for r in rows}):
        doubts.append(
            "Some categories lack a bar of some series: check that those are zero or absent."
        )
    return doubts + _unexplained(panel, [row.box for row in rows if row.box])


def _unexplained(panel: Panel, boxes: Sequence[Box]) -> list[str]:
    """Parts that the network took for bars and that no row accounts for."""
    least = 2 * panel.text_height**2
    for mark in panel.found.bars:
        if (
            mark.box.area > least
            and sum(mark.box.shared_area(box) for box in boxes) < 0.6 * mark.box.area
        ):
            return ["Something that looks like a bar is not in the table."]
    return []
