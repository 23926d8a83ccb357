"""Moves a scale from its labels onto their tick marks or grid lines, and finds its breaks."""

import re
from dataclasses import replace

import numpy as np

from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.axes.axis import LABEL_TOLERANCE, Axis
from unchart_pipeline.extract.axes.grid import grid_lines, snapped, tick_marks
from unchart_pipeline.extract.axes.numbers import RAISED
from unchart_pipeline.extract.axes.scales import Fit, Scale, fit_scale
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.rounding import roundest, shown

SNAP_REACH = 0.9  # text heights from a label's middle to its tick mark
MINOR_REACH = 0.4  # the same among minor ticks, of which a further one is not the label's
STANDING = 1.0  # text heights down to its grid line, for a label that stands on it
RULED_ERROR = 0.35  # pixels; a scale fitted to tick marks or grid lines
UNRULED_ERROR = 0.12  # text heights; a scale fitted to the labels alone


def calibrated(picture: Picture, plot: Box, axis: Axis, fit: Fit, height: float) -> Axis:
    """The axis with its scale, moved from the labels onto their tick marks or grid lines."""
    positions, agrees = np.array(axis.positions), np.array(fit.agrees)
    printed = np.array(axis.values, float)
    expected = np.array([fit.scale.value(position) for position in positions])
    values = np.where(
        agrees, np.copysign(printed, np.where(printed > 0, expected, printed)), np.nan
    )
    reach = min(SNAP_REACH * height, 0.45 * float(np.median(np.diff(positions))))
    ruled_fits, crisp = list[Fit](), False
    ticks = tick_marks(picture, _tick_strip(axis, plot, height), axis.dimension, height)
    grid = grid_lines(picture, plot, axis.dimension, height)
    for lines, drop in ((ticks, 0), (grid, 0), (grid, STANDING * height)):
        if drop and (ruled_fits or not axis.dimension or np.diff(positions).min() < 3 * drop):
            break
        places = snapped(positions + drop, _major(lines, fit.scale), reach)
        found = np.isfinite(places) & agrees
        shift = abs(np.median((places - positions)[found])) if found.any() else 0
        minor = len(lines) > 1.7 * len(positions) and shift > MINOR_REACH * height
        level = not any(label.angle % 90 for label in axis.labels)
        between = level and not axis.dimension and shift > 0.35 * np.median(np.diff(positions))
        if minor or between:  # the ticks of categories stand between their labels
            continue
        ruled = fit_scale(
            places[found], values[found], max(1.2, 0.1 * height), fit.scale.logarithmic
        )
        if (
            ruled
            and sum(ruled.agrees) >= max(min(3, agrees.sum()), 0.6 * agrees.sum())
            and (sum(ruled.agrees) >= 0.85 * agrees.sum() or _parallel(ruled, fit, height))
        ):
            ruled_fits.append(ruled)
            crisp |= bool((np.abs(places[found] % 1 - 0.5) < 0.08).mean() > 0.7)
    if ruled_fits:
        ruled = max(ruled_fits, key=lambda f: sum(f.agrees) - 3 * f.scatter)
        scale = replace(ruled.scale, error=RULED_ERROR + ruled.scatter)
    else:
        scale = replace(fit.scale, error=UNRULED_ERROR * height + fit.scatter)
    scale, doubts = _with_breaks(axis, scale, agrees)
    inner = positions[agrees]
    broken = len(scale.positions) == 3 and len(inner) > 3
    even = (inner[0] - height, inner[-1] + height) if broken else None
    return replace(axis, scale=scale, ruled=bool(ruled_fits), doubts=doubts, even=even, crisp=crisp)


def _major(lines: Floats, scale: Scale) -> Floats:
    """On a logarithmic axis, the ticks for 8 and 9 crowd that for 10, after which there is room."""
    decade = (
        abs(scale.position(10 * scale.sign) - scale.position(scale.sign))
        if scale.logarithmic
        else 0
    )
    if len(lines) < 8 or not decade:
        return lines
    ordered = lines[:: 1 if scale.rises == (scale.sign > 0) else -1]
    roomy = ordered[np.abs(np.diff(ordered, append=np.inf)) > 0.22 * decade]
    return (
        np.sort(roomy)
        if abs(scale.levels[-1] - scale.levels[0]) > 0.9 and len(roomy) > 1
        else lines
    )


def _parallel(ruled: Fit, labelled: Fit, height: float) -> bool:
    """Labels may all sit to one side of their lines, but lines that drift away are not theirs."""
    ends = labelled.scale.positions
    first, last = (ruled.scale.position(labelled.scale.value(end)) - end for end in ends)
    slack = 0.35 if sum(ruled.agrees) > 3 else 0.12  # one of so few may be a level line of data
    return abs(first - last) < slack * height + 3 * labelled.scatter


def _tick_strip(axis: Axis, plot: Box, height: float) -> Box:
    """From the labels to just inside the axis line."""
    along, across = axis.dimension, 1 - axis.dimension
    low, high = np.median([label.box.span(across) for label in axis.labels], axis=0)
    inside = plot.span(across)[0] < low and high < plot.span(across)[1]
    if (along == 1) if inside else (low + high) / 2 < plot.centre[across]:
        start = max(label.box.span(across)[1] for label in axis.labels) + 0.15 * height + 1
        span = start, start + 1.8 * height
    else:
        raised = along == 0 and any(RAISED.search(label.text) for label in axis.labels)
        start = (
            min(label.box.span(across)[0] for label in axis.labels)
            - (0.15 + 0.35 * raised) * height
            - 1
        )
        span = start - 1.8 * height, start
    strip = plot.with_span(across, *span)
    return strip.with_span(along, axis.positions[0] - 2 * height, axis.positions[-1] + 2 * height)


def _with_breaks(axis: Axis, scale: Scale, agrees: Floats) -> tuple[Scale, tuple[Doubt, ...]]:
    """Labels beyond the ends of the scale that carry on in order show a broken axis. Others are
    outvoted."""
    if agrees.sum() < 3 and not scale.logarithmic:
        return scale, (axis.doubt(Code.TWO_TICKS),)
    knots = dict(zip(scale.positions, scale.levels, strict=True))
    inner = np.array(axis.positions)[agrees.astype(bool)]
    outvoted = []
    for label, position, value, agreed in zip(
        axis.labels, axis.positions, axis.values, agrees, strict=True
    ):
        if (
            agreed
            or value is None
            or abs(scale.position(value) - position) < LABEL_TOLERANCE * label.height
        ):
            continue
        end = -1 if position > inner[-1] else 0
        in_order = ((value > scale.levels[end]) == scale.rises) == bool(end)
        if (
            not inner[0] <= position <= inner[-1]
            and in_order
            and label.confidence > 0.9
            and _digits(label.text)
            <= max(_digits(o.text) for o, own in zip(axis.labels, agrees, strict=True) if own)
            and not scale.logarithmic
            and not _lost_a_digit(value, scale, position, label.height)
        ):
            knots[position] = value
        else:
            outvoted.append(label.text)
    positions, levels = zip(*sorted(knots.items()), strict=True)
    steps = np.diff(levels)
    if len(knots) > 2 and ((steps > 0).all() or (steps < 0).all()):
        broken = Scale(positions, levels, error=scale.error)
        return broken, (axis.doubt(Code.BROKEN_AXIS),)
    if len(outvoted) > 0.2 * agrees.sum() or len(knots) > 2:
        return scale, (axis.doubt(Code.OUTVOTED_TICKS, len(outvoted) + len(knots) - 2),)
    return scale, ()


def _lost_a_digit(value: float, scale: Scale, position: float, height: float) -> bool:
    """As `980` has, where 1980 is due."""
    due = shown(roundest(scale.value(position), scale.uncertainty(position, 0.3 * height)))
    return bool(value) and shown(value) in (due[1:], due[:-1])


def _digits(text: str) -> int:
    """How many digits matter. A tick mark read as a last digit gives a label too many."""
    return len(re.sub(r"\D", "", text).strip("0"))
