"""Pictures of tables, so that the segmenter finds their cells' texts too."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from training.generator import words
from training.generator.lettering import text_width
from training.generator.look import WHITE, Paint, any_colour, lightness, mix
from training.generator.panel import Panel
from unchart_pipeline.geometry import Box


def draw_table(panel: Panel, most: int = 6) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    count = max(3, min(dice.randint(3, 16), round(panel.height / (1.8 * look.em))))
    columns = [_column(panel, count, numbers=bool(i)) for i in range(dice.randint(2, most))]
    pad, side = look.em * dice.uniform(0.3, 1.2), dice.one_of(0.0, 0.5, 1.0)
    widths = [max(text_width(cell, look.strong) for cell in cells) + 2 * pad for cells in columns]
    lines = [max(cell.count("\n") for cell in row) + 1 for row in zip(*columns, strict=True)]
    heights = np.multiply(lines, look.em * scene.leading) + look.em * dice.uniform(0.2, 1.2)
    xs, ys = np.cumsum([0, *widths]), np.cumsum([0, *heights])
    head = dice.one_of(look.paper, any_colour(dice))
    bands = (look.paper, mix(look.paper, head, dice.one_of(0, 0.15)))
    rule = dice.one_of(None, look.axis, look.axis)
    for row, (top, bottom) in enumerate(pairwise(ys)):
        ground = bands[row % 2] if row else head
        font = look.font if row else look.strong
        font = replace(font, colour=WHITE) if lightness(ground) < 0.55 else font
        for column, (left, right) in enumerate(pairwise(xs)):
            scene.fill(Box(left, top, right, bottom).corners, Paint(ground, rule))
            align = side if column else 0.0
            at = (left + pad + align * (right - left - 2 * pad), (top + bottom) / 2)
            if dice.chance(0.93):
                scene.text(columns[column][row], at, font, "other", (align, 0.5))


def _column(panel: Panel, count: int, numbers: bool) -> list[str]:
    dice, show = panel.dice, words.value_format(panel.dice)
    cells = [words.wrapped(name, 20) for name in words.names(dice, count - 1, 4)]
    if numbers and dice.chance(0.75):
        cells = [show(dice.random()) for _ in cells]
    return [words.wrapped(words.phrase(dice, 1, 3), 14), *cells]
