"""The workbook's sheets and columns, and the hidden record of what was exported."""

import base64
import re
import zlib
from collections.abc import Sequence

import msgspec
from sqlalchemy import Connection

from unchart_db import corrections
from unchart_db.decisions import NO_WORDS
from unchart_db.figures import Figure
from unchart_pipeline.books.epub.markup import NOT_XML
from unchart_pipeline.result import Kind, Reading, Row

FIGURES, VALUES, SERIES, TITLES = "Figures", "Values", "Series", "Titles"
HELP, EXPORTED = "Help", "Exported"
FORMAT = "unchart review 1"
MAX_FIGURES = 50_000
MAX_VALUES = 1_000_000  # a sheet has 1,048,576 rows
MAX_CELL = 32_000  # characters; a cell holds 32,767
MAX_RECORD_BYTES = 50_000_000

CONTEXT = ("source", "location", "image", "caption", "status", "reasons", "present alt text")
WORDS, FLAGS = ("alt_text", "long_description"), ("approved", "decorative")
CHOICES = ("words_only", "replace_book_alt")
NO_DATA = "no data"
ORIENTATIONS = ("vertical", "horizontal")
TITLE_FIELDS = ("title", "x_title", "y_title")
TEXT_FIELDS = ("series", "group", "label", "date", "unit")
NUMBER_FIELDS = ("x", "value", "min", "q1", "median", "q3", "max", "size", "low", "high")

Rows = dict[str, tuple[int, Row]]
"""A figure's rows with their panels, by a name such as `row 3`, in order."""


class Cells(msgspec.Struct, frozen=True):
    """All that an editor can change of one figure."""

    kind: Kind | None
    alt_text: str | None
    long_description: str | None
    approved: bool
    decorative: bool
    rows: Rows
    titles: list[dict[str, str | None]]
    """For each panel, by field. `stacked` and `remove` are `yes` or None."""
    words_only: bool = False
    replace_book_alt: bool = False
    units_complete: bool = False
    """False in workbooks of 0.1.0, whose units lack what the titles say of them."""


class Exported(msgspec.Struct, frozen=True):
    key: str | None
    source: str | None
    location: str | None
    image: str | None
    cells: Cells


def cells_of(connection: Connection, figure: Figure) -> Cells:
    """The words are those that approval will publish."""
    decided = figure.review.decisions
    words = NO_WORDS if decided.decorative else corrections.once_approved(connection, figure)
    return Cells(
        figure.reading.kind if figure.reading else None,
        cell_text(words.alt_text),
        cell_text(words.long_description),
        decided.approved,
        decided.decorative,
        rows_of(figure.reading),
        titles_of(figure.reading),
        words_only=bool(figure.reading and figure.reading.words_only),
        replace_book_alt=figure.has_alternative
        and decided.replaced_alt_text == figure.present_alt_text,
        units_complete=True,
    )


def rows_of(reading: Reading | None) -> Rows:
    charts = reading.charts if reading else ()
    rows = [(panel, row) for panel, chart in enumerate(charts) for row in chart.rows]
    return {f"row {number}": row for number, row in enumerate(rows, start=1)}


def titles_of(reading: Reading | None) -> list[dict[str, str | None]]:
    charts = reading.charts if reading else ()
    return [
        {name: cell_text(getattr(chart, name)) for name in (*TITLE_FIELDS, "orientation")}
        | {"stacked": "yes" if chart.stacked else None, "remove": None}
        for chart in charts
    ]


def series_of(rows: Rows) -> list[tuple[int, Row]]:
    """The first row of each series, with its panel."""
    firsts: dict[object, tuple[int, Row]] = {}
    for panel, row in rows.values():
        firsts.setdefault((panel, row.series), (panel, row))
    return list(firsts.values())


def cell_text(text: str | None) -> str | None:
    """In the one form that survives every spreadsheet program, so that equal texts compare so."""
    lines = re.split(r"\r\n?|\n", NOT_XML.sub("", text or "")[:MAX_CELL])
    return "\n".join(" ".join(line.split()) for line in lines).strip() or None


def packed(exported: Exported) -> list[str]:
    """As cells of letters and digits, which no program tidies or takes for a number."""
    text = base64.b64encode(zlib.compress(msgspec.json.encode(exported))).decode()
    return [f"#{text[start : start + MAX_CELL]}" for start in range(0, len(text), MAX_CELL)]


def unpacked(cells: Sequence[str]) -> Exported:
    """Raises ValueError or zlib.error where the cells were changed."""
    data = base64.b64decode("".join(cell[1:] for cell in cells))
    return msgspec.json.decode(
        zlib.decompressobj().decompress(data, MAX_RECORD_BYTES), type=Exported
    )
