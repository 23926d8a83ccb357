"""Gives nameless lines the names that lines of their colours have in another panel."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.doubts import Code
from unchart_pipeline.extract.appearance import Appearance, distances, ink_along
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.outcome import Outcome
from unchart_pipeline.extract.printed import nearest_pairs
from unchart_pipeline.result import NAMELESS, Chart

SAME_INK = 1.0  # appearance distance


def with_namesakes(
    panels: Sequence[Panel], read: Sequence[Sequence[Outcome]]
) -> list[list[Outcome]]:
    """Small multiples often name their lines in the first panel alone."""
    if len(read) < 2:
        return [list(own) for own in read]
    inks = [_inks(panel, own[0].chart) for panel, own in zip(panels, read, strict=True)]
    named = {name: ink for own in inks for name, ink in own.items() if not NAMELESS.fullmatch(name)}
    return [[_named(own[0], seen, named), *own[1:]] for own, seen in zip(read, inks, strict=True)]


def _inks(panel: Panel, chart: Chart) -> dict[str, Appearance]:
    points: dict[str, list[tuple[float, float]]] = {}
    for row in chart.rows if chart.kind == "line" else ():
        if row.series and row.box:
            points.setdefault(row.series, []).append(row.box.centre)
    reach = 1.5 * panel.found.pixel
    return {
        name: ink_along(panel.picture, np.array(own), reach, panel.paper, None)
        for name, own in points.items()
    }


def _named(outcome: Outcome, inks: dict[str, Appearance], named: dict[str, Appearance]) -> Outcome:
    nameless, spare = list(filter(NAMELESS.fullmatch, inks)), [n for n in named if n not in inks]
    if not nameless or not spare:
        return outcome
    costs = distances([inks[name] for name in nameless], [named[name] for name in spare])
    names = {nameless[i]: spare[j] for i, j in nearest_pairs(costs, SAME_INK)}
    rows = (
        replace(row, series=names.get(row.series or "", row.series)) for row in outcome.chart.rows
    )
    whole = len(names) == len(nameless)
    doubts = (d for d in outcome.doubts if not (whole and d.code is Code.UNNAMED_SERIES))
    return Outcome(replace(outcome.chart, rows=tuple(rows)), tuple(doubts))
