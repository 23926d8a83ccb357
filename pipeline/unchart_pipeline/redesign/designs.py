"""Which designs suit a table, best first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from unchart_pipeline.redesign import categories, parts, trends
from unchart_pipeline.redesign.channels import Drawing
from unchart_pipeline.redesign.style import COLOURS
from unchart_pipeline.redesign.table import Table

Encoding = Literal[
    "position", "position in panels", "summary by position", "length", "angle", "area", "colour"
]
"""How a design shows values, from the most accurately judged to the least."""

MAX_LABELS, MAX_SERIES, MAX_PARTS = 300, 24, 60  # past these, nobody could read the design
MAX_BARS_OF_A_LINE = 30
MIN_FOR_QUARTILES = 2


@dataclass(frozen=True)
class Design:
    title: str
    encoding: Encoding
    good_for: str
    draw: Callable[[Table], Drawing]


DESIGNS = {
    "bars": Design(
        "Bar chart", "position", "Comparing sizes: every bar starts at zero.", categories.bars
    ),
    "histogram": Design(
        "Histogram", "position", "Seeing the shape of a distribution.", categories.histogram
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
        "Labelled lines", "position", "Following change, with no legend to look up.", trends.lines
    ),
    "points": Design(
        "Scatter plot", "position", "Seeing clusters, outliers and correlation.", trends.points
    ),
    "fitted-points": Design(
        "Scatter plot with a fit",
        "position",
        "Judging the trend. The dashed least-squares lines are added, and are not data.",
        trends.fitted_points,
    ),
    "bar-multiples": Design(
        "Small multiples of bars",
        "position in panels",
        "Comparing categories within a series: each has its own baseline and all one scale.",
        categories.bar_multiples,
    ),
    "line-multiples": Design(
        "Small multiples of lines",
        "position in panels",
        "Seeing each series' shape where lines would tangle.",
        trends.line_multiples,
    ),
    "point-multiples": Design(
        "Small multiples of points",
        "position in panels",
        "Seeing each series where their points would overlap.",
        trends.point_multiples,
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
        "Area chart", "length", "Following a total, and what makes it up.", trends.areas
    ),
    "divided-bar": Design(
        "Divided bar", "length", "Seeing the parts add up to one whole.", parts.divided_bar
    ),
    "donut": Design(
        "Donut", "angle", "Spotting a half or a quarter, rather than close calls.", parts.donut
    ),
    "treemap": Design(
        "Treemap", "area", "Fitting many parts of very different sizes.", parts.treemap
    ),
    "heatmap": Design(
        "Heat map", "colour", "Spotting highs and lows in a large table.", categories.heatmap
    ),
}
NEED_A_LEGEND = {"series-dots", "grouped-bars", "stacked-bars", "shares", "areas"}


def ranked(table: Table) -> list[str]:
    names = list(dict.fromkeys(_suitable(table)))
    if table.series > COLOURS:
        names = [name for name in names if name not in NEED_A_LEGEND]
    if table.series > MAX_SERIES:
        names = [name for name in names if not name.endswith("-multiples")]
    return sorted(names, key=lambda name: get_args(Encoding).index(DESIGNS[name].encoding))


def _suitable(table: Table) -> Iterator[str]:
    kind, several = table.chart.kind, table.series > 1
    if kind == "scatter" and table.all_have("x"):
        yield "points"
        if len(table.records) > 2 and trends.is_linear(table):
            yield "fitted-points"
        if several:
            yield "point-multiples"
    elif kind in ("line", "area") or table.labels > MAX_LABELS:
        yield from _along_an_axis(table)
        if table.labels <= MAX_BARS_OF_A_LINE:
            yield "heatmap" if several else "bars"
    elif kind == "box" and table.all_have("min", "q1", "median", "q3", "max"):
        yield from ("boxes", "series-dots" if several else "labelled-dots")
    else:
        if table.chart.histogram and not several:
            yield "histogram"
        elif table.in_sequence and table.labels > 2 and kind != "pie":
            yield "lines"
        yield from _several_series(table) if several else _one_series(table)


def _along_an_axis(table: Table) -> Iterator[str]:
    yield "lines"
    if table.series > 1:
        yield "line-multiples"
    # Layers can be stacked only where every series has a value at every place.
    complete = len(table.records) == table.series * table.labels
    if _adds_up(table) and complete and (table.chart.stacked or table.series == 1):
        yield "areas"


def _one_series(table: Table) -> Iterator[str]:
    yield from ("bars", "labelled-dots")
    if table.chart.kind == "pie":
        if _adds_up(table) and table.labels <= MAX_PARTS:
            yield from ("divided-bar", "donut", "treemap")
    elif not table.chart.histogram:
        yield "small-dots"
        if table.labels >= MIN_FOR_QUARTILES:
            yield "box"


def _several_series(table: Table) -> Iterator[str]:
    yield from ("grouped-bars", "series-dots", "bar-multiples", "heatmap")
    if table.chart.stacked:
        yield "stacked-bars"
        if _adds_up(table):
            yield "shares"


def _adds_up(table: Table) -> bool:
    return min(table.values) >= 0 and max(table.values) > 0
