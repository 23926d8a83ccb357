"""Values by category: bars of every sort, Pareto and radar charts, pies and heat maps."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from unchart_pipeline.describe.findings import trends
from unchart_pipeline.describe.findings.claims import (
    Both,
    Concentration,
    Course,
    Courses,
    Either,
    Finding,
    Heading,
    Lead,
    Negatives,
    OfSeries,
    Ranking,
    Stretch,
    Without,
)
from unchart_pipeline.describe.findings.compare import (
    are_shares,
    bounds,
    by_position,
    by_series,
    direction,
    exceeds,
    extremes,
    has_empty_places,
    have_totals,
    leader,
    total,
)
from unchart_pipeline.describe.findings.ranking import MAX_TOLD, largest_part, ranking
from unchart_pipeline.describe.findings.waterfall import waterfall
from unchart_pipeline.describe.places import YEAR, Places
from unchart_pipeline.describe.spoken import are_floating
from unchart_pipeline.describe.unnamed import is_named
from unchart_pipeline.result import Chart, Row

PARETO_SHARE = 0.8  # the customary line between the vital few and the rest
MAX_PARTS_TOLD = 3  # of a stack's series, each with its own extremes
MIN_SORTED = 4  # stacks; fewer are in order by chance
NUMBER = re.compile(r"[\d.,]+")
TOTAL = re.compile(
    r"(?:grand )?(?:total[e]?|overall|(?:ins)?gesamt|summe|ensemble)(?: \(.*\)|, .*)?\**",
    re.IGNORECASE,
)


def bar_findings(chart: Chart) -> list[Finding]:
    rows = chart.rows
    if steps := waterfall(chart):
        return [steps]
    if are_floating(chart):
        return _stretches(rows)
    parts = [row for row in rows if not TOTAL.fullmatch(row.label or "")]
    stands_out = len(by_series(rows)) > 1 or bounds(rows)[1] not in parts
    if len(rows) > len(parts) and len(by_position(parts)) > 2 and stands_out:
        name = next(row.label or "" for row in rows if TOTAL.fullmatch(row.label or ""))
        found = bar_findings(replace(chart, rows=tuple(parts)))[0]
        # The briefest is one sentence, and so all of it is heard as "apart from" the total.
        return [Without(name, found.findings[-1] if isinstance(found, Either) else found)]
    positions = by_position(rows)
    several = len(by_series(rows)) > 1 and any(len(position) > 1 for position in positions)
    by_name = Places.of(chart).scale == "categories" and not rows[0].group
    in_time = chart.kind == "bar" and Places.of(chart).in_time and len(positions) > 1
    if in_time and (several or len(by_series(rows)) == 1):
        return [*trends.findings(chart), *_negatives(rows)]
    if several and chart.stacked and len(positions) > 1:
        return _stacks(rows)
    if several and len(positions) == 1 and rows[0].label and by_name:
        parts = [replace(row, label=None) for row in rows]
        return [OfSeries(rows[0].label, ranking(parts))]
    if several and len(positions) > 2:
        return [_groups(rows), *_negatives(rows)]
    concentration = _concentration(rows, PARETO_SHARE) if chart.kind == "pareto" else []
    ranked = ranking(rows)
    if isinstance(ranked, Ranking) and has_empty_places(chart) and bounds(rows)[0].value > 0:
        ranked = ranked._replace(bottom=())
    return [ranked, *concentration, *_negatives(rows)]


def pie_findings(chart: Chart) -> list[Finding]:
    rows = chart.rows
    if "%" in (rows[0].unit or "") or are_shares([rows]):
        return [ranking(rows, "share")]
    one_whole = len(by_series(rows)) == 1 and leader(rows)
    return [ranking(rows), *(_concentration(rows, 0) if one_whole else [])]


def cell_findings(chart: Chart) -> list[Finding]:
    """A matrix of things against themselves is not summed up by its diagonal."""
    rows = [row for row in chart.rows if row.series != row.label]
    diagonal = {row.value for row in chart.rows if row.series == row.label}
    if len(diagonal) == 1 and len(chart.rows) - len(rows) > 1 and rows:
        return [Without(None, ranking(rows))]
    return [ranking(chart.rows), *_lead(chart.rows)]


def _groups(rows: Sequence[Row]) -> Finding:
    """Series are set side by side to be compared, so that comes before the runner-up."""
    ranked = ranking(rows)
    if isinstance(ranked, Ranking) and len(ranked.top) == 1:
        beside = next(position for position in by_position(rows) if ranked.top[0] in position)
        others = [row for row in beside if row is not ranked.top[0]]
        if len(others) == 1 and len(by_series(rows)) == 2:
            ranked = ranked._replace(second=None, against=others[0])
    if not (leads := _lead(rows)):
        top = Ranking("value", extremes(rows))
        return Either([*(Both(top, change) for change in _change_by_year(rows)), ranked])
    numbered = all(NUMBER.fullmatch(row.label or "") for row in rows)  # which say little alone
    ranges = _ranges(rows) if numbered else []
    return Either([Both(leads[0], next(iter(ranges), ranked)), *ranges, ranked])


def _change_by_year(rows: Sequence[Row]) -> list[Finding]:
    """Where the series are years, the category that changes most from the first to the last."""
    years = {row.series for row in rows}
    if not all(row.label and not row.group and YEAR.fullmatch(row.series or "") for row in rows):
        return []
    turned = [replace(row, series=row.label, label=row.series) for row in rows]
    courses = by_series(sorted(turned, key=lambda row: row.label or ""))
    complete = all(len(own) == len(years) for own in courses.values())
    return trends.largest_change(courses) if complete else []


def _ranges(rows: Sequence[Row]) -> list[Finding]:
    """Each of a few series, from its lowest to its highest."""
    series = by_series(rows)
    if len(series) > MAX_PARTS_TOLD or None in series:
        return []
    each = {}
    for name, own in series.items():
        low, high = bounds(own)
        heading: Heading = "fluctuate" if direction(low, high) else "level"
        each[str(name)] = Course(heading, low, high, low, high)
    return [Courses(each, together=False)]


def _stacks(rows: Sequence[Row]) -> list[Finding]:
    stacks = by_position(rows)
    if have_totals(stacks):
        return [ranking([total(stack) for stack in stacks], "total"), *largest_part(rows)]
    if any(row.value < 0 for row in rows):
        return [ranking(rows), *_negatives(rows)]
    # The series that the stacks are sorted by is what the chart is about, else the one in which
    # they differ most.
    own = list(by_series(rows).items())
    first = own[0][1] if len(stacks) >= MIN_SORTED and _is_sorted(own[0][1]) else None
    series = sorted(own, key=lambda entry: (entry[1] is not first, -_spread(entry[1])))
    each = [
        OfSeries(name, ranking([replace(row, series=None) for row in parts]))
        for name, parts in series[:MAX_PARTS_TOLD]
        if name and len(parts) > 1
    ]
    return [*each[:1], *largest_part(rows), *each[1:]] if each else [ranking(rows)]


def _spread(rows: Sequence[Row]) -> float:
    low, high = bounds(rows)
    return high.value - low.value


def _is_sorted(rows: Sequence[Row]) -> bool:
    return len({direction(a, b) for a, b in pairwise(rows)} - {0}) == 1


def _stretches(rows: Sequence[Row]) -> list[Finding]:
    ends = (leader(rows), True), (leader(rows, -1) if len(rows) > 1 else None, False)
    return [Stretch(row, longest) for row, longest in ends if row]


def _lead(rows: Sequence[Row]) -> list[Finding]:
    """The series that is highest in most categories, counting only sure leads."""
    positions = by_position(rows)
    leads = [leader(position) if len(position) > 1 else None for position in positions]
    wins = Counter(row.series for row in leads if row and row.series).most_common(1)
    return [
        Lead(name, count, len(positions), perhaps_more=not all(leads))
        for name, count in wins
        if 2 * count > len(positions) > 1 and is_named(name)
    ]


def _concentration(rows: Sequence[Row], share: float) -> list[Finding]:
    """The fewest of the largest rows that reach this share of the sum."""
    values = sorted((row.value for row in rows), reverse=True)
    if values[-1] < 0 or not values[0]:
        return []
    whole = sum(values)
    few, part = next(pair for pair in enumerate(accumulate(values), 1) if pair[1] >= share * whole)
    return [Concentration(few, 100 * part / whole)] if few < len(rows) else []


def _negatives(rows: Sequence[Row]) -> list[Finding]:
    below = [row for row in rows if exceeds(Row(value=0), row)]
    if len(below) == len(rows) > 1:
        return [Negatives(below, every=True)]
    doubtful = any(row.uncertainty and abs(row.value) <= row.uncertainty for row in rows)
    named = len(by_series(rows)) == 1 and all(row.label for row in below)
    # A lone one is the lowest, and has been told.
    return [Negatives(below, every=False)] * (named and not doubtful and 1 < len(below) <= MAX_TOLD)
