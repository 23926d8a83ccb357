"""Follows error bars and whiskers to their ends, in the picture itself."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.extract.appearance import sampled
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box, Floats, Point

BREAK = 0.9  # text heights of gap that a dashed whisker may have
LEAST_LENGTH = 3  # segmenter pixels
LEAST_CONTRAST = 45  # levels of 255
THICKEST = 2.5  # segmenter pixels from a whisker's middle to clear paper
THICKEST_CAP = 4.5  # segmenter pixels; anything deeper is an outlier's marker


class End(NamedTuple):
    position: float
    capped: bool


def whisker_end(
    panel: Panel, start: Point, dimension: int, way: int, box_width: float = 0
) -> End | None:
    """How far along `dimension` a whisker runs from a point, going one `way`: to its cap, or else
    to where its ink ends. That of a box may be dashed, and has no cap wider than the box."""
    pixel, dashed = panel.found.pixel, box_width > 0
    lines, first = _strip(panel, start, dimension, way)
    if len(lines) < 4 or lines.shape[1] < 9:
        return None
    middle, near = lines.shape[1] // 2, max(round(THICKEST * pixel), 2)
    rim = lines[:, [0, -1]]
    paper = np.median(rim.reshape(-1, 3)[: 2 * round((60 if dashed else 20) * pixel)], axis=0)
    contrast = np.abs(lines - paper).max(axis=2)
    stem = contrast[:, max(middle - near, 0) : middle + near + 1].max(axis=1)
    strong = (
        np.percentile(stem[round(2 * pixel) : round(12 * pixel) + 2], 85 if dashed else 70)
        if len(stem) > 3 * pixel
        else 0
    )
    if strong < LEAST_CONTRAST:
        return None
    inked = contrast > 0.45 * strong
    if box_width:
        steps = first + way * (np.arange(len(lines)) + 0.5)
        ruled = _are_ruled(panel, start, steps, dimension, box_width, paper, 0.3 * strong)
        inked[ruled] = np.arange(lines.shape[1]) == middle
    marked = np.flatnonzero(stem > 0.45 * strong)
    gap = BREAK * panel.text_height if dashed else 2 * pixel
    breaks = np.flatnonzero(np.diff(marked, prepend=0) > gap + 1)
    last = (
        int(marked[breaks[0] - 1] if len(breaks) else marked[-1])
        if len(marked) and (not len(breaks) or breaks[0])
        else 0
    )
    cap = _cap(inked[: last + 1], pixel, dashed)
    end = last + 0.5 if cap is None else cap
    return End(first + way * end, cap is not None) if end >= LEAST_LENGTH * pixel else None


def _are_ruled(
    panel: Panel,
    start: Point,
    steps: Floats,
    dimension: int,
    width: float,
    paper: Floats,
    least: float,
) -> NDArray[np.bool_]:
    """For each step along a whisker, whether a line crosses it that runs on past the box."""
    aside = start[1 - dimension] + (width / 2 + np.array([4, 8]) * panel.found.pixel) * [[-1], [1]]
    points = np.stack(np.meshgrid(aside.ravel(), steps)[:: 1 if dimension else -1], axis=-1)
    return np.asarray(
        (np.abs(sampled(panel.picture, points) - paper).max(axis=2) > least).all(axis=1)
    )


def _strip(panel: Panel, start: Point, dimension: int, way: int) -> tuple[Floats, int]:
    """The pixels around a whisker, one row for each step away from its start; and that start."""
    half = max(2.6 * THICKEST * panel.found.pixel + 1, 5)
    limit = panel.plot.grown(2 * panel.found.pixel).span(dimension)[way > 0]
    reach = sorted((round(start[dimension]), limit))
    box = Box(*start, *start).grown(half).with_span(dimension, reach[0], reach[1])
    pixels, left, top = window(panel.picture, box)
    lines = (pixels if dimension else pixels.transpose(1, 0, 2))[::way]
    return lines.astype(np.float32), (left, top)[dimension] + len(lines) * (way < 0)


def _cap(inked: NDArray[np.bool_], pixel: float, of_box: bool) -> float | None:
    """The middle of the first thin stroke across the whisker after which it does not carry on."""
    widths = inked.sum(axis=1)
    stem = np.percentile(widths[widths > 0], 25) if widths.any() else 0
    wide = np.flatnonzero(widths > min(stem + 2.5 * pixel, 0.9 * inked.shape[1]))
    for run in np.split(wide, np.flatnonzero(np.diff(wide) > 1) + 1):
        if not len(run) or run[0] < 1.5 * pixel:
            continue
        beyond = widths[run[-1] + 2 : run[-1] + 2 + round(6 * pixel)]
        carries_on = (
            len(beyond) > 3 * pixel and ((beyond > 0) & (beyond <= stem + pixel)).mean() > 0.4
        )
        # Beyond a box's cap, a column of outliers can look like more whisker.
        if not carries_on or (
            of_box
            and widths[run].max() >= 0.9 * inked.shape[1]
            and len(run) <= THICKEST_CAP * pixel
        ):
            return float(
                run[0]
                + min(len(run), THICKEST_CAP * pixel if len(run) <= THICKEST_CAP * pixel else stem)
                / 2
            )
    return None


def _is_marked(
    panel: Panel, stencil: NDArray[np.uint8], start: Point, dimension: int, end: float
) -> bool:
    """Whether the network saw an error bar between a point and an end."""
    box = (
        Box(*start, *start)
        .grown(2 * panel.found.pixel)
        .with_span(dimension, *sorted((start[dimension], end)))
    )
    cells = window(stencil, Box(*np.divide(box, panel.found.pixel)))[0]
    return bool(cells.size and cells.any(axis=dimension).mean() > 0.1)


def mirrored_cap(panel: Panel, tip: Point, dimension: int, outer: float) -> float | None:
    """A whisker cannot be followed through hatching, but its cap shows where symmetry puts it."""
    pixel, expected = panel.found.pixel, 2 * tip[dimension] - outer
    reach = min(4 * THICKEST * pixel, 0.7 * abs(outer - tip[dimension]))
    around = Box(*tip, *tip).grown(2 * THICKEST * pixel)
    pixels, left, top = window(
        panel.picture, around.with_span(dimension, expected - reach, expected + reach)
    )
    if not pixels.size:
        return None
    light = np.percentile(pixels.mean(axis=2), 85, axis=dimension)  # a cap has no gaps
    place = (left, top)[dimension] + 0.5 + float(light.argmin())
    plain = np.median(light) - light.min() > LEAST_CONTRAST / 2
    return place if plain and abs(place - expected) < THICKEST * pixel else None


def error_bars(panel: Panel, starts: Sequence[Point], dimension: int) -> list[list[float]]:
    """The ends of the error bar through each point, if the network saw some on many of them."""
    stencil = panel.found.stencil("whisker")
    if not stencil.any():
        return [[] for _ in starts]
    found = [
        [
            end.position
            for way in (-1, 1)
            if (end := whisker_end(panel, start, dimension, way)) is not None
        ]
        for start in starts
    ]
    marked = sum(
        any(_is_marked(panel, stencil, start, dimension, end) for end in ends)
        for start, ends in zip(starts, found, strict=True)
    )
    return found if marked >= 0.4 * len(starts) else [[] for _ in starts]
