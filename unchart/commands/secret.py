"""`unchart secret`: what the web server asks of people and of programs."""

import os
import secrets
from argparse import Namespace
from contextlib import suppress

from unchart.terminal import Exit
from unchart_pipeline.errors import SetupError
from unchart_workers.home import SECRET, home_folder, write_private

VARIABLE = "UNCHART_SECRET"
MIN_LENGTH = 16


def run(_: Namespace) -> Exit:
    print(server_secret())
    return Exit.DONE


def server_secret() -> str:
    """The one in the environment, else the one in the home folder, which is made on first use."""
    if secret := os.environ.get(VARIABLE):
        return _long_enough(secret, VARIABLE)
    path = home_folder() / SECRET
    try:
        with suppress(FileExistsError):
            write_private(path, f"{secrets.token_hex(24)}\n")
        secret = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise SetupError(
            f"The secret cannot be kept in {path}: {error.strerror}. Set {VARIABLE} instead."
        ) from error
    return _long_enough(secret, f"The secret in {path}")


def _long_enough(secret: str, name: str) -> str:
    if len(secret) < MIN_LENGTH:
        raise SetupError(f"{name} must have at least {MIN_LENGTH} characters.")
    return secret
