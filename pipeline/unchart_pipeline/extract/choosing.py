"""The one place that chooses between rival readings of a figure."""

from collections.abc import Iterator
from dataclasses import dataclass

from unchart_pipeline.extract.evidence import Evidence
from unchart_pipeline.extract.judge import judged, weighed
from unchart_pipeline.result import Reading

SETTLED = 0.7  # the confidence from which the usual reading's rivals are not worth their time


@dataclass(frozen=True)
class Attempt:
    reading: Reading
    """It has no confidence yet."""
    evidence: Evidence


def is_settled(first: Attempt) -> bool:
    return (
        "rows" in first.evidence
        and "UNNAMED_SERIES" not in first.evidence  # which is right where there are no names
        and (judged(first.reading, first.evidence).confidence or 0) >= SETTLED
    )


def merit(attempt: Attempt) -> float:
    return sum(weighed("chooser", attempt.evidence).values())


def chosen(attempts: Iterator[Attempt]) -> Attempt:
    first = next(attempts)
    return first if is_settled(first) else max((first, *attempts), key=merit)
