"""A whole EPUB described: its documents, its package file, and what is left for a person."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import IO

from unchart_pipeline.books.archive import Archive
from unchart_pipeline.books.book import Place
from unchart_pipeline.books.epub.annotate import Annotator
from unchart_pipeline.books.epub.descriptions import Descriptions
from unchart_pipeline.books.epub.markup import Element, Splice
from unchart_pipeline.books.epub.package import DESCRIPTIONS, XHTML, Package, link_to
from unchart_pipeline.books.wording import Choices, ImageReport, Wording, language_notes

FEATURE = "schema:accessibilityFeature"


@dataclass(frozen=True)
class Report:
    outcomes: list[ImageReport]
    claims: list[str]
    """The accessibility features that we vouch for."""
    notes: list[str]
    changed: bool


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
    for item in package.contents:
        annotator = Annotator(package, item, descriptions, choices)
        outcomes += annotator.annotate(wording_of)
        if annotator.splices:
            changed[item.name] = annotator.document.spliced(annotator.splices)
    page = descriptions.finish()
    if page != descriptions.original:
        changed[descriptions.name] = page
    claims = _claims(outcomes)
    splices = [*_listing(package, descriptions.name if page else None), *_claiming(package, claims)]
    if changed or splices:
        changed[package.name] = package.document.spliced([*splices, *_dating(package, now)])
        package.archive.copy_to(out, changed, first="mimetype")
    else:
        package.archive.copy_exactly(out)
    return Report(outcomes, claims, _notes(package, outcomes, choices), bool(changed))


def _claims(outcomes: Sequence[ImageReport]) -> list[str]:
    """A feature is a claim about every image in the book."""
    if not any(outcome.ours for outcome in outcomes) or any(
        o.to_do or o.alt == "none" for o in outcomes
    ):
        return []
    # Only a person can tell a photograph that needs no long description from a diagram that does.
    needy = [o for o in outcomes if o.is_chart or not (o.vouched_for or o.alt == "decorative")]
    described = needy and all(outcome.has_description for outcome in needy)
    return ["alternativeText", *(["longDescription"] if described else [])]


def _listing(package: Package, name: str | None) -> Iterator[Splice]:
    """Put the document of descriptions in the manifest and the spine, or take it out."""
    if name and not package.descriptions:
        href = link_to(name, package.name)
        layout = ' properties="rendition:layout-reflowable"' * package.fixed_layout
        item = f'item id="{DESCRIPTIONS}" href="{href}" media-type="{XHTML}"/>'
        yield _add(package, package.manifest, item)
        yield _add(package, package.spine, f'itemref idref="{DESCRIPTIONS}" linear="no"{layout}/>')
    elif not name:
        for entry in package.document.root.find_all("item", "itemref"):
            if DESCRIPTIONS in (entry.attributes.get("id"), entry.attributes.get("idref")):
                yield package.document.removal(entry)


def _claiming(package: Package, claims: Sequence[str]) -> Iterator[Splice]:
    """Add our claims, and take back those of an earlier run that no longer hold."""
    stated = _features(package)
    for feature, meta in stated.items():
        if meta.attributes.get("id") == f"unchart-{feature}" and feature not in claims:
            yield package.document.removal(meta)
    # EPUB 2 has an old form in which the metadata is wrapped.
    holder = next(iter(package.metadata.find_all("x-metadata")), package.metadata)
    for feature in (claim for claim in claims if claim not in stated):
        new = f'property="{FEATURE}">{feature}</{_prefix(package)}meta>'
        old = f'name="{FEATURE}" content="{feature}"/>'
        yield _add(
            package, holder, f'meta id="unchart-{feature}" {new if package.is_epub3 else old}'
        )


def _dating(package: Package, now: datetime) -> Iterator[Splice]:
    for meta in package.metadata.find_all("meta"):
        dates_the_book = "refines" not in meta.attributes and meta.text()
        if meta.attributes.get("property") == "dcterms:modified" and dates_the_book:
            yield Splice(meta.inner_start, meta.inner_end, f"{now:%Y-%m-%dT%H:%M:%SZ}")


def _features(package: Package) -> dict[str, Element]:
    return {
        meta.attributes.get("content") or meta.text(): meta
        for meta in package.metadata.find_all("meta")
        if FEATURE in (meta.attributes.get("property"), meta.attributes.get("name"))
    }


def _prefix(package: Package) -> str:
    return package.document.start_tag(package.manifest)[1:].lower().partition("manifest")[0]


def _add(package: Package, holder: Element, rest_of_tag: str) -> Splice:
    return Splice(holder.inner_end, holder.inner_end, f"<{_prefix(package)}{rest_of_tag}\n")


def _notes(package: Package, outcomes: Sequence[ImageReport], choices: Choices) -> list[str]:
    notes = language_notes(package.facts, package.declared_language, choices)
    claim = _features(package).get("alternativeText")
    theirs = claim and claim.attributes.get("id") != "unchart-alternativeText"
    if theirs and any(outcome.alt == "none" for outcome in outcomes):
        notes.append("The book's own metadata claims alternativeText, which is not yet true.")
    if "META-INF/signatures.xml" in package.archive.entries:
        notes.append("The book is signed. A changed copy must be signed again.")
    return notes
