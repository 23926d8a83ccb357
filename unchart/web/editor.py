"""What every route that changes a figure works with."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request

from unchart.web import bodies
from unchart.web.backend import Backend, TheBackend, TheFigure
from unchart.web.detail import FigureDetail, detail
from unchart.web.guard import credentials
from unchart_db import corrections
from unchart_db.corrections import Edit
from unchart_db.errors import ConflictError, RequestError
from unchart_db.figures import Figure
from unchart_pipeline.editing.checks import vetted
from unchart_pipeline.editing.fixes import Fix, SetKind
from unchart_pipeline.editing.table import WITHOUT_ROWS, Table, table_of, with_table
from unchart_pipeline.result import Reading

MAX_AUTHOR = 100
AUTHOR = "For the history. The default is the name given with the secret, else `anonymous`."
SET_ASIDE = "This figure is to have words only. Bring its table back first."


def changing_router() -> APIRouter:
    return APIRouter(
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

    def measure(self, fix: Fix, summary: str | None = None) -> FigureDetail:
        if self.reading.kind == "other" and not isinstance(fix, SetKind):
            raise RequestError("This figure is no chart. Give it a kind first.")
        if self.reading.words_only:
            raise RequestError(SET_ASIDE)
        reading, record = self.backend.measure(self.figure, self.reading, fix)
        return self.apply(Edit(reading=reading, detection=record, summary=summary))

    def change_table(self, change: Callable[[Table], object], **headings: Any) -> FigureDetail:
        reading = self.reading
        if reading.kind in WITHOUT_ROWS:
            raise RequestError(f"A figure of the kind {reading.kind} has no table of values.")
        if reading.words_only:
            raise RequestError(SET_ASIDE)
        change(table := table_of(reading))
        titled = replace(reading, **headings)
        if titled == reading and _contents(table) == _contents(table_of(reading)):
            return self.shown(self.figure)
        return self.apply(Edit(reading=vetted(reading, with_table(titled, table))))


def _contents(table: Table) -> list[object]:
    return [(name, panel.whole) for name, panel in table.items()]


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
