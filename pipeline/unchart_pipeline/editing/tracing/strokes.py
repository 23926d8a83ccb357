"""Lines and points, in a mask of their ink."""

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.editing.tracing.ink import Mask, Pixel
from unchart_pipeline.geometry import Floats

RULE = 0.8  # of the ink's extent; a straight run that is longer is an axis or a grid line
HIDDEN = 0.6  # the cost of a column under other ink, where bare paper costs 1 and the line 0
CLIMB, LEAP = 0.02, 0.3  # the cost of a pixel up or down, on the line and off it
MAX_GAP = 0.035  # of the image's width; a line ends at more bare paper than that
RIVALS = 3  # other lines of the same ink that a path may stray to
MAX_MARKER = 0.025  # of the image's width
TOLERANCE = 1.5  # pixels
STIFFNESS = 0.5  # columns; holds a point with few columns on its sides where it was seen
SMALLEST_DOT = 0.65  # of the radius of the one that was pointed at


def follow(mask: Mask, inked: Mask, at: Pixel) -> Floats:
    """The middle of the line through that pixel, in each column where it shows."""
    x, y = at
    mask = _with_markers_filled(_without_rules(mask, y))
    inked = inked | mask
    left = _own_path(mask[:, x::-1], inked[:, x::-1], y, mask.shape[1])
    right = _own_path(mask[:, x:], inked[:, x:], y, mask.shape[1])
    path = enumerate([*left[:0:-1], *right], start=x - len(left) + 1)
    runs = np.array([(u, *_run(mask[:, u], v)) for u, v in path if mask[v, u]], float)
    if len(runs) < 3:
        return np.empty((0, 2))
    xs, tops, bottoms = runs.T
    middles, half = (tops + bottoms) / 2, np.percentile(bottoms - tops, 10) / 2
    # In a sharp peak both flanks share a column, and the line is at their outer end.
    lengths, padded = bottoms - tops, np.pad(middles, 2, "edge")
    steep = np.minimum(np.abs(padded[:-4] - middles), np.abs(padded[4:] - middles)) > 2 * half
    peak = (middles <= padded[1:-3]) & (middles <= padded[3:-1]) & steep
    dip = (middles >= padded[1:-3]) & (middles >= padded[3:-1]) & steep
    middles += (dip.astype(int) - peak) * np.maximum(lengths / 2 - half, 0)
    return np.column_stack([xs + 0.5, middles])


def redraws(points: Floats, curve: Floats, pixel: float) -> bool:
    """Whether straight lines between these points give the whole curve."""
    if len(points) < 3 or np.ptp(points[:, 0]) < 0.9 * np.ptp(curve[:, 0]):
        return False
    drawn = np.interp(curve[:, 0], *fitted(points, curve).T)
    misses = np.abs(drawn - curve[:, 1]) / np.hypot(1, np.gradient(drawn, curve[:, 0]))
    return bool(np.percentile(misses, 92) < TOLERANCE * pixel)


def fitted(points: Floats, curve: Floats) -> Floats:
    """The points at the heights that redraw the curve best. Drawing blunts a corner, and the
    straight stretches on its sides still tell where it is."""
    own = np.eye(len(points))
    shares = np.column_stack([np.interp(curve[:, 0], points[:, 0], one) for one in own])
    misses = curve[:, 1] - shares @ points[:, 1]
    shifts = np.linalg.solve(shares.T @ shares + STIFFNESS * own, shares.T @ misses.clip(-5, 5))
    return np.column_stack([points[:, 0], points[:, 1] + shifts])


def corners(curve: Floats, pixel: float) -> Floats:
    few = cv2.approxPolyDP(curve.astype(np.float32), TOLERANCE * pixel, closed=False)
    return few.reshape(-1, 2).astype(float)


def dots(mask: Mask, at: Pixel) -> Floats:
    """The middles of the blots that are about as thick as the one at that pixel."""
    filled = _with_markers_filled(_without_rules(mask, at[1])).view(np.uint8)
    depth = cv2.GaussianBlur(cv2.distanceTransform(filled, cv2.DIST_L2, 5), (3, 3), 0)
    _, pieces = cv2.connectedComponents(filled)
    if not (piece := pieces[at[1], at[0]]):
        return np.empty((0, 2))
    radius = float(np.percentile(depth[pieces == piece], 98))
    summit = cv2.dilate(depth, np.ones((2 * round(radius) + 1,) * 2, np.uint8))
    peaks = (depth > summit - 0.1) & (depth > SMALLEST_DOT * radius) & (filled > 0)
    return np.asarray(cv2.connectedComponentsWithStats(peaks.view(np.uint8))[3][1:] + 0.5, float)


def _with_markers_filled(mask: Mask) -> Mask:
    filled = mask.astype(np.uint8)
    outlines, _ = cv2.findContours(filled, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    for outline in outlines:
        if max(cv2.boundingRect(outline)[2:]) < MAX_MARKER * mask.shape[1]:
            cv2.drawContours(filled, [outline], -1, [1], cv2.FILLED)
    return filled > 0


def _without_rules(mask: Mask, y: int) -> Mask:
    """A level line that was pointed at stays."""
    width, height = (int(mask.any(axis=axis).sum()) for axis in (0, 1))
    level = (mask.sum(axis=1) > RULE * width) & (np.abs(np.arange(len(mask)) - y) > 3)
    upright = mask.sum(axis=0) > RULE * max(height, len(mask) / 2)
    return np.asarray(mask & ~level[:, None] & ~upright)


def _own_path(mask: Mask, inked: Mask, start: int, width: int) -> list[int]:
    """A row for each column from the first, as far as the line goes. A broken line's cheapest path
    leaps to a fuller one of the same ink, which is then rubbed out."""
    pieces = cv2.connectedComponents(mask.astype(np.uint8))[1]
    paths = []
    for _ in range(1 + RIVALS):
        path = _cheapest_path(mask, inked, start)
        paths.append(own := _up_to_a_gap(path, mask, inked, width))
        met = pieces[path, np.arange(len(path))]
        rivals = np.setdiff1d(met[len(own) :], [0, *met[: len(own)]])
        if not len(rivals):
            break
        mask = mask & ~np.isin(pieces, rivals)
    return max(paths, key=lambda rows: np.count_nonzero(pieces[rows, np.arange(len(rows))]))


def _cheapest_path(mask: Mask, inked: Mask, start: int) -> list[int]:
    stay = np.where(mask, 0, np.where(inked, HIDDEN, 1)).T
    climb = np.cumsum(np.where(mask, CLIMB, LEAP), axis=0).T
    totals = np.full(stay.shape, np.inf)
    totals[0, start] = 0
    for x in range(1, len(stay)):
        down = np.minimum.accumulate(totals[x - 1] - climb[x]) + climb[x]
        up = np.minimum.accumulate((totals[x - 1] + climb[x])[::-1])[::-1] - climb[x]
        totals[x] = np.minimum(down, up) + stay[x]
    path = [int(totals[-1].argmin())]
    for x in range(len(stay) - 1, 0, -1):
        path.append(int((totals[x - 1] + np.abs(climb[x] - climb[x, path[-1]])).argmin()))
    return path[::-1]


def _up_to_a_gap(path: list[int], mask: Mask, inked: Mask, width: int) -> list[int]:
    gap = 0
    for x in range(1, len(path)):
        low, high = sorted(path[x - 1 : x + 1])
        gap += int((~inked[low : high + 1, x]).sum())
        if gap > MAX_GAP * width:
            return path[:x]
        gap *= not mask[path[x], x]
    return path


def _run(column: NDArray[np.bool_], y: int) -> tuple[int, int]:
    bare = np.flatnonzero(~np.pad(column, 1)) - 1
    below = int(np.searchsorted(bare, y))
    return int(bare[below - 1]) + 1, int(bare[below])
