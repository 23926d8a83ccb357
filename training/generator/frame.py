"""The plot area with its grid, axes, tick labels and axis titles."""

from dataclasses import dataclass

import numpy as np

from training.generator import words
from training.generator.dice import Dice
from training.generator.lettering import text_width
from training.generator.look import WHITE, Look, Paint, Stroke, mix, resized
from training.generator.scene import Scene
from training.generator.ticks import Ticks
from unchart_pipeline.geometry import Box, Floats, Point


@dataclass(frozen=True)
class Panel:
    """One chart being drawn, with its plot area's top left corner at the origin."""

    dice: Dice
    look: Look
    scene: Scene
    width: float
    height: float

    @property
    def plot(self) -> Box:
        return Box(0, 0, self.width, self.height)

    def at(self, x: float, y: float) -> Point:
        """The pixel at fractions of the two axes."""
        return x * self.width, (1 - y) * self.height

    def path(self, xs: Floats, ys: Floats) -> Floats:
        return np.column_stack([xs * self.width, (1 - ys) * self.height])

    def room(self, horizontal: bool) -> float:
        """How many numbers fit along an axis."""
        return (
            self.width / (3.2 * self.look.em) if horizontal else self.height / (1.1 * self.look.em)
        )


def draw_ground(panel: Panel, x: Ticks, y: Ticks) -> None:
    """What lies under the marks: the plot's fill, bands and grid."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    scene.note("plot", panel.plot.corners)
    shade = mix(look.plot, look.ink, dice.uniform(0.02, 0.12))
    scene.fill(
        panel.plot.corners, Paint(look.plot, None, "along" if dice.chance(0.03) else None, shade)
    )
    if dice.chance(0.1):
        for low, high in zip(x.marks[::2], x.marks[1::2], strict=False):
            band = Box.around([panel.at(low, 0), panel.at(high, 1)])
            scene.fill(band.corners, Paint(mix(look.plot, shade, 0.4)))
    colour = mix(look.plot, look.ink, dice.spread(0.05, 0.9))
    if dice.chance(0.15):
        colour = look.ink
    elif look.plot != look.paper and dice.chance(0.5):
        colour = WHITE
    grid = Stroke(
        colour, dice.spread(0.5, 1.2 + look.em / 14), dice.one_of((), (), (), (1, 2), (3, 2))
    )
    gridded, both = dice.chance(0.55), dice.chance(0.3)
    if gridded and (y.numeric or both):
        for mark in y.marks + y.minor * dice.chance(0.2):
            scene.stroke([panel.at(0, mark), panel.at(1, mark)], grid)
    if gridded and (both or not y.numeric):
        for mark in x.marks + x.minor * dice.chance(0.2):
            scene.stroke([panel.at(mark, 0), panel.at(mark, 1)], grid)


def draw_axes(panel: Panel, x: Ticks, y: Ticks, right: Ticks | None = None) -> None:
    """What lies over and around the marks."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    spines = dice.weighted({"both": 5, "frame": 3, "one": 2.8, "none": 1.2, "arrows": 0.6})
    level = y.zero if dice.chance(0.45) else 0
    upright = x.zero if dice.chance(0.45) else 0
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
    length = 0 if spines == "none" or dice.chance(0.25) else dice.uniform(2, 3 + look.em * 0.4)
    outer, inner = dice.weighted({(1.0, 0.0): 6, (0.0, 1.0): 2, (0.7, 0.7): 1})
    reach = (length * outer, length * inner)
    gap = reach[0] + look.em * dice.uniform(0.25, 1)
    _bottom_axis(panel, x, panel.at(0, level)[1], reach, gap)
    _side_axis(panel, y, panel.at(upright, 0)[0], reach, gap, -1)
    if right:
        scene.stroke([panel.at(1, 0), panel.at(1, 1)], look.axis)
        _side_axis(panel, right, panel.width, reach, gap, 1)


def _bottom_axis(panel: Panel, ticks: Ticks, level: float, reach: Point, gap: float) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    for marks, share in ((ticks.marks, 1.0), (ticks.minor, 0.55)):
        for x in (mark * panel.width for mark in marks if any(reach)):
            scene.stroke([(x, level + reach[0] * share), (x, level - reach[1] * share)], look.axis)
    on_top = not ticks.groups and dice.chance(0.025)
    if on_top:
        for position, text in ticks.labels:
            at = (position * panel.width, -gap)
            scene.text(text, at, look.font, "x_tick", (0.5, 1), if_free=True)
    else:
        _bottom_labels(panel, ticks, level + gap)
    below = scene.bounds.bottom + look.em * dice.uniform(0.4, 1.3)
    if ticks.groups:
        _group_labels(panel, ticks, below)
        below = scene.bounds.bottom + look.em
    if dice.chance(0.55):
        font = resized(look.strong, dice.uniform(0.9, 1.3))
        text = words.wrapped(words.axis_title(dice), 1.9 * panel.width / font.size)
        if len(text) < 9 and dice.chance(0.25):
            scene.text(text, (panel.width + look.em, level), font, "axis_title", (0, 0.5))
        else:
            side = 1.0 if dice.chance(0.06) else 0.5
            scene.text(text, (panel.width * side, below), font, "axis_title", (side, 0))


def _bottom_labels(panel: Panel, ticks: Ticks, top: float) -> None:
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
    if 0.7 < pitch / (widest + 0.4 * font.size) < 1 and dice.chance(
        0.6
    ):  # shrunk until they just fit
        font = resized(font, pitch / (widest + 0.5 * font.size))
        widest = max(text_width(text, font) for _, text in labels)
    crowded = widest > pitch - 0.25 * font.size
    if (crowded and (widest > 3 * font.size or dice.chance(0.6))) or dice.chance(0.06):
        angle = dice.weighted({45: 6, 90: 3, dice.uniform(15, 80): 3.5, -45: 1.2, -90: 0.7})
    needed = (
        1.1 * font.size / abs(np.sin(np.radians(angle))) if angle else widest + 0.25 * font.size
    )
    centred = dice.chance(0.25)
    for position, text in labels[:: int(np.ceil(needed / pitch))]:
        at, anchor = (position * panel.width, top), (0.5, 0.0)
        if angle and centred:
            drop = text_width(text, font) * abs(np.sin(np.radians(angle))) / 2
            at, anchor = (at[0], top + drop + 0.3 * font.size), (0.5, 0.5)
        elif angle:
            at, anchor = (at[0], top + 0.2 * font.size), (float(angle > 0), 0.5)
        panel.scene.text(text, at, font, "x_tick", anchor, angle=angle)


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


def _side_axis(panel: Panel, ticks: Ticks, x: float, reach: Point, gap: float, side: int) -> None:
    """`side` is -1 on the left and 1 on the right."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    for marks, share in ((ticks.marks, side * 1.0), (ticks.minor, side * 0.55)):
        for y in (panel.at(0, mark)[1] for mark in marks if any(reach)):
            scene.stroke([(x + reach[0] * share, y), (x - reach[1] * share, y)], look.axis)
    pitch = panel.height / max(len(ticks.labels), 1)
    turned = ticks.numeric and pitch > 3 * look.em and dice.chance(0.22)
    fold = dice.uniform(12, 34) if pitch > 2.5 * look.em else 45
    align, lift = dice.one_of(None, None, 0.5), dice.one_of(0, 0, 0, dice.uniform(-0.2, 0.3))
    for position, text in ticks.labels:
        at = (x + side * gap, panel.at(0, position)[1] - lift * look.em)
        if turned:
            scene.text(text, at, look.font, "y_tick", (0.5, float(side < 0)), angle=90)
        else:
            folded, anchor = words.wrapped(text, fold), (float(side < 0), 0.5)
            scene.text(folded, at, look.font, "y_tick", anchor, align=align, if_free=True)
    if ticks.numeric and dice.chance(0.04):
        factor = dice.one_of("1e6", "1e7", "1e−3", "×10^{4}", "x 10^{−3}")
        scene.text(factor, (x, -0.4 * look.em), look.font, "other", (0, 1), if_free=True)
    if dice.chance(0.75 if ticks.numeric else 0.3):
        _side_title(panel, x, side)


def _side_title(panel: Panel, x: float, side: int) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    font, text = resized(look.strong, dice.uniform(0.85, 1.3)), words.axis_title(dice)
    bounds = scene.bounds
    beside = (bounds.left if side < 0 else bounds.right) + side * look.em * dice.uniform(0.4, 1.6)
    if len(text) < 20 and dice.chance(0.14):
        at = (x + side * look.em * dice.uniform(0, 2), bounds.top - look.em * dice.uniform(0.4, 1))
        scene.text(text, at, font, "axis_title", (dice.uniform(0.1, 0.6), 1))
    elif len(text) < 14 and "{" not in text and dice.chance(0.07):  # letter under letter
        stacked = "\n".join(text.replace(" ", ""))
        at = (beside, panel.height / 2)
        scene.text(stacked, at, font, "axis_title", (float(side < 0), 0.5), align=0.5)
    elif len(text) < 20 and dice.chance(0.07):
        at = (beside, panel.height / 2)
        scene.text(words.wrapped(text, 9), at, font, "axis_title", (float(side < 0), 0.5))
    else:
        angle = -90 if side > 0 and dice.chance(0.4) else 90
        anchor = (0.5, float(side * angle < 0))
        text = words.wrapped(text, dice.uniform(1.3, 2.1) * panel.height / font.size)
        scene.text(text, (beside, panel.height / 2), font, "axis_title", anchor, angle=angle)
