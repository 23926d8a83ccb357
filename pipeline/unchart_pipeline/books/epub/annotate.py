"""Alt text and links written into one of a book's documents."""

import re
from collections.abc import Callable

from unchart_pipeline.books.book import Place
from unchart_pipeline.books.details import language_marks
from unchart_pipeline.books.epub.descriptions import Descriptions, link_id
from unchart_pipeline.books.epub.images import Image, find_images
from unchart_pipeline.books.epub.markup import (
    NOT_XML,
    Document,
    Element,
    Splice,
    escaped,
    with_attributes,
)
from unchart_pipeline.books.epub.package import SVG, Item, Package, link_to
from unchart_pipeline.books.epub.seals import alt_seal, is_our_link
from unchart_pipeline.books.wording import Alt, Choices, ImageReport, Wording
from unchart_pipeline.languages import Language

FIGURE_CLASS = re.compile(r"unchart-figure-([0-9]{1,9})")
LANGUAGE = ("lang", "xml:lang")
REVIEWED = "unchart-reviewed"
HOLDERS = ("a", "button", "label", "object", "picture")  # no link may stand inside these
BLOCKS_ONLY = ("blockquote", "body", "form", "noscript")  # in EPUB 2
# On a page of fixed layout, a link that took up room would move the rest.
UNSEEN = "position: absolute; width: 1px; height: 1px; overflow: hidden"

TO_REVIEW = "The chart needs review, so its values are left out."
NO_ALT_TEXT = "The image has no alt text."
NOT_APPROVED = "The chart is not approved, so it was left as it is."
NOT_APPLIED = "The book's alt text is not what the editor saw, so it was kept. See --replace."
NO_PLACE = "The drawing stands where the book can hold no alt text. Give it a <title>."

Changes = dict[str, str | None]


class Annotator:
    def __init__(
        self, package: Package, item: Item, descriptions: Descriptions, choices: Choices
    ) -> None:
        self._package, self._item = package, item
        self._descriptions, self._choices = descriptions, choices
        self.document: Document = package.parse(item.name)
        self.splices: list[Splice] = []
        links = filter(is_our_link, self.document.root.find_all("a", "div"))
        self._links = {link.attributes.get("id", ""): link for link in links}

    def annotate(self, wording_of: Callable[[Place], Wording]) -> list[ImageReport]:
        images = find_images(self._package, self._item, self.document)
        outcomes = [self._annotate(image, wording_of(image.place)) for image in images]
        for name, link in self._links.items():  # those that no figure claimed
            number = re.fullmatch(r"unchart-([0-9]{1,9})-link", name)
            section = int(number[1]) if number else 0
            if not (self._descriptions.has(section) and self._descriptions.is_edited(section)):
                self.splices.append(Splice(link.start, link.end, ""))
        return outcomes

    def _annotate(self, image: Image, wording: Wording) -> ImageReport:
        element, place = image.element, image.place
        ours = alt_seal(place.present_alt_text) in element.classes
        number = self._number(element)
        left_out = self._choices.approved_only and not (wording.approved or ours or number)
        # Words from a review that this database knows nothing of are not ours to take back.
        elsewhere = REVIEWED in element.classes and not (wording.reviewed or self._choices.replace)
        unknown = wording.error and not wording.reviewed
        changes: Changes = {}
        if left_out or elsewhere or unknown:
            alt, to_do = (
                _as_it_is(image, ours),
                NOT_APPROVED if left_out and wording.alt_text else None,
            )
            self._keep(number)
        else:
            alt, to_do = self._alt_text(image, wording, changes, ours=ours)
            number = self._long_description(image, wording, number, changes)
            self._change(element, changes, wording, number)
        reading = wording.reading
        if reading and reading.status == "needs_review" and not (wording.trusted or elsewhere):
            settled = alt == "decorative" or _has_own_description(element)
            to_do = to_do or (None if settled else TO_REVIEW)
        return ImageReport(
            place=place,
            alt=alt,
            ours=bool(number) or alt == "written" or (wording.decorative and alt == "decorative"),
            is_chart=bool(reading and reading.kind != "other") and alt != "decorative",
            vouched_for=wording.approved or wording.own_alt_text,
            has_description=bool(number) or _has_own_description(element),
            failed=bool(wording.error),
            to_do=wording.error or to_do or (NO_ALT_TEXT if alt == "none" else None),
        )

    def _alt_text(
        self, image: Image, wording: Wording, changes: Changes, *, ours: bool
    ) -> tuple[Alt, str | None]:
        element, place, epub3 = image.element, image.place, self._package.is_epub3
        text = "" if wording.decorative else wording.alt_text and NOT_XML.sub("", wording.alt_text)
        chosen = wording.own_alt_text or wording.decorative
        if text is None and not ours:
            return _as_it_is(image, ours), None
        if place.has_alternative and not ours:
            seen = chosen and wording.replaced_alt_text == place.present_alt_text
            forced = self._choices.replace and (chosen or not image.marked_decorative)
            if not (seen or forced):
                differs = chosen and text != place.present_alt_text
                return _as_it_is(image, ours), NOT_APPLIED if differs else None
        if self._item.media_type == SVG or not (element.tag == "img" or epub3):
            return _as_it_is(image, ours), None if place.has_alternative else NO_PLACE

        changes |= dict.fromkeys(("aria-label", "aria-labelledby"))
        if image.marked_decorative:
            changes |= dict.fromkeys(("role", "aria-hidden"))
        if ours:
            changes |= dict.fromkeys(LANGUAGE)
        if element.tag == "img":
            changes["alt"] = text or ""
        else:
            changes |= {"role": "img" if text else None, "aria-label": text or None}
        if text:
            names = LANGUAGE[1:] if element.tag == "svg" else LANGUAGE
            changes |= dict.fromkeys(names, wording.alt_language)
        if wording.decorative and epub3:
            changes |= {"role": "presentation"} if element.tag == "img" else {"aria-hidden": "true"}
        changes["class"] = None if text is None else alt_seal(text)
        return "decorative" if wording.decorative else "written" if text else "none", None

    def _long_description(
        self, image: Image, wording: Wording, number: int | None, changes: Changes
    ) -> int | None:
        """The number of the section that the figure has afterwards."""
        element, descriptions = image.element, self._descriptions
        if number and descriptions.is_edited(number) and not self._choices.replace:
            self._keep(number)
            return number
        hidden = image.marked_decorative and "class" not in changes
        linkable = self._item.in_spine and self._item.media_type != SVG
        linkable = linkable and not any(holder.tag == "nav" for holder in element.ancestors())
        if hidden or not (wording.long_description and linkable) or _has_own_description(element):
            if number:
                descriptions.drop(number)
            if element.attributes.get("aria-details", "").startswith("unchart-"):
                changes["aria-details"] = None
            return None
        number = descriptions.write(number, image, wording)
        link = self._links.pop(link_id(number), None)
        if not link:
            self.splices.append(self._link(element, number, wording.language))
        elif link.attributes.get("xml:lang") != wording.written_in:
            anew = self._link(element, number, wording.language)
            self.splices.append(Splice(link.start, link.end, anew.text))
        if self._package.is_epub3:
            changes["aria-details"] = link_id(number)
        return number

    def _number(self, element: Element) -> int | None:
        found = filter(None, map(FIGURE_CLASS.fullmatch, element.classes))
        return next(filter(self._descriptions.has, (int(match[1]) for match in found)), None)

    def _keep(self, number: int | None) -> None:
        if number:
            self._descriptions.keep(number)
            self._links.pop(link_id(number), None)

    def _link(self, element: Element, number: int, language: Language) -> Splice:
        after = [element, *(e for e in element.ancestors() if e.tag in HOLDERS)][-1]
        href = f"{link_to(self._descriptions.name, self._item.name)}#unchart-{number}"
        style = UNSEEN if self._item.fixed_layout else "display: block"
        marks = f'id="{link_id(number)}" class="unchart-link"{language_marks(language.tag)}'
        words = escaped(language.say("Description of this figure"))
        text = f'<a {marks} style="{style}" href="{href}">{words}</a>'
        if not self._package.is_epub3 and after.parent and after.parent.tag in BLOCKS_ONLY:
            text = f'<div {marks}><a href="{href}">{words}</a></div>'
        return Splice(after.end, after.end, text)

    def _change(
        self, element: Element, changes: Changes, wording: Wording, number: int | None
    ) -> None:
        """Apply the changes, in which `class` stands for the alt text's seal alone."""
        old_seal = next((c for c in element.classes if c.startswith("unchart-alt-")), None)
        own = [changes.pop("class", old_seal)]
        own += [f"unchart-figure-{number}" if number else None]
        own += [REVIEWED if wording.reviewed and any(own) else None]
        classes = [name for name in element.classes if not name.startswith("unchart-")]
        classes += filter(None, own)
        if classes != element.classes:
            changes["class"] = " ".join(classes) or None
        real = {name: new for name, new in changes.items() if element.attributes.get(name) != new}
        if real:
            start_tag = with_attributes(self.document.start_tag(element), real)
            self.splices.append(Splice(element.start, element.inner_start, start_tag))


def _as_it_is(image: Image, ours: bool) -> Alt:
    if image.marked_decorative or (ours and not image.place.present_alt_text):
        return "decorative"
    return "written" if ours else "kept" if image.place.has_alternative else "none"


def _has_own_description(element: Element) -> bool:
    """Whether the book already leads from the image to a long description by someone else."""
    details = element.attributes.get("aria-details", "")
    if "longdesc" in element.attributes or (details and not details.startswith("unchart-")):
        return True
    figure = [holder for holder in element.ancestors() if holder.tag == "figure"][:1]
    for follower in (holder.neighbour(1) for holder in [element, *figure]):
        if isinstance(follower, Element) and follower.tag in ("a", "details"):
            return not is_our_link(follower) and "description" in follower.text().lower()
    return False
