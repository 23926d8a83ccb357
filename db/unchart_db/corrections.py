"""People's corrections and approvals: a log that outlives re-reading and the deletion of jobs.

Each record holds the whole state after it, of the figure and of its image.
"""

from dataclasses import dataclass, replace
from typing import Any

import msgspec
from msgspec import UNSET, UnsetType
from sqlalchemy import Connection, select

from unchart_db import figures, readings
from unchart_db.decisions import (
    NO_IMAGE,
    NO_WORDS,
    Decisions,
    language_of,
    load_reading,
    settle,
    take_turn,
)
from unchart_db.engine import now
from unchart_db.errors import ConflictError, RequestError
from unchart_db.figures import Figure
from unchart_db.tables import appearances, corrections
from unchart_pipeline.describe import describe
from unchart_pipeline.editing.changes import what_changed
from unchart_pipeline.progress import decode_reading
from unchart_pipeline.result import Description, Reading
from unchart_pipeline.tables import completed

CHANGED = "The figure was corrected or read again meanwhile. Look at it anew."


@dataclass(frozen=True, kw_only=True)
class Edit:
    """What is UNSET stays as it is, and None gives a part back to the reader or the templates."""

    reading: Reading | UnsetType | None = UNSET
    """The image's kind and tables, for every figure that shows it. Their approvals lapse."""
    detection: bytes | None = None
    """The edited record that `reading` was extracted from, where it was."""
    alt_text: str | UnsetType | None = UNSET
    long_description: str | UnsetType | None = UNSET
    decorative: bool | UnsetType = UNSET
    approved: bool | UnsetType = UNSET
    replace_book_alt: bool | UnsetType = UNSET
    """True chooses our alt text over the book's. False keeps the book's, and withdraws ours."""
    summary: str | None = None
    """What was done to the table, where comparing it with the old one would not tell."""


@dataclass(frozen=True)
class Origin:
    """The workbook row that a correction came from, and its cells, for that workbook's return."""

    name: str
    cells: bytes


@dataclass(frozen=True)
class Entry:
    id: int
    author: str
    created_at: float
    summary: str
    undoes: int | None
    own: bool
    """False for a table that was corrected through another figure with the same image."""


def correct(
    connection: Connection,
    figure_id: int,
    version: str,
    edit: Edit,
    author: str,
    origin: Origin | None = None,
) -> Figure:
    """Apply an edit to the figure as it was at `version`, and return it as it is now.

    Raises ConflictError where it has changed since. An edit that changes nothing leaves no record.
    """
    figure = current(connection, figure_id, version)
    before, table_id = figure.review.decisions, table_after(connection, figure, edit)
    decided = _with_words(before, edit, figure)
    if edit.approved is False or table_id != figure.review.table_id:
        decided = decided.unapproved()
    if edit.approved is True and not decided.approved:
        decided = _approved(connection, figure, decided, table_id)
    if (decided, table_id) == (before, figure.review.table_id):
        return figure
    summary = _summary(figure, edit, decided, table_id)
    trace = {"origin": origin.name, "origin_cells": origin.cells} if origin else {}
    return record(connection, figure, decided, table_id, author=author, summary=summary, **trace)


def once_approved(connection: Connection, figure: Figure) -> Description:
    """The words that the figure has once it is approved, and unless it is decorative."""
    decided, made = figure.review.decisions, generated(connection, figure, figure.reading)
    return Description(
        alt_text=decided.alt_text or made.alt_text,
        long_description=decided.long_description or made.long_description,
    )


def generated(connection: Connection, figure: Figure, reading: Reading | None) -> Description:
    """The words that approving this reading would give the figure."""
    if reading is None:
        return NO_WORDS
    language = language_of(connection, figure.id)
    return describe(reading, caption=figure.caption, approved=True, language=language)


def history(connection: Connection, figure: Figure) -> list[Entry]:
    """Newest first."""
    log = corrections.c
    own = log.figure_key == figure.key
    rows = connection.execute(
        select(log.id, log.author, log.created_at, log.summary, log.undoes, own)
        .where(log.image_hash == (figure.image_hash or NO_IMAGE))
        .where(own | log.table_id.is_distinct_from(log.earlier_table_id))
        .order_by(log.id.desc())
    )
    return [Entry(*row) for row in rows]


def cells_from(connection: Connection, prefix: str) -> dict[str, bytes]:
    """The cells last taken from each origin whose name begins so."""
    query = select(corrections.c.origin, corrections.c.origin_cells).order_by(corrections.c.id)
    begins = corrections.c.origin.startswith(prefix, autoescape=True)
    return dict(connection.execute(query.where(begins)).all())


def current(connection: Connection, figure_id: int, version: str) -> Figure:
    take_turn(connection, correcting=True)
    figure = figures.numbered(connection, figure_id)
    if figure.key is None:
        raise RequestError(f"{figure.source} could not be opened, so it has nothing to correct.")
    if figure.version != version:
        raise ConflictError(CHANGED)
    return figure


def table_after(connection: Connection, figure: Figure, edit: Edit) -> int | None:
    if edit.reading is UNSET or (edit.reading == figure.reading and not edit.detection):
        return figure.review.table_id
    if edit.reading is None:
        return None
    if figure.image_hash is None or edit.reading.status == "failed":
        raise RequestError("A table needs an image, and a status other than `failed`.")
    encoded = msgspec.json.encode(completed(edit.reading), enc_hook=lambda scalar: scalar.item())
    try:
        decode_reading(encoded)
    except msgspec.ValidationError as error:
        raise RequestError(f"The table cannot be stored: {error}.") from error
    return readings.keep(connection, figure.image_hash, figure.reading_id, encoded, edit.detection)


def _with_words(decided: Decisions, edit: Edit, figure: Figure) -> Decisions:
    """Writing alt text or marking the figure decorative also overrules the book's own text."""
    before = decided
    if edit.alt_text is not UNSET:
        decided = replace(decided, alt_text=" ".join((edit.alt_text or "").split()) or None)
    if edit.long_description is not UNSET:
        decided = replace(decided, long_description=(edit.long_description or "").strip() or None)
    if edit.decorative is not UNSET:
        decided = replace(decided, decorative=edit.decorative)
    if edit.replace_book_alt is False:
        return replace(decided, alt_text=None, decorative=False, replaced_alt_text=None)
    if edit.replace_book_alt or edit.decorative or (edit.alt_text and decided.alt_text):
        return replace(decided, replaced_alt_text=figure.present_alt_text)
    if (before.alt_text or before.decorative) and not (decided.alt_text or decided.decorative):
        return replace(decided, replaced_alt_text=None)
    return decided


def _approved(
    connection: Connection, figure: Figure, decided: Decisions, table_id: int | None
) -> Decisions:
    reading_id, machine_id = table_id, figure.machine_id
    if not table_id and machine_id and figure.image_hash:  # the reader's own goes with its job
        reading_id = readings.keep(connection, figure.image_hash, machine_id)
    words = generated(connection, figure, load_reading(connection, reading_id))
    return replace(
        decided,
        approved=True,
        approved_id=reading_id,
        approved_alt_text=words.alt_text,
        approved_long_description=words.long_description,
    )


def _summary(figure: Figure, edit: Edit, decided: Decisions, table_id: int | None) -> str:
    before, parts = figure.review.decisions, []
    if table_id != figure.review.table_id:
        if edit.reading and figure.reading:
            parts.append(edit.summary or what_changed(figure.reading, edit.reading))
        else:
            parts.append("corrected the table" if table_id else "went back to the reader's table")
    for name in ("alt_text", "long_description"):
        if (words := getattr(decided, name)) != getattr(before, name):
            parts.append(f"{'wrote' if words else 'withdrew'} the {name.replace('_', ' ')}")
    chosen = decided.replaced_alt_text != before.replaced_alt_text
    if chosen and edit.replace_book_alt is not UNSET:
        parts.append("chose our alt text" if edit.replace_book_alt else "kept the book's alt text")
    if decided.decorative != before.decorative:
        parts.append(f"marked it {'' if decided.decorative else 'not '}decorative")
    if (decided.approved, decided.approved_id) != (before.approved, before.approved_id):
        parts.append("approved it" if decided.approved else "withdrew the approval")
    return ", ".join(parts).replace("\0", "") or "confirmed the alt text"


def record(
    connection: Connection, figure: Figure, decided: Decisions, table_id: int | None, **facts: Any
) -> Figure:
    connection.execute(
        corrections.insert()
        .values(vars(decided) | facts)
        .values(figure_key=figure.key, image_hash=figure.image_hash or NO_IMAGE, created_at=now())
        .values(table_id=table_id, earlier_table_id=figure.review.table_id)
    )
    touched = appearances.c.figure_key == figure.key
    if table_id != figure.review.table_id:
        touched = appearances.c.image_hash == figure.image_hash
    finished = select(appearances.c.id).where(touched, appearances.c.status.is_not(None))
    for figure_id in connection.scalars(finished).all():
        settle(connection, figure_id)
    return figures.numbered(connection, figure.id)
