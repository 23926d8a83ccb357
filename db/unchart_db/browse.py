"""Finding finished figures, a page at a time. A page starts at an id, so depth costs nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Select, case, exists, false, func, or_, select

from unchart_db.tables import appearances, chart_rows, files, readings
from unchart_pipeline.result import Kind, Status

Queue = Literal["review", "undescribed"]

MAX_COUNTED = 1000
MAX_WORDS = 8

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
    """The first figures above `after` or, given `before`, the last below it; in rising order."""
    if chosen.search and connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL jit = off")  # compiling takes longer than it saves
        if chosen.job is None:  # go by id and stop with enough, rather than search all and sort
            connection.exec_driver_sql("SET LOCAL enable_sort = off")
    matches = _matching(connection, chosen).where(figure.id > after)
    if before is not None:
        matches = matches.where(figure.id < before)
    order = figure.id if before is None else figure.id.desc()
    ids = connection.scalars(matches.order_by(order).limit(limit + MAX_COUNTED)).all()
    others = {"source": files.c.source, "kind": readings.c.kind, "title": readings.c.title}
    columns = [others[f.name] if f.name in others else figure[f.name] for f in fields(Summary)]
    rows = connection.execute(
        _joined(*columns).where(figure.id.in_(ids[:limit])).order_by(figure.id)
    )
    return Page([Summary(**row._mapping) for row in rows], max(len(ids) - limit, 0))


def is_figure(connection: Connection, image_hash: str) -> bool:
    return bool(connection.scalar(select(exists().where(figure.image_hash == image_hash))))


def _joined(*columns: ColumnElement[Any]) -> Select[Any]:
    query = select(*columns).join_from(appearances, files)
    return query.outerjoin(readings, readings.c.id == figure.reading_id)


def _matching(connection: Connection, chosen: Filter) -> Select[Any]:
    words = chosen.search.replace("\0", " ").split()[:MAX_WORDS]
    query = _joined(figure.id) if words or chosen.kind else select(figure.id)
    wanted = [
        (figure.job_id, chosen.job),
        (readings.c.kind, chosen.kind),
        (figure.approved, chosen.approved),
        (figure.decorative, chosen.decorative),
        (figure.error, chosen.error),
    ]
    return query.where(
        figure.status == chosen.status if chosen.status else figure.status.is_not(None),
        *(column == value for column, value in wanted if value is not None),
        *([QUEUES[chosen.queue]] if chosen.queue else []),
        *(_mentions(connection, word) for word in words),
    )


def _mentions(connection: Connection, word: str) -> ColumnElement[bool]:
    """A checked figure's long description names its rows, so only the others' rows are searched."""

    def within(*columns: ColumnElement[str]) -> Iterator[ColumnElement[bool]]:
        if connection.dialect.name == "postgresql":
            yield func.concat_ws(" ", *columns).regexp_match(re.escape(word), flags="i")
            return
        # SQLite's LIKE knows the cases of ASCII letters only.
        cases = {word} if word.isascii() else {word, word.lower(), word.title(), word.upper()}
        yield from (column.contains(c, autoescape=True) for column in columns for c in cases)

    rows = select(chart_rows.c.panel).where(
        chart_rows.c.reading_id == figure.reading_id,
        or_(*within(chart_rows.c.label, chart_rows.c.series)),
    )
    in_rows = rows.limit(1).scalar_subquery().is_not(None)  # for EXISTS, PostgreSQL reads all rows
    own = figure["location", "image_name", "caption", "present_alt_text", "alt_text", "error"]
    in_words = or_(*within(files.c.source, readings.c.title, *own, figure.long_description))
    return case((in_words, True), (QUEUES["review"], in_rows), else_=False)
