"""Designs for a value, or several, for each of some categories."""

import math
from dataclasses import replace

import numpy as np

from unchart_pipeline.redesign.axes import (
    GAP,
    names,
    names_across,
    names_down,
    numbers,
    row_step,
)
from unchart_pipeline.redesign.channels import (
    FACET_GAP,
    error_bars,
    for_each_series,
    layers,
    mark,
    series_colour,
    series_look,
)
from unchart_pipeline.redesign.style import HEIGHT, INK, MAX_WIDTH, WIDTH, Json
from unchart_pipeline.redesign.table import NAME_ROOM, Table
from unchart_pipeline.redesign.text import LINE, number, widest_word, width, wrapped

ROW, THIN_ROW = 26, 15  # pixels for each label of a list
OVER_THE_LINE = -7  # pixels; a dot's grid line would hide its value's minus sign
FACET_WIDTH = 150
CELLS_WIDTH, MIN_CELL = 480, 40
DARK_CELL = "luminance(scale('color', datum.value)) < 0.21"  # white then has the better contrast


def bars(table: Table) -> Json:
    return _labelled_bars(table, WIDTH, table.value_title, series_colour(table))


def bar_multiples(table: Table) -> Json:
    room = MAX_WIDTH - max(map(width, table.distinct("label_lines")))
    panel = FACET_WIDTH + max(map(width, table.distinct("text"))) + FACET_GAP
    untitled = replace(table, dimension=replace(table.dimension, title=None))
    drawn = _labelled_bars(untitled.rewrapped("series", FACET_WIDTH), FACET_WIDTH, None, {})
    return for_each_series(drawn, min(max(int(room // panel), 1), 3))


def grouped_bars(table: Table) -> Json:
    place = _lengths(table, WIDTH, table.value_title) | {"yOffset": names("series")}
    step = max(THIN_ROW, math.ceil(row_step(table, ROW) / table.series))
    drawn = mark("bar", place | series_colour(table))
    return _with_values(table, drawn, from_zero=True, width=WIDTH, height={"step": step})


def floating_bars(table: Table) -> Json:
    """A row without ends, such as a waterfall's total, stands on zero."""
    whole = [{"low": min(r["value"], 0), "high": max(r["value"], 0)} | r for r in table.records]
    table, several = replace(table, records=tuple(whole)), not _one_to_a_label(table)
    place = {"x": _positions(table, "low"), "x2": {"field": "high"}, "y": _list(table)}
    place |= {"yOffset": names("series")} if several else {}
    step = max(THIN_ROW, math.ceil(row_step(table, ROW) / (table.series if several else 1)))
    drawn = mark("bar", place | series_colour(table))
    ends = [record | {"end": record["high"]} for record in whole]
    return layers(ends, drawn, _values(drawn, 5), width=WIDTH, height={"step": step})


def stacked_bars(table: Table) -> Json:
    sums = [sum(abs(r["value"]) for r in table.records) / table.labels, *table.values]
    return _stack(table, numbers("value", sums, table.value_title, WIDTH) | {"stack": "zero"})


def shares(table: Table) -> Json:
    axis = {"title": "Share of each total", "format": ".0%"}
    return _stack(
        table, {"field": "value", "type": "quantitative", "stack": "normalize", "axis": axis}
    )


def histogram(table: Table) -> Json:
    table, bins = names_across(table, "label", WIDTH, table.dimension.title)
    counts = numbers("value", table.extent, table.value_title, HEIGHT, zero=True)
    place = {"x": bins | {"scale": {"paddingInner": 0.04}}, "y": counts}
    drawn = mark("bar", place), error_bars(table, place, "y")
    return layers(table.records, *drawn, width=WIDTH, height=HEIGHT)


def labelled_dots(table: Table) -> Json:
    size = {"width": WIDTH, "height": {"step": row_step(table, ROW)}}
    return _with_values(table, _dots(table, 90, WIDTH), from_zero=False, **size)


def small_dots(table: Table) -> Json:
    dots, step = _dots(table, 36, WIDTH // 2), row_step(table, THIN_ROW)
    errors = error_bars(table, dots["encoding"], "x")
    return layers(table.records, errors, dots, width=WIDTH // 2, height={"step": step})


def series_dots(table: Table) -> Json:
    """With error bars, each series has a line of its own within the row."""
    dots, step = _dots(table, 90, WIDTH), row_step(table, ROW)
    if table.has_errors:
        dots["encoding"]["yOffset"] = names("series")
        step = max(12, math.ceil(step / table.series))
    errors = error_bars(table, dots["encoding"], "x")
    return layers(table.records, errors, dots, width=WIDTH, height={"step": step})


def heatmap(table: Table) -> Json:
    """A heat map keeps its own rows and columns. Values are printed where they fit."""
    chart, own = table.chart, table.chart.kind == "heatmap"
    down, across = ("series", "label") if own else ("label", "series")
    titles = (chart.y_title, chart.x_title) if own else (table.dimension.title, None)
    columns, printed = table.distinct(across), max(map(width, table.distinct("text"))) + GAP
    wanted = max(printed, widest_word(columns) + GAP, MIN_CELL, CELLS_WIDTH / 2 / len(columns))
    room = min(math.ceil(wanted) * len(columns), CELLS_WIDTH)
    table, x = names_across(table, across, room, titles[1])
    place = {"x": x, "y": names_down(down, titles[0])}
    labels = numbers("value", table.values, None, room)["axis"]
    shade = {"field": "value", "type": "quantitative", "legend": labels}
    cells = mark("rect", place | {"color": shade}, stroke="white", strokeWidth=1)
    ink = {"condition": {"test": DARK_CELL, "value": "white"}, "value": INK}
    values = mark("text", place | {"text": {"field": "text"}, "color": ink}, aria=False)
    size = {"width": room, "height": {"step": row_step(table, ROW, down)}}
    return layers(table.records, cells, values if printed <= room / len(columns) else None, **size)


def summary_box(table: Table) -> Json:
    """The five numbers of all the values, with each value beneath as a tick."""
    fields, levels = ("min", "q1", "median", "q3", "max"), np.linspace(0, 100, 5)
    five = dict(zip(fields, np.percentile(table.values, levels).tolist(), strict=True))
    words = ", ".join(f"{name} {number(value)}" for name, value in five.items())
    box = layers([five | {"description": words}], *_box(table, {"y": {"value": 30}}, {}))
    ticks = mark("tick", {"x": _positions(table), "y": {"value": 66}}, size=14, thickness=2)
    return layers(table.records, box, ticks, width=WIDTH, height=84)


def boxes(table: Table) -> Json:
    """A row for each of the original's boxes."""
    rows = []
    for rank, record in enumerate(table.records):
        name = ", ".join(
            filter(None, [record["label"], record["series"] if table.series > 1 else ""])
        )
        rows.append(record | {"label_lines": wrapped(name, NAME_ROOM), "rank": rank})
    table = replace(table, records=tuple(rows))
    drawn = _box(table, {"y": _list(table)}, series_colour(table, legend=False))
    return layers(rows, *drawn, width=WIDTH, height={"step": row_step(table, ROW + 8)})


def _box(table: Table, row: Json, colour: Json) -> list[Json]:
    def between(start: str, end: str) -> Json:
        return row | {"x": _positions(table, start), "x2": {"field": end}}

    middle = row | {"x": _positions(table, "median")}
    return [
        mark("rule", between("min", "max"), color=INK, aria=False),
        mark("bar", between("q1", "q3") | colour, size=20, opacity=0.6),
        mark("tick", middle, color=INK, size=20, thickness=2, opacity=1, aria=False),
    ]


def _one_to_a_label(table: Table) -> bool:
    return len(table.records) == table.labels


def _list(table: Table) -> Json:
    return names_down("label", table.dimension.title) | {"scale": {"paddingInner": 0.25}}


def _lengths(table: Table, room: int, title: str | None) -> Json:
    """A length shows a value only from zero."""
    length = numbers("value", table.extent, title, room, zero=True) | {"stack": None}
    return {"x": length, "y": _list(table)}


def _positions(table: Table, field: str = "value", room: int = WIDTH) -> Json:
    return numbers(field, table.extent, table.value_title, room, zero=False, padding=16)


def _labelled_bars(table: Table, room: int, title: str | None, colour: Json) -> Json:
    drawn, step = mark("bar", _lengths(table, room, title) | colour), row_step(table, ROW)
    return _with_values(table, drawn, from_zero=True, width=room, height={"step": step})


def _with_values(table: Table, drawn: Json, *, from_zero: bool, **size: object) -> Json:
    """Each value is printed right of all that stands for it, where it can meet no label."""
    errors, records = error_bars(table, drawn["encoding"], "x"), []
    for record in table.records:
        end = max(record["value"], record.get("high", -math.inf) if errors else -math.inf)
        records.append(record | {"end": max(end, 0) if from_zero else end})
    values = _values(drawn, 5) if from_zero else _values(drawn, 7, dy=OVER_THE_LINE)
    return layers(records, drawn, errors, values, **size)


def _values(drawn: Json, gap: int, **look: object) -> Json:
    place = {name: to for name, to in drawn["encoding"].items() if name in ("y", "yOffset")}
    place |= {"x": drawn["encoding"]["x"] | {"field": "end"}, "text": {"field": "text"}}
    return mark("text", place, align="left", dx=gap, aria=False, **look)


def _stack(table: Table, length: Json) -> Json:
    place = {"x": length, "y": _list(table), "order": {"field": "series_rank"}}
    drawn = mark("bar", place | series_colour(table), stroke="white", strokeWidth=1)
    return layers(table.records, drawn, width=WIDTH, height={"step": row_step(table, 2 * LINE)})


def _dots(table: Table, size: int, room: int) -> Json:
    position = _positions(table, room=room)
    position["axis"]["grid"] = False
    place = {"x": position, "y": names_down("label", table.dimension.title, grid=True)}
    return mark("point", place | series_look(table), filled=True, size=size, opacity=0.9)
