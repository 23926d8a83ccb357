"""Cuts the map of data lines into strands: stretches that neither fork nor meet."""

import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.detect.maps import Maps
from unchart_pipeline.detect.record import Strand

LINE_CHANCE = 0.45
HALF_WIDTH = 1.4  # pixels; half the width at which the segmenter draws every line
LEAST_LENGTH = 3  # pixels
MAX_STRANDS = 400

Run = tuple[int, int, int]
"""A column, and the first row and the row after the last of a stretch of line in it."""


def find_strands(maps: Maps) -> tuple[Strand, ...]:
    chance = maps.chance("line")
    chains = [chain for chain in _chains(chance > LINE_CHANCE) if _length(chain) >= LEAST_LENGTH]
    longest = sorted(chains, key=len, reverse=True)[:MAX_STRANDS]
    return tuple(_strand(maps, chance, chain) for chain in longest)


def _length(chain: list[Run]) -> int:
    return max(len(chain), max(run[2] for run in chain) - min(run[1] for run in chain) - 3)


def _chains(mask: NDArray[np.bool_]) -> list[list[Run]]:
    """Runs of neighbouring columns, chained for as long as each touches only the other."""
    padded = np.pad(mask, ((1, 1), (0, 0)))
    columns, rows = np.divmod(np.flatnonzero((padded[1:] != padded[:-1]).T), len(mask) + 1)
    by_column: dict[int, list[Run]] = {}
    for run in zip(columns[::2].tolist(), rows[::2].tolist(), rows[1::2].tolist(), strict=True):
        by_column.setdefault(run[0], []).append(run)
    chains: list[list[Run]] = []
    ending_at: dict[Run, list[Run]] = {}
    for column, runs in by_column.items():
        pairs = [
            (a, b)
            for a in by_column.get(column - 1, [])
            for b in runs
            if a[1] <= b[2] and b[1] <= a[2]
        ]
        lefts, rights = [a for a, _ in pairs], [b for _, b in pairs]
        sole = {b: a for a, b in pairs if lefts.count(a) == 1 and rights.count(b) == 1}
        for run in runs:
            if run in sole:
                ending_at[run] = ending_at.pop(sole[run])
            else:
                ending_at[run] = []
                chains.append(ending_at[run])
            ending_at[run].append(run)
    return chains


def _strand(maps: Maps, chance: NDArray[np.floating], chain: list[Run]) -> Strand:
    xs, tops, bottoms = np.array(chain).T
    heights = bottoms - tops
    firsts = np.cumsum(heights) - heights
    cells = np.arange(heights.sum()) + np.repeat(tops - firsts, heights)
    weights = chance[cells, np.repeat(xs, heights)].astype(float)
    middles = np.add.reduceat(weights * cells, firsts) / np.add.reduceat(weights, firsts) + 0.5
    ys = with_tips(middles, tops + HALF_WIDTH, bottoms - HALF_WIDTH)
    points = np.column_stack([xs + 0.5, ys])
    if len(chain) <= 6 and bottoms.max() - tops.min() > 4 * len(chain):  # an upright line
        rows = np.linspace(tops.min() + HALF_WIDTH, bottoms.max() - HALF_WIDTH, 8)
        ends = (xs.mean() + 0.4, xs.mean() + 0.6)
        points = np.column_stack(
            [np.linspace(*ends, 8), rows if middles[-1] >= middles[0] else rows[::-1]]
        )
    look = maps.look((middles.astype(np.intp), xs))
    return Strand(tuple(map(tuple, (points * maps.pixel).round(1).tolist())), look)


def with_tips(
    middles: NDArray[np.floating], tops: NDArray[np.floating], bottoms: NDArray[np.floating]
) -> NDArray[np.floating]:
    """At a sharp peak or trough, or a steep end, the line reaches past its column's middle."""
    near = (np.arange(len(tops))[:, None] + np.arange(-2, 3)).clip(0, len(tops) - 1)
    peak, trough = tops <= tops[near].min(axis=1), bottoms >= bottoms[near].max(axis=1)
    tip = (bottoms - tops > 1.5) & (peak != trough)
    return np.where(tip, np.where(peak, tops, bottoms), middles)
