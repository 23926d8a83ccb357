"""Who works on what. A task is changed only under a lease, which ends unless it is renewed."""

import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, select, true, update

from unchart_db import decisions, search
from unchart_db import jobs as job_states
from unchart_db.engine import now
from unchart_db.jobs import Job
from unchart_db.records import Stage
from unchart_db.tables import appearances, jobs, tasks

MAX_ATTEMPTS = 3
"""How often an image may stop its reader, with no other image to blame, before it has failed."""

MAX_VANISHINGS = 10
"""The same for a whole worker, which is far more often lost with its machine than to an image."""


@dataclass(frozen=True)
class Lease:
    token: str
    job: Job
    stage: Stage
    alone: bool
    """Whether it covers a single task, whose attempt has then been counted."""


def next_work(
    connection: Connection, stages: Sequence[Stage], after_job: int, among: Collection[int] | None
) -> tuple[int, Stage] | None:
    """The next job in turn with a task that is due, and the first of `stages` that has one."""
    probes = [
        select(tasks.c.stage)
        .where(tasks.c.job_id == jobs.c.id, *_due(stage))
        .order_by(tasks.c.due_at, tasks.c.id)  # keeps the planner on the index
        .limit(1)
        .scalar_subquery()
        for stage in stages
    ]
    stage = func.coalesce(*probes, None)
    query = select(jobs.c.id, stage).where(jobs.c.cancelled_at.is_(None), stage.is_not(None))
    if among is not None:
        query = query.where(jobs.c.id.in_(bindparam("among", list(among), literal_execute=True)))
    for turn in (jobs.c.id > after_job, jobs.c.id <= after_job):
        if found := connection.execute(query.where(turn).order_by(jobs.c.id).limit(1)).first():
            return found[0], Stage(found[1])
    return None


def claim(
    connection: Connection,
    job_id: int,
    stage: Stage,
    limit: int,
    seconds: float,
    figure_ids: Collection[int] | None = None,
) -> Lease | None:
    """Lease up to `limit` tasks that are due, or one suspect, of these figures or of any."""
    job = job_states.numbered(connection, job_id)
    if job is None or job.cancelled:
        return None
    due = connection.execute(
        select(tasks.c.id, tasks.c.suspect)
        .where(tasks.c.job_id == job_id, *_due(stage))
        .where(true() if figure_ids is None else tasks.c.figure_id.in_(figure_ids))
        .order_by(tasks.c.due_at, tasks.c.id)
        .limit(limit)
        .with_for_update(skip_locked=True)
    ).all()
    if not due:
        return None
    ids = [due[0].id] if due[0].suspect else [task.id for task in due if not task.suspect]
    lease = Lease(uuid.uuid4().hex, job, stage, alone=len(ids) == 1)
    connection.execute(
        update(tasks)
        .where(tasks.c.id.in_(ids))
        .values(lease=lease.token, due_at=now() + seconds)
        .values(attempts=tasks.c.attempts + int(lease.alone))
    )
    return lease


def claim_listing(connection: Connection, job: Job, seconds: float) -> Lease | None:
    """Lease a listing of the job's source, unless someone else is at it now."""
    lease = Lease(uuid.uuid4().hex, job, job_states.ask_for_listing(connection, job), alone=False)
    free = tasks.c.lease.is_(None) | (tasks.c.due_at < now())
    claimed = connection.execute(
        update(tasks)
        .where(tasks.c.job_id == job.id, tasks.c.figure_id.is_(None), free)
        .values(lease=lease.token, due_at=now() + seconds, page=None)
    )
    return lease if claimed.rowcount else None


def renew(connection: Connection, lease: Lease, seconds: float) -> None:
    connection.execute(
        update(tasks).where(tasks.c.lease == lease.token).values(due_at=now() + seconds)
    )


def lock(connection: Connection, lease: Lease) -> set[int | None]:
    """The figures that the lease still covers, safe to change until the transaction ends.

    A listing has no figure, and shows as None.
    """
    query = select(tasks.c.figure_id).where(tasks.c.lease == lease.token).with_for_update()
    return set(connection.scalars(query))


def release(connection: Connection, lease: Lease, delay: float = 0) -> None:
    """Hand back whatever the lease still covers, with no attempt used."""
    connection.execute(
        update(tasks)
        .where(tasks.c.lease == lease.token)
        .values(lease=None, due_at=now() + delay, attempts=tasks.c.attempts - int(lease.alone))
    )


def blame(connection: Connection, token: str, cause: str, limit: int = MAX_ATTEMPTS) -> int:
    """End a lease whose work died. Returns how many figures that made fail."""
    died = connection.execute(
        update(tasks)
        .where(tasks.c.lease == token)
        .values(lease=None, due_at=0, suspect=True)
        .returning(tasks.c.figure_id, tasks.c.stage, tasks.c.attempts)
    ).all()
    spent = [task for task in died if task.figure_id and task.attempts >= limit]
    for task in spent:
        what = "book" if task.stage == Stage.UNPACK else "image"
        error = f"This {what} stopped the {task.stage} stage {task.attempts} times: {cause}."
        advice = f"Run `unchart retry` with more memory or time, or replace the {what}."
        fail(connection, task.figure_id, f"{error} {advice}")
    return len(spent)


def expire(connection: Connection) -> int:
    """End the leases that nobody renewed. Returns how many."""
    lapsed = select(tasks.c.lease).where(tasks.c.lease.is_not(None), tasks.c.due_at < now())
    tokens = set(connection.scalars(lapsed.with_for_update(skip_locked=True)))
    for token in tokens:
        blame(connection, token, "its worker vanished, perhaps for lack of memory", MAX_VANISHINGS)
    return len(tokens)


def advance(connection: Connection, figure_id: int, stage: Stage) -> None:
    connection.execute(
        update(tasks)
        .where(tasks.c.figure_id == figure_id)
        .values(stage=stage, lease=None, due_at=now(), suspect=False, attempts=0)
    )


def finish(connection: Connection, figure_id: int, **result: object) -> None:
    """Give a figure its one result, in place of any earlier one but not of a person's."""
    blank = dict.fromkeys(("reading_id", "error", "alt_text", "long_description"))
    connection.execute(delete(tasks).where(tasks.c.figure_id == figure_id))
    decisions.take_turn(connection, correcting=False)
    image_hash = connection.scalar(
        update(appearances)
        .where(appearances.c.id == figure_id)
        .values({**blank, **result, "machine_id": result.get("reading_id"), "finished_at": now()})
        .returning(appearances.c.image_hash)
    )
    if decisions.is_corrected(connection, image_hash):
        decisions.settle(connection, figure_id)
    else:
        search.index(connection, [figure_id])


def fail(connection: Connection, figure_id: int, error: str) -> None:
    finish(connection, figure_id, status="failed", error=error)


def _due(stage: Stage) -> tuple[ColumnElement[bool], ...]:
    return tasks.c.stage == stage, tasks.c.due_at <= now(), tasks.c.lease.is_(None)
