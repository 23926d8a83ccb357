"""Finds the lines of a slope chart: straight strokes between a few labelled columns.

They are often of one colour and cross one another, which misleads a trace but not a ruler.
"""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from unchart_pipeline.detect.maps import blobs
from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.appearance import Appearance, delta_e, ink_along, sampled
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.layout.legends import NAME
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.leftovers import INK, inks_in
from unchart_pipeline.extract.lines.traces import Trace
from unchart_pipeline.extract.printed import nearest_pairs
from unchart_pipeline.geometry import Floats

# Lengths are in segmenter pixels.
MAX_COLUMNS = 4
MAX_LINES = 40  # more are found only in a fill or a mesh
MAX_HEIGHT = 700
ALONG = np.linspace(0.1, 0.9, 20)
SAME_PLACE = 4
FINE = 8  # samples to a pixel
NAME_REACH = 2  # text heights over or under a line's end


def find_slopes(panel: Panel) -> list[Trace]:
    """Each has one point in each column."""
    pixel, xs = panel.found.pixel, np.sort(panel.x.positions)
    if not 2 <= len(xs) <= MAX_COLUMNS or panel.plot.height > MAX_HEIGHT * pixel:
        return []
    spans = [s.points[-1][0] - s.points[0][0] for s in panel.found.strands]
    if sum(spans) < np.ptp(xs):
        return []
    marked = np.array([marker.box.centre[0] for marker in panel.found.markers])
    near = [marked[np.abs(marked - x) < 1.5 * panel.text_height] for x in xs]
    xs = np.array([np.median(own) if len(own) > 1 else x for x, own in zip(xs, near, strict=True)])
    inks, corner = inks_in(panel, panel.plot.grown(2 * panel.text_height))
    contrast = np.asarray(cv2.GaussianBlur(delta_e(inks), (0, 0), 0.7), np.float32)
    columns = (xs - corner[0]) / pixel
    steps = [_strokes(contrast, *pair) for pair in pairwise(columns)]
    if max(map(len, steps)) > MAX_LINES:
        return []
    paths = steps[0].tolist()
    for step in steps[1:]:
        apart = np.abs(np.array([path[-1] for path in paths])[:, None] - step[:, 0])
        paths = [[*paths[i], step[j, 1]] for i, j in nearest_pairs(apart, SAME_PLACE)]
    lines = (np.column_stack([xs, corner[1] + np.array(path) * pixel]) for path in paths)
    return [Trace(own, _ink(panel, own)) for own in lines]


def names_at_ends(panel: Panel, slopes: Sequence[Trace]) -> list[Text]:
    """One for each line, if all have one on the same side. Close names are seen as one text."""
    for end, way in ((0, -1), (-1, 1)):
        x, ys = slopes[0].points[end, 0], np.array([line.points[end, 1] for line in slopes])
        beside = [t for t in panel.found.texts if (t.box.centre[0] - x) * way > 0 and not t.angle]
        names = [
            part
            for text in beside
            for level in [(text.box.top < ys) & (ys < text.box.bottom)]
            for part in (text.lines if text.lines and level.sum() > 1 else (text,))
            if NAME.search(part.text) and not readings_of(part.text)
        ]
        apart = np.subtract.outer(ys, [name.box.centre[1] for name in names]) / panel.text_height
        if len(pairs := nearest_pairs(apart**2, NAME_REACH**2)) == len(slopes):
            return [names[j] for _, j in pairs]
    return []


def _ink(panel: Panel, points: Floats) -> Appearance:
    along = points[0] + ALONG[:, None] * (points[1] - points[0])
    return ink_along(panel.picture, along, 1.2 * panel.found.pixel, panel.paper, None)


def _strokes(contrast: Floats, left: float, right: float) -> Floats:
    """The rows at which each begins and ends. A level one must look like the rest, or is a rule."""
    rows = np.arange(len(contrast), dtype=np.float32) + 0.5
    weakest = np.full((len(rows), len(rows)), np.inf, np.float32)
    total = np.zeros_like(weakest)
    for share in ALONG:
        column = contrast[:, int(np.clip(left + share * (right - left), 0, contrast.shape[1] - 1))]
        fine = np.interp(np.arange(FINE * len(rows)) / FINE, rows, column).astype(np.float32)
        met = fine[np.add.outer(*(np.intp(FINE * rows * part) for part in (1 - share, share)))]
        weakest, total = np.minimum(weakest, met), total + met
    score = (weakest + total / len(ALONG)) * (weakest > 0.6 * INK)
    peaks = (score > 0) & (score == cv2.dilate(score, np.ones((2 * SAME_PLACE + 1,) * 2)))
    found = np.reshape([np.mean(blob, axis=1) + 0.5 for blob in blobs(peaks)], (-1, 2))
    level, strength = np.abs(found[:, 0] - found[:, 1]) < 2, sampled(score, found[:, ::-1])
    usual = np.median(strength[~level]) if not level.all() else np.inf
    return np.asarray(found[~level | (np.abs(strength / usual - 1) < 0.25)])
