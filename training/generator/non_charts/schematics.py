"""Line drawings that could pass for plots: circuits, networks, timelines and music."""

from typing import Any

import numpy as np

from training.generator.non_charts.canvas import Canvas, arc, mix, part_of
from unchart_pipeline.geometry import Box, Floats


def draw_circuit(canvas: Canvas) -> None:
    dice, room = canvas.dice, part_of(canvas.box, 0.12, 0.15, 0.88, 0.85)
    xs = np.linspace(room.left, room.right, dice.randint(2, 5))
    ys = np.linspace(room.top, room.bottom, dice.one_of(2, 2, 3))
    width, size = (
        dice.one_of(1, 2, 2, 3),
        min(xs[1] - xs[0], ys[1] - ys[0]) * dice.uniform(0.1, 0.18),
    )
    for (i, j), _ in np.ndenumerate(np.empty((len(xs), len(ys)))):
        for k, m in ((i + 1, j), (i, j + 1)):
            if k < len(xs) and m < len(ys) and dice.chance(0.85):
                _wire(canvas, np.array([xs[i], ys[j]]), np.array([xs[k], ys[m]]), size, width)
        if dice.chance(0.4):
            dot = arc((float(xs[i]), float(ys[j])), (width + 2, width + 2))
            canvas.shape(dot, dice.one_of(canvas.ink, canvas.paper), canvas.ink)


def _wire(canvas: Canvas, start: Floats, end: Floats, size: float, width: int) -> None:
    """A wire, mostly with a resistor, a capacitor or a source in it."""
    middle, along = (start + end) / 2, (end - start) / np.linalg.norm(end - start) * size
    frame = np.array([along, along[::-1]])
    parts: dict[str, list[Any]] = {
        "none": [[(-1, 0), (1, 0)]],
        "box": [[(-1, 0.4), (1, 0.4), (1, -0.4), (-1, -0.4), (-1, 0.4)]],
        "zigzag": [[(-1, 0), *((i / 3.5 - 0.71, 0.4 * (-1) ** i) for i in range(6)), (1, 0)]],
        "plates": [[(w, 0), (w / 5, 0), (w / 5, 0.8), (w / 5, -0.8)] for w in (-1, 1)],
        "source": [arc((0, 0), (1, 1)).tolist()],
    }
    part = canvas.dice.choice(["none", *parts])
    for stroke in (np.array(stroke) @ frame + middle for stroke in parts[part]):
        canvas.line(stroke, canvas.ink, width)
    for tip, way in ((start, -1), (end, 1)):
        canvas.line([tip, middle + way * along], canvas.ink, width)
    if part != "none":
        canvas.text(canvas.dice.choice("RCLUVI"), tuple(middle - 1.7 * frame[1]), size=size + 4)


def draw_network(canvas: Canvas) -> None:
    dice = canvas.dice
    room = canvas.heading(0.2).grown(-18)
    nodes = np.array([canvas.spot(room) for _ in range(round(dice.spread(4, 40)))])
    radius, width = min(70 / len(nodes) ** 0.6, 22), dice.one_of(1, 1, 2)
    for node in nodes:
        nearest = np.argsort(np.linalg.norm(nodes - node, axis=1))
        for other in nodes[nearest[1 : dice.randint(3, 4)]]:
            canvas.line([node, other], canvas.ink, width)
    colours, named = canvas.colours(dice.randint(1, 3)), dice.chance(0.7)
    for x, y in nodes:
        colour = mix(dice.choice(colours), canvas.paper, 0.4)
        canvas.shape(arc((x, y), (radius, radius)), colour, canvas.ink)
        canvas.text(canvas.words(1)[:2] * named, (x, y))


def draw_timeline(canvas: Canvas) -> None:
    """Events on stalks from an arrow, or a row of steps that point at one another."""
    dice = canvas.dice
    room, count = canvas.heading(0.3), dice.randint(3, 8)
    y, cell, colours = room.centre[1], room.width / count, canvas.colours(count)
    stepped, year = dice.chance(0.45), dice.randint(1700, 1990)
    if not stepped:
        canvas.arrow(np.array([room.left, y]), np.array([room.right, y]), dice.one_of(1, 2, 6))
    half, point = room.height * dice.uniform(0.06, 0.2), dice.uniform(0.15, 0.3) * cell
    for i, colour in enumerate(colours):
        x, way = room.left + (i + 0.5) * cell, 1 if stepped else (-1) ** i
        tip = y + way * (half + 8 if stepped else room.height * dice.uniform(0.12, 0.3))
        if stepped:
            upper = np.array([(point - cell / 2, 0), (-cell / 2, -half), (cell / 2 - 4, -half)])
            outline = np.vstack([upper, [(cell / 2 - 4 + point, 0)], upper[:0:-1] * (1, -1)])
            canvas.fill(outline + np.array([x, y]), colour)
        else:
            canvas.line([(x, y), (x, tip)], colour, 2)
            canvas.fill(arc((x, y), (4, 4)), colour)
            canvas.text(str(year + 7 * i), (x, y - way * 1.4 * canvas.em))
        for line in range(dice.randint(1, 4)):
            text = canvas.words()[: int(cell / canvas.em * (1.6 if stepped else 3))]
            canvas.text(text, (x, tip + way * (line + 0.8) * 1.2 * canvas.em))


def draw_staves(canvas: Canvas) -> None:
    dice, room = canvas.dice, canvas.box.grown(-10)
    gap = dice.uniform(3, 8)
    for top in np.arange(room.top + 2 * gap, room.bottom - 5 * gap, gap * dice.uniform(8, 12)):
        for line in range(5):
            canvas.rectangle(
                Box(room.left, top + line * gap, room.right, top + line * gap), canvas.ink
            )
        for x in np.arange(room.left + 3 * gap, room.right - gap, gap * dice.uniform(2, 4)):
            y = top + dice.randint(-1, 9) * gap / 2
            if dice.chance(0.15):
                canvas.line([(x, top), (x, top + 4 * gap)], canvas.ink)
            else:
                canvas.fill(arc((x, y), (0.65 * gap, 0.45 * gap)), canvas.ink)
                canvas.line([(x + 0.6 * gap, y), (x + 0.6 * gap, y - 3 * gap)], canvas.ink)
