"""A chart's rows as plain records, which is all that a design draws from.

Text from an image only ever goes into a specification as data or as a title. Fields have fixed
names and sorting is by number, because Vega-Lite would paste either into an expression.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from unchart_pipeline.redesign.periods import period_name
from unchart_pipeline.redesign.style import Json, Order
from unchart_pipeline.redesign.text import number, with_symbol, wrapped
from unchart_pipeline.result import Chart, Reading, Row
from unchart_pipeline.tables import Dimension, Measure, completed, dimension_of, measures_of
from unchart_pipeline.tables.labels import named_times

EXTRAS = ("min", "q1", "median", "q3", "max", "size", "low", "high")
NAME_ROOM = 240  # pixels for a line of a label or a series' name
UNEVEN = 1.25  # the largest step over the smallest; months and measured years differ by less
FLOAT_SLACK = 0.02  # of a floating bar's length, by which rounding may part it from its value


@dataclass(frozen=True)
class Table:
    """The rows of one panel on one value axis, in the order of their places."""

    chart: Chart
    title: str | None
    value_title: str | None
    unit: str | None
    dimension: Dimension
    records: tuple[Json, ...]
    """`label_lines` and `series_lines` are the names with line breaks."""
    subtitle: str | None = None

    def distinct(self, field: str) -> list[str]:
        return list(dict.fromkeys(record[field] for record in self.records))

    @property
    def series(self) -> int:
        return len(self.distinct("series"))

    @property
    def labels(self) -> int:
        return len(self.distinct("label"))

    @property
    def values(self) -> list[float]:
        return [record["value"] for record in self.records]

    @property
    def extent(self) -> list[float]:
        """All the numbers that the value axis must show."""
        fields = ("value", "low", "high", "min", "max")
        return [record[field] for record in self.records for field in fields if field in record]

    @property
    def complete(self) -> bool:
        """Whether each series has a value at each place."""
        return len(self.records) == self.series * self.labels

    @property
    def one_to_a_place(self) -> bool:
        """Whether no series has two values at one position, or in one period."""
        places = {(record["series"], record["x"]) for record in self.records}
        periods = [(row.series, row.date) for row in self.chart.rows if row.date]
        in_one_period = self.dimension.scale == "time" and len(set(periods)) < len(periods)
        return len(places) == len(self.records) and not in_one_period

    @property
    def evenly_spaced(self) -> bool:
        xs = sorted({record["label"]: record["x"] for record in self.records}.values())
        steps = [after - before for before, after in pairwise(xs)]
        return not steps or max(steps) < UNEVEN * min(steps)

    @property
    def floating(self) -> bool:
        """Whether `low` and `high` are the ends of bars, and not error bars."""
        spans = [(r["high"] - r["low"], r["value"]) for r in self.records if "low" in r]
        lengths = all(math.isclose(span, abs(value), rel_tol=FLOAT_SLACK) for span, value in spans)
        return self.chart.kind == "bar" and bool(spans) and lengths

    @property
    def has_errors(self) -> bool:
        return any("low" in record for record in self.records) and not self.floating

    def all_have(self, *fields: str) -> bool:
        return all(field in record for record in self.records for field in fields)

    def each_series(self) -> list[list[Json]]:
        """The records of each series, from left to right."""
        own: dict[int, list[Json]] = defaultdict(list)
        for record in sorted(self.records, key=lambda record: record["x"]):
            own[record["series_rank"]].append(record)
        return [own[rank] for rank in sorted(own)]

    def rewrapped(self, field: str, room: float) -> "Table":
        lines = {name: wrapped(name, room) for name in self.distinct(field)}
        records = (record | {f"{field}_lines": lines[record[field]]} for record in self.records)
        return replace(self, records=tuple(records))

    def ordered(self, order: Order) -> "Table":
        """With each label's `rank`: by its place, or by its sum over the series, largest first."""
        sums: dict[str, float] = defaultdict(float)
        for record in self.records:
            sums[record["label"]] += record["value"]
        labels = sorted(sums, key=lambda label: -sums[label]) if order == "value" else sums
        ranks = {label: rank for rank, label in enumerate(labels)}
        records = (record | {"rank": ranks[record["label"]]} for record in self.records)
        return replace(self, records=tuple(sorted(records, key=lambda record: record["rank"])))


def tables_of(reading: Reading) -> Iterator[Table]:
    for panel, chart in enumerate(completed(reading).charts, 1):
        title = chart.title or reading.title
        if len(reading.charts) > 1 and title in (None, reading.title):
            title = f"{title}: panel {panel}" if title else f"Panel {panel}"
        dimension = dimension_of(chart)
        for measure in measures_of(chart):
            table = _table(replace(chart, rows=measure.rows), _tidy(title), measure, dimension)
            yield replace(table, subtitle=_tidy(reading.subtitle))


def _table(chart: Chart, title: str | None, measure: Measure, dimension: Dimension) -> Table:
    unit, value_title = _tidy(measure.unit), _tidy(measure.title)
    if not value_title:
        value_title = unit
    elif unit and not all(word in value_title.lower() for word in unit.lower().split()):
        value_title = f"{value_title} ({unit})"
    names = {row.series for row in chart.rows}
    if value_title in (None, unit) and len(names) == 1 and (name := _tidy(names.pop())):
        value_title = f"{name} ({unit})" if unit and unit not in name else name
    dimension = replace(dimension, title=_tidy(dimension.title))
    table = Table(chart, title, value_title, unit, dimension, tuple(_records(chart, dimension)))
    return table.rewrapped("label", NAME_ROOM).rewrapped("series", NAME_ROOM)


def _named(chart: Chart, dimension: Dimension) -> list[tuple[float, str, str, Row]]:
    """Each row after its position, series and label, in order. No two have the same series and
    label, for their marks would hide or add to each other."""
    several = len({row.series for row in chart.rows}) > 1
    unplaced = not (chart.stacked or any(_place(row, dimension) for row in chart.rows))
    seen, named = Counter[tuple[str, str]](), []
    for row in chart.rows:
        series = _tidy(row.series) or ("Unnamed" if several else "")
        label = _place(row, dimension) or "Unlabelled"
        if unplaced:
            series, label = "", series or label
        seen[series, label] += 1
        label += f" ({seen[series, label]})" if seen[series, label] > 1 else ""
        named.append((dimension.position(row), series, label, row))
    if dimension.scale == "categories" and (unplaced or max(seen.values()) > 1):
        places = {label: x for x, label in enumerate(dict.fromkeys(each[2] for each in named))}
        named = [(places[label], series, label, row) for _, series, label, row in named]
    return sorted(named, key=lambda each: each[0])


def _series_in_order(chart: Chart) -> list[str | None]:
    """As printed, unless they are times."""
    names = list(dict.fromkeys(row.series for row in chart.rows))
    times = zip(names, named_times(names), strict=True)
    starts = {name: time.start for name, time in times if time and time.start}
    return sorted(names, key=starts.__getitem__) if len(starts) == len(names) else names


def _records(chart: Chart, dimension: Dimension) -> Iterator[Json]:
    billions = any(abs(row.value) >= 1e9 for row in chart.rows)
    ranks = {name: rank for rank, name in enumerate(_series_in_order(chart))}
    for index, (x, series, label, row) in enumerate(_named(chart, dimension)):
        text = with_symbol(number(row.value, billions=billions), row.unit)
        extras = {name: n for name in EXTRAS if (n := getattr(row, name)) is not None}
        description = f"{', '.join(filter(None, [series, label]))}: {text}"
        if extras.keys() & {"low", "high"}:
            ends = sorted(extras.get(end, row.value) for end in ("low", "high"))
            extras["low"], extras["high"] = ends
            description += f", from {' to '.join(number(e, billions=billions) for e in ends)}"
        yield {
            "index": index,
            "series": series,
            "series_rank": ranks[row.series] if series else 0,
            "label": label,
            "x": x,
            "value": row.value,
            "text": text,
            "description": description,
            **extras,
            **({"point": row.label} if chart.kind == "scatter" and row.label else {}),
        }


def _place(row: Row, dimension: Dimension) -> str | None:
    if dimension.continuous or not row.label:
        if dimension.scale == "time" and row.date:
            return period_name(date.fromisoformat(row.date), row.period or "day")
        if row.x is not None:
            return number(row.x).replace(",", "" if abs(row.x) < 10_000 else ",")
    return _tidy(": ".join(filter(None, [row.group, row.label or row.date])))


def _tidy(text: str | None) -> str | None:
    return " ".join((text or "").split()) or None
