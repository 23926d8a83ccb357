"""What a kind's reader returns, and the doubts that all readers share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.scales import Scale
from unchart_pipeline.result import Chart, Row
from unchart_pipeline.rounding import rounded, rounded_up

LEGIBLE = 0.62  # the least OCR confidence of a name that is published unseen


@dataclass(frozen=True)
class Outcome:
    """A chart with rows and no doubts can be published unseen. One with neither is a sketch."""

    chart: Chart
    doubts: tuple[str, ...] = ()


def measure(scale: Scale, position: float, error: float) -> tuple[float, float]:
    """The value at a position that may be `error` pixels off, and its uncertainty."""
    uncertainty = scale.uncertainty(position, error)
    return rounded(scale.value(position), uncertainty), rounded_up(uncertainty)


def quoted(names: Iterable[str]) -> str:
    listed = [f'"{name}"' for name in dict.fromkeys(names)]
    return ", ".join(listed[:3]) + (f" and {len(listed) - 3} more" if len(listed) > 3 else "")


def doubt_if(names: Iterable[str], message: str) -> list[str]:
    """The message with the names in place of `{}`, if there are any."""
    listed = quoted(names)
    return [message.replace("{}", listed)] if listed else []


def illegible(texts: Iterable[Text]) -> list[str]:
    return doubt_if(
        (t.text for t in texts if t.confidence < LEGIBLE),
        "Check the spelling of {}, which is hard to read.",
    )


def repeated(rows: Sequence[Row]) -> list[str]:
    counts = Counter((row.series, row.group, row.label) for row in rows if row.label)
    return doubt_if(
        (key[2] or "" for key, count in counts.items() if count > 1),
        "More than one value has the label {}.",
    )
