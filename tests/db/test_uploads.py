"""Jobs that wait for the files declared to them, on SQLite and on PostgreSQL."""

from tests.support.states import correct, list_job, read_all, reading_of, sql
from unchart_db import books, browse, jobs, leases, progress, uploads
from unchart_db.browse import Filter
from unchart_db.files import Found


def arrive(database, job, name):
    file = Found(name=name, source=name, version=name, content=name, image_hash=name)
    database.write(uploads.add, job, file)
    read_all(database, job, {name: reading_of(1)})


def standing(database):
    return sql(database, "select state, done, total, failed from job_progress")[0]


def test_a_job_is_not_done_until_its_files_have_come_or_been_named_as_missing(database):
    job = database.write(uploads.start, "Pets")
    database.write(uploads.expect, job, ["a.png", "b.png", "c.png"])
    arrive(database, job, "a.png")
    database.write(uploads.expect, job, ["a.png", "b.png"])  # neither is counted twice
    assert (database.write(uploads.give_up_overdue), database.read(progress.backlog)) == (0, {})
    assert standing(database) == ("running", 1, 3, 0)

    database.write(jobs.cancel, job)
    database.write(uploads.stop_waiting, job)
    assert database.write(uploads.give_up_overdue) == 0
    assert standing(database) == ("cancelled", 1, 3, 0)
    database.write(jobs.retry, job)
    assert database.write(uploads.give_up_overdue) == 2
    assert standing(database) == ("done", 3, 3, 2)
    [failure] = database.read(progress.statuses)[0].failures
    assert failure.error == uploads.NEVER_CAME
    assert [figure.name for figure in failure.figures] == ["b.png", "c.png"]
    assert database.write(jobs.retry, job) == 0

    arrive(database, job, "c.png")
    assert standing(database) == ("done", 3, 3, 1)


def test_each_file_that_arrives_gives_the_others_more_time(database):
    job = database.write(uploads.start, "Pets")
    database.write(uploads.expect, job, ["a.png", "b.png"])
    sql(database, f"update tasks set due_at = due_at - {uploads.PATIENCE_SECONDS + 1} returning id")
    arrive(database, job, "a.png")
    assert database.write(uploads.give_up_overdue) == 0


def test_a_book_that_failed_is_not_counted_as_described(database):
    job = list_job(database, {"Atlas.EPUB": "1", "photo.png": "2"})
    assert database.read(books.coverage, None) == books.Coverage(0, 0, unfinished=True)
    for figure_id in (1, 2):
        database.write(leases.fail, figure_id, "Damaged.")
    assert database.read(books.coverage, job.id) == books.Coverage(0, 1, unfinished=False)
    assert database.read(books.coverage, job.id + 1).unopened == 0


def test_figures_are_filtered_by_what_people_decided(database):
    job = list_job(database, {name: name for name in "abc"})
    read_all(database, job, {name: reading_of(1) for name in "abc"})
    correct(database, 1, approved=True)
    correct(database, 2, decorative=True)

    def found(**chosen):
        return [figure.id for figure in database.read(browse.page, Filter(**chosen), 9).figures]

    assert (found(approved=True), found(decorative=True)) == ([1], [2])
    assert found(approved=False, decorative=False) == [3]
