"""Mends the entries of a legend that the network parted, or joined, wrongly."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise

import numpy as np

from unchart_pipeline.detect.record import Detection, Mark, Text
from unchart_pipeline.extract.bars.edges import profile
from unchart_pipeline.extract.layout.swatches import KEY_REACH, inked_swatch, is_bare, is_one_fill
from unchart_pipeline.extract.layout.wrapping import LINE_GAP, is_off_centre, joined
from unchart_pipeline.geometry import Box, Picture

WORD_GAP = 1.0  # text heights
COLUMN_GAP = 2.5  # the same, between the parts of an entry that is set in columns


def with_whole_entries(picture: Picture, detection: Detection) -> Detection:
    """The detection with one text for each key."""
    texts: Sequence[Text] = detection.texts

    height = float(np.median([text.height for text in texts] or [0]))
    swatches = [
        part
        for swatch in _undashed(detection.swatches, texts, height)
        for part in _by_colour(picture, swatch, height)
    ]
    swatches += [key for text in texts for key in _missed_keys_after(picture, text, swatches)]
    texts = [part for text in texts for part in _before_keys(text, swatches)]
    texts = _run_on(_flush_with_keys(texts, swatches))
    parts = [part for text in texts for part in _apart(picture, text, swatches, texts)]
    return replace(detection, texts=_together(picture, parts, swatches), swatches=tuple(swatches))


def _after(text: Text, swatches: Sequence[Mark]) -> list[Box]:
    return [
        swatch.box
        for swatch in swatches
        if 0 < swatch.box.left - text.box.right < KEY_REACH * text.height
        and swatch.box.overlap(text.box, 1) > 0
    ]


def _missed_keys_after(picture: Picture, text: Text, swatches: Sequence[Mark]) -> list[Mark]:
    """Where one of some lines that are set flush right has a key, the others' lie in line."""
    after, rights = _after(text, swatches), [line.box.right for line in text.lines]
    if text.angle or not after or not rights or np.ptp(rights) > 0.6 * text.height:
        return []
    key = max(after, key=lambda box: box.width)
    places = (
        key.with_span(1, line.box.centre[1] - key.height / 2, line.box.centre[1] + key.height / 2)
        for line in text.lines
        if not any(box.overlap(line.box, 1) > 0 for box in after)
    )
    return [
        Mark(box, (), 0.5)
        for box in places
        if np.ptp(profile(picture, box.grown(2), 1)[0], axis=0).max() > 40
    ]


def _before_keys(text: Text, swatches: Sequence[Mark]) -> list[Text]:
    """Some legends have their keys after the names, which are then seen as one wrapped text."""
    after = list({box for part in (text, *text.lines) for box in _after(part, swatches)})
    keyed = [
        any(box.overlap(line.box, 1) > 0.3 * min(line.height, box.height) for box in after)
        for line in text.lines
    ]
    if text.edited or text.angle or not any(keyed):
        return [text]
    last = text.lines[-1]
    row = [swatch for swatch in swatches if swatch.box.overlap(last.box, 1) > 0]
    titled = text.role != "other" and keyed == [False, True]
    if titled and len(row) > 1 and is_off_centre(*text.lines):
        return [replace(text.lines[0], role="axis_title"), replace(last, role="legend_entry")]
    if len(after) < 2 or sum(keyed) < max(2, len(keyed) - 1):
        return [text]
    return [replace(line, role="legend_entry") for line in text.lines]


def _flush_with_keys(texts: Sequence[Text], swatches: Sequence[Mark]) -> Sequence[Text]:
    """Names that are centred beside a column of keys, one to each, begin where the longest does."""
    entries = [t for t in texts if t.role == "legend_entry" and not t.angle and not t.edited]
    lines = [line for text in entries for line in text.lines or [text]]
    if len(lines) < 2:
        return texts
    start, height = min(line.box.left for line in lines), lines[0].height
    boxes = [line.box.with_span(0, start, line.box.right) for line in lines]
    centred = np.ptp([line.box.centre[0] for line in lines]) < 0.7 * height
    ragged = np.ptp([line.box.left for line in lines]) > height
    keys = [_beside(box, swatches, height) for box in boxes]
    if not (centred and ragged and all(keys) and len({own[0] for own in keys}) == len(lines)):
        return texts
    flush = (replace(t, box=box, role="legend_entry") for t, box in zip(lines, boxes, strict=True))
    return [*(text for text in texts if text not in entries), *flush]


def _run_on(texts: Sequence[Text]) -> tuple[Text, ...]:
    """A wrapped entry that begins in lower case, close under one with a capital, begins with the
    end of that one. They are joined here, and parted again by their keys."""
    whole = sorted(texts, key=lambda text: text.box.top)
    entries = [text for text in whole if text.role == "legend_entry" and not text.edited]
    for upper, lower in pairwise(entries):
        broken = upper.text[0].isupper() and lower.text[0].islower() and len(lower.lines) > 1
        close = upper.box.gap(lower.box) < LINE_GAP * upper.height
        if broken and close and abs(upper.box.left - lower.box.left) < 0.5 * upper.height:
            whole = [joined(upper, lower) if t is lower else t for t in whole if t is not upper]
    return tuple(whole)


def _by_colour(picture: Picture, swatch: Mark, height: float) -> list[Mark]:
    """Keys that touch are seen as one, which is then striped."""
    colours, first = profile(picture, swatch.box, 1)
    steps = np.flatnonzero(np.abs(np.diff(colours, axis=0)).max(axis=1, initial=0) > 12) + 1
    stripes = [(a, b) for a, b in pairwise([0, *steps, len(colours)]) if b - a > 0.7 * height]
    changes = np.abs(np.diff(colours[[(a + b) // 2 for a, b in stripes]], axis=0)).max(
        axis=1, initial=0
    )
    if len(stripes) < 2 or np.diff(stripes).sum() < 0.7 * len(colours) or changes.min() < 12:
        return [swatch]
    boxes = (swatch.box.with_span(1, float(first + a), float(first + b)) for a, b in stripes)
    return [Mark(box, (), swatch.confidence) for box in boxes]


def _undashed(swatches: Sequence[Mark], texts: Sequence[Text], height: float) -> list[Mark]:
    """The key of a dashed line is seen in pieces, with no text between them."""
    whole: list[Mark] = []
    for swatch in sorted(swatches, key=lambda swatch: swatch.box.left):
        for i, other in enumerate(whole):
            both = Box.union([swatch.box, other.box])
            level = abs(swatch.box.centre[1] - other.box.centre[1]) < 0.3 * height
            clear = all(text.box.shared_area(both) < 0.3 * text.box.area for text in texts)
            if level and swatch.box.gap(other.box) < 0.7 * height and clear:
                whole[i] = replace(max(swatch, other, key=lambda mark: mark.box.area), box=both)
                break
        else:
            whole.append(swatch)
    return whole


def _beside(box: Box, swatches: Sequence[Mark], height: float) -> list[Box]:
    return sorted(
        (
            swatch.box
            for swatch in swatches
            if box.top - 0.3 * height < swatch.box.centre[1] < box.bottom + 0.3 * height
            and swatch.box.centre[0] < box.left
            and box.left - swatch.box.right < KEY_REACH * height
        ),
        key=lambda key: key.top,
    )


def _apart(
    picture: Picture, text: Text, swatches: Sequence[Mark], texts: Sequence[Text]
) -> list[Text]:
    """Lines that are set close may be several entries, or an entry with a heading or a note."""
    if text.angle or text.edited or not text.lines or text.role in ("x_tick", "y_tick"):
        return [text]
    for i, (upper, lower) in enumerate(pairwise(text.lines), 1):
        if text.role == "legend_entry" and upper.box.gap(lower.box) > 1.5 * LINE_GAP * text.height:
            halves = (reduce(joined, lines) for lines in (text.lines[:i], text.lines[i:]))
            return [part for half in halves for part in _apart(picture, half, swatches, texts)]
    start = sorted(line.box.left for line in text.lines)[len(text.lines) // 2]
    own = [line for line in text.lines if abs(line.box.left - start) < text.height]
    keys = _beside(text.box.with_span(0, start, text.box.right), swatches, text.height)
    tall = any(key.height > 1.7 * text.height and is_one_fill(picture, key) for key in keys)
    if len(keys) < len(own) and text.role == "legend_entry" and not tall:
        inked = [key for line in own if (key := inked_swatch(picture, line, texts))]
        clear = all(a.bottom < b.top for a, b in pairwise(inked))
        keys = inked if len(inked) > max(len(keys), 1) and clear else keys
    if not keys:
        return [text]
    own = [
        line
        for line in text.lines
        if line.box.left > max(key.right - min(key.width / 2, 0.8 * text.height) for key in keys)
    ]
    own = _without_notes(_without_heading(own, keys), text.lines, keys)
    if not own or (len(keys) == 1 and len(own) == len(text.lines)):
        return [text]
    offsets = np.array([[line.box.centre[1] - key.centre[1] for key in keys] for line in own])
    at_first_lines = np.abs(offsets).min(axis=0).max() < 0.5 * text.height > abs(offsets[0, 0])
    below = np.maximum((offsets > -0.5 * text.height).sum(axis=1) - 1, 0)
    homes = below if at_first_lines else np.abs(offsets).argmin(axis=1)
    entries = [
        replace(
            reduce(joined, [line for line, home in zip(own, homes, strict=True) if home == key]),
            role="legend_entry",
        )
        for key in dict.fromkeys(homes)
    ]
    return entries + [replace(line, role="other") for line in text.lines if line not in own]


def _without_heading(lines: list[Text], keys: Sequence[Box]) -> list[Text]:
    """A key is level with the first line of its entry, or with the middle. Not with the last."""
    if len(lines) < 2 or abs(lines[1].box.centre[1] - keys[0].centre[1]) > 0.35 * lines[1].height:
        return lines
    keyed = len(lines) == 2 or any(key.overlap(lines[2].box, 1) > 0 for key in keys[1:])
    return lines[1:] if keyed else lines


def _without_notes(own: list[Text], lines: Sequence[Text], keys: Sequence[Box]) -> list[Text]:
    """Below the last key, a line that starts further left begins a note, which may wrap too."""
    notes = [line.box.top for line in lines if line not in own and line.box.top > keys[-1].bottom]
    return [line for line in own if line.box.top < min(notes, default=np.inf)]


def _together(
    picture: Picture, texts: Sequence[Text], swatches: Sequence[Mark]
) -> tuple[Text, ...]:
    """The later words and lines of an entry have no key before them."""
    whole = sorted(texts, key=lambda text: text.box.left)
    for rest in list(whole):
        entries = (
            text for text in whole if text is not rest and _goes_on(picture, text, rest, swatches)
        )
        if entry := next(entries, None):
            both = joined(*sorted((entry, rest), key=lambda t: t.box.top > entry.box.bottom))
            whole = [both if text is entry else text for text in whole if text is not rest]
    return tuple(sorted(whole, key=lambda text: (text.box.top, text.box.left)))


def _goes_on(picture: Picture, entry: Text, rest: Text, swatches: Sequence[Mark]) -> bool:
    height, first, second = entry.height, entry.box, rest.box
    if entry.role != "legend_entry" or entry.angle or rest.angle or entry.edited or rest.edited:
        return False
    reach = COLUMN_GAP if rest.role == "legend_entry" else LINE_GAP
    if first.gap(second) > reach * height or rest.role in ("x_tick", "y_tick"):
        return False
    keys = _beside(first.grown(0.4 * height), swatches, height)
    if not keys:
        return False
    if second.left > first.right - 0.3 * height:
        between = first.with_span(0, first.right, max(second.left, first.right + 1))
        keyless = rest.role == "legend_entry" and is_bare(picture, between.grown(-0.3 * height))
        return (
            -0.3 * height < second.top - first.top < 0.9 * height
            and (
                first.gap(second) < WORD_GAP * height or entry.text.endswith(("=", "-")) or keyless
            )
            and all(swatch.box.shared_area(between) == 0 for swatch in swatches)
        )
    astride = (
        first.centre[1] + 0.35 * height < keys[-1].centre[1] < second.centre[1] - 0.35 * height
    )
    single = len(keys) == 1 and (keys[0].height < 1.7 * height or is_one_fill(picture, keys[0]))
    near = first.gap(second) <= LINE_GAP * height
    return near and single and astride and abs(first.left - second.left) < 0.5 * height
