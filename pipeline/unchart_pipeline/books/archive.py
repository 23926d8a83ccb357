"""ZIP files, read within limits. No entry is ever written to a folder under its own name."""

import io
import re
import shutil
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath
from typing import IO

from unchart_pipeline.books import limits
from unchart_pipeline.books.book import BookImage, Facts, Place
from unchart_pipeline.books.tiff import TiffBook
from unchart_pipeline.errors import UnreadableBookError
from unchart_pipeline.load import HEAD_BYTES, IMAGE_SUFFIXES, format_of, looks_like_image
from unchart_pipeline.unread import refusal

ENCRYPTED = 1  # among an entry's flags
ZIP64_END, ZIP64_COUNT = b"PK\x06\x06", struct.Struct("<32xQ")
TAIL_BYTES = 66_000  # the end records, and the longest comment
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # Python cannot bound the others' output
CLIMBING = re.compile(r"^[/\\]|^[A-Za-z]:[/\\]|(?:^|[/\\])\.\.(?:[/\\]|$)")
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError, struct.error)


class Archive:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        _check_count(_declared_entries(file))
        with _damage("The file is cut off, damaged or no ZIP archive"):
            self._zip = zipfile.ZipFile(file)
        _check_count(len(self._zip.filelist))
        self.entries = {entry.filename: entry for entry in self._zip.filelist}
        if sum(entry.file_size for entry in self._zip.filelist) > limits.MAX_UNPACKED_BYTES:
            raise UnreadableBookError(
                f"It unpacks to more than {limits.MAX_UNPACKED_BYTES // 10**9} GB. Split it."
            )
        for entry in self.entries.values():
            if entry.flag_bits & ENCRYPTED:
                raise UnreadableBookError("It is password-protected. Save it without a password.")
            if entry.compress_type not in METHODS:
                raise UnreadableBookError(
                    "It is compressed by a method other than Deflate. Zip it again with that."
                )
            if entry.header_offset < 0:
                raise UnreadableBookError("The file is damaged at its start. Copy it again.")

    def read(self, name: str, limit: int) -> bytes:
        size = self.entries[name].file_size
        if size > limit:
            raise UnreadableBookError(f"{name} is larger than the limit of {limit // 10**6} MB.")
        return self.head(name, size + 1)  # asking for no more keeps a false size harmless

    def head(self, name: str, size: int) -> bytes:
        with _damage(f"{name} is damaged"), self._zip.open(self.entries[name]) as entry:
            return entry.read(size)

    def copy_exactly(self, out: IO[bytes]) -> None:
        self._file.seek(0)
        shutil.copyfileobj(self._file, out)

    def copy_to(self, out: IO[bytes], changed: Mapping[str, bytes | None], first: str) -> None:
        """Write it again with entries changed, added or (None) left out, and `first` unpacked."""
        with zipfile.ZipFile(out, "w") as copy:
            copy.comment = self._zip.comment
            for name in sorted({**self.entries, **changed}, key=lambda name: name != first):
                entry = _like(name, self.entries.get(name))
                if name == first:
                    entry.compress_type = zipfile.ZIP_STORED
                if name in changed:
                    if (content := changed[name]) is not None:
                        copy.writestr(entry, content)
                    continue
                with (
                    _damage(f"{name} is damaged"),
                    self._zip.open(self.entries[name]) as source,
                    copy.open(entry, "w") as target,
                ):
                    shutil.copyfileobj(source, target)


class ImageArchive:
    """A ZIP archive as a book: each entry is a part, and those that are no images have none."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._names = sorted(name for name in archive.entries if not _is_clutter(name))
        self.facts, self.parts = Facts(format="zip"), len(self._names)

    def images(self, part: int, skip: int = 0) -> Iterator[BookImage]:
        name = self._names[part]
        try:
            if (data := self._image(name)) is not None:
                yield from islice(_figures(name, data), skip, None)
        except UnreadableBookError as error:
            if not skip:
                yield BookImage(Place(location=name), error=str(error))

    def _image(self, name: str) -> bytes | None:
        suffix = PurePosixPath(name).suffix.lower()
        if suffix in (".epub", ".pdf", ".zip"):
            raise UnreadableBookError("A book inside an archive is not opened. Unzip it first.")
        if not (suffix in IMAGE_SUFFIXES or looks_like_image(self._archive.head(name, HEAD_BYTES))):
            if refused := refusal(name, b""):
                raise UnreadableBookError(refused)
            return None
        if climbs_out(name):
            raise UnreadableBookError("This path leads out of the archive, so it is not read.")
        return self._archive.read(name, limits.MAX_IMAGE_BYTES)


def _figures(name: str, data: bytes) -> Iterator[BookImage]:
    if format_of(data) != "TIFF" or (scan := TiffBook(io.BytesIO(data))).parts < 2:
        yield BookImage(Place(location=name), data)
        return
    for image in (image for part in range(scan.parts) for image in scan.images(part)):
        yield replace(image, place=replace(image.place, location=f"{name}, {image.place.location}"))


def climbs_out(name: str) -> bool:
    return bool(CLIMBING.search(name))


def _is_clutter(name: str) -> bool:
    """A folder, or the attributes that macOS keeps under an image's name."""
    return name.endswith("/") or PurePosixPath(name).name.startswith("._")


def _declared_entries(file: IO[bytes]) -> int:
    """Known before the directory is parsed. Only ZIP64 can declare more than 65,535."""
    file.seek(max(file.seek(0, io.SEEK_END) - TAIL_BYTES, 0))
    tail = file.read()
    end = tail.rfind(b"PK\x05\x06")
    record = tail[max(end - 76, 0) : max(end, 0)]  # with its locator, right before the old one
    is_zip64 = record.startswith(ZIP64_END) and len(record) >= ZIP64_COUNT.size
    return int(ZIP64_COUNT.unpack_from(record)[0]) if is_zip64 else 0


def _check_count(entries: int) -> None:
    if entries > limits.MAX_ENTRIES:
        raise UnreadableBookError(f"It has more than {limits.MAX_ENTRIES:,} entries. Split it.")


def _like(name: str, old: zipfile.ZipInfo | None) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    if old:
        for field in ("date_time", "compress_type", "external_attr", "create_system", "file_size"):
            setattr(entry, field, getattr(old, field))
    return entry


@contextmanager
def _damage(what: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise UnreadableBookError(f"{what} ({error}). Copy or export it again.") from error
