"""Talking to the person at the terminal. Text from images and file names must not talk to it."""

import os
import re
import sys
from enum import IntEnum
from typing import TextIO

CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
PASSWORDS = re.compile(r"(?<=://)[^\s/:@]*:\S*(?=@)|(?<=password=)[^\s&]+")


class Exit(IntEnum):
    DONE = 0
    SOME_FAILED = 1
    COULD_NOT_RUN = 2
    INTERRUPTED = 130


def inert(text: str, keep: str = "") -> str:
    """The text with its control characters, except those in `keep`, written as escapes."""
    return CONTROLS.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def without_passwords(text: str) -> str:
    return PASSWORDS.sub("***", text)


def say(message: str) -> None:
    """Write a line that is no result, so to standard error."""
    _write(inert(without_passwords(message)), sys.stderr)


def tell(report: str) -> None:
    """Write an account of work to standard output."""
    _write(report, sys.stdout)


def _write(text: str, stream: TextIO) -> None:
    """The work goes on where the reader, such as `head`, has had enough."""
    try:
        print(text, file=stream, flush=True)
    except BrokenPipeError:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
