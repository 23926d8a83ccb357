"""Pairs the keys of legends with their names, and gives each panel its legend."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from pipeline.detect.maps import blobs, bounds
from pipeline.detect.record import Detection, Mark, Text
from pipeline.extract.numbers import readings_of
from pipeline.extract.printed import nearest_pairs
from pipeline.extract.rules import window
from pipeline.geometry import Box, Picture

KEY_REACH = 2.5  # text heights from a key to its name
IN_LINE = 0.45  # text heights by which labels of one row or column may be out of line
NEVER = 1e6
NAME = re.compile(r"[^\W\d]|^\d{4}$")  # a letter, or a year
FAR_KEY = 10  # text heights from its plot, beyond which a legend of one entry is none


@dataclass(frozen=True)
class Key:
    """One entry of a legend."""

    text: Text
    swatch: Mark


def _key_cost(swatch: Mark, text: Text) -> float:
    box, height = swatch.box, text.height
    if (
        text.angle
        or box.centre[1] < text.box.top - 0.5 * height
        or box.centre[1] > text.box.bottom + 0.5 * height
    ):
        return NEVER
    if text.edited and text.role != "legend_entry":
        return NEVER
    named = "legend_entry" in (text.role, text.runner_up)
    before = box.centre[0] < text.box.left
    gap = -box.overlap(text.box, 0) / height
    if not -1 < gap <= KEY_REACH or not (
        named or (before and swatch.confidence > 0.8 and text.role != "x_tick")
    ):
        return NEVER
    return (
        max(gap, 0) + 2.5 * (not before) + 1.5 * (text.role != "legend_entry") - swatch.confidence
    )


def find_keys(picture: Picture, detection: Detection) -> list[Key]:
    """In reading order."""
    swatches, texts = detection.swatches, detection.texts
    costs = np.array([[_key_cost(swatch, text) for text in texts] for swatch in swatches])
    keys = [Key(texts[t], swatches[s]) for s, t in nearest_pairs(costs, 8)]
    keys = [key for key in keys if not _is_short_bar(key, detection.bars)]
    if not any(key.text.role == "legend_entry" for key in keys) and not _are_a_legend(keys):
        keys = _inked_keys(picture, texts)
    if len(keys) <= 2:
        keys = [key for key in keys if not _is_on_a_line(key, detection)]
    if not keys or (len(keys) == 1 and not NAME.search(keys[0].text.text)):
        return []
    keys += _keys_in_step(keys, texts)
    keys.sort(key=lambda key: key.swatch.box.centre[1])
    rows = np.cumsum(
        np.diff([key.swatch.box.centre[1] for key in keys], prepend=0) > 0.7 * keys[0].text.height
    )
    return [keys[i] for i in np.lexsort(np.array([[key.swatch.box.left for key in keys], rows]))]


def _are_a_legend(keys: Sequence[Key]) -> bool:
    """Keys of one size and of different looks, in a row or a column, whatever their texts seem."""
    return any(
        abs(a.swatch.box.width - b.swatch.box.width) < IN_LINE * a.text.height
        and np.abs(np.subtract(a.swatch.box.centre, b.swatch.box.centre)).min()
        < IN_LINE * a.text.height
        and np.linalg.norm(np.subtract(a.swatch.look, b.swatch.look)) > 0.7
        for a, b in combinations(keys, 2)
    )


def _inked_keys(picture: Picture, texts: Sequence[Text]) -> list[Key]:
    """Where the network found entries but no keys: the ink just before each entry."""
    keys = []
    for text in texts:
        if text.role != "legend_entry" or text.angle:
            continue
        box, height = text.box, text.height
        before = Box(
            box.left - 6 * height,
            box.top - 0.3 * height,
            box.left - 0.25 * height,
            box.top + 1.3 * height,
        )
        pixels, left, top = window(picture, before)
        if not pixels.size:
            continue
        inked = np.abs(pixels - np.median(pixels[:, -1], axis=0)).max(axis=2) > 30
        parts = blobs(cv2.morphologyEx(inked.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 3))), 8)
        if found := max((bounds(part) for part in parts), key=lambda b: b.right, default=None):
            swatch = Box(*np.add(found, (left, top) * 2).tolist())
            clear = all(other.box.shared_area(swatch) == 0 for other in texts)
            if clear and swatch.width > 0.4 * height and swatch.gap(box) < KEY_REACH * height:
                keys.append(Key(text, Mark(swatch, (), 0)))
    return keys


def _is_short_bar(key: Key, bars: Sequence[Mark]) -> bool:
    """A short bar and its printed value look like a key, but longer bars start where it does."""
    swatch, slack = key.swatch.box, 0.4 * key.text.height
    return bool(readings_of(key.text.text)) and any(
        abs(bar.box.left - swatch.left) < slack
        and abs(bar.box.height - swatch.height) < 2 * slack
        and bar.box.width > 1.5 * swatch.width
        for bar in bars
    )


def _is_on_a_line(key: Key, detection: Detection) -> bool:
    """A marker with a note beside it looks like a key, but a data line runs on from it."""
    near = key.swatch.box.grown(2 * detection.pixel)
    return any(
        np.ptp(strand.points, axis=0)[1] > 4 * key.text.height
        and any(map(near.contains, strand.points))
        for strand in detection.strands
    )


def _keys_in_step(keys: list[Key], texts: Sequence[Text]) -> list[Key]:
    """A name in line with other entries has its key where they have theirs, however faint."""
    found = []
    for text in texts:
        if text.role != "legend_entry" or any(key.text is text for key in keys):
            continue
        model = min(keys, key=lambda key: key.text.box.gap(text.box))
        dx, dy = text.box.left - model.text.box.left, text.box.top - model.text.box.top
        box = Box(*np.add(model.swatch.box, (dx, dy, dx, dy)).tolist())
        wrapped = (
            0 < dy < 1.6 * text.height + model.text.box.height - model.text.height
            and abs(dx) < text.height
        )
        if min(abs(dx), abs(dy)) < IN_LINE * text.height and not (wrapped and len(keys) == 1):
            found.append(Key(text, Mark(box, (), 0)))
    return found


def legend_of_each(
    keys: Sequence[Key], plots: Sequence[Box], height: float
) -> list[tuple[Key, ...]]:
    """Each panel's legend: its own, or else the nearest."""
    legends: list[list[Key]] = []
    for key in keys:
        near = [
            legend for legend in legends
            if all(other.text.text != key.text.text for other in legend)
            and any(other.text.box.gap(key.swatch.box) < 9 * height for other in legend)
        ]  # fmt: skip
        legends = [legend for legend in legends if legend not in near]
        legends.append([*(other for legend in near for other in legend), key])
    legends = [  # far from any plot, a lone key is an icon with its caption
        legend
        for legend in legends
        if len(legend) > 1
        or min(plot.gap(legend[0].text.box) for plot in plots) < FAR_KEY * height
        or _in_row(legend[0], legends, height)
    ]
    if len(plots) == 1 or not legends:
        return [tuple(key for key in keys if any(key in legend for legend in legends))] * len(plots)
    boxes = [Box.union(key.text.box for key in legend) for legend in legends]
    return [
        tuple(sorted(legends[int(np.argmin([plot.gap(box) for box in boxes]))], key=keys.index))
        for plot in plots
    ]


def _in_row(key: Key, legends: Sequence[Sequence[Key]], height: float) -> bool:
    """Whether another key stands level with this one, as in a legend that is spread wide."""
    return any(
        other is not key
        and abs(other.swatch.box.centre[1] - key.swatch.box.centre[1]) < 0.3 * height
        and other.text.box.gap(key.text.box) < 25 * height
        for legend in legends
        for other in legend
    )
