"""Labels that count, such as `Wk1, Wk3`, `Jan, Mar` or `21:00, 22:00`, and the names between."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Literal

import numpy as np
from babel.dates import get_month_names

from unchart_pipeline.extract.axes.axis import LABEL_TOLERANCE, Axis
from unchart_pipeline.extract.axes.scales import Scale, fit_scale
from unchart_pipeline.tables.calendar import LANGUAGES, month_of, plain
from unchart_pipeline.tables.labels import times_of

COUNTED = re.compile(r"(|.*?\D)(\d{1,4})(\D*)")
YEAR = re.compile(r"\d{4}|\d\d")
SEASON = re.compile(r"(\d{4})([-–/])(\d\d|\d{4})")
WEEK = re.compile(r"((?:19|20)\d\d)([- ]?K?W ?)(\d\d?)")
CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?")
FIGURES = re.compile(r"(\d\d?)([./-])(\d\d?)(?:\2(\d{4}|\d\d)|(\.))?")  # 8/3, 08.03., 3-8-2020
DAY = re.compile(
    r"(?:[a-z]{3,9},? (?=\d|[a-z]+\.? ?\d))?(?:(?P<before>\d\d?)[ .-]*)?(?P<name>[a-z]{3,9})\.?"
    r"(?(before)| ?(?P<after>\d\d?))"
)
MONTH_STARTS = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)  # days
WIDTHS: tuple[Literal["wide", "abbreviated"], ...] = ("wide", "abbreviated")
MINUTES = 24 * 60
PERIODS = (12, 24, 52, 53)  # after which months, hours and weeks start again
LEAST_AGREEING = 0.8  # of the labels

Counts = tuple[list[float], Callable[[int], str]]
"""Each label's number or NaN, and the label that any number would have."""


@dataclass(frozen=True)
class Counter:
    scale: Scale
    name: Callable[[int], str]
    fine: bool = False
    """Whether its steps are small enough to name any point of a curve."""

    def places(self, low: float, high: float) -> list[float]:
        """Those of all whole numbers within a stretch of the axis."""
        first, last = sorted(map(self.scale.value, (low, high)))
        return sorted(map(self.scale.position, range(int(np.ceil(first)), int(last) + 1)))


@lru_cache(maxsize=8)  # it is asked once for each mark
def counter_of(axis: Axis) -> Counter | None:
    texts = [label.text for label in axis.labels]
    fine = (_clock_times, _days, _days_in_figures)
    for read in (_periods, *fine, _months, _weeks, _seasons, _numbered) if len(texts) > 2 else ():
        if counts := read(texts):
            tolerance = 2 * LABEL_TOLERANCE * axis.labels[0].height
            fit = fit_scale(np.array(axis.positions), np.array(counts[0]), tolerance)
            agreeing = sum(fit.agrees) if fit and not fit.scale.logarithmic else 0
            if fit and agreeing >= max(3, LEAST_AGREEING * len(texts)):
                return Counter(fit.scale, counts[1], read in fine)
    return None


def _clock_times(texts: Sequence[str]) -> Counts | None:
    times = [time for text in texts if (time := CLOCK.fullmatch(text))]
    if len(times) < len(texts):
        return None
    parts = 60 if times[0][3] else 1  # of a minute
    ticks = np.array([parts * (60 * int(t[1]) + int(t[2])) + int(t[3] or 0) for t in times])
    width = min(len(time[1]) for time in times)
    day = MINUTES if (np.diff(ticks) < 0).any() else 100 * 60

    def name(number: int) -> str:
        minutes, seconds = divmod(number, parts)
        return f"{minutes % day // 60:0{width}}:{minutes % 60:02}" + f":{seconds:02}" * (parts > 1)

    return _unwrapped(ticks, parts * MINUTES), name


def _periods(texts: Sequence[str]) -> Counts | None:
    """Months or quarters with their years, named after the pattern of the first label."""
    times = times_of(texts)
    dated = [
        (text, t.start, t.period) for text, t in zip(texts, times, strict=True) if t and t.start
    ]
    if not dated or not all(YEAR.search(text) for text, _, _ in dated):
        return None
    (model, start, period), words = dated[0], re.findall(r"[^\W\d]{3,}", dated[0][0])
    if period not in ("month", "quarter"):
        return None
    months = 3 if period == "quarter" else 1
    said = [word for text, _, _ in dated for word in re.findall(r"[^\W\d]{3,}", text)]
    year = max(
        YEAR.finditer(model), key=lambda m: (m[0] == str(start.year)[-len(m[0]) :], m.span())
    )

    names = _month_names(said) if words and period == "month" else []

    def name(number: int) -> str:
        years, part = divmod(number, 12 // months)
        text = f"{model[: year.start()]}\0{model[year.end() :]}"
        if names:
            text = text.replace(words[0], names[part])
        else:
            text = re.sub(r"\d+", lambda old: f"{part + 1:0{len(old[0])}}", text, count=1)
        return text.replace("\0", str(years)[-len(year[0]) :])

    numbers = [
        (t.start.year * 12 + t.start.month - 1) // months if t and t.start else np.nan
        for t in times
    ]
    return numbers, name


def _month_names(words: Sequence[str]) -> list[str]:
    """All twelve, in the language, length and case that these have."""
    said = {plain(word) for word in words}
    wide, short = (
        [
            [get_month_names(width, locale=code)[i + 1].rstrip(".") for i in range(12)]
            for code in LANGUAGES
        ]
        for width in WIDTHS
    )
    lists = [*(names for own in wide for names in ([name[:3] for name in own], own)), *short]
    names = max(lists, key=lambda names: len(said & set(map(plain, names))))
    case = str.upper if words[0].isupper() else str.title if words[0].istitle() else str.lower
    return list(map(case, names))


def _days(texts: Sequence[str]) -> Counts | None:
    """Days with no year, which are named as `Mar 8` or `8 Mar` in the labels' own language."""
    found = [DAY.fullmatch(plain(text)) for text in texts]
    said = [(month_of(m["name"]), int(m["before"] or m["after"] or 0)) for m in found if m]
    days = [MONTH_STARTS[month - 1] + day - 1 for month, day in said if month and 0 < day < 32]
    if len(days) < len(texts):
        return None
    names = _month_names([word for text in texts for word in re.findall(r"[^\W\d]{3,}", text)])
    day_first = any(match and match["before"] for match in found)

    def name(number: int) -> str:
        month = bisect_right(MONTH_STARTS, number % 365)
        parts = names[month - 1], str(number % 365 - MONTH_STARTS[month - 1] + 1)
        return " ".join(parts[:: -1 if day_first else 1])

    return _unwrapped(np.array(days), 365), name


def _days_in_figures(texts: Sequence[str]) -> Counts | None:
    """The day comes first or second, whichever gives even steps. Named as the labels are."""
    found = [match for text in texts if (match := FIGURES.fullmatch(text))]
    if len(found) < len(texts) or not _may_be_days(found):
        return None
    (_, mark, _, year, stop), orders = found[0].groups(""), []
    for day, month in ((1, 3), (3, 1)):
        with suppress(ValueError):
            dates = [date(2000 + int(m[4] or 1) % 100, int(m[month]), int(m[day])) for m in found]
            counts = np.array([own.toordinal() for own in dates])
            days = counts.tolist() if year else _unwrapped(counts, 365)
            unevenness = np.ptp(np.diff(days)) / max(np.ptp(days), 1)
            orders.append(({own.day for own in dates} != {1}, unevenness, day, days))
    if not orders:
        return None
    *_, day, days = min(orders)
    width = min(len(match[part]) for match in found for part in (1, 3))

    def name(number: int) -> str:
        own = date.fromordinal(number)
        parts = [f"{part:0{width}}" for part in (own.day, own.month)[:: 1 if day == 1 else -1]]
        return mark.join([*parts, str(own.year)[-len(year) :]] if year else parts) + stop

    return days, name


def _may_be_days(found: Sequence[re.Match[str]]) -> bool:
    """Without a year, they may be numbers, ranges, seasons or months: `8.3`, `1-3`, `08/09`,
    `04/20`."""
    if all(match[4] or match[5] for match in found):
        return True
    padded = all(len(match[0]) == 5 for match in found) and any("0" in m[0][::3] for m in found)
    firsts, seconds = np.array([(match[1], match[3]) for match in found], int).T
    seasons = (seconds - firsts == 1).all()
    months = firsts.max() <= 12 < seconds.min() and np.ptp(seconds) < 4
    return {match[2] for match in found} in ({"/"}, {"-"} if padded else None) and not (
        seasons or months
    )


def _months(texts: Sequence[str]) -> Counts | None:
    words = [text.rstrip(".") for text in texts]
    months = [month_of(plain(word)) for word in words]
    if None in months:
        return None
    names = _month_names(words)
    return _unwrapped(np.array(months) - 1, 12), lambda n: names[n % 12]


def _unwrapped(numbers: np.ndarray, period: int) -> list[float]:
    return [float(n) for n in numbers + period * np.cumsum(np.diff(numbers, prepend=-1) <= 0)]


def _weeks(texts: Sequence[str]) -> Counts | None:
    """ISO weeks with their years: `2014-W52`, `2015 W03`."""
    found = [week for text in texts if (week := WEEK.fullmatch(text))]
    if len(found) < len(texts):
        return None
    firsts = [date.fromisocalendar(int(week[1]), 1, 1).toordinal() // 7 for week in found]

    def name(number: int) -> str:
        year, week, _ = date.fromordinal(7 * number + 1).isocalendar()
        return f"{year}{found[0][2]}{week:02}"

    return [first + int(week[3]) - 1 for first, week in zip(firsts, found, strict=True)], name


def _seasons(texts: Sequence[str]) -> Counts | None:
    found = [SEASON.fullmatch(text) for text in texts]
    years = [int(s[1]) if s and str(int(s[1]) + 1).endswith(s[3]) else np.nan for s in found]
    model = next(filter(None, found), None)
    return model and (years, lambda n: f"{n}{model[2]}{str(n + 1)[-len(model[3]) :]}")


def _numbered(texts: Sequence[str]) -> Counts | None:
    found = [COUNTED.fullmatch(text) for text in texts]
    frames = [(match[1], match[3]) for match in found if match]
    before, after = max(frames, key=frames.count, default=("", ""))
    numbers = [int(m[2]) if m and (m[1], m[3]) == (before, after) else np.nan for m in found]
    steps = np.diff(numbers)
    period = float(np.median(steps) - steps.min())
    wraps = period in PERIODS and (steps < 0).sum() < len(steps) / 3
    if not wraps and not re.search(r"[^\W\d]", before + after):
        return None
    width = min(len(match[2]) for match in found if match)
    first = int(period != 24)

    def name(number: int) -> str:
        own = (number - first) % int(period) + first if wraps else number
        return f"{before}{own:0{width}}{after}"

    return _unwrapped(np.array(numbers), int(period)) if wraps else numbers, name
