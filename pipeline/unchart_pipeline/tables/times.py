"""The time that each row of a chart stands for."""

import cmath
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from statistics import median

from unchart_pipeline.result import Chart, Period, Row
from unchart_pipeline.tables.calendar import Time, day_at, decimal_year, plain
from unchart_pipeline.tables.labels import (
    ANY_YEARS,
    months_by_initials,
    named_times,
    times_of,
    years_under,
)
from unchart_pipeline.tables.measures import place_title

YEARS_IN: dict[Period, float] = {"year": 1, "quarter": 1 / 4, "month": 1 / 12, "day": 1 / 365}
SLACK = 0.005  # of the axis: how far a measured point may be from where it was drawn
MOST = 0.8  # of the points; a few may be misplaced
BEYOND_CHANCE = 0.55  # the same, over the share that would keep to a period by chance
HALF = 0.55
TOLD_BEYOND = {"year": 25, "month": 0}  # years of axis, over which pixels tell nothing shorter
LEAST_YEARS = 2  # of axis; a shorter line is hardly one of yearly values
WOBBLE = 0.02  # of the range of values: a traced line strays by less
WITHIN_A_YEAR = 0.7  # years from one turn to the next
QUICK_SHARE = 0.25  # of the turns, and of the lines; fewer may be slips of the tracing
IN_STEP = 0.5  # of 1, where every point has the same place in its period
BY_CHANCE = 0.002  # that scattered points are as much in step
WHOLE_YEARS = 0.2  # years by which a traced line may be longer or shorter than it was drawn
YEAR_TITLE = re.compile(r"(?:\w+ )?(?:years?|jahre?|annees?|anos?|ann[oi])")

Times = list[Time | None]


def row_times(chart: Chart, of_panel: Time | None = None) -> Times:
    """From the row's place; failing that from its group, its series or its panel, which may also
    give the year of a bare month."""
    chart = _with_named_months(chart)
    along = place_times(chart)
    if any(time and time.start for time in along):
        return along
    rows = chart.rows
    groups, series = [row.group for row in rows], [row.series for row in rows]
    for outer in (named_times(groups), named_times(series), [of_panel] * len(rows)):
        if not any(time and time.start for time in outer):
            continue
        if not any(along):
            return outer
        if all(time.position < 1 for time in along if time):
            years = [str(time.start.year) if time and time.start else "" for time in outer]
            names = (year and f"{r.label} {year}" for r, year in zip(rows, years, strict=True))
            return _named(list(names), None)
    return along


def _with_named_months(chart: Chart) -> Chart:
    """Where the longest series has months' initials, and the others begin as it does."""
    labels: dict[str | None, list[str]] = {}
    for row in chart.rows:
        labels.setdefault(row.series, []).append(row.label or "")
    longest = max(labels.values(), key=len, default=[])
    months = months_by_initials(longest)
    if not months or any(own != longest[: len(own)] for own in labels.values()):
        return chart
    names = {series: iter(months) for series in labels}
    return replace(chart, rows=tuple(replace(r, label=next(names[r.series])) for r in chart.rows))


def place_times(chart: Chart) -> Times:
    """Where the axis of categories or of x is one of time."""
    rows, xs = chart.rows, xs_of(chart)
    if not chart.histogram and (not xs or is_labelled(chart)):
        times = _labelled(rows, place_title(chart))
        over_years = xs and all(row.date for row in rows) and not any(t and t.start for t in times)
        if any(times) and not over_years:
            return times
    return (_placed(chart, xs) if xs else []) or [None] * len(rows)


def is_labelled(chart: Chart) -> bool:
    """A scatter plot's labels name its points; other charts' labels are their axis."""
    return chart.kind != "scatter" and all(row.label for row in chart.rows)


def xs_of(chart: Chart) -> list[float]:
    """Each row's x, or nothing where some have none. A row that a person added may give it by its
    date or its label alone."""
    if all(row.x is None and (row.label or not row.date) for row in chart.rows):
        return []
    xs = [x for row in chart.rows if (x := _x_of(row)) is not None]
    return xs if len(xs) == len(chart.rows) else []


def _x_of(row: Row) -> float | None:
    if row.x is not None:
        return row.x
    if row.date and not (row.label and row.period):
        return _given(row)
    label = (row.label or "").replace("−", "-")
    if re.fullmatch(r"-?\d{1,15}(\.\d+)?", label):
        return float(label)
    [time] = times_of([label])
    return time.position if time and time.start else None


def _labelled(rows: Sequence[Row], title: str | None) -> Times:
    if any(row.group for row in rows):
        both = _named([" ".join(filter(None, (row.label, row.group))) for row in rows], title)
        if any(both):
            return both
    times = _named([row.label for row in rows], title)
    places = [(row.series, row.group, row.label) for row in rows]
    if len(set(places)) < len(places) and any(times):  # `Q1` comes again each year
        return _in_turn(rows, title)
    return times


def _in_turn(rows: Sequence[Row], title: str | None) -> Times:
    times: Times = [None] * len(rows)
    for series in {row.series for row in rows}:
        own = [index for index, row in enumerate(rows) if row.series == series]
        labels = [rows[index].label or "" for index in own]
        for index, time in zip(own, times_of(labels, title), strict=True):
            times[index] = time
    return times


def _named(names: Sequence[str | None], title: str | None) -> Times:
    distinct = list(dict.fromkeys(filter(None, names)))
    times = dict(zip(distinct, times_of(distinct, title), strict=True))
    return [times.get(name or "") for name in names]


def _placed(chart: Chart, years: Sequence[float]) -> Times:
    """In the longest period whose beginnings the points keep to. Points that keep to none get the
    shortest that pixels can tell, unless most would then share theirs with another. Under ticks
    that are years, a shorter one takes a line that turns within years or has a point in most. A
    smooth line that lasts no whole number of years is not yearly, and may have any period."""
    rows = chart.rows
    first, last = years_under(place_title(chart)) or (0, 0)
    dated = [abs(_given(row) - year) for row, year in zip(rows, years, strict=True) if row.date]
    if dated and median(dated) <= 1:  # the ticks were dates
        first, last = ANY_YEARS
    if not last or not first - 1 < min(years) <= max(years) < last + 1:
        return []
    extent = max(years) - min(years)
    series = [index if chart.kind == "scatter" else row.series for index, row in enumerate(rows)]
    places = len(set(zip(series, years, strict=True)))
    yearly = _may_be_yearly(chart, years)
    by_year: Times = [Time.of(day_at(year + YEARS_IN["quarter"]), "year") for year in years]
    for period in ("year", "quarter", "month"):
        near = min(SLACK * extent + YEARS_IN["day"], YEARS_IN[period] / 4)
        times = [Time.of(day_at(year + near), period) for year in years]
        at_start = sum(abs(y - t.position) <= near for y, t in zip(years, times, strict=True))
        apart = len(set(zip(series, times, strict=True))) / places
        least = min(MOST, BEYOND_CHANCE + 2 * near / YEARS_IN[period])
        filled = places * YEARS_IN[period] >= MOST * extent * len(set(series))
        if min(at_start / len(rows), apart) >= least and (period == "year" or filled or not yearly):
            return [Time.of(day_at(year + YEARS_IN[period] / 2), period) for year in years]
        if period == "year" and yearly and at_start >= HALF * len(rows):
            return by_year
        if period == "quarter" and (late := _lateness_in_quarters(years)) is not None:
            return [Time.of(day_at(year - late + YEARS_IN[period] / 2), period) for year in years]
        if extent > TOLD_BEYOND.get(period, math.inf) and apart >= HALF:
            break
        if period == "quarter" and _has_quarters_as_ticks(rows):
            break
    else:
        times = [Time.of(day_at(year), "day") for year in years]
    if not yearly:
        return list(times)
    return by_year if extent > TOLD_BEYOND["year"] or _lasts_whole_years(series, years) else []


def _lateness_in_quarters(years: Sequence[float]) -> float | None:
    """How long after a quarter's beginning the points stand, if they keep step with quarters and
    not merely with years or their halves. The corners of a smooth line do so only on average."""
    places = set(years)
    year, half, quarter = (
        sum(cmath.exp(2j * math.pi * parts * place) for place in places) / len(places)
        for parts in (1, 2, 4)
    )
    chance = math.exp(-len(places) * abs(quarter) ** 2)  # Rayleigh's test
    in_step = abs(quarter) > max(IN_STEP, 2 * abs(year), 2 * abs(half)) and chance < BY_CHANCE
    if not in_step or max(years) - min(years) < LEAST_YEARS:
        return None
    return ((cmath.phase(quarter) / math.tau + 1 / 4) % 1 - 1 / 4) * YEARS_IN["quarter"]


def _lasts_whole_years(series: Sequence[object], years: Sequence[float]) -> bool:
    """Whether any of the lines does: the others may be traced only in part."""
    lines = ([y for s, y in zip(series, years, strict=True) if s == own] for own in set(series))
    return any(abs(math.remainder(max(line) - min(line), 1)) <= WHOLE_YEARS for line in lines)


def _has_quarters_as_ticks(rows: Sequence[Row]) -> bool:
    times = (times_of([label])[0] for label in {row.label for row in rows} if label)
    return {time.period for time in times if time} == {"quarter"}


def _may_be_yearly(chart: Chart, years: Sequence[float]) -> bool:
    """A line through yearly values turns at most once in a year. Over decades the tracing can
    hardly tell, so there an axis called "Year" is believed."""
    finer = any(row.date and row.period != "year" for row in chart.rows)
    extent = max(years) - min(years)
    if finer or chart.kind not in ("line", "area") or extent < LEAST_YEARS:
        return False
    if extent > TOLD_BEYOND["year"] and YEAR_TITLE.fullmatch(plain(place_title(chart) or "")):
        return True
    values = [row.value for row in chart.rows]
    least = WOBBLE * (max(values) - min(values))
    lines: dict[str | None, list[tuple[float, float]]] = {}
    for year, row in zip(years, chart.rows, strict=True):
        lines.setdefault(row.series, []).append((year, row.value))
    restless = sum(_is_restless(_turns(sorted(points), least)) for points in lines.values())
    return restless < QUICK_SHARE * len(lines)


def _is_restless(turns: Sequence[float]) -> bool:
    quick = sum(after - before < WITHIN_A_YEAR for before, after in pairwise(turns))
    return quick >= max(2, QUICK_SHARE * (len(turns) - 1))


def _turns(points: Sequence[tuple[float, float]], least: float) -> list[float]:
    """Where a line turns back by more than `least`."""
    turns, way, (at, peak) = [], 0, points[0]
    for x, value in points:
        if (value - peak) * way > 0:
            at, peak = x, value
        elif abs(value - peak) > least:
            turns += [at] if way else []
            way, at, peak = 1 if value > peak else -1, x, value
    return turns


def with_given_x(row: Row) -> Row:
    """On an axis of years, x follows a date that a person gave: one with no period yet."""
    if row.x is None or not row.date or row.period or not ANY_YEARS[0] <= row.x <= ANY_YEARS[1]:
        return row
    return replace(row, x=_given(row)) if abs(_given(row) - row.x) > YEARS_IN["day"] else row


def _given(row: Row) -> float:
    try:
        return decimal_year(date.fromisoformat(row.date or ""))
    except ValueError:
        return row.x or 0
