"""What a person sees of a detection: its texts, plots and scales, in the image's own pixels."""

from bisect import bisect_left
from dataclasses import dataclass, field

import cv2

from unchart_pipeline.editing.fixes import AxisPoint
from unchart_pipeline.geometry import Box, Point
from unchart_pipeline.layers import Role
from unchart_pipeline.straighten import levelling


@dataclass(frozen=True)
class FoundText:
    text: str
    role: Role
    box: Box
    confidence: float
    edited: bool


@dataclass(frozen=True)
class Ruler:
    """Straight between its positions, and beyond the outer ones."""

    positions: tuple[float, ...]
    levels: tuple[float, ...]
    """The values at the positions, or their logarithms."""
    logarithmic: bool = False

    def value(self, position: float) -> float:
        i = bisect_left(self.positions, position, 1, len(self.positions) - 1)
        (start, end), (low, high) = self.positions[i - 1 : i + 1], self.levels[i - 1 : i + 1]
        level = low + (position - start) * (high - low) / (end - start)
        return float(10 ** max(-99, min(level, 99))) if self.logarithmic else level

    def step(self, position: float) -> float:
        """What one pixel is worth there."""
        return abs(self.value(position + 0.5) - self.value(position - 0.5))


@dataclass(frozen=True)
class Tick:
    position: float
    text: str
    value: float | None


@dataclass(frozen=True)
class PlotAxis:
    """Its positions are those of the levelled image."""

    ticks: tuple[Tick, ...] = ()
    ruler: Ruler | None = None
    ends: tuple[AxisPoint, ...] = ()
    """Two points of the image that give its scale, where it has one."""
    by_hand: bool = False


@dataclass(frozen=True)
class Plot:
    box: Box
    horizontal: PlotAxis = PlotAxis()
    vertical: PlotAxis = PlotAxis()
    second_vertical: PlotAxis = PlotAxis()

    def axis(self, dimension: int) -> PlotAxis:
        return self.vertical if dimension else self.horizontal


@dataclass(frozen=True)
class Layout:
    width: int
    height: int
    texts: list[FoundText] = field(default_factory=list)
    points: list[AxisPoint] = field(default_factory=list)
    """Those that people have set on axes."""
    plots: list[Plot] = field(default_factory=list)
    skew: float = 0
    """The anticlockwise turn, in degrees, that levels the image."""

    def levelled(self, point: Point, way: int = 1) -> Point:
        """Where a point of the image lies once that is level or, with `way` -1, the reverse."""
        turn = levelling(self.width, self.height, self.skew)
        x, y = (turn if way > 0 else cv2.invertAffineTransform(turn)) @ (*point, 1)
        return float(x), float(y)

    def plot_at(self, point: Point) -> Plot:
        whole = Plot(Box(0, 0, self.width, self.height))
        return min(self.plots, key=lambda plot: plot.box.gap(Box(*point, *point)), default=whole)
