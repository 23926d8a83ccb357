"""Bar charts, histograms, Pareto charts, and bars with a line over them."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from training.generator import words
from training.generator.frame import Panel, draw_axes, draw_ground
from training.generator.legend import draw_legend
from training.generator.lettering import text_width
from training.generator.lines import draw_series
from training.generator.look import (
    BLACK,
    WHITE,
    Marker,
    Paint,
    Pen,
    Stroke,
    lightness,
    mix,
    paints,
    pens,
    resized,
)
from training.generator.notes import callout, draw_remarks
from training.generator.ticks import Ticks, category_ticks, edge_ticks, number_ticks
from unchart_pipeline.geometry import Box, Floats, Point


@dataclass(frozen=True)
class Bar:
    """In fractions of the category axis (`middle`, `width`) and of the value axis."""

    middle: float
    width: float
    start: float
    end: float
    paint: Paint


@dataclass(frozen=True)
class Layout:
    """A panel seen along its category axis, whichever way that runs."""

    panel: Panel
    upright: bool

    def at(self, position: float, value: float) -> Point:
        return self.panel.at(position, value) if self.upright else self.panel.at(value, position)

    def box(self, bar: Bar) -> Box:
        low, high = bar.middle - bar.width / 2, bar.middle + bar.width / 2
        return Box.around([self.at(low, bar.start), self.at(high, bar.end)])

    def ordered(self, categories: Ticks, values: Ticks) -> tuple[Ticks, Ticks]:
        return (categories, values) if self.upright else (values, replace(categories, groups=()))

    @property
    def length(self) -> float:
        return self.panel.width if self.upright else self.panel.height

    def centres(self, series: int) -> list[float]:
        dice = self.panel.dice
        pitch = max(self.panel.look.em * (0.9 if self.upright else 1.25), 4 * (series + 0.5))
        most = max(2, min(self.length / pitch, dice.one_of(6, 8, 12, 12, 24, 45)))
        count, pad = round(dice.uniform(1.3, most)), dice.one_of(0, 0, dice.uniform(0, 0.5))
        return [(i + 0.5 + pad) / (count + 2 * pad) for i in range(count)]

    def whisker(
        self, position: float, start: float, end: float, cap: float, stroke: Stroke
    ) -> None:
        self.panel.scene.stroke(
            [self.at(position, start), self.at(position, end)], stroke, "whisker"
        )
        if cap:
            ends = [self.at(position - cap, end), self.at(position + cap, end)]
            self.panel.scene.stroke(ends, replace(stroke, dashes=()))


def draw_bars(panel: Panel, pareto: bool = False) -> None:
    dice = panel.dice
    form = (
        "plain" if pareto else dice.weighted({"plain": 4.5, "grouped": 6, "stacked": 3, "bins": 2})
    )
    layout = Layout(panel, pareto or form == "bins" or dice.chance(0.68))
    series = dice.one_of(2, 2, 2, 3, 3, 4, 5, 7) if form in ("grouped", "stacked") else 1
    centres = layout.centres(series if form == "grouped" else 1)
    while pareto and len(centres) < 4:
        centres = [(i + 0.5) / 6 for i in range(6)]
    values = number_ticks(dice, panel.room(not layout.upright), 0 if pareto else 0.14)
    categories = category_ticks(dice, centres, 3 if layout.upright else dice.one_of(3, 8))
    if form == "bins" and dice.chance(0.7):
        categories = (
            number_ticks(dice, panel.room(True), 0)
            if dice.chance(0.6)
            else edge_ticks(dice, centres)
        )
    unscaled = not pareto and dice.chance(0.08)
    x, y = layout.ordered(categories, Ticks(zero=values.zero) if unscaled else values)
    fills = paints(dice, panel.look, series, 0.85 if form == "bins" else 0.35)
    lengths = _lengths(panel, len(centres), series, form, values.zero)
    if pareto:
        lengths = -np.sort(-(lengths ** dice.uniform(1, 2.5)), axis=0) * dice.uniform(0.4, 1)
    bars = _arrange(panel, centres, lengths, form, values.zero, fills)
    draw_ground(panel, x, y)
    _paint(layout, bars, form)
    if form == "stacked" and dice.chance(0.08):
        _series_lines(layout, bars)
    keys: list[Paint | Pen] = list(fills)
    right = None
    if pareto or (layout.upright and dice.chance(0.05)):
        keys.append(_overlay_line(panel, centres, lengths[:, 0] if pareto else None))
        right = number_ticks(dice, panel.room(False), 0) if dice.chance(0.85) else None
    if unscaled or dice.chance(0.36):
        _print_values(layout, bars, form == "stacked")
    elif form in ("plain", "grouped") and not pareto and dice.chance(0.45):
        _error_bars(layout, bars)
    elif bars and dice.chance(0.06):
        bar = dice.choice(bars)
        callout(panel, layout.at(bar.middle, bar.end), words.phrase(dice, 1, 3), "other")
    draw_axes(panel, x, y, right)
    draw_remarks(panel)
    if dice.chance(0.92 if series > 1 else 0.08 * len(keys) ** 2):
        draw_legend(panel, keys[:: dice.one_of(1, 1, -1)])


def _lengths(panel: Panel, count: int, series: int, form: str, zero: float) -> Floats:
    """Each bar's signed length as a fraction of the axis, by category and series."""
    dice, random = panel.dice, panel.dice.arrays
    lengths = random.uniform(0.03, 1, (count, series)) ** dice.one_of(0.3, 1, 1, 2, 3.5)
    if form == "bins":
        bell = np.exp(-(((np.linspace(0, 1, count) - dice.random()) / dice.uniform(0.2, 0.7)) ** 2))
        lengths = bell[:, None] * (0.7 + 0.3 * lengths)
        lengths = np.round(lengths * 9) / 9 + 1e-6 if dice.chance(0.4) else lengths
    elif dice.chance(0.25):
        lengths = np.sort(lengths, axis=0)[:: dice.one_of(1, -1)]
    if dice.chance(0.15):
        lengths[random.random(lengths.shape) < 0.12] = 1e-6
    if form == "stacked":
        totals = lengths.sum(axis=1, keepdims=True)
        if dice.chance(0.3):
            return np.asarray(lengths / totals * (1 - zero))
        lengths = lengths / totals.max()
    else:
        lengths = lengths / lengths.max()
    below = random.random((1, series) if form == "stacked" else lengths.shape) < zero
    return np.asarray(lengths * np.where(below, -zero, 1 - zero) * dice.uniform(0.7, 0.99))


def _arrange(
    panel: Panel, centres: list[float], lengths: Floats, form: str, zero: float, fills: list[Paint]
) -> list[Bar]:
    dice = panel.dice
    pitch = centres[1] - centres[0] if len(centres) > 1 else 0.6
    width = pitch * (dice.one_of(1, 1, 1, 0.94) if form == "bins" else dice.uniform(0.3, 0.92))
    apart = dice.one_of(1, 1, dice.uniform(0.7, 0.95))
    own = paints(dice, panel.look, len(centres)) if form == "plain" and dice.chance(0.22) else None
    if form == "grouped":
        width = max(width, 0.62 * pitch) / len(fills)
    bars = []
    for i, (centre, row) in enumerate(zip(centres, lengths, strict=True)):
        reached = {True: zero, False: zero}
        for j, length in enumerate(row):
            start, paint = reached[bool(length > 0)], own[i] if own else fills[j]
            if form == "grouped":
                middle = centre + (j - (len(row) - 1) / 2) * width
                bars.append(Bar(middle, width * apart, zero, zero + length, paint))
            else:
                bars.append(Bar(centre, width, start, start + length, paint))
                reached[bool(length > 0)] += length
    return [bar for bar in bars if abs(bar.end - bar.start) > 0.003]


def _paint(layout: Layout, bars: list[Bar], form: str) -> None:
    dice, scene = layout.panel.dice, layout.panel.scene
    effect = dice.weighted({"flat": 16, "shadow": 1, "solid": 0.0 if form == "bins" else 1.0})
    for bar in bars:
        box = layout.box(bar)
        if effect == "shadow":
            scene.fill(np.add(box.corners, (2.5, 0)), Paint(BLACK, alpha=0.25))
        if effect == "solid" and bar.paint.colour:
            depth = min(bar.width * layout.length * 0.3, 12) * np.array([1, -0.7])
            corners = np.array(box.corners)
            for (a, b), towards in ((corners[:2], WHITE), (corners[1:3], BLACK)):
                face = Paint(mix(bar.paint.colour, towards, 0.3), bar.paint.edge)
                scene.fill(np.array([a, b, b + depth, a + depth]), face)
        scene.fill(box.corners, bar.paint, "bar")


def _series_lines(layout: Layout, bars: list[Bar]) -> None:
    """The lines by which a spreadsheet joins each segment to its like in the next stack."""
    for paint in dict.fromkeys(bar.paint for bar in bars):
        for a, b in pairwise(bar for bar in bars if bar.paint == paint):
            ends = (
                layout.at(a.middle + a.width / 2, a.end),
                layout.at(b.middle - b.width / 2, b.end),
            )
            layout.panel.scene.stroke(ends, Stroke(layout.panel.look.ink, 0.8))


def _overlay_line(panel: Panel, centres: list[float], shares: Floats | None) -> Pen:
    dice = panel.dice
    pen = pens(dice, panel.look, 1, lines=True, markers=dice.chance(0.7))[0]
    heights = dice.arrays.uniform(0.2, 0.9, len(centres))
    if shares is not None:
        heights = np.cumsum(shares) / shares.sum() * dice.uniform(0.83, 1)
    draw_series(panel, panel.path(np.array(centres), heights), pen)
    return pen


def _print_values(layout: Layout, bars: list[Bar], stacked: bool) -> None:
    dice, look, scene = layout.panel.dice, layout.panel.look, layout.panel.scene
    font = resized(dice.one_of(look.font, look.strong), dice.uniform(0.75, 1.05))
    show, haloed = words.value_format(dice), dice.chance(0.3)
    place = "middle" if stacked else dice.weighted({"outside": 8, "inside": 1.5, "middle": 1})
    gap, may_turn = font.size * dice.uniform(0.25, 0.9), layout.upright and dice.chance(0.25)
    for bar in bars:
        text, box = show(bar.end - bar.start), layout.box(bar)
        turned = may_turn and box.width < 2.5 * font.size
        needed = font.size if layout.upright and not turned else text_width(text, font)
        fits = box.size(layout.upright) > needed + (0 if place == "middle" else 2 * gap)
        if stacked and not fits:
            continue
        inside = fits and place != "outside"
        way = (1 if bar.end > bar.start else -1) * (-1 if inside else 1)
        x, y = layout.at(bar.middle, bar.end)
        at = (x, y - way * gap) if layout.upright else (x + way * gap, y)
        level = layout.upright and not turned
        anchor = (0.5, float(way > 0)) if level else (float(way < 0), 0.5)
        if inside and place == "middle":
            at, anchor = box.centre, (0.5, 0.5)
        dark = inside and lightness(bar.paint.colour or WHITE) < 0.55
        ink = replace(font, colour=WHITE if dark else BLACK) if inside else font
        halo = (BLACK if dark else look.plot) if haloed else None
        scene.text(text, at, ink, "value_label", anchor, angle=90 * turned, halo=halo, if_free=True)
    if stacked and layout.upright and dice.chance(0.25):
        for middle in {bar.middle for bar in bars}:
            top = max(bar.end for bar in bars if bar.middle == middle)
            x, y = layout.at(middle, top)
            scene.text(show(top), (x, y - gap), font, "value_label", (0.5, 1), if_free=True)


def _error_bars(layout: Layout, bars: list[Bar]) -> None:
    """Error bars, with the stars, brackets and sample points that papers add to them."""
    dice, look, scene = layout.panel.dice, layout.panel.look, layout.panel.scene
    stroke = Stroke(look.ink, dice.spread(0.7, 2.8))
    both, cap, size = dice.chance(0.55), dice.one_of(0, 0.1, 0.2, 0.3), dice.spread(0.02, 0.3)
    starred, dotted = dice.one_of(0, 0.3, 0.8), dice.chance(0.1)
    for bar in bars:
        error = (bar.end - bar.start) * size * dice.uniform(0.3, 2)
        for end in [bar.end + error, bar.end - error][: 1 + both]:
            layout.whisker(bar.middle, bar.end, end, cap * bar.width, stroke)
        for _ in range(5 * dotted):
            at = layout.at(dice.gauss(bar.middle, bar.width / 6), dice.gauss(bar.end, 2 * error))
            scene.marker(at, Marker("o", 4, Paint(look.ink)))
        if dice.chance(starred):
            sign = dice.one_of("*", "*", "**", "***", "#", "a", "b", "ab", "ns", "†")
            at = layout.at(bar.middle, bar.end + error + 0.04)
            scene.text(sign, at, look.font, "other", if_free=True)
    for i in range(dice.one_of(0, 0, 0, 1, 2, 3) if len(bars) > 1 else 0):
        a, b = (bar.middle for bar in dice.sample(bars, 2))
        level = max(bar.end for bar in bars) * (1 + size) + 0.05 + 0.07 * i
        foot = level - dice.one_of(0, 0.02, 0.04, 0.12)
        corners = [(a, foot), (a, level), (b, level), (b, foot)]
        scene.stroke([layout.at(*corner) for corner in corners], stroke)
        sign = dice.one_of("*", "**", "***", "NS", f"p = {dice.random() / 20:.3f}")
        scene.text(sign, layout.at((a + b) / 2, level + 0.03), look.font, "other", if_free=True)
