"""What lies around a chart: titles, sources, logos, frames, and the furniture of screens."""

from dataclasses import replace

import numpy as np

from training.generator import words
from training.generator.dice import Dice
from training.generator.look import (
    WHITE,
    Look,
    Marker,
    Paint,
    Stroke,
    any_colour,
    font_family,
    font_files,
    grey,
    lettering_on,
    lightness,
    mix,
    resized,
)
from training.generator.ornaments import (
    box_last_text,
    closed,
    drop_shadow,
    logo,
    pictogram,
    rounded,
)
from training.generator.panel import Panel
from training.generator.scene import Scene
from training.generator.tables import draw_table
from unchart_pipeline.geometry import Box


def draw_title(dice: Dice, look: Look, scene: Scene, middle: float) -> None:
    around, font = scene.bounds, resized(look.strong, dice.uniform(0.95, 1.55))
    editorial = look.manner == "editorial"
    if dice.chance(0.08):  # a quiet, slanted title
        slanted = font_files()[font_family(dice)].get((False, True), font.path)
        font = replace(font, path=slanted, colour=mix(look.ink, look.paper, dice.uniform(0, 0.45)))
    elif look.manner != "engraved" and dice.chance(0.15):
        font = replace(font, colour=mix(any_colour(dice), look.ink, 0.3))
    x, side = (around.left, 0.0) if dice.chance(0.85 if editorial else 0.2) else (middle, 0.5)
    bottom = around.top - look.em * dice.uniform(0.6, 2)
    if dice.chance(0.55 if editorial else 0.12):
        subtitle = words.wrapped(words.phrase(dice, 3, 12), 2 * around.width / look.em)
        quiet = replace(look.font, colour=mix(look.ink, look.paper, dice.one_of(0, 0.3)))
        scene.text(subtitle, (x, bottom), quiet, "other", (side, 1))
        bottom, font = scene.last_text.top - look.em * dice.uniform(0.6, 1.2), resized(font, 1.2)
    number = dice.one_of("", "", "", "", f"Figure {dice.randint(1, 12)}.{dice.randint(1, 9)}: ")
    fold = dice.uniform(1.1, 1.9) * around.width / font.size
    text = words.wrapped(number + words.title(dice), fold)
    if look.manner != "engraved" and dice.chance(0.07):  # on a banner
        colour, bottom = any_colour(dice), bottom - 0.4 * look.em
        scene.text(text, (x, bottom), lettering_on(colour, font), "title", (side, 1))
        banner = Box.union([scene.last_text, around.with_span(1, bottom, bottom)])
        scene.fill(banner.grown(0.5 * look.em).corners, Paint(colour), "decoration")
        return
    scene.text(text, (x, bottom), font, "title", (side, 1))
    if look.manner == "illustrated" and dice.chance(0.15):
        box_last_text(dice, look, scene)


def draw_surroundings(dice: Dice, look: Look, scene: Scene) -> None:
    around, em, editorial = scene.bounds, look.em, look.manner == "editorial"
    small, modern = resized(look.font, dice.uniform(0.7, 1)), look.manner != "engraved"
    if dice.chance(0.035):
        _inset_table(dice, look, scene)
    if modern and dice.chance(0.05):
        _buttons(dice, look, scene)
    for _ in range(dice.one_of(1, 1, 2) if dice.chance(0.6 if editorial else 0.17) else 0):
        text = dice.one_of("Source: ", "Note: ", "* ", "Figure 2. ", "") + words.phrase(dice, 2, 22)
        at = (around.left, scene.bounds.bottom + em * dice.uniform(0.7, 2.5))
        scene.text(words.wrapped(text, 1.9 * around.width / small.size), at, small, "other", (0, 0))
    if dice.chance(0.04):
        _running_text(dice, look, scene)
    if modern and dice.chance(0.3 if editorial else 0.07):
        side = dice.one_of(0, 1, 1)
        logo(dice, look, scene, (around.span(0)[side], scene.bounds.bottom + em * 0.6), side)
    if modern and dice.chance(0.08):
        _credits(dice, look, scene)
    if dice.chance(0.06):
        letter = dice.one_of("A", "B", "C", "a", "b)", "(c)", "D")
        scene.text(letter, around[:2], resized(look.strong, 1.5), "other", (1, 1), if_free=True)
    if modern and dice.chance(0.25 if editorial else 0.04):
        _rules(dice, look, scene)
    if dice.chance({"engraved": 0.45, "illustrated": 0.3}.get(look.manner, 0.1)):
        _frame(dice, look, scene)
    elif modern and lightness(look.paper) > 0.9 and dice.chance(0.045):
        dice.one_of(_spreadsheet, _window)(dice, look, scene)


def _inset_table(dice: Dice, look: Look, scene: Scene) -> None:
    table, around = Scene(scene.leading), scene.bounds
    small = replace(look, font=resized(look.font, 0.8), strong=resized(look.strong, 0.8))
    draw_table(Panel(dice, small, table, around.width, look.em * dice.uniform(4, 9)), most=3)
    box = table.bounds
    table.note("decoration", closed(np.array(box.corners)))
    at = dice.one_of(
        (around.right + look.em, around.top + look.em),
        (around.left - box.width - look.em, around.top + look.em),
        (around.centre[0] - box.width / 2, around.bottom + look.em),
    )
    scene.add(table, at)


def _running_text(dice: Dice, look: Look, scene: Scene) -> None:
    """Part of the page's own text, cut out along with the figure."""
    around, font = scene.bounds.grown(look.em * 1.2), resized(look.font, dice.uniform(0.9, 1.2))
    for side in dice.one_of([0], [1], [0, 1]):
        text = words.wrapped(words.phrase(dice, 12, 40), 2 * around.width / font.size)
        scene.text(text, (around.left, around.span(1)[side]), font, "other", (0, 1 - side))


def _credits(dice: Dice, look: Look, scene: Scene) -> None:
    em, ends = look.em, scene.bounds.span(0)
    colour = dice.one_of(look.ink, mix(any_colour(dice), look.ink, 0.2))
    font = replace(resized(look.font, dice.uniform(0.7, 1)), colour=colour)
    for side in dice.sample([0, 1, 1], dice.randint(1, 3)):
        at = (ends[side], scene.bounds.bottom + em * dice.uniform(0.8, 2.5))
        scene.text(
            dice.one_of("© ", "", "") + words.phrase(dice, 1, 3), at, font, "other", (side, 0)
        )
        taken = scene.last_text
        beside = (taken.right + em if side else taken.left - em, taken.centre[1])
        scene.marker(beside, Marker(dice.one_of("o", "s", ">"), em, Paint(colour)), decoration=True)


def _buttons(dice: Dice, look: Look, scene: Scene) -> None:
    """A column of icons or a row of tabs, as pages put beside an interactive chart."""
    around, size = scene.bounds, look.em * dice.uniform(1.6, 3)
    if dice.chance(0.5):
        x = around.right + look.em * 1.5
        for y in around.top + size * 1.3 * np.arange(dice.randint(2, 6)):
            pictogram(dice, scene, Box(x, y, x + size, y + size))
        return
    x, colour, radius = around.left, any_colour(dice), dice.one_of(0, 4, 20)
    for name in words.names(dice, dice.randint(2, 4), 1):
        at = (x + look.em, around.top - 2 * look.em)
        scene.text(name, at, lettering_on(colour, look.font), "other", (0, 0.5))
        box = scene.last_text.grown(0.55 * look.em)
        scene.fill(rounded(box, radius), Paint(colour), "decoration")
        x = box.right


def _rules(dice: Dice, look: Look, scene: Scene) -> None:
    """A house's stripes over or under its figures."""
    around, paint = (
        scene.bounds.grown(look.em * 0.7),
        Paint(dice.one_of(look.ink, any_colour(dice))),
    )
    thick = dice.spread(1, 12)
    for y in dice.one_of(
        [around.top - thick], [around.bottom], [around.top - thick, around.bottom]
    ):
        right = dice.one_of(around.right, around.right, around.left + 3 * look.em)
        scene.fill(Box(around.left, y, right, y + thick).corners, paint, "decoration")


def _frame(dice: Dice, look: Look, scene: Scene) -> None:
    """A border, or a card that lies on a page of another colour."""
    box, card = scene.bounds.grown(look.em * dice.uniform(0.4, 1.5)), Scene()
    engraved = look.manner == "engraved"
    outline = rounded(box, 0 if engraved else dice.one_of(0, 0, dice.uniform(4, 16)))
    border = Stroke(mix(look.ink, look.paper, dice.random() * 0.8), dice.spread(0.7, 3))
    if not engraved and dice.chance(0.5):
        page = dice.one_of(WHITE, WHITE, mix(any_colour(dice), WHITE, dice.uniform(0.3, 0.9)))
        card.fill(box.grown(dice.uniform(8, 30)).corners, Paint(page))
    if not engraved and dice.chance(0.45):
        drop_shadow(dice, card, outline, dice.spread(3, 9))
    graded = None if engraved else dice.one_of(None, None, None, "along", "across")
    card.fill(outline, Paint(look.paper, None, graded, mix(look.paper, any_colour(dice), 0.3)))
    card.stroke(closed(outline), look.axis if engraved else border, "decoration")
    if engraved and dice.chance(0.3):
        outer = closed(np.array(box.grown(dice.uniform(3, 7)).corners))
        card.stroke(outer, replace(look.axis, width=dice.uniform(1, 4)), "decoration")
    scene.add(card, beneath=True)


def _spreadsheet(dice: Dice, look: Look, scene: Scene) -> None:
    """The chart afloat on a sheet, whose numbered rows are no axis."""
    chart, sheet = scene.bounds.grown(look.em), Scene()
    font = replace(resized(look.font, 0.85), colour=grey(0.15))
    wide, tall = font.size * dice.uniform(4, 7), font.size * 1.6
    left, top = chart.left - wide * dice.uniform(0.3, 2.5), chart.top - tall * dice.uniform(0.5, 4)
    xs = np.arange(left, chart.right + wide * dice.uniform(1, 2), wide)
    ys = np.arange(top, chart.bottom + tall * dice.uniform(1, 3), tall)
    heads = Box(left - 2.2 * font.size, top - tall, xs[-1], ys[-1])
    sheet.fill(heads.corners, Paint(mix(any_colour(dice), grey(0.9), dice.uniform(0.8, 1))))
    sheet.fill(Box(left, top, xs[-1], ys[-1]).corners, Paint(WHITE))
    rule, show = Stroke(grey(dice.uniform(0.7, 0.88)), 1), words.value_format(dice)
    for x, letter in zip(xs[:-1], words.CAPITALS, strict=False):
        sheet.stroke([(x, heads.top), (x, heads.bottom)], rule)
        sheet.text(letter, (x + wide / 2, top - tall / 2), font, "other")
    for row, y in enumerate(ys[:-1], 1):
        sheet.stroke([(heads.left, y), (heads.right, y)], rule)
        sheet.text(str(row), (left - 1.1 * font.size, y + tall / 2), font, "other")
        for x in xs[1:][xs[1:] < chart.left] if row < 9 else []:
            sheet.text(
                show(dice.random()), (x - 3, y + tall / 2), font, "other", (1, 0.5), if_free=True
            )
    sheet.fill(chart.corners, Paint(look.paper, Stroke(grey(0.55), 1)))
    scene.add(sheet, beneath=True)


def _window(dice: Dice, look: Look, scene: Scene) -> None:
    """A program's or a site's bar of menus over the chart."""
    around, colour = scene.bounds.grown(look.em), dice.one_of(grey(0.9), any_colour(dice))
    bar = around.with_span(1, around.top - look.em * dice.uniform(1.8, 3), around.top)
    scene.fill(bar.corners, Paint(colour), "decoration")
    scene.stroke(closed(np.array(around.corners)), Stroke(colour, 1.5), "decoration")
    font, x = lettering_on(colour, look.font), bar.left + look.em
    while x < bar.right - 14 * look.em:
        scene.text(words.phrase(dice, 1, 1), (x, bar.centre[1]), font, "other", (0, 0.5))
        x = scene.last_text.right + 1.5 * look.em
    for i in range(dice.one_of(0, 3)):
        dot = Marker("o", 0.8 * look.em, Paint(any_colour(dice)))
        scene.marker((bar.right - (i + 1) * 1.3 * look.em, bar.centre[1]), dot, decoration=True)
