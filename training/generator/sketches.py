"""The line charts of textbooks: supply and demand, bell curves, and others with few numbers."""

from dataclasses import replace

import numpy as np

from training.generator import words
from training.generator.axes import draw_axes
from training.generator.ground import draw_ground
from training.generator.lines import draw_series, mark_point, name_line, smoothed
from training.generator.look import Marker, Paint, Pen, Stroke, any_colour, pens
from training.generator.notes import callout, draw_brace, draw_remarks
from training.generator.panel import Panel
from training.generator.ticks import Ticks, number_ticks


def draw_sketch(panel: Panel) -> None:
    if panel.dice.chance(0.25):
        _distribution(replace(panel, height=min(panel.height, panel.width * 0.55)))
    else:
        _curves(panel)


def _symbols(panel: Panel, letter: str) -> Ticks:
    marks = sorted(panel.dice.sample([0.25, 0.4, 0.55, 0.7], panel.dice.randint(0, 3)))
    return Ticks(tuple((m, f"{letter}_{{{i}}}") for i, m in enumerate(marks)), tuple(marks))


def _curves(panel: Panel) -> None:
    dice = panel.dice
    x, y = _symbols(panel, "Q"), _symbols(panel, "P")
    if dice.chance(0.55):
        x, y = number_ticks(dice, panel.room(True)), number_ticks(dice, panel.room(False))
    draw_ground(panel, x, y)
    count = dice.one_of(1, 2, 2, 3, 3, 4)
    styles = pens(dice, panel.look, count, lines=True, markers=dice.chance(0.55))
    if dice.chance(0.55):
        styles = [_in_ink(panel, styles[0]) if dice.chance(0.6) else styles[0]] * count
    for i, pen in enumerate(styles):
        along = np.linspace(0, 1, dice.randint(4, 8))
        left, right = dice.uniform(0, 0.4), dice.uniform(0.55, 0.95)
        low, high = dice.uniform(0, 0.35), dice.uniform(0.55, 0.95)
        rise = along ** dice.one_of(1, 1, 1.8, 2.6)
        rise = dice.one_of(rise, rise[::-1], 1 - rise, (along - 0.35) ** 2 / 0.43)
        right, high = dice.weighted(
            {(right, high): 12, (left + 0.2, high): 1, (right, low + 0.01): 1}
        )
        points = panel.path(left + (right - left) * along, low + (high - low) * rise)
        path = smoothed(points)
        draw_series(panel, points, pen, i, path)
        name = dice.one_of(f"{dice.one_of('S', 'D', 'AD', 'MC')}_{{{i}}}", words.phrase(dice, 1, 3))
        if dice.chance(0.85):
            name_line(panel, path, pen, i, name, dice.one_of("end", "end", "beside", "callout"))
        if count == 1 and dice.chance(0.5):
            for letter, (px, py) in zip("ABCDEFGH", points, strict=False):
                at = (px + 4, py - 7)
                panel.scene.text(letter, at, panel.look.font, "other", (0, 1), if_free=True)
        elif dice.chance(0.5):
            mark_point(panel, points[dice.randrange(1, len(points))])
        if dice.chance(0.15):  # a shift of the curve
            px, py = points[len(points) // 2]
            way = dice.one_of(-1, 1)
            tip = (px + way * dice.uniform(25, 60), py)
            panel.scene.arrow((px + way * 8, py), tip, Stroke(panel.look.ink, 1), "decoration")
    if dice.chance(0.2):
        _shade(panel)
    if dice.chance(0.2):
        draw_brace(panel)
    draw_axes(panel, x, y)
    draw_remarks(panel)


def _shade(panel: Panel) -> None:
    """A surplus or a loss: the region between a stretch of a line and a level."""
    dice = panel.dice
    path = next(shape.points for shape in panel.scene.shapes if shape.layer == "line")
    stretch = path[: int(len(path) * dice.uniform(0.35, 0.7))]
    outline = np.concatenate([stretch, [(stretch[0, 0], stretch[-1, 1])]])
    panel.scene.fill(outline, Paint(any_colour(dice), alpha=dice.uniform(0.25, 0.6)), "decoration")


def _distribution(panel: Panel) -> None:
    dice, scene = panel.dice, panel.scene
    xs = np.linspace(0.01, 0.99, 100)
    bell = np.exp(-(((xs - 0.5) / dice.uniform(0.15, 0.25)) ** 2))
    ys = dice.weighted({0: 5, 1: 1, 2: 1})
    heights = [bell, np.exp(-4 * xs), xs * np.exp(-7 * xs) * 19][ys]
    path = panel.path(xs, 0.01 + 0.9 * heights)
    x = dice.one_of(number_ticks(dice, panel.room(True)), _symbols(panel, "x"))
    scene.note("plot", panel.plot.corners)
    start, end = dice.one_of((0, 35), (65, 100), (35, 60), (72, 100))
    if dice.chance(0.75):
        foot = [(path[end - 1, 0], panel.height), (path[start, 0], panel.height)]
        tail = np.concatenate([path[start:end], foot])
        scene.fill(tail, Paint(any_colour(dice), panel.look.axis), "decoration")
        at = (path[(start + end) // 2, 0], panel.height * 0.95)
        callout(panel, at, f"{words.phrase(dice, 1, 1)} = {dice.random():.4f}", "other")
    if dice.chance(0.5):
        scene.stroke([panel.at(0.5, 0), (path[50, 0], path[50, 1])], panel.look.axis, "decoration")
    draw_series(panel, path, Pen(pens(dice, panel.look, 1, True, False)[0].stroke, None), 0)
    draw_axes(panel, x, Ticks(numeric=True))


def _in_ink(panel: Panel, pen: Pen) -> Pen:
    """A solid pen in the colour of the axes and the text."""
    ink = panel.look.ink
    marker = pen.marker and Marker("o", pen.marker.size, Paint(ink))
    return Pen(pen.stroke and Stroke(ink, pen.stroke.width), marker)
