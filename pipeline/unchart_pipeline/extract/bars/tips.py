"""Carries a plain bar on to where its fill really ends, where the network lost it early."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import uniform_filter1d

from unchart_pipeline.extract.appearance import lab
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.bars.columns import EDGE_REACH, Column
from unchart_pipeline.extract.bars.edges import edge_near
from unchart_pipeline.extract.bars.pieces import HATCHED
from unchart_pipeline.extract.layout.panels import Panel

LEAST_GAIN = 6  # segmenter pixels; an outline or a shadow is thinner
LEAST_CONTRAST = 9.0  # CIELAB distance from the paper
ALIKE = 0.35  # of that contrast
PATTERN = 9  # segmenter pixels over which hatching is averaged


def to_its_tip(panel: Panel, column: Column, dimension: int) -> Column:
    segment, pixel = column.segments[0], panel.found.pixel
    length, way = abs(segment.end - segment.start), 1 if segment.end > segment.start else -1
    if len(column.segments) > 1 or length < 2 * LEAST_GAIN * pixel:
        return column
    limit = panel.plot.grown(2 * pixel).span(dimension)[way > 0]
    inset = 0.2 * (column.span[1] - column.span[0])
    strip = column.box(replace(segment, end=limit), dimension)
    pixels, left, top = window(
        panel.picture,
        strip.with_span(1 - dimension, column.span[0] + inset, column.span[1] - inset),
    )
    lines = (pixels if dimension else pixels.transpose(1, 0, 2))[::way]
    own = round(length)
    if len(lines) < own + LEAST_GAIN * pixel or not lines.size:
        return column
    colours = lab(lines[:, :: 1 + lines.shape[1] // 12])
    if segment.fill.colour[3] > HATCHED:
        colours = uniform_filter1d(colours, round(PATTERN * pixel), axis=0)
    usual = np.median(colours[own // 2 : own], axis=0)
    contrast = np.linalg.norm(usual - panel.paper, axis=1).mean()
    if contrast < LEAST_CONTRAST:
        return column
    alike = np.linalg.norm(colours[own:] - usual, axis=2).mean(axis=1) < ALIKE * contrast
    gains = np.cumsum(np.where(alike, 1, -2))
    if gains.max() < LEAST_GAIN * pixel or not alike[: round(LEAST_GAIN * pixel)].any():
        return column
    start = (left, top)[dimension] + (len(lines) if way < 0 else 0)
    guess = start + way * (own + int(gains.argmax()) + 1)
    end = edge_near(panel.picture, strip, dimension, guess, 2 * EDGE_REACH * pixel)
    if end is None:
        return column
    return replace(column, segments=(replace(segment, end=end, sharp=True),))
