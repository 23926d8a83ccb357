"""Quick drawings that need only a kind, not masks: the looks and kinds that the generator lacks."""

from collections.abc import Callable

from training.classifier.drawings import bars, diagrams, lines, maps, points, rounds, tables, venns
from training.classifier.drawings.canvas import Canvas
from training.generator.dice import Dice
from unchart_pipeline.geometry import Picture
from unchart_pipeline.result import Kind

DRAWERS: dict[Kind, Callable[[Canvas], None]] = {
    "area": lines.draw_areas,
    "bar": bars.draw_bars,
    "box": points.draw_boxes,
    "line": lines.draw_lines,
    "map": maps.draw_map,
    "pareto": bars.draw_pareto,
    "pie": rounds.draw_pie,
    "radar": rounds.draw_radar,
    "scatter": points.draw_points,
    "table": tables.draw_table,
    "venn": venns.draw_venn,
    "other": diagrams.draw_diagram,
}


def draw_quickly(dice: Dice, kind: Kind) -> Picture:
    canvas = Canvas(dice)
    DRAWERS[kind](canvas)
    return canvas.pixels
