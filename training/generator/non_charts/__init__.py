"""Figures that hold no chart. Only the classifier learns from them: a kind is all their truth."""

from collections.abc import Callable

from training.generator.dice import Dice
from training.generator.non_charts import (
    diagrams,
    emblems,
    maps,
    schematics,
    screens,
    tables,
    venns,
    windows,
)
from training.generator.non_charts.canvas import Canvas
from unchart_pipeline.geometry import Picture
from unchart_pipeline.result import Kind

DRAWERS: dict[Kind, dict[Callable[[Canvas], None], float]] = {
    "map": {maps.draw_map: 1},
    "table": {tables.draw_table: 1},
    "venn": {venns.draw_venn: 1},
    "other": {
        diagrams.draw_diagram: 10,
        windows.draw_window: 14,
        screens.draw_questionnaire: 2.5,
        emblems.draw_badge: 2.5,
        emblems.draw_logos: 2,
        emblems.draw_signature: 1.5,
        emblems.draw_word_cloud: 0.7,
        schematics.draw_circuit: 1.5,
        schematics.draw_network: 1,
        schematics.draw_timeline: 1.2,
        schematics.draw_staves: 0.5,
    },
}


def draw_non_chart(dice: Dice, kind: Kind) -> Picture:
    canvas = Canvas(dice)
    dice.weighted(DRAWERS[kind])(canvas)
    return canvas.pixels
