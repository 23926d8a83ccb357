"""Finding finished figures, a page at a time. A page starts at an id, so depth costs nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from sqlalchemy import (
    Boolean,
    ColumnElement,
    Connection,
    Select,
    column,
    exists,
    false,
    func,
    select,
    table,
    tuple_,
)

from unchart_db import search
from unchart_db.tables import appearances, files, readings
from unchart_pipeline.result import Kind, Status

Queue = Literal["review", "undescribed"]
Order = Literal["id", "confidence"]

MAX_COUNTED = 1000

figure = appearances.c
QUEUES: dict[Queue, ColumnElement[bool]] = {
    "review": (figure.status == "needs_review")
    & (figure.approved == false())
    & (figure.decorative == false()),
    "undescribed": figure.position.is_not(None)
    & figure.alt_text.is_(None)
    & (figure.has_alternative == false())
    & (figure.decorative == false()),
}


@dataclass(frozen=True, kw_only=True)
class Filter:
    job: int | None = None
    kind: Kind | None = None
    status: Status | None = None
    queue: Queue | None = None
    approved: bool | None = None
    decorative: bool | None = None
    error: str | None = None
    search: str = ""
    order: Order = "id"


@dataclass(frozen=True)
class Summary:
    id: int
    job_id: int
    source: str
    location: str | None
    image_name: str | None
    image_hash: str | None
    caption: str | None
    kind: Kind | None
    title: str | None
    status: Status
    confidence: float | None
    approved: bool
    decorative: bool


@dataclass(frozen=True)
class Page:
    figures: list[Summary]
    remaining: int
    """How many more match beyond this page, counted up to 1,000."""


def page(
    connection: Connection, chosen: Filter, limit: int, after: int = 0, before: int | None = None
) -> Page:
    """The first figures after `after` or, given `before`, the last before it. They are in the order
    of their ids or the surest first, or with a search the best first."""
    ids = found(connection, chosen, limit + MAX_COUNTED, after, before)
    shown = ids[:limit] if before is None else ids[:limit][::-1]
    others = {"source": files.c.source, "kind": readings.c.kind, "title": readings.c.title}
    others["confidence"] = readings.c.confidence
    columns = [others[f.name] if f.name in others else figure[f.name] for f in fields(Summary)]
    rows = {
        row.id: row for row in connection.execute(_joined(*columns).where(figure.id.in_(shown)))
    }
    summaries = [Summary(**rows[id]._mapping) for id in shown if id in rows]
    return Page(summaries, max(len(ids) - limit, 0))


def found(
    connection: Connection, chosen: Filter, count: int, after: int = 0, before: int | None = None
) -> list[int]:
    """The ids of the next figures or, given `before`, of the previous ones, the nearest first."""
    matches = _matching(chosen)
    if chosen.search.strip():
        if before is None:
            return search.following(connection, chosen.search, matches, count, after)
        return search.preceding(connection, chosen.search, matches, count, before)
    if chosen.order == "confidence":
        return list(
            connection.scalars(_surest_first(connection, matches, after, before).limit(count))
        )
    matches = matches.where(figure.id > after)
    if before is not None:
        matches = matches.where(figure.id < before)
    order = figure.id if before is None else figure.id.desc()
    return list(connection.scalars(matches.order_by(order).limit(count)))


def _surest_first(
    connection: Connection, matches: Select[Any], after: int, before: int | None
) -> Select[Any]:
    """Those without a confidence come last."""
    doubt = -func.coalesce(readings.c.confidence, -1.0)
    if start := before or after:
        known = connection.scalar(_joined(doubt).where(figure.id == start))
        own, edge = tuple_(doubt, figure.id), (1.0 if known is None else known, start)
        matches = matches.where(own < edge if before else own > edge)
    return matches.order_by(*((doubt.desc(), figure.id.desc()) if before else (doubt, figure.id)))


def from_view(
    connection: Connection, ids: Sequence[int], names: Sequence[str]
) -> Iterator[Sequence[object]]:
    """These columns of the view `figures`, the first being `figure_id`, for each figure in turn."""
    view = table("figures", *(column(n, Boolean if n == "approved" else None) for n in names))
    for start in range(0, len(ids), MAX_COUNTED):
        some = ids[start : start + MAX_COUNTED]
        rows = {r[0]: r for r in connection.execute(select(view).where(view.c.figure_id.in_(some)))}
        yield from (rows[id] for id in some if id in rows)


def is_figure(connection: Connection, image_hash: str) -> bool:
    return bool(connection.scalar(select(exists().where(figure.image_hash == image_hash))))


def _joined(*columns: ColumnElement[Any]) -> Select[Any]:
    query = select(*columns).join_from(appearances, files)
    return query.outerjoin(readings, readings.c.id == figure.reading_id)


def _matching(chosen: Filter) -> Select[Any]:
    query = _joined(figure.id) if chosen.kind or chosen.order != "id" else select(figure.id)
    wanted = [
        (figure.job_id, chosen.job),
        (readings.c.kind, chosen.kind),
        (figure.approved, chosen.approved),
        (figure.decorative, chosen.decorative),
        (figure.error, chosen.error),
    ]
    return query.where(
        figure.status == chosen.status if chosen.status else figure.status.is_not(None),
        *(field == value for field, value in wanted if value is not None),
        *([QUEUES[chosen.queue]] if chosen.queue else []),
    )
