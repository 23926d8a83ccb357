"""Finds bars and boxes: even patches that the network votes for, and what else it marks."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.detect.maps import Maps, Pixels, blobs, bounds
from unchart_pipeline.detect.marks import MAX_MARKS, trimmed
from unchart_pipeline.detect.patches import SAME_COLOUR, Patch, find_patches, same_colours
from unchart_pipeline.detect.record import Mark
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.layers import BAR_INSET

RECTANGULAR = 0.9  # of its bounding box that one bar fills
STEP = 2  # pixels by which an outline must jump for two touching bars to be told apart
ELECTED = 0.3  # the mean chance in a patch, or in all of its colour, that makes it a bar or box
BY_COLOUR = 0.7  # the confidence of a patch that only its colour speaks for


def find_rectangles(
    picture: Picture, maps: Maps, texts: Sequence[Box]
) -> tuple[tuple[Mark, ...], tuple[Mark, ...]]:
    """The bars, and the boxes."""
    bar, box = maps.chance("bar"), maps.chance("box")
    chance = np.minimum(bar + box, 1)
    if chance.max() < 0.5:
        return (), ()
    crossed = cv2.dilate(maps.chance("line"), np.ones((7, 7))) > 0.4  # a bar goes on under a line
    if crossed.any():
        chance = np.where(
            crossed, cv2.morphologyEx(chance, cv2.MORPH_CLOSE, np.ones((15, 15))), chance
        )
    patches = find_patches(picture, texts, maps.pixel)
    samples = [_cells(patch, maps.pixel, chance) for patch in patches]
    votes = np.array([chance[cells].mean() for cells in samples])
    confidences = _elected(patches, votes, _paper(picture, maps, chance))
    for index in _patterned(patches, chance, maps.pixel):
        confidences[index] = 0
    found: list[tuple[Mark, bool]] = []
    rest = chance.copy()
    for patch, cells, confidence in zip(patches, samples, confidences, strict=True):
        if confidence:
            mark = Mark(patch.box, maps.look(cells), confidence)
            found.append((mark, box[cells].sum() > bar[cells].sum()))
            taken = Box(*np.divide(patch.box, maps.pixel)).grown(BAR_INSET)
            left, top, right, bottom = (max(round(side), 0) for side in taken)
            rest[top:bottom, left:right] = 0
    for blob in blobs(rest > 0.5, least_area=4, connectivity=4)[:MAX_MARKS]:
        for part in _rectangles(blob, rest):
            outline = trimmed(part, maps.pixel, 0.5).grown(BAR_INSET * maps.pixel)
            mark = Mark(outline, maps.look(part), float(rest[part].mean()))
            found.append((mark, box[part].sum() > bar[part].sum()))
    return tuple(m for m, boxed in found if not boxed), tuple(m for m, boxed in found if boxed)


def _cells(patch: Patch, pixel: float, chance: Floats) -> Pixels:
    cells = np.minimum(
        (patch.points[:, ::-1] / pixel).astype(np.intp), np.subtract(chance.shape, 1)
    )
    return cells[:, 0], cells[:, 1]


def _patterned(patches: Sequence[Patch], chance: Floats, pixel: float) -> list[int]:
    """The patches that recur inside one rectangle of the network's: its stripes or its checks."""
    if len(patches) < 3:
        return []
    centres, alike, found = (
        np.array([patch.box.centre for patch in patches]),
        same_colours(patches),
        [],
    )
    areas = np.array([patch.box.area for patch in patches])

    def recurring(box: Box) -> list[int]:
        within = ((centres > box[:2]) & (centres < box[2:])).all(axis=1)
        inside = np.flatnonzero(within & (areas < 0.4 * box.area))
        recur = alike[np.ix_(inside, inside)].sum(axis=1).max(initial=0) >= 3
        return inside.tolist() if recur else []

    for blob in blobs(chance > 0.5, least_area=60, connectivity=4)[:MAX_MARKS]:
        for part in _rectangles(blob, chance) if recurring(bounds(blob, pixel)) else ():
            box = bounds(part, pixel)
            if len(part[0]) * pixel**2 > 0.8 * box.area:
                found += recurring(box)
    return found


def _paper(picture: Picture, maps: Maps, chance: Floats) -> Floats:
    """The usual colour of the plot where there are no bars."""
    rows, columns = np.nonzero((maps.chance("plot") > 0.5)[::6, ::6] & (chance < 0.2)[::6, ::6])
    cells = np.column_stack([rows, columns]) * 6 * maps.pixel if len(rows) else np.zeros((1, 2))
    rows, columns = np.minimum(cells.astype(int), np.subtract(picture.shape[:2], 1)).T
    return np.asarray(np.median(picture[rows, columns], axis=0))


def _elected(patches: Sequence[Patch], votes: Floats, paper: Floats) -> list[float]:
    """Each patch's confidence, or 0. Patches of one colour stand or fall together, unless it is
    the paper's, which open bars share with the gaps between them."""
    weights = same_colours(patches) * np.sqrt([patch.box.area for patch in patches])
    shared = weights @ votes / weights.sum(axis=1)
    confidences = []
    for patch, own, all_alike in zip(patches, votes.tolist(), shared, strict=True):
        if np.abs(patch.colour - paper).max() < SAME_COLOUR:
            confidences.append(max(own, 0.75) if own > ELECTED else 0)
        elif own > 0.5 or all_alike > ELECTED:
            confidences.append(max(own, 0.9) if own > ELECTED else BY_COLOUR)
        else:
            confidences.append(0)
    return confidences


def _rectangles(blob: Pixels, chance: NDArray[np.floating]) -> list[Pixels]:
    """Part a blob where the network is unsure all the way across, or where its outline steps."""
    for dimension in (1, 0):
        places = blob[dimension] - blob[dimension].min()
        counts = np.bincount(places)
        sure = np.bincount(places, chance[blob]) / np.maximum(counts, 1)
        before, after = np.maximum.accumulate(sure), np.maximum.accumulate(sure[::-1])[::-1]
        dip = np.minimum(before, after) - sure
        cut = int(dip.argmax()) if dip.max() > 0.25 and counts[dip.argmax()] > 2 else None
        if cut is None and len(places) < RECTANGULAR * bounds(blob).area:
            cut = _step(places, blob[1 - dimension]) if _step_wins(blob, dimension) else None
        if cut is not None:
            sides = [(blob[0][side], blob[1][side]) for side in (places < cut, places > cut)]
            return [
                part for side in sides if len(side[0]) >= 4 for part in _rectangles(side, chance)
            ]
    return [blob]


def _step_wins(blob: Pixels, dimension: int) -> bool:
    """Bars side by side share a baseline, so they are parted across their flattest edge."""
    flatness = []
    for d in (0, 1):
        places = blob[d] - blob[d].min()
        flatness.append(min(float(np.std(edge)) for edge in _outline(places, blob[1 - d])))
    return bool(flatness[dimension] <= flatness[1 - dimension] + (0.5 if dimension else -0.5))


def _outline(places: NDArray[np.intp], across: NDArray[np.intp]) -> tuple[NDArray[np.intp], ...]:
    low, high = np.full(places.max() + 1, across.max()), np.full(places.max() + 1, across.min())
    np.minimum.at(low, places, across)
    np.maximum.at(high, places, across)
    return low, high


def _step(places: NDArray[np.intp], across: NDArray[np.intp]) -> int | None:
    """Where the outline jumps most and stays there."""
    low, high = _outline(places, across)
    if len(low) < 7:
        return None
    jumps = np.zeros(len(low))
    for edge in (low, high):
        level = np.median(np.lib.stride_tricks.sliding_window_view(edge, 3), axis=1)
        jumps[3:-3] += np.abs(level[4:] - level[:-4]) + 0.1 * np.abs(edge[4:-2] - edge[2:-4])
    return int(jumps.argmax()) if jumps.max() > STEP else None
