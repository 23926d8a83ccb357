"""Joins the pieces of a data line that tracing left apart."""

from functools import reduce
from itertools import pairwise

import numpy as np

from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.traces import Trace, continued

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


def end_to_end(panel: Panel, lines: list[Trace]) -> list[Trace]:
    """Without names to tell them apart, pieces that only follow one another are one line. Those
    of one colour may have any gap between them, where values are missing."""
    if len(lines) < 2 or len(panel.keys) + len(panel.texts("series_label")) > 1:
        return lines
    ordered = sorted(lines, key=lambda line: line.points[0, 0])
    joined = all(
        np.abs(step := b.points[0] - a.points[-1]).max() < 2 * panel.text_height
        or (step[0] > 0 and np.linalg.norm(a.ink.colour - b.ink.colour) < 0.5)
        for a, b in pairwise(ordered)
    )
    return [reduce(continued, ordered)] if joined else lines
