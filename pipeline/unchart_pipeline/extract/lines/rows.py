"""Turns points in a plot into rows, for the kinds whose marks are positions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.axes.categories import name_categories, on_scale
from unchart_pipeline.extract.axes.scales import Scale
from unchart_pipeline.extract.axes.sequences import counter_of
from unchart_pipeline.extract.bars.whiskers import error_bars
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.outcome import Outcome, doubt_of_texts, measure
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.result import Chart, Row
from unchart_pipeline.rounding import rounded, roundest
from unchart_pipeline.tables.calendar import day_at
from unchart_pipeline.tables.labels import times_of

POINT_ERROR = 1.15  # segmenter pixels
AT_LABEL = 2.5  # segmenter pixels within which a point stands at a label
STEEPEST = 3.0  # a steeper stroke makes a point no less certain, since its tip still shows
YEARS = (1500, 2200)
FINEST = 0.02  # of the data's span; a table less certain than this is not published unseen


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
    if panel.y.numerals > 4 and not scale:
        return Outcome(chart, (panel.y.doubt(Code.NO_SCALE),))
    if scale and numbered(panel.y) >= 3:
        return Outcome(chart, (Doubt(Code.NO_LABELS, ("horizontal axis",)),))
    return Outcome(chart)


def is_continuous(axis: Axis) -> bool:
    """Whether the horizontal axis is a scale, and not a row of categories."""
    return bool(
        axis.scale
        and (numbered(axis) >= 2 or axis.pinned)
        and not _counts_unevenly(axis, axis.scale)
    )


def _counts_unevenly(axis: Axis, scale: Scale) -> bool:
    """Whether evenly spaced numbers are in order, but in uneven steps: 1990, 2000, 2003, 2004."""
    steps, rises = np.diff(axis.positions), np.diff(np.array(axis.values, float))
    if numbered(axis) < max(len(axis.labels), 2) or np.ptp(steps) >= 0.2 * steps.mean():
        return False
    off = sum(
        abs(scale.position(value or 0) - place) > 0.3 * steps.mean()
        for value, place in zip(axis.values, axis.positions, strict=True)
    )
    return len(scale.positions) > 2 or bool(off > 1 and (rises > 0).sum() >= len(rises) - (off > 4))


def places(panel: Panel, xs: Floats) -> tuple[list[Place], list[Doubt]]:
    axis, pixel = panel.x, panel.found.pixel
    if not axis.scale or not is_continuous(axis):
        return _among_categories(panel, xs)
    if years := _whole_years(axis, axis.scale, xs):
        texts = dict(zip(axis.values, (label.text for label in axis.labels), strict=True))
        return [Place(texts.get(year), year) for year in years], axis.doubts_at(xs)
    if axis.dated and (periods := _whole_periods(axis, xs)):
        return periods, axis.doubts_at(xs)
    found, paired = [], _pair_off(axis, xs, pixel)
    for i, x in enumerate(xs):
        slack = axis.scale.uncertainty(x, 1.2 * POINT_ERROR * pixel)
        value = axis.scale.value(x)
        at = [
            (label.text, v)
            for j, (label, v) in enumerate(zip(axis.labels, axis.values, strict=True))
            if v is not None
            and (
                (paired and i == j and on_scale(axis, j))
                or abs(v - value) <= slack * AT_LABEL / 1.5
            )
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
                axis.labels[i].text if paired else at[0][0] if at else None,
                round(number, 3) if dated else number,
                day_at(number).isoformat() if dated else None,
            )
        )
    slanted = not axis.ruled and any(label.angle % 90 for label in axis.labels)
    loose = slanted and sum(place.label is not None for place in found) < 0.4 * min(
        len(found), len(axis.labels)
    )
    odd = (label for j, label in enumerate(axis.labels) if paired and not on_scale(axis, j))
    doubts = axis.doubts_at(xs) + doubt_of_texts(Code.TICK_OUT_OF_STEP, odd)
    return found, doubts + [axis.doubt(Code.SLANTED_LABELS)] * loose


def _among_categories(panel: Panel, xs: Floats) -> tuple[list[Place], list[Doubt]]:
    """Numbers in uneven steps are categories where each point has one. Else they are a scale."""
    axis = panel.x
    numbers = np.array(axis.values, float)
    if len(numbers) > 2 and (np.diff(numbers) > 0).all() and miss_the_labels(axis, xs):
        scale = Scale(axis.positions, tuple(numbers.tolist()))
        found = [Place(x=measure(scale, x, panel.found.pixel)[0]) for x in xs]
        return found, [axis.doubt(Code.BROKEN_AXIS)]
    categories, doubts, _ = name_categories(panel, axis, [(x, x) for x in xs])
    values = dict(zip((label.text for label in axis.labels), axis.values, strict=True))
    known = values if numbered(axis) == len(axis.labels) else {}
    return [Place(c.label, known.get(c.label or "")) for c in categories], doubts


def miss_the_labels(axis: Axis, xs: Floats) -> bool:
    """Whether many of these points stand between the labels, and not at them."""
    off = np.abs(xs[:, None] - axis.positions).min(axis=1)
    return bool((off > 0.2 * np.diff(axis.positions).min()).mean() > 0.3)


def counts_years(axis: Axis) -> bool:
    values = [value for value in axis.values if value is not None]
    whole = [value % 1 == 0 and YEARS[0] <= value <= YEARS[1] for value in values]
    return sum(whole) > 0.7 * len(values) and not axis.dated


def _whole_years(axis: Axis, scale: Scale, xs: Floats) -> list[float]:
    """Points a year apart stand for their years, also where each is drawn in mid-year."""
    years = np.array([scale.value(x) for x in xs])
    if len(xs) < 4 or not counts_years(axis) or abs(np.median(np.diff(years)) - 1) > 0.15:
        return []
    turn = np.exp(2j * np.pi * years).mean()
    whole = np.round(years - ((np.angle(turn) / (2 * np.pi) + 0.3) % 1 - 0.3))
    return whole.tolist() if abs(turn) > 0.7 and np.diff(whole).all() else []


def _whole_periods(axis: Axis, xs: Floats) -> list[Place]:
    """Points a month or a quarter apart stand for those, named as the labels are."""
    counter = counter_of(axis)
    if not counter or counter.fine or len(xs) < 4:
        return []
    counts = np.array([counter.scale.value(x) for x in xs])
    whole = np.round(counts).astype(int)
    if (
        np.median(np.diff(whole)) != 1
        or not np.diff(whole).all()
        or np.abs(counts - whole).mean() > 0.17
    ):
        return []
    names = [counter.name(count) for count in whole.tolist()]
    times = [time for time in times_of(names) if time and time.start]
    if len(times) < len(names):  # bare months, whose year stands apart
        return []
    printed = {
        round(counter.scale.value(x)): t.text
        for x, t in zip(axis.positions, axis.labels, strict=True)
        if times_of([t.text])[0]
    }
    return [
        Place(printed.get(count, name), round(time.position, 3))
        for count, name, time in zip(whole.tolist(), names, times, strict=True)
    ]


def _pair_off(axis: Axis, xs: Floats, pixel: float) -> bool:
    """Whether each label has its point. Months are set evenly though their lengths differ, and
    turned labels all hang a little to one side."""
    if not len(xs) == len(axis.positions) > 3:
        return False
    offsets, pitch = xs - axis.positions, np.median(np.diff(axis.positions))
    hang = 0.3 * pitch if any(label.angle for label in axis.labels) else AT_LABEL * pixel
    return bool(np.ptp(offsets) < 2 * AT_LABEL * pixel and abs(offsets.mean()) < hang)


def point_rows(
    panel: Panel, series: str | None, points: Floats, axis: Axis, traced: bool = False
) -> tuple[list[Row], list[Doubt]]:
    """One row for each point, measured on a vertical axis that has a scale. A point `traced`
    from a stroke is less certain than a marker, the more so where the stroke is steep."""
    if not axis.scale or not len(points):
        return [], []
    spots, doubts = places(panel, points[:, 0])
    stated = _stated_level(panel, points, axis)
    unit, half = axis.symbol, 3 * panel.found.pixel
    rows = []
    steps = np.abs(np.diff(points, axis=0))
    slopes = np.pad(np.minimum(steps[:, 1] / np.maximum(steps[:, 0], 0.1), STEEPEST), 1)
    errors = (
        POINT_ERROR * panel.found.pixel * np.hypot(1, traced * np.maximum(slopes[1:], slopes[:-1]))
    )
    for (x, y), spot, error in zip(points.tolist(), spots, errors.tolist(), strict=True):
        value, uncertainty = measure(axis.scale, y, error)
        value = value if stated is None else stated
        box = Box(x, y, x, y).grown(half)
        rows.append(
            Row(
                series=series,
                label=spot.label,
                x=spot.x,
                date=spot.date,
                value=value,
                unit=unit,
                value_title=axis.title,
                uncertainty=uncertainty,
                box=box,
            )
        )
    return rows, doubts + axis.doubts_at(points[:, 1])


def _stated_level(panel: Panel, points: Floats, axis: Axis) -> float | None:
    """A level line that starts at a label has that label's value."""
    offsets = np.abs(np.subtract(axis.positions, points[:, 1].mean()))
    level = np.ptp(points[:, 1]) < 1.5 * panel.found.pixel < 0.1 * np.ptp(points[:, 0])
    near = len(offsets) and offsets.min() < 0.3 * panel.text_height
    return axis.values[int(offsets.argmin())] if level and near and len(points) < 4 else None


def with_error_bars(panel: Panel, rows: Sequence[Row], axis: Axis) -> list[Row]:
    """For rows that all have boxes."""
    centres, result = [row.box.centre for row in rows if row.box], []
    for row, ends in zip(rows, error_bars(panel, centres, 1), strict=True):
        values = sorted(
            measure(axis.scale, end, panel.found.pixel)[0] for end in ends if axis.scale
        )
        result.append(replace(row, low=values[0], high=values[1]) if len(values) == 2 else row)
    return result if 2 * sum(row.low is not None for row in result) > len(rows) else list(rows)


def too_flat(rows: Sequence[Row]) -> list[Doubt]:
    values = np.array([row.value for row in rows])
    if np.median([row.uncertainty for row in rows]) > FINEST * max(
        np.ptp(values), 0.25 * np.abs(values).max()
    ):
        return [Doubt(Code.TOO_SMALL)]
    return []
