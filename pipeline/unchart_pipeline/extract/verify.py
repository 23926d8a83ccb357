"""Draws a table back over its panel, and measures what the two do not share.

Unlike a reader's doubts, this does not depend on foreseeing how a reading may fail.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.leftovers import INK, inks_in
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.result import Chart

Mask = NDArray[np.uint8]

# Lengths are in segmenter pixels.
NEAR = 9  # the width within which a drawn line explains ink
GRID = 25  # a thin, level or upright stroke this long is a grid line
NAMING = ("legend_entry", "series_label", "slice_label", "group_label")


@dataclass(frozen=True)
class Misfit:
    unexplained: float = 0
    """The share of the plot's ink that no row, text or grid line accounts for."""
    uninked: float = 0
    """The share of the drawn lines with no ink under them."""
    unused_names: int = 0
    unused_numbers: int = 0
    """Texts in the plot that the table does not hold."""


def misfit(panel: Panel, charts: Sequence[Chart]) -> Misfit:
    rows = [row for chart in charts for row in chart.rows]
    said = " ".join({name or "" for row in rows for name in (row.series, row.label, row.group)})
    values = {abs(row.value) for row in rows}

    def is_used(text: Text) -> bool:
        words = text.text.split()
        return any(
            abs(n.value) in values for word in (text.text, *words) for n in readings_of(word)
        ) or (2 * sum(word in said for word in words) >= len(words))

    axes = {label.box for axis in (panel.x, panel.y, panel.second_y) for label in axis.labels}
    idle = [
        text
        for text in panel.found.texts
        if text.box not in axes
        and (text.role in NAMING or panel.plot.contains(text.box.centre))
        and not is_used(text)
    ]
    numbers = sum(bool(readings_of(text.text)) for text in idle)
    drawable = all(chart.kind not in ("pie", "radar", "area", "heatmap") for chart in charts)
    unexplained, uninked = _against_ink(panel, charts) if drawable else (0, 0)
    return Misfit(unexplained, uninked, len(idle) - numbers, numbers)


def _against_ink(panel: Panel, charts: Sequence[Chart]) -> tuple[float, float]:
    pixel = panel.found.pixel
    inks, corner = inks_in(panel, panel.plot.grown(-3 * pixel))
    ink = (np.einsum("ijk,ijk->ij", inks, inks) > (1.5 * INK) ** 2).astype(np.uint8)
    marks, paths = np.zeros_like(ink), []

    def fill(mask: Mask, box: Box) -> None:
        window(mask, Box(*(box - np.tile(corner, 2)) / pixel).grown(3))[0][:] = 1

    for chart in charts:
        for _, own in groupby(chart.rows, lambda row: row.series):
            boxes = [row.box for row in own if row.box]
            for box in boxes:
                fill(marks, box)
            if chart.kind == "line" and boxes:
                paths.append((np.array([box.centre for box in boxes]) - corner) / pixel)
    drawn = _lines(ink, paths, 1)
    marks |= _lines(ink, paths, NEAR)
    other = _grid(ink)
    for text in panel.found.texts:
        fill(other, text.box.grown(0.2 * text.height))
    for key in panel.keys:
        fill(other, key.swatch.box)
    loose = int((ink & ~(marks | other)).sum())
    bare = int(drawn[cv2.dilate(ink, np.ones((5, 5))) == 0].sum())
    return loose / max(loose + int((ink & marks).sum()), 1), bare / max(int(drawn.sum()), 1)


def _lines(like: Mask, paths: Sequence[Floats], width: int) -> Mask:
    mask = np.zeros_like(like)
    cv2.polylines(mask, [path.astype(np.int32) for path in paths], False, 1, width)
    return mask


def _grid(ink: Mask) -> Mask:
    solid, level, upright = (
        cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape)).astype(np.uint8)
        for shape in ((5, 5), (1, GRID), (GRID, 1))
    )
    return np.asarray((level | upright) & ~solid, np.uint8)
