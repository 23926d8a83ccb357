"""Changing a figure's table: by ids, by indexes, or through the marks on its picture."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from fastapi import Query

from unchart.web import bodies
from unchart.web.backend import Id
from unchart.web.detail import FigureDetail
from unchart.web.editor import Editing, Editor, changing_router
from unchart_db.errors import NotFoundError, RequestError
from unchart_pipeline.editing import marks
from unchart_pipeline.editing.fixes import Sample
from unchart_pipeline.editing.gauge import remeasure
from unchart_pipeline.editing.table import WITHOUT_ROWS, Panel, Table, amended_row, new_id
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart

T = TypeVar("T")

MISSING = "The figure has no such panel or row."
WHERE = "The index that the row is to have. The default is the end."

router = changing_router()


@router.patch("/table")
def change_table(editor: Editing, body: bodies.TablePatch) -> FigureDetail:
    """Change, add, delete and reorder any panels and rows in one step, by their ids."""

    def change(table: Table) -> None:
        for name, patch in body.panels.items():
            if patch is None:
                table.pop(name, None)
                continue
            if name not in table and "kind" in patch.model_fields_set:
                table[name] = Panel(Chart(kind=patch.kind))
            panel, fields = _named(table, name), patch.given()
            for row, changes in patch.rows.items():
                if row not in panel.rows and any(row in other.rows for other in table.values()):
                    raise RequestError(f"The row {row} belongs to another panel.")
                _change_row(panel, row, changes.given() if changes else None)
            panel.arrange(patch.order)
            _change_panel(editor, panel, {k: fields[k] for k in fields.keys() - {"rows", "order"}})

    headings = {name: text for name, text in body.given().items() if name != "panels"}
    return editor.change_table(change, **headings)


@router.patch("/panels/{panel}")
def change_titles(editor: Editing, panel: Id, body: bodies.PanelChange) -> FigureDetail:
    """Change a panel's titles, or how it is drawn. Panels, rows and texts count from 0."""
    return editor.change_table(lambda t: _change_panel(editor, _nth(t, panel)[1], body.given()))


@router.post("/panels/{panel}/rows")
def add_row(
    editor: Editing,
    panel: Id,
    body: bodies.NewRow,
    index: Annotated[int | None, Query(ge=0, description=WHERE)] = None,
) -> FigureDetail:
    """Add a row. Unless it has a unit of its own, it takes that of its series."""

    def add(table: Table) -> None:
        own, name = _nth(table, panel)[1], new_id()
        order = list(own.rows)
        _change_row(own, name, body.given())
        own.arrange([*order[:index], name, *order[len(order) if index is None else index :]])

    return editor.change_table(add)


@router.patch("/panels/{panel}/rows/{row}")
def change_row(editor: Editing, panel: Id, row: Id, body: bodies.RowChange) -> FigureDetail:
    """Change some fields of a row."""
    return editor.change_table(lambda t: _change_row(*_nth_row(t, panel, row), body.given()))


@router.delete("/panels/{panel}/rows/{row}")
def delete_row(editor: Editing, panel: Id, row: Id) -> FigureDetail:
    """Delete a row."""
    return editor.change_table(lambda table: _change_row(*_nth_row(table, panel, row), None))


@router.post("/marks")
def add_mark(editor: Editing, body: bodies.NewMark) -> FigureDetail:
    """Add a point, or a bar that ends at a place in the image, and measure it."""
    layout, series = editor.backend.layout(editor.figure), body.series or None
    return editor.change_table(
        lambda table: marks.add_mark(layout, _named(table, body.panel), series, body.point)
    )


@router.put("/marks/{row_id}")
def move_mark(editor: Editing, row_id: str, body: bodies.MarkMove) -> FigureDetail:
    """Move a row's point, or the end of its bar, and measure it."""

    def move(table: Table) -> None:
        panel = _named({name: panel for panel in table.values() for name in panel.rows}, row_id)
        layout = editor.backend.layout(editor.figure)
        marks.move_mark(layout, panel, row_id, body.point, body.start.point if body.start else None)

    return editor.change_table(move)


@router.post("/series")
def find_series(editor: Editing, body: bodies.Search) -> FigureDetail:
    """Find a series again by the look of the line, point or bar at a place in the image."""

    def find(table: Table) -> None:
        panel = _named(table, body.panel)
        sample = Sample(body.point, body.region and Box(*body.region))
        traced, series = editor.backend.trace(editor.figure, panel, sample), body.series or None
        if "series" not in body.model_fields_set:
            series = marks.series_of(panel, traced, sample.region)
        marks.put_series(editor.backend.layout(editor.figure), panel, series, sample, traced)

    return editor.change_table(find)


@router.put("/series/axis")
def choose_axis(editor: Editing, body: bodies.AxisChoice) -> FigureDetail:
    """Measure a series on the left or the right of two vertical axes."""
    layout, second = editor.backend.layout(editor.figure), body.side == "right"
    return editor.change_table(
        lambda t: marks.measure_on(layout, _named(t, body.panel), body.series, second=second)
    )


def _change_row(panel: Panel, name: str, changes: Mapping[str, Any] | None) -> None:
    if changes is None:
        panel.rows.pop(name, None)
    elif name in panel.rows:
        panel.rows[name] = amended_row(panel.rows[name], changes)
    elif "value" in changes:
        panel.rows[name] = panel.new_row(changes)
    else:
        raise NotFoundError(MISSING)


def _change_panel(editor: Editor, panel: Panel, changes: Mapping[str, Any]) -> None:
    """An area's value is its own height if it is stacked, and else that of its edge."""
    if changes.get("kind") in WITHOUT_ROWS:
        raise RequestError(f"A panel cannot be of the kind {changes['kind']}.")
    was = panel.chart
    panel.change(changes)
    if was.kind == "area" and was.stacked != panel.chart.stacked:
        measured = [name for name, row in panel.rows.items() if row.basis == "measured"]
        remeasure(editor.backend.layout(editor.figure), panel, measured)


def _named(things: Mapping[str, T], name: str) -> T:
    if name not in things:
        raise NotFoundError(MISSING)
    return things[name]


def _nth(things: Mapping[str, T], index: int) -> tuple[str, T]:
    if index >= len(things):
        raise NotFoundError(MISSING)
    return list(things.items())[index]


def _nth_row(table: Table, panel: int, row: int) -> tuple[Panel, str]:
    own = _nth(table, panel)[1]
    return own, _nth(own.rows, row)[0]
