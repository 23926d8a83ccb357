"""Fits the judge, and on request the chooser, to a run that `benchmarks.regress --save` kept.

It prints how well they do on makers that they have not seen, and writes their weights.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.regress import RUN, Scored, Tried, load_run
from unchart_pipeline.extract.evidence import Evidence
from unchart_pipeline.extract.judge import BARRING, MODELS
from unchart_pipeline.geometry import Floats

WRONG_TRUTHS = Path(__file__).with_name("wrong_truths.txt")
FOLDS = 8
FULL_SHARE = 60  # images; a maker with more counts as this many, since corpora have many makers
THRESHOLDS = (0.9, 0.92, 0.93, 0.94, 0.95, 0.97)
JUDGE_SHRINK, CHOOSER_SHRINK = 1.5, 0.7  # the penalty on each squared weight
CLEAR_LEAD = 0.3  # a greater one mostly comes of a misread name, which no evidence shows
ALONE = 0.1  # what a reading's own worth teaches the chooser, beside its rivals'


class Lesson(NamedTuple):
    evidence: Evidence
    target: float
    weight: float = 1


def is_right(tried: Tried) -> bool | None:
    """None where the truth cannot tell: it has no table, though the chart has numbers."""
    scores = tried.scores
    if "whole" in scores:
        return bool(scores["whole"])
    if "missed" in scores:
        return None if "rows" in tried.evidence else False
    return bool(scores["kind"]) and not scores.get("invented")


def worth(tried: Tried) -> float:
    scores = tried.scores
    table = scores.get("f1", 1 - scores.get("invented", 0))
    return 0.75 * table + 0.15 * scores.get("whole", table) + 0.1 * scores["kind"]


def choosing_lessons(image: Scored) -> list[Lesson]:
    """Each reading's worth, and which of each two is better, weighted by how much."""
    tried = image.attempts if {"f1", "invented"} & set(image.scores) else ()
    lessons = [Lesson(one.evidence, worth(one), ALONE) for one in tried]
    for a, b in combinations(tried, 2):
        apart = {n: a.evidence.get(n, 0) - b.evidence.get(n, 0) for n in a.evidence | b.evidence}
        lead = worth(a) - worth(b)
        lessons.append(Lesson(apart, lead > 0, 7 * min(abs(lead), CLEAR_LEAD) / len(tried)))
    return lessons


def judging_lessons(tried: Sequence[Tried]) -> list[Lesson]:
    return [Lesson(one.evidence, right) for one in tried if (right := is_right(one)) is not None]


def fit(lessons: Sequence[Lesson], shrink: float) -> Evidence:
    """A logistic regression. A doubt, whose name is in capitals, never speaks for a reading.
    The base rates, of readings with rows and with none, are hardly shrunk."""
    names = sorted({name for lesson in lessons for name in lesson.evidence})
    evidence = np.array([[own.get(name, 0) for name in names] for own, _, _ in lessons])
    targets, shares = np.array([lesson[1:] for lesson in lessons], float).T
    penalties = shrink * np.array([0.05 if n.startswith(("rows", "no rows")) else 1 for n in names])

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = evidence @ weights
        value = shares @ (np.logaddexp(0, odds) - targets * odds) + penalties @ weights**2 / 2
        return float(value), evidence.T @ (shares * (expit(odds) - targets)) + penalties * weights

    bounds = [(None, 0 if name.isupper() else None) for name in names]
    weights = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x.round(3)
    return {name: weight for name, weight in zip(names, weights.tolist(), strict=True) if weight}


def odds(weights: Evidence, tried: Tried) -> float:
    return sum(weights.get(name, 0) * number for name, number in tried.evidence.items())


def fit_by_folds(
    model: str, run: dict[str, Scored], lessons_of: Callable[[str], list[Lesson]], shrink: float
) -> dict[str, Evidence]:
    """Writes the weights fitted to all, and gives each image those fitted without its maker."""
    makers = Counter(image.maker for image in run.values())
    fold_of = {maker: i % FOLDS for i, (maker, _) in enumerate(makers.most_common())}
    taught = [
        (fold_of[image.maker], lesson._replace(weight=lesson.weight * share))
        for name, image in run.items()
        for share in [min(1, (FULL_SHARE / makers[image.maker]) ** 0.5)]
        for lesson in lessons_of(name)
    ]
    *folds, whole = (fit([x for own, x in taught if own != f], shrink) for f in range(FOLDS + 1))
    (MODELS / f"{model}.json").write_text(json.dumps(whole, indent=1) + "\n")
    return {name: folds[fold_of[image.maker]] for name, image in run.items()}


def report(title: str, usual: Sequence[Tried], chosen: Sequence[Tried], chances: Floats) -> None:
    before, after = (100 * np.mean([t.scores["f1"] for t in own]) for own in (usual, chosen))
    right = np.array([tried.scores["whole"] for tried in chosen])
    bins = np.array_split(np.argsort(chances), 5)
    gap = np.mean([abs(chances[own].mean() - right[own].mean()) for own in bins])
    clear = chances * [not BARRING & tried.evidence.keys() for tried in chosen]
    curve = (
        f"{level}: {100 * np.mean(clear >= level):.0f}/{100 * right[clear >= level].mean():.0f}"
        for level in THRESHOLDS
        if clear.max() >= level
    )
    print(f"{title:14} f1 {before:.1f} > {after:.1f}; off by {100 * gap:4.1f}; read/trust", *curve)


def refit(run: dict[str, Scored], with_chooser: bool) -> None:
    choosers = dict.fromkeys(run, json.loads((MODELS / "chooser.json").read_bytes()))
    if with_chooser:
        choosers = fit_by_folds("chooser", run, lambda n: choosing_lessons(run[n]), CHOOSER_SHRINK)
    usual = {name: image.attempts[0] for name, image in run.items()}
    chosen = {n: max(run[n].attempts, key=partial(odds, own)) for n, own in choosers.items()}

    def lessons_of(name: str) -> list[Lesson]:
        return judging_lessons([usual[name], chosen[name]][: 1 + (usual[name] != chosen[name])])

    judges = fit_by_folds("judge", run, lessons_of, JUDGE_SHRINK)
    tables = [name for name, image in run.items() if "f1" in image.scores]
    for title in dict.fromkeys(name.split("/")[0] for name in tables):
        names = [name for name in tables if name.startswith(f"{title}/")]
        chances = expit([odds(judges[name], chosen[name]) for name in names])
        chances *= ["rows" in chosen[name].evidence for name in names]
        report(title, [usual[name] for name in names], [chosen[name] for name in names], chances)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.judge", description=__doc__)
    parser.add_argument("--run", type=Path, default=RUN)
    parser.add_argument("--chooser", action="store_true", help="refit the chooser first")
    args = parser.parse_args()
    wrong = set(WRONG_TRUTHS.read_text().splitlines())
    run = load_run(args.run).items()
    refit({n: image for n, image in run if n.replace("-worn/", "/") not in wrong}, args.chooser)


if __name__ == "__main__":
    main()
