"""A job's results as files."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from unchart.commands import review
from unchart.commands.describe import report_lines
from unchart.formats import BYTE_ORDER_MARK, EXPORT_FORMATS
from unchart.web.attachments import documented, stem, with_notes, written
from unchart.web.backend import MAX_ID, Backend, Id, TheBackend, TheJob
from unchart.wordings import Form, write_described
from unchart_db import books, progress
from unchart_db.errors import NotFoundError, RequestError
from unchart_db.jobs import Job
from unchart_db.results import stored_results
from unchart_pipeline.books.book import Format
from unchart_pipeline.books.wording import Choices
from unchart_pipeline.errors import UnreadableBookError
from unchart_workers.direct import DirectPool
from unchart_workers.storage import stored_book
from unchart_workers.unpacking import NO_COPY

BOOKS: list[Format] = ["epub", "pdf"]
OPTIONS_ON_THE_PAGE = {  # the reports and refusals are worded for `unchart describe`
    "-o NAME.html": "the download “as a web page”",
    "See --replace.": "Open the figure, and choose between the two.",
    "with --write-in": "with `unchart reread --write-in`",
}

router = APIRouter(prefix="/jobs/{job_id}", tags=["Downloads"])


@dataclass(frozen=True)
class Book:
    id: int
    source: str
    format: Format | None


@router.get("/tables.{format}", **documented("csv", "jsonl"))
def download_tables(backend: TheBackend, job: TheJob, format: Literal["csv", "jsonl"]) -> Response:
    """Every finished figure with its table, as `unchart export` writes them."""

    def write(path: Path) -> None:
        with (
            path.open("w", encoding="utf-8", newline="") as out,
            backend.database.transaction() as db,
        ):
            out.write(BYTE_ORDER_MARK if format == "csv" else "")
            EXPORT_FORMATS[format](out, stored_results(db, job.id))

    return _so_far(backend, job, write, "tables", format)


@router.get("/review.xlsx", **documented("xlsx"))
def download_workbook(backend: TheBackend, job: TheJob) -> Response:
    """The review workbook, which `unchart import` takes back."""
    write = partial(review.export, backend.services, job_id=job.id, book=None)
    return _so_far(backend, job, write, "review", "xlsx")


@router.get("/books")
def list_books(
    backend: TheBackend,
    job: TheJob,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    after: Annotated[int, Query(ge=0, le=MAX_ID, description="A book's id.")] = 0,
    pdfs: Annotated[bool, Query(description="List its PDFs too.")] = False,
) -> list[Book]:
    """The job's EPUBs."""
    found = backend.database.read(
        books.in_formats, job.id, BOOKS if pdfs else ["epub"], limit, after
    )
    return [Book(book.file_id, book.source, book.format) for book in found]


@router.get("/books/{book_id}/described.{form}", **documented("epub", "pdf", "html"))
def download_described_book(
    backend: TheBackend,
    job: TheJob,
    book_id: Id,
    form: Form,
    replace: bool = False,
    approved_only: bool = False,
) -> Response:
    """As `unchart describe` makes it: a copy with alt text written in, or a page of its charts."""
    found = backend.database.read(books.in_formats, job.id, BOOKS, 1, book_id - 1)
    if not found or found[0].file_id != book_id:
        raise NotFoundError(f"Job {job.id} has no book {book_id}.")
    [book] = found
    choices = Choices(replace=replace, approved_only=approved_only, write_in=job.write_in)
    notes: list[str] = []

    def write(output: Path) -> None:
        with (
            closing(DirectPool(job.options, 1, backend.services.settings.time_limit)) as pool,
            stored_book(backend.services.storage, book.book_hash) as path,
        ):
            if path is None:
                raise NotFoundError(NO_COPY)
            report = write_described(
                backend.database, pool, path, book.address, output, choices, form
            )
            notes.extend(_for_the_page(line.strip()) for line in report_lines(report))

    try:
        return with_notes(written(write, f"{stem(book.source)}-described", form), notes)
    except UnreadableBookError as error:
        raise RequestError(_for_the_page(str(error))) from error


def _for_the_page(text: str) -> str:
    for option, instead in OPTIONS_ON_THE_PAGE.items():
        text = text.replace(option, instead)
    return text


def _so_far(
    backend: Backend, job: Job, write: Callable[[Path], object], what: str, suffix: str
) -> Response:
    """The file's own name says if the job is unfinished, since the name goes with the file."""
    name, notes = f"job-{job.id}-{what}", []
    for tally in backend.database.read(progress.tallies, [job.id]):
        if tally.state != "done":
            name += "-unfinished"
            notes.append(
                f"Job {job.id} is not done. The file has what was read so far: "
                f"{tally.done:,} of {tally.total:,} figures."
            )
    return with_notes(written(write, name, suffix), notes)
