"""What a kind's reader returns, and the doubts that all readers share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from unchart_pipeline.detect.record import Text
from unchart_pipeline.doubts import Code, Doubt, doubt_of
from unchart_pipeline.extract.axes.scales import Scale
from unchart_pipeline.result import Chart, Row
from unchart_pipeline.rounding import rounded, rounded_up

LEGIBLE = 0.62  # the least OCR confidence of a name that is published unseen
LEGIBLE_ACCENTS = 0.8  # the same among names with accents, which are the first thing to be lost


@dataclass(frozen=True)
class Outcome:
    """A chart with rows and no doubts can be published unseen. One with neither is a sketch."""

    chart: Chart
    doubts: tuple[Doubt, ...] = ()


def measure(scale: Scale, position: float, error: float) -> tuple[float, float]:
    """The value at a position that may be `error` pixels off, and its uncertainty."""
    uncertainty = scale.uncertainty(position, error)
    return rounded(scale.value(position), uncertainty), rounded_up(uncertainty)


def doubt_of_texts(code: Code, texts: Iterable[Text]) -> list[Doubt]:
    return doubt_of(code, ((text.text, text.box) for text in texts))


def doubt_of_rows(code: Code, rows: Iterable[Row]) -> list[Doubt]:
    return doubt_of(code, ((row.label or row.series or "a mark", row.box) for row in rows))


def illegible(texts: Iterable[Text]) -> list[Doubt]:
    listed = list(texts)
    accented = any(c.isalpha() and not c.isascii() for text in listed for c in text.text)
    least = LEGIBLE_ACCENTS if accented else LEGIBLE
    return doubt_of_texts(Code.ILLEGIBLE, (text for text in listed if text.confidence < least))


def repeated(rows: Sequence[Row]) -> list[Doubt]:
    counts = Counter((row.series, row.group, row.label) for row in rows)
    twice = (row for row in rows if row.label and counts[row.series, row.group, row.label] > 1)
    return doubt_of_rows(Code.REPEATED_LABEL, twice)
