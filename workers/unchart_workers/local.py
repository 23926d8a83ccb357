"""The pool that does a job's work when there is no broker: a thread and a reader for each core."""

import logging
import threading
from collections.abc import Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from unchart_db.records import QUEUES, Stage
from unchart_db.roster import Worker
from unchart_pipeline.errors import SetupError
from unchart_workers.reader import Readers
from unchart_workers.runner import PUT_OFF_SECONDS, Runner
from unchart_workers.services import Services
from unchart_workers.sweeper import Sweeper, worker_name

QUEUED = {stage for stages in QUEUES.values() for stage in stages}
STAGES = tuple(stage for stage in reversed(Stage) if stage in QUEUED and stage != Stage.LIST)
"""Later ones first, as in `QUEUES`. The command itself does the listing."""
IDLE_SECONDS = 0.1
STANDBY_SECONDS = 0.5  # a pool for all jobs is idle for hours

log = logging.getLogger(__name__)


@contextmanager
def local_pool(
    services: Services, job_ids: Collection[int] | None, size: int
) -> Iterator[list[Future[None]]]:
    """Work on these jobs while the context lasts. A future ends early only with an error.

    With None, work on every job, and outlast errors.
    """
    readers = Readers(size, services.settings.time_limit)
    runner, looking = Runner(services, readers, STAGES), threading.Lock()

    def work() -> None:
        while not services.stopping.is_set():
            with looking:  # so an idle pool asks the database no more often than one thread would
                found = runner.next_work(STAGES, job_ids)
                lease = found and runner.claim(*found)
                if not lease:
                    services.stopping.wait(IDLE_SECONDS if job_ids else STANDBY_SECONDS)
                    continue
            if isinstance(error := runner.run(lease)[-1].put_off_by, SetupError) and job_ids:
                raise error  # no other worker will do better, and the job can be resumed

    def stand_by() -> None:
        while not services.stopping.is_set():
            try:
                work()
            except Exception as error:  # such as a full disk, which someone may clear
                log.warning("Reading is held up. %s", error)
                services.stopping.wait(PUT_OFF_SECONDS)

    worker = Worker(worker_name(), tuple(QUEUES), size, device="local")
    with Sweeper(services, worker).running(), ThreadPoolExecutor(size) as threads:
        try:
            yield [threads.submit(stand_by if job_ids is None else work) for _ in range(size)]
        finally:
            services.stopping.set()
            readers.stop()
