"""Tells the editor of a doubtful table which of its names the OCR was least sure of."""

from dataclasses import replace
from itertools import zip_longest

from unchart_pipeline.detect.record import Detection
from unchart_pipeline.doubts import Code, Doubt
from unchart_pipeline.extract.outcome import doubt_of_texts
from unchart_pipeline.geometry import Picture
from unchart_pipeline.result import Reading
from unchart_pipeline.straighten import box_in_original

FAINT = 0.9  # OCR confidence; below it, about one name in five is misspelt


def with_faint_names(reading: Reading, look: Detection, picture: Picture) -> Reading:
    """The reason that names them replaces the one that speaks of all names."""
    if reading.status != "needs_review":
        return reading
    rows = (row for chart in reading.charts for row in chart.rows)
    names = {name for row in rows for name in (row.series, row.label, row.group)}
    faint = [
        text
        for text in sorted(look.texts, key=lambda text: text.confidence)
        if text.confidence < FAINT and text.text in names
        and not any(f'"{text.text}"' in reason for reason in reading.reasons)
    ]  # fmt: skip
    if not faint:
        return reading
    [doubt] = doubt_of_texts(Code.FAINT_NAMES, faint)
    spots = dict(zip_longest(reading.reasons, reading.spots))
    spots.pop(str(Doubt(Code.UNSURE_NAMES)), None)
    spots[str(doubt)] = box_in_original(faint[0].box, picture, look.skew)
    return replace(reading, reasons=tuple(spots), spots=tuple(spots.values()))
