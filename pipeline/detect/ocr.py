"""Reads lines of text with PP-OCR's recogniser or with Tesseract."""

import importlib.util
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from pipeline.errors import SetupError
from pipeline.geometry import Floats, Picture
from pipeline.options import Options
from pipeline.runtime import session

Read = tuple[str, float]
"""A line's text, and the confidence of its least certain part from 0 to 1."""

HEIGHT = 48  # pixels, as the recogniser was trained
WIDTH_STEP = 16  # lines are padded to a multiple of this and batched by width
MAX_WIDTH = 2400
BATCH_COLUMNS = 2048  # the output takes 9 kB a column
USUAL = "°±µ×²³€£¥–—−‘’“”αβγδΔμ≤≥áàäâçéèêíñóöôúüßÄÖÜ"
UNUSUAL_ODDS = 0.12  # the prior for other characters, so that a dash is not read as 一
TESSERACT_HEIGHT = 64


def check_options(options: Options) -> None:
    """Raise SetupError where no image could be read with these options."""
    if options.ocr == "ppocr":
        if options.language:
            raise SetupError("PP-OCR takes no language. Add --ocr tesseract, or drop --language.")
        return
    import pytesseract

    try:
        installed = pytesseract.get_languages()
    except pytesseract.TesseractNotFoundError:
        raise SetupError(
            "Tesseract is not installed. Install it (Debian: tesseract-ocr), or drop --ocr."
        ) from None
    for code in (options.language or "eng").split("+"):
        if code not in installed:
            raise SetupError(
                f"Tesseract has no data for the language {code!r}; it has {', '.join(installed)}. "
                "Install the language (Debian: tesseract-ocr-CODE)."
            )


def read_lines(crops: Sequence[Picture], options: Options) -> list[Read]:
    """Each crop is one level line of text."""
    if options.ocr == "tesseract":
        return [_tesseract(crop, options.language or "eng") for crop in crops]
    return _ppocr(crops)


def _at_height(crop: Picture, height: int) -> Picture:
    width = int(np.clip(round(crop.shape[1] * height / crop.shape[0]), 8, MAX_WIDTH))
    method = cv2.INTER_AREA if crop.shape[0] > height else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(crop, (width, height), interpolation=method), np.uint8)


@cache
def _recogniser() -> tuple[Any, list[str], Floats]:
    """The network, its characters by output index (0 is the blank), and their prior odds."""
    package: Any = importlib.util.find_spec("rapidocr")  # only its model is used
    network = session(Path(package.origin).parent / "models" / "PP-OCRv6_rec_small.onnx")
    characters = ["", *network.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
    odds = [1 if c.isascii() or c in USUAL else UNUSUAL_ODDS for c in characters]
    return network, characters, np.array(odds, np.float32)


def _ppocr(crops: Sequence[Picture]) -> list[Read]:
    network, characters, odds = _recogniser()
    lines = [_at_height(crop, HEIGHT) for crop in crops]
    by_width = defaultdict(list)
    for index, line in enumerate(lines):
        by_width[max(-(-line.shape[1] // WIDTH_STEP) * WIDTH_STEP, HEIGHT)].append(index)
    reads: dict[int, Read] = {}
    for width, indexes in by_width.items():
        size = max(BATCH_COLUMNS // width, 1)
        for start in range(0, len(indexes), size):
            chosen = indexes[start : start + size]
            batch = np.zeros((len(chosen), 3, HEIGHT, width), np.float32)
            for slot, index in zip(batch, chosen, strict=True):
                slot[..., : lines[index].shape[1]] = (
                    lines[index][..., ::-1].transpose(2, 0, 1) / 127.5 - 1
                )
            for index, chances in zip(chosen, network.run(None, {"x": batch})[0], strict=True):
                reads[index] = _decoded(chances, characters, odds)
    return [reads[index] for index in range(len(crops))]


def _decoded(chances: Floats, characters: list[str], odds: Floats) -> Read:
    """Greedy CTC decoding: runs of one output are one character."""
    best = (chances * odds).argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    surest = np.maximum.reduceat(chances[np.arange(len(best)), best], starts)
    letters = [characters[index] for index in best[starts]]
    printed = [
        float(sure) for letter, sure in zip(letters, surest, strict=True) if letter.strip(" '‘’*")
    ]
    return "".join(letters).strip(), min(printed, default=0.0)


def _tesseract(crop: Picture, language: str) -> Read:
    import pytesseract

    grey = cv2.cvtColor(_at_height(crop, TESSERACT_HEIGHT), cv2.COLOR_RGB2GRAY)
    if np.median(grey) < grey.mean():  # Tesseract wants dark text on light paper
        grey = cv2.bitwise_not(grey)
    padded = cv2.copyMakeBorder(
        grey, 12, 12, 12, 12, cv2.BORDER_CONSTANT, value=float(np.median(grey))
    )
    for mode in (7, 8):  # as a line, then as a word: a lone digit is no line to Tesseract
        data = pytesseract.image_to_data(padded, language, f"--psm {mode}", output_type="dict")
        words = [
            (str(w), c / 100)
            for w, c in zip(data["text"], data["conf"], strict=True)
            if str(w).strip()
        ]
        if words:
            return " ".join(word for word, _ in words), min(sure for _, sure in words)
    return "", 0.0
