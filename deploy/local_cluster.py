"""`make cluster`: the servers and two workers on this machine, without containers, until Ctrl-C."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from deploy.servers import START_SECONDS, running_servers
from unchart_db import roster
from unchart_db.engine import Database
from unchart_workers.settings import usable_cores

UNCHART = (sys.executable, "-m", "unchart")


@contextmanager
def running_workers(
    settings: Mapping[str, str], arguments: Sequence[Sequence[str]], log: IO[bytes] | None = None
) -> Iterator[list[subprocess.Popen[bytes]]]:
    """A worker for each list of arguments. The context begins once all have checked in."""
    database = Database(settings["UNCHART_DATABASE_URL"])
    environment = {**os.environ, **settings}
    workers = [
        # In a session of its own, a worker gets one signal to stop and not Ctrl-C as well.
        subprocess.Popen(
            [*UNCHART, "worker", *words],
            env=environment,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        for words in arguments
    ]
    try:
        deadline = time.monotonic() + START_SECONDS
        while len(database.read(roster.alive)) < len(workers):
            if time.monotonic() > deadline or any(w.poll() is not None for w in workers):
                raise RuntimeError("A worker did not start.")
            time.sleep(0.2)
        yield workers
    finally:
        database.close()
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.wait()


def two_workers() -> list[list[str]]:
    """Both on both queues, which is quickest without a GPU, and either can finish a job alone."""
    cores = usable_cores()
    shares = (cores - cores // 2, max(1, cores // 2))
    return [["--queues", "gpu,cpu", "--concurrency", str(share)] for share in shares]


def main() -> None:
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, _stop_once)
    with suppress(KeyboardInterrupt), running_servers() as servers:
        settings = servers.settings
        subprocess.run([*UNCHART, "db", "upgrade"], env={**os.environ, **settings}, check=True)
        with running_workers(settings, two_workers()):
            print("# The cluster is up. Paste these into another shell, then run `unchart ingest`.")
            print(*(f"export {name}={value}" for name, value in settings.items()), sep="\n")
            print("# Ctrl-C stops it and deletes its data: `unchart export` first.", flush=True)
            signal.pause()


def _stop_once(*_: object) -> None:
    """A second signal must not cut the cleaning up short."""
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


if __name__ == "__main__":
    main()
