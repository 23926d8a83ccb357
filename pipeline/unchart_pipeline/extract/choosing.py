"""The one place that chooses between rival readings of a figure."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from unchart_pipeline.detect.record import Detection
from unchart_pipeline.extract.agreement import agreement
from unchart_pipeline.extract.evidence import Evidence
from unchart_pipeline.extract.judge import judged, weighed
from unchart_pipeline.result import NAMELESS, Reading

SETTLED = 0.75  # the confidence from which the usual reading's rivals are not worth their time
CLEAR = 0.85  # the OCR confidence of a title that may be quoted unchecked


@dataclass(frozen=True)
class Attempt:
    reading: Reading
    """It has no confidence yet."""
    evidence: Evidence
    look: Detection


def is_settled(first: Attempt) -> bool:
    return (
        "rows" in first.evidence
        and "UNNAMED_SERIES" not in first.evidence  # which is right where there are no names
        and (judged(first.reading, first.evidence).confidence or 0) >= SETTLED
    )


def merit(attempt: Attempt) -> float:
    return sum(weighed("chooser", attempt.evidence).values())


def contenders(looks: Iterable[Iterator[Attempt]]) -> list[Attempt]:
    """Each look's usual reading, and its rivals unless the looks agree and one is settled.

    With two looks, each reading is compared with the likest of the other.
    """
    made = list(looks)
    usual = list(map(next, made))
    differ = len(usual) > 1 and agreement(usual[0].reading, usual[1].reading)[1]
    settled = not differ and any(map(is_settled, usual))
    tried = [
        [first, *(() if settled else rivals)] for first, rivals in zip(usual, made, strict=True)
    ]
    if len(tried) == 1:
        return tried[0][:1] + _marked(tried[0][1:], "UNCONFIRMED RIVAL")
    second = _marked(tried[1], "second look")
    return _compared(tried[0], second) + _compared(second, tried[0])


def _marked(attempts: Sequence[Attempt], name: str) -> list[Attempt]:
    return [replace(own, evidence=own.evidence | {name: 1}) for own in attempts]


def _compared(attempts: Sequence[Attempt], others: Sequence[Attempt]) -> list[Attempt]:
    compared, most = [], max(map(_names, (*attempts, *others)))
    for attempt in attempts:
        evidence, doubts = min(
            (agreement(attempt.reading, other.reading) for other in others),
            key=lambda found: (len(found[1]), sum(found[0].values())),
        )
        evidence["FEWER NAMES"] = 1 - (_names(attempt) + 0.5) / (most + 0.5)
        plain = all(_is_title(attempt.reading.title, own.look) for own in (attempt, others[0]))
        reading = replace(attempt.reading, sure_of_title=plain)
        if doubts and not reading.reasons:
            reasons, spots = (str(doubts[0]),), (doubts[0].box,)
            reading = replace(reading, status="needs_review", reasons=reasons, spots=spots)
        compared.append(Attempt(reading, attempt.evidence | evidence, attempt.look))
    return compared


def _is_title(title: str | None, look: Detection) -> bool:
    return any(
        (text.text, text.role, text.runner_up) == (title, "title", None) and text.confidence > CLEAR
        for text in look.texts
    )


def _names(attempt: Attempt) -> int:
    series = {row.series for chart in attempt.reading.charts for row in chart.rows}
    return sum(bool(name and not NAMELESS.fullmatch(name)) for name in series)
