"""Draws the lines back over what the network saw: each must account for the other."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.traces import (
    UNLIKE,
    Trace,
)
from unchart_pipeline.extract.lines.vertices import ON_LINE, SURE_MARKER
from unchart_pipeline.geometry import Box, Floats

LOOSE = 0.04  # share of the ink that may belong to no line
ARROW = 0.25  # of the plot's width


def _is_an_arrow(panel: Panel, strand: Trace, lines: Sequence[Trace]) -> bool:
    """Short, and in a colour that no line has."""
    return strand.length < ARROW * panel.plot.width and all(
        np.linalg.norm(strand.ink.colour - line.ink.colour) > UNLIKE for line in lines
    )


def unexplained(
    panel: Panel, lines: Sequence[Trace], strands: Sequence[Trace], on_grid: Sequence[Trace]
) -> list[Doubt]:
    """`on_grid` are lines as they were traced on along an axis or a grid line."""
    pixel, doubts = panel.found.pixel, []

    def gaps(points: Floats) -> Floats:
        drawn = [*lines, *on_grid]
        return np.asarray(np.min([line.distance_to(points) for line in drawn], axis=0) / pixel)

    total = sum(strand.length for strand in strands)
    loose = sum(
        s.length * (gaps(s.points[:: 1 + len(s.points) // 12]) > 1.3 * ON_LINE).mean()
        for s in strands
        if s.length > 10 * pixel and not _is_an_arrow(panel, s, lines)
    )
    if loose > LOOSE * total:
        doubts.append(Doubt(Code.LOOSE_LINE, size=loose / (LOOSE * total)))
    sure = np.array([m.box.centre for m in panel.found.markers if m.confidence > SURE_MARKER])
    if len(sure) and len(off := sure[gaps(sure) > 2 * ON_LINE]):
        doubts.append(Doubt(Code.LOOSE_MARKERS, (), len(off), Box.around(off).grown(5 * pixel)))
    gap = max(np.diff(line.points[:, 0]).max() for line in lines) / (3 * panel.text_height)
    if gap > 1:
        doubts.append(Doubt(Code.BROKEN_LINE, size=gap))
    return doubts
