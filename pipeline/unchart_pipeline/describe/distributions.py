"""How a quantity is spread: histograms and box plots."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from unchart_pipeline.describe import bars
from unchart_pipeline.describe.compare import bounds, by_series, direction, extremes, turning_points
from unchart_pipeline.describe.places import Places
from unchart_pipeline.describe.quantities import span, value_of, with_value
from unchart_pipeline.describe.ranking import MAX_NAMED, Terms, leader, ranking
from unchart_pipeline.describe.words import Wordings, counted, listed, sentences
from unchart_pipeline.result import Chart, Row

BIN = re.compile(r"([-−]?[\d,]*\.?\d+) ?(?:[-–]|to) ?([-−]?[\d,]*\.?\d+)")
MIN_BINS = 4  # fewer have no shape to speak of
MIN_DIP = 0.3  # of the range of heights; shallower dips between peaks are sampling noise
MAX_RIPPLE = 0.25  # of the mean height; bars that all stay this near it have no real peaks
SKEWED = 0.5  # skewness; the usual rule of thumb for a lopsided distribution
MAX_MIRROR_GAP = 0.15  # share of the area that may have no counterpart across the mean
MAX_WIDTH_RATIO = 1.2  # between bins that count as equally wide, as 0-4.99 and 5-10 do


def histogram_findings(chart: Chart) -> list[Wordings]:
    rows = chart.rows
    if len(by_series(rows)) > 1 or not all(row.label for row in rows):
        return bars.findings(chart)
    top = extremes(rows)
    names = [bin_name(row.label or "") for row in top]
    if len(top) == 1:
        tallest = sentences(f"the tallest bar, for {names[0]}, reaches {value_of(top[0])}")
    elif len(top) <= MAX_NAMED and len(top) < len(rows):
        low, high = bounds(top)
        level = value_of(high) if low.value == high.value else span(low, high)
        tallest = sentences(f"the tallest bars, for {listed(names)}, reach {level}")
    else:
        tallest = ranking(rows, Places.of(chart))
    found = [tallest, *_shape(rows)]
    first, last = (BIN.fullmatch(row.label or "") for row in (rows[0], rows[-1]))
    if first and last and len(rows) > 1:
        found.append(sentences(f"the {counted(len(rows), 'bar')} run from {first[1]} to {last[2]}"))
    return found


def bin_name(label: str) -> str:
    """`10 to 15` for `10-15`, whose hyphen a screen reader may say as `minus`."""
    match = BIN.fullmatch(label)
    return f"{match[1]} to {match[2]}".replace("-", "−") if match else label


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


def _shape(rows: Sequence[Row]) -> list[Wordings]:
    low, high = bounds(rows)
    centres = _centres(rows)
    if centres is None or len(rows) < MIN_BINS or low.value < 0 or not direction(low, high):
        return []
    turns = turning_points(rows, MIN_DIP)
    if len(turns) > 1 or (turns and turns[0] is not high):
        mean = sum(row.value for row in rows) / len(rows)
        flat = max(high.value - mean, mean - low.value) <= MAX_RIPPLE * mean
        shape = "is roughly uniform" if flat else "has more than one peak"
        return [sentences(f"the distribution {shape}")]
    xs = np.array(centres)
    weights = np.array([row.value for row in rows]) / sum(row.value for row in rows)
    offsets = xs - weights @ xs
    variance = weights @ offsets**2
    if np.count_nonzero(weights) < MIN_BINS:
        return []
    skewness = weights @ offsets**3 / variance**1.5
    if abs(skewness) >= SKEWED:
        side, end = ("right", "higher") if skewness > 0 else ("left", "lower")
        skewed = f"the distribution is skewed to the {side}"
        return [sentences(f"{skewed}, with a tail of {end} values", skewed)]
    mirrored = np.interp(-offsets, offsets, weights)
    if turns and np.abs(weights - mirrored).sum() / 2 <= MAX_MIRROR_GAP:
        return [sentences("the distribution is roughly symmetric")]
    return []


def box_findings(chart: Chart) -> list[Wordings]:
    rows = chart.rows
    places = Places.of(chart)
    if len(rows) == 1:
        median = f"the median is {value_of(rows[0])}"
        parts = box_parts(rows[0])
        return [sentences(*("; ".join([median, *parts[:kept]]) for kept in (2, 1, 0)))]
    found = [ranking(rows, places, Terms("median"))]
    spreads = [
        replace(row, value=row.q3 - row.q1, uncertainty=2 * row.uncertainty)
        for row in rows
        if row.q1 is not None and row.q3 is not None
    ]
    if len(spreads) == len(rows) and (widest := leader(spreads)):
        series = f" ({widest.series})" if widest.series and len(by_series(rows)) > 1 else ""
        if places.at(widest) and widest.q1 is not None and widest.q3 is not None:
            extent = span(with_value(widest, widest.q1), with_value(widest, widest.q3))
            where = f"the middle half is most spread out{places.at(widest)}{series}"
            found.append(sentences(f"{where}, from {extent}", where))
    return found


def box_parts(row: Row) -> list[str]:
    parts = (("the middle half runs", row.q1, row.q3), ("the whiskers run", row.min, row.max))
    return [
        f"{part} from {span(with_value(row, low), with_value(row, high))}"
        for part, low, high in parts
        if low is not None and high is not None
    ]
