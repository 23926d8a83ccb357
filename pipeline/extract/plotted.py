"""Turns points in a plot into rows, for the kinds whose marks are positions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pipeline.extract.axes import Axis
from pipeline.extract.categories import label_places, name_categories
from pipeline.extract.dates import iso_date
from pipeline.extract.numbers import rounded, roundest
from pipeline.extract.outcome import Outcome, measure
from pipeline.extract.panels import Panel
from pipeline.extract.traces import Trace, corners
from pipeline.extract.units import unit_of
from pipeline.extract.whiskers import error_bar
from pipeline.geometry import Box, Floats
from pipeline.result import Chart, Row

POINT_ERROR = 1.0  # segmenter pixels
ON_LINE = 3.0  # segmenter pixels from a line to its own markers
REDRAW = 1.35  # segmenter pixels by which the reported points may miss a line between them
AT_LABEL = 2.5  # segmenter pixels within which a point stands at a label
STRAYING = 0.03  # of the plot's height


@dataclass(frozen=True)
class Place:
    """Where a point stands on the horizontal axis."""

    label: str | None = None
    x: float | None = None
    date: str | None = None


def numbered(axis: Axis) -> int:
    return sum(value is not None for value in axis.values)


def unscaled(panel: Panel, chart: Chart) -> Outcome | None:
    """The outcome for a chart whose axes give no table: a sketch, or one that we failed on."""
    scale = panel.y.scale
    if (panel.y.pinned or (scale and panel.x.pinned)) and (panel.x.labels or panel.x.pinned):
        return None
    if scale and (numbered(panel.y) >= 3 or scale.logarithmic) and len(panel.x.labels) >= 2:
        return None
    if (
        scale
        and len(panel.x.labels) >= 3
        and panel.found.texts
        and numbered(panel.y) == len(panel.y.labels) == 2
        and 0 in panel.y.values
    ):
        return None
    if numbered(panel.y) > 4 and not scale:
        return Outcome(chart, ("The scale of the vertical axis could not be read.",))
    if scale and numbered(panel.y) >= 3:
        return Outcome(chart, ("The labels of the horizontal axis could not be read.",))
    return Outcome(chart)


def is_continuous(axis: Axis) -> bool:
    """Whether the horizontal axis is a scale, and not a row of categories."""
    return bool(
        axis.scale
        and (numbered(axis) >= 2 or axis.pinned)
        and (len(axis.scale.positions) == 2 or not _evenly_spaced(axis))
    )


def _evenly_spaced(axis: Axis) -> bool:
    steps = np.diff(axis.positions)
    return numbered(axis) == len(axis.labels) and bool(np.ptp(steps) < 0.2 * steps.mean())


def places(panel: Panel, xs: Floats) -> tuple[list[Place], list[str]]:
    axis, pixel = panel.x, panel.found.pixel
    if not axis.scale or not is_continuous(axis):
        categories, doubts, _ = name_categories(panel, axis, [(x, x) for x in xs])
        numbers = dict(zip((label.text for label in axis.labels), axis.values, strict=True))
        return [
            Place(
                c.label, numbers.get(c.label or "") if numbered(axis) == len(axis.labels) else None
            )
            for c in categories
        ], doubts
    found = []
    for x in xs:
        slack = axis.scale.uncertainty(x, 1.2 * POINT_ERROR * pixel)
        value = axis.scale.value(x)
        at = [
            (label.text, v)
            for label, v in zip(axis.labels, axis.values, strict=True)
            if v is not None and abs(v - value) <= slack * AT_LABEL / 1.5
        ]
        number = (
            at[0][1]
            if at
            else rounded(value, slack / 2)
            if axis.dated
            else roundest(value, 0.7 * slack)
        )
        dated = axis.dated and 1 <= number < 9999
        found.append(
            Place(
                at[0][0] if at else None,
                round(number, 3) if dated else number,
                iso_date(number) if dated else None,
            )
        )
    slanted = not axis.ruled and any(label.angle % 90 for label in axis.labels)
    loose = slanted and sum(place.label is not None for place in found) < 0.4 * min(
        len(found), len(axis.labels)
    )
    return found, axis.doubts_at(xs) + [
        "The slanted labels have no ticks: check where they point."
    ] * loose


def point_rows(
    panel: Panel, series: str | None, points: Floats, axis: Axis
) -> tuple[list[Row], list[str]]:
    """One row for each point, measured on a vertical axis that has a scale."""
    if not axis.scale or not len(points):
        return [], []
    spots, doubts = places(panel, points[:, 0])
    unit, half = unit_of(axis.symbol, axis.title, panel.title), 3 * panel.found.pixel
    rows = []
    for (x, y), spot in zip(points.tolist(), spots, strict=True):
        value, uncertainty = measure(axis.scale, y, POINT_ERROR * panel.found.pixel)
        box = Box(x, y, x, y).grown(half)
        rows.append(
            Row(
                series=series,
                label=spot.label,
                x=spot.x,
                date=spot.date,
                value=value,
                unit=unit,
                uncertainty=uncertainty,
                box=box,
            )
        )
    return rows, doubts + axis.doubts_at(points[:, 1])


def with_error_bars(panel: Panel, rows: Sequence[Row], axis: Axis) -> list[Row]:
    stencil, result = panel.found.stencil("whisker"), []
    for row in rows:
        ends = error_bar(panel, stencil, row.box.centre, 1) if row.box else []
        values = sorted(
            measure(axis.scale, end, panel.found.pixel)[0] for end in ends if axis.scale
        )
        result.append(replace(row, low=values[0], high=values[1]) if len(values) == 2 else row)
    return result if 2 * sum(row.low is not None for row in result) > len(rows) else list(rows)


def data_points(panel: Panel, line: Trace, markers: Floats) -> Floats:
    """A line's markers where it has them, else its place at each category, else its corners."""
    pixel, (first, last) = panel.found.pixel, line.points[[0, -1]]
    slack = AT_LABEL * pixel
    if not is_continuous(panel.x):
        xs = label_places(panel.x, markers[:, 0] if len(markers) > 1 else line.points[[0, -1], 0])
        pitch = float(np.median(np.diff(xs))) if len(xs) > 1 else panel.plot.width
        xs = _fitted_to_ends(xs, first[0], last[0], pitch)
        near = [markers[np.abs(markers[:, 0] - x) < 0.3 * pitch] for x in xs]
        at_labels = [
            m[np.abs(m[:, 0] - x).argmin()] if len(m) else _vertex(line, x, pixel)
            for x, m in zip(xs, near, strict=True)
        ]
        return np.array(at_labels).reshape(-1, 2)
    if len(markers) >= 2:
        nearest = [int(np.linalg.norm(line.points - marker, axis=1).argmin()) for marker in markers]
        # Where the line strays far from the markers' own polygon, they mark only some points.
        extra = [
            i
            for i in corners(line.points, STRAYING * panel.plot.height, nearest)
            if i not in nearest
        ]
        beyond = (markers[0, 0] - first[0] + last[0] - markers[-1, 0]) / max(last[0] - first[0], 1)
        if len(extra) < 5 or (len(extra) <= len(markers) and beyond < 0.3):
            sharp = [
                i
                for i in extra
                if _is_sharp(line, i, pixel)
                and np.linalg.norm(markers - line.points[i], axis=1).min() > 4 * slack
            ]
            points = np.concatenate(
                [markers, line.points[sharp], _ends_on_axes(panel, line, markers)]
            )
            return _without_gaps(line, points[np.argsort(points[:, 0], kind="stable")], pixel)
    points = line.points[corners(line.points, REDRAW * pixel)]
    ticks = np.array(
        [panel.x.scale.position(v) for v in panel.x.values if v is not None and panel.x.scale]
    )
    bends = line.points[corners(line.points, 2 * REDRAW * pixel), 0]
    if len(bends) > 2 and (np.abs(bends[:, None] - ticks).min(axis=1) < 2 * slack).all():
        ticks = ticks[(ticks > first[0] - 2 * slack) & (ticks < last[0] + 2 * slack)]
        return np.array([_vertex(line, x, pixel) for x in ticks])
    return points


def _without_gaps(line: Trace, points: Floats, pixel: float) -> Floats:
    """Evenly spaced markers, with the line's own place wherever one is missing from their row."""
    steps = np.diff(points[:, 0])
    pitch = float(np.percentile(steps, 35))
    if len(points) < 6 or pitch < 4 * pixel:
        return points
    pitch = float(np.ptp(points[:, 0]) / np.round(steps / pitch).sum())
    counts = np.round(steps / pitch)
    if (
        (np.abs(steps / pitch - counts) > 0.22).mean() > 0.15
        or (counts == 1).mean() < 0.6
        or counts.max() > 5
    ):
        return points
    xs = [
        x + step * k / count
        for x, step, count in zip(points[:, 0], steps, counts.astype(int), strict=False)
        for k in range(1, count)
    ]
    both = np.concatenate([points, np.reshape([_vertex(line, x, pixel) for x in xs], (-1, 2))])
    return both[np.argsort(both[:, 0])]


def _ends_on_axes(panel: Panel, line: Trace, markers: Floats) -> Floats:
    """An end one step beyond the markers, on the plot's edge, where the axis hides a marker."""
    pitch, ends = np.median(np.diff(markers[:, 0])), line.points[[0, -1]]
    stepped = np.abs(np.abs(ends[:, 0] - markers[[0, -1], 0]) / max(pitch, 1) - 1) < 0.2
    edges = np.abs(ends[:, [0, 0, 1]] - (panel.plot.left, panel.plot.right, panel.plot.bottom))
    return np.asarray(ends[stepped & (edges.min(axis=1) < 6 * panel.found.pixel)])


def _is_sharp(line: Trace, index: int, pixel: float) -> bool:
    """Whether the line has a corner here, where a marker must be hidden."""
    near = line.points[np.linalg.norm(line.points - line.points[index], axis=1) < 10 * pixel]
    before, after = line.points[index] - near[0], near[-1] - line.points[index]
    lengths = np.linalg.norm(before), np.linalg.norm(after)
    return bool(min(lengths) > 5 * pixel and before @ after < 0.85 * lengths[0] * lengths[1])


def _fitted_to_ends(xs: Floats, first: float, last: float, pitch: float) -> Floats:
    """The label places that a line reaches, moved so that the outer ones meet its ends."""
    xs = xs[(xs > first - 0.45 * pitch) & (xs < last + 0.45 * pitch)]
    if len(xs) > 1 and abs(xs[0] - first) < 0.45 * pitch > abs(xs[-1] - last):
        return np.asarray(xs + (first + last - xs[0] - xs[-1]) / 2)
    return xs


def _vertex(line: Trace, x: float, pixel: float) -> Floats:
    """The line's point at x, or the tip of a peak or trough that lies just beside."""
    near = line.points[np.abs(line.points[:, 0] - x) <= AT_LABEL * pixel, 1]
    if len(near) > 2:
        for tip in (near.argmin(), near.argmax()):
            if 0 < tip < len(near) - 1 and abs(near[tip] - near[[0, -1]]).min() > pixel:
                return np.array([x, near[tip]])
    return np.array([x, line.height_at(x)])
