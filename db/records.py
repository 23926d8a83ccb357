"""The stored outputs of the stages. Reading processes import this, so it needs no SQLAlchemy."""

from dataclasses import dataclass
from enum import StrEnum

import msgspec

from pipeline.result import Description, Reading, Result


class Stage(StrEnum):
    """What a task waits for. The first two are a job's, the rest a figure's."""

    WALK = "walk"
    """List and copy local files, which only the `ingest` command can see."""
    LIST = "list"
    FETCH = "fetch"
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


def decode_reading(record: bytes) -> Reading:
    return msgspec.json.decode(record, type=Reading)


def result_of(source: str, reading: Reading, description: Description) -> Result:
    return Result(
        source=source,
        kind=reading.kind,
        status=reading.status,
        reasons=reading.reasons,
        title=reading.title,
        alt_text=description.alt_text,
        long_description=description.long_description,
        charts=reading.charts,
    )


def failed_result(source: str, error: str) -> Result:
    return Result(source=source, kind=None, status="failed", error=error)
