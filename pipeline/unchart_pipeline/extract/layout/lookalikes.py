"""Spells a name like its fellows, where letters and digits look alike."""

import re
from collections.abc import Sequence
from dataclasses import replace
from operator import eq

from unchart_pipeline.detect.record import Text
from unchart_pipeline.tables.calendar import month_of, plain

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
ROMAN = re.compile("[IVX]+")
AS_ROMAN = str.maketrans("1l|Ⅰv", "IIIIV")
LOOKALIKES = {"O": "0", "o": "0", "l": "1", "I": "1"}
NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
STROKES = re.compile("[I1l|mHNVvXxⅠ]{1,4}")


def spelt_like_their_fellows(texts: Sequence[Text]) -> list[Text]:
    """`Oh` beside `24h` is `0h`, `1` beside `II` is `I`, and `lowa` among capitals is `Iowa`."""
    texts = _counted_in_roman(texts)
    return [
        text
        if text.edited or text.role not in ("x_tick", "y_tick", "legend_entry")
        else replace(text, text=_like(text.text, [t.text for t in texts if t.role == text.role]))
        for text in texts
    ]


def _counted_in_roman(texts: Sequence[Text]) -> Sequence[Text]:
    """OCR cannot count strokes: I, II, III and IV come out as 1, I, m and N."""
    row = sorted((t for t in texts if t.role == "x_tick"), key=lambda text: text.box.left)
    if not 3 <= len(row) <= len(NUMERALS) or any(text.edited for text in row):
        return texts
    widths = [text.box.width for text in row]
    if not (
        all(STROKES.fullmatch(text.text) for text in row)
        and widths[0] < widths[1] < widths[2]
        and any(text.text == numeral for text, numeral in zip(row[1:], NUMERALS[1:], strict=False))
    ):
        return texts
    return [replace(t, text=NUMERALS[row.index(t)], confidence=1) if t in row else t for t in texts]


def _like(name: str, fellows: Sequence[str]) -> str:
    romans = sum(bool(ROMAN.fullmatch(other)) for other in fellows)
    if romans >= max(2, len(fellows) / 2) and ROMAN.fullmatch(name.translate(AS_ROMAN)):
        return name.translate(AS_ROMAN)
    if sum(other[:3].lower() in MONTHS for other in fellows) >= max(3, len(fellows) / 2):
        near = [month for month in MONTHS if sum(map(eq, month.title(), name)) >= 2]
        if len(near) == 1 and not month_of(plain(name[:3])) and re.match(r"\w{3}\b", name):
            return near[0].title() + name[3:]
    if re.fullmatch(r"[Oo] \w+", name) and sum(other[0].isdigit() for other in fellows) >= 2:
        return "0" + name[1:]
    if name[0] in LOOKALIKES and len(name) > 1:
        numbered = re.compile(r"[\d.]+ ?" + re.escape(name[1:].strip()) + "s?")
        if any(numbered.fullmatch(other) for other in fellows) and not name[1].isdigit():
            return LOOKALIKES[name[0]] + name[1:]
    if len(name) > 1 and name[-1] in LOOKALIKES:
        numbered = re.compile(re.escape(name[:-1]) + r"\d+")
        if sum(bool(numbered.fullmatch(other)) for other in fellows) >= max(1, len(fellows) / 2):
            return name[:-1] + LOOKALIKES[name[-1]]
    return name
