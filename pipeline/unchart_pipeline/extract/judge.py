"""Weighs all that speaks for or against a reading, and gives the chance that it is right.

The weights are a logistic regression's, fitted by `python -m benchmarks.judge`.
"""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from unchart_pipeline.detect.record import Detection
from unchart_pipeline.doubts import Doubt
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.result import Reading

WEIGHTS = Path(__file__).parents[1] / "models" / "judge.json"

Evidence = dict[str, float]
"""Named numbers, each 0 where it says nothing and seldom over 3."""


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())
    return weights


def judged(reading: Reading, evidence: Evidence) -> Reading:
    return replace(reading, confidence=confidence(evidence))


def confidence(evidence: Evidence) -> float:
    odds = sum(_weights().get(name, 0) * number for name, number in evidence.items())
    return round(min(0.5 + math.tanh(odds / 2) / 2, 0.999), 3)


def evidence_for(
    reading: Reading, detection: Detection, panels: Sequence[Panel], doubts: Sequence[Doubt]
) -> Evidence:
    rows = [row for chart in reading.charts for row in chart.rows]
    unsure = 1 - detection.classification.scores.get(reading.kind, 0)
    if not rows:
        numbers = sum(text.text[-1].isdigit() or "%" in text.text for text in detection.texts)
        return {
            "no rows": 1,
            f"no rows, {reading.status}": 1,
            "no rows, unsure of the kind": math.sqrt(unsure),
            "no rows, numbers": math.log1p(numbers) / 2 * (reading.kind not in ("table", "map")),
        }
    sizes = Counter[str]()
    for doubt in doubts:
        sizes[doubt.code.name] += round(doubt.size)
    return {
        "rows": 1,
        f"kind {reading.kind}": 1,
        "unsure of the kind": math.sqrt(unsure),
        "any doubt": float(bool(doubts)),
        "kinds of doubt": math.log1p(len(sizes)),
        "length": math.log1p(len(rows)) / 2,
        "series": math.log(len({row.series for row in rows})),
        "charts": math.log(len(reading.charts)),
        "printed": float(np.mean([row.basis == "printed" for row in rows])),
        "small text": max(1.2 - panels[0].text_height / 10, 0) * 3,
        **{name: 1 + math.log(max(size, 1)) / 3 for name, size in sizes.items()},
    }
