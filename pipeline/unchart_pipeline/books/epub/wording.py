"""What there is to say of one image, and what came of saying it."""

import hashlib
from dataclasses import dataclass
from typing import Literal

from unchart_pipeline.books.book import Place, tidy
from unchart_pipeline.result import Reading

ENGLISH = {"lang": "en", "xml:lang": "en"}
LINK_TEXT = "Description of this figure"


@dataclass(frozen=True, kw_only=True)
class Wording:
    reading: Reading | None = None
    error: str | None = None
    alt_text: str | None = None
    long_description: str | None = None
    own_alt_text: bool = False
    own_long_description: bool = False
    """These two say that an editor wrote the words, which are then in the book's language."""
    decorative: bool = False
    replaced_alt_text: str | None = None
    """What the book said when the editor chose otherwise."""
    approved: bool = False
    reviewed: bool = False
    """Whether anyone has ever corrected the figure or its image."""

    @property
    def trusted(self) -> bool:
        return self.approved or bool(self.reading and self.reading.status == "read")


@dataclass(frozen=True, kw_only=True)
class Choices:
    replace: bool = False
    approved_only: bool = False


Alt = Literal["written", "kept", "decorative", "none"]


@dataclass(frozen=True, kw_only=True)
class ImageReport:
    place: Place
    alt: Alt
    """Ours, a person's that was in the book, not needed, or lacking."""
    ours: bool
    """Whether it has any words that `describe` wrote."""
    is_chart: bool
    vouched_for: bool
    """Whether an editor has approved it or written its alt text."""
    has_description: bool
    failed: bool
    to_do: str | None
    """What a person has yet to do for it."""


def seal(kind: str, text: str | None) -> str:
    """A class by which our own text is known later, for as long as nobody edits it.

    Classes are valid in EPUB 2 and 3 alike, and editing programs keep them.
    """
    return f"unchart-{kind}-{hashlib.sha256((text or '').encode(errors='replace')).hexdigest()[:8]}"


def alt_seal(alt_text: str | None) -> str:
    return seal("alt", tidy(alt_text))
