"""Two axes as office programs and web pages draw them, and series to put on them."""

import numpy as np

from training.classifier.drawings.canvas import Canvas, Colour, mix, pale
from training.generator.dice import Dice
from unchart_pipeline.geometry import Box, Floats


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
        if dice.chance(0.06):  # no axes, as in a slide
            return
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
        step = dice.one_of(1, 2, 5) * 10 ** dice.randint(0, 3)
        numbers = [str(step * i) for i in range(len(levels))]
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

    def whisker(
        self, at: float, low: float, high: float, cap: float, colour: Colour, width: int = 1
    ) -> None:
        along = [at - cap, at + cap, at, at, at - cap, at + cap]
        self.canvas.line(self.place(along, [low] * 3 + [high] * 3), colour, width)

    def bar(self, start: float, end: float, low: float, high: float) -> Box:
        return Box.around(self.place([start, end], [low, high]))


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
