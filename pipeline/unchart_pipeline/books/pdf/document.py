"""A PDF as a book whose parts are its pages. PDFium allows one thread a process."""

from collections.abc import Iterator
from contextlib import closing
from typing import IO

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from unchart_pipeline.books.book import BookImage, Facts, Place, tidy
from unchart_pipeline.books.captions import is_placeholder
from unchart_pipeline.books.limits import MAX_PAGES
from unchart_pipeline.books.pdf.grouping import merged, share_inside
from unchart_pipeline.books.pdf.page import SURVEY_SIDE, Page
from unchart_pipeline.books.pdf.regions import Region, find_regions
from unchart_pipeline.errors import UnreadableBookError
from unchart_pipeline.geometry import Box

MIN_PICTURE = SURVEY_SIDE / 30  # a centimetre on A4; smaller ones are icons, or a chart's markers
SCAN_SHARE = 0.8  # of the page, covered by pictures
DRAWN_SIDE = 1200  # pixels for the longer side of a vector figure
MAX_SIDE = 2400  # and the most for a picture
REFUSALS = {
    raw.FPDF_ERR_PASSWORD: "The PDF is password-protected. Save a copy without the password.",
    raw.FPDF_ERR_SECURITY: "The PDF is DRM-protected. Use the publisher's unprotected file.",
}
DAMAGED = "The file is cut off, damaged or no PDF. Copy or export it again."


class PdfBook:
    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._document = pdfium.PdfDocument(file)
        except pdfium.PdfiumError as error:
            raise UnreadableBookError(REFUSALS.get(error.err_code, DAMAGED)) from error
        self.parts = len(self._document)
        if self.parts > MAX_PAGES:
            self.close()
            raise UnreadableBookError(f"The PDF has more than {MAX_PAGES:,} pages. Split it.")
        try:
            title = self._document.get_metadata_value("Title")
        except UnicodeError:
            title = None
        self.facts = Facts(format="pdf", title=tidy(title))

    def close(self) -> None:
        self._document.close()

    def images(self, part: int, skip: int = 0) -> Iterator[BookImage]:
        location = f"page {part + 1}"
        try:
            with closing(self._document[part]) as opened:
                page = Page(opened)
                regions = _regions(page)
                alt_texts = page.alt_texts() if regions else []
                for number, region in list(enumerate(regions))[skip:]:
                    own = (t.text for t in alt_texts if _same_figure(t.box, region.box))
                    alt_text = tidy(next(own, None))
                    place = Place(
                        location=location,
                        repeat=number,
                        caption=tidy(region.caption),
                        present_alt_text=alt_text,
                        has_alternative=not is_placeholder(alt_text),
                    )
                    yield BookImage(place, _png(page, region.box))
        except pdfium.PdfiumError:
            yield BookImage(Place(location=location), error="The page is damaged. Export it again.")


def _regions(page: Page) -> list[Region]:
    if not page.items:
        return []
    # Some programs cut a picture into strips.
    parts = [item.box for item in page.items if item.density is not None]
    pictures = [box for box in merged(parts, 0.5) if min(box.width, box.height) >= MIN_PICTURE]
    scanned = any(share_inside(page.box, picture) > SCAN_SHARE for picture in pictures)
    grey = np.asarray(cv2.cvtColor(page.render(page.box), cv2.COLOR_RGB2GRAY), np.uint8)
    if scanned:
        finest = max(item.density or 0 for item in page.items)
        return find_regions(grey, page.lines(), [], scan_side=finest * SURVEY_SIDE)
    return find_regions(grey, page.lines(), pictures, scan_side=None)


def _same_figure(one: Box, other: Box) -> bool:
    return one.shared_area(other) > max(one.area, other.area) / 4


def _png(page: Page, box: Box) -> bytes:
    """A picture keeps its own resolution."""
    side = max(box.width, box.height)
    own = [
        item.density for item in page.items if item.density and share_inside(box, item.box) > 0.95
    ]
    density = min(max(own), MAX_SIDE / side) if own else DRAWN_SIDE / side
    return cv2.imencode(".png", page.render(box, density)[..., ::-1])[1].tobytes()
