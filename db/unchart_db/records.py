"""The stored outputs of the stages. Reading processes import this, so it needs no SQLAlchemy."""

import hashlib
from dataclasses import dataclass
from enum import StrEnum

import msgspec

from unchart_pipeline.books.book import BookImage, Facts, Place
from unchart_pipeline.result import Description, Reading, Result

BUCKET = "s3://"


class Stage(StrEnum):
    """What a task waits for. The first two are a job's, the rest a figure's."""

    WALK = "walk"
    """List and copy local files, which only the `ingest` command can see."""
    LIST = "list"
    UPLOAD = "upload"
    """A file that was declared to the web server, and has yet to arrive."""
    FETCH = "fetch"
    UNPACK = "unpack"
    CLASSIFY = "classify"
    DETECT = "detect"
    EXTRACT = "extract"


@dataclass(frozen=True)
class Progress:
    """The encoded output of each stage so far."""

    classification: bytes | None = None
    detection: bytes | None = None
    reading: bytes | None = None

    @property
    def next_stage(self) -> Stage:
        """The stage to run next, while there is no reading."""
        if self.detection:
            return Stage.EXTRACT
        return Stage.DETECT if self.classification else Stage.CLASSIFY


@dataclass(frozen=True)
class Bookmark:
    """Where the unpacking of a book goes on."""

    part: int = 0
    skip: int = 0
    """Images of that part that are done."""
    images: int = 0
    """Those of the whole book."""


@dataclass(frozen=True)
class Unpacked:
    facts: Facts
    images: list[BookImage]
    rest: Bookmark | None
    """None at the end of the book."""


def address(job_name: str, name: str, source: str) -> str:
    """A file's absolute path or URL, whichever job found it and however that was spelt."""
    return source if job_name.startswith(BUCKET) else f"{job_name}/{name}".rstrip("/")


def figure_key(holder: str, image_hash: str | None, place: Place | None = None) -> str:
    """What corrections know a figure by. `holder` is an EPUB's identity, else a file's address."""
    within = place and (place.location, place.image_name, place.repeat)
    return hashlib.sha256(msgspec.json.encode([holder, image_hash, within])).hexdigest()[:32]


def decode_reading(record: bytes) -> Reading:
    return msgspec.json.decode(record, type=Reading)


def result_of(source: str, reading: Reading, description: Description) -> Result:
    return Result(
        source=source,
        kind=reading.kind,
        status=reading.status,
        confidence=reading.confidence,
        reasons=reading.reasons,
        title=reading.title,
        alt_text=description.alt_text,
        long_description=description.long_description,
        charts=reading.charts,
    )


def failed_result(source: str, error: str) -> Result:
    return Result(source=source, kind=None, status="failed", error=error)
