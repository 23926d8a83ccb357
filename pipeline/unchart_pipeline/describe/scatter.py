"""Scatter plots and bubble charts: correlation and spread."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.describe.compare import bounds, by_series, direction
from unchart_pipeline.describe.places import Places
from unchart_pipeline.describe.quantities import span, value_of
from unchart_pipeline.describe.ranking import leader, ranking
from unchart_pipeline.describe.words import Wordings, continued, counted, sentences
from unchart_pipeline.geometry import Floats
from unchart_pipeline.result import Chart, Row

MIN_POINTS = 5  # fewer line up by chance
MIN_T = 2  # Student's t at which a correlation is unlikely to be chance, near enough
STRENGTHS = ((0.8, "strong"), (0.5, "moderate"), (0.25, "weak"))  # by the size of r
MIN_CURVE_FIT = 0.7  # share of the variance that a parabola must explain to be called the shape
MAX_LINE_FIT = 0.4  # and the most that a straight line may, of the same points
SIZE_DOUBT = 0.05  # of a bubble's size, which comes with no uncertainty of its own


def findings(chart: Chart) -> list[Wordings]:
    places = Places.of(chart)
    if not places.continuous or len(chart.rows) == 1:
        return [ranking(chart.rows, places)]
    series = by_series(chart.rows)
    found = []
    for name, rows in series.items():
        if wordings := _relation(rows, chart):
            lead = f"For {name}," if name and len(series) > 1 else None
            found.append(tuple(continued(lead, text) for text in wordings) if lead else wordings)
    return [*found, _spread(chart.rows, places), *_largest_bubble(chart.rows, places)]


def _relation(rows: Sequence[Row], chart: Chart) -> Wordings:
    xs, ys = np.array([(row.x or 0, row.value) for row in rows]).T
    if len(rows) < MIN_POINTS or not xs.std() or not direction(*bounds(rows)):
        return ()
    xs, ys = (xs - xs.mean()) / xs.std(), (ys - ys.mean()) / ys.std()
    points = f"the {counted(len(rows), 'point')}"
    linear, ranked = float(np.mean(xs * ys)), float(np.corrcoef(_ranks(xs), _ranks(ys))[0, 1])
    if linear**2 < MAX_LINE_FIT and (bend := _bend(xs, ys)):
        return sentences(f"{points} follow a curve that {bend}")
    # One far point can make either measure alone, so the claim rests on the weaker.
    r = min(abs(linear), abs(ranked)) if linear * ranked > 0 else 0
    strength = next((word for least, word in STRENGTHS if r >= least), None)
    if not strength or r * math.sqrt(len(rows) - 2) < MIN_T * math.sqrt(max(1 - r * r, 0)):
        if max(abs(linear), abs(ranked)) >= STRENGTHS[1][0]:
            return ()
        return sentences(f"{points} show no clear upward or downward trend")
    sign, level = ("positive", "higher") if linear > 0 else ("negative", "lower")
    claim = f"{points} show a {strength} {sign} correlation"
    if chart.x_title and chart.y_title:
        return sentences(
            f"{claim}: higher {chart.x_title} goes with {level} {chart.y_title}", claim
        )
    return sentences(claim)


def _ranks(numbers: Floats) -> Floats:
    """Equal numbers share the mean of their ranks."""
    _, index, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[index])


def _bend(xs: Floats, ys: Floats) -> str | None:
    """For standardised points that lie along an arch or a bowl, which of the two."""
    if len(np.unique(xs)) <= MIN_POINTS:
        return None
    powers = np.vander(xs, 3)
    terms = np.linalg.lstsq(powers, ys)[0]
    explained = 1 - np.mean((powers @ terms - ys) ** 2)
    if explained < MIN_CURVE_FIT or not xs.min() < -terms[1] / (2 * terms[0]) < xs.max():
        return None
    return "falls, then rises" if terms[0] > 0 else "rises, then falls"


def _spread(rows: Sequence[Row], places: Places) -> Wordings:
    ordered = places.ordered(rows)
    low, high = bounds(rows)
    values = f"values range from {span(low, high)}"
    if low.value == high.value:
        values = f"every value is {value_of(low)}"
    return sentences(values + places.between(ordered[0], ordered[-1]), values)


def _largest_bubble(rows: Sequence[Row], places: Places) -> list[Wordings]:
    sizes = {
        replace(row, value=row.size, uncertainty=SIZE_DOUBT * abs(row.size)): row
        for row in rows
        if row.size is not None
    }
    if len(sizes) < len(rows) or not (largest := leader(list(sizes))):
        return []
    row = sizes[largest]
    name = f", {row.label}," if row.label else ""
    return [sentences(f"the largest bubble{name} is at {value_of(row)}{places.at(row)}")]
