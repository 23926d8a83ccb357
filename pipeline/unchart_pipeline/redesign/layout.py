"""Geometry that Vega-Lite lacks: labels that keep apart, and the cells of a treemap."""

from collections.abc import Sequence

from unchart_pipeline.geometry import Box

LINE = 15  # pixels from one label to the next


def spread(wanted: Sequence[float], low: float, high: float) -> list[float]:
    """Positions near those wanted, a line apart, and within the range as long as they fit."""
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    placed, limit = list(wanted), low
    for index in order:
        placed[index] = max(placed[index], limit)
        limit = placed[index] + LINE
    limit = max(high, low + LINE * (len(order) - 1))
    for index in reversed(order):
        placed[index] = min(placed[index], limit)
        limit = placed[index] - LINE
    return placed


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
