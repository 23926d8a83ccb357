"""Carries a traced line on to where its ink really ends."""

import numpy as np

from pipeline.extract.appearance import INK_STEP, lab, sampled
from pipeline.extract.layout.panels import Panel
from pipeline.extract.lines.traces import Trace
from pipeline.geometry import Floats

STRIDE = 4  # segmenter pixels
AIM = 14  # segmenter pixels of line that give its direction
TURNS = np.array([0, 0.1, -0.1, 0.22, -0.22])  # radians that a stride may turn
ON_INK = 0.6  # of the line's own contrast with the paper
OFF_HUE = 0.35  # the same, for the part of a colour that is not the line's


def to_its_ends(panel: Panel, line: Trace) -> Trace:
    """The network loses a line that lies on a grid line, or among others, before the ink does."""
    before, after = (_beyond(panel, line, line.points[::way]) for way in (-1, 1))
    points = np.concatenate([before[::-1], line.points, after])
    points[:, 0] = np.maximum.accumulate(points[:, 0])
    return Trace(points, line.ink)


def _beyond(panel: Panel, line: Trace, points: Floats) -> Floats:
    pixel, tip = panel.found.pixel, points[-1]
    back = points[np.linalg.norm(points - tip, axis=1) <= AIM * pixel][0]
    ink = line.ink.colour[:3] * INK_STEP / (0.75, 1, 1) - panel.paper
    if np.linalg.norm(tip - back) < STRIDE * pixel or np.linalg.norm(ink) < 15:
        return points[:0]
    first = heading = float(np.arctan2(*(tip - back)[::-1]))
    inside, found = panel.plot, list[Floats]()
    while inside.contains(tip) and len(found) < 300 and abs(heading - first) < 0.5:
        ways = np.column_stack([np.cos(heading + TURNS), np.sin(heading + TURNS)])
        ahead = tip + ways[:, None] * np.arange(1, 2 * STRIDE + 1)[:, None] * pixel
        beside = ways[:, None, None, ::-1] * (1, -1) * np.array([-0.7, 0, 0.7])[:, None] * pixel
        colours = lab(sampled(panel.picture, ahead[:, :, None] + beside)) - panel.paper
        strength = colours @ ink / (ink @ ink)
        off = np.linalg.norm(colours - strength[..., None] * ink, axis=3) / np.linalg.norm(ink)
        own = np.where((off < OFF_HUE) & (strength < 1.5), strength, 0)
        best = int(np.argmax(own.clip(0, 1).mean(axis=(1, 2)) - 0.15 * np.abs(TURNS)))
        if own[best, :STRIDE].max(axis=1).min() < ON_INK:
            break
        tip, heading = ahead[best, STRIDE - 1], heading + 0.5 * TURNS[best]
        found.append(np.clip(tip, inside[:2], inside[2:]))
    return np.array(found).reshape(-1, 2)
