"""Turns the lengths of bars into values, by an axis or by the numbers printed on them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress

import numpy as np

from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.axes.grid import grid_lines
from unchart_pipeline.extract.axes.scales import Scale
from unchart_pipeline.extract.axes.sides import on_the_right, pull_of_name
from unchart_pipeline.extract.bars.columns import Segment
from unchart_pipeline.extract.bars.edges import profile
from unchart_pipeline.extract.bars.names import Bar
from unchart_pipeline.extract.bars.pieces import HATCHED, TOUCHING, usual_outline
from unchart_pipeline.extract.bars.whiskers import error_bars, mirrored_cap
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.layout.spacing import words_of
from unchart_pipeline.extract.layout.wrapping import joined
from unchart_pipeline.extract.outcome import measure
from unchart_pipeline.extract.printed import (
    REACH,
    Printed,
    nearest_pairs,
    printed_values,
    with_printed,
    worth_of_a_pixel,
)
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.result import Row
from unchart_pipeline.rounding import rounded, rounded_up

FLOOR = 2.5  # segmenter pixels from zero, beyond which bars stand on a floor in depth
EDGE_ERROR = 0.62  # pixels, for an edge found in the picture
BLURRED_ERROR = 1.5  # segmenter pixels, for one that only the network saw


def anchored_scale(
    panel: Panel, axis: Axis, baseline: float, ends: Sequence[float]
) -> Scale | None:
    """A scale that rests on labels alone is moved so that the nearest one meets the baseline."""
    scale = axis.scale
    if not scale or axis.dated:
        return None
    sunk = (scale.position(0) - baseline) * (1 if axis.dimension else -1)
    least = FLOOR * panel.found.pixel + 2 * (scale.error - 0.5)
    aloft = 0 in axis.values and least < sunk < 3 * panel.text_height and axis.ruled
    if aloft and sunk > 0.7 * usual_outline(panel, axis.dimension):  # which lifts the fills
        return scale.shifted(baseline - scale.position(0))  # solids stand a little way back
    if axis.ruled:
        # Screen renderers end a fill at its coordinate, and put a thin line in the pixel after it.
        snapped = axis.crisp and (np.abs(np.subtract(ends, np.round(ends))) < 0.08).mean() > 0.7
        if snapped and axis.dimension and not _is_framed(panel):  # web pages differ in which pixel
            return replace(scale, error=scale.error + 0.5)
        return scale.shifted(-0.5) if snapped else scale
    lines = grid_lines(panel.picture, panel.plot, axis.dimension, panel.text_height)
    lines = lines[np.abs(lines - baseline) < TOUCHING * max(panel.found.pixel, 1)]
    lines = lines[(lines - baseline) * np.sign(np.median(ends) - baseline) < 0.8]  # not short bars
    baseline = float(lines[np.abs(lines - baseline).argmin()]) if len(lines) else baseline
    offset = min((baseline - scale.position(v) for v in axis.values if v is not None), key=abs)
    # Labels are centred on their values exactly from side to side, but only roughly up and down.
    reach = 0.8 if axis.dimension else max(0.8, 0.6 * axis.labels[0].box.width / panel.text_height)
    if not (0.45, 0)[axis.dimension] <= abs(offset) / panel.text_height <= reach:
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


def measured_row(panel: Panel, bar: Bar, scale: Scale, dimension: int, baseline: float) -> Row:
    segment, error = bar.segment, _error(panel, bar.segment)
    if segment.start == baseline:
        value, uncertainty = scale.value(segment.end), scale.uncertainty(segment.end, error)
        nothing = segment.end == baseline and abs(value) < uncertainty
        return _row(bar, dimension, 0 if nothing else value, uncertainty)
    length = scale.value(segment.end) - scale.value(segment.start)
    return _row(bar, dimension, length, scale.uncertainty(segment.end, 1.3 * error))


def with_second_axis(
    panel: Panel, bars: Sequence[Bar], rows: Sequence[Row], baseline: float
) -> list[Row]:
    """Where bars alone stand between two scales, some series belong to the right one."""
    second, names = panel.second_y, list(dict.fromkeys(bar.series for bar in bars))
    leanings = [pull_of_name(name, second, 1) - pull_of_name(name, panel.y, 0) for name in names]
    pair = len(names) == len(panel.keys) == 2
    if (
        not second.scale
        or second.values == panel.y.values
        or not (pair or max(leanings) > 0.5 < len(names) - 1)
    ):
        return list(rows)
    right = set(compress(names, on_the_right(leanings)))
    return [
        replace(
            measured_row(panel, bar, second.scale, 1, baseline),
            unit=second.symbol,
            value_title=second.title,
        )
        if bar.series in right
        else row
        for bar, row in zip(bars, rows, strict=True)
    ]


def unscaled_rows(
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
    reaches = np.array([bar.segment.end - baseline for bar in bars])
    if any(len(bar.column.segments) > 1 for bar in bars):  # what is printed may be their totals
        outermost = [
            abs(r) >= max(abs(s.end - baseline) for s in bar.column.segments)
            for r, bar in zip(reaches, bars, strict=True)
        ]
        by_totals = worth_of_a_pixel(reaches, printed, np.where(np.c_[outermost], gaps / 2, np.inf))
        if by_totals and by_totals.support > (worth.support if worth else 0) + 0.5:
            worth = by_totals
    if not worth:
        return []
    signed = any(p.numbers[0].value < 0 for p in printed)
    return [
        _row(
            bar,
            dimension,
            (abs(length) * worth.slope + worth.offset * (bar.segment.start == baseline))
            * (np.sign(length) if signed else 1),
            worth.slope * (2 * _error(panel, bar.segment) + 0.01 * np.abs(lengths).max()),
        )
        for bar, length in zip(bars, lengths, strict=True)
    ]


def with_own_scales(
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
        other = unscaled_rows(
            panel, [bars[i] for i in own], printed, gaps[own], dimension, baseline
        )
        on_axis, on_own = (
            sum(
                row.basis == "printed" and row.measured is None
                for row in with_printed(some, printed, gaps[own])[0]
            )
            for some in ([rows[i] for i in own], other)
        )
        if on_own >= max(3, 0.8 * len(own)) and on_axis < 0.3 * on_own:
            for i, row in zip(own, other, strict=True):
                rows[i] = replace(row, unit=panel.second_y.symbol, value_title=panel.second_y.title)
    return rows


def as_counted(
    bars: Sequence[Bar], rows: Sequence[Row], printed: Sequence[Printed], gaps: Floats
) -> list[Row] | None:
    """Stacks that are all drawn to 100% may print their amounts, each stack on its own scale."""
    counts = {i: printed[j].numbers[0] for i, j in nearest_pairs(gaps, REACH / 2)}
    result, totals, worths, misses = list(rows), [], [], []
    for column in {id(bar.column): bar.column for bar in bars}.values():
        own = [i for i, bar in enumerate(bars) if bar.column is column]
        known = [i for i in own if i in counts and not counts[i].unit]
        drawn, said = (np.array([each[i].value for i in known]) for each in (rows, counts))
        if not known or min(drawn.sum(), said.sum()) <= 0:
            return None
        totals.append(sum(rows[i].value for i in own))
        worths.append(worth := float(said.sum() / drawn.sum()))
        misses += (np.abs(said / worth - drawn) / totals[-1]).tolist() * (len(known) > 1)
        for i in own:
            uncertainty = rounded_up(worth * (rows[i].uncertainty + 0.01 * totals[-1]))
            value = rounded(rows[i].value * worth, uncertainty)
            result[i] = replace(rows[i], value=value, uncertainty=uncertainty)
    level = np.ptp(totals) < 0.03 * max(totals)
    other = np.mean(np.abs(np.log10(worths) - np.round(np.log10(worths))) > 0.02) > 0.5
    return result if level and other and len(misses) > 3 and max(misses) < 0.02 else None


def is_another_measure(own: Sequence[Row], on_axis: Sequence[Row]) -> bool:
    """Whether all printed values are on another scale than the axis, its thousands or percent."""
    if any(a is b for a, b in zip(own, on_axis, strict=True)):
        return False
    sums = [sum(abs(row.value) for row in rows) + 1e-99 for rows in (own, on_axis)]
    power = np.log10(sums[0] / sums[1])
    in_percent = abs(power - 2) < 0.06 and sums[1] <= len(on_axis)
    return bool(abs((power + 1.5) % 3 - 1.5) > 0.06 and not in_percent)


def with_inner_texts_apart(panel: Panel) -> Panel:
    """A name and a value in a segment are seen as one text."""
    texts = []
    for text in panel.found.texts:
        inside = any(bar.box.contains(text.box.centre) for bar in panel.found.bars)
        parts = text.lines or (
            words_of(text) if re.search(r"[^\W\d].* \d[\d.,]*%$", text.text) else ()
        )
        lines = [replace(part, role="value_label") for part in parts if inside and not text.edited]
        values = [value.text for value in printed_values(lines)]
        names = [replace(line, role="series_label") for line in lines if line not in values]
        texts += [*values, reduce(joined, names)] if values and names else [text]
    return panel.finding(texts=tuple(texts))


def without_subtotals(
    printed: Sequence[Printed], bars: Sequence[Bar], rows: Sequence[Row], dimension: int
) -> list[Printed]:
    """Beside a stack may stand the sum of its first or its last few parts, as of all who agree."""

    def is_subtotal(value: Printed) -> bool:
        centre, number = value.text.box.centre, value.numbers[0]
        own = [
            (bar.segment.start + bar.segment.end, row)
            for bar, row in zip(bars, rows, strict=True)
            if bar.column.span[0] < centre[1 - dimension] < bar.column.span[1]
        ]
        stack = [row for _, row in sorted(own, key=lambda pair: pair[0])]
        if len(stack) < 3 or any(row.box and row.box.contains(centre) for row in stack):
            return False
        sizes, slack = np.abs([row.value for row in stack]), number.step + 2 * stack[0].uncertainty
        sums = np.concatenate([np.cumsum(sizes)[1:-1], np.cumsum(sizes[::-1])[1:-1]])
        return bool(np.abs(sums - number.value).min() < slack < np.abs(sizes - number.value).min())

    return [value for value in printed if not is_subtotal(value)]


def label_gaps(
    panel: Panel, bars: Sequence[Bar], printed: Sequence[Printed], dimension: int, stacked: bool
) -> Floats:
    """How far, in text heights, each printed value is from each bar, sideways counting most."""
    gaps = np.zeros((len(bars), len(printed)))
    for i, bar in enumerate(bars):
        box, width = bar.column.box(bar.segment, dimension), bar.column.span[1] - bar.column.span[0]
        for j, value in enumerate(printed):
            text = value.text.box
            aside = abs(text.centre[1 - dimension] - bar.column.middle)
            tabled = dimension and panel.x.labels and text.top > panel.x.labels[0].box.bottom
            aside = min(aside, width / 4) if tabled and aside < width * len(panel.keys) else aside
            along = 0 if tabled else max(-box.overlap(text, dimension), 0)
            off_middle = abs(text.centre[dimension] - box.centre[dimension]) / (
                box.size(dimension) + panel.text_height
            )
            gaps[i, j] = (
                (0.5 * along + 2 * max(aside - width / 2, 0)) / panel.text_height
                + aside / width
                + off_middle * (stacked and not tabled)
            )
    return gaps


def with_error_bars(
    panel: Panel, bars: Sequence[Bar], rows: list[Row], scale: Scale, dimension: int
) -> list[Row]:
    tips = [
        (bar.column.middle, bar.segment.end) if dimension else (bar.segment.end, bar.column.middle)
        for bar in bars
    ]
    result = []
    found = error_bars(panel, tips, dimension)
    for bar, row, tip, ends in zip(bars, rows, tips, found, strict=True):
        if bar.segment.fill.colour[3] > HATCHED:
            way = bar.segment.end - bar.segment.start
            ends = [end for end in ends if (end - bar.segment.end) * way > 0]
            ends += filter(None, [mirrored_cap(panel, tip, dimension, end) for end in ends])
        values = [measure(scale, end, panel.found.pixel)[0] for end in ends]
        low, high = (
            next((v for v in values if (v - row.value) * way > 0), None) for way in (-1, 1)
        )
        result.append(replace(row, low=low, high=high))
    return result
