"""How far the readings from two looks at one figure agree."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import numpy as np
from scipy.spatial import KDTree

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.evidence import Evidence, told
from unchart_pipeline.extract.outcome import doubt_of_rows
from unchart_pipeline.geometry import Floats
from unchart_pipeline.result import Chart, Reading, Row

TOLERANCE = 0.015  # of a bar's value, or of the span of lines and points
FAR = 2.0  # tolerances; no row may lie further from the other table
NEAR, SOME = 1.35, 0.04  # only this share of the rows may lie over so many tolerances from it
BIN = re.compile(r"(-?[\d.]+)-(-?[\d.]+)")
SAME_EDGE = 0.06  # of a bin's width
STEPS = 400  # along a line


def agreement(reading: Reading, other: Reading) -> tuple[Evidence, list[Doubt]]:
    charts, others = ([chart for chart in own.charts if chart.rows] for own in (reading, other))
    if not charts:
        return {"NO ROWS, BUT IN THE OTHER LOOK": 1} if others else {}, []
    rows: list[Row] = []
    gaps = np.empty(0)
    for one, two in zip_longest(charts, others):
        for chart, rival in ((one, two), (two, one)):
            if chart:
                rows += chart.rows
                gaps = np.append(gaps, _gaps(chart, rival) if rival else [np.inf] * len(chart.rows))
    differ = gaps.max() > FAR or np.mean(gaps > NEAR) > SOME
    evidence: Evidence = {
        "LOOKS DIFFER": bool(differ),
        "LOOKS DIFFER IN NAMES": bool(np.isinf(gaps).any()),
        "LOOKS DIFFER OFTEN": 2 * math.sqrt(np.mean(gaps > 1)),
        "LOOKS DIFFER A LITTLE": 3 * gaps.clip(0, 1).mean(),
        "LOOKS DIFFER AT WORST": math.log1p(gaps[np.isfinite(gaps)].max(initial=0).clip(0, 10)),
        "DOUBT IN THE OTHER LOOK": bool(other.reasons),
    }
    apart = (row for row, gap in zip(rows, gaps, strict=True) if differ and gap > 1)
    return told(evidence), doubt_of_rows(Code.LOOKS_DIFFER, apart)


def _gaps(chart: Chart, other: Chart) -> Floats:
    """How far each row lies from the other table, in tolerances; endless without a namesake."""
    rows = [*chart.rows, *other.rows]
    if chart.kind in ("line", "area", "scatter") and all(row.x is not None for row in rows):
        return np.array(list(_point_gaps(chart, other)))
    numbers = np.array([_numbers(row) for row in rows])
    own, theirs = np.split(numbers, [len(chart.rows)])
    tolerances = TOLERANCE * np.maximum(np.abs(own), np.abs(numbers).max() / 2) + 1e-99
    if chart.kind in ("line", "area"):
        tolerances[:] = _tolerance(numbers)
    return np.array(
        [
            (np.abs(theirs[same] - own[i]) / tolerances[i]).max(axis=1).min(initial=np.inf)
            for i, same in enumerate(_namesakes(chart.rows, other.rows))
        ]
    )


def _numbers(row: Row) -> list[float]:
    return [row.value if n is None else n for n in (row.value, row.min, row.q1, row.q3, row.max)]


def _tolerance(numbers: Floats) -> float:
    return float(TOLERANCE * max(np.ptp(numbers), np.abs(numbers).max() / 4) + 1e-99)


def _namesakes(rows: Sequence[Row], others: Sequence[Row]) -> Iterator[list[int]]:
    places = defaultdict(list)
    for i, row in enumerate(others):
        places[_name(row)].append(i)
    edges = np.array([_edges(row) for row in others])

    def same_bin(row: Row) -> list[int]:
        low, high = _edges(row)
        alike = np.abs(edges - (low, high)).max(axis=1) < SAME_EDGE * (high - low)
        return [i for i in np.flatnonzero(alike).tolist() if others[i].series == row.series]

    return (places.get(_name(row)) or same_bin(row) for row in rows)


def _name(row: Row) -> str:
    place = row.label or (None if row.x is None else f"{row.x:.3g}")
    return re.sub(r"[\s.,'’–-]", "", f"{row.series}|{row.group}|{place}").casefold()


def _edges(row: Row) -> Floats:
    found = BIN.fullmatch(row.label or "")
    try:
        return np.array(found.groups() if found else [np.nan] * 2, float)
    except ValueError:
        return np.full(2, np.nan)


def _point_gaps(chart: Chart, other: Chart) -> Iterator[float]:
    points = np.array([(row.x, row.value) for row in (*chart.rows, *other.rows)], float)
    points /= (TOLERANCE * np.ptp(points[:, 0]) + 1e-99, _tolerance(points[:, 1]))
    own, theirs = np.split(points, [len(chart.rows)])
    for name in dict.fromkeys(row.series for row in chart.rows):
        mine = own[[row.series == name for row in chart.rows]]
        same = theirs[[row.series == name for row in other.rows]]
        if len(same) > 1 and chart.kind != "scatter":
            along = np.cumsum([0, *np.hypot(*np.diff(same, axis=0).T)])
            steps = np.union1d(along, np.linspace(0, along[-1], STEPS))
            same = np.column_stack([np.interp(steps, along, one) for one in same.T])
        yield from np.ravel(KDTree(same).query(mine)[0]) if len(same) else [np.inf] * len(mine)
