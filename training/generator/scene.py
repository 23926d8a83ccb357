"""A list of things to paint, kept beside their truth. It grows in every direction as needed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Affine2D

from training.generator.lettering import SetLine, set_line
from training.generator.look import Colour, Font, Marker, Paint, Stroke
from training.generator.truth import Lettering, Shape
from unchart_pipeline.geometry import Box, Floats, Point
from unchart_pipeline.layers import Layer, Role

Points = Sequence[Point] | Floats


@dataclass(frozen=True)
class Outline:
    points: Floats
    style: Paint | Stroke


@dataclass(frozen=True)
class Glyphs:
    points: Floats
    line: SetLine
    colour: Colour
    halo: Colour | None


def look_of(style: object) -> int:
    """A number that marks drawn alike share."""
    return hash(style) % 1_000_003 + 1


@dataclass
class Scene:
    leading: float = 1.2
    outlines: list[Outline] = field(default_factory=list)
    glyphs: list[Glyphs] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    texts: list[Lettering] = field(default_factory=list)

    @property
    def bounds(self) -> Box:
        parts = [o.points for o in self.outlines] + [g.points for g in self.glyphs]
        points = np.concatenate(parts + [s.points for s in self.shapes])
        return Box(*points.min(axis=0), *points.max(axis=0))

    def add(self, other: "Scene", offset: Point) -> None:
        self.outlines += [replace(o, points=o.points + offset) for o in other.outlines]
        self.glyphs += [replace(g, points=g.points + offset) for g in other.glyphs]
        self.shapes += [shape.moved(offset) for shape in other.shapes]
        self.texts += [text.moved(offset) for text in other.texts]

    def note(self, layer: Layer, points: Points, look: int = 0) -> None:
        """Record a truth without painting anything."""
        self.shapes.append(Shape(layer, np.array(points, np.float32), look))

    def fill(self, points: Points, paint: Paint, layer: Layer | None = None) -> None:
        self.outlines.append(Outline(np.array(points, float), paint))
        if layer:
            self.note(layer, points, look_of(paint))

    def stroke(self, points: Points, stroke: Stroke, layer: Layer | None = None) -> None:
        self.outlines.append(Outline(np.array(points, float), stroke))
        if layer:
            self.note(layer, points)

    def marker(self, centre: Point, marker: Marker) -> None:
        style = MarkerStyle(marker.shape)
        path = style.get_path().transformed(
            style.get_transform() + Affine2D().scale(marker.size, -marker.size)
        )
        for piece in path.to_polygons(closed_only=False):
            if style.is_filled():
                self.fill(np.add(piece, centre), marker.paint)
            elif marker.paint.edge:
                self.stroke(np.add(piece, centre), marker.paint.edge)

    def arrow(self, start: Point, tip: Point, stroke: Stroke, layer: Layer | None = None) -> None:
        along = np.subtract(tip, start) / (math.dist(tip, start) + 1e-9) * (5 + 2 * stroke.width)
        across = np.array([along[1], -along[0]]) * 0.4
        self.stroke([start, tip], stroke, layer)
        self.fill(np.array([tip, tip - along + across, tip - along - across]), Paint(stroke.colour))

    def is_free(self, box: Box) -> bool:
        """Whether no text lies there."""
        return all(Box.around(g.points).shared_area(box) == 0 for g in self.glyphs)

    def text(
        self,
        text: str,
        at: Point,
        font: Font,
        role: Role,
        anchor: Point = (0.5, 0.5),
        *,
        angle: float = 0,
        align: float | None = None,
        halo: Colour | None = None,
        if_free: bool = False,
    ) -> Box:
        """Set a text so that the `anchor` fraction of its own box lies `at`, turned
        anticlockwise about that point. Returns the space that it takes."""
        lines = [set_line(line, font) for line in text.split("\n")]
        width, cap, pitch = (
            max(s.width for s in lines),
            lines[0].cap_height,
            font.size * self.leading,
        )
        size = np.array([width, cap + pitch * (len(lines) - 1)])
        quads = []
        for i, line in enumerate(lines):
            left = (width - line.width) * (anchor[0] if align is None else align)
            quads.append(Box(left, i * pitch, left + line.width, i * pitch + cap).corners)
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        placed = (np.array(quads) - size * anchor) @ np.array([[cos, -sin], [sin, cos]]) + at
        taken = Box.around(placed.reshape(-1, 2))
        if not if_free or self.is_free(taken.grown(2)):
            self.glyphs += [
                Glyphs(q, s, font.colour, halo) for q, s in zip(placed, lines, strict=True)
            ]
            self.texts.append(Lettering(role, placed.astype(np.float32)))
        return taken
