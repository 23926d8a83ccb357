"""Measures the edge of a bar or box to a fraction of a pixel."""

import numpy as np

from unchart_pipeline.extract.axes.grid import hill, window
from unchart_pipeline.extract.peaks import find_peaks
from unchart_pipeline.geometry import Box, Floats, Picture

LEAST_CONTRAST = 10.0  # RGB distance between neighbouring pixels
STRONG = 0.3  # of the strongest step nearby; weaker ones are grid lines or ringing
WIDEST = 8.8  # segmenter pixels, for an outline
HEAVY = 50.0  # grey levels by which a heavy outline is darker than both fills
OUTLINE = 14.0  # RGB distance by which an outline departs from both fills


def profile(picture: Picture, box: Box, dimension: int, flanks: bool = False) -> tuple[Floats, int]:
    """The usual colour at each position along `dimension`, and the first of those positions.
    `flanks` leaves out the middle, where error bars and numbers stand."""
    pixels, left, top = window(picture, box)
    if not pixels.size:
        return np.zeros((0, 3)), 0
    lines = pixels if dimension else pixels.transpose(1, 0, 2)
    if flanks and lines.shape[1] >= 12:
        flank = max(lines.shape[1] // 6, 3)
        lines = np.concatenate([lines[:, :flank], lines[:, -flank:]], axis=1)
    lines = np.sort(lines, axis=1)
    quarter = lines.shape[1] // 4
    return lines[:, quarter : lines.shape[1] - quarter].mean(axis=1), (left, top)[dimension]


def edge_near(
    picture: Picture, box: Box, dimension: int, guess: float, reach: float
) -> float | None:
    """The middle of the box's outline near `guess`, or else the step between two fills."""
    low, high = box.span(1 - dimension)
    inset = min(0.15 * (high - low), 4)
    strip = box.with_span(1 - dimension, low + inset, high - inset)
    colours, first = profile(
        picture,
        strip.with_span(dimension, guess - 2 * reach - 1, guess + 2 * reach + 1),
        dimension,
        flanks=True,
    )
    if len(colours) < 3:
        return None
    changes = np.diff(colours, axis=0)
    steps, places = np.linalg.norm(changes, axis=1), first + 1.0 + np.arange(len(changes))
    near = np.abs(places - guess) <= reach + 0.5
    if not near.any() or steps[near].max() < LEAST_CONTRAST:
        return None
    main = int(
        np.argmax(np.where(near, steps / (1 + 0.5 * (np.abs(places - guess) / reach) ** 2), 0))
    )
    middle = _ramp(changes, main)
    # An outline is a step one way and then, within its width, a step back.
    back = np.maximum(-changes @ changes[main] / steps[main], 0)
    returns = [
        i
        for i in find_peaks(np.pad(back, 1), height=max(STRONG * steps[main] / 2, OUTLINE)) - 1
        if abs(i - main) <= 1.3 * reach
    ]
    if returns:
        other = max(
            returns, key=lambda i: back[i] / (1 + abs((places[i] + places[main]) / 2 - guess))
        )
        if not _runs_on(
            picture, box, dimension, (places[other] + places[main]) / 2, colours, first
        ):
            middle = (middle + _ramp(changes, int(other))) / 2
        elif steps[other] > steps[main]:
            middle = _ramp(changes, int(other))
    return float(first + 1 + middle)


def outline_width(picture: Picture, box: Box, dimension: int, pixel: float) -> float:
    """How wide the dark stroke is down both sides of a bar, in pixels."""
    widths, reach = [], WIDEST * pixel
    for side in box.span(1 - dimension):
        across = box.with_span(1 - dimension, side - reach, side + reach)
        light = profile(picture, across, 1 - dimension)[0].mean(axis=1)
        contrast = min(light[0], light[-1]) - light.min() if len(light) > 2 else 0
        widths.append((light < light.min() + contrast / 2).sum() if contrast > HEAVY else 0)
    return float(min(widths))


def _ramp(changes: Floats, peak: int) -> float:
    """The centre of mass of the steps that go the way of one step."""
    along = changes @ changes[peak]
    steps = hill(along, peak, 3, 0.04)
    return float(np.average(steps, weights=along[steps]))


def _runs_on(
    picture: Picture, box: Box, dimension: int, place: float, colours: Floats, first: int
) -> bool:
    """Whether a faint line at this place carries on beside the box, as a grid line does."""
    index = int(np.clip(place - first, 0, len(colours) - 1))
    if min(np.linalg.norm(colours[index] - colours[end]) for end in (0, -1)) > 90:
        return False
    low, high = box.span(1 - dimension)
    for side in ((low - 6, low - 3), (high + 3, high + 6)):
        beside = box.with_span(1 - dimension, *side).with_span(
            dimension, first, first + len(colours)
        )
        others = profile(picture, beside, dimension)[0]
        if len(others) == len(colours) and np.linalg.norm(
            others[index] - colours[index]
        ) < OUTLINE < np.linalg.norm(others[index] - others[0]):
            return True
    return False
