"""Books: how far each has been unpacked, and the figures that came out of it.

Until a book is unpacked, a figure with no position stands for it. That figure holds the task, and
stays only to be the book's one failure.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, delete, exists, func, or_, select, update

from unchart_db import holders, leases, recut
from unchart_db.engine import now
from unchart_db.leases import Lease
from unchart_db.records import Stage, address
from unchart_db.tables import appearances, documents, files, jobs, tasks
from unchart_pipeline.books.book import Format, page_number
from unchart_pipeline.books.bookmark import Bookmark, Unpacked
from unchart_pipeline.books.formats import BOOK_SUFFIXES


@dataclass(frozen=True)
class StoredBook:
    file_id: int
    name: str
    source: str
    address: str
    book_hash: str | None
    """None where the stored copy is gone."""
    format: Format | None
    """None until the book has been opened."""
    bookmark: Bookmark


@dataclass(frozen=True)
class Coverage:
    """How far a statement about every image in the books can go."""

    opened: int
    unopened: int
    """Books that failed, in whole or in part, so that not all of their images are known."""
    unfinished: bool
    """Whether any file or figure has yet to be read."""


def coverage(connection: Connection, job_id: int | None) -> Coverage:
    figure = appearances.c
    ours = select(jobs.c.id).where(*([jobs.c.id == job_id] if job_id else []))
    books = select(func.count()).select_from(documents.join(files)).where(files.c.job_id.in_(ours))
    named_as_book = [files.c.source.iendswith(suffix) for suffix in sorted(BOOK_SUFFIXES)]
    failed = (
        select(func.count())
        .select_from(appearances.join(files).outerjoin(documents))
        .where(figure.job_id.in_(ours), figure.status == "failed", figure.position.is_(None))
        .where(or_(documents.c.file_id.is_not(None), *named_as_book))
    )
    return Coverage(
        opened=connection.scalar(books.where(documents.c.format.is_not(None))) or 0,
        unopened=connection.scalar(failed) or 0,
        unfinished=bool(connection.scalar(select(exists().where(tasks.c.job_id.in_(ours))))),
    )


def add(connection: Connection, file_id: int, book_hash: str) -> None:
    """Begin a book, in place of whatever came of an earlier copy."""
    inside = appearances.c.file_id == file_id, appearances.c.position.is_not(None)
    connection.execute(delete(appearances).where(*inside))
    connection.execute(delete(documents).where(documents.c.file_id == file_id))
    connection.execute(
        documents.insert(), {"file_id": file_id, "book_hash": book_hash, **vars(Bookmark())}
    )


def of_job(connection: Connection, job_id: int) -> list[StoredBook]:
    return _books(connection, files.c.job_id == job_id)


def in_formats(
    connection: Connection, job_id: int, formats: Sequence[Format], limit: int, after: int = 0
) -> list[StoredBook]:
    """A page of the job's books, by file id."""
    chosen = files.c.job_id == job_id, files.c.id > after, documents.c.format.in_(formats)
    ids = select(files.c.id).join(documents).where(*chosen).order_by(files.c.id).limit(limit)
    found = _books(connection, files.c.id.in_(connection.scalars(ids).all()))
    return sorted(found, key=lambda book: book.file_id)


def leased(connection: Connection, lease: Lease) -> tuple[int, StoredBook] | None:
    """The book under the lease, after the id of the figure that stands for it."""
    query = select(*appearances.c["id", "file_id"]).join_from(tasks, appearances)
    row = connection.execute(query.where(tasks.c.lease == lease.token)).first()
    found = _books(connection, files.c.id == row.file_id) if row else []
    return (row.id, found[0]) if row and found else None


def record(
    connection: Connection,
    lease: Lease,
    at: Bookmark,
    batch: Unpacked,
    hashes: Sequence[str | None],
) -> bool:
    """Add the images unpacked from `at` on, which are stored. False where the lease is lost."""
    if not leases.lock(connection, lease) or not (found := leased(connection, lease)):
        return False
    figure_id, book = found
    if book.bookmark != at:  # a commit whose answer was lost, and which is now repeated
        return True
    held = holders.adopt(connection, {book.file_id: (book.address, book.book_hash)})
    holder, paged = held[book.file_id], batch.facts.format in recut.PAGED
    keys = recut.keys_of(connection, holder, batch, hashes)
    for position, (image, image_hash, key) in enumerate(
        zip(batch.images, hashes, keys, strict=True), at.images
    ):
        place = {name: value for name, value in vars(image.place).items() if name in appearances.c}
        added = connection.execute(
            appearances.insert().returning(appearances.c.id),
            place
            | {"job_id": lease.job.id, "file_id": book.file_id, "position": position + 1}
            | {"page": page_number(image.place) if paged else None}
            | {"image_hash": image_hash, "figure_key": key},
        ).scalar_one()
        if image.error:
            leases.fail(connection, added, image.error)
        else:
            task = {"job_id": lease.job.id, "figure_id": added, "stage": Stage.CLASSIFY}
            connection.execute(tasks.insert().values(**task, due_at=now()))
    connection.execute(
        update(documents)
        .where(documents.c.file_id == book.file_id)
        .values(format=batch.facts.format, title=batch.facts.title, language=batch.facts.language)
        .values(vars(batch.rest or at))
    )
    if batch.rest:  # only deaths with no progress between them add up
        connection.execute(update(tasks).where(tasks.c.lease == lease.token).values(attempts=1))
    else:
        connection.execute(delete(appearances).where(appearances.c.id == figure_id))
        own = select(appearances.c.figure_key).where(appearances.c.file_id == book.file_id)
        if paged and (lost := recut.unmatched(connection, holder, set(connection.scalars(own)))):
            this = documents.c.file_id == book.file_id
            connection.execute(update(documents).where(this).values(unmatched_reviews=lost))
    return True


def _books(connection: Connection, condition: ColumnElement[bool]) -> list[StoredBook]:
    rows = connection.execute(
        select(documents, files.c.name, files.c.source, jobs.c.name.label("job"))
        .join_from(documents, files)
        .join(jobs)
        .where(condition)
        .order_by(files.c.name)
    )
    return [
        StoredBook(
            row.file_id,
            row.name,
            row.source,
            address(row.job, row.name, row.source),
            row.book_hash,
            row.format,
            Bookmark(row.part, row.skip, row.images),
        )
        for row in rows
    ]
