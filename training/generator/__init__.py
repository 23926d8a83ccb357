"""Draws random charts of every kind, each with the exact geometry of its marks and texts."""

from training.generator.dice import Dice
from training.generator.figure import draw_figure
from training.generator.truth import Drawing
from unchart_pipeline.result import Kind

__all__ = ["Drawing", "draw_chart"]

SHARES: dict[Kind, float] = {
    "bar": 36, "line": 34, "pie": 10, "scatter": 13, "area": 4, "box": 4, "radar": 1.3, "pareto": 1,
    "table": 1.2, "heatmap": 2,
}  # fmt: skip


def draw_chart(seed: int, kind: Kind | None = None) -> Drawing:
    """The same seed gives the same chart, given the same fonts."""
    dice = Dice(seed)
    return draw_figure(dice, kind or dice.weighted(SHARES))
