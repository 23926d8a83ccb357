"""Follows lines from marker to marker, which works where strokes are faint, close or hidden."""

import numpy as np

from unchart_pipeline.extract.appearance import sampled
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.shapes import key_costs
from unchart_pipeline.geometry import Floats

CLEAR_WIN = 0.07  # unlikeness by which another key must win for a marker to count for nothing
HIDDEN = -0.25  # the gain of passing under another series' marker; its own gains 1
UNLIKE = 0.45  # a marker this unlike a key is not of its series
NO_STROKE = 1.3  # the cost of a step with no line under it
SAME_PLACE = 2.5  # segmenter pixels between markers of one column
MAX_MARKERS = 600
REACH = 4  # columns that one step may cross
UNDRAWN = 0.6  # the share of a chain that may have no line under it


def marker_chains(panel: Panel) -> list[Floats] | None:
    """For each key of the legend, its markers from left to right."""
    centres = np.array([marker.box.centre for marker in panel.found.markers]).reshape(-1, 2)
    if (
        len(panel.keys) < 2
        or panel.keys[0].lettered
        or not 2 * len(panel.keys) <= len(centres) <= MAX_MARKERS
    ):
        return None
    centres = centres[np.argsort(centres[:, 0])]
    costs = key_costs(panel, centres, panel.keys)
    lead = costs - np.sort(costs, axis=1)[:, :1]
    gains = np.clip(1 - lead / CLEAR_WIN - 4 * np.maximum(costs - UNLIKE, 0), HIDDEN, 1)
    steps = _step_costs(panel, centres, REACH * len(panel.keys))
    chains = [_with_shared_ends(_best_chain(gain, steps), steps) for gain in gains.T]
    chains = [
        chain
        if len(chain) > 1 and steps[chain[:-1], chain[1:]].mean() < UNDRAWN * NO_STROKE
        else []
        for chain in chains
    ]
    return [
        centres[chain] if (gain[chain] > 0.5).sum() >= 2 else centres[:0]
        for chain, gain in zip(chains, gains.T, strict=True)
    ]


def _with_shared_ends(chain: list[int], steps: Floats) -> list[int]:
    """Lines often start or end at one point, where only the uppermost marker shows."""
    before, after = steps[:, chain[0]], steps[chain[-1]]
    drawn = [np.flatnonzero(costs < 0.05 * NO_STROKE).tolist() for costs in (before, after)]
    return drawn[0][-1:] + chain + drawn[1][:1]


def _step_costs(panel: Panel, centres: Floats, ahead: int) -> Floats:
    """From each marker to each of those that follow it closely."""
    pixel = panel.found.pixel
    lines = panel.found.stencil("line", grown=2)
    a, b = np.triu_indices(len(centres), 1)
    near = (b - a <= ahead) & (centres[b, 0] - centres[a, 0] > SAME_PLACE * pixel)
    a, b = a[near], b[near]
    along = np.linspace(0.15, 0.85, 8)[:, None]
    under = sampled(lines, (centres[a, None] + (centres[b] - centres[a])[:, None] * along) / pixel)
    costs = np.full((len(centres), len(centres)), np.inf)
    costs[a, b] = NO_STROKE * (1 - under.mean(axis=1))
    return costs


def _best_chain(gains: Floats, steps: Floats) -> list[int]:
    totals, before = gains.copy(), np.full(len(gains), -1)
    for i in range(1, len(gains)):
        arriving = totals[:i] - steps[:i, i]
        if arriving.max() > 0:
            totals[i], before[i] = gains[i] + arriving.max(), arriving.argmax()
    chain = [int(totals.argmax())]
    while before[chain[-1]] >= 0:
        chain.append(int(before[chain[-1]]))
    return chain[::-1]
