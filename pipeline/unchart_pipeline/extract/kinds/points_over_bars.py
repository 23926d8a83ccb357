"""Reads points that have a key of their own and stand over bars, such as an earlier year's."""

from dataclasses import replace

import numpy as np

from unchart_pipeline.detect.maps import blobs
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.appearance import lab, sampled
from unchart_pipeline.extract.layout.legends import Key
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.outcome import Outcome, measure
from unchart_pipeline.geometry import Box, Point
from unchart_pipeline.result import Chart, Row

LIKE_KEY = 15  # CIELAB distance


def read(panel: Panel, bars: Chart) -> Outcome | None:
    dimension = int(bars.orientation == "vertical")
    axis = panel.second_y if dimension and panel.second_y.scale else panel.axis(dimension)
    keys = [key for key in panel.keys if all(key.text.text != row.series for row in bars.rows)]
    if not keys or not axis.scale:
        return None
    categories: dict[tuple[str | None, str | None], list[Box]] = {}
    for row in bars.rows:
        categories.setdefault((row.group, row.label), []).extend([row.box] if row.box else [])
    rows: list[Row] = []
    for key in keys:
        own = []
        for (group, label), boxes in categories.items():
            if spot := _spot_like(panel, key, Box.union(boxes).centre[1 - dimension], dimension):
                value, uncertainty = measure(axis.scale, spot[dimension], 1.5 * panel.found.pixel)
                box = Box(*spot, *spot).grown(3 * panel.found.pixel)
                row = Row(series=key.text.text, label=label, group=group, value=value, box=box)
                own.append(
                    replace(row, uncertainty=uncertainty, unit=axis.symbol, value_title=axis.title)
                )
        rows += own if len(own) >= max(3, len(categories) / 2) else []
    if not rows:
        return None
    chart = replace(panel.empty_chart("scatter"), rows=tuple(rows))
    return Outcome(chart, (Doubt(Code.BY_KEY_COLOUR),))


def _spot_like(panel: Panel, key: Key, place: float, dimension: int) -> Point | None:
    """The middle of the one short stretch through a category that has the colour of a key."""
    pixel, swatch = panel.found.pixel, key.swatch.box
    along = np.arange(*panel.plot.span(dimension), pixel / 2)
    points = np.column_stack([np.full(len(along), place), along][:: 1 if dimension else -1])
    colours = lab(sampled(panel.picture, np.vstack([swatch.centre, points])))
    runs = blobs(np.linalg.norm(colours[1:] - colours[0], axis=1, keepdims=True) < LIKE_KEY)
    longest = 1.5 * max(swatch.height, panel.text_height)
    spots = (
        points[own].mean(axis=0) for own, _ in runs if 2 * pixel < np.ptp(along[own]) < longest
    )
    clear = [(float(x), float(y)) for x, y in spots if not swatch.contains((x, y))]
    return clear[0] if len(clear) == 1 else None
