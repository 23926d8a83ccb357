"""Jobs whose files are sent to the web server one by one, and so are never listed."""

from itertools import count

from sqlalchemy import Connection, delete

from unchart_db import files, jobs, leases
from unchart_db.engine import insert, now
from unchart_db.errors import RequestError
from unchart_db.files import Found, LeaseLostError
from unchart_db.jobs import Job
from unchart_db.tables import jobs as job_table
from unchart_db.tables import tasks
from unchart_pipeline.options import Options

UPLOAD = "upload:"
"""Begins such a job's name, as no absolute path or bucket does."""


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


def add(connection: Connection, job: Job, file: Found) -> None:
    """A listing of one file, begun and ended within the transaction."""
    stopped = RequestError(f"Job {job.id} was cancelled or deleted meanwhile.")
    lease = leases.claim_listing(connection, job, seconds=60)
    if lease is None:
        raise stopped
    try:
        files.register(connection, lease, [file])
    except LeaseLostError:
        raise stopped from None
    connection.execute(delete(tasks).where(tasks.c.lease == lease.token))
