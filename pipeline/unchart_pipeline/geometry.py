"""The one box type, and the picture that its pixels refer to."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""An upright, opaque RGB image: height x width x 3."""

Floats = NDArray[np.floating]
Point = tuple[float, float]


class Box(NamedTuple):
    """A rectangle in pixels of the upright image. Pixel (0, 0) covers Box(0, 0, 1, 1)."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Iterable[Point] | Floats) -> "Box":
        xs, ys = zip(*(points.tolist() if isinstance(points, np.ndarray) else points), strict=True)
        return cls(float(min(xs)), float(min(ys)), float(max(xs)), float(max(ys)))

    @classmethod
    def union(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls.around([(min(lefts), min(tops)), (max(rights), max(bottoms))])

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def corners(self) -> tuple[Point, Point, Point, Point]:
        left, top, right, bottom = self
        return (left, top), (right, top), (right, bottom), (left, bottom)

    def span(self, dimension: int) -> Point:
        """Low and high edge along x (0) or y (1)."""
        return self[dimension], self[dimension + 2]

    def size(self, dimension: int) -> float:
        return self[dimension + 2] - self[dimension]

    def with_span(self, dimension: int, low: float, high: float) -> "Box":
        if dimension == 0:
            return Box(low, self.top, high, self.bottom)
        return Box(self.left, low, self.right, high)

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def contains(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def overlap(self, other: "Box", dimension: int) -> float:
        """The length shared along one dimension; negative where there is a gap."""
        return min(self[dimension + 2], other[dimension + 2]) - max(
            self[dimension], other[dimension]
        )

    def shared_area(self, other: "Box") -> float:
        if self[0] >= other[2] or other[0] >= self[2]:  # as for most pairs
            return 0
        return max(self.overlap(other, 0), 0) * max(self.overlap(other, 1), 0)

    def gap(self, other: "Box") -> float:
        """The shortest distance between the two boxes; 0 where they touch."""
        across = max(self[0] - other[2], other[0] - self[2], 0)
        return math.hypot(across, max(self[1] - other[3], other[1] - self[3], 0))
