"""How long the work of a worker that was killed outright waits for another, by default."""

import signal
import tempfile
import time
from pathlib import Path

from sqlalchemy import text

from benchmarks.cluster import cost_of, empty_cluster
from deploy.local_cluster import running_workers
from unchart_db.engine import Database

EXAMPLES = Path(__file__).parent.parent / "examples"
WORKER = [["--concurrency", "1"]]
POLL_SECONDS = 0.05


def main() -> None:
    with empty_cluster() as (servers, database), tempfile.TemporaryFile() as log:
        cost_of(["ingest", EXAMPLES, "--no-wait"], servers.settings)
        with running_workers(servers.settings, WORKER, log) as [worker]:
            while not _ask(database, "SELECT id FROM tasks WHERE lease IS NOT NULL"):
                time.sleep(POLL_SECONDS)
            worker.send_signal(signal.SIGKILL)
            killed = time.monotonic()
        held = _ask(database, "SELECT id, stage FROM tasks WHERE lease IS NOT NULL")
        if not held:
            raise RuntimeError("The worker died between two batches. Run this again.")
        with running_workers(servers.settings, WORKER, log):
            while held <= _ask(database, "SELECT id, stage FROM tasks"):
                time.sleep(POLL_SECONDS)
            waited = time.monotonic() - killed
    print(f"The dead worker held {len(held)} tasks. The first was done {waited:.1f} s later.")


def _ask(database: Database, query: str) -> set[tuple[object, ...]]:
    return database.read(lambda connection: set(map(tuple, connection.execute(text(query)))))


if __name__ == "__main__":
    main()
