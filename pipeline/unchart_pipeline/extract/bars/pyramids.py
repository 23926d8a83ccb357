"""Joins the two halves of a pyramid that has its labels down the middle."""

from collections.abc import Sequence
from dataclasses import replace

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
        if _are_back_to_back(left, right) and len({*names} - {None}) == 2 and _are_halves(*halves):
            named = zip(halves, names, strict=True)
            rows = (replace(row, series=name) for half, name in named for row in half.rows)
            whole[-1] = replace(halves[0], title=None, rows=tuple(rows))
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


def _are_back_to_back(left: Panel, right: Panel) -> bool:
    scales = left.x.scale, right.x.scale
    level = left.plot.overlap(right.plot, 1) > 0.8 * left.plot.height
    return level and [scale and scale.rises for scale in scales] == [False, True]


def _are_halves(*halves: Chart) -> bool:
    return all(
        half.orientation == "horizontal" and not any(row.series for row in half.rows)
        for half in halves
    )
