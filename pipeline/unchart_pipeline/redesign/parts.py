"""Designs for the parts of a whole. Each part is named beside it, so none needs a legend."""

import math
from collections.abc import Sequence
from itertools import accumulate

from unchart_pipeline.geometry import Box
from unchart_pipeline.redesign.channels import layers, mark, pixels
from unchart_pipeline.redesign.layout import first_lines, room_for, spread, squarified
from unchart_pipeline.redesign.style import HEIGHT, QUIET, WIDTH, Json
from unchart_pipeline.redesign.table import NAME_ROOM, Table
from unchart_pipeline.redesign.text import LINE, height, widest_word, with_unit, wrapped

BAR_WIDTH, RADIUS = 70, 96
INSET = 6  # pixels from a cell's edge to its text
PART_COLOUR = {
    "color": {"field": "index", "type": "ordinal", "scale": {"range": "category"}, "legend": None}
}


def divided_bar(table: Table) -> Json:
    texts = _texts(table, WIDTH - BAR_WIDTH)
    tall = max(HEIGHT, room_for(texts))
    spans = [(start * tall, end * tall) for start, end in _shares(table)]
    cells = [
        record | {"left": 0, "right": BAR_WIDTH, "top": top, "bottom": bottom}
        for record, (top, bottom) in zip(table.records, spans, strict=True)
    ]
    middles = [sum(span) / 2 for span in spans]
    points = [(BAR_WIDTH, middle) for middle in middles]
    ends = [(BAR_WIDTH + 24, y) for y in spread(middles, texts, tall)]
    callouts = _callouts(texts, points, ends, [1] * len(ends))
    return layers(cells, _cells(1), callouts, width=WIDTH - 100, height=tall)


def donut(table: Table) -> Json:
    texts = _texts(table, NAME_ROOM)
    angles = [math.pi * (start + end) for start, end in _shares(table)]
    sides = [1 if angle <= math.pi else -1 for angle in angles]
    own = {side: [i for i, found in enumerate(sides) if found == side] for side in (1, -1)}
    tall = max(HEIGHT, *(room_for([texts[i] for i in indexes]) for indexes in own.values()))
    x, y = WIDTH / 2, tall / 2
    points = [(x + RADIUS * math.sin(angle), y - RADIUS * math.cos(angle)) for angle in angles]
    ends = list(points)
    for side, indexes in own.items():
        wanted = [y - (RADIUS + 18) * math.cos(angles[index]) for index in indexes]
        levels = spread(wanted, [texts[index] for index in indexes], tall)
        for index, level in zip(indexes, levels, strict=True):
            ends[index] = x + side * (RADIUS + 22), level
    turn = {"theta": {"field": "value", "type": "quantitative", "stack": True}}
    size = {"innerRadius": 0.58 * RADIUS, "outerRadius": RADIUS}
    ring = mark("arc", turn | PART_COLOUR | {"order": {"field": "rank"}}, **size, stroke="white")
    callouts = _callouts(texts, points, ends, sides)
    return layers(table.records, ring, callouts, width=WIDTH, height=tall)


def treemap(table: Table) -> Json:
    """Parts too small to hold their names have numbers, or else colours, that a list explains."""
    parts = [record for record in table.records if record["value"] > 0]
    boxes = iter(squarified([part["value"] for part in parts], Box(0, 0, WIDTH, HEIGHT)))
    cells, texts, notes, top = list[Json](), list[Json](), list[Json](), HEIGHT + LINE
    for record, note in zip(table.records, _texts(table, WIDTH), strict=True):
        box = next(boxes) if record["value"] > 0 else Box(0, 0, 0, 0)
        cells += [record | box._asdict()] if box.area else []
        names, room = (
            [record["label"], with_unit(record["text"], table.unit)],
            box.width - 2 * INSET,
        )
        lines = "\n".join(wrapped(name, room) for name in names)
        corner = {"left": box.left + INSET, "top": box.top + INSET + LINE / 2}
        if widest_word(names) <= room and height(lines) <= box.height - 2 * INSET:
            texts.append(record | corner | {"lines": lines})
            continue
        number = str(len(notes) + 1)
        if widest_word([number]) <= box.width - 2 and box.height >= LINE:
            middle = {"left": box.centre[0] - widest_word([number]) / 2, "top": box.centre[1]}
            texts.append(record | middle | {"lines": number})
        notes.append(record | {"left": 5, "top": top})
        texts.append(record | {"left": 16, "top": top, "lines": f"{number}. {note}"})
        top += room_for([note])
    place = {"x": pixels("left"), "y": pixels("top")}
    keys = layers(notes, mark("square", place | PART_COLOUR, size=100, opacity=0.45, aria=False))
    words = layers(
        texts, mark("text", place | {"text": {"field": "lines"}}, align="left", aria=False)
    )
    return layers(cells, _cells(0.45), keys if notes else None, words, width=WIDTH, height=HEIGHT)


def _texts(table: Table, room: float) -> list[str]:
    return [wrapped(with_unit(record["description"], table.unit), room) for record in table.records]


def _shares(table: Table) -> list[tuple[float, float]]:
    """Where each part starts and ends, from 0 to 1."""
    total = sum(table.values)
    ends = list(accumulate(value / total for value in table.values))
    return list(zip([0.0, *ends], ends, strict=False))


def _cells(opacity: float) -> Json:
    place = {
        "x": pixels("left"),
        "y": pixels("top"),
        "x2": {"field": "right"},
        "y2": {"field": "bottom"},
    }
    return mark("rect", place | PART_COLOUR, stroke="white", strokeWidth=2, fillOpacity=opacity)


def _callouts(
    texts: Sequence[str],
    points: Sequence[tuple[float, float]],
    ends: Sequence[tuple[float, float]],
    sides: Sequence[int],
) -> Json:
    tops = first_lines([y for _, y in ends], texts)
    callouts = [
        {"description": text, "x": x, "y": y, "to_x": u, "to_y": v, "top": top, "side": side}
        for text, (x, y), (u, v), top, side in zip(texts, points, ends, tops, sides, strict=True)
    ]
    leader = {"x": pixels("x"), "y": pixels("y"), "x2": {"field": "to_x"}, "y2": {"field": "to_y"}}
    name = {"x": pixels("to_x"), "y": pixels("top"), "text": {"field": "description"}}
    outwards = {
        "align": {"expr": "datum.side > 0 ? 'left' : 'right'"},
        "dx": {"expr": "4 * datum.side"},
    }
    return layers(
        callouts,
        mark("rule", leader, color=QUIET, strokeWidth=0.7, aria=False),
        mark("text", name, **outwards, aria=False),
    )
