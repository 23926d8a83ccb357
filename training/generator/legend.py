"""Legends: keys beside names, in a row, a column or a grid, inside or outside the plot."""

from collections.abc import Sequence

import numpy as np

from training.generator import words
from training.generator.frame import Panel
from training.generator.lettering import text_width
from training.generator.look import Marker, Paint, Pen, Stroke, mix, resized
from training.generator.scene import Scene, look_of
from unchart_pipeline.geometry import Box


def draw_legend(panel: Panel, keys: Sequence[Paint | Pen], inside: float = 0.4) -> None:
    dice, look = panel.dice, panel.look
    place = (
        "inside" if dice.chance(inside) else dice.weighted({"right": 4, "below": 4, "above": 2.5})
    )
    in_rows = dice.chance(0.25) if place == "inside" else place != "right" and dice.chance(0.9)
    legend = _legend_scene(panel, keys, in_rows)
    box = legend.bounds.grown(look.em * dice.uniform(0.3, 0.7))
    around, gap = panel.scene.bounds, look.em * dice.spread(0.2, 3.5)
    free = (panel.width - box.width, panel.height - box.height)
    across = free[0] * dice.one_of(0.5, 0.5, 0.5, 0, 1)
    corner = {
        "right": (around.right + gap, free[1] * dice.one_of(0, 0.5, 0.5, 1)),
        "below": (across, around.bottom + gap),
        "above": (across, around.top - gap - box.height),
    }.get(place) or _emptiest_corner(panel, box)
    if corner is None:
        corner = (around.right + gap, 0)
    offset = (corner[0] - box.left, corner[1] - box.top)
    if dice.chance(0.35):
        edge = Stroke(mix(look.ink, look.paper, dice.one_of(0, 0.75)), dice.uniform(0.6, 1.3))
        panel.scene.fill(np.add(box.corners, offset), Paint(look.paper, edge))
    panel.scene.add(legend, offset)


def _emptiest_corner(panel: Panel, legend: Box) -> tuple[float, float] | None:
    """A place for the legend in the plot that covers no mark and no text."""
    free = (panel.width - legend.width, panel.height - legend.height)
    marks = [shape for shape in panel.scene.shapes if shape.layer != "plot"]
    spots = [(x, y) for x in (0.04, 0.5, 0.96) for y in (-0.05, 0.03, 0.5, 0.94)]
    for x, y in panel.dice.sample(spots, len(spots)) if min(free) > 0 else []:
        left, top = x * free[0], y * free[1]
        box = Box(left, top, left + legend.width, top + legend.height)
        if panel.scene.is_free(box) and not any(_touches(box, m.layer, m.points) for m in marks):
            return left, top
    return None


def _touches(box: Box, layer: str, points: np.ndarray) -> bool:
    if layer == "line":
        points = np.concatenate([points, (points[1:] + points[:-1]) / 2])
        return bool(((points > box[:2]) & (points < box[2:])).all(axis=1).any())
    return Box(*points.min(axis=0), *points.max(axis=0)).gap(box) == 0


def _legend_scene(panel: Panel, keys: Sequence[Paint | Pen], in_rows: bool) -> Scene:
    dice, scene = panel.dice, Scene(panel.scene.leading)
    font = resized(
        dice.one_of(panel.look.font, panel.look.font, panel.look.strong), dice.uniform(0.8, 1.1)
    )
    em = font.size
    names = words.names(dice, len(keys), dice.one_of(2, 3, 5))
    names = [words.wrapped(name, 40 if in_rows else dice.one_of(14, 24, 40)) for name in names]
    key_height = em * dice.spread(0.4, 1.5)
    key_width = key_height * dice.one_of(1, 1, 1, dice.uniform(1.3, 3))
    if any(isinstance(key, Pen) and key.stroke for key in keys):
        key_width = em * dice.uniform(1.1, 3)
    gap, space = em * dice.spread(0.1, 2.4), em * dice.spread(0.35, 4)
    space += gap / 2
    pitch = max(em * dice.spread(1.05, 2.4), key_height + 3)
    if dice.chance(0.08):  # keys that all but touch
        key_height = key_width = pitch - 2
    round_keys, after = dice.chance(0.2), not in_rows and dice.chance(0.08)
    column = max(text_width(name, font) for name in names) if dice.chance(0.3) else 0
    if not in_rows and dice.chance(0.15):
        scene.text(words.phrase(dice, 1, 2), (0, -pitch), font, "other", (0, 0.5))
    x = y = 0.0
    for key, name in zip(keys, names, strict=True):
        width, more = text_width(name, font), name.count("\n") * em * scene.leading
        if x and x + key_width + width > panel.width * 1.15:
            x, y = 0, y + pitch
        box = Box(x, y - key_height / 2, x + key_width, y + key_height / 2)
        _draw_key(scene, key, box, round_keys)
        at = (x - gap if after else box.right + gap, y - 0.36 * em)
        scene.text(name, at, font, "legend_entry", (float(after), 0))
        if in_rows:
            x += key_width + gap + max(width, column) + space
        else:
            y += pitch + more
    if not in_rows and dice.chance(0.1):
        scene.text(words.statistic(dice), (0, y), font, "other", (0, 0.5))
    return scene


def _draw_key(scene: Scene, key: Paint | Pen, box: Box, round_keys: bool) -> None:
    x, y = box.centre
    if isinstance(key, Paint):
        if round_keys:
            scene.marker((x, y), Marker("o", box.height, key))
            box = Box(x, y, x, y).grown(box.height / 2)
        else:
            scene.fill(box.corners, key)
    else:
        half = max(key.marker.size / 2 if key.marker else 0, 3)
        if key.stroke:
            scene.stroke([(box.left, y), (box.right, y)], key.stroke)
        if key.marker:
            scene.marker((x, y), key.marker)
        reach = box.width / 2 if key.stroke else half
        box = Box(x - reach, y - half, x + reach, y + half)
    scene.note("swatch", box.corners, look_of(key))
