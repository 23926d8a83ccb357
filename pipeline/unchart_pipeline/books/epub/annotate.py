"""Alt text and links written into one of a book's documents."""

import re
from collections.abc import Callable

from unchart_pipeline.books.book import Place
from unchart_pipeline.books.details import language_marks
from unchart_pipeline.books.epub.descriptions import Descriptions, link_id
from unchart_pipeline.books.epub.images import Image, find_images, is_in_hidden_part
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
from unchart_pipeline.books.rules import Decision, Present, decide, report_on
from unchart_pipeline.books.wording import Choices, ImageReport, Wording
from unchart_pipeline.languages import Language

FIGURE_CLASS = re.compile(r"unchart-figure-([0-9]{1,9})")
LANGUAGE = ("lang", "xml:lang")
REVIEWED = "unchart-reviewed"
HOLDERS = ("a", "button", "label", "object", "picture")  # no link may stand inside these
BLOCKS_ONLY = ("blockquote", "body", "form", "noscript")  # in EPUB 2
# On a page of fixed layout, a link that took up room would move the rest.
UNSEEN = "position: absolute; width: 1px; height: 1px; overflow: hidden"

NO_PLACE = "The drawing stands where the book can hold no alt text. Give it a <title>."
HIDDEN = "An element around the image has aria-hidden, so no words would be heard. Remove that."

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
        number = self._number(element)
        present = Present(
            place=place,
            ours=alt_seal(place.present_alt_text) in element.classes,
            linked=bool(number),
            reviewed=REVIEWED in element.classes,
            marked_decorative=image.marked_decorative,
            described=image.described,
        )
        decision = self._where_possible(image, decide(present, wording, self._choices))
        if decision.hands_off:
            self._keep(number)
        else:
            changes = self._alt_text(image, wording, decision, present) if decision.write else {}
            number = self._long_description(image, wording, number, changes)
            self._change(element, changes, wording, number)
        return report_on(present, wording, self._choices, decision, linked=bool(number))

    def _where_possible(self, image: Image, decision: Decision) -> Decision:
        can_hold = image.element.tag == "img" or self._package.is_epub3
        if decision.write and (self._item.media_type == SVG or not can_hold):
            return Decision(to_do=None if image.place.has_alternative else NO_PLACE)
        if decision.text and is_in_hidden_part(image.element):
            return Decision(to_do=HIDDEN if decision.text != image.place.present_alt_text else None)
        return decision

    def _alt_text(
        self, image: Image, wording: Wording, decision: Decision, present: Present
    ) -> Changes:
        element, text = image.element, decision.text and NOT_XML.sub("", decision.text)
        changes: Changes = dict.fromkeys(("aria-label", "aria-labelledby"))
        if image.marked_decorative:
            changes |= dict.fromkeys(("role", "aria-hidden"))
        if present.ours:
            changes |= dict.fromkeys(LANGUAGE)
        if element.tag == "img":
            changes["alt"] = text or ""
        else:
            changes |= {"role": "img" if text else None, "aria-label": text or None}
        if text:
            names = LANGUAGE[1:] if element.tag == "svg" else LANGUAGE
            changes |= dict.fromkeys(names, wording.alt_language)
        if wording.decorative and self._package.is_epub3:
            changes |= {"role": "presentation"} if element.tag == "img" else {"aria-hidden": "true"}
        changes["class"] = None if text is None else alt_seal(text)
        return changes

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
        if hidden or not (wording.long_description and linkable) or image.described:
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
