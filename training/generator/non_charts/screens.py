"""Parts of programs' windows, as in screenshots."""

import numpy as np

from training.generator.non_charts.canvas import Canvas, mix, pale, part_of, vivid
from unchart_pipeline.geometry import Box


def draw_toolbar(canvas: Canvas, room: Box) -> None:
    dice = canvas.dice
    canvas.rectangle(room, pale(dice), canvas.faint)
    canvas.rectangle(part_of(room, 0, 0, 1, 0.2), dice.one_of(vivid(dice), pale(dice)))
    for _ in range(dice.randint(15, 50)):
        x, y = dice.uniform(0, room.right), room.bottom * dice.one_of(0.3, 0.55, 0.8)
        if dice.chance(0.5):
            canvas.rectangle(
                Box(x, y, x, y).grown(dice.uniform(1, 4)), mix(vivid(dice), canvas.faint, 0.5)
            )
        else:
            canvas.text(canvas.words(1), (x, y), size=5)


def draw_questionnaire(canvas: Canvas) -> None:
    """Questions with round buttons or boxes to tick, in lists or in a grid, or lines to fill in."""
    dice = canvas.dice
    canvas.rectangle(canvas.box, dice.one_of(canvas.paper, mix(canvas.paper, canvas.ink, 0.07)))
    room, em = canvas.heading(0.3), canvas.em
    form = dice.weighted({"list": 4, "grid": 3, "blanks": 2})
    sides, count = dice.one_of(16, 16, 4), dice.randint(3, 7)
    turns = np.pi / 4 + np.arange(sides) * 2 * np.pi / sides
    button, rim = (
        np.c_[np.cos(turns), np.sin(turns)] * 0.55 * em,
        dice.one_of(canvas.ink, canvas.faint),
    )
    pitch, indent = em * dice.uniform(1.6, 2.8), room.width * dice.one_of(0.05, 0.05, 0.6)
    columns = room.left + room.width * np.linspace(0.5, 0.93, count)
    rows = np.arange(room.top + em, room.bottom - 3 * em, pitch)[: dice.one_of(count + 1, 40)]
    for row, y in enumerate(rows):
        question = canvas.words(5)[: int(0.75 * room.width / em)]
        if form == "blanks":
            canvas.text(question[:14] + ":", (room.left, y), 0)
            canvas.line([(room.left + 9 * em, y + em / 2), (room.right, y + em / 2)], rim)
        elif form == "grid":
            canvas.text(question * bool(row), (room.left, y), 0)
            for x in columns:
                if row:
                    canvas.shape(button + np.array([x, y]), canvas.paper, rim)
                else:
                    canvas.text(canvas.words(1)[:4], (x, y))
        elif row % (count + 1):
            at = np.array([room.left + indent, y])
            canvas.shape(button + at, canvas.ink if dice.chance(0.1) else canvas.paper, rim)
            canvas.text(canvas.words(3), (at[0] + 1.2 * em, y), 0)
        else:
            canvas.text(question + "?", (room.left, y), 0)
    if dice.chance(0.5):
        x, y = room.centre[0], room.bottom - em
        canvas.rectangle(Box(x - 4 * em, y - em, x + 4 * em, y + em), pale(dice), rim)
        canvas.text(canvas.words(1)[:8], (x, y), colour=(30, 30, 30))
