"""Connections and transactions, alike on SQLite and PostgreSQL."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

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
        self.engine = _sqlite_engine(self.url) if self.embedded else _postgres_engine(self.url)
        self._give_up: threading.Event | None = None

    def __str__(self) -> str:
        return str(self.url.set(drivername=self.url.get_backend_name(), query={}))

    def wait_out_outages(self, until: threading.Event) -> None:
        """From now on, repeat a transaction that fails for want of the server."""
        if not self.embedded:  # a file that is full or damaged does not mend itself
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
                if self._give_up is None or self._give_up.wait(RECONNECT_SECONDS):
                    raise
                log.warning("Trying again. %s", error)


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


def _sqlite_engine(url: URL) -> Engine:
    Path(str(url.database)).parent.mkdir(parents=True, exist_ok=True)
    engine = create_engine(url, connect_args={"timeout": SQLITE_BUSY_SECONDS}, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # `begin` below opens the transactions
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = NORMAL")  # in WAL mode, never corrupts

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A reader that later turns writer fails at once instead of waiting for its turn.
        writing = connection.get_execution_options().get("writing")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    return engine
