"""One batch through one stage: lease it, do it, commit it. Both pools run nothing else."""

import logging
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from db import files, jobs, leases, readings
from db.errors import UnavailableError
from db.files import LeaseLostError
from db.leases import Lease
from db.records import Progress, Stage, decode_reading
from pipeline.errors import SetupError
from workers import listing
from workers.failures import Failure, describe_or_fail, unexpected
from workers.reader import ReaderDiedError, Readers, StoppedError
from workers.services import Services

QUEUES = {  # later stages first, so that results come soon and work does not pile up half done
    "gpu": (Stage.DETECT, Stage.CLASSIFY),
    "cpu": (Stage.EXTRACT, Stage.LIST, Stage.FETCH),
}
BATCH = {  # about a second's work at most, so that no core idles long at the end of a job
    Stage.LIST: 1,
    Stage.FETCH: 16,
    Stage.CLASSIFY: 16,
    Stage.DETECT: 4,
    Stage.EXTRACT: 8,
}
PUT_OFF_SECONDS = 3
NO_COPY = "The stored copy of this image is gone. Ingest its source again."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Report:
    """What came of a batch."""

    images: int = 0
    failed: int = 0
    died: bool = False
    put_off_by: Exception | None = None


class Runner:
    def __init__(self, services: Services, readers: Readers) -> None:
        self.services = services
        self.readers = readers
        self._database = services.database
        self._last_job: dict[Sequence[Stage], int] = {}

    def next_work(
        self, stages: Sequence[Stage], among: Collection[int] | None = None
    ) -> tuple[int, Stage] | None:
        """Jobs take turns, so a small one is never stuck behind a large one."""
        work = self._database.read(leases.next_work, stages, self._last_job.get(stages, 0), among)
        if work:
            self._last_job[stages] = work[0]
        return work

    def claim(self, job_id: int, stage: Stage) -> Lease | None:
        if self.services.stopping.is_set():
            return None
        seconds = self.services.settings.lease_seconds
        return self._database.write(leases.claim, job_id, stage, BATCH[stage], seconds)

    def run(self, lease: Lease) -> Report:
        """Do the leased work. However that goes, the lease has ended on return."""
        started = time.monotonic()
        facts = {"job_id": lease.job.id, "stage": lease.stage}
        try:
            with self.services.renewing(lease):
                report = self._work(lease)
        except (StoppedError, LeaseLostError):
            self._database.write(leases.release, lease)
            return Report()
        except (UnavailableError, SetupError) as error:
            log.warning("Work was put off. %s", error, extra=facts)
            self._database.write(leases.release, lease, PUT_OFF_SECONDS)
            self._database.write(jobs.note_problem, lease.job.id, str(error))
            self.services.stopping.wait(listing.PAUSE_SECONDS)
            return Report(put_off_by=error)
        except Exception as error:
            cause = str(error) if isinstance(error, ReaderDiedError) else unexpected(error).error
            log.warning("A batch stopped the %s stage: %s", lease.stage, cause, extra=facts)
            failed = self._database.write(leases.blame, lease.token, cause.rstrip("."))
            return Report(failed=failed, died=True)
        seconds = round(time.monotonic() - started, 3)
        counts = {"images": report.images, "failed": report.failed, "seconds": seconds}
        log.info("Finished a batch.", extra=facts | counts)
        return report

    def _work(self, lease: Lease) -> Report:
        if lease.stage == Stage.LIST:
            listing.list_bucket_page(self.services, lease)
            self._database.write(leases.release, lease)
            return Report()
        if lease.stage == Stage.FETCH:
            fetched = listing.fetch(self.services, lease)
            return Report(len(fetched), sum(bool(outcome.error) for outcome in fetched))
        return self._read(lease)

    def _read(self, lease: Lease) -> Report:
        due = {
            figure.image_hash: figure.progress
            for figure in self._database.read(readings.leased_figures, lease)
            if not figure.progress.reading and figure.progress.next_stage == lease.stage
        }
        images = {h: data for h in due if (data := self.services.storage.get(h)) is not None}
        outcomes: dict[str, Progress | Failure] = dict.fromkeys(due, Failure(NO_COPY))
        if images:
            before = [due[image_hash] for image_hash in images]
            with self.readers.borrow() as reader:
                made = reader.run_stage(lease.stage, [*images.values()], before, lease.job.options)
            outcomes.update(zip(images, made, strict=True))
        return self._database.write(_commit, lease, outcomes)


def _commit(
    connection: Connection, lease: Lease, outcomes: Mapping[str, Progress | Failure]
) -> Report:
    """Store what was made, and move each figure on as far as its image has got."""
    if not leases.lock(connection, lease):
        return Report()
    made = {h: outcome for h, outcome in outcomes.items() if isinstance(outcome, Progress)}
    readings.save(connection, lease.job.options, made)
    figures = readings.leased_figures(connection, lease)
    moved = [_move_on(connection, figure, outcomes.get(figure.image_hash)) for figure in figures]
    return Report(len(figures), moved.count(False))


def _move_on(
    connection: Connection, figure: readings.Figure, outcome: Progress | Failure | None
) -> bool:
    """False where the figure has failed."""
    if outcome == Failure(NO_COPY):
        files.lose(connection, figure.id, NO_COPY)
        return False
    if isinstance(outcome, Failure):
        leases.fail(connection, figure.id, outcome.error)
        return False
    if not figure.progress.reading:
        leases.advance(connection, figure.id, figure.progress.next_stage)
        return True
    reading = decode_reading(figure.progress.reading)
    words = describe_or_fail(reading, figure.caption)
    if isinstance(words, Failure):
        leases.fail(connection, figure.id, words.error)
        return False
    leases.finish(
        connection, figure.id, reading_id=figure.reading_id, status=reading.status, **vars(words)
    )
    return True
