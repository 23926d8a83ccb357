"""Finds bubbles by their rims, since the network sees too little of a large one to centre it."""

from dataclasses import replace

import cv2
import numpy as np

from unchart_pipeline.detect.record import Mark
from unchart_pipeline.extract.appearance import delta_e, lab, sampled
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.leftovers import inks_in
from unchart_pipeline.extract.lines.solid_markers import FOUND_IN_INK, is_free
from unchart_pipeline.geometry import Box, Floats

LEAST_RADIUS = 6  # segmenter pixels; smaller discs are plain markers
LARGE = 8.5  # segmenter pixels; a chart with no disc this large has no bubbles
INK = 10  # CIELAB distance from the paper
RIM = 5  # CIELAB distance across a bubble's edge
SHOWING = 0.6  # of a rim; other bubbles may cover the rest


def with_bubbles(panel: Panel) -> Panel:
    """The panel with a marker as large as each bubble, in place of the network's guesses at it."""
    pixel = panel.found.pixel
    inks, corner = inks_in(panel, panel.plot.grown(panel.text_height))
    contrast = delta_e(inks)
    deepest = cv2.distanceTransform(
        np.pad(contrast > INK, 1).astype(np.uint8), cv2.DIST_L2, 5
    ).max()
    if deepest < LARGE:
        return panel
    grey = cv2.GaussianBlur(np.clip(2.5 * contrast, 0, 255).astype(np.uint8), (0, 0), 0.8)
    circles = cv2.HoughCircles(
        grey,
        cv2.HOUGH_GRADIENT_ALT,
        1,
        3,
        param1=80,
        param2=0.55,
        minRadius=LEAST_RADIUS,
        maxRadius=round(1.3 * deepest) + 2,
    )
    discs: list[Floats] = []
    for circle in np.reshape([] if circles is None else circles, (-1, 3)):
        disc = (circle + np.array([0.5, 0.5, 0])) * pixel + np.array([*corner, 0])
        fresh = all(np.abs(disc - other).sum() > 0.4 * disc[2] for other in discs)
        if fresh and is_free(panel, disc[:2]) and _has_rim(panel, disc):
            discs.append(disc)
    radii = [disc[2] for disc in discs]
    if len(discs) < 2 or (max(radii) < 1.3 * min(radii) and max(radii) < 1.5 * panel.text_height):
        return panel
    marks = [
        Mark(Box(x - r, y - r, x + r, y + r), (), FOUND_IN_INK)
        for x, y, r in np.reshape(discs, (-1, 3)).tolist()
    ]
    others = [
        marker
        for marker in panel.found.markers
        if all(np.linalg.norm(disc[:2] - marker.box.centre) > 0.75 * disc[2] for disc in discs)
    ]
    return replace(panel, found=replace(panel.found, markers=(*marks, *others)))


def _has_rim(panel: Panel, disc: Floats) -> bool:
    turns = np.linspace(0, 2 * np.pi, 36, endpoint=False)
    ways, margin = np.column_stack([np.cos(turns), np.sin(turns)]), 2 * panel.found.pixel
    inner, rim, outer = (
        lab(sampled(panel.picture, disc[:2] + ways * (disc[2] + step * margin)))
        for step in (-1, 0, 1)
    )
    filled = np.linalg.norm(inner - panel.paper, axis=1) > INK
    edged = np.maximum(*(np.linalg.norm(side - outer, axis=1) for side in (inner, rim))) > RIM
    return bool(filled.mean() > 0.85 and edged.mean() > SHOWING)
