"""Axes whose texts are whole and keep apart."""

import json
import math
from collections.abc import Mapping, Sequence
from statistics import median

from unchart_pipeline.redesign.periods import time_ticks
from unchart_pipeline.redesign.style import Json
from unchart_pipeline.redesign.table import NAME_ROOM, Table
from unchart_pipeline.redesign.text import LINE, height, number, widest_word, width, wrapped

GAP = 6  # pixels between neighbouring labels
OVERHANG = 40  # pixels by which a title may be longer than its axis
MAX_LINES = 4  # of a label under an axis
SLANT_STEP = 22  # pixels from one slanted label to the next, so that they clear each other
LOG_SPAN = 1000  # values that differ by more would lie flat on a linear scale,
LOG_CROWDING = 0.1  # if half of them are within this part of the range
MAX_DECADES = 5
MID_LINES = {"expr": f"{-LINE / 2} * (length(split(datum.value, '\\n')) - 1)"}
"""Vega centres only the first line of a label."""
SHORT_NUMBER = "replace(format(datum.value, '~s'), 'G', 'B')"
RANKS = {"label": "rank", "series": "series_rank"}


def names(field: str, **more: object) -> Json:
    """The labels or the series, in their order."""
    sort = {"field": RANKS[field], "op": "min"}
    return {"field": f"{field}_lines", "type": "nominal", "sort": sort, "title": None, **more}


def names_down(field: str, title: str | None, *, grid: bool = False) -> Json:
    """A vertical list. Its title stands level above it, where a short list has room for it."""
    axis: Json = {"grid": grid, "labelOffset": MID_LINES}
    if title:
        lines = wrapped(title, NAME_ROOM)
        axis |= {"title": lines, "titleAngle": 0, "titleAlign": "right", "titleBaseline": "top"}
        axis |= {"titleX": -8, "titleY": -height(lines) - 2}
    return names(field, axis=axis)


def row_step(table: Table, least: int, field: str = "label") -> int:
    tallest = max(map(height, table.distinct(f"{field}_lines")))
    return max(least, tallest + (10 if tallest > LINE else 0))


def names_across(table: Table, field: str, room: float, title: str | None) -> tuple[Table, Json]:
    """Level if they fit, else turned. Only a sequence, or a crowd, shows just some of its names."""
    texts = table.distinct(field)
    step, widest = room / len(texts), max(map(width, texts))
    in_sequence = field == "label" and (
        table.dimension.scale != "categories" or table.chart.histogram
    )
    level = table.rewrapped(field, step - GAP) if widest_word(texts) <= step - GAP else None
    every, axis = 1, dict[str, object](labelAngle=0)
    if level and max(map(height, level.distinct(f"{field}_lines"))) <= MAX_LINES * LINE:
        table = level
    elif (in_sequence or step < LINE) and widest < room / 3:
        table, every = table.rewrapped(field, math.inf), math.ceil((widest + GAP) / step)
    elif step >= SLANT_STEP and widest <= room / 2:  # longer ones would jut far out to the left
        table, axis = table.rewrapped(field, math.inf), {"labelAngle": -45}
    else:
        every, lengths = math.ceil(LINE / step), (NAME_ROOM, 2 * NAME_ROOM, math.inf)
        tries = (table.rewrapped(field, length) for length in lengths)
        table = next(t for t in tries if row_step(t, LINE, field) <= step * every)
        axis = {"labelAngle": -90, "labelOffset": MID_LINES}
    if every > 1:
        axis |= {"values": table.distinct(f"{field}_lines")[::every], "ticks": True}
    return table, names(field, axis=axis | {"title": title and wrapped(title, room)})


def numbers(
    field: str, values: Sequence[float], title: str | None, room: float, **scale: object
) -> Json:
    """An axis `room` pixels long for these values."""
    largest = max(map(abs, values))
    axis: Json = {"title": title and wrapped(title, room + OVERHANG)}
    if scale.get("type") == "log":
        decades = range(math.ceil(math.log10(min(values))), math.floor(math.log10(largest)) + 1)
        ticks = [10.0**power for power in decades[:: math.ceil(len(decades) / MAX_DECADES)]]
        axis |= _ticks({tick: number(tick, billions=True) for tick in ticks})
    elif largest >= 1e15 or 0 < largest < 1e-5:
        axis["format"] = "~e"
    elif largest >= 1e6:
        axis["labelExpr"] = SHORT_NUMBER
    elif field == "x" and largest < 10_000:
        axis["format"] = "~f"
    return {"field": field, "type": "quantitative", "axis": axis, "scale": scale}


def times(table: Table, title: str | None, room: float) -> Json:
    xs = [record["x"] for record in table.records]
    ticks = time_ticks(min(xs), max(xs), table.dimension.period or "year", room)
    axis = _ticks(ticks) | {"title": title and wrapped(title, room), "labelFlush": False}
    scale = {"zero": False, "nice": False, "padding": 8}
    return {"field": "x", "type": "quantitative", "axis": axis | {"ticks": True}, "scale": scale}


def logarithmic(values: Sequence[float]) -> bool:
    spans = 0 < LOG_SPAN * min(values) < max(values)
    return spans and median(values) < LOG_CROWDING * max(values)


def log_title(title: str | None) -> str:
    return f"{title}, logarithmic" if title else "Logarithmic scale"


def _ticks(texts: Mapping[float, str]) -> Json:
    """These texts become code, so they must be made from numbers alone."""
    found = f"indexof({json.dumps(list(texts))}, datum.value)"
    return {"values": list(texts), "labelExpr": f"{json.dumps(list(texts.values()))}[{found}]"}
