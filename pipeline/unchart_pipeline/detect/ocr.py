"""Reads lines of text with PP-OCR's recogniser or with Tesseract."""

import importlib.util
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from unchart_pipeline.batching import run_each
from unchart_pipeline.detect.alphabets import HEAD
from unchart_pipeline.detect.ctc import Read, decoded
from unchart_pipeline.errors import SetupError
from unchart_pipeline.geometry import Floats, Picture
from unchart_pipeline.options import Options
from unchart_pipeline.runtime import session

_PACKAGE: Any = importlib.util.find_spec("rapidocr")  # only its model is used
RECOGNISER = (Path(_PACKAGE.origin).parent / "models" / "PP-OCRv6_rec_small.onnx", HEAD)
HEIGHT = 48  # pixels, as the recogniser was trained
MAX_WIDTH = 2400
# Lines are squeezed to the nearest of these widths, and batched by width.
WIDTHS = np.unique(np.round(np.geomspace(32, MAX_WIDTH, 28) / 8).astype(int) * 8)
SQUEEZE = 0.85  # narrower letters take less time, and down to here are read no worse
NARROWEST = 12  # pixels a character; narrower ones get lost, so their line is read again, wider
GPU_PIXELS = HEIGHT * 16_384  # the output takes 9 kB a column
USUAL = "°±µ×⁰¹²³⁴⁵⁶⁷⁸⁹⁻€£¥–—−‘’“”αβγδΔμ≤≥" + "".join(
    letter
    for letter in map(chr, range(0xC0, 0x180))
    if letter not in "ĩīĭ"  # blurred accents
)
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
    return [read for read, _ in read_with_head(crops, options)]


def read_with_head(crops: Sequence[Picture], options: Options) -> list[tuple[Read, Floats]]:
    """Each line's reading, and its chances in the other alphabets, of which Tesseract has none."""
    if options.ocr == "tesseract":
        return [(_tesseract(crop, options.language or "eng"), np.ones((1, 1))) for crop in crops]
    return _ppocr(crops)


def _sized(crop: Picture, width: int, height: int) -> Picture:
    method = cv2.INTER_AREA if crop.shape[0] > height else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(crop, (width, height), interpolation=method), np.uint8)


@cache
def _alphabet() -> tuple[list[str], Floats]:
    """The recogniser's characters by output index (0 is the blank), and their prior odds."""
    listed = session(RECOGNISER).get_modelmeta().custom_metadata_map["character"]
    characters = ["", *listed.splitlines(), " "]
    odds = [1 if c.isascii() or c in USUAL else UNUSUAL_ODDS for c in characters]
    return characters, np.array(odds, np.float32)


def _ppocr(crops: Sequence[Picture], squeeze: float = SQUEEZE) -> list[tuple[Read, Floats]]:
    inputs = [network_input(crop, squeeze) for crop in crops]
    reads = {
        i: (_decoded(chances), head[0])
        for i, (chances, head) in run_each(RECOGNISER, inputs, GPU_PIXELS)
    }
    narrow = [
        i for i, ((text, _), _) in reads.items() if inputs[i].shape[2] < NARROWEST * len(text)
    ]
    if narrow and squeeze < 1:
        reads.update(zip(narrow, _ppocr([crops[i] for i in narrow], 1 / squeeze), strict=True))
    return [reads[index] for index in range(len(crops))]


def network_input(crop: Picture, squeeze: float = SQUEEZE) -> Floats:
    wanted = squeeze * crop.shape[1] * HEIGHT / crop.shape[0]
    line = _sized(crop, int(WIDTHS[np.abs(WIDTHS - wanted).argmin()]), HEIGHT)
    return line[..., ::-1].transpose(2, 0, 1).astype(np.float32) / 127.5 - 1


def _decoded(chances: Floats) -> Read:
    characters, odds = _alphabet()
    best = chances.argmax(axis=1)
    unusual = odds[best] < 1
    lone = len(set(best[unusual].tolist())) == 1  # such as a digit that a tick mark touches
    best[unusual] = (chances[unusual] * odds ** (1 + 1.5 * lone)).argmax(axis=1)
    return decoded(chances, best, characters)


def _tesseract(crop: Picture, language: str) -> Read:
    import pytesseract

    width = int(np.clip(round(crop.shape[1] * TESSERACT_HEIGHT / crop.shape[0]), 8, MAX_WIDTH))
    grey = cv2.cvtColor(_sized(crop, width, TESSERACT_HEIGHT), cv2.COLOR_RGB2GRAY)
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
