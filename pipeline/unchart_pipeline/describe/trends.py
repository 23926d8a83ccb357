"""Lines, areas, and bars over time: the course of each series, and how the series compare."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from unchart_pipeline.describe.compare import (
    Sign,
    bounds,
    by_position,
    by_series,
    direction,
    extremes,
    total,
    turning_points,
)
from unchart_pipeline.describe.crossings import crossings
from unchart_pipeline.describe.places import Places
from unchart_pipeline.describe.quantities import span, value_of
from unchart_pipeline.describe.ranking import MAX_NAMED, leader, ranking
from unchart_pipeline.describe.words import Wordings, listed, sentences, spelled, unique
from unchart_pipeline.result import Chart, Row

MIN_PROMINENCE = 0.05  # of the range; an extreme no further than this past an end is not news
MIN_NET_CHANGE = 0.4  # of the range; a series that turns and ends nearer its start has no trend
LEVEL_STRETCH = 0.3  # of a series' length; a shorter pause is not worth telling


def findings(chart: Chart) -> list[Wordings]:
    places = Places.of(chart)
    series = {name: places.ordered(rows) for name, rows in by_series(chart.rows).items()}
    if len(series) == 1:
        [(name, rows)] = series.items()
        return [course(rows, places, _subject(name))]
    courses = [course(rows, places, _subject(name)) for name, rows in series.items()]
    if chart.stacked:
        return [*_totals(chart, places), *largest_part(chart.rows, "throughout"), *courses]
    met = crossings(series, places) if chart.kind != "bar" else []
    summary = [*_directions(series), *met[:1], *_standing(series, places)]
    return [*summary, *courses, *met[1:]]


def course(rows: Sequence[Row], places: Places, subject: str) -> Wordings:
    """The start, the end and the extremes between. `subject` is plural, such as `values`."""
    if len(rows) == 1:
        return sentences(f"{subject} stand at {value_of(rows[0])}{places.at(rows[0])}")
    first, last = rows[0], rows[-1]
    low, high = bounds(rows)
    if places.continuous and first.x == last.x:
        return sentences(f"{subject} run from {span(low, high)}, all{places.at(first)}")
    if not direction(low, high):
        level = f"at {value_of(low)}" if low.value == high.value else f"at {span(low, high)}"
        return sentences(
            f"{subject} stay {level}{places.between(first, last)}", f"{subject} stay {level}"
        )

    stops = _stops(rows)
    turns = turning_points(rows)
    simple = len(turns) <= len(stops) and all(_side_by_side(tied, rows) for _, tied in stops)
    if stops and simple:
        return _by_way_of(stops, rows, places, subject)
    if not turns and (held := _held(rows, places, subject)):
        return held
    net_change = abs(last.value - first.value) / (high.value - low.value)
    steady = all(direction(a, b) != -direction(first, last) for a, b in pairwise(rows))
    verb = {
        1: "rise" if steady else "rise unevenly" if turns else "rise overall",
        -1: "fall" if steady else "fall unevenly" if turns else "fall overall",
        0: "fluctuate, going" if turns else "go",
    }[direction(first, last) if not turns or net_change >= MIN_NET_CHANGE else 0]
    ends = f"{subject} {verb} {_from_to(first, last, places)}"
    brief = f"{subject} {verb} from {span(first, last)}"
    if not stops:
        return sentences(ends, brief)
    notes = [_extreme(sign, tied, rows, places) for sign, tied in stops]
    bare = [f"a {'peak' if sign > 0 else 'low'} of {value_of(tied[0])}" for sign, tied in stops]
    return sentences(
        f"{ends}, with {listed(notes)}",
        f"{brief}, with {listed(notes)}",
        f"{brief}, with {listed(bare)}",
        f"{subject} vary between {span(low, high, 'and')}",
    )


def largest_part(rows: Sequence[Row], everywhere: str) -> list[Wordings]:
    """The series that is the largest part of every stack, if one is."""
    stacks = by_position(rows)
    if any(row.value < 0 for row in rows) or all(len(stack) == 1 for stack in stacks):
        return []
    if rows[0].x is not None and len({len(stack) for stack in stacks}) > 1:
        return []  # areas with corners at different places: an absent row is not a zero
    names = {top.series if (top := leader(stack)) else None for stack in stacks}
    if len(names) > 1 or None in names:
        return []
    return [sentences(f"the largest part {everywhere} is {names.pop()}")]


def _subject(series: str | None) -> str:
    return f"values for {series}" if series else "values"


def _stops(rows: Sequence[Row]) -> list[tuple[Sign, list[Row]]]:
    """The peak and the low, in order, where they stand clear of both ends; each with its ties."""
    low, high = bounds(rows)
    least = MIN_PROMINENCE * (high.value - low.value)
    candidates: tuple[tuple[Sign, Row], ...] = ((1, high), (-1, low))
    stops = [
        (sign, extremes(rows, sign))
        for sign, row in candidates
        if all(
            direction(end, row) == sign and abs(row.value - end.value) > least
            for end in (rows[0], rows[-1])
        )
    ]
    return sorted(stops, key=lambda stop: _indices(stop[1], rows)[0])


def _indices(some: Sequence[Row], rows: Sequence[Row]) -> list[int]:
    wanted = set(map(id, some))
    return [index for index, row in enumerate(rows) if id(row) in wanted]


def _side_by_side(tied: Sequence[Row], rows: Sequence[Row]) -> bool:
    indices = _indices(tied, rows)
    return indices[-1] - indices[0] < len(indices)


def _extreme(sign: Sign, tied: Sequence[Row], rows: Sequence[Row], places: Places) -> str:
    text = f"a {'peak' if sign > 0 else 'low'} of {value_of(tied[0])}"
    in_order = [rows[index] for index in _indices(tied, rows)]
    if len(tied) > 1 and _side_by_side(tied, rows) and (places.continuous or len(tied) > MAX_NAMED):
        return text + places.between(in_order[0], in_order[-1])
    if len(unique(map(places.name, tied))) > MAX_NAMED:
        return f"{text} at several points"
    return text + places.at(*in_order)


def _by_way_of(
    stops: Sequence[tuple[Sign, list[Row]]], rows: Sequence[Row], places: Places, subject: str
) -> Wordings:
    """`Values rise from 3 in 1990 to a peak of 9 in 2005, then fall to 4 in 2020.`"""
    verbs = {1: "rise", -1: "fall"}

    def told(ends_placed: bool, stops_placed: bool) -> str:
        start, end = (
            value_of(row) + (places.at(row) if ends_placed else "") for row in (rows[0], rows[-1])
        )
        text = f"{subject} {verbs[stops[0][0]]} from {start}"
        for index, (sign, tied) in enumerate(stops):
            stop = _extreme(sign, tied, rows, places) if stops_placed else value_of(tied[0])
            text += f", {verbs[sign]} to {stop}" if index else f" to {stop}"
        return f"{text}, then {verbs[-stops[-1][0]]} to {end}"

    briefer = told(False, True), told(False, False)
    # `where Age is near 40` three times over is too much to listen to.
    return (
        sentences(*briefer) if places.scale == "numbers" else sentences(told(True, True), *briefer)
    )


def _held(rows: Sequence[Row], places: Places, subject: str) -> Wordings:
    """`Values stay at 3 from 1990 to 2005, then rise to 9 in 2020`, or the other way round."""
    first, last = rows[0], rows[-1]
    if first.x is None or last.x is None or not direction(first, last):
        return ()
    verb, length = "rise" if direction(first, last) > 0 else "fall", abs(last.x - first.x)
    until = list(takewhile(lambda row: not direction(first, row), rows))[-1]
    since = list(takewhile(lambda row: not direction(row, last), rows[::-1]))[-1]
    if abs((until.x or 0) - first.x) > LEVEL_STRETCH * length:
        start, end = f"{subject} stay at {value_of(first)}", f"then {verb} to {value_of(last)}"
        return sentences(
            f"{start}{places.between(first, until)}, {end}{places.at(last)}", f"{start}, {end}"
        )
    if abs(last.x - (since.x or 0)) > LEVEL_STRETCH * length:
        change = f"{subject} {verb} from {span(first, last)}"
        return sentences(
            f"{change}, then stay level{places.between(since, last)}", f"{change}, then stay level"
        )
    return ()


def _from_to(first: Row, last: Row, places: Places) -> str:
    if places.scale == "numbers":
        xs = f"about {places.name(first)} to {places.name(last)}"
        return f"from {span(first, last)} as {places.title or 'x'} goes from {xs}"
    return f"from {value_of(first)}{places.at(first)} to {value_of(last)}{places.at(last)}"


def _totals(chart: Chart, places: Places) -> list[Wordings]:
    stacks = by_position(places.ordered(chart.rows))
    parts = len(by_series(chart.rows))
    incomplete = chart.kind != "bar" and any(len(stack) != parts for stack in stacks)
    if incomplete or any(row.value < 0 for row in chart.rows) or are_shares(stacks):
        return []
    return [course([total(stack) for stack in stacks], places, "totals")]


def are_shares(stacks: Sequence[Sequence[Row]]) -> bool:
    """Whether every stack adds up to 100, give or take half a point of rounding in each part."""
    return all(
        abs(total(stack).value - 100) <= total(stack).uncertainty + len(stack) / 2
        for stack in stacks
    )


def _directions(series: dict[str | None, list[Row]]) -> list[Wordings]:
    """Which series end higher than they start, and which lower."""
    heading = {
        name: direction(rows[0], rows[-1])
        for name, rows in series.items()
        if name and len(rows) > 1 and (rows[0].x is None or rows[0].x != rows[-1].x)
    }
    if len(heading) < len(series):
        return []
    if any(turning_points(rows) for rows in series.values()):
        lead, verbs = "from start to end, values", {1: "rise", -1: "fall", 0: "are level"}
    else:
        lead, verbs = "values", {1: "rise", -1: "fall", 0: "stay level"}
    groups = {
        verb: names
        for sign, verb in verbs.items()
        if (names := [name for name in heading if heading[name] == sign])
    }
    named = "; ".join(f"{verb} for {listed(names)}" for verb, names in groups.items())
    if len(groups) == len(series) == 2:
        named = " and ".join(f"{verb} for {listed(names)}" for verb, names in groups.items())
    tally = listed([f"{verb} for {spelled(len(names))}" for verb, names in groups.items()])
    if len(groups) == 1:
        every = "both" if len(series) == 2 else f"all {spelled(len(series))}"
        return [sentences(f"{lead} {named}", f"{lead} {next(iter(groups))} for {every} series")]
    return [sentences(f"{lead} {named}", f"{lead} {tally} of the {spelled(len(series))} series")]


def _standing(series: dict[str | None, list[Row]], places: Places) -> list[Wordings]:
    """How the series rank where they end, if they all end together."""
    ends = [rows[-1] for rows in series.values()]
    if len({places.name(row) for row in ends}) > 1 or not places.at(ends[0]):
        return []
    named = [replace(row, label=row.series, series=None, group=None) for row in ends]
    lead = places.at(ends[0]).strip()
    wordings = ranking(named, Places("categories", "the series"))
    return [sentences(*(f"{lead}, {text[0].lower()}{text[1:]}" for text in wordings))]
