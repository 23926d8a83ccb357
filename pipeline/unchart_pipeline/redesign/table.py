"""A chart's rows as plain records, which is all that a design draws from.

Text from an image only ever goes into a specification as data or as a title. Fields have fixed
names and sorting is by number, because Vega-Lite would paste either into an expression.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import altair as alt

from unchart_pipeline.describe.places import Places
from unchart_pipeline.redesign.style import Json, Order
from unchart_pipeline.result import Chart, Reading, Row

EXTRAS = ("min", "q1", "median", "q3", "max", "size", "low", "high")


@dataclass(frozen=True)
class Table:
    """Rows of one panel in one unit, so that they can share a scale."""

    chart: Chart
    title: str | None
    value_title: str | None
    place_title: str | None
    records: tuple[Json, ...]
    in_sequence: bool
    """Whether the labels are periods or positions, which a line may join."""

    @property
    def series(self) -> int:
        return len({record["series"] for record in self.records})

    @property
    def labels(self) -> int:
        return len({record["label"] for record in self.records})

    @property
    def values(self) -> list[float]:
        return [record["value"] for record in self.records]

    def all_have(self, *fields: str) -> bool:
        return all(field in record for record in self.records for field in fields)

    def plot(self) -> alt.Chart:
        return plot(self.records)

    def ordered(self, order: Order) -> "Table":
        """With each label's `rank`: as printed, or by its sum over the series, largest first."""
        sums: dict[str, float] = defaultdict(float)
        for record in self.records:
            sums[record["label"]] += record["value"]
        places = {record["label"]: record["place"] for record in self.records}
        labels = sorted(sums, key=lambda label: -sums[label] if order == "value" else places[label])
        ranks = {label: rank for rank, label in enumerate(labels)}
        records = (record | {"rank": ranks[record["label"]]} for record in self.records)
        return replace(self, records=tuple(sorted(records, key=lambda record: record["rank"])))


def plot(records: Sequence[Json]) -> alt.Chart:
    """Marks are described by a field, or Vega-Lite would build an expression from the titles."""
    return alt.Chart({"values": list(records)}).encode(description="description:N")


def by(field: str) -> alt.EncodingSortField:
    return alt.EncodingSortField(field, op="min")


def tables_of(reading: Reading) -> Iterator[Table]:
    for number, chart in enumerate(reading.charts, 1):
        by_unit: dict[str | None, list[Row]] = defaultdict(list)
        for row in chart.rows:
            by_unit[row.unit].append(row)
        for unit, rows in by_unit.items():
            title = chart.title or reading.title
            if len(reading.charts) > 1 and title in (None, reading.title):
                title = f"{title}: panel {number}" if title else f"Panel {number}"
            yield _table(replace(chart, rows=tuple(rows)), title, unit, len(by_unit) == 1)


def shown(value: float, unit: str | None = None) -> str:
    text = f"{value:,.10g}" if abs(value) < 1e10 else f"{value:.4g}"
    return text.replace("-", "−") + ("%" if unit == "%" else "")


def _table(chart: Chart, title: str | None, unit: str | None, only_unit: bool) -> Table:
    place_title, value_title = chart.x_title, chart.y_title
    if chart.orientation == "horizontal":
        place_title, value_title = value_title, place_title
    if not (only_unit and value_title):  # of two value axes, the title names only the first
        value_title = unit
    elif unit and unit.lower() not in value_title.lower():
        value_title = f"{value_title} ({unit})"
    in_sequence = Places.of(chart).scale != "categories"
    return Table(chart, title, value_title, place_title, tuple(_records(chart.rows)), in_sequence)


def _records(rows: Sequence[Row]) -> Iterator[Json]:
    """No two have the same series and label, for their marks would hide or add to each other."""
    seen: Counter[tuple[str, str]] = Counter()
    places: dict[str, int] = {}
    names: dict[str, int] = {}
    several = len({row.series for row in rows}) > 1
    for row in rows:
        series = row.series or ("Unnamed" if several else "")
        label = row.label or row.date or (f"{row.x:.10g}" if row.x is not None else "Unlabelled")
        label = f"{row.group}: {label}" if row.group else label
        seen[series, label] += 1
        if seen[series, label] > 1:
            label += f" ({seen[series, label]})"
        text = shown(row.value, row.unit)
        yield {
            "series": series,
            "series_rank": names.setdefault(series, len(names)),
            "label": label,
            "place": places.setdefault(label, len(places)),
            "value": row.value,
            "text": text,
            "description": f"{', '.join(filter(None, [series, label]))}: {text}",
            **{name: n for name in ("x", *EXTRAS) if (n := getattr(row, name)) is not None},
        }
