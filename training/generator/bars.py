"""Bar charts on axes: plain, grouped, stacked, diverging, floating, overlaid and binned."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from training.generator import words
from training.generator.axes import draw_axes
from training.generator.bar_labels import (
    error_bars,
    name_segments,
    name_upright_bars,
    name_within_segments,
    print_values,
)
from training.generator.ground import draw_grid, draw_ground
from training.generator.legend import draw_data_table, draw_legend, fits_data_table
from training.generator.lines import draw_series, print_point_values
from training.generator.look import BLACK, WHITE, Paint, Pen, Stroke, any_colour, mix, paints, pens
from training.generator.notes import callout, draw_remarks
from training.generator.ornaments import rounded
from training.generator.panel import Bar, Layout, Panel, category_keys, series_keys
from training.generator.scene import look_of
from training.generator.solids import SOLIDS, paint_solid
from training.generator.ticks import (
    Ticks,
    category_ticks,
    edge_ticks,
    number_ticks,
    percent_ticks,
    year_ticks,
)
from training.generator.truth import Ties
from unchart_pipeline.geometry import Floats, Point

FORMS = {
    "plain": 5.0, "grouped": 5, "stacked": 4, "bins": 5.5, "diverging": 1, "waterfall": 0.6,
    "floating": 0.4, "overlaid": 1.2, "overlaid bins": 0.9, "spikes": 1,
}  # fmt: skip
SERIES = {
    "grouped": (2, 2, 2, 3, 3, 4, 5, 7), "stacked": (2, 2, 3, 3, 4, 5, 7, 10),
    "diverging": (2, 4, 4, 5, 5, 6), "overlaid": (2, 2, 3), "overlaid bins": (2,),
}  # fmt: skip
UPRIGHT = {"diverging": 0.15, "floating": 0.4, "bins": 0.96, "overlaid bins": 1, "spikes": 1}
THINNEST = 0.6  # pixels; a shorter bar is left out, since no ink would show it


def draw_bars(panel: Panel, pareto: bool = False) -> None:
    dice = panel.dice
    form = "plain" if pareto else dice.weighted(FORMS)
    binned, piled = form.endswith("bins"), form in ("stacked", "diverging")
    upright = UPRIGHT.get(form, 0.66)
    layout = Layout(panel, pareto or dice.chance(upright))
    if not layout.upright and not panel.facet and panel.look.em < 15 and dice.chance(0.3):
        panel = replace(panel, height=min(panel.height * 1.6, 560))  # a long list
        layout = Layout(panel, upright=False)
    series = dice.choice(SERIES.get(form, (1,)))
    centres, categories = _categories(layout, form, series, least=4 if pareto else 1)
    negative = 0.14 if form in ("plain", "grouped", "stacked") and not pareto else 0
    room = panel.room(not layout.upright)
    values = number_ticks(dice, room, negative, mirrored=form == "diverging")
    unscaled = not pareto and not binned and len(centres) < 20 and dice.chance(0.1)
    tabled = layout.upright and not binned and dice.chance(0.09)
    tabled = tabled and fits_data_table(panel, len(centres), series)
    categories = replace(categories, titled=False, groups=()) if tabled else categories
    standing = form == "plain" and layout.upright and not (pareto or tabled or values.zero)
    standing = standing and panel.width / len(centres) > 1.3 * panel.look.em and dice.chance(0.1)
    names = [name for _, name in categories.labels]
    categories = Ticks(titled=False) if standing else categories
    x, y = layout.ordered(categories, Ticks(zero=values.zero) if unscaled else values)
    fills = paints(dice, panel.look, series, 0.7 if binned else 0.3)
    if series > 7 and dice.chance(0.15):  # a palette that has run out, and starts again
        fills = [fills[i % 6] for i in range(series)]
    if form == "overlaid bins":
        fills[1] = replace(fills[1], alpha=dice.uniform(0.4, 0.7))
        fills[0] = replace(fills[0], alpha=dice.one_of(1, fills[1].alpha))
    elif form == "spikes":
        pale = mix(panel.look.plot, panel.look.ink, dice.uniform(0.15, 0.4))
        fills = [Paint(dice.one_of(panel.look.ink, any_colour(dice), pale))]
    elif binned and dice.chance(0.5):  # as statisticians draw them: hollow, or all one blot
        heavy = Stroke(panel.look.ink, dice.uniform(1.5, 5))
        hollow = Paint(dice.one_of(panel.look.plot, WHITE), dice.one_of(panel.look.axis, heavy))
        fills = [hollow if dice.chance(0.4) else replace(fills[0], edge=None)]
    own = (
        _own_paints(panel, len(centres), fills[0]) if form in ("plain", "bins", "spikes") else None
    )
    solid = (
        not binned and form != "spikes" and len(centres) < 14 and panel.look.manner != "engraved"
    )
    depth = _depth(layout, centres, series, form) if solid and dice.chance(0.17) else None
    lengths = _lengths(panel, len(centres), series, form, values.zero)
    if pareto:
        lengths = -np.sort(-(lengths ** dice.uniform(1, 2.5)), axis=0) * dice.uniform(0.3, 1)
    bars = _arrange(panel.in_step(5), centres, lengths, form, values.zero, fills)
    bars = [replace(b, paint=own[b.ties.category or 0]) for b in bars] if own else bars
    shown = [bar for bar in bars if abs(bar.end - bar.start) * layout.reach > THINNEST]
    if depth:
        back = dice.one_of(0, dice.uniform(0.2, 0.8))
        layout = replace(layout, offset=(back * depth[0], back * depth[1]))
    draw_ground(panel, x, y, depth and (depth[0] * (1 + 2 * back), depth[1] * (1 + 2 * back)))
    panel = panel.in_step(6)
    dice, layout = panel.dice, replace(layout, panel=panel)
    paint_bars(layout, shown, depth, may_round=not piled and not binned)
    if not depth and dice.chance(0.15):  # a second axis's grid, or one drawn over the data
        draw_grid(panel, x, y)
    if dice.chance({"stacked": 0.1, "waterfall": 0.7}.get(form, 0)):
        _connectors(layout, shown)
    styles: list[Paint | Pen] = [*fills]
    right = None
    if pareto or (layout.upright and not binned and not depth and dice.chance(0.12)):
        styles.append(_overlay_line(panel, centres, lengths[:, 0] if pareto else None, series))
        right = number_ticks(dice, panel.room(False), 0) if dice.chance(0.8) else None
        right = percent_ticks(dice) if pareto and right and dice.chance(0.8) else right
    if form == "bins" and dice.chance(0.5):
        _fitted_curve(layout, centres, lengths[:, 0])
    if standing:
        name_upright_bars(layout, shown, names)
    within = piled and len(centres) < 4 and not (tabled or panel.facet) and dice.chance(0.3)
    if within:
        name_within_segments(layout, shown)
    elif unscaled or (len(centres) < 30 and dice.chance(0.36)):
        erring = form == "plain" and len(bars) < 25 and not depth and dice.chance(0.12)
        print_values(layout, error_bars(layout, shown) if erring else bars, piled)
    elif form in ("plain", "grouped") and len(bars) < 40 and not pareto and dice.chance(0.3):
        error_bars(layout, shown)
    elif shown and dice.chance(0.06):
        bar = dice.choice(shown)
        callout(panel, layout.at(bar.middle, bar.end), words.phrase(dice, 1, 3), "other")
    named = piled and not (right or tabled or panel.facet or within)
    if named := named and dice.chance(0.7 if unscaled else 0.16):
        name_segments(layout, shown, dice.one_of(1, -1) if unscaled and layout.upright else 1)
    draw_axes(panel, x, y, right, open_fronted=bool(depth))
    if tabled:
        draw_data_table(panel, series_keys(styles), centres)
    draw_remarks(panel)
    if own and 1 < len(set(own)) == len(own) < 9 and dice.chance(0.2):
        draw_legend(panel, category_keys(own))
    elif not (named or within or tabled or own) and dice.chance(0.94 if len(styles) > 1 else 0.1):
        draw_legend(panel, series_keys(styles)[:: dice.one_of(1, 1, -1)])


def _categories(layout: Layout, form: str, series: int, least: int) -> tuple[list[float], Ticks]:
    dice, binned = layout.panel.dice, form.endswith("bins")
    centres = layout.centres(series if form == "grouped" else 1)
    if form in ("plain", "stacked") and dice.chance(0.1):  # so few that each is a slab
        count = dice.one_of(1, 2, 2, 2, 3, 3)
        centres = [(i + 0.5) / count for i in range(count)]
    crowded = (
        layout.upright and form in ("plain", "stacked", "grouped", "spikes") and dice.chance(0.2)
    )
    if crowded or (binned and dice.chance(0.55)):
        most = layout.length / (3 * series + 2 if form == "grouped" else 3.5)
        count = max(round(dice.uniform(0.15, 1) * min(most, 110 / series**0.5)), 6)
        pad = dice.one_of(0, dice.uniform(0, 0.06)) * count
        centres = [(i + 0.5 + pad) / (count + 2 * pad) for i in range(count)]
    elif len(centres) < max(least, 4 if binned or form == "waterfall" else 1):
        centres = [(i + 0.5) / 6 for i in range(6)]
    if (binned or form == "spikes") and dice.chance(0.8):
        if len(centres) < 25 and layout.upright and dice.chance(0.4):
            return centres, edge_ticks(dice, centres)
        return centres, number_ticks(dice, layout.panel.room(layout.upright), 0)
    if crowded and dice.chance(0.3):
        return centres, year_ticks(dice, centres)
    return centres, category_ticks(dice, centres, 3 if layout.upright else dice.one_of(3, 8))


def _own_paints(panel: Panel, count: int, usual: Paint) -> list[Paint] | None:
    """Fills for one series whose bars differ: each its own, or a few that stand out."""
    dice = panel.dice
    if count < 16 and dice.chance(0.22):
        return paints(dice, panel.look, count)
    if dice.chance(0.12):
        odd, first = paints(dice, panel.look, 1)[0], dice.randrange(count)
        last = dice.one_of(first, count)
        return [odd if first <= i <= last else usual for i in range(count)]
    return None


def _depth(layout: Layout, centres: list[float], series: int, form: str) -> Point:
    dice = layout.panel.dice
    width = layout.length / len(centres) / (series if form == "grouped" else 1)
    deep = min(width * dice.uniform(0.1, 0.45), dice.one_of(20, 55)) + 2
    return deep, -deep * dice.uniform(0.4, 0.9)


def _lengths(panel: Panel, count: int, series: int, form: str, zero: float) -> Floats:
    """Each bar's signed length as a fraction of the axis, by category and series."""
    dice, random = panel.dice, panel.dice.arrays
    lengths = random.uniform(0.03, 1, (count, series)) ** dice.one_of(0.3, 1, 1, 2, 3.5)
    along = np.linspace(0, 1, count)[:, None]
    if form.endswith("bins") or form == "spikes":
        off = np.abs(along - random.random(series) * dice.one_of(1, 1, 0.2))
        bell = np.exp(-((off / dice.spread(0.1, 0.6)) ** dice.one_of(1, 2, 2)))
        lengths = bell * (0.7 + 0.3 * lengths)
        most = dice.one_of(6, 12, 40, 150, 250)
        lengths = np.asarray(random.poisson(lengths * most + dice.one_of(0, 0.5)) + 1e-6, float)
    elif count > 14 or dice.chance(0.15):  # series that keep their size and drift
        drift = np.exp(np.cumsum(random.normal(0.02, dice.spread(0.03, 0.25), (count, series)), 0))
        lengths = drift * random.uniform(0.1, 1, series) ** 2
    elif dice.chance(0.15):  # one giant, and a tail of hairlines
        lengths = (0.6 + lengths) / (1 + along * count) ** dice.uniform(1.3, 3) + 0.004
        lengths = lengths[:: dice.one_of(1, -1)]
    elif dice.chance(0.3):
        lengths = np.sort(lengths, axis=0)[:: dice.one_of(1, -1)]
    if dice.chance(0.15) and count * series > 2:
        lengths[random.random(lengths.shape) < 0.12] = lengths.max() * dice.one_of(1e-6, 0.008)
    if form == "diverging":
        shares = lengths / lengths.sum(axis=1, keepdims=True)
        signs = np.where(np.arange(series) < series // 2, -1, 1)
        longest = max(
            shares[:, signs < 0].sum(axis=1).max(), shares[:, signs > 0].sum(axis=1).max()
        )
        return np.asarray(shares * signs / longest * dice.uniform(0.38, 0.49))
    if form == "stacked":
        totals = lengths.sum(axis=1, keepdims=True)
        if dice.chance(0.3):
            return np.asarray(lengths / totals * (1 - zero))
        lengths = lengths / totals.max()
    else:
        lengths = lengths / lengths.max()
    if form == "overlaid" and series > 2:
        lengths = -np.sort(-lengths, axis=1)
    below = random.random((1, series) if form == "stacked" else lengths.shape) < zero
    return np.asarray(lengths * np.where(below, -zero, 1 - zero) * dice.uniform(0.7, 0.99))


def _arrange(
    panel: Panel, centres: list[float], lengths: Floats, form: str, zero: float, fills: list[Paint]
) -> list[Bar]:
    dice = panel.dice
    pitch = centres[1] - centres[0] if len(centres) > 1 else 0.6
    width = pitch * dice.one_of(dice.uniform(0.15, 0.95), dice.uniform(0.55, 0.9))
    width = (
        pitch * dice.one_of(1, 0.97, 0.9)
        if dice.chance(0.06 + 0.25 * (len(centres) < 4))
        else width
    )
    if form.endswith("bins"):
        width = pitch * dice.one_of(1, 1, 1, 0.94, dice.uniform(0.3, 0.9))
    elif form == "spikes":
        width = min(dice.uniform(1.6, 4) / panel.width, pitch / 2)
    apart, narrowing = dice.one_of(1, 1, dice.uniform(0.7, 0.95)), dice.one_of(1, 0.35, 0.45, 0.6)
    if form == "grouped":
        width = max(width, 0.55 * pitch) / len(fills)
    if form == "waterfall":
        return _waterfall(panel, centres, max(width, pitch / 2))
    if form == "stacked" and len(centres) > 3 and dice.chance(0.12):  # stacks in clusters
        size, shift = dice.one_of(2, 2, 3), min(0.3 * pitch, pitch - 0.6 * width)
        centres = [c + shift * ((size - 1) / 2 - i % size) for i, c in enumerate(centres)]
        width = min(width, pitch - shift)
    straddled = form == "diverging" and len(fills) % 2 and dice.chance(0.7)
    bars = []
    for i, (centre, row) in enumerate(zip(centres, lengths, strict=True)):
        reached = zero
        if form == "diverging":
            reached += row[row < 0].sum() - straddled * row[len(row) // 2] / 2
            reached, row = max(reached, 0.005), np.abs(row)
        sunk = zero
        for j, length in enumerate(row):
            bar = Bar(centre, width, zero, zero + length, fills[j], Ties(series=j, category=i))
            if form == "grouped":
                middle = centre + (j - (len(row) - 1) / 2) * width
                bar = replace(bar, middle=middle, width=width * apart)
            elif form == "overlaid":
                shift = (narrowing == 1) * (j - (len(row) - 1) / 2) * 0.2 * pitch
                own = 0.5 * pitch if narrowing == 1 else max(width, 0.6 * pitch) * narrowing**j
                bar = replace(bar, middle=centre + shift, width=own)
            elif form == "floating":
                bar = replace(bar, start=length * dice.arrays.uniform(0.1, 0.85))
            elif form != "overlaid bins" and length > 0:
                bar, reached = replace(bar, start=reached, end=reached + length), reached + length
            elif length < 0:
                bar, sunk = replace(bar, start=sunk, end=sunk + length), sunk + length
            bars.append(bar)
    return bars


def _waterfall(panel: Panel, centres: list[float], width: float) -> list[Bar]:
    dice = panel.dice
    total, rise, fall = paints(dice, panel.look, 3)
    walk = np.cumsum(dice.arrays.normal(dice.gauss(0, 0.5), 1, len(centres) - 1))
    low = dice.uniform(0.1, 0.6)
    levels = low + (walk - walk.min()) / np.ptp(walk) * (0.93 - low)
    steps = [(0.0, levels[0]), *pairwise(levels), (0.0, levels[-1])]
    return [
        Bar(centre, width, a, b, total if not a else rise if b > a else fall, Ties(None, 0, i))
        for i, (centre, (a, b)) in enumerate(zip(centres, steps, strict=True))
    ]


def paint_bars(
    layout: Layout, bars: list[Bar], depth: Point | None = None, may_round: bool = False
) -> None:
    dice, scene = layout.panel.dice, layout.panel.scene
    shadowed = not depth and dice.chance(0.2 if layout.panel.look.manner == "illustrated" else 0.03)
    offset, blur = dice.uniform(2, 5), dice.one_of(0, dice.uniform(0.8, 2))
    radius = dice.one_of(2, 4, 30) if may_round and not depth and dice.chance(0.06) else 0
    for box in map(layout.box, bars) if shadowed and len(bars) < 60 else []:
        cast = box._replace(left=box.left + offset, right=box.right + offset)
        cast = cast._replace(top=min(box.top + offset, box.bottom))
        scene.fill(cast.corners, Paint(BLACK, alpha=0.35, blur=blur))
        seen = cast._replace(left=max(box.right, cast.left))
        scene.note("decoration", [*seen.corners, seen.corners[0]])
    solid = dice.weighted(SOLIDS)
    solid = "block" if solid == "pyramid" and not may_round else solid
    shades = dice.uniform(-0.3, 0.4), dice.uniform(0.15, 0.55)
    if depth:  # from the bottom left, so that each hides the faces that it stands against
        bars = sorted(bars, key=lambda bar: (bar.middle, bar.start + bar.end))
    for bar in bars:
        box = layout.box(bar)
        thin = min(box.width, box.height) < 3
        edged = bar.paint.edge and not (thin and bar.paint.edge.colour == layout.panel.look.plot)
        paint = bar.paint if edged else replace(bar.paint, edge=None)
        if depth:
            paint_solid(scene, solid, box, paint, depth, layout.upright, shades)
        else:
            scene.fill(rounded(box, radius), paint)
        scene.note("bar", box.corners, look_of(bar.paint), bar.ties)


def _connectors(layout: Layout, bars: list[Bar]) -> None:
    """The lines that join each bar's end to its like in the next category."""
    dice = layout.panel.dice
    stroke = Stroke(layout.panel.look.ink, dice.uniform(0.6, 1.4), dice.one_of((), (), (3, 2)))
    series = {bar.ties.series for bar in bars}
    for one in series:
        for a, b in pairwise(bar for bar in bars if bar.ties.series == one):
            start = layout.at(a.middle + a.width / 2, a.end)
            end = layout.at(b.middle - b.width / 2, b.end if len(series) > 1 else a.end)
            layout.panel.scene.stroke([start, end], stroke, "decoration")


def _overlay_line(panel: Panel, centres: list[float], shares: Floats | None, series: int) -> Pen:
    dice = panel.dice
    lined = shares is not None or dice.chance(0.8)
    pen = pens(dice, panel.look, 1, lined, markers=not lined or dice.chance(0.6))[0]
    walk = np.cumsum(dice.arrays.normal(0, 0.4 / len(centres) ** 0.5, len(centres)))
    heights = np.clip(0.6 + walk - walk.mean(), 0.05, 0.97)
    if shares is not None:
        heights = np.cumsum(shares) / shares.sum() * dice.uniform(0.83, 1)
    points = panel.path(np.array(centres), heights)
    draw_series(panel, points, pen, series)
    if len(points) < 14 and dice.chance(0.25):
        print_point_values(panel, points, series, panel.look.ink)
    return pen


def _fitted_curve(layout: Layout, centres: list[float], lengths: Floats) -> None:
    dice, along = layout.panel.dice, np.linspace(centres[0], centres[-1], 70)
    weights = np.exp(-(((along[:, None] - centres) / dice.uniform(0.05, 0.11)) ** 2))
    path = layout.path(along, weights @ lengths / weights.sum(axis=1))
    stroke = pens(dice, layout.panel.look, 1, lines=True, markers=False)[0].stroke
    stroke = stroke or layout.panel.look.axis
    layout.panel.scene.stroke(path, replace(stroke, width=dice.spread(1, 4)), "decoration")
