"""Finds bars that are mere strokes, as in plots of probabilities and autocorrelations."""

import cv2
import numpy as np
from scipy.ndimage import find_objects, label

from unchart_pipeline.extract.appearance import delta_e, fill_in
from unchart_pipeline.extract.bars.columns import Column, Segment
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.leftovers import inks_in

# Lengths are in segmenter pixels, and colours are CIELAB distances.
WIDEST = 7
FAINTEST = 20
ON_BASELINE = 2.5
LEAST_SPIKES = 5


def find_spikes(panel: Panel, baseline: float) -> list[Column]:
    """Upright ones. Grid lines are fainter, and they and the frame run on to the plot's edge."""
    pixel = panel.found.pixel
    inks, (left, top) = inks_in(panel, panel.plot.grown(panel.text_height / 2))
    ink = delta_e(inks)
    thin = cv2.morphologyEx(ink, cv2.MORPH_TOPHAT, np.ones((1, WIDEST)))
    foot, inner = (baseline - top) / pixel, panel.plot.grown(-2 * pixel)
    near = thin[max(round(foot) - 8, 0) : round(foot) + 8]
    least = (
        max(FAINTEST, 0.35 * float(np.percentile(near.max(axis=0), 98))) if near.size else np.inf
    )
    upright = cv2.morphologyEx((thin > least).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((4, 1)))
    columns = []
    for rows, across in find_objects(label(upright)[0]):
        if not rows.start - ON_BASELINE < foot < rows.stop + ON_BASELINE:
            continue
        tip = max(rows.start + 0.5, rows.stop - 0.5, key=lambda row: abs(row - foot))
        span = float(left + across.start * pixel), float(left + across.stop * pixel)
        end = float(top + tip * pixel)
        if inner.contains((sum(span) / 2, end)) and across.stop - across.start < 2 * WIDEST:
            box = panel.plot.with_span(0, *span).with_span(1, *sorted((baseline, end)))
            columns.append(
                Column(span, (Segment(baseline, end, fill_in(panel.picture, box, None)),))
            )
    return sorted(columns, key=lambda column: column.middle) * (len(columns) >= LEAST_SPIKES)
