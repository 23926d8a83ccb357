"""A drawn chart with the exact geometry of all that is in it."""

from dataclasses import dataclass, replace

import numpy as np

from unchart_pipeline.geometry import Floats, Picture, Point
from unchart_pipeline.layers import Layer, Role
from unchart_pipeline.result import Chart, Kind


@dataclass(frozen=True)
class Ties:
    """What a mark, key or text stands for. Those that agree in a number belong together.

    A key, a legend's entry and a line's own label have a series; a category's label has a category;
    a bar, slice or marker, and the value printed for it, have both. What panels share has no panel.
    """

    panel: int | None = None
    series: int | None = None
    category: int | None = None


UNTIED = Ties()


@dataclass(frozen=True)
class Shape:
    """A polygon, polyline or point, as its layer has it."""

    layer: Layer
    points: Floats
    look: int = 0
    """Equal for marks and keys that are drawn alike; 0 for what belongs to no series."""
    ties: Ties = UNTIED
    size: float = 0
    """A marker's diameter, in pixels."""

    def moved(self, offset: Point, scale: Point = (1, 1)) -> "Shape":
        points = (self.points * scale + offset).astype(np.float32)
        return replace(self, points=points, size=self.size * scale[1])


@dataclass(frozen=True)
class Lettering:
    """One text. Each line runs top left, top right, bottom right, bottom left as it is read,
    from the top of the capitals to the baseline."""

    role: Role
    lines: Floats
    text: str = ""
    """Its lines are parted by line feeds."""
    ties: Ties = UNTIED

    def moved(self, offset: Point, scale: Point = (1, 1)) -> "Lettering":
        return replace(self, lines=(self.lines * scale + offset).astype(np.float32))


@dataclass(frozen=True)
class Drawing:
    kind: Kind
    picture: Picture
    shapes: tuple[Shape, ...]
    texts: tuple[Lettering, ...]
    charts: tuple[Chart, ...] = ()
    """The true tables, where the drawing knows them."""
