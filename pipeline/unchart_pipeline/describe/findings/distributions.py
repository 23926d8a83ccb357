"""How a quantity is spread: histograms and box plots."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from unchart_pipeline.describe.findings.categories import bar_findings
from unchart_pipeline.describe.findings.claims import (
    MAX_NAMED,
    BinRange,
    Finding,
    Halves,
    Quartiles,
    Shape,
    Tallest,
    WidestBox,
)
from unchart_pipeline.describe.findings.compare import (
    bounds,
    by_series,
    direction,
    extremes,
    leader,
    turning_points,
)
from unchart_pipeline.describe.findings.ranking import ranking
from unchart_pipeline.describe.places import BIN, NUMERIC, Places
from unchart_pipeline.describe.spoken import is_count
from unchart_pipeline.result import Chart, Row
from unchart_pipeline.tables import value_title

MIN_BINS = 4  # fewer have no shape to speak of
MANY_BINS = 16  # so many are thinly filled, and have a shape only beside their neighbours
SMOOTHING = (1 / 9, 2 / 9, 3 / 9, 2 / 9, 1 / 9)
MIN_DIP = 0.3  # of the range of heights; shallower dips between peaks are sampling noise
MAX_RIPPLE = 0.25  # of the mean height; bars that all stay this near it have no real peaks
SKEWED = 0.5  # skewness; the usual rule of thumb for a lopsided distribution
MAX_MIRROR_GAP = 0.15  # share of the area that may have no counterpart across the mean
MAX_WIDTH_RATIO = 1.2  # between bins that count as equally wide, as 0-4.99 and 5-10 do


def counts_numbers(chart: Chart) -> bool:
    """Bars that stand apart may tell how often each of some numbers comes, as a histogram does."""
    numbers = [row for row in chart.rows if NUMERIC.fullmatch(row.label or "")]
    most = len(numbers) >= max(MIN_BINS + 1, len(chart.rows) - 1)  # the last may be "More"
    counted = chart.kind == "bar" and most and is_count(value_title(chart))
    return counted and not Places.of(chart).in_time


def histogram_findings(chart: Chart) -> list[Finding]:
    rows = chart.rows
    if len(by_series(rows)) > 1:
        return bar_findings(chart)
    if not all(row.label for row in rows):  # the bins' order still gives the shape
        numbered = [replace(row, label=str(index)) for index, row in enumerate(rows)]
        return [*_shape(numbered), Tallest([bounds(rows)[1]], None)]
    top = [row for row in rows if row in extremes(rows)]
    span = _span(top) if len(top) > 2 else None
    few = len(top) < len(rows) and (span or len(top) <= MAX_NAMED)
    found = [Tallest(top, span) if few else ranking(rows)]
    found += _shape(rows)
    if len(rows) > 1 and _centres(rows):
        first, last = (BIN.fullmatch(row.label or "") for row in (rows[0], rows[-1]))
        start, end = first[1] if first else rows[0].label, last[2] if last else rows[-1].label
        found.append(BinRange(start or "", end or ""))
    return found


def box_findings(chart: Chart) -> list[Finding]:
    rows = chart.rows
    if len(rows) == 1:
        return [Quartiles(rows[0])]
    spreads = {
        replace(row, value=row.q3 - row.q1, uncertainty=2 * row.uncertainty): row
        for row in rows
        if row.q1 is not None and row.q3 is not None
    }
    if len(spreads) == len(rows) <= MAX_NAMED:
        return [ranking(rows, "median"), Halves(rows)]
    widest = leader(list(spreads)) if len(spreads) == len(rows) else None
    named = widest and (widest.label or widest.series)
    return [ranking(rows, "median"), *([WidestBox(spreads[widest])] if widest and named else [])]


def _span(rows: Sequence[Row]) -> Row | None:
    """Bins that touch, as one."""
    bins = [found for row in rows if (found := BIN.fullmatch(row.label or ""))]
    if len(bins) < len(rows) or any(a[2] != b[1] for a, b in pairwise(bins)):
        return None
    return replace(rows[0], label=f"{bins[0][1]}-{bins[-1][2]}")


def _centres(rows: Sequence[Row]) -> list[float] | None:
    """The middle of each bin; None unless they are numbers, in order and equally wide."""
    edges = []
    for row in rows:
        match = BIN.fullmatch(row.label or "")
        texts = match.groups() if match else (row.label or "",) * 2
        try:
            edges.append([float(text.replace(",", "").replace("−", "-")) for text in texts])
        except ValueError:
            return None
    widths = [high - low for low, high in edges]
    centres = [(low + high) / 2 for low, high in edges]
    in_order = all(a < b for a, b in pairwise(centres))
    return centres if in_order and max(widths) <= MAX_WIDTH_RATIO * min(widths) else None


def _shape(rows: Sequence[Row]) -> list[Finding]:
    low, high = bounds(rows)
    centres = _centres(rows)
    if centres is None or len(rows) < MIN_BINS or low.value < 0 or not direction(low, high):
        return []
    steps = np.diff(centres)
    gaps = steps.max() > MAX_WIDTH_RATIO * steps.min()
    if gaps and len(rows) < 2 * MIN_BINS:
        return []  # empty bins have no row, and among so few they decide the shape
    if len(rows) >= MANY_BINS:
        smooth = np.convolve(np.pad([row.value for row in rows], 2, "edge"), SMOOTHING, "valid")
        rows = [replace(row, value=float(v)) for row, v in zip(rows, smooth, strict=True)]
        low, high = bounds(rows)
    turns = turning_points(rows, MIN_DIP)
    if len(turns) > 1 or (turns and turns[0] is not high):
        mean = sum(row.value for row in rows) / len(rows)
        flat = max(high.value - mean, mean - low.value) <= MAX_RIPPLE * mean
        return [Shape("uniform" if flat else "peaks")]
    xs = np.array(centres)
    weights = np.array([row.value for row in rows]) / sum(row.value for row in rows)
    offsets = xs - weights @ xs
    variance = weights @ offsets**2
    if np.count_nonzero(weights) < MIN_BINS:
        return []
    skewness = weights @ offsets**3 / variance**1.5
    if abs(skewness) >= SKEWED:
        return [Shape("right" if skewness > 0 else "left")]
    if gaps and len(rows) < MANY_BINS:
        return []
    mirrored = np.interp(-offsets, offsets, weights)
    if turns and np.abs(weights - mirrored).sum() / 2 <= MAX_MIRROR_GAP:
        return [Shape("symmetric")]
    return []
