"""Tells what only looks like data: dashes taken for markers, and the edges of shaded bands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise

import numpy as np

from unchart_pipeline.detect.record import Strand
from unchart_pipeline.extract.appearance import distances, lab, sampled, typical
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.legends import Key
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.markers import marker_inks
from unchart_pipeline.extract.lines.traces import UNLIKE, Trace

SWELLING = 1.45  # times a line's thickness, from which a key shows a marker
ASIDE = 4.0  # segmenter pixels from a line's middle to what lies beside it
RIDGE = 0.45  # of the step between a line's two sides, by which it must differ from both
DOT_PITCH = 3.5  # times a dotted line's thickness, at most
LEAST_DOTS, MAX_DOTS = 10, 500


def without_dots(panel: Panel) -> Panel:
    """Where no key has a marker, those that are no thicker than the keys are dots and dashes."""
    widths = [_plain_thickness(panel, key) for key in panel.keys]
    if len(widths) < 2 or not all(widths) or not panel.found.markers:
        return panel
    turns = np.linspace(0, np.pi, 8, endpoint=False)
    reach = 0.5 * SWELLING * max(widths) + 0.5 * panel.found.pixel
    ways = reach * np.column_stack([np.cos(turns), np.sin(turns)])
    centres = np.array([marker.box.centre for marker in panel.found.markers])[:, None]
    inked = [
        np.linalg.norm(lab(sampled(panel.picture, centres + side * ways)) - panel.paper, axis=2)
        > 20
        for side in (-1, 1)
    ]
    if np.mean((inked[0] & inked[1]).mean(axis=1) > 0.7) > 0.4:
        return panel
    strands = (*panel.found.strands, *_dotted_strands(panel, DOT_PITCH * max(widths)))
    return replace(panel, found=replace(panel.found, markers=(), strands=strands))


def _dotted_strands(panel: Panel, pitch: float) -> Iterator[Strand]:
    """Rows of alike dots, no further apart than the pitch, that the network saw no line under."""
    pixel, lines = panel.found.pixel, panel.found.stencil("line")
    dots = np.array([marker.box.centre for marker in panel.found.markers])
    inks, rows = marker_inks(panel), list[list[int]]()
    for i in np.argsort(dots[:, 0]).tolist():
        alike = [row for row in rows if inks[i].distance(inks[row[-1]]) < UNLIKE]
        gaps = [np.linalg.norm(dots[i] - dots[row[-1]]) for row in alike]
        if min(gaps, default=np.inf) < pitch:
            alike[int(np.argmin(gaps))].append(i)
        else:
            rows.append([i])
    for row in (row for row in rows if len(row) > 2):
        points = np.concatenate([np.linspace(a, b, 4, False) for a, b in pairwise(dots[row])])
        if sampled(lines, points / pixel).mean() < 0.5:
            look = np.mean([panel.found.markers[i].look for i in row], axis=0)
            yield Strand(tuple(map(tuple, [*points, dots[row[-1]]])), tuple(look))


def without_dotted_lines(panel: Panel) -> Panel:
    """Among scattered points, a close, even and straight row in an ink of its own is a line."""
    markers = panel.found.markers
    if not LEAST_DOTS < len(markers) < MAX_DOTS or len(panel.keys) > 1:
        return panel
    centres = np.array([marker.box.centre for marker in markers])
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2)
    pairs = centres[np.argsort(gaps, axis=1)[:, 1:3]]
    in_row = np.linalg.norm(pairs.mean(axis=1) - centres, axis=1) < 2 * panel.found.pixel
    in_row &= np.sort(gaps, axis=1)[:, 2] < 2 * panel.text_height
    if in_row.sum() < LEAST_DOTS:
        return panel
    inks = marker_inks(panel)
    dotted = distances([typical(list(compress(inks, in_row)))], inks)[0] < UNLIKE
    if in_row[dotted].sum() <= 0.7 * dotted.sum() or (~dotted).sum() < 4:
        return panel
    return replace(panel, found=replace(panel.found, markers=tuple(compress(markers, ~dotted))))


def _plain_thickness(panel: Panel, key: Key) -> float:
    """That of a key's line, or 0 where it has a marker or is no line."""
    box = key.swatch.box
    pixels = window(panel.picture, box.with_span(1, *key.swatch.box.grown(2).span(1)))[0]
    if box.width < 1.3 * key.text.height or not pixels.size:
        return 0
    contrast = np.linalg.norm(lab(pixels) - np.median(lab(pixels[[0, -1]]), axis=(0, 1)), axis=2)
    rows = np.flatnonzero((contrast > 0.4 * contrast.max()).any(axis=1))
    heights = (contrast > 0.4 * contrast.max()).sum(axis=0)
    if not len(rows):
        return 0
    line, extent = np.percentile(heights[heights > 0], 40), np.ptp(rows) + 1
    return float(line) if extent <= SWELLING * line + 1 and line < 0.6 * key.text.height else 0


def without_edges(panel: Panel, strands: Sequence[Trace]) -> list[Trace]:
    """A stroke stands out from both its sides. The edge of a band is only a step between them."""
    kept = [strand for strand in strands if not _is_edge(panel, strand)]
    long = sum(strand.length for strand in kept) > 0.5 * panel.plot.width
    return kept if long else list(strands)


def _is_edge(panel: Panel, strand: Trace) -> bool:
    if len(strand.points) < 12:
        return False
    points = strand.points[:: 1 + len(strand.points) // 40]
    way = np.gradient(points, axis=0)
    across = way[:, ::-1] * (1, -1) / np.maximum(np.linalg.norm(way, axis=1, keepdims=True), 1e-9)
    offsets = np.array([-ASIDE, -1, 0, 1, ASIDE])[:, None] * panel.found.pixel
    colours = lab(sampled(panel.picture, points[:, None] + across[:, None] * offsets))
    first, *middle, last = np.moveaxis(colours, 1, 0)
    step = np.linalg.norm(first - last, axis=1)
    detour = np.max(
        [np.linalg.norm(m - first, axis=1) + np.linalg.norm(m - last, axis=1) for m in middle],
        axis=0,
    )
    return bool(np.mean((step > 8) & (detour < (1 + RIDGE) * step)) > 0.75)
