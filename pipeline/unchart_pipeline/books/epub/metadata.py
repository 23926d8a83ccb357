"""What an EPUB's package file says of its accessibility, in the words of schema.org."""

from collections.abc import Collection, Iterator, Sequence

from unchart_pipeline.books.epub.markup import Document, Element, Splice
from unchart_pipeline.books.epub.package import Package
from unchart_pipeline.books.epub.seals import text_without_links
from unchart_pipeline.books.wording import ImageReport

FEATURE, MODE = "schema:accessibilityFeature", "schema:accessMode"
SUMMARY = "schema:accessibilitySummary"
NO_FEATURES = ("none", "unknown")  # which may not stand beside any other


def features(outcomes: Sequence[ImageReport]) -> list[str]:
    """A feature is a claim about every image in the book."""
    if not any(outcome.ours for outcome in outcomes) or any(
        o.to_do or o.alt == "none" for o in outcomes
    ):
        return []
    # Only a person can tell a photograph that needs no long description from a diagram that does.
    needy = [o for o in outcomes if o.is_figure or not (o.vouched_for or o.alt == "decorative")]
    described = needy and all(outcome.has_description for outcome in needy)
    return ["alternativeText", *(["longDescription"] if described else [])]


def modes_in(document: Document) -> set[str]:
    """How it is taken in, leaving aside its images and what stands for them."""
    has_text = any(map(text_without_links, document.root.find_all("body")))
    found = {"textual": has_text, "auditory": document.root.find_all("audio")}
    return {mode for mode, present in found.items() if present}


def access_modes(outcomes: Sequence[ImageReport], of_documents: Collection[str]) -> list[str]:
    """None for a book that has no word of ours."""
    visual = ["visual"] * any(outcome.alt != "decorative" for outcome in outcomes)
    return [*sorted(of_documents), *visual] if any(outcome.ours for outcome in outcomes) else []


def stating(package: Package, claims: Sequence[str], modes: Sequence[str]) -> Iterator[Splice]:
    """Add what we vouch for, and take back what an earlier run said that no longer holds."""
    stated = _stated(package, FEATURE)
    if claims:
        theirs = (meta for value, meta in stated if value in NO_FEATURES and not _is_ours(meta))
        yield from (splice for meta in theirs for splice in _removal(package, meta))
    elif stated and all(_is_ours(meta) for _, meta in stated):
        # A book that says how it is taken in is expected to name a feature, or to say why not.
        claims = ["unknown"] if any(not _is_ours(m) for _, m in _stated(package, MODE)) else []
    yield from _setting(package, FEATURE, claims)
    yield from _setting(package, MODE, modes)


def notes(package: Package, outcomes: Sequence[ImageReport]) -> Iterator[str]:
    stated = dict(_stated(package, FEATURE))
    claim = stated.get("alternativeText")
    if claim and not _is_ours(claim) and any(outcome.alt == "none" for outcome in outcomes):
        yield "The book's own metadata claims alternativeText, which is not yet true."
    if any(outcome.ours for outcome in outcomes):
        for summary, _ in _stated(package, SUMMARY):
            yield f"The book now has descriptions. See that its summary still holds: “{summary}”"


def added(package: Package, holder: Element, rest_of_tag: str) -> Splice:
    return Splice(holder.inner_end, holder.inner_end, f"<{_prefix(package)}{rest_of_tag}\n")


def _setting(package: Package, name: str, values: Sequence[str]) -> Iterator[Splice]:
    stated = _stated(package, name)
    for value, meta in stated:
        if _is_ours(meta) and value not in values:
            yield from _removal(package, meta)
    # EPUB 2 has an old form in which the metadata is wrapped.
    holder = next(iter(package.metadata.find_all("x-metadata")), package.metadata)
    for value in (value for value in values if value not in dict(stated)):
        new = f'property="{name}">{value}</{_prefix(package)}meta>'
        old = f'name="{name}" content="{value}"/>'
        yield added(
            package, holder, f'meta id="unchart-{value}" {new if package.is_epub3 else old}'
        )


def _stated(package: Package, name: str) -> list[tuple[str, Element]]:
    """Of the book as a whole."""
    return [
        ((meta.attributes.get("content") or meta.text()).strip(), meta)
        for meta in package.metadata.find_all("meta")
        if name in (meta.attributes.get("property"), meta.attributes.get("name"))
        and "refines" not in meta.attributes
    ]


def _removal(package: Package, meta: Element) -> Iterator[Splice]:
    """With whatever refines it."""
    own = f"#{meta.attributes.get('id')}"
    refining = (e for e in package.metadata.find_all() if e.attributes.get("refines") == own)
    return map(package.document.removal, [meta, *refining])


def _is_ours(meta: Element) -> bool:
    return meta.attributes.get("id", "").startswith("unchart-")


def _prefix(package: Package) -> str:
    return package.document.start_tag(package.manifest)[1:].lower().partition("manifest")[0]
