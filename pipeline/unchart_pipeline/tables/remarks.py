"""Gives the texts that found no place in a table to the charts that they stand by."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart
from unchart_pipeline.tables.labels import A_YEAR, named_times
from unchart_pipeline.tables.measures import WITHOUT_VALUE_AXIS, value_titles
from unchart_pipeline.tables.stated import is_only_a_unit, tidy
from unchart_pipeline.tables.times import row_times

REACH = 0.25  # of the longer side of a chart's marks
CLEARLY = 1.5  # times as far from any other chart, for a remark to be about this one
OFF_CENTRE = 0.2  # of the marks' width, for a panel's title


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

    return [
        remark.text
        for remark in remarks
        if gap(own, remark) <= REACH * max(own.width, own.height)
        and all(gap(other, remark) > CLEARLY * gap(own, remark) for other in others)
    ]


def with_value_title(chart: Chart, near: Sequence[str]) -> Chart:
    """A text such as "£ millions" is the title of a lone value axis that has no other."""
    units = set(filter(is_only_a_unit, map(tidy, near)))
    one_axis = chart.kind not in WITHOUT_VALUE_AXIS and len({r.unit for r in chart.rows}) == 1
    if len(units) != 1 or not one_axis or any(value_titles(chart)):
        return chart
    if chart.orientation == "horizontal":
        return replace(chart, x_title=units.pop())
    return replace(chart, y_title=units.pop())


def with_times_as_titles(charts: tuple[Chart, ...], remarks: Sequence[Remark]) -> tuple[Chart, ...]:
    """Where each of several untitled panels has a year of its own over its middle."""
    if len(charts) < 2 or any(c.title or c.kind != charts[0].kind for c in charts):
        return charts
    titles = [_year_over(chart, remarks) for chart in charts]
    dated = any(time and time.start for chart in charts for time in row_times(chart))
    if dated or len(set(titles)) < len(titles) or not all(named_times(titles)):
        return charts
    return tuple(replace(chart, title=title) for chart, title in zip(charts, titles, strict=True))


def _year_over(chart: Chart, remarks: Sequence[Remark]) -> str | None:
    marks, values = _extent(chart), {f"{row.value:.0f}" for row in chart.rows}
    over = [
        remark
        for remark in remarks
        if marks
        and remark.box.centre[1] < marks.top
        and abs(remark.box.centre[0] - marks.centre[0]) < OFF_CENTRE * marks.width
        and A_YEAR.search(remark.text)
        and remark.text not in values
    ]
    return max(over, key=lambda remark: remark.box.bottom).text if over else None


def _extent(chart: Chart) -> Box | None:
    boxes = [row.box for row in chart.rows if row.box]
    return Box.union(boxes) if boxes else None
