"""What people have decided about a figure, and what the views show for it as a result."""

from dataclasses import dataclass, fields, replace
from typing import Any

from sqlalchemy import Connection, func, select, update
from sqlalchemy import Row as Record

from unchart_db import holders, recut, search
from unchart_db.tables import appearances, corrections, documents, jobs, readings
from unchart_pipeline.describe import describe
from unchart_pipeline.languages import Language, language_for
from unchart_pipeline.progress import decode_reading
from unchart_pipeline.result import Description, Reading

LOCK = int.from_bytes(b"correct")
NO_IMAGE = ""
"""In place of the hash of an image that is missing from its book, which can still have words."""

NO_WORDS = Description(alt_text=None, long_description=None)


@dataclass(frozen=True, kw_only=True)
class Decisions:
    """Those that belong to one figure. Words are None until a person writes some."""

    alt_text: str | None = None
    long_description: str | None = None
    decorative: bool = False
    replaced_alt_text: str | None = None
    """What the book said when the person chose otherwise. Only that may be overwritten."""
    approved: bool = False
    approved_id: int | None = None
    approved_alt_text: str | None = None
    approved_long_description: str | None = None
    """With the two above, a copy of the reading and the generated words that were approved."""

    def unapproved(self) -> "Decisions":
        return Decisions(
            alt_text=self.alt_text,
            long_description=self.long_description,
            decorative=self.decorative,
            replaced_alt_text=self.replaced_alt_text,
        )


@dataclass(frozen=True)
class ReviewState:
    decisions: Decisions
    table_id: int | None = None
    """The reading that a person made of the image, through any of its figures."""
    correction_id: int = 0
    """The figure's own latest."""

    @property
    def reading_id(self) -> int | None:
        """The reading that takes the place of the reader's."""
        return self.decisions.approved_id or self.table_id

    def words(
        self, reading: Reading | None, caption: str | None, language: Language, tabled: bool = False
    ) -> Description:
        """A person's words stay. The others are written anew, also from an approved table."""
        decided, made = self.decisions, replace(NO_WORDS, written_in=language.tag)
        if decided.decorative:
            return made
        if reading:
            approved = decided.approved
            made = describe(
                reading, caption=caption, approved=approved, language=language, tabled=tabled
            )
        return replace(
            made,
            alt_text=decided.alt_text or made.alt_text,
            long_description=decided.long_description or made.long_description,
        )


def take_turn(connection: Connection, *, correcting: bool) -> None:
    """Workers finish figures side by side, but none while a correction is being made.

    Otherwise each could miss the other's work. SQLite has one writer at a time anyway.
    """
    if connection.dialect.name == "postgresql":
        lock = func.pg_advisory_xact_lock if correcting else func.pg_advisory_xact_lock_shared
        connection.execute(select(lock(LOCK)))


def review_state(connection: Connection, figure_key: str, image_hash: str | None) -> ReviewState:
    latest = select(corrections).order_by(corrections.c.id.desc()).limit(1)
    of_image = connection.execute(
        latest.where(corrections.c.image_hash == (image_hash or NO_IMAGE))
    ).first()
    if of_image is None:
        return ReviewState(Decisions())
    own = connection.execute(latest.where(corrections.c.figure_key == figure_key)).first()
    return ReviewState(
        decisions_of(own, of_image.table_id), of_image.table_id, own.id if own else 0
    )


def decisions_of(correction: Record[Any] | None, table_id: int | None) -> Decisions:
    """An approval holds only while the image has the table that it had then."""
    if correction is None:
        return Decisions()
    made = Decisions(**{field.name: getattr(correction, field.name) for field in fields(Decisions)})
    return made if correction.table_id == table_id else made.unapproved()


def load_reading(connection: Connection, reading_id: int | None) -> Reading | None:
    record = connection.scalar(select(readings.c.reading).where(readings.c.id == reading_id))
    return decode_reading(record) if record else None


def language_of(connection: Connection, figure_id: int) -> Language:
    """The one that the figure's job was told to write in, else its book's."""
    query = (
        select(func.coalesce(jobs.c.write_in, documents.c.language))
        .join_from(appearances, jobs)
        .outerjoin(documents, documents.c.file_id == appearances.c.file_id)
    )
    return language_for(connection.scalar(query.where(appearances.c.id == figure_id)))


def settle(connection: Connection, figure_id: int) -> None:
    """Make the views show a finished figure as people have left it."""
    this = appearances.c.id == figure_id
    figure = connection.execute(select(appearances).where(this)).one()
    found = review_state(connection, figure.figure_key, figure.image_hash)
    reading_id = found.reading_id or figure.machine_id
    reading = load_reading(connection, reading_id)
    connection.execute(
        update(appearances)
        .where(this)
        .values(vars(found.words(reading, figure.caption, language_of(connection, figure_id))))
        .values(reading_id=reading_id, status=reading.status if reading else "failed")
        .values(approved=found.decisions.approved, decorative=found.decisions.decorative)
    )
    search.index(connection, [figure_id])
    if found.correction_id:
        holders.remember(connection, figure.file_id)
        recut.remember(connection, figure_id)


def is_corrected(connection: Connection, image_hash: str | None) -> bool:
    any_one = select(corrections.c.id).where(corrections.c.image_hash == (image_hash or NO_IMAGE))
    return connection.scalar(any_one.limit(1)) is not None
