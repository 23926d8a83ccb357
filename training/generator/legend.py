"""Legends: keys beside names in a row, a column or a grid, and data tables under an axis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from training.generator import words
from training.generator.lettering import text_width
from training.generator.look import Colour, Marker, Paint, Pen, Stroke, mix, resized, tinted
from training.generator.ornaments import covers_end_of_mark, drop_shadow, rounded
from training.generator.panel import Key, Panel
from training.generator.scene import Scene, evenly_along, look_of
from training.generator.truth import Shape, Ties
from unchart_pipeline.geometry import Box, Point


def draw_legend(panel: Panel, keys: Sequence[Key], inside: float = 0.4) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    if panel.facet:
        panel.facet.keys[:] = keys
        return
    above = 8 if look.manner == "editorial" else 2
    places = {"right": 4.0, "below": 4, "above": above, "left": 0.3}
    place = "inside" if dice.chance(inside) else dice.weighted(places)
    in_rows = dice.chance({"inside": 0.25, "below": 0.9, "above": 0.9}.get(place, 0))
    legend = _legend_scene(panel, keys, in_rows)
    box = legend.bounds.grown(look.em * dice.uniform(0.3, 0.7))
    around, gap = scene.bounds, look.em * dice.spread(0.2, 3)
    free = (panel.width - box.width, panel.height - box.height)
    across, down = free[0] * dice.one_of(0.5, 0.5, 0.5, 0, 1), free[1] * dice.one_of(0, 0.5, 0.5, 1)
    over_data = place == "inside" and dice.chance(0.3)
    corner = {
        "right": (around.right + gap, down),
        "left": (around.left - gap - box.width, down),
        "below": (across, around.bottom + gap),
        "above": (across, around.top - gap - box.height),
    }.get(place) or _corner_inside(panel, box, over_data)
    corner = corner or (around.right + gap, 0)
    offset = (corner[0] - box.left, corner[1] - box.top)
    if over_data or dice.chance(0.7 if look.manner == "illustrated" else 0.28):
        outline = rounded(box, dice.one_of(0, 0, 3)) + offset
        edge = Stroke(mix(look.ink, look.paper, dice.one_of(0, 0.75)), dice.uniform(0.6, 1.3))
        alpha = 0.8 if over_data and dice.chance(0.4) else 1
        if alpha == 1:
            scene.hide_marks(outline)
            if dice.chance(0.3 if look.manner == "illustrated" else 0.03):
                drop_shadow(dice, scene, outline, 4)
        scene.fill(outline, Paint(look.paper, edge, alpha=alpha))
    scene.add(legend, offset)


def _corner_inside(panel: Panel, legend: Box, over_data: bool) -> Point | None:
    """A place in the plot that covers no text, and no mark but those that it may."""
    free, scene = (panel.width - legend.width, panel.height - legend.height), panel.scene
    marks = [shape for shape in scene.shapes if shape.layer not in ("plot", "tick", "decoration")]
    spots = [(x, y) for x in (0.04, 0.5, 0.96) for y in (-0.05, 0.03, 0.5, 0.94)]
    for x, y in panel.dice.sample(spots, len(spots)) if min(free) > 0 else []:
        left, top = x * free[0], y * free[1]
        box = Box(left, top, left + legend.width, top + legend.height)
        if over_data and box.area < 0.15 * panel.plot.area:
            blocked = covers_end_of_mark(scene, box)
        else:
            blocked = any(_touches(box, mark) for mark in marks)
        if not blocked and scene.is_free(box):
            return left, top
    return None


def _touches(box: Box, mark: Shape) -> bool:
    if mark.layer == "line":
        points = evenly_along(mark.points, 6)
        return bool(((points > box[:2]) & (points < box[2:])).all(axis=1).any())
    return Box.around(mark.points).gap(box) <= mark.size / 2


def colour_of(style: Paint | Pen) -> Colour | None:
    if isinstance(style, Paint):
        return style.colour
    if style.stroke:
        return style.stroke.colour
    return style.marker.paint.colour if style.marker else None


def _legend_scene(panel: Panel, keys: Sequence[Key], in_rows: bool) -> Scene:
    dice, look, scene = panel.dice, panel.look, Scene(panel.scene.leading)
    font = resized(dice.one_of(look.font, look.font, look.strong), dice.uniform(0.8, 1.1))
    em, fold = font.size, dice.one_of(18, 40, 40) if in_rows else dice.one_of(12, 16, 24, 40)
    names = [words.wrapped(n, fold) for n in words.names(dice, len(keys), dice.one_of(2, 3, 6))]
    key_height = em * dice.spread(0.4, 1.5)
    key_width = key_height * dice.one_of(1, 1, 1, dice.uniform(1.3, 3))
    twins = dice.chance(0.08)
    if any(isinstance(style, Pen) and (style.stroke or twins) for style, _ in keys):
        key_width = em * dice.uniform(1.1 + twins / 2, 3)
    gap, space = em * dice.spread(0.1, 1.8), em * dice.spread(0.35, 4)
    space += gap / 2
    pitch = max(em * dice.spread(1.05, 2.4), key_height + 3)
    if dice.chance(0.14):  # keys that all but touch
        key_height = key_width = pitch - 2
    round_keys, after = dice.chance(0.2), dice.chance(0.12)
    widest = max(text_width(name, font) for name in names)
    amid = not in_rows and not after and dice.chance(0.05)  # names centred in their column
    column = widest if dice.chance(0.3) else 0
    coloured = look.manner != "engraved" and dice.chance(0.07)
    keyless = coloured and dice.chance(0.35)  # the names' own colours are the key
    centred, backed = dice.chance(0.4), dice.chance(0.06)
    if dice.chance(0.25):
        heading, strong = words.phrase(dice, 1, 2), dice.one_of(font, look.strong)
        beside = in_rows and dice.chance(0.7)
        at = (-em * dice.uniform(0.6, 1.5), 0) if beside else (0, -pitch - 0.6 * em * centred)
        scene.text(heading, at, strong, "other", (float(beside), 0.5))
    x = y = 0.0
    tallest = max(name.count("\n") for name in names) * em * scene.leading
    for (style, ties), name in zip(keys, names, strict=True):
        width, more = text_width(name, font), name.count("\n") * em * scene.leading
        if x and x + key_width + width > panel.width * 1.15:
            x, y = 0, y + pitch + tallest
        middle = y + (tallest if in_rows else more) / 2 * centred
        left = x + (max(width, column) + gap) * (after and in_rows)
        box = Box(left, middle - key_height / 2, left + key_width, middle + key_height / 2)
        if backed and not keyless and isinstance(style, Pen):
            tile = Box(box.left, middle - pitch / 2 + 1, box.right, middle + pitch / 2 - 1)
            scene.fill(tile.corners, Paint(mix(look.paper, look.ink, 0.07)))
        if not keyless:
            draw_key(scene, (style, ties), box, round_keys, twins)
        indent = amid * (widest - width) / 2
        start = (
            left - gap if after else box.right + gap + indent,
            middle - more / 2 * centred - 0.36 * em,
        )
        ink = tinted(font, colour_of(style), look) if coloured else font
        scene.text(name, start, ink, "legend_entry", (after, 0), ties=ties)
        if in_rows:
            x += key_width + gap + max(width, column) + space
        else:
            y += pitch + more
    if not in_rows and dice.chance(0.06):
        scene.text(words.statistic(dice), (0, y), font, "other", (0, 0.5))
    return scene


def draw_key(
    scene: Scene, key: Key, box: Box, round_keys: bool = False, twins: bool = False
) -> None:
    """`twins` are a tall and a short bar, or a marker at each end."""
    (style, ties), (x, y) = key, box.centre
    if isinstance(style, Paint):
        if round_keys:
            scene.marker((x, y), Marker("o", box.height, style))
            box = Box(x, y, x, y).grown(box.height / 2)
        elif twins:
            wide = 0.35 * box.width
            scene.fill(box.with_span(0, box.left, box.left + wide).corners, style)
            scene.fill(Box(box.right - wide, box.top + box.height / 4, *box[2:]).corners, style)
        else:
            scene.fill(box.corners, style)
    else:
        marker = style.marker and replace(style.marker, size=min(style.marker.size, 14))
        half = max(marker.size / 2 if marker else 0, 3)
        if style.stroke:
            scene.stroke([(box.left, y), (box.right, y)], style.stroke)
        for place in box.span(0) if twins else [x]:
            if marker:
                scene.marker((place, y), marker)
        reach = box.width / 2 + half * twins if style.stroke or twins else half
        box = Box(x - reach, y - half, x + reach, y + half)
    scene.note("swatch", box.corners, look_of(style), ties)


def draw_size_legend(panel: Panel, largest: float) -> None:
    """Circles that say what a bubble's size means. They are keys to no series."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    x, y = scene.bounds.right + look.em + largest / 2, panel.height * dice.uniform(0.1, 0.5)
    scene.text(words.phrase(dice, 1, 1), (x - largest / 2, y - look.em), look.font, "other", (0, 1))
    paint = dice.one_of(Paint(mix(look.ink, look.paper, 0.3)), Paint(None, look.axis))
    for step in range(1, 4):
        size = largest * step / 3
        scene.marker((x, y + size / 2), Marker("o", size, paint), decoration=True)
        at = (x + largest / 2 + look.em / 2, y + size / 2)
        scene.text(str(10 * step**2), at, look.font, "other", (0, 0.5))
        y += max(size, look.em) + look.em / 2


def fits_data_table(panel: Panel, categories: int, series: int) -> bool:
    return not panel.facet and series < 6 and panel.width / categories > 4 * panel.look.em


def draw_data_table(panel: Panel, keys: Sequence[Key], centres: Sequence[float]) -> None:
    """Under the categories' labels, a row of values for each series, led by its key and name."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    font, show = resized(look.font, dice.uniform(0.8, 1)), words.value_format(dice)
    names = words.names(dice, len(keys), 2)
    pitch, keyed, ruled = look.em * dice.uniform(1.3, 1.9), dice.chance(0.75), dice.chance(0.75)
    left = -max(text_width(name, font) for name in names) - look.em * (0.8 + 2 * keyed)
    top, rule = scene.bounds.bottom + look.em * 0.5, replace(look.axis, width=0.8)
    for row, (key, name) in enumerate(zip(keys, names, strict=True)):
        y = top + (row + 0.5) * pitch
        if keyed:
            half = look.em * (0.3 if isinstance(key[0], Paint) else 0.8)
            x = left + look.em * 1.1
            draw_key(scene, key, Box(x - half, y - 0.3 * look.em, x + half, y + 0.3 * look.em))
        at = (left + look.em * (0.3 + 1.9 * keyed), y)
        scene.text(name, at, font, "legend_entry", (0, 0.5), ties=key[1])
        for column, centre in enumerate(centres):
            ties, at = Ties(series=key[1].series, category=column), (centre * panel.width, y)
            scene.text(show(dice.random()), at, font, "value_label", ties=ties, if_free=True)
    if ruled:
        bottom = top + len(keys) * pitch
        for y in np.linspace(top, bottom, len(keys) + 1):
            scene.stroke([(left, y), (panel.width, y)], rule)
        scene.stroke([(left, top), (left, bottom)], rule)
        for x in np.linspace(0, panel.width, len(centres) + 1):
            scene.stroke([(x, top), (x, bottom)], rule)
