"""The pool that does a job's work when there is no broker: a thread and a reader for each core."""

import threading
from collections.abc import Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from db.records import Stage
from db.roster import Worker
from pipeline.errors import SetupError
from workers.reader import Readers
from workers.runner import QUEUES, Runner
from workers.services import Services
from workers.sweeper import Sweeper, worker_name

STAGES = (Stage.EXTRACT, Stage.DETECT, Stage.CLASSIFY, Stage.UNPACK, Stage.FETCH)
IDLE_SECONDS = 0.1


@contextmanager
def local_pool(
    services: Services, job_ids: Collection[int], size: int
) -> Iterator[list[Future[None]]]:
    """Work on these jobs while the context lasts. A future ends early only with an error."""
    readers = Readers(size, services.settings.time_limit)
    runner, looking = Runner(services, readers, STAGES), threading.Lock()

    def work() -> None:
        while not services.stopping.is_set():
            with looking:  # so an idle pool asks the database no more often than one thread would
                found = runner.next_work(STAGES, job_ids)
                lease = found and runner.claim(*found)
                if not lease:
                    services.stopping.wait(IDLE_SECONDS)
                    continue
            if isinstance(error := runner.run(lease)[-1].put_off_by, SetupError):
                raise error  # no other worker will do better, and the job can be resumed

    worker = Worker(worker_name(), tuple(QUEUES), size, device="local")
    with Sweeper(services, worker).running(), ThreadPoolExecutor(size) as threads:
        try:
            yield [threads.submit(work) for _ in range(size)]
        finally:
            services.stopping.set()
            readers.stop()
