"""Putting findings into a language. Every sentence is a whole message of the catalogues."""

from dataclasses import replace
from itertools import chain, product, zip_longest

from unchart_pipeline.describe.findings.claims import (
    AtPlace,
    Both,
    Change,
    Comparison,
    Either,
    Finding,
    OfSeries,
    OfTotals,
    Over,
    Without,
)
from unchart_pipeline.describe.wording.amounts import with_unit_once
from unchart_pipeline.describe.wording.changes import change
from unchart_pipeline.describe.wording.comparisons import comparison
from unchart_pipeline.describe.wording.speaker import Speaker
from unchart_pipeline.describe.wording.spreads import spread
from unchart_pipeline.describe.words import Wordings, capitalised, closed, unique


def worded(finding: Finding, speaker: Speaker) -> Wordings:
    """Sentences with no capital or full stop yet, so that they can follow a lead."""
    both = zip_longest(_worded(finding, speaker), _worded(finding, replace(speaker, terse=True)))
    texts = unique(chain.from_iterable(both))
    units = {row.unit for row in speaker.chart.rows}
    if len(units) == 1:
        texts = unique(with_unit_once(text, speaker.language, *units) for text in texts)
    return texts


def _worded(finding: Finding, speaker: Speaker) -> list[str]:
    say, alone = speaker.language.say, replace(speaker, with_series=False)

    def inner(finding: Finding, speaker: Speaker) -> list[dict[str, str]]:
        return [
            {"finding": text, "Finding": capitalised(text)} for text in _worded(finding, speaker)
        ]

    match finding:
        case Either(findings):
            return [text for one in findings for text in _worded(one, speaker)]
        case Both(first, second):
            pairs = product(*(enumerate(_worded(one, speaker)) for one in (second, first)))
            fullest_first = sorted(pairs, key=lambda pair: pair[0][0] + pair[1][0])
            return [f"{closed(a)} {capitalised(b)}" for (_, b), (_, a) in fullest_first]
        case OfSeries(name, own):
            if name is None:
                return [say("in every series, {finding}", **slots) for slots in inner(own, alone)]
            lone = any(row.series == name for row in speaker.chart.rows)
            return [speaker.led(name, text) for text in _worded(own, alone if lone else speaker)]
        case OfTotals(own):
            return [say("in total, {finding}", **slots) for slots in inner(own, alone)]
        case AtPlace(row, own):
            place = say("at the end") if speaker.places.scale == "numbers" else speaker.at(row)
            return [speaker.after(place, t) for t in _worded(own, replace(alone, by_label=True))]
        case Over(first, last, own):
            return [speaker.after(speaker.over(first, last), t) for t in _worded(own, speaker)]
        case Without(name, own):
            if name is None:
                return [say("off the diagonal, {finding}", **s) for s in inner(own, speaker)]
            return [
                say("apart from {name}, {finding}", name=speaker.set_off(name), **slots)
                for slots in inner(own, speaker)
            ]
    if isinstance(finding, Comparison):
        return comparison(finding, speaker)
    return change(finding, speaker) if isinstance(finding, Change) else spread(finding, speaker)
