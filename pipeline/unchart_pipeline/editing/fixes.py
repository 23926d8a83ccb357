"""What a person can change in a detection. Positions are the image's own pixels."""

from dataclasses import dataclass

from unchart_pipeline.geometry import Box, Point
from unchart_pipeline.layers import Role
from unchart_pipeline.result import Kind


class FixError(ValueError):
    """The fix cannot be made, and the message says why."""


@dataclass(frozen=True)
class AxisPoint:
    x: float
    y: float
    value: float


@dataclass(frozen=True)
class AddText:
    text: str
    role: Role
    box: Box


@dataclass(frozen=True)
class ChangeText:
    index: int
    text: str | None = None
    role: Role | None = None


@dataclass(frozen=True)
class RemoveText:
    index: int


@dataclass(frozen=True)
class SetAxis:
    dimension: int
    first: AxisPoint
    second: AxisPoint
    logarithmic: bool = False


@dataclass(frozen=True)
class ClearAxis:
    dimension: int
    near: Point | None = None
    """In the plot whose scale is to be read from its labels again. None for every plot."""


@dataclass(frozen=True)
class SetKind:
    kind: Kind


Fix = AddText | ChangeText | RemoveText | SetAxis | ClearAxis | SetKind


@dataclass(frozen=True)
class Sample:
    """A place on a mark, by whose look the rest of its series is to be found."""

    point: Point
    region: Box | None = None
    """Where to search. None for the whole plot."""


@dataclass(frozen=True)
class Traced:
    boxes: list[Box]
    name: str | None
    """That of the legend's key with the same look."""
