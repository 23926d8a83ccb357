"""Sets the texts of a picture of a table in rows and columns."""

from collections.abc import Sequence

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.layout.wrapping import in_reading_order
from unchart_pipeline.geometry import Point

SURE = 0.8  # the least OCR confidence of a cell that is passed on
UNCLEAR = "(unclear)"


def find_cells(texts: Sequence[Text]) -> tuple[tuple[str, ...], ...]:
    """Rows of equal length, with an empty text where a row has nothing in a column."""
    rows: list[list[Text]] = []
    lines = [line for text in texts for line in text.lines or (text,)]
    for line in sorted(lines, key=lambda line: line.box.centre[1]):
        if rows and any(_side_by_side(line, other) for other in rows[-1]):
            rows[-1].append(line)
        else:
            rows.append([line])
    columns = _columns(rows)
    wrapped = {line for text in texts for line in text.lines[1:]}
    whole: list[list[Text]] = []
    for row in rows:
        if (
            whole
            and len(row) < len(whole[-1])
            and all(line in wrapped and _runs_on(line) for line in row)
        ):
            whole[-1] += row
        else:
            whole.append(row)
    return tuple(_filled(row, columns) for row in whole)


def _runs_on(line: Text) -> bool:
    """A new row starts with a capital or a number; the rest of a wrapped cell seldom does."""
    return line.text[0].islower() or line.text[0] == "("


def _side_by_side(a: Text, b: Text) -> bool:
    return a.box.overlap(b.box, 1) > 0.3 * min(a.height, b.height)


def _columns(rows: Sequence[Sequence[Text]]) -> list[Point]:
    """The fullest rows set the columns, so that a heading across several does not join them."""
    columns: list[Point] = []
    for row in sorted(rows, key=len, reverse=True):
        for left, right in (text.box.span(0) for text in row):
            met = [i for i, (low, high) in enumerate(columns) if left < high and low < right]
            if not met:
                columns.append((left, right))
            elif len(met) == 1 and len(row) > 1:
                columns[met[0]] = min(left, columns[met[0]][0]), max(right, columns[met[0]][1])
    return sorted(columns)


def _filled(row: Sequence[Text], columns: Sequence[Point]) -> tuple[str, ...]:
    cells = [""] * len(columns)
    for text in in_reading_order(row):
        shared = [min(high, text.box.right) - max(low, text.box.left) for low, high in columns]
        column = int(np.argmax(shared))
        words = text.text if text.confidence >= SURE else UNCLEAR
        cells[column] = f"{cells[column]} {words}".strip()
    return tuple(cells)
