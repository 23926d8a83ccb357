"""The opening sentence: the kind of figure, and what it is about."""

import re
from collections import Counter
from collections.abc import Sequence

from unchart_pipeline.describe.compare import by_position, by_series
from unchart_pipeline.describe.places import position_title, value_title
from unchart_pipeline.describe.words import (
    Wordings,
    counted,
    listed,
    quoted,
    sentences,
    shortened,
    unique,
)
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart, Kind, Reading

NAMES: dict[Kind, str] = {
    "area": "area chart",
    "bar": "bar chart",
    "box": "box plot",
    "line": "line chart",
    "map": "map",
    "pareto": "Pareto chart",
    "pie": "pie chart",
    "radar": "radar chart",
    "scatter": "scatter plot",
    "table": "table",
    "venn": "Venn diagram",
    "other": "figure",
}
MAX_SUBJECT = 100  # characters of a title that must make way for a finding
MAX_CAPTION = 120  # characters; a longer first sentence explains, and names no subject

FIGURE_NUMBER = re.compile(
    r"^(?:Fig(?:ure|\.)?|Exhibit|Chart|Table) ?[A-Z]?\d+(?:[.-]\d+)*[a-z]?\b[\s.:–—-]*",
    re.IGNORECASE,
)
CREDIT = re.compile(
    r"(?:\(\s*|^|(?<=[.;] ))"
    r"(?:(?:data )?sources?:|credits?\b|attribution:|used with|adapted from|©).*",
    re.IGNORECASE,
)
ANNOUNCEMENT = re.compile(
    r"^(?:[\w.-]+ ){0,4}?(?:charts?|graphs?|graphic|plots?|histogram|figure|diagram|map) "
    r"(?:that |here |above |below )?(?:show|illustrate|depict|display|present)(?:s|ing)? ",
    re.IGNORECASE,
)
# A full stop after an initial or a common abbreviation ends no sentence.
SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\bvs)(?<!\b[DMS][rt])(?<!\bNo)\.(?= [A-Z(“\"]|$)| — ")


def chart_name(chart: Chart) -> str:
    if chart.kind == "bar" and chart.histogram:
        return "histogram"
    if chart.kind == "scatter" and any(row.size is not None for row in chart.rows):
        return "bubble chart"
    name = NAMES[chart.kind]
    if chart.stacked and chart.kind in ("bar", "area"):
        name = f"stacked {name}"
    elif chart.kind == "bar" and len(by_series(chart.rows)) > 1:
        side_by_side = any(len(rows) > 1 for rows in by_position(chart.rows))
        name = f"grouped {name}" if side_by_side else name
    return (
        f"horizontal {name}" if chart.kind == "bar" and chart.orientation == "horizontal" else name
    )


def is_combined(charts: Sequence[Chart]) -> bool:
    """Whether these are two kinds of mark in one panel, such as bars and a line."""
    marks = [[row.box for row in chart.rows if row.box] for chart in charts]
    if len(charts) != 2 or charts[0].kind == charts[1].kind or not all(marks):
        return False
    first, second = (Box.union(boxes) for boxes in marks)
    same_title = charts[0].title == charts[1].title or None in (charts[0].title, charts[1].title)
    return same_title and first.overlap(second, 0) > 0 and first.overlap(second, 1) > 0


def figure_name(reading: Reading) -> str:
    charts = reading.charts
    sketch = "schematic " if reading.status == "no_table" else ""
    if reading.kind in ("map", "table", "venn"):
        return NAMES[reading.kind]
    if len(charts) < 2:
        return sketch + (chart_name(charts[0]) if charts else NAMES[reading.kind])
    if is_combined(charts):
        return f"combined {charts[0].kind} and {charts[1].kind} chart"
    names = Counter(chart_name(chart) for chart in charts)
    return listed([counted(count, sketch + name) for name, count in names.items()])


def caption_subject(caption: str | None) -> str | None:
    """A caption's first sentence, without its figure number or credit."""
    text = CREDIT.sub("", FIGURE_NUMBER.sub("", " ".join((caption or "").split())))
    first = SENTENCE_END.split(text, maxsplit=1)[0].strip()
    if first.lower().startswith("(a)"):  # it speaks of one panel only
        return None
    return first if any(letter.isalpha() for letter in first) else None


def opening(name: str, title: str | None, caption: str | None, charts: Sequence[Chart]) -> Wordings:
    """The subject comes from the title, else the caption, and from axis titles that all share."""
    measure, across = _axes(charts)
    both = f"{measure} {across}" if measure and across else measure
    subject = title or caption_subject(caption)
    if subject and not title and len(subject) > MAX_CAPTION and both:
        subject = None
    cut_measure = [f"{name} of {shortened(measure, MAX_SUBJECT)}"] if measure else []
    if not subject:
        if both:
            return sentences(f"{name} of {both}", f"{name} of {measure}", *cut_measure)
        if across and not any(chart.rows for chart in charts):
            across = f"with {across.removeprefix('by ')} on the horizontal axis"
        return sentences(f"{name} {across}", name) if across else sentences(name)

    def headed(text: str) -> str:
        if title:
            return f"{name} titled {quoted(text)}"
        shown, announced = ANNOUNCEMENT.subn("", text)
        return f"{name} showing {shown}" if announced else f"{name}: {text}"

    wordings = [headed(subject), headed(shortened(subject, MAX_SUBJECT))]
    if measure and measure.lower() not in subject.lower():
        link = ", showing" if title else ". It shows"
        lead = headed(subject) if title else headed(subject).removesuffix(".")
        fuller = [f"{lead}{link} {both}", f"{lead}{link} {measure}"]
        # Where the rows have no unit, the axis title is all that says what the numbers are.
        if any(not row.unit for chart in charts for row in chart.rows):
            return sentences(*fuller, f"{name} of {both}", *cut_measure)
        wordings = fuller + wordings
    return sentences(*wordings)


def _axes(charts: Sequence[Chart]) -> tuple[str | None, str | None]:
    """What is measured, and a phrase for what it is measured across."""
    measures = unique(value_title(chart) for chart in charts)
    positions = unique(position_title(chart) for chart in charts)
    if len(measures) > 1 and not is_combined(charts):
        measures = []
    if len(positions) != 1:
        return listed(measures) or None, None
    if not measures and all(chart.histogram for chart in charts):
        return positions[0], None
    on_numbers = all(
        chart.kind in ("line", "area", "scatter") and not any(row.label for row in chart.rows)
        for chart in charts
    )
    by_year = positions[0].lower() in ("year", "years", "date", "month")
    link = "against" if measures and on_numbers and not by_year else "by"
    return listed(measures) or None, f"{link} {positions[0]}"
