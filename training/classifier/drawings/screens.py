"""Parts of programs' windows, as in screenshots."""

import numpy as np

from training.classifier.drawings.canvas import WHITE, Canvas, mix, pale, part_of, vivid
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


def draw_dialog(canvas: Canvas) -> None:
    """A form or a menu: labels, fields, lists and buttons, with no data in it."""
    dice = canvas.dice
    canvas.em, canvas.ink, canvas.faint = dice.randint(7, 12), (30, 30, 30), (170, 170, 170)
    em = canvas.em
    canvas.rectangle(
        canvas.box.grown(-1), dice.one_of(WHITE, (240, 240, 240), pale(dice)), canvas.faint
    )
    if dice.chance(0.3):
        top = canvas.height * dice.uniform(0.2, 0.9)
        draw_toolbar(canvas, Box(0, 0, canvas.width, top))
    else:
        top = 2.4 * em
        canvas.rectangle(
            Box(1, 1, canvas.width - 2, top), dice.one_of(WHITE, pale(dice), vivid(dice))
        )
        canvas.text(canvas.words(3), (em, top / 2), 0)
        canvas.text("×", (canvas.width - em, top / 2))
    left = canvas.width * dice.uniform(0.1, 0.4)
    right = left + canvas.width * dice.uniform(0.25, 0.55)
    part = "fields"
    for y in np.arange(top + 2 * em, canvas.height - 4 * em, em * dice.uniform(1.8, 2.6)):
        if dice.chance(0.25):
            part = dice.one_of("fields", "choices", "words", "gap")
        if part == "fields":
            canvas.text(canvas.words(1), (left - em, y), 1)
            canvas.rectangle(Box(left, y - 0.7 * em, right, y + 0.7 * em), WHITE, canvas.faint)
            canvas.text(dice.one_of("", canvas.words(1)), (left + 3, y), 0)
            canvas.text("▾", (right - em / 2, y))
        elif part == "choices":
            canvas.rectangle(
                Box(2 * em, y, 2 * em, y).grown(em / 2), dice.one_of(WHITE, vivid(dice)), canvas.ink
            )
            canvas.text(canvas.words(4), (3.5 * em, y), 0)
        elif part == "words":
            canvas.text(f"{canvas.words(5)} {canvas.words(4).lower()}", (em, y), 0)
    for index in range(dice.randint(0, 3)):
        x, y = canvas.width - em * (4 + 7 * index), canvas.height - 2 * em
        canvas.rectangle(Box(x - 3 * em, y - em, x + 3 * em, y + em), (225, 225, 225), canvas.faint)
        canvas.text(canvas.words(1)[:7], (x, y))
