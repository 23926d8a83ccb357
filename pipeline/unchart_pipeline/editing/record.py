"""A detection record as a person sees it, and with their fix made in it."""

import statistics
from dataclasses import replace
from itertools import zip_longest

from unchart_pipeline.classify import Classification
from unchart_pipeline.detect.record import Detection, Pin, Text
from unchart_pipeline.editing.fixes import (
    AddText,
    AxisPoint,
    ChangeText,
    ClearAxis,
    Fix,
    FixError,
    RemoveText,
    SetAxis,
    SetKind,
)
from unchart_pipeline.editing.layout import FoundText, Layout, Plot, PlotAxis, Ruler, Tick
from unchart_pipeline.extract import lay_out
from unchart_pipeline.geometry import Box, Picture, Point
from unchart_pipeline.result import KINDS, Kind
from unchart_pipeline.rounding import roundest
from unchart_pipeline.straighten import box_in_original, levelling, straightened

MIN_PIN_GAP = 5  # pixels; closer points would make a scale out of the slip of a hand
END_SLACK, EXACT = 1.5, 0.001  # pixels; a fitted scale ends beside its label's round number
MAX_TEXTS = 5000
UPRIGHT = 1.5  # times as tall as wide, past which a word of several letters reads upwards


def layout_of(picture: Picture, detection: Detection | None) -> Layout:
    height, width = picture.shape[:2]
    if detection is None:
        return Layout(width, height)

    def original(box: Box) -> Box:
        return box_in_original(box, picture, detection.skew)

    texts = [
        FoundText(t.text, t.role, original(t.box), t.confidence, t.edited) for t in detection.texts
    ]
    points = [AxisPoint(*original(Box(p.x, p.y, p.x, p.y)).centre, p.value) for p in detection.pins]
    layout = Layout(width, height, texts, points, skew=detection.skew)
    scale, plots = straightened(picture, 0).shape[1] / width, []
    for panel in lay_out(picture, detection):
        level, axes = Box(*(side / scale for side in panel.plot)), []
        for axis in (panel.x, panel.y, panel.second_y):
            found = zip_longest(axis.positions, axis.labels, axis.values)
            ticks = (Tick(float(at) / scale, label.text, _plain(n)) for at, label, n in found)
            ruler = None
            if read := axis.scale:
                knots = tuple(float(at) / scale for at in read.positions)
                ruler = Ruler(knots, tuple(map(float, read.levels)), bool(read.logarithmic))
            shown = PlotAxis(tuple(ticks), ruler, by_hand=axis.pinned)
            axes.append(replace(shown, ends=_ends(layout, level, shown, axis.dimension)))
        plots.append(Plot(original(panel.plot), *axes))
    return replace(layout, plots=plots)


def _plain(number: float | None) -> float | None:
    return None if number is None else float(number)


def _ends(layout: Layout, plot: Box, axis: PlotAxis, dimension: int) -> tuple[AxisPoint, ...]:
    """On the plot's left or bottom edge, the lower or left one first."""
    ends = []
    for at in (axis.ruler.positions[0], axis.ruler.positions[-1]) if axis.ruler else ():
        assert axis.ruler
        x, y = layout.levelled((plot.left, at) if dimension else (at, plot.bottom), -1)
        slack = axis.ruler.step(at) * (EXACT if axis.by_hand else END_SLACK)
        ends.append(AxisPoint(round(x, 1), round(y, 1), roundest(axis.ruler.value(at), slack)))
    return tuple(ends[:: -1 if dimension else 1])


def with_kind_fixed(detection: Detection, kind: Kind, *, chosen: bool) -> Detection:
    """The classifier's other scores, which suggest hybrids, fall where a person overrules it."""
    scores = {k: float(k == kind) for k in KINDS} if chosen else detection.classification.scores
    return replace(detection, classification=Classification(kind, scores), kind_fixed=True)


def fixed(picture: Picture, detection: Detection, fix: Fix) -> Detection:
    texts = list(detection.texts)
    if isinstance(fix, ChangeText | RemoveText) and not 0 <= fix.index < len(texts):
        raise FixError(f"The figure has no text {fix.index}.")
    match fix:
        case SetKind(kind):
            return with_kind_fixed(detection, kind, chosen=True)
        case SetAxis():
            return replace(detection, pins=_pins(picture, detection, fix))
        case ClearAxis():
            return replace(detection, pins=_other_pins(picture, detection, fix))
        case AddText():
            texts.append(_new_text(picture, detection, fix))
        case RemoveText(index):
            del texts[index]
        case ChangeText(index, text, role):
            old = texts[index]
            texts[index] = Text(
                text or old.text, role or old.role, old.box, old.height, old.angle, edited=True
            )
    return replace(detection, texts=tuple(texts))


def _new_text(picture: Picture, detection: Detection, fix: AddText) -> Text:
    """A drawn box is looser than its letters, so their height is that of their fellows."""
    if len(detection.texts) >= MAX_TEXTS:
        raise FixError(f"A figure holds at most {MAX_TEXTS:,} texts.")
    if min(fix.box.width, fix.box.height) < 1:
        raise FixError("A box is left, top, right, bottom, and at least a pixel each way.")
    box = Box.around(_straight(picture, detection, corner) for corner in fix.box.corners)
    upright = len(fix.text) > 2 and box.height > UPRIGHT * box.width
    across = box.width if upright else box.height
    fellows = [t.height for t in detection.texts if t.role == fix.role] or [across]
    return Text(
        fix.text, fix.role, box, min(across, statistics.median(fellows)), 90 * upright, edited=True
    )


def _pins(picture: Picture, detection: Detection, fix: SetAxis) -> tuple[Pin, ...]:
    """The two new ones, in place of any on the same axis of the same plot."""
    first, second = (
        Pin(fix.dimension, *_straight(picture, detection, (p.x, p.y)), p.value, fix.logarithmic)
        for p in (fix.first, fix.second)
    )
    if abs((first.x - second.x, first.y - second.y)[fix.dimension]) < MIN_PIN_GAP:
        raise FixError(f"The points must be at least {MIN_PIN_GAP} pixels apart along the axis.")
    if first.value == second.value:
        raise FixError("The two points must have different values.")
    if fix.logarithmic and min(first.value, second.value) <= 0:
        raise FixError("On a logarithmic axis, both values must be above zero.")
    others = _other_pins(picture, detection, ClearAxis(fix.dimension, (fix.first.x, fix.first.y)))
    return (*others, first, second)


def _other_pins(picture: Picture, detection: Detection, axis: ClearAxis) -> tuple[Pin, ...]:
    def plot_at(point: Point) -> Box | None:
        return min(detection.plots, key=Box(*point, *point).gap, default=None)

    plot = axis.near and plot_at(_straight(picture, detection, axis.near))
    return tuple(
        pin
        for pin in detection.pins
        if pin.dimension != axis.dimension or (plot and plot_at((pin.x, pin.y)) != plot)
    )


def _straight(picture: Picture, detection: Detection, point: Point) -> Point:
    """The inverse of `box_in_original`."""
    height, width = picture.shape[:2]
    if not Box(0, 0, width, height).contains(point):
        raise FixError(f"That lies outside the image, which is {width} by {height} pixels.")
    scale = straightened(picture, 0).shape[1] / width
    turn = levelling(width, height, detection.skew)
    x, y = scale * (turn @ (*point, 1))
    return float(x), float(y)
