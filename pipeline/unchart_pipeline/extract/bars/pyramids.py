"""Joins the two halves of a pyramid that has its labels down the middle."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.extract.layout.legends import NAME
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.result import Chart


def halves_joined(panels: Sequence[Panel], charts: Sequence[Chart]) -> list[Chart]:
    """The words over each half name its series."""
    if len(panels) != len(charts):
        return list(charts)
    whole = list(charts[:1])
    for left, right, chart in zip(panels, panels[1:], charts[1:], strict=False):
        halves = whole[-1], chart
        names = _heading(left), _heading(right)
        level = left.plot.overlap(right.plot, 1) > 0.8 * left.plot.height
        if level and len({*names} - {None}) == 2 and _are_halves(*halves):
            named = zip(halves, names, strict=True)
            rows = (replace(row, series=name) for half, name in named for row in half.rows)
            title = next((half.title for half in halves if half.title not in (*names, None)), None)
            whole[-1] = replace(halves[0], title=title, rows=tuple(rows))
        else:
            whole.append(chart)
    return whole


def _heading(half: Panel) -> str | None:
    plot = half.plot
    above = [
        text
        for text in half.found.texts
        if text.box.bottom < plot.top + text.height
        and text.box.overlap(plot, 0) > 0.5 * text.box.width
        and NAME.search(text.text)
    ]
    return max(above, key=lambda text: text.box.bottom).text.strip("| ") if above else None


def _are_halves(left: Chart, right: Chart) -> bool:
    """Whether they are single rows of lying bars that stand back to back."""
    rows = [*left.rows, *right.rows]
    lying = left.orientation == right.orientation == "horizontal"
    if not (lying and left.rows and right.rows) or any(row.series or not row.box for row in rows):
        return False
    spreads = [
        np.ptp([row.box.span(0) for row in half.rows if row.box], axis=0) for half in (left, right)
    ]
    return bool(spreads[0][1] < spreads[0][0] and spreads[1][0] < spreads[1][1])
