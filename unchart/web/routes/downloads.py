"""A job's results as files."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from unchart.commands import review
from unchart.formats import RESULT_FORMATS
from unchart.web.attachments import documented, stem, written
from unchart.web.backend import MAX_ID, Id, TheBackend, TheJob
from unchart.wordings import write_described
from unchart_db import books
from unchart_db.errors import NotFoundError
from unchart_db.results import stored_results
from unchart_pipeline.books.epub.wording import Choices
from unchart_workers.direct import DirectPool
from unchart_workers.storage import stored_book
from unchart_workers.unpacking import NO_COPY

router = APIRouter(prefix="/jobs/{job_id}", tags=["Downloads"])


@dataclass(frozen=True)
class Book:
    id: int
    source: str


@router.get("/tables.{format}", **documented("csv", "jsonl"))
def download_tables(backend: TheBackend, job: TheJob, format: Literal["csv", "jsonl"]) -> Response:
    """Every finished figure with its table, as `unchart export` writes them."""

    def write(path: Path) -> None:
        with (
            path.open("w", encoding="utf-8", newline="") as out,
            backend.database.transaction() as db,
        ):
            RESULT_FORMATS[format](out, stored_results(db, job.id))

    return written(write, f"job-{job.id}-tables", format)


@router.get("/review.xlsx", **documented("xlsx"))
def download_workbook(backend: TheBackend, job: TheJob) -> Response:
    """The review workbook, which `unchart import` takes back."""
    name = f"job-{job.id}-review"
    return written(lambda path: review.export(backend.services, path, job.id, None), name, "xlsx")


@router.get("/books")
def list_epubs(
    backend: TheBackend,
    job: TheJob,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    after: Annotated[int, Query(ge=0, le=MAX_ID, description="A book's id.")] = 0,
) -> list[Book]:
    """The job's EPUBs."""
    found = backend.database.read(books.epubs, job.id, limit, after)
    return [Book(book.file_id, book.source) for book in found]


@router.get("/books/{book_id}/described.epub", **documented("epub"))
def download_described_epub(
    backend: TheBackend,
    job: TheJob,
    book_id: Id,
    replace: bool = False,
    approved_only: bool = False,
) -> Response:
    """A copy of the EPUB with alt text and tables written in, as `unchart describe` makes it."""
    found = backend.database.read(books.epubs, job.id, 1, book_id - 1)
    if not found or found[0].file_id != book_id:
        raise NotFoundError(f"Job {job.id} has no EPUB {book_id}.")
    [book], choices = found, Choices(replace=replace, approved_only=approved_only)

    def write(output: Path) -> None:
        with (
            closing(DirectPool(job.options, 1, backend.services.settings.time_limit)) as pool,
            stored_book(backend.services.storage, book.book_hash) as path,
        ):
            if path is None:
                raise NotFoundError(NO_COPY)
            write_described(backend.database, pool, path, book.address, output, choices)

    return written(write, f"{stem(book.source)}-described", "epub")
