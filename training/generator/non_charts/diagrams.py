"""Drawings that are not charts, though made of the same boxes, circles, lines and words."""

from itertools import pairwise

import numpy as np

from training.generator.non_charts.canvas import Canvas, Colour, arc, mix, part_of
from unchart_pipeline.geometry import Box, Floats


def draw_diagram(canvas: Canvas) -> None:
    drawers = {
        _flow: 4,
        _cycle: 2,
        _geometry: 2,
        _prose: 2,
        _pyramid: 0.5,
        _formula: 1.2,
        _blank: 0.2,
    }
    canvas.dice.weighted(drawers)(canvas)


def _nodes(canvas: Canvas, centres: Floats, links: list[tuple[int, int]], half: Floats) -> None:
    dice = canvas.dice
    round_nodes, width, pointed = dice.chance(0.35), dice.one_of(1, 2, 3), dice.chance(0.7)
    for a, b in links:
        step = centres[b] - centres[a]
        end = centres[b] - step / max(np.abs(step / half).max(), 1)
        if pointed:
            canvas.arrow(centres[a], end, width)
        else:
            canvas.line([centres[a], (centres[b][0], centres[a][1]), centres[b]], canvas.ink, width)
    fills: list[Colour] = [
        mix(c, canvas.paper, dice.one_of(0, 0.6)) for c in canvas.colours(dice.randint(1, 4))
    ]
    edge = dice.one_of(None, canvas.ink)
    for x, y in centres:
        box = Box(x - half[0], y - half[1], x + half[0], y + half[1])
        canvas.shape(
            arc((x, y), tuple(half)) if round_nodes else box.corners, dice.choice(fills), edge
        )
        lines = dice.randint(1, max(min(int(half[1] / canvas.em), 5), 1))
        for line in range(lines):
            text = canvas.words(3)[: max(int(2.8 * half[0] / canvas.em), 1)]
            canvas.text(text, (x, y + (line - (lines - 1) / 2) * canvas.em * 1.2))


def _flow(canvas: Canvas) -> None:
    """Boxes in tiers, each linked to one in the tier before."""
    dice = canvas.dice
    room = canvas.heading(0.3)
    widest = dice.one_of(1, 4, 4)
    tiers = [dice.randint(1, widest) for _ in range(dice.randint(2, 6))]
    shares = np.array(
        [((i + 0.5) / n, (t + 0.5) / len(tiers)) for t, n in enumerate(tiers) for i in range(n)]
    )
    half = np.array([dice.uniform(0.3, 0.45) / max(tiers), dice.uniform(0.2, 0.36) / len(tiers)])
    if dice.chance(0.4):
        shares, half = shares[:, ::-1], half[::-1]
    starts = np.r_[0, np.cumsum(tiers)]
    links = [
        (dice.randrange(a, b), i)
        for (a, b), (_, c) in pairwise(pairwise(starts))
        for i in range(b, c)
    ]
    size = np.array([room.width, room.height])
    _nodes(canvas, shares * size + room[:2], links, half * size)


def _cycle(canvas: Canvas) -> None:
    """Nodes in a ring, linked in turn or to a hub."""
    dice = canvas.dice
    room = canvas.heading(0.3)
    count = dice.randint(3, 8)
    radius = 0.38 * min(room.width, room.height)
    angles = np.arange(count) * 2 * np.pi / count
    centres = np.c_[np.sin(angles), -np.cos(angles)] * radius + room.centre
    links = [(i, (i + 1) % count) for i in range(count)]
    if dice.chance(0.5):
        centres, links = np.vstack([centres, room.centre]), [(count, i) for i in range(count)]
    _nodes(
        canvas,
        centres,
        links,
        radius * np.array([dice.uniform(0.25, 0.36), dice.uniform(0.15, 0.3)]),
    )


def _geometry(canvas: Canvas) -> None:
    """Figures, vectors and letters, as in a mechanics or geometry problem."""
    dice = canvas.dice
    room = part_of(canvas.box, 0.15, 0.15, 0.85, 0.85)
    for colour in canvas.colours(dice.randint(1, 3)):
        corners = np.array([canvas.spot(room) for _ in range(3)])
        outline = dice.one_of(corners, np.array(Box.around(corners).corners))
        canvas.shape(outline, dice.one_of(None, mix(colour, canvas.paper, 0.5)), canvas.ink, 2)
    for _ in range(dice.randint(1, 6)):
        start, end = np.array([canvas.spot(room), canvas.spot(room)])
        canvas.arrow(start, end, dice.one_of(1, 2, 3))
        canvas.text(dice.choice("ABFvxθ"), tuple(end + 9), size=1.5 * canvas.em)


def _prose(canvas: Canvas) -> None:
    """A page, a list or a slide of words."""
    dice = canvas.dice
    room = canvas.heading(0.7)
    size, bullet = canvas.em * dice.uniform(0.9, 1.8), dice.one_of("", "", "• ")
    for y in np.arange(room.top + size, room.bottom, size * dice.uniform(1.2, 2)):
        text = bullet + " ".join(
            canvas.words(3).lower() for _ in range(dice.one_of(1, 2) if bullet else 9)
        )
        if dice.chance(0.88):
            canvas.text(text[: int(room.width / size / 0.56)], (room.left, y), 0, size)


def _formula(canvas: Canvas) -> None:
    """An equation with a fraction, or a word or two set large."""
    dice = canvas.dice
    x, y = canvas.box.centre
    size = canvas.width / dice.uniform(14, 26)
    if dice.chance(0.3):
        canvas.text(canvas.words()[:10], (x, y), size=2.5 * size)
        return
    canvas.text(canvas.words()[:14] + " = ", (x, y), 1, size)
    canvas.line([(x, y), (1.9 * x, y)], canvas.ink, dice.one_of(1, 2))
    for side in (-1, 1):
        canvas.text(canvas.words(3)[:14], (1.45 * x, y + side * size), size=size)


def _pyramid(canvas: Canvas) -> None:
    room = canvas.heading(0.3)
    colours = canvas.colours(canvas.dice.randint(3, 6))
    x = room.centre[0]
    for (upper, lower), colour in zip(
        pairwise(np.linspace(0, 1, len(colours) + 1)), colours, strict=True
    ):
        tier = [
            (x + side * share * room.width / 2, room.top + share * room.height)
            for share, side in ((upper, -1), (upper, 1), (lower, 1), (lower, -1))
        ]
        canvas.shape(tier, colour, canvas.paper, 2)
        canvas.text(canvas.words(), (x, room.top + (upper + lower) / 2 * room.height))


def _blank(canvas: Canvas) -> None:
    """A spacer, or a page with only a heading."""
    canvas.heading(0.5)
