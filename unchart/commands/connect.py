"""From the environment and a user's words to services and jobs."""

import atexit
from contextlib import ExitStack, closing
from pathlib import Path

import unchart_migrations as migrations
from unchart_db import job_images, jobs
from unchart_db.engine import Database
from unchart_db.errors import RequestError
from unchart_db.jobs import Job
from unchart_db.records import BUCKET
from unchart_pipeline.content import printable
from unchart_pipeline.scratch import scratch_folder
from unchart_workers.home import home_folder, make_private
from unchart_workers.services import Services, open_storage
from unchart_workers.settings import Settings, sqlite_url

MAX_ID_DIGITS = 18


def open_database() -> Database:
    make_private(home_folder())
    database = Database(Settings.from_environment().database_url)
    if database.read_only and not _is_current(database):
        return _upgraded_copy(database)
    migrations.require_current(database)
    return database


def _is_current(database: Database) -> bool:
    return (
        Path(str(database.url.database)).exists()
        and (database.read(migrations.revision) or "") >= migrations.HEAD
    )


def _upgraded_copy(database: Database) -> Database:
    """A stand-in for a file that is old or missing and cannot be changed. It is read-only too."""
    atexit.register((stack := ExitStack()).close)
    path = stack.enter_context(scratch_folder()) / "copy.db"
    if Path(str(database.url.database)).exists():
        with closing(database.engine.raw_connection()) as raw:
            raw.cursor().execute("VACUUM INTO ?", [str(path)])
    copy = Database(sqlite_url(path))
    stack.callback(copy.close)
    migrations.upgrade(copy)
    copy.url, copy.read_only = database.url, True
    return copy


def open_services() -> Services:
    settings, database = Settings.from_environment(), open_database()
    storage = open_storage(settings.storage_url, database.read(job_images.subfolder))
    return Services(settings, database, storage)


def job_name(source: str) -> str:
    """The one name of a source, however it is spelt."""
    if source.startswith(BUCKET):
        return printable(source).rstrip("/")
    return printable(Path(source).resolve())


def find_job(database: Database, words: str) -> Job:
    job = None
    if words.isdecimal() and len(words) <= MAX_ID_DIGITS:
        job = database.read(jobs.numbered, int(words))
    job = job or database.read(jobs.named, job_name(words))
    if job is None:
        raise RequestError(f"There is no job {words}. `unchart status` lists the jobs.")
    return job
