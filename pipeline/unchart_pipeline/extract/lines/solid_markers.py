"""Finds solid markers in the picture itself: places where the ink is thicker than any line."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from unchart_pipeline.detect.maps import blobs
from unchart_pipeline.detect.record import Mark
from unchart_pipeline.extract.appearance import delta_e, inks_on, sampled
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box, Floats

ZOOM = 2  # samples to a segmenter pixel
INK = 22  # CIELAB distance from the paper
THICKER = 1.45  # times the lines' half width; where two cross it is 1.4
SIZES = (0.78, 1.3)  # times the radius of the markers that the network found

APART = 0.75  # radii from a marker that is known
FOUND_IN_INK = 0.65  # the confidence of such a marker
MAX_PEAKS = 1500


def with_solid_markers(panel: Panel) -> Panel:
    """The panel with the solid points that the network missed, which must be like the others."""
    centres = np.array([marker.box.centre for marker in panel.found.markers]).reshape(-1, 2)
    if len(centres) < 2:
        return panel
    step = panel.found.pixel / ZOOM
    corner = np.array(panel.plot.grown(panel.text_height)[:2]).clip(0).astype(int)
    pixels = window(panel.picture, panel.plot.grown(panel.text_height))[0]
    method = cv2.INTER_AREA if step > 1 else cv2.INTER_LINEAR
    zoomed = cv2.resize(pixels, None, fx=1 / step, fy=1 / step, interpolation=method)
    contrast = delta_e(inks_on(panel.paper, np.asarray(zoomed, np.uint8)))
    least = max(INK, 0.45 * float(np.percentile(sampled(contrast, (centres - corner) / step), 25)))
    depth = cv2.GaussianBlur(
        cv2.distanceTransform((contrast > least).astype(np.uint8), cv2.DIST_L2, 5), (0, 0), 0.8
    )
    deepest = cv2.dilate(depth, np.ones((5, 5)))
    radius = float(np.median(sampled(deepest, (centres - corner) / step)))
    on_lines = [sampled(deepest, (np.array(s.points) - corner) / step) for s in panel.found.strands]
    half_width = float(np.percentile(np.concatenate(on_lines), 35)) if on_lines else ZOOM
    low = max(SIZES[0] * radius, THICKER * half_width, 1.6 * ZOOM)
    if radius < low:
        return panel
    peaks = blobs((depth >= deepest - 0.03) & (depth > low) & (depth < SIZES[1] * radius))[
        :MAX_PEAKS
    ]
    thick = [
        corner + (np.mean(peak[::-1], axis=1) + 0.5) * step
        for peak in peaks
        if np.ptp(peak, axis=1).max() < 2 * radius
    ]
    if on_lines:  # one line may be much thicker than the others
        points = np.concatenate([strand.points for strand in panel.found.strands])
        usual = np.concatenate(
            [np.full(len(own), np.median(own) * (len(own) > 12)) for own in on_lines]
        )
        thick = [
            place
            for place in thick
            if sampled(deepest, (place - corner) / step)
            > 1.25
            * usual[np.linalg.norm(points - place, axis=1) < 2 * radius * step].max(initial=0)
        ]
    marks = list(panel.found.markers)
    for place in thick:
        gaps = np.hypot(*(centres - place).T)
        if gaps.min() > max(APART * radius * step, 2 * panel.found.pixel) and is_free(panel, place):
            marks.append(Mark(Box.around([place]), (), FOUND_IN_INK))
            centres = np.vstack([centres, place])
    return replace(panel, found=replace(panel.found, markers=tuple(marks)))


def is_free(panel: Panel, point: Floats) -> bool:
    """In the plot, and no part of a text, a key or a bar."""
    spot = (float(point[0]), float(point[1]))
    taken: Sequence[Box] = [
        *(
            line.box.grown(0.2 * line.height)
            for text in panel.found.texts
            for line in text.lines or (text,)
        ),
        *(key.swatch.box.grown(2) for key in panel.keys),
        *(
            bar.box
            for bar in panel.found.bars
            if bar.box.area > 4 * panel.text_height**2
            and panel.found.classification.kind != "scatter"
        ),
    ]
    return panel.plot.grown(0.6 * panel.text_height).contains(spot) and not any(
        box.contains(spot) for box in taken
    )
