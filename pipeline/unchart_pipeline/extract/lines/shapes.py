"""Compares markers with the legend's keys by their very pixels, so that shape counts too."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart_pipeline.extract.appearance import lab
from unchart_pipeline.extract.layout.legends import Key
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Floats

STEPS = 13  # samples across a marker
KEY_SIZES = (1, 0.85, 0.7, 0.57, 1.2)  # keys are often drawn smaller than their markers
KEY_SHIFT = 2.0  # segmenter pixels by which a key's middle may be off
SIZE_COST = 0.08  # for each unit of the logarithm of a key's size
HUE_WEIGHT = 1.3


def marker_reach(panel: Panel, keys: Sequence[Key]) -> float:
    """A radius that takes in a whole marker."""
    heights = [key.swatch.box.height for key in keys] or [panel.text_height]
    return float(np.clip(0.62 * max(heights), 4 * panel.found.pixel, 1.2 * panel.text_height))


def stamps(panel: Panel, centres: Floats, reach: Floats | float) -> Floats:
    """For each centre, how the pixels around it differ from the paper, as one vector."""
    steps = np.linspace(-1, 1, STEPS)
    grid = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    points = centres[:, None] + grid * np.reshape(reach, (-1, 1, 1)) - 0.5
    x, y = np.moveaxis(points.astype(np.float32), -1, 0)
    pixels = cv2.remap(panel.picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    inks = (lab(np.asarray(pixels, np.uint8)) - panel.paper) * (1, HUE_WEIGHT, HUE_WEIGHT)
    fading = np.clip(1.35 - np.linalg.norm(grid, axis=1), 0, 0.6)
    return np.asarray((inks * fading[:, None]).reshape(len(centres), -1), np.float32)


def unlikeness(these: Floats, those: Floats) -> Floats:
    """From 0 for equal stamps to 1 for stamps that share no ink."""
    energy = (these**2).sum(axis=1)[:, None] + (those**2).sum(axis=1) + 1e-6
    return np.asarray(1 - 2 * these @ those.T / energy)


def key_costs(
    panel: Panel, centres: Floats, keys: Sequence[Key], sure: NDArray[np.bool_] | bool = True
) -> Floats:
    """How unlike each marker is each key. Only those that are `sure` may stand for their series."""
    reach = marker_reach(panel, keys)
    found = stamps(panel, centres, reach)
    steps = np.linspace(-KEY_SHIFT, KEY_SHIFT, 7) * panel.found.pixel
    trials = np.array([(dx, dy, size) for dx in steps for dy in steps for size in KEY_SIZES])
    penalty = SIZE_COST * np.abs(np.log(trials[:, 2]))
    costs = np.column_stack(
        [
            (
                unlikeness(
                    found,
                    stamps(panel, key.swatch.box.centre + trials[:, :2], reach * trials[:, 2]),
                )
                + penalty
            ).min(axis=1)
            for key in keys
        ]
    )
    # A key is one sample of its series, often with a line through it. The points are a better one.
    own = costs.copy()
    for k in range(len(keys)):
        members = np.flatnonzero((costs.argmin(axis=1) == k) & sure)
        best = members[np.argsort(costs[members, k])[: max(len(members) // 2, 3)]]
        if len(best) >= 3:
            own[:, k] = unlikeness(found, np.median(found[best], axis=0)[None])[:, 0]
    return np.asarray((costs + own) / 2)
