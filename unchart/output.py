"""Files that appear whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unchart_db.errors import RequestError


@contextmanager
def whole_file(output: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `output` if the context ends well."""
    if not output.parent.is_dir():
        raise RequestError(f"There is no folder at {output.parent}.")
    if output.is_dir():
        raise RequestError(f"{output} is a folder.")
    partial = output.with_name(f".unchart-{uuid.uuid4().hex}")
    try:
        yield partial
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)
