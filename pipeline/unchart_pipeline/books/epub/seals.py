"""Marks by which a later run knows unchart's own text in an EPUB."""

import hashlib

from unchart_pipeline.books.book import tidy
from unchart_pipeline.books.epub.markup import Element


def seal(kind: str, text: str | None) -> str:
    """A class by which our own text is known later, for as long as nobody edits it.

    Classes are valid in EPUB 2 and 3 alike, and editing programs keep them.
    """
    return f"unchart-{kind}-{hashlib.sha256((text or '').encode(errors='replace')).hexdigest()[:8]}"


def alt_seal(alt_text: str | None) -> str:
    return seal("alt", tidy(alt_text))


def is_our_link(element: Element) -> bool:
    return "unchart-link" in element.classes


def text_without_links(element: Element) -> str:
    """What the element said before we added any link to it."""
    text = element.text()
    for words in {link.text() for link in element.find_all("a", "div") if is_our_link(link)}:
        text = text.replace(words, "")
    return text.strip()
