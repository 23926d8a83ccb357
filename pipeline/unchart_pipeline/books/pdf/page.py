"""What PDFium knows of one page, in the pixels of its survey."""

import ctypes
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from unchart_pipeline.books.pdf.grouping import clipped
from unchart_pipeline.books.pdf.lines import Line, joined
from unchart_pipeline.geometry import Box

SURVEY_SIDE = 1400  # pixels; 120 to the inch on A4, where small print keeps its lines apart
WORD_GAP = SURVEY_SIDE / 100
SAME_WAY = 0.9  # of the letters; a chart's upright category names alone come to less
HAIR = 0.02  # pixels
MAX_FORM_DEPTH = 15
MAX_TAGS = 100_000
HYPHEN = "\x02"  # PDFium's mark for one that breaks a word at the end of a line


@dataclass(frozen=True)
class Item:
    """Something drawn: a picture, a path or a shading."""

    box: Box
    density: float | None
    """For a picture, its own pixels to one of the survey's."""
    content_id: int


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
        count = raw.FPDFPage_CountObjects(self._page)
        objects = (raw.FPDFPage_GetObject(self._page, index) for index in range(count))
        return [item for o in objects for item in _items(o, self._to_survey, self.box, -1, 0)]

    def lines(self) -> list[Line]:
        text = self._text
        runs = [Box(*self._to_survey.on_rect(*text.get_rect(i))) for i in range(text.count_rects())]
        visible = [box for run in runs if (box := clipped(run, self.box)).area]
        to_page = _inverse(self._to_survey)
        lines = []
        for box in joined(visible, WORD_GAP):
            inset = box.height / 6  # keeps out the letters of lines that touch this one
            middle = box.with_span(1, box.top + inset, box.bottom - inset)
            words = text.get_text_bounded(*to_page.on_rect(*middle))
            lines.append(Line(box, " ".join(words.replace(HYPHEN, "").split())))
        return lines

    def alt_texts(self) -> list[Line]:
        """Those of a tagged PDF's figures, each with the box of what it describes."""
        tree = raw.FPDF_StructTree_GetForPage(self._page)
        if not tree:
            return []
        try:
            by_content = _alt_texts(tree)
        finally:
            raw.FPDF_StructTree_Close(tree)
        parts: dict[str, list[Box]] = {}
        for item in self.items:
            if item.content_id in by_content:
                parts.setdefault(by_content[item.content_id], []).append(item.box)
        return [Line(Box.union(boxes), text) for text, boxes in parts.items()]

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

    def _reading_rotation(self) -> int:
        """That which sets nearly all of the text upright, as for a plate printed sideways."""
        letters = self._text.count_chars()
        sample = range(0, letters, letters // 200 + 1)
        drawn = (index for index in sample if not raw.FPDFText_IsGenerated(self._text, index))
        angles = (raw.FPDFText_GetCharAngle(self._text, index) for index in drawn)
        turns = Counter(-round(angle / (math.pi / 2)) % 4 * 90 for angle in angles)
        agreed = (turn for turn, count in turns.items() if count >= SAME_WAY * turns.total())
        return int(next(agreed, self._page.get_rotation()))


def _items(thing: Any, matrix: Any, clip: Box, content_id: int, depth: int) -> Iterator[Item]:
    kind = raw.FPDFPageObj_GetType(thing)
    if kind == raw.FPDF_PAGEOBJ_TEXT:
        return
    content_id = max(raw.FPDFPageObj_GetMarkedContentID(thing), content_id)
    if kind != raw.FPDF_PAGEOBJ_PATH:
        for path in _clip_paths(thing):
            clip = clipped(clip, Box(*matrix.on_rect(*path)))
    if kind == raw.FPDF_PAGEOBJ_FORM:
        own = raw.FS_MATRIX()
        raw.FPDFPageObj_GetMatrix(thing, own)
        inner = pdfium.PdfMatrix.from_raw(own).multiply(matrix)
        for index in range(raw.FPDFFormObj_CountObjects(thing) if depth < MAX_FORM_DEPTH else 0):
            part = raw.FPDFFormObj_GetObject(thing, index)
            yield from _items(part, inner, clip, content_id, depth + 1)
        return
    edges = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(thing, *edges)
    box, density = Box(*matrix.on_rect(*(edge.value for edge in edges))), None
    if kind == raw.FPDF_PAGEOBJ_IMAGE and box.area:
        width, height = ctypes.c_uint(), ctypes.c_uint()
        raw.FPDFImageObj_GetImagePixelSize(thing, width, height)
        density = (width.value * height.value / box.area) ** 0.5
    if box.overlap(clip, 0) >= 0 and box.overlap(clip, 1) >= 0:
        yield Item(clipped(box, clip), density, content_id)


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


def _alt_texts(tree: Any) -> dict[int, str]:
    """By the number of the marked content that each covers."""
    found = {}
    count = raw.FPDF_StructTree_CountChildren(tree)
    rest = [(raw.FPDF_StructTree_GetChildAtIndex(tree, index), "") for index in range(count)]
    for _ in range(MAX_TAGS):  # a damaged tree may be a circle
        if not rest:
            break
        element, text = rest.pop()
        if not element:
            continue
        size = raw.FPDF_StructElement_GetAltText(element, None, 0)
        buffer = ctypes.create_string_buffer(size)
        raw.FPDF_StructElement_GetAltText(element, buffer, size)
        text = text or buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
        for index in range(raw.FPDF_StructElement_CountChildren(element)):
            rest.append((raw.FPDF_StructElement_GetChildAtIndex(element, index), text))
            number = raw.FPDF_StructElement_GetChildMarkedContentID(element, index)
            if text and number >= 0:
                found[number] = text
    return found


def _inverse(matrix: Any) -> Any:
    a, b, c, d, e, f = matrix.get()
    rows = np.linalg.inv([[a, b, 0], [c, d, 0], [e, f, 1]])
    return pdfium.PdfMatrix(*rows[:, :2].ravel().tolist())
