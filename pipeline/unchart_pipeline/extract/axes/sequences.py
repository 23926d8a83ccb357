"""Labels that count, such as `Wk1, Wk3`, `Jan, Mar` or `21:00, 22:00`, and the names between."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from babel.dates import get_month_names

from unchart_pipeline.extract.axes.axis import LABEL_TOLERANCE, Axis
from unchart_pipeline.extract.axes.scales import Scale, fit_scale
from unchart_pipeline.tables.calendar import LANGUAGES, month_of, plain

COUNTED = re.compile(r"(\D*?)(\d{1,4})(\D*)")
SEASON = re.compile(r"(\d{4})([-–/])(\d\d|\d{4})")
CLOCK = re.compile(r"(\d\d?):(\d\d)")
DAY = re.compile(
    r"(?:[a-z]{3,9},? (?=\d|[a-z]+\.? ?\d))?(?:(?P<before>\d\d?)[ .-]*)?(?P<name>[a-z]{3,9})\.?"
    r"(?(before)| ?(?P<after>\d\d?))"
)
MONTH_STARTS = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)  # days
MINUTES = 24 * 60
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


def counter_of(axis: Axis) -> Counter | None:
    texts = [label.text for label in axis.labels]
    for read in (_clock_times, _days, _months, _seasons, _numbered) if len(texts) > 2 else ():
        if counts := read(texts):
            tolerance = 2 * LABEL_TOLERANCE * axis.labels[0].height
            fit = fit_scale(np.array(axis.positions), np.array(counts[0]), tolerance)
            agreeing = sum(fit.agrees) if fit and not fit.scale.logarithmic else 0
            if fit and agreeing >= max(3, LEAST_AGREEING * len(texts)):
                return Counter(fit.scale, counts[1], read in (_clock_times, _days))
    return None


def _clock_times(texts: Sequence[str]) -> Counts | None:
    times = [time for text in texts if (time := CLOCK.fullmatch(text))]
    if len(times) < len(texts):
        return None
    minutes = np.array([60 * int(time[1]) + int(time[2]) for time in times])
    width = min(len(time[1]) for time in times)
    day = MINUTES if (np.diff(minutes) < 0).any() else 100 * 60
    return _unwrapped(minutes, MINUTES), lambda n: f"{n % day // 60:0{width}}:{n % 60:02}"


def _days(texts: Sequence[str]) -> Counts | None:
    """Days with no year, which are named as `Mar 8` or `8 Mar` in the labels' own language."""
    found = [DAY.fullmatch(plain(text)) for text in texts]
    said = [(month_of(m["name"]), int(m["before"] or m["after"] or 0)) for m in found if m]
    days = [MONTH_STARTS[month - 1] + day - 1 for month, day in said if month and 0 < day < 32]
    if len(days) < len(texts):
        return None
    tried = (get_month_names("abbreviated", locale=language) for language in LANGUAGES)
    names = max(
        tried,
        key=lambda own: sum(plain(own[m or 1])[:3] in plain(" ".join(texts)) for m, _ in said),
    )
    day_first = any(match and match["before"] for match in found)

    def name(number: int) -> str:
        month = bisect_right(MONTH_STARTS, number % 365)
        parts = names[month], str(number % 365 - MONTH_STARTS[month - 1] + 1)
        return " ".join(parts[:: -1 if day_first else 1])

    return _unwrapped(np.array(days), 365), name


def _months(texts: Sequence[str]) -> Counts | None:
    said = [plain(text).rstrip(".") for text in texts]
    for language in LANGUAGES:
        wide = [name for _, name in sorted(get_month_names(locale=language).items())]
        for names in ([name[:3] for name in wide], wide):
            known = [plain(name) for name in names]
            if set(said) <= set(known):
                case = (
                    str.upper
                    if texts[0].isupper()
                    else str.title
                    if texts[0].istitle()
                    else str.lower
                )
                numbers = _unwrapped(np.array([known.index(word) for word in said]), 12)
                return numbers, lambda n: case(names[n % 12])  # noqa: B023 (returned at once)
    return None


def _unwrapped(numbers: np.ndarray, period: int) -> list[float]:
    return [float(n) for n in numbers + period * np.cumsum(np.diff(numbers, prepend=-1) <= 0)]


def _seasons(texts: Sequence[str]) -> Counts | None:
    found = [SEASON.fullmatch(text) for text in texts]
    years = [int(s[1]) if s and str(int(s[1]) + 1).endswith(s[3]) else np.nan for s in found]
    model = next(filter(None, found), None)
    return model and (years, lambda n: f"{n}{model[2]}{str(n + 1)[-len(model[3]) :]}")


def _numbered(texts: Sequence[str]) -> Counts | None:
    found = [COUNTED.fullmatch(text) for text in texts]
    frames = [(match[1], match[3]) for match in found if match]
    before, after = max(frames, key=frames.count, default=("", ""))
    if not re.search(r"[^\W\d]", before + after):
        return None
    numbers = [int(m[2]) if m and (m[1], m[3]) == (before, after) else np.nan for m in found]
    width = min(len(match[2]) for match in found if match)
    return numbers, lambda n: f"{before}{n:0{width}}{after}"
