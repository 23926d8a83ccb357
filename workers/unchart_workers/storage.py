"""Copies of the ingested images and books, each under the SHA-256 of its bytes."""

import hashlib
import io
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Protocol

from unchart_db.errors import UnavailableError
from unchart_pipeline.errors import SetupError

COPY = re.compile(r"[0-9a-f]{2}[/\\][0-9a-f]{64}")


class Storage(Protocol):
    """Raises UnavailableError while a server is away, and SetupError for an unusable folder."""

    def put(self, image_hash: str, data: bytes | IO[bytes]) -> None: ...

    def get(self, image_hash: str) -> bytes | None: ...

    def copy(self, book_hash: str, out: IO[bytes]) -> bool:
        """Write out what may be too large for memory. False where it is not there."""

    def erase(self, hashes: Sequence[str]) -> None: ...

    def contains(self, source: str) -> bool:
        """Whether an absolute path or URL is one of the copies, which must not be ingested."""


def hash_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def check_storage(storage: Storage) -> None:
    """Store, read and erase a few bytes."""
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
    with tempfile.NamedTemporaryFile(prefix="unchart-") as file:
        found = book_hash and storage.copy(book_hash, file)
        file.flush()
        yield Path(file.name) if found else None


class FolderStorage:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    def __str__(self) -> str:
        return str(self.folder)

    def put(self, image_hash: str, data: bytes | IO[bytes]) -> None:
        path = self._path(image_hash)
        with self._reaching():
            if path.exists():
                return
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(f".{uuid.uuid4().hex}")
            try:
                with partial.open("wb") as file:
                    shutil.copyfileobj(io.BytesIO(data) if isinstance(data, bytes) else data, file)
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)

    def get(self, image_hash: str) -> bytes | None:
        out = io.BytesIO()
        return out.getvalue() if self.copy(image_hash, out) else None

    def copy(self, book_hash: str, out: IO[bytes]) -> bool:
        path = self._path(book_hash)
        with self._reaching():
            self.folder.stat()  # with no folder at all, the setting or the mount is at fault
            if found := path.exists():
                with path.open("rb") as file:
                    shutil.copyfileobj(file, out)
        return found

    def erase(self, hashes: Sequence[str]) -> None:
        with self._reaching():
            for image_hash in hashes:
                self._path(image_hash).unlink(missing_ok=True)

    def contains(self, source: str) -> bool:
        return is_copy(source, f"{self.folder}{os.sep}")

    def _path(self, image_hash: str) -> Path:
        return self.folder / key_of(image_hash)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SetupError(
                f"The storage folder {self} cannot be used: {error.strerror}."
            ) from error


def key_of(image_hash: str) -> str:
    return f"{image_hash[:2]}/{image_hash}"


def is_copy(source: str, storage_prefix: str) -> bool:
    """By its name, so that a storage place may also hold a user's own files."""
    return source.startswith(storage_prefix) and bool(COPY.match(source, len(storage_prefix)))
