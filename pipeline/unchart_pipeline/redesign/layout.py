"""Geometry that Vega-Lite lacks: labels that keep apart, and the cells of a treemap."""

from collections.abc import Sequence

from unchart_pipeline.geometry import Box
from unchart_pipeline.redesign.text import LINE, height

GAP = 3  # pixels from one label to the next


def room_for(texts: Sequence[str]) -> int:
    return sum(height(text) + GAP for text in texts)


def spread(wanted: Sequence[float], texts: Sequence[str], room: float) -> list[float]:
    """The texts' middles: near those wanted, apart, and between 0 and `room` if they fit."""
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    halves = [room_for([text]) / 2 for text in texts]
    placed, limit = list(wanted), 0.0
    for index in order:
        placed[index] = max(placed[index], limit + halves[index])
        limit = placed[index] + halves[index]
    limit = max(room, room_for(texts))
    for index in reversed(order):
        placed[index] = min(placed[index], limit - halves[index])
        limit = placed[index] - halves[index]
    return placed


def first_lines(middles: Sequence[float], texts: Sequence[str]) -> list[float]:
    """Vega places a text by its first line."""
    return [y - (height(text) - LINE) / 2 for y, text in zip(middles, texts, strict=True)]


def squarified(values: Sequence[float], room: Box) -> list[Box]:
    """A cell for each positive value, in turn: rows grow for as long as that squares them."""
    areas, cells = [value / sum(values) * room.area for value in values], list[Box]()
    while areas:
        along = int(room.height < room.width)
        side, count = max(room.size(along), 1e-9), 1
        while count < len(areas) and _worst(areas[: count + 1], side) <= _worst(
            areas[:count], side
        ):
            count += 1
        row, areas = areas[:count], areas[count:]
        start, (near, far) = room.span(along)[0], room.span(1 - along)
        strip = room.with_span(1 - along, near, near + sum(row) / side)
        for area in row:
            cells.append(strip.with_span(along, start, start := start + side * area / sum(row)))
        room = room.with_span(1 - along, near + sum(row) / side, far)
    return cells


def _worst(row: Sequence[float], side: float) -> float:
    """The aspect ratio of the row's least square cell."""
    depth = (sum(row) / side) ** 2
    return max(max(row) / depth, depth / min(row))
