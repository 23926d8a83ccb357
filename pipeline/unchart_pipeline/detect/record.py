"""What detection finds, and all that extraction needs besides the picture.

Positions are pixels of the straightened picture.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

import cv2
import msgspec
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.classify import Classification
from unchart_pipeline.geometry import Box, Point
from unchart_pipeline.layers import Layer, Role

RECORD_VERSION = 1
Look = tuple[float, ...]
"""The segmenter's vector for how a mark is drawn; those of one series are under 1 apart."""


@dataclass(frozen=True)
class Text:
    """One text, its wrapped lines joined by spaces."""

    text: str
    role: Role
    box: Box
    """From the top of the capitals to the baseline."""
    height: float
    """Of the capitals. Most lengths in a chart are judged in this unit."""
    angle: float = 0
    """Degrees anticlockwise."""
    confidence: float = 1
    """That of its least certain character."""
    runner_up: Role | None = None
    lines: tuple["Text", ...] = ()
    """Each line of a wrapped text by itself, for when the layout shows that they are not one."""
    edited: bool = False
    """Whether a person gave it its words and role, which then stand."""


@dataclass(frozen=True)
class Mark:
    box: Box
    look: Look
    confidence: float


def sure_marks(marks: Iterable[Mark]) -> list[Mark]:
    """The bars or boxes that a figure's layout may rest on."""
    return [mark for mark in marks if mark.confidence > 0.85]


@dataclass(frozen=True)
class Strand:
    """A stretch of data line from left to right that neither forks nor meets another."""

    points: tuple[Point, ...]
    look: Look


@dataclass(frozen=True)
class Pin:
    """A value that a person gave to a point. Two on one axis set its scale."""

    dimension: int
    """0 for the horizontal axis, 1 for the vertical one."""
    x: float
    y: float
    value: float
    logarithmic: bool = False


@dataclass(frozen=True)
class Detection:
    classification: Classification
    skew: float = 0
    pixel: float = 1
    """The size of one of the segmenter's pixels, and so about how far its marks may be off."""
    texts: tuple[Text, ...] = ()
    plots: tuple[Box, ...] = ()
    swatches: tuple[Mark, ...] = ()
    bars: tuple[Mark, ...] = ()
    boxes: tuple[Mark, ...] = ()
    markers: tuple[Mark, ...] = ()
    strands: tuple[Strand, ...] = ()
    stencils: dict[Layer, bytes] = field(default_factory=dict)
    """One-bit PNG images, in the segmenter's pixels, of the layers that no box describes."""
    pins: tuple[Pin, ...] = ()
    kind_fixed: bool = False
    """Whether a person chose the kind, which the marks then cannot overrule."""
    version: int = RECORD_VERSION
    alphabet: str | None = None
    """Cyrillic or Greek, where our own head has read the texts."""
    second: "Detection | None" = None
    """What the segmenter finds at another size. Extraction keeps the look that it chooses."""
    outlines: tuple[Mark, ...] = ()
    """The bars again, by the segmenter's edges alone."""

    def stencil(self, layer: Layer, grown: int = 0) -> NDArray[np.uint8]:
        """1 where the layer is, or is within `grown` of the segmenter's pixels."""
        square = np.ones((2 * grown + 1,) * 2)
        return np.asarray(cv2.dilate(_decoded(self.stencils[layer]), square), np.uint8)


@lru_cache(maxsize=12)
def _decoded(stencil: bytes) -> NDArray[np.uint8]:
    image = cv2.imdecode(np.frombuffer(stencil, np.uint8), cv2.IMREAD_GRAYSCALE)
    return np.asarray(image, bool).astype(np.uint8)


def encode_detection(detection: Detection) -> bytes:
    return msgspec.msgpack.encode(detection)


def decode_detection(record: bytes) -> Detection:
    return msgspec.msgpack.decode(record, type=Detection)
