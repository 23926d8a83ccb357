"""Finding figures and adding uploads, on SQLite and on PostgreSQL."""

from dataclasses import replace

import pytest

from tests.support.states import correct, list_job, read_all, reading_of, sql
from unchart_db import browse, jobs, uploads
from unchart_db.browse import Filter
from unchart_db.errors import RequestError
from unchart_db.files import Found
from unchart_pipeline.result import Reading


def test_figures_are_filtered_searched_and_paged(database):
    by_hash = {
        "a": reading_of(1, label="Äpfel"),
        "b": reading_of(2, "needs_review", label="Pears 100%"),
        "c": replace(reading_of(3, "needs_review"), kind="pie"),
        "d": Reading(kind="other", status="not_a_chart"),
    }
    for job in ("/first", "/second"):
        read_all(database, list_job(database, {f"{h}.png": h for h in by_hash}, job), by_hash)
    list_job(database, {"unread.png": "e"}, "/third")
    sql(database, "update appearances set position = 1 where job_id = 2 returning id")

    def found(**chosen):
        figures = database.read(browse.page, Filter(**chosen), 10).figures
        return "".join(sorted(figure.image_hash for figure in figures))

    assert (found(), found(job=1), found(kind="pie")) == ("aabbccdd", "abcd", "cc")
    assert (found(status="read"), found(queue="undescribed")) == ("aa", "d")
    searches = ["Äpfel", "PEARS first", "100%", "_", "d.png\0", "'; --"]
    assert [found(search=words) for words in searches] == ["aa", "b", "bb", "", "dd", ""]
    waiting = database.read(browse.page, Filter(job=1, queue="review"), 10).figures
    correct(database, waiting[0].id, approved=True)
    assert found(job=1, queue="review") == waiting[1].image_hash

    def ids(**place):
        page = database.read(browse.page, Filter(), 3, **place)
        return [figure.id for figure in page.figures], page.remaining

    assert [ids(), ids(after=6), ids(before=7)] == [([1, 2, 3], 5), ([7, 8], 0), ([4, 5, 6], 3)]


def test_uploads_add_up_and_stop_with_their_job(database):
    job = database.write(uploads.start, "Pets")

    def add(name, content):
        file = Found(name=name, source=name, version=content, content=content, image_hash=content)
        database.write(uploads.add, job, file)

    for name, content in [("a.png", "1"), ("b.png", "1"), ("b.png", "1"), ("a.png", "2")]:
        add(name, content)
    assert sql(database, "select state, total from job_progress") == [("running", 2)]
    database.write(jobs.cancel, job)
    with pytest.raises(RequestError, match="cancelled"):
        add("c.png", "3")
    assert sql(database, "select count(*) from tasks") == [(2,)]
    assert database.write(uploads.start, "Pets").name == "upload:Pets (2)"
