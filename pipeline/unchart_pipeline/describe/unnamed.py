"""Series that the chart does not name. The reader's `Series 1` is nowhere in the picture."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, count, pairwise

import numpy as np

from unchart_pipeline.languages import Language
from unchart_pipeline.result import NAMELESS, Chart
from unchart_pipeline.tables import dimension_of


class StandIn(str):
    """Words that point to a series and say nothing of what it is: `the upper line`."""


def is_named(series: str | None) -> bool:
    return bool(series) and not isinstance(series, StandIn)


def parted(chart: Chart) -> Chart:
    """Lines, or the parts of stacks, that an editor has entered with no names."""
    if (chart.stacked or chart.kind == "line") and all(
        row.label and not row.series for row in chart.rows
    ):
        counts = defaultdict[object, Iterator[int]](lambda: count(1))
        return _numbered(chart, [next(counts[row.group, row.label]) for row in chart.rows])
    xs = [row.x for row in chart.rows if row.x is not None and not (row.series or row.label)]
    if chart.kind != "line" or not xs or len(xs) < len(chart.rows):
        return chart
    back = (max(xs) - min(xs)) / 2
    numbers = list(accumulate((a - b > back for a, b in pairwise(xs)), initial=1))
    return _numbered(chart, numbers) if min(Counter(numbers).values()) > 1 else chart


def with_stand_ins(chart: Chart, language: Language) -> Chart:
    series = list(dict.fromkeys(row.series for row in chart.rows))
    unnamed = [name for name in series if not name or NAMELESS.fullmatch(name)]
    if len(series) == 1:
        return (
            replace(chart, rows=tuple(replace(r, series=None) for r in chart.rows))
            if unnamed
            else chart
        )
    if len(unnamed) == 1:
        words = [language.say("the unnamed series")]
    elif len(unnamed) == len(series) == 2 and chart.kind == "line":
        words = _two_lines(chart, language)
    else:
        words = [_in_place(series.index(name) + 1, language) for name in unnamed]
    names = dict(zip(unnamed, map(StandIn, words), strict=True))
    rows = (replace(row, series=names.get(row.series, row.series)) for row in chart.rows)
    return replace(chart, rows=tuple(rows))


def _numbered(chart: Chart, numbers: Sequence[int]) -> Chart:
    if max(numbers, default=1) == 1:
        return chart
    rows = (replace(row, series=f"Series {n}") for row, n in zip(chart.rows, numbers, strict=True))
    return replace(chart, rows=tuple(rows))


def _two_lines(chart: Chart, language: Language) -> list[str]:
    """Upper and lower, where they share an axis and a stretch of it, and never change places."""
    position, first = dimension_of(chart).position, chart.rows[0].series
    one, other = (
        np.array(sorted((position(r), r.value) for r in chart.rows if (r.series == first) == own)).T
        for own in (True, False)
    )
    start, end = max(one[0, 0], other[0, 0]), min(one[0, -1], other[0, -1])
    xs = [x for x in (*one[0], *other[0]) if start <= x <= end]
    gaps = np.interp(xs, one[0], one[1]) - np.interp(xs, other[0], other[1])
    doubt = 2 * max(row.uncertainty for row in chart.rows)
    above, below = any(gaps > doubt), any(gaps < -doubt)
    if above == below or len({(row.unit, row.value_title) for row in chart.rows}) > 1:
        return [language.say("one line"), language.say("the other line")]
    words = [language.say("the upper line"), language.say("the lower line")]
    return words if above else words[::-1]


def _in_place(number: int, language: Language) -> str:
    # Translators: in the form that they have in "the {ordinal} series".
    ordinals = language.say("first second third fourth fifth sixth seventh eighth ninth").split()
    if number > len(ordinals):
        return language.say("the series in place {number}", number=number)
    return language.say("the {ordinal} series", ordinal=ordinals[number - 1])
