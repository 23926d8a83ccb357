"""`unchart doctor`: check every setting and service."""

import os
from argparse import Namespace
from collections.abc import Callable

import unchart_migrations as migrations
from unchart.commands.connect import open_database
from unchart.commands.status import unserved_queues
from unchart.terminal import Exit, count, inert, without_passwords
from unchart_db import roster
from unchart_db.errors import UnavailableError
from unchart_pipeline.errors import SetupError
from unchart_pipeline.options import READER_VERSION, Options
from unchart_workers.compute import unused_gpu
from unchart_workers.reader import Reader
from unchart_workers.services import open_storage
from unchart_workers.settings import Settings
from unchart_workers.storage import check_storage


def doctor(_: Namespace) -> Exit:
    """Every check runs, whatever the others find."""
    settings = Settings.from_environment()
    checks: dict[str, Callable[[Settings], str]] = {
        "database": _database,
        "storage": _storage,
        "broker": _broker,
        "workers": _workers,
        "reader": _reader,
    }
    status = Exit.DONE
    for name, check in checks.items():
        try:
            verdict, finding = "ok", check(settings)
        except (SetupError, UnavailableError, OSError) as error:
            verdict, finding, status = "FAIL", str(error), Exit.COULD_NOT_RUN
        print(f"{verdict:4}  {name:8}  {inert(without_passwords(finding))}", flush=True)
    return status


def _database(_: Settings) -> str:
    database = open_database()
    if database.read_only:
        raise SetupError(f"{database} or its folder is read-only, so nothing can be stored.")
    return f"{database}, schema {migrations.HEAD}"


def _storage(settings: Settings) -> str:
    storage = open_storage(settings.storage_url)
    check_storage(storage)
    return f"{storage} can be written and read"


def _broker(settings: Settings) -> str:
    if not settings.broker_url:
        return "none, so local processes do the work"
    from unchart_workers.broker import Broker

    broker = Broker(settings.broker_url)
    broker.depth("cpu")
    return f"{broker} answers"


def _workers(settings: Settings) -> str:
    if not settings.broker_url:
        return "none needed"
    alive = open_database().read(roster.alive)
    return " ".join([f"{count(len(alive), 'worker')} alive.", *unserved_queues(alive)])


def _reader(settings: Settings) -> str:
    reader = Reader(settings.time_limit)
    try:
        found = f"version {READER_VERSION} on {reader.prepare(Options())}"
        if os.environ.get("UNCHART_DEVICE") != "cpu" and (cause := reader.call(unused_gpu)):
            raise SetupError(f"{found}, as {cause}. Mend that, or set UNCHART_DEVICE=cpu.")
        try:
            reader.prepare(Options("tesseract"))
        except SetupError:
            return f"{found}; Tesseract, needed only for --ocr tesseract, is missing"
        return f"{found}; Tesseract is there"
    finally:
        reader.stop()
