"""Draws a table back over its panel, and measures what the two do not share.

Unlike a reader's doubts, this does not depend on foreseeing how a reading may fail.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.detect.record import Mark, Text, sure_marks
from unchart_pipeline.extract.appearance import delta_e, lab, sampled
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.leftovers import INK, among_inks, inks_in
from unchart_pipeline.extract.own_colours import bars_off_colour, lines_off_colour
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.kinds import BARS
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
    changing: float = 0
    """The share of the drawn lines, or of the bars, whose ink changes on the way."""
    loose_strokes: float = 0
    loose_bars: float = 0
    loose_points: float = 0
    """How much of what the network found no row accounts for, from 0 to 1."""
    astray: float = 0
    """The share of the lines that runs off their own colours, or of the bars that show no end."""
    left_over: float = 0
    """The share of the marks' own colours that no row accounts for."""
    unused_names: int = 0
    unused_numbers: int = 0
    """Texts in the plot that the table does not hold."""
    unused_labels: float = 0
    """The share of the axes' words that name no row."""
    uneven: float = 0
    """The share of bars that are not as wide as the others."""
    unoutlined: float = 0
    spare_outlines: float = 0
    """The shares of the bars that the network did not outline, and of outlines that are no row."""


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
    words = [t for axis in (panel.x, panel.y) if not axis.scale for t in axis.labels]
    bars = [row.box for chart in charts if chart.kind in BARS for row in chart.rows if row.box]
    unoutlined, spare_outlines = unmatched(bars, panel.found.outlines) if bars else (0, 0)
    return replace(
        _against_ink(panel, charts),
        unoutlined=unoutlined,
        spare_outlines=spare_outlines,
        unused_names=len(idle) - numbers,
        unused_numbers=numbers,
        unused_labels=sum(not is_used(text) for text in words) / max(len(words), 2),
        uneven=max(map(_unevenness, charts)),
    )


def unmatched(bars: Sequence[Box], outlines: Sequence[Mark]) -> tuple[float, float]:
    """The share of each that coincides with none of the other."""
    if not bars or not outlines:
        return bool(bars), bool(outlines)
    a, b = np.array(bars)[:, None], np.array([outline.box for outline in outlines])
    least, most = np.minimum(a, b), np.maximum(a, b)
    inner, outer = least[..., 2:] - most[..., :2], most[..., 2:] - least[..., :2]
    same = (outer - inner < 3 + 0.12 * outer).all(axis=2)
    return 1 - float(same.any(axis=1).mean()), 1 - float(same.any(axis=0).mean())


def _unevenness(chart: Chart) -> float:
    across = int(chart.orientation == "horizontal")
    widths = np.array([row.box.size(across) for row in chart.rows if row.box])
    if chart.kind != "bar" or not len(widths):
        return 0
    return float((np.abs(widths - np.median(widths)) > 2 + 0.2 * np.median(widths)).mean())


def _against_ink(panel: Panel, charts: Sequence[Chart]) -> Misfit:
    pixel = panel.found.pixel
    inks, corner = inks_in(panel, panel.plot.grown(-3 * pixel))
    ink, other = panel.once("ink", lambda: _ink_and_furniture(panel, inks, corner))
    marks, fills, paths, names = np.zeros_like(ink), np.zeros_like(ink), [], []
    for chart in charts:
        for name, own in groupby(chart.rows, lambda row: row.series):
            boxes = [row.box for row in own if row.box]
            for box in boxes:
                _fill(marks, box, corner, pixel)
            path = (np.array([box.centre for box in boxes]).reshape(-1, 2) - corner) / pixel
            if chart.kind in ("line", "area", "radar") and boxes:
                paths.append(path)
                names.append(name)
            if chart.kind == "area" and boxes:
                floor = [(path[-1, 0], len(ink)), (path[0, 0], len(ink))]
                cv2.fillPoly(fills, [np.concatenate([path, floor]).astype(np.int32)], 1)
    drawn = _lines(ink, paths, 1)
    marks |= _lines(ink, paths, NEAR) | fills
    loose = int((ink & ~(marks | other)).sum())
    bare = int(drawn[cv2.dilate(ink, np.ones((5, 5))) == 0].sum())

    def outside(points: Floats) -> NDArray[np.bool_]:
        return np.asarray(sampled(marks, (points.reshape(-1, 2) - corner) / pixel) == 0)

    astray = left_over = 0.0
    if charts[0].kind == "line" and paths:
        astray, left_over = lines_off_colour(
            panel, inks, 1 - other, [*zip(names, paths, strict=True)]
        )
    elif charts[0].kind in BARS and charts[0].rows:
        astray, left_over = bars_off_colour(panel, inks, 1 - (marks | other), charts[0])
    found, plot = panel.found, panel.plot
    strokes = np.array([point for strand in found.strands for point in strand.points[::3]])
    bars = [mark.box for mark in sure_marks(found.bars + found.boxes)]
    areas = np.array([box.area for box in bars])
    points = np.array([mark.box.centre for mark in found.markers if mark.confidence > 0.55])
    return Misfit(
        loose / max(loose + int((ink & marks).sum()), 1),
        bare / max(int(drawn.sum()), 1),
        _changing(inks, paths) if charts[0].kind == "line" else _two_toned(panel, charts[0]),
        outside(strokes).sum() / max(len(strokes), plot.width / pixel / 6),
        areas[outside(np.array([b.centre for b in bars]))].sum()
        / max(areas.sum(), 0.05 * plot.area),
        outside(points).sum() / max(len(points), 6),
        astray**0.5,
        left_over**0.5,
    )


def _ink_and_furniture(panel: Panel, inks: Floats, corner: Floats) -> tuple[Mask, Mask]:
    ink = (delta_e(inks) > 1.5 * INK).astype(np.uint8)
    other = _grid(ink)
    for text in panel.found.texts:
        _fill(other, text.box.grown(0.2 * text.height), corner, panel.found.pixel)
    for key in panel.keys:
        _fill(other, key.swatch.box, corner, panel.found.pixel)
    return ink, other


def _fill(mask: Mask, box: Box, corner: Floats, pixel: float) -> None:
    window(mask, among_inks(box, corner, pixel).grown(3))[0][:] = 1


def _two_toned(panel: Panel, chart: Chart) -> float:
    boxes = np.array([row.box for row in chart.rows if row.box and chart.kind == "bar"])
    if not len(boxes):
        return 0
    along, across = np.meshgrid(np.linspace(0.06, 0.94, 16), (0.15, 0.25, 0.35, 0.7, 0.85))
    shares = np.stack((across, along)[:: 1 if chart.orientation == "vertical" else -1], axis=-1)
    points = boxes[:, None, None, :2] + shares * (boxes[:, 2:] - boxes[:, :2])[:, None, None]
    colours = np.median(lab(sampled(panel.picture, points)), axis=1)
    near, far = (np.median(part, axis=1) for part in (colours[:, :3], colours[:, -3:]))
    return float((np.linalg.norm(near - far, axis=1) > INK).mean())


def _changing(inks: Floats, paths: Sequence[Floats]) -> float:
    """A line that was swapped with another changes its hue on the way."""
    shares, around = [], np.mgrid[-1:2, -1:2].reshape(2, -1).T
    for path in paths:
        xs = np.linspace(path[0, 0], path[-1, 0], 60)
        near = sampled(inks, np.column_stack([xs, np.interp(xs, *path.T)])[:, None] + around)
        sizes = np.linalg.norm(near, axis=2)
        hues = (near / (sizes[..., None] + 1))[np.arange(len(xs)), sizes.argmax(axis=1)]
        hues = hues[sizes.max(axis=1) > INK]
        unlike = np.linalg.norm(hues[:, None] - hues, axis=2) > 0.4
        shares.append(unlike.mean(axis=1).min() if len(hues) else 0)
    return float(np.mean(shares or [0]))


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
