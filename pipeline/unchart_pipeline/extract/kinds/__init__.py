"""One reader for each kind of chart: a module with `read(panel) -> Outcome`."""

from collections.abc import Callable
from dataclasses import replace

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.kinds import (
    areas,
    bars,
    boxes,
    dots,
    heatmaps,
    lines,
    pies,
    points,
    points_over_bars,
    radars,
)
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.outcome import Outcome
from unchart_pipeline.result import Kind

READERS: dict[Kind, Callable[[Panel], Outcome]] = {
    "area": areas.read,
    "bar": bars.read,
    "box": boxes.read,
    "heatmap": heatmaps.read,
    "line": lines.read,
    "pareto": bars.read,
    "pie": pies.read,
    "radar": radars.read,
    "scatter": points.read,
}


def read_panel(panel: Panel, kind: Kind) -> list[Outcome]:
    """The panel's chart, and a second one where a line or points lie over its bars."""
    if kind in ("line", "scatter") and dots.has_named_rows(panel):
        return [dots.read(panel)]
    mixed = kind in ("bar", "line") and lines.runs_over_bars(panel)
    outcome = READERS["bar" if mixed else kind](panel)
    outcome = replace(outcome, chart=replace(outcome.chart, kind="bar" if mixed else kind))
    if outcome.chart.kind != "bar" or not outcome.chart.rows or outcome.chart.histogram:
        return [outcome]  # a curve over a histogram was fitted to it
    over = (lines.read_over_bars if mixed else points_over_bars.read)(panel, outcome.chart)
    if not over or not over.chart.rows:
        return [replace(outcome, doubts=outcome.doubts + (over.doubts if over else ()))]
    return [replace(outcome, doubts=tuple(d for d in outcome.doubts if not _met(d, over))), over]


def _met(doubt: Doubt, over: Outcome) -> bool:
    """Whether the keys or the values that the bars left are those of the chart over them."""
    rows = over.chart.rows
    if doubt.code is Code.UNUSED_VALUE:
        return any(row.basis == "printed" for row in rows)  # which has checked the rest
    return doubt.code is Code.UNUSED_KEY and {*doubt.names} <= {row.series for row in rows}
