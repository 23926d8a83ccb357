"""What every kind of book gives: a few facts, and its images part by part."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Protocol

Format = Literal["epub", "pdf", "tiff", "zip"]

MAX_CAPTION = 2000  # characters; what runs on longer is body text


@dataclass(frozen=True, kw_only=True)
class Facts:
    format: Format
    title: str | None = None
    language: str | None = None
    """The tag of the language that its text is really in, which may not be the one it declares."""
    identity: str | None = None
    """What copies and revisions of an EPUB share, whatever their files are called."""


@dataclass(frozen=True, kw_only=True)
class Place:
    """Where an image appears in its book, and what the book says of it."""

    location: str
    """A file within the book, or `page 12`."""
    image_name: str | None = None
    """The image's own file within an EPUB."""
    repeat: int = 0
    """How many earlier images have the same location and name."""
    caption: str | None = None
    present_alt_text: str | None = None
    has_alternative: bool = False
    """Whether that is more than a placeholder, or the book marks the image as decorative."""
    content_id: int | None = None
    """In a tagged PDF, a number of marked content by which the figure's element is found."""


@dataclass(frozen=True)
class BookImage:
    place: Place
    data: bytes = b""
    error: str | None = None
    """Why there is no data. The rest of the book goes on."""


class Book(Protocol):
    """Raises UnreadableBookError where the book as a whole is at fault."""

    facts: Facts
    parts: int
    """How many pages, documents or entries it has."""

    def images(self, part: int, skip: int = 0) -> Iterator[BookImage]:
        """The images of one part in reading order, without the first `skip`."""


def page_number(place: Place) -> int:
    """Of a figure in a PDF or a TIFF file."""
    return int(place.location.removeprefix("page "))


def tidy(text: str | None) -> str | None:
    """On one line, valid as Unicode and of a caption's length; None for no text."""
    words = " ".join((text or "").split())[:MAX_CAPTION]
    return words.encode(errors="replace").decode() or None
