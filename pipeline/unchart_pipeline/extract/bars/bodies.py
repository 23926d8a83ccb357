"""Finds the body of each box in a box plot: the network says where, the picture how far."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.detect.record import Mark, sure_marks
from unchart_pipeline.extract.appearance import delta_e, lab
from unchart_pipeline.extract.axes.categories import label_places
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.bars.edges import edge_near
from unchart_pipeline.extract.bars.pieces import SLIVER, TOUCHING, fill_of_mark, is_blank
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box, Point

INK = 9.0  # CIELAB distance from what lies beside the box


def find_bodies(panel: Panel, dimension: int) -> list[Mark]:
    """In order along the category axis. The network may part a box's halves, take them for bars
    or miss a flat one."""
    across, marks = (
        1 - dimension,
        [m for m in panel.found.boxes + panel.found.bars if _is_walled(panel, m, dimension)],
    )
    if not marks:
        return []
    marks = _halves_joined(panel, marks, across)
    widths = np.sort([mark.box.size(across) for mark in marks])
    width = float(widths[np.searchsorted(np.cumsum(widths**2), (widths**2).sum() / 2)])
    sure, series = sure_marks(panel.found.boxes), max(len(panel.keys), 1)
    seeds: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: -mark.box.area * mark.confidence**4):
        # Where a group lacks a series, its other boxes may share the room.
        least = SLIVER / series if mark in sure else SLIVER
        wide = least * width < mark.box.size(across) < width / least
        if wide and all(seed.box.overlap(mark.box, across) < 0.3 * width for seed in seeds):
            seeds.append(mark)
    bodies = [
        replace(seed, box=_extent(panel, seed.box.span(across), dimension, seed.box) or seed.box)
        for seed in seeds
    ]
    middles = np.array([seed.box.centre[across] for seed in seeds])
    places = label_places(panel.axis(across), middles) if seeds else middles
    blank = [is_blank(panel, fill_of_mark(panel, seed)) for seed in seeds]
    if (
        not panel.keys and any(blank) and 2 < len(places) < len(seeds) < 2 * len(places)
    ):  # gaps look like boxes
        return [
            bodies[i]
            for i in dict.fromkeys(np.abs(np.sort(places)[:, None] - middles).argmin(axis=1))
        ]
    for place in places if len(places) > len(seeds) else []:
        span = (place - width / 2, place + width / 2)
        if np.abs(middles - place).min() > width and (box := _extent(panel, span, dimension, None)):
            bodies.append(replace(seeds[0], box=box))
    return sorted(bodies, key=lambda body: body.box[across])


def _halves_joined(panel: Panel, marks: Sequence[Mark], across: int) -> list[Mark]:
    """A grid line that runs through an open box, from its label, parts it."""
    reach, places = TOUCHING * panel.found.pixel, panel.axis(across).positions
    whole = []
    for mark in marks:
        low, high = mark.box.span(across)
        cut = [x for x in places if min(abs(x - low), abs(x - high)) < reach]
        half = high - low
        if cut and not panel.keys and not panel.axis(across).scale:
            whole.append(
                replace(mark, box=mark.box.with_span(across, cut[0] - half, cut[0] + half))
            )
        else:
            whole.append(mark)
    return whole


def _is_walled(panel: Panel, mark: Mark, dimension: int) -> bool:
    """A box has two sides. Bare paper near a whisker or a bracket has not."""
    reach = TOUCHING * panel.found.pixel
    sides = (
        edge_near(panel.picture, mark.box, 1 - dimension, side, reach)
        for side in mark.box.span(1 - dimension)
    )
    return mark.box.size(dimension) > reach and None not in sides


def _extent(panel: Panel, span: Point, dimension: int, seed: Box | None) -> Box | None:
    """The stretch where both sides of the span have ink: that around the seed, or the longest."""
    pixel = panel.found.pixel
    margin = round(2.5 * pixel) + 1
    strip = panel.plot.grown(2 * pixel).with_span(
        1 - dimension, span[0] - 2 * margin, span[1] + 2 * margin
    )
    pixels, left, top = window(panel.picture, strip)
    lines = pixels if dimension else pixels.transpose(1, 0, 2)
    if lines.shape[1] < 4 * margin + 3 or not len(lines):
        return None
    colours = lab(lines)
    rim = colours[:, [0, -1]]
    beside = rim[np.arange(len(rim)), delta_e(rim - panel.paper).argmin(axis=1)]
    inked = delta_e(colours - beside[:, None]) > INK
    walled = inked[:, margin : 3 * margin].any(axis=1) & inked[:, -3 * margin : -margin].any(axis=1)
    rows = np.flatnonzero(walled) + (left, top)[dimension]
    runs = [
        run for run in np.split(rows, np.flatnonzero(np.diff(rows) > 2 * pixel + 1) + 1) if len(run)
    ]
    if seed:
        runs = [run for run in runs if run[0] <= seed.centre[dimension] <= run[-1] + 1]
    if not runs:
        return None
    run = max(runs, key=len)
    box = strip.with_span(1 - dimension, *span).with_span(dimension, run[0], run[-1] + 1)
    if seed and box.size(dimension) < 0.6 * seed.size(dimension):
        return None
    inset = min(0.6 * pixel, box.size(dimension) / 2)
    guesses = (run[0] + inset, run[-1] + 1 - inset)
    if box.size(dimension) > 8 * pixel:
        low, high = (
            edge_near(panel.picture, box, dimension, guess, 1.5 * pixel) or guess
            for guess in guesses
        )
        return box.with_span(dimension, low, high)
    return box.with_span(dimension, *guesses)
