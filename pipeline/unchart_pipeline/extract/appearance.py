"""How a mark looks, so that it can be matched to its like and to its legend key."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.detect.record import Look, Text
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.geometry import Box, Floats, Picture

COLOUR_STEP = 14.0  # CIELAB distance at which two fills are plainly different
INK_STEP = 24.0  # the same for thin strokes, whose colour resampling dilutes
LOOK_WEIGHT = 0.55
ALIKE = 1.0  # marks nearer than this may be of one series
MAX_SAMPLES = 1500
MAX_SIDE = 160  # pixels
LATTICE = np.mgrid[0:1:24j, 0:1:24j].reshape(2, -1).T


@dataclass(frozen=True)
class Appearance:
    colour: Floats
    """In steps of plain difference."""
    look: Floats | None = None
    grain: Floats = field(default_factory=lambda: np.zeros(3))
    """Of hatching: which way it runs, and how fine it is."""

    def distance(self, other: "Appearance") -> float:
        colours = _length(self.colour - other.colour)
        colours = min(colours, 2 + 0.3 * (colours - 2)) + _length(self.grain - other.grain)
        if self.look is None or other.look is None:
            return colours
        return 0.7 * colours + LOOK_WEIGHT * _length(self.look - other.look)


def _length(vector: Floats) -> float:
    return math.sqrt(vector @ vector)


def typical(appearances: Sequence[Appearance]) -> Appearance:
    looks = [a.look for a in appearances if a.look is not None]
    return Appearance(
        np.median([a.colour for a in appearances], axis=0),
        np.median(looks, axis=0) if looks else None,
        np.median([a.grain for a in appearances], axis=0),
    )


def distances(these: Sequence[Appearance], those: Sequence[Appearance]) -> Floats:
    return np.array([[a.distance(b) for b in those] for a in these]).reshape(len(these), len(those))


def lab(pixels: Picture | Floats) -> Floats:
    """CIELAB of any array whose last dimension is RGB from 0 to 255."""
    flat = np.divide(pixels, 255, dtype=np.float32).reshape(1, -1, 3)
    return np.asarray(cv2.cvtColor(flat, cv2.COLOR_RGB2Lab), np.float32).reshape(pixels.shape)


def inks_on(paper: Floats, pixels: Picture) -> Floats:
    """How each pixel of a picture differs from the paper, in CIELAB."""
    row = np.tile(paper.astype(np.float32), (pixels.shape[1], 1))  # NumPy is slow along threes
    return lab(pixels) - row


def delta_e(inks: Floats) -> Floats:
    """The length of each colour difference, far faster than `np.linalg.norm`."""
    return np.asarray(np.sqrt(np.square(inks) @ np.ones(3, inks.dtype)))


def _quantile(ordered: Floats, share: float) -> Floats:
    """Of sorted rows. On a few hundred pixels, NumPy's own spends its time on its arguments."""
    whole, part = divmod(share * (len(ordered) - 1), 1)
    return np.asarray((1 - part) * ordered[int(whole)] + part * ordered[int(whole) + (part > 0)])


def sampled(picture: NDArray[Any], points: Floats) -> NDArray[Any]:
    """The pixels under points, whose last dimension is x and y."""
    cells = np.minimum(np.maximum(points.astype(int), 0), np.subtract(picture.shape[1::-1], 1))
    return np.asarray(picture[cells[..., 1], cells[..., 0]])


def sampled_grid(picture: NDArray[Any], xs: Floats, ys: Floats) -> NDArray[Any]:
    """The pixels at which these columns and rows cross."""
    return picture.take(ys.astype(int), 0, mode="clip").take(xs.astype(int), 1, mode="clip")


def page_colour(picture: Picture) -> Floats:
    """The usual CIELAB colour of the picture's top and bottom rows."""
    rows = np.sort(np.concatenate([picture[0], picture[-1]]), axis=0, kind="stable")
    return lab(_quantile(rows, 0.5)[None])


def paper_colour(picture: Picture, box: Box, marks: Sequence[Box] = ()) -> Floats:
    """The usual colour in a box, away from any marks. Marks that were not found may fill most of
    it, so the page's colour counts wherever a good part of the box has it."""
    points = box[:2] + LATTICE * (box.width, box.height)
    sides = np.array(marks).reshape(-1, 1, 4)
    clear = ~((points >= sides[..., :2]) & (points <= sides[..., 2:])).all(axis=2).any(axis=0)
    colours = lab(sampled(picture, points[clear] if clear.any() else points))
    bare = np.linalg.norm(colours - page_colour(picture), axis=1) < 3
    return _quantile(np.sort(colours[bare] if bare.mean() > 0.3 else colours, axis=0), 0.5)


def fill_of(pixels: Picture, look: Look | None = None) -> Appearance:
    """A fill by its colour and by how far its lightness ranges, which tells hatching from flat."""
    colours = lab(pixels.reshape(-1, 3)[:: 1 + pixels.size // (3 * MAX_SAMPLES)])
    colours.sort(axis=0)
    least, low, median, high, most = (_quantile(colours, q) for q in (0.1, 0.15, 0.5, 0.85, 0.9))
    middle = (median + colours.clip(least, most).mean(axis=0)) / 2
    return Appearance(
        np.append(middle, 0.35 * (high - low)[0]) / COLOUR_STEP, np.array(look) if look else None
    )


def fill_in(
    picture: Picture, box: Box, look: Look | None, texts: Sequence[Text] = ()
) -> Appearance:
    """The fill of a bar or a key, without its outline or any text on it."""
    margin = min(0.24 * min(box.width, box.height), 5)
    pixels, left, top = window(picture, box.grown(-margin - 0.3))
    if not pixels.size:
        return fill_of(sampled(picture, np.array([box.centre])), look)
    for axis in (0, 1):  # a stretch from the middle will do
        spare = max(pixels.shape[axis] - MAX_SIDE, 0) // 2
        pixels = np.moveaxis(np.moveaxis(pixels, axis, 0)[spare : -spare or None], 0, axis)
        left, top = left + spare * axis, top + spare * (1 - axis)
    clear = np.ones(pixels.shape[:2], bool)
    for lines in (clear, clear.T):  # an error bar runs down the middle
        if len(lines) > 9:
            lines[len(lines) // 2 - 2 : len(lines) // 2 + 2] = False
    for text in texts:
        if text.box.gap(box) == 0:
            hidden = np.maximum(
                np.subtract(text.box.grown(0.4 * text.height), (left, top) * 2), 0
            ).astype(int)
            clear[hidden[1] : hidden[3], hidden[0] : hidden[2]] = False
    fill = fill_of(pixels[clear] if clear.sum() > 8 else pixels, look)
    return replace(fill, grain=_grain(pixels, clear))


def _grain(pixels: Picture, clear: np.ndarray) -> Floats:
    if min(clear.shape) < 5 or clear.sum() < 30:
        return np.zeros(3)
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    dy, dx = (np.gradient(grey, axis=axis)[clear] for axis in (0, 1))
    energy = dx**2 + dy**2
    hatched = np.clip(((energy > 15**2).mean() - 0.15) / 0.15, 0, 1)
    ways = np.array([np.mean(dx**2 - dy**2), np.mean(2 * dx * dy)]) / (energy.mean() + 1e-6)
    return np.asarray(
        hatched * np.append(ways, 0.5 * np.sqrt(energy.mean() / (grey[clear].var() + 1)))
    )


def ink_of(pixels: Picture, paper: Floats, look: Look | None) -> Appearance:
    """A stroke or marker by the pixels that differ most from the paper."""
    colours = lab(pixels.reshape(-1, 3))
    contrast = delta_e(colours - paper)
    strong = colours[contrast >= 0.8 * _quantile(np.sort(contrast), 0.92)]
    return ink_with(_quantile(np.sort(strong, axis=0), 0.5), look)


def ink_with(colour: Floats, look: Look | None = None) -> Appearance:
    """From CIELAB."""
    return Appearance(
        np.append(colour * (0.75, 1, 1), [0.0]) / INK_STEP, np.array(look) if look else None
    )


def lab_of_ink(ink: Appearance) -> Floats:
    """The CIELAB colour from which `ink_of` made it."""
    return np.asarray(ink.colour[:3] * INK_STEP / (0.75, 1, 1))


def ink_along(
    picture: Picture, points: Floats, reach: float, paper: Floats, look: Look | None
) -> Appearance:
    """The ink within `reach` pixels of some points."""
    steps = {round(reach * half / 2) for half in range(-2, 3)}
    around = np.array([(x, y) for x in steps for y in steps])
    return ink_of(sampled(picture, points[:: 1 + len(points) // 60, None] + around), paper, look)


def clusters(appearances: Sequence[Appearance], apart: float = ALIKE) -> list[int]:
    """A number from 0 for each appearance, equal for those that are alike."""
    leaders: list[Appearance] = []
    numbers = []
    for appearance in appearances:
        gaps = [appearance.distance(leader) for leader in leaders]
        if not gaps or min(gaps) > apart:
            leaders.append(appearance)
            gaps.append(0)
        numbers.append(int(np.argmin(gaps)))
    return numbers
