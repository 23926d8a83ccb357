"""Going back: one correction undone, or an earlier table found again. The log only grows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select
from sqlalchemy import Row as Record

from unchart_db.corrections import Edit, Entry, current, history, record, table_after
from unchart_db.decisions import Decisions, decisions_of
from unchart_db.errors import ConflictError, NotFoundError, RequestError
from unchart_db.figures import Figure
from unchart_db.tables import corrections, readings
from unchart_pipeline.editing.fixes import FixError
from unchart_pipeline.editing.revert import OVERTAKEN, reverted
from unchart_pipeline.editing.table import WITHOUT_ROWS, words_only
from unchart_pipeline.progress import decode_reading
from unchart_pipeline.result import Kind, Reading

WORDS = ("alt_text", "long_description", "decorative", "replaced_alt_text")
UNDID, REDID = "undid: ", "redid: "


def undo(
    connection: Connection,
    figure_id: int,
    version: str,
    author: str,
    correction_id: int | None = None,
) -> Figure:
    """Take back one of the figure's corrections, by default the latest that still stands.

    What others have changed since stays. To undo an undoing is to redo.
    """
    figure = current(connection, figure_id, version)
    correction_id = correction_id or latest_standing(history(connection, figure))
    if correction_id is None:
        raise RequestError(f"Figure {figure_id} has no correction to undo.")
    own = select(corrections).where(corrections.c.figure_key == figure.key)
    latest_two = own.where(corrections.c.id <= correction_id).order_by(corrections.c.id.desc())
    target, previous, *_ = *connection.execute(latest_two.limit(2)), None, None
    if target is None or target.id != correction_id:
        raise NotFoundError(f"Figure {figure_id} has no correction {correction_id}.")
    before = decisions_of(previous, target.earlier_table_id)
    after, now = decisions_of(target, target.table_id), figure.review.decisions
    if now.approved and not after.approved:
        raise ConflictError("It has been approved since. Withdraw the approval first.")
    table_id = _table_without(connection, figure, target)
    decided = _words_without(before, after, now)
    if before.approved != after.approved:
        seen = table_id == target.earlier_table_id and decided.unapproved() == before.unapproved()
        decided = before if seen else decided.unapproved()
    elif table_id != figure.review.table_id:
        decided = before if decided.unapproved() == before.unapproved() else decided
        decided = decided if table_id == target.earlier_table_id else decided.unapproved()
    deed = target.summary.removeprefix(UNDID).removeprefix(REDID)
    summary = (REDID if target.summary.startswith(UNDID) else UNDID) + deed
    facts = {"author": author, "summary": summary, "undoes": target.id}
    return record(connection, figure, decided, table_id, **facts)


def latest_standing(entries: Sequence[Entry]) -> int | None:
    """Of a history, newest first."""
    undone = set()
    for entry in entries:
        if entry.own and entry.id not in undone:
            if not entry.undoes:
                return entry.id
            undone.add(entry.undoes)
    return None


def for_kind(connection: Connection, figure: Figure, kind: Kind) -> Edit | None:
    """So that changing the kind and back loses no work."""
    return _earlier_table(connection, figure, lambda reading: reading.kind == kind)


def for_words_only(connection: Connection, figure: Figure, wanted: bool) -> Edit:
    reading = figure.reading
    if reading is None or reading.kind in WITHOUT_ROWS or reading.words_only == wanted:
        return Edit()
    if wanted:
        return Edit(reading=words_only(reading))
    earlier = _earlier_table(connection, figure, lambda other: not other.words_only)
    return earlier or Edit(reading=None)


def _earlier_table(
    connection: Connection, figure: Figure, wanted: Callable[[Reading], bool]
) -> Edit | None:
    """The edit that brings back the image's last table of some sort, as it was left."""
    log = corrections.c
    left = select(log.earlier_table_id).where(
        log.image_hash == figure.image_hash, log.table_id.is_distinct_from(log.earlier_table_id)
    )
    for table_id in connection.scalars(left.order_by(log.id.desc())).all():
        reading, detection = _stored(connection, figure, table_id)
        if reading and wanted(reading):
            return Edit(reading=reading, detection=detection)
    return None


def _stored(
    connection: Connection, figure: Figure, table_id: int | None
) -> tuple[Reading | None, bytes | None]:
    parts = select(readings.c.reading, readings.c.detection)
    row = connection.execute(parts.where(readings.c.id == (table_id or figure.machine_id))).first()
    return (decode_reading(row.reading), row.detection) if row and row.reading else (None, None)


def _table_without(connection: Connection, figure: Figure, target: Record[Any]) -> int | None:
    ids = target.earlier_table_id, target.table_id, figure.review.table_id
    if ids[0] == ids[1]:
        return figure.review.table_id
    earlier: int | None = target.earlier_table_id
    if ids[1] == ids[2]:
        return earlier
    (before, old), (after, new), (now, present) = (_stored(connection, figure, n) for n in ids)
    if not (before and after and now) or new not in (old, present):
        raise ConflictError(OVERTAKEN)
    try:
        reading = reverted(before, after, now)
    except FixError as error:
        raise ConflictError(str(error)) from None
    if reading is before and new == present:
        return earlier
    return table_after(
        connection, figure, Edit(reading=reading, detection=old if old != new else None)
    )


def _words_without(before: Decisions, after: Decisions, now: Decisions) -> Decisions:
    changed = [name for name in WORDS if getattr(before, name) != getattr(after, name)]
    if any(getattr(now, name) != getattr(after, name) for name in changed):
        raise ConflictError(OVERTAKEN)
    return replace(now, **{name: getattr(before, name) for name in changed})
