"""A figure as the API shows it."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal

from sqlalchemy import Connection

from unchart_db import corrections, undoing
from unchart_db.corrections import Entry
from unchart_db.figures import Figure
from unchart_pipeline.editing.table import Panel, table_of
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart, Kind, Row, Status


@dataclass(frozen=True)
class Reason:
    text: str
    spot: Box | None


@dataclass(frozen=True)
class Wording:
    """`text` is what SQL and books get now, which has values only once they are trusted."""

    text: str | None
    once_approved: str | None
    by_hand: bool


@dataclass(frozen=True, kw_only=True)
class RowDetail(Row):
    id: str
    """Stays the same through every edit, as an index does not."""


@dataclass(frozen=True, kw_only=True)
class PanelDetail(Chart):
    id: str
    rows: tuple[RowDetail, ...] = ()


@dataclass(frozen=True, kw_only=True)
class FigureDetail:
    """Send `version` with the next change. Boxes are left, top, right, bottom, in pixels."""

    id: int
    job_id: int
    version: str
    correction: int
    """The id of its latest own correction, or 0."""
    source: str
    location: str | None
    image_name: str | None
    image_hash: str | None
    caption: str | None
    present_alt_text: str | None
    book_alt: Literal["kept", "replaced"] | None
    """What `describe` does with the book's own alt text. Null where that is none to speak of."""
    kind: Kind | None
    title: str | None
    subtitle: str | None
    status: Status
    confidence: float | None
    words_only: bool
    written_in: str
    """The language of the generated words."""
    error: str | None
    reasons: list[Reason]
    approved: bool
    decorative: bool
    alt_text: Wording
    long_description: Wording
    charts: list[PanelDetail]
    history: list[Entry]
    can_undo: bool


def detail(connection: Connection, figure: Figure) -> FigureDetail:
    reading, decided = figure.reading, figure.review.decisions
    checked = corrections.once_approved(connection, figure)

    def wording(name: str) -> Wording:
        now, own = getattr(figure, name), getattr(decided, name)
        return Wording(now, getattr(checked, name), by_hand=bool(own))

    history = corrections.history(connection, figure) if figure.key else []
    replaced = decided.replaced_alt_text == figure.present_alt_text
    panels = [_panel(*each) for each in table_of(reading).items()] if reading else []
    reasons = zip_longest(reading.reasons, reading.spots) if reading else ()
    same = "id", "job_id", "version", "source", "location", "image_name", "image_hash", "caption"
    return FigureDetail(
        **{name: getattr(figure, name) for name in (*same, "present_alt_text", "status", "error")},
        kind=reading.kind if reading else None,
        title=reading.title if reading else None,
        subtitle=reading.subtitle if reading else None,
        reasons=[Reason(text, spot) for text, spot in reasons if text],
        approved=decided.approved,
        decorative=decided.decorative,
        alt_text=wording("alt_text"),
        long_description=wording("long_description"),
        written_in=figure.written_in,
        correction=figure.review.correction_id,
        book_alt=("replaced" if replaced else "kept") if figure.has_alternative else None,
        confidence=reading.confidence if reading else None,
        words_only=bool(reading and reading.words_only),
        charts=panels,
        history=history,
        can_undo=undoing.latest_standing(history) is not None,
    )


def _panel(name: str, panel: Panel) -> PanelDetail:
    rows = tuple(RowDetail(**vars(row), id=own) for own, row in panel.rows.items())
    fields: dict[str, Any] = {**vars(panel.chart), "id": name, "rows": rows}
    return PanelDetail(**fields)
