"""Points in time, and the names of months and weekdays."""

import unicodedata
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

from babel.dates import get_day_names, get_month_names

from unchart_pipeline.result import Period

LANGUAGES = ("en", "de", "fr", "es", "it", "pt")
SHORTEST_NAME = 3  # letters of a month or weekday
MONTHS_IN: dict[Period, int] = {"year": 12, "quarter": 3, "month": 1}


@dataclass(frozen=True)
class Time:
    position: float
    """For order and distance: the decimal year, counted from 0 where the year is not known."""
    start: date | None = None
    period: Period | None = None
    """Both None where the year or the length is not known, as of "March" and "1990s"."""

    @classmethod
    def of(cls, day: date, period: Period) -> "Time":
        """The period that holds this day."""
        if period != "day":
            day = date(day.year, day.month - (day.month - 1) % MONTHS_IN[period], 1)
        return cls(decimal_year(day), day, period)


def decimal_year(day: date) -> float:
    start = date(day.year, 1, 1)
    return day.year + (day - start).days / _days_of(day.year)


def day_at(year: float) -> date:
    return date(int(year), 1, 1) + timedelta(round(year % 1 * _days_of(int(year))))


def _days_of(year: int) -> int:
    return date(year, 12, 31).timetuple().tm_yday


def plain(text: str) -> str:
    """In lower case, without accents, and with one kind of dash, apostrophe and space."""
    text = unicodedata.normalize("NFKD", text.translate(str.maketrans("–—−‐’‘`´", "----''''")))
    return " ".join("".join(c for c in text if not unicodedata.combining(c)).casefold().split())


def month_of(word: str) -> int | None:
    """From 1, for a `plain` name or its beginning."""
    return _months().get(word)


def weekday_of(word: str) -> int | None:
    return _weekdays().get(word)


@cache
def _months() -> dict[str, int]:
    names = [pair for code in LANGUAGES for pair in get_month_names(locale=code).items()]
    return _by_beginning([*names, (1, "Jänner"), (3, "Mrz"), (3, "Maerz"), (9, "setiembre")])


@cache
def _weekdays() -> dict[str, int]:
    return _by_beginning([p for code in LANGUAGES for p in get_day_names(locale=code).items()])


def _by_beginning(names: list[tuple[int, str]]) -> dict[str, int]:
    meanings: dict[str, set[int]] = {}
    for number, name in names:
        word = plain(name)
        for end in range(SHORTEST_NAME, len(word) + 1):
            meanings.setdefault(word[:end], set()).add(number)
    return {word: min(numbers) for word, numbers in meanings.items() if len(numbers) == 1}
