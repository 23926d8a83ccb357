"""Jobs whose files are sent to the web server one by one, and so are never listed.

A file that the sender declares is a figure from then on, whose task waits for the upload. So the
job is not done without it, and one that never comes is a failure with a name.
"""

from collections.abc import Collection
from itertools import count

from sqlalchemy import ColumnElement, Connection, delete, exists, select, update

from unchart_db import files, jobs, leases
from unchart_db.engine import insert, now
from unchart_db.errors import RequestError
from unchart_db.files import Found, LeaseLostError
from unchart_db.jobs import Job
from unchart_db.records import Stage
from unchart_db.tables import appearances, tasks
from unchart_db.tables import files as file_table
from unchart_db.tables import jobs as job_table
from unchart_pipeline.options import Options

UPLOAD = "upload:"
"""Begins such a job's name, as no absolute path or bucket does."""

PATIENCE_SECONDS = 120  # of silence from the sender, after which the rest is given up
GIVEN_UP_AT_ONCE = 500
NEVER_CAME = "The file never arrived. Upload it to this job again."


def start(connection: Connection, title: str) -> Job:
    """Always a new job, so that one person's files never replace another's."""
    for number in count(1):
        name = f"{UPLOAD}{title}" + (f" ({number})" if number > 1 else "")
        if jobs.named(connection, name):
            continue
        job_id = connection.scalar(
            insert(connection, job_table)
            .values(name=name, options=jobs.encode_options(Options()), listings=0)
            .values(created_at=now(), started_at=now())
            .on_conflict_do_nothing()
            .returning(job_table.c.id)
        )
        if job_id:
            break
    return Job(job_id, name, Options(), cancelled=False)


def check_open(job: Job) -> None:
    if not job.name.startswith(UPLOAD):
        raise RequestError(f"Job {job.id} reads a folder or a bucket, and takes no uploads.")
    if job.cancelled:
        raise RequestError(f"Job {job.id} was cancelled. Retry it, or start another.")


def expect(connection: Connection, job: Job, names: Collection[str]) -> None:
    """Wait for those of these files that have not come. Any call shows that the sender lives."""
    columns = file_table.c
    given_up = exists().where(
        appearances.c.file_id == columns.id, appearances.c.error == NEVER_CAME
    )
    query = select(columns.name).where(columns.job_id == job.id, columns.name.in_(names), ~given_up)
    known = set(connection.scalars(query))
    wanted = (name for name in names if name not in known)
    add(
        connection,
        job,
        *(Found(name=n, source=n, version=None, content=None, awaited=True) for n in wanted),
    )


def keep_waiting(connection: Connection, job: Job) -> None:
    """Only tasks with a quarter of their time gone are changed, so most calls cost nothing."""
    stale = tasks.c.due_at < now() + 0.75 * PATIENCE_SECONDS
    waiting = update(tasks).where(*_awaited(job.id), stale)
    connection.execute(waiting.values(due_at=now() + PATIENCE_SECONDS))


def stop_waiting(connection: Connection, job: Job) -> None:
    connection.execute(update(tasks).where(*_awaited(job.id)).values(due_at=0))


def give_up_overdue(connection: Connection) -> int:
    """Fail some files whose sender has gone; returns how many. Cancelled jobs stay as they are."""
    open_jobs = select(job_table.c.id).where(job_table.c.cancelled_at.is_(None))
    overdue = connection.scalars(
        select(tasks.c.figure_id)
        .where(tasks.c.job_id.in_(open_jobs), tasks.c.stage == Stage.UPLOAD, tasks.c.due_at < now())
        .limit(GIVEN_UP_AT_ONCE)
        .with_for_update(skip_locked=True)
    ).all()
    for figure_id in overdue:
        leases.fail(connection, figure_id, NEVER_CAME)
    return len(overdue)


def add(connection: Connection, job: Job, *found: Found) -> None:
    """A listing of these files, begun and ended within the transaction."""
    stopped = RequestError(f"Job {job.id} was cancelled or deleted meanwhile.")
    lease = leases.claim_listing(connection, job, seconds=60)
    if lease is None:
        raise stopped
    try:
        files.register(connection, lease, found)
    except LeaseLostError:
        raise stopped from None
    connection.execute(delete(tasks).where(tasks.c.lease == lease.token))
    keep_waiting(connection, job)


def _awaited(job_id: int) -> tuple[ColumnElement[bool], ...]:
    return tasks.c.job_id == job_id, tasks.c.stage == Stage.UPLOAD
