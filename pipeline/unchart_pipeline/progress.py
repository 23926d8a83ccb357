"""What the stages have made of one image so far, as it is stored, and so their order."""

from dataclasses import dataclass
from typing import Literal

import msgspec

from unchart_pipeline.result import Reading

StageName = Literal["classify", "detect", "extract"]


@dataclass(frozen=True)
class Progress:
    """The encoded output of each stage so far."""

    classification: bytes | None = None
    detection: bytes | None = None
    reading: bytes | None = None

    @property
    def next_stage(self) -> StageName:
        """The stage to run next, while there is no reading."""
        if self.detection:
            return "extract"
        return "detect" if self.classification else "classify"


def encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=lambda numpy_scalar: numpy_scalar.item())


def encode_reading(reading: Reading) -> bytes:
    record = encode(reading)
    decode_reading(record)  # a value that is not a number fails its own image here, not a commit
    return record


def decode_reading(record: bytes) -> Reading:
    return msgspec.json.decode(record, type=Reading)
