"""Folders for work in progress. Those that a killed process left are removed by a later one."""

import os
import shutil
import sys
import tempfile
import threading
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from unchart_pipeline.errors import TemporaryFolderError

PREFIX = ".unchart-scratch-"
IN_USE = ".in-use"
"""A file that the folder's process holds for as long as it lives."""

_swept: set[Path] = set()
_sweeping = threading.Lock()

if sys.platform == "win32":  # where a file that is open cannot be deleted
    MODE = 0o777  # any other would stay with a file that is moved out of the folder

    @contextmanager
    def _marked_in_use(folder: Path) -> Iterator[None]:
        with (folder / IN_USE).open("wb"):
            yield

    def _require_unused(folder: Path) -> None:
        (folder / IN_USE).unlink()

else:
    import fcntl

    MODE = 0o700

    @contextmanager
    def _marked_in_use(folder: Path) -> Iterator[None]:
        with (unlocked := folder / f"{IN_USE}-soon").open("wb") as file:
            with suppress(OSError):  # on a file system without locks, it is never swept
                fcntl.flock(file, fcntl.LOCK_EX)
                unlocked.rename(folder / IN_USE)
            yield

    def _require_unused(folder: Path) -> None:
        with open(os.open(folder / IN_USE, os.O_RDWR | os.O_NOFOLLOW), "rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private folder within `parent`, or within the system's temporary folder."""
    with ExitStack() as stack:
        with ExitStack() if parent else blaming_temporary_folder():
            folder = (parent or Path(tempfile.gettempdir())) / f"{PREFIX}{uuid.uuid4().hex}"
            sweep(folder.parent)
            folder.mkdir(MODE)
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            stack.enter_context(_marked_in_use(folder))
        yield folder


def sweep(parent: Path) -> None:
    """Once in a process, before it has folders of its own there: NFS would let it lock those."""
    with _sweeping, suppress(OSError):
        if parent in _swept:
            return
        _swept.add(parent)
        for folder in parent.glob(f"{PREFIX}*"):
            with suppress(OSError):
                _require_unused(folder)
                shutil.rmtree(folder)


@contextmanager
def blaming_temporary_folder() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TemporaryFolderError(
            f"The temporary folder {tempfile.tempdir or 'of this system'} cannot be written: "
            f"{error.strerror}. Make room there, or name another in TMPDIR."
        ) from error


class ScratchFile:
    """A temporary file to write in pieces. It is never left open, so others can open its path."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self.path = self._stack.enter_context(scratch_folder()) / "copy"
        self.clear()

    def write(self, data: bytes) -> None:
        with blaming_temporary_folder(), self.path.open("ab") as file:
            file.write(data)

    def clear(self) -> None:
        with blaming_temporary_folder():
            self.path.write_bytes(b"")

    def close(self) -> None:
        self._stack.close()
