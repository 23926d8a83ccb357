"""The parts of a specification that several designs share."""

from collections.abc import Sequence

from unchart_pipeline.redesign.axes import names
from unchart_pipeline.redesign.style import INK, Json
from unchart_pipeline.redesign.table import Table
from unchart_pipeline.redesign.text import width

LEGEND_ROOM, KEY_ROOM = 520, 30  # pixels: for a row of the legend, and for each key in it
FACET_GAP = 28
SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right"]
"""Seven against eight colours, so that no pair comes again before the 57th series."""


def mark(kind: str, encoding: Json | None = None, /, **look: object) -> Json:
    return {"mark": {"type": kind, **look}, "encoding": encoding or {}}


def layers(records: Sequence[Json], *marks: Json | None, **size: object) -> Json:
    """Marks are described by a field, or Vega-Lite would build an expression from the titles."""
    described = {"description": {"field": "description"}}
    drawn = list(filter(None, marks))
    return {"data": {"values": list(records)}, "encoding": described, "layer": drawn, **size}


def pixels(field: str) -> Json:
    return {"field": field, "type": "quantitative", "scale": None, "axis": None}


def series_colour(table: Table, *, legend: bool = True) -> Json:
    if table.series == 1:
        return {}
    columns = LEGEND_ROOM // (max(map(width, table.distinct("series_lines"))) + KEY_ROOM)
    return {"color": names("series", legend={"columns": int(columns)} if legend else None)}


def series_look(table: Table) -> Json:
    """Shape as well as colour, so that points can be told apart in print."""
    colour = series_colour(table)
    return colour and colour | {"shape": colour["color"] | {"scale": {"range": SHAPES}}}


def error_bars(table: Table, encoding: Json, way: str) -> Json | None:
    """For marks with this encoding, whose values lie along `way`."""
    if not table.has_errors:
        return None
    ends = {way: encoding[way] | {"field": "low"}, f"{way}2": {"field": "high"}}
    place = {name: channel for name, channel in encoding.items() if name[0] in "xy"}
    return mark("rule", place | ends, color=INK, strokeWidth=1.5, aria=False)


def for_each_series(drawing: Json, columns: int) -> Json:
    """In one colour, as each panel is named. They share their scales, and each has its ticks."""
    inner = {key: part for key, part in drawing.items() if key != "data"}
    return {
        "data": drawing["data"],
        "facet": names("series"),
        "spec": inner,
        "columns": columns,
        "spacing": FACET_GAP,
        "resolve": {"axis": {"x": "independent"}},
    }
