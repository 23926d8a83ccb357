"""Reads heat maps: each cell's colour against the colour bar, or the number printed in it."""

from dataclasses import replace

import numpy as np

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.appearance import lab, sampled
from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.axes.colour_bar import OFF_THE_BAR, ColourBar, find_colour_bar
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.axes.reading import read_axis
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.outcome import Outcome, doubt_of_rows, illegible, measure
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.result import Row

SAME_COLOUR = 1.2  # CIELAB distance within which places on the bar cannot be told apart
EVEN = 0.2  # of a cell, by which labels may be out of step
CORNERS = np.array([(x, y) for x in (-0.33, 0, 0.33) for y in (-0.33, 0.33)])  # clear of a number


def read(panel: Panel) -> Outcome:
    chart = panel.empty_chart("heatmap")
    cells = [_middles(panel, axis) for axis in (panel.x, panel.y)]
    if not all(map(len, cells)):
        return Outcome(chart, (Doubt(Code.NO_LABELS, ("rows and columns",)),))
    size = np.array([np.diff(middles).mean() for middles in cells])
    bar, rows, unmatched, wrong = (
        find_colour_bar(panel.picture, panel.found, panel.plot),
        [],
        [],
        [],
    )
    axis = _axis_of(panel, bar) if bar else Axis(1)
    numbers = [(t, n[0]) for t in panel.found.texts if (n := readings_of(t.text))]
    for y, name in zip(cells[1], panel.y.labels, strict=True):
        for x, label in zip(cells[0], panel.x.labels, strict=True):
            box = Box(*((x, y) - size / 2).tolist(), *((x, y) + size / 2).tolist())
            colour = np.median(lab(sampled(panel.picture, (x, y) + CORNERS * size)), axis=0)
            row = Row(series=name.text, label=label.text, value=0, box=box)
            measured = bar and _measured(row, bar, axis, colour)
            printed = next((n for text, n in numbers if box.contains(text.box.centre)), None)
            if printed:
                rows.append(replace(row, value=printed.value, unit=printed.unit, basis="printed"))
                slack = measured and 3 * measured.uncertainty + printed.step
                if measured and slack and abs(measured.value - printed.value) > slack:
                    rows[-1] = replace(rows[-1], measured=measured.value)
                    wrong.append(rows[-1])
            elif measured:
                rows.append(measured)
            else:
                unmatched.append(row)
    if not rows:
        return Outcome(chart, (Doubt(Code.NO_SCALE, ("colour",)),))
    doubts = doubt_of_rows(Code.OFF_THE_BAR, unmatched + wrong)
    doubts += illegible(panel.x.labels + panel.y.labels)
    doubts += axis.doubts if axis.scale else [Doubt(Code.NO_SCALE, ("colour",))]
    return Outcome(replace(chart, rows=tuple(rows)), tuple(doubts))


def _middles(panel: Panel, axis: Axis) -> Floats:
    """Those of the cells along an axis. None unless there is one evenly spaced label for each."""
    low, high = panel.plot.span(axis.dimension)
    count = len(axis.labels)
    if count < 2:
        return np.zeros(0)
    pitch = (axis.positions[-1] - axis.positions[0]) / (count - 1)
    even = np.abs(np.diff(axis.positions) / pitch - 1).max() < 2 * EVEN
    if even and abs(count * pitch - (high - low)) < 3 * EVEN * pitch:
        return np.asarray(low + (np.arange(count) + 0.5) * (high - low) / count)
    return np.array(axis.positions) if even and count * pitch < high - low else np.zeros(0)


def _axis_of(panel: Panel, bar: ColourBar) -> Axis:
    titles = [
        text.text
        for text in panel.texts("axis_title", "other")
        if text not in bar.labels
        and text.box.gap(bar.box) < min(text.box.gap(panel.plot), 6 * text.height)
    ]
    axis = read_axis(panel.picture, bar.box, bar.labels, bar.dimension)
    return replace(axis, title=next(iter(titles), None))


def _measured(row: Row, bar: ColourBar, axis: Axis, colour: Floats) -> Row | None:
    apart = np.linalg.norm(bar.colours - colour, axis=1)
    if apart.min() > OFF_THE_BAR or not axis.scale:
        return None
    alike = bar.places[apart < apart.min() + SAME_COLOUR]
    value, uncertainty = measure(axis.scale, bar.places[apart.argmin()], 1 + np.ptp(alike) / 2)
    return replace(
        row, value=value, uncertainty=uncertainty, unit=axis.symbol, value_title=axis.title
    )
