"""A list of things to paint, kept beside their truth. It grows in every direction as needed."""

import math
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from training.generator.lettering import SetLine, as_read, set_line
from training.generator.look import Colour, Font, Marker, Paint, Stroke
from training.generator.truth import UNTIED, Lettering, Shape, Ties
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


@lru_cache(maxsize=256)
def look_of(style: object) -> int:
    """A number that marks drawn alike share."""
    return zlib.crc32(repr(style).encode()) % 1_000_003 + 1


@cache
def _marker_pieces(shape: str) -> tuple[list[Floats], bool]:
    """A marker's outlines at a size of one pixel, and whether they are filled."""
    style, fine = MarkerStyle(shape), 16
    path = style.get_path().transformed(style.get_transform() + Affine2D().scale(fine, -fine))
    return [np.divide(p, fine) for p in path.to_polygons(closed_only=False)], style.is_filled()


def evenly_along(points: Floats, step: float) -> Floats:
    """A path with its own corners, and more points so that none is further than `step` away."""
    reached = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])
    stops = np.union1d(reached, np.arange(0, reached[-1], step))
    return np.column_stack([np.interp(stops, reached, points[:, axis]) for axis in (0, 1)])


@dataclass
class Scene:
    """Outlines are painted in order, and all lettering over them."""

    leading: float = 1.2
    outlines: list[Outline] = field(default_factory=list)
    glyphs: list[Glyphs] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    texts: list[Lettering] = field(default_factory=list)

    @property
    def bounds(self) -> Box:
        parts = [o.points for o in self.outlines] + [g.points for g in self.glyphs]
        points = np.concatenate(parts + [s.points for s in self.shapes])
        return Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())

    @property
    def last_text(self) -> Box:
        return Box.around(self.texts[-1].lines.reshape(-1, 2))

    def add(self, other: "Scene", offset: Point = (0, 0), beneath: bool = False) -> None:
        place = 0 if beneath else len(self.outlines)
        self.outlines[place:place] = [Outline(o.points + offset, o.style) for o in other.outlines]
        self.glyphs += [replace(g, points=g.points + offset) for g in other.glyphs]
        self.shapes += [shape.moved(offset) for shape in other.shapes]
        self.texts += [text.moved(offset) for text in other.texts]

    def tie_to_panel(self, panel: int, shared: Collection[Role] = ()) -> None:
        """Give everything to one panel, but for the texts that serve its neighbours too."""
        self.shapes = [replace(s, ties=replace(s.ties, panel=panel)) for s in self.shapes]
        self.texts = [
            text if text.role in shared else replace(text, ties=replace(text.ties, panel=panel))
            for text in self.texts
        ]

    def note(
        self, layer: Layer, points: Points, look: int = 0, ties: Ties = UNTIED, size: float = 0
    ) -> None:
        """Record a truth without painting anything."""
        self.shapes.append(Shape(layer, np.array(points, np.float32), look, ties, size))

    def fill(
        self, points: Points, paint: Paint, layer: Layer | None = None, ties: Ties = UNTIED
    ) -> None:
        corners = np.array(points, float)
        self.outlines.append(Outline(corners, paint))
        if layer == "decoration":
            self.note(layer, np.concatenate([corners, corners[:1]]))
        elif layer:
            self.note(layer, corners, look_of(paint), ties)

    def stroke(
        self, points: Points, stroke: Stroke, layer: Layer | None = None, ties: Ties = UNTIED
    ) -> None:
        path = np.array(points, float)
        self.outlines.append(Outline(path, stroke))
        if layer == "decoration" and math.dist(path[0], path[-1]) < 0.1:  # not to pass for filled
            path = np.concatenate([path, path[-1:] + 0.25])
        if layer:
            self.note(layer, path, ties=ties)

    def marker(self, centre: Point, marker: Marker, decoration: bool = False) -> None:
        pieces, filled = _marker_pieces(marker.shape)
        layer: Layer | None = "decoration" if decoration else None
        for piece in pieces:
            if filled:
                self.fill(piece * marker.size + centre, marker.paint, layer)
            elif marker.paint.edge:
                self.stroke(piece * marker.size + centre, marker.paint.edge, layer)

    def arrow(self, start: Point, tip: Point, stroke: Stroke, layer: Layer | None = None) -> None:
        along = np.subtract(tip, start) / (math.dist(tip, start) + 1e-9) * (5 + 2 * stroke.width)
        across = np.array([along[1], -along[0]]) * 0.4
        self.stroke(np.array([start, tip - along / 2]), stroke, layer)
        head = np.array([tip, tip - along + across, tip - along - across])
        self.fill(head, Paint(stroke.colour), layer if layer == "decoration" else None)

    def hide_marks(self, outline: Points) -> None:
        """Take out of the truth the markers and stretches of line that something opaque covers."""
        cover, kept = Path(np.array(outline)), []
        for shape in self.shapes:
            if shape.layer == "line":
                path = evenly_along(shape.points, 2).astype(np.float32)
                hidden = cover.contains_points(path)
                if hidden.any():
                    runs = np.split(np.arange(len(path)), np.flatnonzero(np.diff(hidden)) + 1)
                    seen = [run for run in runs if len(run) > 1 and not hidden[run[0]]]
                    kept += [replace(shape, points=path[run]) for run in seen]
                    continue
            if shape.layer not in ("marker", "tick") or not cover.contains_points(shape.points)[0]:
                kept.append(shape)
        self.shapes = kept

    def is_free(self, box: Box) -> bool:
        """Whether no text lies there."""
        if not self.glyphs:
            return True
        quads = np.array([g.points for g in self.glyphs])
        apart = (quads.min(axis=1) >= box[2:]) | (quads.max(axis=1) <= box[:2])
        return bool(apart.any(axis=1).all())

    def text(
        self,
        text: str,
        at: Point,
        font: Font,
        role: Role,
        anchor: Point = (0.5, 0.5),
        *,
        ties: Ties = UNTIED,
        angle: float = 0,
        align: float | None = None,
        halo: Colour | None = None,
        if_free: bool = False,
    ) -> bool:
        """Set a text so that the `anchor` fraction of its own box lies `at`, turned
        anticlockwise about that point. Returns whether it was set."""
        lines = [set_line(line, font) for line in text.split("\n")]
        width, cap = max(line.width for line in lines), lines[0].cap_height
        pitch = font.size * self.leading
        size = np.array([width, cap + pitch * (len(lines) - 1)])
        quads = []
        for i, line in enumerate(lines):
            left = (width - line.width) * (anchor[0] if align is None else align)
            quads.append(Box(left, i * pitch, left + line.width, i * pitch + cap).corners)
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        placed = (np.array(quads) - size * anchor) @ np.array([[cos, -sin], [sin, cos]]) + at
        if if_free and not self.is_free(Box.around(placed.reshape(-1, 2)).grown(2)):
            return False
        self.glyphs += [Glyphs(q, s, font.colour, halo) for q, s in zip(placed, lines, strict=True)]
        self.texts.append(Lettering(role, placed.astype(np.float32), as_read(text, font), ties))
        return True
