"""Ends a traced line where its ink really ends."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from unchart_pipeline.extract.appearance import lab, lab_of_ink, sampled
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.traces import Trace
from unchart_pipeline.geometry import Floats

STRIDE = 4  # segmenter pixels
AIM = 14  # segmenter pixels of line that give its direction
TURNS = np.array([0, 0.1, -0.1, 0.22, -0.22])  # radians that a stride may turn
STEEP = 0.35  # the cosine under which a line would be followed on along an upright axis
ON_INK = 0.6  # of the line's own contrast with the paper
OFF_HUE = 0.35  # the same, for the part of a colour that is not the line's
LIKE_RULE = 14  # CIELAB distance


def to_its_ends(panel: Panel, line: Trace) -> Trace:
    """The network loses a line that lies on a grid line, or among others, before the ink does."""
    before, after = (_beyond(panel, line, line.points[::way]) for way in (-1, 1))
    points = np.concatenate([before[::-1], line.points, after])
    points[:, 0] = np.maximum.accumulate(points[:, 0])
    return Trace(points, line.ink)


def handed_over(panel: Panel, lines: Sequence[Trace]) -> list[Trace]:
    """Where one line takes over from another, the trace of the later one may begin too soon."""
    result = list(lines)
    for (i, later), earlier in product(enumerate(lines), lines):
        xs = later.points[:, 0]
        shared = later.points[xs < earlier.points[-1, 0]]
        follows = earlier.points[0, 0] < xs[0] and 2 < len(shared) < len(xs) - 2
        if follows and np.median(earlier.distance_to(shared)) < 2 * panel.found.pixel:
            inks = np.array([lab_of_ink(line.ink) for line in (earlier, later)])
            colours = lab(sampled(panel.picture, shared))
            theirs = np.linalg.norm(colours[:, None, 1:] - inks[:, 1:], axis=2).argmin(axis=1) == 0
            if theirs.mean() > 0.7 and np.linalg.norm(np.diff(inks[:, 1:], axis=0)) > 2 * LIKE_RULE:
                result[i] = Trace(later.points[len(shared) :], later.ink)
    return result


def off_the_grid(panel: Panel, line: Trace) -> Trace:
    """The network may follow an axis or a grid line on from where a line ends on it."""
    first, last = (_ruled_points(panel, line, line.points[::way]) for way in (1, -1))
    first = max(first, _up_the_axis(panel, line.points))
    kept = line.points[first : len(line.points) - last]
    return Trace(kept, line.ink) if len(kept) > 0.5 * len(line.points) else line


def _up_the_axis(panel: Panel, points: Floats) -> int:
    """How many of the first points climb the upright axis, from nowhere, to the line's start."""
    reach = 2 * STRIDE * panel.found.pixel
    beside = points[: np.argmax(points[:, 0] > panel.plot.left + reach)]
    if len(beside) < 3 or beside[0, 1] > panel.plot.bottom - reach:
        return 0
    top = int(beside[:, 1].argmin())
    return top if min(beside[[0, -1], 1]) - beside[top, 1] > reach else 0


def _ruled_points(panel: Panel, line: Trace, points: Floats) -> int:
    """How many of the first points lie level, and look as the rest of that row of pixels does."""
    pixel = panel.found.pixel
    level = points[: np.argmax(np.abs(points[:, 1] - points[0, 1]) > 1.5 * pixel)]
    if len(level) < 3 or np.ptp(level[:, 0]) < 5 * pixel:
        return 0
    y, others = np.median(level[:, 1]), np.linspace(panel.plot.left, panel.plot.right, 32)[1:-1]
    others = others[line.distance_to(np.column_stack([others, np.full(30, y)])) > 6 * pixel]
    if len(others) < 8:
        return 0

    def across(xs: Floats) -> Floats:
        grid = np.meshgrid(xs, y + np.arange(-3 * pixel, 3 * pixel), indexing="ij")
        return lab(sampled(panel.picture, np.stack(grid, axis=-1)))

    rule = np.median(across(others), axis=0)
    if np.ptp(rule, axis=0).max() < 5:
        return 0
    own = np.linalg.norm(across(level[:, 0]) - rule, axis=2).max(axis=1) > LIKE_RULE
    return int(np.cumsum([0, *np.where(own, -1, 1)]).argmax())  # across a tick too


def _beyond(panel: Panel, line: Trace, points: Floats) -> Floats:
    pixel, tip = panel.found.pixel, points[-1]
    back = points[np.linalg.norm(points - tip, axis=1) <= AIM * pixel][0]
    ink = lab_of_ink(line.ink) - panel.paper
    if np.linalg.norm(tip - back) < STRIDE * pixel or np.linalg.norm(ink) < 15:
        return points[:0]
    first = heading = float(np.arctan2(*(tip - back)[::-1]))
    inside, found = panel.plot, list[Floats]()
    while inside.contains(tip) and len(found) < 300 and abs(heading - first) < 0.5:
        beside_axis = np.abs(np.subtract(inside.span(0), tip[0])).min() < STRIDE * pixel
        if beside_axis and abs(np.cos(heading)) < STEEP:
            break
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
