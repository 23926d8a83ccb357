"""`unchart status`: how far jobs have got, and what holds them up."""

import sys
import threading
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from unchart.commands.connect import find_job, open_database
from unchart.formats import json_line
from unchart.terminal import Exit, count, inert
from unchart_db import progress, roster
from unchart_db.progress import JobStatus
from unchart_db.records import QUEUES, Stage
from unchart_db.roster import Worker
from unchart_pipeline.unread import advice
from unchart_workers.settings import Settings

WATCH_SECONDS = 2
CLEAR_SCREEN = "\x1b[H\x1b[J"


@dataclass(frozen=True)
class Status:
    jobs: list[JobStatus]
    workers: list[Worker]
    warnings: list[str]


def run(arguments: Namespace) -> Exit:
    database = open_database()
    job_ids = [find_job(database, arguments.job).id] if arguments.job else None
    clustered = bool(Settings.from_environment().broker_url)
    if arguments.watch:
        database.wait_out_outages(until=threading.Event())
    while True:
        status = database.read(overview, job_ids, clustered=clustered)
        if arguments.json:
            print(json_line(status), end="", flush=True)
        else:
            clear = CLEAR_SCREEN if arguments.watch and sys.stdout.isatty() else ""
            print(clear + "\n".join(map(inert, _lines(status))), flush=True)
        if not (arguments.watch and _active(status.jobs)):
            return Exit.DONE
        time.sleep(WATCH_SECONDS)


def job_lines(job: JobStatus) -> Iterator[str]:
    yield f"Job {job.job_id}, {job.state}: {job.name}"
    yield (
        f"  {job.done:,} of {count(job.total, 'figure')} done: {job.needs_review:,} to review, "
        f"{job.failed:,} failed."
        + (f" Passed over {count(job.passed_over, 'other file')}." if job.passed_over else "")
        + advice(Counter(job.unread_types))
    )
    if job.seconds_left is not None:
        yield f"  {job.rate:g} figures a second, {timedelta(seconds=job.seconds_left)} left."
    if job.stages:
        stages = (f"{stage} {job.stages[stage]:,}" for stage in Stage if stage in job.stages)
        yield f"  To do: {', '.join(stages)}."
    for failure in job.failures:
        names, rest = (
            "; ".join(f.name for f in failure.figures),
            failure.count - len(failure.figures),
        )
        yield f"  Failed: {names}{f' and {rest:,} more' if rest else ''}: {failure.error}"
    yield from (f"  {book}: {lost}" for book, lost in job.unmatched_reviews.items())
    if job.outdated:
        yield (
            f"  An older reader read {count(job.outdated, 'figure')}. To read them again, keeping "
            f"corrections and approvals: unchart reread {job.job_id}"
        )
    if job.problem:
        yield f"  Held up: {job.problem}"


def unserved_queues(workers: Sequence[Worker], needed: Collection[str] = QUEUES) -> list[str]:
    served = {queue for worker in workers if worker.device != "local" for queue in worker.queues}
    return [
        f"No worker is on the {queue} queue. Start one: unchart worker --queues {queue}"
        for queue in needed
        if queue not in served
    ]


def overview(connection: Connection, job_ids: list[int] | None, *, clustered: bool) -> Status:
    jobs, workers = progress.statuses(connection, job_ids), roster.alive(connection)
    waiting = {stage for job in _active(jobs) for stage in job.stages} - {Stage.UPLOAD}
    warnings = []
    if clustered:
        needed = [queue for queue, stages in QUEUES.items() if waiting.intersection(stages)]
        warnings += unserved_queues(workers, needed)
    elif waiting and not workers:
        warnings.append("Nothing is reading. Run `unchart ingest` on the same source to resume.")
    warnings += [
        f"Job {job_id} waits for `unchart ingest` to list its files. If that has ended, rerun it."
        for job_id in progress.stalled_walks(connection, job_ids)
        if clustered
    ]
    return Status(jobs, workers, warnings)


def _lines(status: Status) -> Iterator[str]:
    if not status.jobs:
        yield "No jobs yet. Start one with `unchart ingest FOLDER`."
    for job in status.jobs:
        yield from job_lines(job)
    for worker in status.workers:
        queues = ",".join(worker.queues)
        yield f"Worker {worker.name}: {queues} × {worker.concurrency}, device {worker.device}"
    yield from status.warnings


def _active(jobs: Sequence[JobStatus]) -> list[JobStatus]:
    return [job for job in jobs if job.state in ("listing", "running")]
