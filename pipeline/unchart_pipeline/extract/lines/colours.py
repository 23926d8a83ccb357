"""Traces one line for each colour in the picture itself, as the best path from left to right.

It needs no word from the network, so it holds where lines are jagged, close together or faint.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.detect.strands import with_tips
from unchart_pipeline.extract.appearance import (
    Appearance,
    delta_e,
    ink_with,
    lab_of_ink,
    sampled_grid,
)
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.leftovers import INK, among_inks, inks_in, lettering
from unchart_pipeline.extract.lines.names import key_inks
from unchart_pipeline.extract.lines.traces import Trace, inked_strands
from unchart_pipeline.geometry import Floats

Mask = NDArray[np.bool_]

# Lengths are in segmenter pixels.
OWN_COLOUR = 16  # how far apart, in CIELAB, the inks of two series must be
LEAST_TRACED = 0.2  # of the plot's width, for a colour that no key has
MAX_COLOURS = 10
RULE = 0.3  # of the plot; a level or upright stroke this long needs the network's word
UNSEEN = 0.45  # the worth of ink where the network sees no line
STEEP = 0.5  # the worth of each further pixel in a column
SKIP, JUMP = 0.2, 0.4  # the cost of a pixel without ink, across and up or down
MAX_RUNS = 4000
LOOK_BACK = 500  # runs
HIDDEN = 8  # a longer gap may be where another line covers this one


def lines_by_colour(panel: Panel) -> list[Trace]:
    pixel = panel.found.pixel
    inks, corner = inks_in(panel, panel.plot.grown(panel.text_height / 2))
    xs, ys = (np.arange(inks.shape[1 - d]) + corner[d] / pixel + 0.5 for d in (0, 1))
    seen = sampled_grid(panel.found.stencil("line", grown=1), xs, ys) > 0
    cores = _cores(panel, inks, corner, seen)
    colours = _colours(panel, inks[cores])
    if not colours:
        return []
    owners = np.full(cores.shape, -1)
    owners[cores] = owners_of(inks[cores], np.array(colours))
    paths = [_best_path(owners == i, seen) for i in range(len(colours))]
    lines = [
        Trace(path * pixel + corner, ink_with(colour + panel.paper))
        for path, colour in zip(paths, colours, strict=True)
        if len(path) > 8 and np.ptp(path[:, 0]) * pixel > LEAST_TRACED * panel.plot.width / 2
    ]
    return [_through_covers(line, lines, pixel) for line in lines]


def _cores(panel: Panel, inks: Floats, corner: Floats, seen: Mask) -> Mask:
    """The middles of strokes, whose colour is least diluted, less rules, texts and fills."""
    contrast = delta_e(inks)
    across = (cv2.dilate(contrast, np.ones(shape)) for shape in ((3, 1), (1, 3)))
    ink = (contrast > 0.6 * INK).astype(np.uint8)
    other = np.zeros_like(ink)
    rules = np.maximum(np.multiply(RULE, ink.shape).astype(int), 1)
    for shape in ((rules[0], 1), (1, rules[1]), (9, 9)):
        other |= cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape)).astype(np.uint8)
    for box in lettering(panel):
        window(other, among_inks(box, corner, panel.found.pixel))[0][:] = 1
    for key in panel.keys:
        box = among_inks(key.swatch.box.grown(3), corner, panel.found.pixel)
        window(ink, box)[0][:] = 0
    return np.asarray((ink > 0) & (contrast > 0.8 * np.minimum(*across)) & (seen | (other == 0)))


def _colours(panel: Panel, cores: Floats) -> list[Floats]:
    """As they differ from the paper: the keys', or else the strands', or else the commonest."""
    if len(panel.keys) > 1:
        keyed: list[Floats] = [lab_of_ink(ink) - panel.paper for ink in key_inks(panel)]
        apart = np.linalg.norm(np.array(keyed)[:, None] - keyed, axis=2) > OWN_COLOUR / 2
        return keyed if apart.sum() == len(keyed) * (len(keyed) - 1) else []
    strands = inked_strands(panel)
    found = np.array([lab_of_ink(strand.ink) - panel.paper for strand in strands]).reshape(-1, 3)
    lengths = np.array([strand.length for strand in strands]) / panel.plot.width
    colours: list[Floats] = []
    alike = np.linalg.norm(found[:, None] - found, axis=2) < OWN_COLOUR
    while len(colours) < MAX_COLOURS and (alike @ lengths).max(initial=0) > LEAST_TRACED:
        own = alike[(alike @ lengths).argmax()]
        colours.append(np.average(found[own], axis=0, weights=lengths[own]))
        lengths = lengths * (owners_of(found, np.array(colours)) < 0) * ~own
    if colours or len(cores) < 50:
        return colours
    strength = np.linalg.norm(cores, axis=1)
    return [np.median(cores[strength >= np.percentile(strength, 60)], axis=0)]


def owners_of(inks: Floats, colours: Floats) -> NDArray[np.intp]:
    """For each ink the colour that it is, or is a thin coat of; -1 for none."""
    sizes = np.maximum(np.linalg.norm(colours, axis=1), 1)
    coats = inks @ colours.T / sizes**2
    off = np.sqrt(np.maximum((inks**2).sum(axis=1, keepdims=True) - (coats * sizes) ** 2, 0))
    fits = (coats > 0.4) & (coats < 1.7) & (off < 4 + 0.3 * coats * sizes)
    costs = np.where(fits, off + 0.3 * sizes * np.abs(1 - coats), np.inf)
    return np.where(fits.any(axis=1), costs.argmin(axis=1), -1)


def _best_path(mask: Mask, seen: Mask) -> Floats:
    """Through at most one run of ink in each column."""
    padded = np.pad(mask, ((1, 1), (0, 0)))
    columns, rows = np.divmod(np.flatnonzero((padded[1:] != padded[:-1]).T), len(mask) + 1)
    xs, tops, bottoms = columns[::2], rows[::2], rows[1::2]
    if not 0 < len(xs) <= MAX_RUNS:
        return np.zeros((0, 2))
    worth = np.where(seen[(tops + bottoms) // 2, xs], 1, UNSEEN)
    gains = worth * (1 + STEEP * np.maximum(bottoms - tops - 2, 0))
    totals, before = gains.copy(), np.full(len(xs), -1)
    for i, end in enumerate(np.searchsorted(xs, xs).tolist()):
        if not end:
            continue
        near = slice(max(end - LOOK_BACK, 0), end)
        jumps = np.maximum(np.maximum(tops[near] - bottoms[i], tops[i] - bottoms[near]), 0)
        arriving = totals[near] - SKIP * (xs[i] - xs[near] - 1) - JUMP * jumps
        if arriving[best := int(arriving.argmax())] > 0:
            totals[i], before[i] = gains[i] + arriving[best], near.start + best
    path = [int(totals.argmax())]
    while before[path[-1]] >= 0:
        path.append(int(before[path[-1]]))
    xs, tops, bottoms = (side[path[::-1]] for side in (xs, tops, bottoms))
    half = np.percentile(bottoms - tops, 25) / 2
    return np.column_stack([xs + 0.5, with_tips((tops + bottoms) / 2, tops + half, bottoms - half)])


def _through_covers(line: Trace, lines: Sequence[Trace], pixel: float) -> Trace:
    """Where a line vanishes on another and comes out of it again, it ran beneath."""
    parts = [line.points]
    for i in np.flatnonzero(np.diff(line.points[:, 0]) > HIDDEN * pixel):
        ends = line.points[i : i + 2]
        for other in lines:
            if other is not line and other.distance_to(ends).max() < 4 * pixel:
                xs = other.points[:, 0]
                parts.append(other.points[(xs > ends[0, 0]) & (xs < ends[1, 0])])
                break
    points = np.concatenate(parts)
    return Trace(points[np.argsort(points[:, 0], kind="stable")], Appearance(line.ink.colour))
