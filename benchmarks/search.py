"""How long a search takes among a million figures, in SQLite and in an untuned PostgreSQL.

Each figure has 30 words: 4 in its title, 8 in its table and 18 elsewhere, 46 entries in all. One is
in every title, one in every description, and the rest are drawn from 100 to a million words.
"""

import argparse
import statistics
import time
from pathlib import Path

from sqlalchemy import Connection

import unchart_migrations as migrations
from benchmarks.cluster import cpu_of_children, empty_cluster
from unchart_db import browse
from unchart_db.browse import Filter
from unchart_db.engine import Database
from unchart_db.search import TIERS
from unchart_pipeline.scratch import scratch_folder

PAGE, RUNS = 48, 7
SEARCHES = {
    "a word that one figure has": Filter(search="file54321x"),
    "a word that none has": Filter(search="absent"),
    "a word in 1 title of 1,000": Filter(search="b7x"),
    "a word in 1 description of 100": Filter(search="m7x"),
    "a word in every title": Filter(search="chart"),
    "a word in every description": Filter(search="values"),
    "that and a rare word": Filter(search="values file54321x"),
    "two words of 1 in 100 and 1,000": Filter(search="a7x b7x"),
    "a beginning that 111 words share": Filter(search="c70"),
    "a common word in the review queue": Filter(search="chart", job=1, queue="review"),
}


def _words() -> str:
    """SQL for figure n's entry."""

    def drawn(letters: str, sizes: tuple[int, ...]) -> list[str]:
        return [
            f"{letter}' || (n * {7919 + 6 * i} % 1000003 % {sizes[i % len(sizes)]}) || 'x"
            for i, letter in enumerate(letters)
        ]

    heading = ["chart", *drawn("abc", (100, 1000, 10_000))]
    table = heading + drawn("defghijk", (100, 1000, 10_000, 100_000))
    anywhere = [*table, "values", "file' || n || 'x", *drawn("mnopqrstuvwxyzäö", (100, 300, 3000))]
    tiers = zip(TIERS, (heading, table, anywhere), strict=True)
    return "'" + " ".join(tier + word for tier, words in tiers for word in words) + "'"


def _fill(connection: Connection, figures: int) -> None:
    on_server = connection.dialect.name == "postgresql"
    numbers = f"SELECT CAST(1 AS bigint) UNION ALL SELECT n + 1 FROM s WHERE n < {figures}"
    each = f"WITH RECURSIVE s(n) AS ({numbers}) SELECT"
    words = f"CAST({_words()} AS tsvector)" if on_server else _words()
    statements = [
        "INSERT INTO jobs (id, name, options, listings, created_at, started_at) "
        "VALUES (1, '/books', '{}', 1, 0, 0)",
        "INSERT INTO files (id, job_id, name, source, listing, passed_over) "
        "VALUES (1, 1, 'a.pdf', '/books/a.pdf', 1, false)",
        f"""INSERT INTO appearances (id, job_id, file_id, position, status, alt_text) {each}
            n, 1, 1, n, CASE WHEN n % 5 = 0 THEN 'needs_review' ELSE 'read' END,
            '{"Alt text. " * 15}' FROM s""",
        f"INSERT INTO figure_words {each} n, {words} FROM s",
    ]
    if on_server:  # the keys are right by construction, and the index is quicker built at once
        before = ["SET LOCAL session_replication_role = replica", "DROP INDEX figure_index"]
        after = ["CREATE INDEX figure_index ON figure_words USING gin (words)"]
        statements = before + statements + after
    for statement in statements:
        connection.exec_driver_sql(statement, execution_options={"no_parameters": True})


def _vacuum(database: Database) -> None:
    """Or the server would do it during the searches."""
    with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql("VACUUM ANALYZE")


def measure(name: str, database: Database) -> None:
    for what, chosen in SEARCHES.items():
        page = database.read(browse.page, chosen, PAGE)
        times, used = [], time.process_time() + cpu_of_children()
        for _ in range(RUNS):
            started = time.monotonic()
            database.read(browse.page, chosen, PAGE)
            times.append(1000 * (time.monotonic() - started))
        cpu = 1000 * (time.process_time() + cpu_of_children() - used) / RUNS
        found = len(page.figures) + page.remaining
        median = statistics.median(times)
        print(
            f"{name:11}{what:36}{found:5} found {median:5.0f} ms; {cpu:4.0f} ms of CPU", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--figures", type=int, default=1_000_000)
    figures = parser.parse_args().figures
    with scratch_folder() as folder:
        embedded = Database(f"sqlite:///{Path(folder)}/unchart.db")
        migrations.upgrade(embedded)
        embedded.write(_fill, figures)
        measure("SQLite", embedded)
        embedded.close()
    with empty_cluster() as (_, database):
        database.write(_fill, figures)
        _vacuum(database)
        measure("PostgreSQL", database)


if __name__ == "__main__":
    main()
