"""Finds a histogram's smallest bins, which the network misses, in the empty places of its row."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.extract.bars.columns import Column, Segment
from unchart_pipeline.extract.bars.edges import profile
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box

LONGEST = 8  # segmenter pixels; the network finds longer bars
IN_STEP = 0.25  # of a bin, by which bins may be out of their row
CHANGE = 30  # levels of 255 from an empty place
MAX_PLACES = 400


def with_small_bins(panel: Panel, columns: Sequence[Column], baseline: float) -> list[Column]:
    """For upright bins."""
    middles = np.array([column.middle for column in columns])
    steps = np.cumsum([0, *np.round(np.diff(middles) / np.median(np.diff(middles)))])
    width, first = np.polyfit(steps, middles, 1)
    if np.abs(first + width * steps - middles).max() > IN_STEP * width:
        return list(columns)
    low, high = (np.array(panel.plot.span(0)) - first) / width
    empty = [first + width * n for n in range(round(low) + 1, round(high)) if n not in steps]
    top, pixel = baseline - LONGEST * panel.found.pixel, panel.found.pixel
    if not 3 <= len(empty) <= MAX_PLACES or top < 0:
        return list(columns)
    strips = [
        profile(panel.picture, Box(x - width / 3, top, x + width / 3, baseline), 1) for x in empty
    ]
    if len({len(colours) for colours, _ in strips}) > 1:
        return list(columns)
    colours = np.array([colours for colours, _ in strips])
    bare = colours[np.argsort(np.abs(colours - colours[:, :1]).sum(axis=(1, 2)))[len(empty) // 8]]
    changed = np.abs(colours - bare).max(axis=2) > CHANGE
    found, fill = list(columns), columns[0].segments[0].fill
    for x, own in zip(empty, changed, strict=True):
        end = strips[0][1] + int(own.argmax()) + 0.5
        if own.any() and not own[0] and baseline - end > 0.5 * pixel:
            segment = Segment(baseline, end, fill, sharp=False)
            found.append(Column((x - width / 2, x + width / 2), (segment,)))
    return sorted(found, key=lambda column: column.middle)
