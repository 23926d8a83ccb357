"""Starting, finding, stopping and repeating jobs."""

from dataclasses import dataclass

import msgspec
from sqlalchemy import ColumnElement, Connection, case, exists, literal, null, select, update

from unchart_db.engine import insert, now
from unchart_db.records import BUCKET, Stage
from unchart_db.tables import appearances, documents, jobs, readings, tasks
from unchart_pipeline.options import READER_VERSION, Options

HEAD_START_SECONDS = 5  # for the command that asks for a listing, before workers take it over


@dataclass(frozen=True)
class Job:
    id: int
    name: str
    options: Options
    cancelled: bool
    write_in: str | None = None
    """The tag of the language for its words; None for that of each book."""


def encode_options(options: Options) -> str:
    """The same text for the same choices, also after `Options` has gained fields."""
    defaults = vars(Options())
    chosen = {name: value for name, value in vars(options).items() if value != defaults[name]}
    return msgspec.json.encode(chosen, order="sorted").decode()


def start(connection: Connection, name: str, options: Options | None) -> Job:
    """The source's one job, made or resumed, due to be listed. Other options read it all anew."""
    if not named(connection, name):  # an insert that conflicts would use up a job number
        connection.execute(
            insert(connection, jobs)
            .values(name=name, options=encode_options(options or Options()), listings=0)
            .values(created_at=now(), started_at=now())
            .on_conflict_do_nothing()
        )
    job = named(connection, name)
    assert job is not None
    if options not in (None, job.options):
        reread(connection, job, options)
    _resume(connection, job)
    ask_for_listing(connection, job)
    return Job(job.id, name, options or job.options, cancelled=False, write_in=job.write_in)


def ask_for_listing(connection: Connection, job: Job) -> Stage:
    stage = Stage.LIST if job.name.startswith(BUCKET) else Stage.WALK
    task = select(jobs.c.id, literal(stage.value), now() + HEAD_START_SECONDS).where(
        jobs.c.id == job.id
    )
    connection.execute(
        insert(connection, tasks)
        .from_select(["job_id", "stage", "due_at"], task)
        .on_conflict_do_nothing()
    )
    return stage


def named(connection: Connection, name: str) -> Job | None:
    return _find(connection, jobs.c.name == name)


def numbered(connection: Connection, job_id: int) -> Job | None:
    return _find(connection, jobs.c.id == job_id)


def newest(connection: Connection, limit: int, before: int | None = None) -> list[int]:
    query = select(jobs.c.id).order_by(jobs.c.id.desc()).limit(limit)
    return list(connection.scalars(query.where(jobs.c.id < before) if before else query))


def cancel(connection: Connection, job: Job) -> bool:
    """Let no more of the job's work begin, and end its watch. False where none was left."""
    connection.execute(update(jobs).where(jobs.c.id == job.id).values(cancelled_at=now()))
    return bool(connection.scalar(select(exists().where(tasks.c.job_id == job.id))))


def retry(connection: Connection, job: Job) -> int:
    """Resume the job and queue its failed figures; returns how many."""
    _resume(connection, job)
    return _queue_again(connection, job, appearances.c.status == "failed")


def reread(connection: Connection, job: Job, options: Options | None) -> int:
    """Queue the figures that another reader or other options read; returns how many."""
    wanted = encode_options(options or job.options)
    if wanted != encode_options(job.options):
        connection.execute(update(jobs).where(jobs.c.id == job.id).values(options=wanted))
        _interrupt(connection, job)
    _resume(connection, job)
    current = exists().where(
        readings.c.id == appearances.c.machine_id,
        readings.c.reader_version == READER_VERSION,
        readings.c.options == wanted,
    )
    return _queue_again(connection, job, ~current)


def write_in(connection: Connection, job: Job, tag: str | None) -> int:
    """Choose the job's language, and queue its figures for new words; returns how many.

    Their stored readings serve again, so no image is read for this.
    """
    if tag == job.write_in:
        return 0
    connection.execute(update(jobs).where(jobs.c.id == job.id).values(write_in=tag))
    _interrupt(connection, job)
    return _queue_again(connection, job, appearances.c.machine_id.is_not(None))


def note_problem(connection: Connection, job_id: int, problem: str) -> None:
    connection.execute(
        update(jobs).where(jobs.c.id == job_id).values(problem=problem, problem_at=now())
    )


def _find(connection: Connection, condition: ColumnElement[bool]) -> Job | None:
    row = connection.execute(select(jobs).where(condition)).first()
    if row is None:
        return None
    options = msgspec.json.decode(row.options, type=Options)
    return Job(row.id, row.name, options, row.cancelled_at is not None, row.write_in)


def _interrupt(connection: Connection, job: Job) -> None:
    """End the leases on figures, whose work began under choices that no longer hold."""
    in_progress = tasks.c.job_id == job.id, tasks.c.lease.is_not(None), tasks.c.figure_id > 0
    connection.execute(update(tasks).where(*in_progress).values(lease=None, due_at=now()))


def _resume(connection: Connection, job: Job) -> None:
    connection.execute(
        update(jobs)
        .where(jobs.c.id == job.id)
        .values(cancelled_at=None, problem=None, started_at=now())
    )


def _queue_again(connection: Connection, job: Job, condition: ColumnElement[bool]) -> int:
    """A figure keeps its old reading in the views until the new one is there."""
    figure = appearances.c
    stored = figure.image_hash.is_not(None)
    whole_file = figure.position.is_(None)
    copied = documents.c.file_id == figure.file_id, documents.c.book_hash.is_not(None)
    book = whole_file & exists().where(*copied)
    within_reach = stored | (whole_file if job.name.startswith(BUCKET) else book)
    queued = connection.execute(
        update(appearances)
        .where(figure.job_id == job.id, figure.finished_at.is_not(None), within_reach, condition)
        .values(
            finished_at=None,
            error=None,
            status=case((figure.status == "failed", null()), else_=figure.status),
        )
    ).rowcount
    stage = case(
        (stored, Stage.CLASSIFY.value), (book, Stage.UNPACK.value), else_=Stage.FETCH.value
    )
    idle = select(figure.job_id, figure.id, stage, now()).where(
        figure.job_id == job.id,
        figure.finished_at.is_(None),
        ~exists().where(tasks.c.figure_id == figure.id),
    )
    connection.execute(tasks.insert().from_select(["job_id", "figure_id", "stage", "due_at"], idle))
    return queued
