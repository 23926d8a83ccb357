"""A drawn chart with the exact geometry of all that is in it."""

from dataclasses import dataclass, replace

import numpy as np

from unchart_pipeline.geometry import Floats, Picture, Point
from unchart_pipeline.layers import Layer, Role
from unchart_pipeline.result import Kind


@dataclass(frozen=True)
class Shape:
    """A polygon, polyline or point, as its layer has it."""

    layer: Layer
    points: Floats
    look: int = 0
    """Equal for marks and keys that are drawn alike; 0 for what belongs to no series."""

    def moved(self, offset: Point, scale: Point = (1, 1)) -> "Shape":
        return replace(self, points=(self.points * scale + offset).astype(np.float32))


@dataclass(frozen=True)
class Lettering:
    """One text. Each line runs top left, top right, bottom right, bottom left as it is read,
    from the top of the capitals to the baseline."""

    role: Role
    lines: Floats

    def moved(self, offset: Point, scale: Point = (1, 1)) -> "Lettering":
        return replace(self, lines=(self.lines * scale + offset).astype(np.float32))


@dataclass(frozen=True)
class Drawing:
    kind: Kind
    picture: Picture
    shapes: tuple[Shape, ...]
    texts: tuple[Lettering, ...]
