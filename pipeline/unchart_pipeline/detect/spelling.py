"""Mends what OCR cannot tell from the shapes of characters alone: their size, height and words."""

import re
from collections.abc import Sequence

import cv2
import numpy as np

from unchart_pipeline.detect.maps import blobs, bounds
from unchart_pipeline.detect.text_lines import TextLine, cut_out
from unchart_pipeline.geometry import Box, Picture

POWER = re.compile(r"(.*10|2|e)\^?\s?([-−–]?\d{1,2})")
SUPERSCRIPTS = str.maketrans("0123456789-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻")
RAISED = 0.22  # of the height of a number, by which an exponent's foot clears the baseline
SMALL_LIKE_CAPITAL = re.compile(r"[cosuvwxz][a-z ]*[bdfhkl]")
CAPITAL = 0.87  # of the height of a line's tall letters; small ones reach three quarters
LIKE_DIGITS = {"l": "1", "I": "1", "O": "0"}
LOOKALIKES = (
    (re.compile(r"(?<![\w.,])0(?=[a-z]{4}|[A-Z]{3})"), "O"),
    (re.compile(r"^O(?= ?[€$%]$)"), "0"),
    (re.compile(r"\bl(?=[cdmnrstvz][a-z]{2}|owa|ll[a-z])|(?<=[A-Z]{2})l(?=[A-Z])"), "I"),
    (re.compile(r"^Oul$"), "Oui"),
    (re.compile(r"(?<=\d)#+$"), "*"),
    (re.compile(r"(?<=\w)_\{?(\w{1,3})\}"), r"\1"),  # the recogniser has learnt some TeX
    (re.compile("°?℃"), "°C"),
    (re.compile("Ⅱ"), "II"),
    (re.compile("Ⅲ"), "III"),
    (re.compile("Ⅳ"), "IV"),
)


def respelled(picture: Picture, line: TextLine, text: str) -> str:
    if power := POWER.fullmatch(text):
        raised = _ends_raised(
            picture, line, 0 if power[1].endswith("10") else len(power[2].lstrip("-−–"))
        )
        return power[1] + power[2].translate(SUPERSCRIPTS) if raised else text
    if SMALL_LIKE_CAPITAL.match(text) and _starts_tall(picture, line):
        text = text[0].upper() + text[1:]
    for wrong, right in LOOKALIKES:
        text = wrong.sub(right, text)
    return text


def like_its_fellows(text: str, fellows: Sequence[str]) -> str:
    """`yl` beside `y2` and `y3` is `y1`."""
    if text[:1] in LIKE_DIGITS and 1 < len(text) < 7:  # `Oh` beside `2 h` and `4 h` is `0 h`
        units = [m[1] for other in fellows if (m := re.fullmatch(r"\d+( ?\D+)", other))]
        alike = [unit for unit in units if unit.strip() == text[1:].strip()]
        if len(alike) > (text[0] != "O" or len(text) > 3):
            return LIKE_DIGITS[text[0]] + alike[0]
    if re.match(r"[1l|] [a-z]", text) and sum(other[:2] == "I " for other in fellows) > 1:
        return "I" + text[1:]
    if re.fullmatch(r"(1[89]|20)\d\d[1-9]", text):  # a year with the number of a footnote
        years = [int(other) for other in fellows if re.fullmatch(r"\d{4}", other)]
        if len(years) > 3 and sum(abs(year - int(text[:4])) < 3 for year in years) > 1:
            return text[:4] + text[4].translate(SUPERSCRIPTS)
    if SMALL_LIKE_CAPITAL.match(text) and text.isalpha():  # `willow` beside `Oak` and `Birch`
        words = [other for other in fellows if other != text and other.isalpha() and len(other) > 2]
        if len(words) > 3 and all(word.istitle() for word in words):
            return text.capitalize()
    if len(text) < 2 or text[-1] not in LIKE_DIGITS:
        return text
    mended = text[:-1] + LIKE_DIGITS[text[-1]]
    numbered = {other for other in fellows if other[:-1] == text[:-1] and other[-1].isdigit()}
    counts_on = {int(other[-1]) - int(mended[-1]) for other in numbered} >= {1, 2}
    return mended if counts_on and mended not in numbered else text


def _characters(picture: Picture, line: TextLine) -> list[Box]:
    """From left to right."""
    grey = cv2.cvtColor(cut_out(picture, line, (0.25, 0.6, 0.25)), cv2.COLOR_RGB2GRAY)
    light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1]
    boxes = [bounds(blob) for blob in blobs(light != np.median(light))]
    return sorted(b for b in boxes if b.height > 0.25 * len(grey) and b.width < grey.shape[1] * 0.9)


def _ends_raised(picture: Picture, line: TextLine, digits: int) -> bool:
    """With `digits`, just so many characters must follow the first, all raised and small."""
    characters = _characters(picture, line)
    if len(characters) < 2 or (digits and len(characters) != 1 + digits):
        return False
    base = characters[0] if digits else max(characters[:-1], key=lambda box: box.height)
    return all(
        base.bottom - own.bottom > RAISED * base.height
        and (not digits or 0.5 < own.height / base.height < 0.95)
        for own in characters[-max(digits, 1) :]
    )


def _starts_tall(picture: Picture, line: TextLine) -> bool:
    characters = _characters(picture, line)
    if len(characters) < 3 or characters[0].width > 1.5 * characters[0].height:
        return False
    first, top = characters[0], min(box.top for box in characters[1:])
    return CAPITAL < first.height / max(first.bottom - top, 1) < 1.15
