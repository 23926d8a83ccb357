"""What PDFium knows of one page, in the pixels of its survey."""

import ctypes
import math
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from unchart_pipeline.books.pdf.grouping import clipped
from unchart_pipeline.books.pdf.letters import Letters
from unchart_pipeline.books.pdf.lines import Line
from unchart_pipeline.books.pdf.regions import SURVEY_SIDE
from unchart_pipeline.geometry import Box

WORD_GAP = SURVEY_SIDE / 100
SAME_WAY = 0.9  # of the letters; a chart's upright category names alone come to less
HAIR = 0.02  # pixels
MAX_FORM_DEPTH = 15


@dataclass(frozen=True)
class Item:
    """Something drawn: a picture, a path, a shading or some text."""

    box: Box
    density: float | None
    """For a picture, its own pixels to one of the survey's."""
    is_text: bool


class Page:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page, self._text = page, page.get_textpage()
        page.set_rotation(self._reading_rotation())  # in memory only
        width, height = page.get_size()
        self._scale = SURVEY_SIDE / max(width, height)
        self.box = Box(
            0, 0, max(round(width * self._scale), 1), max(round(height * self._scale), 1)
        )
        left, bottom, right, top = page.get_bbox()
        upright = {
            0: (1, 0, 0, -1, -left, top),
            90: (0, 1, 1, 0, -bottom, -left),
            180: (-1, 0, 0, 1, right, -bottom),
            270: (0, -1, -1, 0, top, right),
        }[page.get_rotation()]
        self._to_survey = pdfium.PdfMatrix(*upright).scale(self._scale, self._scale)

    @cached_property
    def items(self) -> list[Item]:
        """Without the text."""
        return [item for o in self._objects() for item in self._items_of(o, with_text=False)]

    @cached_property
    def letters(self) -> Letters:
        return Letters(self._text, self._to_survey, self.box)

    @cached_property
    def lines(self) -> list[Line]:
        return self.letters.lines(WORD_GAP)

    def contents(self, content_ids: Collection[int]) -> dict[int, list[Item]]:
        """All that is marked with each of these numbers, the text too."""
        marked: dict[int, list[Item]] = {}
        for thing in self._objects() if content_ids else ():
            if (number := raw.FPDFPageObj_GetMarkedContentID(thing)) in content_ids:
                marked.setdefault(number, []).extend(self._items_of(thing, with_text=True))
        return marked

    @contextmanager
    def without_text(self) -> Iterator[None]:
        texts = list(self._page.get_objects([raw.FPDF_PAGEOBJ_TEXT], MAX_FORM_DEPTH))
        for text in texts:
            raw.FPDFPageObj_SetIsActive(text, False)  # in memory only
        try:
            yield
        finally:
            for text in texts:
                raw.FPDFPageObj_SetIsActive(text, True)

    def render(self, box: Box, density: float = 1) -> NDArray[np.uint8]:
        """RGB, with `density` pixels to one of the survey's, and without annotations."""
        width, height = (max(round(side * density), 1) for side in (box.width, box.height))
        # PDFium rounds a picture's edges outwards, and would resample it for a hair's breadth.
        across, down = (width - 2 * HAIR) / box.width, (height - 2 * HAIR) / box.height
        left, top = HAIR - box.left * across, HAIR - box.top * down
        bitmap = pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
        matrix = raw.FS_MATRIX(self._scale * across, 0, 0, self._scale * down, left, top)
        whole = raw.FS_RECTF(0, 0, width, height)
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, self._page, matrix, whole, 0)
        return np.array(bitmap.to_numpy()[..., ::-1], np.uint8)

    def _objects(self) -> Iterator[Any]:
        count = raw.FPDFPage_CountObjects(self._page)
        return (raw.FPDFPage_GetObject(self._page, index) for index in range(count))

    def _items_of(self, thing: Any, *, with_text: bool) -> Iterator[Item]:
        return _items(thing, self._to_survey, self.box, 0, with_text)

    def _reading_rotation(self) -> int:
        """That which sets nearly all of the text upright, as for a plate printed sideways."""
        letters = self._text.count_chars()
        sample = range(0, letters, letters // 200 + 1)
        drawn = (index for index in sample if not raw.FPDFText_IsGenerated(self._text, index))
        angles = (raw.FPDFText_GetCharAngle(self._text, index) for index in drawn)
        turns = Counter(-round(angle / (math.pi / 2)) % 4 * 90 for angle in angles)
        agreed = (turn for turn, count in turns.items() if count >= SAME_WAY * turns.total())
        return int(next(agreed, self._page.get_rotation()))


def _items(thing: Any, matrix: Any, clip: Box, depth: int, with_text: bool) -> Iterator[Item]:
    kind = raw.FPDFPageObj_GetType(thing)
    if kind == raw.FPDF_PAGEOBJ_TEXT and not with_text:
        return
    if kind != raw.FPDF_PAGEOBJ_PATH:
        for path in _clip_paths(thing):
            clip = clipped(clip, Box(*matrix.on_rect(*path)))
    if kind == raw.FPDF_PAGEOBJ_FORM:
        own = raw.FS_MATRIX()
        raw.FPDFPageObj_GetMatrix(thing, own)
        inner = pdfium.PdfMatrix.from_raw(own).multiply(matrix)
        for index in range(raw.FPDFFormObj_CountObjects(thing) if depth < MAX_FORM_DEPTH else 0):
            part = raw.FPDFFormObj_GetObject(thing, index)
            yield from _items(part, inner, clip, depth + 1, with_text)
        return
    edges = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(thing, *edges)
    box, density = Box(*matrix.on_rect(*(edge.value for edge in edges))), None
    if kind == raw.FPDF_PAGEOBJ_IMAGE and box.area:
        width, height = ctypes.c_uint(), ctypes.c_uint()
        raw.FPDFImageObj_GetImagePixelSize(thing, width, height)
        density = (width.value * height.value / box.area) ** 0.5
    if box.overlap(clip, 0) >= 0 and box.overlap(clip, 1) >= 0:
        yield Item(clipped(box, clip), density, kind == raw.FPDF_PAGEOBJ_TEXT)


def _clip_paths(thing: Any) -> Iterator[Box]:
    clip = raw.FPDFPageObj_GetClipPath(thing)
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip) if clip else 0):
        points = []
        for index in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
            points.append((x.value, y.value))
        if points:
            yield Box.around(points)
