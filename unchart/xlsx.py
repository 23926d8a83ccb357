"""A new workbook that takes little memory, and fails cleanly when a disk is full."""

import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from unchart_pipeline.scratch import blaming_temporary_folder, scratch_folder


class _Detachable:
    """XlsxWriter leaves its archive open after an error, and that writes again when collected."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)


@contextmanager
def new_workbook(path: Path) -> Iterator[tuple[Any, Path]]:
    """A workbook whose rows must be written in order, and a folder for its pictures."""
    with scratch_folder() as folder:
        with blaming_temporary_folder(), (folder / "workbook").open("wb") as file:
            target = _Detachable(file)
            book = xlsxwriter.Workbook(target, {"constant_memory": True, "tmpdir": folder})
            try:
                yield book, folder
                book.close()
            except FileCreateError as error:
                raise error.args[0] from None
            finally:
                target.file = io.BytesIO()
        with (folder / "workbook").open("rb") as whole, path.open("wb") as out:
            shutil.copyfileobj(whole, out)
