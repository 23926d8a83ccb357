"""Whatever goes wrong, the job ends by itself with the results of an undisturbed run."""

import signal
import time

import pytest

from tests.support.books import zipped
from tests.support.site import wait_for


@pytest.fixture(autouse=True)
def uploaded(cluster, corpus):
    cluster.upload(corpus)


def held_at(cluster, stage):
    """Start a job and a worker, and return them once work is under way in the stage."""
    cluster.close_gate(stage)
    worker, ingest = cluster.worker(), cluster.start("ingest", cluster.source)
    cluster.wait_at_gate(stage)
    return worker, ingest


def ends_undisturbed(cluster, corpus, ingest):
    assert ingest.finish() == 1  # for the cut-off image
    assert cluster.results() == corpus.undisturbed
    rows = sum(len(c["rows"]) for result in corpus.undisturbed.values() for c in result["charts"])
    assert cluster.sql("select count(*) from chart_values") == [(rows,)]
    cluster.wait_until_done()
    return True


def test_a_worker_is_killed_in_each_stage(cluster, corpus):
    stages = ["fetch", "classify", "detect", "extract"]
    for stage in stages:
        cluster.close_gate(stage)
    ingest = cluster.start("ingest", cluster.source)
    for stage in stages:
        worker = cluster.worker()
        cluster.wait_at_gate(stage)
        worker.kill_all()
        cluster.open_gate(stage)
    cluster.worker()
    assert ends_undisturbed(cluster, corpus, ingest)


def test_redis_is_flushed_and_then_restarted(cluster, corpus):
    cluster.close_gate("detect")
    cluster.worker(queues="gpu")
    fetcher = cluster.worker(queues="cpu")
    ingest = cluster.start("ingest", cluster.source)
    cluster.wait_at_gate("detect")
    fetcher.terminate()
    fetcher.finish()
    cluster.open_gate("detect")
    wait_for(lambda: cluster.redis.llen("unchart:cpu"))
    cluster.close_gate("extract")
    cluster.redis.flushall()
    worker = cluster.worker(queues="cpu")
    cluster.wait_at_gate("extract")
    cluster.servers.redis.stop()
    try:
        cluster.open_gate("extract")
        wait_for(lambda: "The broker at" in worker.output)
    finally:
        cluster.servers.redis.start()
    assert ends_undisturbed(cluster, corpus, ingest)
    cluster.put("late.png", (corpus.folder / "fruit.png").read_bytes())
    cluster.run("ingest", cluster.source, status=1)  # both workers have found Redis again
    assert cluster.results()["late.png"] == corpus.undisturbed["fruit.png"]


def test_postgres_is_away_for_longer_than_a_lease(cluster, corpus):
    worker, ingest = held_at(cluster, "detect")
    cluster.servers.postgres.stop()
    try:
        cluster.open_gate("detect")
        time.sleep(float(cluster.env["UNCHART_LEASE_SECONDS"]) + 1)
    finally:
        cluster.servers.postgres.start()
    assert ends_undisturbed(cluster, corpus, ingest)
    assert "The database at" in worker.output
    assert cluster.servers.password not in worker.output + ingest.output


def test_s3_is_away_for_a_while(cluster, corpus):
    worker, ingest = held_at(cluster, "fetch")  # later stages have the images in hand
    cluster.servers.seaweed.stop()
    try:
        cluster.open_gate("fetch")
        wait_for(lambda: worker.output.count("Work was put off") > 3)
        assert "Held up: s3://" in cluster.run("status").stdout
    finally:
        cluster.servers.seaweed.start()
    assert ends_undisturbed(cluster, corpus, ingest)


def test_every_message_is_delivered_twice(cluster, corpus):
    (cluster.faults / "twice").touch()
    cluster.worker(concurrency=2)
    assert ends_undisturbed(cluster, corpus, cluster.start("ingest", cluster.source))
    assert cluster.calls("extract")["travel.png"] == 1


def test_the_command_and_then_a_worker_are_killed_while_listing(cluster, corpus):
    for start in (lambda: cluster.start("ingest", cluster.source), cluster.worker):
        cluster.close_gate("list")
        lister = start()
        cluster.wait_at_gate("list")
        lister.kill_all()
        assert cluster.sql("select state, total < 6 from job_progress") == [("listing", True)]
    cluster.open_gate("list")
    cluster.worker()
    cluster.wait_until_done()
    assert cluster.results() == corpus.undisturbed


def test_one_prefix_is_ingested_twice_at_once(cluster, corpus):
    cluster.close_gate("list")
    ingests = [cluster.start("ingest", source) for source in (cluster.source, f"{cluster.source}/")]
    cluster.worker()
    cluster.wait_at_gate("list")
    wait_for(lambda: cluster.sql("select * from figures"))
    cluster.open_gate("list")
    assert all(ends_undisturbed(cluster, corpus, ingest) for ingest in ingests)
    assert cluster.sql("select total from job_progress") == [(6,)]


def test_an_image_that_crashes_its_worker_fails_alone(cluster, corpus):
    cluster.poison("fruit.png", "detect", "crash")
    cluster.worker()
    cluster.run("ingest", cluster.source, status=1)
    results = cluster.results()
    assert "detect stage 3 times: its process was ended by SIGSEGV" in results["fruit.png"]["error"]
    assert results | corpus.results("fruit.png") == corpus.undisturbed


def test_an_image_that_hangs_its_worker_fails_alone(cluster, corpus):
    cluster.poison("fruit.png", "extract", "hang")
    cluster.worker(queues="gpu")
    cluster.worker(queues="cpu", UNCHART_TIME_LIMIT_SECONDS="3")
    cluster.run("ingest", cluster.source, status=1)
    results = cluster.results()
    assert "it took longer than 3 seconds" in results["fruit.png"]["error"]
    assert results | corpus.results("fruit.png") == corpus.undisturbed


def test_workers_are_stopped_again_and_again_on_the_same_image(cluster, corpus):
    worker, ingest = held_at(cluster, "classify")
    worker.kill_all()  # from now on each image runs alone, where attempts count
    for _ in range(3):
        cluster.close_gate("classify")
        worker = cluster.worker()
        cluster.wait_at_gate("classify")
        worker.signal_all(signal.SIGTERM)
        assert worker.finish() == 0
    assert cluster.sql("select max(attempts) <= 1 from tasks") == [(True,)]
    cluster.open_gate("classify")
    cluster.worker()
    assert ends_undisturbed(cluster, corpus, ingest)


def test_an_object_is_deleted_after_it_was_listed(cluster, corpus):
    cluster.run("ingest", cluster.source, "--no-wait")
    cluster.remove("fruit.png")
    cluster.worker()
    cluster.wait_until_done()
    results = cluster.results()
    assert "deleted after it was listed" in results["fruit.png"]["error"]
    assert results | corpus.results("fruit.png") == corpus.undisturbed
    cluster.upload(corpus)
    cluster.run("retry", cluster.source, status=1)
    assert cluster.results() == corpus.undisturbed


def test_a_worker_is_killed_half_way_through_a_book_from_the_bucket(cluster, corpus):
    names = ["fruit.png", "photo.jpg", "travel.png"]
    book = zipped({name: (corpus.folder / name).read_bytes() for name in names})
    cluster.put("book.zip", book, folder="books")
    cluster.close_gate("unpack")
    worker = cluster.worker(queues="cpu")
    ingest = cluster.start("ingest", cluster.source.replace("figures", "books"))
    cluster.wait_at_gate("unpack")
    worker.kill_all()
    assert cluster.sql("select images from books") == [(1,)]
    cluster.open_gate("unpack")
    cluster.worker()
    assert ingest.finish() == 0
    found = cluster.sql("select location, status from figures order by position")
    assert found == [(name, corpus.undisturbed[name]["status"]) for name in names]
    cluster.run("delete", 1, "--yes")
    assert cluster.keys("stored") == []
