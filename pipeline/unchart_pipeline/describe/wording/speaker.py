"""The phrases that sentences about one chart are made of: values, and where they are."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache

from unchart_pipeline.describe.places import (
    BIN,
    FEW_YEARS,
    NUMERIC,
    SAME_PLACE,
    X_SLACK,
    YEAR,
    YEAR_SLACK,
    Places,
)
from unchart_pipeline.describe.spoken import are_years
from unchart_pipeline.describe.texts import sounds_like_unit
from unchart_pipeline.describe.wording.amounts import amount, number
from unchart_pipeline.describe.words import capitalised, unique
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Chart, Row
from unchart_pipeline.rounding import roundest
from unchart_pipeline.tables import measures_of
from unchart_pipeline.tables.calendar import day_at, plain
from unchart_pipeline.tables.labels import TIME_TITLE
from unchart_pipeline.tables.stated import PERCENT, axis_unit

MIN_HIDDEN = 1  # in the chart's unit; "about 0" for more than this is heard as none
MAX_UNIT_ALONE = 12  # characters; so short a unit says which axis is meant
CLAUSE = re.compile(r" (?:and|und|et|y|e) |[,;:] |[a-z][.?!]$|(?: \S+){5}")
SPAN = re.compile(r"\d (?:to|bis|à|a) \d")  # which would run into "from … to …"
BAND = re.compile(r"\d%? ?(?:[-–]|to) ?\D?\d|\+$")
SHORT_YEAR = re.compile(r"['’]?\d\d")
DOLLARS = re.compile(r"(?:U\.?S\.? ?)?(?:dollars|\$)", re.IGNORECASE)
LAST_BRACKET = re.compile(r"(?<=\S) ?[(\[]([^()\[\]]+)[)\]]$")


@dataclass(frozen=True)
class Speaker:
    language: Language
    chart: Chart
    places: Places
    with_series: bool
    """Whether a value needs its series' name."""
    year_titles: frozenset[str | None]
    """Those of the value axes that show years."""
    terse: bool = False
    """Whether to leave out the axis's title and such other words as the opening has."""
    by_label: bool = False
    """Whether rows go by their labels, whatever the axis is."""

    @classmethod
    def of(cls, chart: Chart, language: Language) -> "Speaker":
        years = frozenset(measure.title for measure in measures_of(chart) if are_years(measure))
        several = len({row.series for row in chart.rows}) > 1
        return cls(language, chart, Places.of(chart), several, years)

    def about(self, text: str) -> str:
        return self.language.say("about {amount}", amount=text)

    def amount(self, row: Row, *, bare: bool = False) -> str:
        if row.value_title in self.year_titles:
            return str(round(row.value))
        return amount(self.language, row.value, row.unit, bare=bare)

    def value(self, row: Row) -> str:
        if bound := self._bound(row):
            return self.language.say("under {amount}", amount=self.amount(bound))
        return self.about(self.amount(row)) if row.basis == "measured" else self.amount(row)

    def ends(self, first: Row, last: Row) -> dict[str, str]:
        """`about 3` and `8 kg`: one "about", and a unit of words only once."""
        if self._bound(first) or self._bound(last):
            return {"start": self.value(first), "end": self.value(last)}
        start = self.amount(first, bare=first.unit == last.unit)
        measured = "measured" in (first.basis, last.basis)
        return {"start": self.about(start) if measured else start, "end": self.amount(last)}

    def _bound(self, row: Row) -> Row | None:
        """For a value that a wide scale hides in its axis. A line over time seldom starts at 0."""
        if row.value or row.basis != "measured" or not self.places.in_time:
            return None
        line = [other for other in self.chart.rows if other.series == row.series]
        doubt = max((other.uncertainty for other in line if not other.value), default=0)
        if doubt < MIN_HIDDEN or any(other.value < 0 for other in line):
            return None
        step = 10 ** math.floor(math.log10(doubt))
        return replace(row, value=math.ceil(doubt / step) * step)

    def part_ends(self, row: Row, low: float, high: float) -> dict[str, str]:
        return self.ends(replace(row, value=low), replace(row, value=high))

    def level(self, rows: Sequence[Row]) -> str:
        low, high = (pick(rows, key=lambda row: row.value) for pick in (min, max))
        if low.value == high.value:
            return self.value(max(rows, key=lambda row: row.basis == "measured"))
        return self.language.say("{start} to {end}", **self.ends(low, high))

    def point(self, row: Row) -> str:
        """`48% for Dogs`, `9 for B (Men)`, `5 for Men in 2020`."""
        series = row.series if self.with_series else None
        if series and self._by_name and self.name(row):
            flat = LAST_BRACKET.sub(r", \1", series)
            return f"{self.placed(self.value(row), row)} ({flat})"
        text = self.value(row)
        if not (series or row.label) and self.chart.kind == "pie" and self._has_labels:
            return self.language.say("{value} for a slice with no label", value=text)
        return self.placed(self.belonging(text, [series]) if series else text, row)

    def points(self, rows: Sequence[Row]) -> list[str]:
        """The axis is named once."""
        return [(replace(self, terse=True) if i else self).point(r) for i, r in enumerate(rows)]

    def placed(self, text: str, *rows: Row) -> str:
        return self.joined(text, self.at(*rows))

    def belonging(self, text: str, names: Sequence[str]) -> str:
        return self.joined(text, self._for(names)) if names else text

    def joined(self, text: str, place: str) -> str:
        return f"{text} {place}" if place else text

    def set_off(self, name: str) -> str:
        """A name that would blur into the sentence, as a number or a clause does, is quoted."""
        runs_on = CLAUSE.search(name) or (NUMERIC.fullmatch(name) and not YEAR.fullmatch(name))
        runs_on = runs_on or (name.count(" ") > 1 and name in self._answers)
        return self.language.quoted(name) if runs_on else name

    def after(self, place: str, finding: str) -> str:
        if not place:
            return finding
        slots = {"finding": finding, "Finding": capitalised(finding)}
        return self.language.say("{place}, {finding}", place=place, **slots)

    def led(self, name: str, finding: str) -> str:
        return led(name, finding, self.language)

    def names(self, rows: Sequence[Row]) -> list[str]:
        """For a list, in which no two places of one series should sound the same."""
        names = [self.name(row) for row in rows]
        distinct = len(set(zip((row.series for row in rows), names, strict=True))) == len(rows)
        if distinct or self.chart.kind == "scatter":
            return names
        return [self.name(row, finely=True) for row in rows]

    def name(self, row: Row, *, finely: bool = False) -> str:
        if self._by_name:
            return self._label(row)
        if self.places.scale == "numbers":
            return self._x(row.x or 0, finely)
        if row.period == "year" and row.date and SHORT_YEAR.fullmatch(row.label or ""):
            return row.date[:4]
        printed = self.places.labelled and row.period not in ("month", "day")
        return self._label(row) if printed else self._time(row, finely)

    def at(self, *rows: Row) -> str:
        """`for Dogs and Cats`, `in 2020`, `where Age is about 54`; empty for nameless rows."""
        say, names = self.language.say, unique(map(self.name, rows))
        if not names:
            return ""
        text = self.language.listed(names)
        if self._by_name:
            numeric = all(NUMERIC.fullmatch(row.label or "") for row in rows)
            if all(map(YEAR.fullmatch, names)) and TIME_TITLE.fullmatch(plain(self.axis or "")):
                return say("in {year}", year=text) if not self.by_label else self._for(names)
            bands = numeric and all(BAND.search(row.label or "") for row in rows)
            if bands and self.axis and not self.by_label:  # `for Ages 13-25`
                axis = without_unit(self.axis, place_unit(self.axis))
                return say("for {name}", name=text if self.terse else f"{axis} {text}")
            if numeric and self.axis and not self.by_label:
                if len(self.axis) == 1:
                    return say("for {name}", name=f"{self.axis} = {text}")
                if not self.terse:
                    return say("where {axis} is {number}", axis=self.axis, number=text)
                if self.chart.kind == "scatter":
                    return say("at {number}", number=text)
            return self._for(names)
        if self.places.scale == "numbers":
            names = (*names[:-1], self._x(rows[-1].x or 0, unit=True))
            text = self.language.listed(names)
            text = text if self.places.labelled and rows[0].label else self.about(text)
            if self._needs_no_axis:
                return say("at {number}", number=text)
            return say("where {axis} is {number}", axis=self.axis or "x", number=text)
        text = self.language.listed(
            [self.language.quoted(n) if SPAN.search(n) else n for n in names]
        )
        if not (self.places.labelled or all(map(self._is_whole_year, rows))):
            return say("around {time}", time=text)
        if all(map(YEAR.fullmatch, names)):
            return say("in {year}", year=text)
        if rows[0].period == "day":
            return say("on {day}", day=text)
        return (
            say("in {month}", month=text)
            if rows[0].period == "month"
            else say("in {period}", period=text)
        )

    def between(self, first: Row, last: Row) -> str:
        """`between 1990 and 2020`, `where Age is between about 40 and 50`."""
        say, start, end = self.language.say, self.name(first), self.name(last)
        if start == end or not (start and end):
            return self.at(first) if start == end else ""
        if self.places.scale == "numbers":
            if self._needs_no_axis:
                return say("between {start} and {end}", **self.x_ends(first, last))
            ends = self.x_ends(first, last)
            return say("where {axis} is between {start} and {end}", axis=self.axis or "x", **ends)
        if YEAR.fullmatch(start) and YEAR.fullmatch(end):
            return say("between {year} and {later_year}", year=start, later_year=end)
        return say("between {start} and {end}", start=start, end=end)

    def over(self, first: Row, last: Row) -> str:
        """The same for the whole of a course: `as Age goes from 20 to 80`."""
        if self.places.scale != "numbers" or self.places.same(first, last):
            return self.between(first, last)
        return self.language.say(
            "as {axis} goes from {start} to {end}",
            axis=self.axis or "x",
            **self.x_ends(first, last),
        )

    def x_ends(self, first: Row, last: Row) -> dict[str, str]:
        return {"start": self._roughly(self.name(first)), "end": self._x(last.x or 0, unit=True)}

    @property
    def axis(self) -> str | None:
        """The title of the axis of x, without the unit that its numbers are given in."""
        return without_unit(self._axis_title, self._x_unit) if self._axis_title else None

    @property
    def _has_labels(self) -> bool:
        return any(row.label for row in self.chart.rows)

    @cached_property
    def _answers(self) -> set[str]:
        """The labels, where several are clauses. They are then quoted alike."""
        labels = {row.label for row in self.chart.rows if row.label}
        clauses = sum(bool(CLAUSE.search(label)) for label in labels)
        return labels if clauses and 4 * clauses >= len(labels) else set()

    @property
    def _axis_title(self) -> str | None:
        return self.places.dimension.title

    @property
    def _x_unit(self) -> str | None:
        if self.places.scale != "numbers":
            return None
        return place_unit(self._axis_title) or self.places.sign

    @property
    def _needs_no_axis(self) -> bool:
        unit = self._x_unit if not self.places.sign else place_unit(self._axis_title)
        return self.terse or 0 < len(unit or "") <= MAX_UNIT_ALONE

    @property
    def _by_name(self) -> bool:
        return self.by_label or self.places.scale == "categories"

    def _for(self, names: Sequence[str]) -> str:
        return self.language.say(
            "for {name}", name=self.language.listed([*map(self.set_off, names)])
        )

    def _roughly(self, text: str) -> str:
        return text if self.places.labelled else self.about(text)

    def _label(self, row: Row) -> str:
        label = row.label or ""
        if self.chart.histogram and (edges := BIN.fullmatch(label)):
            # A screen reader may say a hyphen as "minus".
            start, end = map(self.edge, edges.groups())
            label = self.language.say("{start} to {end}", start=start, end=end)
        if label and row.group and self.places.in_time:
            return f"{label} {row.group}"
        return f"{label} ({row.group})" if label and row.group else label or row.group or ""

    def edge(self, text: str) -> str:
        """One end of a histogram's bin. Where a comma may be a decimal one, it stays as printed."""
        text = text.replace("-", "−")
        if not re.fullmatch(r"−?\d*\.(?:\d\d?|\d{4,})|−?0\.\d+", text):
            return text
        return self.language.number(Decimal(text.replace("−", "-")))

    def _x(self, x: float, finely: bool = False, unit: bool = False) -> str:
        slack = (X_SLACK / 4 if finely else SAME_PLACE) * self.places.extent
        if not self.places.labelled:
            on_axis = abs(x) <= 1.5 * slack and not self.places.crowded_at_zero
            x = 0 if on_axis else roundest(x, min(slack, abs(x) / 20))
        if not self._x_unit and self.places.may_be_years and self.places.extent >= FEW_YEARS:
            return str(round(x))  # which is right whether it is a year or not
        if self._x_unit:
            return amount(self.language, x, self._x_unit, bare=not unit)
        return number(self.language, x)

    def _is_whole_year(self, row: Row) -> bool:
        return self.places.by_year and abs((row.x or 0) - round(row.x or 0)) <= YEAR_SLACK

    def _time(self, row: Row, finely: bool) -> str:
        if not self.places.labelled and row.x is not None:
            if finely or self.places.within_years:
                if row.period == "year":
                    return self.language.month(day_at(row.x))
            elif self.places.by_year:
                return str(round(row.x))
            if not row.date:
                return self.language.month(day_at(row.x))
        if not row.date:
            return self._label(row)
        day = date.fromisoformat(row.date[:10])
        too_fine = not (self.places.labelled or finely) and self.places.extent > 1
        by_day = row.period == "day" and not too_fine
        return self.language.day(day) if by_day else self.language.month(day)


def led(name: str, finding: str, language: Language) -> str:
    """`Men: values rise from 3 to 9`"""
    name = language.quoted(name) if ":" in name else name
    # Translators: write {Finding} where a sentence after a colon takes a capital.
    return language.say(
        "{name}: {finding}", name=name, finding=finding, Finding=capitalised(finding)
    )


@lru_cache(maxsize=100)
def place_unit(title: str | None) -> str | None:
    unit = axis_unit(title)
    return unit if unit and unit != title and sounds_like_unit(unit) else None


def without_unit(title: str, unit: str | None) -> str:
    """`Time` for `Time (in ms)`, where the brackets hold nothing that the unit does not."""
    found = LAST_BRACKET.search(title)
    return title[: found.start()] if found and is_unit(found[1], unit) else title


def is_unit(text: str, unit: str | None) -> bool:
    """Whether the text says no more than the unit does."""

    def stems(text: str) -> set[str]:
        words = re.findall(r"\w+|[^\w\s,.]", plain(DOLLARS.sub("$", PERCENT.sub("%", text))))
        return {word.removesuffix("s") for word in words} - {"in", "of", "en", "em"}

    return bool(unit) and stems(text) <= stems(unit or "")
