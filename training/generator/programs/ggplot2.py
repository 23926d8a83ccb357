"""ggplot2, in its own themes and scales. `ggplot2.R` draws."""

from functools import partial
from typing import Any

from matplotlib.colors import to_hex

from training.generator.dice import Dice
from training.generator.look import palette
from training.generator.programs import r
from training.generator.programs.program import Program
from training.generator.programs.spec import Spec

THEMES = {
    "grey": 4,
    "bw": 3,
    "minimal": 3.5,
    "classic": 2.5,
    "light": 1,
    "linedraw": 0.5,
    "dark": 0.2,
}
PALETTES = {
    "hue": 6, "own": 2.5, "viridis": 1.5, "grey": 1, "Set1": 1, "Set2": 0.7, "Dark2": 0.7,
    "Paired": 0.5,
}  # fmt: skip


def _look(dice: Dice, spec: Spec) -> dict[str, Any]:
    lines = spec.kind in ("line", "scatter")
    colours = [to_hex(colour) for colour in palette(dice, 12)]
    return {
        "theme": dice.weighted(THEMES),
        "palette": dice.weighted(PALETTES),
        "colours": colours,
        "colour": dice.one_of(
            "black" if lines else "grey35", "black" if lines else "grey35", "steelblue", colours[0]
        ),
        "edge": dice.one_of("", "", "", "black", "white"),
        "size": dice.one_of(11, 11, 12, 13),
        "face": dice.one_of("plain", "plain", "bold"),
        "title_at": dice.one_of(0, 0, 0.5),
        "corner": [dice.one_of(0.02, 0.98), dice.one_of(0.98, 0.98, 0.02)],
        "scales": dice.one_of("fixed", "fixed", "free", "fixed" if spec.lying else "free_y"),
        "bar_width": dice.one_of(0.9, 0.9, 0.7, 0.5),
        "line": dice.one_of(0.5, 0.5, 0.8, 1, 1.3),
        "dot": dice.one_of(1.5, 1.5, 1, 2, 3),
        "alpha": dice.one_of(1, 1, 1, 0.6) if spec.kind in ("scatter", "area") else 1,
        "shapes": len(spec.series) < 7 and lines and dice.chance(0.3),
        "dashes": lines and dice.chance(0.25),
        "band": dice.chance(0.6),
        "reverse": dice.chance(0.4),
        "commas": dice.chance(0.3),
        "grounded": dice.chance(0.3),
        "thinned": dice.chance(0.6),
    }


PROGRAM = Program(
    partial(r.start, "ggplot2.R", _look),
    frozenset({"boxes", "facets", "direct", "errors", "notes", "donut"}),
    "Liberation Sans",
)
