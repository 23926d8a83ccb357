"""Paints a scene: outlines by Anti-Grain Geometry, patterns and text by arithmetic."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from training.generator.dice import Dice
from training.generator.look import DOTS, GRADIENTS, Colour, Paint, Stroke
from training.generator.scene import Glyphs, Scene
from unchart_pipeline.geometry import Floats, Picture


def paint_scene(scene: Scene, width: int, height: int, paper: Colour, snap: bool) -> Picture:
    """`snap` moves level lines onto whole pixels, as screen renderers do."""
    renderer: Any = RendererAgg(width, height, 72)  # type: ignore[no-untyped-call]
    pixels = np.asarray(renderer.buffer_rgba())
    pixels[:] = [*(round(255 * c) for c in paper), 255]
    flip = Affine2D().scale(1, -1).translate(0, height)
    for outline in scene.outlines:
        style, points = outline.style, outline.points
        if isinstance(style, Stroke):
            renderer.draw_path(_context(renderer, style, snap), Path(points), flip)
            continue
        if style.blur and style.colour:
            _soft_fill(pixels, points, style.colour, style)
            continue
        closed = Path(np.concatenate([points, points[:1]]), closed=True)
        if style.colour:
            face = (*style.colour, style.alpha)
            # Snapping would round a hairline's height to nothing, where its truth has a mark.
            snapped = snap and np.ptp(points, axis=0).min() >= 1
            renderer.draw_path(_context(renderer, None, snapped), closed, flip, face)
        if style.pattern:
            _pattern(pixels, points, style)
        if style.edge:
            renderer.draw_path(_context(renderer, style.edge, snap), closed, flip)
    for glyphs in scene.glyphs:
        _letter(pixels, glyphs)
    return np.ascontiguousarray(pixels[..., :3])


def _context(renderer: Any, stroke: Stroke | None, snap: bool) -> Any:
    context = renderer.new_gc()
    context.set_snap(None if snap else False)
    context.set_linewidth(stroke.width if stroke else 0)
    if stroke:
        context.set_foreground((*stroke.colour, stroke.alpha), isRGBA=True)
        if stroke.dashes:
            context.set_capstyle("round" if stroke.dashes == DOTS else "butt")
            context.set_dashes(0, [length * max(stroke.width, 1.2) for length in stroke.dashes])
    return context


def _window(pixels: Picture, points: Floats, margin: int) -> tuple[Picture, Floats]:
    """The pixels around some points, and the corner at which they start."""
    low = np.maximum(np.floor(points.min(axis=0)).astype(int) - margin, 0)
    high = np.maximum(np.ceil(points.max(axis=0)).astype(int) + margin, 0)
    return pixels[low[1] : high[1], low[0] : high[0], :3], low.astype(float)


def _blend(window: Picture, colour: Colour, alpha: Floats) -> None:
    window[:] = (
        window + (np.float32(255) * np.array(colour, np.float32) - window) * alpha[..., None]
    )


def _soft_fill(pixels: Picture, points: Floats, colour: Colour, paint: Paint) -> None:
    window, corner = _window(pixels, points, round(3 * paint.blur))
    if window.size:
        inside = np.zeros(window.shape[:2], np.float32)
        cv2.fillPoly(inside, [np.round((points - corner - 0.5) * 16).astype(np.int32)], 1, shift=4)
        _blend(
            window, colour, cv2.GaussianBlur(inside, (0, 0), paint.blur) * np.float32(paint.alpha)
        )


def unsteady(picture: Picture, dice: Dice) -> Picture:
    """As if ruled by hand and unevenly inked. Nothing moves by more than a pixel."""
    height, width = picture.shape[:2]

    def field(step: float) -> Floats:
        coarse = dice.arrays.uniform(-1, 1, (int(height / step) + 2, int(width / step) + 2))
        return np.asarray(cv2.resize(coarse.astype(np.float32), (width, height)))

    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    reach, step = dice.uniform(0.2, 0.75), dice.spread(5, 40)
    moved = cv2.remap(
        picture, x + reach * field(step), y + reach * field(step), cv2.INTER_LINEAR,
        borderMode=cv2.BORDER_REPLICATE,
    )  # fmt: skip
    spread = cv2.erode(moved, np.ones((3, 3), np.uint8))
    share = np.clip(field(dice.spread(4, 60)), 0, 1) * np.float32(dice.uniform(0, 0.5))
    return np.asarray(cv2.blendLinear(spread, moved, share, 1 - share), np.uint8)


def _pattern(pixels: Picture, points: Floats, paint: Paint) -> None:
    window, corner = _window(pixels, points, 0)
    if not window.size:
        return
    height, width = window.shape[:2]
    inside = np.zeros((height, width), np.uint8)
    cv2.fillPoly(inside, [np.round((points - corner - 0.5) * 16).astype(np.int32)], 1, shift=4)
    y, x = np.arange(height, dtype=np.float32)[:, None], np.arange(width, dtype=np.float32)[None]
    if paint.pattern in GRADIENTS:
        across = x / width
        alpha = {
            "along": y / height,
            "across": across,
            "tube": 1 - abs(2 * across - 1),
            "gloss": np.clip(1.4 - 12 * abs(across - 0.17), 0, 1),
        }[paint.pattern]
    else:
        alpha = _hatch(x + corner[0], y + corner[1], paint)
    _blend(window, paint.second, alpha * inside)


def _hatch(x: Floats, y: Floats, paint: Paint) -> Floats:
    def stripes(position: Floats) -> Floats:
        distance = np.abs(position % paint.pitch - paint.pitch / 2)
        return np.clip(0.8 + paint.pitch / 20 - distance, 0, 1)

    if paint.pattern == "#":
        return ((x // (paint.pitch / 2) + y // (paint.pitch / 2)) % 2).astype(np.float32)
    if paint.pattern == ".":
        return stripes(x) * stripes(y)
    if paint.pattern in ("o", "•"):  # rings or dots, in rows that are offset
        shifted = x + y // paint.pitch % 2 * paint.pitch / 2
        away = np.hypot(*(place % paint.pitch - paint.pitch / 2 for place in (shifted, y)))
        rim = np.abs(away - 0.25 * paint.pitch) if paint.pattern == "o" else away - paint.pitch / 7
        return np.asarray(np.clip(1 - rim, 0, 1))
    if paint.pattern == "speckle":
        tile = np.random.default_rng(round(paint.pitch * 100)).random((8, 8)) < 0.3
        rows, columns = ((place * 4 // paint.pitch % 8).astype(int) for place in (y, x))
        return np.asarray(tile[rows, columns], np.float32)
    if paint.pattern == "bricks":
        course = (y + paint.pitch / 2) // paint.pitch % 2
        joints: Floats = stripes(x) * ((x // paint.pitch + course) % 2)
        return np.maximum(stripes(y), joints)
    if paint.pattern == "zigzag":
        return stripes(y + np.abs(x % paint.pitch - paint.pitch / 2))
    rising, falling = (x + y) * 0.707, (x - y) * 0.707
    if paint.pattern == "diamonds":
        return _hatch(rising, falling, replace(paint, pattern="#"))
    if paint.pattern and paint.pattern.startswith("wide"):
        across = (rising if paint.pattern.endswith("/") else falling) % paint.pitch
        return np.clip(0.5 + paint.pitch / 4 - np.abs(across - paint.pitch / 2), 0, 1)
    runs: dict[str, list[Floats]] = {
        "/": [rising], "\\": [falling], "x": [rising, falling], "-": [y], "|": [x], "+": [x, y],
    }  # fmt: skip
    directions = runs[str(paint.pattern)]
    return np.maximum(stripes(directions[0]), stripes(directions[-1]))


def _letter(pixels: Picture, glyphs: Glyphs) -> None:
    line = glyphs.line
    window, corner = _window(pixels, glyphs.points, round(line.cap_height))
    if not window.size:
        return
    top, right = line.baseline - line.cap_height, line.left + line.width
    source = np.array([(line.left, top), (right, top), (right, line.baseline)], np.float32)
    target = (glyphs.points[:3] - corner).astype(np.float32)
    matrix = cv2.getAffineTransform(source - 0.5, target - 0.5)
    mask = cv2.warpAffine(line.mask, matrix, window.shape[1::-1], flags=cv2.INTER_CUBIC)
    if glyphs.halo:
        _blend(window, glyphs.halo, cv2.dilate(mask, np.ones((3, 3))) / np.float32(255))
    _blend(window, glyphs.colour, mask / np.float32(255))
