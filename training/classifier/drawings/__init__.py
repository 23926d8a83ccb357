"""Quick drawings that need only a kind, not masks: the looks and kinds that the generator lacks."""

from collections.abc import Callable

from pipeline.geometry import Picture
from pipeline.result import Kind
from training.classifier.drawings import diagrams, maps, plots, rounds, tables, venns
from training.classifier.drawings.canvas import Canvas
from training.generator.dice import Dice

DRAWERS: dict[Kind, Callable[[Canvas], None]] = {
    "area": plots.draw_areas,
    "bar": plots.draw_bars,
    "box": plots.draw_boxes,
    "line": plots.draw_lines,
    "map": maps.draw_map,
    "pareto": plots.draw_pareto,
    "pie": rounds.draw_pie,
    "radar": rounds.draw_radar,
    "scatter": plots.draw_points,
    "table": tables.draw_table,
    "venn": venns.draw_venn,
    "other": diagrams.draw_diagram,
}


def draw_quickly(dice: Dice, kind: Kind) -> Picture:
    canvas = Canvas(dice)
    DRAWERS[kind](canvas)
    return canvas.pixels
