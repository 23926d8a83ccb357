from dataclasses import fields

import pytest

from tests.support.states import list_job, read_all, reading_of, sql
from unchart_db import job_images, jobs, leases, progress
from unchart_db.errors import UnavailableError
from unchart_pipeline.options import Options
from unchart_pipeline.result import Row

VALUES = "select source, value from chart_values order by source"


def test_the_views_have_the_promised_columns(database):
    promised = {
        "job_progress": "job_id, name, state, total, done, failed, needs_review",
        "figures": "figure_id, job_id, source, location, image_hash, caption, kind, status, "
        "approved, title, alt_text, long_description, error",
        "trusted_values": "figure_id, job_id, source, panel, row_index, kind, title, x_title, "
        "y_title, status, approved, " + ", ".join(f'v."{field.name}"' for field in fields(Row)),
    }
    read_all(database, list_job(database, {"a": "1"}), {"1": reading_of(48)})
    rows = {
        view: sql(database, f"select {names} from {view} v") for view, names in promised.items()
    }
    assert rows["job_progress"] == [(1, "/figures", "done", 1, 1, 0, 0)]
    assert rows["figures"][0][:8] == (1, 1, "/figures/a", None, "1", None, "bar", "read")
    assert rows["trusted_values"][0][3:13] == (
        0, 0, "bar", "Pets", "Pet", None, "read", False, None, "Dogs",
    )  # fmt: skip
    assert rows["trusted_values"][0].count("[1.0, 2.0, 3.0, 4.0]") == 1


def test_trusted_values_leave_out_what_needs_review(database):
    job = list_job(database, {"a": "1", "b": "2"})
    read_all(database, job, {"1": reading_of(48), "2": reading_of(7, "needs_review")})
    assert sql(database, "select value from trusted_values") == [(48,)]
    assert sql(database, "select done, needs_review from job_progress") == [(2, 1)]


def test_text_is_stored_as_text(database):
    label = "'); drop table jobs; -- %s :name \0"
    read_all(database, list_job(database, {"a": "1"}), {"1": reading_of(1, label=label)})
    assert sql(database, "select label from chart_values") == [(label.replace("\0", "\ufffd"),)]


def test_a_changed_file_replaces_its_old_figure(database):
    read_all(database, list_job(database, {"a": "1"}), {"1": reading_of(48)})
    job = list_job(database, {"a": "2"})
    assert sql(database, VALUES) == []
    read_all(database, job, {"2": reading_of(50)})
    assert sql(database, VALUES) == [("/figures/a", 50)]


def test_a_removed_file_keeps_its_values_but_a_renamed_one_is_not_counted_twice(database):
    known = {"1": reading_of(48), "2": reading_of(7)}
    read_all(database, list_job(database, {"old": "1", "removed": "2"}), known)
    read_all(database, list_job(database, {"new": "1"}), known)
    assert sql(database, VALUES) == [("/figures/new", 48), ("/figures/removed", 7)]


def test_the_first_reading_of_an_image_stands(database):
    read_all(database, list_job(database, {"a": "1"}, "/one"), {"1": reading_of(48)})
    read_all(database, list_job(database, {"a": "1"}, "/two"), {"1": reading_of(49)})
    assert sql(database, VALUES) == [("/one/a", 48), ("/two/a", 48)]


def test_a_newer_reader_replaces_the_old_reading_only_when_it_is_done(database):
    job = list_job(database, {"a": "1"})
    read_all(database, job, {"1": reading_of(48)})
    assert database.write(jobs.reread, job, None) == 0
    sql(database, "update readings set reader_version = 0 returning id")
    assert database.write(jobs.reread, job, None) == 1
    assert sql(database, "select state, done from job_progress") == [("running", 0)]
    assert sql(database, VALUES) == [("/figures/a", 48)]
    read_all(database, job, {"1": reading_of(49)})
    assert sql(database, VALUES) == [("/figures/a", 49)]


def test_a_job_keeps_its_options_until_others_are_chosen(database):
    russian = Options("tesseract", "rus")
    read_all(database, list_job(database, {"a": "1"}, options=russian), {"1": reading_of(48)})
    assert list_job(database, {"a": "1"}).options == russian
    assert sql(database, "select state from job_progress") == [("done",)]
    list_job(database, {"a": "1"}, options=Options())
    assert sql(database, "select state from job_progress") == [("running",)]


def test_status_groups_failures_by_cause_and_retry_queues_them(database):
    job = list_job(database, {"a": "1", "b": "2", "c": "3", "d": "4"})
    for figure_id, error in enumerate(["Too large.", "Empty.", "Empty."], start=1):
        database.write(leases.fail, figure_id, error)
    [status] = database.read(progress.statuses)
    a, b, c = (progress.Failed(n, f"/figures/{name}") for n, name in enumerate("abc", start=1))
    assert status.failures == [
        progress.Failure("Empty.", 2, b.name, [b, c]),
        progress.Failure("Too large.", 1, a.name, [a]),
    ]
    assert (status.done, status.stages, status.rate > 0) == (3, {"classify": 1}, True)
    assert sql(database, "select done from job_progress") == [(status.done,)]
    assert database.write(jobs.retry, job) == 3
    assert database.read(progress.backlog) == {"classify": 4}
    assert sql(database, "select done, failed from job_progress") == [(0, 0)]


def test_deleting_a_job_erases_only_images_that_no_other_job_has(database):
    known = {name: reading_of(1) for name in ("shared", "old", "new")}
    read_all(database, list_job(database, {"a": "shared"}, "/kept"), known)
    list_job(database, {"a": "shared", "b": "old"})
    job = list_job(database, {"a": "shared", "b": "new"})
    erased = []
    while database.write(job_images.delete_some, job.id, erased.extend):
        pass
    assert sorted(erased) == ["new", "old"]
    assert sql(database, "select image_hash from readings") == [("shared",)]
    assert sql(database, "select name from job_progress") == [("/kept",)]
    assert sql(database, VALUES) == [("/kept/a", 1)]


def test_a_deletion_that_storage_interrupts_can_be_finished(database):
    job = list_job(database, {"a": "1"})

    def away(_):
        raise UnavailableError

    with pytest.raises(UnavailableError):
        while database.write(job_images.delete_some, job.id, away):
            pass
    erased = []
    while database.write(job_images.delete_some, job.id, erased.extend):
        pass
    assert erased == ["1"]
