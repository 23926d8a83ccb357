"""Charts on two axes, as office programs and web pages draw them."""

from itertools import pairwise

import numpy as np

from pipeline.geometry import Box, Floats
from training.classifier.drawings.canvas import BLACK, WHITE, Canvas, Colour, arc, mix, pale, vivid
from training.generator.dice import Dice


class Plot:
    """Axes, a grid and labels. `place` maps the unit square, with y upwards, onto the page."""

    def __init__(
        self, canvas: Canvas, colours: list[Colour], slots: int, sideways: bool = False
    ) -> None:
        dice, em = canvas.dice, canvas.em
        room = canvas.legend(canvas.heading(), colours, 0.6 if len(colours) > 1 else 0.15)
        left = min(
            em * (dice.uniform(4, 12) if sideways else dice.uniform(2, 4.5)), room.width / 2.5
        )
        below = min(em * dice.one_of(1.5, 2, 3, 5), room.height / 3)
        self.box = box = Box(
            room.left + left, room.top, room.right - em * dice.uniform(0, 3), room.bottom - below
        )
        self.canvas, self.sideways = canvas, sideways
        wall = (
            mix(canvas.paper, pale(dice), 0.9)
            if dice.chance(0.25) and sum(canvas.paper) > 400
            else None
        )
        canvas.rectangle(box, wall, canvas.ink if dice.chance(0.3) else None)
        levels = np.linspace(0, 1, dice.randint(4, 11))
        positions = (np.arange(slots) + 0.5)[:: slots // 14 + 1] / slots
        if dice.chance(0.65):
            for level in levels:
                canvas.line(self.place([0, 1], [level, level]), canvas.faint)
        if dice.chance(0.22):
            for position in positions:
                canvas.line(self.place([position, position], [0, 1]), canvas.faint)
        if dice.chance(0.7):
            canvas.line(self.place([0, 0, 1], [1, 0, 0]), canvas.ink, dice.one_of(1, 1, 2))
        self.step = dice.one_of(1, 2, 5) * 10 ** dice.randint(0, 3)
        numbers = [str(self.step * i) for i in range(len(levels))]
        longest = round((left if sideways else box.width / len(positions)) / (0.6 * em))
        year = dice.one_of(0, 1, 2001)
        names = [
            (str(year + i) if year else canvas.words(3))[: max(longest, 2)]
            for i in range(len(positions))
        ]
        beside, under = ((positions, names), (levels, numbers))[:: 1 if sideways else -1]
        for share, text in zip(*beside, strict=True):
            canvas.text(text, (box.left - 4, box.bottom - share * box.height), 1)
        for share, text in zip(*under, strict=True):
            canvas.text(text, (box.left + share * box.width, box.bottom + em))
        if below > 2.5 * em:
            canvas.text(canvas.words(3), (box.centre[0], box.bottom + 2.4 * em))
        if dice.chance(0.15):
            canvas.rectangle(canvas.box.grown(-1), None, canvas.faint)

    def place(self, along: Floats | list[float], up: Floats | list[float]) -> Floats:
        xs, ys = (up, along) if self.sideways else (along, up)
        return np.asarray(np.c_[xs, ys] * (self.box.width, -self.box.height) + self.box.corners[3])

    def bar(self, start: float, end: float, low: float, high: float) -> Box:
        return Box.around(self.place([start, end], [low, high]))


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


def wander(dice: Dice, count: int, floor: float = 0.08) -> Floats:
    """A series between `floor` and 1: noise, a walk, a trend or a hump."""
    noise, xs = dice.arrays.normal(size=count), np.linspace(0, 1, count)
    wobble = noise * dice.one_of(0, 0.02, 0.08)
    shapes = (
        noise,
        noise.cumsum(),
        noise.cumsum(),
        dice.one_of(1, 1, -1) * xs ** dice.spread(0.3, 3) + wobble,
        np.exp(-(((xs - dice.random()) / dice.uniform(0.15, 0.4)) ** 2)) + wobble,
    )
    values = dice.choice(shapes)
    low = dice.uniform(floor, 0.45)
    return np.asarray(
        low + (values - values.min()) / (np.ptp(values) + 1e-9) * (dice.uniform(0.6, 0.97) - low)
    )


def smoothed(points: Floats) -> Floats:
    """Corners cut off twice, which makes a polyline a curve."""
    for _ in range(2):
        cuts = np.stack([3 * points[:-1] + points[1:], points[:-1] + 3 * points[1:]], 1) / 4
        points = np.vstack([points[:1], cuts.reshape(-1, 2), points[-1:]])
    return points


def draw_bars(canvas: Canvas) -> None:
    dice = canvas.dice
    series = dice.weighted({1: 6, 2: 2, 3: 2, 4: 1, 6: 0.4})
    stacked = series > 1 and dice.chance(0.4)
    count = round(dice.spread(2, 45 if stacked or series == 1 else 11))
    colours = canvas.colours(series)
    plot, blocks = Plot(canvas, colours, count, dice.chance(0.3)), Blocks(canvas)
    values = np.array([wander(dice, count, 0.02) for _ in range(series)]) / (
        series if stacked else 1
    )
    if dice.chance(0.3):  # sorted, as in a Pareto chart, but with no line
        values = np.sort(values ** dice.uniform(1, 2.5) if series == 1 else values)[
            :, :: dice.one_of(-1, -1, 1)
        ]
    if stacked and dice.chance(0.3):
        values /= values.sum(0)
    fill = 1 if series == 1 and dice.chance(0.2) else dice.uniform(0.35, 0.9)
    own = canvas.colours(count) if series == 1 and dice.chance(0.3) else None
    printed = dice.chance(0.3) and count < 16
    width = fill / count / (1 if stacked else series)
    for i in range(count):
        for j in range(series):
            start = (i + (1 - fill) / 2) / count + (0 if stacked else j * width)
            low = values[:j, i].sum() if stacked else 0
            blocks.paint(
                plot.bar(start, start + width, low, low + values[j, i]),
                own[i] if own else colours[j],
            )
            if printed:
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
    plot, blocks = Plot(canvas, [colour, pen][: dice.randint(1, 2)], count), Blocks(canvas)
    values = np.sort(dice.arrays.gamma(dice.spread(0.7, 5), size=count))[::-1]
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
    series = dice.weighted({1: 5, 2: 3, 3: 3, 4: 1, 7: 1})
    count = round(dice.spread(4, 25)) * dice.one_of(1, 1, 1, 1, 10)
    colours = canvas.colours(series)
    plot = Plot(canvas, colours, min(count, 14))
    marked, curved = count < 30 and dice.chance(0.55), dice.chance(0.2)
    width, radius, printed = dice.one_of(1, 1, 2, 2, 3), dice.uniform(2, 5), dice.chance(0.15)
    for colour in colours:
        values = wander(dice, count) * dice.one_of(1, dice.uniform(0.3, 1))
        line = plot.place((np.arange(count) + 0.5) / count, values)
        canvas.line(
            smoothed(line) if curved and not marked else line, colour, width if count < 30 else 1
        )
        if marked:
            canvas.markers(line, colour, radius)
        for (x, y), value in zip(line, values, strict=True) if printed and count < 20 else []:
            canvas.text(str(round(90 * value)), (x, y - canvas.em))
        if marked and dice.chance(0.1):
            for x, y in line:
                reach = dice.uniform(4, 18)
                canvas.line([(x, y - reach), (x, y + reach)], colour)


def draw_points(canvas: Canvas) -> None:
    dice = canvas.dice
    colours = canvas.colours(dice.weighted({1: 6, 2: 2, 3: 2, 5: 0.5}))
    plot = Plot(canvas, colours, dice.randint(5, 10))
    count = round(dice.spread(7, 500) / len(colours)) + 3
    radius = dice.spread(1.2, 5 if count < 60 else 3)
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
        if columns:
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
    count = round(dice.spread(1, 12))
    colours = canvas.colours(dice.one_of(1, 1, 2, count))
    plot = Plot(canvas, colours[:1], count, dice.chance(0.5 if count < 3 else 0.15))
    half, hollow, pen = (
        dice.uniform(0.15, 0.4) / max(count, 2),
        dice.chance(0.35),
        dice.one_of(1, 1, 2),
    )
    cap, dots = dice.one_of(0, 0.5, 0.5, 1) * half, dice.one_of(0, 0, 3, 3, 20)
    for index in range(count):
        x = (index + 0.5) / count
        reach = dice.uniform(0.3, 0.9)
        levels = dice.arrays.dirichlet([4] * 4).cumsum() * reach
        low, q1, median, q3, high = dice.uniform(0.03, 0.97 - reach) + np.r_[0, levels]
        canvas.line(plot.place([x, x], [low, high]), canvas.ink, pen)
        fill = canvas.paper if hollow else colours[index % len(colours)]
        canvas.shape(plot.bar(x - half, x + half, q1, q3).corners, fill, canvas.ink, pen)
        for level, width in ((low, cap), (median, half), (high, cap)):
            canvas.line(plot.place([x - width, x + width], [level, level]), canvas.ink, pen)
        ys = dice.arrays.normal(median, reach / 2.5, dots).clip(0, 1)
        canvas.markers(
            plot.place(x + dice.arrays.normal(0, half / 3 * (dots > 3), dots), ys), canvas.ink, 1.6
        )
