"""Turns a drawing's geometry into the maps and sample points that the segmenter learns."""

from collections import Counter
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from training.generator.dice import Dice
from training.generator.truth import Drawing, Shape
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.layers import (
    BAR_INSET,
    CELL,
    COARSE_LAYERS,
    FINE_LAYERS,
    LAYERS,
    LOG_SHIFT,
    ROLE_CELL,
    ROLES,
    TEXT_CORE,
    TEXT_END,
)

TEXT_POINTS = 192
LOOK_POINTS = 160
SHAPE_POINTS = 256
MARKER_SPREAD = 2.0  # pixels; markers more than twice this apart stay separate peaks
SUBPIXEL = 4  # bits
Mask = NDArray[np.uint8]


def _fixed(points: Floats) -> NDArray[np.int32]:
    """OpenCV's fixed-point coordinates, which count from pixel centres."""
    return np.asarray(np.round((points - 0.5) * 2**SUBPIXEL), np.int32)


def text_core(line: Floats) -> Floats:
    along, down = line[1] - line[0], line[3] - line[0]
    length, height = np.hypot(*along), np.hypot(*down)
    kept = max(length - 2 * TEXT_END * height, 0.5 * height)
    # A filled polygon takes in its border, which adds about a pixel to each size.
    half_along = along / max(length, 1e-6) * (kept - 1) / 2
    half_down = down / height * (TEXT_CORE * height - 1) / 2
    signs = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    return np.asarray(line.mean(axis=0) + signs @ np.array([half_along, half_down]))


def _inside(box: Box, inset: float) -> tuple[slice, slice]:
    """The pixels of a box less its rim; at least one each way."""
    spans = []
    for low, high in (box.span(1), box.span(0)):
        start, stop = round(low + inset), round(high - inset)
        if stop <= start:
            start = int(np.floor((low + high) / 2))
            stop = start + 1
        spans.append(slice(max(start, 0), max(stop, 0)))
    return spans[0], spans[1]


def _stamp(mask: Mask, centre: Floats) -> None:
    rows, columns = _inside(Box(*centre, *centre).grown(3 * MARKER_SPREAD), 0)
    window = mask[rows, columns]
    y = np.arange(window.shape[0])[:, None] + rows.start + 0.5 - centre[1]
    x = np.arange(window.shape[1])[None] + columns.start + 0.5 - centre[0]
    peak = np.minimum(290 * np.exp(-(x * x + y * y) / (2 * MARKER_SPREAD**2)), 255)
    np.maximum(window, peak.astype(np.uint8), out=window)


def _draw(mask: Any, shape: Shape, value: int) -> None:
    closed = len(shape.points) > 3 and (shape.points[0] == shape.points[-1]).all()
    if shape.layer in ("bar", "box", "swatch", "ramp"):
        box = Box(*shape.points.min(axis=0), *shape.points.max(axis=0))
        mask[_inside(box, BAR_INSET * (shape.layer in ("bar", "box")))] = value
    elif shape.layer in ("plot", "pie", "area") or (shape.layer == "decoration" and closed):
        cv2.fillPoly(mask, [_fixed(shape.points)], value, shift=SUBPIXEL)
    elif shape.layer == "marker":
        mask[_inside(Box(*shape.points[0], *shape.points[0]).grown(2), 0)] = value
    else:
        cv2.polylines(mask, [_fixed(shape.points)], False, value, 2, shift=SUBPIXEL)


def layer_maps(drawing: Drawing) -> Mask:
    """Channels x cells x cells, 255 where a layer is."""
    height, width = drawing.picture.shape[:2]
    masks = {layer: np.zeros((height, width), np.uint8) for layer in LAYERS}
    for shape in drawing.shapes:
        if shape.layer in ("marker", "tick"):
            _stamp(masks[shape.layer], shape.points[0])
        else:
            _draw(masks[shape.layer], shape, 255)
    for text in drawing.texts:
        cores = [_fixed(text_core(line)) for line in text.lines]
        for core in cores:
            cv2.fillConvexPoly(masks["text"], core, 255, shift=SUBPIXEL)
        cv2.fillConvexPoly(
            masks["block"], cv2.convexHull(np.concatenate(cores)), 255, shift=SUBPIXEL
        )
    cells = (width // CELL, height // CELL)
    planes = [
        cv2.resize(masks[layer], cells, interpolation=cv2.INTER_AREA) for layer in COARSE_LAYERS
    ]
    planes += [
        masks[layer][y::CELL, x::CELL]
        for layer in FINE_LAYERS
        for y in range(CELL)
        for x in range(CELL)
    ]
    return np.stack(planes)


def text_points(dice: Dice, drawing: Drawing) -> Floats:
    """Rows of cell index, role, cosine, sine and weight, spread evenly over the texts."""
    height, width = drawing.picture.shape[:2]
    rows, window = np.zeros((TEXT_POINTS, 5), np.float32), Box(0, 0, width, height)
    seen = [
        (text.role, line) for text in drawing.texts for line in text.lines
        if window.contains(line.mean(axis=0))
    ]  # fmt: skip
    if not seen:
        return rows
    counts = Counter(role for role, _ in seen)
    weights = [counts[role] ** -0.5 for role, _ in seen]  # a title matters, among many ticks
    picked = dice.choices(range(len(seen)), weights, k=TEXT_POINTS)
    lines = np.array([line for _, line in seen])[picked]
    along, down = lines[:, 1] - lines[:, 0], lines[:, 3] - lines[:, 0]
    shares = dice.arrays.uniform((0.05, 0.25), (0.95, 0.75), (TEXT_POINTS, 2))
    cells = (lines[:, 0] + along * shares[:, :1] + down * shares[:, 1:]) // ROLE_CELL
    rows[:, 0] = cells @ (1, width // ROLE_CELL)
    rows[:, 1] = [ROLES.index(seen[i][0]) for i in picked]
    rows[:, 2:4] = along / np.hypot(*along.T).clip(1e-6)[:, None]
    rows[:, 4] = 1
    rows[((cells < 0) | (cells * ROLE_CELL >= (width, height))).any(axis=1)] = 0
    return rows


def _picked_cells(
    dice: Dice, owners: Any, cell: int, favours: list[float], evenness: float, count: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Random cells of the shapes that `owners` numbers from 1, and the index of each one's shape.
    At an `evenness` of 1, a small shape gets as many as a large one."""
    cells = owners[cell // 2 :: cell, cell // 2 :: cell].ravel()
    marked = np.flatnonzero(cells)
    if not len(marked):
        return marked, marked
    owner = cells[marked] - 1
    weights = np.array(favours)[owner] / np.bincount(owner)[owner] ** evenness
    picked = dice.arrays.choice(len(marked), count, p=weights / weights.sum())
    return marked[picked], owner[picked]


def look_points(dice: Dice, drawing: Drawing) -> Floats:
    """Rows of cell index and look (0 for unused), from the visible parts of marks and keys."""
    height, width = drawing.picture.shape[:2]
    shapes = [shape for shape in drawing.shapes if shape.look]
    owners = np.zeros((height, width), np.uint16)
    for number, shape in enumerate(shapes, 1):
        if shape.layer == "swatch":  # a line's key is only its middle
            x, y = shape.points.mean(axis=0)
            shape = Shape("marker", np.array([(x, y)]))
        _draw(owners, shape, number)
    favours = [{"line": 6.0, "swatch": 3, "area": 4}.get(shape.layer, 1) for shape in shapes]
    cells, picked = _picked_cells(dice, owners, CELL, favours, 1, LOOK_POINTS)
    rows = np.zeros((LOOK_POINTS, 2), np.float32)
    if len(cells):
        rows[:, 0], rows[:, 1] = cells, [shapes[i].look for i in picked]
    return rows


def shape_points(dice: Dice, drawing: Drawing) -> Floats:
    """Rows of cell index, seven targets and their weights: the logarithms of the distances to a
    bar's four edges, that of a marker's size, and the cosine and sine of twice a line's angle."""
    height, width = drawing.picture.shape[:2]
    shapes = [shape for shape in drawing.shapes if shape.layer in ("bar", "marker", "line")]
    owners = np.zeros((height, width), np.uint16)
    for number, shape in enumerate(shapes, 1):
        _draw(owners, shape, number)
    favours = [{"line": 2, "marker": 0.3}.get(shape.layer, 1) for shape in shapes]
    cells, picked = _picked_cells(dice, owners, ROLE_CELL, favours, 0.7, SHAPE_POINTS)
    rows = np.zeros((SHAPE_POINTS, 15), np.float32)
    rows[: len(cells), 0] = cells
    centres = (np.column_stack(divmod(cells, width // ROLE_CELL)[::-1]) + 0.5) * ROLE_CELL
    for i in np.unique(picked):
        shape, own = shapes[i], picked == i
        points = centres[own]
        if shape.layer == "bar":
            low, high = shape.points.min(axis=0), shape.points.max(axis=0)
            rows[own, 1:5] = np.log1p(np.hstack([points - low, high - points]).clip(0)) - LOG_SHIFT
            rows[own, 8:12] = 0.5 * np.array([*(low > 0), *(high < (width, height))])
        elif shape.layer == "marker":
            rows[own, 5], rows[own, 12] = np.log1p(shape.size) - LOG_SHIFT, shape.size > 0
        elif len(shape.points) > 1:
            offsets, steps = points[:, None] - shape.points[:-1], np.diff(shape.points, axis=0)
            along = ((offsets * steps).sum(2) / ((steps**2).sum(1) + 1e-9)).clip(0, 1)
            dx, dy = steps[((along[..., None] * steps - offsets) ** 2).sum(2).argmin(1)].T
            angles = 2 * np.arctan2(dy, dx)
            rows[own, 6], rows[own, 7], rows[own, 13:] = np.cos(angles), np.sin(angles), 0.3
    return rows
