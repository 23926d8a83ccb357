"""Words for a picture of a table: its size and headings, then its cells row by row."""

from collections.abc import Sequence

from unchart_pipeline.describe.words import Wordings, sentence
from unchart_pipeline.languages import Language

Cells = Sequence[Sequence[str]]


def summary(cells: Cells, language: Language) -> Wordings:
    """The headings are the first row that fills most columns, if it has no bare numbers."""
    size = language.say(
        "it has {rows} and {columns}",
        rows=language.say_count("one row", "{count} rows", len(cells)),
        columns=language.say_count("one column", "{count} columns", len(cells[0])),
    )
    first = next((row for row in cells if 2 * sum(map(bool, row)) > len(row)), ())
    headings = [cell for cell in first if cell]
    if len(headings) < 2 or not all(any(map(str.isalpha, cell)) for cell in headings):
        return (size,)
    return language.say("{size}, headed {names}", size=size, names=language.listed(headings)), size


def rows(cells: Cells, language: Language) -> list[str]:
    lines = []
    for number, row in enumerate(cells, start=1):
        filled = [cell for cell in row if cell]
        shown = filled if len(filled) == 1 else [cell or language.say("blank") for cell in row]
        lines.append(
            sentence(
                language.say("row {number}: {cells}", number=number, cells=language.parted(shown))
            )
        )
    return lines
