"""Weighs the evidence on a reading, and gives the chance that it is right and complete.

The weights are a logistic regression's, fitted by `python -m benchmarks.judge`.
"""

import json
import math
from dataclasses import replace
from functools import cache
from pathlib import Path

from unchart_pipeline.extract.evidence import Evidence
from unchart_pipeline.result import Reading

WEIGHTS = Path(__file__).parents[1] / "models" / "judge.json"


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())
    return weights


def judged(reading: Reading, evidence: Evidence) -> Reading:
    odds = sum(_weights().get(name, 0) * number for name, number in evidence.items())
    return replace(reading, confidence=round(min(0.5 + math.tanh(odds / 2) / 2, 0.999), 3))
