"""A Celery worker: a task for each stage, chained through the database."""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress

from celery import signals

from unchart_db.errors import UnavailableError
from unchart_db.records import QUEUES, Stage
from unchart_db.roster import Worker
from unchart_pipeline.options import Options
from unchart_workers.broker import Broker, task_name
from unchart_workers.metrics import Metrics
from unchart_workers.reader import Readers
from unchart_workers.runner import GPU_BATCH, Runner
from unchart_workers.services import Services
from unchart_workers.sweeper import Sweeper, worker_name

WINDOW = 2
"""Messages kept waiting on a queue. Whoever takes one sends the next, so any number of workers
stay busy, and a new job's turn comes within a few batches."""

GRACE_SECONDS = 5  # for the batches in hand at a shutdown; what is left then is handed back

log = logging.getLogger(__name__)


class ClusterWorker:
    """Celery's threads do the bookkeeping, and each borrows a reading process for the stages."""

    def __init__(
        self, services: Services, broker: Broker, queues: Sequence[str], concurrency: int
    ) -> None:
        self._services, self._broker = services, broker
        self._queues, self._concurrency = tuple(queues), concurrency
        self._readers = Readers(concurrency, services.settings.time_limit)
        stages = [stage for queue in queues for stage in QUEUES[queue]]
        self._runner = Runner(services, self._readers, stages)
        self.metrics = Metrics(services.database, broker)
        self._asked_to_stop = False

    def serve(self) -> None:
        """Work until SIGTERM or SIGINT."""
        worker = Worker(worker_name(), self._queues, self._concurrency, self._device())
        if worker.device == "cuda" and "cpu" not in self._queues:  # else it extracts them too
            self._runner.batch = GPU_BATCH
        log.info("The worker is ready.", extra={"worker": vars(worker)})
        for stages in QUEUES.values():
            for stage in stages:
                self._register(stage)
        signals.setup_logging.connect(_keep_our_logging)
        signals.worker_shutting_down.connect(self._wind_down)
        self._services.database.wait_out_outages(until=self._services.stopping)
        celery = self._broker.app.Worker(
            hostname=worker.name,
            queues=self._queues,
            pool="threads",
            concurrency=self._concurrency,
            quiet=True,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        try:
            with Sweeper(self._services, worker).running(after_each=self._wake_all):
                celery.start()
        finally:
            self._readers.stop()
        if celery.exitcode not in (None, 0) and not self._asked_to_stop:
            raise UnavailableError("Celery stopped by itself. The log above says why.")
        log.info("The worker has stopped.")

    def _device(self) -> str:
        if "gpu" not in self._queues:
            return "cpu"
        with self._readers.borrow() as reader:
            return reader.prepare(Options())

    def _register(self, stage: Stage) -> None:
        def task(job_id: int) -> None:
            try:
                self._run(job_id, stage)
            except UnavailableError as error:  # at a shutdown; the lease will lapse
                log.warning("%s", error)

        self._broker.app.task(name=task_name(stage), shared=False, lazy=False)(task)

    def _run(self, job_id: int, stage: Stage) -> None:
        lease = self._runner.claim(job_id, stage)
        if lease:
            with suppress(UnavailableError):
                self._wake(next(queue for queue in QUEUES if stage in QUEUES[queue]))
            for report in self._runner.run(lease):
                self.metrics.observe(report)
        with suppress(UnavailableError):  # the sweeper reports it, and sends what was not sent
            self._wake_all()

    def _wake_all(self) -> None:
        for queue in QUEUES:
            self._wake(queue)

    def _wake(self, queue: str) -> None:
        """Send a message if the queue runs low and the database has work that is due."""
        if self._broker.depth(queue) < WINDOW and (work := self._runner.next_work(QUEUES[queue])):
            self._broker.publish(queue, *work)

    def _wind_down(self, **_: object) -> None:
        self._asked_to_stop = True
        self._services.stopping.set()
        timer = threading.Timer(GRACE_SECONDS, self._readers.stop)
        timer.daemon = True
        timer.start()


def _keep_our_logging(**_: object) -> None:
    """Celery leaves logging alone when this signal has a receiver."""
