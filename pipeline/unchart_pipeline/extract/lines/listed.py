"""Reads a line chart from its printed values alone, for lines that are not drawn to scale."""

from dataclasses import replace

import numpy as np

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.series import find_series
from unchart_pipeline.extract.outcome import Outcome
from unchart_pipeline.extract.printed import REACH, nearest_pairs, printed_values
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Row

LEAST_PRINTED = 0.8  # of the places at which a line passes a label


def read_printed_points(panel: Panel) -> Outcome | None:
    axis, height = panel.x, panel.text_height
    printed = [p for p in printed_values(panel.found.texts) if p.text not in axis.labels]
    if not 1 < len(axis.labels) <= len(printed) / LEAST_PRINTED:
        return None
    series, doubts = find_series(panel)
    spots = [
        (one.name, i, Box.around([(x, one.line.height_at(x))]))
        for one in series
        for i, x in enumerate(axis.positions)
        if one.line.points[0, 0] - 2 * height < x < one.line.points[-1, 0] + 2 * height
    ]
    gaps = [
        [spot.gap(p.text.box) + 0.5 * abs(spot.left - p.text.box.centre[0]) for p in printed]
        for _, _, spot in spots
    ]
    rows = tuple(
        Row(
            series=name, label=axis.labels[i].text, x=axis.values[i], value=number.value,
            unit=number.unit or panel.y.symbol, basis="printed",
            box=spot.grown(3 * panel.found.pixel),
        )
        for k, j in nearest_pairs(np.array(gaps) / height, 1.5 * REACH)
        for (name, i, spot), number in [(spots[k], printed[j].numbers[0])]
    )  # fmt: skip
    if len(rows) < max(LEAST_PRINTED * len(spots), 3):
        return None
    return Outcome(
        replace(panel.empty_chart("line"), rows=rows), (Doubt(Code.BY_PRINT, ("lines",)), *doubts)
    )
