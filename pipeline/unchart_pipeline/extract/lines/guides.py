"""Tells guides from data: the dashed lines that lead from an axis to a point."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import uniform_filter1d

from unchart_pipeline.extract.appearance import lab, sampled
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.dashes import dashes
from unchart_pipeline.extract.lines.traces import Trace, corners
from unchart_pipeline.geometry import Box, Floats

LEVEL = 3.0  # segmenter pixels by which a guide may stray
LEAST_DASHES = 3
MOST_INK = 0.88  # of a dashed line's length


def is_guide(panel: Panel, line: Trace) -> bool:
    """A level or upright line that is dashed, or that is bare and crosses a plot with markers.
    With a legend, it may be a series."""
    (left, top), (right, bottom) = np.percentile(line.points, (3, 97), axis=0)
    if panel.keys or min(right - left, bottom - top) > LEVEL * panel.found.pixel:
        return False
    centres = np.array([marker.box.centre for marker in panel.found.markers]).reshape(-1, 2)
    if len(centres) > 3 and right - left > 0.92 * panel.plot.width:
        return bool((np.abs(centres[:, 1] - top) < LEVEL * panel.found.pixel).mean() < 0.25)
    share, period = dashes(panel, line.points)
    return share < MOST_INK and 0 < period < line.length / LEAST_DASHES


def is_an_edge(panel: Panel, points: Floats) -> bool:
    """Whether a fill lies on one side only, all along, and has a text in it: a speech bubble."""
    box = Box.around(points).grown(3 * panel.text_height)
    if len(points) < 6 or not any(t.box.gap(box) == 0 for t in panel.texts("other") if t.lines):
        return False
    way = uniform_filter1d(np.gradient(points, axis=0), 7, axis=0)
    across = way[:, ::-1] * (1, -1) / np.maximum(np.linalg.norm(way, axis=1, keepdims=True), 1e-9)
    left, right = (
        lab(sampled(panel.picture, points + side * across * panel.found.pixel)) for side in (-5, 5)
    )
    return bool((np.linalg.norm(left - right, axis=1) > 9).mean() > 0.6)


def parted_from_guides(panel: Panel, strands: Sequence[Trace]) -> tuple[list[Trace], list[Trace]]:
    """The other strands, and the level guides, each joined into one line."""
    guides = [strand for strand in strands if is_guide(panel, strand)]
    slack, rows = LEVEL * panel.found.pixel, list[list[Trace]]()
    for guide in guides:
        if np.ptp(guide.points[:, 0]) > np.ptp(guide.points[:, 1]) and not any(
            _on_row(guide, row[0], slack) for row in rows
        ):
            rows.append([guide])
    others = []
    for strand in strands:
        row = next((row for row in rows if _on_row(strand, row[0], slack)), None)
        if row and (
            any(strand is guide for guide in guides)
            or (strand.ink.distance(row[0].ink) < 1 and dashes(panel, strand.points)[0] < 0.97)
        ):
            row.append(strand)
        elif all(strand is not guide for guide in guides):
            others.append(strand)
    return others, [_level_line(row) for row in rows]


def _on_row(strand: Trace, guide: Trace, slack: float) -> bool:
    return bool(np.abs(strand.points[:, 1] - np.median(guide.points[:, 1])).max() <= slack)


def _level_line(row: Sequence[Trace]) -> Trace:
    xs = np.concatenate([strand.points[:, 0] for strand in row])
    places = np.linspace(xs.min(), xs.max(), 50)
    return Trace(np.column_stack([places, np.full(50, np.median(row[0].points[:, 1]))]), row[0].ink)


def _is_straight(line: Trace, slack: float) -> bool:
    """Where others cross it, a trace may stray."""
    chord = Trace(line.points[[0, -1]], line.ink)
    return bool(np.percentile(chord.distance_to(line.points), 88) < 0.8 * slack)


def is_no_series(panel: Panel, lines: Sequence[Trace], index: int) -> bool:
    """For a line without a name: whether it is an edge, a rule, or another line's double or fit."""
    line, slack = lines[index], LEVEL * panel.found.pixel
    edges = np.abs(line.points[:, 1:] - panel.plot.span(1))
    longer = (other for other in lines if other.length > line.length)
    if any(np.percentile(other.distance_to(line.points[::5]), 90) < slack for other in longer):
        return True
    if len(lines) < 2 or not _is_straight(line, slack):
        return False
    if (np.percentile(edges, 90, axis=0) < 3 * slack).any():
        return True
    across, rise = np.ptp(line.points, axis=0)
    if (
        rise < slack
        and across
        > max(np.ptp(other.points[:, 0]) for other in lines if other is not line) + 4 * slack
    ):
        return True  # it runs on past the data, as a mean or a limit does
    if any(np.percentile(np.abs(line.points[:, 1] - y), 85) < slack for y in panel.y.positions):
        return not all(_is_straight(other, slack) for other in lines)
    others = (other.points for other in lines if len(corners(other.points, slack)) > 4)
    misses = (points[:, 1] - np.interp(points[:, 0], *line.points.T) for points in others)
    return any(abs(miss.mean()) < 0.5 * miss.std() for miss in misses)
