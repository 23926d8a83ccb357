"""How far jobs have got. The command line reads the same view that SQL users do."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, fields
from itertools import groupby
from typing import Literal

from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    column,
    func,
    select,
    table,
    true,
)

from unchart_db.engine import now
from unchart_db.records import Stage
from unchart_db.tables import Id, appearances, documents, files, jobs, readings, tasks
from unchart_pipeline.options import READER_VERSION
from unchart_pipeline.unread import type_by_name

RATE_SECONDS = 60
MAX_NAMES = 20_000  # of files passed over, that are looked at for their types
PROBLEM_SECONDS = 30  # a problem that lasts is noted again well within this
MAX_CAUSES = 10
MAX_NAMED = 5  # figures of each cause


@dataclass(frozen=True)
class Tally:
    job_id: int
    name: str
    state: Literal["listing", "running", "done", "cancelled"]
    total: int
    done: int
    failed: int
    needs_review: int


@dataclass(frozen=True)
class Failed:
    figure_id: int
    name: str


@dataclass(frozen=True)
class Failure:
    error: str
    count: int
    example: str
    figures: list[Failed]
    """The first five, of which `example` names the first."""


@dataclass(frozen=True)
class JobStatus(Tally):
    passed_over: int
    stages: dict[str, int]
    """The tasks that wait for each stage, or are in it."""
    rate: float
    """Figures a second, over the last minute."""
    seconds_left: float | None
    failures: list[Failure]
    problem: str | None
    outdated: int
    """How many figures an older reader read, and wait for `reread`."""
    unread_types: dict[str, int]
    """Pictures and Office files among those passed over, by type."""
    unmatched_reviews: dict[str, str]
    """By book, a sentence on its reviews that fit no figure any more."""


job_progress = table("job_progress", *(column(field.name) for field in fields(Tally)))
backlog_view = table("backlog", column("job_id"), column("stage"))


def tallies(connection: Connection, job_ids: Collection[int] | None = None) -> list[Tally]:
    return [tally for tally, _ in _counted(connection, job_ids)]


def _counted(
    connection: Connection, job_ids: Collection[int] | None
) -> Iterator[tuple[Tally, dict[str, int]]]:
    """Each job, with its tasks by stage. A figure is done exactly when it has no task, so one
    count of the tasks serves for both."""
    view = job_progress.c
    totals = select(*view["job_id", "name", "state", "total", "failed", "needs_review"])
    once = totals.where(_among(view.job_id, job_ids)).cte().prefix_with("MATERIALIZED")
    waiting = (
        select(tasks.c.job_id, tasks.c.stage, func.count().label("tasks"))
        .where(_among(tasks.c.job_id, job_ids))
        .group_by(tasks.c.job_id, tasks.c.stage)
        .subquery()
    )
    query = select(once, waiting.c.stage, waiting.c.tasks).order_by(once.c.job_id)
    rows = connection.execute(
        query.outerjoin_from(once, waiting, waiting.c.job_id == once.c.job_id)
    )
    for job, own in groupby(rows.all(), key=lambda row: row[:6]):
        job_id, name, state, total, failed, needs_review = job
        stages = {row.stage: row.tasks for row in own if row.stage}
        left = sum(
            count for stage, count in stages.items() if stage not in (Stage.WALK, Stage.LIST)
        )
        yield Tally(job_id, name, state, total, total - left, failed, needs_review), stages


def statuses(connection: Connection, job_ids: Collection[int] | None = None) -> list[JobStatus]:
    return [_status(connection, *counted) for counted in _counted(connection, job_ids)]


def backlog(connection: Connection, job_ids: Collection[int] | None = None) -> dict[str, int]:
    """The tasks of each stage that workers have yet to finish."""
    stage = backlog_view.c.stage
    query = select(stage, func.count()).where(_among(backlog_view.c.job_id, job_ids))
    return dict(connection.execute(query.group_by(stage)).all())


def problems(connection: Connection, job_ids: Collection[int]) -> set[str]:
    """Why work on these jobs has lately been put off."""
    recent = jobs.c.problem.is_not(None), jobs.c.problem_at > now() - PROBLEM_SECONDS
    query = select(jobs.c.problem).where(_among(jobs.c.id, job_ids), *recent)
    return set(connection.scalars(query))


def stalled_walks(connection: Connection, job_ids: Collection[int] | None) -> list[int]:
    """The jobs whose local files are only partly listed, with nobody listing them."""
    query = (
        select(jobs.c.id)
        .join(tasks, (tasks.c.job_id == jobs.c.id) & tasks.c.figure_id.is_(None))
        .where(tasks.c.stage == Stage.WALK, tasks.c.due_at < now())
        .where(_among(jobs.c.id, job_ids), jobs.c.cancelled_at.is_(None))
    )
    return list(connection.scalars(query))


def _status(connection: Connection, tally: Tally, stages: dict[str, int]) -> JobStatus:
    job_id, active = tally.job_id, tally.state in ("listing", "running")
    rate = _rate(connection, job_id) if active else 0
    others = select(func.count()).where(files.c.job_id == job_id, files.c.passed_over == true())

    return JobStatus(
        **vars(tally),
        passed_over=connection.scalar(others) or 0,
        stages=stages,
        rate=round(rate, 2),
        seconds_left=round((tally.total - tally.done) / rate) if rate else None,
        failures=_failures(connection, job_id) if tally.failed else [],
        problem=min(problems(connection, [job_id]), default=None) if active else None,
        outdated=_outdated(connection, job_id),
        unread_types=_unread_types(connection, job_id),
        unmatched_reviews=_unmatched_reviews(connection, job_id),
    )


def _unread_types(connection: Connection, job_id: int) -> dict[str, int]:
    others = select(files.c.name).where(files.c.job_id == job_id, files.c.passed_over == true())
    names = connection.scalars(others.limit(MAX_NAMES))
    return dict(Counter(filter(None, map(type_by_name, names))))


def _unmatched_reviews(connection: Connection, job_id: int) -> dict[str, str]:
    lost = documents.c.unmatched_reviews
    books = select(files.c.source, lost).join_from(documents, files).order_by(files.c.source)
    return dict(connection.execute(books.where(files.c.job_id == job_id, lost.is_not(None))).all())


def _outdated(connection: Connection, job_id: int) -> int:
    older = readings.c.reader_version < READER_VERSION, readings.c.options.is_not(None)
    if connection.scalar(select(func.min(readings.c.reader_version)).where(*older)) is None:
        return 0  # the usual case, which an index answers at once
    figure = appearances.c
    ours = figure.job_id == job_id, figure.finished_at.is_not(None)
    query = select(func.count()).join_from(
        appearances, readings, readings.c.id == figure.machine_id
    )
    return connection.scalar(query.where(*ours, *older)) or 0


def _rate(connection: Connection, job_id: int) -> float:
    clock, started_at = connection.execute(
        select(now(), jobs.c.started_at).where(jobs.c.id == job_id)
    ).one()
    since = max(started_at, clock - RATE_SECONDS)
    lately = appearances.c.job_id == job_id, appearances.c.finished_at >= since
    finished = connection.scalar(select(func.count()).where(*lately)) or 0
    return float(finished / max(clock - since, 1))


def _failures(connection: Connection, job_id: int) -> list[Failure]:
    figure = appearances.c
    ranked = (
        select(figure.id, func.count().over(partition_by=figure.error).label("figures"))
        .add_columns(
            func.row_number().over(partition_by=figure.error, order_by=figure.id).label("place")
        )
        .where(figure.job_id == job_id, figure.status == "failed")
        .subquery()
    )
    rows = connection.execute(
        select(figure.error, ranked.c.figures, figure.id, files.c.source)
        .add_columns(figure.location, figure.image_name)
        .join_from(ranked, appearances, figure.id == ranked.c.id)
        .join(files)
        .where(ranked.c.place <= MAX_NAMED)
        .order_by(ranked.c.figures.desc(), figure.error, figure.id)
        .limit(MAX_CAUSES * MAX_NAMED)
    )
    failures = []
    for (error, count), own in groupby(rows, key=lambda row: row[:2]):
        named = [Failed(row.id, ", ".join(filter(None, row[3:]))) for row in own]
        failures.append(Failure(error, count, named[0].name, named))
    return failures[:MAX_CAUSES]


def _among(job_id: ColumnElement[int], job_ids: Collection[int] | None) -> ColumnElement[bool]:
    if job_ids is None:
        return true()
    return job_id.in_(bindparam("job_ids", list(job_ids), Id, literal_execute=True))
