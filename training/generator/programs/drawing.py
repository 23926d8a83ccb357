"""From a program's marked SVG to a drawing with its truth."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from training.generator.dice import Dice
from training.generator.programs.marks import Plot, marks
from training.generator.programs.page import Element, Page, draw_page
from training.generator.programs.spec import Spec, UntrueError
from training.generator.programs.table import true_charts
from training.generator.programs.texts import box_of, category_role, letterings, nearest
from training.generator.truth import Drawing, Lettering, Shape, Ties
from unchart_pipeline.geometry import Box, Floats

TICK_LENGTHS = (1.5, 16)  # pixels
TICK_CONTRAST = 10  # levels of any channel
KEY_HALF_HEIGHT = 3  # pixels, given to a key that is a bare line


def drawing_of(dice: Dice, spec: Spec, svg: Element) -> Drawing:
    """Raises `UntrueError` unless every mark and name is found where its spec puts it."""
    page = draw_page(dice, svg, spec.font)
    plots = _plots(page, spec)
    texts = letterings(page, spec, plots)
    _check_named(spec, texts)
    shapes: list[Shape] = []
    owners = [nearest(plots, ink.box) if len(plots) > 1 else 0 for ink in page.inks]
    for i, box in enumerate(plots):
        inks = [ink for ink, owner in zip(page.inks, owners, strict=True) if owner == i]
        plot = Plot(spec, i, box, inks, _backwards(spec, texts))
        if spec.kind != "pie":
            shapes.append(Shape("plot", np.array(box.corners, np.float32), ties=Ties(i)))
        shapes += [*marks(plot), *_furniture(page, plot)]
    keys = _keys(page, texts)
    _check_uncovered(shapes, keys, texts)
    texts = _with_values_tied(spec, texts, shapes)
    return Drawing(
        spec.kind, page.picture, (*shapes, *keys), tuple(texts), true_charts(spec, texts)
    )


def _plots(page: Page, spec: Spec) -> list[Box]:
    if spec.kind == "pie":
        return [Box(0, 0, *page.picture.shape[1::-1])]
    boxes = sorted(
        {ink.box for ink in page.marked("plot")}, key=lambda b: (round(b.top / 30), b.left)
    )
    if len(boxes) != len(spec.panels):
        raise UntrueError("plots missing or extra")
    if min(min(box.width, box.height) for box in boxes) < 60:
        raise UntrueError("a plot with no room")
    return boxes


def _check_named(spec: Spec, texts: Sequence[Lettering]) -> None:
    roles = [text.role for text in texts]
    named = {text.ties.category for text in texts if text.role != "value_label"} - {None}
    if len(named) < {"names": len(spec.categories), "periods": 2}.get(spec.axis, 0):
        raise UntrueError("categories left unnamed")
    if spec.keyed and roles.count("legend_entry") != len(spec.names):
        raise UntrueError("series left unnamed")
    for role in ("x_tick", "y_tick") if spec.kind != "pie" else ():
        if roles.count(role) < 2 and "value_label" not in roles:
            raise UntrueError("an axis with no scale")


def _backwards(spec: Spec, texts: Sequence[Lettering]) -> bool:
    places = [
        (text.ties.category, box_of(text).centre[spec.lying])
        for text in texts
        if text.role == category_role(spec) and text.ties.category is not None
    ]
    last = [place for place in places if place[0] == len(spec.categories) - 1]
    return spec.lying and bool(last) and min(places)[1] > min(last)[1]


def _furniture(page: Page, plot: Plot) -> Iterator[Shape]:
    ties = Ties(plot.panel)
    for ink in plot.inks:
        for path in ink.paths:
            if ink.part == "leader":
                yield Shape("leader", path, ties=ties)
            elif ink.part == "decoration":
                yield Shape("decoration", path, ties=ties)
            elif ink.part == "ticks" and len(path) == 2:
                step = np.abs(path[1] - path[0])
                if TICK_LENGTHS[0] < step.max() < TICK_LENGTHS[1] and _shows(page, path):
                    point = _foot(Box.around(path), int(step.argmax()), plot.box)
                    yield Shape("tick", np.array([point], np.float32), ties=ties)


def _shows(page: Page, tick: Floats) -> bool:
    """Some themes draw their tick marks in the paper's colour."""
    x, y = np.maximum(tick.mean(axis=0).astype(int), 2)
    across = np.s_[y, x - 2 : x + 3] if np.ptp(tick[:, 0]) < 1 else np.s_[y - 2 : y + 3, x]
    return bool(np.ptp(page.picture[across], axis=0).max() > TICK_CONTRAST)


def _foot(tick: Box, dimension: int, plot: Box) -> list[float]:
    """Where a tick mark meets its axis: an edge of the plot, or else a line through zero."""
    low, high = tick.span(dimension)
    edges = [edge for edge in plot.span(dimension) if low - 2 < edge < high + 2]
    point = list(tick.centre)
    point[dimension] = edges[0] if edges else low if dimension else high
    return point


def _keys(page: Page, texts: Sequence[Lettering]) -> list[Shape]:
    """Every program sets a key to the left of its entry."""
    entries = [text for text in texts if text.role == "legend_entry"]
    boxes = [box_of(entry) for entry in entries]
    inks: list[list[Box]] = [[] for _ in entries]
    paints: list[set[object]] = [set() for _ in entries]
    for ink in page.marked("key") if entries else []:
        x, y = ink.box.centre
        costs = [b.left - x + 9 * abs(b.centre[1] - y) if b.left > x else np.inf for b in boxes]
        owner = int(np.argmin(costs))
        inks[owner].append(ink.box)
        paints[owner].add((ink.paint, tuple(map(len, ink.paths)), ink.box.width // 2))
    if not all(inks):
        raise UntrueError("an entry without a key")
    if len(set(map(frozenset, paints))) < len(paints):
        raise UntrueError("series that look alike")
    keys = []
    for entry, pieces in zip(entries, inks, strict=True):
        box = Box.union(pieces)
        if any(box.grown(-1).gap(other) == 0 for other in boxes):
            raise UntrueError("a key over an entry")
        y, ties = box.centre[1], entry.ties
        box = box.with_span(
            1, min(box.top, y - KEY_HALF_HEIGHT), max(box.bottom, y + KEY_HALF_HEIGHT)
        )
        look = 1 + (ties.series or ties.category or 0)
        keys.append(Shape("swatch", np.array(box.corners, np.float32), look, ties))
    return keys


def _check_uncovered(shapes: list[Shape], keys: list[Shape], texts: list[Lettering]) -> None:
    """A legend may hide a stretch of a line, but no mark that stands for one value."""
    parts = [Box.around(key.points) for key in keys]
    parts += [box_of(text) for text in texts if text.role == "legend_entry"]
    if parts:
        legend = Box.union(parts).grown(2)
        for shape in shapes:
            if shape.layer in ("bar", "box", "marker", "whisker"):
                covered = legend.gap(Box.around(shape.points)) == 0
            else:
                inside = (shape.points > legend[:2]) & (shape.points < legend[2:])
                share = inside.all(axis=1).mean()
                covered = share > {"line": 0.15, "pie": 0}.get(shape.layer, 1)
            if covered:
                raise UntrueError("a legend over marks")


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text).strip("0")


def _with_values_tied(spec: Spec, texts: list[Lettering], shapes: list[Shape]) -> list[Lettering]:
    """Each printed value goes to the nearest mark of its series that has that value."""
    labels = [text for text in texts if text.role == "value_label"]
    if not labels:
        return texts
    places = {s.ties: s.points.mean(axis=0) for s in shapes if s.layer in ("bar", "pie", "marker")}
    for line in (shape for shape in shapes if shape.layer == "line"):
        places |= {replace(line.ties, category=i): point for i, point in enumerate(line.points)}
    owners = [
        (Ties(p, s, c), _digits(spec.shown(value)))
        for p, panel in enumerate(spec.panels)
        for s, series in enumerate(panel.series)
        for c, value in enumerate(series.values)
        if Ties(p, s, c) in places
    ]
    costs = np.full((len(labels), len(owners)), np.inf)
    for i, label in enumerate(labels):
        wanted, centre = (label.ties.series, _digits(label.text)), box_of(label).centre
        for j, (ties, digits) in enumerate(owners):
            if (ties.series, digits) == wanted:
                costs[i, j] = np.hypot(*(places[ties] - centre))
    rows, columns = linear_sum_assignment(np.minimum(costs, 1e9))
    if len(rows) < len(labels) or np.isinf(costs[rows, columns]).any():
        raise UntrueError("a printed value without its mark")
    tied = [replace(labels[i], ties=owners[j][0]) for i, j in zip(rows, columns, strict=True)]
    return [text for text in texts if text.role != "value_label"] + tied
