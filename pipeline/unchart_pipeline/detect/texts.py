"""Cuts out each line of text, has it read, and joins wrapped lines."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.detect.alphabets import alphabet_of, in_alphabet
from unchart_pipeline.detect.ctc import Read
from unchart_pipeline.detect.glyphs import GUESSED
from unchart_pipeline.detect.ocr import read_with_head
from unchart_pipeline.detect.record import Mark, Text
from unchart_pipeline.detect.spelling import respelled
from unchart_pipeline.detect.text_lines import TextLine, cut_out
from unchart_pipeline.detect.typeset import TYPESET
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.layers import ROLES
from unchart_pipeline.options import Options

MARGINS = (0.4, 0.38, 0.48)  # heights at the ends, above and below; descenders need the most
SECOND_MARGINS = (0.22, 0.25, 0.3)  # tighter, for a line that neighbours may have spoiled
SURE = 0.85  # a line read with less confidence is read a second way
SURE_OF_SHORT = 0.97  # the same for a short one, which one wrong character changes
LEAST_CONFIDENCE = 0.25  # for a lone character; below it the text is usually a marker or an icon
RUNNER_UP = 0.08
MAX_LINES = 600  # no chart has more; a page of prose would take minutes
LONE_LETTER = re.compile(
    r"(?![OoXx]$)([A-Za-z]|[A-Z]{1,2}[\d₀-₉o]?|[1-9])"
)  # rings and crosses are markers


def read_all(
    pictures: Sequence[Picture],
    found: Sequence[Sequence[TextLine]],
    known: Sequence[str | None],
    options: Options,
) -> tuple[list[list[tuple[TextLine, Read]]], Sequence[str | None]]:
    """What each picture's lines say, and its alphabet where that is not the OCR's own.

    The pictures' lines are read together, to fill batches. `known` has their alphabets, if an
    earlier look has found them.
    """
    every = [
        (owner, line)
        for owner, own in enumerate(found)
        for line in sorted(own, key=lambda line: -line.height)[:MAX_LINES]
    ]
    first = read_with_head([cut_out(pictures[i], line, MARGINS) for i, line in every], options)
    alphabets = known or [
        alphabet_of(head for (owner, _), (_, head) in zip(every, first, strict=True) if owner == i)
        for i in range(len(pictures))
    ]

    def settled(owner: int, both: tuple[Read, Floats]) -> Read:
        return in_alphabet(alphabet, *both) if (alphabet := alphabets[owner]) else both[0]

    reads = [settled(owner, both) for (owner, _), both in zip(every, first, strict=True)]
    retries = [
        (i, owner, other)
        for i, (owner, line) in enumerate(every)
        if line.block > GUESSED
        for other in _other_ways(line, reads[i])
    ]
    crops = [cut_out(pictures[owner], line, SECOND_MARGINS) for _, owner, line in retries]
    for (i, owner, line), both in zip(retries, read_with_head(crops, options), strict=True):
        read = settled(owner, both)
        upright = line.angle == 0 != every[i][1].angle and read[0].isalpha() and read[1] > SURE
        if upright or (read[1] > reads[i][1] and len(read[0]) >= len(reads[i][0]) - 1):
            every[i], reads[i] = (owner, line), read
    by_picture: list[list[tuple[TextLine, Read]]] = [[] for _ in pictures]
    for (owner, line), read in zip(every, reads, strict=True):
        by_picture[owner].append((line, read))
    return by_picture, alphabets


def as_texts(
    picture: Picture, lines: Sequence[tuple[TextLine, Read]], swatches: Sequence[Mark]
) -> tuple[Text, ...]:
    blocks = defaultdict(list)
    for line, (text, confidence) in lines:
        if line.block <= GUESSED and (
            confidence < (SURE if len(text) < 2 else 0.4) or not LONE_LETTER.fullmatch(text)
        ):
            continue
        if text and (len(text) > 1 or confidence >= LEAST_CONFIDENCE):
            spelt = text if confidence == TYPESET else respelled(picture, line, text)
            blocks[line.block].append((line, (spelt, confidence)))
    texts = [
        _joined(entry)
        for block in blocks.values()
        for part in _wrapped(block)
        for entry in _entries(part, swatches)
    ]
    return tuple(sorted(texts, key=lambda text: (text.box.top, text.box.left)))


def _other_ways(line: TextLine, read: Read) -> list[TextLine]:
    """An axis's title mostly runs up the page, but one of a single letter often stands upright."""
    turned = abs(line.angle) == 90
    ways = [line] * (read[1] < (SURE_OF_SHORT if len(read[0]) < 15 else SURE))
    ways += [replace(line, angle=-line.angle)] * (turned and read[1] < SURE)
    if line.angle and len(read[0]) < 2 and ROLES[line.roles.argmax()] == "axis_title":
        size = max(line.length, line.height)
        ways.append(replace(line, angle=0, length=size, height=size))
    return ways


def _wrapped(block: list[tuple[TextLine, Read]]) -> list[list[tuple[TextLine, Read]]]:
    """A block's lines in reading order. Lines that run different ways are different texts."""
    ways = defaultdict(list)
    for line, read in block:
        ways[round(line.angle / 45)].append((line, read))
    texts = []
    for way in ways.values():
        first = max((line for line, _ in way), key=lambda line: line.length)
        way.sort(key=lambda pair: pair[0].centre @ first.down)
        steps = np.diff([line.centre @ first.down for line, _ in way], prepend=-np.inf)
        rows = np.cumsum(steps > 0.6 * first.height)
        order = np.lexsort(([line.centre @ first.along for line, _ in way], rows))
        texts.append([way[i] for i in order])
    return texts


def _entries(
    parts: list[tuple[TextLine, Read]], swatches: Sequence[Mark]
) -> list[list[tuple[TextLine, Read]]]:
    """Lines that have a key each are entries of a legend, and a value is never part of a note."""

    def keyed(line: TextLine) -> bool:
        left, middle = line.corners()[0, 0], line.centre[1]
        return any(
            abs(swatch.box.centre[1] - middle) < 0.5 * line.height
            and -0.5 < (left - swatch.box.right) / line.height < 2.5
            for swatch in swatches
        )

    entries = [parts[:1]]
    for line, read in parts[1:]:
        above = entries[-1][-1][0]
        roles = {ROLES[other.roles.argmax()] for other in (line, above)}
        value_apart = "value_label" in roles and not roles <= {"value_label", "slice_label"}
        if value_apart or (keyed(line) and any(keyed(other) for other, _ in entries[-1])):
            entries.append([])
        entries[-1].append((line, read))
    return entries


def _joined(parts: list[tuple[TextLine, Read]]) -> Text:
    lines = [line for line, _ in parts]
    lengths = [line.length for line in lines]
    roles = np.average([line.roles for line in lines], axis=0, weights=lengths)
    second, first = np.argsort(roles)[-2:]
    text = re.sub(r"(?<=\w-)\n", "", "\n".join(read[0] for _, read in parts))
    return Text(
        text=" ".join(text.split()),
        role=ROLES[first],
        box=Box.around(np.concatenate([line.corners() for line in lines])),
        height=float(np.average([line.height for line in lines], weights=lengths)),
        angle=lines[int(np.argmax(lengths))].angle,
        confidence=min(read[1] for _, read in parts),
        runner_up=ROLES[second] if roles[second] > RUNNER_UP else None,
        lines=tuple(_joined([part]) for part in parts) if len(parts) > 1 else (),
    )
