"""How long a page of figures takes with 100,000 of them and a million values, in both databases."""

import statistics
import tempfile
import time
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection

import unchart_migrations as migrations
from benchmarks.cluster import cpu_of_children, empty_cluster
from unchart_db import browse
from unchart_db.browse import Filter
from unchart_db.engine import Database

FIGURES, ROWS_EACH, PAGE, RUNS = 100_000, 10, 48, 5
EACH = f"WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < {FIGURES}) SELECT"
ROWS = " UNION ALL ".join(f"SELECT {row} AS r" for row in range(ROWS_EACH))
FILL = [
    "INSERT INTO jobs (id, name, options, listings, created_at, started_at) "
    "VALUES (1, '/books', '{}', 1, 0, 0)",
    f"""INSERT INTO files (id, job_id, name, source, listing, passed_over)
        {EACH} n, 1, n || '.png', '/books/' || n || '.png', 1, false FROM s""",
    f"""INSERT INTO readings (id, image_hash, reader_version, options, kind, title)
        {EACH} n, '' || n, 1, '{{}}', CASE WHEN n = {FIGURES} THEN 'venn' ELSE 'bar' END,
            'Chart ' || n FROM s""",
    f"""INSERT INTO charts (reading_id, panel, kind, stacked, histogram)
        {EACH} n, 0, 'bar', false, false FROM s""",
    f"""INSERT INTO chart_rows (reading_id, panel, row_index, label, value, basis, uncertainty)
        {EACH} n, 0, r, 'Label ' || r, r, 'printed', 0 FROM s, ({ROWS}) each_row""",
    f"""INSERT INTO appearances (id, job_id, file_id, image_hash, machine_id, reading_id, status,
            alt_text, long_description, finished_at)
        {EACH} n, 1, n, '' || n, n, n, CASE WHEN n = n / 5 * 5 THEN 'needs_review' ELSE 'read' END,
            '{"Alt text. " * 15}', '{"A long description. " * 25}', n FROM s""",
]
PAGES: Mapping[str, tuple[Filter, dict[str, Any]]] = {
    "the first page": (Filter(), {}),
    "the last page of a job": (Filter(job=1), {"after": FIGURES - PAGE}),
    "a job's review queue": (Filter(job=1, queue="review"), {}),
    "a kind that one figure has": (Filter(kind="venn"), {}),
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        embedded = Database(f"sqlite:///{folder}/unchart.db")
        migrations.upgrade(embedded)
        _measure("SQLite", embedded)
    with empty_cluster() as (_, database):
        _measure("PostgreSQL", database)


def _fill(connection: Connection) -> None:
    on_server = connection.dialect.name == "postgresql"
    if on_server:  # the keys are right by construction
        connection.exec_driver_sql("SET LOCAL session_replication_role = replica")
    for statement in FILL:
        connection.exec_driver_sql(statement)
    if on_server:  # as autovacuum would
        connection.exec_driver_sql("ANALYZE")


def _measure(name: str, database: Database) -> None:
    database.write(_fill)
    for what, (chosen, place) in PAGES.items():
        times, used = [], time.process_time() + cpu_of_children()
        for _ in range(RUNS):
            started = time.monotonic()
            if not database.read(browse.page, chosen, PAGE, **place).figures:
                raise RuntimeError(f"No answer for: {what}")
            times.append(1000 * (time.monotonic() - started))
        cpu = 1000 * (time.process_time() + cpu_of_children() - used) / RUNS
        median = statistics.median(times)
        print(f"{name:11}{what:28}{median:6.0f} ms; {cpu:4.0f} ms of CPU", flush=True)


if __name__ == "__main__":
    main()
