"""Finds the colour bar of a heat map: a band of changing colour beside a row of numbers."""

from dataclasses import dataclass

import numpy as np

from unchart_pipeline.detect.record import Detection, Text
from unchart_pipeline.extract.appearance import LATTICE, delta_e, lab, sampled
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.geometry import Box, Floats, Picture

# Colours are CIELAB distances.
LEAST_RANGE = 30
JUMP = 12  # between neighbouring pixels, at which the band has ended
OFF_THE_BAR = 7.0  # beyond which a colour is none of the bar's
REACH = 3  # text heights from the numbers to the band
FILLED = 0.8  # of a heat map's plot, which has the bar's colours


@dataclass(frozen=True)
class ColourBar:
    dimension: int
    box: Box
    labels: tuple[Text, ...]
    places: Floats
    colours: Floats


def find_colour_bar(picture: Picture, detection: Detection, plot: Box) -> ColourBar | None:
    """One that stands right of the plot or under it, and whose colours fill the plot."""
    for dimension in (1, 0):
        across = 1 - dimension
        numbers = [
            text
            for text in detection.texts
            if text.box[across] > plot[across + 2] and readings_of(text.text)
        ]
        last = max(numbers, key=lambda text: text.box[across], default=None)
        labels = [t for t in numbers if last and t.box.overlap(last.box, across) > 0]
        bar = _band(picture, labels, dimension) if len(labels) > 1 else None
        if bar and _fills(picture, plot, bar):
            return bar
    return None


def _band(picture: Picture, labels: list[Text], dimension: int) -> ColourBar | None:
    height, near = labels[0].height, min(label.box[1 - dimension] for label in labels)
    places = np.arange(picture.shape[1 - dimension]) + 0.5
    offsets = near - np.arange(0.3, REACH, 0.15) * height
    grid = np.stack(np.meshgrid(offsets, places)[:: 1 if dimension else -1], axis=-1)
    colours = lab(sampled(picture, grid))
    middles = sorted(round(label.box.centre[dimension]) for label in labels)
    inner = colours[middles[0] + 3 : middles[-1] - 3]
    if len(inner) < 10:
        return None
    steps = delta_e(np.diff(inner, axis=0))
    ranges = delta_e(np.ptp(inner, axis=0))
    smooth = np.flatnonzero((steps.max(axis=0) < JUMP) & (ranges > LEAST_RANGE))
    if len(smooth) < 3:
        return None
    own = colours[:, smooth[min(len(smooth) // 2, 3)]]
    jumps = np.flatnonzero(delta_e(np.diff(own, axis=0)) >= JUMP / 3)
    reach = middles[1] - middles[0]
    low = max([middles[0] - reach, 0, *(jumps[jumps < middles[0] + 3] + 1)])
    high = min([middles[-1] + reach, len(own), *(jumps[jumps >= middles[-1] - 3] + 1)])
    box = Box(0, 0, 0, 0).with_span(dimension, float(low), float(high))
    box = box.with_span(1 - dimension, float(offsets[smooth[-1]]), float(offsets[smooth[0]]))
    return ColourBar(dimension, box, tuple(labels), places[low:high], own[low:high])


def _fills(picture: Picture, plot: Box, bar: ColourBar) -> bool:
    """White paper may be one of the colours, but it is no heat map where one colour prevails."""
    colours = lab(sampled(picture, plot[:2] + LATTICE * (plot.width, plot.height)))
    apart = delta_e(colours[:, None] - bar.colours[::2]).min(axis=1)
    usual = delta_e(colours - np.median(colours, axis=0)) < 2
    return bool((apart < OFF_THE_BAR).mean() > FILLED and usual.mean() < 0.6)
