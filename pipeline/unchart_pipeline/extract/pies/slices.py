"""Measures a pie's slices by their angles, on the picture itself."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from unchart_pipeline.extract.appearance import (
    COLOUR_STEP,
    Appearance,
    delta_e,
    fill_of,
    lab,
    sampled,
)
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.peaks import find_peaks
from unchart_pipeline.extract.pies.discs import TURN, Disc, colours_at, paper_around, pie_mask
from unchart_pipeline.geometry import Floats

STEPS = 1440  # around the pie
RINGS = 20
CLEAR_JUMP = 14.0  # CIELAB distance across a border that needs no word from the network
FAINT_JUMP = 2.5
BORDER_WIDTH = 3.5  # segmenter pixels; a thinner stripe is a border unless it has its own colour
WIDEST_GAP = 0.015  # of the turn; a blank slice this thin only parts its neighbours


@dataclass(frozen=True)
class Slice:
    start: float
    sweep: float
    share: float
    """In percent."""
    fill: Appearance

    def turn_from(self, turn: float) -> float:
        """The angle by which a direction misses the slice."""
        return max(self.off_middle(turn) - self.sweep / 2, 0)

    def off_middle(self, turn: float) -> float:
        return float(abs((turn - self.start - self.sweep / 2 + np.pi) % TURN - np.pi))


def find_slices(panel: Panel, disc: Disc) -> list[Slice]:
    """Clockwise from twelve o'clock."""
    pixel, mask = panel.found.pixel, pie_mask(panel)
    inner = max(disc.hole + 0.15 * (1 - disc.hole), 0.35 if disc.whole else 0.55)
    points = disc.at(
        np.arange(STEPS) * TURN / STEPS,
        np.linspace(inner, 0.95 if disc.whole else 0.86, RINGS)[:, None],
    )
    colours = colours_at(panel.picture, points)
    for text in panel.found.texts:
        box = text.box.grown(0.35 * text.height)
        colours[((points > box[:2]) & (points < box[2:])).all(axis=2)] = np.nan
    step_length = TURN / STEPS * disc.radii.mean() * (inner + 1) / 2
    cut = sampled(
        np.asarray(cv2.dilate(panel.found.stencil("cut"), np.ones((3, 3))), np.uint8),
        points / pixel,
    ).mean(axis=0)
    borders = _borders(
        colours,
        cut,
        max(round(max(pixel, 1) / step_length), 1),
        BORDER_WIDTH * max(pixel, 0.8) / step_length,
    )
    inside, pixels = sampled(mask, points / pixel) > 0, sampled(panel.picture, points)
    slices = []
    for start, end in zip(borders, [*borders[1:], borders[0] + STEPS], strict=True):
        margin = min((end - start) * 0.3, 12)
        steps = np.arange(round(start + margin), round(end - margin) + 1) % STEPS
        clear = ~np.isnan(colours[:, steps, 0])
        fill = fill_of(pixels[:, steps][clear] if clear.any() else pixels[:, steps])
        gap = _is_blank(panel, fill) and (
            not disc.whole or inside[:, steps].mean() < 0.5 or end - start < WIDEST_GAP * STEPS
        )
        if not gap and (disc.whole or inside[:, steps].mean() > 0.5):
            slices.append(
                Slice(
                    start * TURN / STEPS,
                    (end - start) * TURN / STEPS,
                    (end - start) * 100 / STEPS,
                    fill,
                )
            )
    spare = (100 - sum(piece.share for piece in slices)) / max(len(slices), 1)
    slices = [replace(piece, share=piece.share + spare) for piece in slices]
    slices = slices if disc.whole or not slices else _by_area(panel, disc, slices, mask)
    return sorted(slices, key=lambda s: (s.start + s.sweep / 2 + TURN / 4) % TURN)


def _is_blank(panel: Panel, fill: Appearance) -> bool:
    return bool(np.linalg.norm(fill.colour[:3] * COLOUR_STEP - paper_around(panel)) < 4)


def _usual(values: Floats) -> Floats:
    """The median over the rings that text does not hide."""
    ordered, counts = np.sort(values, axis=0), (~np.isnan(values)).sum(axis=0, keepdims=True)
    return np.asarray(
        np.nan_to_num(np.take_along_axis(ordered, np.maximum(counts - 1, 0) // 2, axis=0)[0])
    )


def _borders(colours: Floats, cut: Floats, half: int, width: float) -> list[float]:
    """Where the colour jumps on most rings, in steps around the pie."""
    jumps = _usual(
        np.linalg.norm(np.roll(colours, -half, axis=1) - np.roll(colours, half, axis=1), axis=2)
    )
    jumps, colour = gaussian_filter1d(jumps, 0.6 * half, mode="wrap"), _usual(colours)
    noise = float(np.percentile(jumps, 60))
    needed = np.where(cut > 0.4, FAINT_JUMP + 1.5 * noise, CLEAR_JUMP + 4 * noise)
    peaks = find_peaks(np.tile(jumps, 3), height=np.tile(needed, 3), prominence=FAINT_JUMP / 2)
    peaks = peaks[(peaks >= STEPS) & (peaks < 2 * STEPS)] - STEPS
    if not len(peaks):
        return [0.75 * STEPS]
    peaks = np.roll(peaks, -1 - int(np.diff(peaks, append=peaks[0] + STEPS).argmax()))
    peaks = peaks[0] + (peaks - peaks[0]) % STEPS
    borders = []
    for run in np.split(peaks, np.flatnonzero(np.diff(peaks) > width + half) + 1):
        near = np.arange(run[0] - half, run[-1] + half + 1)
        middle = (
            (run[0] + run[-1]) / 2
            if len(run) > 1
            else np.average(near, weights=jumps[near % STEPS] ** 2)
        )
        sides = colour[np.array([run[0] - 3 * half, run[-1] + 3 * half]) % STEPS]
        stripe = colour[round(middle) % STEPS]
        own_colour = (
            len(run) > 1
            and run[-1] - run[0] > 2 * half
            and np.hypot(*stripe[1:]) > 20
            and np.linalg.norm(sides[:, 1:] - stripe[1:], axis=1).min() > 25
        )
        if own_colour:
            borders += [float(run[0]), float(run[-1])]
        elif np.linalg.norm(sides[0] - sides[1]) > 2 * FAINT_JUMP or cut[near % STEPS].max() > 0.6:
            borders.append(float(middle))
    return borders or [0.75 * STEPS]


def _by_area(
    panel: Panel, disc: Disc, slices: Sequence[Slice], mask: NDArray[np.uint8]
) -> list[Slice]:
    """Slices that are pulled apart share no centre, but their areas still give their shares."""
    pixels, left, top = window(panel.picture, panel.plot.grown(3))
    step = 1 + max(pixels.shape) // 600
    colours = lab(pixels[::step, ::step])
    points = np.stack(
        np.meshgrid(*(np.arange(n) * step + 0.5 for n in colours.shape[1::-1])), axis=-1
    ) + np.array([left, top])
    turns = disc.polar(points)[0]
    off = np.array(
        [
            np.maximum(
                np.abs((turns - s.start - s.sweep / 2 + np.pi) % TURN - np.pi) - s.sweep / 2, 0
            )
            for s in slices
        ]
    )
    unlike = np.array([delta_e(colours - s.fill.colour[:3] * COLOUR_STEP) for s in slices])
    owner = np.where(
        unlike.min(axis=0) < COLOUR_STEP, (unlike + 20 * off).argmin(axis=0), off.argmin(axis=0)
    )
    near, core = (
        sampled(np.asarray(op(mask, np.ones((5, 5))), np.uint8), points / panel.found.pixel) > 0
        for op in (cv2.dilate, cv2.erode)
    )
    from_paper = delta_e(colours - paper_around(panel))
    inked = np.take_along_axis(unlike, owner[None], axis=0)[0] < from_paper
    areas = np.bincount(owner[(near & inked) | (core & (from_paper > 4))], minlength=len(slices))
    return [
        Slice(s.start, s.sweep, float(100 * area / max(areas.sum(), 1)), s.fill)
        for s, area in zip(slices, areas, strict=True)
    ]
