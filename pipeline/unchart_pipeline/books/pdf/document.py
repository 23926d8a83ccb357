"""A PDF as a book whose parts are its pages. PDFium allows one thread a process."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import BinaryIO

import cv2
import numpy as np
import pikepdf
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from unchart_pipeline.books.book import BookImage, Facts, Place, tidy
from unchart_pipeline.books.captions import is_placeholder
from unchart_pipeline.books.limits import MAX_PAGES
from unchart_pipeline.books.pdf.crops import crop
from unchart_pipeline.books.pdf.grouping import share_inside
from unchart_pipeline.books.pdf.page import Page
from unchart_pipeline.books.pdf.panels import Region
from unchart_pipeline.books.pdf.pictures import whole_pictures
from unchart_pipeline.books.pdf.regions import SURVEY_SIDE, Survey, find_regions
from unchart_pipeline.books.pdf.structure import Tag, declared_language, tags_on
from unchart_pipeline.books.pdf.tagged import Tagged
from unchart_pipeline.errors import UnreadableBookError
from unchart_pipeline.geometry import Box
from unchart_pipeline.languages import real_language

SCAN_SHARE = 0.8  # of the page, covered by pictures
SAMPLE_PAGES, SAMPLE_LETTERS = 4, 2000  # for the language
REFUSALS = {
    raw.FPDF_ERR_PASSWORD: "The PDF is password-protected. Save a copy without the password.",
    raw.FPDF_ERR_SECURITY: "The PDF is DRM-protected. Use the publisher's unprotected file.",
}
DAMAGED = "The file is cut off, damaged or no PDF. Copy or export it again."


class PdfBook:
    def __init__(self, file: BinaryIO) -> None:
        try:
            self._document = pdfium.PdfDocument(file)
        except pdfium.PdfiumError as error:
            raise UnreadableBookError(REFUSALS.get(error.err_code, DAMAGED)) from error
        self.parts = len(self._document)
        if self.parts > MAX_PAGES:
            self._document.close()
            raise UnreadableBookError(f"The PDF has more than {MAX_PAGES:,} pages. Split it.")
        try:
            title = self._document.get_metadata_value("Title")
        except UnicodeError:
            title = None
        try:
            self._objects = pikepdf.open(file)
        except (pikepdf.PdfError, pikepdf.PasswordError):  # PDFium may still draw its pages
            self._objects = pikepdf.new()
        language = real_language(self._sample(), declared_language(self._objects))
        self.facts = Facts(format="pdf", title=tidy(title), language=language)

    def close(self) -> None:
        self._objects.close()
        self._document.close()

    def images(self, part: int, skip: int = 0) -> Iterator[BookImage]:
        location = f"page {part + 1}"
        try:
            with closing(self._document[part]) as opened:
                page = Page(opened)
                if not page.items:
                    return
                survey = survey_of(page, tags_on(self._objects, part))
                for number, region in list(enumerate(find_regions(survey)))[skip:]:
                    png = crop(page, region.box, scanned=survey.scan_side is not None)
                    yield BookImage(_place(region, location, number), png)
        except pdfium.PdfiumError:
            yield BookImage(Place(location=location), error="The page is damaged. Export it again.")

    def _sample(self) -> str:
        """Some text of pages from all over the book."""
        texts = []
        for part in {self.parts * (2 * n + 1) // (2 * SAMPLE_PAGES) for n in range(SAMPLE_PAGES)}:
            with suppress(pdfium.PdfiumError), closing(self._document[part]) as page:
                texts.append(page.get_textpage().get_text_bounded()[:SAMPLE_LETTERS])
        return " ".join(texts)


def survey_of(page: Page, tags: Sequence[Tag] = ()) -> Survey:
    grey = np.asarray(cv2.cvtColor(page.render(page.box), cv2.COLOR_RGB2GRAY), np.uint8)
    figures, captions = _located(page, tags)
    parts = [item.box for item in page.items if item.density is not None]
    pictures = whole_pictures(parts, grey, [figure.box for figure in figures])
    if any(share_inside(page.box, picture) > SCAN_SHARE for picture in pictures):
        finest = max(item.density or 0 for item in page.items)
        return Survey(grey, page.lines, [], finest * SURVEY_SIDE, figures, captions)
    return Survey(grey, page.lines, pictures, None, figures, captions)


def _located(page: Page, tags: Sequence[Tag]) -> tuple[list[Tagged], list[Box]]:
    """The tagged figures, and the boxes of the tagged captions."""
    marked = page.contents({number for tag in tags for number in tag.content_ids})
    figures, captions = [], []
    for tag in tags:
        if items := [item for number in tag.content_ids for item in marked.get(number, ())]:
            box = Box.union(item.box for item in items)
            shapes = sum(item.density is None and not item.is_text for item in items)
            has_text = any(item.is_text for item in items)
            if tag.is_caption:
                captions.append(box)
            else:
                figures.append(Tagged(box, tag.content_ids[0], tag.alt_text, shapes, has_text))
    return figures, captions


def _place(region: Region, location: str, number: int) -> Place:
    tag = region.tag
    caption = tidy(region.caption.text) if region.caption else None
    alt_text = tidy(tag.alt_text) if tag else None
    return Place(
        location=location,
        repeat=number,
        caption=caption,
        present_alt_text=alt_text,
        has_alternative=not is_placeholder(alt_text, caption=caption),
        content_id=tag.content_id if tag else None,
    )
