"""Finding files in folders, and telling images and books from the rest."""

import hashlib
import os
import stat
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from unchart_pipeline.books.formats import BOOK_SUFFIXES, looks_like_book
from unchart_pipeline.books.limits import MAX_BOOK_BYTES, MAX_IMAGE_BYTES
from unchart_pipeline.errors import UnreadableBookError, UnreadableImageError
from unchart_pipeline.load import HEAD_BYTES, IMAGE_SUFFIXES, looks_like_image

CHUNK_BYTES = 1 << 20


class BookCopy:
    """A book in a temporary file, where it cannot change and takes no memory. Close it."""

    def __init__(self, head: bytes, read: Callable[[int], bytes]) -> None:
        self._file = tempfile.NamedTemporaryFile(prefix="unchart-")  # noqa: SIM115
        self.path, digest, chunk = Path(self._file.name), hashlib.sha256(), head
        while chunk:
            digest.update(chunk)
            self._file.write(chunk)
            _check_book_size(self._file.tell())
            chunk = read(CHUNK_BYTES)
        self._file.flush()
        self.hash = digest.hexdigest()

    def close(self) -> None:
        self._file.close()


@dataclass(frozen=True)
class Entry:
    """A file or object, as a listing shows it."""

    name: str
    """Its name within the source, however the source was spelt."""
    source: str
    version: str | None
    """Changes when the content does. None where it cannot be known."""


@dataclass(frozen=True)
class LocalFile(Entry):
    path: Path
    size: int = 0
    named: bool = False
    """Whether the user named this very file, which is then never passed over."""
    error: str | None = None

    def read(self) -> bytes | BookCopy | None:
        """An image's bytes, a copy of a book, or None where the file is neither."""
        if self.error:
            raise UnreadableImageError(self.error)
        try:
            with self.path.open("rb") as file:
                return read_content(self.path.name, self.size, file.read, named=self.named)
        except OSError as error:
            if self.named or _named_as_ours(self.name):
                raise UnreadableImageError(_cannot_open("file", error)) from error
            return None


def read_content(
    name: str, size: int, read: Callable[[int], bytes], *, named: bool = False
) -> bytes | BookCopy | None:
    """Read a file that looks like an image or a book, is named like one, or that the user named."""
    head, suffix = read(HEAD_BYTES), PurePath(name).suffix.lower()
    if not looks_like_image(head):
        if suffix in BOOK_SUFFIXES or looks_like_book(head, any_archive=named):
            _check_book_size(size)
            return BookCopy(head, read)
        if not (named or suffix in IMAGE_SUFFIXES):
            return None
    return read_image(size, read, head)


def read_image(size: int, read: Callable[[int], bytes], head: bytes = b"") -> bytes:
    chunks, total = [head], len(head)
    while max(size, total) <= MAX_IMAGE_BYTES:
        if not (chunk := read(CHUNK_BYTES)):
            return b"".join(chunks)
        chunks.append(chunk)
        total += len(chunk)
    raise UnreadableImageError(
        f"The file is larger than {MAX_IMAGE_BYTES // 10**6} MB. Save the image at a smaller size."
    )


def walk(root: Path, *, in_order: bool = False) -> Iterator[LocalFile]:
    """The file `root`, or all files below it. Links to folders are not followed.

    Without `in_order`, memory does not grow with the size of a folder.
    """
    if not root.is_dir():
        yield _examine(root, "", named=True)
        return
    folders = [root]
    while folders:
        folder, below = folders.pop(), []
        try:
            with os.scandir(folder) as items:
                for item in sorted(items, key=lambda i: i.name) if in_order else items:
                    path = Path(item.path)
                    if item.is_dir(follow_symlinks=False):
                        below.append(path)
                    elif item.is_file() or _named_as_ours(item.name):
                        yield _examine(path, path.relative_to(root).as_posix(), named=False)
        except OSError as error:
            name, cause = printable(folder.relative_to(root)), _cannot_open("folder", error)
            yield LocalFile(name, printable(folder), None, folder, error=cause)
        folders.extend(reversed(below))


def printable(path: str | PurePath) -> str:
    """A path as valid Unicode, which a file name need not be."""
    return os.fsencode(path).decode(errors="backslashreplace")


def _examine(path: Path, name: str, *, named: bool) -> LocalFile:
    name, source = printable(name), printable(path)
    try:
        facts = path.stat()
    except OSError as error:
        return LocalFile(name, source, None, path, error=_cannot_open("file", error))
    if not (named or stat.S_ISREG(facts.st_mode)):
        return LocalFile(name, source, None, path, error="This is not a regular file.")
    # Tools that keep the modification time cannot keep the change time.
    version = f"{facts.st_size}-{facts.st_mtime_ns}-{facts.st_ctime_ns}"
    return LocalFile(name, source, version, path, facts.st_size, named)


def _named_as_ours(name: str) -> bool:
    return PurePath(name).suffix.lower() in IMAGE_SUFFIXES | BOOK_SUFFIXES


def _check_book_size(size: int) -> None:
    if size > MAX_BOOK_BYTES:
        raise UnreadableBookError(
            f"The book is larger than {MAX_BOOK_BYTES // 10**9} GB. Split it."
        )


def _cannot_open(what: str, error: OSError) -> str:
    return f"The {what} cannot be opened: {error.strerror}."
