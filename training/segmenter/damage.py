"""What publishing does to a chart: resampling, blur, scanning and JPEG."""

from typing import Any

import cv2
import numpy as np

from training.generator.dice import Dice
from unchart_pipeline.geometry import Picture

SMALLEST_TEXT = 4.6  # capital height in pixels below which nobody could read a chart


def damaged(dice: Dice, picture: Picture, cap_height: float) -> Picture:
    """The picture at the same size and place, but worse."""
    image: Any = picture
    size = picture.shape[1::-1]
    if dice.chance(0.3):
        image = image[..., dice.sample(range(3), 3)]
    if dice.chance(0.07):
        image = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if dice.chance(0.3):  # a small picture, which the reader enlarges
        scale = dice.uniform(min(max(0.45, SMALLEST_TEXT / cap_height), 0.95), 0.95)
        roughly = cap_height * scale > 6 and dice.chance(0.25)  # which breaks up thin strokes
        method = cv2.INTER_LINEAR if roughly else cv2.INTER_AREA
        image = cv2.resize(image, [round(side * scale) for side in size], interpolation=method)
        if dice.chance(0.15):  # or one that its publisher enlarged, in blocks
            image = cv2.resize(image, size, interpolation=cv2.INTER_NEAREST_EXACT)
    elif dice.chance(0.12):
        image = cv2.GaussianBlur(image, (0, 0), dice.uniform(0.4, min(1.1, 0.4 + cap_height / 20)))
    if dice.chance(0.09):
        image = _scanned(dice, image, cap_height * image.shape[0] / picture.shape[0])
    elif dice.chance(0.05):  # sharpened, as by a publisher's resizing
        image = cv2.addWeighted(image, 1.7, cv2.GaussianBlur(image, (0, 0), 1), -0.7, 0)
    elif dice.chance(0.03):  # few colours, dithered
        step = dice.one_of(24, 32, 51)
        noise = dice.arrays.uniform(0, step, (*image.shape[:2], 1)) * dice.one_of(0, 1, 1)
        image = ((image + noise) // step * step).clip(0, 255).astype(np.uint8)
    if dice.chance(0.45):
        quality = [cv2.IMWRITE_JPEG_QUALITY, dice.randint(35, 92)]
        image = cv2.imdecode(cv2.imencode(".jpg", image, quality)[1], cv2.IMREAD_COLOR)
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_CUBIC), np.uint8)


def _scanned(dice: Dice, picture: Picture, cap_height: float) -> Picture:
    """Uneven ink on grainy paper. Where the print has no tints to lose, it may be bilevel."""
    height, width = picture.shape[:2]
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.float32)
    grain = dice.arrays.standard_normal((height, width), np.float32)
    blotches = cv2.resize(grain[: height // 12 + 2, : width // 12 + 2], (width, height))
    tinted = cv2.erode(cv2.inRange(picture, (120,) * 3, (245,) * 3), np.ones((2, 2))).mean() > 2
    if not tinted and cap_height > 7 and dice.chance(0.8):
        fine = cv2.resize(grey + 14 * grain + 9 * blotches, None, fx=2, fy=2)
        paper = (fine > dice.uniform(165, 210)).astype(np.uint8) * 255
        small = cv2.resize(paper, (width, height), interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.cvtColor(small, cv2.COLOR_GRAY2RGB), np.uint8)
    ink = 255 - (grey[..., None] if dice.chance(0.5) else picture.astype(np.float32))
    ink *= (dice.uniform(0.62, 0.95) + dice.uniform(0, 0.1) * blotches)[..., None]
    yellowed = dice.uniform(215, 255) - np.array([0, 0.35, 1]) * dice.one_of(0, dice.uniform(5, 45))
    page = yellowed * (1 - ink / 255) + grain[..., None] * dice.uniform(2, 9)
    return np.asarray(page.clip(0, 255), np.uint8)
