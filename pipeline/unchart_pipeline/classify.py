"""The kind of a figure, by a MobileNetV3 that gives each kind its own score."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from unchart_pipeline.batching import run_each
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.kinds import RIVALS
from unchart_pipeline.result import KINDS, Kind
from unchart_pipeline.runtime import MODELS, session

MODEL = MODELS / "classifier.onnx"
INPUT_SIDE = 224
GPU_PIXELS = 64 * INPUT_SIDE**2

SURVEY_SIDE = 3 * INPUT_SIDE  # margins are sought at about this size, or the picture's if smaller
MARGIN_TOLERANCE = 12  # levels of 255; JPEG noise on a plain page stays within it
CREDIBLE = 0.06  # the score from which a kind is worth a try
MAX_STRETCH = 2  # a thinner picture is padded: stretched further, its circles and letters are lost
KEPT_MARGIN = 0.02  # of the content's size, so that a frame or an axis is not the picture's edge


@dataclass(frozen=True)
class Classification:
    kind: Kind
    scores: dict[Kind, float]
    """From 0 to 1 each. They need not add up: bars with a line can score high for both."""

    def allows(self, kind: Kind) -> bool:
        return self.scores.get(kind, 0) > CREDIBLE

    @property
    def is_no_chart(self) -> bool:
        """Whether it is not worth a search for marks."""
        return self.kind == "other" and not any(map(self.allows, RIVALS))


def classify(pictures: Sequence[Picture]) -> list[Classification]:
    inputs = [network_input(picture) for picture in pictures]
    rows = {index: outputs[0] for index, outputs in run_each(MODEL, inputs, GPU_PIXELS)}
    return [_classification(row) for _, row in sorted(rows.items())]


def _classification(row: Floats) -> Classification:
    return Classification(KINDS[int(row.argmax())], dict(zip(KINDS, row.tolist(), strict=True)))


def activation_map(picture: Picture, kind: Kind) -> tuple[Floats, Box]:
    """Grad-CAM: how much each cell speaks for a kind, and the part of the picture they cover."""
    maps = session(MODEL).run(["maps"], {"pictures": network_input(picture)[None]})[0]
    small = _survey(picture)
    box = _content(small)
    for dimension in (0, 1):
        low, high = box.span(dimension)
        pad = max(max(box.width, box.height) / MAX_STRETCH - (high - low), 0) / 2
        box = box.with_span(dimension, low - pad, high + pad)
    factor = picture.shape[1] / small.shape[1]
    return np.asarray(maps)[0, KINDS.index(kind)], Box(*(side * factor for side in box))


def network_input(picture: Picture) -> Picture:
    """The picture without its plain margins, stretched to a square. Training sees the same."""
    small = _survey(picture)
    left, top, right, bottom = map(int, _content(small))
    content = _not_too_thin(small[top:bottom, left:right], page=small[0, 0].tolist())
    # OpenCV averages over areas only if neither side grows; else thin strokes would drop out.
    height, width = (min(side, INPUT_SIDE) for side in content.shape[:2])
    shrunk = cv2.resize(content, (width, height), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.resize(shrunk, (INPUT_SIDE, INPUT_SIDE)), np.uint8)


def _not_too_thin(picture: Picture, page: list[int]) -> Picture:
    height, width = picture.shape[:2]
    down, across = (
        max(max(height, width) // MAX_STRETCH - side, 0) // 2 for side in (height, width)
    )
    padded = cv2.copyMakeBorder(
        picture, down, down, across, across, cv2.BORDER_CONSTANT, value=page
    )
    return np.asarray(padded, np.uint8)


def _survey(picture: Picture) -> Picture:
    """Shrunk by a whole factor, which OpenCV does several times faster than any other."""
    factor = max(picture.shape[:2]) // SURVEY_SIDE
    if factor <= 1:
        return picture
    down, across = (1 / min(factor, side) for side in picture.shape[:2])
    small = cv2.resize(picture, None, fx=across, fy=down, interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.uint8)


def _content(picture: Picture) -> Box:
    """The part that differs from the colour of the top left corner, and a little around it."""
    height, width = picture.shape[:2]
    page = picture[0, 0].astype(float)
    plain = cv2.inRange(picture, page - MARGIN_TOLERANCE, page + MARGIN_TOLERANCE)
    left, top, across, down = cv2.boundingRect(cv2.bitwise_not(plain))
    if not across:
        return Box(0, 0, width, height)
    box = Box(left, top, left + across, top + down).grown(round(KEPT_MARGIN * max(across, down)))
    return Box(max(box.left, 0), max(box.top, 0), min(box.right, width), min(box.bottom, height))
