"""Lettering and fading for the pictures that show what was read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from unchart_pipeline.geometry import Picture
from unchart_pipeline.result import Reading, Status

Colour = tuple[int, int, int]

TEXT_SIZE = 15  # pixels
TEXT_WEIGHT = 450
LINE_HEIGHT = 21
MARGIN = 12
FADE = 0.3  # towards white, so that outlines stand out from the chart's own ink
FONT = cv2.FontFace("sans")  # built into OpenCV, so that no font need be installed

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (20, 20, 20)
# Each has a contrast of at least 4.5 to 1 with white.
COLOURS: tuple[Colour, ...] = (
    (0, 90, 181), (190, 60, 0), (0, 120, 80), (150, 40, 150), (125, 95, 0), (190, 20, 80),
    (0, 115, 135), (85, 85, 85),
)  # fmt: skip
STATUS_COLOURS: dict[Status, Colour] = {
    "read": (0, 120, 80),
    "needs_review": (190, 60, 0),
    "failed": (190, 20, 80),
}


@dataclass(frozen=True)
class Line:
    text: str
    colour: Colour = BLACK


def faded(picture: Picture, scale: float) -> Picture:
    size = max(round(picture.shape[1] * scale), 1), max(round(picture.shape[0] * scale), 1)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    resized = cv2.resize(picture, size, interpolation=method)
    return (resized * (1 - FADE) + 255 * FADE).astype(np.uint8)


def status_lines(reading: Reading, width: int) -> Iterator[Line]:
    colour = STATUS_COLOURS.get(reading.status, BLACK)
    yield Line(f"{reading.kind}: {reading.status}", colour)
    for reason in reading.reasons:
        yield from wrapped(f"• {reason}", width, colour)


def wrapped(text: str, width: int, colour: Colour = BLACK) -> Iterator[Line]:
    line = ""
    for word in text.split():
        if line and text_length(f"{line} {word}") > width:
            yield Line(line, colour)
            line = "   "
        line = f"{line} {word}" if line else word
    yield Line(line, colour)


def text_length(text: str) -> int:
    return int(cv2.getTextSize((0, 0), text, (0, 0), FONT, TEXT_SIZE, TEXT_WEIGHT)[2])


def write(canvas: Picture, lines: Sequence[Line], left: int, top: int) -> None:
    for index, line in enumerate(lines):
        baseline = top + index * LINE_HEIGHT + TEXT_SIZE + 1
        cv2.putText(canvas, line.text, (left, baseline), line.colour, FONT, TEXT_SIZE, TEXT_WEIGHT)


def as_png(picture: Picture) -> bytes:
    return cv2.imencode(".png", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))[1].tobytes()
