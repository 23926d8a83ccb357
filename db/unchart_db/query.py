"""A user's own SQL: one statement, which cannot write."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Any

from unchart_db.engine import Database
from unchart_db.errors import RequestError

PAGE = 1000
READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
READ_ONLY = "Only one statement can be run here, and it may only read."

# The server refuses to open a cursor on several statements, so none can end the read-only
# transaction and then write.
OPEN_CURSOR = """
    DO $$ DECLARE answer refcursor := 'answer';
    BEGIN OPEN answer NO SCROLL FOR EXECUTE current_setting('unchart.query'); END $$
"""
REFUSED_BY_POSTGRES = {"25006", "42P11"}  # a write; something that is not one query


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: Iterator[Sequence[object]]


@contextmanager
def run_query(database: Database, sql: str) -> Iterator[Answer]:
    """The rows arrive as they are needed, for as long as the context lasts."""
    with database.engine.connect() as connection:
        connection.detach()  # what the query does to the session must not reach the pool
        driver: Any = connection.connection.dbapi_connection
        try:
            with closing(driver.cursor()) as cursor:
                yield _sqlite(cursor, sql) if database.embedded else _postgres(cursor, sql)
        except connection.dialect.loaded_dbapi.Error as error:
            raise RequestError(_cause(error)) from error


def _sqlite(cursor: sqlite3.Cursor, sql: str) -> Answer:
    cursor.connection.set_authorizer(
        lambda action, *_: sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY
    )
    cursor.execute(sql)
    if cursor.description is None:
        raise RequestError(READ_ONLY)
    return Answer([column[0] for column in cursor.description], cursor)


def _postgres(cursor: Any, sql: str) -> Answer:
    def next_page() -> Any:
        cursor.execute(f"FETCH {PAGE} FROM answer")
        return cursor.fetchall()

    cursor.execute("SET TRANSACTION READ ONLY")
    cursor.execute("SELECT set_config('unchart.query', %s, true)", [sql])
    cursor.execute(OPEN_CURSOR)
    first = next_page()
    columns = [column.name for column in cursor.description]
    return Answer(columns, chain(first, chain.from_iterable(iter(next_page, []))))


def _cause(error: Exception) -> str:
    refused = (
        getattr(error, "pgcode", None) in REFUSED_BY_POSTGRES
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_AUTH
    )
    return READ_ONLY if refused else f"The query failed: {str(error).splitlines()[0]}"
