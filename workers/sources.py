"""Finding files in folders, and telling images from the rest."""

import os
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from pipeline.errors import UnreadableImageError
from pipeline.load import IMAGE_SUFFIXES, looks_like_image

MAX_FILE_BYTES = 500_000_000
HEAD_BYTES = 32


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

    def read(self) -> bytes | None:
        """The file's bytes, or None where it is no image."""
        if self.error:
            raise UnreadableImageError(self.error)
        try:
            with self.path.open("rb") as file:
                return read_image(None if self.named else self.name, self.size, file.read)
        except OSError as error:
            if self.named or _named_as_image(self.name):
                raise UnreadableImageError(_cannot_open("file", error)) from error
            return None


def read_image(name: str | None, size: int, read: Callable[[int], bytes]) -> bytes | None:
    """Read a file that looks like an image, is named like one, or has no name to go by."""
    data = read(HEAD_BYTES)
    if not (name is None or _named_as_image(name) or looks_like_image(data)):
        return None
    chunks, total = [data], len(data)
    while max(size, total) <= MAX_FILE_BYTES:
        if not (chunk := read(1 << 20)):
            return b"".join(chunks)
        chunks.append(chunk)
        total += len(chunk)
    raise UnreadableImageError(
        f"The file is larger than {MAX_FILE_BYTES // 10**6} MB. Save the image at a smaller size."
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
                    elif item.is_file() or _named_as_image(item.name):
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


def _named_as_image(name: str) -> bool:
    return PurePath(name).suffix.lower() in IMAGE_SUFFIXES


def _cannot_open(what: str, error: OSError) -> str:
    return f"The {what} cannot be opened: {error.strerror}."
