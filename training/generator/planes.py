"""The coordinate plane of school mathematics: axes that cross amid a grid, and end in arrows."""

from dataclasses import replace

import numpy as np

from training.generator.ground import draw_grid
from training.generator.lines import draw_series, name_line
from training.generator.look import Pen, mix, pens
from training.generator.panel import Panel
from training.generator.ticks import Ticks
from unchart_pipeline.geometry import Floats
from unchart_pipeline.layers import Role

CURVES = (np.positive, np.negative, np.square, np.abs, np.sin, np.exp, np.tanh)


def draw_plane(panel: Panel, scattered: bool = False) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    x, y = _whole_steps(panel, panel.room(True)), _whole_steps(panel, panel.room(False) / 1.5)
    scene.note("plot", panel.plot.corners)
    if dice.chance(0.6):
        rule = replace(look.axis, colour=mix(look.paper, look.ink, dice.uniform(0.15, 0.5)))
        for mark in x.marks + x.minor:
            scene.stroke([panel.at(mark, 0), panel.at(mark, 1)], rule)
        for mark in y.marks + y.minor:
            scene.stroke([panel.at(0, mark), panel.at(1, mark)], rule)
    else:
        draw_grid(panel, x, y)
    arrows = dice.chance(0.7)
    _axis(panel, x, y.zero, 0, arrows)
    _axis(panel, y, x.zero, 1, arrows)
    count = 1 if scattered else dice.one_of(1, 1, 2, 3)
    for i, pen in enumerate(pens(dice, look, count, lines=not scattered, markers=True)):
        if scattered:
            spots = dice.arrays.normal(0.5, dice.uniform(0.1, 0.3), (2, dice.randint(3, 60)))
            draw_series(panel, panel.path(*spots.clip(0.02, 0.98)), pen, i)
            continue
        path = _curve(panel)
        marked = path[
            np.sort(dice.sample(range(len(path)), dice.one_of(0, 0, 2, 3, 5))).astype(int)
        ]
        draw_series(panel, marked, pen, i, path)
        if arrows and pen.stroke and not pen.stroke.dashes:
            scene.arrow(tuple(path[2]), tuple(path[0]), pen.stroke)
            scene.arrow(tuple(path[-3]), tuple(path[-1]), pen.stroke)
        if dice.chance(0.4):
            name = dice.one_of("f(x)", "g(x)", "y = 2x + 1", "y = x^{2}", "A", "L_{1}", "S_{0}")
            name_line(panel, path, Pen(pen.stroke, None), i, name, dice.one_of("end", "beside"))


def _whole_steps(panel: Panel, room: float) -> Ticks:
    dice = panel.dice
    count = max(4, min(int(room), dice.randint(5, 15)))
    below, step = (
        dice.one_of(count // 2, dice.randrange(count - 1)),
        dice.one_of(1, 1, 2, 5, 10, 0.5),
    )
    marks = np.linspace(0, 1, count).tolist()
    labels = [(m, f"{(i - below) * step:g}".replace("-", "−")) for i, m in enumerate(marks)]
    minor = [mark + marks[1] / 2 for mark in marks[:-1]] if dice.chance(0.4) else []
    return Ticks(tuple(labels), tuple(marks), tuple(minor), marks[below], numeric=True)


def _axis(panel: Panel, ticks: Ticks, crossing: float, dimension: int, arrows: bool) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene

    def at(share: float) -> Floats:
        return np.array(panel.at(crossing, share) if dimension else panel.at(share, crossing))

    along, out = np.array([[(1, 0), (0, 1)], [(0, -1), (-1, 0)]][dimension])
    beyond = along * look.em * dice.uniform(0.3, 2) * arrows
    for end in (at(0) - beyond, at(1) + beyond):
        if arrows:
            scene.arrow(tuple(at(0.5)), tuple(end), look.axis)
        else:
            scene.stroke(np.array([at(0.5), end]), look.axis)
    reach, anchor = dice.uniform(0, 0.35) * look.em, (1, 0.5) if dimension else (0.5, 0)
    for mark, text in ticks.labels:
        scene.stroke(np.array([at(mark) - out * reach, at(mark) + out * reach]), look.axis)
        scene.note("tick", at(mark)[None])
        place = at(mark) + out * (reach + 0.3 * look.em)
        if mark != ticks.zero:
            role: Role = "y_tick" if dimension else "x_tick"
            scene.text(text, tuple(place), look.font, role, anchor, if_free=True)
        elif not dimension and dice.chance(0.6):
            scene.text(text, tuple(place - along * 3), look.font, "x_tick", (1, 0), if_free=True)
    if arrows:
        letter = dice.choice(("xxxtQC", "yyyfPv")[dimension])
        scene.text(letter, tuple(at(1) + beyond + along * look.em), look.strong, "axis_title")


def _curve(panel: Panel) -> Floats:
    dice = panel.dice
    xs = np.linspace(dice.uniform(0, 0.3), dice.uniform(0.7, 1), 80)
    ys = dice.choice(CURVES)((xs - dice.uniform(0.3, 0.7)) * dice.uniform(3, 10))
    ys = (ys - ys.min()) / np.ptp(ys) * dice.uniform(0.4, 0.8) + dice.uniform(0, 0.2)
    return panel.path(xs, dice.one_of(ys, 1 - ys))
