"""Pairs the keys of legends with their names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from unchart_pipeline.detect.record import Detection, Mark, Text, sure_marks
from unchart_pipeline.extract.appearance import fill_in
from unchart_pipeline.extract.axes.misreadings import with_roman_numerals
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.layout.swatches import (
    INKED_REACH,
    KEY_REACH,
    inked_swatch,
    is_bare,
    is_one_fill,
)
from unchart_pipeline.extract.layout.wrapping import LINE_GAP, joined
from unchart_pipeline.extract.printed import nearest_pairs
from unchart_pipeline.geometry import Box, Picture

IN_LINE = 0.45  # text heights by which labels of one row or column may be out of line
NEVER = 1e6
MISTAKEN = ("axis_title", "title", "series_label", "other")
"""What the network takes a name for, where its key comes after it."""
NAME = re.compile(r"[^\W\d]|^\d{4}$")  # a letter, or a year


@dataclass(frozen=True)
class Key:
    """One entry of a legend."""

    text: Text
    swatch: Mark
    lettered: bool = False
    """Whether the name's own coloured letters stand for a swatch."""


def _key_cost(swatch: Mark, text: Text, trailing: bool) -> float:
    """`trailing` is for a legend whose keys all follow their names."""
    box, height = swatch.box, text.height
    if (
        text.angle
        or box.centre[1] < text.box.top - 0.5 * height
        or box.centre[1] > text.box.bottom + 0.5 * height
    ):
        return NEVER
    if text.text.endswith(":") and swatch.box.centre[0] > text.box.left:  # a legend's heading
        return NEVER
    if text.edited and text.role != "legend_entry":
        return NEVER
    named = "legend_entry" in (text.role, text.runner_up)
    before = box.centre[0] < text.box.left
    gap = -box.overlap(text.box, 0) / height
    if trailing:
        follows = box.centre[0] > text.box.right and -1 < gap <= KEY_REACH
        likely = text.role == "legend_entry" or (text.role in MISTAKEN and swatch.confidence > 0.75)
        return max(gap, 0) if follows and likely else NEVER
    if not -1 < gap <= (KEY_REACH if named else INKED_REACH) or not (
        named or (before and swatch.confidence > 0.8 and text.role != "x_tick")
    ):
        return NEVER
    return (
        max(gap, 0) + 2.5 * (not before) + 1.5 * (text.role != "legend_entry") - swatch.confidence
    )


def _paired(swatches: Sequence[Mark], texts: Sequence[Text], trailing: bool) -> list[Key]:
    costs = np.array([[_key_cost(swatch, text, trailing) for text in texts] for swatch in swatches])
    return [Key(texts[t], swatches[s]) for s, t in nearest_pairs(costs, 8)]


def find_keys(picture: Picture, detection: Detection) -> list[Key]:
    """In reading order."""
    texts = detection.texts
    swatches = [
        part for swatch in detection.swatches for part in _one_for_each(picture, swatch, texts)
    ]
    keys, trailing = (_paired(swatches, texts, trailing) for trailing in (False, True))
    if len(trailing) > max(sum(k.swatch.box.left < k.text.box.left for k in keys), 1):
        keys = [replace(key, text=replace(key.text, role="legend_entry")) for key in trailing]
    keys = [key for key in keys if not _is_short_bar(key, detection)]
    keys = [
        line
        for key in keys
        for line in _by_lines(picture, key)
        if not line.text.text.startswith("=")
    ]
    inked = _inked_keys(
        picture,
        [text for text in texts if all(text.box.shared_area(key.text.box) == 0 for key in keys)],
        texts,
    )
    inked = [key for key in inked if not _is_short_bar(key, detection)]
    keys += [
        key
        for key in inked
        if (key.text.role == "legend_entry" and not keys)
        or any(_are_fellows(picture, key, other) for other in keys + inked)
    ]
    if not any(
        key.text.role == "legend_entry"
        or (key.text.runner_up == "legend_entry" and key.swatch.confidence > 0.7)
        or any(_are_fellows(picture, key, other) for other in keys)
        or _is_like_the_bars(picture, key, detection)
        or _is_a_line_key(key, detection)
        for key in keys
    ):
        return []
    worded = [key for key in keys if not readings_of(key.text.text)]
    if len(worded) > 1 and all(
        plot.gap(key.swatch.box) for key in worded for plot in detection.plots
    ):
        keys = [k for k in keys if k in worded or all(p.gap(k.swatch.box) for p in detection.plots)]
    on_lines = [key for key in keys if _is_on_a_line(key, detection)]
    if 2 * len(on_lines) >= len(keys):
        keys = [key for key in keys if key not in on_lines] if len(keys) <= 2 else []
    if len(keys) == 2 > len(detection.plots) and detection.classification.kind == "line":
        offsets = np.abs(np.subtract(keys[0].swatch.box.centre, keys[1].swatch.box.centre))
        keys = keys if offsets.min() < 2 * IN_LINE * keys[0].text.height else []
    if not keys or (len(keys) == 1 and not NAME.search(keys[0].text.text)):
        return []
    keys = [key for key in keys if len(keys) < 3 or not _stands_apart(key, keys)]
    keys = _with_keyless(picture, keys, texts)
    keys.sort(key=lambda key: key.swatch.box.centre[1])
    rows = np.cumsum(
        np.diff([key.swatch.box.centre[1] for key in keys], prepend=0) > 0.7 * keys[0].text.height
    )
    keys = [keys[i] for i in np.lexsort(np.array([[key.swatch.box.left for key in keys], rows]))]
    names = with_roman_numerals([_without_end_of_key(key, keys) for key in keys])
    return [
        key
        if name == key.text.text or key.text.edited
        else replace(key, text=replace(key.text, text=name))
        for key, name in zip(keys, names, strict=True)
    ]


def _without_end_of_key(key: Key, keys: Sequence[Key]) -> str:
    """The end of a line's key is read as a dash, and the side of the next key as a bracket. Beside
    `+Salt`, `-Salt` is a name."""
    name = key.text.text.rstrip(" [|") or key.text.text
    signed = any(other.text.text.startswith("+") for other in keys)
    touching = key.swatch.box.gap(key.text.box) < 0.5 * key.text.height
    return re.sub(r"^[-–—]+ ?(?=[^\W\d])", "", name) if touching and not signed else name


def _stands_apart(key: Key, keys: Sequence[Key]) -> bool:
    """An icon with its caption is in no row or column with the keys of a legend that has some."""
    centres, height = np.array([other.swatch.box.centre for other in keys]), key.text.height
    in_line = (np.abs(centres[:, None] - centres).min(axis=2) < 2 * IN_LINE * height).sum(
        axis=1
    ) > 1
    gap = min(other.text.box.gap(key.text.box) for other in keys if other is not key)
    return bool(in_line.any() and not in_line[keys.index(key)] and gap > 2.5 * height)


def _one_for_each(picture: Picture, swatch: Mark, texts: Sequence[Text]) -> list[Mark]:
    """Keys that touch are seen as one, which then stands beside several entries."""
    box = swatch.box
    count = sum(
        box.top < text.box.centre[1] < box.bottom
        and 0 < text.box.left - box.centre[0] < box.width / 2 + INKED_REACH * text.height
        for text in texts
        if text.role == "legend_entry"
    )
    edges = pairwise(np.linspace(box.top, box.bottom, count + 1).tolist())
    return (
        [Mark(box.with_span(1, *edge), (), swatch.confidence) for edge in edges]
        if count > 1 and not is_one_fill(picture, box)
        else [swatch]
    )


def _by_lines(picture: Picture, key: Key) -> list[Key]:
    """Entries that are set close are seen as one text, with a line for each part of its key."""
    lines, swatch = key.text.lines, key.swatch.box
    in_a_row = any(a.box.overlap(b.box, 1) > a.height / 2 for a, b in pairwise(lines))
    short = swatch.height < 0.8 * key.text.box.height
    if not lines or in_a_row or short or is_one_fill(picture, swatch):
        return [key]
    edges = pairwise(np.linspace(swatch.top, swatch.bottom, len(lines) + 1))
    return [
        Key(line, Mark(swatch.with_span(1, *edge), (), 0))
        for line, edge in zip(lines, edges, strict=True)
    ]


def _are_fellows(picture: Picture, a: Key, b: Key) -> bool:
    """Keys of one size and of different looks, in a row or a column, whatever their texts seem."""
    first, second, height = a.swatch.box, b.swatch.box, a.text.height
    across, down = np.abs(np.subtract(first.centre, second.centre)) / height
    return bool(
        a.text.text != b.text.text
        and max(abs(first.width - second.width), abs(first.height - second.height)) < 0.6 * height
        and (
            (down < IN_LINE and a.text.box.gap(b.text.box) < 20 * height)
            or (across < IN_LINE and down < 5)
        )
        and fill_in(picture, first.grown(1), None).distance(fill_in(picture, second.grown(1), None))
        > 0.6
    )


def _is_like_the_bars(picture: Picture, key: Key, detection: Detection) -> bool:
    box, bars = key.swatch.box, [bar.box for bar in sure_marks(detection.bars)]
    if key.swatch.confidence < 0.7 or len(bars) < 2 or box.gap(key.text.box) > key.text.height:
        return False
    fill = fill_in(picture, box, None)
    return all(
        bar.gap(box) > 0 and fill.distance(fill_in(picture, bar, None)) < 0.6 for bar in bars[:3]
    )


def _is_a_line_key(key: Key, detection: Detection) -> bool:
    box = key.swatch.box
    apart = all(plot.shared_area(box) == 0 for plot in detection.plots)
    long = box.width > max(2 * key.text.height, 1.5 * box.height)
    return apart and long and key.swatch.confidence > 0.8 and bool(detection.strands)


def _inked_keys(picture: Picture, names: Sequence[Text], texts: Sequence[Text]) -> list[Key]:
    return [
        Key(text, Mark(swatch, (), 0))
        for text in names
        if not text.angle
        and text.role not in ("x_tick", "value_label", "slice_label")
        and (text.role == "legend_entry" or NAME.search(text.text))
        and (swatch := inked_swatch(picture, text, texts))
    ]


def _is_short_bar(key: Key, detection: Detection) -> bool:
    """A short bar and its printed value look like a key, but longer bars start where it does."""
    swatch, slack, bars = key.swatch.box, 0.4 * key.text.height, detection.bars
    if all(plot.gap(swatch) > 2 * key.text.height for plot in detection.plots):
        return False
    own = next((bar.box for bar in bars if bar.box.shared_area(swatch) > 0.5 * swatch.area), swatch)
    return bool(readings_of(key.text.text)) and any(
        abs(bar.box.left - own.left) < slack
        and abs(bar.box.height - own.height) < 2 * slack
        and bar.box.width > 1.5 * own.width
        for bar in bars
    )


def _is_on_a_line(key: Key, detection: Detection) -> bool:
    """A marker with a note beside it looks like a key, but a long line runs on from it."""
    near = key.swatch.box.grown(3 * detection.pixel)
    height = key.text.height
    least = (7 * height, height if key.swatch.box.width < 1.5 * height else np.inf)
    return any(
        (np.ptp(strand.points, axis=0) > least).any() and any(map(near.contains, strand.points))
        for strand in detection.strands
    )


def _with_keyless(picture: Picture, keys: list[Key], texts: Sequence[Text]) -> list[Key]:
    """A name in line with other entries has its key where they have theirs, however faint. Where
    that place is bare, or is the key above, it is the next line of that entry."""
    keys = list(keys)
    for text in sorted(texts, key=lambda text: text.box.top):
        taken = any(key.text.box.shared_area(text.box) > 0.5 * text.box.area for key in keys)
        if text.role != "legend_entry" or text.text.endswith(":") or taken:
            continue
        model = min(
            keys,
            key=lambda key: (
                key.text.box.gap(text.box) + (key.text.box.top > text.box.top) * text.height
            ),
        )
        dx, dy = text.box.left - model.text.box.left, text.box.top - model.text.box.top
        box = Box(*np.add(model.swatch.box, (dx, dy, dx, dy)).tolist())
        bare = is_bare(picture, box)
        reach = LINE_GAP * text.height * (1.6 if bare else 1)
        under = 0 < text.box.top - model.text.box.bottom < reach and abs(dx) < text.height
        if under and not text.edited and (bare or model.swatch.box.bottom > text.box.centre[1]):
            keys[keys.index(model)] = Key(joined(model.text, text), model.swatch)
        elif min(abs(dx), abs(dy)) < IN_LINE * text.height and not (under and len(keys) == 1):
            keys.append(Key(text, Mark(box, (), 0)))
    return keys
