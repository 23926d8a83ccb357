"""What the benchmarks of the cluster share."""

import os
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

import unchart_migrations as migrations
from deploy.local_cluster import UNCHART
from deploy.servers import Servers, running_servers
from unchart_db.engine import Database


@contextmanager
def empty_cluster() -> Iterator[tuple[Servers, Database]]:
    with running_servers() as servers:
        database = Database(servers.settings["UNCHART_DATABASE_URL"])
        migrations.upgrade(database)
        yield servers, database


class Cost(NamedTuple):
    """Seconds, starting up included."""

    clock: float
    cpu: float
    """Of the command and of every server and worker that this process started."""


def cost_of(words: Sequence[str | Path], settings: Mapping[str, str]) -> Cost:
    started, used = time.monotonic(), cpu_of_children()
    done = subprocess.run([*UNCHART, *words], env={**os.environ, **settings}, capture_output=True)
    if done.returncode not in (0, 1):
        raise RuntimeError(done.stderr.decode())
    return Cost(time.monotonic() - started, cpu_of_children() - used)


def cpu_of_children() -> float:
    """A process that has ended counts in its parent's times."""
    seconds = os.times().children_user + os.times().children_system
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            times = child.cpu_times()
            seconds += times.user + times.system + times.children_user + times.children_system
    return seconds
