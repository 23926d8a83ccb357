"""A whole figure by our own layout: one or more panels, titles and surroundings."""

from collections.abc import Callable
from functools import partial

from training.generator import words
from training.generator.bars import draw_bars
from training.generator.boxes import draw_boxes
from training.generator.dice import Dice
from training.generator.frame import Panel
from training.generator.lines import draw_areas, draw_lines, draw_steps
from training.generator.look import Look, random_look
from training.generator.notes import draw_surroundings, draw_title
from training.generator.painter import paint_scene
from training.generator.pies import draw_pie
from training.generator.points import draw_points
from training.generator.radars import draw_radar
from training.generator.scene import Scene
from training.generator.sketches import draw_sketch
from training.generator.tables import draw_table
from training.generator.truth import Drawing
from unchart_pipeline.result import Kind

DRAWERS: dict[Kind, dict[Callable[[Panel], None], float]] = {
    "area": {draw_areas: 1},
    "bar": {draw_bars: 1},
    "box": {draw_boxes: 1},
    "line": {draw_lines: 3, draw_sketch: 1, draw_steps: 0.4},
    "pareto": {partial(draw_bars, pareto=True): 1},
    "pie": {draw_pie: 1},
    "radar": {draw_radar: 1},
    "scatter": {draw_points: 1},
    "table": {draw_table: 1},
}


def draw_figure(dice: Dice, kind: Kind) -> Drawing:
    look, drawer = random_look(dice), dice.weighted(DRAWERS[kind])
    columns, rows = dice.weighted({(1, 1): 30, (2, 1): 2.5, (1, 2): 1, (2, 2): 0.6, (3, 1): 0.3})
    if look.em > 15 or kind == "table":
        columns = rows = 1
    width = dice.uniform(max(220, 15 * look.em), 600) / columns**0.6
    height = min(max(width * dice.uniform(0.42, 1), 9 * look.em), 430 / rows**0.7)
    scene = Scene(dice.one_of(1.2, dice.uniform(1.05, 1.55)))
    top = 0.0
    for _ in range(rows):
        left = 0.0
        for _ in range(columns):
            panel = Panel(dice, look, Scene(scene.leading), width, height)
            drawer(panel)
            _name_panel(panel, several=columns * rows > 1)
            bounds = panel.scene.bounds
            scene.add(panel.scene, (left - bounds.left, top - (bounds.top if top else 0)))
            left += bounds.width + look.em * dice.uniform(0.8, 4)
        top = scene.bounds.bottom + look.em * dice.uniform(1, 3)
    if columns * rows > 1 and dice.chance(0.3):
        draw_title(dice, look, scene, scene.bounds.centre[0])
    draw_surroundings(dice, look, scene)
    return _painted(dice, look, scene, kind)


def _name_panel(panel: Panel, several: bool) -> None:
    dice, scene = panel.dice, panel.scene
    middle = (
        scene.shapes[0].points[:, 0].mean()
        if scene.shapes and scene.shapes[0].layer == "plot"
        else scene.bounds.centre[0]
    )
    if several and dice.chance(0.45):
        text = f"({dice.choice('abcd')}) " + dice.one_of("", words.phrase(dice, 1, 4))
        at = (float(middle), scene.bounds.bottom + panel.look.em * 1.2)
        scene.text(text, at, panel.look.font, "title" if len(text) > 4 else "other", (0.5, 0))
    elif dice.chance(0.45):
        draw_title(dice, panel.look, scene, float(middle))


def _painted(dice: Dice, look: Look, scene: Scene, kind: Kind) -> Drawing:
    bounds, most = scene.bounds, dice.one_of(1, 3, 14, 40)
    left, top, right, bottom = (1 + dice.uniform(0, most) for _ in range(4))
    placed = Scene()
    placed.add(scene, (left - bounds.left, top - bounds.top))
    width, height = round(bounds.width + left + right), round(bounds.height + top + bottom + 3)
    picture = paint_scene(placed, width, height, look.paper, snap=dice.chance(0.5))
    return Drawing(kind, picture, tuple(placed.shapes), tuple(placed.texts))
