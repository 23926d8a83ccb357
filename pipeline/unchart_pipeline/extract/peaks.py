"""The peaks of a profile, as `scipy.signal.find_peaks` defines them.

Importing that module would double the time that a cold start takes.
"""

import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.geometry import Floats


def find_peaks(
    profile: Floats,
    *,
    height: float | Floats = -np.inf,
    prominence: float = 0,
    distance: int = 1,
    widest: float = np.inf,
) -> NDArray[np.intp]:
    """`widest` limits a flat top. Of peaks nearer than `distance`, the highest is kept."""
    steps = np.diff(profile)
    changes = np.flatnonzero(steps)
    tops = np.flatnonzero((steps[changes[:-1]] > 0) & (steps[changes[1:]] < 0))
    first, last = changes[tops] + 1, changes[tops + 1]
    peaks = (first + last) // 2
    peaks = peaks[(last - first < widest) & (profile >= height)[peaks]]
    kept = np.ones(len(peaks), bool)
    for i in np.argsort(profile[peaks])[::-1] if distance > 2 else ():
        if kept[i]:
            kept &= (np.abs(peaks - peaks[i]) >= distance) | (peaks == peaks[i])
    return np.array(
        [p for p in peaks[kept] if not prominence or _prominence(profile, p) >= prominence], np.intp
    )


def _prominence(profile: Floats, peak: int) -> float:
    """How far one must go down, on the better side, before reaching higher ground or the end."""
    sides = (profile[peak::-1], profile[peak:])
    lows = (side[: int((side > side[0]).argmax()) or None].min() for side in sides)
    return float(profile[peak] - max(lows))
