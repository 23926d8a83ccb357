"""Joins the pieces of a data line that tracing left apart."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

import numpy as np

from unchart_pipeline.extract.appearance import distances
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.names import key_inks
from unchart_pipeline.extract.lines.traces import Trace, continued, polyline

NARROW = 0.05  # of the plot's width


def spikes_joined(panel: Panel, lines: list[Trace]) -> list[Trace]:
    """Tracing breaks at a narrow peak. Pieces that touch, and hardly run side by side, are one."""
    whole: list[Trace] = []
    for line in sorted(lines, key=lambda line: -np.ptp(line.points[:, 0])):
        for i, other in enumerate(whole):
            (low, high), ends = other.points[[0, -1], 0], line.points[[0, -1]]
            shared = min(high, ends[1, 0]) - max(low, ends[0, 0])
            gaps = other.distance_to(ends) / panel.text_height
            touches = (
                gaps.max() < 1
                if low < ends[0, 0] and ends[1, 0] < high
                else min(
                    gaps.min(), line.distance_to(other.points[[0, -1]]).min() / panel.text_height
                )
                < 1.5
            )
            alike = np.linalg.norm(line.ink.colour - other.ink.colour) < 1.5
            if alike and touches and shared < NARROW * panel.plot.width:
                whole[i] = Trace(continued(line, other).points, other.ink)
                break
        else:
            whole.append(line)
    return whole if len(whole) == len(lines) else spikes_joined(panel, whole)


def joined_by_key(panel: Panel, lines: Sequence[Trace]) -> list[Trace]:
    """Lines that are nearest the same key and do not run side by side are one."""
    nearest = (
        distances([line.ink for line in lines], key_inks(panel)).argmin(axis=1) if lines else []
    )
    whole: list[tuple[int, Trace]] = []
    for key, line in sorted(zip(nearest, lines, strict=True), key=lambda pair: -pair[1].length):
        for i, (other_key, other) in enumerate(whole):
            low, high = other.points[[0, -1], 0]
            shared = ((line.points[:, 0] > low) & (line.points[:, 0] < high)).mean()
            if key == other_key and shared < 0.25:
                whole[i] = key, continued(other, line)
                break
        else:
            whole.append((key, line))
    return [line for _, line in whole]


def through_the_markers(panel: Panel, lines: list[Trace]) -> list[Trace]:
    """Pieces of one colour that follow one another, with a marker at each step, are one line."""
    centres = np.array(sorted(marker.box.centre for marker in panel.found.markers)).reshape(-1, 2)
    if len(lines) < 2 or len(centres) < 6:
        return lines
    steps = np.diff(centres[:, 0])
    covered = sum(np.ptp(line.points[:, 0]) for line in lines)
    alike = all(np.linalg.norm(line.ink.colour - lines[0].ink.colour) < 1 for line in lines)
    stepped = np.mean(np.abs(steps / np.median(steps).clip(1) - 1) < 0.25) > 0.75
    if not (alike and stepped and covered < 1.15 * np.ptp(centres[:, 0])):
        return lines
    return [polyline(centres, lines[0].ink)]


def end_to_end(panel: Panel, lines: list[Trace]) -> list[Trace]:
    """Without names to tell them apart, pieces that only follow one another are one line."""
    if len(lines) < 2 or len(panel.texts("series_label")) > 1:
        return lines
    ordered = sorted(lines, key=lambda line: line.points[0, 0])
    steps = [b.points[0] - a.points[-1] for a, b in pairwise(ordered)]
    joined = np.abs(steps).max() < 2 * panel.text_height
    return [reduce(continued, ordered)] if joined else lines
