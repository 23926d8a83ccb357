"""Screenshots of programs and web pages: a frame, and panes of fields, lists, code and prose."""

from collections.abc import Callable, Iterable

import numpy as np

from training.generator.non_charts.canvas import WHITE, Canvas, Colour, hsv, mix, pale, vivid
from unchart_pipeline.geometry import Box


def draw_window(canvas: Canvas) -> None:
    dice = canvas.dice
    canvas.em = round(dice.spread(5, 15))
    room = canvas.box.grown(-dice.one_of(0, 0, 1, dice.uniform(4, 25)))
    dark = hsv(dice.random(), 0.2 * dice.random(), dice.uniform(0.05, 0.3))
    grey = (dice.randint(190, 245),) * 3
    canvas.paper = dice.choices([WHITE, grey, pale(dice), dark], [3, 5, 1, 2])[0]
    canvas.ink = mix(
        WHITE if canvas.paper is dark else (0, 0, 0), canvas.paper, 0.3 * dice.random()
    )
    canvas.faint = mix(canvas.ink, canvas.paper, dice.uniform(0.4, 0.85))
    canvas.rectangle(room, canvas.paper, canvas.faint)
    accent = dice.one_of(vivid(dice), hsv(0.58, dice.uniform(0.3, 0.9), 0.85))
    for strip, chance in ((_title, 0.7), (_menus, 0.4), (_icons, 0.35), (_icons, 0.15)):
        if dice.chance(chance):
            strip(canvas, room._replace(bottom=room.top + 2 * canvas.em), accent)
            room = room._replace(top=room.top + 2 * canvas.em)
    if dice.chance(0.45):
        room = room._replace(bottom=room.bottom - 3 * canvas.em)
        for i in range(dice.randint(1, 4)):
            right = room.right - canvas.em * (1 + 7 * i)
            _button(canvas, right - 6 * canvas.em, right, room.bottom + 1.5 * canvas.em, accent)
    _panes(canvas, room, accent)


def _panes(canvas: Canvas, room: Box, accent: Colour) -> None:
    dice, em = canvas.dice, canvas.em
    across = int(room.height * dice.uniform(0.7, 2) > room.width)
    if room.size(across) > 18 * em and dice.chance(0.6):
        low, high = room.span(across)
        cut = low + (high - low) * dice.uniform(0.25, 0.75)
        for span in ((low, cut), (cut, high)):
            _panes(canvas, room.with_span(across, *span), accent)
        return
    room = room.grown(-dice.one_of(0, em / 2, em))
    fill = dice.one_of(canvas.paper, _field(canvas))
    canvas.rectangle(room, fill, dice.one_of(None, canvas.faint))
    panes: dict[Callable[[Canvas, Box, Colour], None], float] = {
        _form: 6, _tree: 3.5, _code: 2.5, _prose: 2, _icons: 0.6, _menus: 0.8,
    }  # fmt: skip
    dice.weighted(panes)(canvas, room.grown(-em / 2), accent)


def _field(canvas: Canvas) -> Colour:
    return WHITE if canvas.paper[0] > 128 else mix(canvas.paper, canvas.ink, 0.12)


def _rows(canvas: Canvas, room: Box, least: float, most: float) -> Iterable[float]:
    bottom = room.top + room.height * canvas.dice.one_of(1, 1, canvas.dice.uniform(0.3, 1))
    step = canvas.em * canvas.dice.uniform(least, most)
    return map(float, np.arange(room.top + canvas.em, bottom - canvas.em / 2, step))


def _words(
    canvas: Canvas, left: float, right: float, y: float, most: int, colour: Colour | None = None
) -> float:
    """Returns where they end."""
    text = canvas.words(most)[: max(int((right - left) / canvas.em * 1.8), 0)]
    canvas.text(text, (left, y), 0, colour=colour)
    return left + 0.56 * canvas.em * (len(text) + 1)


def _button(canvas: Canvas, left: float, right: float, y: float, accent: Colour) -> None:
    fill = accent if canvas.dice.chance(0.2) else mix(canvas.paper, canvas.faint, 0.25)
    canvas.rectangle(Box(left, y - 0.9 * canvas.em, right, y + 0.9 * canvas.em), fill, canvas.faint)
    _words(canvas, left + canvas.em, right, y, 1)


def _title(canvas: Canvas, room: Box, accent: Colour) -> None:
    dice, y = canvas.dice, room.centre[1]
    fill = dice.one_of(accent, canvas.faint, (60, 60, 60), canvas.paper)
    canvas.rectangle(room, fill)
    left = dice.one_of(room.left + 6 * canvas.em, room.centre[0] - 3 * canvas.em)
    _words(canvas, left, room.right, y, 3, WHITE if sum(fill) < 450 else (0, 0, 0))
    start = dice.one_of(room.left + canvas.em, room.right - 4 * canvas.em)
    spots = [(start + 1.4 * canvas.em * i, y) for i in range(3)]
    canvas.markers(spots, dice.one_of(vivid(dice), canvas.ink), 0.4 * canvas.em)


def _menus(canvas: Canvas, room: Box, accent: Colour) -> None:
    x, y, tabbed = room.left + canvas.em, room.top + canvas.em, canvas.dice.chance(0.4)
    for _ in range(canvas.dice.randint(2, 9)):
        end = _words(canvas, x, room.right, y, 1, canvas.dice.one_of(None, None, None, accent))
        if tabbed and end < room.right:
            canvas.rectangle(Box(x - 3, room.top, end + 3, y + canvas.em), None, canvas.faint)
        x = end + canvas.em


def _icons(canvas: Canvas, room: Box, _: Colour) -> None:
    dice, step = canvas.dice, 2 * canvas.em
    for y in np.arange(room.top + canvas.em, room.bottom, step)[:4]:
        for x in np.arange(room.left + canvas.em, room.right - step, step)[: dice.randint(3, 30)]:
            colour = dice.one_of(vivid(dice), canvas.ink, canvas.faint)
            canvas.markers([(x, y)], colour, canvas.em * dice.uniform(0.4, 0.8))
            canvas.text(dice.choice("AB+×≡/?"), (x, y), colour=dice.one_of(WHITE, vivid(dice)))


def _form(canvas: Canvas, room: Box, accent: Colour) -> None:
    dice, em = canvas.dice, canvas.em
    left, part = room.left + room.width * dice.uniform(0.2, 0.5), "field"
    for y in _rows(canvas, room, 2, 3):
        if dice.chance(0.35):
            part = dice.weighted({"field": 4, "choice": 3, "button": 1, "slider": 0.6, "gap": 0.6})
        right = dice.one_of(room.right, room.right, dice.uniform(left + 2 * em, room.right))
        if part == "choice":
            canvas.markers([(room.left + em, y)], dice.one_of(accent, canvas.faint), 0.6 * em)
            _words(canvas, room.left + 2.2 * em, room.right, y, 5)
        elif part != "gap":
            _words(canvas, room.left, left, y, 2)
        if part == "field":
            fill = accent if dice.chance(0.06) else _field(canvas)
            canvas.rectangle(Box(left, y - 0.85 * em, right, y + 0.85 * em), fill, canvas.faint)
            entry = dice.one_of("", canvas.words(1)[:8], str(dice.randrange(400)), "0.50")
            canvas.text(entry, (left + 3, y), 0)
            canvas.text(dice.one_of("", "▾"), (right - em, y))
        elif part == "button":
            _button(canvas, left, min(left + 8 * em, room.right), y, accent)
        elif part == "slider":
            canvas.line([(left, y), (right, y)], canvas.faint, 2)
            canvas.markers([(dice.uniform(left, right), y)], accent, 0.6 * em)


def _tree(canvas: Canvas, room: Box, accent: Colour) -> None:
    """Or a list, or a menu."""
    dice, em, depth = canvas.dice, canvas.em, 0
    nested, marked, ruled = dice.chance(0.4), dice.chance(0.6), dice.one_of(0, 0.25, 1)
    for y in _rows(canvas, room, 1.5, 2.4):
        row = Box(room.left, y - 0.85 * em, room.right, y + 0.85 * em)
        if dice.chance(0.1):
            canvas.rectangle(row, dice.one_of(accent, mix(accent, canvas.paper, 0.6)))
        elif dice.chance(ruled):
            canvas.rectangle(row._replace(top=row.bottom), canvas.faint)
        depth = nested * min(max(depth + dice.randint(-1, 1), 0), 4)
        x = room.left + em * (1 + 1.5 * depth)
        if marked:
            canvas.markers([(x, y)], dice.one_of(accent, canvas.faint, vivid(dice)), 0.55 * em)
        _words(canvas, x + em, room.right, y, 3)


def _code(canvas: Canvas, room: Box, _: Colour) -> None:
    dice = canvas.dice
    colours = [canvas.ink] * dice.randint(1, 6) + [vivid(dice) for _ in range(dice.randint(0, 4))]
    for y in _rows(canvas, room, 1.2, 1.7):
        x = room.left + canvas.em * dice.one_of(0, 0, 2, 4)
        for _count in range(dice.randint(0, 6)):
            x = _words(canvas, x, room.right, y, 1, dice.choice(colours))
            if x < room.right - 3 * canvas.em and dice.chance(0.4):
                canvas.text(dice.one_of("=", "(1)", "{", "<-", "[0]", "0.5"), (x, y), 0)
                x += 2 * canvas.em


def _prose(canvas: Canvas, room: Box, accent: Colour) -> None:
    dice = canvas.dice
    for y in _rows(canvas, room, 1.4, 2):
        if dice.chance(0.12):
            canvas.text(canvas.words(2)[:14], (room.left, y), 0, 1.5 * canvas.em, accent)
        elif dice.chance(0.8):
            end = _words(canvas, room.left, room.right, y, 8)
            _words(canvas, end, room.right, y, 8, dice.one_of(None, None, accent))
