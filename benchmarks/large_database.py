"""Query times with a million figures and ten million values in an untuned PostgreSQL."""

import statistics
import time
from collections.abc import Callable
from contextlib import closing

import psycopg2
from sqlalchemy import Connection, text

from benchmarks.cluster import cpu_of_children, empty_cluster
from unchart_db import leases, progress
from unchart_db.engine import Database
from unchart_db.records import Stage

FIGURES, ROWS_EACH, RUNS = 1_000_000, 10, 7
EACH = f"FROM generate_series(1, {FIGURES}) n"
FILL = f"""
    SET session_replication_role = replica;  -- the keys are right by construction
    INSERT INTO jobs VALUES (1, 's3://books', '{{}}', 1, 0, 0);
    INSERT INTO files
        SELECT n, 1, n || '.png', 's3://books/' || n || '.png', 'v', md5(n::text), 1, false {EACH};
    INSERT INTO readings (id, image_hash, reader_version, options, kind, title)
        SELECT n, lpad(n::text, 64, '0'), 1, '{{}}', 'bar', 'Chart ' || n {EACH};
    INSERT INTO charts (reading_id, panel, kind, stacked, histogram, title)
        SELECT n, 0, 'bar', false, false, 'Chart ' || n {EACH};
    INSERT INTO chart_rows (reading_id, panel, row_index, label, value, basis, uncertainty, box)
        SELECT n, 0, r, 'Label ' || n / 100, r, 'printed', 0, '[88.0, 61.0, 160.0, 402.0]'
        {EACH}, generate_series(0, {ROWS_EACH - 1}) r;
    INSERT INTO appearances (id, job_id, file_id, image_hash, figure_key, machine_id, reading_id,
            status, error, alt_text, finished_at)
        SELECT n, 1, n, lpad(n::text, 64, '0'), md5(n::text), n, n,
            CASE WHEN n % 1000 = 0 THEN 'failed' WHEN n % 5 = 0 THEN 'needs_review' ELSE 'read' END,
            CASE WHEN n % 1000 = 0 THEN 'Cause ' || n % 7 END, repeat('Alt text. ', 15), n {EACH};
"""
QUEUE_HALF = f"""
    UPDATE appearances SET finished_at = NULL WHERE id > {FIGURES // 2};
    INSERT INTO tasks (job_id, figure_id, stage, due_at)
        SELECT 1, id, 'classify', 1 FROM appearances WHERE finished_at IS NULL;
"""
TABLE = "SELECT label, value FROM chart_values WHERE "


def main() -> None:
    with empty_cluster() as (servers, database):
        url = servers.settings["UNCHART_DATABASE_URL"]
        _change(url, FILL)
        _time(database, "status, job done", progress.statuses)
        for what, condition in {
            "one figure's table, by id": "figure_id = 654321",
            "one figure's table, by source": "source = 's3://books/654321.png'",
            "the 1,000 values with one label": "label = 'Label 4321'",
        }.items():
            _time(database, what, _fetch(TABLE + condition))
        size = database.read(_fetch("SELECT pg_size_pretty(pg_database_size(current_database()))"))
        _change(url, QUEUE_HALF)
        _time(database, "status, half done", progress.statuses)
        _time(database, "choose and lease a batch", _lease_a_batch)
    print(f"Size: {size[0][0]}")


def _change(url: str, statements: str) -> None:
    with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
        connection.autocommit = True
        cursor.execute(statements)
        cursor.execute("VACUUM ANALYZE")


def _fetch(query: str) -> Callable[[Connection], list[tuple[object, ...]]]:
    return lambda connection: [tuple(row) for row in connection.execute(text(query))]


def _lease_a_batch(connection: Connection) -> object:
    work = leases.next_work(connection, [Stage.DETECT, Stage.CLASSIFY], 0, None)
    return work and leases.claim(connection, *work, limit=16, seconds=60)


def _time(database: Database, what: str, query: Callable[[Connection], object]) -> None:
    times, used = [], cpu_of_children()
    for _ in range(RUNS):
        started = time.monotonic()
        if not database.write(query):
            raise RuntimeError(f"No answer for: {what}")
        times.append(1000 * (time.monotonic() - started))
    cpu = 1000 * (cpu_of_children() - used) / RUNS
    median = statistics.median(times)
    print(f"{what:34}{median:7.1f} ms, the median of {RUNS}; {cpu:4.0f} ms of CPU", flush=True)


if __name__ == "__main__":
    main()
