"""The words for each image of a book: from the database where it knows them, else read now."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import Literal, get_args

from sqlalchemy import Connection

from unchart_db import figures, readings, recut
from unchart_db.decisions import load_reading, review_state
from unchart_db.engine import Database
from unchart_db.holders import holder_of
from unchart_pipeline.books.book import Facts, Place
from unchart_pipeline.books.epub.describe import describe_epub
from unchart_pipeline.books.formats import book_format
from unchart_pipeline.books.page import write_page
from unchart_pipeline.books.pdf.describe import check_writable, describe_pdf
from unchart_pipeline.books.wording import Choices, Report, Wording
from unchart_pipeline.errors import UnreadableBookError
from unchart_pipeline.failures import Failure, unexpected
from unchart_pipeline.languages import Language, language_for
from unchart_pipeline.options import Options
from unchart_pipeline.result import Reading
from unchart_workers.direct import DirectPool
from unchart_workers.storage import hash_of

UNREAD = Wording(error="This image could not be matched with a reading.")


Form = Literal["epub", "pdf", "html"]


def write_described(
    database: Database,
    pool: DirectPool,
    path: Path,
    address: str,
    output: Path,
    choices: Choices,
    form: Form = "epub",
) -> Report:
    """Copy the book with its words written in, or make a page. Raises UnreadableBookError."""
    check_form(path, address, form)
    facts, found, notes = wordings(database, pool, path, address, choices.write_in)
    with path.open("rb") as book, output.open("wb") as out:
        try:
            if form == "epub":
                now = datetime.now(UTC)
                report = describe_epub(book, out, lambda p: found.get(p, UNREAD), choices, now)
            elif form == "pdf":
                report = describe_pdf(book, out, facts, found, choices)
            else:
                images = (image for batch in pool.unpack(path, address) for image in batch.images)
                report = write_page(out, PurePath(address).name, facts, images, found, choices)
        except (OSError, UnreadableBookError):
            raise
        except Exception as error:  # one book must not stop the others
            raise UnreadableBookError(unexpected(error).error) from error
    return replace(report, notes=report.notes + notes)


def check_form(path: Path, address: str, form: Form) -> None:
    """Before anything is read. Raises UnreadableBookError."""
    with path.open("rb") as book:
        own = book_format(book, address)
        if form not in (own, "html"):
            copy = f"NAME.{own} for a described copy, or " * (own in get_args(Form))
            raise UnreadableBookError(
                f"It is no {form.upper()}. Use -o {copy}NAME.html for a page with its charts, "
                "their words and their tables."
            )
        if form == "pdf":
            check_writable(book)


def wordings(
    database: Database, pool: DirectPool, path: Path, address: str, write_in: str | None = None
) -> tuple[Facts, dict[Place, Wording], list[str]]:
    """With notes for the report. Nothing is stored. Raises UnreadableBookError."""
    places: dict[Place, tuple[str, str | None, Reading | Failure | None]] = {}
    read_now: dict[str, Reading | Failure | None] = {}
    facts = Facts(format="zip")
    with path.open("rb") as file:
        holder = database.read(holder_of, address, hashlib.file_digest(file, "sha256").hexdigest())

    def unread() -> Iterator[tuple[str, bytes]]:
        nonlocal facts
        for batch in pool.unpack(path, address):
            facts, batch = batch.facts, database.read(recut.as_reviewed, batch)
            hashes = [None if image.error else hash_of(image.data) for image in batch.images]
            keys = database.read(recut.keys_of, holder, batch, hashes)
            for image, image_hash, key in zip(batch.images, hashes, keys, strict=True):
                known: Reading | Failure | None = Failure(image.error or "")
                if image_hash:
                    known = database.read(_known, key, image_hash, pool.options)
                places[image.place] = key, image_hash, known
                if image_hash and not known and image_hash not in read_now:
                    read_now[image_hash] = None
                    yield image_hash, image.data

    for image_hash, outcome in pool.read(unread()):
        read_now[image_hash] = outcome if isinstance(outcome, Failure) else outcome[0]
    language = language_for(write_in or facts.language)
    with database.transaction() as connection:
        found = {
            place: replace(
                _wording(connection, key, name, place, known or read_now[name or ""], language),
                book_language=facts.language,
            )
            for place, (key, name, known) in places.items()
        }
        lost = recut.unmatched(connection, holder, {key for key, *_ in places.values()})
    return facts, found, [lost] if lost else []


def _known(connection: Connection, key: str, image_hash: str, options: Options) -> Reading | None:
    """A person's reading, else the one that SQL and the workbook show for this very figure."""
    if persons := review_state(connection, key, image_hash).reading_id:
        return load_reading(connection, persons)
    figure = figures.keyed(connection, key) if options == Options() else None
    return (figure and figure.reading) or readings.stored_reading(connection, image_hash, options)


def _wording(
    connection: Connection,
    key: str,
    image_hash: str | None,
    place: Place,
    outcome: Reading | Failure | None,
    language: Language,
) -> Wording:
    found = review_state(connection, key, image_hash)
    # A correction may have come in while the book was being read.
    reading = load_reading(connection, found.reading_id) if found.reading_id else outcome
    error = reading.error if isinstance(reading, Failure) else None
    reading, decided = reading if isinstance(reading, Reading) else None, found.decisions
    try:
        words = found.words(reading, place.caption, language, tabled=True)
    except Exception as fault:  # in a template, which must not stop the book
        return Wording(error=unexpected(fault).error)
    return Wording(
        **vars(words),
        reading=reading,
        error=error,
        own_alt_text=bool(decided.alt_text),
        own_long_description=bool(decided.long_description),
        decorative=decided.decorative,
        replaced_alt_text=decided.replaced_alt_text,
        approved=decided.approved,
        # The described copy of a PDF is another book, in which only the tables are known.
        reviewed=bool(found.correction_id or (found.table_id and place.content_id is None)),
    )
