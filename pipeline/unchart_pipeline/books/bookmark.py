"""A batch of a book's images, and where the next begins."""

from dataclasses import dataclass

from unchart_pipeline.books.book import BookImage, Facts


@dataclass(frozen=True)
class Bookmark:
    """Where the unpacking of a book goes on."""

    part: int = 0
    skip: int = 0
    """Images of that part that are done."""
    images: int = 0
    """Those of the whole book."""


@dataclass(frozen=True)
class Unpacked:
    facts: Facts
    images: list[BookImage]
    rest: Bookmark | None
    """None at the end of the book."""
