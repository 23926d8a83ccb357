"""Spares a second look the OCR of lines that the first look read clearly."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.detect.ctc import Read
from unchart_pipeline.detect.record import Text
from unchart_pipeline.detect.text_lines import TextLine
from unchart_pipeline.geometry import Box

CLEAR = 0.93  # a line that was read with less confidence is read again, from its new outline
SAME_EDGE = 0.4  # heights; a sign or a narrow letter more would move an edge further
SAME_ANGLE = 5  # degrees


def recalled(
    lines: Sequence[TextLine], earlier: Sequence[Text]
) -> tuple[list[tuple[TextLine, Read]], list[TextLine]]:
    """The lines that lie just where a clear one did, with its text, and those left to be read."""
    clear = [own for text in earlier for own in text.lines or (text,) if own.confidence > CLEAR]
    edges = np.array([list(text.box) for text in clear]).reshape(-1, 4)
    known, unknown = [], []
    for line in lines:
        apart = np.abs(edges - list(Box.around(line.corners()))).max(axis=1)
        same = [clear[i] for i in np.flatnonzero(apart < SAME_EDGE * line.height)]
        if same and abs(same[0].angle - line.angle) < SAME_ANGLE:
            known.append((line, (same[0].text, same[0].confidence)))
        else:
            unknown.append(line)
    return known, unknown
