"""Values by category: plain, grouped and stacked bars, Pareto charts and radar charts."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from unchart_pipeline.describe import trends
from unchart_pipeline.describe.compare import by_position, by_series, exceeds, total
from unchart_pipeline.describe.places import Places
from unchart_pipeline.describe.quantities import share
from unchart_pipeline.describe.ranking import MAX_NAMED, Terms, leader, ranking
from unchart_pipeline.describe.words import Wordings, continued, counted, sentences, spelled
from unchart_pipeline.result import Chart, Row

PARETO_SHARE = 0.8  # the customary line between the vital few and the rest


def findings(chart: Chart) -> list[Wordings]:
    places = Places.of(chart)
    rows = chart.rows
    positions = by_position(rows)
    several = len(by_series(rows)) > 1 and any(len(position) > 1 for position in positions)
    if chart.kind == "bar" and places.scale == "periods" and (several or len(by_series(rows)) == 1):
        return [*trends.findings(chart), *_negatives(rows, places)]
    if several and chart.stacked and len(positions) > 1:
        return _stacks(rows, places)
    found = [ranking(rows, places)]
    if chart.kind == "pareto":
        found += _vital_few(rows)
    if several and len(positions) > 1:
        comparison = _leading_series(rows, "axis" if chart.kind == "radar" else "category")
        found += comparison
    return found + _negatives(rows, places)


def _stacks(rows: Sequence[Row], places: Places) -> list[Wordings]:
    stacks = by_position(rows)
    largest = trends.largest_part(rows, "of every bar")
    if any(row.value < 0 for row in rows):
        return [ranking(rows, places), *_negatives(rows, places)]
    each = [
        tuple(continued(f"For {name},", text) for text in ranking(parts, places))
        for name, parts in by_series(rows).items()
        if name
    ]
    if trends.are_shares(stacks):
        return [*each[:1], *largest, *each[1:]]
    totals = ranking([total(stack) for stack in stacks], places, Terms("total"))
    return [totals, *largest, *each]


def _leading_series(rows: Sequence[Row], noun: str) -> list[Wordings]:
    """The series that is highest in most categories, counting only sure leads."""
    positions = by_position(rows)
    leads = [leader(position) if len(position) > 1 else None for position in positions]
    wins = Counter(row.series for row in leads if row and row.series)
    if not wins:
        return []
    [(name, count)] = wins.most_common(1)
    if 2 * count <= len(positions):
        return []
    names = list(by_series(rows))
    if len(names) == 2 and all(names):
        claim = f"values are higher for {name} than for {names[names[0] == name]}"
    else:
        claim = f"values are highest for {name}"
    link = "on" if noun == "axis" else "in"
    if count == len(positions):
        return [sentences(f"{claim} {link} every {noun}")]
    whole = f"{spelled(len(positions))} axes" if noun == "axis" else counted(len(positions), noun)
    surely = "" if all(leads) else "at least "
    return [sentences(f"{claim} {link} {surely}{spelled(count)} of the {whole}")]


def _vital_few(rows: Sequence[Row]) -> list[Wordings]:
    values = sorted((row.value for row in rows), reverse=True)
    if values[-1] < 0 or not values[0]:
        return []
    whole = sum(values)
    count, part = next(
        (count, part)
        for count, part in enumerate(accumulate(values), 1)
        if part >= PARETO_SHARE * whole
    )
    if count == len(rows):
        return []
    largest, verb = ("largest", "makes") if count == 1 else (f"{spelled(count)} largest", "make")
    categories = counted(len(rows), "category")
    return [
        sentences(f"the {largest} of the {categories} {verb} up {share(part, whole)} of the total")
    ]


def _negatives(rows: Sequence[Row], places: Places) -> list[Wordings]:
    below = [row for row in rows if exceeds(Row(value=0), row)]
    if not below or len(rows) == 1:
        return []
    if len(below) == len(rows):
        return [sentences("every value is negative")]
    doubtful = any(row.uncertainty and abs(row.value) <= row.uncertainty for row in rows)
    tally = (
        f"{'at least ' if doubtful else ''}{spelled(len(below))} of the "
        f"{counted(len(rows), 'value')} {'is' if len(below) == 1 else 'are'} negative"
    )
    if len(below) <= MAX_NAMED + 1 and len(by_series(rows)) == 1 and places.at(*below):
        return [sentences(f"values are negative{places.at(*below)}", tally)]
    return [sentences(tally)]
