"""Cuts a histogram that has no lines between its bins at the even steps of its outline."""

from dataclasses import replace

import cv2
import numpy as np

from unchart_pipeline.detect.record import Mark, sure_marks
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box, Floats

SAME_COLOUR = 14  # levels of 255
LEAST_STEPS = 5
IN_STEP = 0.85  # of the steps, which must lie on the edges of even bins
SEAMLESS = 0.85  # of the places at which one bin meets the next


def cut_into_bins(panel: Panel) -> Panel:
    largest = max(panel.found.bars, key=lambda bar: bar.box.area, default=None)
    if not largest or not panel.x.scale or len(panel.keys) > 1:
        return panel
    pixel, own = panel.found.pixel, window(panel.picture, largest.box)[0]
    area = panel.plot.grown(3 * pixel)
    pixels, left, top = window(panel.picture, area.with_span(1, area.top, largest.box.bottom))
    if not own.size or not pixels.size:
        return panel
    colour = np.median(own[::2, ::2], axis=(0, 1))
    mask = cv2.inRange(pixels, colour - SAME_COLOUR, colour + SAME_COLOUR) > 0
    heights = np.where(mask.any(axis=0), len(mask) - mask.argmax(axis=0), 0)
    heights *= mask.sum(axis=0) > 0.7 * heights - 3 * pixel
    breaks = np.diff(np.flatnonzero(heights)) - 1
    edges = _even_edges(heights, pixel)
    if edges is None or ((breaks > 0) & (breaks < 4 * pixel)).sum() > 2:  # outlines
        return panel
    cells = np.clip(np.round(edges).astype(int), 0, len(heights))
    cut = np.split(heights, cells)[1:-1]
    tall = np.array([np.median(own) for own in cut])
    flat = [np.ptp(own[1:-1]) <= 2 * pixel for own in cut if len(own) > 2]
    if sum(flat) < SEAMLESS * len(flat):  # a curve crosses the bins
        return panel
    meeting = cells[1:-1][np.minimum(tall[1:], tall[:-1]) > 4 * pixel]
    joined = [heights[max(x - 2, 0) : x + 2].min() > 0 for x in meeting]
    if len(joined) < 3 or np.mean(joined) < SEAMLESS:
        return panel
    if len(tall) < 0.7 * len(
        {round(bar.box.centre[0] / (4 * pixel)) for bar in sure_marks(panel.found.bars)}
    ):
        return panel
    foot = top + len(mask)
    bins = (
        Mark(Box(left + low, foot - height, left + high, largest.box.bottom), largest.look, 0.9)
        for low, high, height in zip(
            edges.tolist(), edges[1:].tolist(), tall.tolist(), strict=False
        )
        if height > 2 * pixel
    )
    return replace(panel, found=replace(panel.found, bars=tuple(bins)))


def _even_edges(heights: Floats, pixel: float) -> Floats | None:
    jumps = np.flatnonzero(np.abs(np.diff(heights, prepend=0, append=0)) > 1.5)
    runs = np.split(jumps, np.flatnonzero(np.diff(jumps) > 2) + 1)
    if len(runs) < LEAST_STEPS:
        return None
    padded = np.pad(heights, 1)
    inner = sum(min(padded[run[0]], padded[run[-1] + 1]) > 0 for run in runs)
    if inner < max(3, len(runs) / 2):  # bars that stand apart
        return None
    steps = np.array([run.mean() for run in runs])
    gaps = np.diff(steps)
    usual = np.sort(gaps)[len(gaps) // 3]
    counts = np.cumsum(
        [0, *np.round(gaps / gaps[np.abs(gaps - usual) <= max(1.5, 0.2 * usual)].mean())]
    )
    width, first = np.polyfit(counts, steps, 1)
    if counts[-1] > 3 * len(steps):
        return None
    even = np.abs(first + width * counts - steps) < max(1.2, 0.1 * width)
    return (
        first + width * np.arange(counts[-1] + 1)
        if even.mean() > IN_STEP and width > 3 * pixel
        else None
    )
