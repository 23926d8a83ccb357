"""Figures into a workbook. Every text is written as text, whatever it begins with."""

import uuid
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from PIL import Image
from sqlalchemy import Connection

from unchart.workbook import layout
from unchart.workbook.layout import Cells, Exported, cell_text, cells_of
from unchart.xlsx import new_workbook
from unchart_db import corrections
from unchart_db.errors import RequestError
from unchart_db.figures import Figure
from unchart_pipeline.editing.table import words_only
from unchart_pipeline.errors import UnreadableImageError
from unchart_pipeline.load import load_picture
from unchart_pipeline.result import KINDS

YES_NO = ("yes", "no")
THUMBNAIL = 300, 200  # pixels on the sheet; twice as many are kept, for zooming in
FIGURE_COLUMNS = {  # with their widths in pixels
    "figure": 70, "thumbnail": THUMBNAIL[0] + 12, "source": 130, "location": 110, "image": 110,
    "caption": 180, "kind": 70, "status": 100, "reasons": 200, "present alt text": 180,
    "alt text": 280, "long description": 420, "approved": 90, "decorative": 100,
    "replace book alt": 140, "words only": 100, "alt text if words only": 220, "confidence": 100,
    "book": 130, "page": 70, "image hash": 110,
}  # fmt: skip
VALUE_COLUMNS = {
    "figure": 70, "source": 130, "location": 110, "row": 60, "panel": 70, "series": 150,
    "group": 100, "label": 200, "x": 80, "date": 90, "value": 90, "unit": 100, "basis": 90,
    "remove": 85, "order": 75, **dict.fromkeys(layout.NUMBER_FIELDS[2:], 80),
}  # fmt: skip
SERIES_COLUMNS = {
    "figure": 70, "source": 130, "location": 110, "panel": 70, "number": 85, "series": 250,
    "unit": 150, "remove": 85,
}  # fmt: skip
TITLES = {name.replace("_", " "): name for name in layout.TITLE_FIELDS}
TITLE_COLUMNS = {
    "figure": 70, "source": 130, "location": 110, "panel": 70, **dict.fromkeys(TITLES, 300),
    "orientation": 110, "stacked": 85, "remove": 85,
}  # fmt: skip
YES_OR_NO = {name.replace("_", " "): name for name in (*layout.FLAGS, *layout.CHOICES)}
TEXT_INPUTS = {
    "kind", "alt text", "long description", "remove", "orientation", "stacked",
    *YES_OR_NO, *layout.TEXT_FIELDS, *TITLES,
}  # fmt: skip
HELP = (
    "Change the cells under the yellow headings, save as .xlsx, and run: unchart import FILE",
    "Sort and filter as you like. Only the cells that you change are taken back.",
    "approved: yes publishes the figure's values and the words shown here, so check the sheets "
    "Values and Titles first.",
    "words only: yes leaves the figure without values. Unless you write its alt text, it gets "
    "the one in the next column.",
    "decorative: yes leaves the image without alt text, on purpose.",
    "alt text, long description: they follow the values until you edit them. Empty a cell to "
    "go back to the generated words. Write alt text for photographs here too.",
    "present alt text: what the book has now. Unless it is a placeholder it stays, until you "
    "change the cell beside it or put yes under replace book alt.",
    "confidence: the chance that the reader got everything right. Sort by it to begin with the "
    "easy ones.",
    "Values: to add one, insert a line where it belongs, with its figure and no row number. To "
    "move one, change its order: 2.5 comes after 2. To take one out, put yes under remove, or "
    "no data for its value. Deleting a line changes nothing.",
    "Series: rename or remove a whole series, or change its unit.",
    "Titles: x title belongs to the horizontal axis. They head the table in the book. "
    "remove takes out the whole panel.",
)


class Sheet:
    """Rows written in order, under a heading that stays in view."""

    def __init__(self, book: Any, name: str, columns: dict[str, int]) -> None:
        self.sheet, self.columns, self.rows = book.add_worksheet(name), list(columns), 0
        wrapped = {"valign": "top", "text_wrap": name == layout.FIGURES}
        # The text format keeps what the editor types from becoming a formula or a date.
        text, plain = book.add_format({"num_format": "@", **wrapped}), book.add_format(wrapped)
        self._formats = [text if c in (*TEXT_INPUTS, *layout.CONTEXT) else plain for c in columns]
        for index, (column, width) in enumerate(columns.items()):
            editable = column in (*TEXT_INPUTS, *layout.NUMBER_FIELDS, "order")
            look = {"bold": True, "bg_color": "#FFF2B3" if editable else "#E4E4E4"}
            self.sheet.set_column_pixels(index, index, width, self._formats[index])
            self.sheet.write_string(0, index, column, book.add_format(look))
        self.sheet.freeze_panes(1, 2 if name == layout.FIGURES else 1)

    def add(self, cells: dict[str, object], height: int | None = None) -> None:
        self.rows += 1
        if height:
            self.sheet.set_row_pixels(self.rows, height)
        for index, column in enumerate(self.columns):
            value = cells.get(column)
            if isinstance(value, int | float):
                self.sheet.write_number(self.rows, index, value, self._formats[index])
            elif isinstance(value, str) and (text := cell_text(value)):
                self.sheet.write_string(self.rows, index, text, self._formats[index])

    def finish(self, choices: dict[str, Sequence[str]]) -> None:
        self.sheet.autofilter(0, 0, self.rows, len(self.columns) - 1)
        for column, options in choices.items():
            index, rule = self.columns.index(column), {"validate": "list", "source": list(options)}
            self.sheet.data_validation(1, index, max(self.rows, 1), index, rule)


def write_workbook(
    path: Path,
    connection: Connection,
    figures: Iterable[Figure],
    image_of: Callable[[str], bytes | None],
) -> None:
    """Rows and thumbnails wait in temporary files, so memory stays small."""
    with new_workbook(path) as (book, folder):
        overview = Sheet(book, layout.FIGURES, FIGURE_COLUMNS)
        values = Sheet(book, layout.VALUES, VALUE_COLUMNS)
        series = Sheet(book, layout.SERIES, SERIES_COLUMNS)
        titles = Sheet(book, layout.TITLES, TITLE_COLUMNS)
        book.add_worksheet(layout.HELP).write_column(0, 0, HELP)
        record = book.add_worksheet(layout.EXPORTED)
        record.hide()
        record.write_row(0, 0, [layout.FORMAT, f"#{uuid.uuid4().hex}"])
        for figure in figures:
            cells = cells_of(connection, figure)
            overview.add(_figure_row(connection, figure, cells), height=THUMBNAIL[1] + 12)
            if thumbnail := _thumbnail(figure, image_of, folder):
                overview.sheet.insert_image(overview.rows, 1, *thumbnail)
            _add_values(values, series, titles, figure, cells)
            source, location = cell_text(figure.source), cell_text(figure.location)
            exported = Exported(figure.key, source, location, cell_text(figure.image_name), cells)
            record.write_row(overview.rows, 0, [figure.id, *layout.packed(exported)])
        overview.finish({"kind": KINDS, **dict.fromkeys(YES_OR_NO, YES_NO)})
        values.finish({"remove": YES_NO})
        series.finish({"remove": YES_NO})
        titles.finish({"orientation": layout.ORIENTATIONS, "stacked": YES_NO, "remove": YES_NO})


def _figure_row(connection: Connection, figure: Figure, cells: Cells) -> dict[str, object]:
    reading, bare = figure.reading, None
    if reading and cells.rows:
        generated = corrections.generated(connection, figure, words_only(reading))
        bare = figure.review.decisions.alt_text or generated.alt_text
    return {
        "figure": figure.id,
        "source": figure.source,
        "location": figure.location,
        "image": figure.image_name,
        "caption": figure.caption,
        "kind": cells.kind,
        "status": figure.status,
        "reasons": "\n".join(reading.reasons) if reading and not cells.approved else figure.error,
        "present alt text": figure.present_alt_text,
        "alt text": cells.alt_text,
        "long description": cells.long_description,
        **{head: "yes" if getattr(cells, flag) else "no" for head, flag in YES_OR_NO.items()},
        "alt text if words only": bare,
        "book": figure.book,
        "page": figure.page,
        "image hash": figure.image_hash,
        "confidence": reading and reading.confidence,
    }


def _add_values(sheet: Sheet, series: Sheet, titles: Sheet, figure: Figure, cells: Cells) -> None:
    if sheet.rows + len(cells.rows) > layout.MAX_VALUES:
        raise RequestError(
            f"A workbook holds at most {layout.MAX_VALUES:,} values. Choose a job, or --book."
        )
    where = {"figure": figure.id, "source": figure.source, "location": figure.location}
    for number, (panel, row) in enumerate(cells.rows.values(), start=1):
        sheet.add(vars(row) | where | {"row": number, "order": number, "panel": panel + 1})
    for number, (panel, row) in enumerate(layout.series_of(cells.rows), start=1):
        series.add(vars(row) | where | {"number": number, "panel": panel + 1})
    for panel, texts in enumerate(cells.titles, start=1):
        headed = {name.replace("_", " "): text for name, text in texts.items()}
        titles.add({**where, "panel": panel, **headed})


def _thumbnail(
    figure: Figure, image_of: Callable[[str], bytes | None], folder: Path
) -> tuple[str, dict[str, object]] | None:
    """An image that failed is not decoded again: it may be one that crashes its decoder."""
    if not figure.image_hash or figure.status == "failed":
        return None
    path = folder / f"{figure.image_hash}.jpg"
    if not path.exists():
        try:
            image = Image.fromarray(load_picture(image_of(figure.image_hash) or b""))
        except UnreadableImageError:
            return None
        image.thumbnail((2 * THUMBNAIL[0], 2 * THUMBNAIL[1]))
        image.save(path, quality=80)
    with Image.open(path) as saved:
        scale = min(THUMBNAIL[0] / saved.width, THUMBNAIL[1] / saved.height, 1)
    return str(path), {
        "x_scale": scale,
        "y_scale": scale,
        "x_offset": 6,
        "y_offset": 6,
        "object_position": 1,  # inside its cell and tied to it, so that it is sorted with its row
        "description": cell_text(figure.alt_text) or f"Figure {figure.id}",
    }
