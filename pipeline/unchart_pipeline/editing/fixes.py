"""What a person sees of a detection, and can change in it. Positions are the image's own pixels."""

from dataclasses import dataclass

from unchart_pipeline.geometry import Box
from unchart_pipeline.layers import Role
from unchart_pipeline.result import Kind


class FixError(ValueError):
    """The fix cannot be made, and the message says why."""


@dataclass(frozen=True)
class FoundText:
    text: str
    role: Role
    box: Box
    confidence: float
    edited: bool


@dataclass(frozen=True)
class AxisPoint:
    x: float
    y: float
    value: float


@dataclass(frozen=True)
class Layout:
    width: int
    height: int
    texts: list[FoundText]
    points: list[AxisPoint]
    """Those that people have set on axes."""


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
class SetKind:
    kind: Kind


Fix = AddText | ChangeText | RemoveText | SetAxis | SetKind
