"""Scatter plots and box plots."""

import numpy as np

from training.classifier.drawings.canvas import BLACK, Canvas, arc, mix, vivid
from training.classifier.drawings.plots import Plot


def draw_points(canvas: Canvas) -> None:
    dice = canvas.dice
    colours = canvas.colours(dice.weighted({1: 6, 2: 2, 3: 2, 5: 0.5}))
    plot = Plot(canvas, colours, dice.randint(5, 10))
    count = round(dice.one_of(dice.spread(3, 40), dice.spread(10, 1200)) / len(colours)) + 3
    radius = dice.spread(2, 8) if count < 40 else dice.spread(1.2, 3.5)
    bubbles, fitted, columns = (
        dice.chance(0.08),
        dice.chance(0.3),
        dice.one_of(0, 0, 0, 0, 0, 3, 10),
    )
    for colour in colours if len(colours) > 1 else [dice.one_of(colours[0], canvas.ink)]:
        xs = dice.one_of(dice.arrays.random(count), dice.arrays.beta(dice.uniform(1, 5), 4, count))
        start, end = dice.uniform(0.05, 0.6), dice.uniform(0.3, 0.95)
        start, end = dice.one_of((start, end), (start, end), (end, start))
        power = 1 if fitted else dice.spread(0.4, 2.5)
        ys = (
            start
            + (end - start) * xs**power
            + dice.arrays.normal(0, dice.spread(0.015, 0.22), count)
        )
        if count < 50 and not fitted and dice.chance(0.2):  # along a curve, but not joined
            xs = np.linspace(0.05, 0.95, count)
            ys = start + (end - start) * xs**power
        elif columns:
            xs = (np.floor(xs * columns) + 0.5) / columns + dice.arrays.normal(
                0, dice.one_of(0, 0.02), count
            )
        points = plot.place(xs, ys)[(ys > 0) & (ys < 1)]
        if bubbles:
            for x, y in points[:20]:
                size = dice.spread(4, 24)
                canvas.fill(arc((x, y), (size, size)), colour, 0.7)
        else:
            canvas.markers(points, colour, radius)
        if fitted:
            canvas.line(
                plot.place([0, 1], [start, end]),
                dice.one_of(colour, canvas.ink, vivid(dice)),
                dice.one_of(1, 1, 2),
            )


def draw_boxes(canvas: Canvas) -> None:
    dice = canvas.dice
    count = round(dice.spread(1, 24))
    colours = canvas.colours(dice.one_of(1, 1, 2, count))
    plot = Plot(canvas, colours[:1], count, dice.chance(0.5 if count < 3 else 0.1))
    half, pen = dice.uniform(0.15, 0.42) / max(count, 2), dice.one_of(1, 1, 2)
    hollow, inked = dice.chance(0.4), dice.chance(0.7)
    cap, dots = dice.one_of(0, 0.5, 0.5, 1) * half, dice.one_of(0, 0, 3, 8, 20)
    typical, skew = dice.spread(0.2, 0.8), dice.one_of(0, 0, 1)
    for index in range(count):
        x, colour = (index + 0.5) / count, colours[index % len(colours)]
        reach = min(typical * dice.spread(0.4, 1.5), 0.9)
        levels = dice.arrays.dirichlet([4, 4, 4 + 3 * skew, 4 + 9 * skew]).cumsum() * reach
        start = 0.02 + dice.uniform(0, 0.95 - reach) * (0.1 if skew else 1)
        low, q1, median, q3, high = start + np.r_[0, levels]
        edge = canvas.ink if inked else mix(colour, BLACK, 0 if hollow else 0.4)
        plot.whisker(x, low, high, cap, edge, pen)
        canvas.shape(
            plot.bar(x - half, x + half, q1, q3).corners,
            canvas.paper if hollow else colour,
            edge,
            pen,
        )
        canvas.line(plot.place([x - half, x + half], [median, median]), edge, pen)
        ys = dice.arrays.normal(median + skew * reach, reach / 2, dots).clip(0, 1)
        canvas.markers(
            plot.place(x + dice.arrays.normal(0, half / 3 * (dots > 8), dots), ys), edge, 1.6
        )
