"""Finished figures as people review them: the reader's work with their corrections applied."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select, true
from sqlalchemy import Row as Record

from unchart_db.decisions import Decisions, ReviewState, review_state
from unchart_db.errors import NotFoundError, RequestError
from unchart_db.tables import appearances, corrections, documents, files, readings
from unchart_pipeline.progress import decode_reading
from unchart_pipeline.result import Reading, Status


@dataclass(frozen=True, kw_only=True)
class Figure:
    id: int
    job_id: int
    key: str | None
    """Names the figure whatever job it is in. None for a file that could not be opened."""
    source: str
    location: str | None
    image_name: str | None
    image_hash: str | None
    caption: str | None
    present_alt_text: str | None
    has_alternative: bool
    """Whether the book's own alt text is more than a placeholder."""
    status: Status
    error: str | None
    machine_id: int | None
    """The reader's own reading."""
    reading_id: int | None
    reading: Reading | None
    alt_text: str | None
    long_description: str | None
    written_in: str
    review: ReviewState
    book: str | None = None
    """Its title."""
    page: int | None = None

    @property
    def version(self) -> str:
        """Changes with every correction of the figure or its image, and with a new reading."""
        return f"{self.review.correction_id}-{self.reading_id or 0}"


def numbered(connection: Connection, figure_id: int) -> Figure:
    row = connection.execute(_finished().where(appearances.c.id == figure_id)).first()
    if row is None:
        raise NotFoundError(f"There is no finished figure {figure_id}.")
    return _figure(connection, row)


def keyed(connection: Connection, key: str) -> Figure | None:
    """Of the jobs that have this figure, the one that read it last."""
    latest = appearances.c.machine_id.desc().nulls_last(), appearances.c.id.desc()
    query = _finished().where(appearances.c.figure_key == key).order_by(*latest)
    row = connection.execute(query.limit(1)).first()
    return _figure(connection, row) if row else None


def listed(connection: Connection, job_id: int | None, book: str | None = None) -> Iterator[Figure]:
    """Those of one job, one book or all, in reading order and a few in memory at a time."""
    query = _finished().where(chosen(connection, job_id, book))
    query = query.order_by(files.c.job_id, files.c.name, appearances.c.position.nulls_first())
    for row in connection.execute(query.execution_options(yield_per=500)):
        yield _figure(connection, row)


def count(connection: Connection, job_id: int | None, book: str | None = None) -> int:
    query = select(func.count()).join_from(appearances, files)
    wanted = appearances.c.status.is_not(None), chosen(connection, job_id, book)
    return connection.scalar(query.where(*wanted)) or 0


def detection(connection: Connection, figure: Figure) -> bytes | None:
    """The record that the figure's table was extracted from, with any edits. None for no chart."""
    query = select(readings.c.detection).where(readings.c.id == figure.reading_id)
    record: bytes | None = connection.scalar(query)
    return record


def _finished() -> Select[Any]:
    of_image = corrections.c.image_hash == func.coalesce(appearances.c.image_hash, "")
    corrected = select(corrections.c.id).where(of_image).limit(1).scalar_subquery()
    return (
        select(appearances, files.c.source, readings.c.reading, corrected.label("corrected"))
        .add_columns(documents.c.title.label("book"))
        .join_from(appearances, files)
        .outerjoin(documents)
        .outerjoin(readings, readings.c.id == appearances.c.reading_id)
        .where(appearances.c.status.is_not(None))
    )


def _figure(connection: Connection, row: Record[Any]) -> Figure:
    same = "id", "source", "location", "image_name", "image_hash", "caption", "present_alt_text"
    same_too = "job_id", "status", "reading_id", "alt_text", "long_description", "written_in"
    found = ReviewState(Decisions())
    if row.corrected:
        found = review_state(connection, row.figure_key, row.image_hash)
    return Figure(
        **{name: getattr(row, name) for name in (*same, *same_too)},
        key=row.figure_key,
        has_alternative=row.has_alternative,
        machine_id=row.machine_id,
        error=row.error if row.status == "failed" else None,
        reading=decode_reading(row.reading) if row.reading else None,
        review=found,
        book=row.book,
        page=row.page,
    )


def chosen(connection: Connection, job_id: int | None, book: str | None) -> ColumnElement[bool]:
    """A book is known by its source, its title, or its file's name with or without the suffix."""
    in_job = true() if job_id is None else files.c.job_id == job_id
    if book is None:
        return in_job
    books = select(files.c.id, files.c.source, documents.c.title).join(documents).where(in_job)
    found = []
    for row in connection.execute(books.order_by(files.c.id)):
        name = row.source.rpartition("/")[2]
        if book in (row.source, row.title, name, name.rpartition(".")[0]):
            found.append(row)
    if not found:
        raise RequestError(f"There is no book {book}. The view `books` lists them.")
    exact = [row for row in found if row.source == book] or found
    if len(exact) > 1:
        sources = ", ".join(row.source for row in exact[:5])
        raise RequestError(f"{book} could be any of {sources}. Give its job or its whole source.")
    return files.c.id == int(exact[0].id)
