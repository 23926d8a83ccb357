"""Follows the line from a label to what it points at."""

from collections.abc import Sequence

import cv2
import numpy as np

from unchart_pipeline.detect.maps import blobs
from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.appearance import delta_e, inks_on, sampled_grid
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.printed import nearest_pairs
from unchart_pipeline.geometry import Box, Floats, Point

REACH = 1.8  # text heights from a label to the near end of its line
LEAST_AREA = 14  # segmenter pixels
LONGEST = 14  # text heights
INK = 28  # CIELAB distance from the paper; most grid lines are fainter


def _gaps(text: Text, points: Floats) -> Floats:
    outside = np.maximum(np.maximum(text.box[:2] - points, points - text.box[2:]), 0)
    return np.asarray(np.hypot(*outside.T) / text.height)


def leader_tips(
    panel: Panel, texts: Sequence[Text], lines: Sequence[Floats] = ()
) -> list[Point | None]:
    """For each text, the far end of its leader if it has one. Given the data lines, any other
    short stroke that runs from a text to one of them counts too."""
    stencil = cv2.morphologyEx(panel.found.stencil("leader"), cv2.MORPH_CLOSE, np.ones((3, 3)))
    strokes = [
        (np.column_stack(blob[::-1]) + 0.5) * panel.found.pixel
        for blob in blobs(stencil, LEAST_AREA)
    ]
    if len(lines) and texts:
        inked = _other_strokes(panel, lines)
        whole = [Box.around(stroke).grown(2 * panel.found.pixel) for stroke in inked]
        strokes = inked + [
            s for s in strokes if not any(box.contains(s.mean(axis=0)) for box in whole)
        ]
    costs = np.array([[_gaps(text, stroke).min() for stroke in strokes] for text in texts])
    tips: list[Point | None] = [None] * len(texts)
    for i, j in nearest_pairs(costs, REACH):
        start = strokes[j][_gaps(texts[i], strokes[j]).argmin()]
        x, y = strokes[j][np.linalg.norm(strokes[j] - start, axis=1).argmax()]
        tips[i] = float(x), float(y)
    return tips


def _other_strokes(panel: Panel, lines: Sequence[Floats]) -> list[Floats]:
    """Thin ink in the plot that is neither text nor data, and that ends near a data line."""
    pixel, height = panel.found.pixel, panel.text_height
    area = panel.plot.grown(3 * height)
    xs, ys = (np.arange(*area.span(d), pixel) for d in (0, 1))
    pixels = sampled_grid(panel.picture, xs, ys)
    ink = (delta_e(inks_on(panel.paper, pixels)) > INK).astype(np.uint8)
    drawn = np.zeros_like(ink)
    cv2.polylines(
        drawn, [np.round((line - area[:2]) / pixel).astype(np.int32) for line in lines], False, 1
    )
    apart = cv2.distanceTransform(1 - drawn, cv2.DIST_L2, 3) * pixel
    ink[apart < 3 * pixel] = 0
    for text in panel.found.texts:
        window(ink, Box(*np.subtract(text.box.grown(0.3 * height), area[:2] * 2) / pixel))[0][:] = 0
    strokes = []
    for blob in blobs(cv2.dilate(ink, np.ones((2, 2))), LEAST_AREA):
        length = np.hypot(*np.ptp(blob, axis=1)) * pixel
        if (
            1.2 * height < length < LONGEST * height
            and apart[blob].min() < 1.2 * height < apart[blob].max()
        ):
            strokes.append(np.column_stack([xs[blob[1]], ys[blob[0]]]))
    return strokes
