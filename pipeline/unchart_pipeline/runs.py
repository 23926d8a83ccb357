"""Text that a file sets in type over its picture, which then needs no OCR.

A figure cut from a PDF carries it in a chunk of its PNG, so it is part of the image and its hash.
"""

import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import msgspec
import numpy as np

from unchart_pipeline.geometry import Floats, Point

# By PNG's rules for these capitals, a program that changes the pixels must drop the chunk.
CHUNK = b"unRN"
AFTER_HEADER = 33  # bytes of the signature and the IHDR chunk
MAX_RUNS = 5000


@dataclass(frozen=True)
class Run:
    """A label, or one line of a longer text."""

    text: str
    """Empty where there is text that must be read from its pixels, such as a power."""
    outline: tuple[Point, ...]

    @classmethod
    def around(cls, text: str, points: Floats) -> "Run":
        hull = cv2.convexHull(points.astype(np.float32))[:, 0].astype(float).round(1)
        return cls(text, tuple((x, y) for x, y in hull.tolist()))


Runs = tuple[Run, ...]


def with_runs(png: bytes, runs: Sequence[Run]) -> bytes:
    if not 0 < len(runs) <= MAX_RUNS:
        return png
    body = CHUNK + msgspec.json.encode(runs)
    chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    return png[:AFTER_HEADER] + chunk + png[AFTER_HEADER:]


def without_runs(png: bytes) -> bytes:
    if png[AFTER_HEADER + 4 : AFTER_HEADER + 8] != CHUNK:
        return png
    size = int.from_bytes(png[AFTER_HEADER : AFTER_HEADER + 4])
    return png[:AFTER_HEADER] + png[AFTER_HEADER + size + 12 :]


def carried_runs(png: bytes) -> Runs:
    start = AFTER_HEADER + 8
    if png[start - 4 : start] != CHUNK:
        return ()
    size = int.from_bytes(png[AFTER_HEADER : start - 4])
    try:
        runs = msgspec.json.decode(png[start : start + size], type=Runs)
    except (msgspec.DecodeError, UnicodeError):
        return ()
    return tuple(run for run in runs[:MAX_RUNS] if run.outline)
