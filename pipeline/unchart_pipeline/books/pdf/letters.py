"""The letters of a page, as lines for its layout and as runs for reading its figures."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from unchart_pipeline.books.pdf.grouping import clipped
from unchart_pipeline.books.pdf.lines import BROKEN, Line, Style, joined
from unchart_pipeline.geometry import Box, Floats

HYPHENS = (2, 0xFFFE)  # PDFium's marks for one that breaks a word at the end of a line
HYPHEN = re.compile(rf"{BROKEN}|(?<=[^\W\d]{{2}})−(?=[^\W\d])")  # R sets each as a minus sign
BOLD = re.compile(rb"(?i)bold|black|heavy|demi|medi|bx\d")
BOLD_WEIGHT = 600
LIGATURES = str.maketrans(
    {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
)
# In font sizes:
MAX_SPACE = 0.55  # a wider gap parts two labels
SHIFTED = 0.12  # from the baseline, for a power, an index or a footnote's mark
NEXT_LINE = 0.7
MIN_HEIGHT = 0.3  # a flatter "2" is a minus sign in a font that misnames its glyphs


class Letters:
    def __init__(self, text: pdfium.PdfTextPage, to_survey: Any, page: Box) -> None:
        self._text, self._to_survey, self._page = text, to_survey, page
        count = text.count_chars()
        self._letters = [_letter(raw.FPDFText_GetUnicode(text, index)) for index in range(count)]
        self._inked = np.flatnonzero([not letter.isspace() for letter in self._letters])
        edges = np.array([text.get_charbox(index) for index in self._inked.tolist()]).reshape(-1, 4)
        a, b, c, d, e, f = to_survey.get()
        corners = edges.reshape(-1, 2, 2) @ np.array([[a, b], [c, d]]) + (e, f)
        self._boxes = np.hstack([corners.min(axis=1), corners.max(axis=1)])
        self._centres = corners.mean(axis=1)

    def lines(self, word_gap: float) -> list[Line]:
        text = self._text
        runs = [Box(*self._to_survey.on_rect(*text.get_rect(i))) for i in range(text.count_rects())]
        visible = [box for run in runs if (box := clipped(run, self._page)).area]
        lines = []
        for box in joined(visible, word_gap):
            stop = min(box.width, box.height) / 3  # a full stop may be drawn apart from its line
            own = self._inked[self._within(box._replace(right=box.right + stop))].tolist()
            style = self._style(own[len(own) // 2]) if own else None
            lines.append(Line(box, self._spelt(own), style))
        return lines

    def count_in(self, box: Box) -> int:
        return len(self._within(box))

    def runs(self, box: Box, shows: Callable[[Box], bool]) -> Iterator[tuple[str, Floats, int]]:
        """Of the letters in the box that show: each run's text, corners and quarter turns."""
        seen = [n for n in self._within(box).tolist() if shows(Box(*self._boxes[n]))]
        run: list[int] = []
        level = True
        for number in seen:
            step = self._step(run[-1], number) if run else "apart"
            if run and step == "apart":
                yield self._run(run, level=level)
                run, level = [], True
            run.append(number)
            level &= step != "shifted"
        if run:
            yield self._run(run, level=level)

    def _within(self, box: Box) -> NDArray[np.intp]:
        return np.flatnonzero(((self._centres >= box[:2]) & (self._centres <= box[2:])).all(axis=1))

    def _spelt(self, indices: list[int]) -> str:
        spaced = (
            " " * (index != before + 1) + self._letters[index]
            for before, index in zip([-1, *indices], indices, strict=False)
        )
        return "".join(spaced).strip().translate(LIGATURES)

    def _style(self, index: int) -> Style:
        name = ctypes.create_string_buffer(256)
        raw.FPDFText_GetFontInfo(self._text, index, name, len(name), ctypes.c_int())
        heavy = raw.FPDFText_GetFontWeight(self._text, index) >= BOLD_WEIGHT
        font = name.value.rpartition(b"+")[2]
        return Style(font, round(self._size(index), 1), heavy or bool(BOLD.search(font)))

    def _matrix(self, index: int) -> Any:
        raw.FPDFText_GetMatrix(self._text, index, matrix := raw.FS_MATRIX())
        return pdfium.PdfMatrix.from_raw(matrix).multiply(self._to_survey)

    def _size(self, index: int) -> float:
        a, b, c, d, *_ = self._matrix(index).get()
        return float(abs(raw.FPDFText_GetFontSize(self._text, index)) * abs(a * d - b * c) ** 0.5)

    def _direction(self, index: int) -> Floats:
        a, b, *_ = self._matrix(index).get()
        return np.asarray(np.array([a, b]) / (math.hypot(a, b) or 1), float)

    def _origin(self, index: int) -> Floats:
        raw.FPDFText_GetCharOrigin(
            self._text, index, x := ctypes.c_double(), y := ctypes.c_double()
        )
        return np.array(self._to_survey.on_point(x.value, y.value))

    def _step(self, before: int, after: int) -> str:
        """How one letter follows another: level, shifted or apart."""
        one, other = int(self._inked[before]), int(self._inked[after])
        size, along = max(self._size(one), self._size(other)), self._direction(one)
        way = self._origin(other) - self._origin(one)
        aside = abs(way @ (-along[1], along[0]))
        ends = [np.array(Box(*self._boxes[n]).corners) @ along for n in (before, after)]
        if (
            along @ self._direction(other) < 0.99
            or aside > NEXT_LINE * size
            or way @ along < -SHIFTED * size
            or ends[1].min() - ends[0].max() > MAX_SPACE * size
        ):
            return "apart"
        return "shifted" if aside > SHIFTED * size else "level"

    def _run(self, numbers: list[int], *, level: bool) -> tuple[str, Floats, int]:
        indices = self._inked[numbers].tolist()
        along = self._direction(indices[0])
        corners = np.array([Box(*self._boxes[number]).corners for number in numbers])
        heights = np.ptp(corners @ (-along[1], along[0]), axis=1)
        sure = level and all(map(self._is_sure, indices, heights))
        text = HYPHEN.sub("-", self._spelt(indices)) if sure else ""
        turns = round(math.atan2(-along[1], along[0]) / (math.pi / 2)) % 4
        return text, corners.reshape(-1, 2), turns

    def _is_sure(self, index: int, height: float) -> bool:
        """Whether the letter is what its glyph shows. Right-to-left text is stored either way."""
        letter = self._letters[index]
        return not (
            raw.FPDFText_HasUnicodeMapError(self._text, index)
            or (letter != BROKEN and not letter.isprintable())
            or letter == "\ufffd"
            or unicodedata.category(letter) in ("Mn", "Sk")  # an accent drawn by itself
            or unicodedata.bidirectional(letter) in ("R", "AL")
            or (letter.isalnum() and letter < "\u3000" and height < MIN_HEIGHT * self._size(index))
        )


def _letter(code: int) -> str:
    if code in HYPHENS:
        return BROKEN
    return "\ufffd" if 0xD800 <= code < 0xE000 or not 0 < code <= 0x10FFFF else chr(code)
