"""Box plots."""

from dataclasses import replace

import numpy as np

from training.generator.axes import draw_axes
from training.generator.ground import draw_ground
from training.generator.legend import draw_legend
from training.generator.look import Marker, Paint, Stroke, mix, paints
from training.generator.notes import draw_remarks
from training.generator.panel import Bar, Layout, Panel, series_keys
from training.generator.ticks import Ticks, category_ticks, number_ticks
from training.generator.truth import Ties


def draw_boxes(panel: Panel) -> None:
    dice, look = panel.dice, panel.look
    lone = not panel.facet and dice.chance(0.15)  # a textbook's box over a number line
    if lone:
        panel = replace(panel, height=panel.height * dice.uniform(0.25, 0.6))
    layout = Layout(panel, not lone and dice.chance(0.85))
    series = 1 if lone else dice.one_of(1, 1, 1, 2, 3)
    centres = dice.one_of([0.55], [0.3, 0.75]) if lone else layout.centres(series * 3)
    categories = Ticks() if lone else category_ticks(dice, centres)
    x, y = layout.ordered(categories, number_ticks(dice, panel.room(not layout.upright)))
    draw_ground(panel, x, y)
    edge = Stroke(mix(look.ink, look.paper, dice.one_of(0, 0, 0, 0.5, 0.8)), dice.spread(0.6, 3))
    fills = [replace(paint, edge=edge) for paint in paints(dice, look, max(series, len(centres)))]
    if series == 1 and dice.chance(0.7):
        fills = [dice.one_of(fills[0], Paint(look.plot, edge))] * len(fills)
    room = (centres[1] - centres[0] if len(centres) > 1 else 0.6) * dice.uniform(0.3, 0.85)
    gappy = dice.chance(0.2)
    whisker = replace(edge, dashes=dice.one_of((), (), (), (4, 3)))
    median = Stroke(
        dice.one_of(look.ink, look.ink, (0.9, 0.2, 0.1)), edge.width * dice.one_of(1, 1, 2.5)
    )
    cap, outliers = dice.one_of(0, 0.15, 0.25, 0.25, 0.5), dice.one_of(0, 0, 2, 6, 30)
    dot = Marker(dice.choice("oo+*"), dice.uniform(3, 7), Paint(dice.one_of(None, look.ink), edge))
    reach, means = dice.spread(0.12, 0.45), dice.chance(0.15)
    samples = dice.randint(6, 20) * (len(centres) * series < 10 and dice.chance(0.2))
    skew = (0.2, 0.5, 1, 2) if dice.chance(0.3) else (1, 1, 1, 1)  # counts crowd the floor
    for i, centre in enumerate(centres):
        shown = sorted(dice.sample(range(series), dice.randint(1, series) if gappy else series))
        width = room / len(shown)  # boxes fill the places of absent ones
        for place, j in enumerate(shown):
            middle = centre + (place - (len(shown) - 1) / 2) * width * 1.12
            steps = np.cumsum([0, *dice.arrays.uniform(0.08, 1, 4) * skew])
            foot = 0.02 if skew[0] < 1 else dice.uniform(0.03, 0.97 - 2 * reach)
            low, q1, q2, q3, high = foot + steps / steps[-1] * 2 * reach * dice.uniform(0.5, 1)
            ties = Ties(series=j, category=i)
            layout.whisker(middle, (q1, low), cap * width, whisker, ties)
            layout.whisker(middle, (q3, high), cap * width, whisker, ties)
            body = Bar(middle, width, q1, q3, fills[j if series > 1 else i])
            panel.scene.fill(layout.box(body).corners, body.paint, "box", ties)
            ends = [layout.at(middle - width / 2, q2), layout.at(middle + width / 2, q2)]
            panel.scene.stroke(ends, median, "cut", ties)
            strays = [
                high + (1 - high) * dice.random() ** 2 for _ in range(dice.randint(0, outliers))
            ]
            for value in strays + [dice.uniform(q1, q3)] * means:
                panel.scene.marker(layout.at(middle, value), dot)
            for value in dice.arrays.normal(q2, (high - low) / 4, samples).clip(0, 1):
                at = layout.at(middle + dice.gauss(0, width / 7), value)
                panel.scene.marker(at, replace(dot, shape="o", size=3.5))
    draw_axes(panel, x, y)
    draw_remarks(panel)
    if series > 1:
        draw_legend(panel, series_keys(fills[:series]))
