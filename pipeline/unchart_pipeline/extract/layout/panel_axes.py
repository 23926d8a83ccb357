"""Gives each panel its axes: which labels make them, their titles, and those that are shared."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.axes.numbers import NO_NOTE, axis_note, readings_of
from unchart_pipeline.extract.axes.reading import read_axis
from unchart_pipeline.extract.axes.scales import Scale
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.layout.ticks import tick_labels
from unchart_pipeline.extract.outcome import doubt_of_texts
from unchart_pipeline.geometry import Box

SHARED_AXIS = 0.7  # of their length, by which two plots must line up to share an axis
POWERED = re.compile(r"\d[eE][-+−]?\d|[⁰¹²³⁴⁵⁶⁷⁸⁹]")
SIGNED = re.compile(r"^[-+−]")
PANEL_NAME = re.compile(r"\([a-h]\)( |$)")
ARROWS = " ↑→⟶»"  # which way an axis grows
POWER = re.compile(r"[x×*·]? ?[1lI][^\W1-9] ?[-−+]?\d{1,2}")


def with_axes(panels: Sequence[Panel]) -> list[Panel]:
    """The panels with their axes read, and borrowed where panels share them."""
    plots = [panel.plot for panel in panels]
    panels = [_pinned(_with_own_axes(panel), plots) for panel in panels]

    def shared(panel: Panel, dimension: int) -> Axis:
        own = panel.axis(dimension)
        in_line = [
            other
            for other in panels
            if other.axis(dimension).labels
            and _lines_up(other, panel, dimension)
            and len(other.axis(dimension).labels) > 2 * len(own.labels)
        ]
        if own.scale or own.pinned or not in_line or (len(own.labels) > 1 and None in own.values):
            return own
        return min(in_line, key=lambda other: other.plot.gap(panel.plot)).axis(dimension)

    def titled(panel: Panel, dimension: int) -> Axis:
        axis = shared(panel, dimension)
        title = axis.title or _title_of_all(panels, dimension)
        return replace(axis, title=title or (_title_before(panel, panels) if dimension else None))

    return [replace(p, x=titled(p, 0), y=titled(p, 1)) for p in panels]


def _title_before(panel: Panel, panels: Sequence[Panel]) -> str | None:
    """Facets may each repeat the scale, and leave its title to the first of the row."""
    row = [p for p in panels if p.plot.left < panel.plot.left and _lines_up(p, panel, 1)]
    alike = takewhile(lambda p: p.y.scale and p.y.values == panel.y.values, reversed(row))
    return next((p.y.title for p in alike if p.y.title), None)


def _lines_up(other: Panel, panel: Panel, dimension: int) -> bool:
    """The other's plot may run on into an empty cell of the grid, where it has no labels."""
    size, (low, high) = (
        panel.plot.size(dimension),
        panel.plot.grown(panel.text_height).span(dimension),
    )
    if not all(low < place < high for place in other.axis(dimension).positions):
        size = max(size, other.plot.size(dimension))
    return other.plot.overlap(panel.plot, dimension) > SHARED_AXIS * size


def _title_of_all(panels: Sequence[Panel], dimension: int) -> str | None:
    """A figure's only title for this direction, if it is centred on all its plots together."""
    titles = {panel.axis(dimension).title for panel in panels} - {None}
    whole = Box.union(panel.plot for panel in panels)
    central = [
        text.text
        for panel in panels
        for text in panel.texts("axis_title")
        if abs(text.box.centre[dimension] - whole.centre[dimension]) < 0.08 * whole.size(dimension)
        and whole.overlap(text.box, 1 - dimension) < 0
    ]
    return next((text for text in central if {text} == titles), None)


def _pinned(panel: Panel, plots: Sequence[Box]) -> Panel:
    """The panel with the scales that a person set, each by the last two pins nearest its plot."""
    axes = [panel.x, panel.y]
    for dimension, axis in enumerate(axes):
        pins = [
            pin
            for pin in panel.found.pins
            if pin.dimension == dimension
            and min(plots, key=Box(pin.x, pin.y, pin.x, pin.y).gap) == panel.plot
        ][-2:]
        logarithmic = any(pin.logarithmic for pin in pins) and all(pin.value > 0 for pin in pins)
        knots = sorted(
            ((pin.x, pin.y)[dimension], math.log10(pin.value) if logarithmic else pin.value)
            for pin in pins
        )
        if len(knots) == 2 and knots[0][0] != knots[1][0] and knots[0][1] != knots[1][1]:
            positions, levels = zip(*knots, strict=True)
            scale = Scale(positions, levels, logarithmic, error=panel.found.pixel / 2)
            axes[dimension] = replace(
                axis, scale=scale, ruled=True, pinned=True, doubts=(), even=None
            )
    return replace(panel, x=axes[0], y=axes[1])


def _with_own_axes(panel: Panel) -> Panel:
    plot, height = panel.plot, panel.text_height
    under, left, right = tick_labels(panel)
    titles = _axis_titles(panel, bool(right))
    corners = ((plot.right, plot.bottom), (plot.left, plot.top), (plot.right, plot.top))
    long = [
        s.points[0][0]
        for s in panel.found.strands
        if len(s.points) > 3 and panel.found.classification.kind in ("line", "area")
    ]
    starts = [min(long)] if long else []
    axes, applied = [], list[Text]()
    for labels, dimension, corner, title in zip(
        (under, left, right), (0, 1, 1), corners, titles, strict=True
    ):
        reach = (4 if dimension else 8) * height  # below, it stands under the labels
        near = (t for t in panel.found.texts if t.box.gap(Box(*corner, *corner)) < reach)
        notes = {
            text: note
            for text in near
            if (note := axis_note(text.text))
            and (text.role != "x_tick" or not dimension or text.box.top < plot.centre[1])
            and not _is_a_label(text, (under, left, right))
            and (not note.offset or not plot.contains(text.box.centre))
        }
        kept = [label for label in labels if label not in notes]
        axis = read_axis(
            panel.picture,
            plot,
            kept,
            dimension,
            next(iter(notes.values()), NO_NOTE),
            starts,
            _years_under(panel, labels) if not dimension else (),
        )
        axes.append(replace(axis, title=title))
        applied += notes
    stray = (
        text
        for text in panel.texts("other", "title", "series_label")
        if text not in applied
        and ((axis_note(text.text) or NO_NOTE).factor != 1 or _is_like_a_power(text, plot))
    )
    askew = [Doubt(Code.ASKEW)] * _slopes(axes[0].labels)
    doubts = (*panel.doubts, *doubt_of_texts(Code.STRAY_MULTIPLIER, stray), *askew)
    panel = replace(panel, doubts=doubts)
    texts = (_unless_tick(text, panel, axes) for text in panel.found.texts)
    return replace(panel.finding(texts=tuple(texts)), x=axes[0], y=axes[1], second_y=axes[2])


def _is_like_a_power(text: Text, plot: Box) -> bool:
    """Such as `107` for `1e7` or `10⁷`, at the far end of an axis."""
    ends = (Box(x, y, x, y) for x, y in ((plot.left, plot.top), (plot.right, plot.bottom)))
    near = min(map(text.box.gap, ends)) < 3 * text.height and not plot.contains(text.box.centre)
    return near and not text.edited and bool(POWER.fullmatch(text.text))


def _slopes(labels: Sequence[Text]) -> bool:
    """Whether a row of level labels steadily climbs or sinks, as in a photograph from one side."""
    level = sorted((t for t in labels if not t.angle and not t.lines), key=lambda t: t.box.left)
    if len(level) < max(3, 0.8 * len(labels)):
        return False
    steps = np.diff([text.box.centre[1] for text in level]) / level[0].height
    return bool(abs(steps.sum()) > max(0.7, 0.85 * np.abs(steps).sum(), 1.4 * np.abs(steps).max()))


def _unless_tick(text: Text, panel: Panel, axes: Sequence[Axis]) -> Text:
    """A number amid the marks that no axis takes may be a printed value."""
    inside = panel.plot.grown(-text.height).contains(text.box.centre)
    taken = any(label.box.shared_area(text.box) for axis in axes for label in axis.labels)
    stray = text.role in ("x_tick", "y_tick") and inside and not (taken or text.edited)
    return replace(text, role="other") if stray and readings_of(text.text) else text


def _years_under(panel: Panel, labels: Sequence[Text]) -> list[Text]:
    foot = max((label.box.bottom for label in labels), default=np.inf)
    return [
        text
        for text in panel.found.texts
        if re.fullmatch(r"(1[89]|20)\d\d", text.text) and 0 < text.box.top - foot < 4 * text.height
    ]


def _is_a_label(text: Text, axes: Sequence[Sequence[Text]]) -> bool:
    """`1e+05` is a note beside plain numbers, and one more label among its like."""
    fellows = [label for axis in axes if text in axis for label in axis]
    like = (
        SIGNED
        if text.text.startswith(("+", "-", "−")) and not POWERED.search(text.text)
        else POWERED
    )
    alike = any(t is not text and like.search(t.text) for t in fellows)
    alike |= 2 * sum(bool(readings_of(t.text)) for t in fellows) < len(fellows)  # `+75` among ages
    return bool(fellows) and (alike or text.text.startswith("10"))


def _axis_titles(panel: Panel, two_sides: bool) -> list[str | None]:
    """The titles of the horizontal, the first vertical and the second vertical axis."""
    plot = panel.plot
    titles: list[list[Text]] = [[], [], []]
    for text in panel.texts("axis_title"):
        x, y = text.box.centre
        aside = (
            abs(x - plot.centre[0]) > 0.2 * plot.width
            and plot.left < text.box.left < text.box.right < plot.right - 0.1 * plot.width
        )
        within = text.angle and plot.left + 2 * text.height < text.box.right
        within = within and plot.left < x and text.box.left < plot.right
        within = within and not any(
            t.box.left > plot.left + t.height for t in panel.texts("y_tick")
        )
        if not text.edited and (
            PANEL_NAME.match(text.text) or (aside and y > plot.bottom) or within
        ):
            continue
        beside = text.angle != 0 or (x < plot.left and y < plot.bottom)
        over = y < plot.top + max(panel.text_height, 0.3 * plot.height) and (
            two_sides or x < plot.centre[0] - 0.15 * plot.width
        )
        column = [t.box for t in panel.texts("y_tick") if not two_sides]
        over |= bool(column) and all(
            t.top - y > 0 and t.left - 3 * text.height < x < t.right + 3 * text.height
            for t in column
        )
        titles[(1 + (two_sides and x > plot.centre[0])) * (beside or over)].append(text)
    # A lone `x` at the axis's end is no part of its title.
    titles = [[text for text in side if len(text.text) > 1] or side for side in titles]
    return [
        " ".join(
            text.text
            for text in sorted(
                side, key=lambda t: t.box.left * np.sign(t.angle) if t.angle else t.box.top
            )
        ).strip(ARROWS)
        or None
        for side in titles
    ]
