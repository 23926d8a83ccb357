"""Joins the pieces of a data line that tracing left apart."""

from functools import reduce
from itertools import pairwise

import numpy as np

from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.traces import Trace, continued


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
