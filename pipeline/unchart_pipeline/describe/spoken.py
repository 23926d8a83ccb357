"""A table as an editor would read it out: with round estimates, and whole counts."""

import math
import re
from collections import Counter
from dataclasses import replace
from typing import Any

from unchart_pipeline.describe.texts import apart, as_heard
from unchart_pipeline.describe.unnamed import parted, with_stand_ins
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Chart, Reading, Row
from unchart_pipeline.rounding import roundest
from unchart_pipeline.tables import Measure, completed, measures_of, split_unit, value_title
from unchart_pipeline.tables.calendar import plain
from unchart_pipeline.tables.labels import LIKELY_YEARS, TIME_TITLE
from unchart_pipeline.tables.stated import CURRENCY, axis_unit

EXACT_DIGITS = 12  # drops the noise of binary fractions and nothing that a chart prints
UNSEEN = 0.008  # of the range of the values; no reader of the chart would see such a difference
UNNOTICED = 0.02  # of a value; but a small one among large ones keeps its own size
MAX_STEPS = 600  # of a value's uncertainty, which is a pixel or so, in the length of an axis
WHOLE_FROM = 40  # over a range of so many, halves are noise
MAX_OFF_COUNT = 0.3  # from a whole number, for a measured count
MAX_CHANCE = 0.02  # that all the values lie so near to whole numbers, if they are not counts
COUNTED = re.compile(
    r"^(?:#|(?:frequency|counts?|number|no\.? of|haufigkeit|anzahl|nombre|effectifs?|numero"
    r"|frecuencia|frequen[zc]i?[ae]|conteggio|contagem|recuento)\b)"
)

NUMBERS = ("value", "min", "q1", "median", "q3", "max", "low", "high")


def spoken_charts(reading: Reading, language: Language) -> list[Chart]:
    heard = (_as_piles(as_heard(chart)) for chart in apart(reading.charts))
    charts = tuple(_as_shares(parted(_counted(chart))) for chart in heard)
    reading = completed(replace(reading, charts=charts))
    return [with_stand_ins(_spoken(chart), language) for chart in reading.charts]


def significant(value: float, digits: int = 3) -> float:
    return float(f"{value:.{digits}g}")


def is_count(title: str | None) -> bool:
    return bool(COUNTED.search(plain(title or "")))


def are_years(measure: Measure) -> bool:
    """Whether the values themselves are years, as on a chart of founding dates."""
    likely = all(LIKELY_YEARS[0] <= row.value <= LIKELY_YEARS[1] for row in measure.rows)
    return likely and bool(TIME_TITLE.search(plain(measure.title or "")))


def are_floating(chart: Chart) -> bool:
    """Whether `low` and `high` are the ends of the bars themselves, and not of error bars."""
    return chart.kind == "bar" and all(
        row.low is not None
        and row.high is not None
        and math.isclose(
            row.high - row.low, abs(row.value), rel_tol=UNNOTICED, abs_tol=3 * row.uncertainty
        )
        for row in chart.rows
    )


def _as_piles(chart: Chart) -> Chart:
    """Dots piled over a number line are a histogram of points. Only counting them gives measured
    values with no uncertainty. Such a plot has no value axis, and an `X` is one of its marks."""
    counted = [row for row in chart.rows if row.basis == "measured"]
    whole = all(row.label and row.value >= 1 and row.value % 1 == 0 for row in chart.rows)
    if chart.kind != "scatter" or not (counted and whole) or any(r.uncertainty for r in counted):
        return chart
    if len({row.x for row in chart.rows} - {None}) < len(chart.rows):
        return chart
    rows = tuple(replace(row, x=None, basis="printed", value_title=None) for row in chart.rows)
    across = None if chart.x_title in ("X", "x") else chart.x_title
    return replace(chart, histogram=True, x_title=across, y_title=None, rows=rows)


def _counted(chart: Chart) -> Chart:
    """A number of things is no money. A heading's currency is then that of the categories."""
    title = value_title(chart)
    if not is_count(title) or axis_unit(title):
        return chart
    rows = (
        replace(row, unit=None)
        if row.value_title == title and CURRENCY.search(row.unit or "")
        else row
        for row in chart.rows
    )
    return replace(chart, rows=tuple(rows))


def _as_shares(chart: Chart) -> Chart:
    """Stacks that all come to 100 are percentages, even under an axis that says "millions"."""
    sums = Counter[object]()
    for row in chart.rows:
        sums[row.group, row.label, row.x] += round(10 * row.value)
    whole = len(sums) > 2 and all(abs(tenths - 1000) <= 10 for tenths in sums.values())
    if not (chart.stacked and whole and all(split_unit(row.unit).exponent for row in chart.rows)):
        return chart
    return replace(chart, rows=tuple(replace(row, unit="%") for row in chart.rows))


def _spoken(chart: Chart) -> Chart:
    said: dict[Row, Row] = {}
    for measure in measures_of(chart):
        numbers = (number for row in measure.rows for number in (row.value, row.min, row.max))
        values = [number for number in numbers if number is not None]
        from_zero = [0.0] if chart.kind in ("bar", "pareto", "pie", "area") else []
        extent = max(values + from_zero) - min(values + from_zero)
        # An axis that is cut short shows finer differences than the bars' lengths suggest.
        extent = min(extent, MAX_STEPS * max(row.uncertainty for row in measure.rows) or extent)
        whole = are_years(measure) or (chart.kind not in ("box", "pie") and _are_counts(measure))
        said |= {row: _rounded(row, extent, whole, chart) for row in measure.rows}
    rows = [said[row] for row in chart.rows]
    if all(row.series == row.label for row in rows):  # a legend that only repeats the axis
        rows = [replace(row, series=None) for row in rows]
    return replace(chart, rows=tuple(rows))


def _digits(value: float) -> int:
    return len(f"{abs(value):.{EXACT_DIGITS}e}".partition("e")[0].replace(".", "").rstrip("0"))


def _are_counts(measure: Measure) -> bool:
    values = {row.value for row in measure.rows}
    off = max(abs(value - round(value)) for value in values)
    if off > MAX_OFF_COUNT or max(values) < 2 - MAX_OFF_COUNT:
        return False
    if is_count(measure.title) and not measure.unit:
        return True
    doubt = max(3 * max(row.uncertainty for row in measure.rows), UNSEEN * max(values))
    return off <= doubt and (2 * off) ** len(set(map(round, values))) <= MAX_CHANCE


def _rounded(row: Row, extent: float, whole: bool, chart: Chart) -> Row:
    """What rounding adds is added to the uncertainty, so that no comparison comes out false.
    `measured` keeps the value as it was."""

    def said(value: float) -> float:
        if exact:
            return round(value) + 0.0
        near = 3 * row.uncertainty if value < 0 else min(row.uncertainty, UNSEEN * extent)
        if abs(value) <= min(near, 2 * UNSEEN * extent) and not has_body:
            return 0.0
        short = roundest(value, row.uncertainty / 2) or value
        slack = min(max(row.uncertainty, UNSEEN * extent), UNNOTICED * abs(value))
        if min(extent * (4 if abs(value) >= 100 else 1), 4 * abs(value)) >= WHOLE_FROM:
            slack = 0.5 if abs(value) < 100 and slack > row.uncertainty else max(slack, 0.5)
        if len(chart.rows) == 1 and chart.kind == "box":  # its numbers are often its axis's ticks
            slack = min(slack, max(0.5, row.uncertainty / 2))
        shorter = (significant(value, digits) for digits in range(1, _digits(short)))
        return next((near for near in shorter if abs(near - value) <= slack), short)

    exact = whole and row.uncertainty < 1
    has_body = chart.kind in ("bar", "pareto", "pie")  # which is not nothing, however thin
    names = NUMBERS if row.basis == "measured" else ("low", "high")
    numbers: dict[str, Any] = {
        name: said(value) for name in names if (value := getattr(row, name)) is not None
    }
    moved = abs(numbers.get("value", row.value) - row.value)
    uncertainty = row.uncertainty + (0 if exact else moved)
    return replace(row, **numbers, measured=row.value, uncertainty=uncertainty)
