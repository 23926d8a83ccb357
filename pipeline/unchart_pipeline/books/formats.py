"""Knowing a book by its first bytes or its name, and opening it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import PurePath
from typing import BinaryIO

from unchart_pipeline.books.archive import Archive, ImageArchive
from unchart_pipeline.books.book import Book, Format
from unchart_pipeline.books.epub.images import EpubBook
from unchart_pipeline.books.epub.package import CONTAINER
from unchart_pipeline.books.tiff import TiffBook
from unchart_pipeline.errors import UnreadableBookError
from unchart_pipeline.load import format_of
from unchart_pipeline.unread import OFFICE_REFUSAL

BOOK_SUFFIXES = frozenset({".epub", ".pdf", ".zip"})
PDF, ZIP = b"%PDF-", (b"PK\x03\x04", b"PK\x05\x06")
EPUB = b"application/epub+zip"
HEAD_BYTES = 1024
OFFICE_PARTS = (  # Microsoft's, OpenDocument's and Apple's
    {"[Content_Types].xml", "_rels/.rels"},
    {"content.xml", "META-INF/manifest.xml"},
    {"Index/Document.iwa"},
)


def looks_like_book(head: bytes, *, any_archive: bool = False) -> bool:
    """Office documents and programs are ZIP archives too, so most archives go by their name."""
    return head.startswith(PDF) or (head.startswith(ZIP) and (any_archive or EPUB in head))


def book_format(file: BinaryIO, name: str) -> Format:
    """The content decides the format; the name only says what a damaged file was meant to be."""
    return _unopened_format(file, name) or _zipped_format(Archive(file), name)


@contextmanager
def open_book(file: BinaryIO, name: str) -> Iterator[Book]:
    match _unopened_format(file, name):
        case "pdf":
            from unchart_pipeline.books.pdf.document import PdfBook  # loads PDFium

            with closing(PdfBook(file)) as book:
                yield book
        case "tiff":
            yield TiffBook(file)
        case _:
            archive = Archive(file)
            is_epub = _zipped_format(archive, name) == "epub"
            yield EpubBook(archive) if is_epub else ImageArchive(archive)


def _unopened_format(file: BinaryIO, name: str) -> Format | None:
    head, suffix = file.read(HEAD_BYTES), PurePath(name).suffix.lower()
    if not head:
        raise UnreadableBookError("The file is empty. Copy or export it again.")
    if format_of(head) == "TIFF":
        return "tiff"
    is_pdf = head.startswith(PDF) or (suffix == ".pdf" and not head.startswith(ZIP))
    return "pdf" if is_pdf else None


def _zipped_format(archive: Archive, name: str) -> Format:
    if any(parts <= archive.entries.keys() for parts in OFFICE_PARTS):
        raise UnreadableBookError(OFFICE_REFUSAL)
    is_epub = CONTAINER in archive.entries or PurePath(name).suffix.lower() == ".epub"
    return "epub" if is_epub else "zip"
