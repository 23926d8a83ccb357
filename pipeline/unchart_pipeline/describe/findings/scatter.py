"""Scatter plots and bubble charts: correlation and spread."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np

from unchart_pipeline.describe.findings import trends
from unchart_pipeline.describe.findings.claims import (
    Cloud,
    Finding,
    LargestBubble,
    OfSeries,
    Relation,
)
from unchart_pipeline.describe.findings.compare import (
    bounds,
    by_position,
    by_series,
    direction,
    leader,
    turning_points,
)
from unchart_pipeline.describe.findings.ranking import averages, ranking
from unchart_pipeline.describe.places import Places
from unchart_pipeline.geometry import Floats
from unchart_pipeline.result import Chart, Row

MIN_POINTS = 5  # fewer line up by chance
MIN_T = 2  # Student's t at which a correlation is unlikely to be chance, near enough
STRONG, MODERATE, WEAK = 0.8, 0.5, 0.25  # by the size of r; books differ on the middle one's name
MIN_CURVE_FIT = 0.7  # share of the variance that a curve must explain to be called the shape
MAX_CURVE_MISS = 0.5  # and the most that it may leave, of what a straight line leaves
MAX_FEW_MISS = 0.15  # likewise for a few points, which a curve fits better by chance
MIN_BEND = 0.02  # of the variance; a line that leaves less is straight to the eye
MIN_CURVE_POINTS = 10  # a cubic passes near any fewer
SIZE_DOUBT = 0.05  # of a bubble's size, which comes with no uncertainty of its own


def findings(chart: Chart) -> list[Finding]:
    places = Places.of(chart)
    rows, series = places.ordered(chart.rows), by_series(chart.rows)
    if not places.continuous or places.same(rows[0], rows[-1]):
        return [ranking(rows), *_averages(series)]
    if places.in_time and all(len(by_position(own)) == len(own) for own in series.values()):
        return trends.findings(chart)
    steps = {0 if places.same(a, b) else direction(a, b) for a, b in pairwise(rows)}
    if len(series) == 1 and len(rows) < MIN_POINTS and steps in ({1}, {-1}):
        return [trends.story(rows, places)]
    relations = {name: _relation(points) for name, points in series.items()}
    kinds = set(relations.values())
    found: list[Finding] = [OfSeries(n, r) for n, r in relations.items() if n and r]
    if len(kinds) == 1:
        found = [r if len(series) == 1 else OfSeries(None, r) for r in kinds if r]
    cloud = Cloud(rows[0], rows[-1], *bounds(rows))
    if len(found) > 2:  # to tell only the first would mislead
        found = [whole] if (whole := _relation(rows)) else []
    return [*found, *_averages(series), cloud, *_largest_bubble(rows)]


def _relation(rows: Sequence[Row]) -> Relation | None:
    xs, ys = np.array([(row.x or 0, row.value) for row in rows]).T
    if len(rows) < MIN_POINTS or not xs.std() or not direction(*bounds(rows)):
        return None
    xs, ys = (xs - xs.mean()) / xs.std(), (ys - ys.mean()) / ys.std()
    linear, ranked = float(np.mean(xs * ys)), float(np.corrcoef(_ranks(xs), _ranks(ys))[0, 1])
    if bend := _bend(xs, ys, linear):
        return Relation(bend)
    # One far point can make either measure alone, so the claim rests on the weaker.
    r = min(abs(linear), abs(ranked)) if linear * ranked > 0 else 0
    if r < WEAK or r * math.sqrt(len(rows) - 2) < MIN_T * math.sqrt(max(1 - r * r, 0)):
        if r >= (WEAK + MODERATE) / 2:  # too few points to say more
            return Relation("positive" if linear > 0 else "negative", "weak")
        return Relation("none") if max(abs(linear), abs(ranked)) < MODERATE else None
    return Relation(
        "positive" if linear > 0 else "negative",
        "strong" if r >= STRONG else "weak" if r < MODERATE else None,
    )


def _averages(series: dict[str | None, list[Row]]) -> list[Finding]:
    if len(series) < 2 or any(len(rows) < MIN_POINTS for rows in series.values()):
        return []
    means = []
    for name, rows in series.items():
        values = np.array([row.value for row in rows])
        doubt = MIN_T * values.std() / math.sqrt(len(rows)) + rows[0].uncertainty
        means.append(Row(series=name, value=float(values.mean()), uncertainty=float(doubt)))
    return averages(means)


def _ranks(numbers: Floats) -> Floats:
    """Equal numbers share the mean of their ranks."""
    _, index, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[index])


def _bend(
    xs: Floats, ys: Floats, linear: float
) -> Literal["arch", "bowl", "curving_up", "curving_down"] | None:
    """For standardised points that lie along a curve much better than along a line, its shape."""
    places = np.unique(xs)
    if len(places) <= MIN_POINTS or 1 - linear**2 < MIN_BEND:
        return None
    curve = np.polynomial.Polynomial.fit(xs, ys, 3 if len(places) >= MIN_CURVE_POINTS else 2)
    missed = np.mean((curve(xs) - ys) ** 2)
    most = MAX_CURVE_MISS if len(places) >= MIN_CURVE_POINTS else MAX_FEW_MISS
    if 1 - missed < MIN_CURVE_FIT or missed > most * (1 - linear**2):
        return None
    fitted = [Row(value=float(y)) for y in curve(places)]
    turns = turning_points(fitted)
    if not turns:
        return "curving_up" if linear > 0 else "curving_down"
    return None if len(turns) > 1 else "arch" if turns[0].value > fitted[0].value else "bowl"


def _largest_bubble(rows: Sequence[Row]) -> list[Finding]:
    sizes = {
        replace(row, value=row.size, uncertainty=SIZE_DOUBT * abs(row.size)): row
        for row in rows
        if row.size is not None
    }
    largest = leader(list(sizes)) if len(sizes) == len(rows) else None
    return [LargestBubble(sizes[largest])] if largest else []
