"""Bars that make do without a value axis or share one: lists, divided bars and pyramids."""

from dataclasses import replace

import numpy as np

from training.generator import words
from training.generator.axes import draw_axes
from training.generator.bar_labels import name_segments, print_values
from training.generator.bars import paint_bars
from training.generator.legend import draw_legend
from training.generator.lettering import text_width
from training.generator.look import Paint, lettering_on, mix, paints, resized
from training.generator.ornaments import pictogram
from training.generator.panel import Bar, Layout, Panel, series_keys
from training.generator.ticks import Ticks, number_ticks
from training.generator.truth import Ties
from unchart_pipeline.geometry import Box


def draw_bar_list(panel: Panel) -> None:
    """Level bars with their names over, in or beside them, and often a track behind."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    place = dice.weighted({"over": 3, "inside": 2.5, "before": 3.5, "after": 1})
    series, count = (
        dice.one_of(1, 1, 1, 1, 2) if place in ("over", "before") else 1,
        dice.randint(2, 10),
    )
    thick = look.em * (dice.uniform(1.5, 2.6) if place == "inside" else dice.spread(0.5, 2.2))
    pitch = thick * series + look.em * (dice.uniform(0.2, 1.2) + 1.5 * (place == "over"))
    pitch = max(pitch, 1.3 * look.em * series)
    panel = replace(panel, height=pitch * count)
    layout, fills = Layout(panel, upright=False), paints(dice, look, max(count, series), 0.1)
    lengths = dice.arrays.uniform(0.1, 1, (count, series)) ** dice.one_of(0.5, 1, 2)
    lengths = np.sort(lengths, axis=0) if dice.chance(0.7) else lengths
    tracked, varied = place != "after" and dice.chance(0.35), series == 1 and dice.chance(0.3)
    lengths = lengths * 0.9 if tracked else lengths / lengths.max() * 0.97
    width, lift = thick / panel.height, -0.6 * look.em / panel.height * (place == "over")
    bars = [
        Bar((i + 0.5) / count + lift + ((series - 1) / 2 - j) * width, width, 0, length,
            fills[i if varied else j], Ties(series=j, category=i))
        for (i, j), length in np.ndenumerate(lengths)
    ]  # fmt: skip
    scene.note("plot", panel.plot.corners)
    track = Paint(mix(look.paper, dice.one_of(look.ink, fills[0].colour or look.ink), 0.12))
    for bar in bars if tracked else []:
        scene.fill(layout.box(replace(bar, start=bar.end, end=1)).corners, track, "decoration")
    paint_bars(layout, bars, may_round=not tracked)
    _name_rows(layout, bars[::series], place, series)
    if place == "before" and not tracked and dice.chance(0.7):
        print_values(layout, bars, stacked=False)
    else:
        show, column = words.value_format(dice), tracked or dice.chance(0.3)
        for bar in bars:
            box = layout.box(bar)
            end = max(box.right, panel.width if column else 0)
            beside = [
                t.lines[..., 0].max() for t in scene.texts if t.ties.category == bar.ties.category
            ]
            end = max(end, *beside) if place in ("inside", "after") else end
            at = (end + 0.5 * look.em, box.centre[1])
            scene.text(show(bar.end), at, look.strong, "value_label", (0, 0.5), ties=bar.ties)
    if dice.chance(0.15):
        x = scene.bounds.left - 0.5 * look.em
        for bar in bars[::series]:
            y, half = layout.box(bar).centre[1], min(pitch * 0.42, 1.4 * look.em)
            pictogram(dice, scene, Box(x - 2 * half, y - half, x, y + half))
    if dice.chance(0.2):
        draw_axes(panel, number_ticks(dice, panel.room(True), 0), Ticks(titled=False))
    if series > 1:
        draw_legend(panel, series_keys(fills[:series]), inside=0)


def _name_rows(layout: Layout, bars: list[Bar], place: str, series: int) -> None:
    dice, look, scene = layout.panel.dice, layout.panel.look, layout.panel.scene
    names = words.names(dice, len(bars), 3 if place == "inside" else 6)
    pitch = layout.length / len(bars)
    fold = 22 if place == "before" and pitch > 2.6 * look.em else 60
    names = [words.wrapped(name, fold) for name in names]
    flush = dice.chance(0.4) * max(text_width(name, look.font) for name in names)
    for bar, name in zip(bars, names, strict=True):
        box, font, gap = layout.box(bar), look.font, 0.5 * look.em
        at, anchor = (box.right + gap, box.centre[1]), (0.0, 0.5)
        if place == "over":
            at, anchor = (0, box.top - 0.45 * look.em), (0, 1)
        elif place == "before":
            at = (-gap - flush, box.top + box.height * series / 2)
            anchor = (float(not flush), 0.5)
        elif place == "inside" and text_width(name, font) + 2 * gap < box.width:
            at, font = (gap, box.centre[1]), lettering_on(bar.paint.colour, font)
        scene.text(name, at, font, "y_tick", anchor, ties=Ties(category=bar.ties.category))


def draw_divided_bars(panel: Panel) -> None:
    """One to three bars, each divided into named parts."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    upright, count = dice.chance(0.45), dice.one_of(1, 1, 1, 2, 3)
    thick = look.em * (dice.uniform(4, 9) if upright else dice.uniform(1.8, 5))
    across = thick * count * 1.35
    panel = replace(panel, width=across) if upright else replace(panel, height=across)
    layout, fills = Layout(panel, upright), paints(dice, look, dice.randint(2, 7), 0.2)
    bars = []
    for i in range(count):
        shares = dice.arrays.uniform(0.15, 1, len(fills)) ** dice.one_of(1, 2)
        edges = np.cumsum([0, *shares / shares.sum()])
        bars += [
            Bar((i + 0.5) / count, thick / across, edges[j], edges[j + 1], fill, Ties(None, j, i))
            for j, fill in enumerate(fills)
        ]
    scene.note("plot", panel.plot.corners)
    paint_bars(layout, bars)
    naming = dice.weighted({"inside": 3 * (thick > 3 * look.em), "beside": 4, "legend": 3})
    if naming == "inside":
        _label_parts(layout, bars)
    else:
        print_values(layout, bars, stacked=True)
    if naming == "beside":
        name_segments(layout, bars, dice.one_of(1, -1))
    for i, name in enumerate(words.names(dice, count) if count > 1 or dice.chance(0.4) else []):
        (x, y), ties, text = (
            layout.at((i + 0.5) / count, 0),
            Ties(category=i),
            words.wrapped(name, 12),
        )
        if upright:
            scene.text(text, (x, y + 0.6 * look.em), look.strong, "x_tick", (0.5, 0), ties=ties)
        else:
            scene.text(text, (x - 0.6 * look.em, y), look.strong, "y_tick", (1, 0.5), ties=ties)
    if naming == "legend":
        draw_legend(panel, series_keys(fills), inside=0)


def _label_parts(layout: Layout, bars: list[Bar]) -> None:
    """A part's name with its value under or over it, inside where they fit."""
    dice, look, scene = layout.panel.dice, layout.panel.look, layout.panel.scene
    names = words.names(dice, len({bar.ties.series for bar in bars}), 2)
    shape, way = dice.one_of("{1:.0%}", "{1:.1%}", "{0} ({1:.0%})", "{0}"), dice.one_of(1, -1)
    large, outside = resized(look.strong, dice.uniform(1, 1.4)), []
    for bar in bars:
        box, share, name = layout.box(bar), bar.end - bar.start, names[bar.ties.series or 0]
        value, (x, y) = shape.format(round(share * 2600), share), box.centre
        strong, plain = (lettering_on(bar.paint.colour, font) for font in (large, look.font))
        if box.height > 2.7 * look.em and text_width(name, plain) < box.width:
            at, ties = (x, y - way * 0.65 * look.em), Ties(series=bar.ties.series)
            scene.text(name, at, plain, "series_label", ties=ties)
            y += way * 0.65 * look.em
        elif bar.middle == bars[-1].middle:
            outside.append(bar)
        if box.height > large.size and text_width(value, large) < box.width:
            scene.text(value, (x, y), strong, "value_label", ties=bar.ties, if_free=True)
    name_segments(layout, outside)


def draw_pyramid(panel: Panel) -> None:
    """Two series back to back, with their categories at one side or between them."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    count = max(4, min(dice.one_of(6, 9, 17, 21), int(panel.height / max(0.8 * look.em, 9))))
    centres, step = [(i + 0.5) / count for i in range(count)], 5 if count > 10 else 10
    names = [f"{i * step}-{(i + 1) * step - 1}" for i in range(count)]
    names = names if count > 9 or dice.chance(0.6) else words.names(dice, count, 2)
    font = resized(look.font, min(1, panel.height / count / look.em))
    gutter = (max(text_width(name, font) for name in names) + look.em) / panel.width / 2
    gutter *= gutter < 0.15 and dice.chance(0.5)
    layout, fills = Layout(panel, upright=False), paints(dice, look, 2, 0.5)
    rows = paints(dice, look, dice.randint(3, 6)) if dice.chance(0.15) else None
    profile = np.linspace(1, dice.uniform(0.02, 0.6), count) ** dice.uniform(0.4, 1.5)
    profile *= np.exp(np.cumsum(dice.arrays.normal(0, dice.one_of(0.08, 0.25), count)))
    lengths = profile[:, None] * dice.arrays.uniform(dice.one_of(0.9, 0.5), 1, (count, 2))
    lengths *= (0.5 - gutter) * dice.uniform(0.75, 0.98) / lengths.max()
    width, bars = dice.one_of(1, 0.9, 0.75) / count, []
    for (i, j), length in np.ndenumerate(lengths):
        way, paint = 2 * j - 1, rows[i % len(rows)] if rows else fills[j]
        foot = 0.5 + way * gutter
        bars.append(Bar(centres[i], width, foot, foot + way * length, paint, Ties(None, j, i)))
    scene.note("plot", panel.plot.corners)
    paint_bars(layout, bars)
    steps = np.linspace(
        0, 0.5 - gutter, max(2, min(dice.randint(3, 6), int(panel.room(True) / 2.4)))
    )
    unit = words.round_step(dice)
    show = words.number_format(dice, unit)
    labels = {0.5 + w * (gutter + s): show(i * unit) for w in (-1, 1) for i, s in enumerate(steps)}
    x = Ticks(tuple(sorted(labels.items())), tuple(labels), numeric=True)
    y = Ticks(titled=False) if gutter else Ticks(tuple(zip(centres, names, strict=True)))
    for i, name in enumerate(names if gutter else []):
        scene.text(name, panel.at(0.5, centres[i]), font, "y_tick", ties=Ties(category=i))
    if count < 12 and dice.chance(0.3):
        print_values(layout, bars, stacked=False)
    draw_axes(panel, x, y)
    if rows or dice.chance(0.55):
        top, off = dice.one_of(scene.bounds.top - look.em, look.em), dice.uniform(0.2, 0.42)
        for j, name in enumerate(words.names(dice, 2, 1)):
            at = (panel.width * (0.5 + (2 * j - 1) * off), top)
            scene.text(name, at, look.strong, "series_label", ties=Ties(series=j), if_free=True)
    else:
        draw_legend(panel, series_keys(fills))
