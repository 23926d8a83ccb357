"""What an editor has made of each exported figure."""

import copy
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import openpyxl
from msgspec.structs import replace

from unchart.workbook import layout
from unchart.workbook.layout import Cells, Exported, cell_text
from unchart.workbook.sheets import Cell, CellError, Line, lines
from unchart_db.errors import RequestError, UnavailableError
from unchart_pipeline.amend import amended_row
from unchart_pipeline.books.archive import Archive
from unchart_pipeline.result import KINDS, Row

MAX_UNPACKED_BYTES = 4_000_000_000
MAX_PANELS = 100


@dataclass
class Reviewed:
    exported: Exported
    base: Cells
    """As exported or, where this file was imported before, as taken then."""
    cells: Cells
    """As they are now. What is missing or cannot be understood is as in the base."""
    problems: list[str] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)
    """Its lines so far."""
    added: int = 0


@dataclass
class Review:
    id: str
    figures: dict[int, Reviewed]
    problems: list[str] = field(default_factory=list)
    """With lines that belong to no figure."""


def read_workbook(path: Path, last_taken: Callable[[str], dict[int, Cells]]) -> Review:
    """`last_taken` gives, for the workbook's id, the cells that earlier imports took from it.

    Raises RequestError where the file as a whole cannot be used.
    """
    with _opened(path) as (formulas, results):
        workbook_id, exported = _exported(results, path)
        review, taken = Review(workbook_id, {}), last_taken(workbook_id)
        for number, was in exported.items():
            base = taken.get(number, was.cells)
            review.figures[number] = Reviewed(was, base, copy.deepcopy(base))
        for name, needed, take in (
            (layout.FIGURES, ["figure", *layout.WORDS, *layout.FLAGS], _take_figure),
            (layout.VALUES, ["figure", "row", "label", "value"], _take_value),
            (layout.TITLES, ["figure", "panel", "title"], _take_titles),
        ):
            if name not in results.sheetnames:
                raise RequestError(f"{path} has no sheet called {name}. Give it that name again.")
            for line in lines(formulas[name], results[name], needed):
                problems = review.problems
                try:
                    figure = _figure_of(line, review)
                    problems = figure.problems
                    take(line, figure)
                except CellError as error:
                    problems.append(str(error))
        return review


@contextmanager
def _opened(path: Path) -> Iterator[list[Any]]:
    with ExitStack() as stack:
        files = [stack.enter_context(path.open("rb")) for _ in range(2)]
        if files[0].read(2) != b"PK":
            raise RequestError(
                f"{path} is no .xlsx workbook. Save the exported one as .xlsx, with no password."
            )
        try:
            if sum(e.file_size for e in Archive(files[0]).entries.values()) > MAX_UNPACKED_BYTES:
                raise RequestError(f"{path} unpacks to more than {MAX_UNPACKED_BYTES // 10**9} GB.")
            yield [
                stack.enter_context(
                    closing(openpyxl.load_workbook(f, read_only=True, data_only=only))
                )
                for f, only in zip(files, (False, True), strict=True)
            ]
        except (RequestError, UnavailableError):
            raise
        except CellError as error:
            raise RequestError(f"{path}: {error}") from error
        except Exception as error:  # each part of a workbook has its own ways to be damaged
            raise RequestError(f"{path} is damaged or no .xlsx workbook: {error}") from error


def _exported(book: Any, path: Path) -> tuple[str, dict[int, Exported]]:
    rows: Iterator[list[Any]] = iter([])
    if layout.EXPORTED in book.sheetnames:
        book[layout.EXPORTED].reset_dimensions()
        rows = ([cell for cell in row if cell] for row in book[layout.EXPORTED].values)
    first = next(filter(None, rows), [])
    if first[:1] != [layout.FORMAT]:
        raise RequestError(
            f"{path} lacks the hidden sheet {layout.EXPORTED}, by which changes are known. "
            "Edit the workbook that `unchart export` wrote, and do not copy its sheets to another."
        )
    return first[1], {int(number): layout.unpacked(rest) for number, *rest in filter(None, rows)}


def _figure_of(line: Line, review: Review) -> Reviewed:
    cell = line["figure"]
    figure = review.figures.get(cell.whole_number() or 0)
    if figure is None:
        raise cell.error("This is not the number of an exported figure, so the line is left out.")
    return figure


def _take_figure(line: Line, figure: Reviewed) -> None:
    was = figure.exported
    if "figure" in figure.seen:
        figure.cells = replace(figure.base, rows=figure.cells.rows)
        raise line["figure"].error("The figure has two lines, so both are left out.")
    figure.seen.add("figure")
    _check_context(line, was)
    readers = dict.fromkeys(layout.WORDS, Cell.text) | {"kind": _kind}
    changes: dict[str, object] = {}
    for name, read in (readers | dict.fromkeys(layout.FLAGS, Cell.flag)).items():
        try:
            if name in line:
                changes[name] = read(line[name])
        except CellError as error:
            figure.problems.append(str(error))
    changes["kind"] = changes.get("kind") or figure.base.kind
    figure.cells = replace(figure.cells, **changes)


def _check_context(line: Line, was: Exported) -> None:
    for name in ("source", "location", "image"):
        if name in line and line[name].text() not in (getattr(was, name), None):
            raise line[name].error(
                f"This is not the {name} of that figure, so the line is left out. "
                "Were only some of the columns sorted?"
            )


def _kind(cell: Cell) -> str | None:
    kind = (cell.text() or "").lower()
    if kind and kind not in KINDS:
        raise cell.error(f"“{kind}” is none of {', '.join(KINDS)}.")
    return kind or None


def _take_titles(line: Line, figure: Reviewed) -> None:
    panel = line["panel"].whole_number() or 0
    if not 1 <= panel <= len(figure.cells.titles) or f"panel {panel}" in figure.seen:
        raise line["panel"].error("The figure has no such panel, or it is there twice.")
    figure.seen.add(f"panel {panel}")
    _check_context(line, figure.exported)
    texts = {name: line[name].text() for name in layout.TITLE_FIELDS if name in line}
    figure.cells.titles[panel - 1].update(texts)


def _take_value(line: Line, figure: Reviewed) -> None:
    rows, number = figure.cells.rows, line["row"].whole_number()
    figure.added += number is None
    name = f"new row {figure.added}" if number is None else f"row {number}"
    if number is not None and name not in figure.exported.cells.rows:
        raise line["row"].error("The figure has no such row. Leave this empty for a new one.")
    if name in figure.seen:
        rows.update({name: figure.base.rows[name]} if name in figure.base.rows else {})
        raise line["row"].error("This row is there twice. Leave its number out of a new one.")
    figure.seen.add(name)
    if number is not None:
        _check_context(line, figure.exported)
    if "remove" in line and line["remove"].flag():
        rows.pop(name, None)
    elif number is None:
        rows[name] = _new_row(line, figure)
    else:
        panel, row = figure.exported.cells.rows[name]
        rows[name] = panel, amended_row(row, _changes(line, row))


def _new_row(line: Line, figure: Reviewed) -> tuple[int, Row]:
    """It has its panel's unit unless it is given one."""
    panel = (line["panel"].whole_number() if "panel" in line else None) or 1
    if not 1 <= panel <= MAX_PANELS:
        raise line["panel"].error(f"Panels count from 1 to {MAX_PANELS}.")
    fields = _changes(line, Row(value=math.nan))
    units = {row.unit for other, row in figure.cells.rows.values() if other == panel - 1}
    if len(units) == 1:
        fields.setdefault("unit", units.pop())
    return panel - 1, Row(**fields, basis="corrected")


def _changes(line: Line, row: Row) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for name in line.keys() & layout.TEXT_FIELDS:
        text = line[name].date() if name == "date" else line[name].text()
        if text != cell_text(getattr(row, name)):
            changes[name] = text and " ".join(text.split())
    for name in line.keys() & layout.NUMBER_FIELDS:
        new, old = line[name].number(), getattr(row, name)
        if name == "value" and new is None:
            raise line[name].error("A row needs a value. To take it out, put yes under remove.")
        # Spreadsheets keep 15 digits.
        if new != old and (new is None or old is None or not math.isclose(new, old, rel_tol=1e-14)):
            changes[name] = new
    return changes
