"""Turns elements into numbers, for each and for each two. Lengths are in text heights."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.extract.links.elements import SORTS, Element, wording
from unchart_pipeline.geometry import Floats
from unchart_pipeline.layers import ROLES

WORDING = 9
OWN, PAIRED = len(SORTS) + len(ROLES) + WORDING + 5, 31
COLOUR = 8.0  # CIELAB distance


def _squashed(lengths: Floats) -> Floats:
    return np.asarray(np.copysign(np.log1p(np.abs(lengths)), lengths) / 2)


def features(elements: Sequence[Element]) -> tuple[Floats, Floats]:
    """Elements x OWN, and elements x elements x PAIRED. There must be a text among them."""
    height = float(np.median([e.text.height for e in elements if e.text]))
    boxes = np.array([e.box for e in elements], np.float32) / height
    points = np.array([e.points for e in elements], np.float32) / height
    colours = np.array([e.colour for e in elements], np.float32) / COLOUR
    sorts = np.array([SORTS.index(e.sort) for e in elements])
    own = np.zeros((len(elements), OWN), np.float32)
    own[np.arange(len(own)), sorts] = 1
    for row, text in zip(own, (e.text for e in elements), strict=True):
        if text:
            row[len(SORTS) + ROLES.index(text.role)] = 1
            row[-WORDING - 5 : -4] = *wording(text), np.log(text.height / height)
    own[:, -4:-2] = _squashed(boxes[:, 2:] - boxes[:, :2])
    own[:, -2:] = _squashed(np.column_stack([colours[:, 0], np.hypot(*colours[:, 1:].T)]))
    words = np.unique([e.text.text if e.text else "" for e in elements], return_inverse=True)[1]
    same = (words[:, None] == words) & (sorts == 0)
    return own, np.dstack([_squashed(_relations(boxes, points, colours, sorts)), same])


def _relations(boxes: Floats, points: Floats, colours: Floats, sorts: Floats) -> Floats:
    sides = boxes - boxes[:, None]
    middles = (sides[..., :2] + sides[..., 2:]) / 2
    facing = boxes[:, [2, 3, 0, 1]] - boxes[:, None]
    gaps = np.maximum(np.maximum(-facing[..., :2], facing[..., 2:]), 0)
    x, y = (
        points[..., d] - points[..., d].clip(boxes[:, None, None, d], boxes[:, None, None, d + 2])
        for d in (0, 1)
    )
    reach = np.sqrt(x * x + y * y)
    nearest = reach.argmin(axis=2)[..., None]
    to_points = np.dstack([np.take_along_axis(own, nearest, 2) for own in (reach, x, y)])
    to_points = np.dstack([to_points, reach[..., 0], reach[..., -1]])
    hues = colours - colours[:, None]
    unlike = np.dstack([np.linalg.norm(hues, axis=2), np.linalg.norm(hues[..., 1:], axis=2)])
    ranked = np.dstack([np.hypot(gaps[..., 0], gaps[..., 1]), np.abs(middles), unlike[..., 0]])
    behind = _behind_the_nearest(ranked, sorts)
    directed = np.dstack([to_points, behind])
    return np.dstack([sides, middles, facing, unlike, directed, directed.swapaxes(0, 1)])


def _behind_the_nearest(distances: Floats, sorts: Floats) -> Floats:
    """By how much each is further from an element than the nearest other one of its sort."""
    apart = distances + 99 * np.eye(len(sorts), dtype=np.float32)[..., None]
    for sort in np.unique(sorts):
        apart[:, sorts == sort] -= apart[:, sorts == sort].min(axis=1, keepdims=True)
    return np.asarray(3 * apart)
