"""The second renderer: Matplotlib's own layout, styles and text; its artists give the truth."""

from typing import Any

import matplotlib
import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from training.generator import words
from training.generator.dice import Dice
from training.generator.look import DASHES, MARKERS, font_family
from training.generator.truth import Drawing, Lettering, Shape
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.layers import Layer, Role
from unchart_pipeline.result import Kind

STOCK_KINDS: tuple[Kind, ...] = ("bar", "pie", "line", "scatter", "area")
STYLES = sorted(name for name in matplotlib.style.available if not name.startswith("_"))
CAP_HEIGHT = 0.71  # ems, near enough for every family in use
DESCENT = 0.21

Marks = list[tuple[Layer, Any, int]]
"""Each mark's layer, its points in data coordinates, and its series from 1."""


def draw_stock(dice: Dice, kind: Kind) -> Drawing:
    settings: Any = {"font.family": font_family(dice), "axes.unicode_minus": dice.chance(0.5)}
    with (
        matplotlib.style.context([dice.one_of("default", *STYLES)]),
        matplotlib.rc_context(settings),
    ):
        figure = Figure((dice.uniform(5.5, 7.5), dice.uniform(3.8, 5.5)), dpi=dice.uniform(85, 110))
        canvas: Any = FigureCanvasAgg(figure)
        axes: Any = figure.add_axes((0.17, 0.24, 0.58, 0.67))
        count = dice.one_of(1, 1, 2, 3, 4)
        drawer = {"bar": _bars, "pie": _pie, "area": _areas}.get(kind)
        marks = drawer(dice, axes, count) if drawer else _series(dice, axes, count, kind == "line")
        axes.set_title(_plain(words.phrase(dice, 2, 4)))
        if kind != "pie":
            axes.set(xlabel=words.phrase(dice, 1, 2), ylabel=words.phrase(dice, 1, 2))
            axes.grid(dice.chance(0.5))
            if count > 1:
                axes.legend(
                    loc="upper left", bbox_to_anchor=(1.01, dice.one_of(1, 0.7)), fontsize="small"
                )
        canvas.draw()
        picture = np.asarray(canvas.buffer_rgba())[..., :3].copy()
        shapes = [Shape(layer, axes.transData.transform(p), series) for layer, p, series in marks]
        if kind != "pie":
            shapes.insert(0, Shape("plot", np.array(Box(*axes.bbox.extents).corners)))
        shapes += _keys(axes)
        flip = ((0, len(picture)), (1, -1))
        texts = [_lettering(text, role).moved(*flip) for text, role in _texts(axes, kind)]
    return Drawing(kind, picture, tuple(shape.moved(*flip) for shape in shapes), tuple(texts))


def _plain(text: str) -> str:
    return text.translate(dict.fromkeys(map(ord, "^_{}$")))[:13]


def _names(dice: Dice, count: int) -> list[str]:
    return [_plain(name) for name in words.names(dice, count, 1)]


def _bars(dice: Dice, axes: Any, count: int) -> Marks:
    categories, upright, stacked = dice.randint(2, 8), dice.chance(0.55), dice.chance(0.6)
    values = dice.arrays.uniform(0.1, 1, (count, categories)) * words.round_step(dice) * 5
    width = dice.uniform(0.5, 0.9) / (1 if stacked else count)
    marks: Marks = []
    for i, name in enumerate(_names(dice, count)):
        places = np.arange(categories) + (0 if stacked else (i - (count - 1) / 2) * width)
        floor = values[:i].sum(axis=0) * stacked
        drawn = (axes.bar if upright else axes.barh)(places, values[i], width, floor, label=name)
        marks += [("bar", Box(*bar.get_bbox().extents).corners, i + 1) for bar in drawn]
    turn = dice.one_of(30, 45, 60, 90, 90 * (categories > 4)) * upright
    (axes.xaxis if upright else axes.yaxis).set_ticks(
        range(categories), _names(dice, categories), rotation=turn
    )
    return marks


def _pie(dice: Dice, axes: Any, _: int) -> Marks:
    count, keyed = dice.randint(2, 7), dice.chance(0.4)
    names, hole = _names(dice, count), dice.one_of(0, 0, 0, dice.uniform(0.4, 0.7))
    axes.pie(
        dice.arrays.uniform(0.1, 1, count),
        labels=None if keyed else names,
        startangle=dice.uniform(0, 360),
        explode=[dice.one_of(0, 0, 0, 0.08)] * count,
        wedgeprops={"width": 1 - hole} if hole else None,
    )
    axes.set_aspect(dice.one_of(1, 1, 1, dice.uniform(0.5, 0.9)))
    if keyed:
        axes.legend(
            axes.patches, names, loc="upper left", bbox_to_anchor=(0.98, 0.9), fontsize="small"
        )
    marks: Marks = []
    for i, wedge in enumerate(axes.patches):
        turns = np.radians(np.linspace(wedge.theta1, wedge.theta2, 40))
        rim = np.column_stack([np.cos(turns), np.sin(turns)])
        marks.append(("pie", np.concatenate([rim, rim[::-1] * hole]) + wedge.center, i + 1))
        marks += [("cut", np.array([end * hole, end]) + wedge.center, 0) for end in rim[[0, -1]]]
    return marks


def _series(dice: Dice, axes: Any, count: int, lines: bool) -> Marks:
    length, dotted, plain = dice.randint(5, 20), not lines or dice.chance(0.4), dice.chance(0.8)
    scale, first = words.round_step(dice), dice.one_of(0, 1990)
    marks: Marks = []
    for i, name in enumerate(_names(dice, count)):
        xs = first + np.arange(length) if lines else dice.arrays.uniform(0, 10, length) * scale
        points = np.column_stack([xs, dice.arrays.uniform(1, 9, length) * scale])
        style = {"marker": MARKERS[i] if dotted else "", "markersize": dice.uniform(3, 8)}
        dashes = "" if not lines else "-" if plain else (0, DASHES[i])
        axes.plot(
            *points.T, linestyle=dashes, color=f"C{i}" if plain else "0.4", label=name, **style
        )
        marks += [("line", points, i + 1)] if lines else []
        marks += [("marker", point[None], i + 1) for point in points if dotted]
    return marks


def _areas(dice: Dice, axes: Any, count: int) -> Marks:
    xs = np.arange(dice.randint(5, 16)) * dice.one_of(1, 10)
    values = dice.arrays.uniform(10, 50, (count, len(xs)))
    axes.stackplot(xs, values, labels=_names(dice, count))
    edges = [np.column_stack([xs, values[:i].sum(axis=0)]) for i in range(count + 1)]
    marks: Marks = [
        ("area", np.concatenate([edges[i + 1], edges[i][::-1]]), i + 1) for i in range(count)
    ]
    return marks + [("line", edge, 0) for edge in edges[1:]]


def _keys(axes: Any) -> list[Shape]:
    legend, keys = axes.get_legend(), []
    for i, handle in enumerate(legend.legend_handles if legend else []):
        box = Box(*handle.get_window_extent().extents)
        x, y = box.centre
        if hasattr(handle, "get_linestyle") and handle.get_linestyle() == "None":
            box = box.with_span(0, x - 4, x + 4)
        keys.append(
            Shape(
                "swatch",
                np.array(box.with_span(1, min(box.top, y - 3), max(box.bottom, y + 3)).corners),
                i + 1,
            )
        )
    return keys


def _texts(axes: Any, kind: Kind) -> list[tuple[Any, Role]]:
    found: list[tuple[Any, Role]] = [(axes.title, "title")]
    found += [(text, "slice_label") for text in axes.texts]
    found += [
        (text, "legend_entry") for text in (axes.get_legend().texts if axes.get_legend() else [])
    ]
    sides: list[tuple[Any, Role]] = [(axes.xaxis, "x_tick"), (axes.yaxis, "y_tick")]
    for axis, role in sides if kind != "pie" else []:
        low, high = axis.get_view_interval()
        slack = (high - low) * 1e-6
        found += [
            (t.label1, role)
            for t in axis.get_major_ticks()
            if low - slack <= t.get_loc() <= high + slack
        ]
        found += [(axis.label, "axis_title"), (axis.get_offset_text(), "other")]
    return [(text, role) for text, role in found if text.get_text() and text.get_visible()]


def _lettering(text: Any, role: Role) -> Lettering:
    """The text's line in Matplotlib's display coordinates, where y runs up."""
    centre, turn = Box(*text.get_window_extent().extents).centre, text.get_rotation()
    text.set_rotation(0)
    level = text.get_window_extent()
    em = text.get_fontsize() * text.figure.dpi / 72
    baseline = -level.height / 2 + DESCENT * em
    corners: Floats = np.array(
        Box(-level.width / 2, baseline + CAP_HEIGHT * em, level.width / 2, baseline).corners
    )
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    return Lettering(role, (corners @ np.array([[cos, sin], [-sin, cos]]) + centre)[None])
