"""Pies: flat, donut, exploded, elliptical and solid, with every way of labelling them."""

from dataclasses import dataclass, replace

import numpy as np

from training.generator import words
from training.generator.frame import Panel
from training.generator.legend import draw_legend
from training.generator.look import BLACK, WHITE, Paint, Stroke, lightness, mix, paints, resized
from unchart_pipeline.geometry import Floats
from unchart_pipeline.layers import Role


@dataclass(frozen=True)
class Wedge:
    apex: Floats
    radii: Floats
    start: float
    end: float
    paint: Paint

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    @property
    def share(self) -> float:
        return (self.end - self.start) / (2 * np.pi)

    def at(self, turn: Floats | float, reach: float) -> Floats:
        return np.asarray(self.apex + np.array([np.cos(turn), np.sin(turn)]).T * self.radii * reach)

    def outline(self, hole: float) -> Floats:
        turns = np.linspace(self.start, self.end, 3 + int(90 * self.share))
        return np.concatenate(
            [self.at(turns, 1), self.at(turns[::-1] if hole else turns[:1], hole)]
        )


def draw_pie(panel: Panel) -> None:
    dice, scene = panel.dice, panel.scene
    form = dice.weighted({"flat": 6, "donut": 2, "solid": 2, "oval": 0.8})
    radius = min(panel.width, panel.height) / 2 * (1.25 if form in ("solid", "oval") else 1)
    squash = dice.uniform(0.4, 0.85) if form in ("solid", "oval") else 1
    panel = replace(panel, width=2 * radius, height=2 * radius * squash)
    hole = dice.uniform(0.35, 0.78) if form == "donut" else 0
    wedges = _wedges(panel)
    if form == "solid":
        _walls(panel, wedges, radius * dice.uniform(0.08, 0.3))
    elif dice.chance(0.12):
        for wedge in wedges:
            scene.fill(
                wedge.outline(hole) + radius * 0.03, Paint(mix(panel.look.paper, BLACK, 0.35))
            )
    for wedge in wedges:
        scene.fill(wedge.outline(hole), wedge.paint, "pie")
        for turn in (wedge.start, wedge.end):
            scene.note("cut", np.array([wedge.at(turn, hole), wedge.at(turn, 1)]))
    if hole and dice.chance(0.4):
        text = words.wrapped(dice.one_of(words.phrase(dice, 1, 2), str(dice.randint(10, 2030))), 9)
        scene.text(text, panel.plot.centre, panel.look.strong, "other")
    naming = dice.weighted({"legend": 4, "outside": 3, "leader": 3, "inside": 1.5})
    numbers = dice.weighted({"none": 2, "inside": 4, "outside": 2 if naming == "legend" else 5})
    _label(panel, wedges, hole, naming, numbers)
    if naming == "legend":
        draw_legend(panel, [wedge.paint for wedge in wedges], inside=0)


def _wedges(panel: Panel) -> list[Wedge]:
    dice, radii = panel.dice, np.array(panel.plot.centre)
    count = dice.one_of(2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 12)
    shares = dice.arrays.uniform(0.08, 1, count) ** dice.one_of(1, 1, 2)
    shares = -np.sort(-shares) if dice.chance(0.4) else shares
    edges = (
        np.cumsum([dice.one_of(-0.25, -0.25, 0, dice.random()), *shares / shares.sum()]) * 2 * np.pi
    )
    apart, pull = dice.weighted({0: 7, 0.25: 1.2, 1: 1.5}), dice.uniform(0.04, 0.18)
    wedges = []
    for start, end, paint in zip(
        edges, edges[1:], paints(dice, panel.look, count, 0.3), strict=False
    ):
        wedge = Wedge(radii, radii, start, end, paint)
        wedges.append(replace(wedge, apex=wedge.at(wedge.middle, pull * dice.chance(apart))))
    return wedges


def _walls(panel: Panel, wedges: list[Wedge], depth: float) -> None:
    shade = panel.dice.uniform(0.15, 0.5)
    for drop in np.arange(depth, 0, -1.5):
        for wedge in wedges:
            wall = Paint(mix(wedge.paint.colour or WHITE, BLACK, shade))
            panel.scene.fill(wedge.outline(0) + np.array([0, drop]), wall)


def _label(panel: Panel, wedges: list[Wedge], hole: float, naming: str, numbers: str) -> None:
    dice, scene = panel.dice, panel.scene
    font = resized(dice.one_of(panel.look.font, panel.look.strong), dice.uniform(0.85, 1.1))
    percent = dice.one_of("{:.0f}%", "{:.1f}%", "{:.1f}%", "{:.2f}%", "{:.0f}")
    joint = dice.one_of("{}\n{}", "{}\n({})", "{} {}", "{}, {}", "{}: {}", "{} ({})")
    reach, fold = max(dice.uniform(0.55, 0.78), (1 + hole) / 2 * bool(hole)), dice.uniform(10, 26)
    leader = Stroke(
        mix(panel.look.ink, panel.look.paper, dice.one_of(0, 0.5)), dice.uniform(0.6, 1.4)
    )
    distance, elbow = dice.uniform(1.1, 1.3), dice.one_of(0, font.size * dice.uniform(0.5, 1.5))
    for wedge, name in zip(wedges, words.names(dice, len(wedges), 4), strict=True):
        number = percent.format(100 * wedge.share)
        roomy = wedge.share * wedge.radii[0] > (1.6 if naming == "inside" else 0.5) * font.size
        texts: dict[bool, tuple[str, Role]] = {}  # by whether they lie inside
        if numbers != "none":
            texts[roomy and "inside" in (numbers, naming)] = number, "value_label"
        if naming != "legend":
            inside = roomy and naming == "inside"
            name = words.wrapped(name, 11 if inside else fold)
            texts[inside] = joint.format(name, number) if inside in texts else name, "slice_label"
        if True in texts:
            ink = replace(
                font, colour=WHITE if lightness(wedge.paint.colour or WHITE) < 0.5 else BLACK
            )
            x, y = wedge.at(wedge.middle, reach)
            scene.text(texts[True][0], (x, y), ink, texts[True][1], if_free=True)
        if False in texts:
            led = naming == "leader" or (not roomy and dice.chance(0.6))
            _outside(panel, wedge, texts[False], leader if led else None, distance, elbow)


def _outside(
    panel: Panel,
    wedge: Wedge,
    text: tuple[str, Role],
    leader: Stroke | None,
    distance: float,
    elbow: float,
) -> None:
    """Set a label beyond the rim, stepping away from labels that are there already."""
    dice, scene, font = panel.dice, panel.scene, panel.look.font
    for attempt in range(6 if leader else 1):
        turn = wedge.middle + dice.gauss(0, 0.09 * attempt)
        way = np.array([np.cos(turn), np.sin(turn)])
        knee = wedge.at(turn, distance + 0.07 * attempt if leader else 1.08)
        sideways = np.array([np.sign(way[0]), 0])
        end = knee + sideways * elbow if leader else knee
        way = sideways if leader and elbow else way
        anchor, (x, y) = np.clip(0.5 - 1.2 * way, 0, 1), end + 4 * way
        before, align = len(scene.texts), dice.one_of(None, 0.5)
        scene.text(
            text[0], (x, y), font, text[1], (anchor[0], anchor[1]), align=align, if_free=True
        )
        if len(scene.texts) > before:
            if leader:
                foot = wedge.at(wedge.middle, dice.one_of(1, 1, 1, 0.88))
                scene.stroke(np.array([foot, knee, end]), leader, "leader")
            return
