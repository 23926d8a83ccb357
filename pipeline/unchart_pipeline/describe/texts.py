"""A chart's own texts, without what is only there for the eye or would be misheard."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from unchart_pipeline.result import Chart, Row
from unchart_pipeline.tables import place_title, split_unit
from unchart_pipeline.tables.measures import value_titles
from unchart_pipeline.tables.stated import CURRENCY, KNOWN, PERCENT

MAX_UNIT_WORDS = 4

FOOTNOTE = re.compile(r"(?<=\w\w)[*†‡]+(?=[\s,)]|$)|(?:(?<=\))[*†‡]+| [*†‡¹²³⁴⁵⁶⁷⁸⁹]+)$")
EMPHASIS = re.compile(r"(?<!\S)\*{1,2}(\w[^*]*)(?<=\w)\*{1,2}(?!\w)")
VARIABLE = re.compile(r"^[xyXY] ?= ?(?=[^\W\d_]{4}[^()=+*/^]*(?: \([^()]*\))?$)")
RANK = re.compile(r"(\d{1,2})[.)] (\D.*)")
WITH_VALUE = re.compile(r"(.*[^\s:,])(?:: | ?\()(\d[\d,]*(?:\.\d+)?) ?%?\)?")
YEAR_SPAN = re.compile(r"^([12]\d{3}) ?(?:[-–]|to|bis|à|a) ([12]\d{3})$")
INTERVAL = re.compile(r"^[(\[]([-−]?[\d.]+)[,;] ?([-−]?[\d.]+)[)\]]$")
DOLLARS = re.compile(
    r"(?P<year>(?:(?:\d{4}|chained|constant|current|nominal|real) )+)?(?P<us>U\.?S\.? )?dollars",
    re.IGNORECASE,
)
HANDLE = re.compile(r"@\w+|#(?:[A-Z][a-z]+){2,}")  # a maker's, at the foot of a picture
DIGIT = re.compile(r"\d")
SYMBOLS = re.compile(r"(?![A-Z]+$)(?:[^\W\d_]{1,4}(?:[\W\d_]+|$))+|.*(?:/|°|\bper ).*")


def as_heard(chart: Chart) -> Chart:
    rows = [
        replace(
            row,
            series=unmarked(row.series),
            label=row.label and _label(row.label, chart),
            unit=_unit(row.unit, f"{title} {row.series}"),
            value_title=_axis_title(title),
        )
        for row, title in zip(chart.rows, value_titles(chart), strict=True)
    ]
    if _distinct(rows) < _distinct(chart.rows):  # the marks were all that told them apart
        rows = list(chart.rows)
    if chart.kind == "pie" and any(row.unit == "%" and row.value > 100 for row in rows):
        rows = [replace(row, unit=None) for row in rows]  # no slice is more than the whole
    chart = _without_false_title(chart)
    return replace(
        chart,
        x_title=_axis_title(chart.x_title),
        y_title=_axis_title(chart.y_title),
        histogram=chart.histogram and any(DIGIT.search(row.label or "0") for row in rows),
        rows=tuple(_without_values(_without_ranks(rows))),
    )


def apart(charts: Sequence[Chart]) -> list[Chart]:
    """The title of a panel is not that of the axis above it."""
    below = [*(chart.title for chart in charts[1:]), None]
    return [
        replace(chart, x_title=None)
        if title and title != chart.title and f"{chart.x_title} ".startswith(f"{title} ")
        else chart
        for chart, title in zip(charts, below, strict=False)
    ]


def unmarked(text: str | None) -> str | None:
    return text and FOOTNOTE.sub("", EMPHASIS.sub(r"\1", text))


def is_scrap(text: str) -> bool:
    """With half of its brackets, it is part of a longer text or was misread."""
    return text.count("(") != text.count(")")


def sounds_like_unit(unit: str) -> bool:
    """An axis's title may also have a remark or an abbreviation in brackets: `Wage (nominal)`."""
    if CURRENCY.search(unit) or PERCENT.search(unit) or split_unit(unit).exponent:
        return True
    return len(unit.split()) <= MAX_UNIT_WORDS and bool(
        KNOWN.search(unit) or SYMBOLS.fullmatch(unit)
    )


def _label(label: str, chart: Chart) -> str:
    label = YEAR_SPAN.sub(r"\1–\2", FOOTNOTE.sub("", label))
    return INTERVAL.sub(r"\1-\2", label) if chart.histogram else label


def _distinct(rows: Sequence[Row]) -> int:
    return len({(row.series, row.label) for row in rows})


def _without_false_title(chart: Chart) -> Chart:
    """One of the categories is not the title of them all."""
    if place_title(chart) not in {row.label for row in chart.rows}:
        return chart
    lying = chart.orientation == "horizontal"
    return replace(chart, y_title=None) if lying else replace(chart, x_title=None)


def _axis_title(title: str | None) -> str | None:
    if not title or is_scrap(title) or HANDLE.fullmatch(title):
        return None
    return VARIABLE.sub("", FOOTNOTE.sub("", title))


def _unit(unit: str | None, texts: str) -> str | None:
    """What is left out here is said by the `texts` that it came from."""
    parts = split_unit(unit)
    dollars = DOLLARS.fullmatch(parts.base or "")
    # Their year need not hold for every series on the axis.
    if dollars and (not dollars["year"] or dollars[0] in texts):
        sign = "US$" if dollars["us"] else "$"
        return f"{parts.multiplier} {sign}" if parts.multiplier else sign
    doubtful = f"({unit})" in texts and not sounds_like_unit(unit or "")
    return None if doubtful else unit


def _without_ranks(rows: list[Row]) -> list[Row]:
    """`1. Japan`, `2. Germany`"""
    found = [match for row in rows if (match := RANK.fullmatch(row.label or ""))]
    if len(found) < len(rows) or len({m[0] for m in found}) > len({m[2] for m in found}):
        return rows
    return [replace(row, label=match[2]) for row, match in zip(rows, found, strict=True)]


def _without_values(rows: list[Row]) -> list[Row]:
    """`Home: 1095`, where every label ends in its own value, which is then a printed one."""
    told = []
    for row in rows:
        match = WITH_VALUE.fullmatch(row.label or "")
        value = float(match[2].replace(",", "")) if match else math.nan
        if not (match and abs(value - row.value) <= 3 * row.uncertainty):
            return rows
        told.append(replace(row, label=match[1], value=value, basis="printed", uncertainty=0))
    return told
