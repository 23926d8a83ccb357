"""An EPUB that is not zipped, as Apple Books and editing programs keep one."""

import os
import shutil
import zipfile
from pathlib import Path
from typing import IO

from unchart_pipeline.books import limits
from unchart_pipeline.books.epub.package import CONTAINER
from unchart_pipeline.errors import UnreadableBookError

MIMETYPE = "mimetype"


def is_unzipped_epub(folder: Path) -> bool:
    return os.path.isfile(folder / CONTAINER)


def files_of(folder: Path) -> dict[str, os.stat_result]:
    """By name, without hidden ones such as .git and .DS_Store. Raises UnreadableBookError."""

    def refuse(error: OSError) -> None:
        raise error

    files = {}
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if path.is_file():
                name = os.fsencode(path.relative_to(folder).as_posix()).decode(errors="replace")
                files[name] = path.stat()
        if len(files) > limits.MAX_ENTRIES:
            raise UnreadableBookError(f"It has more than {limits.MAX_ENTRIES:,} files. Split it.")
    return files


def write_zipped(folder: Path, out: IO[bytes]) -> None:
    """The same files always give the same bytes."""
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(zipfile.ZipInfo(MIMETYPE), "application/epub+zip")
        for name in (name for name in files_of(folder) if name != MIMETYPE):
            entry = zipfile.ZipInfo(name)
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            with (folder / name).open("rb") as source, archive.open(entry, "w") as target:
                shutil.copyfileobj(source, target)
