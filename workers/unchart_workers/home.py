"""The home folder, which only its owner may read: it holds their books and the server's secret."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

DATABASE, IMAGES, SECRET, SIGN_IN_PAGE = "unchart.db", "images", "secret", "sign-in.html"
OURS = {DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm", IMAGES, SECRET, SIGN_IN_PAGE}


def home_folder() -> Path:
    home = Path(os.environ.get("UNCHART_HOME") or user_data_path("unchart", appauthor=False))
    return home.expanduser().absolute()


def make_private(home: Path) -> None:
    """Close our files to other users, and the folder too unless it holds anything else."""
    with suppress(OSError):  # there is none yet, or it is another user's
        names = {name for name in os.listdir(home) if not name.startswith(".")}
        for path in [*(home / name for name in names & OURS), *([home] if names <= OURS else [])]:
            mode = stat.S_IMODE(path.stat().st_mode)
            if mode & stat.S_IRWXO:  # a group that may write was given that right on purpose
                path.chmod(mode & ~(0o007 if mode & stat.S_IWGRP else 0o077))


def write_private(path: Path, text: str) -> None:
    """Raises FileExistsError rather than write to a file that others may be able to read."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        file.write(text.encode())
