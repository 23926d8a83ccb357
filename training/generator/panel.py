"""One chart of a figure while it is being drawn."""

from dataclasses import dataclass, field, replace

import numpy as np

from training.generator.dice import Dice
from training.generator.look import Look, Paint, Pen, Stroke
from training.generator.scene import Scene
from training.generator.ticks import Ticks
from training.generator.truth import UNTIED, Ties
from unchart_pipeline.geometry import Box, Floats, Point

Key = tuple[Paint | Pen, Ties]
"""What a legend shows for one entry, and what that stands for."""


@dataclass(frozen=True)
class Facet:
    """A panel's place among panels that are drawn alike."""

    seed: int
    x_labelled: bool
    y_labelled: bool
    keys: list[Key] = field(default_factory=list)
    """What the panel leaves for the figure's own legend."""


@dataclass(frozen=True)
class Panel:
    """Its plot area's top left corner is at the origin."""

    dice: Dice
    look: Look
    scene: Scene
    width: float
    height: float
    facet: Facet | None = None

    @property
    def plot(self) -> Box:
        return Box(0, 0, self.width, self.height)

    def at(self, x: float, y: float) -> Point:
        """The pixel at fractions of the two axes."""
        return x * self.width, (1 - y) * self.height

    def path(self, xs: Floats, ys: Floats) -> Floats:
        return np.column_stack([xs * self.width, (1 - ys) * self.height])

    def room(self, horizontal: bool) -> float:
        """How many numbers fit along an axis."""
        return (
            self.width / (3.2 * self.look.em) if horizontal else self.height / (1.1 * self.look.em)
        )

    def in_step(self, stage: int) -> "Panel":
        """The panel with dice that fall as its fellow facets' do, whatever was thrown so far."""
        return replace(self, dice=self.dice.fork(self.facet.seed + stage)) if self.facet else self


@dataclass(frozen=True)
class Bar:
    """In fractions of the category axis (`middle`, `width`) and of the value axis."""

    middle: float
    width: float
    start: float
    end: float
    paint: Paint
    ties: Ties = UNTIED


@dataclass(frozen=True)
class Layout:
    """A panel seen along its category axis, whichever way that runs."""

    panel: Panel
    upright: bool
    offset: Point = (0, 0)
    """In pixels: solids stand a little way into their room."""

    def at(self, position: float, value: float) -> Point:
        x, y = self.panel.at(position, value) if self.upright else self.panel.at(value, position)
        return x + self.offset[0], y + self.offset[1]

    def path(self, positions: Floats, values: Floats) -> Floats:
        return self.panel.path(*((positions, values) if self.upright else (values, positions)))

    def box(self, bar: Bar) -> Box:
        low, high = bar.middle - bar.width / 2, bar.middle + bar.width / 2
        return Box.around([self.at(low, bar.start), self.at(high, bar.end)])

    def ordered(self, categories: Ticks, values: Ticks) -> tuple[Ticks, Ticks]:
        return (categories, values) if self.upright else (values, categories)

    @property
    def length(self) -> float:
        return self.panel.width if self.upright else self.panel.height

    @property
    def reach(self) -> float:
        """The length of the value axis."""
        return self.panel.height if self.upright else self.panel.width

    def centres(self, series: int) -> list[float]:
        dice = self.panel.dice
        pitch = max(self.panel.look.em * (0.9 if self.upright else 1.25), 4 * (series + 0.5))
        most = max(2, min(self.length / pitch, dice.one_of(6, 8, 12, 12, 24, 45)))
        count, pad = round(dice.uniform(1.3, most)), dice.one_of(0, 0, dice.uniform(0, 0.5))
        return [(i + 0.5 + pad) / (count + 2 * pad) for i in range(count)]

    def whisker(
        self, position: float, ends: Point, cap: float, stroke: Stroke, ties: Ties = UNTIED
    ) -> None:
        scene = self.panel.scene
        scene.stroke([self.at(position, value) for value in ends], stroke, "whisker", ties)
        if cap:
            across = [self.at(position - cap, ends[1]), self.at(position + cap, ends[1])]
            scene.stroke(across, replace(stroke, dashes=()))


def series_keys(styles: list[Paint] | list[Pen] | list[Paint | Pen]) -> list[Key]:
    return [(style, Ties(series=i)) for i, style in enumerate(styles)]


def category_keys(fills: list[Paint]) -> list[Key]:
    return [(fill, Ties(category=i)) for i, fill in enumerate(fills)]
