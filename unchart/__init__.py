"""Recovers the tables behind chart images, and writes their alt text."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unchart.library import Box, Chart, Result, Row, SetupError, read, read_book
    from unchart.stored import RequestError, UnavailableError, sql

__all__ = [
    "Box",
    "Chart",
    "RequestError",
    "Result",
    "Row",
    "SetupError",
    "UnavailableError",
    "read",
    "read_book",
    "sql",
]
_OF_THE_DATABASE = ("RequestError", "UnavailableError", "sql")


def __getattr__(name: str) -> object:
    """Import on first use, so that the command line starts without NumPy."""
    if name in __all__:
        module = "unchart.stored" if name in _OF_THE_DATABASE else "unchart.library"
        return getattr(import_module(module), name)
    raise AttributeError(f"module 'unchart' has no attribute {name!r}")
