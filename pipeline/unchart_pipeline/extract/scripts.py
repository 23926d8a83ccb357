"""Notices a script that the default OCR reads less surely, or not at all.

The recogniser is sure of itself even then. It gives Latin look-alikes for some letters, which come
out in a jumble of cases, and leaves the others out, so that a long word has few.
"""

import re

from unchart_pipeline.detect.alphabets import LETTERS
from unchart_pipeline.detect.record import Detection, Text
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.outcome import doubt_of_texts

JUMBLED = re.compile(r"\b(?=\w*[a-z][A-Z6πΓ])[ABCEHKMOPTXaceopxybnrmu36πΠΓ]{3,}\b")
WIDEST_LETTER = 1.55  # text heights; even spaced capitals are narrower
LEAST_SHARE = 0.2  # of the lines that have letters


def other_script(found: Detection) -> list[Doubt]:
    lines = [line for text in found.texts if not text.edited for line in text.lines or (text,)]
    if found.alphabet:
        own = set(LETTERS[found.alphabet])
        return doubt_of_texts(Code.OTHER_SCRIPT, (line for line in lines if own & set(line.text)))
    lettered = [line for line in lines if re.search(r"[A-Za-z]", line.text)]
    odd = [line for line in lettered if JUMBLED.search(line.text) or _has_gaps(line)]
    many = len(odd) >= max(2, LEAST_SHARE * len(lettered))
    return doubt_of_texts(Code.OTHER_SCRIPT, odd) if many else []


def _has_gaps(line: Text) -> bool:
    length = max(line.box.width, line.box.height) / line.height
    return length > 2.5 and length > WIDEST_LETTER * len(line.text) and line.text.isascii()
