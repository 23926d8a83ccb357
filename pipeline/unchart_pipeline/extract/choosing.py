"""The one place that chooses between rival readings of a figure."""

from collections.abc import Iterator
from dataclasses import dataclass

from unchart_pipeline.extract.evidence import Evidence
from unchart_pipeline.extract.judge import judged, weighed
from unchart_pipeline.result import Reading


@dataclass(frozen=True)
class Attempt:
    reading: Reading
    """It has no confidence yet."""
    evidence: Evidence


def is_settled(first: Attempt) -> bool:
    """Whether the usual reading is sure of its table, so that no rival need be tried."""
    return judged(first.reading, first.evidence).status == "read"


def merit(attempt: Attempt) -> float:
    return sum(weighed("chooser", attempt.evidence).values())


def chosen(attempts: Iterator[Attempt]) -> Attempt:
    first = next(attempts)
    return first if is_settled(first) else max((first, *attempts), key=merit)
