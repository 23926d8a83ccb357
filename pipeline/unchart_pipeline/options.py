"""The choices that change what a reading says."""

from dataclasses import dataclass
from typing import Literal

READER_VERSION = 8
"""Raise this with any change to models or rules that should make stored readings stale."""

OcrEngine = Literal["ppocr", "tesseract"]


@dataclass(frozen=True)
class Options:
    ocr: OcrEngine = "ppocr"
    language: str | None = None
    """Tesseract's language code, such as `rus` or `deu+eng`; English where there is none."""
