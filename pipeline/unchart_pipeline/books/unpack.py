"""A book's images, a batch at a time."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

from unchart_pipeline.books.book import Book, BookImage
from unchart_pipeline.books.bookmark import Bookmark, Unpacked
from unchart_pipeline.books.formats import open_book
from unchart_pipeline.errors import UnreadableBookError
from unchart_pipeline.failures import Failure, failure_of

# A book is opened anew for each batch of this size, which frees what PDFium has cached.
UNPACK_SECONDS, UNPACK_BYTES, UNPACK_IMAGES = 2, 4_000_000, 500


def batches(unpack: Callable[[Bookmark], Unpacked | Failure]) -> Iterator[Unpacked]:
    """A whole book, batch by batch. Raises UnreadableBookError."""
    at: Bookmark | None = Bookmark()
    while at:
        batch = unpack(at)
        if isinstance(batch, Failure):
            raise UnreadableBookError(batch.error)
        yield batch
        at = batch.rest


def unpack(path: Path, name: str, at: Bookmark) -> Unpacked | Failure:
    """The next few images of the book in a file."""
    try:
        with path.open("rb") as file, open_book(file, name) as book:
            return _unpack(book, at)
    except Exception as error:
        return failure_of(error)


def _unpack(book: Book, at: Bookmark) -> Unpacked:
    images: list[BookImage] = []
    size, deadline = 0, time.monotonic() + UNPACK_SECONDS
    for part in range(at.part, book.parts):
        if part > at.part and time.monotonic() > deadline:
            return Unpacked(book.facts, images, Bookmark(part, 0, at.images + len(images)))
        skip = at.skip if part == at.part else 0
        for done, image in enumerate(book.images(part, skip), start=skip + 1):
            images.append(image)
            size += len(image.data)
            if size > UNPACK_BYTES or len(images) >= UNPACK_IMAGES:
                return Unpacked(book.facts, images, Bookmark(part, done, at.images + len(images)))
    return Unpacked(book.facts, images, None)
