"""Bars that do not stand on the baseline: the steps of a waterfall, and ranges."""

from collections.abc import Sequence
from dataclasses import replace

from unchart_pipeline.extract.axes.scales import Scale
from unchart_pipeline.extract.bars.columns import Column
from unchart_pipeline.extract.bars.pieces import TOUCHING
from unchart_pipeline.extract.outcome import measure
from unchart_pipeline.geometry import Point
from unchart_pipeline.result import Row

RANGES = 0.6  # the share of bars that must float for all to be ranges


def floats(column: Column, baseline: float) -> bool:
    return all(segment.start != baseline for segment in column.segments)


def as_waterfall(columns: Sequence[Column], baseline: float, pixel: float) -> list[Column] | None:
    """Each floating bar turned to start where the one before it ended. None unless all do."""
    if any(len(c.segments) > 1 for c in columns) or sum(floats(c, baseline) for c in columns) < 2:
        return None
    level, steps = baseline, []
    for column in columns:
        [bar] = column.segments
        if floats(column, baseline):
            if abs(bar.end - level) < abs(bar.start - level):
                bar = replace(bar, start=bar.end, end=bar.start)
            if abs(bar.start - level) > TOUCHING * pixel:
                return None
        level = bar.end
        steps.append(replace(column, segments=(bar,)))
    return steps


def are_ranges(columns: Sequence[Column], baseline: float) -> bool:
    lone = all(len(column.segments) == 1 for column in columns)
    floating = sum(floats(column, baseline) for column in columns)
    return lone and floating >= max(2, RANGES * len(columns))


def as_range(row: Row, ends: Point, scale: Scale, error: float) -> Row:
    low, high = sorted(measure(scale, end, error)[0] for end in ends)
    return replace(row, value=round(high - low, 12), low=low, high=high)
