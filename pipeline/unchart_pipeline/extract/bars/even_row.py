"""Fits one even row of bars, alone or in groups, to what stands along a baseline."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d

from unchart_pipeline.geometry import Floats

# Lengths are in segmenter pixels.
NARROWEST = 2.5
TOUCHING = 5.0  # sides nearer than this are one edge
GAPS = (0, 0.08, 0.16, 0.3)  # between the bars of a group, in their widths
PITCHES = np.linspace(-1, 1, 7)


class Row(NamedTuple):
    merit: float
    pitch: float
    sides: Floats
    """Of each bar of one group."""


class Foot(NamedTuple):
    """For each place along the baseline, from 0 to 1, whether there is an edge, and a fill."""

    edges: Floats
    filled: Floats

    def periods(self) -> list[float]:
        """The likeliest distances at which edges recur."""
        size = 8 * len(self.edges)
        power = np.abs(np.fft.rfft(self.edges - self.edges.mean(), size))
        power[:24] = 0
        peaks = np.flatnonzero((power == maximum_filter1d(power, 25)) & (power > 0))
        best = size / peaks[np.argsort(-power[peaks])[:2]]
        return [float(period * times) for period in best for times in (1, 2, 3)]

    def fitted(self, pitch: float, middle: float, reach: float, count: int) -> Row:
        """The best row of groups at about this pitch, one within `reach` pitches of `middle`.
        Its sides lie on edges, it leaves few edges out, and it covers what is filled."""
        length, bins = len(self.edges), int(np.clip(2 * pitch, 12, 96))
        sides = _groups(NARROWEST / pitch, 1 / bins, count)
        shifts = np.arange(-round(reach * bins), round(reach * bins) + 1)
        cells = np.round(sides * bins).astype(int) + shifts[:, None, None, None]
        flat = sides.reshape(len(sides), -1)
        once = (np.diff(flat, append=1 + flat[:, :1]) * pitch > TOUCHING).reshape(sides.shape)
        once[:, 0, 0] |= ~once.any(axis=(1, 2))
        edges = maximum_filter1d(self.edges, 1 + 2 * round(pitch / bins / 1.5))
        every = maximum_filter1d(self.edges, 5).sum() / 6
        used = maximum_filter1d(np.maximum(*self), round(pitch) + 1) > 0.15
        rows = []
        for own in pitch * (1 + PITCHES * min(0.02, 3 / length + 0.005)):
            turns = np.arange(-length // own - 1, length // own + 1)
            xs = middle + (turns[:, None] + np.arange(bins) / bins) * own - 0.5
            edged, groups, filled = (
                np.interp(xs, np.arange(length), values, 0, 0).sum(axis=0)
                for values in (edges, used, self.filled - 0.35 * used)
            )
            met, sought = ((n[cells % bins] * once).sum(axis=(2, 3)) for n in (edged, groups))
            covered = np.diff(np.cumsum([0, *np.tile(filled, 3)])[cells + bins]).sum(axis=(2, 3))
            merits = met / (sought + 0.5) + 0.7 * np.minimum(met / every, 1)
            merits += 1.5 * covered * own / bins / (self.filled.sum() + 1)
            shift, shape = np.unravel_index(merits.argmax(), merits.shape)
            rows.append(
                Row(merits.max(), own, middle + (sides[shape] + shifts[shift] / bins) * own)
            )
        return max(rows, key=lambda row: row.merit)

    def slots(self, row: Row) -> Floats:
        """The sides of every bar. Each group may shift a little, as a hand sets them."""
        length, slots = len(self.edges), []
        shifts = np.linspace(-1, 1, 9) * min(0.2 * np.ptp(row.sides[0]), 3)
        for turn in np.arange(-length // row.pitch, length // row.pitch + 1):
            sides = row.sides + turn * row.pitch
            met = np.interp(sides.ravel() + shifts[:, None] - 0.5, np.arange(length), self.edges)
            sides += shifts[(met.mean(axis=1) - 0.05 * np.abs(shifts)).argmax()]
            slots += list(sides) if sides.min() >= 1 and sides.max() < length - 1 else []
        return np.reshape(slots, (-1, 2))


def _groups(narrowest: float, step: float, count: int) -> Floats:
    """The sides of the bars of each group that fits a pitch of 1, about its middle."""
    widest = 1 - min(0.1, 2 * narrowest)  # any wider, and the groups touch
    widths = np.arange(max(narrowest, 0.12 / count), widest / count, step / count)
    shapes = np.array([*product(widths, GAPS[: 1 if count == 1 else None]), (1 / count, 0)])
    widths, gaps = shapes[shapes[:, 0] * (count + (count - 1) * shapes[:, 1]) < 1.001].T[..., None]
    middles = (np.arange(count) - (count - 1) / 2) * widths * (1 + gaps)
    return np.stack([middles - widths / 2, middles + widths / 2], axis=-1)
