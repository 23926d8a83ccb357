"""What lies under the marks: the plot's fill and shadow, its bands and its grid."""

import numpy as np

from training.generator import words
from training.generator.look import BLACK, WHITE, Paint, Stroke, any_colour, mix, resized
from training.generator.ornaments import closed, drop_shadow, rounded
from training.generator.panel import Panel
from training.generator.ticks import Ticks
from unchart_pipeline.geometry import Box, Point


def draw_ground(panel: Panel, x: Ticks, y: Ticks, depth: Point | None = None) -> None:
    """With a `depth`, the plot is the open front of a room whose back wall lies that far off."""
    panel = panel.in_step(1)
    dice, look, scene = panel.dice, panel.look, panel.scene
    scene.note("plot", panel.plot.corners)
    if depth:
        _walls(panel, y if y.numeric else x, y.numeric, depth)
        return
    fancy = look.manner == "illustrated"
    outline = rounded(panel.plot, dice.uniform(3, 12) if fancy and dice.chance(0.35) else 0)
    if dice.chance(0.65 if fancy else 0.015):
        drop_shadow(dice, scene, outline, dice.spread(3, 10))
    shade = mix(look.plot, dice.one_of(look.ink, any_colour(dice)), dice.uniform(0.03, 0.5))
    graded = dice.chance(0.2 if fancy else 0.04)
    scene.fill(outline, Paint(look.plot, None, "along" if graded else None, shade))
    if look.manner != "engraved":
        _bands(panel, x, y)
    draw_grid(panel, x, y)
    if fancy and dice.chance(0.5):
        scene.stroke(closed(outline), look.axis)


def _bands(panel: Panel, x: Ticks, y: Ticks) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    upright = dice.chance(0.7)
    spans: list[Point] = []
    if dice.chance(0.07):  # every other step of an axis
        upright, strength = dice.chance(0.5), dice.uniform(0.03, 0.12)
        marks = (x if upright else y).marks
        spans = list(zip(marks[::2], marks[1::2], strict=False))
    elif dice.chance(0.07):  # periods or zones
        strength = dice.uniform(0.1, dice.one_of(0.45, 0.45, 0.85))
        count = dice.one_of(1, 1, 2, 3, 6) if upright else 1
        starts = [(i + dice.uniform(0, 0.6)) / count for i in range(count)]
        spans = [(start, start + dice.spread(0.05, 0.4) / count) for start in starts]
    colour = dice.one_of(look.ink, any_colour(dice))
    for low, high in spans:
        ends = [(low, 0.0), (high, 1.0)] if upright else [(0.0, low), (1.0, high)]
        band = Box.around([panel.at(*end) for end in ends])
        scene.fill(band.corners, Paint(mix(look.plot, colour, strength)), "decoration")
        if len(spans) == 1 and dice.chance(0.4):
            at, font = (band.centre[0], band.top + 4), resized(look.font, 0.85)
            scene.text(words.phrase(dice, 1, 2), at, font, "other", (0.5, 0))


def draw_grid(panel: Panel, x: Ticks, y: Ticks) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    colour = mix(look.plot, look.ink, dice.spread(0.05, 0.9))
    if dice.chance(0.15):
        colour = dice.one_of(look.ink, look.ink, look.ink, any_colour(dice))
    elif look.plot != look.paper and dice.chance(0.3):
        colour = WHITE
    dashes = dice.one_of((), (), (), (), (1, 2), (3, 2))
    grid = Stroke(colour, dice.spread(0.5, 1.2 + look.em / 14), dashes)
    gridded, both, fine = dice.chance(0.62), dice.chance(0.3), dice.chance(0.25)
    if look.manner == "engraved":
        grid = Stroke(look.ink, look.axis.width * dice.uniform(0.35, 0.9))
        gridded, both, fine = dice.chance(0.8), dice.chance(0.75), dice.chance(0.6)
    thin = Stroke(grid.colour, grid.width * dice.one_of(0.5, 1), grid.dashes)
    for ticks, level in ((y, True), (x, False)):
        if not gridded or not (both or y.numeric == level):
            continue
        for marks, stroke in ((ticks.minor * fine, thin), (ticks.marks, grid)):
            for mark in marks:
                ends = [(0, mark), (1, mark)] if level else [(mark, 0), (mark, 1)]
                scene.stroke([panel.at(*end) for end in ends], stroke)
    if y.numeric and y.marks and dice.chance(0.2 if look.manner == "engraved" else 0.04):
        mark = dice.choice(y.marks)  # the bold rule at zero, or at an index's 100
        bold = Stroke(look.ink, look.axis.width * dice.uniform(1, 2.2))
        scene.stroke([panel.at(0, mark), panel.at(1, mark)], bold)


def _walls(panel: Panel, values: Ticks, level: bool, depth: Point) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    front = np.array(panel.plot.corners)
    back, rule = front + depth, Stroke(mix(look.ink, look.paper, dice.uniform(0, 0.7)), 0.9)
    wall = dice.one_of(look.plot, mix(look.plot, BLACK, dice.uniform(0.05, 0.3)))
    edge = dice.one_of(None, rule)
    fading = Paint(mix(any_colour(dice), WHITE, 0.7), edge, "along", mix(wall, BLACK, 0.4))
    paint = fading if dice.chance(0.15) else Paint(wall, edge)
    scene.fill(back, paint)
    scene.fill(np.array([front[0], back[0], back[3], front[3]]), paint)
    floor = Paint(mix(wall, BLACK, dice.one_of(0, dice.uniform(0.1, 0.4))), rule)
    scene.fill(np.array([front[3], back[3], back[2], front[2]]), floor)
    lean = np.array(depth) * dice.one_of(0, dice.uniform(-1.5, 1.5))  # as in perspective
    for mark in values.marks:
        near, far = ((0, mark), (1, mark)) if level else ((mark, 0), (mark, 1))
        start, end = np.array(panel.at(*near)), np.array(panel.at(*far))
        scene.stroke(np.array([start, start + depth, end + depth + lean * (1 - mark)]), rule)
