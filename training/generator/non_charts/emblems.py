"""The small pictures of books and pages: badges, logos, signatures and clouds of words."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

from training.generator.non_charts.canvas import BLACK, WHITE, Canvas, Colour, arc, mix, pale, vivid
from training.generator.ornaments import rounded
from unchart_pipeline.geometry import Box, Point


def _icon(canvas: Canvas, centre: Point, radius: float, colour: Colour, ground: Colour) -> None:
    """A ring, a disc or a polygon, with a sign in it."""
    dice = canvas.dice
    sides, turn = dice.one_of(40, 40, 40, 3, 4, 4, 6), dice.one_of(0, np.pi / 4, -np.pi / 2)
    angles = turn + np.arange(sides) * 2 * np.pi / sides
    outline = np.c_[np.cos(angles), np.sin(angles)] * radius + centre
    hollow, width = dice.chance(0.5), max(round(radius / 7), 1)
    canvas.shape(outline, None if hollow else colour, colour, width)
    ink = colour if hollow else ground
    if dice.chance(0.6):
        sign = dice.one_of("©", "$", "=", "i", "!", "?", "+", "@", "§", canvas.words(1)[:2])
        canvas.text(sign, centre, size=1.1 * radius, colour=ink)
    else:
        strokes = dice.arrays.uniform(-0.55, 0.55, (dice.randint(3, 6), 2)) * radius + centre
        canvas.line(strokes, ink, width, closed=dice.chance(0.5))


def draw_badge(canvas: Canvas) -> None:
    """A licence's mark, a build's status or a button: a strip in parts, which is no divided bar."""
    dice = canvas.dice
    height = min(canvas.width / dice.spread(2.4, 7), canvas.height - 8)
    strip = Box(3, 3, canvas.width - 4, 3 + height)
    edges = [strip.left, strip.left + strip.width * dice.uniform(0.25, 0.65), strip.right]
    grounds = [
        dice.one_of((85, 85, 85), BLACK, pale(dice)),
        dice.one_of(vivid(dice), (175, 178, 172)),
    ]
    radius = height * dice.one_of(0, 0.12, 0.5)
    for (left, right), ground in zip(
        pairwise(edges[:: dice.one_of(1, 1, 1, 2)]), grounds, strict=False
    ):
        canvas.fill(rounded(Box(left, strip.top, strip.right, strip.bottom), radius), ground)
        canvas.fill(Box(left, strip.top, left + radius * (left > 3), strip.bottom).corners, ground)
        ink, y = WHITE if sum(ground) < 500 else BLACK, strip.centre[1]
        if dice.chance(0.5):
            count = max(int((right - left) / height / 0.8), 1)
            for x in left + (np.arange(count) + 0.5) * (right - left) / count:
                _icon(canvas, (x, y), 0.32 * height, ink, ground)
        else:
            text = canvas.words()[: max(int((right - left) / height / 0.33), 2)]
            canvas.text(text, ((left + right) / 2, y), size=0.5 * height, colour=ink)
    if dice.chance(0.25):
        canvas.shape(rounded(strip, radius), None, BLACK, 2)


def draw_logos(canvas: Canvas) -> None:
    """One emblem with a name, or a row of sponsors."""
    dice = canvas.dice
    count, y = dice.one_of(1, 1, 1, 2, 3, 5, 6), canvas.height / 2
    cell = canvas.width / count
    for left in np.arange(count) * cell:
        beside = dice.chance(0.5)
        radius = min(cell * (0.17 if beside else 0.36), canvas.height * 0.3)
        x, layers = left + (1.2 * radius if beside else cell / 2), dice.one_of(1, 1, 2, 3)
        for layer, colour in enumerate(canvas.colours(layers)):
            at = (x, y + (layer - (layers - 1) / 2) * radius / 2)
            _icon(canvas, at, radius * (1 if layers == 1 else 0.8), colour, canvas.paper)
        size, colour = radius * dice.uniform(0.4, 0.9), dice.one_of(canvas.ink, vivid(dice))
        for line in range(dice.one_of(0, 1, 1, 2, 3) if beside else dice.one_of(0, 1)):
            at = (x + 1.3 * radius, y + (line - 0.5) * size) if beside else (x, y + 1.4 * radius)
            canvas.text(canvas.words(1)[:8], at, 0 if beside else 0.5, size, colour)


def draw_signature(canvas: Canvas) -> None:
    """Loops of a pen, perhaps over a rule and a printed name."""
    dice, random = canvas.dice, canvas.dice.arrays
    ink = dice.one_of(canvas.ink, canvas.ink, (20, 40, 150))
    edges = np.linspace(0.08, 0.92, dice.randint(2, 4)) * canvas.width
    tall, slant = (
        min(canvas.height, canvas.width / 2) * dice.uniform(0.1, 0.2),
        dice.uniform(0, 0.7),
    )
    y, rise, width = canvas.height / 2, dice.uniform(-0.05, 0.15), dice.one_of(1, 2, 2, 3)
    for left, right in pairwise(edges):
        letters = dice.randint(3, 9)
        turns = np.linspace(0, 2 * np.pi * letters, 24 * letters)
        sizes = random.choice([0.3, 0.4, 0.5, 1.3], letters) * tall
        sizes[0] = 1.8 * tall
        reach = gaussian_filter1d(sizes.repeat(24), 4)
        up = reach * (np.sin(turns) + 0.6)
        loops = gaussian_filter1d(random.uniform(-0.3, 0.8, letters).repeat(24), 4)
        xs = (
            np.linspace(left, right - tall, len(turns)) + loops * reach * np.cos(turns) + slant * up
        )
        canvas.line(np.c_[xs, y - up - rise * (xs - edges[0])], ink, width)
    if dice.chance(0.4):
        canvas.line(
            arc((canvas.width / 2, y + 1.6 * tall), (0.4 * canvas.width, tall), 3.4, 6), ink, width
        )
    elif dice.chance(0.5):
        canvas.line([(edges[0], y + tall), (edges[-1], y + tall)], canvas.ink)
        canvas.text(canvas.words(3), (edges[0], y + tall + 1.5 * canvas.em), 0, 1.4 * canvas.em)


def draw_word_cloud(canvas: Canvas) -> None:
    dice, taken = canvas.dice, list[Box]()
    colours = canvas.colours(dice.randint(1, 5))
    for size in canvas.height / 5 / np.arange(1, 160) ** dice.uniform(0.25, 0.45):
        word, (x, y) = canvas.words(1), canvas.spot(canvas.box.grown(-20))
        box = Box(
            x - 0.3 * size * len(word), y - size / 2, x + 0.3 * size * len(word), y + size / 2
        )
        if not any(box.shared_area(other) for other in taken):
            canvas.text(word, (x, y), size=size, colour=mix(dice.choice(colours), canvas.ink, 0.2))
            taken.append(box)
