"""Recovers the tables behind chart images, and writes their alt text."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unchart.library import Box, Chart, Result, Row, SetupError, read, read_book

__all__ = ["Box", "Chart", "Result", "Row", "SetupError", "read", "read_book"]


def __getattr__(name: str) -> object:
    """Import on first use, so that the command line starts without NumPy."""
    if name in __all__:
        return getattr(import_module("unchart.library"), name)
    raise AttributeError(f"module 'unchart' has no attribute {name!r}")
