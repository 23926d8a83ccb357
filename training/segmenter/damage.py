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
        image = cv2.resize(
            image, [round(side * scale) for side in size], interpolation=cv2.INTER_AREA
        )
    elif dice.chance(0.12):
        image = cv2.GaussianBlur(image, (0, 0), dice.uniform(0.4, min(1.1, 0.4 + cap_height / 20)))
    if dice.chance(0.06):  # a scan
        grain = dice.arrays.standard_normal((*image.shape[:2], 1), np.float32) * dice.uniform(2, 10)
        faded = image * np.float32(dice.uniform(0.6, 0.88)) + dice.uniform(0, 30) + grain
        image = faded.clip(0, 255).astype(np.uint8)
    if dice.chance(0.45):
        quality = [cv2.IMWRITE_JPEG_QUALITY, dice.randint(35, 92)]
        image = cv2.imdecode(cv2.imencode(".jpg", image, quality)[1], cv2.IMREAD_COLOR)
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_CUBIC), np.uint8)
