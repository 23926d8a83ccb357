"""How a chart's rows are told apart along its axis of categories or of x."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from unchart_pipeline.result import Chart, Row
from unchart_pipeline.tables import Dimension, dimension_of
from unchart_pipeline.tables.calendar import plain
from unchart_pipeline.tables.dimensions import place_of
from unchart_pipeline.tables.labels import LIKELY_YEARS, TIME_TITLE

SAME_PLACE = 0.01  # of the axis; lines that end nearer to each other end together
X_SLACK = 0.004  # of the axis: about what a chart's pixels tell apart
YEAR_SLACK = 0.1  # years; a point measured this near a whole year is at that year
MAX_YEARS_BY_MONTH = 12  # over a longer axis, a finding needs no month
FEW_YEARS = 5  # over more, whole numbers place a point well enough
MONTHS = 12
NUMERIC = re.compile(r"[<>≤≥]? ?[-−$€£]?[\d.,]+[%+]?(?: ?(?:[-–]|to) ?[-−$€£]?[\d.,]+%?)?")
YEAR = re.compile(r"[12]\d{3}")
BIN = re.compile(r"([-−]?[\d,]*\.?\d+) ?(?:[-–]|to) ?([-−]?[\d,]*\.?\d+)")


@dataclass(frozen=True)
class Places:
    scale: Literal["categories", "time", "numbers"]
    dimension: Dimension
    continuous: bool
    """Whether every row has an x that says where it is."""
    extent: float
    """Of those."""
    may_be_years: bool
    by_year: bool
    """Whether a measured time is told by its year alone."""
    crowded_at_zero: bool
    """Whether many lie next to zero, and none below it, as on a log axis."""
    within_years: bool
    """Whether there are many points in each of a few years, so that a year would not place one."""
    sign: str | None
    """The `%` or currency sign that every printed place has."""

    @classmethod
    def of(cls, chart: Chart) -> "Places":
        dimension = _as_printed(dimension_of(chart), chart)
        xs = [row.x for row in chart.rows if row.x is not None]
        scale = dimension.scale
        if scale == "numbers" and not dimension.continuous:
            numeric = all(NUMERIC.fullmatch(row.label or "") for row in chart.rows)
            scale = "numbers" if numeric and chart.kind in ("line", "area") else "categories"
        if scale == "numbers" and dimension.continuous and _are_years(xs, dimension.title, chart):
            scale = "time"
        continuous = scale != "categories" and len(xs) == len(chart.rows)
        extent = max(xs) - min(xs) if continuous else 0
        years = 2 * sum(LIKELY_YEARS[0] <= x <= LIKELY_YEARS[1] for x in xs) > len(xs)
        years = years and min(xs) >= LIKELY_YEARS[0]
        yearly = extent > 1 and all(abs(x - round(x)) <= YEAR_SLACK for x in xs)
        by_year = yearly or dimension.period == "year" or extent > MAX_YEARS_BY_MONTH
        within = 1 < extent <= FEW_YEARS and len(set(xs)) > MONTHS * extent / 2
        by_year = by_year and not within
        small = {x for x in xs if 0 < x <= 5 * X_SLACK * extent}
        crowded = bool(xs) and min(xs) > 0 and len(small) > len(set(xs)) / 5
        labels = [row.label for row in chart.rows if row.label]
        sign = next((s for s in "%$€£" if labels and all(s in label for label in labels)), None)
        return cls(scale, dimension, continuous, extent, years, by_year, crowded, within, sign)

    @property
    def in_time(self) -> bool:
        return self.scale == "time"

    @property
    def labelled(self) -> bool:
        """Whether the places are printed, and so exact."""
        return not self.dimension.continuous

    def ordered(self, rows: Iterable[Row]) -> list[Row]:
        return self.dimension.ordered(rows)

    def same(self, row: Row, other: Row) -> bool:
        if self.labelled or row.x is None or other.x is None:
            dated = row.date == other.date or not self.in_time  # else the date is the series'
            return dated and (row.group, row.label) == (other.group, other.label)
        return abs(row.x - other.x) <= SAME_PLACE * self.extent


def _are_years(xs: list[float], title: str | None, chart: Chart) -> bool:
    """A line whose period cannot be told has no dates, though its axis is one of years."""
    likely = all(LIKELY_YEARS[0] <= x <= LIKELY_YEARS[1] for x in xs)
    timed = not title or bool(TIME_TITLE.fullmatch(plain(title)))
    return chart.kind in ("line", "area") and likely and timed and len(xs) > 2


def _as_printed(dimension: Dimension, chart: Chart) -> Dimension:
    """Labels whose numbers are printed out of order are no scale: `2017`, `2017¹`, `2018`."""
    if dimension.scale != "numbers" or dimension.continuous or chart.kind not in ("line", "area"):
        return dimension
    spots = {place_of(row): row.box.centre[0] for row in chart.rows if row.box}
    if len(spots) < len(dimension.positions):
        return dimension
    places = sorted(spots, key=spots.__getitem__)
    numbers = [dimension.positions[place] for place in places]
    if sorted(numbers) in (numbers, numbers[::-1]):
        return dimension
    ranks = {place: float(rank) for rank, place in enumerate(places)}
    return replace(dimension, scale="categories", positions=ranks)
