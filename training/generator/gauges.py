"""Rings that each show one share on a pale track, alone or in a row."""

import numpy as np

from training.generator import words
from training.generator.look import Paint, mix, palette, resized, visible
from training.generator.panel import Panel
from training.generator.pies import Wedge
from training.generator.truth import Ties


def draw_gauges(panel: Panel) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    count, hole = dice.one_of(1, 1, 2, 3, 3, 4, 6), dice.uniform(0.6, 0.86)
    radius = max(min(panel.width / count / 2, panel.height / 2.5), 3.2 * look.em)
    pitch, start = radius * dice.uniform(2.15, 3), dice.one_of(-0.25, -0.25, 0, 0.5) * 2 * np.pi
    colours = [visible(colour, look) for colour in palette(dice, count)]
    colours = colours if dice.chance(0.5) else colours[:1] * count
    tinted, pale, way = dice.chance(0.5), dice.uniform(0.12, 0.3), dice.one_of(1, 1, -1)
    within, large = dice.chance(0.3), resized(look.strong, dice.uniform(1, radius / look.em / 2.5))
    for i, name in enumerate(words.names(dice, count, 2)):
        centre, share = np.array([radius + i * pitch, radius]), dice.uniform(0.08, 0.92)
        turns = start + way * 2 * np.pi * np.array([0, share, 1])
        fills = colours[i], mix(look.paper, colours[i] if tinted else look.ink, pale)
        for j, fill in enumerate(fills):
            low, high = sorted(turns[j : j + 2])
            wedge = Wedge(centre, np.full(2, radius), low, high, Paint(fill), j)
            scene.fill(wedge.outline(hole), wedge.paint, "pie", Ties(None, 0, 2 * i + j))
            scene.note("cut", np.array([wedge.at(turns[j], hole), wedge.at(turns[j], 1)]))
        x, y = centre
        scene.text(f"{share:.0%}", (x, y), large, "value_label", (0.5, 1 if within else 0.5))
        at, ties = (x, y + 0.6 * look.em + (not within) * radius), Ties(category=2 * i)
        scene.text(words.wrapped(name, 9), at, look.font, "slice_label", (0.5, 0), ties=ties)
