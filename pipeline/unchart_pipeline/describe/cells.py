"""Words for a picture of a table: its size and headings, then its cells row by row."""

from collections.abc import Sequence

from unchart_pipeline.describe.words import Wordings, counted, listed, sentence, sentences

Cells = Sequence[Sequence[str]]
UNCHECKED = "These cells were read from the picture by machine and have not been checked."


def summary(cells: Cells) -> list[Wordings]:
    """The headings are the first row that fills most columns, if it has no bare numbers."""
    size = f"it has {counted(len(cells), 'row')} and {counted(len(cells[0]), 'column')}"
    first = next((row for row in cells if 2 * sum(map(bool, row)) > len(row)), ())
    headings = [cell for cell in first if cell]
    if len(headings) < 2 or not all(any(map(str.isalpha, cell)) for cell in headings):
        return [sentences(size)]
    return [sentences(f"{size}, headed {listed(headings)}", size)]


def rows(cells: Cells) -> list[str]:
    lines = []
    for number, row in enumerate(cells, start=1):
        filled = [cell for cell in row if cell]
        shown = filled if len(filled) == 1 else [cell or "blank" for cell in row]
        lines.append(sentence(f"row {number}: {'; '.join(shown)}"))
    return [UNCHECKED, *lines]
