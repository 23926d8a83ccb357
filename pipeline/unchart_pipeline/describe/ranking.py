"""The highest and the lowest of a set of rows, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from unchart_pipeline.describe.compare import Sign, bounds, by_series, extremes
from unchart_pipeline.describe.places import Places
from unchart_pipeline.describe.quantities import about, amount, span, value_of
from unchart_pipeline.describe.words import Wordings, listed, sentences, spelled, unique
from unchart_pipeline.result import Row

MAX_NAMED = 3  # of rows that tie; a listener loses track of more


class Terms(NamedTuple):
    noun: str = "value"
    top: str = "highest"
    bottom: str = "lowest"


VALUES = Terms()


def ranking(rows: Sequence[Row], places: Places, terms: Terms = VALUES) -> Wordings:
    """`The highest value is 48 for Dogs, followed by 31 for Cats; the lowest is 5 for Fish.`"""
    speaker = _Speaker(places, with_series=len(by_series(rows)) > 1)
    if len(rows) == 1:
        return sentences(f"the only {terms.noun} is {speaker.row(rows[0])}")
    low, high = bounds(rows)
    top, bottom = extremes(rows), extremes(rows, -1)
    if len(top) + len(bottom) > len(rows):
        every = "both" if len(rows) == 2 else f"all {spelled(len(rows))}"
        if low.value == high.value:
            return sentences(f"{every} {terms.noun}s are {_level(rows)}")
        return sentences(f"{every} {terms.noun}s lie between {span(low, high, 'and')}")

    first = speaker.extreme(top, terms.top, terms.noun)
    last = speaker.extreme(bottom, terms.bottom, None)
    if len(rows) == 2:
        return sentences(
            f"the {terms.noun} is {speaker.row(high)}, against {speaker.row(low)}", first
        )
    wordings = [f"{first}; {last}", first, f"{terms.noun}s range from {span(low, high)}"]
    second = extremes([row for row in rows if row is not high])
    if len(top) == len(second) == 1 and all(row is not second[0] for row in bottom):
        wordings.insert(0, f"{first}, followed by {speaker.row(second[0])}; {last}")
    return sentences(*wordings)


def leader(rows: Sequence[Row], sign: Sign = 1) -> Row | None:
    """The one row that is surely the highest, if there is one."""
    top = extremes(rows, sign)
    return top[0] if len(top) == 1 else None


def _level(rows: Sequence[Row]) -> str:
    low, high = bounds(rows)
    if low.value == high.value:
        return about(*rows) + amount(low.value, low.unit)
    return span(low, high)


class _Speaker(NamedTuple):
    places: Places
    with_series: bool

    def row(self, row: Row) -> str:
        place = self.places.at(row)
        if not (self.with_series and row.series):
            return value_of(row) + place
        if place.startswith(" for "):
            return f"{value_of(row)}{place} ({row.series})"
        return f"{value_of(row)} for {row.series}{place}"

    def extreme(self, rows: Sequence[Row], rank: str, noun: str | None) -> str:
        one, many = (f"{rank} {noun}", f"{rank} {noun}s") if noun else (rank, rank)
        if len(rows) == 1:
            return f"the {one} is {self.row(rows[0])}"
        if len(rows) > MAX_NAMED:
            return f"the {spelled(len(rows))} {many} are {_level(rows)}"
        named = len(unique(map(self.places.name, rows))) == len(rows)
        if named and not self.with_series and rows[0].value == rows[-1].value:
            return f"the {one} is {_level(rows)}{self.places.at(*rows)}"
        return f"the {many} are {listed([self.row(row) for row in rows])}"
