"""Choosing what to say of a chart. `describe.wording` puts it into a language."""

from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest

from unchart_pipeline.describe.findings import categories, distributions, scatter, trends
from unchart_pipeline.describe.findings.claims import Both, Either, Finding, OfSeries
from unchart_pipeline.describe.findings.compare import by_series, grouped
from unchart_pipeline.describe.words import unique
from unchart_pipeline.result import Chart

FINDERS: dict[str, Callable[[Chart], list[Finding]]] = {
    "area": trends.findings,
    "bar": categories.bar_findings,
    "box": distributions.box_findings,
    "heatmap": categories.cell_findings,
    "line": trends.findings,
    "pareto": categories.bar_findings,
    "pie": categories.pie_findings,
    "radar": categories.bar_findings,
    "scatter": scatter.findings,
}


def findings(chart: Chart) -> list[Finding]:
    """The most important first. Rows in different units are never compared."""
    if not chart.rows or chart.kind not in FINDERS:
        return []
    spread = chart.histogram or distributions.counts_numbers(chart)
    find = distributions.histogram_findings if spread else FINDERS[chart.kind]
    by_axis = grouped(chart.rows, lambda row: (row.unit, row.value_title))
    if len(by_axis) == 1:
        return find(chart)
    parts = []
    for rows in by_axis.values():
        name = rows[0].value_title
        if len(by_series(rows)) == 1:
            name = next(iter(unique(by_series(rows))), name)
            rows = [replace(row, series=None) for row in rows]
        found = find(replace(chart, rows=tuple(rows)))
        parts.append([OfSeries(name, finding) if name else finding for finding in found])
    if len(parts) == 2 and all(parts):  # neither axis is the lesser one
        (first, *more), (second, *others) = parts
        return [Either([Both(first, second), first]), *more, *others]
    return [finding for rank in zip_longest(*parts) for finding in rank if finding is not None]
