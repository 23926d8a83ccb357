"""The workers that are alive, by their own recent word."""

from dataclasses import dataclass

from sqlalchemy import Connection, delete, select

from unchart_db.engine import insert, now
from unchart_db.tables import workers

SILENCE_SECONDS = 15  # several missed rounds of the sweeper


@dataclass(frozen=True)
class Worker:
    name: str
    queues: tuple[str, ...]
    concurrency: int
    device: str


def check_in(connection: Connection, worker: Worker) -> None:
    row = {**vars(worker), "queues": ",".join(worker.queues), "seen_at": now()}
    connection.execute(
        insert(connection, workers)
        .values(row)
        .on_conflict_do_update(index_elements=["name"], set_=row)
    )


def check_out(connection: Connection, worker: Worker) -> None:
    """Remove a worker, and those that died without doing so."""
    silent = workers.c.seen_at < now() - SILENCE_SECONDS
    connection.execute(delete(workers).where((workers.c.name == worker.name) | silent))


def alive(connection: Connection) -> list[Worker]:
    rows = connection.execute(
        select(workers).where(workers.c.seen_at >= now() - SILENCE_SECONDS).order_by(workers.c.name)
    )
    return [Worker(r.name, tuple(r.queues.split(",")), r.concurrency, r.device) for r in rows]
