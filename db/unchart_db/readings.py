"""What the stages have made of each image: one record for an image, a reader and its options."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select, update

from unchart_db.engine import insert
from unchart_db.jobs import encode_options
from unchart_db.leases import Lease
from unchart_db.tables import appearances, chart_rows, charts, documents, readings, tasks
from unchart_pipeline.languages import Language, language_for
from unchart_pipeline.options import READER_VERSION, Options
from unchart_pipeline.progress import Progress, decode_reading
from unchart_pipeline.result import Reading


@dataclass(frozen=True)
class Leased:
    id: int
    image_hash: str
    caption: str | None
    language: Language
    reading_id: int | None
    progress: Progress


def leased_figures(connection: Connection, lease: Lease) -> list[Leased]:
    """Each figure under the lease, with whatever any job has already made of its image."""
    ours = (
        (readings.c.image_hash == appearances.c.image_hash)
        & (readings.c.reader_version == READER_VERSION)
        & (readings.c.options == encode_options(lease.job.options))
    )
    rows = connection.execute(
        select(*appearances.c["id", "image_hash", "caption"], readings.c.id.label("reading_id"))
        .add_columns(*readings.c["classification", "detection", "reading"])
        .add_columns(documents.c.language)
        .join_from(tasks, appearances)
        .outerjoin(documents, documents.c.file_id == appearances.c.file_id)
        .outerjoin(readings, ours)
        .where(tasks.c.lease == lease.token)
    )
    return [
        Leased(
            row.id,
            row.image_hash,
            row.caption,
            language_for(lease.job.write_in or row.language),
            row.reading_id,
            Progress(row.classification, row.detection, row.reading),
        )
        for row in rows
    ]


def save(connection: Connection, options: Options, made: Mapping[str, Progress]) -> None:
    """Store stage outputs by image hash. Where another worker got there first, its work stands."""
    for image_hash, progress in sorted(made.items()):  # one order of locking, so no deadlock
        key = {
            "image_hash": image_hash,
            "reader_version": READER_VERSION,
            "options": encode_options(options),
        }
        connection.execute(insert(connection, readings).on_conflict_do_nothing(), key)
        reading_id = connection.scalar(
            update(readings)
            .filter_by(**key, reading=None)
            .values({name: value for name, value in vars(progress).items() if value})
            .returning(readings.c.id)
        )
        if reading_id and progress.reading:
            _spell_out(connection, reading_id, decode_reading(progress.reading))


def stored_reading(connection: Connection, image_hash: str, options: Options) -> Reading | None:
    """What this reader has made of the image with these options, in any job."""
    key = {"reader_version": READER_VERSION, "options": encode_options(options)}
    record = connection.scalar(select(readings.c.reading).filter_by(image_hash=image_hash, **key))
    return decode_reading(record) if record else None


def keep(
    connection: Connection,
    image_hash: str,
    original_id: int | None,
    reading: bytes | None = None,
    detection: bytes | None = None,
) -> int:
    """A person's copy of a reading, with these parts replaced. It belongs to no job."""
    parts = readings.c["reader_version", "classification", "detection", "reading"]
    original = connection.execute(select(*parts).where(readings.c.id == original_id)).first()
    row: dict[str, Any] = original._asdict() if original else {"reader_version": READER_VERSION}
    row |= {name: new for name, new in {"reading": reading, "detection": detection}.items() if new}
    copy_id: int = connection.execute(
        readings.insert().returning(readings.c.id), row | {"image_hash": image_hash}
    ).scalar_one()
    _spell_out(connection, copy_id, decode_reading(row["reading"]))
    return copy_id


def _spell_out(connection: Connection, reading_id: int, reading: Reading) -> None:
    connection.execute(
        update(readings)
        .where(readings.c.id == reading_id)
        .values(kind=reading.kind, title=reading.title, reasons="\n".join(reading.reasons) or None)
        .values(confidence=reading.confidence)
    )
    for panel, chart in enumerate(reading.charts):
        key = {"reading_id": reading_id, "panel": panel}
        fields = {name: value for name, value in vars(chart).items() if name != "rows"}
        connection.execute(charts.insert(), fields | key)
        rows = [
            {**vars(row), **key, "row_index": index, "box": row.box and str(list(row.box))}
            for index, row in enumerate(chart.rows)
        ]
        if rows:
            connection.execute(chart_rows.insert(), rows)
