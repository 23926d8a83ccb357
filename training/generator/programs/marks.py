"""A panel's marks, tied to their values and checked against them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from training.generator.programs.page import Ink
from training.generator.programs.spec import Series, Spec, UntrueError
from training.generator.truth import Shape, Ties
from unchart_pipeline.geometry import Box, Floats

TOLERANCE = 1.2  # pixels between a mark and where its value belongs
SHARE_TOLERANCE = 0.006  # of a whole pie
RECTANGLE = (5, 6)  # points of a closed outline, which may give its first corner thrice
SHORTEST_CUT = 0.17  # radii; the pieces of a rim are shorter, and the thinnest ring is wider


@dataclass(frozen=True)
class Plot:
    spec: Spec
    panel: int
    box: Box
    inks: Sequence[Ink]
    backwards: bool
    """Whether the categories run up the page or leftwards."""

    @property
    def along(self) -> int:
        """The dimension in which the categories run."""
        return int(self.spec.lying)

    def of(self, part: str, series: int) -> list[Ink]:
        return [ink for ink in self.inks if (ink.part, ink.series) == (part, series)]

    def in_order(self, boxes: Sequence[Box], count: int) -> list[Box]:
        if len(boxes) != count:
            raise UntrueError("marks missing or extra")
        return sorted(boxes, key=lambda box: box.centre[self.along], reverse=self.backwards)

    def at(self, *points: tuple[float, float]) -> Floats:
        """Pixels from places along and across the categories."""
        return np.array(points, np.float32)[:, :: -1 if self.spec.lying else 1]

    def scale(self, values: Sequence[float] | Floats, pixels: Sequence[float] | Floats) -> Floats:
        return fitted(np.log10(values) if self.spec.log else values, pixels)


def fitted(values: Sequence[float] | Floats, pixels: Sequence[float] | Floats) -> Floats:
    """The slope and offset that take the values to the pixels, which must exist."""
    terms = np.column_stack([values, np.ones(len(values))])
    centre = terms[:, 0].mean()
    terms[:, 0] -= centre
    slope, offset = np.linalg.lstsq(terms, np.asarray(pixels, float))[0]
    if np.abs(terms @ (slope, offset) - pixels).max() > TOLERANCE:
        raise UntrueError("marks that differ from their values")
    return np.array([slope, offset - slope * centre])


def marks(plot: Plot) -> list[Shape]:
    readers = {
        "bar": _bars, "line": _line, "area": _area, "point": _points, "slice": _slices,
        "box": _boxes,
    }  # fmt: skip
    members = enumerate(plot.spec.panels[plot.panel].series)
    return [shape for i, series in members for shape in readers[series.mark](plot, i, series)]


def _corners(box: Box) -> Floats:
    return np.array(box.corners, np.float32)


def _bars(plot: Plot, index: int, series: Series) -> Iterator[Shape]:
    across, inks = 1 - plot.along, plot.of("bar", index)
    present = np.flatnonzero(series.values)
    values = np.array(series.values)[present]
    boxes = [ink.box for ink in inks]
    boxes = plot.in_order([box for box in boxes if box.size(across) > 0.01], len(present))
    if plot.spec.stacked:
        fitted([0, *np.abs(values)], [0, *(box.size(across) for box in boxes)])
        ends = []
    else:
        ends = [
            box.span(across)[int((value > 0) == plot.spec.lying)]
            for box, value in zip(boxes, values, strict=True)
        ]
        slope = plot.scale(values, ends)[0]
    for category, box in zip(present.tolist(), boxes, strict=True):
        look = 1 + (category if plot.spec.varied else index)
        yield Shape("bar", _corners(box), look, Ties(plot.panel, index, category))
    for box, end, error in zip(boxes, ends, series.errors, strict=False):
        middle = box.centre[plot.along]
        yield Shape(
            "whisker", plot.at((middle, end - error * slope), (middle, end + error * slope))
        )


def _path(plot: Plot, part: str, index: int) -> Floats:
    paths = [path for ink in plot.of(part, index) for path in ink.paths]
    if len(paths) != 1:
        raise UntrueError(f"{part}s in pieces")
    return paths[0]


def _places(series: Series, path: Floats) -> Floats:
    """The x of each value, on a path from the first to the last."""
    xs = np.array(series.xs or range(len(series.values)), float)
    return np.asarray(np.interp(xs, xs[[0, -1]], (path[:, 0].min(), path[:, 0].max())))


def _line(plot: Plot, index: int, series: Series) -> Iterator[Shape]:
    path = _path(plot, "line", index)
    same = len(path) == len(series.values)
    plot.scale(series.values, path[:, 1] if same else np.interp(_places(series, path), *path.T))
    if not all(map(plot.box.grown(TOLERANCE).contains, Box.around(path).corners)):
        raise UntrueError("a line that leaves its plot")
    yield Shape("line", path, index + 1, Ties(plot.panel, index))
    if plot.spec.markers:
        yield from _points(plot, index, series)


def _area(plot: Plot, index: int, series: Series) -> Iterator[Shape]:
    path = _path(plot, "area", index)
    places = _places(series, path)
    owner = np.abs(path[:, :1] - places).argmin(axis=1)
    if len(set(owner.tolist())) < len(places):
        raise UntrueError("an area with corners missing")
    tops = np.array([path[owner == i, 1].min() for i in range(len(places))])
    fitted(series.values, tops - _floor(path, owner, len(places)))
    ties = Ties(plot.panel, index)
    yield Shape("area", path, index + 1, ties)
    yield Shape("line", np.column_stack([places, tops]).astype(np.float32), 0, ties)


def _floor(path: Floats, owner: Floats, count: int) -> Floats:
    """An area's lower edge. Where it is the axis, programs give only its two ends."""
    lows = [path[owner == i, 1].max() for i in range(count) if (owner == i).sum() > 1]
    return np.array(lows) if len(lows) == count else np.full(count, path[:, 1].max())


def _centre(ink: Ink) -> Floats:
    if ink.box.contains(tuple(ink.origin)):
        return ink.origin
    if len(ink.paths) == 1 and len(ink.paths[0]) == 4 and ink.box.width > 1.1 * ink.box.height:
        return np.asarray(ink.paths[0][:3].mean(axis=0))  # R balances its triangles
    return np.array(ink.box.centre, np.float32)


def _points(plot: Plot, index: int, series: Series) -> Iterator[Shape]:
    inks = plot.of("point", index)
    pieces, left = divmod(len(inks), len(series.values))  # a cross may be two strokes
    if left or not pieces:
        raise UntrueError("markers missing or extra")
    centres = np.array([_centre(ink) for ink in inks[::pieces]])
    if series.mark == "line":
        centres = centres[np.argsort(centres[:, 0])]
    else:
        fitted(series.xs, centres[:, 0])
    plot.scale(series.values, centres[:, 1])
    size = max(max(ink.box.width, ink.box.height) for ink in inks[:pieces])
    for i, centre in enumerate(centres):
        ties = Ties(plot.panel, index, i if series.mark == "line" else None)
        yield Shape("marker", centre[None], index + 1, ties, size)


def _slices(plot: Plot, _: int, series: Series) -> Iterator[Shape]:
    if any(len(plot.of("slice", i)) != 1 for i in range(len(series.values))):
        raise UntrueError("slices missing or extra")
    paths = [np.concatenate(plot.of("slice", i)[0].paths) for i in range(len(series.values))]
    areas = np.array([cv2.contourArea(path) for path in paths])
    if (
        np.abs(areas / areas.sum() - np.divide(series.values, sum(series.values))).max()
        > SHARE_TOLERANCE
    ):
        raise UntrueError("slices that differ from their values")
    radius = Box.around(np.concatenate(paths)).width / 2
    for i, path in enumerate(paths):
        yield Shape("pie", path, i + 1, Ties(plot.panel, 0, i))
        corners = cv2.approxPolyDP(path, 0.0015 * radius, closed=True)[:, 0]
        sides = np.stack([corners, np.roll(corners, 1, axis=0)], axis=1)
        lengths = np.hypot(*(sides[:, 0] - sides[:, 1]).T)
        for side in np.argsort(-lengths)[:2]:
            if lengths[side] > SHORTEST_CUT * radius:
                yield Shape("cut", sides[side], ties=Ties(plot.panel))


def _boxes(plot: Plot, index: int, series: Series) -> Iterator[Shape]:
    across = 1 - plot.along
    bodies = [
        Box.around(ink.paths[0]) for ink in plot.of("box", index) if len(ink.paths[0]) in RECTANGLE
    ]
    bodies = list(dict.fromkeys(bodies))  # base R fills a body, and then draws its edge
    bodies = plot.in_order(bodies, len(series.boxes))
    quartiles = [box[i] for box in series.boxes for i in ((1, 3) if plot.spec.lying else (3, 1))]
    scale = fitted(quartiles, [edge for body in bodies for edge in body.span(across)])
    for i, (body, numbers) in enumerate(zip(bodies, series.boxes, strict=True)):
        low, q1, median, q3, high = np.polyval(scale, numbers[:5])
        middle, (start, end) = body.centre[plot.along], body.span(plot.along)
        ties = Ties(plot.panel, index, i)
        yield Shape("box", _corners(body), 1 + (i if plot.spec.varied else index), ties)
        yield Shape("cut", plot.at((start, median), (end, median)), ties=ties)
        yield Shape("whisker", plot.at((middle, q1), (middle, low)), ties=ties)
        yield Shape("whisker", plot.at((middle, q3), (middle, high)), ties=ties)
