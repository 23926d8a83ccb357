"""Stored figures, in the form that `unchart read` gives them."""

from collections.abc import Iterator

from sqlalchemy import Connection, select

from db.records import decode_reading, failed_result, result_of
from db.tables import appearances, files, readings
from pipeline.result import Description, Result


def stored_results(connection: Connection, job_id: int | None) -> Iterator[Result]:
    """Every finished figure of one job or of all, a few in memory at a time."""
    query = (
        select(files.c.source, readings.c.reading)
        .add_columns(*appearances.c["error", "alt_text", "long_description"])
        .join_from(appearances, files)
        .outerjoin(readings)
        .where(appearances.c.status.is_not(None))
        .order_by(files.c.job_id, files.c.name, appearances.c.id)
    )
    if job_id is not None:
        query = query.where(files.c.job_id == job_id)
    for row in connection.execute(query.execution_options(yield_per=500)):
        if row.reading is None:
            yield failed_result(row.source, row.error)
        else:
            words = Description(alt_text=row.alt_text, long_description=row.long_description)
            yield result_of(row.source, decode_reading(row.reading), words)
