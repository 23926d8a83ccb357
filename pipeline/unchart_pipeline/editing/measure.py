"""One fix, and the reading that follows from it."""

from functools import partial

from unchart_pipeline.detect.record import Detection
from unchart_pipeline.editing.carry import carried_over
from unchart_pipeline.editing.checks import vetted
from unchart_pipeline.editing.fixes import Fix, FixError, SetAxis, SetKind
from unchart_pipeline.editing.gauge import remeasure
from unchart_pipeline.editing.record import fixed, layout_of, with_kind_fixed
from unchart_pipeline.editing.table import WITHOUT_ROWS, has_rows, with_kind
from unchart_pipeline.extract import extract_one
from unchart_pipeline.geometry import Picture
from unchart_pipeline.kinds import WITHOUT_AXES
from unchart_pipeline.result import Reading


def measured_again(
    picture: Picture, detection: Detection, shown: Reading, fix: Fix, *, edited: bool
) -> tuple[Reading, Detection]:
    """`shown` is the reading that the person saw, and `edited` whether anyone has changed it."""
    if isinstance(fix, SetAxis) and shown.kind in WITHOUT_AXES:
        raise FixError(f"A figure of the kind {shown.kind} has no axis to set.")
    mended = fixed(picture, with_kind_fixed(detection, shown.kind, chosen=False), fix)
    reading = extract_one(picture, mended)
    if reading.kind in WITHOUT_ROWS:
        return reading, mended
    if isinstance(fix, SetKind) and has_rows(shown) and not has_rows(reading):
        reading = with_kind(shown, fix.kind)  # no marks of that kind, so the table stays
    elif edited and shown.kind not in WITHOUT_ROWS:
        again = partial(remeasure, layout_of(picture, mended))
        reading = carried_over(extract_one(picture, detection), shown, reading, again)
    return vetted(shown, reading), mended
