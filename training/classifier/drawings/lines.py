"""Line and area charts."""

from itertools import pairwise

import numpy as np

from training.classifier.drawings.canvas import BLACK, Canvas, mix, vivid
from training.classifier.drawings.plots import Plot, smoothed, wander


def draw_areas(canvas: Canvas) -> None:
    dice = canvas.dice
    series, count = dice.weighted({1: 3, 2: 3, 3: 3, 4: 2, 6: 1, 9: 0.4}), round(dice.spread(4, 40))
    count *= dice.one_of(1, 1, 1, 1, 6)
    colours = canvas.colours(series)
    plot = Plot(canvas, colours, min(count, 12))
    values = np.array([wander(dice, count, 0) for _ in range(series)])
    stacked = dice.chance(0.6)
    if stacked:
        values = values.cumsum(0)
        values /= (
            values[-1] if series > 1 and dice.chance(0.18) else values.max() * dice.uniform(1, 1.3)
        )
    elif dice.chance(0.5):
        values *= np.linspace(0.4, 1, series)[:, None] if series > 1 else 1
    inset = dice.one_of(0, 0, 0, 0.06)
    along = np.linspace(inset, 1 - inset, count)
    opacity = (
        dice.one_of(1, dice.uniform(0.25, 0.8))
        if stacked or series == 1
        else dice.one_of(1, 0.4, 0.6)
    )
    curved, outlined, dotted = dice.chance(0.25), dice.chance(0.5), dice.chance(0.15) and count < 20
    depth = dice.uniform(5, 14) if dice.chance(0.12) else 0
    for index in reversed(range(series)):
        top = plot.place(along, values[index])
        bottom = plot.place(along, values[index - 1] if stacked and index else 0 * along)
        if curved:
            top, bottom = smoothed(top), smoothed(bottom)
        back = np.array([depth, -0.7 * depth])
        for a, b in pairwise([*top, bottom[-1]] if depth else []):
            canvas.fill([a, b, b + back, a + back], mix(colours[index], BLACK, 0.3))
        canvas.fill([*top, *bottom[::-1]], colours[index], opacity)
        if outlined:
            canvas.line(top, mix(colours[index], BLACK, 0.6 * (opacity == 1)), dice.one_of(1, 2))
        if dotted and not curved:
            canvas.markers(top, colours[index], 3)


def draw_lines(canvas: Canvas) -> None:
    dice = canvas.dice
    if dice.chance(0.12):
        _straight_lines(canvas)
        return
    series = dice.weighted({1: 5, 2: 3, 3: 3, 4: 1, 7: 1})
    count = round(dice.spread(3, 25)) * dice.one_of(1, 1, 1, 1, 1, 10)
    colours = canvas.colours(series)
    plot = Plot(canvas, colours, min(count, 14), dice.chance(0.04))
    marked, printed = count < 30 and dice.chance(0.68), count < 20 and dice.chance(0.18)
    course = dice.weighted({"straight": 8, "curved": 0 if marked else 3, "steps": 1})
    width, radius = dice.one_of(1, 1, 1, 2, 2, 3, 5) if count < 30 else 1, dice.uniform(2, 6.5)
    along = (np.arange(count) + 0.5) / count
    relief, error = dice.one_of(1, 1, 0.5, 0.15), 0.08 * (marked and dice.chance(0.2))
    for colour in colours:
        values = wander(dice, count) * relief + dice.uniform(0, 1 - relief)
        corners = line = plot.place(along, values)
        if course == "steps":
            line = plot.place(along.repeat(2)[1:], values.repeat(2)[:-1])
        elif course == "curved":
            line = smoothed(line)
        (canvas.dashes if dice.chance(0.12) else canvas.line)(line, colour, width)
        if marked:
            canvas.markers(corners, colour, radius)
        for x, value in zip(along, values, strict=True):
            if printed:
                canvas.text(str(round(90 * value)), tuple(plot.place([x], [value + 0.06])[0]))
            if error:
                reach = error * dice.uniform(0.3, 1.5)
                plot.whisker(x, value - reach, value + reach, 0.01, colour)


def _straight_lines(canvas: Canvas) -> None:
    """A textbook's argument: one or two lines, notes, and perhaps the gap between them shaded."""
    dice = canvas.dice
    colours = canvas.colours(2)
    plot = Plot(canvas, colours[:1], 6)
    meet, level = dice.uniform(0.35, 0.65), dice.uniform(0.4, 0.6)
    along = np.array([dice.one_of(0, 0.08), meet, dice.uniform(0.8, 1)])
    slopes = dice.uniform(0.6, 0.9), dice.uniform(-0.8, 0.4)
    lines = [plot.place(along, (level + slope * (along - meet)).clip(0, 1)) for slope in slopes]
    if dice.chance(0.45):
        for end in (0, 2):
            canvas.fill(
                [lines[0][end], lines[0][1], lines[1][end]], vivid(dice), dice.one_of(1, 0.4)
            )
    elif dice.chance(0.5):
        lines = lines[:1]
    for line, colour in zip(lines, colours, strict=False):
        canvas.line(line, colour, dice.one_of(1, 2, 3))
    for _ in range(dice.randint(1, 3)):
        target = lines[0][0] + (lines[0][2] - lines[0][0]) * dice.random()
        note = target + np.array([dice.uniform(-40, 40), dice.one_of(-1, 1) * dice.uniform(30, 60)])
        canvas.arrow(note + (target - note) / 4, target)
        canvas.text(canvas.words(3), tuple(note))
