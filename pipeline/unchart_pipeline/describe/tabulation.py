"""A chart's rows as an HTML table with a header for each row and column."""

from collections.abc import Sequence
from dataclasses import dataclass

from unchart_pipeline.describe.places import Places, position_title, value_title
from unchart_pipeline.describe.quantities import about, amount, number, value_of
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Chart, Reading, Row

EXTRAS = {
    "min": "Minimum",
    "q1": "Lower quartile",
    "q3": "Upper quartile",
    "max": "Maximum",
    "low": "Error bar from",
    "high": "Error bar to",
    "size": "Size",
}
NO_VALUE = "no value"

Grid = list[list[str]]


@dataclass(frozen=True)
class DataTable:
    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def data_tables(reading: Reading, language: Language, *, approved: bool = False) -> list[DataTable]:
    charts = reading.charts if approved or reading.status == "read" else ()
    return [_table(chart, "Data") for chart in charts if chart.rows]


def _table(chart: Chart, caption: str) -> DataTable:
    places = Places.of(chart)
    rows = places.ordered(chart.rows)
    heading = position_title(chart) or ("x" if places.scale == "numbers" else "Category")
    if not position_title(chart) and places.scale not in ("numbers", "categories"):
        heading = "Period"
    head, *body = _by_series(chart, places, rows) or _listed(chart, places, rows)
    return DataTable(caption, [heading, *head[1:]], body)


def _by_series(chart: Chart, places: Places, rows: Sequence[Row]) -> Grid | None:
    """A column for each series, where they share their positions and have one number each."""
    cells = {(places.name(row), row.series): value_of(row) for row in rows}
    names, series = (list(dict.fromkeys(part)) for part in zip(*cells, strict=True))
    fits = len(cells) == len(rows) and 3 * len(cells) >= 2 * len(names) * len(series)
    if len(series) < 2 or not (fits and all(names)) or _extras(rows) or chart.kind == "scatter":
        return None
    head = ["", *(name or "Value" for name in series)]
    return [head, *([name, *(cells.get((name, s), NO_VALUE) for s in series)] for name in names)]


def _listed(chart: Chart, places: Places, rows: Sequence[Row]) -> Grid:
    order = {name: index for index, name in enumerate(dict.fromkeys(r.series for r in chart.rows))}
    rows = sorted(rows, key=lambda row: order[row.series])
    measure = "Median" if chart.kind == "box" else value_title(chart) or "Value"
    columns = [("", [places.name(row) or f"Item {n}" for n, row in enumerate(rows, start=1)])]
    if places.continuous and any(row.label for row in rows):
        columns.append(("Label", [row.label or "none" for row in rows]))
    if any(order):
        columns.append(("Series", [row.series or "unnamed" for row in rows]))
    columns.append((measure, [value_of(row) for row in rows]))
    columns += [(EXTRAS[name], [_extra(row, name) for row in rows]) for name in _extras(rows)]
    return [list(line) for line in zip(*([head, *cells] for head, cells in columns), strict=True)]


def _extras(rows: Sequence[Row]) -> list[str]:
    return [name for name in EXTRAS if any(getattr(row, name) is not None for row in rows)]


def _extra(row: Row, name: str) -> str:
    value = getattr(row, name)
    if value is None:
        return NO_VALUE
    # A printed value does not make its error bar exact.
    prefix = "about " if name in ("low", "high", "size") else about(row)
    return prefix + (number(value) if name == "size" else amount(value, row.unit))
