"""Names the marks of grouped and stacked charts by their legend keys or their order."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy.optimize import linear_sum_assignment

from unchart_pipeline.detect.record import Mark, Text
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.appearance import (
    COLOUR_STEP,
    Appearance,
    clusters,
    distances,
    fill_in,
    ink_of,
    lab_of_ink,
    paper_colour,
    typical,
)
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.bars.columns import Column
from unchart_pipeline.extract.bars.pieces import fill_of_mark
from unchart_pipeline.extract.layout.legends import NAME, Key
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.outcome import doubt_of_texts, illegible
from unchart_pipeline.extract.printed import nearest_pairs
from unchart_pipeline.geometry import Box, Floats

ORDER_PRIOR = 0.3  # cost of a series being out of the legend's order
OWN_ORDER = 1.5  # by how much a group's own matching must beat the common order
UNLIKE = 2.2  # a mark this far from its key is probably not of that series
NARROW_WIN = 0.15
NAME_REACH = 3.5  # text heights from a stack to the names written beside it


def key_fills(panel: Panel, keys: Sequence[Key]) -> list[Appearance]:
    return [
        _fill_like_letters(panel, key.swatch.box)
        if key.lettered
        else fill_in(panel.picture, key.swatch.box, key.swatch.look)
        for key in keys
    ]


def _fill_like_letters(panel: Panel, box: Box) -> Appearance:
    ink = ink_of(window(panel.picture, box)[0], paper_colour(panel.picture, box), None)
    return Appearance(np.append(lab_of_ink(ink) / COLOUR_STEP, [0.0]))


def with_keys_of_bars(panel: Panel) -> Panel:
    """Without the keys of the lines that are drawn over them."""
    fills = [fill_of_mark(panel, bar) for bar in panel.found.bars]
    nearest = distances(key_fills(panel, panel.keys), fills).min(axis=1, initial=np.inf)
    return replace(panel, keys=tuple(compress(panel.keys, nearest < UNLIKE / 2)))


def keys_alike(keys: Sequence[Key]) -> Doubt:
    return Doubt(
        Code.KEYS_ALIKE, box=Box.union(b for k in keys for b in (k.swatch.box, k.text.box))
    )


def in_legend_order(costs: Floats, prior: float = ORDER_PRIOR) -> tuple[list[int], float]:
    """For each row its column, favouring the same or the reverse order; and by how much the
    choice beats the best swap of two."""
    rows, columns = costs.shape
    apart = np.abs(np.linspace(0, 1, rows)[:, None] - np.linspace(0, 1, columns))
    trials = [costs + prior * np.sqrt(apart), costs + prior * (np.sqrt(apart[:, ::-1]) + 0.3)]
    best = min(trials, key=lambda trial: trial[linear_sum_assignment(trial)].sum())
    chosen = {
        int(row): int(column) for row, column in zip(*linear_sum_assignment(best), strict=True)
    }
    swaps = [
        costs[a, chosen[b]] + costs[b, chosen[a]] - costs[a, chosen[a]] - costs[b, chosen[b]]
        for a in chosen for b in chosen if a < b
    ]  # fmt: skip
    return [int(chosen.get(row, -1)) for row in range(rows)], float(min(swaps, default=np.inf))


def name_series(
    panel: Panel, groups: Sequence[Sequence[Appearance]], keys: Sequence[Key]
) -> tuple[list[list[str | None]], list[Doubt]]:
    """A series for each mark of each category. No series comes twice in one."""
    most = max(len(group) for group in groups)
    if most == 1 and len(keys) < 2:
        return [[keys[0].text.text if keys else None] for _ in groups], illegible(
            k.text for k in keys
        )
    full = [group for group in groups if len(group) == most]
    slots = [typical([group[i] for group in full]) for i in range(most)]
    names = [key.text.text for key in keys]
    models = key_fills(panel, keys)
    order, margin = in_legend_order(distances(slots, models)) if keys else ([-1] * most, np.inf)
    doubts = illegible(key.text for key in keys)
    if margin < NARROW_WIN:
        doubts.append(keys_alike(keys))
    for i, slot in enumerate(slots):
        if order[i] < 0:
            order[i] = len(names)
            names.append(f"Series {i + 1}")
            models.append(slot)
        elif most == len(keys):
            if slot.distance(models[order[i]]) > UNLIKE:
                doubts += doubt_of_texts(Code.UNLIKE_KEY, [keys[order[i]].text])
            models[order[i]] = slot
    if len(names) > len(keys):
        doubts.append(Doubt(Code.UNNAMED_SERIES, size=len(names) - len(keys)))
    chosen = [
        _matched(distances(group, models), order if most >= len(keys) else []) for group in groups
    ]
    used = {index for group in chosen for index in group}
    doubts += doubt_of_texts(Code.UNUSED_KEY, (k.text for i, k in enumerate(keys) if i not in used))
    return [[names[index] for index in group] for group in chosen], doubts


def _matched(costs: Floats, order: list[int]) -> list[int]:
    rows, own = linear_sum_assignment(costs)
    if len(order) == len(costs) and costs[rows, order].sum() < costs[rows, own].sum() + OWN_ORDER:
        return order
    return [int(column) for column in own]


def direct_keys(panel: Panel, columns: Sequence[Column], dimension: int) -> list[Key]:
    """Names written beside the first or the last of some stacks, or over the two sides of a
    pyramid. Each has its own segment for a key."""
    if inside := _keys_inside(panel, columns, dimension):
        return inside
    fullest = max(
        columns, key=lambda c: (len(c.segments), sum(abs(s.end - s.start) for s in c.segments))
    )
    for column, way in ((columns[-1], 1), (columns[0], -1))[:: 1 if dimension else -1]:
        roomy = column.box(column.segments[0], dimension).area > 4 * panel.text_height**2
        model = column if len(column.segments) == len(fullest.segments) and roomy else fullest
        boxes = [model.box(segment, dimension) for segment in model.segments]
        texts = _names_beside(panel, column, 1 - dimension, way)
        costs = [
            [
                (
                    max(-box.overlap(text.box, dimension), 0)
                    + 0.1 * abs(box.centre[dimension] - text.box.centre[dimension])
                    + 0.3 * max(gap, 0)
                )
                / text.height
                for text, gap in texts
            ]
            for box in boxes
        ]
        pairs = nearest_pairs(np.array(costs), NAME_REACH)
        if len(pairs) == len(boxes) > 1:
            return [Key(texts[j][0], Mark(boxes[i], (), 0)) for i, j in pairs]
    return _keys_in_a_group(panel, columns, dimension)


def _keys_inside(panel: Panel, columns: Sequence[Column], dimension: int) -> list[Key]:
    """Names written in the segments, where those of the fullest stack all have one."""
    names = [t for t in panel.found.texts if NAME.search(t.text) and not readings_of(t.text)]
    keys: dict[int, Key] = {}
    most = max(len(column.segments) for column in columns)
    for column in (column for column in columns if len(column.segments) == most):
        for i, box in enumerate(column.box(segment, dimension) for segment in column.segments):
            for name in (name for name in names if box.contains(name.box.centre)):
                keys.setdefault(i, Key(name, Mark(_beside(box, name.box), (), 0)))
    return [keys[i] for i in range(most)] if len(keys) == most > 1 else []


def _keys_in_a_group(panel: Panel, columns: Sequence[Column], dimension: int) -> list[Key]:
    """Names in the bars of one group or at their ends, where the fills recur in every group."""
    looks = clusters([column.segments[0].fill for column in columns])
    count = max(looks) + 1
    if not 1 < count <= len(columns) / 2 or looks[count:] != looks[:-count]:
        return []
    names = [t for t in panel.found.texts if NAME.search(t.text) and not readings_of(t.text)]
    names = [t for t in names if t not in panel.axis(1 - dimension).labels and t.role != "title"]
    boxes = [column.box(column.segments[0], dimension) for column in columns]
    for first in (0, len(boxes) - count):
        group = boxes[first : first + count]
        costs = [
            [box.gap(t.box) / t.height + 9 * (box.overlap(t.box, 1 - dimension) < 0) for t in names]
            for box in group
        ]
        if len(pairs := nearest_pairs(np.array(costs), NAME_REACH)) == count:
            clear = [
                _beside(group[i], names[j].box) if group[i].gap(names[j].box) == 0 else group[i]
                for i, j in pairs
            ]
            return [
                Key(names[j], Mark(box, (), 0)) for box, (_, j) in zip(clear, pairs, strict=True)
            ]
    return []


def _beside(box: Box, text: Box) -> Box:
    """The largest part of a segment that its text leaves clear."""
    spans = ((d, span) for d in (0, 1) for span in ((box[d], text[d]), (text[d + 2], box[d + 2])))
    return max((box.with_span(d, *span) for d, span in spans), key=lambda part: part.area)


def _names_beside(panel: Panel, column: Column, across: int, way: int) -> list[tuple[Text, float]]:
    """Each with its distance from the column's side."""
    scaled = [label for axis in (panel.x, panel.y) if axis.scale for label in axis.labels]
    names = [
        part
        for text in panel.found.texts
        if text not in (*scaled, *panel.axis(across).labels)
        and not (across == 0 and text.role == "axis_title")
        for part in (text.lines[-1:] if text.role == "title" and text.lines else (text,))
        if NAME.search(part.text) and not part.angle
    ]
    gaps = [(name.box.span(across)[way < 0] - column.span[way > 0]) * way for name in names]
    reach = NAME_REACH * (1 + (not across) + panel.axis(1 - across).mirrored)
    least = -2 * panel.axis(1 - across).mirrored
    return [(n, gap) for n, gap in zip(names, gaps, strict=True) if least < gap / n.height < reach]
