"""A batch through its stages: lease it, do it, commit it. Both pools run nothing else."""

import logging
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

from sqlalchemy import Connection

from unchart_db import files, jobs, leases, readings
from unchart_db.errors import UnavailableError
from unchart_db.files import LeaseLostError
from unchart_db.leases import Lease
from unchart_db.records import Stage
from unchart_pipeline.errors import SetupError
from unchart_pipeline.failures import Failure, describe_or_fail, unexpected
from unchart_pipeline.progress import Progress, decode_reading
from unchart_workers import compute, listing, unpacking
from unchart_workers.reader import Reader, ReaderDiedError, Readers, StoppedError
from unchart_workers.services import Services

BATCH = {  # a few seconds of work: less costs round trips, more idles cores at the end of a job
    Stage.LIST: 1,
    Stage.FETCH: 16,
    Stage.UNPACK: 1,
    Stage.CLASSIFY: 16,
    Stage.DETECT: 16,
    Stage.EXTRACT: 16,
}
GPU_BATCH = BATCH | {Stage.CLASSIFY: 64, Stage.DETECT: 64}
PUT_OFF_SECONDS = 3
NO_COPY = "The stored copy of this image is gone. Ingest its source again."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Report:
    """What came of a batch in one stage."""

    stage: Stage
    figure_ids: Sequence[int] = ()
    failed: int = 0
    next_stage: Stage | None = None
    """The earliest that any of the figures now waits for."""
    died: bool = False
    put_off_by: Exception | None = None
    seconds: float = 0


class Runner:
    def __init__(self, services: Services, readers: Readers, stages: Collection[Stage]) -> None:
        self._services, self._readers, self._stages = services, readers, stages
        self._database = services.database
        self.batch = BATCH
        """How many images each stage takes at a time."""
        self._last_job: dict[Sequence[Stage], int] = {}

    def next_work(
        self, stages: Sequence[Stage], among: Collection[int] | None = None
    ) -> tuple[int, Stage] | None:
        """Jobs take turns, so a small one is never stuck behind a large one."""
        work = self._database.read(leases.next_work, stages, self._last_job.get(stages, 0), among)
        if work:
            self._last_job[stages] = work[0]
        return work

    def claim(self, job_id: int, stage: Stage, only: Sequence[int] | None = None) -> Lease | None:
        if self._services.stopping.is_set():
            return None
        size, seconds = self.batch[stage], self._services.settings.lease_seconds
        return self._database.write(leases.claim, job_id, stage, size, seconds, only)

    def run(self, first: Lease) -> list[Report]:
        """Do the leased work, and carry the batch on for as long as its next stage is ours.

        Each stage still has its own lease and commit. Carrying on saves fetching and decoding
        the images again for every stage, which adds a fifth to the cost of a chart.
        """
        reports: list[Report] = []
        in_hand: dict[str, bytes] = {}
        lease: Lease | None = first
        with self._readers.borrow() as reader:
            while lease:
                reports.append(report := self._attempt(lease, reader, in_hand))
                if not (report.next_stage and report.next_stage in self._stages):
                    break
                lease = self.claim(lease.job.id, report.next_stage, report.figure_ids)
        return reports

    def _attempt(self, lease: Lease, reader: Reader, in_hand: dict[str, bytes]) -> Report:
        """However the work goes, the lease has ended on return."""
        started = time.monotonic()
        facts = {"job_id": lease.job.id, "stage": lease.stage}
        try:
            with self._services.renewing(lease):
                report = self._work(lease, reader, in_hand)
        except (StoppedError, LeaseLostError):
            self._database.write(leases.release, lease)
            return Report(lease.stage)
        except (UnavailableError, SetupError) as error:
            log.warning("Work was put off. %s", error, extra=facts)
            self._database.write(leases.release, lease, PUT_OFF_SECONDS)
            self._database.write(jobs.note_problem, lease.job.id, str(error))
            self._services.stopping.wait(listing.PAUSE_SECONDS)
            return Report(lease.stage, put_off_by=error)
        except Exception as error:
            cause = str(error) if isinstance(error, ReaderDiedError) else unexpected(error).error
            log.warning("A batch stopped the %s stage: %s", lease.stage, cause, extra=facts)
            failed = self._database.write(leases.blame, lease.token, cause.rstrip("."))
            return Report(lease.stage, failed=failed, died=True)
        seconds = round(time.monotonic() - started, 3)
        counts = {"images": len(report.figure_ids), "failed": report.failed, "seconds": seconds}
        log.info("Finished a batch.", extra=facts | counts)
        return replace(report, seconds=seconds)

    def _work(self, lease: Lease, reader: Reader, in_hand: dict[str, bytes]) -> Report:
        if lease.stage == Stage.LIST:
            listing.list_bucket_page(self._services, lease)
            self._database.write(leases.release, lease)
            return Report(lease.stage)
        if lease.stage == Stage.FETCH:
            fetched = listing.fetch(self._services, lease, in_hand)
            failed = sum(bool(outcome.error) for outcome in fetched.values())
            waiting = [Progress() for outcome in fetched.values() if outcome.image_hash]
            return Report(lease.stage, list(fetched), failed, _earliest(waiting))
        if lease.stage == Stage.UNPACK:
            return Report(
                lease.stage, failed=not unpacking.take_turn(self._services, lease, reader)
            )
        return self._read(lease, reader, in_hand)

    def _read(self, lease: Lease, reader: Reader, in_hand: dict[str, bytes]) -> Report:
        due = {
            figure.image_hash: figure.progress
            for figure in self._database.read(readings.leased_figures, lease)
            if not figure.progress.reading and figure.progress.next_stage == lease.stage.value
        }
        for image_hash in due.keys() - in_hand.keys():
            if (data := self._services.storage.get(image_hash)) is not None:
                in_hand[image_hash] = data
        outcomes: dict[str, Progress | Failure] = dict.fromkeys(due, Failure(NO_COPY))
        if hashes := [image_hash for image_hash in due if image_hash in in_hand]:
            images, before = [in_hand[h] for h in hashes], [due[h] for h in hashes]
            made = reader.call(compute.run_stage, images, before, lease.job.options)
            outcomes.update(zip(hashes, made, strict=True))
        return self._database.write(_commit, lease, outcomes)


def _commit(
    connection: Connection, lease: Lease, outcomes: Mapping[str, Progress | Failure]
) -> Report:
    """Store what was made, and move each figure on as far as its image has got."""
    if not leases.lock(connection, lease):
        return Report(lease.stage)
    made = {h: outcome for h, outcome in outcomes.items() if isinstance(outcome, Progress)}
    readings.save(connection, lease.job.options, made)
    figures = readings.leased_figures(connection, lease)
    moved = [_move_on(connection, figure, outcomes.get(figure.image_hash)) for figure in figures]
    waiting = _earliest(figure.progress for figure in compress(figures, moved))
    return Report(lease.stage, [figure.id for figure in figures], moved.count(False), waiting)


def _earliest(progresses: Iterable[Progress]) -> Stage | None:
    due = {progress.next_stage for progress in progresses if not progress.reading}
    return next((stage for stage in Stage if stage.value in due), None)


def _move_on(
    connection: Connection, figure: readings.Leased, outcome: Progress | Failure | None
) -> bool:
    """False where the figure has failed."""
    if outcome == Failure(NO_COPY):
        files.lose(connection, figure.id, NO_COPY)
        return False
    if isinstance(outcome, Failure):
        leases.fail(connection, figure.id, outcome.error)
        return False
    if not figure.progress.reading:
        leases.advance(connection, figure.id, Stage(figure.progress.next_stage))
        return True
    reading = decode_reading(figure.progress.reading)
    words = describe_or_fail(reading, figure.caption, figure.language)
    if isinstance(words, Failure):
        leases.fail(connection, figure.id, words.error)
        return False
    leases.finish(
        connection, figure.id, reading_id=figure.reading_id, status=reading.status, **vars(words)
    )
    return True
