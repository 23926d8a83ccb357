"""Reads a bar chart from its printed values alone, for bars that cannot be measured: solids in
perspective, and rows of little pictures."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.appearance import Appearance, distances, fill_of, lab, sampled
from unchart_pipeline.extract.axes.categories import label_places
from unchart_pipeline.extract.bars.series import in_legend_order, key_fills
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.rows import counts_years
from unchart_pipeline.extract.outcome import Outcome, doubt_of_texts, illegible
from unchart_pipeline.extract.printed import Printed, printed_values
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart, Row

LEAST_FILLED = 0.7  # of the cells that the labels and keys make


def read_printed_values(panel: Panel) -> Outcome | None:
    named = [a for a in (panel.x, panel.y) if a.labels and (not a.scale or counts_years(a))]
    axis = max(named, key=lambda axis: len(axis.labels), default=None)
    labelled = {label.box for own in (panel.x, panel.y, panel.second_y) for label in own.labels}
    printed = [
        value
        for value in printed_values(panel.found.texts)
        if value.text.box not in labelled and value.text.box.gap(panel.plot) < 4 * panel.text_height
    ]
    if not axis or len(printed) < 2:
        return None
    across, series = axis.dimension, max(len(panel.keys), 1)
    spots = np.array([value.text.box.centre[across] for value in printed])
    places = label_places(axis, spots)
    for _ in range(2):  # in perspective, all stand a little to one side
        homes = np.abs(spots[:, None] - places).argmin(axis=1)
        places = places + np.mean(spots - places[homes])
    groups = [[printed[i] for i in np.flatnonzero(homes == home)] for home in range(len(places))]
    if sum(len(own) for own in groups if len(own) <= series) < LEAST_FILLED * series * len(places):
        return None
    spreads = [np.ptp([value.text.box.centre[across] for value in own]) for own in groups if own]
    stacked = series > 1 and bool(np.median(spreads) < 0.5 * panel.text_height)
    rows, doubts = [], [Doubt(Code.BY_PRINT, ("bars",)), *illegible(axis.labels)]
    for label, own in zip(axis.labels, groups, strict=True):
        own.sort(key=lambda value: value.text.box.centre[(across + stacked) % 2])
        pairs = list(zip(own, _names(panel, own, 1 - across, stacked), strict=False))
        doubts += doubt_of_texts(Code.UNUSED_LABEL, [] if own else [label])
        rows += [
            Row(
                series=name, label=label.text, value=value.numbers[0].value, basis="printed",
                unit=value.numbers[0].unit or panel.axis(1 - across).symbol,
                box=_reach(panel, value, 1 - across, stacked),
            )
            for value, name in pairs
            if name or series == 1
        ]  # fmt: skip
    chart = Chart(
        kind="bar", title=panel.title, x_title=panel.x.title, y_title=panel.y.title,
        orientation="horizontal" if across else "vertical", stacked=stacked,
        rows=tuple(sorted(rows, key=lambda row: [r.series for r in rows].index(row.series))),
    )  # fmt: skip
    return Outcome(chart, tuple(doubts))


def _reach(panel: Panel, value: Printed, dimension: int, stacked: bool) -> Box:
    """Where the value's bar must be: under it, or between it and the baseline."""
    box, foot = value.text.box, panel.plot.bottom if dimension else panel.plot.left
    if stacked:
        return box.grown(0.4 * value.text.height)
    return box.with_span(dimension, *sorted((box.centre[dimension], foot)))


def _names(
    panel: Panel, values: Sequence[Printed], dimension: int, stacked: bool
) -> list[str | None]:
    if len(panel.keys) < 2 or not values:
        return [panel.keys[0].text.text if panel.keys else None]
    fills = [_fill(panel, _reach(panel, value, dimension, stacked)) for value in values]
    keys = [Appearance(key.colour * (1, 1, 1, 0)) for key in key_fills(panel, panel.keys)]
    order = in_legend_order(distances(fills, keys), prior=1)[0]
    return [panel.keys[i].text.text if i >= 0 else None for i in order]


def _fill(panel: Panel, box: Box) -> Appearance:
    grid = np.stack(np.meshgrid(*(np.linspace(*box.span(d), 14) for d in (0, 1))), axis=-1)
    pixels = sampled(panel.picture, grid.reshape(-1, 2))
    inked = np.linalg.norm(lab(pixels) - panel.paper, axis=1) > 10
    return Appearance(fill_of(pixels[inked] if inked.any() else pixels).colour * (1, 1, 1, 0))
