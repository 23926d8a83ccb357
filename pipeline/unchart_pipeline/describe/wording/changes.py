"""Sentences on how values change along an axis."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from unchart_pipeline.describe.findings.claims import (
    MAX_NAMED,
    Change,
    CommonHeading,
    Course,
    Courses,
    Crossing,
    Foremost,
    Heading,
    Journey,
    LargestChange,
    Leap,
    Meetings,
    Pace,
    Paced,
    Pause,
    Peaks,
    Shift,
    Stop,
)
from unchart_pipeline.describe.wording.speaker import Speaker
from unchart_pipeline.describe.words import unique
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Row

COVERS = 0.75  # of the time that several series span together, for one to be told with them
ONE_PEAK = 0.06  # of the axis; equal tops so near each other are seen as one


def change(finding: Change, speaker: Speaker) -> list[str]:
    say, alone = speaker.language.say, replace(speaker, with_series=False)
    match finding:
        case Course():
            return _course(finding, alone)
        case Paced(course, pace):
            texts = _course(course, alone)[:-1]  # the briefest lacks its places, which matter more
            return [_paced(text, pace, speaker.language) for text in texts]
        case Leap(course, before, after):
            place = replace(alone, terse=True).between(before, after)
            texts = _course(course, alone)
            return [say("{course}, mostly {place}", course=text, place=place) for text in texts]
        case Journey():
            return _journey(finding, alone)
        case Pause():
            return [_pause(finding, alone)]
        case Courses():
            return _courses(finding, alone)
        case Peaks(rows):
            terse = replace(alone, terse=True)
            places = [f"{(terse if i else alone).at(r)} ({r.series})" for i, r in enumerate(rows)]
            return [say("the peaks are {places}", places=speaker.language.listed(places))]
        case CommonHeading(rising):
            if rising:
                return [say("every series ends higher than it starts")]
            return [say("every series ends lower than it starts")]
        case LargestChange(first, last):
            slots = {"series": speaker.set_off(first.series or ""), **speaker.ends(first, last)}
            text = say("the largest change is for {series}, from {start} to {end}", **slots)
            return [speaker.joined(text, speaker.over(first, last))]
        case Foremost(first, _, False):
            series = speaker.set_off(first.series or "")
            return [say("values are highest for {series} throughout", series=series)]
        case Foremost(first, last):
            slots = {"series": speaker.set_off(first.series or ""), **_points(first, last, alone)}
            return [
                say(
                    "values are highest for {series} throughout, going from {start} to {end}",
                    **slots,
                )
            ]
        case Crossing(names, before, after):
            place = speaker.between(before, after)
            if len({row.series for row in speaker.chart.rows}) == 2:
                return [say("the lines cross {place}", place=place)]
            listed = speaker.language.listed(names)
            return [say("the lines for {names} cross {place}", names=listed, place=place)]
        case Meetings():
            # "At a value of 30 at 20" would leave unsaid what the 20 is.
            ways = (False,) if speaker.terse else (True, False)
            return [_meetings(finding, alone, placed=placed) for placed in ways]
        case Shift(names):
            listed = speaker.language.listed(names)
            return [say("from left to right, the lines are {names}", names=listed)]


def _meetings(finding: Meetings, speaker: Speaker, *, placed: bool) -> str:
    """`the lines cross at a value of about $15 where Quantity is about 30`"""
    language, say, crossings = speaker.language, speaker.language.say, finding.crossings
    rows = [crossing.point or crossing.before for crossing in crossings]
    points = [speaker.point(row) if placed else speaker.value(row) for row in rows]
    place = say("at a value of {point}", point=points[0])
    if len({row.series for row in speaker.chart.rows}) == 2 and not finding.named:
        return say("the lines cross {place}", place=place)
    names = [language.listed(crossing.names) for crossing in crossings]
    text = say("the lines for {names} cross {place}", names=names[0], place=place)
    for pair, point in zip(names[1:], points[1:], strict=True):
        text = say("{crossing}, and {names} at {point}", crossing=text, names=pair, point=point)
    return text


def shape_of(finding: Course | Journey | Pause, language: Language) -> str | None:
    """With no values, for one of several panels."""
    if isinstance(finding, Journey):
        if len(finding.stops) > 1:
            return language.say("values fluctuate")
        if finding.stops[0].sign > 0:
            return language.say("values rise, then fall")
        return language.say("values fall, then rise")
    if isinstance(finding, Course) and finding.heading == "level":
        return language.say("values stay level")
    if isinstance(finding, Course) and finding.heading in ("upright", "fluctuate"):
        return language.say("values fluctuate") if finding.heading == "fluctuate" else None
    rising = finding.last.value > finding.first.value
    return language.say("values rise") if rising else language.say("values fall")


def _course(course: Course, speaker: Speaker) -> list[str]:
    language, first, last = speaker.language, course.first, course.last
    over = speaker.over(first, last)
    if course.heading == "level":
        level = _level(course, speaker)
        return [speaker.joined(language.say("values stay at {level}", level=level), over)]
    if course.heading == "upright":
        return [language.say("the line is vertical {place}", place=speaker.at(first))]
    extent = speaker.ends(course.low, course.high)
    waving = language.say("values fluctuate between {start} and {end}", **extent)
    if course.heading == "fluctuate" and _is_wave(course):
        return [speaker.joined(waving, over), waving]
    brief = _heading(language, course.heading, speaker.ends(first, last))
    full = speaker.joined(brief, over)
    if speaker.places.scale != "numbers":
        full = _heading(language, course.heading, _points(first, last, speaker))
    if not course.stops and speaker.places.scale == "numbers" and speaker.terse:
        ends = speaker.ends(first, last)
        ends["end"] = replace(speaker, terse=False).placed(ends["end"], last)
        return [full, _heading(language, course.heading, ends), brief]
    if not course.stops:
        return [full, brief]
    stops = language.listed([_stop(stop, speaker) for stop in course.stops])
    top = _stop(max(course.stops, key=lambda stop: stop.sign), speaker)
    pairs = (full, stops), (full, top), (brief, stops), (brief, top)
    told = [language.say("{course}, with {stops}", course=c, stops=s) for c, s in pairs]
    if course.heading == "fluctuate":
        return [*told, waving]
    if speaker.places.in_time:  # its years come before its peak
        return [*told[:2], full, *told[2:], brief]
    return [*told, full, brief]


def _paced(course: str, pace: Pace, language: Language) -> str:
    if pace == "straight":
        return language.say("{course}, in a straight line", course=course)
    if pace == "slowing":
        return language.say("{course}, quickly at first and then more slowly", course=course)
    return language.say("{course}, slowly at first and then faster", course=course)


def _is_wave(course: Course) -> bool:
    """Whether it comes back to its extremes so often that where they are says nothing."""
    return any(len(stop.tied) > MAX_NAMED and not stop.side_by_side for stop in course.stops)


def _heading(language: Language, heading: Heading, ends: dict[str, str]) -> str:
    if heading == "rise":
        return language.say("values rise from {start} to {end}", **ends)
    if heading == "fall":
        return language.say("values fall from {start} to {end}", **ends)
    if heading == "rise_unevenly":
        return language.say("values rise unevenly from {start} to {end}", **ends)
    if heading == "fall_unevenly":
        return language.say("values fall unevenly from {start} to {end}", **ends)
    return language.say("values fluctuate, going from {start} to {end}", **ends)


def _points(first: Row, last: Row, speaker: Speaker) -> dict[str, str]:
    return {"start": speaker.point(first), "end": speaker.point(last)}


def _stop(stop: Stop, speaker: Speaker) -> str:
    if stop.sign > 0:
        return speaker.language.say("a peak of {point}", point=_stop_point(stop, speaker))
    return speaker.language.say("a low of {point}", point=_stop_point(stop, speaker))


def _stop_point(stop: Stop, speaker: Speaker) -> str:
    value, names = speaker.value(stop.extreme), unique(map(speaker.name, stop.tied))
    stretch = len(names) > MAX_NAMED or (len(names) > 1 and not speaker.places.labelled)
    if stop.side_by_side and stretch:
        return speaker.joined(value, speaker.between(stop.tied[0], stop.tied[-1]))
    if len(names) > MAX_NAMED:
        return speaker.language.say("{value} at several points", value=value)
    xs = [row.x or 0 for row in stop.tied]
    if not speaker.places.labelled and max(xs) - min(xs) <= ONE_PEAK * speaker.places.extent:
        return speaker.placed(value, stop.extreme)
    return speaker.placed(value, *stop.tied)


def _journey(journey: Journey, speaker: Speaker) -> list[str]:
    """`values rise from 3 in 1990 to a peak of 9 in 2005, then fall to 4 in 2020`"""
    language, (first, last, stops) = speaker.language, journey
    numbered = speaker.places.scale == "numbers"
    # After "as Age goes from 20 to 80", a plain "at 40" is enough.
    placed = [_stop_point(stop, replace(speaker, terse=numbered)) for stop in stops]
    bare = {"start": speaker.value(first), "end": speaker.value(last)}
    full = _by_way_of(language, stops, _points(first, last, speaker), placed)
    brief = _by_way_of(language, stops, bare, placed)
    briefest = _by_way_of(language, stops, bare, [speaker.value(stop.extreme) for stop in stops])
    if numbered:
        over = speaker.over(first, last)
        return [speaker.after(over, brief), speaker.after(over, briefest), brief]
    return [full, brief, briefest]


def _by_way_of(
    language: Language, stops: Sequence[Stop], ends: dict[str, str], points: Sequence[str]
) -> str:
    say, signs = language.say, [stop.sign for stop in stops]
    slots = ends | {"peak" if s > 0 else "low": p for s, p in zip(signs, points, strict=True)}
    if signs == [1]:
        return say("values rise from {start} to a peak of {peak}, then fall to {end}", **slots)
    if signs == [-1]:
        return say("values fall from {start} to a low of {low}, then rise to {end}", **slots)
    if signs == [1, -1]:
        return say("values rise from {start} to {peak}, fall to {low}, then rise to {end}", **slots)
    return say("values fall from {start} to {low}, rise to {peak}, then fall to {end}", **slots)


def _pause(pause: Pause, speaker: Speaker) -> str:
    say, (first, corner, last, at_start) = speaker.language.say, pause
    rising = last.value > first.value
    if at_start:
        level = speaker.joined(speaker.value(first), speaker.between(first, corner))
        slots = {"level": level, "end": replace(speaker, terse=True).point(last)}
        if rising:
            text = say("values stay at {level}, then rise to {end}", **slots)
        else:
            text = say("values stay at {level}, then fall to {end}", **slots)
        rest = max(row.x or 0 for row in speaker.chart.rows) - (last.x or 0)
        stays = rest > (1 - COVERS) * speaker.places.extent
        return say("{course}, and stay there", course=text) if stays else text
    slots = {**speaker.ends(first, last), "place": speaker.between(corner, last)}
    if rising:
        return say("values rise from {start} to {end}, then stay level {place}", **slots)
    return say("values fall from {start} to {end}, then stay level {place}", **slots)


def _courses(finding: Courses, speaker: Speaker) -> list[str]:
    """`between 1990 and 2020, values rise from 3 to 9 for Men and fall from 8 to 2 for Women`"""
    language = speaker.language
    by_verb: dict[str, dict[str, Course]] = {}
    for name, course in finding.by_series.items():
        verb = course.heading.partition("_")[0]
        if turn := _turn(course):
            verb = name if finding.with_values else f"turn {turn.sign}"
        by_verb.setdefault(verb, {})[speaker.set_off(name)] = course
    staggered = speaker.places.in_time and _are_staggered(finding.by_series.values())
    if staggered:  # one span for all would claim years that some of them lack
        groups = [
            speaker.joined(
                _clauses({name: own}, speaker, finding.with_values),
                speaker.over(own.first, own.last),
            )
            for alike in by_verb.values()
            for name, own in alike.items()
        ]
    else:
        groups = [_clauses(alike, speaker, finding.with_values) for alike in by_verb.values()]
    clauses = language.listed(groups, apart=len(groups) < len(finding.by_series))
    long = len(finding.by_series) > 2 or any(map(_turn, finding.by_series.values()))
    if len(groups) == 2 and long and ";" not in "".join(groups):
        clauses = language.say("{one}, and {other}", one=groups[0], other=groups[1])
    # Translators: the clauses are those that begin with a verb, such as "rise for {series}".
    text = language.say("values {clauses}", clauses=clauses)
    if staggered:
        return [text]
    ends = speaker.places.ordered(
        row for c in finding.by_series.values() for row in (c.first, c.last)
    )
    in_time = speaker.places.in_time
    place = speaker.over(ends[0], ends[-1]) if finding.together or in_time else ""
    if in_time or (
        speaker.places.labelled and not speaker.axis
    ):  # nothing else would tell what they run over
        return [speaker.after(place, text)]
    return [speaker.after(place, text), text] if finding.with_values else [text]


def _are_staggered(courses: Iterable[Course]) -> bool:
    spans = [(own.first.x or 0, own.last.x or 0) for own in courses]
    whole = max(map(max, spans)) - min(map(min, spans))
    return any(abs(last - first) < COVERS * whole for first, last in spans)


def _clauses(alike: dict[str, Course], speaker: Speaker, with_values: bool) -> str:
    """For series that share a verb."""
    say, listed, first = speaker.language.say, speaker.language.listed, next(iter(alike.values()))
    series = listed(list(alike))
    if not with_values and (turn := _turn(first)):
        if turn.sign > 0:
            return say("rise, then fall for {series}", series=series)
        return say("fall, then rise for {series}", series=series)
    if not with_values and first.heading.startswith("rise"):
        return say("rise for {series}", series=series)
    if not with_values and first.heading.startswith("fall"):
        return say("fall for {series}", series=series)
    return listed([_clause(c, name, speaker, again=c is not first) for name, c in alike.items()])


def _clause(course: Course, series: str, speaker: Speaker, *, again: bool) -> str:
    """`again` after a clause with the same verb, which is then not repeated."""
    say, rising = speaker.language.say, course.heading.startswith("rise")
    if course.heading == "level":
        return say("stay at {level} for {series}", level=_level(course, speaker), series=series)
    if course.heading == "upright":
        place = replace(speaker, terse=True).at(course.first)
        return say("form a vertical line {place} for {series}", place=place, series=series)
    if turn := _turn(course):
        slots = {"series": series, **speaker.ends(turn.extreme, course.last)}
        if turn.sign > 0:
            return say("rise to {start}, then fall to {end} for {series}", **slots)
        return say("fall to {start}, then rise to {end} for {series}", **slots)
    if course.heading == "fluctuate":
        ends = speaker.ends(course.low, course.high)
        if speaker.places.in_time and not (speaker.terse or _is_wave(course)):
            ends = _points(course.low, course.high, replace(speaker, with_series=False))
        if again:
            return say("between {start} and {end} for {series}", series=series, **ends)
        return say("vary between {start} and {end} for {series}", series=series, **ends)
    slots = {"series": series, **speaker.ends(course.first, course.last)}
    if again:
        return say("from {start} to {end} for {series}", **slots)
    if rising:
        return say("rise from {start} to {end} for {series}", **slots)
    return say("fall from {start} to {end} for {series}", **slots)


def _turn(course: Course) -> Stop | None:
    return course.stops[0] if course.turns_once else None


def _level(course: Course, speaker: Speaker) -> str:
    """Its values differ by no more than their uncertainty, so one stands for all."""
    return speaker.value(course.first)
