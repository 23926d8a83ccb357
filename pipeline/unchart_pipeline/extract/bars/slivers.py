"""Looks in the picture itself for bars too short for the network: where a place is left empty."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from unchart_pipeline.extract.appearance import COLOUR_STEP, Appearance, delta_e, lab
from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.axes.categories import label_places
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.bars.columns import Column, Segment
from unchart_pipeline.extract.bars.edges import profile
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.printed import printed_values
from unchart_pipeline.geometry import Box, Point

LONGEST = 6  # segmenter pixels; the network finds longer bars
PLAIN = 8  # CIELAB distance
LEAST_LENGTH = 0.3  # pixels of ink


def with_slivers(
    panel: Panel, columns: Sequence[Column], dimension: int, baseline: float
) -> list[Column]:
    found = list(columns)
    for span, model in _empty_places(panel, columns, dimension):
        if any(
            min(span[1], c.span[1]) - max(span[0], c.span[0]) > 0.3 * (span[1] - span[0])
            for c in found
        ):
            continue
        length = _ink_length(panel, span, model, dimension, baseline)
        length *= any(
            (s.end - baseline) * length > 0 for column in columns for s in column.segments
        )
        if length or _has_printed_value(panel, span, dimension, baseline):
            found.append(
                Column(
                    span,
                    (
                        Segment(
                            baseline, baseline + length, model, sharp=not _touch(columns, panel)
                        ),
                    ),
                )
            )
    return sorted(found, key=lambda column: column.middle)


def is_bare(panel: Panel, axis: Axis, label: int, columns: Sequence[Column]) -> bool:
    """Whether nothing but the axis and the grid is drawn where a label's bars would start."""
    places = label_places(axis, np.array([column.middle for column in columns]))
    steps = np.diff(np.sort(places))
    if len(steps) < 2 or np.ptp(steps) > 0.35 * np.median(steps):
        return False
    first = max((c.segments[0] for c in columns), key=lambda s: abs(s.end - s.start))
    along = 1 - axis.dimension
    way, half = np.sign(first.end - first.start), 0.45 * np.median(steps)
    reach = sorted((first.start, first.start + way * 2 * LONGEST * panel.found.pixel))
    strip = _strip((places[label] - half, places[label] + half), (reach[0], reach[1]), along)
    colours = lab(window(panel.picture, strip)[0])
    if min(colours.shape[:2]) < 3:
        return False
    low, high = np.percentile(colours, (12, 88), axis=along)  # less a tick or a grid line
    return bool(delta_e(high - low).max() < PLAIN)


def _empty_places(
    panel: Panel, columns: Sequence[Column], dimension: int
) -> list[tuple[Point, Appearance]]:
    """Under each label, the places that bars take under the label with the most."""
    middles = np.array([column.middle for column in columns])
    places = label_places(panel.axis(1 - dimension), middles)
    if len(places) < 2:
        return []
    low, high = panel.plot.grown(panel.text_height / 3).span(1 - dimension)
    homes = np.abs(middles[:, None] - places).argmin(axis=1)
    fullest = int(np.bincount(homes).argmax())
    models = [column for column, home in zip(columns, homes, strict=True) if home == fullest]
    if len(models) > max(len(panel.keys), 1):
        return []
    return [
        ((model.span[0] + shift, model.span[1] + shift), model.segments[0].fill)
        for shift in places - places[fullest]
        for model in models
        if low < model.span[0] + shift and model.span[1] + shift < high
    ]


def _strip(span: Point, reach: Point, dimension: int) -> Box:
    return Box(0, 0, 0, 0).with_span(1 - dimension, *span).with_span(dimension, *reach)


def _ink_length(
    panel: Panel, span: Point, fill: Appearance, dimension: int, baseline: float
) -> float:
    """How many pixels of the fill's colour lie here and not just beside, signed by side."""
    reach = (baseline - LONGEST * panel.found.pixel, baseline + LONGEST * panel.found.pixel)
    inset = 0.15 * (span[1] - span[0])
    here, first = profile(
        panel.picture, _strip((span[0] + inset, span[1] - inset), reach, dimension), dimension
    )
    lengths = []
    for side in ((span[0] - 4, span[0] - 2), (span[1] + 2, span[1] + 4)):
        beside = profile(panel.picture, _strip(side, reach, dimension), dimension)[0]
        if len(beside) != len(here) or not len(here):
            continue
        change, full = lab(here) - lab(beside), fill.colour[:3] * COLOUR_STEP - lab(beside)
        cover = np.clip((change * full).sum(axis=1) / np.maximum((full**2).sum(axis=1), 200), 0, 1)
        cover[cover < 0.15] = 0
        if cover.sum() >= LEAST_LENGTH and not cover[[0, -1]].any():
            offsets = first + 0.5 + np.arange(len(cover)) - baseline
            way = np.sign(offsets @ cover)
            outermost = int(np.argmax(np.where(cover > 0, offsets * way, -np.inf)))
            lengths.append(
                way * max(abs(offsets[outermost]) - 0.5 + cover[outermost], LEAST_LENGTH)
            )
    return float(max(lengths, key=abs, default=0))


def _has_printed_value(panel: Panel, span: Point, dimension: int, baseline: float) -> bool:
    foot = _strip(span, (baseline, baseline), dimension)
    return any(
        span[0] < value.text.box.centre[1 - dimension] < span[1]
        and value.text.box.gap(foot) < 1.5 * panel.text_height
        for value in printed_values(panel.found.texts)
    )


def _touch(columns: Sequence[Column], panel: Panel) -> bool:
    """The bins of a histogram are outlined, and an outline hides how short a short one is."""
    gaps = [b.span[0] - a.span[1] for a, b in pairwise(columns)]
    return (
        len(gaps) > 2
        and len(panel.keys) < 2
        and bool(np.percentile(gaps, 70) < 2 * panel.found.pixel)
    )
