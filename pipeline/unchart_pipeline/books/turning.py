"""Figures that are printed sideways on a page of upright text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import cv2
import numpy as np

from unchart_pipeline.books.pdf.grouping import groups
from unchart_pipeline.geometry import Box, Picture

MIN_TEXTS = 4  # that run one way; a chart has at least so many labels
MAX_TITLES = 2  # upright axis titles, which come out level in a figure that is turned clockwise
SIDE = 1000  # pixels, in which letters are looked for
MIN_SIDE = 150  # pixels of a picture that can hold labels
LETTER = (5, 35)  # pixels of that
MAX_LETTERS = 2000  # a photograph's grain has more
LONG = 1.5  # times as long as high: a text whose shape shows which way it runs
MAX_READ = 12
SURE, AS_GOOD = 0.85, 0.97


def turns_to_upright(turns: Iterable[int]) -> int:
    """From the anticlockwise quarter turns of a figure's texts, those that the figure needs.

    Long category names may all run upwards too, but then the other axis is labelled level.
    """
    count = Counter(turns)
    if count[1] >= MIN_TEXTS and not count[0]:
        return 3
    return int(count[3] >= MIN_TEXTS and count[0] <= MAX_TITLES and count[3] > 2 * count[0])


def turns_of_texts(picture: Picture) -> list[int]:
    """Where a picture's lettering mostly runs up or down, the way that each text can be read."""
    texts = _texts(picture)
    tall = [box for box in texts if box.height > LONG * box.width]
    wide = [box for box in texts if box.width > LONG * box.height]
    if len(tall) < MIN_TEXTS / 2 or _length(tall) < LONG * _length(wide):
        return []
    others = [box for box in texts if box not in tall]
    level = (box for box in others if box.width > box.height)
    if len(list(islice(_readable(picture, list(level), (0,)), MAX_TITLES + 1))) > MAX_TITLES:
        return [0] * (MAX_TITLES + 1)  # which settles it, and soon
    return [*_readable(picture, tall, (1, 3)), *_readable(picture, others, (0, 1, 2, 3))]


def _length(boxes: list[Box]) -> float:
    return sum(max(box.width, box.height) for box in boxes)


def _texts(picture: Picture) -> list[Box]:
    """The longest first."""
    scale = SIDE / max(picture.shape)
    size = [max(round(side * scale), 1) for side in picture.shape[1::-1]]
    grey = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
    ink = cv2.absdiff(grey, np.full_like(grey, np.median(grey[::4, ::4]))) > 90
    stats = cv2.connectedComponentsWithStats(ink.astype(np.uint8))[2][1:]
    sides = stats[:, 2:4].max(axis=1)
    fit = (sides >= LETTER[0]) & (sides <= LETTER[1]) & (stats[:, 2:4].min(axis=1) > 2)
    if not 0 < fit.sum() <= MAX_LETTERS or min(picture.shape[:2]) < MIN_SIDE:
        return []
    letters = [Box(x, y, x + w, y + h) for x, y, w, h, _ in stats[fit].tolist()]
    gap = 0.7 * float(np.median(sides[fit]))
    found = [Box.union(letters[index] for index in group) for group in groups(letters, gap, gap)]
    found.sort(key=lambda box: -max(box.width, box.height))
    return [Box(*(edge / scale for edge in box.grown(gap / 2))) for box in found]


def _readable(picture: Picture, boxes: list[Box], ways: tuple[int, ...]) -> Iterator[int]:
    from unchart_pipeline.detect.ocr import read_lines  # few figures come so far
    from unchart_pipeline.options import Options

    for box in boxes[:MAX_READ]:
        left, top, right, bottom = (max(round(edge), 0) for edge in box)
        crop = picture[top : bottom + 1, left : right + 1]
        reads = read_lines([np.ascontiguousarray(np.rot90(crop, -way)) for way in ways], Options())
        # The recogniser makes something of a text that is turned, but less, and is less sure of it.
        merits = [sum(map(str.isalnum, text)) * confidence**4 for text, confidence in reads]
        best = next(n for n, merit in enumerate(merits) if merit >= AS_GOOD * max(merits))
        if merits[best] and reads[best][1] >= SURE:
            yield ways[best]
