"""Fits the judge to the evidence in a run that `benchmarks.regress --save` kept.

It prints how well the fit does on makers that it has not seen, and writes the judge's weights.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.regress import RUN, Scored, load_run
from unchart_pipeline.extract.judge import WEIGHTS
from unchart_pipeline.geometry import Floats

FOLDS = 8
SHRINK = 0.5  # the penalty on each squared weight
FULL_SHARE = 60  # images; a maker with more counts as this many, since corpora have many makers
THRESHOLDS = (0.5, 0.7, 0.8, 0.85, 0.9, 0.95)


def is_right(outcome: Scored) -> bool | None:
    """None where the truth cannot tell: it has no table, though the chart has numbers."""
    scores = outcome.scores
    if "whole" in scores:
        return bool(scores["whole"])
    if "missed" in scores:
        return None if "rows" in outcome.evidence else False
    return bool(scores["kind"]) and not scores.get("invented")


def fit(evidence: Floats, right: Floats, shares: Floats, names: list[str]) -> Floats:
    """A doubt, whose name is in capitals, never speaks for a reading."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = evidence @ weights
        value = shares @ (np.logaddexp(0, odds) - right * odds) + SHRINK * weights @ weights / 2
        return float(value), evidence.T @ (shares * (expit(odds) - right)) + SHRINK * weights

    bounds = [(None, 0 if name.isupper() else None) for name in names]
    return np.asarray(minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x)


def report(title: str, chances: Floats, right: Floats) -> None:
    bins = np.array_split(np.argsort(chances), 5)
    gap = np.mean([abs(chances[own].mean() - right[own].mean()) for own in bins])
    curve = (
        f"{level}: {100 * np.mean(chances >= level):.0f}/{100 * right[chances >= level].mean():.0f}"
        for level in THRESHOLDS
        if chances.max() >= level
    )
    print(f"{title:12} off by {100 * gap:4.1f}; passed/right at", *curve, sep="  ")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.judge", description=__doc__)
    parser.add_argument("--run", type=Path, default=RUN)
    run = {n: o for n, o in load_run(parser.parse_args().run).items() if is_right(o) is not None}
    names = sorted({name for outcome in run.values() for name in outcome.evidence})
    evidence = np.array([[o.evidence.get(name, 0) for name in names] for o in run.values()])
    right = np.array([is_right(outcome) for outcome in run.values()], float)
    makers = Counter(outcome.maker for outcome in run.values())
    shares = np.array([min(1, (FULL_SHARE / makers[o.maker]) ** 0.5) for o in run.values()])
    fold_of = {maker: i % FOLDS for i, (maker, _) in enumerate(makers.most_common())}
    folds, chances = np.array([fold_of[o.maker] for o in run.values()]), np.zeros(len(run))
    for fold in range(FOLDS):
        rest = folds != fold
        weights = fit(evidence[rest], right[rest], shares[rest], names)
        chances[~rest] = expit(evidence[~rest] @ weights)
    sets = np.array([name.split("/")[0] for name in run])
    tables = np.array(["whole" in outcome.scores for outcome in run.values()])
    for title in dict.fromkeys(sets[tables]):
        report(title, chances[tables & (sets == title)], right[tables & (sets == title)])
    weights = fit(evidence, right, shares, names).round(3)
    kept = {name: weight for name, weight in zip(names, weights.tolist(), strict=True) if weight}
    WEIGHTS.write_text(json.dumps(kept, indent=1) + "\n")


if __name__ == "__main__":
    main()
