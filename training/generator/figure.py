"""A whole figure by our own layout: one or more panels, titles and surroundings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from training.generator import words
from training.generator.areas import draw_areas
from training.generator.bars import draw_bars
from training.generator.boxes import draw_boxes
from training.generator.dice import Dice
from training.generator.dots import draw_dots
from training.generator.gauges import draw_gauges
from training.generator.heatmaps import draw_heatmap
from training.generator.infographics import draw_bar_list, draw_divided_bars, draw_pyramid
from training.generator.legend import draw_legend
from training.generator.lines import draw_lines, draw_slopes, draw_steps, draw_trail
from training.generator.look import Look, Paint, mix, random_look
from training.generator.painter import paint_scene, unsteady
from training.generator.panel import Facet, Panel
from training.generator.pies import draw_pie
from training.generator.planes import draw_plane
from training.generator.points import draw_points
from training.generator.radars import draw_radar
from training.generator.scene import Scene
from training.generator.sketches import draw_sketch
from training.generator.surroundings import draw_surroundings, draw_title
from training.generator.tables import draw_table
from training.generator.truth import Drawing
from unchart_pipeline.geometry import Box
from unchart_pipeline.layers import Role
from unchart_pipeline.result import Kind

Drawer = Callable[[Panel], None]
DRAWERS: dict[Kind, dict[Drawer, float]] = {
    "area": {draw_areas: 1},
    "bar": {draw_bars: 16, draw_bar_list: 1.8, draw_divided_bars: 1.2, draw_pyramid: 0.9},
    "box": {draw_boxes: 1},
    "heatmap": {draw_heatmap: 1},
    "line": {
        draw_lines: 8, draw_sketch: 1.2, draw_steps: 0.7, draw_slopes: 0.55, draw_plane: 0.4,
        draw_trail: 0.12,
    },
    "pareto": {partial(draw_bars, pareto=True): 1},
    "pie": {draw_pie: 1, draw_gauges: 0.08},
    "radar": {draw_radar: 1},
    "scatter": {draw_points: 3, draw_dots: 1, partial(draw_plane, scattered=True): 0.2},
    "table": {draw_table: 1},
}  # fmt: skip
FACETED = (draw_areas, draw_bars, draw_boxes, draw_dots, draw_lines, draw_points)
NEIGHBOURS: dict[Kind, float] = {"bar": 4, "line": 3, "pie": 2, "scatter": 1}
GRIDS = {
    (1, 1): 36.0, (2, 1): 3, (1, 2): 1.4, (2, 2): 0.9, (3, 1): 0.8, (1, 3): 0.5, (3, 2): 0.25,
    (1, 4): 0.3, (4, 1): 0.15, (2, 3): 0.15, (3, 3): 0.1,
}  # fmt: skip


def draw_figure(dice: Dice, kind: Kind) -> Drawing:
    """The `kind` is the first panel's. Now and then the others differ from it."""
    words.choose_language(dice)
    look, drawer = random_look(dice), dice.weighted(DRAWERS[kind])
    columns, rows = (1, 1) if look.em > 16 or kind == "table" else dice.weighted(GRIDS)
    widest = dice.weighted({600: 6, 860: 3, 1100: 0.7})
    width = dice.uniform(max(240, 17 * look.em), widest) / columns**0.7
    height = min(
        max(width * dice.uniform(0.4, 0.95), 9 * look.em), 0.62 * (widest + 80) / rows**0.75
    )
    height = look.em * dice.uniform(5, 8) if rows > 2 and dice.chance(0.5) else height
    if columns * rows == 1 and dice.chance(0.06):
        width, height = max(0.8 * height, 14 * look.em), max(height, min(width, 480))
    blank = Panel(dice, look, Scene(dice.one_of(1.2, dice.uniform(1.05, 1.55))), width, height)
    if columns * rows > 1 and drawer in FACETED and dice.chance(0.55):
        scene = _facets(blank, drawer, columns, rows)
    else:
        scene = _panels(blank, drawer, columns, rows)
    if columns * rows > 1 and dice.chance(0.35):
        draw_title(dice, look, scene, scene.bounds.centre[0])
    draw_surroundings(dice, look, scene)
    return _painted(dice, look, scene, kind)


def _panels(blank: Panel, drawer: Drawer, columns: int, rows: int) -> Scene:
    """Charts side by side, each with its own axes and legend."""
    dice, look, scene = blank.dice, blank.look, blank.scene
    mixed, top = dice.chance(0.35), 0.0
    for row in range(rows):
        left = 0.0
        for column in range(columns):
            panel = replace(blank, scene=Scene(scene.leading))
            drawer(panel)
            _name_panel(panel, several=columns * rows > 1)
            panel.scene.tie_to_panel(row * columns + column)
            bounds = panel.scene.bounds
            scene.add(panel.scene, (left - bounds.left, top - (bounds.top if top else 0)))
            left += bounds.width + look.em * dice.uniform(0.8, 4)
            drawer = dice.weighted(DRAWERS[dice.weighted(NEIGHBOURS)]) if mixed else drawer
        top = scene.bounds.bottom + look.em * dice.uniform(1, 3)
    return scene


def _facets(blank: Panel, drawer: Drawer, columns: int, rows: int) -> Scene:
    """Charts that are drawn alike, and share their legend and perhaps their axes."""
    dice, look, scene = blank.dice, blank.look, blank.scene
    seed, names = dice.getrandbits(32), words.names(dice, columns * rows, 2)
    one_x, one_y = rows > 1 and dice.chance(0.8), columns > 1 and dice.chance(0.75)
    shared: list[Role] = ["x_tick", "group_label"] if one_x else []
    shared += ["y_tick"] if one_y else []
    shared += ["axis_title"] if shared else []
    strip = dice.one_of(
        None,
        Paint(mix(look.paper, look.ink, dice.uniform(0.08, 0.25)), dice.one_of(None, look.axis)),
    )
    font, side = dice.one_of(look.font, look.strong), 0.5 if strip else dice.one_of(0, 0.5, 0.5)
    panels = []
    for i, name in enumerate(names):
        row, column = divmod(i, columns)
        facet = Facet(seed, row == rows - 1 or not one_x, column == 0 or not one_y)
        panel = replace(blank, dice=dice.fork(seed), scene=Scene(scene.leading), facet=facet)
        drawer(panel)
        head = Box(0, -1.7 * look.em, panel.width, 0)
        if strip:
            panel.scene.fill(head.corners, strip, "decoration")
        at = (panel.width * side, head.centre[1])
        panel.scene.text(name, at, font, "title", (side, 0.5), if_free=True)
        panel.scene.tie_to_panel(i, shared)
        panels.append(panel)
    bounds = np.array([panel.scene.bounds for panel in panels]).reshape(rows, columns, 4)
    gap = look.em * dice.spread(0.25, 2)
    xs = np.cumsum([0, *(bounds[:, :-1, 2].max(axis=0) - bounds[:, 1:, 0].min(axis=0) + gap)])
    ys = np.cumsum([0, *(bounds[:-1, :, 3].max(axis=1) - bounds[1:, :, 1].min(axis=1) + gap)])
    for i, panel in enumerate(panels):
        scene.add(panel.scene, (xs[i % columns], ys[i // columns]))
    if keys := (panels[0].facet and panels[0].facet.keys):
        whole = replace(blank, width=xs[-1] + blank.width, height=ys[-1] + blank.height)
        draw_legend(whole, keys, inside=0)
    return scene


def _name_panel(panel: Panel, several: bool) -> None:
    dice, scene = panel.dice, panel.scene
    plots = [Box.around(shape.points) for shape in scene.shapes if shape.layer == "plot"]
    middle = (plots[0] if plots else scene.bounds).centre[0]
    if several and dice.chance(0.3):
        text = f"({dice.choice('abcd')}) " + dice.one_of("", words.phrase(dice, 1, 4))
        at = (middle, scene.bounds.bottom + panel.look.em * 1.2)
        scene.text(text, at, panel.look.font, "title" if len(text) > 4 else "other", (0.5, 0))
    elif dice.chance(0.85 if panel.look.manner == "editorial" else 0.5):
        draw_title(dice, panel.look, scene, middle)


def _painted(dice: Dice, look: Look, scene: Scene, kind: Kind) -> Drawing:
    bounds, most = scene.bounds, dice.one_of(1, 3, 14, 40)
    left, top, right, bottom = (1 + dice.uniform(0, most) for _ in range(4))
    placed = Scene()
    placed.add(scene, (left - bounds.left, top - bounds.top))
    width, height = round(bounds.width + left + right), round(bounds.height + top + bottom + 3)
    picture = paint_scene(placed, width, height, look.paper, snap=dice.chance(0.5))
    if look.manner == "engraved" and dice.chance(0.7):
        picture = unsteady(picture, dice)
    return Drawing(kind, picture, tuple(placed.shapes), tuple(placed.texts))
