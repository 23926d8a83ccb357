"""Lines, areas, and bars over time: the course of each series, and how the series compare."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, pairwise, takewhile

import numpy as np

from unchart_pipeline.describe.findings.claims import (
    MAX_NAMED,
    AtPlace,
    Both,
    Cloud,
    CommonHeading,
    Course,
    Courses,
    Either,
    Finding,
    Foremost,
    Heading,
    Journey,
    LargestChange,
    Leap,
    Meetings,
    OfSeries,
    OfTotals,
    Over,
    Paced,
    Pause,
    Peaks,
    Ranking,
    Shift,
    Stop,
)
from unchart_pipeline.describe.findings.compare import (
    Sign,
    bounds,
    by_position,
    by_series,
    direction,
    extremes,
    have_totals,
    leader,
    middle_of,
    total,
    turning_points,
)
from unchart_pipeline.describe.findings.crossings import crossings
from unchart_pipeline.describe.findings.ranking import MAX_TOLD, averages, largest_part, ranking
from unchart_pipeline.describe.places import SAME_PLACE, Places
from unchart_pipeline.describe.unnamed import is_named
from unchart_pipeline.result import Chart, Row

MIN_PROMINENCE = 0.05  # of the range; an extreme no further than this past an end is not news
MIN_NET_CHANGE = 0.4  # of the range; a series that turns and ends nearer its start has no trend
MIN_TREND = 0.25  # correlation with the axis; under it, an odd first or last point made the change
MIN_ONE_TURN = 0.25  # of the range; in a summary of several series, a smaller turn is left out
LEVEL_STRETCH = 0.3  # of a series' length; a shorter pause is not worth telling
MIN_SWING = 0.6  # of the range; a series that swings so far back and forth has no trend
MAX_OFF_LINE = 0.015  # of the whole change; a line that strays no further looks straight
MIN_BEND = 0.47  # of the whole change, made in the first or the last third of the axis
TAIL = 0.1  # of the axis; a line that levels off over this last part does not end faster
MAX_STEP = 0.3  # of the axis, between two points of a line whose pace is told
LEAP_MARGIN = 0.1  # of the whole change, made before a leap; twice as much may follow it
MAX_LEAP = 0.2  # of the axis
MAX_OVERHANG = 0.03  # of the axis, by which other lines may outlast one that leads throughout
MAX_MEETINGS = 2
MAX_PAIRS = 3  # of curves that belong together
MAX_COURSES = 4  # of more series, a listener keeps only those that stand out
MOVING = ("rise", "fall")
INDEX = re.compile(r"(?<![\d.,])[\d₀-₉]$")

Series = dict[str | None, list[Row]]


def findings(chart: Chart) -> list[Finding]:
    places = Places.of(chart)
    series = {name: places.ordered(rows) for name, rows in by_series(chart.rows).items()}
    if any(_doubles_back(rows, places) for rows in series.values()):
        ordered = places.ordered(chart.rows)
        return [
            Cloud(ordered[0], ordered[-1], *bounds(ordered))
            if places.continuous
            else ranking(ordered)
        ]
    if len(series) == 1:
        return [_paced(story(places.ordered(chart.rows), places), chart, places)]
    stacks = by_position(places.ordered(chart.rows))
    complete = chart.kind == "bar" or all(len(stack) == len(series) for stack in stacks)
    if chart.stacked and complete and have_totals(stacks):
        totals = [total(stack) for stack in stacks]
        if direction(*bounds(totals)):  # else it is a chart of the parts of one whole
            return [
                OfTotals(story(totals, places)),
                *(largest_part(chart.rows) or _standing(series, places)),
            ]
    each = {name: course(rows, places) for name, rows in series.items() if name and len(rows) > 1}
    low, high = bounds(chart.rows)
    for name, own in each.items():  # a turn that is slight beside the other series is none
        slight = own.high.value - own.low.value < MIN_ONE_TURN * (high.value - low.value)
        if slight and places.in_time:
            each[name] = own._replace(turns_once=False)
    standing, many = _standing(series, places), len(series) > MAX_COURSES
    foremost = _foremost(series, places)
    if len(each) < len(series) or (many and (standing or places.in_time)):
        if foremost:
            peak = _peak(series, places) if isinstance(foremost[0], Foremost) else []
            return [*foremost, *peak, *_common_heading(series)]
        main = standing[0] if standing else ranking(chart.rows)
        changes = [*largest_change(series), *_common_heading(series)]
        main = Either([Both(main, changes[0]), main]) if changes else main
        return [main, *changes[1:], *(_peak(series, places) if standing else [])]
    first = next(iter(each.values()))
    pairs = [pair for c in each.values() for pair in ((c.first, first.first), (c.last, first.last))]
    together = all(places.same(*pair) for pair in pairs)
    if first.heading in ("rise", "fall") and not any(direction(*pair) for pair in pairs):
        if together:  # they differ only on the way
            alike = OfSeries(None, first)
            return [Both(alike, mean) for mean in _averages(series, places)] or [alike]
        if places.scale == "numbers" and (shift := _shift(each, places)):
            return [Both(Courses(each, together, with_values=False), shift)]
    headings = Courses(each, together, with_values=False)
    if not places.in_time:  # a drawn curve's turn is meant, however slight
        turned = {
            name: own._replace(turns_once=len(own.stops) == 1 and own.heading != "fluctuate")
            for name, own in each.items()
            if not own.turns_once
        }
        headings = headings._replace(by_series=each | turned)
    if not places.in_time and (peaks := _peaks(series, places)):
        return [Either([peaks, headings]), *_peak(series, places)]
    met = crossings(series, places) if chart.kind == "line" else []
    # Supply and demand, say, are drawn for the sake of the points where they meet.
    paired = [c for c in met if _belong_together(*c.names)]
    told = paired if len(met) > MAX_MEETINGS and len(paired) > 1 else met
    pairs_met = {crossing.names for crossing in told if crossing.point}
    opposed = len(series) == 2 or len({course.heading for course in each.values()}) > 1
    steady = all(course.heading != "fluctuate" for course in each.values())
    if opposed and steady and 0 < len(told) == len(pairs_met) <= MAX_PAIRS:
        return [Either([Both(headings, Meetings(told)), Meetings(told, named=True), headings])]
    if not places.in_time and _end_hidden(series, places):
        return [Either([*(Both(headings, mean) for mean in _averages(series, places)), headings])]
    overviews: list[Finding] = [] if many else [Courses(each, together)]
    if sum(course.heading == "fluctuate" for course in each.values()) > 2:  # a list of ranges
        ordered, ranked = places.ordered(chart.rows), ranking(chart.rows)
        return [*foremost, Either([Over(ordered[0], ordered[-1], ranked), ranked])]
    # Without values, a rise that the chart hardly shows would sound like any other.
    moves = (c.last.value - c.first.value for c in each.values() if c.heading.startswith(MOVING))
    fair = [headings] * all(
        abs(move) >= MIN_PROMINENCE * (high.value - low.value) for move in moves
    )
    if places.in_time and standing:
        overviews += [*foremost, *(Both(bare, standing[0]) for bare in fair)]
        overviews += [Both(standing[0], change) for change in largest_change(series)]
        overviews += fair * (not _common_heading(series))
        overviews += [*largest_change(series), *standing * (not foremost)]
    briefest = (places.in_time and _averages(series, places)) or _common_heading(series)
    briefest += [one._replace(with_values=False) for one in foremost if isinstance(one, Foremost)]
    briefest += [ranking(chart.rows)] * (not briefest or len(extremes(chart.rows)) <= MAX_NAMED)
    overview = Either([*overviews, *(fair if standing else [headings]), *briefest])
    return [overview, *_peak(series, places), *met[: len(met) == 1]]


def story(rows: Sequence[Row], places: Places) -> Finding:
    """One series, by the shape that tells it best."""
    if len(rows) == 1:
        return ranking(rows)
    whole, turns = course(rows, places), turning_points(rows)
    if turns and len(rows) <= MAX_TOLD and places.labelled and not whole.stops:
        return Either([Ranking("value", extremes(rows), every=rows), whole])
    stops = whole.stops
    if whole.heading == "upright":
        return whole
    wide = [row.value for row in turning_points(rows, MIN_ONE_TURN)]
    only_stops = len(turns) == len(stops) or wide == [stop.extreme.value for stop in stops]
    if stops and only_stops and all(stop.side_by_side for stop in stops):
        return Journey(rows[0], rows[-1], stops)
    may_pause = not (turns or stops or places.crowded_at_zero)
    return (may_pause and _pause(rows)) or whole


def course(rows: Sequence[Row], places: Places) -> Course:
    first, last = rows[0], rows[-1]
    low, high = bounds(rows)
    if not direction(low, high):
        return Course("level", first, last, low, high)
    if all(places.same(first, row) for row in rows):
        return Course("upright", first, last, low, high)
    net, stops = direction(first, last), _stops(rows)
    heading: Heading = "fluctuate"
    if net and not turning_points(rows):
        heading = "rise" if net > 0 else "fall"
    elif len(turning_points(rows, MIN_SWING)) > 1 or _setback(rows) > abs(last.value - first.value):
        heading = "fluctuate"
    elif net and _has_trend(rows):
        heading = "rise_unevenly" if net > 0 else "fall_unevenly"
    once = len(stops) == 1 and len(turning_points(rows, MIN_ONE_TURN)) == 1
    return Course(heading, first, last, low, high, stops, once and len(turning_points(rows)) == 1)


def _has_trend(rows: Sequence[Row]) -> bool:
    values = np.array([row.value for row in rows])
    change, along = values[-1] - values[0], np.corrcoef(range(len(values)), values)[0, 1]
    return bool(
        abs(change) >= MIN_NET_CHANGE * np.ptp(values) and np.sign(change) * along >= MIN_TREND
    )


def _paced(found: Finding, chart: Chart, places: Places) -> Finding:
    """With how its pace changes, where its thirds make ever more of the change, or ever less."""
    if not (isinstance(found, Course) and found.heading in ("rise", "fall")):
        return found
    if found.stops or not places.continuous or places.crowded_at_zero:
        return found
    xs, values = np.array([(r.x or 0, r.measured or r.value) for r in places.ordered(chart.rows)]).T
    off_line = np.abs(values - np.interp(xs, xs[[0, -1]], values[[0, -1]])).max()
    if (
        chart.kind == "line"
        and places.scale == "numbers"
        and off_line <= MAX_OFF_LINE * np.ptp(values)
    ):
        return Either([Paced(found, "straight"), found])
    if leap := _leap(found, places.ordered(chart.rows), places):
        return Either([leap, found])
    steps = np.diff(xs) / places.extent
    uneven = steps.max() > MAX_STEP and np.ptp(steps) > SAME_PLACE
    if len(steps) < 2 or (uneven and places.labelled):  # labels may not be spaced as they are drawn
        return found
    thirds = np.diff(np.interp(np.linspace(xs[0], xs[-1], 4), xs, values))
    first, middle, last = thirds / thirds.sum()
    if first > MIN_BEND and first > middle > last - MIN_PROMINENCE:
        return Either([Paced(found, "slowing"), found])
    tail = (values[-1] - np.interp(xs[-1] - TAIL * np.ptp(xs), xs, values)) / thirds.sum()
    if last > MIN_BEND and last > middle > first - MIN_PROMINENCE and tail > TAIL:
        return Either([Paced(found, "quickening"), found])
    return found


def _leap(course: Course, rows: Sequence[Row], places: Places) -> Leap | None:
    """A short stretch, away from both ends, that makes most of the change."""
    first, last = course.first, course.last
    made = [(row.value - first.value) / (last.value - first.value) for row in rows]
    start = max(index for index, part in enumerate(made) if part <= LEAP_MARGIN)
    end = min(index for index, part in enumerate(made) if part >= 1 - 2 * LEAP_MARGIN)
    short = 0 < (rows[end].x or 0) - (rows[start].x or 0) <= MAX_LEAP * places.extent
    inside = not (places.same(first, rows[start]) or places.same(last, rows[end]))
    return Leap(course, rows[start], rows[end]) if short and inside else None


def _setback(rows: Sequence[Row]) -> float:
    """The furthest that it ever goes against the way from its start to its end."""
    values = np.array([row.value for row in rows]) * np.sign(rows[-1].value - rows[0].value)
    return float(np.max(np.maximum.accumulate(values) - values))


def _end_hidden(series: Series, places: Places) -> bool:
    """Whether a line stops just short of another's end. It may well run on under that one."""
    low, high = bounds([row for rows in series.values() for row in rows])
    return places.continuous and any(
        SAME_PLACE * places.extent < abs((a[end].x or 0) - (b[end].x or 0)) <= TAIL * places.extent
        and 0 < abs(a[end].value - b[end].value) <= TAIL * (high.value - low.value)
        and places.same(a[-1 - end], b[-1 - end])
        and not direction(a[-1 - end], b[-1 - end])
        for a, b in combinations(series.values(), 2)
        for end in (0, -1)
    )


def _doubles_back(rows: Sequence[Row], places: Places) -> bool:
    """Whether many places have two values, as where several lines go under one name."""
    twice = sum(len(at) > 1 and bool(direction(*bounds(at))) for at in by_position(rows))
    return twice > max(1, len(rows) / 6) or (places.labelled and twice > 0)


def _belong_together(name: str, other: str) -> bool:
    """As `S0` and `D0` do: the curves before a shift, or those after it."""
    first, second = INDEX.search(name), INDEX.search(other)
    return bool(first and second and first[0] == second[0])


def _peaks(series: Series, places: Places) -> Peaks | None:
    """Spectra and distributions are drawn for the sake of where they peak."""
    tops = []
    for rows in series.values():
        turns, stops = turning_points(rows, MIN_ONE_TURN), _stops(rows)
        if len(turns) != 1 or not stops or stops[-1].sign < 0 or not stops[-1].side_by_side:
            return None
        tops.append(middle_of(stops[-1].tied, stops[-1].extreme))
    apart = not all(places.same(tops[0], top) for top in tops)
    return Peaks(places.ordered(tops)) if apart else None


def _shift(each: dict[str, Course], places: Places) -> Shift | None:
    ordered = sorted(each.items(), key=lambda entry: entry[1].first.x or 0)
    for (_, left), (_, right) in pairwise(ordered):
        if places.same(left.first, right.first) or (left.last.x or 0) >= (right.last.x or 0):
            return None
    return Shift([name for name, _ in ordered])


def _stops(rows: Sequence[Row]) -> list[Stop]:
    """The peak and the low, in order, where they stand clear of both ends."""
    low, high = bounds(rows)
    least = MIN_PROMINENCE * (high.value - low.value)
    candidates: tuple[tuple[Sign, Row], ...] = ((1, high), (-1, low))
    stops = {}
    for sign, row in candidates:
        if all(
            direction(end, row) == sign and abs(row.value - end.value) > least
            for end in (rows[0], rows[-1])
        ):
            tied = set(map(id, extremes(rows, sign)))
            at = [index for index, other in enumerate(rows) if id(other) in tied]
            stops[at[0], sign] = Stop(sign, row, [rows[i] for i in at], at[-1] - at[0] < len(at))
    return [stops[key] for key in sorted(stops)]


def _pause(rows: Sequence[Row]) -> Pause | None:
    first, last = rows[0], rows[-1]
    if first.x is None or last.x is None or not direction(first, last):
        return None
    long = LEVEL_STRETCH * abs(last.x - first.x)
    until = list(takewhile(lambda row: not direction(first, row), rows))[-1]
    since = list(takewhile(lambda row: not direction(row, last), rows[::-1]))[-1]
    if abs((until.x or 0) - first.x) > long:
        return Pause(first, until, since, at_start=True)
    return (
        Pause(first, since, last, at_start=False) if abs(last.x - (since.x or 0)) > long else None
    )


def _standing(series: Series, places: Places) -> list[Finding]:
    """How the series rank where they end, if they all end together."""
    ends = [rows[-1] for rows in series.values()]
    if not (any(map(is_named, series)) and all(places.same(row, ends[0]) for row in ends)):
        return []
    named = [replace(row, label=row.series, series=None, group=None) for row in ends]
    return [AtPlace(ends[0], ranking(named))]


def _foremost(series: Series, places: Places) -> list[Finding]:
    name = max(series, key=lambda name: series[name][-1].value)
    top, position = series[name], places.dimension.position
    xs, values = [position(row) for row in top], [row.value for row in top]
    others = [rows for other, rows in series.items() if other != name]
    for rows in others:
        own = [position(row) for row in rows]
        if max(xs[0] - own[0], own[-1] - xs[-1]) > MAX_OVERHANG * places.extent:
            return []
        at = [*own, *(x for x in xs if own[0] <= x <= own[-1])]
        gaps = np.interp(at, xs, values) - np.interp(at, own, [row.value for row in rows])
        if gaps.min() <= sum(max(row.uncertainty for row in line) for line in (top, rows)):
            return []
    if not is_named(name) or len(top) < 2:
        return []
    unnamed = [replace(row, series=None) for row in top]  # the peak follows its name
    ends, peak = Foremost(top[0], top[-1]), _peak({None: unnamed}, places)
    low, high = bounds(top)
    if not direction(low, high):
        return [Both(ends._replace(with_values=False), OfSeries(name, course(top, places)))]
    hidden = abs(top[-1].value - top[0].value) < MIN_NET_CHANGE * (high.value - low.value)
    if hidden and peak:  # by its ends
        return [Either([Both(ends, peak[0]), Both(ends._replace(with_values=False), peak[0])])]
    return [ends]


def _averages(series: Series, places: Places) -> list[Finding]:
    """The lines that lie highest and lowest over the axis, if they all cover nearly all of it."""
    lines = [[places.dimension.position(row) for row in rows] for rows in series.values()]
    start, end, means = max(xs[0] for xs in lines), min(xs[-1] for xs in lines), []
    if end - start < (1 - TAIL) * (max(map(max, lines)) - min(map(min, lines))):
        return []
    for (name, rows), xs in zip(series.items(), lines, strict=True):
        at = [start, *(x for x in xs if start < x < end), end]
        mean = np.trapezoid(np.interp(at, xs, [row.value for row in rows]), at) / (end - start or 1)
        doubt = max(row.uncertainty for row in rows)
        means.append(Row(series=name, value=float(mean), uncertainty=doubt))
    return averages(means)


def _common_heading(series: Series) -> list[Finding]:
    signs = {direction(rows[0], rows[-1]) for rows in series.values()}
    return [CommonHeading(rising=signs == {1})] if signs in ({1}, {-1}) else []


def largest_change(series: Series) -> list[Finding]:
    changes = {
        Row(
            series=name,
            value=abs(rows[-1].value - rows[0].value),
            uncertainty=rows[0].uncertainty + rows[-1].uncertainty,
        ): rows
        for name, rows in series.items()
    }
    largest = leader(list(changes))
    if not (largest and largest.series):
        return []
    low, high = bounds(changes[largest])
    if largest.value < MIN_NET_CHANGE * (high.value - low.value):
        return []  # its ends hide what happened between them
    return [LargestChange(changes[largest][0], changes[largest][-1])]


def _peak(series: Series, places: Places) -> list[Finding]:
    """The highest point of all, where no series' start or end comes near it."""
    name = max(series, key=lambda name: bounds(series[name])[1].value)
    ends = [rows[end] for rows in series.values() for end in (0, -1)]
    for stop in _stops(series[name]):
        rivals = [*ends, *(row for other in series if other != name for row in series[other])]
        inside = not any(places.same(stop.extreme, series[name][end]) for end in (0, -1))
        if stop.sign > 0 and inside and all(direction(row, stop.extreme) > 0 for row in rivals):
            return [
                Ranking(
                    "value",
                    [middle_of(stop.tied, stop.extreme)] if stop.side_by_side else stop.tied,
                )
            ]
    return []
