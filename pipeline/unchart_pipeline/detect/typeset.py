"""Gives a line the text that its file sets there, so that it needs no OCR."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.detect.ctc import Read
from unchart_pipeline.detect.text_lines import TextLine
from unchart_pipeline.geometry import Floats
from unchart_pipeline.runs import Runs

TYPESET = 1.0  # the confidence of such a text
# In heights of the line:
MAX_UNCOVERED = 0.5  # at either end; more may be a sign or a digit that is drawn as a shape
MAX_OVERHANG = 1.5  # the segmenter often misses a sign or a stop, but not a word
MAX_THICKNESS = 2.4  # with accents, brackets and descenders
LOWEST_STOP = 0.7  # below the middle; a decimal point may be set apart from its number
GAPS = (0.6, 2)  # between the runs of one line


def typeset_lines(
    lines: Sequence[TextLine], runs: Runs, scale: float
) -> tuple[list[tuple[TextLine, Read]], list[TextLine]]:
    """The lines that runs fit exactly, with their texts, and those left to be read.

    `scale` takes the runs to the pixels of the lines.
    """
    outlines = [np.array(run.outline) * scale for run in runs]
    lows, highs = (
        np.array([f(o, axis=0) for o in outlines]).reshape(-1, 2) for f in (np.min, np.max)
    )
    known, unknown = [], []
    for line in lines:
        corners = line.corners()
        near = np.flatnonzero(((lows < corners.max(axis=0)) & (highs > corners.min(axis=0))).all(1))
        if text := _text(line, [(runs[i].text, outlines[i]) for i in near]):
            known.append((line, (text, TYPESET)))
        else:
            unknown.append(line)
    return known, unknown


def _text(line: TextLine, near: Sequence[tuple[str, Floats]]) -> str | None:
    half, on_it = line.length / line.height / 2, []
    for text, outline in near:
        frame = np.column_stack([line.along, line.down]) / line.height
        points = (outline - line.centre) @ frame
        (start, top), (end, bottom) = points.min(axis=0), points.max(axis=0)
        if top < LOWEST_STOP and bottom > -0.25 and start < half - 0.25 and end > 0.25 - half:
            if not text or bottom - top > MAX_THICKNESS:
                return None
            on_it.append((start, end, text))
    if not on_it:
        return None
    starts, ends, texts = zip(*sorted(on_it), strict=True)
    spaced = all(GAPS[0] < gap < GAPS[1] for gap in np.subtract(starts[1:], ends[:-1]))
    overhangs = -half - starts[0], ends[-1] - half
    fits = all(-MAX_UNCOVERED < overhang < MAX_OVERHANG for overhang in overhangs)
    in_order = len(texts) == 1 or line.angle == 0  # which way a turned line runs is a guess
    return " ".join(texts) if spaced and fits and in_order else None
