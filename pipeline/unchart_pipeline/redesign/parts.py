"""Designs for the parts of a whole. Each part is named beside it, so none needs a legend."""

import math
from collections.abc import Sequence
from itertools import accumulate

import altair as alt

from unchart_pipeline.geometry import Box
from unchart_pipeline.redesign.channels import Drawing
from unchart_pipeline.redesign.layout import LINE, spread, squarified
from unchart_pipeline.redesign.style import HEIGHT, QUIET, WIDTH, Json
from unchart_pipeline.redesign.table import Table, by, plot

BAR_WIDTH, RADIUS = 70, 96
MIN_CELL = (36, 2 * LINE + 6)  # pixels in which a name and a value can be read
PART_COLOUR = alt.Color("label:N", sort=by("place"), legend=None)


def divided_bar(table: Table) -> Drawing:
    height = max(HEIGHT, LINE * len(table.records))
    spans = [(start * height, end * height) for start, end in _shares(table)]
    cells = [
        record | {"left": 0, "right": BAR_WIDTH, "top": top, "bottom": bottom}
        for record, (top, bottom) in zip(table.records, spans, strict=True)
    ]
    middles = [sum(span) / 2 for span in spans]
    points = [(BAR_WIDTH, middle) for middle in middles]
    ends = [(BAR_WIDTH + 24, y) for y in spread(middles, 0, height)]
    drawn = _cells(plot(cells), 1) + _callouts(table, points, ends, [1] * len(ends))
    return drawn.properties(width=WIDTH - 100, height=height)


def donut(table: Table) -> Drawing:
    angles = [math.pi * (start + end) for start, end in _shares(table)]
    sides = [1 if angle <= math.pi else -1 for angle in angles]
    height = max(HEIGHT, LINE * max(sides.count(1), sides.count(-1)))
    x, y = WIDTH / 2, height / 2
    points = [(x + RADIUS * math.sin(angle), y - RADIUS * math.cos(angle)) for angle in angles]
    ends = list(points)
    for side in (1, -1):
        own = [index for index, found in enumerate(sides) if found == side]
        wanted = [y - (RADIUS + 18) * math.cos(angles[index]) for index in own]
        for index, level in zip(own, spread(wanted, 0, height), strict=True):
            ends[index] = x + side * (RADIUS + 22), level
    ring = table.plot().mark_arc(innerRadius=0.58 * RADIUS, outerRadius=RADIUS, stroke="white")
    ring = ring.encode(alt.Theta("value:Q", stack=True), PART_COLOUR, order="rank:Q")
    return (ring + _callouts(table, points, ends, sides)).properties(width=WIDTH, height=height)


def treemap(table: Table) -> Drawing:
    """Parts too small to hold their names have them in a line beneath."""
    parts = [record for record in table.records if record["value"] > 0]
    boxes = squarified([part["value"] for part in parts], Box(0, 0, WIDTH, HEIGHT))
    cells, named = [], list[Json]()
    unnamed = [record for record in table.records if record["value"] <= 0]
    for part, box in zip(parts, boxes, strict=True):
        cells.append(cell := part | box._asdict())
        (named if box.width > MIN_CELL[0] and box.height > MIN_CELL[1] else unnamed).append(cell)
    notes = [
        part | {"left": 0, "top": HEIGHT + LINE * line} for line, part in enumerate(unnamed, 1)
    ]
    corner = _pixels("left", "top")
    room = alt.ExprRef("datum.right - datum.left - 10")
    names = plot(named).encode(*corner)
    drawn = alt.layer(
        _cells(plot(cells), 0.45),
        names.mark_text(align="left", dx=6, dy=13, limit=room, fontWeight="bold").encode(
            text="label:N"
        ),
        names.mark_text(align="left", dx=6, dy=13 + LINE, limit=room).encode(text="text:N"),
        plot(notes).mark_text(align="left").encode(*corner, text="description:N"),
    )
    return drawn.properties(width=WIDTH, height=HEIGHT)


def _shares(table: Table) -> list[tuple[float, float]]:
    """Where each part starts and ends, from 0 to 1."""
    total = sum(table.values)
    ends = list(accumulate(value / total for value in table.values))
    return list(zip([0.0, *ends], ends, strict=False))


def _pixels(x: str, y: str) -> tuple[alt.X, alt.Y]:
    return alt.X(f"{x}:Q", scale=None, axis=None), alt.Y(f"{y}:Q", scale=None, axis=None)


def _cells(cells: alt.Chart, opacity: float) -> alt.Chart:
    marks = cells.mark_rect(stroke="white", strokeWidth=2, fillOpacity=opacity)
    return marks.encode(*_pixels("left", "top"), PART_COLOUR, x2="right:Q", y2="bottom:Q")


def _callouts(
    table: Table,
    points: Sequence[tuple[float, float]],
    ends: Sequence[tuple[float, float]],
    sides: Sequence[int],
) -> alt.LayerChart:
    callouts = plot(
        [
            {"description": r["description"], "x": x, "y": y, "to_x": u, "to_y": v, "side": side}
            for r, (x, y), (u, v), side in zip(table.records, points, ends, sides, strict=True)
        ]
    )
    leaders = callouts.mark_rule(color=QUIET, strokeWidth=0.7, aria=False)
    names = callouts.mark_text(
        align=alt.ExprRef("datum.side > 0 ? 'left' : 'right'"),
        dx=alt.ExprRef("4 * datum.side"),
        aria=False,
    )
    return leaders.encode(*_pixels("x", "y"), x2="to_x:Q", y2="to_y:Q") + names.encode(
        *_pixels("to_x", "to_y"), text="description:N"
    )
