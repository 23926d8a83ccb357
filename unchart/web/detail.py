"""A figure as the API shows it."""

from dataclasses import dataclass
from itertools import zip_longest

from sqlalchemy import Connection

from unchart_db import corrections
from unchart_db.corrections import Entry
from unchart_db.decisions import NO_WORDS
from unchart_db.figures import Figure
from unchart_pipeline.describe import describe
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart, Kind, Status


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
class FigureDetail:
    """Send `version` with the next change. Boxes are left, top, right, bottom, in pixels."""

    id: int
    job_id: int
    version: str
    source: str
    location: str | None
    image_name: str | None
    image_hash: str | None
    caption: str | None
    present_alt_text: str | None
    kind: Kind | None
    title: str | None
    status: Status
    error: str | None
    reasons: list[Reason]
    approved: bool
    decorative: bool
    alt_text: Wording
    long_description: Wording
    charts: tuple[Chart, ...]
    history: list[Entry]
    can_undo: bool


def detail(connection: Connection, figure: Figure) -> FigureDetail:
    reading, decided = figure.reading, figure.review.decisions
    checked = describe(reading, caption=figure.caption, approved=True) if reading else NO_WORDS

    def wording(name: str) -> Wording:
        now, own = getattr(figure, name), getattr(decided, name)
        later = now if decided.approved and now else own or getattr(checked, name)
        return Wording(now, later, by_hand=bool(own))

    history = corrections.history(connection, figure) if figure.key else []
    undone = {entry.undoes for entry in history}
    reasons = zip_longest(reading.reasons, reading.spots) if reading else ()
    same = "id", "job_id", "version", "source", "location", "image_name", "image_hash", "caption"
    return FigureDetail(
        **{name: getattr(figure, name) for name in (*same, "present_alt_text", "status", "error")},
        kind=reading.kind if reading else None,
        title=reading.title if reading else None,
        reasons=[Reason(text, spot) for text, spot in reasons if text],
        approved=decided.approved,
        decorative=decided.decorative,
        alt_text=wording("alt_text"),
        long_description=wording("long_description"),
        charts=reading.charts if reading else (),
        history=history,
        can_undo=any(e.own and not e.undoes and e.id not in undone for e in history),
    )
