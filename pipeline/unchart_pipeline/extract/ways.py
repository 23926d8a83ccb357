"""Rival ways to read a panel. Each supposes that the usual reading was misled by one thing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from unchart_pipeline.doubts import Code
from unchart_pipeline.extract.bars.aligned import with_values_in_line
from unchart_pipeline.extract.bars.listed import read_printed_values
from unchart_pipeline.extract.bars.pieces import with_sure_bars
from unchart_pipeline.extract.bars.slots import with_bars_in_slots
from unchart_pipeline.extract.kinds import bars, lines, pies, points, read_panel
from unchart_pipeline.extract.layout.coloured import with_coloured_names
from unchart_pipeline.extract.layout.false_keys import with_fewer_keys
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.listed import read_printed_points
from unchart_pipeline.extract.outcome import Outcome
from unchart_pipeline.extract.pies.labels import with_shares_under_names
from unchart_pipeline.extract.verify import unmatched
from unchart_pipeline.kinds import BARS
from unchart_pipeline.result import Kind

Way = Callable[[Panel, Kind], list[Outcome] | None]
"""None where it does not apply."""


KEYED: tuple[Kind, ...] = ("area", "bar", "line", "pie", "scatter")


def _supposing(change: Callable[[Panel], Panel | None], *kinds: Kind) -> Way:
    """The usual reader, on a panel in which something else was found."""

    def way(panel: Panel, kind: Kind) -> list[Outcome] | None:
        changed = change(panel) if kind in kinds else None
        return read_panel(changed, kind) if changed else None

    return way


def _reading(read: Callable[[Panel], Outcome | None], *kinds: Kind) -> Way:
    def way(panel: Panel, kind: Kind) -> list[Outcome] | None:
        outcome = read(panel) if kind in kinds else None
        return (
            [replace(outcome, chart=replace(outcome.chart, kind=kind))]
            if outcome and outcome.chart.rows
            else None
        )

    return way


def _without_markers(panel: Panel) -> Panel | None:
    return panel.finding(markers=()) if panel.found.markers else None


def _with_outlined_bars(panel: Panel) -> Panel | None:
    outlines = panel.found.outlines
    same = unmatched([bar.box for bar in panel.found.bars], outlines) == (0, 0)
    return panel.finding(bars=outlines, boxes=()) if outlines and not same else None


def _without_line(panel: Panel) -> Panel | None:
    return panel.finding(strands=()) if lines.runs_over_bars(panel) else None


PROMPTS = {
    "no markers": {Code.LOOSE_LINE, Code.LOOSE_MARKERS, Code.BEND, Code.DOUBLED_POINT},
    "fewer keys": {Code.UNUSED_KEY, Code.UNLIKE_KEY, Code.UNNAMED_SERIES},
}
"""Only such a doubt makes these ways worth their time."""


def read_another_way(name: str, panel: Panel, kind: Kind, usual: list[Outcome]) -> list[Outcome]:
    """The usual outcomes themselves, where this way has nothing else to offer."""
    doubts = {doubt.code for outcome in usual for doubt in outcome.doubts}
    prompted = name not in PROMPTS or PROMPTS[name] & doubts
    if name == "bars in slots" and not panel.keys and usual[0].chart.stacked:
        prompted = doubts - {Code.UNNAMED_SERIES, Code.ABSENT_BARS}  # only keys part its stacks
    return (WAYS[name](panel, kind) if prompted else None) or usual


WAYS: dict[str, Way] = {
    "coloured names": _supposing(with_coloured_names, *KEYED),
    "fewer keys": _supposing(with_fewer_keys, *KEYED),
    "no line": _supposing(_without_line, *BARS),
    "sure bars": _supposing(with_sure_bars, *BARS),
    "outlined bars": _supposing(_with_outlined_bars, *BARS),
    "bars in slots": _supposing(with_bars_in_slots, *BARS),
    "values in line": _supposing(with_values_in_line, *BARS),
    "overlaid bars": _reading(bars.read_overlaid, "bar"),
    "spikes": _reading(bars.read_spikes, "bar"),
    "printed values": _reading(read_printed_values, *BARS),
    "printed points": _reading(read_printed_points, "line"),
    "no markers": _supposing(_without_markers, "line"),
    "lines by colour": _reading(lines.read_by_colour, "line"),
    "lines by columns": _reading(lines.read_by_columns, "line"),
    "slopes": _reading(lines.read_slopes, "line"),
    "lines downwards": _reading(lines.read_downwards, "line"),
    "sure points": _reading(points.read_sure_points, "scatter"),
    "pie by labels": _reading(partial(pies.read, by_labels=True), "pie"),
    "shares under names": _supposing(with_shares_under_names, "pie"),
}
