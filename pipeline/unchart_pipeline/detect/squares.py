"""Finds the filled keys of a tightly set legend, which the network takes for letters."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from unchart_pipeline.detect.record import Mark
from unchart_pipeline.detect.text_lines import TextLine
from unchart_pipeline.geometry import Box, Picture
from unchart_pipeline.layers import ROLES

FAINT = 14  # levels of 255
INK_LEVELS = (32, 60, 95, FAINT)  # letters blur into a key at one, its outline fades at another
UNLIKE = 32  # levels of 255
PALE = 0.45  # of the letters' contrast
LEAST_SIDE = 5  # pixels
FULL = 0.94  # of its box, which a square fills and a round letter does not
SHARP, BLURRED = 0.65, 0.3  # of a true corner's ink; less will do for a blot that is in no word
# In text heights:
SIDES = (0.55, 1.6)
SPACE = 0.3  # before a key
REACH = 2.5  # from a key's left side to its name

AS_ENTRY = np.array([role == "legend_entry" for role in ROLES], float)


def with_square_keys(
    picture: Picture, lines: Sequence[TextLine], swatches: Sequence[Mark]
) -> tuple[list[TextLine], tuple[Mark, ...]]:
    """The lines, parted at each key, and the keys with those that were missed."""
    strips = [(line, *_contrast_around(picture, line)) for line in lines if _may_name(line)]
    found = (box for strip in strips for box in _squares(*strip))
    boxes = list(dict.fromkeys(found))
    seen = [s.box for s in swatches if abs(s.box.width - s.box.height) < 0.25 * s.box.height]
    boxes += [box for box in seen if boxes and all(box.shared_area(other) == 0 for other in boxes)]
    keys = [box for box in boxes if any(_are_fellows(picture, box, other) for other in boxes)]
    twins = dict(pair for strip in strips for pair in _twin_bars(*strip))
    if len(twins) > 1:
        keys = list(twins)
        swatches = [s for s in swatches if all(s.box.shared_area(key) == 0 for key in twins)]
    blocks = iter(range(max((line.block for line in lines), default=0) + 1, 1 << 30))
    parted = [part for line in lines for part in _parted(line, keys, blocks)]
    missed = [key for key in keys if all(key.shared_area(s.box) == 0 for s in swatches)]
    return parted, (*swatches, *(Mark(twins.get(key, key), (), 0.9) for key in missed))


def _may_name(line: TextLine) -> bool:
    role = ROLES[line.roles.argmax()]
    number = role == "y_tick" and line.length < 4 * line.height
    return not line.angle and not number and role not in ("x_tick", "value_label")


def _contrast_around(picture: Picture, line: TextLine) -> tuple[Picture, tuple[int, ...]]:
    """How unlike the paper each pixel is, and what moves a box among them into the picture."""
    box, height = Box.around(line.corners()), line.height
    left, top = max(int(box.left - (REACH + 1) * height), 0), max(int(box.top - 0.55 * height), 0)
    pixels = picture[top : int(box.bottom + 0.55 * height) + 1, left : int(box.right)]
    if min(pixels.shape[:2]) < LEAST_SIDE + 2:
        return np.zeros((1, 1), np.uint8), (left, top) * 2
    rim = np.sort(pixels[[0, -1], ::3].reshape(-1, 3), axis=0)
    apart = cv2.absdiff(pixels, np.broadcast_to(rim[len(rim) // 2], pixels.shape).copy())
    return np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2]), (left, top) * 2


def _twin_bars(
    line: TextLine, contrast: Picture, shift: Sequence[int]
) -> Iterator[tuple[Box, Box]]:
    """Keys that are a small chart of two bars, each with its taller bar."""
    ink, bars = (contrast > UNLIKE).astype(np.uint8), []
    for outline in cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, wide, tall = cv2.boundingRect(outline)
        full = cv2.contourArea(outline) > FULL * (wide - 1) * (tall - 1)
        if full and max(3, 0.35 * line.height) < wide < 0.75 * tall:
            bars.append(Box(*np.add((x, y, x + wide, y + tall), shift).tolist()))
    for tall_bar, low in pairwise(sorted(bars)):
        level = max(abs(tall_bar.bottom - low.bottom), abs(tall_bar.width - low.width)) < 2
        if level and tall_bar.gap(low) < low.width and 1 < low.top - tall_bar.top < low.height:
            yield Box.union([tall_bar, low]), tall_bar


def _squares(line: TextLine, contrast: Picture, shift: Sequence[int]) -> list[Box]:
    box, height = Box.around(line.corners()), line.height
    found: list[Box] = []
    for level in INK_LEVELS:
        for blot in _square_blots(contrast, level, height):
            square = Box(*np.add(blot, shift).tolist())
            if (
                abs(square.centre[1] - line.centre[1]) < 0.3 * height
                and box.left - REACH * height < square.left < box.right - 1.3 * height
                and all(square.shared_area(other) == 0 for other in found)
            ):
                found.append(square)
    return found


def _square_blots(contrast: Picture, level: int, height: float) -> Iterator[Box]:
    """A blot that is far paler than the letters is no letter, and need not show all its sides."""
    ink = (contrast > level).astype(np.uint8)
    for outline in cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, wide, tall = cv2.boundingRect(outline)
        if (
            max(LEAST_SIDE, SIDES[0] * height) <= tall <= SIDES[1] * height + 2
            and abs(wide - tall) <= 0.15 * tall + 0.5
            and not ink[y : y + tall, max(x - round(SPACE * height), 0) : x].any()
        ):
            blot = contrast[y : y + tall, x : x + wide]
            full = cv2.contourArea(outline) > FULL * (wide - 1) * (tall - 1)
            spaced = not ink[y : y + tall, x + wide : x + wide + 2].any() or not ink[:, :x].any()
            sharp = _corners(blot) > (BLURRED if spaced else SHARP)
            if blot.max() < PALE * contrast.max() or (full and level > FAINT and sharp):
                yield Box(x, y, x + wide, y + tall)


def _corners(blot: Picture) -> float:
    """A square's corner is inked as the product of its sides is, and that of a D or an o less."""
    rows, columns = np.median(blot[[0, -1]], axis=1), np.median(blot[:, [0, -1]], axis=0)
    expected = np.outer(rows, columns) / blot.max()
    return float(np.sort(blot[[0, -1]][:, [0, -1]] / (expected + 1), axis=None)[:2].mean())


def _are_fellows(picture: Picture, a: Box, b: Box) -> bool:
    """Of one size, in a row or a column, and unlike within. The same letter twice is alike."""
    offsets = np.abs(np.subtract(a.centre, b.centre)) / a.height
    if max(abs(a.width - b.width), abs(a.height - b.height)) > 1.5 + 0.25 * a.height:
        return False
    if offsets.min() > 0.25 or offsets.max() < 1.1 or offsets[1] > 6:
        return False
    first, second = (
        cv2.getRectSubPix(picture, (max(int(a.height) - 2, 1),) * 2, (x - 0.5, y - 0.5)).astype(
            float
        )
        for x, y in (a.centre, b.centre)
    )
    return bool(np.abs(first - second).max(axis=2).mean() > UNLIKE)


def _parted(line: TextLine, keys: Sequence[Box], blocks: Iterator[int]) -> list[TextLine]:
    start, end = line.centre[0] - line.length / 2, line.centre[0] + line.length / 2
    own = sorted(
        key
        for key in keys
        if abs(key.centre[1] - line.centre[1]) < 0.5 * line.height
        and start - REACH * line.height < key.left < end
    )
    if line.angle or not own:
        return [line]
    inner = [key for key in own if key.centre[0] > start]
    starts = [start, *(key.right + 0.1 * line.height for key in inner)]
    ends = [*(key.left - SPACE * line.height - 1 for key in inner), end]
    parts = [(a, b) for a, b in zip(starts, ends, strict=True) if b - a > 0.4 * line.height]
    return [
        replace(
            line,
            centre=np.array([(a + b) / 2, line.centre[1]]),
            length=b - a,
            roles=AS_ENTRY if a > own[0].left else line.roles,
            block=next(blocks) if i else line.block,
        )
        for i, (a, b) in enumerate(parts)
    ]
