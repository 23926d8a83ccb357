"""Changing a figure. Each change names the version that it was made on, and returns the next."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request

from unchart.web import bodies
from unchart.web.backend import Backend, Id, TheBackend, TheFigure
from unchart.web.detail import FigureDetail, detail
from unchart.web.guard import credentials
from unchart_db import corrections
from unchart_db.corrections import Edit
from unchart_db.errors import ConflictError, NotFoundError, RequestError
from unchart_db.figures import Figure
from unchart_pipeline.amend import WITHOUT_NUMBERS, amended_row, with_kind, with_rows, with_title
from unchart_pipeline.editing import fixes
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Reading, Row

MAX_AUTHOR = 100
AUTHOR = "For the history. The default is the name given with the secret, else `anonymous`."

router = APIRouter(
    prefix="/figures/{figure_id}",
    tags=["Corrections"],
    responses={409: {"description": "The figure has changed since that version."}},
)


@dataclass(frozen=True)
class Editor:
    backend: Backend
    figure: Figure
    author: str

    @property
    def reading(self) -> Reading:
        if self.figure.reading is None:
            raise RequestError("This image could not be read, so only its words can be changed.")
        return self.figure.reading

    def apply(self, edit: Edit) -> FigureDetail:
        at = self.figure.id, self.figure.version
        return self.shown(self.backend.database.write(corrections.correct, *at, edit, self.author))

    def shown(self, figure: Figure) -> FigureDetail:
        return self.backend.database.read(detail, figure)

    def measure(self, fix: fixes.Fix) -> FigureDetail:
        if self.reading.kind == "other" and not isinstance(fix, fixes.SetKind):
            raise RequestError("This figure is no chart. Give it a kind first.")
        reading, record = self.backend.measure(self.figure, self.reading, fix)
        return self.apply(Edit(reading=reading, detection=record))

    def change_rows(self, panel: int, change: Callable[[list[Row]], object]) -> FigureDetail:
        if self.reading.kind in ("other", *WITHOUT_NUMBERS):
            raise RequestError(f"A figure of the kind {self.reading.kind} has no table of values.")
        panels = [list(chart.rows) for chart in self.reading.charts] or [[]]
        try:
            change(panels[panel])
        except IndexError:
            raise NotFoundError("The figure has no such panel or row.") from None
        return self.apply(Edit(reading=with_rows(self.reading, panels)))


def _editor(
    backend: TheBackend,
    figure: TheFigure,
    request: Request,
    version: Annotated[str, Query(description="The figure's, as it was last seen.")],
    author: Annotated[str, Query(max_length=MAX_AUTHOR, description=AUTHOR)] = "",
) -> Editor:
    if version != figure.version:
        raise ConflictError(corrections.CHANGED)
    name = bodies.one_line(author or credentials(request.headers)[0][:MAX_AUTHOR])
    return Editor(backend, figure, name or "anonymous")


Editing = Annotated[Editor, Depends(_editor)]


@router.patch("")
def decide(editor: Editing, body: bodies.Decision) -> FigureDetail:
    """Write the alt text or long description, mark the figure decorative, or approve it."""
    return editor.apply(Edit(**body.given()))


@router.post("/undo")
def undo(editor: Editing) -> FigureDetail:
    """Take back the latest correction that still stands."""
    at = editor.figure.id, editor.figure.version
    return editor.shown(editor.backend.database.write(corrections.undo, *at, editor.author))


@router.put("/kind")
def set_kind(editor: Editing, body: bodies.KindChange) -> FigureDetail:
    """Change the kind, and measure the figure again as that."""
    if body.kind in ("other", editor.reading.kind):
        return editor.apply(Edit(reading=with_kind(editor.reading, body.kind)))
    return editor.measure(fixes.SetKind(body.kind))


@router.patch("/panels/{panel}")
def change_titles(editor: Editing, panel: Id, body: bodies.Titles) -> FigureDetail:
    """Change a panel's title or those of its axes. Panels, rows and texts count from 0."""
    reading = editor.reading
    if panel >= len(reading.charts):
        raise NotFoundError(f"The figure has no panel {panel}.")
    for name, text in body.given().items():
        reading = with_title(reading, panel, name, text)
    return editor.apply(Edit(reading=reading))


@router.post("/panels/{panel}/rows")
def add_row(editor: Editing, panel: Id, body: bodies.NewRow) -> FigureDetail:
    """Add a row at the end. Unless it has a unit of its own, it takes that of its series."""

    def add(rows: list[Row]) -> None:
        fellows = [row for row in rows if row.series == body.series] or rows
        median = body.value if editor.reading.kind == "box" else None
        known: dict[str, Any] = {"unit": fellows[-1].unit if fellows else None, "median": median}
        rows.append(Row(**known | body.given(), basis="corrected"))

    return editor.change_rows(panel, add)


@router.patch("/panels/{panel}/rows/{row}")
def change_row(editor: Editing, panel: Id, row: Id, body: bodies.RowChange) -> FigureDetail:
    """Change some fields of a row."""

    def change(rows: list[Row]) -> None:
        rows[row] = amended_row(rows[row], body.given())

    return editor.change_rows(panel, change)


@router.delete("/panels/{panel}/rows/{row}")
def delete_row(editor: Editing, panel: Id, row: Id) -> FigureDetail:
    """Delete a row."""
    return editor.change_rows(panel, lambda rows: rows.pop(row))


@router.post("/texts")
def add_text(editor: Editing, body: bodies.NewText) -> FigureDetail:
    """Add a text that was missed, and measure the chart again."""
    return editor.measure(fixes.AddText(body.text, body.role, Box(*body.box)))


@router.patch("/texts/{text}")
def change_text(editor: Editing, text: Id, body: bodies.TextChange) -> FigureDetail:
    """Correct a text of the layout or its role, and measure the chart again."""
    return editor.measure(fixes.ChangeText(text, body.text, body.role))


@router.delete("/texts/{text}")
def delete_text(editor: Editing, text: Id) -> FigureDetail:
    """Delete a text that is none, and measure the chart again."""
    return editor.measure(fixes.RemoveText(text))


@router.put("/axes/{axis}")
def set_axis(
    editor: Editing, axis: Literal["horizontal", "vertical"], body: bodies.AxisScale
) -> FigureDetail:
    """Set an axis's scale by two points, and measure the chart again."""
    first, second = (fixes.AxisPoint(**point.given()) for point in body.points)
    return editor.measure(fixes.SetAxis(int(axis == "vertical"), first, second, body.logarithmic))
