"""An axis: its labels, where they point, and the scale that they make."""

from dataclasses import dataclass, replace

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.axes.numbers import DecimalMark
from unchart_pipeline.extract.axes.scales import Scale
from unchart_pipeline.geometry import Box, Floats, Point

LABEL_TOLERANCE = 0.6  # text heights by which a label's middle may miss its value


@dataclass(frozen=True)
class Axis:
    dimension: int
    """0 for a horizontal axis, 1 for a vertical one."""
    labels: tuple[Text, ...] = ()
    positions: tuple[float, ...] = ()
    """Where each label points, in rising order."""
    values: tuple[float | None, ...] = ()
    """Each label's number, where it is one."""
    scale: Scale | None = None
    ruled: bool = False
    """Whether the scale rests on tick marks or grid lines."""
    crisp: bool = False
    """Whether those lines each fill one whole pixel, as a screen renderer draws them."""
    mirrored: bool = False
    """Whether its numbers rise on both sides of zero. The scale makes the left ones negative."""
    dated: bool = False
    decimal: DecimalMark = "."
    symbol: str | None = None
    """The unit printed on the labels themselves."""
    multiplied: bool = False
    """Whether its numbers were printed as `5M`, or under a factor."""
    title: str | None = None
    doubts: tuple[Doubt, ...] = ()
    """What is uncertain about the scale."""
    pinned: bool = False
    """Whether a person set the scale."""
    even: Point | None = None
    """Of a broken axis, the stretch that is evenly numbered."""

    def doubt(self, code: Code, size: float = 1) -> Doubt:
        """One about the axis as a whole."""
        box = Box.union(label.box for label in self.labels) if self.labels else None
        return Doubt(code, (("horizontal", "vertical")[self.dimension],), size, box)

    def even_or_not(self) -> "Axis":
        """For an axis of values. Numbers that fit no line, but rise all the way, belong to one that
        is broken or was ruled by hand."""
        places = dict(zip(self.values, self.positions, strict=True))
        known = [(place, value) for value, place in places.items() if value is not None]
        rising = (1, -1 if self.dimension else 1)
        if self.scale or len(known) < 4 or (np.diff(known, axis=0) * rising <= 0).any():
            return self
        positions, levels = zip(*known, strict=True)
        scale = Scale(positions, levels, error=0.2 * self.labels[0].height)
        return replace(self, scale=scale, doubts=(self.doubt(Code.BROKEN_AXIS),))

    @property
    def numerals(self) -> int:
        """How many labels are numbers, or begin as one does, like `1:30`."""
        labels = zip(self.labels, self.values, strict=True)
        return sum(value is not None or label.text[0].isdigit() for label, value in labels)

    def doubts_at(self, positions: Floats) -> list[Doubt]:
        """A break does not matter to points that all lie in the even stretch."""
        clear = self.even and self.even[0] <= positions.min() and positions.max() <= self.even[1]
        return [] if clear else list(self.doubts)


def pointing_at(label: Text, dimension: int, by_end: bool = True) -> float:
    """A slanted label under an axis points with its upper end, or else with its middle."""
    if dimension == 1 or not by_end or label.angle % 90 == 0:
        return label.box.centre[dimension]
    inset = label.height * abs(np.sin(np.radians(label.angle))) / 2
    return float(label.box.right - inset if label.angle > 0 else label.box.left + inset)
