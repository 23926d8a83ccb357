"""Labels for the places along a category axis where marks stand."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.axes.axis import Axis, pointing_at
from unchart_pipeline.extract.axes.misreadings import LIKE_DIGITS
from unchart_pipeline.extract.axes.scales import Scale
from unchart_pipeline.extract.axes.sequences import counter_of
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.outcome import illegible
from unchart_pipeline.extract.printed import nearest_pairs
from unchart_pipeline.geometry import Box, Floats, Point
from unchart_pipeline.rounding import roundest, shown
from unchart_pipeline.tables.calendar import day_at

LABEL_REACH = 0.45  # of the distance between categories
TICKED = re.compile(r"([1Il|'] |-)\d+")  # a tick mark was read with the number under it
PIECE_GAP = 1.1  # text heights between the words or lines of one label


@dataclass(frozen=True)
class Category:
    label: str | None
    group: str | None = None


def label_places(axis: Axis, middles: Floats) -> Floats:
    """Where the labels point. Slanted ones hang by an end or by their middle: the marks decide."""
    options = [
        np.array([pointing_at(label, axis.dimension, by_end) for label in axis.labels])
        for by_end in (True, False)
    ]
    if not axis.labels or all(label.angle % 90 == 0 for label in axis.labels):
        return options[0]

    def misfit(places: Floats) -> float:
        if len(places) == len(middles):
            offsets = np.sort(places) - np.sort(middles)
            return float(np.std(offsets) + 0.2 * abs(offsets.mean()))
        return float(np.abs(places[:, None] - middles).min(axis=1).mean())

    places = min(options, key=misfit)
    if len(places) == len(middles):
        return np.asarray(places + np.median(np.sort(middles) - np.sort(places)))
    return places


def name_categories(
    panel: Panel, axis: Axis, spans: Sequence[Point]
) -> tuple[list[Category], list[Doubt], list[int]]:
    """A category for each span, doubts, and the indexes of the labels that have no marks."""
    middles = np.mean(spans, axis=1)
    places = label_places(axis, middles)
    steps = [float(np.median(np.diff(np.sort(p)))) for p in (middles, places) if len(p) > 1]
    pitch = max(min(steps, default=panel.plot.size(axis.dimension)), 0.5)
    reach = np.maximum(LABEL_REACH * pitch, np.ptp(spans, axis=1) * LABEL_REACH)
    counter = (
        None if np.ptp(spans, axis=1).any() or len(middles) == len(places) else counter_of(axis)
    )
    if counter and counter.fine:  # a point near a day's label may be of another day
        day = abs(counter.scale.position(1) - counter.scale.position(0))
        reach = np.minimum(reach, max(day / 2, 0.3 * axis.labels[0].height))
    pairs = dict(nearest_pairs(np.abs(middles[:, None] - places) / reach[:, None], 1))
    pieces = _pieces(axis, pairs, middles, steps[0] if len(middles) > 1 else pitch)
    labels = [
        axis.labels[pairs[i]].text if i in pairs else _between(axis, m, pitch)
        for i, m in enumerate(middles)
    ]
    for i, j in pairs.items():
        texts = [axis.labels[k] for k in pieces[j]]
        labels[i] = _joined(texts) if len(texts) > 1 else _mended(axis, j, pitch)
    doubts = illegible(
        axis.labels[j]
        for i, j in pairs.items()
        if labels[i] == axis.labels[j].text and not on_scale(axis, j)
    )
    if None in labels and (len(labels) > 1 or axis.labels):
        missing = labels.count(None)
        doubts.append(
            Doubt(Code.UNLABELLED, (str(missing), str(len(labels)), "categories"), missing)
        )
    groups = _groups(panel, axis, middles)
    spare = [j for j in range(len(places)) if not any(j in own for own in pieces.values())]
    return [Category(*pair) for pair in zip(labels, groups, strict=True)], doubts, spare


def _pieces(
    axis: Axis, pairs: dict[int, int], middles: Floats, pitch: float
) -> dict[int, list[int]]:
    """For each label in use, itself and the spare words or lines that continue it."""
    pieces = {j: [j] for j in pairs.values()}
    boxes = {j: axis.labels[j].box for j in pieces}
    spare = [k for k in range(len(axis.labels)) if k not in pieces and not _each_whole(axis)]
    for k in spare * 2:  # twice, since one piece may bridge the gap to another
        piece = axis.labels[k]
        i = int(np.abs(middles - piece.box.centre[axis.dimension]).argmin())
        if piece.angle % 90 and pieces and not any(k in own for own in pieces.values()):
            j = min(pieces, key=lambda j: abs(_below(piece, axis.labels[j])))
            near = axis.labels[j].box.gap(piece.box) < piece.height
            pieces[j] += [k] * (near and abs(_below(piece, axis.labels[j])) < 2.1 * piece.height)
        if i not in pairs or piece.angle % 90 or k in pieces[pairs[i]]:
            continue
        j, both = pairs[i], Box.union([boxes[pairs[i]], piece.box])
        if (
            boxes[j].gap(piece.box) < PIECE_GAP * piece.height
            and both.size(axis.dimension) < 1.1 * pitch
        ):
            pieces[j].append(k)
            boxes[j] = both
    return pieces


def _each_whole(axis: Axis) -> bool:
    """Numbers on a scale, and slanted labels that are evenly spaced, are no pieces of others."""
    steps = np.diff(axis.positions)
    slanted = len(steps) > 2 and all(label.angle % 90 for label in axis.labels)
    return _counts(axis) or bool(slanted and steps.min() > 0.65 * np.median(steps))


def _below(text: Text, other: Text) -> float:
    """How far one text lies under another, as they are read."""
    turn = np.radians(other.angle)
    return float(np.subtract(text.box.centre, other.box.centre) @ (np.sin(turn), np.cos(turn)))


def _joined(pieces: Sequence[Text]) -> str:
    """A name that stands in each bar of a group is given once."""
    if len({piece.text for piece in pieces}) == 1:
        return pieces[0].text
    lines = _in_order([line for piece in pieces for line in piece.lines or (piece,)])
    return " ".join(line.text for line in lines)


def _in_order(parts: Sequence[Text]) -> list[Text]:
    turn = np.radians(parts[0].angle)
    along = np.array([np.cos(turn), -np.sin(turn)])
    return sorted(
        parts,
        key=lambda part: (round(_below(part, parts[0]) / parts[0].height), along @ part.box.centre),
    )


def on_scale(axis: Axis, index: int) -> bool:
    value = axis.values[index]
    near = axis.labels[index].height
    return bool(
        axis.scale
        and value is not None
        and abs(axis.scale.position(value) - axis.positions[index]) < near
    )


def _counts(axis: Axis) -> bool:
    """Whether the labels are plain numbers on an even scale, such as years."""
    plain = sum(bool(re.fullmatch(r"-?[\d.]+\**", label.text)) for label in axis.labels)
    return bool(
        axis.scale
        and len(axis.scale.positions) == 2
        and not axis.scale.logarithmic
        and plain >= max(3, 0.7 * len(axis.labels))
    )


def _between(axis: Axis, place: float, pitch: float) -> str | None:
    """The number of an unlabelled place on an axis that labels only every few."""
    counter = counter_of(axis)
    if counter or not axis.scale or not _counts(axis):
        if not counter:
            return _date_at(axis.scale, place, pitch) if axis.scale and axis.dated else None
        step = abs(counter.scale.value(place + pitch) - counter.scale.value(place))
        number = counter.scale.value(place)
        whole = 1 if counter.fine and step < 2 else max(round(step), 1) if step < 5 else 5
        return counter.name(whole * round(number / whole)) if step > 0.8 or counter.fine else None
    step = abs(axis.scale.value(place + pitch) - axis.scale.value(place))
    value = axis.scale.value(place)
    known = np.array([v for i, v in enumerate(axis.values) if on_scale(axis, i)], float)
    between = float(np.median(np.abs(np.diff(known)))) if len(known) > 1 else step
    even = between / max(round(between / step), 1)
    nearest = float(min(known, key=lambda own: abs(own - value), default=0))
    steps = (value - nearest) / even
    if abs(even / step - 1) < 0.15 and abs(steps - round(steps)) < 0.3:
        return shown(roundest(nearest + even * round(steps), 0.01 * even))
    return shown(roundest(value, axis.scale.uncertainty(place, 1)))


def _date_at(scale: Scale, place: float, pitch: float) -> str | None:
    """The month, where the marks stand a month apart, and else the day."""
    year = scale.value(place)
    monthly = abs(12 * abs(scale.value(place + pitch) - year) - 1) < 0.1
    if monthly and 1 <= year < 9998:
        return day_at(year + 1 / 24).isoformat()[:7]
    return day_at(year).isoformat() if 1 <= year < 9999 else None


def _mended(axis: Axis, index: int, pitch: float) -> str:
    """A badly read number in a run of numbers is outvoted."""
    label = axis.labels[index]
    stray = (len(label.text) == 1 and axis.values[index] is None) or label.text.endswith("%")
    ticked = bool(TICKED.fullmatch(label.text))
    # by a pointer and its name, say
    touched = not ticked and bool(label.lines) and label.text[0].isdigit()
    if (
        (label.confidence < 0.85 or stray or ticked or touched)
        and not on_scale(axis, index)
        and _counts(axis)
    ):
        between = _between(axis, axis.positions[index], pitch)
        if between and not (touched and between in re.findall(r"\d+", label.text)):
            return between if ("." in between) <= ("." in label.text) else label.text
    if len(axis.labels) == 1 and label.text in ("i", "l", "|"):  # a spreadsheet's first category
        return "1"
    return LIKE_DIGITS.get(label.text, label.text) if on_scale(axis, index) else label.text


def _groups(panel: Panel, axis: Axis, middles: Floats) -> list[str | None]:
    foot = max((label.box.bottom for label in axis.labels), default=np.inf)
    repeating = len({label.text for label in axis.labels}) <= len(axis.labels) / 2
    under = [text for text in panel.texts("x_tick") if repeating and text.box.top > foot]
    outer = sorted(panel.texts("group_label") + under, key=lambda t: t.box.centre[axis.dimension])
    if not 2 <= len(outer) < len(middles):
        return [None] * len(middles)
    places = np.array([text.box.centre[axis.dimension] for text in outer])
    # Each outer label is centred under its run of categories.
    groups: list[str | None] = []
    for text, place in zip(outer, places, strict=True):
        rest = middles[len(groups) :]
        count = int(np.argmin(np.abs((rest[0] + rest) / 2 - place))) + 1 if len(rest) else 0
        groups += [text.text] * count
    return groups + [groups[-1]] * (len(middles) - len(groups))
