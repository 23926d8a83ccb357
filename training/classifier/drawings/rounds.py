"""Pies and radar charts, as office programs and web pages draw them."""

from itertools import pairwise

import numpy as np

from training.classifier.drawings.canvas import (
    BLACK,
    WHITE,
    Canvas,
    Colour,
    arc,
    mix,
    pale,
    part_of,
)
from unchart_pipeline.geometry import Box, Floats


def draw_pie(canvas: Canvas) -> None:
    dice = canvas.dice
    pies = dice.weighted({1: 12, 2: 1, 3: 1, 5: 0.4})
    colours = canvas.colours(round(dice.spread(2, 14 if pies == 1 else 5)))
    room = canvas.legend(canvas.heading(), colours)
    look = dice.getstate()
    for index in range(pies):
        dice.setstate(look)  # the same look each time; the shares come from `dice.arrays`
        _pie(canvas, part_of(room, index / pies, 0, (index + 1) / pies, 1), colours)


def _pie(canvas: Canvas, room: Box, colours: list[Colour]) -> None:
    dice, count = canvas.dice, len(colours)
    solid = dice.chance(0.33)
    squash = dice.uniform(0.4, 0.8) if solid else 1
    across = min(room.width, room.height / (squash + 0.15 * solid)) / 2 * dice.uniform(0.65, 0.95)
    radii = np.array([across, across * squash])
    hole = dice.uniform(0.3, 0.82) if dice.chance(0.3) else 0
    edges = (
        dice.one_of(-np.pi / 2, dice.uniform(0, 6))
        + 2 * np.pi * np.r_[0, dice.arrays.dirichlet([dice.spread(0.7, 9)] * count).cumsum()]
    )
    burst = dice.one_of(0, 0, 0, 0.2, 1)
    slices = []
    for start, end in pairwise(edges):
        heading = np.array([np.cos((start + end) / 2), np.sin((start + end) / 2)]) * radii
        centre = tuple(room.centre + heading * 0.13 * dice.chance(burst))
        outline = np.vstack(
            [arc(centre, tuple(radii), start, end), arc(centre, tuple(radii * hole), end, start)]
        )
        slices.append((outline, np.array(centre), heading))
    for drop in range(round(across * dice.spread(0.08, 0.5)) if solid else 0, 0, -2):
        for (outline, _, _), colour in zip(slices, colours, strict=True):
            canvas.fill(outline + np.array([0, drop]), mix(colour, BLACK, 0.35))
    edge, width = dice.one_of(None, WHITE, canvas.ink), dice.one_of(1, 1, 2)
    blank = edge is canvas.ink and dice.chance(0.1)
    for (outline, _, _), colour in zip(slices, colours, strict=True):
        canvas.shape(outline, None if blank else colour, edge, width)
    if hole > 0.5 and dice.chance(0.6):
        canvas.text(canvas.words(1), room.centre)
    if dice.chance(0.12):
        canvas.fill(
            arc(tuple(room.centre - radii * (0, 0.4)), tuple(radii * (0.75, 0.5))), WHITE, 0.3
        )
    inside, outside, led = dice.chance(0.5), dice.chance(0.45), dice.chance(0.4)
    for (_, apex, heading), share in zip(slices, np.diff(edges) / 2 / np.pi, strict=True):
        if inside and share > 0.04:
            text = dice.one_of(f"{share:.0%}", canvas.words(1))
            canvas.text(text, tuple(apex + heading * max(0.62, (1 + hole) / 2)), colour=edge)
        if outside:
            canvas.text(canvas.words(), tuple(apex + heading * 1.2), float(heading[0] < 0))
        if outside and led:
            canvas.line([apex + heading * 0.95, apex + heading * 1.17], canvas.ink)


def draw_radar(canvas: Canvas) -> None:
    dice = canvas.dice
    spokes = dice.weighted({3: 0.4, 4: 1, 5: 5, 6: 5, 7: 2, 8: 3, 10: 2, 12: 3, 20: 1})
    colours = canvas.colours(dice.weighted({1: 3, 2: 3, 3: 3, 5: 1}))
    room = canvas.legend(canvas.heading(0.45), colours, 0.4)
    radius = min(room.width, room.height) / 2 * dice.uniform(0.7, 0.92)
    angles = np.arange(spokes) * 2 * np.pi / spokes + dice.one_of(-np.pi / 2, -np.pi / 2, 0)

    def ring(shares: Floats | float) -> Floats:
        return np.asarray(
            np.c_[np.cos(angles) * shares, np.sin(angles) * shares] * radius + room.centre
        )

    grid, circular = dice.one_of(canvas.faint, canvas.faint, canvas.ink), dice.chance(0.3)
    bands = (
        [mix(canvas.paper, pale(dice), 0.7), dice.one_of(None, canvas.paper)]
        if dice.chance(0.2)
        else [None]
    )
    levels = np.linspace(1, 0, dice.one_of(1, 3, 4, 5, 5, 6, 10), endpoint=False)
    for index, level in enumerate(levels):
        outline = arc(room.centre, (radius * level, radius * level)) if circular else ring(level)
        canvas.shape(outline, bands[index % len(bands)], grid if len(levels) > 1 else None)
    for tip in ring(1) if len(levels) == 1 or dice.chance(0.75) else []:
        canvas.line([room.centre, tip], grid)
    opacity, marked = dice.one_of(0, 0, 0, 0.2, 0.4, 0.6, 1), dice.chance(0.35)
    least, width = dice.uniform(0.1, 0.75), dice.one_of(1, 2, 2, 3)
    for index, colour in enumerate(colours):
        outline = ring(dice.arrays.uniform(least, 1, spokes) * (1 - dice.one_of(0, 0.17) * index))
        if opacity:
            canvas.fill(outline, colour, opacity)
        canvas.line(outline, colour, 1 if opacity > 0.5 else width, closed=True)
        if marked:
            canvas.markers(outline, colour, 3)
    for level in levels if dice.chance(0.6) else []:
        canvas.text(
            f"{100 * level:.0f}",
            (room.centre[0] - 3, room.centre[1] - radius * level),
            1,
            0.8 * canvas.em,
        )
    for (x, y), angle in zip(ring(1.1), angles, strict=True) if dice.chance(0.9) else []:
        canvas.text(canvas.words(), (x, y), 0.5 - 0.5 * round(1.4 * np.cos(angle)))
