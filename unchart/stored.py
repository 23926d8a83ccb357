"""The database, from Python."""

from contextlib import closing
from decimal import Decimal
from typing import Any

from unchart.commands.connect import open_database
from unchart.formats import distinct_names
from unchart_db.errors import RequestError, UnavailableError
from unchart_db.query import run_query

__all__ = ["RequestError", "UnavailableError", "sql"]


def sql(query: str) -> list[dict[str, Any]]:
    """The rows of one read-only query, as `pandas.DataFrame` takes them.

    It asks the database that the commands use. Raises RequestError for a faulty query, and
    SetupError or UnavailableError where there is no database to ask.
    """
    with closing(open_database()) as database, run_query(database, query) as answer:
        names = distinct_names(answer.columns)
        return [dict(zip(names, map(_plain, row), strict=True)) for row in answer.rows]


def _plain(value: object) -> object:
    """PostgreSQL gives sums and means of whole numbers as decimals, which pandas does not add."""
    return float(value) if isinstance(value, Decimal) else value
