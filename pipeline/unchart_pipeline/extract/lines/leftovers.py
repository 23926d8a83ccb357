"""Finds the ink in a plot that no mark, rule or text accounts for."""

import cv2
import numpy as np

from unchart_pipeline.detect.maps import blobs
from unchart_pipeline.extract.appearance import delta_e, inks_on
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box, Floats

INK = 18  # CIELAB distance from the paper
COLOURED = 25  # the same, in hue alone
LIKE_HUE = 0.7  # the cosine between two hues
THIN = 8  # segmenter pixels
RULE = 25  # segmenter pixels
SPECK = 13  # segmenter pixels of area


def lettering(panel: Panel) -> list[Box]:
    """A text of one character however repeated, or of no Latin ones, may be markers."""
    words = [
        text.box.grown(0.4 * text.height)
        for text in panel.found.texts
        if text.confidence > 0.8 and len({c for c in text.text if "!" <= c <= "~"}) > 1
    ]
    return words + [key.swatch.box.grown(3) for key in panel.keys]


def has_loose_points(panel: Panel, radius: float) -> bool:
    """Whether some blot is as large as the markers, which have this radius."""
    pixel = panel.found.pixel
    inks, corner = inks_in(panel, panel.plot.grown(-5 * pixel))
    ink = (delta_e(inks) > INK).astype(np.uint8)
    taken = ink * 0
    for shape in ((1, RULE), (RULE, 1)):
        taken |= cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape)).astype(np.uint8)
    paths = [np.array(strand.points) for strand in panel.found.strands]
    cv2.polylines(taken, [((p - corner) / pixel).astype(np.int32) for p in paths], False, 1, 6)
    for marker in panel.found.markers:
        centre = ((marker.box.centre - corner) / pixel).astype(int).tolist()
        cv2.circle(taken, centre, round(max(1.5 * radius / pixel, 4) + 2), 1, -1)
    for box in lettering(panel):
        window(taken, among_inks(box, corner, pixel))[0][:] = 1
    least = max(1.3 * radius / pixel, 5) - 1
    return any(np.ptp(blob, axis=1).min() >= least for blob in blobs(ink & ~taken, SPECK))


def has_loose_line(panel: Panel, known: Floats) -> bool:
    """Whether a thin stroke winds across the plot in a colour that is none of these lines'."""
    pixel = panel.found.pixel
    inks, corner = inks_in(panel, panel.plot.grown(-3 * pixel))
    ink = np.hypot(inks[..., 1], inks[..., 2]) > COLOURED
    hues, theirs = inks[ink][:, 1:], (known - panel.paper)[:, 1:]
    lengths = np.linalg.norm(hues, axis=1)[:, None] * np.linalg.norm(theirs, axis=1).clip(COLOURED)
    ink[ink] = (hues @ theirs.T / lengths).max(axis=1) < LIKE_HUE
    for box in lettering(panel):
        window(ink.view(np.uint8), among_inks(box, corner, pixel))[0][:] = 0
    depths = ink.sum(axis=0)
    xs = np.flatnonzero((depths > 0) & (depths < THIN))
    if len(xs) < max(len(depths) / 2, 8):
        return False
    ys = np.arange(len(ink)) @ ink[:, xs] / depths[xs]
    return bool(np.percentile(np.abs(ys - np.polyval(np.polyfit(xs, ys, 1), xs)), 70) > 1.5)


def inks_in(panel: Panel, area: Box) -> tuple[Floats, Floats]:
    """How an area differs from the paper, in the segmenter's pixels, and where it starts."""
    return panel.once(area, lambda: _inks_in(panel, area))


def among_inks(box: Box, corner: Floats, pixel: float) -> Box:
    """Where a box of the picture lies in what `inks_in` gave."""
    return Box(*(box - np.tile(corner, 2)) / pixel)


def _inks_in(panel: Panel, area: Box) -> tuple[Floats, Floats]:
    pixels, left, top = window(panel.picture, area)
    size = (np.array(pixels.shape[1::-1]) / panel.found.pixel).round().astype(int).tolist()
    if min(size) < 1:
        return np.zeros((1, 1, 3), np.float32), np.zeros(2)
    small = np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)
    return inks_on(panel.paper, small), np.array([left, top], float)
