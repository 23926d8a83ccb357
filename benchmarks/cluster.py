"""What the benchmarks of the cluster share."""

import os
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import migrations
from db.engine import Database
from deploy.local_cluster import UNCHART
from deploy.servers import Servers, running_servers


@contextmanager
def empty_cluster() -> Iterator[tuple[Servers, Database]]:
    with running_servers() as servers:
        database = Database(servers.settings["UNCHART_DATABASE_URL"])
        migrations.upgrade(database)
        yield servers, database


def seconds_for(words: Sequence[str | Path], settings: Mapping[str, str]) -> float:
    """The time that a command takes on the clock, starting up included."""
    started = time.monotonic()
    done = subprocess.run([*UNCHART, *words], env={**os.environ, **settings}, capture_output=True)
    if done.returncode not in (0, 1):
        raise RuntimeError(done.stderr.decode())
    return time.monotonic() - started
