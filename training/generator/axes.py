"""What lies over and around the marks: the axes with their ticks, labels and titles."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from training.generator import words
from training.generator.lettering import text_width
from training.generator.look import Font, Paint, any_colour, mix, resized
from training.generator.ornaments import box_last_text, pictogram
from training.generator.panel import Panel
from training.generator.ticks import Ticks
from training.generator.truth import UNTIED, Ties
from unchart_pipeline.geometry import Box, Point

SPINES = {
    "plain": {"both": 5, "frame": 3, "one": 2.3, "none": 1, "arrows": 0.6},
    "illustrated": {"both": 5, "frame": 2, "one": 1, "none": 1, "arrows": 0.3},
    "editorial": {"both": 1.0, "one": 5, "none": 4},
    "engraved": {"both": 2.0, "frame": 7, "one": 0.5},
}


@dataclass(frozen=True)
class Side:
    """Where an axis runs, and how far its tick marks and labels stand off."""

    place: float
    way: int
    """1 where the labels lie below or to the right, and -1 for above or to the left."""
    reach: Point
    """Of a tick mark, towards the labels and away from them."""
    gap: float


def draw_axes(
    panel: Panel, x: Ticks, y: Ticks, right: Ticks | None = None, open_fronted: bool = False
) -> None:
    panel = panel.in_step(2)
    dice, look, scene = panel.dice, panel.look, panel.scene
    spines = "both" if open_fronted else dice.weighted(SPINES[look.manner])
    crossing = not panel.facet and look.manner == "plain" and y.numeric
    level = y.zero if crossing and dice.chance(0.4) else 0
    upright = x.zero if crossing and dice.chance(0.45) else 0
    lines = [(panel.at(0, level), panel.at(1, level)), (panel.at(upright, 0), panel.at(upright, 1))]
    if spines == "frame":
        scene.fill(panel.plot.corners, Paint(None, look.axis))
    for start, end in {"none": [], "one": [lines[not y.numeric]]}.get(spines, lines):
        if spines == "arrows":
            scene.arrow(start, end, look.axis)
        else:
            scene.stroke([start, end], look.axis)
    if y.zero and not level and dice.chance(0.7):
        scene.stroke([panel.at(0, y.zero), panel.at(1, y.zero)], look.axis)
    if x.zero and not upright and dice.chance(0.6):
        scene.stroke([panel.at(x.zero, 0), panel.at(x.zero, 1)], look.axis)
    length = 0 if spines == "none" or dice.chance(0.25) else dice.uniform(2, 3 + look.em * 0.4)
    outer, inner = dice.weighted({(1.0, 0.0): 6, (0.0, 1.0): 2, (0.7, 0.7): 1})
    reach = (length * outer, length * inner)
    gap = reach[0] + look.em * dice.uniform(0.25, 1)
    bottom = Side(panel.at(0, level)[1], 1, reach, gap)
    left = Side(panel.at(upright, 0)[0], -1, reach, gap)
    if spines == "one" and y.numeric and dice.chance(0.7):
        left = replace(left, reach=(0, 0))
    on_top = 0.25 if look.manner == "engraved" else 0.02 if y.numeric else 0.1
    if not (panel.facet or x.groups or open_fronted) and x.titled and dice.chance(on_top):
        bottom = Side(0, -1, reach, gap)
    on_right = 0.2 if look.manner == "editorial" else 0.015
    if y.numeric and not (right or panel.facet or open_fronted) and dice.chance(on_right):
        left = replace(left, place=panel.width, way=1)
    if look.manner == "engraved" and y.numeric and not panel.facet and dice.chance(0.25):
        right = right or (y if left.way < 0 else None)
    if panel.facet and not panel.facet.x_labelled:
        x = replace(x, labels=(), groups=(), titled=False)
    if panel.facet and not panel.facet.y_labelled:
        y = replace(y, labels=(), groups=(), titled=False)
    _level_axis(panel.in_step(3), x, bottom)
    _side_axis(panel.in_step(4), y, left, look.font)
    if right:
        if spines != "none":
            scene.stroke([panel.at(1, 0), panel.at(1, 1)], look.axis)
        tinted = look.manner != "engraved" and dice.chance(0.3)
        colour = mix(any_colour(dice), look.ink, 0.25) if tinted else look.ink
        side = Side(panel.width, 1, reach, gap)
        _side_axis(panel, right, side, replace(look.font, colour=colour))
    if y.broken:
        _break(panel, panel.at(0, y.broken)[1], left.place)


def _label_ties(ticks: Ticks, index: int) -> Ties:
    return UNTIED if ticks.numeric else Ties(category=index)


def _tick_marks(panel: Panel, ticks: Ticks, side: Side, level: bool) -> None:
    if not any(side.reach):
        return
    for marks, share in ((ticks.marks, 1.0), (ticks.minor, 0.55)):
        for mark in marks:
            foot = (mark * panel.width, side.place) if level else (side.place, panel.at(0, mark)[1])
            out = np.array((0, 1) if level else (1, 0)) * side.way * share
            ends = np.array([foot + out * side.reach[0], foot - out * side.reach[1]])
            panel.scene.stroke(ends, panel.look.axis)
            if share == 1:
                panel.scene.note("tick", [foot])


def _break(panel: Panel, y: float, x: float) -> None:
    """Two slashes through the axis, and perhaps a gap through all that the plot holds."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    half, tilt = dice.uniform(1.5, 3.5), dice.one_of(0, 2, 3)
    left, right = (-2, panel.width + 2) if dice.chance(0.5) else (x - 3, x + 3)
    gap = [(left, y - half), (right, y - half), (right, y + half), (left, y + half)]
    scene.fill(gap, Paint(look.paper), "decoration")
    for level in (y - half, y + half):
        scene.stroke([(x - 6, level + tilt), (x + 6, level - tilt)], look.axis, "decoration")


def _level_axis(panel: Panel, ticks: Ticks, side: Side) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    _tick_marks(panel, ticks, side, level=True)
    _level_labels(panel, ticks, side)
    if ticks.groups:
        _group_labels(panel, ticks, scene.bounds.bottom + look.em * dice.uniform(0.4, 1.3))
    if not ticks.titled or dice.chance(0.7 if look.manner == "editorial" else 0.4):
        return
    font = resized(look.strong, dice.uniform(0.9, 1.3))
    text = words.wrapped(words.axis_title(dice), 1.9 * panel.width / font.size)
    beyond = scene.bounds.span(1)[side.way > 0] + side.way * look.em * dice.uniform(0.3, 1.3)
    if len(text) < 9 and dice.chance(0.25):
        at = (panel.width + look.em, side.place)
        scene.text(text, at, font, "axis_title", (0, 0.5), if_free=True)
    else:
        along = 1.0 if dice.chance(0.06) else 0.5
        scene.text(text, (panel.width * along, beyond), font, "axis_title", (along, side.way < 0))
        if look.manner == "illustrated" and dice.chance(0.12):
            box_last_text(dice, look, scene)


def _level_labels(panel: Panel, ticks: Ticks, side: Side) -> None:
    dice, font = panel.dice, panel.look.font
    if not ticks.labels:
        return
    labels = list(ticks.labels)
    pitch = (labels[1][0] - labels[0][0] if len(labels) > 1 else 1) * panel.width
    if not ticks.numeric and dice.chance(0.75):
        folded = [(p, words.wrapped(text, 1.75 * pitch / font.size)) for p, text in labels]
        if max(text_width(text, font) for _, text in folded) < pitch - 3:
            labels = folded
    widest, angle = max(text_width(text, font) for _, text in labels), 0.0
    if 0.7 < pitch / (widest + 0.4 * font.size) < 1.35 and dice.chance(0.6):  # sized to just fit
        font = resized(font, min(pitch / (widest + dice.uniform(0, 0.5) * font.size), 1.2))
    widths = [text_width(text, font) for _, text in labels]
    widest = max(((a + b) / 2 for a, b in pairwise(widths)), default=widths[0])
    crowded, lines = widest > pitch - 0.1 * font.size, max(t.count("\n") for _, t in labels) + 1
    staggered = crowded and lines == 1 and widest < 2 * pitch - font.size and dice.chance(0.15)
    if (crowded and (widest > 4 * font.size or dice.chance(0.6))) or dice.chance(0.06):
        angle = dice.weighted({45: 6, 90: 6, dice.uniform(15, 80): 3.5, -45: 1.2, -90: 0.7})
        if crowded and lines == 1 and pitch > 3 * font.size and dice.chance(0.3):
            angle = float(np.degrees(np.arcsin(dice.uniform(1.3, 2) * font.size / pitch)))
    angle = 0 if staggered else angle
    needed = widest + 0.1 * font.size
    if angle:
        needed = 1.1 * lines * font.size / abs(np.sin(np.radians(angle)))
    stride = (
        1 if staggered else int(np.ceil(needed / pitch)) + (len(labels) > 24) * dice.randrange(3)
    )
    centred, edge = dice.chance(0.25), side.place + side.way * side.gap
    for index, (position, text) in list(enumerate(labels))[::stride]:
        drop, anchor = staggered * (index % 2) * 1.3 * font.size, (0.5, float(side.way < 0))
        if angle and centred:
            drop = text_width(text, font) * abs(np.sin(np.radians(angle))) / 2 + 0.3 * font.size
            anchor = (0.5, 0.5)
        elif angle:
            drop, anchor = 0.2 * font.size, (float(angle * side.way > 0), 0.5)
        at, ties = (position * panel.width, edge + side.way * drop), _label_ties(ticks, index)
        panel.scene.text(text, at, font, "x_tick", anchor, angle=angle, ties=ties)


def _group_labels(panel: Panel, ticks: Ticks, top: float) -> None:
    half = (ticks.groups[1][0] - ticks.groups[0][0]) / 2 * panel.width
    rule = panel.dice.one_of("over", "between", None)
    for position, text in ticks.groups:
        x = position * panel.width
        if rule == "over":
            panel.scene.stroke([(x - 0.8 * half, top), (x + 0.8 * half, top)], panel.look.axis)
        elif rule:
            ends = [(x + half, panel.height), (x + half, top + 1.4 * panel.look.em)]
            panel.scene.stroke(ends, panel.look.axis)
        at = (x, top + 0.4 * panel.look.em)
        panel.scene.text(text, at, panel.look.font, "group_label", (0.5, 0), if_free=True)


def _side_axis(panel: Panel, ticks: Ticks, side: Side, font: Font) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    _tick_marks(panel, ticks, side, level=False)
    pitch = panel.height / max(len(ticks.labels), 1)
    widest = max((text_width(text, font) for _, text in ticks.labels), default=0)
    turned = ticks.numeric and pitch > widest + look.em and dice.chance(0.12)
    fold = dice.uniform(12, 34) if pitch > 2.5 * look.em else 48
    align, lift = dice.one_of(None, None, 0.5), dice.one_of(0, 0, 0, dice.uniform(-0.2, 0.3))
    x, anchor = side.place + side.way * side.gap, (float(side.way < 0), 0.5)
    if not ticks.numeric and pitch > 1.4 * look.em and dice.chance(0.06):  # flags or logos
        size = min(0.85 * pitch, look.em * dice.uniform(1.1, 2.2))
        for position, _ in ticks.labels:
            middle = (x + side.way * size / 2, panel.at(0, position)[1])
            pictogram(dice, scene, Box(*middle, *middle).grown(size / 2))
        x += side.way * (size + 0.5 * look.em)
    labels = [(position, words.wrapped(text, fold)) for position, text in ticks.labels]
    if ticks.numeric and dice.chance(0.3 if look.manner in ("editorial", "engraved") else 0.01):
        lift, turned = 0.6, False  # standing on their grid lines
        if look.manner == "editorial" and dice.chance(0.5):
            x, anchor = side.place, (float(side.way > 0), 0.5)
    elif labels and not ticks.numeric and side.way < 0 and dice.chance(0.18):  # flush left
        x, anchor, align = x - max(text_width(text, font) for _, text in labels), (0, 0.5), 0
    for index, (position, text) in enumerate(labels):
        at, ties = (x, panel.at(0, position)[1] - lift * look.em), _label_ties(ticks, index)
        if turned:
            scene.text(text, at, font, "y_tick", (0.5, float(side.way < 0)), angle=90)
        else:
            scene.text(text, at, font, "y_tick", anchor, ties=ties, align=align, if_free=True)
    if ticks.numeric and labels and dice.chance(0.04):
        powers = ("1e6", "1e7", "1e−3", "×10^{4}", "x 10^{−3}", "·10^{5}", "·10^{−2}")
        factor = dice.one_of(*powers, "+1e5", "+2.01e3")
        scene.text(factor, (side.place, -0.4 * look.em), font, "other", (0, 1), if_free=True)
    beside, upended = scene.bounds.left - 0.8 * look.em, dice.chance(0.5)
    for position, text in ticks.groups:
        at, anchor = (beside, panel.at(0, position)[1]), (0.5, 1) if upended else (1, 0.5)
        scene.text(text, at, look.strong, "group_label", anchor, angle=90 * upended, if_free=True)
    if ticks.titled and dice.chance(0.7 if ticks.numeric else 0.25):
        _side_title(panel, side, replace(look.strong, colour=font.colour))


def _side_title(panel: Panel, side: Side, font: Font) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    font, text = resized(font, dice.uniform(0.85, 1.3)), words.axis_title(dice)
    text = text.split()[0][:4].lower() if text[:4].isalpha() and dice.chance(0.08) else text
    bounds, outer = scene.bounds, float(side.way < 0)
    beside = bounds.span(0)[side.way > 0] + side.way * look.em * dice.uniform(0.3, 1.6)
    middle = (beside, panel.height / 2)
    if len(text) < 28 and dice.chance(0.7 if look.manner == "editorial" else 0.12):
        at = (side.place + side.way * look.em * dice.uniform(0, 2), bounds.top - look.em * 0.8)
        along = dice.uniform(0.05, 0.6) if len(text) < 14 else 0.05
        scene.text(text, at, font, "axis_title", (abs(1 - outer - along), 1))
    elif len(text) < 20 and dice.chance(0.04):  # inside the plot, at the axis's end
        at = (side.place - side.way * look.em, 0.0)
        scene.text(text, at, font, "axis_title", (1, 0.5), angle=90, if_free=True)
    elif len(text) < 14 and "{" not in text and dice.chance(0.07):  # letter under letter
        stacked = "\n".join(text.replace(" ", ""))
        scene.text(stacked, middle, font, "axis_title", (outer, 0.5), align=0.5)
    elif len(text) < 20 and dice.chance(0.07):
        scene.text(words.wrapped(text, 9), middle, font, "axis_title", (outer, 0.5))
    else:
        angle = -90 if side.way > 0 and dice.chance(0.4) else 90
        text = words.wrapped(text, dice.uniform(1.3, 2.1) * panel.height / font.size)
        scene.text(text, middle, font, "axis_title", (0.5, side.way * angle < 0), angle=angle)
        if look.manner == "illustrated" and dice.chance(0.12):
            box_last_text(dice, look, scene)
