"""Tells which of two value axes a series is measured on."""

import re
from collections.abc import Sequence

import numpy as np

from unchart_pipeline.extract.axes.axis import Axis

SIDES = (
    {"left", "lhs", "links", "linke", "gauche", "izquierda", "izq", "sinistra", "esquerda"},
    {"right", "rhs", "rechts", "rechte", "droite", "derecha", "dcha", "destra", "direita"},
)


def pull_of_name(name: str | None, axis: Axis, side: int) -> float:
    """A name may say its side, or share words with that axis's title or its unit."""
    words, stated = (
        set(re.findall(r"\w+|[%$€£]", text.casefold()))
        for text in (name or "", f"{axis.title or ''} {axis.symbol or ''}")
    )
    return 3 * len(words & stated) / max(len(words), 1) + 5 * bool(words & SIDES[side])


def on_the_right(leanings: Sequence[float]) -> list[bool]:
    """Each side has a series, and in doubt the right one has the last."""
    tilted = leanings + 0.05 * np.arange(len(leanings))
    right = tilted > 0.5
    right[tilted.argmax()], right[tilted.argmin()] = True, False
    return [bool(side) for side in right]
