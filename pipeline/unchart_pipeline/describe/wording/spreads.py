"""Sentences on how values are spread: histograms, boxes and clouds of points."""

from unchart_pipeline.describe.findings.claims import (
    Averages,
    BinRange,
    Cloud,
    Halves,
    LargestBubble,
    Quartiles,
    Relation,
    Shape,
    Spread,
    Tallest,
    WidestBox,
)
from unchart_pipeline.describe.wording.speaker import Speaker
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Row


def spread(finding: Spread, speaker: Speaker) -> list[str]:
    language = speaker.language
    say, piled = language.say, speaker.chart.kind == "scatter"
    match finding:
        case Tallest(bins, span):
            names = language.listed([speaker.name(row) for row in ([span] if span else bins)])
            if not names:
                return [say("the tallest bar reaches {level}", level=speaker.level(bins))]
            if piled:
                slots = {"places": names, "level": speaker.level(bins)}
                return [say("the highest count is {level}, at {places}", **slots)]
            return [
                language.say_count(
                    "the tallest bar, for {bins}, reaches {level}",
                    "the tallest bars, for {bins}, reach {level}",
                    len(bins),
                    bins=names,
                    level=speaker.level(bins),
                )
            ]
        case Shape():
            return [_shape(finding, language)]
        case BinRange(start, end) if piled:
            ends = {"start": speaker.edge(start), "end": speaker.edge(end)}
            return [say("the dots run from {start} to {end}", **ends)]
        case BinRange(start, end):
            return [
                say(
                    "the bars run from {start} to {end}",
                    start=speaker.edge(start),
                    end=speaker.edge(end),
                )
            ]
        case Quartiles(row):
            median = language.say_count(
                "the median is {points}", "the medians are {points}", 1, points=speaker.point(row)
            )
            parts = [median, *box_parts(row, speaker)]
            return [language.listed(parts[:kept]) for kept in (3, 2, 1)]
        case Halves(rows):
            spans = [
                speaker.belonging(
                    say(
                        "from {start} to {end}", **speaker.part_ends(row, row.q1 or 0, row.q3 or 0)
                    ),
                    [name] if (name := _box_name(row, speaker)) else [],
                )
                for row in rows
            ]
            return [say("the middle halves run {spans}", spans=language.listed(spans))]
        case WidestBox(row):
            ends = speaker.part_ends(row, row.q1 or 0, row.q3 or 0)
            name = _box_name(row, speaker)
            return [
                say("the widest box, for {name}, runs from {start} to {end}", name=name, **ends)
            ]
        case Relation():
            return [_relation(finding, language)]
        case Cloud(first, last, low, high):
            text = say("values lie between {start} and {end}", **speaker.ends(low, high))
            if low.value == high.value:
                text = say("values stay at {level}", level=speaker.level([low, high]))
            return [speaker.joined(text, speaker.over(first, last))]
        case Averages(highest, lowest):
            slots = {"highest": speaker.set_off(highest), "lowest": speaker.set_off(lowest)}
            return [
                say("on average, values are highest for {highest} and lowest for {lowest}", **slots)
            ]
        case LargestBubble(row):
            point = f"{speaker.point(row)} ({row.label})" if row.label else speaker.point(row)
            return [say("the largest bubble has a value of {point}", point=point)]


def _box_name(row: Row, speaker: Speaker) -> str:
    name = speaker.name(row)
    if row.series and (speaker.with_series or not name):
        return f"{name} ({row.series})" if name else row.series
    return name


def box_parts(row: Row, speaker: Speaker) -> list[str]:
    say, parts = speaker.language.say, []
    if row.q1 is not None and row.q3 is not None:
        ends = speaker.part_ends(row, row.q1, row.q3)
        parts.append(say("the middle half runs from {start} to {end}", **ends))
    if row.min is not None and row.max is not None:
        ends = speaker.part_ends(row, row.min, row.max)
        parts.append(say("the whiskers run from {start} to {end}", **ends))
    return parts


def _shape(shape: Shape, language: Language) -> str:
    return {
        "uniform": language.say("the distribution is roughly uniform"),
        "peaks": language.say("the distribution has more than one peak"),
        "right": language.say("the distribution is skewed to the right"),
        "left": language.say("the distribution is skewed to the left"),
        "symmetric": language.say("the distribution is roughly symmetric"),
    }[shape.name]


def _relation(relation: Relation, language: Language) -> str:
    say = language.say
    if relation.name == "positive":
        return {
            "strong": say("the points show a strong positive correlation"),
            None: say("the points show a positive correlation"),
            "weak": say("the points show a weak positive correlation"),
        }[relation.strength]
    if relation.name == "negative":
        return {
            "strong": say("the points show a strong negative correlation"),
            None: say("the points show a negative correlation"),
            "weak": say("the points show a weak negative correlation"),
        }[relation.strength]
    return {
        "none": say("the points show no clear upward or downward trend"),
        "arch": say("the points follow a curve that rises, then falls"),
        "curving_up": say("the points rise along a curve"),
        "curving_down": say("the points fall along a curve"),
        "bowl": say("the points follow a curve that falls, then rises"),
    }[relation.name]
