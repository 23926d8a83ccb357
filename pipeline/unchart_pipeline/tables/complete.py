"""Fill in the fields of rows that follow from the rest of the table."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from unchart_pipeline.result import Chart, Reading, Row
from unchart_pipeline.tables.calendar import Time, plain
from unchart_pipeline.tables.dimensions import dimension_of
from unchart_pipeline.tables.labels import named_times, years_under
from unchart_pipeline.tables.measures import place_title, value_title, value_titles
from unchart_pipeline.tables.remarks import Remark, beside, with_value_title
from unchart_pipeline.tables.stated import (
    CURRENCY,
    KNOWN,
    RATE,
    axis_unit,
    heading_unit,
    joined,
    legend_unit,
    remarked_unit,
)
from unchart_pipeline.tables.times import place_times, row_times, with_given_x
from unchart_pipeline.tables.units import split_unit

COUNTS = re.compile(r"(?:relative )?frequency|count|density|probability", re.IGNORECASE)
NUMBER_OF = re.compile(
    r"(?:(?:total|average|mean|annual) )?(?:#|(?:number|count|no\.? of|n[o°]\.? de|anzahl|zahl"
    r"|nombre|numero|effectifs?|haufigkeit|frecuencia|frequen[zc][aey]|frequencia)\b)"
)
WORD = r"[^\W\d]{3}"
END_OF_A_TICK = re.compile(r"(?:m|b|tr)illion")  # of "$5 million"; the bars may print all digits
LARGE = 1e6  # few axes count this far in thousands or millions


def understood(
    reading: Reading, multiplied: Collection[int] | None = None, remarks: Sequence[Remark] = ()
) -> Reading:
    """For what a reader made: with all that its texts say of the units, and `completed`.

    `multiplied` has the indexes of the charts whose numbers were printed as `5M` or under `×10⁶`,
    so that a title's "millions" would count twice. Without it, large values are taken to be such.
    `remarks` are the picture's texts that may have found no place in the table.
    """
    shared = _unused([*(remark.text for remark in remarks), *reading.notes], reading.charts)
    charts = []
    for index, chart in enumerate(reading.charts):
        alone, titled = _is_alone(chart, reading.charts), bool(value_title(chart))
        stated = [heading_unit(chart.title)] if _is_first(chart, reading.charts) else []
        if alone:
            stated = [heading_unit(reading.subtitle), *stated, heading_unit(reading.title)]
        if dimension_of(chart).scale != "numbers" and (alone or not titled):  # or it is about x
            near = _unused(beside(chart, reading.charts, remarks), [chart])
            stated.append(remarked_unit(near, titled) or remarked_unit(shared * alone, titled))
            chart = with_value_title(chart, near)
        if len({split_unit(unit).exponent for unit in stated} - {0}) > 1:
            stated = []  # one is about another chart in the picture
        large = any(abs(row.value) >= LARGE for row in chart.rows)
        of_a_tick = bool(END_OF_A_TICK.fullmatch(value_title(chart) or ""))
        in_full = index in (multiplied or ()) or (large and (multiplied is None or of_a_tick))
        charts.append(_with_units(chart, stated, in_full))
    return completed(replace(reading, charts=tuple(charts)))


def completed(reading: Reading) -> Reading:
    """With `date`, `period`, `full_value`, `base_unit` and `value_title` true to the rest, as they
    must be made after each edit. Units stay as they are, and so does a date without a period on a
    labelled row, which a person gave."""
    titles = [chart.title for chart in reading.charts]
    times = [
        named_times([t])[0] or time for t, time in zip(titles, named_times(titles), strict=True)
    ]
    return replace(reading, charts=tuple(map(_completed, reading.charts, times)))


def retitled(before: Chart, after: Chart) -> Chart:
    """`after` has another title or orientation. Its rows follow with their `value_title`, and
    with their unit where that came from the old title."""
    old, new = value_title(before), value_title(after)
    old_unit = axis_unit(old) or heading_unit(before.title)
    new_unit = axis_unit(new) or heading_unit(after.title)
    timeless = place_title(before) != place_title(after) and not years_under(place_title(after))
    rows = []
    for row, title in zip(after.rows, value_titles(replace(before, rows=after.rows)), strict=True):
        if title == old:
            row = replace(row, value_title=new, unit=_restated(row.unit, old_unit, new_unit))
        rows.append(replace(row, date=None, period=None) if timeless else row)
    return replace(after, rows=tuple(rows))


def _restated(unit: str | None, old: str | None, new: str | None) -> str | None:
    if old == new:
        return unit
    parts = split_unit(unit)
    from_title = parts.exponent and parts.exponent == split_unit(old).exponent
    return joined(None if unit == old else parts.base if from_title else unit, new)


def _unused(texts: Sequence[str], charts: Sequence[Chart]) -> list[str]:
    """Not those that are a title or a name, or a piece of one that was put together."""
    titles = {text for c in charts for text in (c.title, c.x_title, c.y_title)}
    rows = (row for chart in charts for row in chart.rows)
    names = {text for row in rows for text in (row.series, row.label, row.group, row.value_title)}
    used = {text for text in titles | names if text}
    pieced = [f" {text} " for text in used.difference(texts)]
    return [t for t in texts if t not in used and not any(f" {t} " in own for own in pieced)]


def _is_alone(chart: Chart, charts: Sequence[Chart]) -> bool:
    """Whether the figure's heading can be about nothing else."""
    return all((c.kind, value_title(c)) == (chart.kind, value_title(chart)) for c in charts)


def _is_first(chart: Chart, charts: Sequence[Chart]) -> bool:
    """A line over bars shares their heading, and seldom their unit."""
    return next(c for c in charts if c.title == chart.title).kind == chart.kind


def _with_units(chart: Chart, of_headings: Sequence[str | None], multiplied: bool) -> Chart:
    titles = value_titles(chart)
    # There a heading's unit is as likely that of x.
    counts = chart.histogram or COUNTS.fullmatch(value_title(chart) or "")
    times = place_times(chart)
    two_measures = counts or (chart.kind == "scatter" and not any(times))
    stated = [] if two_measures or len(set(titles)) > 1 else of_headings
    if not all(time and time.start for time in times):  # dates have no unit
        stated = [unit for unit in stated if unit != axis_unit(place_title(chart))]
    if NUMBER_OF.match(counted := plain(value_title(chart) or "")):
        by_size = not any(times) and not any(re.search(WORD, r.label or "") for r in chart.rows)
        stated = [unit for unit in stated if not by_size and _may_count(unit, counted)]
    units: dict[tuple[str | None, ...], str | None] = {}
    rows = []
    for row, title in zip(chart.rows, titles, strict=True):
        key = (row.unit, row.series, title)
        if key not in units:
            units[key] = row.unit
            for more in (legend_unit(row.series), axis_unit(title), *stated):
                units[key] = joined(units[key], more, multiplied)
        rows.append(replace(row, unit=units[key], value_title=title))
    return replace(chart, rows=tuple(rows))


def _may_count(unit: str | None, title: str) -> bool:
    """A "Number of mergers" may be in thousands or per 1,000 firms, but not in dollars or %."""
    base = plain(split_unit(unit).base or "")
    of_measure = base == "%" or KNOWN.fullmatch(base) or CURRENCY.search(base)
    return not of_measure or base in f"{title} units" or bool(re.match(RATE, base))


def _completed(chart: Chart, of_panel: Time | None) -> Chart:
    chart = replace(chart, rows=tuple(map(with_given_x, chart.rows)))
    rows = zip(chart.rows, row_times(chart, of_panel), value_titles(chart), strict=True)
    return replace(chart, rows=tuple(_completed_row(*row) for row in rows))


def _completed_row(row: Row, time: Time | None, title: str | None) -> Row:
    unit = split_unit(row.unit)
    date, period = (time.start.isoformat(), time.period) if time and time.start else (None, None)
    given = row.date and not row.period and (not date or (row.label and row.x is None))
    if given and row.date != date:
        date, period = row.date, None
    return replace(
        row,
        date=date,
        period=period,
        full_value=full if math.isfinite(full := unit.full(row.value)) else None,
        base_unit=unit.base,
        value_title=title,
    )
