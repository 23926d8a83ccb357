"""What is written or drawn on bars: values, the names of segments, and error bars."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from training.generator import words
from training.generator.lettering import text_width
from training.generator.look import (
    BLACK,
    WHITE,
    Marker,
    Paint,
    Stroke,
    for_values,
    lettering_on,
    tinted,
)
from training.generator.panel import Bar, Layout
from training.generator.truth import Ties


def print_values(layout: Layout, bars: list[Bar], stacked: bool) -> None:
    dice, look, scene = layout.panel.dice, layout.panel.look, layout.panel.scene
    font = for_values(dice, look)
    show, haloed, aside = words.value_format(dice), dice.chance(0.12), dice.chance(0.35)
    places = {"outside": 8, "inside": 1.8, "middle": 1, "foot": 0.4}
    place = "middle" if stacked else dice.weighted(places)
    gap, may_turn = font.size * dice.uniform(0.25, 0.9), layout.upright and dice.chance(0.25)
    for bar in bars:
        text, box = (
            show(abs(bar.end - bar.start) if stacked else bar.end - bar.start),
            layout.box(bar),
        )
        turned = may_turn and box.width < 2.5 * font.size
        level = layout.upright and not turned
        needed = font.size if level else text_width(text, font)
        fits = box.size(layout.upright) > needed + (0 if place == "middle" else 2 * gap)
        if stacked and not fits:
            if aside and level and box.height > 1:
                at = (box.right + 3, box.centre[1])
                scene.text(text, at, font, "value_label", (0, 0.5), ties=bar.ties, if_free=True)
            continue
        inside = fits and place != "outside"
        way = (1 if bar.end > bar.start else -1) * (-1 if inside and place != "foot" else 1)
        x, y = layout.at(bar.middle, bar.start if inside and place == "foot" else bar.end)
        at = (x, y - way * gap) if layout.upright else (x + way * gap, y)
        anchor = (0.5, float(way > 0)) if level else (float(way < 0), 0.5)
        if inside and place == "middle":
            at, anchor = box.centre, (0.5, 0.5)
        ink = lettering_on(bar.paint.colour, font) if inside else font
        hatched = inside and bar.paint.pattern and bar.paint.colour == look.plot
        halo = (BLACK if ink.colour == WHITE else look.plot) if haloed or hatched else None
        scene.text(
            text, at, ink, "value_label", anchor,
            ties=bar.ties, angle=90 * turned, halo=halo, if_free=True,
        )  # fmt: skip
    if stacked and dice.chance(0.25):
        _totals(layout, bars, gap, show)


def _totals(layout: Layout, bars: list[Bar], gap: float, show: Callable[[float], str]) -> None:
    """A stack's total has a category and no series."""
    font = layout.panel.look.strong
    for category in {bar.ties.category for bar in bars}:
        top = max((bar for bar in bars if bar.ties.category == category), key=lambda bar: bar.end)
        x, y = layout.at(top.middle, top.end)
        at, anchor = ((x, y - gap), (0.5, 1.0)) if layout.upright else ((x + gap, y), (0.0, 0.5))
        layout.panel.scene.text(
            show(top.end), at, font, "value_label", anchor,
            ties=Ties(category=category), if_free=True,
        )  # fmt: skip


def name_upright_bars(layout: Layout, bars: list[Bar], names: list[str]) -> None:
    """The categories' names run upwards in their bars, or over those that are too short."""
    look, scene, coloured = layout.panel.look, layout.panel.scene, layout.panel.dice.chance(0.5)
    for bar in bars:
        outer = tinted(look.strong, bar.paint.colour, look) if coloured else look.font
        box, name = layout.box(bar), names[bar.ties.category or 0].replace("\n", " ")
        inside = text_width(name, look.font) + look.em < box.height and box.width > look.em
        font = lettering_on(bar.paint.colour, look.font) if inside else outer
        at = (box.centre[0], (box.bottom if inside else box.top) - look.em / 2)
        ties = Ties(category=bar.ties.category)
        scene.text(name, at, font, "x_tick", (0, 0.5), ties=ties, angle=90)


def name_segments(layout: Layout, bars: list[Bar], way: int = 1) -> None:
    """The series' names, by the last stack, or with `way` -1 by the first."""
    dice, look, scene = layout.panel.dice, layout.panel.look, layout.panel.scene
    edge = max((way * bar.middle for bar in bars), default=0)
    outermost = [bar for bar in bars if way * bar.middle == edge]
    coloured, led = dice.chance(0.5), dice.chance(0.25)
    out = np.array((way, 0) if layout.upright else (0, -way))
    across, down = 0.5 - out / 2
    for bar, name in zip(outermost, words.names(dice, len(outermost), 2), strict=True):
        foot = np.array(layout.at(bar.middle + way * bar.width / 2, (bar.start + bar.end) / 2))
        font = tinted(look.font, bar.paint.colour, look) if coloured else look.font
        (x, y), ties = foot + out * look.em * (1.8 if led else 0.5), Ties(series=bar.ties.series)
        text = words.wrapped(name, 18 if layout.upright else 10)
        named = scene.text(
            text, (x, y), font, "series_label", (across, down), ties=ties, if_free=True
        )
        if named and led:
            scene.stroke(np.array([(x, y) - 4 * out, foot]), Stroke(look.ink, 0.8), "leader", ties)


def name_within_segments(layout: Layout, bars: list[Bar]) -> None:
    """Each series' name inside its segments, and perhaps the value under it."""
    dice, font, scene = layout.panel.dice, layout.panel.look.strong, layout.panel.scene
    names = words.names(dice, 1 + max((bar.ties.series or 0 for bar in bars), default=0), 2)
    show = words.value_format(dice) if dice.chance(0.6) else None
    for bar in bars:
        box, ink = layout.box(bar), lettering_on(bar.paint.colour, font)
        name, (x, y) = names[bar.ties.series or 0], box.centre
        if box.height > 3 * font.size and box.width > text_width(name, font) + 4:
            scene.text(
                name, (x, y), ink, "series_label", (0.5, 1), ties=Ties(None, bar.ties.series)
            )
            if show:
                value, at = show(abs(bar.end - bar.start)), (x, y + 0.5 * font.size)
                scene.text(value, at, ink, "value_label", (0.5, 0), ties=bar.ties)


def error_bars(layout: Layout, bars: list[Bar]) -> list[Bar]:
    """Error bars, with the stars, brackets and sample points that papers add to them. Gives the
    bars as far as their error bars reach."""
    dice, look, scene = layout.panel.dice, layout.panel.look, layout.panel.scene
    stroke = Stroke(look.ink, dice.spread(0.7, 2.8))
    both, cap, size = dice.chance(0.55), dice.one_of(0, 0.1, 0.2, 0.3), dice.spread(0.02, 0.3)
    size = dice.uniform(0.3, 0.6) if dice.chance(0.15) else size  # as long as a box's whiskers
    starred, dotted = dice.one_of(0, 0.3, 0.8), dice.chance(0.1)
    errors = [(bar.end - bar.start) * size * dice.uniform(0.3, 2) for bar in bars]
    counted = layout.upright and dice.chance(0.15) and dice.one_of("n={}", "n = {}", "({})", "N={}")
    for bar, error in zip(bars, errors, strict=True):
        if counted and (box := layout.box(bar)).width > 3 * look.em < box.height:
            ink, at = lettering_on(bar.paint.colour, look.font), (box.centre[0], box.bottom - 4)
            scene.text(counted.format(dice.randint(3, 40)), at, ink, "other", (0.5, 1))
        for end in [bar.end + error, bar.end - error][: 1 + both]:
            layout.whisker(bar.middle, (bar.end, end), cap * bar.width, stroke, bar.ties)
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
        scene.stroke([layout.at(*corner) for corner in corners], stroke, "decoration")
        sign = dice.one_of("*", "**", "***", "NS", f"p = {dice.random() / 20:.3f}")
        scene.text(sign, layout.at((a + b) / 2, level + 0.03), look.font, "other", if_free=True)
    return [replace(bar, end=bar.end + error) for bar, error in zip(bars, errors, strict=True)]
