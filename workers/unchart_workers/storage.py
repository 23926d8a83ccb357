"""Copies of the ingested images and books, each under the SHA-256 of its bytes.

Each database writes and erases only in a subfolder of its own, so several can share a place.
Version 0.1 had no subfolders. Its copies are read by all, and erased only on request.
"""

import hashlib
import io
import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Protocol

from unchart_db.errors import UnavailableError
from unchart_pipeline.content import CHUNK_BYTES
from unchart_pipeline.errors import SetupError
from unchart_pipeline.scratch import ScratchFile, scratch_folder

COPY = re.compile(r"([0-9a-f]{32}[/\\])?([0-9a-f]{2}[/\\][0-9a-f]{64}|\.unchart-scratch-)")


STARTING = 30  # seconds; SeaweedFS calls itself healthy up to 15 before it takes every write


class Storage(Protocol):
    """Raises UnavailableError while a server is away, and SetupError for an unusable folder."""

    def put(self, image_hash: str, data: bytes | IO[bytes]) -> None: ...

    def get(self, image_hash: str) -> bytes | None: ...

    def copy(self, book_hash: str, out: ScratchFile) -> bool:
        """Write out what may be too large for memory. False where it is not there."""

    def erase(self, hashes: Sequence[str], *, old_copies: bool = False) -> None: ...

    def contains(self, source: str) -> bool:
        """Whether an absolute path or URL is one of the copies, which must not be ingested."""


def hash_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class NotReadyError(UnavailableError):
    """The server answers that the fault is its own, as one does that has only just started."""


def check_storage(storage: Storage, patience: float = STARTING) -> None:
    """Store, read and erase a few bytes."""
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        try:
            return _probe(storage)
        except NotReadyError:
            time.sleep(0.5)
    return _probe(storage)


def _probe(storage: Storage) -> None:
    probe = uuid.uuid4().bytes
    name = hash_of(probe)
    storage.put(name, probe)
    found = storage.get(name)
    storage.erase([name])
    if found != probe:
        raise UnavailableError(f"The storage at {storage} did not give back what was put there.")


@contextmanager
def stored_book(storage: Storage, book_hash: str | None) -> Iterator[Path | None]:
    """A temporary copy, or None where the stored one is gone."""
    with closing(ScratchFile()) as file:
        yield file.path if book_hash and storage.copy(book_hash, file) else None


class FolderStorage:
    def __init__(self, folder: Path, subfolder: str = "") -> None:
        self.folder, self._subfolder = folder.resolve(), subfolder

    def __str__(self) -> str:
        return str(self.folder)

    def put(self, image_hash: str, data: bytes | IO[bytes]) -> None:
        path = self._paths(image_hash)[0]
        with self._reaching():
            if path.exists():
                return
            if not self.folder.exists():
                self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # the home
                self.folder.mkdir(mode=0o700, exist_ok=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            with scratch_folder(self.folder) as scratch:
                with (partial := scratch / "partial").open("wb") as file:
                    shutil.copyfileobj(io.BytesIO(data) if isinstance(data, bytes) else data, file)
                    file.flush()
                    os.fsync(file.fileno())
                try:
                    partial.replace(path)
                except PermissionError:  # Windows's answer, where another put it and is reading it
                    if not path.exists():
                        raise

    def get(self, image_hash: str) -> bytes | None:
        with self._reaching():
            path = self._find(image_hash)
            return path.read_bytes() if path else None

    def copy(self, book_hash: str, out: ScratchFile) -> bool:
        with self._reaching():
            if path := self._find(book_hash):
                with path.open("rb") as file:
                    shutil.copyfileobj(file, out, CHUNK_BYTES)
        return path is not None

    def erase(self, hashes: Sequence[str], *, old_copies: bool = False) -> None:
        with self._reaching():
            for image_hash in hashes:
                for path in self._paths(image_hash)[: None if old_copies else 1]:
                    path.unlink(missing_ok=True)

    def contains(self, source: str) -> bool:
        return is_copy(source, f"{self.folder}{os.sep}")

    def _find(self, image_hash: str) -> Path | None:
        self.folder.stat()  # with no folder at all, the setting or the mount is at fault
        return next((path for path in self._paths(image_hash) if path.exists()), None)

    def _paths(self, image_hash: str) -> list[Path]:
        return [self.folder / key for key in keys_of(image_hash, self._subfolder)]

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SetupError(
                f"The storage folder {self} cannot be used: {error.strerror}."
            ) from error


def keys_of(image_hash: str, subfolder: str) -> list[str]:
    """Where a database puts a copy, and then where version 0.1 did."""
    key = f"{image_hash[:2]}/{image_hash}"
    return [f"{subfolder}/{key}", key] if subfolder else [key]


def is_copy(source: str, storage_prefix: str) -> bool:
    """By its name, so that a storage place may also hold a user's own files."""
    return source.startswith(storage_prefix) and bool(COPY.match(source, len(storage_prefix)))
