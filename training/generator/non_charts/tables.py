"""Tables: ruled, banded or bare; statements, number grids, spreadsheets and blank forms."""

from itertools import pairwise

import numpy as np

from training.generator.non_charts.canvas import WHITE, Canvas, mix, part_of, vivid
from unchart_pipeline.geometry import Box


def draw_table(canvas: Canvas) -> None:
    dice = canvas.dice
    if dice.chance(0.25):
        _statement(canvas)
        return
    room = canvas.heading(0.45)
    if dice.chance(0.15):
        room = room._replace(bottom=room.top + room.height * dice.uniform(0.3, 0.6))
    if dice.chance(0.12):  # a long list, which fills a page's column
        narrow = room.height * dice.uniform(0.3, 0.7)
        draw_cells(canvas, room._replace(right=min(room.left + narrow, room.right)), most=90)
    elif dice.chance(0.12):
        count = dice.randint(2, 4)
        for index in range(count):
            draw_cells(canvas, part_of(room, index / count, 0, (index + 0.92) / count, 1))
    else:
        draw_cells(canvas, room)


def _statement(canvas: Canvas) -> None:
    """Accounts: indented items at the left, amounts at the right, and hardly a rule."""
    dice = canvas.dice
    size = dice.spread(7, 20)
    columns = dice.randint(1, max(min(int(canvas.width / size / 8), 6), 1))
    rights = canvas.width - 8 - size * dice.uniform(4.5, 6) * np.arange(columns)
    leading = size * dice.uniform(1.3, 1.8)
    ys = np.arange(leading, canvas.height - size, leading)[: round(dice.spread(3, 24))]
    if len(ys) > 4 and dice.chance(0.5):
        lines = dice.randint(1, 3)
        band = dice.one_of(None, vivid(dice), mix(vivid(dice), canvas.paper, 0.7))
        canvas.rectangle(Box(2, 2, canvas.width - 3, ys[lines] - leading / 2), band)
        canvas.rectangle(Box(2, 2, canvas.width - 3, ys[-1] + leading), None, band)
        for y in ys[:lines]:
            canvas.text(canvas.words(4), (canvas.width / 2, y), size=size)
        ys = ys[lines:]
    for right in rights if dice.chance(0.5) else []:
        canvas.text(canvas.words(1)[:7], (right, ys[0] - size / 3), 1, size)
    filled = dice.one_of(1, 0.85, 0.6)
    for y in ys[1:] if len(ys) > 2 else ys:
        indent = size * dice.one_of(0, 0, 1, 2)
        longest = max(int((rights[-1] - indent) / size / 0.6) - 8, 4)
        canvas.text(canvas.words(5)[:longest], (8 + indent, y), 0, size)
        total = dice.chance(0.15)
        for right in rights:
            if dice.chance(filled):
                canvas.text(f"{'$' * total}{round(dice.spread(10, 1e5)):,}", (right, y), 1, size)
            if total:
                canvas.line(
                    [(right - 4 * size, y - leading / 2), (right, y - leading / 2)], canvas.ink
                )


def draw_cells(canvas: Canvas, room: Box, most: int = 30) -> None:
    dice = canvas.dice
    rows = max(min(round(dice.spread(most / 7, most)), round(room.height / 8)), 2)
    columns = max(min(round(dice.spread(2, 16)), round(room.width / 20)), 2)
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
    if dice.chance(0.12):  # a grid of small numbers
        digits, xs = [2] * columns, np.linspace(room.left, room.right, columns + 1)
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
