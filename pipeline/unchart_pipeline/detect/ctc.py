"""Turns a recogniser's chances, for each column of a line, into its text."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.geometry import Floats

Read = tuple[str, float]
"""A line's text, and the confidence of its least certain part from 0 to 1."""


def decoded(chances: Floats, best: NDArray[np.intp], characters: Sequence[str]) -> Read:
    """A run of one output is one character. The first output is the blank, the last the space."""
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    surest = np.maximum.reduceat(chances[np.arange(len(best)), best], starts)
    letters = [characters[index] for index in best[starts]]
    printed = [
        float(sure) for letter, sure in zip(letters, surest, strict=True) if letter.strip(" '‘’*")
    ]
    return "".join(letters).strip(), min(min(printed, default=0.0), 1 - _dropped(chances, best))


def _dropped(chances: Floats, best: NDArray[np.intp]) -> float:
    """The greatest chance of a character where none was read, such as a narrow `i`."""
    blanks = np.flatnonzero((best == 0) & (chances[:, 0] < 0.97))
    others = chances[blanks, :-1]  # less the space
    for near in (best[blanks], best[blanks - 1], best[(blanks + 1) % len(best)]):
        others[np.arange(len(blanks)), near % others.shape[1]] = 0
    return float(others.max(initial=0))
