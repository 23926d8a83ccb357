from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.states import LAPSED, LONG, list_job, sql
from unchart_db import files, jobs, leases
from unchart_db.records import Stage

THREE = {"a": "1", "b": "2", "c": "3"}


def claim(database, job, limit=10, seconds=LONG):
    return database.write(leases.claim, job.id, Stage.CLASSIFY, limit, seconds)


def test_racing_claims_share_no_task(database):
    job = list_job(database, {str(n): str(n) for n in range(40)})
    with ThreadPoolExecutor(8) as threads:
        claims = list(threads.map(lambda _: claim(database, job, limit=2), range(40)))
    covered = [f for lease in claims if lease for f in database.write(leases.lock, lease)]
    assert sorted(covered) == list(range(1, 41))


def test_only_a_lease_that_was_not_renewed_is_taken_back(database):
    job = list_job(database, THREE)
    kept, dropped = claim(database, job, 1, LAPSED), claim(database, job, 2, LAPSED)
    database.write(leases.renew, kept, LONG)
    assert database.write(leases.expire) == 1
    database.write(leases.renew, dropped, LONG)
    assert database.write(leases.lock, kept) == {1}
    assert database.write(leases.lock, dropped) == set()


def test_a_batch_that_died_is_retried_one_image_at_a_time(database):
    job = list_job(database, THREE)
    database.write(leases.blame, claim(database, job).token, "it crashed")
    sizes = [len(database.write(leases.lock, claim(database, job))) for _ in THREE]
    assert sizes == [1, 1, 1]


def test_an_image_fails_at_its_third_death_alone(database):
    job = list_job(database, THREE)
    failed = [database.write(leases.blame, claim(database, job).token, "it hung") for _ in range(4)]
    assert failed == [0, 0, 0, 1]
    [(source, error)] = sql(database, "select source, error from figures where status = 'failed'")
    assert source == "/figures/a"
    assert "classify stage 3 times: it hung" in error


def test_an_image_outlasts_many_lost_machines_but_not_endlessly(database):
    job = list_job(database, {"a": "1"})
    deaths = 0
    while claim(database, job, seconds=LAPSED):
        deaths += database.write(leases.expire)
    assert deaths == leases.MAX_VANISHINGS
    assert "its worker vanished" in sql(database, "select error from figures")[0][0]


def test_work_that_is_handed_back_uses_no_attempt(database):
    job = list_job(database, {"a": "1"})
    for _ in range(5):
        database.write(leases.release, claim(database, job))
    assert sql(database, "select attempts, suspect from tasks") == [(0, False)]


def test_work_that_was_put_off_waits(database):
    job = list_job(database, THREE)
    database.write(leases.release, claim(database, job), LONG)
    assert claim(database, job) is None


def test_jobs_take_turns_and_a_cancelled_one_has_none(database):
    first, second, third = (list_job(database, THREE, name) for name in ("/a", "/b", "/c"))
    database.write(jobs.cancel, second)
    turns = [
        database.read(leases.next_work, [Stage.DETECT, Stage.CLASSIFY], after, None)
        for after in (0, first.id, third.id)
    ]
    assert turns == [(job.id, Stage.CLASSIFY) for job in (first, third, first)]
    assert claim(database, second) is None


def test_a_listing_that_lost_its_lease_can_change_nothing(database):
    job = database.write(jobs.start, "/figures", None)
    lapsed = database.write(leases.claim_listing, job, LAPSED)
    assert database.write(leases.claim_listing, job, LONG)
    assert database.write(leases.claim_listing, job, LONG) is None
    with pytest.raises(files.LeaseLostError):
        database.write(files.finish_listing, lapsed)
    assert sql(database, "select state from job_progress") == [("listing",)]
