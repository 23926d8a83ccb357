"""A figure's alt text and long description, put together from its charts' findings."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, product, zip_longest

from unchart_pipeline.describe import (
    bars,
    cells,
    distributions,
    listing,
    pies,
    scatter,
    sketches,
    trends,
)
from unchart_pipeline.describe.compare import by_series, grouped
from unchart_pipeline.describe.quantities import as_spoken
from unchart_pipeline.describe.subject import chart_name, figure_name, is_combined, opening
from unchart_pipeline.describe.words import (
    Wordings,
    continued,
    fullest,
    listed,
    quoted,
    sentence,
    sentences,
    shortened,
    unique,
)
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Chart, Description, Kind, Reading

MAX_ALT_TEXT = 250
MAX_ALT_FINDINGS = 3  # more belong in the long description, even where they would fit
MAX_ALT_LABELS = 12

FINDINGS: dict[Kind, Callable[[Chart], list[Wordings]]] = {
    "area": trends.findings,
    "bar": bars.findings,
    "box": distributions.box_findings,
    "line": trends.findings,
    "pareto": bars.findings,
    "pie": pies.findings,
    "radar": bars.findings,
    "scatter": scatter.findings,
}
"""What there is to say of a chart with rows in one unit, most important first."""

MARKS: dict[Kind, str] = {"bar": "bars", "box": "boxes", "pareto": "bars", "scatter": "points"}
ESTIMATES = "Values given as “about” are estimates, measured from the chart."
UNCHECKED = "Its values are left out because they have not been checked."


def describe(
    reading: Reading,
    *,
    caption: str | None = None,
    approved: bool = False,
    language: Language | None = None,
    tabled: bool = False,
) -> Description:
    """Words for a blind reader, who cannot check a number.

    Values and findings are given only where the figure is `read` or a person has approved it.
    An image that is not a chart gets no words.
    """
    if reading.kind == "other" or reading.status == "failed":
        return Description(alt_text=None, long_description=None)
    has_rows = any(chart.rows for chart in reading.charts)
    if has_rows and reading.status == "no_table":  # an editor has given a sketch its table
        reading = replace(reading, status="needs_review")
    titles = {chart.title for chart in reading.charts}
    title = reading.title or (titles.pop() if len(titles) == 1 else None)
    openings = opening(figure_name(reading), title, caption, reading.charts)
    if has_rows and (approved or reading.status == "read"):
        return _with_values(reading, title, openings)
    return _without_values(reading, title, openings)


def _with_values(reading: Reading, title: str | None, openings: Wordings) -> Description:
    charts = [replace(chart, rows=tuple(map(as_spoken, chart.rows))) for chart in reading.charts]
    found = [_findings(chart) for chart in charts]
    if len(charts) == 1:
        alt_text = _fitted(openings, found[0][:MAX_ALT_FINDINGS])
    else:
        alt_text = _fitted(openings, _panel_findings(charts, title, found))

    paragraphs = [openings[0]]
    if any(row.basis == "measured" for chart in charts for row in chart.rows):
        paragraphs[0] += f" {ESTIMATES}"
    for number, (chart, findings) in enumerate(zip(charts, found, strict=True), start=1):
        layout = listing.layout(chart) if chart.rows else listing.axis_titles(chart)
        paragraphs.append(" ".join([*_panel_heading(charts, number, title), *layout]))
        paragraphs.append(" ".join(wordings[0] for wordings in findings))
        paragraphs += listing.values(chart)
    return Description(alt_text=alt_text, long_description="\n\n".join(filter(None, paragraphs)))


def _without_values(reading: Reading, title: str | None, openings: Wordings) -> Description:
    charts = reading.charts
    rows = [row for chart in charts for row in chart.rows]
    # A name without a letter may be a misplaced value.
    series = [name for name in unique(row.series for row in rows) if _is_named(name)]
    categories = [name for name in unique(row.label for row in rows) if _is_named(name)]
    labels = unique(reading.labels)
    if reading.status == "needs_review":
        labels = [name for name in labels if _is_named(name)]
    names = [
        *_some_of("its series include", series),
        *_some_of("its labels include", labels or sorted(categories)),
    ]
    told = [sketches.findings(sketch) for sketch in reading.sketches] if not rows else []
    main = _panel_titles(charts, title) + names
    if reading.cells:
        names = main = cells.summary(reading.cells)
    elif any(told):
        main = told[0] if len(charts) == 1 else _panel_findings(charts, title, told) + names
    paragraphs = [openings[0]]
    for number, chart in enumerate(charts, start=1):
        parts = [*_panel_heading(charts, number, title), *listing.axis_titles(chart)]
        parts += [wordings[0] for found in told[number - 1 : number] for wordings in found]
        paragraphs.append(" ".join(parts))
    paragraphs.append(" ".join(wordings[0] for wordings in names))
    paragraphs += cells.rows(reading.cells) if reading.cells else []
    if reading.status == "needs_review" and reading.kind in FINDINGS:
        paragraphs.append(UNCHECKED)
    return Description(
        alt_text=_fitted(openings, main[:2]),
        long_description="\n\n".join(filter(None, paragraphs)),
    )


def _is_named(text: str) -> bool:
    return any(letter.isalpha() for letter in text) and not re.fullmatch(r"Series \d+", text)


def _some_of(lead: str, names: Sequence[str]) -> list[Wordings]:
    if not names:
        return []
    counts = [len(names), *range(min(len(names), MAX_ALT_LABELS), 0, -1)]
    return [sentences(*(f"{lead} {listed(names[:count])}" for count in counts))]


def _findings(chart: Chart) -> list[Wordings]:
    """Rows in different units are on different axes, so they are never compared."""
    if not chart.rows or chart.kind not in FINDINGS:
        return []
    find = distributions.histogram_findings if chart.histogram else FINDINGS[chart.kind]
    by_unit = grouped(chart.rows, lambda row: row.unit)
    if len(by_unit) == 1:
        return find(chart)
    parts = []
    for rows in by_unit.values():
        names = listed(unique(by_series(rows)))
        if len(by_series(rows)) == 1:
            rows = [replace(row, series=None) for row in rows]
        lead = f"For {names}," if names else "On one scale,"
        parts.append([_led(lead, wordings) for wordings in find(replace(chart, rows=tuple(rows)))])
    return [wordings for rank in zip_longest(*parts) for wordings in rank if wordings]


def _led(lead: str, wordings: Wordings) -> Wordings:
    return tuple(continued(lead, text) for text in wordings)


def _panel_findings(
    charts: Sequence[Chart], title: str | None, found: Sequence[list[Wordings]]
) -> list[Wordings]:
    """One finding that covers every panel, since to describe only the first would mislead."""
    distinct = len(unique(chart.title for chart in charts)) == len(charts)
    mains = []
    for number, (chart, findings) in enumerate(zip(charts, found, strict=True), start=1):
        if is_combined(charts):
            lead = f"For the {MARKS.get(chart.kind, chart.kind)},"
        else:
            lead = f"In {quoted(chart.title or '')}," if distinct else f"In chart {number},"
        mains += [_led(lead, findings[0])] if findings else []
    depth = max(map(len, mains), default=0)
    together = [
        " ".join(main[min(level, len(main) - 1)] for main in mains) for level in range(depth)
    ]
    titles = [text for wordings in _panel_titles(charts, title) for text in wordings]
    return [(*together, *titles)] if together or titles else []


def _panel_titles(charts: Sequence[Chart], title: str | None) -> list[Wordings]:
    titles = [quoted(text) for text in unique(chart.title for chart in charts) if text != title]
    if len(charts) < 2 or not titles:
        return []
    verb = "are" if len(titles) == len(charts) else "include"
    return [sentences(f"the panels {verb} {listed(titles)}")]


def _panel_heading(charts: Sequence[Chart], number: int, title: str | None) -> list[str]:
    if len(charts) == 1:
        return []
    chart = charts[number - 1]
    titled = f" titled {quoted(chart.title)}" if chart.title and chart.title != title else ""
    return [sentence(f"chart {number}: {chart_name(chart)}{titled}")]


def _fitted(openings: Wordings, findings: Sequence[Wordings]) -> str:
    """As much as fits: a whole subject comes first, then the main finding, then the others."""
    main = findings[0] if findings else ()
    whole = [start for start in openings if "…" not in start]
    choices = chain(product(whole, main[:-1]), product(whole, main), product(openings, main))
    pairs = (f"{start} {finding}" for start, finding in choices)
    text = next((pair for pair in pairs if len(pair) <= MAX_ALT_TEXT), None)
    text = text or fullest(openings, MAX_ALT_TEXT) or shortened(openings[-1], MAX_ALT_TEXT)
    for wordings in findings[1:]:
        if more := fullest(wordings, MAX_ALT_TEXT - len(text) - 1):
            text += f" {more}"
    return text
