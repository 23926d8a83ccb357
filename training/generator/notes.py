"""What stands in a plot and is not data: guides, callouts, arrows, rings and remarks."""

from dataclasses import replace

import numpy as np

from training.generator import words
from training.generator.look import Stroke, any_colour, mix, resized
from training.generator.ornaments import block_arrow, box_last_text, ellipse, speech_bubble
from training.generator.panel import Panel
from training.generator.truth import UNTIED, Ties
from unchart_pipeline.geometry import Box, Point
from unchart_pipeline.layers import Role


def guide_stroke(panel: Panel) -> Stroke:
    dice, look = panel.dice, panel.look
    colour = look.ink if look.manner == "engraved" or dice.chance(0.5) else any_colour(dice)
    return Stroke(colour, dice.spread(0.7, 2.4), dice.one_of((4, 3), (2, 2), (6, 3), (1, 2)))


def callout(panel: Panel, target: Point, text: str, role: Role, ties: Ties = UNTIED) -> bool:
    """A text at some distance from a point, with a line or an arrow to it, if there is room."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    turn, reach = dice.uniform(0, 2 * np.pi), look.em * dice.uniform(1.5, 4)
    direction = np.array([np.cos(turn), np.sin(turn)])
    x, y = target + direction * reach
    across, down = np.clip(0.5 - direction * 0.9, 0, 1)
    if not scene.text(text, (x, y), look.font, role, (across, down), ties=ties, if_free=True):
        return False
    start, end = (x, y) - direction * 4, target + direction * 3
    stroke = Stroke(look.ink, dice.uniform(0.6, 1.3))
    if dice.chance(0.5):
        scene.arrow((start[0], start[1]), (end[0], end[1]), stroke, "leader")
    else:
        knee = start - np.array([np.sign(direction[0]) * dice.one_of(0, 0.6 * look.em), 0])
        scene.stroke(np.array([start, knee, end]), stroke, "leader", ties)
    return True


def draw_remarks(panel: Panel) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    x, y = dice.uniform(0.15, 0.85), dice.uniform(0.15, 0.9)
    keen = 0.3 if panel.facet else {"illustrated": 2, "editorial": 1.5}.get(look.manner, 0.8)
    if dice.chance(0.1):
        _reference_line(panel, x, y)
    if dice.chance(0.04 * keen):
        tip = panel.at(x + dice.uniform(-0.2, 0.2), y + dice.uniform(-0.15, 0.1))
        stroke = Stroke(guide_stroke(panel).colour, dice.spread(0.8, 3))
        scene.arrow(panel.at(x, y), tip, stroke, "decoration")
    if dice.chance(0.03 * keen):
        _curved_arrow(panel, x, y)
    if dice.chance(0.02 * keen):
        draw_brace(panel)
    if dice.chance(0.11 * keen):
        text = words.statistic(dice) if dice.chance(0.55) else words.phrase(dice, 2, 9)
        font = replace(look.font, colour=mix(guide_stroke(panel).colour, look.ink, 0.2))
        at = panel.at(x, dice.uniform(0.7, 0.97))
        if scene.text(words.wrapped(text, 22), at, font, "other", if_free=True) and dice.chance(
            0.15
        ):
            box_last_text(dice, look, scene)
            scene.hide_marks(scene.last_text.corners)
    if look.manner == "engraved":
        return
    for _ in range(dice.one_of(1, 1, 2, 3) if dice.chance(0.05 * keen**2) else 0):
        speech_bubble(panel)
    if dice.chance(0.02 * keen):
        block_arrow(dice, scene, panel.at(x, y), look.em * dice.uniform(2, 6))
    if dice.chance(0.02 * keen):
        ring = Box(*panel.at(x, y), *panel.at(x, y)).grown(look.em * dice.uniform(1, 3.5))
        scene.stroke(ellipse(ring), Stroke(any_colour(dice), dice.uniform(1, 3)), "decoration")


def _curved_arrow(panel: Panel, x: float, y: float) -> None:
    dice, along = panel.dice, np.linspace(0, 1, 30)[:, None]
    start, tip = np.array(panel.at(x, y)), np.array(panel.at(dice.random(), dice.random()))
    knee = dice.one_of((start[0], tip[1]), (tip[0], start[1]))
    path = (1 - along) ** 2 * start + 2 * along * (1 - along) * knee + along**2 * tip
    stroke = Stroke(guide_stroke(panel).colour, dice.spread(0.7, 2))
    panel.scene.stroke(path[:-1], stroke, "decoration")
    for before, end in (path[[-3, -1]], path[[2, 0]])[: dice.one_of(1, 1, 2)]:
        panel.scene.arrow(before, end, stroke, "decoration")


def _reference_line(panel: Panel, x: float, y: float) -> None:
    dice, scene = panel.dice, panel.scene
    upright, stroke = dice.chance(0.55), guide_stroke(panel)
    ends = [panel.at(x, 1), panel.at(x, 0)] if upright else [panel.at(0.0, y), panel.at(1, y)]
    if upright and dice.chance(0.4):  # a level one would be a series
        stroke = Stroke(stroke.colour, dice.uniform(1, 3))
    scene.stroke(ends, stroke, "decoration")
    if dice.chance(0.45):
        font = replace(
            resized(panel.look.font, 0.9), colour=mix(stroke.colour, panel.look.ink, 0.2)
        )
        at = (ends[0][0] + 5, ends[0][1] + (4 if upright else -4))
        scene.text(words.phrase(dice, 1, 3), at, font, "other", (0, not upright), if_free=True)


def draw_brace(panel: Panel) -> None:
    """A level brace or bracket, with a remark on it."""
    dice, look = panel.dice, panel.look
    x, y = panel.at(dice.uniform(0.3, 0.7), dice.uniform(0.2, 0.85))
    half, depth = panel.width * dice.uniform(0.07, 0.25), dice.one_of(-1, 1) * dice.uniform(3, 6)
    tip = dice.one_of(1, 2, 2) * depth
    side = np.array([(-half, 0), (2 - half, depth * 0.8), (5 - half, depth), (-4, depth), (0, tip)])
    points = np.concatenate([side, side[::-1] * (-1, 1)]) + np.array([x, y])
    panel.scene.stroke(points, Stroke(look.ink, dice.uniform(0.8, 2.2)), "decoration")
    text = words.wrapped(words.phrase(dice, 2, 6), 16)
    at = (x, y + tip + 1.5 * depth)
    panel.scene.text(text, at, look.font, "other", (0.5, float(depth < 0)), if_free=True)
