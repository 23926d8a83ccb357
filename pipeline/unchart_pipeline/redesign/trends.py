"""Designs for values along an axis: lines, areas and points."""

from dataclasses import replace

import numpy as np

from unchart_pipeline.redesign.axes import (
    log_title,
    logarithmic,
    names,
    names_across,
    numbers,
    times,
)
from unchart_pipeline.redesign.channels import (
    error_bars,
    for_each_series,
    layers,
    mark,
    pixels,
    series_colour,
    series_look,
)
from unchart_pipeline.redesign.layout import first_lines, room_for, spread
from unchart_pipeline.redesign.style import COLOURS, HEIGHT, INK, WIDTH, Json
from unchart_pipeline.redesign.table import Table

MAX_MARKED_POINTS = 24  # in a series; more would hide the line
MARGIN = 0.06  # of the range of values, above and below them
FACET_WIDTH, FACET_COLUMNS = 180, 3
DASHES = [[1, 0]] * COLOURS + [[5, 3]] * COLOURS
ASIDE = 1e-9  # of the range of x: far enough to be on one side of a step
SAME_END = 0.02  # of the range of x


def lines(table: Table) -> Json:
    """Each line is named at its end."""
    table, place = _axes(table, WIDTH, HEIGHT, titled=True)
    look = series_colour(table, legend=False)
    if table.series == 1:
        return layers(table.records, *_lines(table, place, look), width=WIDTH, height=HEIGHT)
    if table.series > COLOURS:
        look["strokeDash"] = names("series", legend=None, scale={"range": DASHES})
    ends = [own[-1] for own in table.each_series()]
    texts = [end["series_lines"] for end in ends]
    height = max(HEIGHT, room_for(texts))
    level = np.log10 if logarithmic(table.extent) else np.asarray
    low, high = level(place["y"]["scale"]["domain"])
    wanted = height * (high - level([end["value"] for end in ends])) / (high - low)
    tops = first_lines(spread(wanted.tolist(), texts, height), texts)
    key = {"x": {"value": WIDTH + 8}, "x2": {"value": WIDTH + 24}, "y": pixels("top")}
    name = {"x": {"value": WIDTH + 29}, "y": pixels("top"), "text": {"field": "series_lines"}}
    labels = layers(
        [end | {"top": top} for end, top in zip(ends, tops, strict=True)],
        mark("rule", key | look, strokeWidth=3, aria=False),
        mark("text", name, align="left", aria=False),
    )
    return layers(table.records, *_lines(table, place, look), labels, width=WIDTH, height=height)


def line_multiples(table: Table) -> Json:
    table, place = _axes(table.rewrapped("series", FACET_WIDTH), FACET_WIDTH, HEIGHT // 2)
    return _multiples(table, *_lines(table, place, {}))


def areas(table: Table) -> Json:
    """The layers are added up here, at every x that any of them has. Vega would add two rows at
    one x to each other, though they are the two sides of a step."""
    table, x = _along(table, WIDTH, table.dimension.title)
    xs = np.unique([record["x"] for record in table.records])
    labels = {record["x"]: record for record in table.records}
    aside = ASIDE * (xs[-1] - xs[0])
    sides, corners = np.stack([xs - aside, xs + aside], 1).ravel(), list[Json]()
    below = np.zeros(len(sides))
    for own in table.each_series():
        above = below + np.interp(sides, [r["x"] for r in own], [r["value"] for r in own])
        layer = {name: own[0][name] for name in ("series", "series_lines", "series_rank")}
        for at, start, end in zip(xs.repeat(2).tolist(), below, above, strict=True):
            place = {name: labels[at][name] for name in ("x", "label", "label_lines", "rank")}
            corners.append(layer | place | {"below": float(start), "above": float(end)})
        below = above
    total = numbers("above", below.tolist(), table.value_title, HEIGHT, zero=True)
    place = {"x": x, "y": total | {"stack": None}, "y2": {"field": "below"}}
    drawn = mark("area", place | series_colour(table), opacity=0.85, aria=False)
    return {"data": {"values": corners}, **drawn, "width": WIDTH, "height": HEIGHT}


def can_be_stacked(table: Table) -> bool:
    """Whether every series runs the whole way, so that no total is made up."""
    own = table.each_series()
    starts, ends = [series[0]["x"] for series in own], [series[-1]["x"] for series in own]
    slack = SAME_END * (max(ends) - min(starts))
    together = max(starts) - min(starts) <= slack and max(ends) - min(ends) <= slack
    return slack > 0 and (together if table.dimension.continuous else table.complete)


def points(table: Table) -> Json:
    table, place = _axes(table, WIDTH, HEIGHT, titled=True)
    drawn = _points(table, place, series_look(table))
    return layers(table.records, *drawn, width=WIDTH, height=HEIGHT)


def point_multiples(table: Table) -> Json:
    table, place = _axes(table.rewrapped("series", FACET_WIDTH), FACET_WIDTH, HEIGHT // 2)
    return _multiples(table, *_points(table, place, {}))


def fitted_points(table: Table) -> Json:
    """With each series' least-squares line."""
    fits: dict[int, float] = {}
    for own in filter(_can_be_fitted, table.each_series()):
        line = np.polynomial.Polynomial.fit([r["x"] for r in own], [r["value"] for r in own], 1)
        fits |= {record["index"]: float(line(record["x"])) for record in own}
    table, place = _axes(table, WIDTH, HEIGHT, titled=True)
    records = [record | {"fit": fits.get(record["index"])} for record in table.records]
    # As `stroke`, for a second use of `color` would part the legend's colours from its shapes.
    ink = names("series", legend=None) if table.series > 1 else {"value": INK}
    along = place | {"y": place["y"] | {"field": "fit"}, "stroke": ink}
    lines = mark("line", along, strokeDash=[6, 3], clip=True, aria=False)
    drawn = _points(table, place, series_look(table))
    return layers(records, *drawn, lines, width=WIDTH, height=HEIGHT)


def has_a_fit(table: Table) -> bool:
    linear = not (logarithmic(table.extent) or _logarithmic_x(table))
    return linear and any(map(_can_be_fitted, table.each_series()))


def both_titles(table: Table) -> str | None:
    """For panels too small to have the axes' titles."""
    up, along = table.value_title, table.dimension.title
    up = log_title(up) if logarithmic(table.extent) else up
    along = log_title(along) if _logarithmic_x(table) else along
    return "; ".join(filter(None, [up and f"Up: {up}", along and f"Across: {along}"])) or None


def _can_be_fitted(own: list[Json]) -> bool:
    return len({record["x"] for record in own}) > 2


def _by_name(table: Table) -> bool:
    """Whether the labels can be the ticks, at even steps, and still be true to the distances."""
    dimension = table.dimension
    unmeasured = dimension.scale == "categories" or (
        dimension.scale == "time" and not dimension.period
    )
    return not dimension.continuous and (unmeasured or table.evenly_spaced)


def _logarithmic_x(table: Table) -> bool:
    xs = [record["x"] for record in table.records]
    return table.dimension.scale == "numbers" and not _by_name(table) and logarithmic(xs)


def _along(table: Table, room: int, title: str | None) -> tuple[Table, Json]:
    if _by_name(table):
        table, x = names_across(table, "label", room, title)
        return table, x | {"scale": {"type": "point", "padding": 0.5}}
    xs = [record["x"] for record in table.records]
    if table.dimension.scale == "time":
        x = times(table, title, room)
    elif _logarithmic_x(table):
        title = log_title(title) if room == WIDTH else None
        x = numbers("x", xs, title, room, type="log", nice=False, padding=8)
    else:
        x = numbers("x", xs, title, room, zero=False, nice=False, padding=8)
        x["axis"] |= {"tickMinStep": 1} if all(at == round(at) for at in xs) else {}
    x["axis"]["grid"] = False
    return table, x


def _axes(table: Table, width: int, height: int, *, titled: bool = False) -> tuple[Table, Json]:
    table, x = _along(table, width, table.dimension.title if titled else None)
    low, high = min(values := table.extent), max(values)
    if logarithmic(values):
        title = log_title(table.value_title) if titled else None
        y = numbers("value", values, title, height, type="log", domain=[low / 1.5, high * 1.5])
    else:
        margin = MARGIN * ((high - low) or abs(high) or 1)
        domain = [0 if 0 <= low < high / 3 else low - margin, high + margin]
        title = table.value_title if titled else None
        y = numbers("value", values, title, height, domain=domain, zero=False)
    y["scale"]["nice"] = False
    in_order = sorted(table.records, key=lambda record: record["x"])
    return replace(table, records=tuple(in_order)), {"x": x, "y": y}


def _multiples(table: Table, *marks: Json | None) -> Json:
    drawn = layers(table.records, *marks, width=FACET_WIDTH, height=HEIGHT // 2)
    return for_each_series(drawn, 2 if table.series == 4 else FACET_COLUMNS)


def _lines(table: Table, place: Json, look: Json) -> list[Json | None]:
    marked = len(table.records) <= MAX_MARKED_POINTS * table.series
    colour = {name: to for name, to in look.items() if name == "color"}
    return [
        error_bars(table, place, "y"),
        mark("line", place | look, strokeWidth=2),
        mark("circle", place | colour, size=30, opacity=1, aria=False) if marked else None,
    ]


def _points(table: Table, place: Json, look: Json) -> list[Json | None]:
    if table.all_have("size"):
        scale = {"zero": True, "rangeMax": 700}
        look = look | {"size": {"field": "size", "type": "quantitative", "scale": scale}}
        look["size"]["legend"] = None
    dots = mark("point", place | look, filled=True, size=64, opacity=0.8)
    return [error_bars(table, place, "y"), dots]
