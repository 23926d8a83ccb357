"""Where two lines cross."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from statistics import median_low

import numpy as np

from unchart_pipeline.describe.findings.claims import Crossing
from unchart_pipeline.describe.findings.compare import MIN_TURN, bounds, direction
from unchart_pipeline.describe.places import Places
from unchart_pipeline.describe.spoken import significant
from unchart_pipeline.result import Row
from unchart_pipeline.rounding import roundest

MAX_SERIES = 6  # among more, crossings are too many to be the point of the chart
LOG_RATIO = 100  # numbers that span this factor may be on a log axis, where segments are curved
CROSSING_SLACK = 0.02  # of the range; about the width of the dot that marks a crossing
LOW_PART = 0.2  # of the largest number; on such an axis, half of them are smaller


def crossings(series: dict[str | None, list[Row]], places: Places) -> list[Crossing]:
    """Each place where two named series surely change places."""
    if len(series) > MAX_SERIES or None in series:
        return []
    rows = [row for line in series.values() for row in line]
    curved = _may_be_log([row.value for row in rows]) or _may_be_log([row.x or 0 for row in rows])
    exact = places.scale == "numbers" and not curved
    return [
        Crossing((str(name), str(other_name)), before, after, point if exact else None)
        for (name, line), (other_name, other) in combinations(series.items(), 2)
        for before, after, point in _crossings(_thinned(line), _thinned(other), places)
    ]


def _thinned(line: Sequence[Row]) -> list[Row]:
    """Without points that repeat the one before, or its x where a curve is all but vertical."""
    low, high = bounds(line)
    slight = MIN_TURN * (high.value - low.value) * (line[0].x != line[-1].x)
    repeats = (
        b.x is not None and a.x == b.x and (abs(a.value - b.value) < slight or not direction(a, b))
        for a, b in pairwise(line)
    )
    return [line[0], *(row for row, again in zip(line[1:], repeats, strict=True) if not again)]


def _may_be_log(numbers: Sequence[float]) -> bool:
    crowded = median_low(numbers) < LOW_PART * max(numbers)
    return crowded and min(numbers) > 0 and max(numbers) / min(numbers) >= LOG_RATIO


def _crossings(
    line: Sequence[Row], other: Sequence[Row], places: Places
) -> Iterator[tuple[Row, Row, Row]]:
    upright = [all(places.same(rows[0], row) for row in rows) for rows in (line, other)]
    if places.continuous and upright[0] != upright[1]:
        yield from _with_upright(*((line, other) if upright[0] else (other, line)))
        return
    if places.continuous:
        xs, other_xs = ([row.x or 0.0 for row in rows] for rows in (line, other))
    elif len(line) == len(other) and all(map(places.same, line, other)):
        xs = other_xs = [float(index) for index in range(len(line))]
    else:
        return
    if any(a >= b for positions in (xs, other_xs) for a, b in pairwise(positions)):
        return  # a vertical stretch has no single value
    row_at = dict(zip([*xs, *other_xs], [*line, *other], strict=True))
    shared = [
        x for x in sorted(row_at) if max(xs[0], other_xs[0]) <= x <= min(xs[-1], other_xs[-1])
    ]
    # Lines that meet at a narrow angle would cross elsewhere once rounded.
    values = np.interp(shared, xs, [row.measured or row.value for row in line])
    gaps = values - np.interp(shared, other_xs, [row.measured or row.value for row in other])
    doubt = sum(max(row.uncertainty for row in rows) for rows in (line, other))
    # Where lines merge at an end, either may be traced onto the other.
    at_end = np.isin(shared, shared[:1] + shared[-1:])
    merged = at_end * MIN_TURN * np.ptp([row.value for row in (*line, *other)])
    for i, j in pairwise(np.flatnonzero(np.abs(gaps) > np.maximum(doubt, merged))):
        if gaps[i] * gaps[j] < 0:
            k = next(k for k in range(i, j) if gaps[i] * gaps[k + 1] <= 0)
            part = gaps[k] / (gaps[k] - gaps[k + 1])
            x = shared[k] + part * (shared[k + 1] - shared[k])
            value = values[k] + part * (values[k + 1] - values[k])
            point = replace(
                line[0],
                series=None,
                label=None,
                x=_to_scale(x, shared),
                value=_to_scale(value, [row.value for row in (*line, *other)]),
                basis="measured",
            )
            yield row_at[shared[i]], row_at[shared[j]], point


def _with_upright(upright: Sequence[Row], line: Sequence[Row]) -> Iterator[tuple[Row, Row, Row]]:
    x, (low, high) = upright[0].x or 0.0, bounds(upright)
    xs, values = [row.x or 0.0 for row in line], [row.measured or row.value for row in line]
    value = float(np.interp(x, xs, values))
    if xs[0] < x < xs[-1] and low.value < value < high.value:
        value = _to_scale(value, [row.value for row in (*upright, *line)])
        point = replace(upright[0], series=None, label=None, value=value, basis="measured")
        yield point, point, point


def _to_scale(number: float, others: Sequence[float]) -> float:
    """The roundest number nearby, since curves are drawn to cross at round ones."""
    slack = CROSSING_SLACK * (max(others) - min(others))
    return roundest(float(number), min(slack, abs(number) / 20)) if slack else significant(number)
