"""Telling an image from a book, and reading either within its limit."""

import hashlib
import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path, PurePath

from unchart_pipeline.books.epub.folder import write_zipped
from unchart_pipeline.books.formats import BOOK_SUFFIXES, looks_like_book
from unchart_pipeline.books.limits import MAX_BOOK_BYTES, MAX_IMAGE_BYTES
from unchart_pipeline.books.tiff import page_frames
from unchart_pipeline.errors import TemporaryFolderError, UnreadableBookError, UnreadableImageError
from unchart_pipeline.load import HEAD_BYTES, IMAGE_SUFFIXES, format_of, looks_like_image
from unchart_pipeline.scratch import ScratchFile
from unchart_pipeline.unread import refusal

CHUNK_BYTES = 1 << 20


class BookCopy:
    """A book in a temporary file, where it cannot change and takes no memory. Close it."""

    def __init__(self, head: bytes, read: Callable[[int], bytes]) -> None:
        digest, size, chunk = hashlib.sha256(), 0, head
        try:
            with ExitStack() as unless_whole:
                self._file = unless_whole.enter_context(closing(ScratchFile()))
                while chunk:
                    digest.update(chunk)
                    self._file.write(chunk)
                    _check_book_size(size := size + len(chunk))
                    chunk = read(CHUNK_BYTES)
                unless_whole.pop_all()
        except TemporaryFolderError as error:  # smaller files may still fit, so this fails alone
            raise UnreadableBookError(f"{error} Then run the command again.") from error
        self.path = self._file.path
        self.hash = digest.hexdigest()

    def close(self) -> None:
        self._file.close()


def read_content(
    name: str, size: int, read: Callable[[int], bytes], *, named: bool = False
) -> bytes | BookCopy | None:
    """Read a file that looks like an image or a book, is named like one, or that the user named."""
    head, suffix = read(HEAD_BYTES), PurePath(name).suffix.lower()
    if format_of(head) == "TIFF":
        _check_book_size(size)
        return _tiff(BookCopy(head, read))
    if not looks_like_image(head):
        if suffix in BOOK_SUFFIXES or looks_like_book(head, any_archive=named):
            _check_book_size(size)
            return BookCopy(head, read)
        if not (named or suffix in IMAGE_SUFFIXES):
            return None
        if refused := refusal(name, head):
            raise UnreadableImageError(refused)
    return read_image(size, read, head)


def read_unzipped_epub(folder: Path, size: int) -> BookCopy:
    _check_book_size(size)
    with closing(ScratchFile()) as scratch, scratch.path.open("w+b") as file:
        write_zipped(folder, file)
        file.seek(0)
        return BookCopy(file.read(HEAD_BYTES), file.read)


def _tiff(copy: BookCopy) -> bytes | BookCopy:
    """Only the whole file shows whether it has several pages."""
    with copy.path.open("rb") as file:
        if len(page_frames(file, most=2)) > 1:
            return copy
        with closing(copy):
            file.seek(0)
            return read_image(copy.path.stat().st_size, file.read)


def read_image(size: int, read: Callable[[int], bytes], head: bytes = b"") -> bytes:
    chunks, total = [head], len(head)
    while max(size, total) <= MAX_IMAGE_BYTES:
        if not (chunk := read(CHUNK_BYTES)):
            return b"".join(chunks)
        chunks.append(chunk)
        total += len(chunk)
    raise UnreadableImageError(
        f"The file is larger than {MAX_IMAGE_BYTES // 10**6} MB. Save the image at a smaller size."
    )


def printable(path: str | PurePath) -> str:
    """A path as valid Unicode, which a file name need not be."""
    return os.fsencode(path).decode(errors="backslashreplace")


def _check_book_size(size: int) -> None:
    if size > MAX_BOOK_BYTES:
        raise UnreadableBookError(
            f"The book is larger than {MAX_BOOK_BYTES // 10**9} GB. Split it."
        )
