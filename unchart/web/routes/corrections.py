"""Changing a figure. Each change names the version that it was made on, and returns the next."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import Query

from unchart.web import bodies
from unchart.web.backend import MAX_ID, Id
from unchart.web.detail import FigureDetail
from unchart.web.editor import Editing, changing_router
from unchart_db import undoing
from unchart_db.corrections import Edit
from unchart_pipeline.editing import fixes
from unchart_pipeline.editing.table import with_kind
from unchart_pipeline.geometry import Box

Side = Literal["horizontal", "vertical"]
WHICH = "Its id in the history. The default is the latest that still stands."
NEAR = "With `y`, a place in the plot. The default is every plot."

router = changing_router()


@router.patch("")
def decide(editor: Editing, body: bodies.Decision) -> FigureDetail:
    """Write the alt text or long description, mark the figure decorative, or approve it."""
    return editor.apply(Edit(**body.given()))


@router.post("/undo")
def undo(
    editor: Editing,
    correction: Annotated[int | None, Query(ge=1, le=MAX_ID, description=WHICH)] = None,
) -> FigureDetail:
    """Take back one correction, and leave what others changed since. Undo an undoing to redo."""
    at, write = (editor.figure.id, editor.figure.version), editor.backend.database.write
    return editor.shown(write(undoing.undo, *at, editor.author, correction))


@router.put("/words-only")
def set_words_only(editor: Editing, body: bodies.WordsOnly) -> FigureDetail:
    """Set the table aside, so that approval publishes words and no rows; or bring it back."""
    read = editor.backend.database.read
    return editor.apply(read(undoing.for_words_only, editor.figure, body.words_only))


@router.put("/kind")
def set_kind(editor: Editing, body: bodies.KindChange) -> FigureDetail:
    """Change the kind: to the table that the figure last had as that, else to a new measuring."""
    summary = f"changed the kind to {body.kind}"
    if body.kind in ("other", editor.reading.kind):
        return editor.apply(Edit(reading=with_kind(editor.reading, body.kind)))
    if earlier := editor.backend.database.read(undoing.for_kind, editor.figure, body.kind):
        return editor.apply(replace(earlier, summary=summary))
    return editor.measure(fixes.SetKind(body.kind), summary)


@router.post("/texts")
def add_text(editor: Editing, body: bodies.NewText) -> FigureDetail:
    """Add a text that was missed, and measure the chart again."""
    fix = fixes.AddText(body.text, body.role, Box(*body.box))
    return editor.measure(fix, f"added the text “{body.text}”")


@router.patch("/texts/{text}")
def change_text(editor: Editing, text: Id, body: bodies.TextChange) -> FigureDetail:
    """Correct a text of the layout or its role, and measure the chart again."""
    summary = f"corrected a text to “{body.text}”" if body.text else "changed a text's role"
    return editor.measure(fixes.ChangeText(text, body.text, body.role), summary)


@router.delete("/texts/{text}")
def delete_text(editor: Editing, text: Id) -> FigureDetail:
    """Delete a text that is none, and measure the chart again."""
    return editor.measure(fixes.RemoveText(text), "deleted a text")


@router.put("/axes/{axis}")
def set_axis(editor: Editing, axis: Side, body: bodies.AxisScale) -> FigureDetail:
    """Set an axis's scale by two points, and measure the chart again."""
    first, second = (fixes.AxisPoint(**point.given()) for point in body.points)
    fix = fixes.SetAxis(int(axis == "vertical"), first, second, body.logarithmic)
    return editor.measure(fix, f"set the {axis} scale")


@router.delete("/axes/{axis}")
def clear_axis(
    editor: Editing,
    axis: Side,
    x: Annotated[float | None, Query(description=NEAR)] = None,
    y: float | None = None,
) -> FigureDetail:
    """Remove a scale that was set by hand, and measure the chart again by its own labels."""
    fix = fixes.ClearAxis(int(axis == "vertical"), None if x is None or y is None else (x, y))
    return editor.measure(fix, f"removed the {axis} scale")
