"""All that is not data: titles, sources, callouts, guides and the furniture of web pages."""

from dataclasses import replace

import numpy as np

from training.generator import words
from training.generator.dice import Dice
from training.generator.frame import Panel
from training.generator.look import (
    Look,
    Marker,
    Paint,
    Stroke,
    any_colour,
    font_family,
    font_files,
    mix,
    resized,
)
from training.generator.scene import Scene
from unchart_pipeline.geometry import Box, Point
from unchart_pipeline.layers import Role

ICON_PARTS: list[list[Point]] = [[(0, 0)], [(0, 0)], [(-0.3, 0), (0.3, 0)], [(0, -0.2), (0, 0.3)]]


def draw_title(dice: Dice, look: Look, scene: Scene, middle: float) -> None:
    around, font = scene.bounds, resized(look.strong, dice.uniform(0.95, 1.55))
    if dice.chance(0.12):  # a quiet, slanted title
        slanted = font_files()[font_family(dice)].get((False, True), font.path)
        font = replace(font, path=slanted, colour=mix(look.ink, look.paper, dice.uniform(0, 0.45)))
    x, side = (around.left, 0.0) if dice.chance(0.3) else (middle, 0.5)
    bottom = around.top - look.em * dice.uniform(0.5, 2)
    if dice.chance(0.1):
        subtitle = words.wrapped(words.phrase(dice, 3, 12), 2 * around.width / look.em)
        font_below = replace(look.font, colour=mix(look.ink, look.paper, 0.3))
        bottom = scene.text(subtitle, (x, bottom), font_below, "other", (side, 1)).top - look.em
        font = resized(font, 1.2)
    text = words.wrapped(words.title(dice), dice.uniform(1.1, 1.9) * around.width / font.size)
    scene.text(text, (x, bottom), font, "title", (side, 1))


def draw_surroundings(dice: Dice, look: Look, scene: Scene) -> None:
    around, em = scene.bounds, look.em
    small = resized(look.font, dice.uniform(0.7, 1))
    if dice.chance(0.12):
        _icons(dice, look, scene, around)
    if dice.chance(0.18):
        text = dice.one_of("Source: ", "Note: ", "* ", "Figure 2. ") + words.phrase(dice, 2, 22)
        at = (around.left, around.bottom + em * dice.uniform(0.9, 3))
        scene.text(words.wrapped(text, 1.9 * around.width / small.size), at, small, "other", (0, 0))
    if dice.chance(0.14):
        font = replace(small, colour=dice.one_of(look.ink, mix(any_colour(dice), look.ink, 0.2)))
        for side in dice.sample([0, 1, 1], dice.randint(1, 3)):
            at = (around.span(0)[side], scene.bounds.bottom + em * dice.uniform(0.8, 2.5))
            text = dice.one_of("© ", "", "") + words.phrase(dice, 1, 3)
            taken = scene.text(text, at, font, "other", (side, 0))
            beside = (taken.right + em if side else taken.left - em, taken.centre[1])
            scene.marker(beside, Marker(dice.one_of("o", "s", ">"), em, Paint(font.colour)))
    if dice.chance(0.08):
        letter = dice.one_of("A", "B", "C", "a", "b)", "(c)", "D")
        scene.text(letter, around[:2], resized(look.strong, 1.5), "other", (1, 1), if_free=True)
    if dice.chance(0.12):
        border = Stroke(mix(look.ink, look.paper, dice.random() * 0.8), dice.uniform(0.7, 2))
        scene.fill(scene.bounds.grown(em * dice.uniform(0.4, 1.5)).corners, Paint(None, border))


def _icons(dice: Dice, look: Look, scene: Scene, around: Box) -> None:
    """A column of buttons, as pages put beside an interactive chart."""
    x, size = around.right + look.em * 3, look.em * dice.uniform(2, 3)
    ink, rim = mix(look.ink, look.paper, dice.uniform(0.2, 0.6)), mix(look.ink, look.paper, 0.92)
    for y in around.top + size * 1.3 * np.arange(dice.randint(2, 6)):
        scene.marker((x, y), Marker("s", size * 1.4 / 1.3, Paint(look.paper, Stroke(rim, 1.5))))
        shape, part = dice.choice("*o^pD<sX"), size * dice.uniform(0.25, 0.5)
        for dx, dy in dice.choice(ICON_PARTS):
            scene.marker((x + dx * part * 2, y + dy * part * 2), Marker(shape, part, Paint(ink)))


def guide_stroke(panel: Panel) -> Stroke:
    dice = panel.dice
    colour = dice.one_of(panel.look.ink, any_colour(dice))
    return Stroke(colour, dice.uniform(0.7, 1.6), dice.one_of((4, 3), (2, 2), (6, 3), (1, 2)))


def callout(panel: Panel, target: Point, text: str, role: Role) -> None:
    """A text at some distance from a point, with a line or an arrow to it."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    turn, reach = dice.uniform(0, 2 * np.pi), look.em * dice.uniform(1.5, 4)
    direction = np.array([np.cos(turn), np.sin(turn)])
    x, y = target + direction * reach
    anchor = np.clip(0.5 - direction * 0.9, 0, 1)
    before = len(scene.texts)
    scene.text(text, (x, y), look.font, role, (anchor[0], anchor[1]), if_free=True)
    if len(scene.texts) > before:
        start, end = (x, y) - direction * 4, target + direction * 3
        stroke = Stroke(look.ink, dice.uniform(0.6, 1.3))
        if dice.chance(0.5):
            scene.arrow((start[0], start[1]), (end[0], end[1]), stroke, "leader")
        else:
            knee = start - np.array([np.sign(direction[0]) * dice.one_of(0, 0.6 * look.em), 0])
            scene.stroke(np.array([start, knee, end]), stroke, "leader")


def draw_remarks(panel: Panel) -> None:
    """Reference lines, shaded spans, arrows and free text inside the plot."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    x, y = dice.uniform(0.15, 0.85), dice.uniform(0.15, 0.9)
    if dice.chance(0.1):
        ends = dice.one_of([panel.at(0, y), panel.at(1, y)], [panel.at(x, 0), panel.at(x, 1)])
        solid = ends[0][0] == ends[1][0] and dice.chance(0.4)  # a level one would be a series
        bold = Stroke(any_colour(dice), dice.uniform(1, 3))
        scene.stroke(ends, bold if solid else guide_stroke(panel))
    if dice.chance(0.025):
        span = Box.around([panel.at(x, 0), panel.at(x + dice.uniform(0.02, 0.14), 1)])
        scene.fill(span.corners, Paint(dice.one_of(look.ink, any_colour(dice)), alpha=0.12))
    if dice.chance(0.05):
        tip = panel.at(x + dice.uniform(-0.15, 0.15), y + dice.uniform(-0.15, 0.1))
        scene.arrow(panel.at(x, y), tip, Stroke(look.ink, dice.uniform(0.8, 2)))
    if dice.chance(0.03):
        draw_brace(panel)
    if dice.chance(0.13):
        text = words.statistic(dice) if dice.chance(0.75) else words.phrase(dice, 2, 6)
        at = panel.at(x, dice.uniform(0.75, 0.97))
        scene.text(words.wrapped(text, 22), at, look.font, "other", if_free=True)


def draw_brace(panel: Panel) -> None:
    """A level brace or bracket, with a remark on it."""
    dice, look = panel.dice, panel.look
    x, y = panel.at(dice.uniform(0.3, 0.7), dice.uniform(0.2, 0.85))
    half, depth = panel.width * dice.uniform(0.07, 0.25), dice.one_of(-1, 1) * dice.uniform(3, 6)
    tip = dice.one_of(1, 2, 2) * depth
    side = np.array([(-half, 0), (2 - half, depth * 0.8), (5 - half, depth), (-4, depth), (0, tip)])
    points = np.concatenate([side, side[::-1] * (-1, 1)]) + np.array([x, y])
    panel.scene.stroke(points, Stroke(look.ink, dice.uniform(0.8, 2.2)))
    text = words.wrapped(words.phrase(dice, 2, 6), 16)
    at = (x, y + tip + 1.5 * depth)
    panel.scene.text(text, at, look.font, "other", (0.5, float(depth < 0)), if_free=True)
