"""Reads box plots."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from unchart_pipeline.detect.record import Text, sure_marks
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.appearance import fill_in, lab
from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.axes.categories import Category, name_categories
from unchart_pipeline.extract.axes.grid import hill, window
from unchart_pipeline.extract.axes.reading import read_axis
from unchart_pipeline.extract.axes.scales import Scale
from unchart_pipeline.extract.bars.bodies import find_bodies
from unchart_pipeline.extract.bars.edges import profile
from unchart_pipeline.extract.bars.grouping import side_by_side
from unchart_pipeline.extract.bars.series import name_series
from unchart_pipeline.extract.bars.whiskers import whisker_end
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.layout.spacing import apart_at
from unchart_pipeline.extract.lines.rows import numbered
from unchart_pipeline.extract.outcome import (
    Outcome,
    doubt_of_rows,
    doubt_of_texts,
    illegible,
    measure,
    repeated,
)
from unchart_pipeline.extract.peaks import find_peaks
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.result import Row

MEDIAN_CONTRAST = 25.0  # RGB distance from the box's fill
PART = re.compile(r"median|mean\b|outliers?$|25 ?%", re.IGNORECASE)
"""A legend with such an entry explains the parts of a box, and names no series."""
COARSEST = 0.012  # of a box's values; a table less certain than this is not published unseen


class _Five(NamedTuple):
    places: list[float]
    """The whiskers' ends, the box's edges and its median, in order."""
    shown: bool
    caps: list[bool]


def read(panel: Panel) -> Outcome:
    chart = panel.empty_chart("box")
    dimension = _value_dimension(panel)
    axis, categories = panel.axis(dimension), panel.axis(1 - dimension)
    if not axis.scale:
        return Outcome(chart, (axis.doubt(Code.NO_SCALE),) if numbered(axis) > 2 else ())
    if any(PART.match(key.text.text) for key in panel.keys):
        panel = replace(panel, keys=())
    if dimension:
        panel = _with_labels_apart(panel)
        categories = panel.x
    bodies = find_bodies(panel, dimension)
    if not bodies:
        return Outcome(chart, (Doubt(Code.NO_MARKS, ("boxes",)),))
    spans = [body.box.span(1 - dimension) for body in bodies]
    fills = [fill_in(panel.picture, body.box, body.look) for body in bodies]
    groups = side_by_side(categories, spans, fills, len(panel.keys))
    keys = panel.keys if len(groups) < len(bodies) else ()
    series, doubts = name_series(panel, [[fills[i] for i in group] for group in groups], keys)
    labels, more, spare = name_categories(
        panel, categories, [(spans[g[0]][0], spans[g[-1]][1]) for g in groups]
    )
    if (
        not dimension
        and not categories.labels
        and (over := _names_over(panel, [bodies[g[0]].box for g in groups]))
    ):
        labels, more = [Category(text.text) for text in over], illegible(over)
    doubts += (
        more
        + list(axis.doubts)
        + doubt_of_texts(Code.UNUSED_LABEL, (categories.labels[i] for i in spare))
    )
    rows, fives = [], [_five_places(panel, body.box, dimension) for body in bodies]
    capped = any(any(five.caps) for five in fives)  # some programs draw no caps at all
    for group, category, names in zip(groups, labels, series, strict=True):
        for i, name in zip(group, names, strict=True):
            places, shown, caps = fives[i]
            low, q1, median, q3, high = sorted(
                _value_at(panel, axis, axis.scale, place) for place in places
            )
            rows.append(
                Row(
                    series=name, label=category.label, group=category.group, value=median,
                    min=low, q1=q1, median=median, q3=q3, max=high,
                    unit=axis.symbol,
                    uncertainty=measure(axis.scale, places[2], panel.found.pixel)[1],
                    box=bodies[i].box.with_span(dimension, places[0], places[-1]),
                )
            )  # fmt: skip
            if not shown or (capped and not all(caps)):
                doubts += doubt_of_rows(Code.VAGUE_BOX, rows[-1:])
    chart = replace(chart, orientation="vertical" if dimension else "horizontal", rows=tuple(rows))
    if any(row.uncertainty > COARSEST * max(abs(row.q1 or 0), abs(row.q3 or 0)) for row in rows):
        doubts.append(Doubt(Code.TOO_SMALL))
    return Outcome(chart, (*doubts, *repeated(rows)))


def _with_labels_apart(panel: Panel) -> Panel:
    """Close labels are seen as one, which then lies under several boxes."""
    xs = np.sort([mark.box.centre[0] for mark in sure_marks(panel.found.boxes)])
    middles = xs[np.diff(xs, prepend=-np.inf) > panel.text_height].tolist()
    labels = apart_at(panel.x.labels, middles)
    if panel.keys or not len(panel.x.labels) < len(labels) <= len(middles):
        return panel
    axis = read_axis(panel.picture, panel.plot, labels, 0)
    return replace(panel, x=replace(axis, title=panel.x.title))


def _value_dimension(panel: Panel) -> int:
    """Where both axes are numbered, the boxes tell: they are equally wide."""
    sure = [mark.box for mark in panel.found.boxes if mark.confidence > 0.8]
    sizes = [(b.width, b.height) for b in sure if b.area > 0.15 * max(own.area for own in sure)]
    if panel.x.scale and panel.y.scale and len(sizes) > 2:
        return int(np.argmax(np.percentile(np.abs(sizes - np.median(sizes, axis=0)), 60, axis=0)))
    return int(bool(panel.y.scale) and (numbered(panel.y) > 2 or not panel.x.scale))


def _names_over(panel: Panel, boxes: Sequence[Box]) -> list[Text]:
    """The text just over each lying box and its whiskers, if they all have one."""
    texts = panel.texts("other", "series_label", "title")
    over = [[t for t in texts if 0 < box.top - t.box.centre[1] < 2.5 * t.height] for box in boxes]
    return [own[0] for own in over] if len(boxes) > 1 and all(len(own) == 1 for own in over) else []


def _value_at(panel: Panel, axis: Axis, scale: Scale, place: float) -> float:
    """A lone box often stands over an axis that is labelled with just its five numbers."""
    if len(axis.labels) == 5 and np.ptp(np.diff(axis.positions)) > panel.text_height:
        for label, value in zip(axis.labels, axis.values, strict=True):
            if (
                value is not None
                and abs(label.box.centre[axis.dimension] - place) < label.height / 2
            ):
                return value
    return measure(scale, place, panel.found.pixel)[0]


def _five_places(panel: Panel, body: Box, dimension: int) -> _Five:
    low, high = body.span(dimension)
    middle = body.centre[1 - dimension]
    ends = [
        whisker_end(
            panel,
            (middle, edge) if dimension else (edge, middle),
            dimension,
            way,
            body.size(1 - dimension),
        )
        for edge, way in ((low, -1), (high, 1))
    ]
    median = _median(panel, body, dimension)
    places = [
        ends[0].position if ends[0] else low,
        low,
        median or _heavier_edge(panel, body, dimension),
        high,
        ends[1].position if ends[1] else high,
    ]
    return _Five(places, median is not None and all(ends), [e.capped for e in ends if e])


def _heavier_edge(panel: Panel, body: Box, dimension: int) -> float:
    """A median that does not show lies on an edge of the box, which it makes bolder."""
    if body.size(dimension) < 5 * panel.found.pixel:
        return body.centre[dimension]

    def boldness(edge: float) -> float:
        near = body.with_span(dimension, edge - 3 * panel.found.pixel, edge + 3 * panel.found.pixel)
        return float(
            np.linalg.norm(
                lab(profile(panel.picture, near, dimension)[0]) - panel.paper, axis=1
            ).sum()
        )

    return max(body.span(dimension), key=boldness)


def _median(panel: Panel, body: Box, dimension: int) -> float | None:
    """The step between a box's two fills, the line across it, or else the mark in its middle."""
    pixel = panel.found.pixel
    low, high = body.span(dimension)
    colours, first = profile(panel.picture, body.with_span(dimension, low - 2, high + 2), dimension)
    if len(colours) < 7:
        return None
    margin = round(2 * pixel) + 2
    if step := _step_between_fills(colours[margin:-margin]):
        return first + margin + step
    contrast = np.linalg.norm(colours - np.median(colours[2:-2], axis=0), axis=1)
    peaks = find_peaks(contrast, prominence=MEDIAN_CONTRAST, widest=int(8 * pixel))
    inside = (
        np.abs(first + 0.5 + np.arange(len(colours)) - body.centre[dimension])
        < (high - low) / 2 - 1.4 * pixel
    )
    inner = [i for i in peaks if inside[i]]
    hills = [hill(contrast, int(i), round(4 * pixel) + 1, 0.4) for i in inner]
    if hills := [own for own in hills if min(own) > 2 and max(own) < len(colours) - 3] or hills:
        best = max(hills, key=lambda own: contrast[own] @ inside[own])
        return float(first + 0.5 + np.average(best, weights=contrast[best]))
    return _mark_in(panel, body, dimension) if panel.texts("legend_entry") else None


def _step_between_fills(colours: Floats) -> float | None:
    """How many rows have the first of two even fills."""
    if len(colours) < 6 or np.linalg.norm(colours[1] - colours[-2]) < MEDIAN_CONTRAST:
        return None
    apart = np.linalg.norm(colours[:, None] - colours[[1, -2]], axis=2) < MEDIAN_CONTRAST / 2
    first, second = apart.sum(axis=0)
    even = min(first, second) >= 3 and first + second > 0.75 * len(colours)
    in_turn = min(apart[:first, 0].mean(), apart[-second:, 1].mean()) > 0.5  # unlike grid lines
    return float(first + (len(colours) - first - second) / 2) if even and in_turn else None


def _mark_in(panel: Panel, body: Box, dimension: int) -> float | None:
    inside = body.grown(-2.5 * panel.found.pixel)
    pixels, left, top = window(panel.picture, inside)
    if min(pixels.shape[:2]) < 3:
        return None
    inked = np.abs(pixels - np.median(pixels, axis=(0, 1))).max(axis=2) > 2 * MEDIAN_CONTRAST
    rows = np.flatnonzero(inked.any(axis=dimension))
    small = len(rows) and np.ptp(rows) < 1.5 * panel.text_height
    return float((left, top)[dimension] + (rows[0] + rows[-1] + 1) / 2) if small else None
