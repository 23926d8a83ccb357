"""What an illustrator adds: shadows, boxes round texts, speech bubbles, arrows and logos."""

from dataclasses import replace

import numpy as np

from training.generator import words
from training.generator.dice import Dice
from training.generator.look import (
    BLACK,
    WHITE,
    Look,
    Marker,
    Paint,
    Stroke,
    any_colour,
    lettering_on,
    mix,
    resized,
)
from training.generator.panel import Panel
from training.generator.scene import Scene
from unchart_pipeline.geometry import Box, Floats, Point


def rounded(box: Box, radius: float) -> Floats:
    if not radius:
        return np.array(box.corners)
    radius = min(radius, box.width / 2, box.height / 2)
    turns = np.linspace(np.pi, 1.5 * np.pi, 6) + np.arange(4)[:, None] * np.pi / 2
    arcs = np.stack([np.cos(turns), np.sin(turns)], axis=-1) * radius
    return np.asarray(np.array(box.grown(-radius).corners)[:, None] + arcs).reshape(-1, 2)


def ellipse(box: Box) -> Floats:
    turns = np.linspace(0, 2 * np.pi, 49)
    unit = np.column_stack([np.cos(turns), np.sin(turns)])
    return np.asarray(unit * (box.width / 2, box.height / 2) + box.centre)


def closed(outline: Floats) -> Floats:
    return np.concatenate([outline, outline[:1]])


def drop_shadow(dice: Dice, scene: Scene, outline: Floats, size: float) -> None:
    """A shadow for a shape that is painted next. The truth has the part that stays in sight."""
    way = dice.weighted({(1, 1): 6, (0, 0): 1, (0, 1): 1.5, (1, -1): 0.7, (-1, 1): 0.7})
    offset = np.multiply(way, size * dice.uniform(0.4, 1))
    blur = size * dice.uniform(0.25, 0.7) if not any(way) or dice.chance(0.75) else 0
    colour = dice.one_of(BLACK, BLACK, mix(any_colour(dice), BLACK, 0.7))
    scene.fill(outline + offset, Paint(colour, alpha=dice.uniform(0.3, 0.9), blur=blur))
    box = Box.around(outline)
    reach = Box.union([box, Box.around(outline + offset).grown(1.3 * blur)])
    outer = (outline - box[:2]) * (reach.width / box.width, reach.height / box.height) + reach[:2]
    scene.note("decoration", closed(np.concatenate([closed(outer), closed(outline)[::-1]])))


def plate(dice: Dice, look: Look, scene: Scene, outline: Floats) -> None:
    """A ground for some text: tinted or edged, and now and then with a shadow."""
    colour = mix(any_colour(dice), look.paper, dice.one_of(1, dice.uniform(0.5, 0.9)))
    edge = Stroke(dice.one_of(look.ink, mix(any_colour(dice), look.ink, 0.3)), dice.uniform(0.7, 2))
    if dice.chance(0.35):
        drop_shadow(dice, scene, outline, dice.uniform(2, 5))
    edged = colour == look.paper or dice.chance(0.6)
    scene.fill(outline, Paint(colour), "decoration")
    if edged:
        scene.stroke(closed(outline), edge, "decoration")


def box_last_text(dice: Dice, look: Look, scene: Scene) -> None:
    box = scene.last_text.grown(look.em * dice.uniform(0.25, 0.45))
    plate(dice, look, scene, rounded(box, dice.one_of(0, 0, 4)))


def covers_end_of_mark(scene: Scene, box: Box) -> bool:
    """Whether something put there would hide what a bar, box or slice is measured by."""
    return any(
        Box.around(shape.points).gap(box) == 0
        and (shape.layer != "bar" or any(box.grown(4).contains(p) for p in _rim(shape.points)))
        for shape in scene.shapes
        if shape.layer in ("bar", "box", "pie", "swatch", "area", "ramp", "whisker")
    )


def _rim(corners: Floats) -> list[Point]:
    middles = (corners + np.roll(corners, 1, axis=0)) / 2
    return [(x, y) for x, y in np.concatenate([corners, middles])]


def speech_bubble(panel: Panel) -> None:
    """A remark in a box or a balloon, with a tail or an arrow to some mark."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    marks = [s for s in scene.shapes if s.layer in ("bar", "line", "marker", "pie")]
    bubble, font = Scene(scene.leading), resized(look.font, dice.uniform(0.75, 1))
    text = words.wrapped(words.phrase(dice, 2, 14), dice.uniform(12, 26))
    bubble.text(text, (0, 0), font, "other", align=dice.one_of(0, 0.5))
    box, oval = bubble.last_text.grown(look.em * 0.5), dice.chance(0.35)
    outline = ellipse(box) * 1.25 if oval else rounded(box, dice.one_of(0, 4, 10))
    for _ in range(16 if marks else 0):
        at = panel.at(dice.uniform(0.1, 1.05), dice.uniform(0.35, 1.1))
        taken = Box.around(outline + at)
        x, y = dice.choice(list(dice.choice(marks).points))
        if not scene.is_free(taken) or covers_end_of_mark(scene, taken):
            continue
        if not 8 < taken.gap(Box(x, y, x, y)) < 7 * look.em:
            continue
        way = np.subtract((x, y), at)
        if dice.chance(0.55):
            across = np.array([way[1], -way[0]]) / np.hypot(*way) * dice.uniform(4, 10)
            nearest = int(np.argmin(np.hypot(*(outline - way).T)))
            foot = outline[nearest] * 0.85
            tail = np.array([foot + across, way, foot - across]) + at
            tint = Paint(mix(any_colour(dice), look.paper, dice.uniform(0.2, 0.85)))
            edge = dice.one_of(None, Stroke(mix(look.ink, look.paper, 0.4), 1))
            if dice.chance(0.4):
                drop_shadow(dice, scene, outline + at, 4)
            scene.fill(outline + at, replace(tint, edge=edge), "decoration")
            scene.fill(tail, replace(tint, edge=edge), "decoration")
            scene.fill(outline * 0.97 + at, tint)
        else:
            stroke = Stroke(dice.one_of(look.ink, any_colour(dice)), dice.uniform(0.8, 2))
            scene.arrow(at, (x, y), stroke, "decoration")
            plate(dice, look, scene, outline + at)
        scene.hide_marks(outline + at)
        scene.add(bubble, at)
        return


def block_arrow(dice: Dice, scene: Scene, at: Point, length: float) -> None:
    shaft, neck, turn = (
        dice.uniform(0.06, 0.18),
        dice.uniform(0.5, 0.75),
        dice.uniform(0, 2 * np.pi),
    )
    half = np.array([(0, shaft), (neck, shaft), (neck, 2.2 * shaft), (1, 0)])
    turn = dice.one_of(turn, round(turn / np.pi * 2) * np.pi / 2)
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    outline = np.concatenate([half, half[-2::-1] * (1, -1)]) @ rotation * length + at
    if scene.is_free(Box.around(outline)) and not covers_end_of_mark(scene, Box.around(outline)):
        scene.fill(outline, Paint(any_colour(dice)), "decoration")
        scene.hide_marks(outline)


def pictogram(dice: Dice, scene: Scene, box: Box) -> None:
    """A small picture of a few plain shapes, which may well look like bars, points or a pie."""
    colour, side = any_colour(dice), min(box.width, box.height)
    if dice.chance(0.6):
        scene.fill(rounded(box, side * dice.one_of(0, 0.2, 0.5)), Paint(colour), "decoration")
        colour, box = WHITE, box.grown(-0.2 * side)
    if dice.chance(0.25):
        for left in np.linspace(box.left, box.right, 4)[:3]:
            top = box.top + box.height * dice.uniform(0, 0.7)
            stripe = Box(left, top, left + box.width / 4, box.bottom)
            scene.fill(stripe.corners, Paint(colour), "decoration")
        return
    for _ in range(dice.randint(1, 4)):
        size = min(box.width, box.height) * dice.uniform(0.3, 0.9)
        inner = box.grown(-size / 2)
        at = (dice.uniform(*inner.span(0)), dice.uniform(*inner.span(1)))
        paint = Paint(dice.one_of(colour, colour, any_colour(dice)))
        scene.marker(at, Marker(dice.choice("oos^*pDXh"), size, paint), decoration=True)


def logo(dice: Dice, look: Look, scene: Scene, corner: Point, side: int) -> None:
    """A publisher's mark, below a `corner` and to its left (`side` 1) or right (0)."""
    mark, size = Scene(), look.em * dice.uniform(1.5, 3.5)
    font, name = resized(look.strong, dice.uniform(0.9, 1.5)), words.phrase(dice, 1, 2)
    if dice.chance(0.7):
        pictogram(dice, mark, Box(0, 0, size, size))
        if dice.chance(0.7):
            font = replace(font, colour=mix(any_colour(dice), look.ink, 0.3))
            mark.text(words.wrapped(name, 10), (size * 1.2, size / 2), font, "other", (0, 0.5))
    else:
        colour = any_colour(dice)
        mark.text(words.wrapped(name, 9), (0, 0), lettering_on(colour, font), "other")
        mark.fill(mark.last_text.grown(look.em * 0.45).corners, Paint(colour), "decoration")
    box = mark.bounds
    scene.add(mark, (corner[0] - box.span(0)[side], corner[1] - box.top))
