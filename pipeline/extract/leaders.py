"""Follows the line from a label to what it points at."""

from collections.abc import Sequence

import cv2
import numpy as np

from pipeline.detect.maps import blobs
from pipeline.detect.record import Text
from pipeline.extract.panels import Panel
from pipeline.extract.printed import nearest_pairs
from pipeline.geometry import Floats, Point

REACH = 1.8  # text heights from a label to the near end of its line
LEAST_AREA = 14  # segmenter pixels


def _gaps(text: Text, points: Floats) -> Floats:
    outside = np.maximum(np.maximum(text.box[:2] - points, points - text.box[2:]), 0)
    return np.asarray(np.hypot(*outside.T) / text.height)


def leader_tips(panel: Panel, texts: Sequence[Text]) -> list[Point | None]:
    """For each text, the far end of its leader line if it has one."""
    stencil = cv2.morphologyEx(panel.found.stencil("leader"), cv2.MORPH_CLOSE, np.ones((3, 3)))
    lines = [
        (np.column_stack(blob[::-1]) + 0.5) * panel.found.pixel
        for blob in blobs(stencil, LEAST_AREA)
    ]
    costs = np.array([[_gaps(text, line).min() for line in lines] for text in texts])
    tips: list[Point | None] = [None] * len(texts)
    for i, j in nearest_pairs(costs, REACH):
        start = lines[j][_gaps(texts[i], lines[j]).argmin()]
        x, y = lines[j][np.linalg.norm(lines[j] - start, axis=1).argmax()]
        tips[i] = float(x), float(y)
    return tips
