"""A user's own SQL: one statement, which cannot write."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from unchart_db.engine import Database
from unchart_db.errors import RequestError

T = TypeVar("T")
Page = list[Sequence[object]]

PAGE = 1000
LISTEN_SECONDS = 0.2  # on Windows, Ctrl-C does not end a wait that has no limit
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
    with database.engine.connect() as connection, ThreadPoolExecutor(1) as thread:
        connection.detach()  # what the query does to the session must not reach the pool
        driver: Any = connection.connection.dbapi_connection

        def interruptibly(work: Callable[[], T]) -> T:
            """Neither driver hears Ctrl-C while it waits, so another thread does the waiting."""
            future = thread.submit(work)
            try:
                while not wait([future], LISTEN_SECONDS).done:
                    pass
            finally:
                while not future.done():
                    driver.interrupt() if database.embedded else driver.cancel()
                    wait([future], LISTEN_SECONDS)
            return future.result()

        try:
            with closing(driver.cursor()) as cursor:
                start = _sqlite if database.embedded else _postgres
                next_page = interruptibly(partial(start, cursor, sql))
                first = interruptibly(next_page)
                rest = chain.from_iterable(iter(partial(interruptibly, next_page), []))
                yield Answer([column[0] for column in cursor.description], chain(first, rest))
        except connection.dialect.loaded_dbapi.Error as error:
            raise RequestError(_cause(error)) from error


def _sqlite(cursor: sqlite3.Cursor, sql: str) -> Callable[[], Page]:
    cursor.connection.set_authorizer(
        lambda action, *_: sqlite3.SQLITE_OK if action in READING else sqlite3.SQLITE_DENY
    )
    cursor.execute(sql)
    if cursor.description is None:
        raise RequestError(READ_ONLY)
    return partial(cursor.fetchmany, PAGE)


def _postgres(cursor: Any, sql: str) -> Callable[[], Page]:
    def next_page() -> Any:
        cursor.execute(f"FETCH {PAGE} FROM answer")
        return cursor.fetchall()

    cursor.execute("SET TRANSACTION READ ONLY")
    cursor.execute("SELECT set_config('unchart.query', %s, true)", [sql])
    cursor.execute(OPEN_CURSOR)
    return next_page


def _cause(error: Exception) -> str:
    refused = (
        getattr(error, "pgcode", None) in REFUSED_BY_POSTGRES
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_AUTH
    )
    return READ_ONLY if refused else f"The query failed: {str(error).splitlines()[0]}"
