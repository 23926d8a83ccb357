"""Scatter and bubble charts, and dot plots."""

from dataclasses import replace

import numpy as np

from training.generator import words
from training.generator.axes import draw_axes
from training.generator.dice import Dice
from training.generator.ground import draw_ground
from training.generator.legend import colour_of, draw_legend, draw_size_legend
from training.generator.lines import draw_errors, draw_series
from training.generator.look import (
    Colour,
    Paint,
    Pen,
    Stroke,
    any_colour,
    lettering_on,
    pens,
    resized,
)
from training.generator.notes import draw_remarks, guide_stroke
from training.generator.ornaments import ellipse
from training.generator.panel import Panel, series_keys
from training.generator.scene import look_of
from training.generator.ticks import Ticks, category_ticks, number_ticks
from training.generator.truth import Ties
from unchart_pipeline.geometry import Box, Floats


def _cloud(dice: Dice, count: int, shape: str) -> tuple[Floats, Floats]:
    xs = dice.arrays.uniform(0.03, 0.97, count) ** dice.one_of(1, 1, 2)
    if shape == "curve":
        xs = np.linspace(0.03, dice.uniform(0.7, 1), count) ** dice.one_of(1, 1, 1.6)
        return xs, 0.03 + np.sin(xs * dice.uniform(0.7, 3)) ** dice.spread(0.4, 3) * dice.uniform(
            0.3, 0.9
        )
    if shape == "even":
        xs = np.linspace(0.06, 0.94, count)
    elif shape == "cluster":
        xs = dice.arrays.normal(dice.uniform(0.25, 0.75), dice.uniform(0.07, 0.2), count)
    start, end = dice.uniform(0.05, 0.95), dice.uniform(0.05, 0.95)
    noise = dice.arrays.normal(0, dice.spread(0.008, 0.06 if shape == "even" else 0.25), count)
    ys = start + (end - start) * np.abs(xs) ** dice.one_of(1, 1, 0.5, 2) + noise
    return np.clip(xs, 0, 1), np.abs(1 - np.abs(1 - ys))


def draw_points(panel: Panel) -> None:
    dice, look = panel.dice, panel.look
    if not panel.facet and dice.chance(0.05):
        _dot_plot(panel)
        return
    x, y = number_ticks(dice, panel.room(True), 0.2), number_ticks(dice, panel.room(False), 0.2)
    shape = dice.weighted({"free": 4, "cluster": 2.5, "even": 3, "curve": 1.5, "strips": 0.6})
    strips = [(i + 0.5) / 4 for i in range(4)]
    x = category_ticks(dice, strips) if shape == "strips" else x
    styles = pens(dice, look, dice.one_of(1, 1, 1, 2, 2, 3, 3, 4, 6, 9), lines=False, markers=True)
    most = {"even": 30, "curve": 60}.get(shape, 170 / len(styles))
    count = round(dice.spread(20 if shape == "curve" else 5, most))
    if shape in ("free", "cluster") and not panel.facet and dice.chance(0.12):  # a swarm of dots
        count, size = round(dice.spread(150, 700) / len(styles)), dice.uniform(2.5, 5)
        styles = [Pen(None, pen.marker and replace(pen.marker, size=size)) for pen in styles]
    elif count * len(styles) < 30 and dice.chance(0.15):  # a few large markers
        size = panel.look.em * dice.uniform(1, 2)
        styles = [Pen(None, pen.marker and replace(pen.marker, size=size)) for pen in styles]
    bubble = dice.uniform(16, 90) * (count * len(styles) < 36 and dice.chance(0.3))
    fitted, errors = dice.chance(0.33), count < 30 and dice.chance(0.08)
    levels = dice.randint(3, 9) * (shape == "free" and dice.chance(0.12))
    named = count * len(styles) < 24 and dice.chance(0.3)
    dropped = count < 7 and len(styles) == 1 and dice.chance(0.3)
    ringed = shape == "cluster" and dice.chance(0.15)
    tight = shape in ("free", "even") and not fitted and dice.chance(0.15)
    draw_ground(panel, x, y)
    guide = guide_stroke(panel)
    for series, pen in enumerate(styles):
        xs, ys = _cloud(dice, count, shape)
        if shape == "strips":
            xs = dice.arrays.choice(strips, count) + dice.arrays.normal(0, 0.02, count)
        elif levels:  # whole numbers, which fall in rows
            ys = (np.floor(ys * levels) + 0.5) / (levels + 0.6)
        if tight:  # the outermost points lie on the frame
            xs, ys = ((own - own.min()) / (np.ptp(own) + 1e-9) for own in (xs, ys))
        points = panel.path(xs, ys)
        if ringed:
            _ring(panel, points, colour_of(pen))
        for px, py in points if dropped else []:
            panel.scene.stroke([(0, py), (px, py), (px, panel.height)], guide, "decoration")
        if errors:
            draw_errors(panel, points, look.ink, series)
        if bubble:
            _bubbles(panel, points, pen, series, bubble)
        else:
            draw_series(panel, points, pen, series)
        if fitted:
            _fit(panel, xs, ys, colour_of(pen))
        if named:
            _name_points(panel, points, series)
    if dice.chance(0.05):
        panel.scene.stroke([panel.at(0, 0), panel.at(1, 1)], guide_stroke(panel), "decoration")
    draw_axes(panel, x, y)
    draw_remarks(panel)
    if bubble and not panel.facet and dice.chance(0.35):
        draw_size_legend(panel, min(bubble, 36))
    if dice.chance(0.9 if len(styles) > 1 else 0.08):
        draw_legend(panel, series_keys(styles), inside=0.55)


def _ring(panel: Panel, points: Floats, colour: Colour | None) -> None:
    middle, reach = points.mean(axis=0), 2 * (points.std(axis=0) + 5)
    outline = ellipse(Box(*(middle - reach), *(middle + reach))).clip(0, panel.plot[2:])
    edge = Stroke(panel.look.ink, 0.7, alpha=0.5)
    panel.scene.fill(outline, Paint(colour, edge, alpha=0.2), "decoration")


def _fit(panel: Panel, xs: Floats, ys: Floats, own: Colour | None) -> None:
    dice, along = panel.dice, np.linspace(xs.min(), xs.max(), 24)
    fit = np.polynomial.Polynomial.fit(xs, ys, dice.one_of(1, 1, 1, 2))
    line, ink = panel.path(along, np.clip(fit(along), 0, 1)), panel.look.ink
    colour = dice.one_of(ink, any_colour(dice), own if own and own != panel.look.plot else ink)
    stroke = Stroke(colour, dice.uniform(0.7, 2), dice.one_of((), (), (4, 2), (1, 1.5)))
    panel.scene.stroke(line, stroke, "decoration")
    if dice.chance(0.25):
        flare = np.hypot(np.linspace(-0.5, 0.5, len(line)), 0.25)[:, None]
        half = flare * (0, panel.height * dice.uniform(0.08, 0.25))
        band = np.concatenate([line - half, (line + half)[::-1]]).clip(0, panel.plot[2:])
        panel.scene.fill(band, Paint(colour, alpha=0.2), "decoration")


def _name_points(panel: Panel, points: Floats, series: int) -> None:
    font = resized(panel.look.font, 0.85)
    for i, name in enumerate(words.names(panel.dice, len(points), 1)):
        (x, y), ties = points[i], Ties(None, series, i)
        at, anchor = panel.dice.one_of(((x + 7, y), (0.0, 0.8)), ((x, y - 7), (0.5, 1.0)))
        panel.scene.text(name, at, font, "other", anchor, ties=ties, if_free=True)


def _bubbles(panel: Panel, points: Floats, pen: Pen, series: int, largest: float) -> None:
    if not pen.marker:
        return
    paint = replace(pen.marker.paint, alpha=panel.dice.one_of(0.75, 0.75, 1))
    numbered, font = panel.dice.chance(0.35), lettering_on(paint.colour, panel.look.font)
    least = panel.dice.one_of(6, largest / 2.5)
    sizes = sorted((panel.dice.spread(least, largest) for _ in points), reverse=True)
    for i, ((x, y), size) in enumerate(
        zip(panel.dice.arrays.permutation(points), sizes, strict=True)
    ):
        panel.scene.marker((x, y), replace(pen.marker, shape="o", size=size, paint=paint))
        panel.scene.note("marker", [(x, y)], look_of(pen), Ties(None, series, i), size)
        if numbered and size > 2 * font.size:
            ties = Ties(None, series, i)
            panel.scene.text(
                f"{size * 3:.0f}", (x, y), font, "value_label", ties=ties, if_free=True
            )


def _dot_plot(panel: Panel) -> None:
    """Dots piled over a number line."""
    dice = panel.dice
    pen = pens(dice, panel.look, 1, lines=False, markers=True)[0]
    pitch = (pen.marker.size if pen.marker else 6) * dice.uniform(1.15, 1.8)
    panel = replace(panel, height=pitch * 8)
    x = number_ticks(dice, panel.room(True))
    panel.scene.note("plot", panel.plot.corners)
    for mark in x.marks:
        pile = [(mark * panel.width, pitch * (7 - i)) for i in range(dice.randint(0, 7))]
        draw_series(panel, np.array(pile), pen, 0)
    draw_axes(panel, x, Ticks())
