"""Where a row is: its category, period or x, as a name and as a phrase."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from unchart_pipeline.describe.quantities import number
from unchart_pipeline.describe.words import listed, quoted, unique
from unchart_pipeline.result import Chart, Row

MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
LIKELY_YEARS = (1700, 2100)  # on an axis whose title does not say that it is of years
YEAR_SLACK = 0.1  # years; a point measured this near a whole year is at that year
MAX_YEARS_BY_MONTH = 12  # over a longer axis, pixels do not tell the month
MAX_YEARS_BY_DAY = 0.5
X_DIGITS = 3  # of the range of x: about what a chart's pixels tell apart

TIME_TITLE = re.compile(r"\b(years?|dates?|periods?|quarters?|months?|decades?)\b", re.IGNORECASE)
NUMERIC = re.compile(r"[<>≤≥]? ?[-−$€£]?[\d.,]+[%+]?(?: ?(?:[-–]|to) ?[-−$€£]?[\d.,]+%?)?")
CLAUSE = re.compile(r" and |[,;:] |[a-z][.?!]$|(?: \S+){5}")
PERIOD = re.compile(
    r"(?:(?:[QH](?P<part>[1-4])|(?P<month>[A-Z][a-z]{2,8})\.?)[ ,-]*)?"
    r"(?:(?:FY ?)?(?:(?P<year>[12]\d{3})|['’](?P<short>\d\d))(?:s|[-–/]\d{2,4})?)?"
    r"(?: ?[QH](?P<part_after>[1-4]))?\**"
)


@dataclass(frozen=True)
class Places:
    """How one chart's rows are told apart along its axis of categories or of x."""

    scale: Literal["categories", "periods", "years", "months", "days", "numbers"]
    title: str | None
    digits: int = X_DIGITS

    @classmethod
    def of(cls, chart: Chart) -> "Places":
        title = position_title(chart)
        xs = [row.x for row in chart.rows if row.x is not None]
        # A scatter plot's labels name its points; other charts' labels are their axis.
        labelled = chart.kind != "scatter" and all(row.label for row in chart.rows)
        if labelled or not xs or len(xs) < len(chart.rows):
            in_time = not chart.histogram and _are_periods(chart.rows, title)
            return cls("periods" if in_time else "categories", title)
        extent = max(xs) - min(xs)
        if all(row.date for row in chart.rows):
            if extent > MAX_YEARS_BY_MONTH or all(map(_is_whole_year, xs)):
                return cls("years", title)
            return cls("months" if extent > MAX_YEARS_BY_DAY else "days", title)
        if _are_years(xs, title):
            return cls("years", title)
        shared_digits = math.ceil(math.log10(max(map(abs, xs)) / extent)) if extent else 1
        return cls("numbers", title, X_DIGITS + max(shared_digits, 0))

    @property
    def continuous(self) -> bool:
        return self.scale not in ("categories", "periods")

    def ordered(self, rows: Sequence[Row]) -> list[Row]:
        """From early to late, or from low x to high; categories stay as printed."""
        if self.continuous:
            return sorted(rows, key=lambda row: row.x or 0)
        if self.scale == "periods" and all(_period(row)[0] for row in rows):
            return sorted(rows, key=_period)
        return list(rows)

    def name(self, row: Row) -> str:
        if not self.continuous or row.x is None:
            if row.label and row.group:
                return f"{row.label} ({row.group})"
            return row.label or row.group or ""
        if self.scale == "numbers":
            return number(row.x, self.digits)
        if self.scale == "years" or not row.date:
            within = row.date and not _is_whole_year(row.x)
            return str(math.floor(row.x) if within else round(row.x))
        year, month, day = (int(part) for part in [*row.date[:10].split("-"), "1", "1"][:3])
        return f"{f'{day} ' if self.scale == 'days' else ''}{MONTHS[month - 1]} {year}"

    def at(self, *rows: Row) -> str:
        """` for Dogs and Cats`, ` in 2020`, ` where Age is near 54`; empty for nameless rows."""
        names = unique(self.name(row) for row in rows)
        if not names:
            return ""
        text = listed(names)
        if self.scale == "numbers":
            return f" where {self.title or 'x'} is near {text}"
        if self.continuous:
            exact = self.scale == "years" and all(_is_whole_year(row.x or 0) for row in rows)
            return f" {'in' if exact else 'around'} {text}"
        if self.scale == "periods":
            return f" in {text}"
        if self.title and all(NUMERIC.fullmatch(name) for name in names):
            return f" where {self.title} is {text}"
        return f" for {listed([quoted(name) if _runs_on(name) else name for name in names])}"

    def between(self, first: Row, last: Row) -> str:
        """` between 1990 and 2020`, ` where Age is between 40 and 50`."""
        start, end = self.name(first), self.name(last)
        if start == end or not (start and end):
            return self.at(first) if start == end else ""
        if self.scale == "numbers":
            return f" where {self.title or 'x'} is between about {start} and {end}"
        return f" between {start} and {end}"


def position_title(chart: Chart) -> str | None:
    return chart.y_title if chart.orientation == "horizontal" else chart.x_title


def value_title(chart: Chart) -> str | None:
    return chart.x_title if chart.orientation == "horizontal" else chart.y_title


def _runs_on(name: str) -> bool:
    """Whether a name would blur into the sentence around it, as a number or a clause does."""
    return bool(NUMERIC.fullmatch(name) or CLAUSE.search(name))


def _is_whole_year(x: float) -> bool:
    return abs(x - round(x)) <= YEAR_SLACK


def _are_years(xs: Sequence[float], title: str | None) -> bool:
    if title:
        return bool(TIME_TITLE.search(title)) and min(xs) >= 1000 and max(xs) < 3000
    return LIKELY_YEARS[0] <= min(xs) and max(xs) <= LIKELY_YEARS[1]


def _period(row: Row) -> tuple[int, int]:
    """The year and the month or quarter that a row's label names; 0 for each that it does not."""
    match = PERIOD.fullmatch(" ".join(filter(None, (row.label, row.group))))
    if not match:
        return 0, 0
    part = int(match["part"] or match["part_after"] or 0)
    if match["month"]:
        part = next((i for i, name in enumerate(MONTHS, 1) if name.startswith(match["month"])), 0)
        if not part:
            return 0, 0
    if match["short"]:  # only the order matters, so any pivot within living memory will do
        return 1950 + (int(match["short"]) - 50) % 100, part
    return int(match["year"] or 0), part


def _are_periods(rows: Sequence[Row], title: str | None) -> bool:
    periods = list({(row.group, row.label): _period(row) for row in rows}.values())
    if len(periods) < 2 or len(set(periods)) < len(periods):
        return False
    if all(year for year, _ in periods):
        return _are_years([year for year, _ in periods], None) and (
            not title or bool(TIME_TITLE.search(title)) or not re.search(r"[($€£]", title)
        )
    # Months or quarters without years are in order only if they are printed so.
    in_order = sum(later < earlier for earlier, later in pairwise(periods)) <= 1
    return in_order and all(part and not year for year, part in periods)
