"""Turns the checks of a reading, and the networks' own scores, into numbers for the judge."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np
from scipy.spatial import KDTree

from unchart_pipeline.detect.record import Detection, Text, sure_marks
from unchart_pipeline.doubts import CAUTIONS, Doubt
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.verify import Misfit
from unchart_pipeline.kinds import BARS, WITHOUT_NUMBERS
from unchart_pipeline.result import NAMELESS, Chart, Kind, Reading

FAMILIES: dict[Kind, str] = {"line": "LINES", "area": "LINES", "scatter": "POINTS"}
SHARES = (
    "unexplained", "uninked", "changing", "uneven", "loose_strokes", "loose_bars", "loose_points",
    "astray", "left_over", "unoutlined", "spare_outlines",
)  # fmt: skip


Evidence = dict[str, float]
"""Named numbers, each 0 where it says nothing and seldom over 3. Those named in capitals can only
speak against a reading."""


def without_rows(reading: Reading, detection: Detection) -> Evidence:
    scores = detection.classification.scores
    numbers = sum(text.text[-1].isdigit() or "%" in text.text for text in detection.texts)
    roles = [text.role for text in detection.texts if readings_of(text.text)]
    drawn = reading.kind not in ("other", *WITHOUT_NUMBERS)
    return told(
        {
            f"no rows, {reading.status}": 1,
            "NO ROWS, UNSURE OF THE KIND": 3 * math.sqrt(1 - scores.get(reading.kind, 0)),
            "NO ROWS, A RIVAL KIND": 3 * math.sqrt(_rival(detection, {reading.kind})),
            "NO ROWS, NUMBERS": math.log1p(numbers) * (reading.kind not in ("table", "map")),
            "NO ROWS, NUMBERED AXES": min(roles.count("x_tick"), roles.count("y_tick"), 3),
            "NO ROWS, PRINTED VALUES": drawn * min(roles.count("value_label"), 3),
            "NO ROWS, NO PLOT": drawn and reading.kind != "pie" and not detection.plots,
            "NO ROWS, MANY TEXTS": drawn * math.log1p(len(detection.texts) / 10),
            "NO ROWS, NO TEXTS": reading.kind != "other" and len(detection.texts) < 2,
        }
    )


def with_rows(
    reading: Reading, panels: Sequence[Panel], doubts: Sequence[Doubt], misfits: Sequence[Misfit]
) -> Evidence:
    rows = [row for chart in reading.charts for row in chart.rows]
    sizes = Counter[str]()
    for doubt in doubts:
        sizes[doubt.code.name] += round(doubt.size)
    found = [panel.found for panel in panels]
    names = {name for row in rows for name in (row.series, row.label) if name}
    named = [t for f in found for t in f.texts if any(t.text in name for name in names)]
    exact = [t for t in named if len(t.text) < 6 or re.search(r"\d", t.text)]  # one slip changes it
    bars = reading.kind in BARS
    marks = [mark for f in found for mark in (f.bars if bars else f.markers)]
    scaled = [axis for panel in panels for axis in (panel.x, panel.y) if axis.scale]
    printed = _mean(row.basis == "printed" for row in rows)
    values = [row.value for row in rows]
    spread = max(np.ptp(values), max(map(abs, values)) * (1 if bars else 0.25), 1e-99)
    cells = len({row.series for row in rows}) * len({(row.group, row.label) for row in rows})
    places = {(i, r.series, r.label, r.x) for i, c in enumerate(reading.charts) for r in c.rows}
    score = found[0].classification.scores.get(reading.kind, 0)
    return told(
        {
            "rows": 1,
            "A RIVAL KIND": 2
            * math.sqrt(_rival(found[0], {chart.kind for chart in reading.charts})),
            "UNLIKELY KIND": -math.log(max(score, 0.003)) / 2,
            "PLACELESS ROWS": 2 * _mean(row.label is None and row.x is None for row in rows),
            "EMPTY CELLS": bars * 2 * max(1 - len(rows) / cells, 0) * (len(reading.charts) == 1),
            "UNUSED LABELS": 3 * _mean(misfit.unused_labels for misfit in misfits),
            **_by_marks(reading, misfits, printed_alone="BY_PRINT" in sizes),
            f"kind {reading.kind}": 1,
            "printed": printed,
            "all printed": printed == 1,
            "length": math.log1p(len(rows)) / 2,
            "ANY DOUBT": bool(doubts),
            "FAILED CHECK": any(doubt.code not in CAUTIONS for doubt in doubts),
            "KINDS OF DOUBT": math.log1p(len(sizes)),
            "UNSURE OF THE KIND": math.sqrt(1 - score),
            "SERIES": math.log(len({row.series for row in rows})),
            "CHARTS": math.log(len(reading.charts)),
            "SMALL TEXT": 3 * max(1.2 - panels[0].text_height / 10, 0),
            "UNSURE OF A NAME": 2 * math.sqrt(1 - min((t.confidence for t in named), default=1)),
            "UNSURE OF A SHORT NAME": 2
            * math.sqrt(1 - min((t.confidence for t in exact), default=1)),
            "ODD LETTERS": _mean(not text.text.isascii() or "*" in text.text for text in exact)
            ** 0.5,
            "PIECED NAMES": 2 * math.sqrt(_mean(_is_pieced(name, named) for name in names)),
            "STRAY BARS": math.log1p(sum(len(f.bars) for f in found) / 3)
            * all(chart.kind in ("line", "scatter") for chart in reading.charts),
            "STRAY BOXES": math.log1p(sum(len(sure_marks(f.boxes)) for f in found))
            * (reading.kind != "box"),
            "BOXES ON ZERO": 3
            * _mean(min(abs(r.q1 or 0), abs(r.q3 or 0)) < 0.02 * spread for r in rows)
            * (reading.kind == "box"),
            "TURNED NAMES": _mean(bool(text.angle) for text in named),
            "DOUBLED PLACES": (reading.kind == "line") * 3 * math.sqrt(1 - len(places) / len(rows)),
            "CLOSE POINTS": max(map(_closeness, reading.charts)),
            "RAGGED LINES": max(map(_raggedness, reading.charts)),
            "UNSURE OF ROLES": 2 * math.sqrt(_mean(bool(t.runner_up) for t in named)),
            "UNSURE OF MARKS": 2 * math.sqrt(_mean(mark.confidence < 0.7 for mark in marks)),
            "WRAPPED NAMES": _mean(bool(text.lines) for text in named),
            "NO TICK MARKS": _mean(not axis.ruled for axis in scaled) * (1 - printed),
            "COARSE": min(100 * _mean(row.uncertainty for row in rows) / spread, 3),
            "TINY BARS": bars
            * math.sqrt(_mean(abs(v) < 0.02 * spread for v in values))
            * (1 - printed),
            "UNEXPLAINED INK": 3 * math.sqrt(max(misfit.unexplained for misfit in misfits)),
            "UNINKED LINES": 3 * math.sqrt(max(misfit.uninked for misfit in misfits)),
            "UNUSED NAMES": math.log1p(sum(misfit.unused_names for misfit in misfits)),
            "UNUSED NUMBERS": math.log1p(sum(misfit.unused_numbers for misfit in misfits)),
            **{name: 1 + math.log(max(size, 1)) / 3 for name, size in sizes.items()},
        }
    )


def _by_marks(reading: Reading, misfits: Sequence[Misfit], printed_alone: bool) -> Evidence:
    """What is left over weighs differently for each kind: points may have a fitted line."""
    family = "PRINT" if printed_alone else FAMILIES.get(reading.kind, "FILLS")
    names = [row.series or "" for chart in reading.charts for row in chart.rows]
    shares = {name: _mean(getattr(misfit, name) for misfit in misfits) for name in SHARES}
    shares["nameless"] = _mean(bool(NAMELESS.fullmatch(name)) for name in names) / 2
    return {f"{family}, {name.upper()}": 4 * share for name, share in shares.items()}


def _is_pieced(name: str, texts: Sequence[Text]) -> bool:
    """Whether it was put together from texts that were found apart."""
    parts = {text.text for text in texts if f" {text.text} " in f" {name} "}
    return len(parts) > 1 and name not in parts


def _raggedness(chart: Chart) -> float:
    """Lines mostly start and end together, so one that does not may have lost a part."""
    spans: dict[str | None, list[float]] = defaultdict(list)
    for row in chart.rows if chart.kind == "line" else ():
        spans[row.series] += [row.box.centre[0]] if row.box else []
    ends = np.array([(min(xs), max(xs)) for xs in spans.values() if xs]).reshape(-1, 2)
    return 3 * math.sqrt(np.ptp(ends, axis=0).max() / max(np.ptp(ends), 1)) if len(ends) else 0


def _closeness(chart: Chart) -> float:
    """The more points lie close to another, the likelier that one lies under another."""
    boxes = [row.box for row in chart.rows if row.box and chart.kind == "scatter"]
    if not boxes:
        return 0
    return math.log1p(len(KDTree([box.centre for box in boxes]).query_pairs(2 * boxes[0].width)))


def _rival(detection: Detection, read: Collection[Kind]) -> float:
    scores = detection.classification.scores
    return max((score for kind, score in scores.items() if kind not in read), default=0)


def told(evidence: Evidence) -> Evidence:
    return {name: float(number) for name, number in evidence.items() if number}


def _mean(numbers: Iterable[float]) -> float:
    return float(np.mean(list(numbers) or [0]))
