"""One fix, and the reading that follows from it."""

from unchart_pipeline.amend import WITHOUT_NUMBERS, with_kind
from unchart_pipeline.detect.record import Detection
from unchart_pipeline.editing.carry import carried_over
from unchart_pipeline.editing.fixes import Fix, FixError, SetAxis, SetKind
from unchart_pipeline.editing.record import fixed, with_kind_fixed
from unchart_pipeline.extract import extract_one
from unchart_pipeline.geometry import Picture
from unchart_pipeline.result import Reading

WITHOUT_AXES = ("pie", "radar", *WITHOUT_NUMBERS)


def measured_again(
    picture: Picture, detection: Detection, shown: Reading, fix: Fix, *, edited: bool
) -> tuple[Reading, Detection]:
    """`shown` is the reading that the person saw, and `edited` whether anyone has changed it."""
    if isinstance(fix, SetAxis) and shown.kind in WITHOUT_AXES:
        raise FixError(f"A figure of the kind {shown.kind} has no axis to set.")
    mended = fixed(picture, with_kind_fixed(detection, shown.kind, chosen=False), fix)
    reading = extract_one(picture, mended)
    if reading.kind in WITHOUT_NUMBERS:
        return reading, mended
    if isinstance(fix, SetKind) and _has_rows(shown) and not _has_rows(reading):
        return with_kind(shown, fix.kind), mended  # no marks of that kind, so the table stays
    if edited and shown.kind not in ("other", *WITHOUT_NUMBERS):
        reading = carried_over(extract_one(picture, detection), shown, reading)
    return reading, mended


def _has_rows(reading: Reading) -> bool:
    return any(chart.rows for chart in reading.charts)
