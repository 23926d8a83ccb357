"""Finding files in folders."""

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path, PurePath

from unchart_pipeline.books.epub.folder import files_of, is_unzipped_epub
from unchart_pipeline.books.formats import BOOK_SUFFIXES
from unchart_pipeline.content import BookCopy, printable, read_content, read_unzipped_epub
from unchart_pipeline.errors import UnreadableImageError
from unchart_pipeline.load import IMAGE_SUFFIXES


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
    unzipped_epub: bool = False

    def read(self) -> bytes | BookCopy | None:
        """An image's bytes, a copy of a book, or None where the file is neither."""
        if self.error:
            raise UnreadableImageError(self.error)
        try:
            if self.unzipped_epub:
                return read_unzipped_epub(self.path, self.size)
            with self.path.open("rb") as file:
                return read_content(self.path.name, self.size, file.read, named=self.named)
        except OSError as error:
            if self.named or _named_as_ours(self.name):
                raise UnreadableImageError(_cannot_open("file", error)) from error
            return None


def walk(root: Path, *, in_order: bool = False) -> Iterator[LocalFile]:
    """The file `root`, or all files below it. Links to folders are not followed.

    A folder that is an EPUB counts as one file.
    Without `in_order`, memory does not grow with the size of a folder.
    """
    if not root.is_dir():
        yield _examine(root, "", named=True)
        return
    folders = [root]
    while folders:
        folder, below = folders.pop(), []
        if is_unzipped_epub(folder):
            yield _unzipped_epub(
                folder, "" if folder == root else folder.relative_to(root).as_posix()
            )
            continue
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


def _examine(path: Path, name: str, *, named: bool) -> LocalFile:
    name, source = printable(name), printable(path)
    try:
        facts = path.stat()
    except OSError as error:
        return LocalFile(name, source, None, path, error=_cannot_open("file", error))
    if not (named or stat.S_ISREG(facts.st_mode)):
        return LocalFile(name, source, None, path, error="This is not a regular file.")
    return LocalFile(name, source, _version(facts), path, facts.st_size, named)


def _unzipped_epub(folder: Path, name: str) -> LocalFile:
    name, source = printable(name), printable(folder)
    try:
        files = files_of(folder)
    except OSError as error:
        return LocalFile(name, source, None, folder, error=_cannot_open("folder", error))
    except UnreadableImageError as error:
        return LocalFile(name, source, None, folder, error=str(error))
    versions = repr([(own, _version(facts)) for own, facts in files.items()])
    version, size = sha256(versions.encode()).hexdigest(), sum(f.st_size for f in files.values())
    return LocalFile(name, source, version, folder, size, named=True, unzipped_epub=True)


def _version(facts: os.stat_result) -> str:
    """Tools that keep the modification time cannot keep the change time."""
    return f"{facts.st_size}-{facts.st_mtime_ns}-{facts.st_ctime_ns}"


def _named_as_ours(name: str) -> bool:
    return PurePath(name).suffix.lower() in IMAGE_SUFFIXES | BOOK_SUFFIXES


def _cannot_open(what: str, error: OSError) -> str:
    return f"The {what} cannot be opened: {error.strerror}."
