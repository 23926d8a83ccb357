"""Radar charts."""

import numpy as np

from training.generator import words
from training.generator.legend import draw_legend
from training.generator.lines import draw_series
from training.generator.look import Paint, Stroke, any_colour, mix, pens, resized
from training.generator.panel import Panel, series_keys
from training.generator.truth import Ties
from unchart_pipeline.geometry import Floats


def draw_radar(panel: Panel) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    radius = min(panel.width, panel.height) / 2
    centre = np.array(panel.plot.centre)
    count, start = (
        dice.one_of(3, 4, 5, 5, 5, 6, 6, 6, 7, 8, 8, 10, 12, 12, 16, 20),
        dice.one_of(-0.25, -0.25, -0.25, 0),
    )
    turns = 2 * np.pi * (start + np.arange(count + 1) / count)
    rim = np.linspace(0, 2 * np.pi, 61) if dice.chance(0.4) else turns

    def ring(angles: Floats, reach: Floats | float) -> Floats:
        return np.asarray(centre + (np.array([np.cos(angles), np.sin(angles)]) * reach * radius).T)

    grid = Stroke(mix(look.plot, look.ink, dice.spread(0.12, 0.9)), dice.uniform(0.6, 1.3))
    ringed, banded = dice.chance(0.88), dice.chance(0.18)
    scene.fill(ring(rim, 1), Paint(look.plot, grid if ringed else None))
    scene.note("plot", ring(rim, 1))
    rings, step = dice.one_of(3, 4, 5, 5, 6, 7, 10), words.round_step(dice)
    bands = (look.plot, mix(look.plot, any_colour(dice), 0.25)) if banded else (None, None)
    for i in range(rings - 1, 0, -1) if ringed else []:
        scene.fill(ring(rim, i / rings), Paint(bands[i % 2], grid))
    for tip in ring(turns, 1) if not ringed or dice.chance(0.8) else []:
        scene.stroke(np.array([centre, tip]), grid)
    styles = pens(dice, look, dice.one_of(1, 1, 2, 2, 3, 4), lines=True, markers=dice.chance(0.4))
    alpha = dice.one_of(0, 0, dice.uniform(0.1, 0.4), dice.uniform(0.3, 1))
    least, nested = dice.uniform(0.05, 0.8), dice.one_of(0, 0, 0.17)
    for series, pen in enumerate(styles):
        reach = dice.arrays.uniform(least, 1, count) * (1 - nested * series)
        corners = ring(turns, np.append(reach, reach[0]))
        if alpha and pen.stroke:
            scene.fill(corners, Paint(pen.stroke.colour, alpha=alpha))
        draw_series(panel, corners[:-1], pen, series, corners)
    for i, (turn, name) in enumerate(zip(turns, words.names(dice, count, 2), strict=False)):
        x, y = ring(turn, 1 + 0.7 * look.em / radius)
        anchor = np.clip(0.5 - 1.5 * np.array([np.cos(turn), np.sin(turn)]), 0, 1)
        scene.text(
            words.wrapped(name, 14),
            (x, y),
            look.font,
            "x_tick",
            (anchor[0], anchor[1]),
            ties=Ties(category=i),
            if_free=True,
        )
    show, small = words.number_format(dice, step), resized(look.font, 0.85)
    turn, anchor_at = (turns[0], (1.2, 0.5)) if start else (-np.pi / 8, (0.0, 1.0))
    for i in range(dice.randint(0, 1), rings + 1) if dice.chance(0.85) else []:
        x, y = ring(np.array(turn), i / rings)
        scene.text(show(i * step), (x, y), small, "y_tick", anchor_at, if_free=True)
    if len(styles) > 1:
        draw_legend(panel, series_keys(styles), inside=0)
