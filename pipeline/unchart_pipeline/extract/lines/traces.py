"""Joins strands into whole data lines, through crossings, overlaps and gaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from unchart_pipeline.extract.appearance import Appearance, distances, ink_along, sampled
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Floats

# Lengths and costs are in segmenter pixels.
MAX_GAP = 45.0
GAP_COST = 0.8  # for each pixel with no line under it
SWERVE_COST = 220.0  # for each radian by which a path turns more than it need at a junction
TURN_COST = 2.0
SHORT = 7.0  # a shorter strand is a junction, whose direction and colour mean little
UNLIKE = 1.35  # the appearance distance at which a strand is as likely another line's
HIDDEN_COST = 0.2  # for each pixel that a line runs under another
LEAST_LINE = 0.1  # of the plot's diagonal
MAX_LINES = 14


@dataclass(frozen=True)
class Trace:
    points: Floats
    """From left to right."""
    ink: Appearance

    @cached_property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.points, axis=0), axis=1).sum())

    def distance_to(self, points: Floats) -> Floats:
        """From each of some points to the line."""
        (x, y), (dx, dy) = self.points[:-1].T, np.diff(self.points, axis=0).T
        across, down = points[:, :1] - x, points[:, 1:] - y
        along = ((across * dx + down * dy) / np.maximum(dx * dx + dy * dy, 1e-9)).clip(0, 1)
        squares = (across - along * dx) ** 2 + (down - along * dy) ** 2
        return np.asarray(np.sqrt(squares.min(axis=1)))

    def height_at(self, x: float) -> float:
        return float(np.interp(x, *self.points.T))


def inked_strands(panel: Panel) -> list[Trace]:
    paper, reach = panel.paper, 1.2 * max(panel.found.pixel, 0.8)
    strands = [(np.array(strand.points), strand.look) for strand in panel.found.strands]
    return [
        Trace(points, ink_along(panel.picture, points, reach, paper, look))
        for points, look in strands
        if len(points) > 1
    ]


def trace_lines(panel: Panel, strands: Sequence[Trace]) -> list[Trace]:
    """The lines, longest first."""
    if not strands:
        return []
    strands = sorted(strands, key=lambda strand: strand.points[0, 0])
    lengths = np.array([strand.length for strand in strands]) / panel.found.pixel
    links = _links(panel, strands)
    least = LEAST_LINE * float(np.hypot(panel.plot.width, panel.plot.height)) / panel.found.pixel
    free, tried, lines = np.ones(len(strands), bool), np.zeros(len(strands), bool), list[Trace]()
    while (
        len(lines) < MAX_LINES and (seeds := np.where(free & ~tried, lengths, 0)).max() > 2 * SHORT
    ):
        seed = int(seeds.argmax())
        unlike = distances([strands[seed].ink], [strand.ink for strand in strands])[0]
        likeness = np.where(lengths < SHORT, 0.3, 1 - unlike / UNLIKE)
        gains = lengths * np.where(
            likeness > 0, likeness * np.where(free, 1, 0.02), np.maximum(likeness, -1) * HIDDEN_COST
        )
        path = _best_path(seed, gains, links, (likeness > 0.25) & (lengths >= SHORT))
        own = [i for i in path if likeness[i] > 0]
        tried[seed] = True
        if lengths[own][free[own]].sum() >= least:
            free[own] = False
            lines.append(
                _joined(
                    [strands[i] for i in path], [strands[i] for i in own if lengths[i] >= SHORT]
                )
            )
    return lines


def _heading(points: Floats) -> float:
    """Of the first stretch of some points, leaving out the very end, which a junction bends."""
    reach = np.linalg.norm(points - points[0], axis=1)
    near, far = (
        min(int(np.searchsorted(np.maximum.accumulate(reach), r)), len(points) - 1) for r in (2, 16)
    )
    dx, dy = points[far] - points[near if near < far else 0]
    return float(np.arctan(dy / dx)) if dx else float(np.sign(dy) * np.pi / 2)


def _links(panel: Panel, strands: Sequence[Trace]) -> Floats:
    """Rows of: a strand, one that may follow it, the cost of the gap, and the turn between."""
    pixel, stencil = panel.found.pixel, panel.found.stencil("line")
    starts, ends = (np.array([strand.points[i] for strand in strands]) / pixel for i in (0, -1))
    entering = np.array([_heading(strand.points / pixel) for strand in strands])
    leaving = np.array([_heading(strand.points[::-1] / pixel) for strand in strands])
    steps = starts[None] - ends[:, None]
    lengths = np.linalg.norm(steps, axis=2)
    a, b = np.nonzero(np.triu((steps[..., 0] > -2) & (lengths < MAX_GAP), 1))
    step, length = steps[a, b], lengths[a, b]
    under = sampled(stencil, ends[a, None] + step[:, None] * np.linspace(0, 1, 9)[:, None]).mean(
        axis=1
    )
    bridge = np.arctan2(step[:, 1], np.maximum(step[:, 0], 0.1))
    straight, bridged = (
        np.abs(leaving[a] - entering[b]),
        np.abs(leaving[a] - bridge) + np.abs(bridge - entering[b]),
    )
    trust = np.clip((length - 6) / 14, 0, 1)  # a short bridge has no direction of its own
    turn = straight + trust * (bridged - straight)
    return np.column_stack([a, b, (1 - under) * length * (GAP_COST + turn) + 0.5, turn])


def _best_path(seed: int, gains: Floats, links: Floats, alike: np.ndarray) -> list[int]:
    """The most gainful chain of strands through the seed. A line may turn sharply, but not where
    a strand of its own look carries straight on."""
    a, b = links[:, :2].astype(int).T
    turn = links[:, 3]
    straightest = np.full((2, len(gains)), np.inf)
    fair = alike[a] & alike[b] & (links[:, 2] < 8)
    np.minimum.at(straightest[0], a[fair], turn[fair])
    np.minimum.at(straightest[1], b[fair], turn[fair])
    swerve = np.maximum(turn - np.minimum(straightest[0, a], straightest[1, b]) - 0.15, 0)
    costs = links[:, 2] + TURN_COST * turn + SWERVE_COST * swerve
    halves = []
    for sources, targets, order in ((a, b, np.argsort(a)), (b, a, np.argsort(-b))):
        best, before = {seed: 0.0}, {}
        for source, target, cost in zip(
            sources[order].tolist(), targets[order].tolist(), costs[order].tolist(), strict=True
        ):
            if source in best and (total := best[source] + gains[target] - cost) > best.get(
                target, -np.inf
            ):
                best[target], before[target] = total, source
        half = [max(best, key=lambda node: best[node])]
        while half[-1] != seed:
            half.append(before[half[-1]])
        halves.append(half)
    return halves[1] + halves[0][-2::-1]


def _joined(path: Sequence[Trace], own: Sequence[Trace]) -> Trace:
    points = np.concatenate([strand.points for strand in path])
    points[:, 0] = np.maximum.accumulate(points[:, 0])
    weights = [strand.length for strand in own]
    looks = [strand.ink.look for strand in own if strand.ink.look is not None]
    colour = np.average([strand.ink.colour for strand in own], axis=0, weights=weights)
    return Trace(
        points, Appearance(colour, np.average(looks, axis=0, weights=weights) if looks else None)
    )


def polyline(markers: Floats, ink: Appearance) -> Trace:
    xs = np.union1d(np.linspace(markers[0, 0], markers[-1, 0], 300), markers[:, 0])
    return Trace(np.column_stack([xs, np.interp(xs, *markers.T)]), ink)


def continued(first: Trace, second: Trace) -> Trace:
    """One line from two pieces of it; the first gives the ink and is kept where they overlap."""
    low, high = first.points[[0, -1], 0]
    xs = second.points[:, 0]
    return Trace(
        np.concatenate([second.points[xs < low], first.points, second.points[xs > high]]), first.ink
    )


def corners(points: Floats, tolerance: float, kept: Sequence[int] = ()) -> list[int]:
    """The indexes of few points that redraw a line within a tolerance (Douglas and Peucker)."""
    chosen = sorted({0, len(points) - 1, *kept})
    spans, places = list(pairwise(chosen)), points[:, 0] + 1j * points[:, 1]
    while spans:
        low, high = spans.pop()
        if high - low < 2:
            continue
        offsets, chord = places[low:high] - places[low], places[high] - places[low]
        misses = np.abs(offsets - chord * (offsets / chord).real.clip(0, 1) if chord else offsets)
        if misses[worst := int(misses.argmax())] > tolerance:
            middle = low + worst
            chosen.append(middle)
            spans += [(low, middle), (middle, high)]
    return sorted(chosen)
