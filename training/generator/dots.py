"""Points against categories: dot, lollipop, dumbbell and forest plots."""

from dataclasses import replace

import numpy as np

from training.generator import words
from training.generator.axes import draw_axes
from training.generator.ground import draw_ground
from training.generator.legend import draw_legend
from training.generator.lines import draw_series
from training.generator.look import Stroke, mix, pens, resized
from training.generator.notes import draw_remarks, guide_stroke
from training.generator.panel import Layout, Panel, series_keys
from training.generator.ticks import category_ticks, number_ticks
from training.generator.truth import Ties
from unchart_pipeline.geometry import Floats


def draw_dots(panel: Panel) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    form = dice.weighted({"dots": 3, "lollipop": 1.5, "dumbbell": 3, "forest": 3.5})
    layout = Layout(panel, dice.chance(0.35))
    series = {"dots": dice.one_of(1, 2, 3), "dumbbell": 2, "forest": dice.one_of(1, 1, 1, 2)}
    styles = pens(dice, look, series.get(form, 1), lines=False, markers=True)
    centres = layout.centres(4)
    centres = centres if len(centres) > 2 else [0.2, 0.5, 0.8]
    values = number_ticks(dice, panel.room(not layout.upright), 0.5 * (form == "forest"))
    x, y = layout.ordered(category_ticks(dice, centres, 2 if layout.upright else 5), values)
    draw_ground(panel, x, y)
    places = dice.arrays.uniform(0.15, 0.85, (len(styles), len(centres)))
    places = np.sort(places, axis=1) if dice.chance(0.5) else places
    joint = Stroke(mix(look.plot, look.ink, dice.uniform(0.2, 0.9)), dice.spread(0.8, 4))
    for centre, row in zip(centres, places.T, strict=True) if form != "forest" else []:
        ends = {"dots": (0, 1), "lollipop": (0, row[0])}.get(form, (row.min(), row.max()))
        stroke = replace(joint, width=0.7, dashes=(1, 2)) if form == "dots" else joint
        scene.stroke([layout.at(centre, end) for end in ends], stroke, "decoration")
    if form == "forest":
        null = values.zero or dice.uniform(0.3, 0.7)
        scene.stroke([layout.at(0, null), layout.at(1, null)], guide_stroke(panel), "decoration")
    dodge = (centres[1] - centres[0]) * 0.3 * (form == "forest")
    thickness = dice.spread(1, 3.5)
    cap, printed = dice.one_of(0, 0, 3) / layout.length, dice.chance(0.35)
    for j, pen in enumerate(styles):
        positions = np.array(centres) + (j - (len(styles) - 1) / 2) * dodge
        for i in range(len(centres)) if form == "forest" and pen.marker else []:
            half, ties = dice.arrays.uniform(0.03, 0.15), Ties(series=j, category=i)
            stroke = Stroke(look.ink, thickness)
            for end in (places[j, i] - half, places[j, i] + half):
                layout.whisker(positions[i], (places[j, i], end), cap, stroke, ties)
        draw_series(panel, layout.path(positions, places[j]), pen, j)
    if printed and not (form == "forest" and (layout.upright or len(styles) > 1)):
        size = styles[0].marker.size if styles[0].marker else 0
        _print_values(layout, centres, places, size / 2, in_column=form == "forest")
    draw_axes(panel, x, y)
    draw_remarks(panel)
    if len(styles) > 1:
        draw_legend(panel, series_keys(styles), inside=0.2)


def _print_values(
    layout: Layout, centres: list[float], places: Floats, radius: float, in_column: bool
) -> None:
    panel = layout.panel
    font, show = resized(panel.look.font, 0.9), words.value_format(panel.dice)
    for (j, i), place in np.ndenumerate(places):
        way = -1 if len(places) > 1 and place == places[:, i].min() else 1
        (x, y), gap, text = (
            layout.at(centres[i], float(place)),
            way * (radius + 4),
            show(float(place)),
        )
        at, anchor = (
            ((x, y - gap), (0.5, way > 0)) if layout.upright else ((x + gap, y), (way < 0, 0.5))
        )
        if in_column:
            text = f"{2 * place:.2f} ({1.6 * place:.2f}–{2.5 * place:.2f})"
            at = (panel.width + font.size, y)
        ties = Ties(series=j, category=i)
        panel.scene.text(text, at, font, "value_label", anchor, ties=ties, if_free=True)
