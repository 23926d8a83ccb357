"""Tells which areas lie over one another, from the blends of their translucent fills."""

from functools import reduce
from itertools import combinations

import numpy as np

from unchart_pipeline.geometry import Floats

MAX_AREAS = 4
SAME_COLOUR = 12  # levels of 255


def blended_from(colours: Floats, keys: Floats, paper: Floats) -> list[tuple[int, ...]] | None:
    """For each colour the keys that show in it, if most are the keys' own or their blends."""
    if not 2 <= len(keys) <= MAX_AREAS or len(colours) < len(keys):
        return None
    faded = (paper + share * (keys - paper) for share in np.arange(0.5, 1.01, 0.025))
    for apart in (np.abs(colours[:, None] - own).max(axis=2) for own in faded):
        if max(apart.min(axis=axis).max() for axis in (0, 1)) < SAME_COLOUR:
            return None  # each colour is one key's, and all are paler alike
    groups = [own for n in range(len(keys)) for own in combinations(range(len(keys)), n + 1)]

    def misses(through: float, way: int) -> Floats:
        """`through` is the share of what lies beneath that a fill lets through."""
        blends = [
            reduce(lambda under, key: key + through * (under - paper), keys[list(own[::way])])
            for own in groups
        ]
        return np.asarray(np.abs(colours[:, None] - blends).max(axis=2))

    trials = (misses(through, way) for through in np.arange(0.2, 0.91, 0.025) for way in (1, -1))
    best = min(trials, key=lambda own: own.min(axis=1).clip(max=2 * SAME_COLOUR).sum())
    found = [groups[own.argmin()] * bool(own.min() < SAME_COLOUR) for own in best]
    return (
        found if any(len(own) > 1 for own in found) and np.mean([*map(bool, found)]) > 0.7 else None
    )
