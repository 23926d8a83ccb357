"""The parts of a long description that only restate a chart: its axes, series and values."""

from collections.abc import Sequence

from unchart_pipeline.describe.compare import (
    bounds,
    by_position,
    by_series,
    grouped,
    turning_points,
)
from unchart_pipeline.describe.distributions import bin_name, box_parts
from unchart_pipeline.describe.places import Places, position_title, value_title
from unchart_pipeline.describe.quantities import amount, number, span, value_of
from unchart_pipeline.describe.words import counted, listed, sentence, unique
from unchart_pipeline.result import Chart, Row

MAX_LINE_POINTS = 40  # a series with more is heard better by its turning points
MAX_TURNS = 20
MAX_SCATTER_POINTS = 100


def axis_titles(chart: Chart) -> list[str]:
    axes = (("horizontal", chart.x_title), ("vertical", chart.y_title))
    return [sentence(f"the {axis} axis shows {title}") for axis, title in axes if title]


def series_names(rows: Sequence[Row]) -> list[str]:
    names = unique(row.series for row in rows)
    if not names:
        return []
    if len(names) == 1:
        return [sentence(f"the series is {names[0]}")]
    return [sentence(f"the {counted(len(names), 'series')} are {listed(names)}")]


def layout(chart: Chart) -> list[str]:
    """The axes with the ranges that the data covers, and the series."""
    rows = chart.rows
    if chart.kind == "pie":
        return [sentence(f"it has {counted(len(rows), 'slice')}"), *series_names(rows)]
    count = len(by_position(rows))
    if chart.kind == "radar":
        return [sentence(f"it has {counted(count, 'spoke')}"), *series_names(rows)]

    places = Places.of(chart)
    ordered = places.ordered(rows)
    first, last = places.name(ordered[0]), places.name(ordered[-1])
    if places.scale == "categories":
        extent = counted(count, "bin" if chart.histogram else "category") if first else ""
    else:
        roughly = "about " if places.scale == "numbers" else ""
        extent = f"data from {roughly}{first} to {last}" if first != last else ""
    by_unit = grouped(rows, lambda row: row.unit).values()
    ranges = [span(*bounds(part)) for part in by_unit if len({row.value for row in part}) > 1]
    what = "medians" if chart.kind == "box" else "single parts" if chart.stacked else "values"
    values = f"{what} from {' and from '.join(ranges)}" if ranges else ""
    along, across = ("vertical", "horizontal")[:: 1 if chart.orientation == "horizontal" else -1]
    return [
        *_axis(along, position_title(chart), extent),
        *_axis(across, value_title(chart), values),
        *series_names(rows),
    ]


def _axis(side: str, title: str | None, extent: str) -> list[str]:
    if title:
        return [sentence(f"the {side} axis shows {title}" + (f", with {extent}" if extent else ""))]
    return [sentence(f"the {side} axis has {extent}")] if extent else []


def values(chart: Chart) -> list[str]:
    """A paragraph for each series: every value, or what can be heard of a dense one."""
    places = Places.of(chart)
    paragraphs = []
    for name, rows in by_series(chart.rows).items():
        owner = f" for {name}" if name else ""
        heading = f"Values{owner}"
        if places.continuous:
            rows = places.ordered(rows)
        if chart.kind in ("line", "area") and len(rows) > MAX_LINE_POINTS:
            heading, rows = f"Start, main turning points and end{owner}", _outline(rows)
        elif chart.kind == "scatter" and len(rows) > MAX_SCATTER_POINTS:
            points = f"the {counted(len(rows), 'point')}{owner}"
            paragraphs.append(sentence(f"{points} have values from {span(*bounds(rows))}"))
            continue
        if places.scale == "numbers":
            heading += f", each after its {places.title or 'x'}"
        entries = "; ".join(_entry(row, chart, places) for row in rows)
        paragraphs.append(sentence(f"{heading}: {entries}"))
    return paragraphs


def _outline(rows: Sequence[Row]) -> list[Row]:
    ever_fewer = (turning_points(rows, least) for least in (0.05, 0.1, 0.2, 0.4, 1))
    turns = next(turns for turns in ever_fewer if len(turns) <= MAX_TURNS)
    kept = set(map(id, [rows[0], *turns, *bounds(rows), rows[-1]]))
    return [row for row in rows if id(row) in kept]


def _entry(row: Row, chart: Chart, places: Places) -> str:
    name = bin_name(places.name(row)) if chart.histogram else places.name(row)
    label = row.label if row.label and _plain(row.label) != _plain(name) else None
    if places.scale == "numbers":
        name = f"{label} at {name}" if label else f"at {name}"
    elif places.continuous and label:
        name = f"{label} ({name})"
    text = value_of(row)
    if chart.kind == "box":
        text = ", ".join([f"the median is {text}", *box_parts(row)])
    if row.low is not None and row.high is not None:
        text += f" (error bar about {amount(row.low, row.unit)} to {amount(row.high, row.unit)})"
    if row.size is not None:
        text += f" (size about {number(row.size)})"
    return f"{name}, {text}" if name else text


def _plain(text: str) -> str:
    """The same for a tick's label and its place: `-1200` and `−1,200`."""
    return text.replace(",", "").replace("−", "-")
