"""From the environment and a user's words to services and jobs."""

from pathlib import Path

import unchart_migrations as migrations
from unchart_db import job_images, jobs
from unchart_db.engine import Database
from unchart_db.errors import RequestError
from unchart_db.jobs import Job
from unchart_db.records import BUCKET
from unchart_pipeline.content import printable
from unchart_workers.home import home_folder, make_private
from unchart_workers.services import Services, open_storage
from unchart_workers.settings import Settings

MAX_ID_DIGITS = 18


def open_database() -> Database:
    make_private(home_folder())
    database = Database(Settings.from_environment().database_url)
    migrations.require_current(database)
    return database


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
