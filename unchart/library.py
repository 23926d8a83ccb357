"""Reading one image from Python."""

import os
from pathlib import Path
from typing import get_args

from db.records import failed_result, result_of
from pipeline.errors import SetupError, UnreadableImageError
from pipeline.geometry import Box
from pipeline.options import OcrEngine, Options
from pipeline.result import Chart, Reading, Result, Row
from workers.failures import Failure, describe_or_fail
from workers.sources import printable, read_image

__all__ = ["Box", "Chart", "Result", "Row", "SetupError", "read"]


def read(
    image: str | os.PathLike[str] | bytes, *, ocr: OcrEngine = "ppocr", language: str | None = None
) -> Result:
    """Read an image, given as a path or as the bytes of its file, in this process.

    Content that cannot be read gives a result whose status is `failed`. A path that cannot be
    opened raises OSError, and a missing OCR program or language SetupError.
    """
    from workers.compute import read_whole  # loads OpenCV and ONNX Runtime

    options = options_for(ocr, language)
    if isinstance(image, bytes | bytearray | memoryview):
        source, data = "<bytes>", bytes(image)
    else:
        path = Path(image)
        source = printable(os.fspath(image))
        try:
            with path.open("rb") as file:
                data = read_image(None, path.stat().st_size, file.read) or b""
        except UnreadableImageError as error:
            return failed_result(source, str(error))
    outcome = read_whole(data, options)
    return described(source, outcome if isinstance(outcome, Failure) else outcome[0])


def described(source: str, reading: Reading | Failure) -> Result:
    if isinstance(reading, Failure):
        return failed_result(source, reading.error)
    words = describe_or_fail(reading)
    if isinstance(words, Failure):
        return failed_result(source, words.error)
    return result_of(source, reading, words)


def options_for(ocr: OcrEngine, language: str | None) -> Options:
    if ocr not in get_args(OcrEngine):
        raise SetupError(f"The OCR engine must be one of {', '.join(get_args(OcrEngine))}.")
    if language and ocr != "tesseract":
        raise SetupError("Only Tesseract takes a language: choose it with --ocr tesseract.")
    return Options(ocr, language or None)
