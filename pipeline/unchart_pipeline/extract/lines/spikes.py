"""Reads a jagged line from its ink. The network cuts its narrow peaks off, or loses them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.extract.appearance import delta_e, inks_on, lab_of_ink, sampled
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.lines.traces import Trace
from unchart_pipeline.extract.peaks import find_peaks
from unchart_pipeline.geometry import Box, Floats

Mask = NDArray[np.uint8]

# Lengths are in segmenter pixels.
NEAR = 2.0  # from a line's edge to the ink that it explains
LEAST_MISSED = 0.02  # of the ink
EXPLAINED = 0.985  # of the ink, for the new line to be believed
ON_INK = 0.93  # of the new line
RULED = 0.6  # of the plot; a straight stroke this long is a frame or a grid line
OWN_COLOUR = 1.2  # steps from any other line's ink


def with_spikes(panel: Panel, lines: Sequence[Trace]) -> list[Trace]:
    """The lines of each colour as one, where that explains their ink and they themselves do not."""
    if len(panel.found.markers) > 3 * len(lines):
        return list(lines)
    kinds: list[list[Trace]] = []
    for line in lines:
        alike = (k for k in kinds if np.linalg.norm(k[0].ink.colour - line.ink.colour) < OWN_COLOUR)
        if own := next(alike, None):
            own.append(line)
        else:
            kinds.append([line])
    if len(kinds) < len(panel.keys):
        return list(lines)
    redrawn = [_from_ink(panel, own) for own in kinds]
    if not any(redrawn):
        return list(lines)
    return [
        line for own, one in zip(kinds, redrawn, strict=True) for line in ([one] if one else own)
    ]


def _from_ink(panel: Panel, pieces: Sequence[Trace]) -> Trace | None:
    pixel = panel.found.pixel
    if sum(line.length for line in pieces) < 1.5 * np.ptp([p.points[[0, -1], 0] for p in pieces]):
        return None
    ink, corner = _ink(panel, pieces)
    if not ink.any():
        return None
    half = float(np.percentile(cv2.distanceTransform(ink, cv2.DIST_L2, 3)[ink > 0], 80)) - 0.4
    reach = half + NEAR * pixel
    missed = 1 - _covered(ink, [line.points - corner for line in pieces], reach)
    if missed < LEAST_MISSED and len(pieces) == 1:
        return None
    points = _through_extremes(ink, half, 1.5 * pixel)
    if len(points) < 8 or _covered(ink, [points], reach) < EXPLAINED:
        return None
    travelled = np.cumsum([0, *np.linalg.norm(np.diff(points, axis=0), axis=1)])
    steps = np.union1d(np.arange(0, travelled[-1], 2 * pixel), travelled)
    path = np.column_stack([np.interp(steps, travelled, side) for side in points.T])
    near = cv2.dilate(ink, np.ones((2 * round(pixel) + 1,) * 2))
    return Trace(path + corner, pieces[0].ink) if sampled(near, path).mean() > ON_INK else None


def _ink(panel: Panel, pieces: Sequence[Trace]) -> tuple[Mask, Floats]:
    """What has the pieces' colour and hangs together with them, and where its top left lies."""
    pixels, left, top = window(panel.picture, panel.plot)
    corner = np.array([left, top], float)
    if not pixels.size:
        return np.zeros((1, 1), np.uint8), corner
    own = lab_of_ink(pieces[0].ink) - panel.paper
    inks = panel.once(("inks", panel.plot), lambda: inks_on(panel.paper, pixels))
    share = inks @ (own / max(float(own @ own), 1)).astype(np.float32)
    off = delta_e(inks) ** 2 - share**2 * float(own @ own)
    mask = ((share > 0.4) & (off < 0.15 * (own @ own))).astype(np.uint8)
    rows, columns = mask.mean(axis=1) > RULED, mask.mean(axis=0) > 0.9
    beyond = np.roll(mask, 2, axis=0) & np.roll(mask, -2, axis=0)  # where the line crosses one
    mask[rows], mask[:, columns] = beyond[rows], 0
    for box in (*(text.box for text in panel.found.texts), *(k.swatch.box for k in panel.keys)):
        window(mask, Box(*(np.array(box) - np.tile(corner, 2))))[0][:] = 0
    labels = cv2.connectedComponents(cv2.dilate(mask, np.ones((3, 3))))[1]
    touched = sampled(labels, np.concatenate([line.points for line in pieces]) - corner)
    kept = np.isin(np.arange(labels.max() + 1), touched)
    return mask * kept.take(labels.astype(np.intp)), corner


def _covered(ink: Mask, lines: Sequence[Floats], reach: float) -> float:
    drawn = np.zeros_like(ink)
    cv2.polylines(drawn, [line.astype(np.int32) for line in lines], False, 1, 2 * round(reach) + 1)
    return float(drawn[ink > 0].mean())


def _through_extremes(ink: Mask, half: float, least: float) -> Floats:
    """The ink's peaks and troughs, and between them its middle where it is a single stroke."""
    xs = np.flatnonzero(ink.any(axis=0))
    tops = ink[:, xs].argmax(axis=0).astype(float)
    bottoms = len(ink) - ink[::-1, xs].argmax(axis=0).astype(float)
    peaks, troughs = find_peaks(-tops, prominence=least), find_peaks(bottoms, prominence=least)
    plain = ink[:, xs].sum(axis=0) > 0.9 * (bottoms - tops)
    for tip in (*peaks, *troughs):
        plain[max(tip - round(half) - 1, 0) : tip + round(half) + 2] = False
    points = np.concatenate(
        [
            np.column_stack([xs[chosen] + 0.5, ys[chosen]])
            for chosen, ys in (
                (peaks, tops + half),
                (troughs, bottoms - half),
                (plain, (tops + bottoms) / 2),
            )
        ]
    )
    tips = sorted(points[: len(peaks) + len(troughs)].tolist())
    # A steep first or last stroke ends where it is furthest from the next peak or trough.
    ends = [
        (xs[i] + 0.5, max(tops[i] + half, bottoms[i] - half, key=lambda y: abs(y - tips[i][1])))
        for i in ((0, -1) if tips else ())
    ]
    return np.array([*ends[:1], *points[np.argsort(points[:, 0], kind="stable")], *ends[1:]])
