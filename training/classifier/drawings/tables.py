"""Tables: ruled, banded or bare; statements, number grids, spreadsheets and blank forms."""

from itertools import pairwise

import numpy as np

from pipeline.geometry import Box
from training.classifier.drawings.canvas import WHITE, Canvas, mix, part_of, vivid


def draw_table(canvas: Canvas) -> None:
    dice = canvas.dice
    room = canvas.heading(0.45)
    if dice.chance(0.15):
        room = room._replace(bottom=room.top + room.height * dice.uniform(0.3, 0.6))
    if dice.chance(0.12):
        count = dice.randint(2, 4)
        for index in range(count):
            draw_cells(canvas, part_of(room, index / count, 0, (index + 0.92) / count, 1))
    else:
        draw_cells(canvas, room)


def draw_cells(canvas: Canvas, room: Box) -> None:
    dice = canvas.dice
    rows = max(min(round(dice.spread(4, 30)), round(room.height / 8)), 2)
    columns = max(min(round(dice.spread(2, 12)), round(room.width / 25)), 2)
    widths = dice.arrays.uniform(1, dice.one_of(1, 1, 2.5), columns)
    widths[0] *= dice.one_of(1, 1, 2, 3.5)
    xs = room.left + room.width * np.r_[0, widths.cumsum()] / widths.sum()
    ys = np.linspace(room.top, room.bottom, rows + 1)
    size = min(room.height / rows * dice.uniform(0.5, 0.8), dice.uniform(8, 18))
    accent = vivid(dice)
    tint = mix(accent, canvas.paper, dice.uniform(0.55, 0.92))
    header = dice.one_of(None, accent, accent, tint, canvas.faint)
    side = dice.one_of(None, None, None, header)
    shading = dice.weighted({"none": 6, "rows": 3, "all": 1.5, "columns": 1, "cells": 1})
    pastels = [mix(colour, canvas.paper, 0.45) for colour in canvas.colours(columns)]
    across, down = dice.weighted(
        {(True, True): 6, (True, False): 2, (False, False): 2, (False, True): 0.4}
    )
    filled = dice.one_of(1, 1, 1, 1, 0.7, 0.1) if across and down else dice.one_of(1, 1, 0.6)
    rule = dice.one_of(
        canvas.ink, canvas.faint, canvas.faint, canvas.paper if shading != "none" else accent
    )
    numbers = dice.one_of(0, 0.6, 1, 1)
    digits = [dice.randint(1, 6) if dice.chance(numbers) else 0 for _ in range(columns)]
    digits[0] *= dice.chance(0.35)
    align, prefix = dice.one_of(0, 0.5, 0.5, 1), dice.one_of("", "", "$")
    for i, (top, bottom) in enumerate(pairwise(ys)):
        for j, (left, right) in enumerate(pairwise(xs)):
            fills = {
                "rows": tint if i % 2 else None,
                "all": tint,
                "columns": pastels[j],
                "cells": dice.choice(pastels),
            }
            fill = (header if i == 0 else side if j == 0 else None) or fills.get(shading)
            canvas.rectangle(Box(left, top, right, bottom), fill)
            if i and j and not dice.chance(filled):
                continue
            numeric = i and digits[j]
            text = f"{prefix}{dice.randrange(10 ** digits[j]):,}" if numeric else canvas.words(4)
            lean = 0 if j == 0 and not digits[0] else align
            lines = (
                1 if numeric or not i else dice.randint(1, max(int((bottom - top) / size / 1.3), 1))
            )
            for line in range(lines):
                at = (
                    left + 3 + lean * (right - left - 6),
                    (top + bottom) / 2 + (line - (lines - 1) / 2) * size * 1.2,
                )
                fitting = (canvas.words(4) if line else text)[
                    : max(int((right - left) / size / 0.62), 1)
                ]
                canvas.text(fitting, at, lean, size, WHITE if fill is accent else None)
    for y in ys if across else ys[[0, 1, -1]]:
        canvas.rectangle(Box(room.left, y, room.right, y), rule)
    for x in xs if down else []:
        canvas.rectangle(Box(x, room.top, x, room.bottom), rule)
