"""Mends category labels whose lines the network parted, or joined, wrongly."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress

import numpy as np
from scipy.sparse.csgraph import connected_components

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.layout.spacing import apart_at
from unchart_pipeline.geometry import Box

LINE_GAP = 1.25  # text heights between the lines of one label
TITLE_GAP = 0.8  # the same, where the lower one may as well be the axis's title


def joined(first: Text, second: Text) -> Text:
    """One text from two in reading order, with the first one's role."""
    glue = "" if first.text.endswith(("-", "–")) and first.text[-2:-1].isalnum() else " "
    return replace(
        first,
        text=f"{first.text}{glue}{second.text}",
        box=Box.union([first.box, second.box]),
        confidence=min(first.confidence, second.confidence),
        lines=(first.lines or (first,)) + (second.lines or (second,)),
    )


def is_off_centre(upper: Text, lower: Text) -> bool:
    """The lines of one text share a side or their middle. Two texts that stand close seldom do."""
    a, b = (np.array([t.box.left, t.box.centre[0], t.box.right]) for t in (upper, lower))
    return bool(np.abs(a - b).min() > 0.4 * lower.height)


def in_reading_order(texts: Sequence[Text]) -> list[Text]:
    """Level texts by row, and then from left to right."""
    return sorted(
        texts,
        key=lambda text: (
            min(o.box.top for o in texts if o.box.overlap(text.box, 1) >= 0),
            text.box.left,
        ),
    )


def without_title(text: Text, texts: Sequence[Text], plots: Sequence[Box]) -> list[Text]:
    """A label that was joined to the axis's title below it, as the two that they are."""
    if text.angle or not text.lines or text.role not in ("axis_title", "x_tick", "other"):
        return [text]
    *upper, last = text.lines
    row = [
        t
        for t in texts
        if t is not text and t.role == "x_tick" and t.box.overlap(upper[0].box, 1) > 0
    ]
    central = any(abs(last.box.centre[0] - plot.centre[0]) < 0.05 * plot.width for plot in plots)
    askew = abs(last.box.centre[0] - upper[0].box.centre[0]) > text.height
    room = 2 * min((text.box.gap(t.box) for t in row), default=0) - 2 * text.height
    needless = (
        len(upper) == 1
        and (last.box.width < room or last.box.gap(upper[0].box) > TITLE_GAP * text.height)
        and not any(
            t.role == "axis_title" and not t.angle and t.box.top > text.box.top for t in texts
        )
    )
    if (
        len(row) < 2
        or not central
        or not (askew or needless or text.role == "axis_title")
        or any(t.box.bottom > last.box.centre[1] for t in row)
    ):
        return [text]
    return [replace(reduce(joined, upper), role="x_tick"), replace(last, role="axis_title")]


def in_columns(text: Text) -> list[Text]:
    """Wrapped labels that stand side by side, and were seen as one."""
    if text.role != "x_tick" or text.angle or text.edited or len(text.lines) < 3:
        return [text]
    over = np.array([[a.box.overlap(b.box, 0) > 0 for b in text.lines] for a in text.lines])
    count, homes = connected_components(over)
    columns = (compress(text.lines, homes == home) for home in range(count))
    return (
        [replace(reduce(joined, own), role=text.role) for own in columns] if count > 1 else [text]
    )


def with_lower_lines(texts: Sequence[Text], plot: Box) -> list[Text]:
    """The texts, with each level label under the plot joined to the lines that continue it."""
    ticks = [t for t in texts if t.role == "x_tick" and not t.angle]
    if not ticks:
        return list(texts)
    top = min(
        ticks,
        key=lambda t: (
            -sum(t.box.overlap(o.box, 1) > 0 and o.box.top > t.box.top - t.height for o in ticks)
            + t.box.top / 1e6
        ),
    ).box.top
    labels = [t for t in ticks if abs(t.box.top - top) < 0.7 * t.height]
    places = np.sort([label.box.centre[0] for label in labels])
    pitch = float(np.median(np.diff(places))) if len(places) > 1 else plot.width
    rest = sorted((t for t in texts if t not in labels), key=lambda text: text.box.top)
    under = [t for t in rest if any(_continues(label, t, pitch) for label in labels)]
    kept = []
    for text in rest:
        i = int(np.argmin([abs(label.box.centre[0] - text.box.centre[0]) for label in labels]))
        label, alone = labels[i], len(under) == 1 and text.role != "x_tick"
        central = abs(text.box.centre[0] - plot.centre[0]) < 0.1 * plot.width
        apart = text.box.top - label.box.bottom > TITLE_GAP * label.height
        numbered = bool(readings_of(label.text))
        last = not any(
            t.role == "axis_title" and not t.angle and t.box.top > text.box.bottom for t in rest
        )
        deep = any(other.box.bottom > text.box.centre[1] for other in labels)
        title = (
            text.role == "axis_title"
            and central
            and not deep
            and len(under) <= 1
            and (apart or numbered or last)
        )
        group = text.role == "group_label" and (apart or numbered)
        needless = label.box.width + text.box.width + 3 * label.height < pitch
        if text.role == "x_tick" and under == [text] and central and needless and last and not deep:
            kept.append(text if text.edited else replace(text, role="axis_title"))
        elif _continues(label, text, pitch) and not (title or group or (alone and numbered)):
            labels[i] = joined(label, text)
        else:
            kept.append(text)
    return labels + kept


def _continues(label: Text, text: Text, pitch: float) -> bool:
    return (
        not text.angle
        and not (text.edited or label.edited)
        and text.role not in ("legend_entry", "value_label")
        and 0 < text.box.top - label.box.bottom < LINE_GAP * label.height
        and 0.7 < text.height / label.height < 1.3
        and text.box.width < 1.1 * pitch
        and abs(text.box.centre[0] - label.box.centre[0])
        < 0.5 * label.height + 0.15 * label.box.width
    )


def lines_apart(labels: Sequence[Text], middles: Sequence[float], dimension: int) -> list[Text]:
    """Level labels line by line, with those joined that touch and are nearest one category."""
    whole: list[tuple[int, Text]] = []
    lines = [line for label in labels for line in label.lines or (label,)]
    for line in in_reading_order(lines if dimension else apart_at(lines, middles)):
        if not dimension and whole and sum(line.box.left < x < line.box.right for x in middles) > 1:
            continue  # the axis's title
        home = int(np.abs(np.subtract(middles, line.box.centre[dimension])).argmin())
        for i, (other_home, other) in enumerate(whole):
            under = (
                other.box.overlap(line.box, 0) > 0
                and other.box.gap(line.box) < LINE_GAP * line.height
            )
            if other_home == home and under:
                whole[i] = home, joined(other, line)
                break
        else:
            whole.append((home, line))
    return [label for _, label in whole]
