"""A whole EPUB described: its documents, its package file, and what is left for a person."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import IO

from unchart_pipeline.books.archive import Archive
from unchart_pipeline.books.book import Place
from unchart_pipeline.books.epub import metadata
from unchart_pipeline.books.epub.annotate import Annotator
from unchart_pipeline.books.epub.descriptions import Descriptions
from unchart_pipeline.books.epub.markup import Splice
from unchart_pipeline.books.epub.package import DESCRIPTIONS, XHTML, Package, link_to
from unchart_pipeline.books.wording import Choices, ImageReport, Report, Wording, language_notes


def describe_epub(
    book: IO[bytes],
    out: IO[bytes],
    wording_of: Callable[[Place], Wording],
    choices: Choices,
    now: datetime,
) -> Report:
    """Write a described copy; where there is nothing to change, an exact one. `now` is in UTC."""
    package = Package(Archive(book))
    descriptions = Descriptions(package, choices.language(package.facts))
    changed: dict[str, bytes | None] = {}
    outcomes: list[ImageReport] = []
    modes: set[str] = set()
    for item in package.contents:
        annotator = Annotator(package, item, descriptions, choices)
        outcomes += annotator.annotate(wording_of)
        modes |= metadata.modes_in(annotator.document) if item.in_spine else set()
        if annotator.splices:
            changed[item.name] = annotator.document.spliced(annotator.splices)
    page = descriptions.finish()
    if page != descriptions.original:
        changed[descriptions.name] = page
    claims = metadata.features(outcomes)
    splices = [*_listing(package, descriptions.name if page else None)]
    splices += metadata.stating(package, claims, metadata.access_modes(outcomes, modes))
    if changed or splices:
        changed[package.name] = package.document.spliced([*splices, *_dating(package, now)])
        package.archive.copy_to(out, changed, first="mimetype")
    else:
        package.archive.copy_exactly(out)
    return Report(outcomes, claims, _notes(package, outcomes, choices), bool(changed))


def _listing(package: Package, name: str | None) -> Iterator[Splice]:
    """Put the document of descriptions in the manifest and the spine, or take it out."""
    if name and not package.descriptions:
        href = link_to(name, package.name)
        layout = ' properties="rendition:layout-reflowable"' * package.fixed_layout
        item = f'item id="{DESCRIPTIONS}" href="{href}" media-type="{XHTML}"/>'
        yield metadata.added(package, package.manifest, item)
        yield metadata.added(
            package, package.spine, f'itemref idref="{DESCRIPTIONS}" linear="no"{layout}/>'
        )
    elif not name:
        for entry in package.document.root.find_all("item", "itemref"):
            if DESCRIPTIONS in (entry.attributes.get("id"), entry.attributes.get("idref")):
                yield package.document.removal(entry)


def _dating(package: Package, now: datetime) -> Iterator[Splice]:
    for meta in package.metadata.find_all("meta"):
        dates_the_book = "refines" not in meta.attributes and meta.text()
        if meta.attributes.get("property") == "dcterms:modified" and dates_the_book:
            yield Splice(meta.inner_start, meta.inner_end, f"{now:%Y-%m-%dT%H:%M:%SZ}")


def _notes(package: Package, outcomes: Sequence[ImageReport], choices: Choices) -> list[str]:
    notes = language_notes(package.facts, package.declared_language, choices)
    notes += metadata.notes(package, outcomes)
    if "META-INF/signatures.xml" in package.archive.entries:
        notes.append("The book is signed. A changed copy must be signed again.")
    return notes
