"""Finds pies, and fits an ellipse to each."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.detect.maps import blobs, bounds
from unchart_pipeline.detect.record import Detection
from unchart_pipeline.extract.appearance import lab, sampled
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box, Floats, Picture, Point

TURN = 2 * np.pi
LEAST_PIE = 0.008  # of the picture's area
ROUND = 0.025  # of the radius, by which nine tenths of a whole pie's rim may miss its ellipse
APART = 0.15  # of a pie's size, by which a slice may be pulled away from the others
GAPS = 0.045  # of a pie's face that must be paper for its slices to count as pulled apart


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


def find_pies(detection: Detection, round_only: bool = False) -> list[Box]:
    """The box of each pie, with its pulled-out slices."""
    stencil = detection.stencil("pie")
    parts = blobs(cv2.morphologyEx(stencil, cv2.MORPH_OPEN, np.ones((3, 3))), 60)
    waiting = [
        (bounds(part, detection.pixel), len(part[0]), closed)
        for part in sorted(parts, key=lambda part: -len(part[0]))
        if (closed := _is_round(part)) or not round_only
    ]
    pies = []
    while waiting:
        pie, area, _ = waiting.pop(0)
        while slices := [
            (box, size, closed)
            for box, size, closed in waiting
            if not (closed and size > 0.2 * area)
            and pie.gap(box) < APART * max(pie.width, pie.height)
        ]:
            pie, area = Box.union([pie, slices[0][0]]), area + slices[0][1]
            waiting.remove(slices[0])
        pies.append((pie, area))
    least = max(LEAST_PIE * stencil.size, 0.1 * max((area for _, area in pies), default=0))
    return [box for box, area in pies if area >= least]


def _is_round(part: tuple[NDArray[np.intp], NDArray[np.intp]]) -> bool:
    rim = cv2.convexHull(np.column_stack(part[::-1]).astype(np.float32))[:, 0] + 0.5
    box = bounds(part)
    reach = np.hypot(*((rim - box.centre) / (box.width / 2, box.height / 2)).T)
    return bool(np.abs(reach - 1).max() < 0.1)


def pie_mask(panel: Panel) -> NDArray[np.uint8]:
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
    mask, pixel = pie_mask(panel), panel.found.pixel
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
    hole = hole if hole > 0.2 else 0
    face = (reaches > hole + 0.08) & (reaches < 0.92)
    return Disc(
        disc.centre,
        disc.radii,
        hole,
        whole and bool(cover[face].mean() > 1 - GAPS if face.any() else True),
    )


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


def colours_at(picture: Picture, points: Floats) -> Floats:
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
        np.linalg.norm(
            np.diff(colours_at(picture, disc.at(turns, reaches[:, None])), axis=0), axis=2
        )
        ** 2
        + 1e-6
    )
    return disc.at(turns, (reaches[1:] + reaches[:-1]) / 2 @ steps / steps.sum(axis=0))


def paper_around(panel: Panel) -> Floats:
    return np.asarray(np.median(lab(sampled(panel.picture, np.array(panel.plot.corners))), axis=0))
