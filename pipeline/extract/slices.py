"""Finds pies, and measures their slices on the picture itself."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from pipeline.detect.maps import blobs, bounds
from pipeline.detect.record import Detection
from pipeline.extract.appearance import COLOUR_STEP, Appearance, fill_of, lab, sampled
from pipeline.extract.panels import Panel
from pipeline.extract.rules import window
from pipeline.geometry import Box, Floats, Picture, Point

TURN = 2 * np.pi
STEPS = 1440  # around the pie
RINGS = 20
LEAST_PIE = 0.008  # of the picture's area
ROUND = 0.025  # of the radius, by which nine tenths of a whole pie's rim may miss its ellipse
CLEAR_JUMP = 14.0  # CIELAB distance across a border that needs no word from the network
FAINT_JUMP = 2.5
BORDER_WIDTH = 3.5  # segmenter pixels; a thinner stripe is a border unless it has its own colour
WIDEST_GAP = 0.015  # of the turn; a blank slice this thin only parts its neighbours


@dataclass(frozen=True)
class Disc:
    """An ellipse with level axes. Turns are clockwise from three o'clock, as on a round pie."""

    centre: Floats
    radii: Floats
    hole: float = 0
    whole: bool = True
    """False where slices are pulled out."""

    def at(self, turn: Floats | float, reach: Floats | float) -> Floats:
        return np.asarray(
            self.centre
            + np.stack(np.broadcast_arrays(reach * np.cos(turn), reach * np.sin(turn)), axis=-1)
            * self.radii
        )

    def polar(self, points: Floats | Point) -> tuple[Any, Any]:
        """Turn and reach."""
        x, y = np.moveaxis((points - self.centre) / self.radii, -1, 0)
        return np.arctan2(y, x) % TURN, np.hypot(x, y)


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


def find_pies(detection: Detection) -> list[Box]:
    """The box of each pie, with its pulled-out slices."""
    stencil = detection.stencil("pie")
    parts = blobs(cv2.morphologyEx(stencil, cv2.MORPH_OPEN, np.ones((3, 3))), 60)
    pies: list[tuple[Box, int]] = []
    for part in sorted(parts, key=lambda part: -len(part[0])):
        box, area = bounds(part, detection.pixel), len(part[0])
        for i, (pie, pie_area) in enumerate(pies):
            both = Box.union([pie, box])
            closed = _is_round(part) and area > 0.2 * pie_area
            if not closed and pie.gap(box) < 0.15 * max(pie.width, pie.height):
                pies[i] = both, pie_area + area
                break
        else:
            pies.append((box, area))
    least = max(LEAST_PIE * stencil.size, 0.1 * max((area for _, area in pies), default=0))
    return [box for box, area in pies if area >= least]


def _is_round(part: tuple[NDArray[np.intp], NDArray[np.intp]]) -> bool:
    rim = cv2.convexHull(np.column_stack(part[::-1]).astype(np.float32))[:, 0] + 0.5
    box = bounds(part)
    reach = np.hypot(*((rim - box.centre) / (box.width / 2, box.height / 2)).T)
    return bool(np.abs(reach - 1).max() < 0.1)


def _mask(panel: Panel) -> NDArray[np.uint8]:
    """This pie in the segmenter's pixels, less the paper in its hole and between its slices."""
    stencil, pixel = panel.found.stencil("pie"), panel.found.pixel
    box, mask = Box(*np.divide(panel.plot, pixel)).grown(3), np.zeros_like(stencil)
    own, left, top = window(stencil, box)
    grid = np.stack(np.meshgrid(*map(np.arange, own.shape[::-1])), axis=-1) + np.array([left, top])
    blank = (
        np.linalg.norm(
            lab(sampled(panel.picture, (grid + 0.5) * pixel)) - paper_around(panel), axis=2
        )
        < 3
    )
    wide = cv2.morphologyEx(blank.astype(np.uint8), cv2.MORPH_OPEN, np.ones((4, 4)))
    _, parts = cv2.connectedComponents(wide, connectivity=4)
    height, width = own.shape
    ring = parts[np.abs(np.hypot(*((grid - box.centre) / (width, height)).T).T - 0.08) < 0.03]
    hole = (
        np.bincount(ring).argmax() if len(ring) and np.bincount(ring).max() > 0.6 * len(ring) else 0
    )
    outside = {*parts[[0, 0, -1, -1], [0, -1, 0, -1]].tolist(), hole} - {0}  # white slices stay
    window(mask, box)[0][:] = own & ~np.isin(parts, np.array(list(outside)))
    return mask if mask.sum() > 0.25 * own.sum() else stencil


def fit_disc(panel: Panel) -> Disc:
    mask, pixel = _mask(panel), panel.found.pixel
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    points = (np.concatenate(contours)[:, 0] + 0.5) * pixel
    disc = Disc(np.array(panel.plot.centre), np.array([panel.plot.width, panel.plot.height]) / 2)
    turns, reaches = disc.polar(points)
    order = np.lexsort((reaches, (turns / TURN * 180).astype(int)))
    sectors = (turns / TURN * 180).astype(int)[order]
    rim = points[order][np.diff(sectors, append=-1) != 0]  # the outermost point in each direction
    disc = _ellipse(rim, disc)
    whole = bool(
        np.percentile(np.abs(disc.polar(rim)[1] - 1), 92) < ROUND + pixel / disc.radii.min()
    )
    if whole:
        disc = _ellipse(_true_rim(panel.picture, disc, pixel), disc)
    reaches = np.linspace(0, 1, 51)
    cover = sampled(mask, disc.at(np.linspace(0, TURN, 90), reaches[:, None]) / pixel).mean(axis=1)
    hole = float(reaches[np.argmax(cover > 0.6)])
    return Disc(disc.centre, disc.radii, hole if hole > 0.08 else 0, whole)


def _ellipse(rim: Floats, guess: Disc) -> Disc:
    """The ellipse that most of the points lie on."""
    x, y = ((rim - guess.centre) / guess.radii).T
    terms = np.column_stack([x * x, y * y, x, y])
    picks = np.random.default_rng(0).integers(len(rim), size=(80, 4))
    trials = np.concatenate([np.linalg.pinv(terms[picks]).sum(axis=2), [[1, 1, 0, 0]]])
    trials = trials[(trials[:, :2] > 0.4).all(axis=1)]
    near = np.abs(terms @ trials.T - 1) < 2 * max(0.008, 0.8 / guess.radii.min())
    agreeing = terms[near[:, near.sum(axis=0).argmax()]]
    a, b, c, d = np.linalg.lstsq(agreeing, np.ones(len(agreeing)), rcond=None)[0]
    if len(agreeing) < 0.4 * len(rim) or min(a, b) <= 0:
        return guess
    centre = np.array([-c / (2 * a), -d / (2 * b)])
    radii = np.sqrt((1 + centre**2 @ (a, b)) / (a, b))
    return Disc(guess.centre + centre * guess.radii, radii * guess.radii)


def _rings(picture: Picture, points: Floats) -> Floats:
    """CIELAB between pixels."""
    x, y = np.moveaxis((points - 0.5).astype(np.float32), -1, 0)
    return lab(
        np.asarray(
            cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.uint8
        )
    )


def _true_rim(picture: Picture, disc: Disc, pixel: float) -> Floats:
    turns, reaches = (
        np.linspace(0, TURN, 180, endpoint=False),
        1 + np.linspace(-3, 4, 29) * pixel / disc.radii.mean(),
    )
    steps = (
        np.linalg.norm(np.diff(_rings(picture, disc.at(turns, reaches[:, None])), axis=0), axis=2)
        ** 2
        + 1e-6
    )
    return disc.at(turns, (reaches[1:] + reaches[:-1]) / 2 @ steps / steps.sum(axis=0))


def find_slices(panel: Panel, disc: Disc) -> list[Slice]:
    """Clockwise from twelve o'clock."""
    pixel, mask = panel.found.pixel, _mask(panel)
    inner = max(disc.hole + 0.15 * (1 - disc.hole), 0.35 if disc.whole else 0.55)
    points = disc.at(
        np.arange(STEPS) * TURN / STEPS,
        np.linspace(inner, 0.95 if disc.whole else 0.86, RINGS)[:, None],
    )
    colours = _rings(panel.picture, points)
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


def paper_around(panel: Panel) -> Floats:
    return np.asarray(np.median(lab(sampled(panel.picture, np.array(panel.plot.corners))), axis=0))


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
    peaks = find_peaks(np.tile(jumps, 3), height=np.tile(needed, 3), prominence=FAINT_JUMP / 2)[0]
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
    unlike = np.array(
        [np.linalg.norm(colours - s.fill.colour[:3] * COLOUR_STEP, axis=2) for s in slices]
    )
    owner = np.where(
        unlike.min(axis=0) < COLOUR_STEP, (unlike + 20 * off).argmin(axis=0), off.argmin(axis=0)
    )
    near, core = (
        sampled(np.asarray(op(mask, np.ones((5, 5))), np.uint8), points / panel.found.pixel) > 0
        for op in (cv2.dilate, cv2.erode)
    )
    from_paper = np.linalg.norm(colours - paper_around(panel), axis=2)
    inked = np.take_along_axis(unlike, owner[None], axis=0)[0] < from_paper
    areas = np.bincount(owner[(near & inked) | (core & (from_paper > 4))], minlength=len(slices))
    return [
        Slice(s.start, s.sweep, float(100 * area / max(areas.sum(), 1)), s.fill)
        for s, area in zip(slices, areas, strict=True)
    ]
