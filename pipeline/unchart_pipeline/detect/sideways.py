"""Whether a picture lies on its side, as a wide figure on an upright page does."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.detect.texts import SURE

LEAST_COLUMNS = 4  # of turned texts; an upright chart's turned scale and its title make two
MAX_LEVEL = 2  # texts; an upright chart with turned labels has level numbers on its scale


def looks_sideways(texts: Sequence[Text]) -> bool:
    sure = [text for text in texts if text.confidence > SURE]
    turned = sorted((text.box.centre[0], text.height) for text in sure if abs(text.angle) == 90)
    places, heights = np.array(turned).reshape(-1, 2).T
    columns = 1 + int((np.diff(places) > heights[1:]).sum())
    level = {text.text for text in sure if not text.angle}
    return columns >= LEAST_COLUMNS and len(level) <= MAX_LEVEL


def level_letters(texts: Sequence[Text]) -> int:
    return sum(len(text.text) for text in texts if text.confidence > SURE and not text.angle)
