"""Joins the two halves of a pyramid that has its labels down the middle."""

from collections.abc import Sequence
from dataclasses import replace

from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.result import Chart


def halves_joined(panels: Sequence[Panel], charts: Sequence[Chart]) -> list[Chart]:
    """Each half's title names its series."""
    if len(panels) != len(charts):
        return list(charts)
    whole = list(charts[:1])
    for left, right, chart in zip(panels, panels[1:], charts[1:], strict=False):
        first = whole[-1]
        if _are_back_to_back(left, right) and _are_halves(first, chart):
            rows = (replace(row, series=half.title) for half in (first, chart) for row in half.rows)
            whole[-1] = replace(first, title=None, rows=tuple(rows))
        else:
            whole.append(chart)
    return whole


def _are_back_to_back(left: Panel, right: Panel) -> bool:
    scales = left.x.scale, right.x.scale
    level = left.plot.overlap(right.plot, 1) > 0.8 * left.plot.height
    return level and [scale and scale.rises for scale in scales] == [False, True]


def _are_halves(*halves: Chart) -> bool:
    return halves[0].title != halves[1].title and all(
        half.orientation == "horizontal" and half.title and not any(row.series for row in half.rows)
        for half in halves
    )
