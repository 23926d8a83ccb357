"""People's work, taken out of one database and into another with its whole history."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated, Any

import msgspec
from sqlalchemy import ColumnElement, Connection, select, update

from unchart_db import figures, holders, readings
from unchart_db.decisions import settle, take_turn
from unchart_db.engine import insert
from unchart_db.errors import ConflictError
from unchart_db.holders import ReviewedFile
from unchart_db.tables import (
    appearances,
    corrections,
    documents,
    files,
    reviewed_files,
    reviewed_pages,
)
from unchart_db.tables import readings as stored_readings
from unchart_pipeline.progress import decode_reading
from unchart_pipeline.result import Reading

TABLE_IDS = ("table_id", "earlier_table_id", "approved_id")


class Correction(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """A row of `corrections`. Its ids hold only within its `ImageReviews`."""

    id: int
    figure_key: str
    author: str
    created_at: float
    summary: str
    undoes: int | None
    origin: str | None
    origin_cells: bytes | None
    table_id: int | None
    earlier_table_id: int | None
    alt_text: str | None
    long_description: str | None
    decorative: bool
    replaced_alt_text: str | None
    approved: bool
    approved_id: int | None
    approved_alt_text: str | None
    approved_long_description: str | None


class Table(msgspec.Struct, kw_only=True):
    """A reading that a person made or approved, and the records that it can be measured from."""

    reader_version: int
    reading: Reading
    classification: bytes | None
    detection: bytes | None


class ReviewedPage(msgspec.Struct, kw_only=True):
    """Where in a PDF a figure was reviewed, for `recut`."""

    figure_key: str
    holder: str
    page: Annotated[int, msgspec.Meta(ge=1, lt=2**31)]


class ImageReviews(msgspec.Struct, kw_only=True, tag="image"):
    """One image's log, oldest first. Its figures share its table, so their logs are one."""

    image_hash: str
    corrections: list[Correction]
    tables: dict[int, Table]
    pages: list[ReviewedPage]

    def __post_init__(self) -> None:
        earlier: set[int | None] = {None}
        for correction in self.corrections:
            tables = {getattr(correction, name) for name in TABLE_IDS} - {None}
            if correction.undoes not in earlier or tables - self.tables.keys():
                raise ValueError("a correction names a table or a correction that is not there")
            earlier.add(correction.id)


class FileCopies(msgspec.Struct, kw_only=True, tag="file"):
    """The addresses under which one file's bytes were reviewed."""

    content: str
    holders: Annotated[dict[str, str], msgspec.Meta(min_length=1)]


@dataclass(frozen=True)
class Taken:
    new: int
    """How many corrections."""
    waiting: int
    """How many of those are for figures that no job has yet."""


def reviews(
    connection: Connection, job_id: int | None, book: str | None
) -> Iterator[FileCopies | ImageReviews]:
    """Those of the files and images in one job or book; else all, also of jobs that are gone."""
    noted, log = select(reviewed_files), select(corrections)
    if job_id is not None or book is not None:
        ours = select(appearances.c.image_hash).join(files)
        ours = ours.where(figures.chosen(connection, job_id, book))
        books = select(documents.c.book_hash).join(files)
        books = books.where(figures.chosen(connection, job_id, book))
        noted = noted.where(reviewed_files.c.content.in_(ours.union(books)))
        keys = ours.with_only_columns(appearances.c.figure_key)
        log = log.where(corrections.c.image_hash.in_(ours) | corrections.c.figure_key.in_(keys))
    noted = noted.order_by(reviewed_files.c.content, reviewed_files.c.id)
    rows = connection.execute(noted.execution_options(yield_per=500))
    for content, copies in groupby(rows, key=lambda row: row.content):
        yield FileCopies(content=content, holders={row.address: row.holder for row in copies})
    log = log.order_by(corrections.c.image_hash, corrections.c.id)
    rows = connection.execute(log.execution_options(yield_per=500))
    for image_hash, own in groupby(rows, key=lambda row: row.image_hash):
        made = list(map(_correction, own))
        yield ImageReviews(
            image_hash=image_hash,
            corrections=made,
            tables=_tables(connection, made),
            pages=_pages(connection, made),
        )


def take_file(connection: Connection, copies: FileCopies) -> None:
    """Let the files here that have these bytes take the reviews which follow. Raises ConflictError
    for one that was reviewed here too, under another address."""
    take_turn(connection, correcting=True)
    theirs = [ReviewedFile(a, copies.content, holder) for a, holder in copies.holders.items()]
    for file_id, file in holders.copies_of(connection, copies.content).items():
        holder = holders.most_alike(theirs, file.address).holder
        keys = holders.new_keys(connection, file_id, file.holder, holder)
        if file.holder in copies.holders.values() or not keys:
            continue
        if holders.is_reviewed(connection, file_id):
            raise ConflictError(f"{file.address} was reviewed here too, so it keeps that review.")
        connection.execute(update(files).where(files.c.id == file_id).values(holder=holder))
        for figure_id, key in keys.items():
            this = appearances.c.id == figure_id
            connection.execute(update(appearances).where(this).values(figure_key=key))
        _settle(connection, appearances.c.file_id == file_id)
    holders.note(connection, theirs)


def take_image(connection: Connection, image: ImageReviews) -> Taken:
    """Add the corrections that are not here yet. Raises ConflictError where that would put them
    over others which their authors never saw."""
    take_turn(connection, correcting=True)
    log = select(corrections).where(corrections.c.image_hash == image.image_hash)
    ours = _by_identity(map(_correction, connection.execute(log.order_by(corrections.c.id))))
    theirs = _by_identity(image.corrections)
    new = [correction for name, correction in theirs.items() if name not in ours]
    _refuse_rivals(connection, image, new, [c for name, c in ours.items() if name not in theirs])
    ids: dict[int | None, int | None] = {None: None}
    tables: dict[int | None, int | None] = {None: None}
    for name in theirs.keys() & ours.keys():
        ids[theirs[name].id] = ours[name].id
        tables |= {getattr(theirs[name], c): getattr(ours[name], c) for c in TABLE_IDS}
    for correction in new:
        row: dict[str, Any] = msgspec.structs.asdict(correction) | {
            "undoes": ids[correction.undoes]
        }
        for column in TABLE_IDS:
            if row[column] not in tables:
                tables[row[column]] = _keep(connection, image.image_hash, image.tables[row[column]])
            row[column] = tables[row[column]]
        del row["id"]
        added = corrections.insert().values(**row, image_hash=image.image_hash)
        ids[correction.id] = connection.scalar(added.returning(corrections.c.id))
    for page in image.pages:
        noted = msgspec.structs.asdict(page) | {"image_hash": image.image_hash}
        connection.execute(insert(connection, reviewed_pages).on_conflict_do_nothing(), noted)
    keyed = appearances.c.figure_key.in_({correction.figure_key for correction in new})
    if new:
        _settle(connection, keyed | (appearances.c.image_hash == image.image_hash))
    here = set(connection.scalars(select(appearances.c.figure_key).where(keyed)))
    return Taken(len(new), sum(correction.figure_key not in here for correction in new))


def _correction(row: Any) -> Correction:
    return Correction(**{k: v for k, v in row._mapping.items() if k != "image_hash"})


def _by_identity(log: Iterable[Correction]) -> dict[tuple[object, ...], Correction]:
    """By what a correction keeps in any database. SQLite's clock may give two the same time."""
    seen: Counter[tuple[object, ...]] = Counter()
    named: dict[tuple[object, ...], Correction] = {}
    for correction in log:
        name = correction.figure_key, correction.created_at, correction.author, correction.summary
        seen[name] += 1
        named[(*name, seen[name])] = correction
    return named


def _refuse_rivals(
    connection: Connection,
    image: ImageReviews,
    new: Sequence[Correction],
    own: Sequence[Correction],
) -> None:
    same_figure = {c.figure_key for c in new} & {c.figure_key for c in own}
    new_table = any(c.table_id != c.earlier_table_id for c in (*new, *own))
    if new and own and (same_figure or new_table):
        shown = select(files.c.source, appearances.c.location).join_from(appearances, files)
        keys = appearances.c.figure_key.in_(same_figure or {c.figure_key for c in own})
        place = connection.execute(shown.where(keys).limit(1)).first()
        name = ", ".join(filter(None, place)) if place else f"The image {image.image_hash}"
        raise ConflictError(f"{name} was reviewed here too, so it keeps that review.")


def _tables(connection: Connection, log: Sequence[Correction]) -> dict[int, Table]:
    ids = {getattr(correction, name) for correction in log for name in TABLE_IDS} - {None}
    rows = connection.execute(select(stored_readings).where(stored_readings.c.id.in_(ids)))
    return {
        row.id: Table(
            reader_version=row.reader_version,
            reading=decode_reading(row.reading),
            classification=row.classification,
            detection=row.detection,
        )
        for row in rows
    }


def _pages(connection: Connection, log: Sequence[Correction]) -> list[ReviewedPage]:
    query = select(*reviewed_pages.c["figure_key", "holder", "page"])
    rows = connection.execute(
        query.where(reviewed_pages.c.figure_key.in_({c.figure_key for c in log}))
    )
    return [ReviewedPage(**row._mapping) for row in rows]


def _keep(connection: Connection, image_hash: str, table: Table) -> int:
    record = msgspec.json.encode(table.reading)
    copy_id = readings.keep(connection, image_hash, None, record, table.detection)
    connection.execute(
        update(stored_readings)
        .where(stored_readings.c.id == copy_id)
        .values(reader_version=table.reader_version, classification=table.classification)
    )
    return copy_id


def _settle(connection: Connection, chosen: ColumnElement[bool]) -> None:
    finished = select(appearances.c.id).where(chosen, appearances.c.status.is_not(None))
    for figure_id in connection.scalars(finished).all():
        settle(connection, figure_id)
