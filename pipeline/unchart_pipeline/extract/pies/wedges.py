"""Measures slices by their areas, for pies whose angles mislead: tilted or pulled apart."""

import cv2
import numpy as np

from unchart_pipeline.detect.maps import blobs
from unchart_pipeline.detect.patches import colour_steps
from unchart_pipeline.extract.appearance import delta_e, fill_of, lab, sampled
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.pies.discs import TURN, Disc, paper_around
from unchart_pipeline.extract.pies.slices import Slice
from unchart_pipeline.geometry import Floats

LEAST_SHARE = 0.004  # of the pie
LEAST_EXPLAINED = 0.8  # of what is both inked and marked as pie; hatching falls short
RIM = 0.45  # of the way from the hole to the rim; what stays further out is a wall or a shadow


def find_wedges(panel: Panel, disc: Disc) -> list[Slice] | None:
    """Clockwise from twelve o'clock. None unless each slice is one patch of even colour."""
    pixels, left, top = window(panel.picture, panel.plot.grown(6 * panel.found.pixel))
    corner, stencil = np.array([left, top]) + 0.5, panel.found.stencil("pie")
    inked = delta_e(lab(pixels) - paper_around(panel)) > 5
    wedges = []
    for rows, columns in blobs(
        inked & (colour_steps(pixels) == 0), LEAST_SHARE * panel.plot.area, 4
    ):
        points = np.column_stack([columns, rows]).astype(float)
        sample = points[:: 1 + len(points) // 1500] + corner
        turns, reaches = disc.polar(sample)
        marked = sampled(stencil, sample / panel.found.pixel).mean()
        inside = marked > 0.4 or (
            len(points) > 0.02 * panel.plot.area and np.percentile(reaches, 98) < 1.15
        )
        if (
            inside
            and len(points) > 0.45 * _area(points)
            and np.percentile(reaches, 2) < disc.hole + RIM * (1 - disc.hole) + 0.15
        ):
            wedges.append(
                (
                    _area(points),
                    *_arc(turns[reaches > np.median(reaches)]),
                    fill_of(pixels[rows, columns]),
                )
            )
    grid = np.stack(np.meshgrid(*map(np.arange, inked.shape[::-1])), axis=-1) + corner
    drawn = (inked & (sampled(stencil, grid / panel.found.pixel) > 0)).sum()
    total = sum(wedge[0] for wedge in wedges)
    if len(wedges) < 2 or total < LEAST_EXPLAINED * drawn:
        return None
    slices = [Slice(start, sweep, 100 * area / total, fill) for area, start, sweep, fill in wedges]
    return sorted(slices, key=lambda s: (s.start + s.sweep / 2 + TURN / 4) % TURN)


def _area(points: Floats) -> float:
    """With any text inside, and out to the middle of the border."""
    cells = (points - points.min(axis=0) + 1).astype(int)
    mask = np.zeros(cells.max(axis=0)[::-1] + 2, np.uint8)
    mask[cells[:, 1], cells[:, 0]] = 1
    outline = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)
    return float(cv2.contourArea(outline) + 1.6 * cv2.arcLength(outline, True))


def _arc(turns: Floats) -> tuple[float, float]:
    """The start and the sweep of some directions."""
    ordered = np.sort(turns)
    gaps = np.diff(ordered, append=ordered[0] + TURN)
    return float(ordered[(gaps.argmax() + 1) % len(ordered)]), float(TURN - gaps.max())
