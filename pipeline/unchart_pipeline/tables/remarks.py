"""Gives the texts that found no place in a table to the charts that they stand by."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart
from unchart_pipeline.tables.measures import WITHOUT_VALUE_AXIS, value_titles
from unchart_pipeline.tables.stated import heading_unit, is_only_a_unit, tidy
from unchart_pipeline.tables.units import split_unit

REACH = 0.25  # of the longer side of a chart's marks
CLEARLY = 1.5  # times as far from any other chart, for a remark to be about this one
NEARLY_ALL = 0.85


@dataclass(frozen=True)
class Remark:
    text: str
    box: Box


def beside(chart: Chart, charts: Sequence[Chart], remarks: Sequence[Remark]) -> list[str]:
    """The remarks near this chart, and clearly nearer than to any other. Units stand over a chart
    or left of it, so one between two charts is the right one's."""
    own = _extent(chart)
    others = [box for other in charts if other is not chart and (box := _extent(other))]
    if not own or any(own.shared_area(other) for other in others):
        return []

    def gap(marks: Box, remark: Remark) -> float:
        between = marks.right < remark.box.left < max(box.left for box in (own, *others))
        return math.inf if between else marks.gap(remark.box)

    near = [
        remark
        for remark in remarks
        if gap(own, remark) <= REACH * max(own.width, own.height)
        and all(gap(other, remark) > CLEARLY * gap(own, remark) for other in others)
    ]
    return [remark.text for remark in _without_outvoted(near, chart)]


def with_value_title(chart: Chart, near: Sequence[str]) -> Chart:
    """A text such as "£ millions" is the title of a lone value axis that has no other. The layout
    finds those at the end of a scale; this serves charts with no scale too."""
    units = set(filter(is_only_a_unit, map(tidy, near)))
    one_axis = chart.kind not in WITHOUT_VALUE_AXIS and len({r.unit for r in chart.rows}) == 1
    if len(units) != 1 or not one_axis or any(value_titles(chart)):
        return chart
    if chart.orientation == "horizontal":
        return replace(chart, x_title=units.pop())
    return replace(chart, y_title=units.pop())


def _without_outvoted(remarks: Sequence[Remark], chart: Chart) -> Sequence[Remark]:
    """Of several multipliers, one holds if nearly all the marks lie nearest to it."""
    rivals = [remark for remark in remarks if split_unit(heading_unit(remark.text)).exponent]
    if len(rivals) < 2:
        return remarks
    boxes = [row.box for row in chart.rows if row.box]
    votes = Counter(min(rivals, key=lambda remark: remark.box.gap(box)) for box in boxes)
    [(best, count)] = votes.most_common(1)
    outvoted = set(rivals) - {best} if count >= NEARLY_ALL * len(boxes) > 1 else set()
    return [remark for remark in remarks if remark not in outvoted]


def _extent(chart: Chart) -> Box | None:
    boxes = [row.box for row in chart.rows if row.box]
    return Box.union(boxes) if boxes else None
