"""Where a chart's rows are along its axis of categories or of x, and in what order."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Literal

from unchart_pipeline.result import Chart, Period, Row
from unchart_pipeline.tables.calendar import Time
from unchart_pipeline.tables.measures import place_title
from unchart_pipeline.tables.times import is_labelled, place_times, xs_of

Scale = Literal["time", "numbers", "categories"]
Place = tuple[str | None, str | None, float | None, str | None]


@dataclass(frozen=True)
class Dimension:
    """Its methods take any row of the chart, also with its numbers changed."""

    scale: Scale
    title: str | None
    period: Period | None
    """How long most times last; None for times such as "March" or "1990s", which have no date."""
    continuous: bool
    """Whether rows are told apart by x, and not by their labels."""
    positions: Mapping[Place, float]

    def position(self, row: Row) -> float:
        """The decimal year, x, or a category's rank from 0. Bare months count years from 0."""
        return self.positions[place_of(row)]

    def ordered(self, rows: Iterable[Row]) -> list[Row]:
        """From early to late, from low x to high, or as printed."""
        return sorted(rows, key=self.position)


def place_of(row: Row) -> Place:
    return row.group, row.label, row.x, row.date


def dimension_of(chart: Chart) -> Dimension:
    """It is time only if every row has one: years and a "Total" are categories."""
    rows, title = chart.rows, place_title(chart)
    places = [place_of(row) for row in rows]
    xs = xs_of(chart)
    continuous = bool(xs) and not is_labelled(chart)
    times = [time for time in place_times(chart) if time]
    if rows and len(times) == len(rows) and _tell_apart(rows, times, continuous):
        years = xs if continuous else [time.position for time in times]
        period = mode(time.period for time in times)
        return Dimension("time", title, period, continuous, dict(zip(places, years, strict=True)))
    if continuous or (xs and _on_one_scale(rows, xs)):
        return Dimension("numbers", title, None, continuous, dict(zip(places, xs, strict=True)))
    ranks = {name: rank for rank, name in enumerate(_printed_order(chart))}
    return Dimension("categories", title, None, False, {p: ranks[p[:2]] for p in places})


def _tell_apart(rows: Sequence[Row], times: Sequence[Time], continuous: bool) -> bool:
    """Not where years come again under each of several groups, or months with no year."""
    places = {(row.series, place_of(row)) for row in rows}
    moments = {(row.series, time.position) for row, time in zip(rows, times, strict=True)}
    return continuous or len(moments) == len(places)


def _on_one_scale(rows: Sequence[Row], xs: Sequence[float]) -> bool:
    """Not so for `1 Mo, 6 Mo, 2 Yr`, whose numbers are in different units."""
    at = {row.label or "": x for row, x in zip(rows, xs, strict=True)}
    words = {"".join(filter(str.isalpha, label)) for label in at}
    in_order = list(at.values()) in (sorted(at.values()), sorted(at.values(), reverse=True))
    return len(set(at.values())) == len(at) and (len(words) == 1 or in_order)


def _printed_order(chart: Chart) -> list[tuple[str | None, str | None]]:
    """One order that keeps each series' own, though a series may lack some categories. Where that
    leaves a choice, the marks' places in the picture decide."""
    way = 1 if chart.orientation == "horizontal" else 0
    boxed = chart.kind not in ("pie", "radar") and all(row.box for row in chart.rows)
    spots: dict[tuple[str | None, str | None], float] = {}
    own: dict[str | None, dict[tuple[str | None, str | None], None]] = {}
    for index, row in enumerate(chart.rows):
        spots.setdefault(
            (row.group, row.label), row.box.centre[way] if boxed and row.box else index
        )
        own.setdefault(row.series, {})[row.group, row.label] = None
    queues = [(deque(names), names) for names in own.values()]
    order = []
    while queues := [(queue, names) for queue, names in queues if queue]:
        heads = list(dict.fromkeys(queue[0] for queue, _ in queues))
        free = [h for h in heads if all(q[0] == h or h not in names for q, names in queues)]
        order.append(min(free or heads[:1], key=spots.__getitem__))
        for queue, names in queues:
            if order[-1] in names:
                queue.remove(order[-1])
    return order
