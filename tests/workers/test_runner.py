"""The runner's bookkeeping, with a scripted reader in place of the pipeline."""

from contextlib import contextmanager

import msgspec
import pytest

from tests.support.states import LAPSED, list_job, reading_of, sql
from unchart_db import leases
from unchart_db.errors import UnavailableError
from unchart_db.records import QUEUES, Stage
from unchart_db.roster import Worker
from unchart_pipeline.errors import SetupError
from unchart_pipeline.progress import Progress
from unchart_workers.reader import StoppedError
from unchart_workers.runner import Runner
from unchart_workers.services import Services
from unchart_workers.settings import Settings
from unchart_workers.storage import FolderStorage
from unchart_workers.sweeper import Sweeper

DONE = Progress(reading=msgspec.json.encode(reading_of(48)))


class Scripted:
    def __init__(self, answer):
        self.answer, self.images = answer, []

    @contextmanager
    def borrow(self):
        yield self

    def call(self, function, images, before, options):
        self.images += images
        return [self.answer() for _ in images]


@pytest.fixture
def services(database, tmp_path):
    storage = FolderStorage(tmp_path / "images")
    storage.put("stored", b"image")
    return Services(Settings("", ""), database, storage)


def classify(services, job, answer, stages=()):
    reader = Scripted(answer)
    runner = Runner(services, reader, stages)
    runner.run(runner.claim(job.id, Stage.CLASSIFY))
    return reader.images


@pytest.mark.parametrize(("queues", "left"), [(["gpu"], [("extract",)]), (["gpu", "cpu"], [])])
def test_a_batch_goes_on_as_far_as_the_worker_s_queues_reach(services, database, queues, left):
    answers = iter([Progress(b"kind"), Progress(b"kind", b"marks"), DONE])
    stages = [stage for queue in queues for stage in QUEUES[queue]]
    classify(services, list_job(database, {"a": "stored"}), lambda: next(answers), stages)
    assert sql(database, "select stage from tasks") == left


def test_a_repeated_image_is_read_once(services, database):
    first = list_job(database, {"a": "stored", "b": "stored"})
    second = list_job(database, {"c": "stored"}, "/other")
    assert classify(services, first, lambda: DONE) == [b"image"]
    assert classify(services, second, lambda: DONE) == []
    assert sql(database, "select value from chart_values") == [(48,)] * 3


def test_work_cannot_be_committed_once_its_lease_is_lost(services, database):
    def outlive_the_lease():
        sql(database, "update tasks set due_at = 0 returning id")
        database.write(leases.expire)
        return DONE

    classify(services, list_job(database, {"a": "stored"}), outlive_the_lease)
    assert sql(database, "select count(*) from readings") == [(0,)]
    assert sql(database, "select state, done from job_progress") == [("running", 0)]


@pytest.mark.parametrize("error", [UnavailableError, SetupError, StoppedError])
def test_what_is_not_the_image_s_fault_uses_no_attempt(services, database, error):
    def interrupt():
        services.stopping.set()
        raise error("Not now.")

    classify(services, list_job(database, {"a": "stored"}), interrupt)
    assert sql(database, "select lease, attempts, suspect from tasks") == [(None, 0, False)]


def test_a_lost_copy_fails_and_the_next_ingest_brings_it_back(services, database):
    classify(services, list_job(database, {"a": "lost"}), lambda: DONE)
    assert "Ingest its source again" in sql(database, "select error from figures")[0][0]
    services.storage.put("lost", b"image")
    classify(services, list_job(database, {"a": "lost"}), lambda: DONE)
    assert sql(database, "select status from figures") == [("read",)]


def test_after_an_outage_the_sweeper_lets_the_living_renew(services, database, monkeypatch):
    def away(**_):
        raise UnavailableError

    job = list_job(database, {"a": "stored"})
    lease = database.write(leases.claim, job.id, Stage.CLASSIFY, 1, LAPSED)
    sweeper = Sweeper(services, Worker("test", ("cpu",), 1, "cpu"))
    with monkeypatch.context() as patch, pytest.raises(UnavailableError):
        patch.setattr(database, "transaction", away)
        sweeper.sweep()
    sweeper.sweep()
    assert database.write(leases.lock, lease) == {1}
