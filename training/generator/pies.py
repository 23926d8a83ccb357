"""Pies: flat, donut, exploded, elliptical and solid, with every way of labelling them."""

from dataclasses import dataclass, replace

import numpy as np

from training.generator import words
from training.generator.legend import draw_legend
from training.generator.lettering import text_width
from training.generator.look import (
    BLACK,
    WHITE,
    Font,
    Paint,
    Stroke,
    for_values,
    lettering_on,
    mix,
    paints,
    resized,
)
from training.generator.ornaments import drop_shadow, ellipse, pictogram
from training.generator.panel import Panel, category_keys
from training.generator.truth import Ties
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.layers import Role


@dataclass(frozen=True)
class Wedge:
    apex: Floats
    radii: Floats
    start: float
    end: float
    paint: Paint
    index: int
    depth: float = 0
    """The height of a solid pie's wall."""

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    @property
    def share(self) -> float:
        return (self.end - self.start) / (2 * np.pi)

    def at(self, turn: Floats | float, reach: float) -> Floats:
        return np.asarray(self.apex + np.array([np.cos(turn), np.sin(turn)]).T * self.radii * reach)

    def beyond(self, turn: float, reach: float) -> Floats:
        """A place for a label, clear of the wall."""
        return np.asarray(self.at(turn, reach) + np.array([0, self.depth * (np.sin(turn) > 0.2)]))

    def outline(self, hole: float) -> Floats:
        turns = np.linspace(self.start, self.end, 3 + int(90 * self.share))
        return np.concatenate(
            [self.at(turns, 1), self.at(turns[::-1] if hole else turns[:1], hole)]
        )


def draw_pie(panel: Panel) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    form = dice.weighted({"flat": 6, "donut": 2, "solid": 2.5, "oval": 0.5})
    form = "flat" if look.manner == "engraved" else form
    radius = min(panel.width, panel.height) / 2 * (1.25 if form in ("solid", "oval") else 1)
    squash = dice.uniform(0.4, 0.85) if form in ("solid", "oval") else 1
    panel = replace(panel, width=2 * radius, height=2 * radius * squash)
    ringed = form == "donut" or (form == "solid" and dice.chance(0.15))
    hole = dice.uniform(0.35, 0.78) if ringed else 0
    bare = dice.chance(0.55 if look.manner == "engraved" else 0.02) and form == "flat"
    wedges = _wedges(panel, bare, dice.chance(0.5 if form == "solid" else 0.2))
    if form == "solid":
        depth = radius * dice.uniform(0.08, 0.3)
        wedges = [replace(wedge, depth=depth) for wedge in wedges]
        _walls(panel, wedges, hole, depth)
    elif not bare and not hole and dice.chance(0.12):
        drop_shadow(dice, scene, ellipse(panel.plot), radius * dice.uniform(0.03, 0.07))
    for wedge in wedges:
        scene.fill(wedge.outline(hole), wedge.paint, "pie", Ties(series=0, category=wedge.index))
        for turn in (wedge.start, wedge.end):
            scene.note("cut", np.array([wedge.at(turn, hole), wedge.at(turn, 1)]))
    if form == "donut" and dice.chance(0.45):
        text = words.wrapped(dice.one_of(words.phrase(dice, 1, 2), str(dice.randint(10, 2030))), 9)
        scene.text(text, panel.plot.centre, resized(look.strong, dice.uniform(1, 1.6)), "other")
    namings = {"legend": 4.0, "outside": 3, "leader": 3.5, "inside": 1.5, "columns": 2.2}
    naming = dice.weighted({"inside": 3, "leader": 1} if bare else namings)
    numbers = dice.weighted({"none": 1.5, "inside": 4, "outside": 2 if naming == "legend" else 5})
    _label(panel, wedges, hole, naming, numbers)
    for wedge in wedges if len(wedges) < 6 and naming != "legend" and dice.chance(0.06) else []:
        x, y = wedge.at(wedge.middle + 0.25, 1.7)
        icon = Box(x, y, x, y).grown(0.2 * radius)
        if scene.is_free(icon):
            pictogram(dice, scene, icon)
    if naming == "legend":
        draw_legend(panel, category_keys([wedge.paint for wedge in wedges]), inside=0)


def _wedges(panel: Panel, bare: bool, exploded: bool) -> list[Wedge]:
    dice, look, radii = panel.dice, panel.look, np.array(panel.plot.centre)
    count = dice.one_of(2, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 12, 15)
    shares = dice.arrays.uniform(0.08, 1, count) ** dice.one_of(1, 1, 2, 3)
    shares[0] *= dice.one_of(1, 1, 1, 1, 8, 8, 60)
    shares = np.maximum(shares / shares.sum(), 0.005)
    shares = -np.sort(-shares) if dice.chance(0.45) else shares
    first = dice.one_of(-0.25, -0.25, 0, dice.random())
    edges = np.cumsum([first, *shares / shares.sum()]) * 2 * np.pi
    apart, pull = exploded * dice.one_of(0.25, 1), dice.uniform(0.04, 0.22)
    fills = [Paint(look.paper, look.axis)] * count if bare else paints(dice, look, count, 0.25)
    if count == 2 and not bare and dice.chance(0.3):  # a gauge: one share, on a pale track
        fills[1] = Paint(mix(look.paper, look.ink, dice.uniform(0.08, 0.25)))
    if count > 6 and not bare and dice.chance(0.15):  # the small ones in one grey, parted by lines
        parting = Stroke(look.paper, 1.2)
        rest = Paint(mix(look.paper, look.ink, 0.25))
        fills = [replace(fill if i < 4 else rest, edge=parting) for i, fill in enumerate(fills)]
    wedges = []
    for i, paint in enumerate(fills):
        wedge = Wedge(radii, radii, edges[i], edges[i + 1], paint, i)
        wedges.append(replace(wedge, apex=wedge.at(wedge.middle, pull * dice.chance(apart))))
    return wedges


def _walls(panel: Panel, wedges: list[Wedge], hole: float, depth: float) -> None:
    shade = panel.dice.uniform(0.15, 0.55)
    for drop in np.arange(depth, 0, -1.5):
        for wedge in wedges:
            edge = wedge.paint.edge if drop == depth else None
            wall = Paint(mix(wedge.paint.colour or WHITE, BLACK, shade), edge)
            panel.scene.fill(wedge.outline(hole) + np.array([0, drop]), wall)


def _label(panel: Panel, wedges: list[Wedge], hole: float, naming: str, numbers: str) -> None:
    dice, look = panel.dice, panel.look
    font = for_values(dice, look)
    percent = dice.one_of("{:.0f}%", "{:.1f}%", "{:.1f}%", "{:.2f}%", "{:.0f} %", "{:.0f}")
    amount = words.value_format(dice) if dice.chance(0.2) else None
    doubled = bool(amount) and dice.chance(0.4)
    joint = dice.one_of("{}\n{}", "{}\n{}", "{}\n({})", "{} {}", "{}, {}", "{}: {}", "{} ({})")
    reach, fold = max(dice.uniform(0.55, 0.78), (1 + hole) / 2 * bool(hole)), dice.uniform(10, 26)
    colour = mix(look.ink, look.paper, dice.one_of(0, 0.5))
    leader = Stroke(colour, dice.uniform(0.6, 1.4), dice.one_of((), (), (2, 2), (1, 1.5)))
    distance, elbow = dice.uniform(1.1, 1.4), dice.one_of(0, font.size * dice.uniform(0.5, 1.5))
    radial = (
        naming == "inside" and not hole and dice.chance(0.8 if look.manner == "engraved" else 0.4)
    )
    for wedge, name in zip(
        wedges, words.names(dice, len(wedges), 2 if naming == "inside" else 4), strict=True
    ):
        number = amount(wedge.share) if amount else percent.format(100 * wedge.share)
        number += f" ({wedge.share:.0%})" * (doubled and naming != "inside")
        needed = 0.5 if naming != "inside" else 0.75 if radial else 1.6
        roomy = wedge.share * wedge.radii[0] > needed * font.size
        roomy = roomy and (not hole or text_width(number, font) < (1.15 - hole) * wedge.radii[0])
        texts: dict[bool, tuple[str, Role]] = {}  # by whether they lie inside
        if numbers != "none":
            texts[roomy and "inside" in (numbers, naming)] = number, "value_label"
        if naming != "legend":
            inside = roomy and naming == "inside"
            folded = words.wrapped(name, 13 if inside else fold)
            texts[inside] = (
                joint.format(folded, number) if inside in texts else folded,
                "slice_label",
            )
        if True in texts:
            _inside(panel, wedge, texts[True], font, reach, radial and wedge.share < 0.25)
        if False in texts and naming == "columns":
            _in_column(panel, wedge, texts[False], leader, distance)
        elif False in texts:
            led = naming == "leader" or (not roomy and dice.chance(0.6))
            _outside(panel, wedge, texts[False], leader if led else None, distance, elbow)


def _ties(wedge: Wedge, role: Role) -> Ties:
    return Ties(series=0 if role == "value_label" else None, category=wedge.index)


def _inside(
    panel: Panel, wedge: Wedge, text: tuple[str, Role], font: Font, reach: float, radial: bool
) -> None:
    x, y = wedge.at(wedge.middle, reach)
    angle = (90 - np.degrees(wedge.middle)) % 180 - 90 if radial else 0
    hatched = wedge.paint.pattern and wedge.paint.colour == panel.look.plot
    panel.scene.text(
        text[0], (x, y), lettering_on(wedge.paint.colour, font), text[1],
        ties=_ties(wedge, text[1]), angle=angle, if_free=not radial,
        halo=panel.look.plot if hatched else None,
    )  # fmt: skip


def _in_column(
    panel: Panel, wedge: Wedge, text: tuple[str, Role], leader: Stroke, distance: float
) -> None:
    """Set a label in a column far to one side, at the end of a long line or standing on it."""
    scene, font, ties = panel.scene, panel.look.font, _ties(wedge, text[1])
    way = 1 if np.cos(wedge.middle) > 0 else -1
    foot, knee = wedge.at(wedge.middle, 0.97), wedge.beyond(wedge.middle, 1.12)
    name, _, number = text[0].rpartition("\n")
    x, underlined = panel.width / 2 * (1 + way * (distance + 0.1)), distance > 1.25
    for step in range(14):
        y = knee[1] + (step + 1) // 2 * (-1) ** step * 0.8 * font.size
        at, anchor = (x + 4 * way, y - 4 * underlined), (way < 0, 1 if underlined else 0.5)
        astride = underlined and distance < 1.33 and name  # the last line hangs under the leader
        if scene.text(
            name if astride else text[0], at, font, text[1], anchor, ties=ties, if_free=True
        ):
            if astride:
                pale = replace(font, colour=mix(font.colour, panel.look.paper, 0.35))
                role: Role = "value_label" if number[-1] in "%0123456789" else text[1]
                scene.text(number, (at[0], y + 4), pale, role, (way < 0, 0), ties=ties)
            end = x + way * underlined * (text_width(text[0], font) + 4)
            bend = (x - way * font.size * 0.6, y) if step else knee
            scene.stroke(np.array([(end, y), bend, knee, foot]), leader, "leader", ties)
            return


def _outside(
    panel: Panel,
    wedge: Wedge,
    text: tuple[str, Role],
    leader: Stroke | None,
    distance: float,
    elbow: float,
) -> None:
    """Set a label beyond the rim, stepping away from labels that are there already."""
    dice, scene, font, ties = panel.dice, panel.scene, panel.look.font, _ties(wedge, text[1])
    for attempt in range(8 if leader else 1):
        turn = wedge.middle + dice.gauss(0, 0.09 * attempt)
        way = np.array([np.cos(turn), np.sin(turn)])
        knee = wedge.beyond(turn, distance + 0.07 * attempt if leader else 1.08)
        sideways = np.array([np.sign(way[0]), 0])
        end = knee + sideways * elbow if leader else knee
        way = sideways if leader and elbow else way
        (across, down), (x, y) = np.clip(0.5 - 1.2 * way, 0, 1), end + 4 * way
        align = dice.one_of(None, 0.5)
        if scene.text(
            text[0], (x, y), font, text[1], (across, down), ties=ties, align=align, if_free=True
        ):
            if leader:
                foot = wedge.at(wedge.middle, dice.one_of(1, 1, 1, 0.88))
                scene.stroke(np.array([foot, knee, end]), leader, "leader", ties)
            return
