"""Bar and Pareto charts, flat and in depth."""

import numpy as np

from training.classifier.drawings.canvas import BLACK, WHITE, Canvas, Colour, arc, mix, vivid
from training.classifier.drawings.plots import Plot, smoothed, wander
from unchart_pipeline.geometry import Box


class Blocks:
    """One way to paint bars: flat, shaded, as boxes in depth, or as cylinders."""

    def __init__(self, canvas: Canvas) -> None:
        dice = canvas.dice
        self.canvas = canvas
        self.style = dice.weighted({"flat": 12, "shaded": 1.5, "box": 3, "cylinder": 0.8})
        self.edge = canvas.ink if dice.chance(0.35) else None
        self.depth = dice.uniform(0.2, 0.6)

    def paint(self, box: Box, colour: Colour) -> None:
        canvas = self.canvas
        corners = np.array(box.corners)
        if self.style == "box":
            back = corners + np.array([1, -0.8]) * min(
                self.depth * min(box.width, box.height) + 2, 14
            )
            canvas.shape([*corners[:2], *back[1::-1]], mix(colour, WHITE, 0.3), self.edge)
            canvas.shape([*corners[1:3], *back[2:0:-1]], mix(colour, BLACK, 0.35), self.edge)
        canvas.rectangle(box, colour, self.edge)
        if self.style in ("shaded", "cylinder"):
            for shine in np.linspace(0.1, 0.45, 5):
                inset = shine * box.width
                gleam = Box(box.left + inset, box.top + 1, box.right - inset, box.bottom - 1)
                canvas.rectangle(gleam, mix(colour, WHITE, shine))
        if self.style == "cylinder" and box.height > box.width:
            lid = arc((box.centre[0], box.top), (box.width / 2, box.width / 6))
            canvas.shape(lid, mix(colour, BLACK, 0.2), self.edge)


def draw_bars(canvas: Canvas) -> None:
    dice = canvas.dice
    series = dice.weighted({1: 6, 2: 2, 3: 2, 4: 1, 6: 0.4})
    stacked = series > 1 and dice.chance(0.4)
    count = round(dice.spread(2, 55 if stacked or series == 1 else 11))
    colours = canvas.colours(series)
    plot, blocks = Plot(canvas, colours, count, dice.chance(0.3)), Blocks(canvas)
    values = np.array([wander(dice, count, 0.02) for _ in range(series)]) / (
        series if stacked else 1
    )
    if dice.chance(0.3):  # sorted, as in a Pareto chart, but with no line
        values = np.sort(values ** dice.uniform(1, 2.5) if series == 1 else values)[
            :, :: dice.one_of(-1, -1, 1)
        ]
    if dice.chance(0.15):  # a few long bars and many slivers
        values = values.max() * (values / values.max()) ** dice.uniform(3, 7) + 0.004
    if stacked and dice.chance(0.3):
        values /= values.sum(0)
    fill = 1 if series == 1 and dice.chance(0.2) else dice.uniform(0.35, 0.9)
    own = canvas.colours(count) if series == 1 and dice.chance(0.3) else None
    printed = dice.chance(0.3) and count < 16
    error = dice.uniform(0.1, 0.5) if not stacked and count < 14 and dice.chance(0.35) else 0
    values *= 1 - error / 2
    both_ways, pen = dice.chance(0.5), dice.one_of(1, 1, 2)
    if error and dice.chance(0.4):
        colours, blocks.edge = [canvas.paper, canvas.faint, canvas.ink, *colours], canvas.ink
    width = fill / count / (1 if stacked else series)
    for i in range(count):
        for j in range(series):
            start = (i + (1 - fill) / 2) / count + (0 if stacked else j * width)
            low = values[:j, i].sum() if stacked else 0
            blocks.paint(
                plot.bar(start, start + width, low, low + values[j, i]),
                own[i] if own else colours[j],
            )
            if error:
                reach = values[j, i] * error * dice.uniform(0.2, 1)
                ends = values[j, i] - reach * both_ways, values[j, i] + reach
                plot.whisker(start + width / 2, *ends, width / 4, canvas.ink, pen)
            elif printed:
                x, y = plot.place(
                    [start + width / 2],
                    [low + values[j, i] / 2 if stacked else values[j, i] + 0.05],
                )[0]
                canvas.text(str(round(90 * values[j, i])), (x, y))
    if (
        series == 1 and count > 5 and dice.chance(0.1)
    ):  # a curve over the bars that is not their running sum
        along = (np.arange(count) + 0.5) / count
        canvas.line(
            smoothed(plot.place(along, dice.one_of(values[0], wander(dice, count)))), vivid(dice), 2
        )


def draw_pareto(canvas: Canvas) -> None:
    dice = canvas.dice
    count = round(dice.spread(4, 24))
    colour, pen = canvas.colours(1)[0], dice.one_of(vivid(dice), (220, 90, 40), canvas.ink)
    plot, blocks = (
        Plot(canvas, [colour, pen][: dice.randint(1, 2)], count, dice.chance(0.05)),
        Blocks(canvas),
    )
    values = np.sort(dice.arrays.gamma(dice.spread(0.7, 12), size=count))[::-1]
    values /= values.sum()
    heights = values * dice.one_of(1, dice.uniform(0.6, 0.95) / values[0])
    fill = dice.one_of(1, 0.97, dice.uniform(0.35, 0.9), dice.uniform(0.35, 0.9))
    own = canvas.colours(count) if dice.chance(0.15) else [colour] * count
    along = (np.arange(count) + 0.5) / count
    for centre, height, paint in zip(along, heights, own, strict=True):
        blocks.paint(
            plot.bar(centre - fill / count / 2, centre + fill / count / 2, 0, height), paint
        )
    line = plot.place(along, values.cumsum() * dice.one_of(1, 1, 0.95, 0.83))
    if dice.chance(0.15):
        line = np.vstack([plot.place([0], [0]), line + np.array([plot.box.width / count / 2, 0])])
    canvas.line(line, mix(pen, canvas.paper, dice.one_of(0, 0, 0.35)), dice.one_of(1, 1, 2))
    if dice.chance(0.6):
        canvas.markers(line, pen, dice.uniform(1.5, 4))
    if dice.chance(0.25):
        for (x, y), share in zip(line, values.cumsum(), strict=False):
            canvas.text(f"{share:.0%}", (x, y - canvas.em))
    if dice.chance(0.2):
        canvas.line(plot.place([0, 1], [0.8, 0.8]), vivid(dice))
    for level in np.linspace(0, 1, dice.one_of(6, 6, 11)):
        canvas.text(
            f"{level:.0%}", (plot.box.right + 3, plot.box.bottom - level * plot.box.height), 0
        )
