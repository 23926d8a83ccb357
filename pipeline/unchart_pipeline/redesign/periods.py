"""The names of times, and ticks for an axis of decimal years."""

import math
from collections.abc import Iterator
from datetime import date

from unchart_pipeline.redesign.text import width
from unchart_pipeline.result import Period
from unchart_pipeline.tables.calendar import day_at, decimal_year

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
DAY_STEPS, MONTH_STEPS = (1, 2, 7, 14), (1, 2, 3, 6)
YEAR_STEPS = tuple(step * 10**power for power in range(4) for step in (1, 2, 5))
GAP = 14  # pixels between two names
SLACK = 0.01  # of the axis: a point measured just past its year still gets that year's tick


def period_name(start: date, period: Period) -> str:
    month = f"{MONTHS[start.month - 1]} {start.year}"
    quarter = f"Q{(start.month + 2) // 3} {start.year}"
    names = {"year": str(start.year), "quarter": quarter, "month": month}
    return names.get(period, f"{start.day} {month}")


def time_ticks(low: float, high: float, period: Period, room: float) -> dict[float, str]:
    """The most names that fit in `room` pixels, at round times and none finer than `period`."""
    slack = SLACK * (high - low)
    for years, unit, starts in _rulers(low, high, period):
        longest = period_name(date(2000, 5, 28), unit)
        if years * room >= (high - low) * (width(longest) + GAP):
            ticks = {decimal_year(start): period_name(start, unit) for start in starts}
            ticks = {x: name for x, name in ticks.items() if low - slack <= x <= high + slack}
            if len(ticks) > 1:
                return ticks
            break
    return {x: period_name(day_at(x), period) for x in (low, high)}


def _rulers(
    low: float, high: float, period: Period
) -> Iterator[tuple[float, Period, Iterator[date]]]:
    """From fine to coarse: the step in years, how its ticks are named, and where they are."""
    years = range(max(math.floor(low), 1), min(math.ceil(high), 9999) + 1)
    for step in DAY_STEPS if period == "day" else ():
        days = range(day_at(low).toordinal(), day_at(high).toordinal() + 1, step)
        yield step / 366, "day", map(date.fromordinal, days)
    for step in MONTH_STEPS if period != "year" else ():
        if period != "quarter" or step % 3 == 0:
            starts = (date(year, month, 1) for year in years for month in range(1, 13, step))
            yield step / 12, "quarter" if period == "quarter" else "month", starts
    for step in YEAR_STEPS:
        yield step, "year", (date(year, 1, 1) for year in years if year % step == 0)
