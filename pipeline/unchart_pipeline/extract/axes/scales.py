"""Scales from pixels to values, and their robust fit to labelled positions."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from unchart_pipeline.geometry import Floats

MAX_PROPOSERS = 24  # labels whose pairs propose a line
LEAST_DECADES = 0.35  # over fewer, a logarithmic scale is too like a linear one to tell
SPACING_TOLERANCE = 0.3  # of the distance between labels; more could take one for its neighbour


@dataclass(frozen=True)
class Scale:
    """Straight between its knots and beyond the outer ones. A broken axis has more than two."""

    positions: tuple[float, ...]
    levels: tuple[float, ...]
    """The values at the positions, or their logarithms."""
    logarithmic: bool = False
    error: float = 0.5
    """How far off a position may be, in pixels."""
    sign: int = 1
    """-1 for a logarithmic axis of negative numbers."""

    def value(self, position: float) -> float:
        level = _through(position, self.positions, self.levels)
        return self.sign * float(10 ** np.clip(level, -99, 99)) if self.logarithmic else level

    def position(self, value: float) -> float:
        level = float(np.log10(max(self.sign * value, 1e-99))) if self.logarithmic else value
        step = 1 if self.levels[-1] > self.levels[0] else -1
        return _through(level, self.levels[::step], self.positions[::step])

    def uncertainty(self, position: float, error: float) -> float:
        """Of the value at a position that may itself be `error` pixels off."""
        slack = float(np.hypot(error, self.error))
        return abs(self.value(position + slack) - self.value(position - slack)) / 2

    def shifted(self, pixels: float) -> "Scale":
        moved = tuple(position + pixels for position in self.positions)
        return replace(self, positions=moved)

    @property
    def rises(self) -> bool:
        """Whether values grow to the right, or downwards."""
        return (self.levels[-1] > self.levels[0]) == (self.sign > 0)


def _through(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    i = bisect_left(xs, x, 1, len(xs) - 1)
    return float(ys[i - 1] + (x - xs[i - 1]) * (ys[i] - ys[i - 1]) / (xs[i] - xs[i - 1]))


@dataclass(frozen=True)
class Fit:
    scale: Scale
    agrees: tuple[bool, ...]
    """For each label, whether the scale passes through it."""
    scatter: float
    """The root mean square distance of those labels from the scale, in pixels."""


def fit_scale(
    positions: Floats, values: Floats, tolerance: float, powers: bool = False, evenly: bool = True
) -> Fit | None:
    """The linear or logarithmic scale that most labels agree with. A value is NaN where unread.
    `powers` settles it for a logarithmic one, which two labels alone cannot show. `evenly` is
    for labels along an axis, which must not be taken for their neighbours."""
    if len(positions) > 1 and evenly:
        tolerance = min(
            tolerance, SPACING_TOLERANCE * float(np.median(np.diff(np.sort(positions))))
        )
    linear = _fit_line(positions, values, tolerance, logarithmic=False)
    sign = -1 if (values < 0).sum() > 2 * (values >= 0).sum() else 1
    logarithms = np.log10(np.where(sign * values > 0, sign * values, np.nan))
    log = _fit_line(positions, logarithms, tolerance, logarithmic=True)
    log = log and replace(log, scale=replace(log.scale, sign=sign))
    if powers and log:
        return log
    if not linear or not log or np.ptp(logarithms[list(log.agrees)]) < LEAST_DECADES:
        return linear
    return (
        log
        if (sum(log.agrees), -2 * log.scatter - 0.3) > (sum(linear.agrees), -linear.scatter)
        else linear
    )


def _fit_line(positions: Floats, levels: Floats, tolerance: float, logarithmic: bool) -> Fit | None:
    known = np.flatnonzero(np.isfinite(levels))
    proposers = known[:: 1 + len(known) // MAX_PROPOSERS]
    pairs = [
        (a, b)
        for a, b in combinations(proposers, 2)
        if levels[a] != levels[b] and abs(positions[a] - positions[b]) > 3
    ]
    if not pairs:
        return None
    a, b = np.array(pairs).T
    slopes = (positions[b] - positions[a]) / (levels[b] - levels[a])
    misses = np.abs(positions[a, None] + slopes[:, None] * (levels - levels[a, None]) - positions)
    near = misses <= tolerance
    best = np.lexsort(
        (
            -abs(positions[b] - positions[a]),
            np.where(near, misses, 0).sum(axis=1),
            -near.sum(axis=1),
        )
    )[0]
    agrees = near[best]
    middle = levels[agrees].mean()
    slope, offset = np.polyfit(levels[agrees] - middle, positions[agrees], 1)
    scatter = float(np.sqrt(np.mean((offset + slope * (levels - middle) - positions)[agrees] ** 2)))
    ends = positions[agrees].min(), positions[agrees].max()
    scale = Scale(
        (float(ends[0]), float(ends[1])),
        tuple(float(middle + (end - offset) / slope) for end in ends),
        logarithmic,
    )
    return Fit(scale, tuple(agrees.tolist()), scatter)
