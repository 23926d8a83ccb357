"""Which pixels look like the one that a person points at."""

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.editing.fixes import FixError
from unchart_pipeline.geometry import Floats, Picture

Mask = NDArray[np.bool_]
Pixel = tuple[int, int]

REACH = 5  # pixels by which a click may miss a line
PULL = 10  # levels of contrast that a pixel must gain for each pixel that it lies further off
CLEAR = 150  # levels of contrast, past which one stroke is as likely meant as another
BLANK = 25  # levels of colour; closer to the paper is no ink
MIN_COVER = 0.45  # of a pixel that a stroke must cover
OFF_COLOUR = 0.16  # of the ink's contrast
SAME_FILL = 22  # levels of colour
HATCH = 9  # pixels over which a pattern is evened out
NO_INK = "There is only background there. Click on a line, on a point or inside a bar."


def stroke_like(picture: Picture, plot: Picture, at: Pixel) -> tuple[Mask, Mask, Pixel]:
    """The pixels that are the stroke's ink blended with the paper, those of any ink, and the
    pixel of the stroke that was meant."""
    tints = picture.astype(np.float32) - _paper(plot)
    contrast = np.linalg.norm(tints, axis=2)
    ys, xs = (index.ravel() for index in np.indices(contrast.shape)[(slice(None), *_near(at))])
    best = np.argmax(contrast[ys, xs].clip(max=CLEAR) - PULL * np.hypot(xs - at[0], ys - at[1]))
    best = np.argmax(contrast[ys, xs] * (np.hypot(xs - xs[best], ys - ys[best]) < 2))  # its core
    x, y = int(xs[best]), int(ys[best])
    if contrast[y, x] < BLANK:
        raise FixError(NO_INK)
    cover = tints @ tints[y, x] / contrast[y, x] ** 2
    off = np.linalg.norm(tints - cover[..., None] * tints[y, x], axis=2)
    alike = (cover > MIN_COVER) & (cover < 1 / MIN_COVER**0.5) & (off < OFF_COLOUR * contrast[y, x])
    return alike, contrast > 2 * BLANK, (x, y)


def fill_like(picture: Picture, plot: Picture, at: Pixel) -> tuple[Mask, Mask, Pixel]:
    """The same for a fill. A pattern is judged by its mean colour."""
    colours, paper = picture.astype(np.float32), _paper(plot)
    around = colours[_near(at)].reshape(-1, 3)
    colour = np.median(around, axis=0)  # the click may have hit a grid line
    if (np.linalg.norm(around - colour, axis=1) < SAME_FILL).mean() < 0.5 or _is_paper(
        colour, paper
    ):
        colour = np.median(colours[_near(at, 1)].reshape(-1, 3), axis=0)  # a thin bar
    if not _is_solid(np.linalg.norm(colours - colour, axis=2) < SAME_FILL, at):
        colours = np.asarray(cv2.GaussianBlur(colours, (0, 0), HATCH / 3), np.float32)
        colour = colours[at[1], at[0]]
    contrast = float(np.linalg.norm(colour - paper))
    if _is_paper(colour, paper):
        raise FixError(NO_INK)
    alike = np.linalg.norm(colours - colour, axis=2) < min(SAME_FILL, contrast / 2)
    return alike, np.linalg.norm(colours - paper, axis=2) > BLANK, at


def _is_paper(colour: Floats, paper: Floats) -> bool:
    return bool(np.linalg.norm(colour - paper) < BLANK / 2)


def _is_solid(alike: Mask, at: Pixel) -> bool:
    """Whether the colour runs on unbroken near there, along a bar that may be thin or short."""
    near = np.ascontiguousarray(alike[_near(at, 2 * HATCH)], np.uint8)
    shapes = (2 * HATCH, 3), (3, 2 * HATCH), (HATCH, HATCH)
    cores = (cv2.erode(near, np.ones(shape, np.uint8), borderValue=[0]) for shape in shapes)
    return any(core.any() for core in cores)


def _paper(plot: Picture) -> Floats:
    """The commonest colour along the plot's edges, where marks are fewest."""
    inset = min(plot.shape[:2]) // 30
    rim = np.concatenate([plot[inset], plot[:, inset], plot[:, -1 - inset]])
    return np.asarray(np.median(rim, axis=0), np.float32)


def _near(at: Pixel, reach: int = REACH) -> tuple[slice, slice]:
    x, y = at
    return np.s_[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]
