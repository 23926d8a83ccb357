"""Looks for the markers that the network missed: twins of those that it found, or other ink."""

from dataclasses import replace

import cv2
import numpy as np

from pipeline.detect.maps import blobs
from pipeline.detect.record import Mark
from pipeline.extract.appearance import lab
from pipeline.extract.axes.rules import window
from pipeline.extract.layout.panels import Panel
from pipeline.extract.lines.knobs import FOUND_IN_INK
from pipeline.extract.lines.shapes import stamps, unlikeness
from pipeline.geometry import Box, Floats

TWIN = 0.11  # unlikeness, from 0 to 1
MAX_MODELS = 6
MAX_MARKERS = 400
RADII = (3, 12)  # segmenter pixels
INK = 18  # CIELAB distance from the paper
RULE = 25  # segmenter pixels


def with_twins(panel: Panel) -> Panel:
    """Open markers that touch, and those that look like letters, often escape the network."""
    markers, pixel = list(panel.found.markers), panel.found.pixel
    inks, corner = _inks(panel, panel.plot.grown(panel.text_height))
    if not 0 < len(markers) <= MAX_MARKERS or min(inks.shape[:2]) < 4 * RADII[1]:
        return panel
    inks = np.asarray(cv2.GaussianBlur(inks, (0, 0), 0.8), np.float32)
    centres = np.array([marker.box.centre for marker in markers])
    for model in _models(panel, centres):
        spot = (model - corner) / pixel
        radius = _radius(inks, spot)
        for twin in _matches(inks, spot, radius) * pixel + corner:
            apart = np.linalg.norm(centres - twin, axis=1).min() > max(0.6 * radius, 2.5) * pixel
            if apart and _is_data(panel, twin):
                markers.append(Mark(Box.around([twin]), (), FOUND_IN_INK))
                centres = np.vstack([centres, twin])
    return replace(panel, found=replace(panel.found, markers=tuple(markers)))


def _models(panel: Panel, centres: Floats) -> list[Floats]:
    """The centre of one marker of each look: the most usual, which no other overlaps."""
    found = stamps(panel, centres, 6 * panel.found.pixel)
    alike = unlikeness(found, found) < TWIN
    sure = np.array([marker.confidence for marker in panel.found.markers])
    votes, models = (alike.sum(axis=1) + sure) * (sure > 0.55), list[Floats]()
    while len(models) < MAX_MODELS and votes.max() > (2 if models else 0):
        models.append(centres[votes.argmax()])
        votes[alike[votes.argmax()]] = 0
    return models


def _radius(inks: Floats, spot: Floats) -> int:
    """Out to the first ring beyond the marker's ink that is mostly bare."""
    side = 2 * RADII[1] + 1
    near = np.linalg.norm(cv2.getRectSubPix(inks, (side, side), tuple(spot - 0.5)), axis=2)
    rings = np.hypot(*np.mgrid[:side, :side] - RADII[1]).round()
    inked = near > max(INK, 0.3 * near[rings <= 6].max())
    shares = np.array([inked[rings == ring].mean() for ring in range(RADII[1] + 1)])
    first = int(shares[:8].argmax())
    return int(np.clip(first + np.argmax([*(shares[first:] < 0.25), True]), *RADII))


def _matches(inks: Floats, spot: Floats, radius: int) -> Floats:
    """The places that look like the spot, the likest first."""
    side = 2 * radius + 1
    disc = (np.hypot(*np.mgrid[:side, :side] - radius) <= radius + 0.3).astype(np.float32)
    model = cv2.getRectSubPix(inks, (side, side), tuple(spot - 0.5)) * disc[..., None]
    shared = cv2.matchTemplate(inks, model, cv2.TM_CCORR)
    energy = cv2.matchTemplate(np.einsum("ijk,ijk->ij", inks, inks), disc, cv2.TM_CCORR)
    likeness = 2 * shared / (energy + (model**2).sum() + 1)
    best = cv2.dilate(likeness, np.ones((5, 5)))
    peaks = [np.array(b)[::-1, 0] for b in blobs((likeness >= best) & (likeness > 1 - TWIN))]
    peaks.sort(key=lambda peak: -likeness[peak[1], peak[0]])
    return np.reshape(peaks[:MAX_MARKERS], (-1, 2)) + radius + 0.5


def _is_data(panel: Panel, point: Floats) -> bool:
    spot = (float(point[0]), float(point[1]))
    inside = panel.plot.grown(-2.5 * panel.found.pixel).contains(spot)  # a tick is like a marker
    return inside and not any(box.contains(spot) for box in _lettering(panel))


def _lettering(panel: Panel) -> list[Box]:
    """A text of one character however repeated, or of no Latin ones, may be markers."""
    words = [
        text.box.grown(0.4 * text.height)
        for text in panel.found.texts
        if text.confidence > 0.8 and len({c for c in text.text if "!" <= c <= "~"}) > 1
    ]
    return words + [key.swatch.box.grown(3) for key in panel.keys]


def has_loose_ink(panel: Panel, radius: float) -> bool:
    """Whether something of a marker's size in the plot is no marker, line, rule or text."""
    pixel = panel.found.pixel
    inks, corner = _inks(panel, panel.plot.grown(-5 * pixel))
    ink = (np.einsum("ijk,ijk->ij", inks, inks) > INK**2).astype(np.uint8)
    taken = ink * 0
    for shape in ((1, RULE), (RULE, 1)):
        taken |= cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape)).astype(np.uint8)
    for strand in panel.found.strands:
        path = (np.array(strand.points) - corner) / pixel
        cv2.polylines(taken, [path.astype(np.int32)], False, 1, 6)
    for marker in panel.found.markers:
        centre = ((marker.box.centre - corner) / pixel).astype(int).tolist()
        cv2.circle(taken, centre, round(max(1.5 * radius / pixel, 4) + 2), 1, -1)
    for box in _lettering(panel):
        window(taken, Box(*(box - np.tile(corner, 2)) / pixel))[0][:] = 1
    stats = cv2.connectedComponentsWithStats(ink & ~taken)[2][1:]
    least = max(1.3 * radius / pixel, 5)
    return bool(((stats[:, 2:4].min(axis=1) >= least) & (stats[:, 4] > 2.5 * least)).any())


def _inks(panel: Panel, area: Box) -> tuple[Floats, Floats]:
    """How an area differs from the paper, in the segmenter's pixels, and where it starts."""
    pixels, left, top = window(panel.picture, area)
    size = (np.array(pixels.shape[1::-1]) / panel.found.pixel).round().astype(int).tolist()
    if min(size) < 1:
        return np.zeros((1, 1, 3), np.float32), np.zeros(2)
    small = np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)
    return (lab(small) - panel.paper).astype(np.float32), np.array([left, top], float)
