"""Sentences on which values are high and which low."""

from dataclasses import replace

from unchart_pipeline.describe.findings.claims import (
    MAX_NAMED,
    Alike,
    Comparison,
    Concentration,
    LargestPart,
    Lead,
    Measure,
    Negatives,
    Ranking,
    Rows,
    Steps,
    Stretch,
)
from unchart_pipeline.describe.spoken import significant
from unchart_pipeline.describe.wording.amounts import amount
from unchart_pipeline.describe.wording.speaker import Speaker
from unchart_pipeline.describe.words import unique
from unchart_pipeline.languages import Language

MAX_EQUAL = 6  # names that share one value, where there is room for them


def comparison(finding: Comparison, speaker: Speaker) -> list[str]:
    language = speaker.language
    say = language.say
    match finding:
        case Ranking():
            every_name, few = (_ranking(finding, speaker, n) for n in (MAX_EQUAL, MAX_NAMED))
            return list(unique([*(text for text in every_name if text not in few), *few]))
        case Alike(low, high):
            return [
                say(
                    "all the values are much the same, at {level}", level=speaker.level([low, high])
                )
            ]
        case Lead():
            return [_lead(finding, language)]
        case LargestPart(series):
            return [say("the largest part throughout is {series}", series=series)]
        case Concentration(few, percent):
            size = round(percent) if 1 <= percent <= 99 else significant(percent)
            share = speaker.about(amount(language, size, "%"))
            return [
                language.say_count(
                    "the largest makes up {share} of the total",
                    "the {count} largest make up {share} of the total",
                    few,
                    share=share,
                )
            ]
        case Negatives(rows, every):
            if every:
                return [say("every value is negative")]
            return [say("values are negative {place}", place=speaker.at(*rows))]
        case Steps():
            return _steps(finding, replace(speaker, with_series=False))
        case Stretch(row, longest):
            ends = speaker.part_ends(row, row.low or 0, row.high or 0)
            ends["end"] = speaker.placed(ends["end"], row)
            if longest:
                return [say("the longest bar runs from {start} to {end}", **ends)]
            return [say("the shortest bar runs from {start} to {end}", **ends)]


def _steps(finding: Steps, speaker: Speaker) -> list[str]:
    say, (first, last, rise, fall) = speaker.language.say, finding
    ends = {"start": speaker.point(first), "end": speaker.point(last)}
    steps = [say("the largest rise is {point}", point=speaker.point(rise))] if rise else []
    if fall:
        size = replace(fall, value=-fall.value)
        steps.append(say("the largest fall is {point}", point=speaker.point(size)))
    wordings = [say("the total goes from {start} to {end}", **ends)]
    for step in steps:
        wordings.insert(0, say("{one}; {other}", one=wordings[0], other=step))
    return wordings


def _ranking(finding: Ranking, speaker: Speaker, most: int) -> list[str]:
    """`the highest value is 48 for Dogs, followed by 31 for Cats; the lowest is 5 for Fish`"""
    language, wordings = speaker.language, []
    if finding.every:
        points = language.listed(speaker.points(finding.every))
        wordings.append(_all(language, finding.measure, len(finding.every), points))
    if len(finding.every) == 1:
        return wordings
    highest = highest_of(language, finding.measure, *_tied(finding.top, speaker, most))
    alone = highest
    if other := finding.against:
        beside = f"{speaker.value(other)} ({other.series})"
        highest = language.say("{highest}, against {other}", highest=highest, other=beside)
    ahead = highest
    if finding.second:
        second = speaker.points([finding.top[0], finding.second])[1]
        ahead = language.say("{highest}, followed by {second}", highest=highest, second=second)
    if not finding.bottom:
        return [*wordings, ahead, alone]
    lowest = _lowest(language, finding.measure, *_tied(finding.bottom, speaker, most))
    pairs = [(ahead, lowest), (highest, lowest)]
    wordings += [language.say("{one}; {other}", one=one, other=other) for one, other in pairs]
    return [*wordings, ahead, alone]


def _lowest(language: Language, measure: Measure, count: int, points: str) -> str:
    say_count, slots = language.say_count, {"points": points}
    if measure == "share":
        return say_count("the smallest is {points}", "the smallest are {points}", count, **slots)
    return say_count("the lowest is {points}", "the lowest are {points}", count, **slots)


def _tied(rows: Rows, speaker: Speaker, most: int) -> tuple[int, str]:
    """How many values are told, and the words for them."""
    one_value = rows[0].value == rows[-1].value
    if len(rows) > (most if one_value and not speaker.with_series else MAX_NAMED):
        count = speaker.language.spelled(len(rows))
        level = speaker.language.say(
            "{level} in {count} cases", level=speaker.level(rows), count=count
        )
        return 1, level
    every_series = len(rows) == len({row.series for row in speaker.chart.rows}) > 1
    if every_series and one_value and len(unique(map(speaker.name, rows))) == 1:
        return 1, speaker.placed(speaker.level(rows), rows[0])
    named = len(unique(map(speaker.name, rows))) == len(rows)
    if len(rows) > 1 and one_value and named and not speaker.with_series:
        return 1, speaker.placed(speaker.level(rows), *rows)
    points = unique(speaker.points(rows))
    return len(points), speaker.language.listed(points)


def _all(language: Language, measure: Measure, count: int, points: str) -> str:
    say_count = language.say_count
    if measure == "total":
        return say_count("the total is {points}", "the totals are {points}", count, points=points)
    if measure == "median":
        return say_count("the median is {points}", "the medians are {points}", count, points=points)
    if measure == "share":
        return say_count("the share is {points}", "the shares are {points}", count, points=points)
    return say_count("the value is {points}", "the values are {points}", count, points=points)


def highest_of(language: Language, measure: Measure, count: int, points: str) -> str:
    say_count, slots = language.say_count, {"points": points}
    if measure == "total":
        return say_count(
            "the highest total is {points}", "the highest totals are {points}", count, **slots
        )
    if measure == "median":
        return say_count(
            "the highest median is {points}", "the highest medians are {points}", count, **slots
        )
    if measure == "share":
        return say_count(
            "the largest share is {points}", "the largest shares are {points}", count, **slots
        )
    return say_count(
        "the highest value is {points}", "the highest values are {points}", count, **slots
    )


def _lead(finding: Lead, language: Language) -> str:
    if finding.wins == finding.categories:
        return language.say(
            "values are highest for {series} in every category", series=finding.series
        )
    wins = language.spelled(finding.wins)
    return language.say(
        "values are highest for {series} in {wins} of the {count} categories",
        series=finding.series,
        wins=language.say("at least {count}", count=wins) if finding.perhaps_more else wins,
        count=language.spelled(finding.categories),
    )
