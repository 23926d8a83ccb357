"""Figures that are not measured: tables, maps and Venn diagrams give their texts alone."""

from dataclasses import replace

from unchart_pipeline.detect.record import Detection
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.cells import find_cells
from unchart_pipeline.extract.outcome import LEGIBLE
from unchart_pipeline.result import Kind, Reading

MAX_LABELS = 40
LEAST_FILLED = 0.45  # of a table's cells


def texts_alone(detection: Detection, kind: Kind) -> Reading:
    """Only the classifier speaks for the kind, so the texts must lie as that kind's do."""
    if kind == "other":
        return Reading(kind=kind, status="not_a_chart")
    reading = _of_texts(detection, kind)
    odd = not _is_grid(reading) if kind == "table" else _has_axes(detection)
    if odd and not detection.kind_fixed:
        return replace(reading, status="needs_review", reasons=(str(Doubt(Code.UNSURE_KIND)),))
    return reading


def _is_grid(reading: Reading) -> bool:
    rows = reading.cells
    filled = [bool(cell) for row in rows for cell in row]
    return len(rows) > 1 and len(rows[0]) > 1 and sum(filled) > LEAST_FILLED * len(filled)


def _has_axes(detection: Detection) -> bool:
    numbers = [text.role for text in detection.texts if readings_of(text.text)]
    return min(numbers.count("x_tick"), numbers.count("y_tick")) > 2


def _of_texts(detection: Detection, kind: Kind) -> Reading:
    """A title is a text of that role with nothing above it or beside it."""
    texts, title = sorted(detection.texts, key=lambda text: text.box.top), None
    if len(texts) > 1 and texts[0].role == "title" and texts[1].box.top > texts[0].box.bottom:
        title = texts.pop(0).text
    if kind == "table":
        return Reading(kind=kind, status="no_table", title=title, cells=find_cells(texts))
    names = (t.text for t in texts if t.confidence > LEGIBLE and t.text[0].isalpha())
    labels = tuple(dict.fromkeys(names))[:MAX_LABELS]
    return Reading(kind=kind, status="no_table", title=title, labels=labels)
