"""Connections and transactions, alike on SQLite and PostgreSQL."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from sqlalchemy import URL, Connection, Engine, Float, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import (
    ArgumentError,
    DatabaseError,
    DBAPIError,
    InterfaceError,
    OperationalError,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from unchart_db.errors import UnavailableError
from unchart_pipeline.errors import SetupError

P = ParamSpec("P")
T = TypeVar("T")

SQLITE_BUSY_SECONDS = 120
SQLITE_TRY_SECONDS = 1  # SQLite hears no signal while it waits
RECONNECT_SECONDS = 1
POSTGRES_DEFAULTS = {  # without these, a server that vanishes holds a connection for hours
    "application_name": "unchart",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}
OVER_A_LIMIT, STANDBY_ONLY, NOT_PERMITTED = "54", "25006", "42501"  # PostgreSQL's error codes

log = logging.getLogger(__name__)


class now(FunctionElement[float]):
    """Seconds since 1970 by the database's clock, so that machines need not agree on the time."""

    type = Float()
    inherit_cache = True


@compiles(now, "postgresql")
def _postgres_now(*_: Any, **__: Any) -> str:
    return "date_part('epoch', statement_timestamp())"


@compiles(now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400)"


def insert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that can take an ON CONFLICT clause."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


class Database:
    """Runs functions of a connection, each in a transaction of its own."""

    def __init__(self, url: str) -> None:
        self.url = _parse(url)
        self.embedded = self.url.get_backend_name() == "sqlite"
        self.read_only = self.embedded and not _is_writable(Path(str(self.url.database)))
        self._give_up: threading.Event | None = None
        self.engine = self._sqlite_engine() if self.embedded else _postgres_engine(self.url)

    def __str__(self) -> str:
        return str(self.url.set(drivername=self.url.get_backend_name(), query={}))

    def wait_out_outages(self, until: threading.Event) -> None:
        """From now on, repeat a transaction that fails for want of the server.

        Once `until` is set, wait neither for that nor long for a lock.
        """
        self._give_up = until

    def read(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return self._run(lambda connection: query(connection, *args, **kwargs), writing=False)

    def write(
        self, change: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return self._run(lambda connection: change(connection, *args, **kwargs), writing=True)

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[Connection]:
        """One try, for work that cannot be repeated."""
        if writing and self.read_only:
            raise UnavailableError(f"The database at {self} or its folder is read-only.")
        try:
            with self.engine.connect() as connection:
                connection.execution_options(writing=writing)
                with connection.begin():
                    yield connection
        except DBAPIError as error:
            if not _is_outage(error):
                raise
            cause = " ".join(str(error.orig).split())
            raise UnavailableError(f"The database at {self} cannot be used: {cause}") from error

    def close(self) -> None:
        self.engine.dispose()

    def _run(self, work: Callable[[Connection], T], *, writing: bool) -> T:
        while True:
            try:
                with self.transaction(writing=writing) as connection:
                    return work(connection)
            except UnavailableError as error:
                # A file that is full or damaged does not mend itself.
                if self.embedded or not self._give_up or self._give_up.wait(RECONNECT_SECONDS):
                    raise
                log.warning("Trying again. %s", error)

    def _sqlite_engine(self) -> Engine:
        url, path = self.url, Path(str(self.url.database)).absolute()
        if not self.read_only:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                path.touch(0o600, exist_ok=False)  # SQLite gives its other files the same mode
        engine = create_engine(url, connect_args={"timeout": SQLITE_TRY_SECONDS}, max_overflow=-1)

        @event.listens_for(engine, "do_connect")
        def choose_mode(_: object, __: object, names: list[str], options: dict[str, Any]) -> None:
            if self.read_only:  # without a log, nobody is writing, and SQLite must not make one
                mode = "mode=ro" if Path(f"{path.resolve()}-wal").exists() else "immutable=1"
                names[0], options["uri"] = f"{path.as_uri()}?{mode}", True

        @event.listens_for(engine, "connect")
        def configure(connection: sqlite3.Connection, _: object) -> None:
            connection.isolation_level = None  # `begin` below opens the transactions
            connection.execute("PRAGMA foreign_keys = ON")
            self._when_unlocked(connection, "PRAGMA synchronous = NORMAL")  # safe in WAL mode

        @event.listens_for(engine, "begin")
        def begin(connection: Connection) -> None:
            driver = cast(sqlite3.Connection, connection.connection.dbapi_connection)
            # A reader that later turns writer fails at once instead of waiting for its turn.
            if connection.get_execution_options().get("writing"):
                self._when_unlocked(driver, "BEGIN IMMEDIATE")
            else:
                driver.execute("BEGIN")
                self._when_unlocked(driver, "PRAGMA schema_version")  # takes the reader's lock

        return engine

    def _when_unlocked(self, connection: sqlite3.Connection, statement: str) -> None:
        deadline = time.monotonic() + SQLITE_BUSY_SECONDS
        while True:
            try:
                connection.execute(statement).fetchall()
                return
            except sqlite3.DatabaseError as error:
                busy = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
                stopping = self._give_up and self._give_up.is_set()
                if not busy or stopping or time.monotonic() > deadline:
                    raise UnavailableError(
                        f"The database at {self} cannot be used: {error}"
                    ) from error


def _is_outage(error: DBAPIError) -> bool:
    """Whether the database is at fault and not the statement, so that trying later may work."""
    code = getattr(error.orig, "pgcode", None) or ""
    if code.startswith(OVER_A_LIMIT):
        return False
    return (
        isinstance(error, OperationalError | InterfaceError)
        or type(error) is DatabaseError  # a damaged file, or a connection cut in mid-answer
        or code in (STANDBY_ONLY, NOT_PERMITTED)
    )


def _parse(text: str) -> URL:
    advice = (
        "UNCHART_DATABASE_URL must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE, "
        "with any @ in the password written as %40."
    )
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise SetupError(advice) from None
    backend = url.get_backend_name()
    if backend == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    if backend in ("postgres", "postgresql") and "@" not in (url.host or ""):
        return url.set(drivername="postgresql+psycopg2", query={**POSTGRES_DEFAULTS, **url.query})
    raise SetupError(advice)


def _postgres_engine(url: URL) -> Engine:
    return create_engine(url, pool_pre_ping=True, max_overflow=-1, hide_parameters=True)


def _is_writable(path: Path) -> bool:
    """Whether the file and those beside it can be written, or made with their folders."""
    nearest = next(folder for folder in path.resolve().parents if os.path.exists(folder))
    return os.access(nearest, os.W_OK) and (not os.path.exists(path) or os.access(path, os.W_OK))
