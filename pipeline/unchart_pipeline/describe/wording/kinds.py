"""What a figure is called."""

import re
from collections import Counter
from collections.abc import Sequence

from unchart_pipeline.describe.findings.compare import by_position, by_series
from unchart_pipeline.describe.findings.waterfall import waterfall
from unchart_pipeline.describe.places import NUMERIC, Places
from unchart_pipeline.geometry import Box
from unchart_pipeline.kinds import WITHOUT_NUMBERS
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Chart, Reading

AGES = re.compile(r"\d\d? ?(?:[-–]|to|bis|à|a) ?\d\d?\b")


def figure_names(reading: Reading, language: Language) -> tuple[str, str]:
    """In full, and briefly."""
    charts = reading.charts
    if reading.kind in WITHOUT_NUMBERS or not charts:
        full = brief = _named(reading.kind, 1, language)
    elif len(charts) == 1:
        full, brief = chart_name(charts[0], language), brief_name(charts[0], language)
    elif is_combined(charts):
        bars_and_line = {chart.kind for chart in charts} == {"bar", "line"}
        brief = language.say("combined chart")
        full = language.say("combined bar and line chart") if bars_and_line else brief
    else:
        sorts = Counter(map(_sort, charts))
        full = language.listed([_named(sort, count, language) for sort, count in sorts.items()])
        brief = full if len(sorts) == 1 else _named("other", len(charts), language)
    if reading.status == "no_table" and reading.kind not in WITHOUT_NUMBERS:
        several = language.say("{kind} (schematic)", kind=brief)
        full = brief = several if len(charts) > 1 else language.say("schematic {kind}", kind=brief)
    return full, brief


def chart_name(chart: Chart, language: Language) -> str:
    say, lying = language.say, chart.orientation == "horizontal"
    if chart.kind == "area" and chart.stacked:
        return say("stacked area chart")
    if _sort(chart) != "bar":
        return _named(_sort(chart), 1, language)
    if waterfall(chart):
        return say("waterfall chart")
    if lying and _is_pyramid(chart):
        return say("population pyramid")
    if chart.stacked:
        return say("horizontal stacked bar chart") if lying else say("stacked bar chart")
    if len(by_series(chart.rows)) > 1 and any(len(rows) > 1 for rows in by_position(chart.rows)):
        return say("horizontal grouped bar chart") if lying else say("grouped bar chart")
    return say("horizontal bar chart") if lying else _named("bar", 1, language)


def brief_name(chart: Chart, language: Language) -> str:
    return _named(_sort(chart), 1, language)


def are_mixed(charts: Sequence[Chart]) -> bool:
    """Whether each chart can be told from the others by its kind."""
    return len(set(map(_sort, charts))) == len(charts)


def is_combined(charts: Sequence[Chart]) -> bool:
    """Whether these are two kinds of mark in one panel, such as bars and a line."""
    marks = [[row.box for row in chart.rows if row.box] for chart in charts]
    if len(charts) != 2 or charts[0].kind == charts[1].kind or not all(marks):
        return False
    first, second = (Box.union(boxes) for boxes in marks)
    same_title = charts[0].title == charts[1].title or None in (charts[0].title, charts[1].title)
    return same_title and first.overlap(second, 0) > 0 and first.overlap(second, 1) > 0


def _is_pyramid(chart: Chart) -> bool:
    """Two series back to back, by bands of age."""
    pairs = [[row.box for row in rows if row.box] for rows in by_position(chart.rows)]
    level = all(
        len(pair) == 2 and pair[0].overlap(pair[1], 1) > 0.5 * pair[0].height for pair in pairs
    )
    ages = sum(bool(AGES.match(row.label or "")) for row in chart.rows)
    return level and not chart.stacked and len(pairs) > 5 and ages > 0.7 * len(chart.rows)


def _sort(chart: Chart) -> str:
    if chart.kind == "bar" and chart.histogram:
        return "histogram"
    if chart.kind == "scatter" and (chart.histogram or _is_by_name(chart)):
        return "dots"
    bubbles = chart.kind == "scatter" and any(row.size is not None for row in chart.rows)
    return "bubble" if bubbles else chart.kind


def _is_by_name(chart: Chart) -> bool:
    """Whether its points stand at named categories, and not along a scale."""
    named = all(row.label and not NUMERIC.fullmatch(row.label) for row in chart.rows)
    return bool(chart.rows) and named and Places.of(chart).scale == "categories"


def _named(sort: str, count: int, language: Language) -> str:
    def say_count(one: str, several: str) -> str:
        return language.say_count(one, several, count)

    return {
        "area": say_count("area chart", "{count} area charts"),
        "bar": say_count("bar chart", "{count} bar charts"),
        "box": say_count("box plot", "{count} box plots"),
        "bubble": say_count("bubble chart", "{count} bubble charts"),
        "dots": say_count("dot plot", "{count} dot plots"),
        "heatmap": say_count("heat map", "{count} heat maps"),
        "histogram": say_count("histogram", "{count} histograms"),
        "line": say_count("line chart", "{count} line charts"),
        "map": language.say("map"),
        "pareto": say_count("Pareto chart", "{count} Pareto charts"),
        "pie": say_count("pie chart", "{count} pie charts"),
        "radar": say_count("radar chart", "{count} radar charts"),
        "scatter": say_count("scatter plot", "{count} scatter plots"),
        "table": language.say("table"),
        "venn": language.say("Venn diagram"),
        "other": say_count("chart", "{count} charts"),
    }[sort]
