"""Reading an image or a book from Python."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

from unchart_pipeline.books.book import Place
from unchart_pipeline.books.unpack import batches, unpack
from unchart_pipeline.content import BookCopy, printable, read_content
from unchart_pipeline.errors import SetupError, UnreadableImageError
from unchart_pipeline.failures import Failure, describe_or_fail
from unchart_pipeline.geometry import Box
from unchart_pipeline.languages import chosen_language, language_for
from unchart_pipeline.options import OcrEngine, Options
from unchart_pipeline.result import Chart, Reading, Result, Row, failed_result, result_of

__all__ = ["Box", "Chart", "Result", "Row", "SetupError", "read", "read_book"]


def read(
    image: str | os.PathLike[str] | bytes,
    *,
    ocr: OcrEngine = "ppocr",
    language: str | None = None,
    write_in: str | None = None,
) -> Result:
    """Read an image, given as a path or as the bytes of its file, in this process.

    Content that cannot be read gives a result whose status is `failed`. A path that cannot be
    opened raises OSError, and a missing OCR program or language SetupError. `language` is
    Tesseract's, and `write_in` that of the words, such as `de`.
    """
    from unchart_pipeline.read import read_file  # loads OpenCV and ONNX Runtime

    options, chosen = options_for(ocr, language), tag_for(write_in)
    try:
        with _opened(image) as (source, content):
            if isinstance(content, BookCopy):
                return failed_result(source, "This is a book. Use unchart.read_book.")
            outcome = read_file(content, options)
    except UnreadableImageError as error:
        return failed_result(_source(image), str(error))
    return described(source, outcome if isinstance(outcome, Failure) else outcome[0], tag=chosen)


def read_book(
    book: str | os.PathLike[str] | bytes,
    *,
    ocr: OcrEngine = "ppocr",
    language: str | None = None,
    write_in: str | None = None,
) -> Iterator[Result]:
    """Like `read`, with a result for each figure of an EPUB, a PDF or a ZIP archive of images.

    The words are in the book's language. PDFs must be read by one thread at a time.
    """
    from unchart_pipeline.read import read_file

    options, chosen = options_for(ocr, language), tag_for(write_in)
    try:
        with _opened(book) as (source, content):
            images: Iterable[tuple[Place | None, str | None, bytes | Failure]]
            if isinstance(content, BookCopy):
                images = (
                    (
                        image.place,
                        batch.facts.language,
                        Failure(image.error) if image.error else image.data,
                    )
                    for batch in batches(partial(unpack, content.path, source))
                    for image in batch.images
                )
            else:
                images = [(None, None, content)]
            for place, own, data in images:
                outcome = data if isinstance(data, Failure) else read_file(data, options)
                reading = outcome if isinstance(outcome, Failure) else outcome[0]
                yield described(source, reading, place, chosen or own)
    except UnreadableImageError as error:
        yield failed_result(_source(book), str(error))


def described(
    source: str, reading: Reading | Failure, place: Place | None = None, tag: str | None = None
) -> Result:
    caption = place.caption if place else None
    words = (
        reading
        if isinstance(reading, Failure)
        else describe_or_fail(reading, caption, language_for(tag))
    )
    if isinstance(words, Failure):
        result = failed_result(source, words.error)
    else:
        assert isinstance(reading, Reading)
        result = result_of(source, reading, words)
    shown = ("location", "image_name", "caption", "present_alt_text")
    return replace(result, **{name: getattr(place, name) for name in shown}) if place else result


def options_for(ocr: OcrEngine, language: str | None) -> Options:
    if ocr not in get_args(OcrEngine):
        raise SetupError(f"The OCR engine must be one of {', '.join(get_args(OcrEngine))}.")
    if language and ocr != "tesseract":
        raise SetupError("Only Tesseract takes a language: choose it with --ocr tesseract.")
    return Options(ocr, language or None)


def tag_for(write_in: str | None) -> str | None:
    """None stands for each book's own language."""
    return None if write_in in (None, "auto") else chosen_language(write_in or "").tag


def _source(given: str | os.PathLike[str] | bytes) -> str:
    return printable(os.fspath(given)) if isinstance(given, str | os.PathLike) else "<bytes>"


@contextmanager
def _opened(given: str | os.PathLike[str] | bytes) -> Iterator[tuple[str, bytes | BookCopy]]:
    source = _source(given)
    if isinstance(given, str | os.PathLike):
        with Path(given).open("rb") as file:
            content = read_content(source, os.fstat(file.fileno()).st_size, file.read, named=True)
    else:
        content = read_content(source, len(given), io.BytesIO(given).read, named=True)
    try:
        yield source, content or b""
    finally:
        if isinstance(content, BookCopy):
            content.close()
