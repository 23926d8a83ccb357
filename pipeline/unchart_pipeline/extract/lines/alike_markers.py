"""Finds the markers that the network missed, by their likeness to those that it found."""

from dataclasses import replace

import cv2
import numpy as np

from unchart_pipeline.detect.maps import blobs
from unchart_pipeline.detect.record import Mark
from unchart_pipeline.extract.appearance import lab, sampled
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.leftovers import INK, inks_in, lettering
from unchart_pipeline.extract.lines.shapes import stamps, unlikeness
from unchart_pipeline.extract.lines.solid_markers import FOUND_IN_INK
from unchart_pipeline.geometry import Box, Floats

SAME_STAMP = 0.11  # unlikeness, from 0 to 1
MAX_MODELS = 6
MAX_MARKERS = 400
RADII = (3, 12)  # segmenter pixels


def with_alike_markers(panel: Panel, on_lines: bool = False) -> Panel:
    """Open markers that touch, and those that look like letters, often escape the network.
    Any stretch of a line is much like its solid markers, so those must be over or under others."""
    markers, pixel = list(panel.found.markers), panel.found.pixel
    if (
        not 0 < len(markers) <= MAX_MARKERS
        or min(panel.plot.size(0), panel.plot.size(1)) < 4 * RADII[1] * pixel
    ):
        return panel
    centres = np.array([marker.box.centre for marker in markers])
    models = _models(panel, centres)
    if on_lines and len(panel.keys) < 2:
        models = [model for model in models if _is_open(panel, model)]
    if (
        not on_lines and len(panel.keys) < 2
    ):  # any other look is that of a point under a fitted line
        models = models[: 1 if panel.found.strands else None]
    if not models:
        return panel
    inks, corner = inks_in(panel, panel.plot.grown(panel.text_height))
    inks = np.asarray(cv2.GaussianBlur(inks, (0, 0), 0.8), np.float32)
    inside = panel.plot.grown(-2.5 * pixel)  # a tick is like a marker
    lettered = lettering(panel)
    for model in models:
        spot = (model - corner) / pixel
        radius, anywhere = _radius(inks, spot), not on_lines or _is_open(panel, model)

        for match in _matches(inks, spot, radius) * pixel + corner:
            apart = np.linalg.norm(centres - match, axis=1).min() > max(0.6 * radius, 2.5) * pixel
            in_column = np.abs(centres[:, 0] - match[0]).min() < 1.5 * pixel
            free = inside.contains(match) and not any(box.contains(match) for box in lettered)
            if apart and (anywhere or in_column) and free:
                markers.append(Mark(Box.around([match]), (), FOUND_IN_INK))
                centres = np.vstack([centres, match])
    return replace(panel, found=replace(panel.found, markers=tuple(markers)))


def _models(panel: Panel, centres: Floats) -> list[Floats]:
    """The centre of one marker of each look: the most usual, which no other overlaps."""
    found = stamps(panel, centres, 6 * panel.found.pixel)
    alike = unlikeness(found, found) < SAME_STAMP
    sure = np.array([marker.confidence for marker in panel.found.markers])
    votes, models = (alike.sum(axis=1) + sure) * (sure > 0.55), list[Floats]()
    while len(models) < MAX_MODELS and votes.max() > (2 if models else 0):
        models.append(centres[votes.argmax()])
        votes[alike[votes.argmax()]] = 0
    return models


def _is_open(panel: Panel, centre: Floats) -> bool:
    return bool(np.linalg.norm(lab(sampled(panel.picture, centre[None])) - panel.paper) < INK)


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
    peaks = [np.array(b)[::-1, 0] for b in blobs((likeness >= best) & (likeness > 1 - SAME_STAMP))]
    peaks.sort(key=lambda peak: -likeness[peak[1], peak[0]])
    return np.reshape(peaks[:MAX_MARKERS], (-1, 2)) + radius + 0.5
