"""Files that appear whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from unchart_db.errors import RequestError
from unchart_pipeline.scratch import PREFIX, scratch_folder


@contextmanager
def whole_file(output: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `output` if the context ends well.

    As when writing in place, a link is followed, and a file keeps its permissions.
    """
    target = Path(os.path.realpath(output))
    if not target.parent.is_dir():
        raise RequestError(
            f"There is no folder at {(target if output.is_symlink() else output).parent}."
        )
    if target.exists() and not target.is_file():
        raise RequestError(f"{output} is {'a folder' if target.is_dir() else 'no regular file'}.")
    try:
        with scratch_folder(target.parent) as folder:
            yield (partial := folder / "partial")
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                _copy_permissions(target, partial)
            partial.replace(target)
    except OSError as error:
        if error.filename and str(target.parent / PREFIX) not in str(error.filename):
            raise
        raise RequestError(f"{output} was not written: {error.strerror or error}.") from error


def _copy_permissions(old: Path, new: Path) -> None:
    if sys.platform != "win32":
        facts = old.stat()
        with suppress(PermissionError):  # each as far as this user may
            os.chown(new, -1, facts.st_gid)
            os.chown(new, facts.st_uid, -1)
    with suppress(PermissionError):  # some file systems have no modes to set
        shutil.copymode(old, new)
