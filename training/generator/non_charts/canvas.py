"""A small page with one look, and smooth shapes and text to put on it."""

import colorsys
from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from numpy.typing import ArrayLike

from training.generator import words
from training.generator.dice import Dice
from unchart_pipeline.geometry import Box, Floats, Picture, Point

Colour = tuple[int, ...]
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
SUBPIXEL_BITS = 3
FONT_FILES = ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "STIXGeneral", "STIXGeneralBol")


@cache
def fonts() -> list[cv2.FontFace]:
    folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    return [cv2.FontFace("sans"), *(cv2.FontFace(str(folder / f"{n}.ttf")) for n in FONT_FILES)]


def hsv(hue: float, saturation: float, value: float) -> Colour:
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb(hue % 1, saturation, value))


def mix(a: Colour, b: Colour, share: float) -> Colour:
    return tuple(round(x + (y - x) * share) for x, y in zip(a, b, strict=True))


def vivid(dice: Dice) -> Colour:
    return hsv(dice.random(), dice.uniform(0.35, 1), dice.uniform(0.45, 1))


def pale(dice: Dice) -> Colour:
    return hsv(dice.random(), dice.one_of(0, 0.1, 0.3) * dice.random(), dice.uniform(0.8, 1))


def arc(centre: Point, radii: Point, start: float = 0, end: float = 2 * np.pi) -> Floats:
    angles = np.linspace(start, end, max(round(abs(end - start) * 8), 2))
    return np.asarray(np.c_[np.cos(angles), np.sin(angles)] * radii + centre)


def part_of(box: Box, left: float, top: float, right: float, bottom: float) -> Box:
    """A box given in fractions of another."""
    x, y, width, height = box.left, box.top, box.width, box.height
    return Box(x + left * width, y + top * height, x + right * width, y + bottom * height)


class Canvas:
    def __init__(self, dice: Dice, size: tuple[int, int] | None = None) -> None:
        self.dice = dice
        aspect = dice.one_of(dice.spread(1.1, 1.9), dice.spread(0.55, 3.2))
        size = size or (round(380 * aspect**0.5), round(380 / aspect**0.5))
        self.width: int = size[0]
        self.height: int = size[1]
        dark = hsv(dice.random(), dice.random(), dice.uniform(0, 0.35))
        self.paper = dice.choices([WHITE, pale(dice), dark], [15, 4, 1])[0]
        self.ink = mix(
            WHITE if self.paper is dark else BLACK, self.paper, dice.one_of(0, 0.15, 0.4)
        )
        self.faint = mix(self.ink, self.paper, dice.uniform(0.3, 0.88))
        self.font, self.em = dice.choice(fonts()), round(dice.spread(6, 15))
        self.pixels: Picture = np.empty((self.height, self.width, 3), np.uint8)
        self.box = Box(0, 0, self.width, self.height)
        self.rectangle(self.box, self.paper)

    def colours(self, count: int) -> list[Colour]:
        dice = self.dice
        scheme = dice.weighted({"any": 5, "wheel": 4, "shades": 2, "greys": 1})
        if scheme == "any":
            return [vivid(dice) for _ in range(count)]
        if scheme == "wheel":
            hue = dice.one_of(0.59, dice.random())
            step, depth, value = dice.uniform(0.1, 0.5), dice.uniform(0.3, 1), dice.uniform(0.7, 1)
            return [hsv(hue + step * i, depth, value) for i in range(count)]
        base = vivid(dice) if scheme == "shades" else self.ink
        return [mix(base, self.paper, 0.1 + 0.7 * i / count) for i in range(count)]

    def spot(self, box: Box | None = None) -> Point:
        left, top, right, bottom = box or self.box
        return self.dice.uniform(left, right), self.dice.uniform(top, bottom)

    def fill(self, points: ArrayLike, colour: Colour, opacity: float = 1) -> None:
        layer = self.pixels if opacity == 1 else self.pixels.copy()
        cv2.fillPoly(layer, [_fixed(points)], colour, cv2.LINE_AA, SUBPIXEL_BITS)
        if opacity < 1:
            cv2.addWeighted(layer, opacity, self.pixels, 1 - opacity, 0, self.pixels)

    def line(self, points: ArrayLike, colour: Colour, width: int = 1, closed: bool = False) -> None:
        cv2.polylines(
            self.pixels, [_fixed(points)], closed, colour, width, cv2.LINE_AA, SUBPIXEL_BITS
        )

    def arrow(self, start: Floats, end: Floats, width: int = 1) -> None:
        along = (end - start) / (np.linalg.norm(end - start) + 1e-9) * (5 + 2 * width)
        side = along[::-1] * (0.45, -0.45)
        self.line([start, end], self.ink, width)
        self.fill([end, end - along + side, end - along - side], self.ink)

    def shape(
        self, points: ArrayLike, fill: Colour | None, edge: Colour | None, width: int = 1
    ) -> None:
        if fill:
            self.fill(points, fill)
        if edge:
            self.line(points, edge, width, closed=True)

    def rectangle(self, box: Box, fill: Colour | None, edge: Colour | None = None) -> None:
        left, top, right, bottom = map(round, box)
        if fill:
            cv2.rectangle(self.pixels, (left, top), (right, bottom), fill, cv2.FILLED)
        if edge:
            cv2.rectangle(self.pixels, (left, top), (right, bottom), edge)

    def markers(self, points: ArrayLike, colour: Colour, radius: float) -> None:
        """One random marker shape, at every point."""
        sides, turn = self.dice.one_of((12, 0), (12, 0), (12, 0), (4, 0), (4, 0.79), (3, 0.52))
        angles = turn + np.arange(sides) * 2 * np.pi / sides
        outline = radius * np.c_[np.cos(angles), np.sin(angles)]
        style = self.dice.weighted({"filled": 6, "hollow": 2, "cross": 0.7 * (sides == 4)})
        for marker in _fixed(np.asarray(points)[:, None] + outline):
            if style == "filled":
                cv2.fillConvexPoly(self.pixels, marker, colour, cv2.LINE_AA, SUBPIXEL_BITS)
            else:
                strokes = (
                    [marker] if style == "hollow" else [marker[::2].copy(), marker[1::2].copy()]
                )
                cv2.polylines(self.pixels, strokes, True, colour, 1, cv2.LINE_AA, SUBPIXEL_BITS)

    def text(
        self,
        text: str,
        at: Point,
        align: float = 0.5,
        size: float = 0,
        colour: Colour | None = None,
    ) -> None:
        """One line, level with `at`, which is its left end at `align` 0 and its right end at 1."""
        size = max(round(size or self.em), 4)
        length = cv2.getTextSize((0, 0), text, (0, 0), self.font, size)[2] if align else 0
        origin = round(at[0] - align * length), round(at[1] + 0.35 * size)
        cv2.putText(self.pixels, text, origin, colour or self.ink, self.font, size)

    def words(self, most: int = 2) -> str:
        return words.phrase(self.dice, 1, most)

    def heading(self, chance: float = 0.6) -> Box:
        """Perhaps write a title. Returns the room that is left."""
        margin = self.dice.uniform(3, 14)
        room = self.box.grown(-margin)
        if not self.dice.chance(chance):
            return room
        size = self.em * self.dice.uniform(1.1, 1.9)
        colour = self.ink
        if self.dice.chance(0.12):
            self.rectangle(Box(0, 0, self.width, margin + 1.5 * size), vivid(self.dice))
            colour = WHITE
        align = self.dice.one_of(0.5, 0.5, 0)
        self.text(
            self.words(5), (margin + align * room.width, margin + size / 2), align, size, colour
        )
        return room._replace(top=margin + size * self.dice.uniform(1.6, 2.4))

    def legend(self, room: Box, colours: list[Colour], chance: float = 0.5) -> Box:
        """Perhaps put a legend at the right or below. Returns the room that is left."""
        if not self.dice.chance(chance):
            return room
        em, colours = self.em, colours[:8]
        if self.dice.chance(0.55):
            left = room.right - min(7 * em, 0.3 * room.width)
            top = room.centre[1] - 0.8 * em * len(colours)
            spots = [(left, top + 1.6 * em * i) for i in range(len(colours))]
            room = room._replace(right=left - em)
        else:
            left = max(room.centre[0] - 3.5 * em * len(colours), room.left)
            spots = [(left + 7 * em * i, room.bottom - em / 2) for i in range(len(colours))]
            room = room._replace(bottom=room.bottom - 2 * em)
        for (x, y), colour in zip(spots, colours, strict=True):
            self.rectangle(Box(x, y, x, y).grown(0.35 * em), colour)
            self.text(self.words(1)[:9], (x + em, y), 0)
        return room


def _fixed(points: ArrayLike) -> np.ndarray:
    return np.asarray(np.round(np.asarray(points, float) * 2**SUBPIXEL_BITS), np.int32)
