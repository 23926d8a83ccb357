"""One picture of why a figure was read as it was: its kind, texts, axes and marks."""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from unchart_pipeline.classify import Classification, activation_map
from unchart_pipeline.detect.record import Detection
from unchart_pipeline.drawing import (
    COLOURS,
    LINE_HEIGHT,
    MARGIN,
    WHITE,
    Colour,
    Line,
    as_png,
    faded,
    status_lines,
    wrapped,
    write,
)
from unchart_pipeline.extract import lay_out
from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.layers import ROLES, Layer
from unchart_pipeline.result import Reading

SIDE = 720  # pixels, of each of the four views
MAX_LISTED = 12  # texts of one role
HEAT = 0.65  # the opacity of the strongest evidence
ROLE_COLOURS = dict(
    zip(ROLES, (*COLOURS[:7], (200, 0, 200), (90, 60, 220), COLOURS[7]), strict=True)
)
REGIONS: dict[Layer, str] = {
    "area": "areas", "pie": "pies", "line": "lines", "cut": "slice borders and medians",
    "whisker": "whiskers and error bars", "leader": "leader lines",
}  # fmt: skip

View = tuple[Picture, list[Line]]
"""A marked copy of the figure, and its key."""


def draw_explanation(
    picture: Picture, classification: Classification, detection: Detection | None, reading: Reading
) -> bytes:
    """A PNG. An image that was dismissed before detection has the first view alone."""
    views = [_evidence(picture, classification)]
    if detection:
        panels = lay_out(picture, detection)
        straight = panels[0].picture if panels else picture
        views += [_texts(straight, panels), _axes(straight, panels), _marks(straight, detection)]
    rows = [_side_by_side(views[start : start + 2]) for start in range(0, len(views), 2)]
    width = rows[0].shape[1]
    heading = list(status_lines(reading, width - 2 * MARGIN))
    top = np.full((len(heading) * LINE_HEIGHT + 2 * MARGIN, width, 3), WHITE, np.uint8)
    write(top, heading, MARGIN, MARGIN)
    return as_png(np.concatenate([top, *rows]))


def _side_by_side(views: Sequence[View]) -> Picture:
    height = max(len(canvas) + len(key) * LINE_HEIGHT for canvas, key in views) + 3 * MARGIN
    row = np.full((height, len(views) * (SIDE + MARGIN) + MARGIN, 3), WHITE, np.uint8)
    for index, (canvas, (heading, *key)) in enumerate(views):
        left, top = MARGIN + index * (SIDE + MARGIN), LINE_HEIGHT + MARGIN // 2
        write(row, [heading], left, 0)
        row[top : top + len(canvas), left : left + canvas.shape[1]] = canvas
        write(row, key, left, top + len(canvas) + MARGIN // 2)
    return row


def _canvas(picture: Picture) -> tuple[Picture, float]:
    scale = SIDE / max(picture.shape[:2])
    return faded(picture, scale), scale


def _outline(canvas: Picture, boxes: Iterable[Box], scale: float, colour: Colour) -> None:
    for box in boxes:
        left, top, right, bottom = (round(side * scale) for side in box)
        cv2.rectangle(canvas, (left - 2, top - 2), (right + 2, bottom + 2), colour, 2)


def _tint(canvas: Picture, share: Floats, colour: Colour) -> None:
    canvas[:] = canvas + (np.array(colour, np.float32) - canvas) * share[..., None]


def _evidence(picture: Picture, classification: Classification) -> View:
    canvas, scale = _canvas(picture)
    cells, box = activation_map(picture, classification.kind)
    across, down = np.divide((box.width, box.height), cells.shape[::-1]) * scale
    left, top = box.left * scale + across / 2, box.top * scale + down / 2
    placing = np.array([[across, 0, left], [0, down, top]])
    heat = cv2.warpAffine(cells, placing, canvas.shape[1::-1], flags=cv2.INTER_CUBIC)
    _tint(canvas, HEAT * np.clip(heat / max(float(cells.max()), 1e-6), 0, 1), (230, 40, 0))
    best = sorted(classification.scores.items(), key=lambda pair: -pair[1])[:3]
    return canvas, [
        Line(f"Where the classifier saw “{classification.kind}” (Grad-CAM)"),
        Line("Scores: " + ", ".join(f"{kind} {score:.2f}" for kind, score in best)),
    ]


def _texts(picture: Picture, panels: Sequence[Panel]) -> View:
    (canvas, scale), key = _canvas(picture), [Line("Texts by role")]
    for role, colour in ROLE_COLOURS.items():
        if texts := [text for panel in panels for text in panel.texts(role)]:
            _outline(canvas, (text.box for text in texts), scale, colour)
            shown = " | ".join(text.text for text in texts[:MAX_LISTED])
            more = " | …" * (len(texts) > MAX_LISTED)
            key += wrapped(f"{role.replace('_', ' ')}: {shown}{more}", SIDE, colour)
    return canvas, key


def _axes(picture: Picture, panels: Sequence[Panel]) -> View:
    (canvas, scale), key = _canvas(picture), [Line("Plots and fitted axes")]
    for number, panel in enumerate(panels, start=1):
        _outline(canvas, [panel.plot], scale, COLOURS[-1])
        axes = {"horizontal": panel.x, "vertical": panel.y, "second vertical": panel.second_y}
        for (name, axis), colour in zip(axes.items(), COLOURS, strict=False):
            for position in _rule_positions(axis):
                ends = panel.plot.with_span(axis.dimension, position, position)
                start, end = np.round(np.reshape(ends, (2, 2)) * scale).astype(int).tolist()
                cv2.line(canvas, start, end, colour, 1)
            if axis.labels:
                lead = f"Panel {number}, " * (len(panels) > 1)
                key += wrapped(f"{lead}{name}: {_axis_words(axis)}", SIDE, colour)
    return canvas, key


def _rule_positions(axis: Axis) -> Iterator[float]:
    """Where the scale puts each label's number, so that a bad fit shows against the ticks."""
    for position, value in zip(axis.positions, axis.values, strict=True):
        yield axis.scale.position(value) if axis.scale and value is not None else position


def _axis_words(axis: Axis) -> str:
    if not axis.scale:
        return f"{len(axis.labels)} labels, no scale"
    form = "date" if axis.dated else "logarithmic" if axis.scale.logarithmic else "linear"
    numbers = [value for value in axis.values if value is not None] or axis.scale.levels
    basis = "tick marks or grid lines" if axis.ruled else "labels alone"
    span = f"{min(numbers):.10g} to {max(numbers):.10g}"
    return f"{form}, {span}, fitted to {basis}, ±{axis.scale.error:.1f} px"


def _marks(picture: Picture, detection: Detection) -> View:
    (canvas, scale), key = _canvas(picture), [Line("Marks that the segmenter found")]
    zoom = scale * detection.pixel
    for (layer, name), colour in zip(REGIONS.items(), COLOURS[2:], strict=True):
        if (stencil := detection.stencil(layer)).any():
            placing = np.array([[zoom, 0, (zoom - 1) / 2], [0, zoom, (zoom - 1) / 2]])
            share = cv2.warpAffine(stencil.astype(np.float32), placing, canvas.shape[1::-1])
            _tint(
                canvas,
                np.asarray(share, np.float32) * (0.3 if layer in ("area", "pie") else 0.9),
                colour,
            )
            key.append(Line(name, colour))
    groups = (
        ("bars and boxes", detection.bars + detection.boxes, COLOURS[1]),
        ("markers", detection.markers, (200, 0, 200)),
        ("legend keys", detection.swatches, COLOURS[0]),
    )
    for name, marks, colour in groups:
        _outline(canvas, (mark.box for mark in marks), scale, colour)
        key += [Line(f"{name}: {len(marks)}", colour)] * bool(marks)
    return canvas, key
