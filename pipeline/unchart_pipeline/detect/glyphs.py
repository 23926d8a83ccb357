"""Finds the characters that the network left out: lone letters, subscripts and a text's ends."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from unchart_pipeline.detect.record import Mark
from unchart_pipeline.detect.text_lines import PROSE, WORD_GAP, TextLine
from unchart_pipeline.geometry import Box, Picture
from unchart_pipeline.layers import ROLES
from unchart_pipeline.straighten import in_grey

INK_CONTRAST = 60  # grey levels
TALLEST = 16  # pixels; text is shrunk to this height, which is enough to part its characters
MAX_LONE = 24  # more lone shapes than this are markers
LETTER_GAP = 0.4  # text heights
GUESSED = -1  # the block of a line that only its ink speaks for, or less


def with_glyphs(
    picture: Picture, lines: Sequence[TextLine], swatches: Sequence[Mark]
) -> list[TextLine]:
    """The lines, lengthened over characters at their ends, and a guess for each lone character."""
    if len(lines) < 2:
        return list(lines)
    height = float(np.median([line.height for line in lines]))
    taken = np.array([Box.around(line.corners(0.1, 0.2, 0.3)) for line in lines])
    every = [
        glyph
        for glyph in _glyphs(picture, height)
        if not any(swatch.box.contains(glyph.centre) for swatch in swatches)
    ]
    glyphs = [
        glyph
        for glyph in every
        if not ((taken[:, :2] < glyph.centre) & (glyph.centre < taken[:, 2:])).all(axis=1).any()
    ]
    lone = [glyph for glyph in glyphs if 0.8 < glyph.height / height < 1.45]
    roles = np.eye(len(ROLES))[ROLES.index("other")]
    result = list(lines)
    for i, line in enumerate(lines):
        if line.length < 2.5 * line.height:  # its box may take in half of a subscript
            line = _fitted(line, every)
            line = _lengthened(
                line, [g for g in every if g.height < 0.9 * line.height and g not in glyphs]
            )[0]
        line, glyphs = _lengthened(line, glyphs)
        result[i] = _over_subscripts(line, every)
    for number, glyph in enumerate(lone if len(lone) <= MAX_LONE else []):
        if glyph in glyphs:
            line = TextLine(
                np.array(glyph.centre), glyph.width, glyph.height, 0, roles, GUESSED - number
            )
            line, glyphs = _lengthened(line, [other for other in glyphs if other != glyph])
            result.append(line)
    return result


def _over_subscripts(line: TextLine, glyphs: Sequence[Box]) -> TextLine:
    """Some programs set a subscript wholly below the baseline, where it would be cut off."""
    box, height = Box.around(line.corners()), line.height
    drops = [
        (glyph.bottom - box.bottom) / height
        for glyph in glyphs
        if box.left < glyph.left < box.right
        and -0.35 < (glyph.top - box.bottom) / height < 0.2
        and glyph.height < 0.9 * height
    ]
    return replace(line, sunk=max(drops)) if drops and not line.angle else line


def _fitted(line: TextLine, glyphs: Sequence[Box]) -> TextLine:
    """The network's box for a lone letter is often too small, and the letter's ink is exact."""
    own = next((glyph for glyph in glyphs if glyph.contains(tuple(line.centre))), None)
    if (
        line.angle
        or not own
        or own.height < line.height
        or line.length > own.width + 0.5 * own.height
    ):
        return line
    return replace(line, centre=np.array(own.centre), length=own.width, height=own.height)


def _glyphs(picture: Picture, height: float) -> list[Box]:
    """Blots of ink of a character's size and build, from left to right."""
    scale = min(1, TALLEST / height)
    grey = in_grey(picture, scale)
    way = cv2.MORPH_BLACKHAT if np.median(grey[::8, ::8]) > 110 else cv2.MORPH_TOPHAT
    ink = cv2.morphologyEx(grey, way, np.ones((15, 15))) > INK_CONTRAST
    stats = cv2.connectedComponentsWithStats(ink.astype(np.uint8))[2][1:] / scale
    width, tall, fill = stats[:, 2], stats[:, 3], stats[:, 4] / (stats[:, 2] * stats[:, 3] * scale)
    chosen = (
        (tall > 0.45 * height)
        & (tall < 1.45 * height)
        & (width > 0.25 * tall)
        & (width < 1.6 * height)
        & (fill < 0.75)
    )
    return sorted(Box(x, y, x + w, y + h) for x, y, w, h, _ in stats[chosen][:400].tolist())


def _lengthened(line: TextLine, glyphs: list[Box]) -> tuple[TextLine, list[Box]]:
    """The line with the characters that continue it, and those that are left."""
    if line.angle or ROLES[line.roles.argmax()] == "x_tick":
        return line, glyphs
    box, rest, lowered = Box.around(line.corners()), [], 0.0
    gap = (
        WORD_GAP
        if ROLES[line.roles.argmax()] in PROSE and line.length > 3 * line.height
        else LETTER_GAP
    )
    for glyph in glyphs:
        drop = (glyph.bottom - box.bottom) / line.height
        subscript = 0.1 < drop < 0.8 and glyph.height < line.height and glyph.left > box.centre[0]
        key = ROLES[line.roles.argmax()] == "legend_entry" and glyph.left < box.left
        in_line = (
            abs(drop) < 0.15
            and glyph.height > 0.65 * line.height
            and not key
            and ROLES[line.roles.argmax()] != "value_label"
        )
        if (subscript or in_line) and box.overlap(glyph, 0) > -gap * line.height:
            lowered = max(lowered, drop * subscript)
            box = box.with_span(0, min(box.left, glyph.left), max(box.right, glyph.right))
        else:
            rest.append(glyph)
    if lowered and box.width < 3 * line.height:
        box = box.with_span(1, box.top, box.bottom + max(lowered - 0.25, 0.1) * line.height)
    return replace(line, centre=np.array(box.centre), length=box.width, height=box.height), rest
