"""Counts the dots or crosses that are piled over a number line."""

import re

import cv2
import numpy as np

from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.rows import numbered
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.result import Row
from unchart_pipeline.rounding import roundest, shown

CROSS = re.compile("[Xx×]( [Xx×])*")
INK = 60  # levels of 255 from the paper
ALIKE = 0.2  # by how much the dots' widths and heights may differ


def counted_piles(panel: Panel, markers: Floats) -> tuple[Row, ...]:
    """The count at each number. Nothing where the markers do not stand in piles."""
    scale, slack = panel.x.scale, 2.5 * panel.found.pixel
    bare = all(CROSS.fullmatch(label.text) for label in panel.y.labels)
    if not (scale and bare) or numbered(panel.x) < 3:
        return ()
    centres = _dots(panel, markers)
    centres = centres[np.argsort(centres[:, 0])]
    piles = np.split(centres, np.flatnonzero(np.diff(centres[:, 0]) > slack) + 1)
    if len(centres) < 4 or np.ptp([pile[:, 1].max() for pile in piles]) > 2 * slack:
        return ()
    xs = [
        roundest(scale.value(pile[:, 0].mean()), scale.uncertainty(pile[0, 0], slack))
        for pile in piles
    ]
    return tuple(
        Row(label=shown(x), x=x, value=len(pile), box=Box.around(pile).grown(slack))
        for x, pile in zip(xs, piles, strict=True)
    )


def _dots(panel: Panel, markers: Floats) -> Floats:
    """The network takes some typed crosses for markers and some for texts. All have like blots."""
    lines = [line for text in panel.found.texts for line in text.lines or (text,)]
    seen = np.vstack([markers, *(line.box.centre for line in lines if CROSS.fullmatch(line.text))])
    pixels, left, top = window(panel.picture, panel.plot.grown(2 * panel.text_height))
    inked = np.abs(pixels - np.median(pixels, axis=(0, 1))).max(axis=2) > INK
    stats = cv2.connectedComponentsWithStats(inked.astype(np.uint8))[2][1:]
    sizes = stats[:, 2:4]
    centres = stats[:, :2] + sizes / 2 + (left, top)
    hit = (np.abs(centres[:, None] - seen) < sizes[:, None] / 4).all(axis=2).any(axis=1)
    if not hit.any():
        return markers
    words = [line.box.grown(2) for line in lines if not CROSS.fullmatch(line.text)]
    free = [not any(word.contains(centre) for word in words) for centre in centres.tolist()]
    alike = (np.abs(sizes / np.median(sizes[hit], axis=0) - 1) < ALIKE).all(axis=1) & free
    return centres[alike] if len(seen) > len(markers) or alike.sum() >= len(markers) else markers
