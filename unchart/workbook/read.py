"""What an editor has made of each exported figure."""

import copy
import dataclasses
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
from unchart_pipeline.books.archive import Archive
from unchart_pipeline.editing.table import MAX_PANELS, amended_row
from unchart_pipeline.result import KINDS, Row

MAX_UNPACKED_BYTES = 4_000_000_000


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
    orders: dict[str, float | None] = field(default_factory=dict)
    """Its rows as they stand in the sheet, with any place that they were given."""

    @property
    def changed(self) -> bool:
        return self.cells != self.base or list(self.cells.rows) != list(self.base.rows)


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
            (layout.SERIES, ["figure", "number", "series"], _take_series),
            (layout.TITLES, ["figure", "panel", "title"], _take_titles),
        ):
            if name not in results.sheetnames:
                if name == layout.SERIES:  # it only saves typing, and 0.1.0 wrote none
                    continue
                raise RequestError(f"{path} has no sheet called {name}. Give it that name again.")
            for line in lines(formulas[name], results[name], needed):
                problems = review.problems
                try:
                    figure = _figure_of(line, review)
                    problems = figure.problems
                    take(line, figure)
                except CellError as error:
                    problems.append(str(error))
        for figure in review.figures.values():
            _arrange(figure)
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
    flags = dict.fromkeys((*layout.FLAGS, *layout.CHOICES), Cell.flag)
    for name, read in (readers | flags).items():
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
    texts |= {n: "yes" if line[n].flag() else None for n in ("stacked", "remove") if n in line}
    if "orientation" in line:
        way = texts["orientation"] = (line["orientation"].text() or "").lower() or None
        if way not in (None, *layout.ORIENTATIONS):
            raise line["orientation"].error(f"“{way}” is neither vertical nor horizontal.")
    own = figure.cells.titles[panel - 1]
    own.update({name: text for name, text in texts.items() if name in own})


def _take_series(line: Line, figure: Reviewed) -> None:
    """A row that has its own new series or unit keeps that."""
    number, exported = line["number"].whole_number() or 0, figure.exported.cells.rows
    firsts, rows = layout.series_of(exported), figure.cells.rows
    if not 1 <= number <= len(firsts) or f"series {number}" in figure.seen:
        raise line["number"].error("The figure has no such series, or it is there twice.")
    figure.seen.add(f"series {number}")
    _check_context(line, figure.exported)
    panel, first = firsts[number - 1]
    changes = _changes({name: line[name] for name in ("series", "unit") if name in line}, first)
    gone = "remove" in line and line["remove"].flag()
    for name, (own, row) in list(rows.items()):
        if (own, row.series) == (panel, first.series):
            kept = {n: new for n, new in changes.items() if getattr(row, n) == getattr(first, n)}
            rows[name] = own, dataclasses.replace(row, **kept)
            if gone:
                del rows[name]


def _arrange(figure: Reviewed) -> None:
    """A new line comes where it stands, unless the sheet has been sorted; then it comes last."""
    numbers = {name: n for n, name in enumerate(figure.exported.cells.rows, start=1)}
    standing = [numbers[name] for name in figure.orders if name in numbers]
    place = 0.0 if standing and standing == sorted(standing) else math.inf
    follows, places = place == 0, {name: (float(n), 0) for name, n in numbers.items()}
    for index, (name, given) in enumerate(figure.orders.items()):
        own = numbers.get(name, place) if given is None else given
        places[name] = own, index
        place = own if follows else place
    rows = figure.cells.rows
    order = sorted(rows, key=lambda name: places.get(name, (math.inf, 0)))
    figure.cells = replace(figure.cells, rows={name: rows[name] for name in order})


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
    figure.orders[name] = line["order"].number() if "order" in line else None
    absent = str(line["value"].value).strip().lower() == layout.NO_DATA
    if absent or ("remove" in line and line["remove"].flag()):
        rows.pop(name, None)
    elif number is None:
        rows[name] = _new_row(line)
    else:
        panel, row = figure.exported.cells.rows[name]
        changes = _changes(line, row)
        date = changes.get("date", row.date)  # as the sheet has it, whatever became of the label
        rows[name] = panel, dataclasses.replace(amended_row(row, changes), date=date)


def _new_row(line: Line) -> tuple[int, Row]:
    panel = (line["panel"].whole_number() if "panel" in line else None) or 1
    if not 1 <= panel <= MAX_PANELS:
        raise line["panel"].error(f"Panels count from 1 to {MAX_PANELS}.")
    return panel - 1, Row(**_changes(line, Row(value=math.nan)), basis="corrected")


def _changes(line: Line, row: Row) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for name in line.keys() & layout.TEXT_FIELDS:
        text = line[name].date() if name == "date" else line[name].text()
        if text != cell_text(getattr(row, name)):
            changes[name] = text and " ".join(text.split())
    for name in line.keys() & layout.NUMBER_FIELDS:
        new, old = line[name].number(), getattr(row, name)
        if name == "value" and new is None:
            raise line[name].error("A row needs a value. Where it has none, put no data.")
        # Spreadsheets keep 15 digits.
        if new != old and (new is None or old is None or not math.isclose(new, old, rel_tol=1e-14)):
            changes[name] = new
    return changes
