"""Reads bar charts, histograms and the bars of Pareto charts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, compress, pairwise

import numpy as np

from unchart_pipeline.detect.record import Mark
from unchart_pipeline.doubts import Code, Doubt, doubt_of
from unchart_pipeline.extract.bars.baseline import bar_dimension, bar_foot, value_dimension
from unchart_pipeline.extract.bars.columns import Column, find_columns
from unchart_pipeline.extract.bars.floating import are_ranges, as_range, as_waterfall
from unchart_pipeline.extract.bars.grouping import labelled_groups
from unchart_pipeline.extract.bars.names import Bar, named_bars
from unchart_pipeline.extract.bars.overlaid import overlaid_columns
from unchart_pipeline.extract.bars.pieces import TOUCHING, fill_of_mark, is_drawn
from unchart_pipeline.extract.bars.series import with_keys_of_bars
from unchart_pipeline.extract.bars.silhouette import cut_into_bins, silhouette
from unchart_pipeline.extract.bars.slivers import with_slivers
from unchart_pipeline.extract.bars.small_bins import with_small_bins
from unchart_pipeline.extract.bars.spikes import find_spikes
from unchart_pipeline.extract.bars.stacks import restacked
from unchart_pipeline.extract.bars.values import (
    anchored_scale,
    as_counted,
    is_another_measure,
    label_gaps,
    measured_row,
    unscaled_rows,
    with_error_bars,
    with_inner_texts_apart,
    with_own_scales,
    with_second_axis,
    without_subtotals,
)
from unchart_pipeline.extract.kinds.lines import runs_over_bars
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.outcome import (
    Outcome,
    doubt_of_rows,
    repeated,
)
from unchart_pipeline.extract.printed import printed_values, with_printed
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart, Row

COARSEST = 0.012  # of the largest value; a table less certain than this is not published unseen
TWO_FILLS = 2.5  # steps of colour between the parts of a bar, beyond any shading


def read(panel: Panel) -> Outcome:
    chart = panel.empty_chart("bar")
    panel = cut_into_bins(with_keys_of_bars(panel) if runs_over_bars(panel) else panel)
    boxed = panel.found.boxes if 2 * len(panel.found.boxes) > len(panel.found.bars) else ()
    drawn = tuple(bar for bar in panel.found.bars + boxed if is_drawn(panel, bar))
    panel = with_inner_texts_apart(panel.finding(bars=drawn))
    if not drawn:
        return Outcome(chart, (Doubt(Code.NO_MARKS, ("bars",)),))
    dimension = value_dimension(panel, panel.found.bars)
    columns, baseline = find_columns(panel, dimension)
    if not columns:
        return Outcome(chart, (Doubt(Code.NO_MARKS, ("bars",)),))
    columns = with_slivers(
        panel, restacked(panel, columns, dimension, baseline), dimension, baseline
    )
    waterfall = as_waterfall(columns, baseline, panel.found.pixel)
    columns, ranges = waterfall or columns, not waterfall and are_ranges(columns, baseline)
    chart = replace(
        chart,
        orientation="vertical" if dimension else "horizontal",
        stacked=any(len(column.segments) > 1 for column in columns),
        histogram=_is_histogram(panel, columns),
    )
    if chart.histogram and dimension and panel.x.scale and not chart.stacked:
        columns = with_small_bins(panel, columns, baseline)
    bars, doubts = named_bars(panel, columns, dimension, chart.histogram)
    return _measured(panel, chart, bars, doubts, baseline, bool(waterfall), ranges)


def read_overlaid(panel: Panel) -> Outcome | None:
    dimension = bar_dimension(panel)
    shape = silhouette(panel, dimension) if len(panel.keys) > 1 else None
    if not shape or not (found := overlaid_columns(panel, shape)):
        return None
    (layers, binned), bars, doubts = found, list[Bar](), list[Doubt]()
    marks = (Mark(c.box(c.segments[0], dimension), (), 1) for own in layers for c in own)
    panel = panel.finding(bars=tuple(marks), strands=())
    for key, columns in zip(panel.keys, layers, strict=True):
        if len(columns) > 1:
            own, more = named_bars(replace(panel, keys=()), columns, dimension, binned)
            bars += [replace(bar, series=key.text.text) for bar in own]
            doubts += more
    chart = replace(panel.empty_chart("bar"), orientation="vertical" if dimension else "horizontal")
    return _measured(panel, chart, bars, doubts, float(shape.corner[dimension]))


def read_spikes(panel: Panel) -> Outcome | None:
    if not panel.y.scale or len(panel.keys) > 1:
        return None
    baseline = bar_foot(panel.finding(bars=()), 1)
    if not (columns := find_spikes(panel, baseline)):
        return None
    panel = panel.finding(bars=(), strands=())
    chart = replace(panel.empty_chart("bar"), orientation="vertical")
    return _measured(panel, chart, *named_bars(panel, columns, 1, histogram=False), baseline)


def _measured(
    panel: Panel,
    chart: Chart,
    bars: list[Bar],
    doubts: list[Doubt],
    baseline: float,
    waterfall: bool = False,
    ranges: bool = False,
) -> Outcome:
    dimension = int(chart.orientation == "vertical")
    columns = list({id(bar.column): bar.column for bar in bars}.values())
    printed = printed_values(panel.found.texts)
    axis = panel.axis(dimension).even_or_not()
    scale = anchored_scale(panel, axis, baseline, [bar.segment.end for bar in bars])
    if scale:
        rows = [measured_row(panel, bar, scale, dimension, baseline) for bar in bars]
        if dimension and not chart.stacked and not runs_over_bars(panel):
            rows = with_second_axis(panel, bars, rows, baseline)
        doubts += axis.doubts
        if axis.mirrored:
            rows = [replace(row, value=abs(row.value)) for row in rows]
        printed = without_subtotals(printed, bars, rows, dimension)
        if ranges:
            ends = [(bar.segment.start, bar.segment.end) for bar in bars]
            rows = [as_range(*pair, scale, 1) for pair in zip(rows, ends, strict=True)]
            printed = []  # they are the ends, not the lengths
    gaps = label_gaps(panel, bars, printed, dimension, chart.stacked)
    if not scale:
        rows = unscaled_rows(panel, bars, printed, gaps, dimension, baseline)
    if not rows:
        unread = axis.numerals > 2
        return Outcome(chart, (axis.doubt(Code.NO_SCALE),) if unread else ())
    own = with_own_scales(panel, bars, rows, printed, gaps, dimension, baseline)
    unit = axis.symbol
    if chart.stacked and (counted := as_counted(bars, rows, printed, gaps)):
        rows, unit = counted, None
    elif scale and not panel.second_y.scale and is_another_measure(own, rows):
        printed, gaps = [], gaps[:, :0]  # another measure, such as counts over an axis of shares
    elif panel.second_y.scale or len(printed) >= 0.8 * len(rows):
        rows = own
    totals = [
        sum(r.value for r, bar in zip(rows, bars, strict=True) if bar.column is c)
        for c in columns
        if len(c.segments) > 1
    ]
    rows, printed_doubts = with_printed(
        [replace(row, unit=row.unit or unit) for row in rows], printed, gaps, totals
    )
    doubts += printed_doubts + repeated(rows) + _doubts(panel, bars, rows, dimension)
    if not (waterfall or (ranges and scale)):
        starts = [[baseline, *(segment.end for segment in bar.column.segments)] for bar in bars]
        floating = (
            bar.segment.start not in own and not _is_centred(bar.column, baseline)
            for bar, own in zip(bars, starts, strict=True)
        )
        doubts += doubt_of_rows(Code.FLOATING_BAR, compress(rows, floating))
    if scale and not (chart.stacked or ranges or waterfall or axis.mirrored):
        rows = with_error_bars(panel, bars, rows, scale, dimension)
    return Outcome(
        replace(
            chart,
            rows=tuple(rows),
            histogram=chart.histogram and len({r.series for r in rows}) == 1,
        ),
        tuple(doubts),
    )


def _is_centred(column: Column, baseline: float) -> bool:
    """Whether one of several segments lies across the baseline."""
    astride = ((s.start - baseline) * (s.end - baseline) < 0 for s in column.segments)
    return len(column.segments) > 2 and any(astride)


def _is_histogram(panel: Panel, columns: Sequence[Column]) -> bool:
    spans = np.array([column.span for column in columns])
    grouped = labelled_groups(panel.x, [column.span for column in columns])
    if len(spans) < 3 or grouped or (len(panel.keys) > 1 and not panel.x.scale):
        return False
    widths = np.ptp(spans, axis=1)[1:]
    slack = np.clip(TOUCHING * panel.found.pixel * 0.7, 0.08 * widths, 0.3 * widths)
    fills = [column.segments[0].fill for column in columns]
    alike = np.median([a.distance(b) for a, b in pairwise(fills)]) < 0.7
    return bool(alike and (spans[1:, 0] - spans[:-1, 1] < slack).mean() >= 0.5)


def _doubts(panel: Panel, bars: Sequence[Bar], rows: Sequence[Row], dimension: int) -> list[Doubt]:
    measured = [row.basis == "measured" for row in rows]
    largest = max(abs(row.value) for row in rows)
    vague = [
        m and (not b.segment.sharp or r.uncertainty > COARSEST * largest)
        for m, b, r in zip(measured, bars, rows, strict=True)
    ]
    doubts = doubt_of_rows(Code.VAGUE_END, compress(rows, vague))
    if not panel.axis(dimension).even_or_not().scale:
        doubts += doubt_of_rows(Code.UNPRINTED, compress(rows, measured))
    if panel.second_y.scale and dimension and not runs_over_bars(panel):
        doubts.append(panel.second_y.doubt(Code.TWO_AXES))
    series, categories = {r.series for r in rows}, {(r.group, r.label) for r in rows}
    if len(categories) < len(rows) < len(series) * len(categories):
        doubts.append(Doubt(Code.ABSENT_BARS, size=len(series) * len(categories) - len(rows)))
    doubts += doubt_of_rows(
        Code.TWO_FILLS, compress(rows, (_has_two_fills(panel, b, dimension) for b in bars))
    )
    return doubts + _unexplained(panel, [row.box for row in rows if row.box])


def _has_two_fills(panel: Panel, bar: Bar, dimension: int) -> bool:
    box = bar.column.box(bar.segment, dimension)
    parts = [
        mark
        for mark in panel.found.bars
        if mark.box.shared_area(box)
        > max(0.2 * box.area, 0.8 * mark.box.area, panel.text_height**2)
        and mark.box.size(1 - dimension) > 0.7 * box.size(1 - dimension)
    ]
    fills = [fill_of_mark(panel, mark).colour for mark in parts] if len(parts) > 1 else []
    flat = [colour for colour in fills if colour[3] < 0.1]
    return any(np.linalg.norm(a - b) > TWO_FILLS for a, b in combinations(flat, 2))


def _unexplained(panel: Panel, boxes: Sequence[Box]) -> list[Doubt]:
    """Parts that the network took for bars and that no row accounts for."""
    least = 2 * panel.text_height**2
    unused = (
        ("", mark.box)
        for mark in panel.found.bars
        if mark.box.area > least
        and sum(mark.box.shared_area(box) for box in boxes) < 0.6 * mark.box.area
    )
    return doubt_of(Code.UNUSED_BAR, unused)
