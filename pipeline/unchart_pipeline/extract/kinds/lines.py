"""Reads line charts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.appearance import lab_of_ink
from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.axes.sides import on_the_right, pull_of_name
from unchart_pipeline.extract.bars.pieces import fill_of_mark, is_blank
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.columns import series_by_columns
from unchart_pipeline.extract.lines.downwards import runs_downwards, turned_over
from unchart_pipeline.extract.lines.guides import is_an_edge
from unchart_pipeline.extract.lines.knots import find_knots, fitted_to
from unchart_pipeline.extract.lines.leftovers import has_loose_line
from unchart_pipeline.extract.lines.names import by_dashes_alone, ink_in
from unchart_pipeline.extract.lines.printed_scale import with_printed_scale, with_values_apart
from unchart_pipeline.extract.lines.rows import (
    is_continuous,
    point_rows,
    too_flat,
    unscaled,
    with_error_bars,
)
from unchart_pipeline.extract.lines.series import (
    Found,
    Series,
    find_series,
    series_by_colour,
    series_of_slopes,
)
from unchart_pipeline.extract.lines.traces import Trace
from unchart_pipeline.extract.lines.vertices import data_points
from unchart_pipeline.extract.outcome import Outcome, repeated
from unchart_pipeline.extract.printed import REACH, Printed, printed_values, with_printed
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.result import NAMELESS, Chart, Row

OVER_BARS = 0.35  # of the plot's width, which a line over bars must cover to be data
BENDS = 0.04  # of the plot's height, by which a line may stray from its points' polygon
OVERSHOOT = 0.05  # of the same, by which it may run on beyond them


def read_by_colour(panel: Panel) -> Outcome | None:
    return None if runs_over_bars(panel) else read(panel, series_by_colour)


def read_by_columns(panel: Panel) -> Outcome | None:
    return None if runs_over_bars(panel) or len(panel.keys) < 2 else read(panel, series_by_columns)


def read_slopes(panel: Panel) -> Outcome | None:
    return None if runs_over_bars(panel) else read(panel, series_of_slopes)


def read(panel: Panel, find: Callable[[Panel], Found] = find_series) -> Outcome:
    chart = panel.empty_chart("line")
    panel = with_printed_scale(with_values_apart(replace(panel, y=panel.y.even_or_not())))
    if outcome := unscaled(panel, chart):
        unlabelled = outcome.doubts and outcome.doubts[0].code is Code.NO_LABELS
        rows = _marked_rows(panel) if unlabelled and not panel.x.labels else []
        return replace(outcome, chart=replace(chart, rows=tuple(rows)))
    series, doubts = find(panel)
    if not series:
        return Outcome(chart, (Doubt(Code.NO_MARKS, ("lines",)),))
    rows = []
    for one, axis, points in zip(
        series, _value_axes(panel, series), _points(panel, series), strict=True
    ):
        name = one.name
        if len(series) == 2 and panel.second_y.scale and NAMELESS.fullmatch(name or ""):
            name = axis.title or name
        if len(points) > 2 and not len(one.markers):  # the round end of a stroke is no corner
            gaps = np.linalg.norm(np.diff(points, axis=0, prepend=-np.inf), axis=1)
            points = points[gaps > 2 * panel.found.pixel]
        found, more = point_rows(panel, name, points, axis, traced=not len(one.markers))
        if (
            len(points) > 1
            and Trace(points, one.line.ink).distance_to(_between(one.line, points)).max()
            > BENDS * panel.plot.height
        ):
            more.append(Doubt(Code.BEND, box=Box.around(points)))
        if not is_continuous(panel.x) and _runs_on(one.line, points):
            more.append(Doubt(Code.LOOSE_LINE, box=Box.around(one.line.points)))
        if len(one.markers) and _overshoot(one.line, points) > OVERSHOOT * panel.plot.height:
            more.append(Doubt(Code.RUNS_ON, box=Box.around(one.line.points)))
        if len(one.markers) and _doubles_up(panel, points):
            more.append(Doubt(Code.DOUBLED_POINT, box=Box.around(points)))
        rows += with_error_bars(panel, found, axis)
        doubts += more
    if not rows:
        return Outcome(chart, (Doubt(Code.NO_VALUES),))
    rows, more = _with_printed(panel, rows)
    doubts += more + _doubts(panel, rows)
    inks = np.array([lab_of_ink(one.line.ink) for one in series])
    if not panel.found.bars and has_loose_line(panel, inks):
        doubts.append(Doubt(Code.LOOSE_COLOUR))
    return Outcome(replace(chart, rows=tuple(rows)), tuple(doubts))


def _marked_rows(panel: Panel) -> list[Row]:
    """Markers have values, in their order, though no label says where they stand."""
    series = find_series(panel)[0] if len(panel.found.markers) > 2 else []
    marked = (one for one in series if len(one.markers))
    return [row for one in marked for row in point_rows(panel, one.name, one.markers, panel.y)[0]]


def read_downwards(panel: Panel) -> Outcome | None:
    """The rows keep the order in which the line runs."""
    if not runs_downwards(panel):
        return None
    chart = panel.empty_chart("line")
    turned = turned_over(panel)
    series, rows = find_series(turned)[0], []
    for one, points in zip(series, _points(turned, series), strict=True):
        rows += point_rows(panel, one.name, points[:, ::-1], panel.y)[0]
    unlabelled = tuple(replace(row, label=None) for row in rows)
    return Outcome(replace(chart, rows=unlabelled), (Doubt(Code.DOWNWARDS),))


def _points(panel: Panel, series: Sequence[Series]) -> Iterator[Floats]:
    bare = [one.line for one in series if not len(one.markers) and is_continuous(panel.x)]
    knots = find_knots(panel, bare)
    for _, line, markers in series:
        fitted = (
            None if knots is None or len(markers) else fitted_to(knots, line, panel.found.pixel)
        )
        yield data_points(panel, line, markers) if fitted is None else fitted


def runs_over_bars(panel: Panel) -> bool:
    """Whether the panel has both a row of bars and a data line."""
    if len(panel.found.bars) < 3:
        return False
    strands = (np.array(s.points) for s in panel.found.strands if len(s.points) > 12)
    drawn = sum(np.ptp(points[:, 0]) for points in strands if not is_an_edge(panel, points))
    return (
        bool(drawn > OVER_BARS * panel.plot.width)
        and sum(
            bar.confidence > 0.8
            and bar.box.area > max(2 * panel.text_height**2, 0.004 * panel.plot.area)
            and not is_blank(panel, fill_of_mark(panel, bar))
            for bar in panel.found.bars
        )
        >= 3
    )


def read_over_bars(panel: Panel, bars: Chart) -> Outcome:
    """Such a line takes the keys and the printed values that are left. Its scale is the second
    value axis, or else that of those values, or else the bars'."""
    keys = tuple(k for k in panel.keys if all(k.text.text != row.series for row in bars.rows))
    left = [own.text for own in printed_values(panel.found.texts) if not _is_a_bars(own, bars)]
    texts = [t for t in panel.found.texts if t.role not in ("value_label", "legend_entry")]
    values = tuple(text for text in left if text.role == "value_label")
    by_values = with_printed_scale(replace(panel.finding(texts=values), y=Axis(1))).y
    axis = next(own for own in (panel.second_y, by_values, panel.y) if own.scale or own is panel.y)
    found = replace(panel.found, texts=(*texts, *values * bool(by_values.scale)))
    outcome = read(replace(panel, found=found, keys=keys, y=axis, second_y=Axis(1)))
    boxes = [row.box for row in outcome.chart.rows if row.box]
    if boxes and not keys and np.ptp([box.top for box in boxes]) < 2 * panel.found.pixel:
        return Outcome(panel.empty_chart("line"))  # a mean or a target, and so a guide
    untitled = axis is panel.second_y and not (axis.title and panel.y.title)
    doubts = [axis.doubt(Code.TWO_AXES)] * untitled
    if panel.keys and any(row.series is None for row in outcome.chart.rows):
        doubts.append(Doubt(Code.UNNAMED_SERIES, size=1))
    return replace(outcome, doubts=(*outcome.doubts, *doubts))


def _is_a_bars(printed: Printed, bars: Chart) -> bool:
    box, values = printed.text.box, {abs(number.value) for number in printed.numbers}
    near = (row for row in bars.rows if row.box and row.box.gap(box) < REACH * printed.text.height)
    return any(row.basis == "printed" and abs(row.value) in values for row in near)


def _runs_on(line: Trace, points: Floats) -> bool:
    """Whether it reaches a further category, whose label was not found."""
    if len(points) < 3:
        return False
    beyond = max(points[0, 0] - line.points[0, 0], line.points[-1, 0] - points[-1, 0])
    return bool(beyond > max(0.8 * np.median(np.diff(points[:, 0])), 0.03 * np.ptp(points[:, 0])))


def _overshoot(line: Trace, points: Floats) -> float:
    """How far an end of the line lies from all of its points."""
    gaps = np.linalg.norm(line.points[[0, -1], None] - points, axis=2)
    return float(gaps.min(axis=1).max()) if len(points) else 0


def _doubles_up(panel: Panel, points: Floats) -> bool:
    """Steps and dense lines do so often. Where it is rare, one of the two belongs elsewhere."""
    steps = np.abs(np.diff(points, axis=0)) / panel.found.pixel
    doubled = (steps[:, 0] < 3) & (steps[:, 1] > 3)
    return bool(doubled.any() and np.median(steps[:, 0]) > 12 and doubled.mean() < 0.3)


def _between(line: Trace, points: Floats) -> Floats:
    """The line from the first of its points to the last."""
    xs = line.points[:, 0]
    return np.vstack([points[0], line.points[(xs > points[0, 0]) & (xs < points[-1, 0])]])


def _value_axes(panel: Panel, named: Sequence[Series]) -> list[Axis]:
    """With two value axes, each line goes to the one that its name or colour points to."""
    axes = (panel.y, panel.second_y)
    if not panel.second_y.scale or len(named) < 2:
        return [panel.y] * len(named)

    def pull(name: str | None, line: Trace, side: int) -> float:
        axis = axes[side]
        titles = [text for text in panel.texts("axis_title") if text.text == axis.title]
        inks = [ink_in(panel, text.box).colour for text in [*titles, *axis.labels[:2]]]
        hue = min(float(np.linalg.norm(ink[1:3] - line.ink.colour[1:3])) for ink in inks)
        return pull_of_name(name, axis, side) - hue

    leanings = [pull(name, line, 1) - pull(name, line, 0) for name, line, _ in named]
    return [axes[side] for side in on_the_right(leanings)]


def _with_printed(panel: Panel, rows: list[Row]) -> tuple[list[Row], list[Doubt]]:
    numbers = printed_values(panel.found.texts)
    printed = [value for value in numbers if value.text.role == "value_label"]
    if len(printed) >= 3:
        printed += [
            replace(value, text=replace(value.text, role="value_label"))
            for value in numbers
            if value.text.role in ("other", "series_label") and _stands_at_its_value(panel, value)
        ]
    boxes = [row.box or Box(0, 0, 0, 0) for row in rows]
    gaps = np.array(
        [
            [
                (box.gap(p.text.box) + 0.7 * abs(box.centre[0] - p.text.box.centre[0]))
                / panel.text_height
                for p in printed
            ]
            for box in boxes
        ]
    )
    return with_printed(rows, printed, gaps)


def _stands_at_its_value(panel: Panel, printed: Printed) -> bool:
    scale, text, value = panel.y.scale, printed.text, printed.numbers[0].value
    if not scale or text.edited or panel.plot.gap(text.box) > 0:
        return False
    low, high = sorted(map(scale.value, text.box.grown(2 * text.height).span(1)))
    return low < value < high


def _doubts(panel: Panel, rows: Sequence[Row]) -> list[Doubt]:
    doubts = repeated(rows) if not is_continuous(panel.x) else []
    if panel.second_y.scale and panel.second_y.values != panel.y.values:
        doubts.append(panel.second_y.doubt(Code.TWO_AXES))
    if by_dashes_alone(panel):
        doubts.append(Doubt(Code.BY_DASHES, box=Box.union(key.swatch.box for key in panel.keys)))
    return doubts + too_flat(rows)
