"""Weighs the evidence on a reading, gives the chance that it is right, and settles its status.

The weights are a logistic regression's, fitted by `python -m benchmarks.judge`.
"""

import json
import math
from dataclasses import replace
from functools import cache
from pathlib import Path

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.evidence import Evidence
from unchart_pipeline.kinds import WITHOUT_NUMBERS
from unchart_pipeline.result import Reading

MODELS = Path(__file__).parents[1] / "models"

SURE = {"read": 0.94, "no_table": 0.95, "not_a_chart": 0.8}
"""The confidence below which a reading goes to review. A wrong number does more harm than wrong
words, and those more than none."""
SURE_OF_KIND = 0.98  # the same for a table, map or Venn diagram, whose kind no mark confirms
BARRING = {"FAILED CHECK", "LOOKS DIFFER", "ANOTHER KIND", "UNCONFIRMED RIVAL"}
BARRED = 0.9  # the most confidence that a table with such evidence gets
MAX_REASONS = 2
SLIGHT = 0.1  # a weight that is no reason
WORDED = {
    "UNSURE OF THE KIND": Code.UNSURE_KIND,
    "UNSURE OF A NAME": Code.UNSURE_NAMES,
    "A RIVAL KIND": Code.UNSURE_KIND,
    "UNLIKELY KIND": Code.UNSURE_KIND,
    "UNSURE OF A SHORT NAME": Code.UNSURE_NAMES,
    "ODD LETTERS": Code.UNSURE_NAMES,
    "TURNED NAMES": Code.UNSURE_NAMES,
    "PIECED NAMES": Code.UNSURE_NAMES,
    "STRAY BARS": Code.UNEXPLAINED_INK,
    "STRAY BOXES": Code.UNSURE_KIND,
    "RAGGED LINES": Code.UNSURE_MARKS,
    "DOUBLED PLACES": Code.UNSURE_MARKS,
    "CLOSE POINTS": Code.CLOSE_POINTS,
    "UNUSED LABELS": Code.UNUSED_TEXTS,
    "UNSURE OF ROLES": Code.UNSURE_NAMES,
    "SMALL TEXT": Code.UNSURE_NAMES,
    "UNSURE OF MARKS": Code.UNSURE_MARKS,
    "TINY BARS": Code.UNSURE_MARKS,
    "UNEXPLAINED INK": Code.UNEXPLAINED_INK,
    "UNINKED LINES": Code.UNINKED_LINES,
    "UNUSED NAMES": Code.UNUSED_TEXTS,
    "UNUSED NUMBERS": Code.UNUSED_TEXTS,
    "COARSE": Code.COARSE,
    "NO TICK MARKS": Code.COARSE,
    "NO ROWS, UNSURE OF THE KIND": Code.UNSURE_KIND,
    "NO ROWS, A RIVAL KIND": Code.UNSURE_KIND,
    "NO ROWS, NO TEXTS": Code.UNSURE_KIND,
    "NO ROWS, NO PLOT": Code.UNSURE_KIND,
    "NO ROWS, MANY TEXTS": Code.UNSURE_KIND,
    "NO ROWS, NUMBERS": Code.UNREAD_NUMBERS,
    "NO ROWS, NUMBERED AXES": Code.UNREAD_NUMBERS,
    "NO ROWS, PRINTED VALUES": Code.UNREAD_NUMBERS,
    "NO ROWS, BUT IN THE OTHER LOOK": Code.UNREAD_NUMBERS,
    "LOOKS DIFFER A LITTLE": Code.LOOKS_NEAR,
    "LOOKS DIFFER AT WORST": Code.LOOKS_NEAR,
}


@cache
def _weights(model: str) -> dict[str, float]:
    weights: dict[str, float] = json.loads((MODELS / f"{model}.json").read_bytes())
    return weights


def weighed(model: str, evidence: Evidence) -> Evidence:
    return {name: _weights(model).get(name, 0) * number for name, number in evidence.items()}


def judged(reading: Reading, evidence: Evidence) -> Reading:
    """A reading that is not sure enough goes to review, with its doubts, or else with what weighed
    most against it."""
    weights = weighed("judge", evidence)
    chance = round(min(0.5 + math.tanh(sum(weights.values()) / 2) / 2, 0.999), 3)
    if "rows" in evidence:
        chance = min(chance, BARRED) if BARRING & evidence.keys() else chance
        if chance >= SURE["read"]:
            return replace(reading, status="read", confidence=chance, reasons=(), spots=())
    unconfirmed = reading.status == "no_table" and reading.kind in WITHOUT_NUMBERS
    if chance >= (SURE_OF_KIND if unconfirmed else SURE.get(reading.status, 0)):
        return replace(reading, confidence=chance)
    against = sorted((weight, name) for name, weight in weights.items() if weight < -SLIGHT)
    codes = dict.fromkeys(WORDED[name] for _, name in against if name in WORDED)
    otherwise = Code.UNSURE_TABLE if "rows" in evidence else Code.UNSURE_KIND
    reasons = tuple(str(Doubt(code)) for code in codes or [otherwise])[:MAX_REASONS]
    return replace(reading, status="needs_review", confidence=chance, reasons=reasons, sketches=())
