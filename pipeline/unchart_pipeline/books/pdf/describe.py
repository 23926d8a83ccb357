"""Alt text written into the figures of a tagged PDF. What its pages draw is left alone."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import BinaryIO

import pikepdf
from pikepdf import Array, Dictionary, Name, Pdf

from unchart_pipeline.books.book import Facts, Place, page_number
from unchart_pipeline.books.epub.markup import NOT_XML
from unchart_pipeline.books.epub.seals import alt_seal
from unchart_pipeline.books.pdf.structure import declared_language, is_tagged, tags_on
from unchart_pipeline.books.rules import Decision, Present, decide, report_on
from unchart_pipeline.books.wording import Choices, ImageReport, Report, Wording, language_notes
from unchart_pipeline.errors import UnreadableBookError, UntaggedPdfError

MARKS = Name("/XXunchart")  # names that begin with XX are left to programs for their own use
INSTEAD = "Use -o NAME.html for a page with its charts, their words and their tables."
ENCRYPTED = f"The PDF is encrypted, so it is not written to. Save a copy without that. {INSTEAD}"
SIGNED = f"The PDF is signed, and alt text would break that. Describe it before signing. {INSTEAD}"
UNTAGGED = f"The PDF has no tags, as scans and many exports have not, to hold alt text. {INSTEAD}"
DAMAGED = "The file is cut off, damaged or no PDF. Copy or export it again."
NO_ELEMENT = "The chart has no Figure element of its own to hold alt text. Tag it in a PDF editor."
NO_ARTIFACT = "The image is decorative. Mark it as an artifact in a PDF editor."
NO_TABLES = "A PDF holds only the alt text. For long descriptions and tables, use -o NAME.html."


def check_writable(book: BinaryIO) -> None:
    """Raises UnreadableBookError."""
    with _opened(book):
        pass


def describe_pdf(
    book: BinaryIO,
    out: BinaryIO,
    facts: Facts,
    wordings: Mapping[Place, Wording],
    choices: Choices,
) -> Report:
    """Write a described copy; where there is nothing to change, an exact one."""
    with _opened(book) as pdf:
        elements = _elements(pdf, wordings)
        before = [element.unparse(resolved=True) for element in elements.values()]
        outcomes = [
            _annotate(elements[place], place, wording, choices)
            if place in elements
            else _without_element(place, wording, choices)
            for place, wording in wordings.items()
            # A table, or a drawing that is no chart, is mostly tagged as something else.
            if place in elements or wording.error or wording.is_worth_words
        ]
        changed = before != [element.unparse(resolved=True) for element in elements.values()]
        notes = language_notes(facts, declared_language(pdf), choices)
        if changed:
            _save(pdf, out)
    if not changed:
        book.seek(0)
        shutil.copyfileobj(book, out)
    return Report(outcomes, [], notes + [NO_TABLES] * any(o.is_figure for o in outcomes), changed)


@contextmanager
def _opened(book: BinaryIO) -> Iterator[Pdf]:
    try:
        book.seek(0)
        with pikepdf.open(book, inherit_page_attributes=False) as pdf:
            if pdf.is_encrypted:
                raise UnreadableBookError(ENCRYPTED)
            if not is_tagged(pdf):
                raise UntaggedPdfError(UNTAGGED)
            if _is_signed(pdf):
                raise UnreadableBookError(SIGNED)
            yield pdf
    except pikepdf.PasswordError as error:
        raise UnreadableBookError("The PDF is password-protected. Save a copy without.") from error
    except pikepdf.PdfError as error:
        raise UnreadableBookError(DAMAGED) from error


def _is_signed(pdf: Pdf) -> bool:
    """A field that only waits for a signature is no obstacle."""
    form = pdf.Root.get(Name.AcroForm)
    rest, seen = [form.get(Name.Fields)] if isinstance(form, Dictionary) else [], set()
    while rest:
        fields = rest.pop()
        for field in fields.as_list() if isinstance(fields, Array) else ():
            if isinstance(field, Dictionary) and not (field.is_indirect and field.objgen in seen):
                seen.add(field.objgen)
                value = field.get(Name.V)
                if isinstance(value, Dictionary) and Name.ByteRange in value:
                    return True
                rest.append(field.get(Name.Kids))
    permissions = pdf.Root.get(Name.Perms)
    return isinstance(permissions, Dictionary) and len(permissions) > 0


def _elements(pdf: Pdf, places: Mapping[Place, Wording]) -> dict[Place, Dictionary]:
    """An element that goes on over several pages is that of its first figure."""
    found: dict[tuple[int, int], tuple[Place, Dictionary]] = {}
    for place in (place for place in places if place.content_id is not None):
        for tag in tags_on(pdf, page_number(place) - 1):
            if place.content_id in tag.content_ids:
                found.setdefault(tag.element.objgen, (place, tag.element))
    return dict(found.values())


def _annotate(element: Dictionary, place: Place, wording: Wording, choices: Choices) -> ImageReport:
    marks = str(element.get(MARKS, "")).split()
    ours = bool(place.present_alt_text) and alt_seal(place.present_alt_text) in marks
    present = Present(place=place, ours=ours, reviewed="unchart-reviewed" in marks)
    decision = decide(present, wording, choices)
    if decision.text == "":  # which would take a change to what the page draws
        decision = Decision(write=ours, to_do=NO_ARTIFACT)
    if decision.write and decision.text:
        text = NOT_XML.sub("", decision.text)
        element.Alt, element.Lang = text, wording.alt_language
        element[MARKS] = alt_seal(text) + " unchart-reviewed" * wording.reviewed
        _remove(element, Name.ActualText)  # which a screen reader would say instead
    elif decision.write:
        _remove(element, Name.Alt, Name.Lang, MARKS)
    return report_on(present, wording, choices, decision)


def _without_element(place: Place, wording: Wording, choices: Choices) -> ImageReport:
    present = Present(place=replace(place, has_alternative=False))
    return report_on(present, wording, choices, Decision(to_do=NO_ELEMENT))


def _remove(element: Dictionary, *names: Name) -> None:
    for name in names:
        if name in element:
            del element[name]


def _save(pdf: Pdf, out: BinaryIO) -> None:
    """Every stream is copied as it is stored."""
    pdf.save(
        out,
        fix_metadata_version=False,
        compress_streams=False,
        stream_decode_level=pikepdf.StreamDecodeLevel.none,
        linearize=pdf.is_linearized,
    )
