"""A picture of what was read: each row's mark, numbered, beside a key of labels and values."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from unchart_pipeline.drawing import (
    BLACK,
    COLOURS,
    LINE_HEIGHT,
    MARGIN,
    WHITE,
    Colour,
    Line,
    as_png,
    faded,
    status_lines,
    text_length,
    wrapped,
    write,
)
from unchart_pipeline.geometry import Box, Picture
from unchart_pipeline.result import Chart, Reading, Row

# All lengths are pixels of the overlay, which has one size whatever the picture's.
PICTURE_SIDE = 1000
KEY_COLUMN_WIDTH = 380
MAX_KEY_COLUMNS = 4  # a longer key grows downwards
MAX_TAG_WIDTH = 260  # wider tags hide the chart
MIN_MARK_SIDE = 8  # points and very small bars are outlined at this size


@dataclass(frozen=True)
class Entry:
    number: int
    row: Row
    colour: Colour


def draw_overlay(picture: Picture, reading: Reading) -> bytes:
    """A PNG of the picture with its marks outlined and tagged, the status above, a key beside."""
    scale = PICTURE_SIDE / max(picture.shape[:2])
    panels = _entries(reading.charts)
    marked = faded(picture, scale)
    _mark(marked, [entry for panel in panels for entry in panel], scale)

    key = list(_key(reading, panels))
    per_column = max(marked.shape[0] // LINE_HEIGHT, math.ceil(len(key) / MAX_KEY_COLUMNS), 1)
    columns = [key[start : start + per_column] for start in range(0, len(key), per_column)]
    key_left = max(marked.shape[1], KEY_COLUMN_WIDTH) + 2 * MARGIN
    width = key_left + len(columns) * (KEY_COLUMN_WIDTH + MARGIN)
    heading = list(status_lines(reading, width - 2 * MARGIN))
    top = len(heading) * LINE_HEIGHT + 2 * MARGIN
    height = top + max(marked.shape[0], min(per_column, len(key)) * LINE_HEIGHT) + MARGIN

    page = np.full((height, width, 3), WHITE, np.uint8)
    page[top : top + marked.shape[0], MARGIN : MARGIN + marked.shape[1]] = marked
    write(page, heading, MARGIN, MARGIN)
    for index, column in enumerate(columns):
        write(page, column, key_left + index * (KEY_COLUMN_WIDTH + MARGIN), top)
    return as_png(page)


def _entries(charts: Sequence[Chart]) -> list[list[Entry]]:
    """The rows of each chart, numbered through the figure and coloured by series."""
    order: dict[str | None, int] = {}
    panels: list[list[Entry]] = []
    for chart in charts:
        panel = []
        for number, row in enumerate(chart.rows, start=1 + sum(map(len, panels))):
            index = order.setdefault(row.series, len(order))
            panel.append(Entry(number, row, COLOURS[index % len(COLOURS)]))
        panels.append(panel)
    return panels


def _mark(canvas: Picture, entries: Sequence[Entry], scale: float) -> None:
    """Outline every mark, and tag each with as much of its row as fits without hiding a tag."""
    marks = [(entry, _outline(entry.row.box, scale)) for entry in entries if entry.row.box]
    for entry, box in marks:
        corners = (round(box.left), round(box.top)), (round(box.right), round(box.bottom))
        cv2.rectangle(canvas, *corners, entry.colour, 2)
    # One wording for all, the fullest that leaves room for every tag, keeps the picture calm.
    wordings = (
        [_summary(entry) for entry, _ in marks],
        [f"#{entry.number}: {_value(entry.row)}" for entry, _ in marks],
        [f"#{entry.number}" for entry, _ in marks],
    )
    for texts in wordings:
        tags = _place_tags(texts, [box for _, box in marks], canvas.shape[1], canvas.shape[0])
        if all(tags):
            break
    for (entry, _), text, tag in zip(marks, texts, tags, strict=True):
        if tag:
            left, top, right, bottom = map(int, tag)
            canvas[top:bottom, left:right] = entry.colour
            write(canvas, [Line(text, WHITE)], left + 2, top)


def _outline(box: Box, scale: float) -> Box:
    x, y = (scale * position for position in box.centre)
    across, down = (max(scale * side, MIN_MARK_SIDE) / 2 for side in (box.width, box.height))
    return Box(x - across, y - down, x + across, y + down)


def _place_tags(
    texts: Sequence[str], marks: Sequence[Box], width: int, height: int
) -> list[Box | None]:
    """For each text a free spot on or next to its mark, or None."""
    taken = np.zeros((height, width), bool)
    tags: list[Box | None] = []
    for text, mark in zip(texts, marks, strict=True):
        tags.append(None)
        length = text_length(text) + 4
        if length > min(MAX_TAG_WIDTH, width):
            continue
        x, y = mark.centre
        tops = [mark.top - LINE_HEIGHT, mark.bottom]
        if mark.height >= LINE_HEIGHT / 2:
            tops = [y - LINE_HEIGHT / 2, mark.top, mark.bottom - LINE_HEIGHT, *tops]
        for wanted in tops:
            left = round(min(max(x - length / 2, 0), width - length))
            top = round(max(min(wanted, height - LINE_HEIGHT), 0))
            spot = taken[top : top + LINE_HEIGHT, left : left + length]
            if not spot.any():
                spot[:] = True
                tags[-1] = Box(left, top, left + length, top + LINE_HEIGHT)
                break
    return tags


def _key(reading: Reading, panels: Sequence[Sequence[Entry]]) -> Iterator[Line]:
    if reading.title and all(chart.title != reading.title for chart in reading.charts):
        yield from _in_key(f"Figure: {reading.title}")
    for number, (chart, entries) in enumerate(zip(reading.charts, panels, strict=True), start=1):
        yield from _in_key(f"Chart {number}, {chart.kind}: {chart.title or 'no title'}")
        for axis, title in (("x", chart.x_title), ("y", chart.y_title)):
            if title:
                yield from _in_key(f"{axis}: {title}")
        for entry in entries:
            yield from _in_key(_summary(entry) + _extras(entry.row), entry.colour)
    for label in reading.labels:
        yield from _in_key(f"Label: {label}")


def _summary(entry: Entry) -> str:
    row = entry.row
    position = row.label or row.date or (None if row.x is None else f"x {row.x:.10g}")
    name = " / ".join(filter(None, (row.series, row.group, position)))
    return f"#{entry.number} {name}: {_value(row)}" if name else f"#{entry.number}: {_value(row)}"


def _value(row: Row) -> str:
    return f"{row.value:.12g}"


def _extras(row: Row) -> str:
    text = f" ±{row.uncertainty:.2g}" if row.uncertainty else ""
    text += f" {row.unit}" if row.unit else ""
    for field in ("measured", "min", "q1", "q3", "max", "size", "low", "high"):
        if (number := getattr(row, field)) is not None:
            text += f", {field} {number:.10g}"
    return text


def _in_key(text: str, colour: Colour = BLACK) -> Iterator[Line]:
    return wrapped(text, KEY_COLUMN_WIDTH, colour)
