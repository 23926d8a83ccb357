"""Which designs suit a table, best first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from unchart_pipeline.redesign import categories, parts, trends
from unchart_pipeline.redesign.style import COLOURS, Json
from unchart_pipeline.redesign.table import Table
from unchart_pipeline.redesign.text import MAX_SUFFIX

Encoding = Literal[
    "position", "position in panels", "summary by position", "length", "angle", "area", "colour"
]
"""How a design shows values, from the most accurately judged to the least."""

MAX_LABELS, MAX_GROUPED_BARS, MAX_PARTS = 300, 100, 60  # past these, nobody could read the design
MAX_BARS_OF_A_LINE = 30
MAX_SLICES = 12  # with more, the lines to their names cross the ring
MIN_FOR_QUARTILES = 2
NO_LINES = ("pie", "heatmap")


@dataclass(frozen=True)
class Design:
    title: str
    encoding: Encoding
    good_for: str
    draw: Callable[[Table], Json]
    subtitle: Callable[[Table], str | None] = lambda _: None
    """Says what the values are, where no axis does."""
    sortable: bool = True


def _value_title(table: Table) -> str | None:
    return table.value_title


def _more_than_the_unit(table: Table) -> str | None:
    """Each part's own text has the unit, if that is short."""
    said = table.value_title == table.unit and len(table.unit or "") <= MAX_SUFFIX
    return None if said else table.value_title


def _values_by_places(table: Table) -> str | None:
    return ", by ".join(filter(None, [table.value_title, table.dimension.title])) or None


DESIGNS = {
    "bars": Design(
        "Bar chart", "position", "Comparing sizes: every bar starts at zero.", categories.bars
    ),
    "floating-bars": Design(
        "Floating bars",
        "position",
        "Seeing where each range or step begins and ends.",
        categories.floating_bars,
    ),
    "histogram": Design(
        "Histogram",
        "position",
        "Seeing the shape of a distribution.",
        categories.histogram,
        sortable=False,
    ),
    "labelled-dots": Design(
        "Labelled dot plot",
        "position",
        "Looking up values, and seeing small differences.",
        categories.labelled_dots,
    ),
    "small-dots": Design(
        "Small dot plot", "position", "The same comparison in a margin.", categories.small_dots
    ),
    "series-dots": Design(
        "Dot plot",
        "position",
        "Seeing the gap between the series in each category.",
        categories.series_dots,
    ),
    "grouped-bars": Design(
        "Grouped bars",
        "position",
        "Comparing the series within a category, from a common zero.",
        categories.grouped_bars,
    ),
    "boxes": Design(
        "Box plots", "position", "Comparing the middles and spreads of groups.", categories.boxes
    ),
    "lines": Design(
        "Labelled lines",
        "position",
        "Following change, with no legend to look up.",
        trends.lines,
        sortable=False,
    ),
    "points": Design(
        "Scatter plot",
        "position",
        "Seeing clusters, outliers and correlation.",
        trends.points,
        sortable=False,
    ),
    "fitted-points": Design(
        "Scatter plot with a fit",
        "position",
        "Judging the trend. The dashed least-squares lines are added, and are not data.",
        trends.fitted_points,
        sortable=False,
    ),
    "bar-multiples": Design(
        "Small multiples of bars",
        "position in panels",
        "Comparing categories within a series: each has its own baseline and all one scale.",
        categories.bar_multiples,
        _values_by_places,
    ),
    "line-multiples": Design(
        "Small multiples of lines",
        "position in panels",
        "Seeing each series' shape where lines would tangle.",
        trends.line_multiples,
        trends.both_titles,
        sortable=False,
    ),
    "point-multiples": Design(
        "Small multiples of points",
        "position in panels",
        "Seeing each series where their points would overlap.",
        trends.point_multiples,
        trends.both_titles,
        sortable=False,
    ),
    "box": Design(
        "Box plot",
        "summary by position",
        "Seeing the median and spread of the values, without their names.",
        categories.summary_box,
    ),
    "stacked-bars": Design(
        "Stacked bars",
        "length",
        "Comparing totals, and roughly what makes them up.",
        categories.stacked_bars,
    ),
    "shares": Design(
        "Bars of shares", "length", "Comparing make-up where totals differ.", categories.shares
    ),
    "areas": Design(
        "Area chart",
        "length",
        "Following a total, and what makes it up.",
        trends.areas,
        sortable=False,
    ),
    "divided-bar": Design(
        "Divided bar",
        "length",
        "Seeing the parts add up to one whole.",
        parts.divided_bar,
        _more_than_the_unit,
    ),
    "donut": Design(
        "Donut",
        "angle",
        "Spotting a half or a quarter, rather than close calls.",
        parts.donut,
        _more_than_the_unit,
    ),
    "treemap": Design(
        "Treemap",
        "area",
        "Fitting many parts of very different sizes.",
        parts.treemap,
        _more_than_the_unit,
    ),
    "heatmap": Design(
        "Heat map",
        "colour",
        "Spotting highs and lows in a large table.",
        categories.heatmap,
        _value_title,
    ),
}
MOST_SERIES = {
    **dict.fromkeys(["bars", "floating-bars", "grouped-bars", "stacked-bars", "shares"], COLOURS),
    **dict.fromkeys(["labelled-dots", "series-dots", "lines", "fitted-points"], 2 * COLOURS),
    **dict.fromkeys(["bar-multiples", "line-multiples", "point-multiples", "points"], 48),
    "areas": COLOURS,
}
"""Past these, series would look alike, or be too many to look up."""


def ranked(table: Table) -> list[str]:
    series, suitable = table.series, dict.fromkeys(_suitable(table))
    names = [name for name in suitable if series <= MOST_SERIES.get(name, series)]
    return sorted(names, key=lambda name: get_args(Encoding).index(DESIGNS[name].encoding))


def _suitable(table: Table) -> Iterator[str]:
    kind, several = table.chart.kind, len(table.records) > table.labels
    if kind == "scatter" and table.dimension.continuous:
        yield "points"
        if trends.has_a_fit(table):
            yield "fitted-points"
        if 1 < table.series <= len(table.records) / 2:
            yield "point-multiples"
    elif kind in ("line", "area") or table.labels > MAX_LABELS:
        yield from _along_an_axis(table)
    elif kind == "box" and table.all_have("min", "q1", "median", "q3", "max"):
        yield from ("boxes", "series-dots" if several else "labelled-dots")
    elif table.floating:
        yield from ("floating-bars", "bar-multiples" if several else "bars")
    else:
        in_time = table.dimension.scale == "time" and table.labels > 2 and table.one_to_a_place
        binned = any(map(str.isdigit, "".join(table.distinct("label"))))
        if table.chart.histogram and table.series == 1 and binned:
            yield "histogram"
        elif in_time and kind not in NO_LINES and (several or table.series == 1):
            yield "lines"
        yield from _several_series(table) if several else _one_to_a_label(table)


def _along_an_axis(table: Table) -> Iterator[str]:
    yield "lines"
    if table.series > 1:
        yield "line-multiples"
    layered = table.chart.stacked or table.series == 1
    if layered and _adds_up(table) and trends.can_be_stacked(table):
        yield "areas"
    # A list would hide the distances between a curve's corners, and show holes where it has none.
    dimension = table.dimension
    regular = (
        table.complete
        and table.one_to_a_place
        and (table.evenly_spaced or dimension.period == "year")
    )
    if table.labels <= MAX_BARS_OF_A_LINE and (regular or not dimension.continuous):
        yield "heatmap" if table.series > 1 else "bars"


def _one_to_a_label(table: Table) -> Iterator[str]:
    yield from ("bars", "labelled-dots")
    if table.chart.kind == "pie":
        if _adds_up(table) and table.labels <= MAX_PARTS:
            yield from ("divided-bar", "treemap")
            if table.labels <= MAX_SLICES:
                yield "donut"
    elif not table.chart.histogram and table.series == 1:
        yield "small-dots"
        if table.labels >= MIN_FOR_QUARTILES:
            yield "box"


def _several_series(table: Table) -> Iterator[str]:
    if table.series * table.labels <= MAX_GROUPED_BARS:
        yield "grouped-bars"
    yield from ("series-dots", "bar-multiples", "heatmap")
    if table.chart.stacked:
        yield "stacked-bars"
        if _adds_up(table):
            yield "shares"


def _adds_up(table: Table) -> bool:
    return min(table.values) >= 0 and max(table.values) > 0
