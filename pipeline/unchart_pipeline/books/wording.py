"""What there is to say of one image, and what came of saying it."""

from dataclasses import dataclass
from typing import Literal

from unchart_pipeline.books.book import Facts, Place
from unchart_pipeline.kinds import WITHOUT_NUMBERS
from unchart_pipeline.languages import CODES, UNKNOWN, Language, language_for, likelier_language
from unchart_pipeline.result import Kind, Reading


@dataclass(frozen=True, kw_only=True)
class Wording:
    reading: Reading | None = None
    error: str | None = None
    alt_text: str | None = None
    long_description: str | None = None
    """It lists no values, since `details` puts a table after it."""
    written_in: str = "en"
    """The tag of the generated words' language."""
    book_language: str | None = None
    own_alt_text: bool = False
    own_long_description: bool = False
    """These two say that an editor wrote the words."""
    decorative: bool = False
    replaced_alt_text: str | None = None
    """What the book said when the editor chose otherwise."""
    approved: bool = False
    reviewed: bool = False
    """Whether anyone has ever corrected the figure or its image."""

    @property
    def language(self) -> Language:
        return language_for(self.written_in)

    @property
    def alt_language(self) -> str:
        return self._language_of(self.alt_text) if self.own_alt_text else self.written_in

    @property
    def description_language(self) -> str:
        own = self.own_long_description
        return self._language_of(self.long_description) if own else self.written_in

    def _language_of(self, text: str | None) -> str:
        """An editor writes in the book's language, or goes on in that of the generated words."""
        return likelier_language(text or "", self.book_language or self.written_in, self.written_in)

    @property
    def is_worth_words(self) -> bool:
        """A chart, or any image that an editor wrote for."""
        is_chart = bool(self.reading and self.reading.kind not in ("other", "table"))
        return (is_chart or self.own_alt_text) and not self.decorative

    @property
    def trusted(self) -> bool:
        return self.approved or bool(self.reading and self.reading.status == "read")


@dataclass(frozen=True, kw_only=True)
class Choices:
    replace: bool = False
    approved_only: bool = False
    write_in: str | None = None
    """A language's tag, in place of the book's own."""

    def language(self, facts: Facts) -> Language:
        return language_for(self.write_in or facts.language)


Alt = Literal["written", "kept", "decorative", "none"]


@dataclass(frozen=True, kw_only=True)
class ImageReport:
    place: Place
    alt: Alt
    """Ours, a person's that was in the book, not needed, or lacking."""
    ours: bool
    """Whether it has any words that `describe` wrote."""
    kind: Kind | None
    vouched_for: bool
    """Whether an editor has approved it or written its alt text."""
    has_description: bool
    failed: bool
    to_do: str | None
    """What a person has yet to do for it."""

    @property
    def is_figure(self) -> bool:
        """Whether it is of a kind that unchart describes."""
        return self.kind not in (None, "other") and self.alt != "decorative"

    @property
    def is_chart(self) -> bool:
        return self.is_figure and self.kind not in WITHOUT_NUMBERS


@dataclass(frozen=True)
class Report:
    outcomes: list[ImageReport]
    claims: list[str]
    """The accessibility features that we vouch for."""
    notes: list[str]
    changed: bool


def language_notes(facts: Facts, declared: str | None, choices: Choices) -> list[str]:
    """What the report says where the words are not in the language that the book declares."""
    real, notes = facts.language or "en", []
    if declared and _code(real) != _code(declared):
        found = "in another" if real == UNKNOWN else f"in {real}"
        notes.append(f"The book declares the language {declared}, but its text is {found}.")
    if not choices.write_in and _code(real) not in CODES:
        notes.append(
            "unchart cannot write in the book's language, so its words are English, and marked so. "
            "Have them translated in the review, or choose another language with --write-in."
        )
    return notes


def _code(tag: str) -> str:
    return tag.replace("_", "-").partition("-")[0].lower()
