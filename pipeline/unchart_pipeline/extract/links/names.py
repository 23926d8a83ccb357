"""Compares a table's names with the linker's, and gives it the linker's instead."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import log_softmax

from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.evidence import Evidence, told
from unchart_pipeline.extract.layout.legends import NAME
from unchart_pipeline.extract.links.ties import ONE_EACH, Ties
from unchart_pipeline.extract.outcome import Outcome
from unchart_pipeline.geometry import Floats
from unchart_pipeline.result import NAMELESS, Chart

LOYALTY = 0.7  # of the logarithm of a chance, by which another name must beat the table's own


def _columns(name: str | None, texts: Sequence[str]) -> list[int]:
    """The texts that a name was made from. There are none for a day between two labels."""
    if not name or (NAMELESS.fullmatch(name) and name not in texts):
        return [len(texts)]
    same = [i for i, text in enumerate(texts) if text == name]
    return same or [i for i, text in enumerate(texts) if name in text or f" {text} " in f" {name} "]


def _by_series(chart: Chart, ties: Ties) -> tuple[list[str | None], Floats]:
    names = list(dict.fromkeys(row.series for row in chart.rows))
    means = [ties.series[[row.series == name for row in chart.rows]].mean(axis=0) for name in names]
    return names, log_softmax(means, axis=1)


def _labelled(chart: Chart) -> bool:
    """Numbers along an axis make a scale, and belong to no one mark."""
    numbered = sum(bool(readings_of(row.label or "")) for row in chart.rows) > len(chart.rows) / 2
    return chart.kind in ONE_EACH and not (chart.histogram or numbered)


def _chances(chart: Chart, ties: Ties) -> tuple[list[float], list[float]]:
    """How far the linker agrees with each label and with each series' name, from 0 to 1."""

    def chances(names: Sequence[str | None], scores: Floats) -> list[float]:
        found = ((own, _columns(name, ties.texts)) for name, own in zip(names, scores, strict=True))
        return [min(float(np.exp(own[at]).sum()), 1) for own, at in found if at]

    labels = chances([row.label for row in chart.rows], ties.labels) if _labelled(chart) else []
    return labels, chances(*_by_series(chart, ties))


def _assigned(
    names: Sequence[str | None], scores: Floats, texts: Sequence[str], once: bool
) -> list[str | None]:
    """With `once`, no text names two. A name stays unless other words take its place."""
    own = [_columns(name, texts) for name in names]
    scores = scores.copy()
    for row, columns in zip(scores, own, strict=True):
        row[columns] += LOYALTY
    wide = np.column_stack([scores, *[scores[:, -1]] * len(names)])
    best = linear_sum_assignment(wide, maximize=True)[1] if once else scores.argmax(axis=1)
    return [
        texts[i]
        if columns and i not in columns and i < len(texts) and NAME.search(texts[i])
        else name
        for name, columns, i in zip(names, own, best.tolist(), strict=True)
    ]


def unlikely_names(charts: Sequence[Chart], ties: Sequence[Ties | None]) -> Evidence:
    found = [_chances(chart, own) for chart, own in zip(charts, ties, strict=True) if own]
    evidence = {"unlinked": float(not found)}
    for i, tie in enumerate(("LABELS", "SERIES")):
        doubted = 1 - np.array([chance for both in found for chance in both[i]] or [1])
        evidence[f"UNLIKELY {tie}"] = 3 * doubted.mean()
        evidence[f"UNLIKELY {tie}, AT WORST"] = -np.log(1.01 - doubted.max()).clip(max=0) / 2
    return told(evidence)


def with_linked_names(outcome: Outcome, ties: Ties | None) -> Outcome:
    if not ties:
        return outcome
    chart = outcome.chart
    names, scores = _by_series(chart, ties)
    chosen = _assigned(names, scores, ties.texts, once=True) if chart.kind != "pie" else names
    series = dict(zip(names, chosen if len(set(chosen)) == len(names) else names, strict=True))
    labels = [row.label for row in chart.rows]
    if _labelled(chart):
        labels = _assigned(labels, ties.labels, ties.texts, once=chart.kind == "pie")
    rows = (
        replace(row, series=series[row.series], label=label)
        for row, label in zip(chart.rows, labels, strict=True)
    )
    return replace(outcome, chart=replace(chart, rows=tuple(rows)))
