"""Draws random charts of every kind, each with the exact geometry of its marks and texts."""

from training.generator.dice import Dice
from training.generator.figure import draw_figure
from training.generator.stock import STOCK_KINDS, draw_stock
from training.generator.truth import Drawing
from unchart_pipeline.result import Kind

__all__ = ["Drawing", "draw_chart"]

SHARES: dict[Kind, float] = {
    "bar": 36, "line": 34, "pie": 9, "scatter": 14, "area": 4, "box": 6, "radar": 2, "pareto": 2,
    "table": 1.5,
}  # fmt: skip
STOCK_SHARE = 0.09  # Matplotlib's own layout is the slower and less varied renderer


def draw_chart(seed: int, kind: Kind | None = None) -> Drawing:
    """The same seed gives the same chart, given the same fonts."""
    dice = Dice(seed)
    kind = kind or dice.weighted(SHARES)
    if kind in STOCK_KINDS and dice.chance(STOCK_SHARE):
        return draw_stock(dice, kind)
    return draw_figure(dice, kind)
