"""Cuts the map of data lines into strands: stretches that neither fork nor meet."""

import numpy as np
from numpy.typing import NDArray

from pipeline.detect.maps import Maps
from pipeline.detect.record import Strand

LINE_CHANCE = 0.45
HALF_WIDTH = 1.4  # pixels; half the width at which the segmenter draws every line
LEAST_LENGTH = 3  # pixels
MAX_STRANDS = 400

Run = tuple[int, int, int]
"""A column, and the first row and the row after the last of a stretch of line in it."""


def find_strands(maps: Maps) -> tuple[Strand, ...]:
    chance = maps.chance("line")
    strands = [
        _strand(maps, chance, chain)
        for chain in _chains(chance > LINE_CHANCE)
        if _length(chain) >= LEAST_LENGTH
    ]
    return tuple(sorted(strands, key=lambda strand: -len(strand.points))[:MAX_STRANDS])


def _length(chain: list[Run]) -> int:
    return max(len(chain), max(run[2] for run in chain) - min(run[1] for run in chain) - 3)


def _chains(mask: NDArray[np.bool_]) -> list[list[Run]]:
    """Runs of neighbouring columns, chained for as long as each touches only the other."""
    columns, rows = np.nonzero(np.diff(mask.T.astype(np.int8), prepend=0, append=0))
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
    middles = np.array(
        [np.average(np.arange(a, b), weights=chance[a:b, x]) + 0.5 for x, a, b in chain]
    )
    ys = _with_tips(middles, tops + HALF_WIDTH, bottoms - HALF_WIDTH)
    points = np.column_stack([xs + 0.5, ys])
    if len(chain) <= 6 and bottoms.max() - tops.min() > 4 * len(chain):  # an upright line
        rows = np.linspace(tops.min() + HALF_WIDTH, bottoms.max() - HALF_WIDTH, 8)
        ends = (xs.mean() + 0.4, xs.mean() + 0.6)
        points = np.column_stack(
            [np.linspace(*ends, 8), rows if middles[-1] >= middles[0] else rows[::-1]]
        )
    look = maps.look((middles.astype(np.intp), xs))
    return Strand(
        tuple((round(x, 1), round(y, 1)) for x, y in (points * maps.pixel).tolist()), look
    )


def _with_tips(
    middles: NDArray[np.floating], tops: NDArray[np.floating], bottoms: NDArray[np.floating]
) -> NDArray[np.floating]:
    """At a sharp peak or trough, or a steep end, the line reaches past its column's middle."""
    ys = middles.copy()
    for i in np.flatnonzero(bottoms - tops > 1.5):
        near = slice(max(i - 2, 0), i + 3)
        peak, trough = tops[i] <= tops[near].min(), bottoms[i] >= bottoms[near].max()
        if peak != trough:
            ys[i] = tops[i] if peak else bottoms[i]
    return ys
