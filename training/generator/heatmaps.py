"""Heat maps: a grid of coloured cells, with a colour bar or printed values."""

from dataclasses import replace

import matplotlib
import numpy as np

from training.generator import words
from training.generator.axes import draw_axes
from training.generator.dice import Dice
from training.generator.lettering import text_width
from training.generator.look import (
    WHITE,
    Colour,
    Paint,
    Stroke,
    any_colour,
    lettering_on,
    mix,
    resized,
)
from training.generator.panel import Panel
from training.generator.ticks import category_ticks, number_ticks
from training.generator.truth import Ties
from unchart_pipeline.geometry import Box

COLOUR_MAPS = [
    "viridis", "viridis", "magma", "plasma", "inferno", "cividis", "Blues", "Reds", "Greens",
    "Greys", "YlOrRd", "YlGnBu", "RdBu", "RdYlGn", "RdYlBu", "coolwarm", "Spectral", "jet", "hot",
]  # fmt: skip
LEVELS = 48


def _colours(dice: Dice) -> list[Colour]:
    shares = np.linspace(0, 1, LEVELS)[:: dice.one_of(1, 1, -1)]
    if dice.chance(0.3):
        low, high = dice.one_of(WHITE, WHITE, any_colour(dice)), any_colour(dice)
        return [mix(low, high, share) for share in shares]
    return [(r, g, b) for r, g, b, _ in matplotlib.colormaps[dice.choice(COLOUR_MAPS)](shares)]


def draw_heatmap(panel: Panel) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    columns = max(3, min(round(dice.spread(3, 24)), int(panel.width / (1.2 * look.em))))
    rows = max(3, min(round(dice.spread(3, 16)), int(panel.height / (1.2 * look.em))))
    colours, show = _colours(dice), words.value_format(dice)
    values = dice.arrays.random((rows, columns)) ** dice.one_of(1, 2)
    values += dice.one_of(0, 2) * np.outer(dice.arrays.random(rows), np.hanning(columns))
    values = (values - values.min()) / np.ptp(values)
    edge = dice.one_of(None, None, Stroke(look.paper, dice.uniform(0.5, 3)), Stroke(look.ink, 0.6))
    width, height, font = panel.width / columns, panel.height / rows, resized(look.font, 0.85)
    printed = text_width(show(0.888), font) < 0.9 * width and dice.chance(0.55)
    scene.note("plot", panel.plot.corners)
    for (row, column), value in np.ndenumerate(values):
        cell = Box(column * width, row * height, (column + 1) * width, (row + 1) * height)
        colour = colours[round(value * (LEVELS - 1))]
        scene.fill(cell.corners, Paint(colour, edge or Stroke(colour, 0.5)))
        if printed:
            ties = Ties(series=column, category=rows - 1 - row)
            scene.text(
                show(value), cell.centre, lettering_on(colour, font), "value_label", ties=ties
            )
    x, y = (category_ticks(dice, [(i + 0.5) / n for i in range(n)], 2) for n in (columns, rows))
    draw_axes(panel, replace(x, groups=()), replace(y, groups=()))
    scene.texts = [  # a column is a series
        replace(t, ties=Ties(series=t.ties.category)) if t.role == "x_tick" else t
        for t in scene.texts
    ]
    if not printed or dice.chance(0.75):
        _colour_bar(panel, colours)


def _colour_bar(panel: Panel, colours: list[Colour]) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    upright, around = dice.chance(0.75), scene.bounds
    full = panel.height if upright else panel.width
    length = max(full * dice.one_of(1, dice.uniform(0.3, 0.8)), 6 * look.em)
    start, thick = (full - length) * dice.one_of(0.5, 0.5, 0), look.em * dice.uniform(0.7, 1.8)
    near = (around.right if upright else around.bottom) + look.em * dice.uniform(1, 2.5)
    bar = Box(start, near, start + length, near + thick)
    bar = Box(near, start, near + thick, start + length) if upright else bar
    low, high = bar.span(upright)[:: -1 if upright else 1]
    for i, colour in enumerate(colours):
        ends = sorted((low + (high - low) * i / LEVELS, high))
        scene.fill(bar.with_span(upright, *ends).corners, Paint(colour))
    scene.fill(bar.corners, Paint(None, dice.one_of(None, Stroke(look.ink, 0.8))))
    scene.note("ramp", bar.corners)
    marked = dice.one_of(0, 3)
    for share, text in number_ticks(dice, length / look.em / (1.8 if upright else 4.5)).labels:
        place, gap = low + (high - low) * share, marked + 0.4 * look.em
        if upright:
            scene.stroke([(bar.right, place), (bar.right + marked, place)], look.axis)
            scene.text(text, (bar.right + gap, place), look.font, "other", (0, 0.5), if_free=True)
        else:
            scene.stroke([(place, bar.bottom), (place, bar.bottom + marked)], look.axis)
            scene.text(text, (place, bar.bottom + gap), look.font, "other", (0.5, 0), if_free=True)
    heading, style = words.phrase(dice, 1, 2), dice.one_of("none", "before", "along")
    if style == "along" and upright:
        at = (scene.bounds.right + 0.6 * look.em, bar.centre[1])
        scene.text(heading, at, look.font, "other", (0.5, 0), angle=90)
    elif style != "none":
        at = (bar.left, bar.top - look.em) if upright else (bar.left - look.em, bar.centre[1])
        scene.text(heading, at, look.font, "other", (0, 1) if upright else (1, 0.5), if_free=True)
