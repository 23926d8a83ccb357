"""Lines of text, and which of them are captions, body text, or may be a figure's labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from unchart_pipeline.books.captions import is_caption, without_number
from unchart_pipeline.books.pdf.grouping import groups
from unchart_pipeline.geometry import Box

MIN_PROSE_WIDTH = 17  # em; about six words
MAX_LEADING = 1.3  # em between the lines of a paragraph, which a typewriter spaces widely
ALIGNED, INDENT = 0.6, 4.5  # em
MAX_LABEL_GAP = 1.5  # em from an axis to its tick labels
MIN_TICK_LABELS = 3
LARGER = 1.1  # times the size of a type; 10 points after 9 are
SENTENCE = re.compile(r"(?:\S+ ){6,}\S+[.:]$")
NOTE = re.compile(r"(?i)(?:not[ae]s?|sources?|quellen?|anmerkung(?:en)?|fuentes?|font[ei]s?) ?:")
BROKEN = "\xad"  # stands for a hyphen at the end of a line


class Style(NamedTuple):
    font: bytes
    size: float
    bold: bool


@dataclass(frozen=True)
class Line:
    box: Box
    text: str = ""
    """Empty where only its ink is known."""
    style: Style | None = None


@dataclass(frozen=True)
class Texts:
    captions: list[Line]
    """Each with all of its lines."""
    prose: list[Box]
    labels: list[Box]


def joined(pieces: Sequence[Box], gap: float) -> list[Box]:
    """Letters or words into lines. Only their middles count, since lines may touch."""
    middles = [p.with_span(1, p.top + p.height / 3, p.bottom - p.height / 3) for p in pieces]
    return [Box.union(pieces[index] for index in line) for line in groups(middles, gap, 0)]


def as_one(block: Sequence[Line], page: Sequence[Line]) -> Line:
    """A broken word keeps its hyphen where the page has it so elsewhere, or a name follows."""

    def mended(word: re.Match[str]) -> str:
        compound = f"{word[1]}-{word[2]}"
        keep = not word[2][:1].islower() or any(compound in line.text for line in page)
        return compound if keep else word[1] + word[2]

    text = re.sub(rf"\b(\w*){BROKEN} ?(\w*)", mended, " ".join(line.text for line in block))
    return Line(Box.union(line.box for line in block), text, block[0].style)


def sort_lines(lines: Sequence[Line], em: float, tagged_captions: Sequence[Box] = ()) -> Texts:
    lines = sorted(lines, key=lambda line: line.box.top)
    blocks = [[line for line in lines if box.contains(line.box.centre)] for box in tagged_captions]
    in_caption = {line for block in blocks for line in block}
    prose: set[Line] = set()
    for index, line in enumerate(lines):
        if is_caption(line.text) and line not in prose and line not in in_caption:
            blocks.append(_block(lines, index, em))
            in_caption.update(blocks[-1])
        elif line.box.width >= MIN_PROSE_WIDTH * em:
            below = _next_line(lines, index, em)
            follower = lines[below] if below and not is_caption(lines[below].text) else None
            if follower and _continues(line, follower, em, known=line in prose):
                prose |= {line, follower}
            elif SENTENCE.match(line.text):
                prose.add(line)
    prose |= _narrow_columns(lines, prose, em)
    for index, line in enumerate(lines):
        if NOTE.match(line.text):
            prose -= set(_block(lines, index, em))
    others = [line for line in lines if line not in in_caption]
    return Texts(
        [as_one(block, lines) for block in blocks if block],
        [line.box for line in others if line in prose],
        [line.box for line in others if line not in prose],
    )


def has_tick_labels(box: Box, labels: Sequence[Box], em: float) -> bool:
    """Whether a few short texts stand right outside its left or its bottom edge."""
    left = bottom = 0
    for label in labels:
        if label.height > em / 2 and label.width < MIN_PROSE_WIDTH * em:
            x, y = label.centre
            beside = box.top - em < y < box.bottom + em and x < box.left
            left += beside and box.left - label.right < MAX_LABEL_GAP * em
            under = box.left - em < x < box.right + em and y > box.bottom
            bottom += under and label.top - box.bottom < MAX_LABEL_GAP * em
    return max(left, bottom) >= MIN_TICK_LABELS


def _narrow_columns(lines: Sequence[Line], prose: set[Line], em: float) -> set[Line]:
    """Body text that runs beside a figure, known by the style and the margin of the rest."""
    margins = {(line.style, round(line.box.left)) for line in prose if line.style}

    def is_flush(line: Line) -> bool:
        return any(s == line.style and abs(x - line.box.left) < ALIGNED * em for s, x in margins)

    found = set()
    for index, line in enumerate(lines):
        if line.text.count(" ") >= 2 and is_flush(line):
            below = _next_line(lines, index, em)
            found |= {line, lines[below]} if below and is_flush(lines[below]) else set()
    return found


def _continues(line: Line, follower: Line, em: float, *, known: bool) -> bool:
    """A title's lines are centred, and the line under a row of tick labels is short."""
    shift = line.box.left - follower.box.left
    long = follower.box.width >= MIN_PROSE_WIDTH * em
    if line.style and follower.style and line.style.bold and not follower.style.bold:
        return False  # a subtitle, or a heading's first paragraph
    flush_right = abs(line.box.right - follower.box.right) < ALIGNED * em
    if abs(shift) < ALIGNED * em:
        return long or known or bool(follower.text.endswith((".", ":")))
    return long and flush_right and abs(shift) < INDENT * em


def _next_line(lines: Sequence[Line], index: int, em: float) -> int | None:
    box = lines[index].box
    for below in range(index + 1, len(lines)):
        other = lines[below].box
        if other.top > box.bottom + MAX_LEADING * em:
            break
        if other.centre[1] > box.bottom and other.overlap(box, 0) > 0:
            return below
    return None


def _block(lines: Sequence[Line], index: int, em: float) -> list[Line]:
    """A caption: what stands on the line of its number, and the lines that follow closely."""
    block = [first := lines[index]]
    if _is_number(first):  # which may be set off by a wide space
        rest = (n for n, line in enumerate(lines) if _follows_on(first.box, line.box, em))
        if (found := next(rest, None)) is not None:
            block.append(lines[index := found])
    while below := _next_line(lines, index, em):
        last, line = block[-1].box, lines[below]
        hanging = -ALIGNED * em < line.box.left - first.box.left < INDENT * em * 2
        centred = abs(line.box.centre[0] - last.centre[0]) < ALIGNED * em
        close = line.box.top - last.bottom < 0.75 * max(last.height, line.box.height)
        if is_caption(line.text) or line.text.isdecimal() or not (close and (hanging or centred)):
            break
        if _is_larger(line, block[-1]) and not _is_number(block[-1]):  # a heading, or body text
            break
        block.append(line)
        index = below
    return block


def _is_number(line: Line) -> bool:
    """Whether it says "Figure 3." and no more."""
    return is_caption(line.text) and not without_number(line.text)


def _is_larger(line: Line, other: Line) -> bool:
    """The heights must agree, since a line's style is that of one letter, which may be an index."""
    by_size = line.style and other.style and line.style.size > LARGER * other.style.size
    return bool(by_size) and line.box.height > other.box.height


def _follows_on(box: Box, other: Box, em: float) -> bool:
    return other.overlap(box, 1) > box.height / 2 and 0 < other.left - box.right < INDENT * em
