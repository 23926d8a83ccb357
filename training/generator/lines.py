"""Line charts: level and down the page, stepped, and slopes between two columns."""

from dataclasses import replace

import numpy as np
from scipy.interpolate import CubicSpline

from training.generator import words
from training.generator.axes import draw_axes
from training.generator.dice import Dice
from training.generator.ground import draw_ground
from training.generator.legend import draw_data_table, draw_legend, fits_data_table
from training.generator.lettering import text_width
from training.generator.look import (
    BLACK,
    MARKERS,
    Colour,
    Marker,
    Paint,
    Pen,
    Stroke,
    any_colour,
    lettering_on,
    mix,
    pens,
    resized,
    tinted,
)
from training.generator.notes import callout, draw_remarks, guide_stroke
from training.generator.panel import Layout, Panel, series_keys
from training.generator.scene import look_of
from training.generator.solids import paint_ribbon
from training.generator.ticks import Ticks, category_ticks, number_ticks, year_ticks
from training.generator.truth import Ties
from unchart_pipeline.geometry import Floats

SHAPES = {
    "walk": 7, "straight": 0.7, "bend": 1.6, "step": 0.8, "wave": 0.8, "peaks": 1.5,
    "saturating": 1.2, "jagged": 1.5, "growth": 2,
}  # fmt: skip
HABITS = {"whole": 20.0, "forecast": 3, "gap": 0.7, "last dot": 1, "some markers": 1.2}
DENSE_SHAPES = {"spectrum": 1.5, "seasons": 1.5}


def draw_series(
    panel: Panel, points: Floats, pen: Pen, series: int, path: Floats | None = None
) -> None:
    """Markers at the points, and a stroke along `path` or straight between them."""
    scene, path = panel.scene, points if path is None else path
    if pen.stroke:
        scene.stroke(path, pen.stroke)
        scene.note("line", path, look_of(pen), Ties(series=series))
    if marker := pen.marker:
        for i, (x, y) in enumerate(points):
            scene.marker((x, y), marker)
            scene.note("marker", [(x, y)], look_of(pen), Ties(None, series, i), marker.size)


def smoothed(points: Floats) -> Floats:
    steps = np.arange(len(points))
    fine = np.linspace(0, steps[-1], max(90, 5 * len(points)))
    return np.asarray(CubicSpline(steps, points, bc_type="natural")(fine))


def name_line(panel: Panel, path: Floats, pen: Pen, series: int, name: str, place: str) -> None:
    """Write a line's name at its `end`, `beside` or `along` it, or as a `callout`."""
    dice, font, ties = panel.dice, panel.look.font, Ties(series=series)
    if pen.stroke and (panel.look.manner == "editorial" or dice.chance(0.4)):
        font = tinted(font, pen.stroke.colour, panel.look)
    name, gap = words.wrapped(name, 18), font.size * dice.uniform(0.4, 0.9)
    for attempt in range(12):
        (x, y), way = path[int(len(path) * dice.uniform(0.2, 0.9))], dice.one_of(-1, 1)
        if place == "callout" or attempt > 7:
            if callout(panel, (x, y), name, "series_label", ties):
                return
            continue
        half = text_width(name, font) / 2
        near = path[np.abs(path[:, 0] - x) <= half]
        at, anchor, angle = (
            (x, (way * near[:, 1]).max() * way + way * gap),
            (0.5, float(way < 0)),
            0.0,
        )
        if place == "end":
            shift = (attempt + 1) // 2 * (-1) ** attempt * 0.6 * font.size
            at, anchor = (path[-1][0] + gap + 3, path[-1][1] + shift), (0, 0.5)
        elif place == "along":
            rise = np.subtract(*np.interp([x - half, x + half], path[:, 0], path[:, 1]))
            angle = float(np.degrees(np.arctan2(rise, 2 * half)))
            at, anchor = (x, y - gap), (0.5, 1)
        if place != "end" and _nearer_another(panel, at, series):
            continue
        if panel.scene.text(
            name, at, font, "series_label", anchor, ties=ties, angle=angle, if_free=True
        ):
            if place == "end" and attempt > 2:
                ends = [(at[0] - 2, at[1]), (path[-1][0] + 2, path[-1][1])]
                panel.scene.stroke(ends, Stroke(font.colour, 0.7), "leader", ties)
            return


def _nearer_another(panel: Panel, at: tuple[float, float], series: int) -> bool:
    lines = [s for s in panel.scene.shapes if s.layer == "line"]
    nearest = min(lines, key=lambda s: abs(np.interp(at[0], *s.points.T) - at[1]))
    return nearest.ties.series != series


def heights(dice: Dice, xs: Floats, shape: str) -> Floats:
    """One series' values, between 0 and 1."""
    random = dice.arrays
    noise, way = random.normal(size=len(xs)), dice.one_of(1, -1)
    peaks = [(random.random(), dice.spread(0.015, 0.3), random.random()) for _ in range(4)]
    waves = np.sin(np.arange(len(xs)) * 2 * np.pi / dice.one_of(4, 7, 12)) + 1
    values = {
        "walk": np.cumsum(noise + random.normal(0, 2 / len(xs) ** 0.5)),
        "jagged": noise + np.cumsum(noise[::-1]) * 0.15,
        "growth": np.exp(xs * dice.uniform(0.5, 3) + np.cumsum(noise) * 0.4 / len(xs) ** 0.5),
        "straight": xs * way,
        "bend": np.exp(xs * dice.uniform(-7, 4)) * way,
        "step": np.tanh((xs - random.uniform(0.2, 0.8)) * dice.uniform(3, 14)) * way,
        "wave": np.sin(xs * dice.uniform(3, 25) + random.uniform(0, 6)),
        "seasons": (waves ** dice.one_of(1, 3) + 0.3 * noise) * (0.3 + xs)
        + xs * dice.uniform(0, 8),
        "spectrum": 0.03 * noise + 0.1 * np.cos(3 * xs) + random.random(len(xs)) ** 14,
        "saturating": xs / (xs + dice.spread(0.01, 0.3)),
        "peaks": sum(h * np.exp(-(((xs - m) / w) ** 2)) for m, w, h in peaks[: dice.randint(1, 4)]),
    }[shape] + np.zeros(len(xs))
    return np.asarray((values - values.min()) / (np.ptp(values) + 1e-9))


def positions(layout: Layout, dense: bool) -> tuple[Ticks, Floats]:
    dice, room = layout.panel.dice, layout.panel.room(layout.upright)
    count = round(dice.spread(50, 420) if dense else dice.spread(3, min(70, layout.length / 6)))
    if not dense and dice.chance(0.2):  # markers so close that they touch
        count = round(layout.length / dice.uniform(6, 14))
    if not dense and (layout.upright or count < 12) and dice.chance(0.5):
        xs = (np.arange(count) + 0.5) / count if dice.chance(0.7) else np.linspace(0, 1, count)
        yearly = dice.chance(0.6 if count > 14 else 0.2)
        return year_ticks(dice, list(xs)) if yearly else category_ticks(dice, list(xs), 1), xs
    ticks = number_ticks(dice, room, years=layout.upright and dice.chance(0.5))
    xs = np.linspace(
        dice.one_of(0, dice.uniform(0, 0.12)), dice.one_of(1, dice.uniform(0.85, 1)), count
    )
    if not dense and dice.chance(0.3):
        xs = np.array(ticks.marks) if dice.chance(0.6) and len(ticks.marks) > 2 else xs**1.6
    return ticks, xs


def _levels(dice: Dice, xs: Floats, count: int, dense: bool) -> list[Floats]:
    """Values for several series: apart, from one start, one over another, or all but equal."""
    shape = dice.weighted(SHAPES | DENSE_SHAPES if dense and count < 3 else SHAPES)
    shape = "walk" if shape == "jagged" and len(xs) * count > 150 else shape
    relation = dice.weighted(
        {"free": 5, "fanned": 1.6, "close": 1.6, "tiered": 1.3, "dwarfed": 0.6}
    )
    shared, likeness = heights(dice, xs, shape), dice.one_of(0, 0.3, 0.6, 0.9)
    reach, levels = dice.spread(0.02, 0.2), []
    for i in range(count):
        own = likeness * shared + (1 - likeness) * heights(dice, xs, shape)
        span = dice.uniform(0.5, 0.92) if count == 1 else dice.uniform(0.15, 0.85)
        span *= dice.uniform(0, 0.15) if dice.chance(0.06) else 1
        level = dice.uniform(0, 0.97 - span) * dice.chance(0.85) + span * own
        if count > 1 and relation == "fanned":
            level = span * (own - own[0]) * 0.5 + span * xs * 0.5
        elif count > 1 and relation == "close":
            level = 0.1 + 0.65 * shared + reach * (heights(dice, xs, "walk") - 0.5) * (0.2 + xs)
        elif relation == "tiered":
            level = (i + 0.1 + 1.3 * own) / (count + 0.5)
        elif relation == "dwarfed" and i:
            level = 0.01 + own * dice.uniform(0.03, 0.2)
        levels.append(np.full(len(xs), level.mean()) if i and dice.chance(0.025) else level)
    low, high = min(np.min(levels) - 0.02, 0), max(np.max(levels) + 0.02, 1)
    return [(level - low) / (high - low) for level in levels]


def draw_lines(panel: Panel) -> None:
    dice, look, scene = panel.dice, panel.look, panel.scene
    count, dense = dice.one_of(1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8), dice.chance(0.36)
    count = min(count, 4) if look.manner == "engraved" or panel.height < 150 else count
    layout = Layout(panel, upright=dice.chance(0.94))
    along, xs = positions(layout, dense)
    values = number_ticks(dice, panel.room(not layout.upright))
    printed = len(xs) < 16 and count < 4 and layout.upright and dice.chance(0.25)
    tabled = layout.upright and not along.numeric and dice.chance(0.12)
    tabled = tabled and xs[0] > 0 and fits_data_table(panel, len(xs), count)
    along = replace(along, titled=False, groups=()) if tabled else along
    x, y = layout.ordered(along, Ticks() if printed and dice.chance(0.3) else values)
    styles = pens(dice, look, count, lines=True, markers=not dense and dice.chance(0.6))
    if len(xs) < 12 and dice.chance(0.2 if printed else 0.05):  # markers that could hold a number
        size = dice.uniform(14, 26)
        styles = [replace(p, marker=p.marker and replace(p.marker, size=size)) for p in styles]
    if dense:
        thinner = dice.uniform(0.55, 1)
        styles = [Pen(p.stroke and _thinned(p.stroke, thinner), None) for p in styles]
    elif count > 1 and dice.chance(0.1):  # some with markers and some without
        styles = [replace(pen, marker=None) if dice.chance(0.5) else pen for pen in styles]
    curved, errors = len(xs) < 30 and dice.chance(0.18), len(xs) < 20 and dice.chance(0.2)
    direct = 4 if look.manner in ("editorial", "engraved") else 1
    along_share = 4 if look.manner == "engraved" else 0.25
    places = {"end": 1.2 * direct, "beside": direct, "callout": 1, "along": along_share}
    naming = dice.weighted({"legend": 7, "none": 0.4} | (places if layout.upright else {}))
    naming = naming if (count > 1 or dice.chance(0.25)) and not tabled else "none"
    banded, shaded, shadowed = dice.chance(0.09), dice.chance(0.07), dice.chance(0.03)
    habit = dice.weighted(HABITS) if len(xs) > 7 and not (printed or tabled or errors) else "whole"
    deep = dice.uniform(8, 18) * (layout.upright and len(xs) < 20 and dice.chance(0.025))
    depth = (deep, -0.6 * deep) if deep else None
    draw_ground(panel, x, y, depth)
    paths: list[Floats] = []
    for i, (pen, level) in enumerate(zip(styles, _levels(dice, xs, count, dense), strict=True)):
        points, stroke = layout.path(xs, level), pen.stroke or look.axis
        if dice.chance(0.12) and len(xs) > 5 and not tabled:
            first = dice.one_of(0, dice.randrange(len(xs) // 2)) * (along.numeric and not printed)
            points = points[first : dice.randint(len(xs) // 2 + 2, len(xs))]
        path = smoothed(points) if curved else points
        if (
            layout.upright
            and count < 4
            and look.manner != "engraved"
            and (banded or (shaded and count == 1))
        ):
            _band(panel, path, stroke.colour, banded)
        if shaded and count == 2 and paths and layout.upright:  # the gap between two lines
            gap = np.concatenate([paths[0], path[::-1]])
            scene.fill(gap, Paint(stroke.colour, alpha=dice.uniform(0.1, 0.35)), "decoration")
        if shadowed:
            scene.stroke(path + 2.5, Stroke(BLACK, stroke.width + 1, alpha=0.2), "decoration")
        if errors and layout.upright:
            draw_errors(panel, points, dice.one_of(stroke.colour, look.ink), i)
        if depth:
            paint_ribbon(scene, path, stroke.colour, depth)
        _draw_line(panel, points, path, pen, i, habit if layout.upright else "whole")
        paths.append(path)
        if printed:
            print_point_values(panel, points, i, stroke.colour)
        if layout.upright:
            _remark_on(panel, points, trend=count < 3)
    for i, name in enumerate(words.names(dice, count) if naming in places else []):
        name_line(panel, paths[i], styles[i], i, name, naming)
    twin = count > 1 and layout.upright and naming != "end" and dice.chance(0.3 / count)
    draw_axes(panel, x, y, number_ticks(dice, panel.room(False)) if twin else None, bool(depth))
    if tabled:
        draw_data_table(panel, series_keys(styles), list(xs))
    draw_remarks(panel)
    if naming == "legend":
        draw_legend(panel, series_keys(styles), inside=0.45)


def _draw_line(
    panel: Panel, points: Floats, path: Floats, pen: Pen, series: int, habit: str
) -> None:
    """One series: whole, dashed from some point on, with a gap, or with few of its markers."""
    dice, scene, stroke = panel.dice, panel.scene, pen.stroke or panel.look.axis
    bare, turn = Pen(stroke, None), int(len(path) * 0.7)
    if habit == "forecast" and not pen.marker and not stroke.dashes:
        scene.stroke(path[: turn + 1], stroke)
        paler = mix(stroke.colour, panel.look.plot, dice.one_of(0, 0.4))
        dashes = dice.one_of((3, 2), (1, 1.7))
        if dice.chance(0.4):
            _band(panel, path[turn:], stroke.colour, around=True)
        scene.stroke(path[turn:], replace(stroke, colour=paler, dashes=dashes))
        scene.note("line", path, look_of(pen), Ties(series=series))
    elif habit == "gap" and not pen.marker and dice.chance(0.6) and len(path) > 5:
        turn = dice.randint(2, len(path) - 4 - len(path) // 12)
        for piece in (path[:turn], path[turn + 1 + len(path) // 12 :]):
            draw_series(panel, piece, bare, series)
    elif habit in ("last dot", "some markers") and not pen.marker:
        draw_series(panel, path, bare, series)
        shape = "o" if habit == "last dot" else MARKERS[series % 5]
        marker = Marker(shape, 4 + 2 * stroke.width, Paint(stroke.colour))
        stride = len(points) if habit == "last dot" else len(points) // 8 + 1
        for i in range(len(points) - 1, -1, -stride):
            (x, y), ties = points[i], Ties(None, series, i)
            scene.marker((x, y), marker)
            scene.note("marker", [(x, y)], look_of(pen), ties, marker.size)
    else:
        draw_series(panel, points, pen, series, path)


def draw_trail(panel: Panel) -> None:
    """One path through two measures, which may turn back and cross itself."""
    dice, look = panel.dice, panel.look
    x, y = number_ticks(dice, panel.room(True)), number_ticks(dice, panel.room(False))
    draw_ground(panel, x, y)
    walk = np.cumsum(dice.arrays.normal(size=(dice.randint(6, 16), 2)), axis=0)
    points = panel.path(*(0.1 + 0.8 * (walk - walk.min(axis=0)) / np.ptp(walk, axis=0)).T)
    [pen] = pens(dice, look, 1, lines=True, markers=dice.chance(0.6))
    draw_series(panel, points, pen, 0, dice.one_of(points, smoothed(points)))
    for (px, py), date in list(zip(points, words.dates(dice, len(points)), strict=True))[::3]:
        callout(panel, (px, py), date, "other")
    draw_axes(panel, x, y)


def _thinned(stroke: Stroke, factor: float) -> Stroke:
    return replace(stroke, width=max(stroke.width * factor, 0.7))


def _band(panel: Panel, path: Floats, colour: Colour, around: bool) -> None:
    """A band of uncertainty around a line, or a faint wash under it."""
    dice = panel.dice
    if not around:
        floor = [(path[-1, 0], panel.height), (path[0, 0], panel.height)]
        fading = Paint(colour, None, "along", panel.look.plot, alpha=dice.uniform(0.15, 0.7))
        wash = dice.one_of(fading, Paint(colour, alpha=0.15))
        panel.scene.fill(np.concatenate([path, floor]), wash, "decoration")
        return

    spread = (
        np.linspace(dice.uniform(0.1, 1), 1, len(path)) * panel.height * dice.uniform(0.04, 0.16)
    )
    colour = dice.one_of(colour, colour, panel.look.ink, any_colour(dice))
    for share in dice.one_of([1.0], [1.0], [1.0, 0.55]):
        offset = np.outer(spread * share, (0, 1))
        outline = np.concatenate([path - offset, (path + offset)[::-1]]).clip(0, panel.plot[2:])
        panel.scene.fill(outline, Paint(colour, alpha=dice.uniform(0.12, 0.35)), "decoration")


def _remark_on(panel: Panel, points: Floats, trend: bool) -> None:
    dice = panel.dice
    for _ in range(dice.one_of(1, 1, 2, 3) if dice.chance(0.06) else 0):
        mark_point(panel, points[dice.randrange(len(points))])
    if trend and len(points) > 7 and dice.chance(0.1):
        ends = points[[0, -1], 0]
        line = np.column_stack([ends, np.polyval(np.polyfit(points[:, 0], points[:, 1], 1), ends)])
        panel.scene.stroke(line, guide_stroke(panel), "decoration")
    for x, y in points[1::2] if len(points) < 12 and dice.chance(0.05) else []:
        sign = dice.one_of("*", "**", "#", "†", "a")
        panel.scene.text(
            sign, (x, y - dice.uniform(12, 30)), panel.look.font, "other", if_free=True
        )


def draw_slopes(panel: Panel) -> None:
    """Lines between two or three columns, with a name and a value at their ends."""
    dice, look, scene = panel.dice, panel.look, panel.scene
    panel = replace(panel, width=panel.width * dice.uniform(0.35, 0.7))
    count = dice.randint(2, max(2, min(8, int(panel.height / look.em / 2.5))))
    xs = np.linspace(0, 1, dice.one_of(2, 2, 2, 3))
    scene.note("plot", panel.plot.corners)
    top, ruled = dice.chance(0.5), dice.chance(0.6)
    for i, name in enumerate(words.names(dice, len(xs), 1)):
        at = (xs[i] * panel.width, -look.em if top else panel.height + look.em)
        scene.text(name, at, look.strong, "x_tick", (0.5, top), ties=Ties(category=i), if_free=True)
        if ruled:
            scene.stroke([panel.at(xs[i], 0), panel.at(xs[i], 1)], look.axis)
    rows = np.array([dice.arrays.permutation(count) for _ in xs]).T
    levels = (rows + dice.arrays.uniform(0.25, 0.75, rows.shape)) / count
    show, sides = words.value_format(dice), dice.one_of((0,), (0,), (-1,), (0, -1))
    styles = pens(dice, look, count, lines=True, markers=dice.chance(0.8))
    for j, (pen, name) in enumerate(zip(styles, words.names(dice, count, 2), strict=True)):
        points = panel.path(xs, levels[j])
        draw_series(panel, points, pen, j)
        font = tinted(look.font, (pen.stroke or look.axis).colour, look)
        for end, way in ((0, -1), (-1, 1)):
            (x, y), anchor, text = points[end], (way < 0, 0.5), show(levels[j, end])
            x += way * (0.5 * look.em + (pen.marker.size / 2 if pen.marker else 0))
            scene.text(text, (x, y), font, "value_label", anchor, ties=Ties(None, j, end % len(xs)))
            x += way * (text_width(text, font) + 0.9 * look.em)
            if end in sides:
                scene.text(name, (x, y), font, "series_label", anchor, ties=Ties(series=j))


def draw_steps(panel: Panel) -> None:
    """Stairs from one corner, as of survival or a running count, or levels that rise and fall."""
    dice = panel.dice
    x, y = number_ticks(dice, panel.room(True), 0), number_ticks(dice, panel.room(False), 0)
    draw_ground(panel, x, y)
    styles = pens(dice, panel.look, dice.one_of(1, 2, 2, 2, 3, 4), lines=True, markers=False)
    steps, falling, censored = dice.spread(3, 60), dice.chance(0.75), dice.chance(0.35)
    wandering = steps < 14 and len(styles) < 3 and dice.chance(0.7)
    start, top = dice.one_of(0, 0.04), dice.one_of(1, 0.96, 0.9)
    for i, pen in enumerate(styles):
        count = round(steps * dice.uniform(0.5, 1.2)) + 1
        xs = np.sort(dice.arrays.random(count) ** dice.one_of(1, 1.5, 2.5)) * dice.uniform(0.4, 0.9)
        xs = start + np.array([0, *xs, dice.uniform(xs[-1], 0.95)])
        drops = np.cumsum([0, *dice.arrays.choice([1, 1, 1, 2, 4], count)])
        gone = drops / drops[-1] * dice.uniform(0.1, top)
        if wandering:
            xs, gone = np.linspace(start, 0.96, count + 2), dice.arrays.uniform(0, top, count + 1)
        path = panel.path(xs.repeat(2)[1:-1], (top - gone if falling else gone).repeat(2))
        draw_series(panel, path, pen, i)
        for px in dice.arrays.uniform(path[0, 0], path[-1, 0], dice.randint(3, 14) * censored):
            py, ink = np.interp(px, *path.T), pen.stroke.colour if pen.stroke else panel.look.ink
            panel.scene.stroke([(px, py - 4), (px, py + 3)], Stroke(ink, 1))
    draw_axes(panel, x, y)
    draw_remarks(panel)
    if len(styles) > 1:
        draw_legend(panel, series_keys(styles), inside=0.7)


def draw_errors(panel: Panel, points: Floats, colour: Colour, series: int) -> None:
    dice, stroke = panel.dice, Stroke(colour, panel.dice.spread(0.7, 3.2))
    size, cap = panel.height * dice.spread(0.02, 0.16), dice.one_of(0, 2, 3, 5)
    for i, (x, y) in enumerate(points):
        reach = size * dice.uniform(0.4, 1.6)
        panel.scene.stroke(
            [(x, y - reach), (x, y + reach)], stroke, "whisker", Ties(None, series, i)
        )
        for end in (y - reach, y + reach) if cap else ():
            panel.scene.stroke([(x - cap, end), (x + cap, end)], stroke)


def mark_point(panel: Panel, point: Floats) -> None:
    """Guides from a point to both axes, and a remark on it."""
    dice, (x, y) = panel.dice, point
    if dice.chance(0.75):
        panel.scene.stroke([(0, y), (x, y), (x, panel.height)], guide_stroke(panel), "decoration")
    name = dice.one_of("E", "A", "B", "E_{0}", "E_{1}")
    text = name + dice.one_of("", "", f" ({dice.randint(1, 99)}, ${dice.randint(1, 900)})")
    if dice.chance(0.3):
        callout(panel, (x, y), words.wrapped(words.phrase(dice, 2, 5), 14), "other")
    else:
        panel.scene.text(text, (x + 6, y - 5), panel.look.font, "other", (0, 1), if_free=True)


def print_point_values(panel: Panel, points: Floats, series: int, colour: Colour) -> None:
    dice, look = panel.dice, panel.look
    font = resized(dice.one_of(look.font, look.strong), dice.uniform(0.8, 1))
    font = tinted(font, colour, look) if look.manner == "editorial" else font
    radius = panel.scene.shapes[-1].size / 2
    show, gap = words.value_format(dice), radius + font.size * dice.uniform(0.3, 0.8)
    if radius > 6 and dice.chance(0.5):  # within large markers, which may be hollow
        font = lettering_on(colour, replace(font, size=max(8, round(radius))))
        for i, (x, y) in enumerate(points):
            text, ties = str(round(99 - 99 * y / panel.height)), Ties(None, series, i)
            panel.scene.text(
                text, (x, y), font, "value_label", ties=ties, halo=colour, if_free=True
            )
        return
    framed = dice.chance(0.12)
    halo, under = look.plot if dice.chance(0.3) else None, dice.one_of(0, 0, 0.3, 1)
    for i, (x, y) in enumerate(points):
        text, below, ties = show(1 - y / panel.height), dice.chance(under), Ties(None, series, i)
        at, anchor = (x, y + (gap if below else -gap)), (0.5, float(not below))
        shown = panel.scene.text(
            text, at, font, "value_label", anchor, ties=ties, halo=halo, if_free=True
        )
        if shown and framed:
            frame = panel.scene.last_text.grown(0.3 * font.size)
            panel.scene.fill(frame.corners, Paint(look.plot, Stroke(colour, 1)), "decoration")
