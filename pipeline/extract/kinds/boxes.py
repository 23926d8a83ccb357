"""Reads box plots."""

from dataclasses import replace

import cv2
import numpy as np

from pipeline.detect.record import Mark
from pipeline.extract.appearance import fill_in
from pipeline.extract.categories import name_categories
from pipeline.extract.columns import EDGE_REACH, SLIVER, usual_width
from pipeline.extract.edges import edge_near, profile
from pipeline.extract.grouping import side_by_side
from pipeline.extract.outcome import Outcome, doubt_if, measure, repeated
from pipeline.extract.panels import Panel
from pipeline.extract.plotted import numbered
from pipeline.extract.series import name_series
from pipeline.extract.units import unit_of
from pipeline.extract.whiskers import whisker_end
from pipeline.geometry import Box
from pipeline.result import Chart, Row

MEDIAN_CONTRAST = 25.0  # RGB distance from the box's fill


def read(panel: Panel) -> Outcome:
    chart = Chart(kind="box", title=panel.title, x_title=panel.x.title, y_title=panel.y.title)
    dimension = int(bool(panel.y.scale) and (numbered(panel.y) > 2 or not panel.x.scale))
    axis, categories = panel.axis(dimension), panel.axis(1 - dimension)
    if not axis.scale:
        return Outcome(
            chart, ("The scale of the value axis could not be read.",) if numbered(axis) > 2 else ()
        )
    bodies = _bodies(panel, dimension)
    if not bodies:
        return Outcome(chart, ("No boxes were found.",))
    spans = [body.box.span(1 - dimension) for body in bodies]
    fills = [fill_in(panel.picture, body.box, body.look) for body in bodies]
    groups = side_by_side(categories, spans, fills, len(panel.keys))
    keys = panel.keys if len(groups) < len(bodies) else ()
    series, doubts = name_series(panel, [[fills[i] for i in group] for group in groups], keys)
    labels, more, spare = name_categories(
        panel, categories, [(spans[g[0]][0], spans[g[-1]][1]) for g in groups]
    )
    doubts += (
        more
        + list(axis.doubts)
        + doubt_if((categories.labels[i].text for i in spare), "No box was found for {}.")
    )
    rows = []
    for group, category, names in zip(groups, labels, series, strict=True):
        for i, name in zip(group, names, strict=True):
            places, complete = _five_places(panel, bodies[i].box, dimension)
            low, q1, median, q3, high = sorted(
                measure(axis.scale, place, panel.found.pixel)[0] for place in places
            )
            rows.append(
                Row(
                    series=name, label=category.label, group=category.group, value=median,
                    min=low, q1=q1, median=median, q3=q3, max=high,
                    unit=unit_of(axis.symbol, axis.title, panel.title),
                    uncertainty=measure(axis.scale, places[2], panel.found.pixel)[1],
                    box=bodies[i].box.with_span(dimension, places[0], places[-1]),
                )
            )  # fmt: skip
            if not complete:
                doubts.append(
                    f'The median or a whisker of "{category.label or "the box"}" was not found.'
                )
    chart = replace(chart, orientation="vertical" if dimension else "horizontal", rows=tuple(rows))
    return Outcome(chart, (*doubts, *repeated(rows)))


def _bodies(panel: Panel, dimension: int) -> list[Mark]:
    """One rectangle for each box. The network may part its halves, or take them for bars."""
    across, marks = 1 - dimension, panel.found.boxes + panel.found.bars
    bodies: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: -mark.box.area):
        for i, body in enumerate(bodies):
            if body.box.overlap(mark.box, across) > 0.5 * mark.box.size(across):
                if body.box.gap(mark.box) < 4 * panel.found.pixel:
                    bodies[i] = replace(body, box=Box.union([body.box, mark.box]))
                break
        else:
            bodies.append(mark)
    width = usual_width([body.box for body in bodies], dimension) if bodies else 0
    return sorted(
        (b for b in bodies if b.box.size(across) > SLIVER * width), key=lambda b: b.box[across]
    )


def _five_places(panel: Panel, body: Box, dimension: int) -> tuple[list[float], bool]:
    """The whiskers' ends, the box's edges and its median in order, and whether all showed."""
    pixel = panel.found.pixel
    low, high = (
        edge_near(panel.picture, body, dimension, edge, EDGE_REACH * pixel) or edge
        for edge in body.span(dimension)
    )
    stencil, middle = panel.found.stencil("whisker"), body.centre[1 - dimension]
    ends = [
        whisker_end(panel, stencil, (middle, edge) if dimension else (edge, middle), dimension, way)
        for edge, way in ((low, -1), (high, 1))
    ]
    median = _median(panel, body.with_span(dimension, low, high), dimension)
    return [ends[0] or low, low, median or (low + high) / 2, high, ends[1] or high], None not in (
        *ends,
        median,
    )


def _median(panel: Panel, body: Box, dimension: int) -> float | None:
    """The line across the box that stands out most, the more so where the network marked it."""
    pixel = panel.found.pixel
    colours, first = profile(panel.picture, body, dimension)
    if len(colours) < 5:
        return None
    contrast = np.linalg.norm(colours - np.median(colours, axis=0), axis=1)
    rim = np.flatnonzero(np.diff(contrast) > 0), np.flatnonzero(np.diff(contrast) < 0)
    inner = slice(
        max(rim[0][0] + 1 if len(rim[0]) else 0, 2),
        min(rim[1][-1] + 1 if len(rim[1]) else 0, len(colours) - 2),
    )
    stencil = cv2.dilate(panel.found.stencil("cut"), np.ones((3, 3)))
    rows = stencil if dimension else stencil.T
    places = np.clip(
        ((first + 0.5 + np.arange(len(colours))) / pixel).astype(int), 0, len(rows) - 1
    )
    marked = rows[places, int(body.centre[1 - dimension] / pixel) % rows.shape[1]]
    merit = (contrast * (1 + marked))[inner]
    if not len(merit) or merit.max() < MEDIAN_CONTRAST:
        return float(first + 0.5 + np.flatnonzero(marked).mean()) if marked.any() else None
    near = np.flatnonzero(
        (merit > 0.6 * merit.max()) & (np.abs(np.arange(len(merit)) - merit.argmax()) < 4 * pixel)
    )
    return float(first + inner.start + 0.5 + np.average(near, weights=merit[near]))
