"""Alembic revisions, and the check that a database has the schema that this code expects."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from unchart_db.engine import SQLITE_BUSY_SECONDS, Database
from unchart_db.views import update_views
from unchart_pipeline.errors import SetupError

HEAD = "0002"
"""The newest revision, named here so that a command need not load Alembic to check it."""

VERSION_TABLE = "unchart_version"
UPGRADE_LOCK = int.from_bytes(b"unchart")


def revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    found: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    return found


def require_current(database: Database) -> None:
    """Bring an embedded database up to date; a server's is upgraded only on request."""
    found = database.read(revision)
    if found == HEAD:
        return
    _refuse_newer(database, found)
    if not database.embedded:
        state = f"has schema {found}, not {HEAD}" if found else "has no unchart tables yet"
        raise SetupError(f"The database at {database} {state}. Run `unchart db upgrade`.")
    upgrade(database)


def upgrade(database: Database) -> None:
    """Apply the missing revisions, all or none. Several processes may try at once."""
    if database.embedded:
        _prepare_sqlite(database)
    database.write(_upgrade, database)
    database.close()  # its connections have foreign keys switched off


def _upgrade(connection: Connection, database: Database) -> None:
    from alembic import command
    from alembic.config import Config

    if not database.embedded:
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": UPGRADE_LOCK})
    found = revision(connection)
    if found == HEAD:
        return
    _refuse_newer(database, found)
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, HEAD)
    update_views(connection)


def _prepare_sqlite(database: Database) -> None:
    """Set what cannot be set inside a transaction, on the pool's only connection."""
    database.close()
    deadline = time.monotonic() + SQLITE_BUSY_SECONDS
    with closing(database.engine.raw_connection()) as connection:
        # Alembic alters a table by dropping it, which would cascade to the rows that refer to it.
        connection.cursor().execute("PRAGMA foreign_keys = OFF")
        while True:
            try:
                connection.cursor().execute("PRAGMA journal_mode = WAL").fetchall()
                return
            except sqlite3.OperationalError as error:  # this pragma does not wait for a lock
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)


def _refuse_newer(database: Database, found: str | None) -> None:
    if found and found > HEAD:
        raise SetupError(
            f"The database at {database} has schema {found}, and this unchart knows only {HEAD}. "
            "Install the newer unchart."
        )
