"""An EPUB's package file: what the book is, and which documents it has in which order."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, unquote

from unchart_pipeline.books.archive import Archive, climbs_out
from unchart_pipeline.books.book import Facts, tidy
from unchart_pipeline.books.epub.markup import Document, Element
from unchart_pipeline.books.epub.seals import text_without_links
from unchart_pipeline.books.limits import MAX_MARKUP_BYTES
from unchart_pipeline.errors import UnreadableBookError
from unchart_pipeline.languages import real_language

CONTAINER, ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
FONT_OBFUSCATION = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")
XHTML, SVG = "application/xhtml+xml", "image/svg+xml"
DESCRIPTIONS = "unchart-descriptions"
"""The manifest's id for the document that `describe` adds, and the start of its name."""

# A book's language is judged by so many documents, and so much of each.
SAMPLED_DOCUMENTS, SAMPLED_BLOCKS, SAMPLED_CHARACTERS = 6, 100, 3000

OUTSIDE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")


@dataclass(frozen=True)
class Item:
    name: str
    media_type: str
    in_spine: bool
    fixed_layout: bool


class Package:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._spellings = {unicodedata.normalize("NFC", name): name for name in archive.entries}
        self._refuse_unsafe()
        roots = self.parse(CONTAINER).root.find_all("rootfile")
        self.name = self.resolve("", roots[0].attributes.get("full-path", "") if roots else "")
        self.document = self.parse(self.name or "its package file")
        self.metadata, self.manifest, self.spine = map(
            self._part, ("metadata", "manifest", "spine")
        )
        package = self._part("package").attributes
        self.is_epub3 = package.get("version", "2") >= "3"
        self.fixed_layout = any(
            meta.attributes.get("property") == "rendition:layout" and meta.text() == "pre-paginated"
            for meta in self.metadata.find_all("meta")
        )
        items = self._items()
        self.descriptions = items.pop(DESCRIPTIONS, None)
        self.contents = [
            item
            for item in {item.name: item for item in items.values()}.values()
            if item.media_type in (XHTML, "text/html") or (item.media_type == SVG and item.in_spine)
        ]
        self.declared_language = next((e.text() for e in self.metadata.find_all("language")), None)
        self.facts = self._facts(package.get("unique-identifier"))

    def parse(self, name: str) -> Document:
        if name not in self.archive.entries:
            raise UnreadableBookError(f"The EPUB is damaged: {name} is missing. Export it again.")
        document = Document(self.archive.read(name, MAX_MARKUP_BYTES))
        if not document.root.elements:
            raise UnreadableBookError(f"The EPUB is damaged: {name} is empty. Export it again.")
        return document

    def resolve(self, base: str, href: str) -> str:
        """The name of the entry that a link in the file `base` means. It need not exist."""
        if OUTSIDE.match(href := href.strip()):
            return href
        path = unquote(re.split("[#?]", href)[0])
        name = path and posixpath.normpath(posixpath.join(posixpath.dirname(base), path))
        return self._spellings.get(unicodedata.normalize("NFC", name), name)

    def _refuse_unsafe(self) -> None:
        if any(map(climbs_out, self.archive.entries)):
            raise UnreadableBookError("The EPUB is damaged: a path in it leads out of the book.")
        if ENCRYPTION in self.archive.entries and any(
            method.attributes.get("algorithm") not in FONT_OBFUSCATION
            for method in self.parse(ENCRYPTION).root.find_all("encryptionmethod")
        ):
            raise UnreadableBookError(
                "The book is DRM-protected. Use the publisher's unprotected file."
            )

    def _part(self, tag: str) -> Element:
        found = self.document.root.find_all(tag)
        if not found or found[0].inner_end == found[0].end:
            raise UnreadableBookError(
                f"The EPUB is damaged: {self.name} has no whole <{tag}>. Export it again."
            )
        return found[0]

    def _items(self) -> dict[str, Item]:
        """By id, with the spine's first."""
        spine = {
            r.attributes.get("idref", ""): r.attributes for r in self.spine.find_all("itemref")
        }
        listed = {i.attributes.get("id", ""): i.attributes for i in self.manifest.find_all("item")}
        items = {}
        for key in {**spine, **listed}:
            if key in listed:
                layout = spine.get(key, {}).get("properties", "")
                fixed = "pre-paginated" in layout or self.fixed_layout
                items[key] = Item(
                    self.resolve(self.name, listed[key].get("href", "")),
                    listed[key].get("media-type", ""),
                    in_spine=key in spine,
                    fixed_layout=fixed and "reflowable" not in layout,
                )
        return items

    def _facts(self, identifier_id: str | None) -> Facts:
        def first(tag: str) -> str | None:
            found = self.metadata.find_all(tag)
            found.sort(key=lambda element: element.attributes.get("id", "") != identifier_id)
            return tidy(found[0].text()) if found else None

        title, identifier = first("title"), first("identifier")
        # Tools give many books one identifier, such as "unknown".
        identity = f"{identifier} {title}" if identifier else None
        language = real_language(" ".join(self._samples()), self.declared_language)
        return Facts(format="epub", title=title, language=language, identity=identity)

    def _samples(self) -> Iterator[str]:
        """Prose from all over the book, since a licence at either end is often in English."""
        step = max(len(self.contents) // SAMPLED_DOCUMENTS, 1)
        for item in self.contents[step // 2 :: step]:
            with suppress(UnreadableBookError):  # which is reported with that document's images
                root = self.parse(item.name).root
                blocks = root.find_all("p") or root.find_all("body")
                prose = " ".join(text_without_links(block) for block in blocks[:SAMPLED_BLOCKS])
                yield prose[:SAMPLED_CHARACTERS]


def link_to(name: str, base: str) -> str:
    """The URL by which the file `base` refers to the entry `name`."""
    return quote(posixpath.relpath(f"/{name}", f"/{posixpath.dirname(base)}"))
