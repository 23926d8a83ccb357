"""Line and area charts."""

from dataclasses import replace

import numpy as np
from scipy.interpolate import CubicSpline

from training.generator import words
from training.generator.dice import Dice
from training.generator.frame import Panel, draw_axes, draw_ground
from training.generator.legend import draw_legend
from training.generator.look import Paint, Pen, Stroke, paints, pens, resized
from training.generator.notes import callout, draw_remarks, guide_stroke
from training.generator.scene import look_of
from training.generator.ticks import Ticks, category_ticks, number_ticks
from unchart_pipeline.geometry import Floats


def draw_series(panel: Panel, points: Floats, pen: Pen, path: Floats | None = None) -> None:
    """Markers at the points, and a stroke along `path` or straight between them."""
    scene = panel.scene
    if pen.stroke:
        scene.stroke(points if path is None else path, pen.stroke)
        scene.note("line", points if path is None else path, look_of(pen))
    for x, y in points if pen.marker else []:
        if pen.marker:
            scene.marker((x, y), pen.marker)
            scene.note("marker", [(x, y)], look_of(pen))


def smoothed(points: Floats) -> Floats:
    steps = np.arange(len(points))
    return np.asarray(CubicSpline(steps, points, bc_type="natural")(np.linspace(0, steps[-1], 90)))


def name_line(panel: Panel, path: Floats, pen: Pen, name: str, place: str) -> None:
    """Write a line's name at its `end`, `beside` it or as a `callout`."""
    dice, font = panel.dice, panel.look.font
    if pen.stroke and dice.chance(0.4):
        font = replace(font, colour=pen.stroke.colour)
    x, y = path[int(len(path) * dice.uniform(0.25, 0.9))]
    name, gap = words.wrapped(name, 16), font.size * dice.uniform(0.4, 0.9)
    if place == "callout":
        callout(panel, (x, y), name, "series_label")
    elif place == "end":
        at = (path[-1][0] + gap, path[-1][1])
        panel.scene.text(name, at, font, "series_label", (0, 0.5), if_free=True)
    else:
        way, rising = dice.one_of(-1, 1), path[-1][1] < path[0][1]
        anchor = (float(rising == (way < 0)), float(way < 0))
        panel.scene.text(name, (x, y + way * gap), font, "series_label", anchor, if_free=True)


def _heights(dice: Dice, xs: Floats, shape: str) -> Floats:
    """One series' values, between 0 and 1."""
    noise = dice.arrays.normal(size=len(xs))
    peaks = [
        (dice.random(), dice.spread(0.015, 0.3), dice.random()) for _ in range(dice.randint(1, 4))
    ]
    values = {
        "walk": np.cumsum(noise + dice.gauss(0, 0.6)),
        "jagged": noise,
        "straight": xs * dice.one_of(1, -1),
        "bend": np.exp(xs * dice.uniform(-7, 4)) * dice.one_of(1, -1),
        "step": np.tanh((xs - dice.uniform(0.2, 0.8)) * dice.uniform(3, 14)) * dice.one_of(1, -1),
        "wave": np.sin(xs * dice.uniform(3, 25) + dice.uniform(0, 6)),
        "spectrum": 0.03 * noise + 0.1 * np.cos(3 * xs) + (dice.arrays.random(len(xs)) ** 14),
        "saturating": xs / (xs + dice.spread(0.01, 0.3)),
        "peaks": np.sum([h * np.exp(-(((xs - m) / w) ** 2)) for m, w, h in peaks], axis=0),
    }[shape]
    return np.asarray((values - values.min()) / (np.ptp(values) + 1e-9))


def _positions(panel: Panel, dense: bool) -> tuple[Ticks, Floats]:
    dice = panel.dice
    count = round(dice.spread(50, 260) if dense else dice.spread(2.3, min(40, panel.width / 11)))
    if not dense and dice.chance(0.45):
        xs = (np.arange(count) + 0.5) / count if dice.chance(0.7) else np.linspace(0, 1, count)
        return category_ticks(dice, list(xs), 1), xs
    ticks = number_ticks(dice, panel.room(True), years=dice.chance(0.35))
    xs = np.linspace(
        dice.one_of(0, dice.uniform(0, 0.15)), dice.one_of(1, dice.uniform(0.8, 1)), count
    )
    if not dense and dice.chance(0.3):
        xs = np.array(ticks.marks) if dice.chance(0.6) and len(ticks.marks) > 2 else xs**1.6
    return ticks, xs


def draw_lines(panel: Panel) -> None:
    dice = panel.dice
    count, dense = dice.one_of(1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6), dice.chance(0.33)
    x, xs = _positions(panel, dense)
    y = number_ticks(dice, panel.room(False))
    draw_ground(panel, x, y)
    styles = pens(dice, panel.look, count, lines=True, markers=not dense and dice.chance(0.62))
    shape = dice.weighted(
        {
            "walk": 5,
            "jagged": 0 if dense else 2,
            "straight": 1,
            "bend": 2,
            "step": 1,
            "wave": 1,
            "peaks": 1.5,
            "saturating": 1.5,
            "spectrum": 2 if dense and count < 3 else 0,
        }
    )
    curved = not dense and dice.chance(0.2)
    errors, printed = not dense and dice.chance(0.25), not dense and count < 3 and dice.chance(0.25)
    naming = dice.weighted({"legend": 7, "end": 1.3, "beside": 1.2, "callout": 1.2, "none": 0.5})
    naming = naming if count > 1 or dice.chance(0.2) else "none"
    shared, likeness = _heights(dice, xs, shape), dice.one_of(0, 0.6, 0.9, 0.95)
    fanned = dice.chance(0.2)
    for pen, name in zip(styles, words.names(dice, count), strict=True):
        span = dice.uniform(0.5, 0.92) if count == 1 else dice.uniform(0.15, 0.85)
        span *= dice.uniform(0, 0.15) if dice.chance(0.1) else 1
        low = dice.uniform(0, 0.97 - span) * dice.chance(0.85)
        if fanned:  # from one start, and so close for a stretch
            low, span = 0.03, dice.uniform(0.55, 0.92)
        own = likeness * shared + (1 - likeness) * _heights(dice, xs, shape)
        points = panel.path(xs, low + span * own)
        points = points[: dice.randint(len(xs) // 2 + 1, len(xs))] if dice.chance(0.1) else points
        path = smoothed(points) if curved else points

        if errors and pen.stroke:
            draw_errors(panel, points, dice.one_of(pen.stroke.colour, panel.look.ink))
        draw_series(panel, points, pen, path)
        if printed:
            _print_values(panel, points)
        if naming not in ("legend", "none"):
            name_line(panel, path, pen, name, naming)
        for px, py in points[1::2] if errors and dice.chance(0.3) else []:
            sign = dice.one_of("*", "**", "#", "†", "a")
            at = (px, py - dice.uniform(12, 30))
            panel.scene.text(sign, at, panel.look.font, "other", if_free=True)
        if dice.chance(0.06):
            mark_point(panel, points[dice.randrange(len(points))])
    draw_axes(
        panel, x, y, number_ticks(dice, panel.room(False)) if dice.chance(0.03 * count) else None
    )
    draw_remarks(panel)
    if naming == "legend":
        draw_legend(panel, styles, inside=0.5)


def draw_steps(panel: Panel) -> None:
    """Survival curves and cumulative counts: stairs of uneven steps from one corner."""
    dice = panel.dice
    x, y = number_ticks(dice, panel.room(True), 0), number_ticks(dice, panel.room(False), 0)
    draw_ground(panel, x, y)
    styles = pens(dice, panel.look, dice.one_of(1, 2, 2, 2, 3, 4), lines=True, markers=False)
    steps, falling, censored = dice.spread(3, 60), dice.chance(0.75), dice.chance(0.35)
    start, top = dice.one_of(0, 0.04), dice.one_of(1, 0.96, 0.9)
    for pen in styles:
        count = round(steps * dice.uniform(0.5, 1.2)) + 1
        xs = np.sort(dice.arrays.random(count) ** dice.one_of(1, 1.5, 2.5)) * dice.uniform(0.4, 0.9)
        xs = start + np.array([0, *xs, dice.uniform(xs[-1], 0.95)])
        drops = np.cumsum([0, *dice.arrays.choice([1, 1, 1, 2, 4], count)])
        gone = drops / drops[-1] * dice.uniform(0.1, top)
        path = panel.path(xs.repeat(2)[1:-1], (top - gone if falling else gone).repeat(2))
        draw_series(panel, path, pen)
        for px in dice.arrays.uniform(path[0, 0], path[-1, 0], dice.randint(3, 14) * censored):
            py, ink = np.interp(px, *path.T), pen.stroke.colour if pen.stroke else panel.look.ink
            panel.scene.stroke([(px, py - 4), (px, py + 3)], Stroke(ink, 1))
    draw_axes(panel, x, y)
    draw_remarks(panel)
    if len(styles) > 1:
        draw_legend(panel, styles, inside=0.7)


def draw_errors(panel: Panel, points: Floats, colour: tuple[float, float, float]) -> None:
    dice, stroke = panel.dice, Stroke(colour, panel.dice.spread(0.7, 2))
    size, cap = panel.height * dice.spread(0.02, 0.16), dice.one_of(0, 2, 3, 5)
    for x, y in points:
        reach = size * dice.uniform(0.4, 1.6)
        panel.scene.stroke([(x, y - reach), (x, y + reach)], stroke, "whisker")
        for end in (y - reach, y + reach) if cap else ():
            panel.scene.stroke([(x - cap, end), (x + cap, end)], stroke)


def mark_point(panel: Panel, point: Floats) -> None:
    """Guides from a point to both axes, and a remark on it."""
    dice, (x, y) = panel.dice, point
    if dice.chance(0.75):
        panel.scene.stroke([(0, y), (x, y), (x, panel.height)], guide_stroke(panel))
    name = dice.one_of("E", "A", "B", "E_{0}", "E_{1}")
    text = name + dice.one_of("", "", f" ({dice.randint(1, 99)}, ${dice.randint(1, 900)})")
    if dice.chance(0.3):
        callout(panel, (x, y), words.wrapped(words.phrase(dice, 2, 5), 14), "other")
    else:
        panel.scene.text(text, (x + 6, y - 5), panel.look.font, "other", (0, 1), if_free=True)


def _print_values(panel: Panel, points: Floats) -> None:
    dice, look = panel.dice, panel.look
    font = resized(dice.one_of(look.font, look.strong), dice.uniform(0.8, 1))
    show, gap = words.value_format(dice), font.size * dice.uniform(0.5, 1)
    halo, under = look.plot if dice.chance(0.5) else None, dice.one_of(0, 0, 0.3)
    for x, y in points:
        text = show(1 - y / panel.height)
        below = dice.chance(under)
        at, anchor = (x, y + (gap if below else -gap)), (0.5, float(not below))
        panel.scene.text(text, at, font, "value_label", anchor, halo=halo, if_free=True)


def draw_areas(panel: Panel) -> None:
    dice, scene = panel.dice, panel.scene
    count, stacked = dice.one_of(1, 1, 2, 2, 3, 3, 4, 6), dice.chance(0.7)
    x, xs = _positions(panel, dice.chance(0.3))
    y = number_ticks(dice, panel.room(False), 0)
    draw_ground(panel, x, y)
    fills = paints(dice, panel.look, count, outlined=0.15)
    shape = dice.one_of(
        "walk", "walk", "walk", "bend", "peaks", "jagged" if len(xs) < 30 else "wave"
    )
    layers = np.array(
        [(_heights(dice, xs, shape) + dice.spread(0.05, 1)) * dice.uniform(0.3, 1) for _ in fills]
    )
    tops = np.cumsum(layers, axis=0) if stacked else layers[np.argsort(-layers.mean(axis=1))]
    full = stacked and count > 1 and dice.chance(0.15)
    tops = tops / tops[-1] if full else tops / tops.max() * dice.uniform(0.6, 0.98)
    alpha = dice.uniform(0.35, 0.8) if dice.chance(0.2 if stacked else 0.85) else 1
    lined, dotted, named = dice.chance(0.35), len(xs) < 25 and dice.chance(0.25), dice.chance(0.15)
    fills = [replace(paint, alpha=alpha) for paint in fills]
    for i, paint in enumerate(fills):
        top = panel.path(xs, tops[i])
        floor = panel.path(xs, tops[i - 1] if stacked and i else np.zeros(len(xs)))
        scene.fill(np.concatenate([top, floor[::-1]]), paint, "area")
        scene.note("line", top)
        if lined and paint.colour:
            scene.stroke(top, Stroke(paint.colour, dice.uniform(1, 2.5)))
        marker = pens(dice, panel.look, 1, lines=False, markers=True)[0].marker
        if dotted and marker:
            draw_series(panel, top, Pen(None, replace(marker, paint=Paint(paint.colour))))
        widest = int(np.argmax((floor - top)[:, 1] * np.hanning(len(xs))))
        if named:
            at = (top[widest, 0], (top[widest, 1] + floor[widest, 1]) / 2)
            scene.text(words.phrase(dice, 1, 2), at, panel.look.font, "series_label", if_free=True)
    draw_axes(panel, x, y)
    draw_remarks(panel)
    if count > 1 and not named:
        draw_legend(panel, fills)
