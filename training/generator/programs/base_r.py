"""R's own graphics. `base_r.R` draws."""

from functools import partial
from typing import Any

from training.generator.dice import Dice
from training.generator.programs import r
from training.generator.programs.program import Program
from training.generator.programs.spec import Spec


def _look(dice: Dice, spec: Spec) -> dict[str, Any]:
    lines = spec.kind in ("line", "scatter")
    palettes: dict[str, float] = {
        "R4": 3,
        "R3": 2,
        "black" if lines else "grey": 4,
        "Okabe-Ito": 1,
        "rainbow": 1,
        "Set 2": 1,
    }
    return {
        "palette": dice.weighted(palettes),
        "colour": dice.one_of(
            *["black" if lines else "grey"] * 4, "blue", "red", "steelblue", "darkgreen"
        ),
        "size": dice.one_of(10, 11, 12),
        "upright": dice.chance(0.4),
        "frame": dice.one_of("o", "o", "o", "l", "n"),
        "grid": dice.chance(0.15),
        "line": dice.one_of(1, 1, 2, 2, 3),
        "dashes": dice.chance(0.4),
        "symbols": dice.one_of(
            [1, 2, 3, 4, 5, 6, 0], [19] * 7, [1] * 7, [15, 16, 17, 18, 0, 1, 2], [20] * 7
        ),
        "corner": dice.one_of(
            "topright", "topleft", "topright", "bottomright" if lines else "topleft"
        ),
        "boxed": dice.chance(0.6),
    }


PROGRAM = Program(
    partial(r.start, "base_r.R", _look),
    frozenset({"boxes", "facets", "errors", "second axis"}),
    "Liberation Sans",
)
