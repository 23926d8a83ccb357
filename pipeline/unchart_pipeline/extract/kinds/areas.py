"""Reads area charts, plain and stacked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.appearance import Appearance, fill_of, sampled
from unchart_pipeline.extract.bars.series import in_legend_order, key_fills
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.bands import find_bands
from unchart_pipeline.extract.lines.names import whole_lines
from unchart_pipeline.extract.lines.rows import point_rows, too_flat, unscaled
from unchart_pipeline.extract.lines.series import LONGEST_GAP
from unchart_pipeline.extract.lines.traces import Trace, trace_lines
from unchart_pipeline.extract.lines.vertices import data_points
from unchart_pipeline.extract.outcome import Outcome, doubt_of_texts, illegible
from unchart_pipeline.extract.printed import nearest_pairs
from unchart_pipeline.geometry import Floats
from unchart_pipeline.result import Row
from unchart_pipeline.rounding import rounded, rounded_up

NAME_REACH = 12  # text heights; names of thin bands are pushed far aside
BELOW = 4.0  # segmenter pixels under an edge at which its fill is sampled
CROSSING = 4.0  # segmenter pixels by which one edge must pass another to show an overlap


def read(panel: Panel) -> Outcome:
    chart = panel.empty_chart("area")
    if outcome := unscaled(panel, chart):
        return outcome
    bands, translucent = find_bands(panel)
    edges = bands or _traced_edges(panel)
    if not edges:
        return Outcome(chart, (Doubt(Code.NO_MARKS, ("areas",)),))
    xs = np.linspace(*panel.plot.span(0), 50)
    edges.sort(key=lambda edge: -np.interp(xs, *edge.points.T).mean())  # from the bottom up
    heights = np.array([np.interp(xs, *edge.points.T) for edge in edges])
    if (
        len(edges) > max(len(panel.keys), 1)
        and heights[-1].max() < panel.plot.top + CROSSING * panel.found.pixel
        and (panel.keys or len(panel.texts("series_label")) < len(edges) == 2)
    ):
        edges, heights = edges[:-1], heights[:-1]  # the plot's own tint
    stacked = (
        len(edges) > 1
        and not translucent
        and bool((np.diff(heights, axis=0) > CROSSING * panel.found.pixel).mean(axis=1).max() < 0.1)
    )
    names, doubts = _names(panel, edges)
    places = _shared_places(panel, edges)
    rows: list[Row] = []
    below: list[Row] = []
    for name, edge in zip(names, edges, strict=True):
        points = (
            np.column_stack([places, np.interp(places, *edge.points.T)])
            if stacked
            else _points_of(panel, edge)
        )
        tops, more = point_rows(panel, name, points, panel.y, traced=True)
        rows += (
            [_own_height(top, under) for top, under in zip(tops, below, strict=True)]
            if stacked and below
            else tops
        )
        below, doubts = tops, doubts + more
    if not rows:
        return Outcome(chart, (Doubt(Code.NO_VALUES),))
    if not bands:
        doubts.append(Doubt(Code.UNEVEN_FILLS))
    if len(edges) > 1:
        doubts.append(Doubt(Code.STACKED_AREAS if stacked else Code.OVERLAID_AREAS))
    return Outcome(
        replace(chart, stacked=stacked, rows=tuple(rows)), tuple(doubts + too_flat(rows))
    )


def _traced_edges(panel: Panel) -> list[Trace]:
    strands = [np.array(strand.points) for strand in panel.found.strands if len(strand.points) > 1]
    edges = trace_lines(panel, [Trace(points, _fill_under(panel, points)) for points in strands])
    return whole_lines(edges, LONGEST_GAP * panel.plot.width)


def _fill_under(panel: Panel, points: Floats) -> Appearance:
    slope = np.abs(np.gradient(points[:, 1]) / np.maximum(np.gradient(points[:, 0]), 0.1))
    drop = BELOW * panel.found.pixel * np.minimum(np.hypot(1, slope), 3)
    fill = fill_of(sampled(panel.picture, points + np.column_stack([0 * drop, drop])))
    return Appearance(fill.colour * (1, 1, 1, 0))


def _points_of(panel: Panel, edge: Trace) -> Floats:
    """Markers bulge from a fill, so where an edge has them they are its points."""
    boxes = sorted(marker.box for marker in panel.found.markers)
    on = [b.centre for b in boxes if abs(edge.height_at(b.centre[0]) - b.centre[1]) < b.height]
    marked = len(on) > 3 and np.diff([x for x, _ in on]).max() < 0.3 * panel.plot.width
    if marked and on[-1][0] - on[0][0] > 0.9 * np.ptp(edge.points[:, 0]):
        return np.array(on)
    return data_points(panel, edge, np.zeros((0, 2)))


def _shared_places(panel: Panel, edges: Sequence[Trace]) -> Floats:
    """Where any of the edges has a point. One just beside a place that more edges share is the
    same corner, rounded off."""
    xs = np.sort(np.concatenate([_points_of(panel, edge)[:, 0] for edge in edges]))
    runs = np.split(xs, np.flatnonzero(np.diff(xs) > 3 * panel.found.pixel) + 1)
    runs = [run for run in runs if len(run)]
    places, counts = np.array([run.mean() for run in runs]), np.array(list(map(len, runs)))
    if len(places) < 3:
        return places
    near = np.abs(places[:, None] - places) < 0.3 * np.median(np.diff(places))
    return np.asarray(places[counts >= (near * counts).max(axis=1)])


def _own_height(top: Row, under: Row) -> Row:
    uncertainty = float(np.hypot(top.uncertainty, under.uncertainty))
    return replace(
        top,
        value=rounded(max(top.value - under.value, 0), top.uncertainty),
        uncertainty=rounded_up(uncertainty),
    )


def _band_cost(panel: Panel, edges: Sequence[Trace], index: int, text: Text) -> float:
    """In text heights, how far a name stands from a band."""
    x, y = text.box.centre
    top = edges[index].height_at(x)
    bottom = edges[index - 1].height_at(x) if index else panel.plot.bottom
    return (max(top - y, y - bottom, 0) + 0.05 * abs((top + bottom) / 2 - y)) / text.height


def _names(panel: Panel, edges: Sequence[Trace]) -> tuple[list[str | None], list[Doubt]]:
    names: list[str | None] = [None] * len(edges)
    remarks = [
        t for t in panel.texts("other") if panel.plot.contains(t.box.centre) and t.text[0].isalpha()
    ]
    beside = panel.texts("series_label", "legend_entry")
    beside += remarks * (1 < len(edges) == len(beside) + len(remarks))
    texts = [key.text for key in panel.keys] or beside
    if panel.keys:
        fills, keys = (
            [a.colour for a in some]
            for some in ([e.ink for e in edges], key_fills(panel, panel.keys))
        )
        # Areas are often translucent where their keys are not, which shifts all colours alike.
        shift = (np.mean(fills, axis=0) - np.mean(keys, axis=0)) * (len(fills) == len(keys))
        order, _ = in_legend_order(np.linalg.norm(np.array(fills)[:, None] - keys - shift, axis=2))
        names = [texts[j].text if j >= 0 else None for j in order]
    else:
        costs = np.array(
            [[_band_cost(panel, edges, i, t) for t in texts] for i in range(len(edges))]
        )
        for i, j in nearest_pairs(costs, NAME_REACH):
            names[i] = texts[j].text
    doubts = illegible(texts) + doubt_of_texts(
        Code.UNUSED_KEY if panel.keys else Code.UNUSED_LABEL,
        (t for t in texts if t.text not in names),
    )
    if len(edges) > 1 and None in names:
        doubts.append(Doubt(Code.UNNAMED_SERIES, size=names.count(None)))
        names = [name or f"Series {i + 1}" for i, name in enumerate(names)]
    return names, doubts
