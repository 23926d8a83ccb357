"""Area charts, stacked or one before another."""

from dataclasses import replace

import numpy as np
from scipy.interpolate import PchipInterpolator

from training.generator import words
from training.generator.axes import draw_axes
from training.generator.ground import draw_ground
from training.generator.legend import draw_legend
from training.generator.lines import draw_series, heights, positions
from training.generator.look import Paint, Pen, Stroke, lettering_on, paints, pens
from training.generator.notes import draw_remarks
from training.generator.panel import Layout, Panel, series_keys
from training.generator.solids import paint_ribbon
from training.generator.ticks import number_ticks
from training.generator.truth import Ties


def draw_areas(panel: Panel) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    count, stacked = dice.one_of(1, 1, 2, 2, 3, 3, 4, 5, 6, 8), dice.chance(0.65)
    count = count if stacked else min(count, 4)
    x, xs = positions(Layout(panel, upright=True), dice.chance(0.3))
    y = number_ticks(dice, panel.room(False), 0)
    fills = paints(dice, look, count, outlined=0.15)
    deep = dice.uniform(8, 18) * (len(xs) < 25 and dice.chance(0.1))
    depth = (deep, -0.6 * deep) if deep else None
    draw_ground(panel, x, y, depth)
    shape = dice.one_of(
        "walk",
        "walk",
        "seasons" if len(xs) > 40 else "jagged",
        "growth",
        "bend",
        "peaks",
        "jagged" if len(xs) < 30 else "wave",
    )
    layers = np.array(
        [(heights(dice, xs, shape) + dice.spread(0.05, 1)) * dice.spread(0.12, 1) for _ in fills]
    )
    tops = np.cumsum(layers, axis=0) if stacked else layers[np.argsort(-layers.mean(axis=1))]
    full = stacked and count > 1 and dice.chance(0.2)
    tops = tops / tops[-1] if full else tops / tops.max() * dice.uniform(0.6, 0.98)
    stepped = len(xs) < 40 and dice.chance(0.08)
    if stepped:
        xs, tops = xs.repeat(2)[1:-1], tops[:, :-1].repeat(2, axis=1)
    elif len(xs) < 20 and not depth and dice.chance(0.2):
        xs, tops = (
            np.linspace(xs[0], xs[-1], 90),
            PchipInterpolator(xs, tops, 1)(np.linspace(xs[0], xs[-1], 90)),
        )
    alpha = dice.uniform(0.35, 0.8) if dice.chance(0.2 if stacked else 0.85) else 1
    lined, dotted = dice.chance(0.45), len(xs) < 25 and not stepped and dice.chance(0.2)
    naming = dice.weighted({"legend": 6, "inside": 2, "end": 1.5}) if count > 1 else "none"
    marker = pens(dice, look, 1, lines=False, markers=True)[0].marker
    fills = [replace(paint, alpha=alpha) for paint in fills]
    for i, (paint, name) in enumerate(zip(fills, words.names(dice, count, 2), strict=True)):
        top, ties = panel.path(xs, tops[i]), Ties(series=i)
        floor = panel.path(xs, tops[i - 1] if stacked and i else np.zeros(len(xs)))
        outline = np.concatenate([top, floor[::-1]])
        if depth and paint.colour:
            paint_ribbon(scene, np.concatenate([top, floor[-1:]]), paint.colour, depth)
        if alpha == 1 and not stacked:
            scene.hide_marks(outline)
        scene.fill(outline, paint, "area", ties)
        scene.note("line", top, ties=ties)
        if lined and paint.colour:
            scene.stroke(top, Stroke(paint.colour, dice.uniform(1, 2.5)))
        if dotted and marker:
            dot = replace(marker, shape="o", paint=Paint(paint.colour, look.axis))
            draw_series(panel, top, Pen(None, dot), i)
        under = floor if stacked or i == count - 1 else panel.path(xs, tops[i + 1])
        middle, room = (top + under) / 2, (under - top)[:, 1]
        widest = int(np.argmax(room * np.hanning(len(xs))))
        if naming == "inside" and room[widest] > look.em:
            font = lettering_on(paint.colour, look.font) if alpha == 1 else look.font
            halo = look.plot if paint.pattern and paint.colour == look.plot else None
            at = (middle[widest, 0], middle[widest, 1])
            scene.text(name, at, font, "series_label", ties=ties, halo=halo, if_free=True)
        elif naming in ("inside", "end"):
            at = (middle[-1, 0] + look.em / 2, middle[-1, 1])
            scene.text(name, at, look.font, "series_label", (0, 0.5), ties=ties, if_free=True)
    draw_axes(panel, x, y, open_fronted=bool(depth))
    draw_remarks(panel)
    if naming == "legend":
        draw_legend(panel, series_keys(fills)[:: dice.one_of(1, -1)])
