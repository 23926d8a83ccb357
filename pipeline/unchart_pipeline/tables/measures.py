"""What a chart's values are of."""

from dataclasses import dataclass

from unchart_pipeline.result import Chart, Row

WITHOUT_VALUE_AXIS = ("heatmap", "pie")


@dataclass(frozen=True)
class Measure:
    """Rows of one axis in one unit, which may be compared and share a scale."""

    title: str | None
    unit: str | None
    rows: tuple[Row, ...]


def measures_of(chart: Chart) -> tuple[Measure, ...]:
    groups: dict[tuple[str | None, str | None], list[Row]] = {}
    for row, title in zip(chart.rows, value_titles(chart), strict=True):
        groups.setdefault((title, row.unit), []).append(row)
    return tuple(Measure(title, unit, tuple(rows)) for (title, unit), rows in groups.items())


def place_title(chart: Chart) -> str | None:
    """The title of the axis of categories, or of x."""
    return chart.y_title if chart.orientation == "horizontal" else chart.x_title


def value_title(chart: Chart) -> str | None:
    """The title of the first value axis. A heat map has categories both ways."""
    if chart.kind in WITHOUT_VALUE_AXIS:
        return None
    return chart.x_title if chart.orientation == "horizontal" else chart.y_title


def value_titles(chart: Chart) -> list[str | None]:
    """For each row: its own, else its series'. Where no row has the chart's title, that belongs to
    the other series in the first one's unit, as another unit means another axis."""
    rows, title = chart.rows, value_title(chart)
    titles = {row.series: row.value_title for row in rows if row.value_title}
    rest = [row for row in rows if row.series not in titles]
    if title and title not in titles.values():
        titles |= {row.series: title for row in rest if row.unit == rest[0].unit}
    by_unit = {row.unit: titles[row.series] for row in rows if row.series in titles}
    return [
        row.value_title
        or titles.get(row.series)
        or (by_unit.get(row.unit) if row.basis == "corrected" else None)
        for row in rows
    ]
