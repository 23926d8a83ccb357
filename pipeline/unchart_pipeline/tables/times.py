"""The time that each row of a chart stands for."""

from collections.abc import Sequence
from datetime import date

from unchart_pipeline.result import Chart, Period, Row
from unchart_pipeline.tables.calendar import Time, day_at, decimal_year
from unchart_pipeline.tables.labels import times_of, years_under
from unchart_pipeline.tables.measures import place_title

YEARS_IN: dict[Period, float] = {"year": 1, "quarter": 1 / 4, "month": 1 / 12, "day": 1 / 365}
SLACK = 0.005  # of the axis: how far a measured point may be from where it was drawn
MOST = 0.9  # of the points; a few may be misplaced
MAX_YEARS_BY_MONTH = 25  # over a longer axis, pixels do not tell the month
MAX_YEARS_BY_DAY = 2

Times = list[Time | None]


def row_times(chart: Chart) -> Times:
    """From the row's place; failing that from its group, its series or its panel's title, which
    may also give the year of a bare month."""
    along = place_times(chart)
    if any(time and time.start for time in along):
        return along
    rows = chart.rows
    for names in ([r.group for r in rows], [r.series for r in rows], [chart.title] * len(rows)):
        outer = _named(names, None)
        if not any(time and time.start for time in outer):
            continue
        if not any(along):
            return outer
        if all(time.position < 1 for time in along if time):
            return _named([f"{r.label} {name}" for r, name in zip(rows, names, strict=True)], None)
    return along


def place_times(chart: Chart) -> Times:
    """Where the axis of categories or of x is one of time."""
    rows, title = chart.rows, place_title(chart)
    placed = bool(rows) and all(row.x is not None or (row.date and not row.label) for row in rows)
    if not placed or (chart.kind != "scatter" and all(row.label for row in rows)):
        times = _labelled(rows, title) if not chart.histogram else []
        if any(times):
            return times
    return (placed and _placed(chart)) or [None] * len(rows)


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


def _placed(chart: Chart) -> Times:
    rows = chart.rows
    years = [_year_of(row) for row in rows]
    first, last = years_under(place_title(chart)) or (0, 0)
    if any(row.date and (row.x is None or abs(_given(row) - row.x) <= 1) for row in rows):
        first, last = 1, 9998  # the ticks were dates
    if not first - 1 < min(years) <= max(years) < last + 1 or min(years) < 1:
        return []
    slack = SLACK * (max(years) - min(years))
    series = [index if chart.kind == "scatter" else row.series for index, row in enumerate(rows)]
    places = len(set(zip(series, years, strict=True)))
    finest = YEARS_IN[_finest(max(years) - min(years))]
    times: list[Time] = []
    for period, length in YEARS_IN.items():
        near = min(slack + YEARS_IN["day"], length / 2) if period != "day" else 0
        times = [Time.of(day_at(year + near), period) for year in years]
        at_start = sum(abs(y - t.position) <= near for y, t in zip(years, times, strict=True))
        apart = len(set(zip(series, times, strict=True))) >= MOST * places
        if apart and (at_start >= MOST * len(rows) or (length <= finest and period != "quarter")):
            break
    return list(times)


def _finest(extent: float) -> Period:
    return (
        "year" if extent > MAX_YEARS_BY_MONTH else "month" if extent > MAX_YEARS_BY_DAY else "day"
    )


def _year_of(row: Row) -> float:
    """A date without a period was given, and not worked out here."""
    return _given(row) if row.x is None or (row.date and not row.period) else row.x


def _given(row: Row) -> float:
    try:
        return decimal_year(date.fromisoformat(row.date or ""))
    except ValueError:
        return row.x or 0
