"""Cyrillic and Greek, which PP-OCR's recogniser leaves out or turns into Latin look-alikes.

A small head of our own reads every line again, from the recogniser's features. Its readings are
used only in a picture in which it finds clear words of one of these alphabets.
"""

import re
import string
from collections.abc import Iterable

from unchart_pipeline.detect.ctc import Read, decoded
from unchart_pipeline.geometry import Floats
from unchart_pipeline.runtime import MODELS

HEAD = MODELS / "alphabets.onnx"
CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяєіїґђјљњћџ"
GREEK = "αβγδεζηθικλμνξοπρστυφχψωάέήίόύώ"
LETTERS = {"Cyrillic": CYRILLIC + CYRILLIC.upper(), "Greek": GREEK + GREEK.upper() + "ςϊ"}
OTHERS = string.ascii_letters + string.digits + '%()*+,-./:<=>?_«»№" '
ALPHABET = "".join(LETTERS.values()) + OTHERS
"""The head's outputs, after the blank."""

TWINS = {
    "Cyrillic": dict(zip("ABCEHIJKMOPTXYaceijopxy", "АВСЕНІЈКМОРТХУасеіјорху", strict=True)),
    "Greek": dict(zip("ABEHIKMNOPTXYZov", "ΑΒΕΗΙΚΜΝΟΡΤΧΥΖον", strict=True)),
}
LEAST_LETTERS = 6  # in clear words that could not be Latin; a scribble may pass for a short one
CLEAR = 0.7


def _read(chances: Floats, alphabet: str) -> Read:
    odds = [1] + [letter in LETTERS[alphabet] + OTHERS for letter in ALPHABET]
    return decoded(chances, (chances * odds).argmax(axis=1), ["", *ALPHABET])


def alphabet_of(lines: Iterable[Floats]) -> str | None:
    """That of a picture, from the head's chances for each of its lines."""
    reads = (decoded(chances, chances.argmax(axis=1), ["", *ALPHABET]) for chances in lines)
    clear = " ".join(text for text, confidence in reads if confidence > CLEAR)
    for alphabet, letters in LETTERS.items():
        words = re.findall(rf"\b[{letters}]{{3,}}\b", clear)
        telling = [word for word in words if set(word) - set(TWINS[alphabet].values())]
        if len("".join(telling)) >= LEAST_LETTERS:
            return alphabet
    return None


def in_alphabet(alphabet: str, usual: Read, chances: Floats) -> Read:
    """Numbers and Latin texts keep the recogniser's reading, which is the better one."""
    (text, confidence), twins = _read(chances, alphabet), TWINS[alphabet]
    own = set(text) & set(LETTERS[alphabet])
    if not own or (usual[1] > confidence and len(usual[0]) >= len(text) < 3):
        return usual

    def unmixed(word: re.Match[str]) -> str:
        latin = set(word[0]) & set(string.ascii_letters) - set(twins)
        pairs = {b: a for a, b in twins.items()} if latin else twins
        letters = "".join(pairs.get(letter, letter) for letter in word[0])
        small = sum(map(str.islower, letters)) >= len(letters) / 3  # many look like their capitals
        return letters[0] + letters[1:].lower() if small and not latin else letters

    return re.sub(r"[^\W\d_]+", unmixed, text), confidence
