"""`unchart ingest`: sources into the database."""

import time
from argparse import Namespace
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from unchart.commands.connect import job_name, open_services
from unchart.commands.follow import follow
from unchart.library import options_for, tag_for
from unchart.terminal import Exit
from unchart_db import jobs
from unchart_db.errors import RequestError
from unchart_db.jobs import Job
from unchart_db.records import BUCKET
from unchart_pipeline.options import Options
from unchart_workers.listing import list_source
from unchart_workers.reader import Reader
from unchart_workers.services import Services
from unchart_workers.storage import check_storage

WATCH_IDLE_RATIO = 4  # so that watching a huge source takes at most a fifth of the time
MAX_WATCH_IDLE_SECONDS = 600  # an outage, too, makes a listing slow


def run(arguments: Namespace) -> Exit:
    spellings = {job_name(source): source for source in arguments.sources}
    for source in spellings.values():
        _check_source(source)
    tag = tag_for(arguments.write_in)
    services = open_services()
    check_storage(services.storage)
    options = chosen_options(arguments, services)
    started = services.database.write(_start, list(spellings), options)
    if arguments.write_in:  # else a job keeps its language
        for job in started:
            services.database.write(jobs.write_in, job, tag)
    sources = {job: spellings[job.name] for job in started}
    interval = arguments.interval if arguments.watch else None
    return follow(services, started, arguments, partial(_list, services, sources, interval))


def chosen_options(arguments: Namespace, services: Services) -> Options | None:
    """None where the user made no choice, so that a job keeps the options that it has."""
    if not (arguments.ocr or arguments.language):
        return None
    options = options_for(arguments.ocr or "ppocr", arguments.language)
    if not services.settings.broker_url:  # in a cluster, what counts is what the workers have
        reader = Reader(services.settings.time_limit)
        try:
            reader.prepare(options)
        finally:
            reader.stop()
    return options


def _check_source(source: str) -> None:
    if source.startswith(BUCKET):
        from unchart_workers import s3

        s3.list_page(job_name(source), None)
    elif "://" in source and not Path(source).exists():
        raise RequestError("A source is a file, a folder or s3://BUCKET/PREFIX, and no other URL.")
    elif not source or not (Path(source).is_file() or Path(source).is_dir()):
        raise RequestError(f"There is no file or folder at {source}.")


def _start(connection: Connection, names: list[str], options: Options | None) -> list[Job]:
    return [jobs.start(connection, name, options) for name in names]


def _list(services: Services, sources: dict[Job, str], interval: float | None) -> None:
    while sources:
        began = time.monotonic()
        sources = {job: text for job, text in sources.items() if list_source(services, job, text)}
        rest = min(WATCH_IDLE_RATIO * (time.monotonic() - began), MAX_WATCH_IDLE_SECONDS)
        if interval is None or services.stopping.wait(max(interval, rest)):
            return
