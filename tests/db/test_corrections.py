from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest

from tests.support.states import correct, list_job, read_all, reading_of, sql
from unchart_db import browse, corrections, figures, job_images, jobs, leases, undoing
from unchart_db.browse import Filter
from unchart_db.corrections import Edit
from unchart_db.errors import ConflictError, RequestError
from unchart_pipeline.editing.table import with_kind

DOUBTFUL = reading_of(48, "needs_review")
VALUES = "select source, value, approved from chart_values order by source"


@pytest.fixture
def job(database):
    """Two figures of one image."""
    job = list_job(database, {"a": "1", "b": "1"})
    read_all(database, job, {"1": DOUBTFUL})
    return job


def undo(database, figure_id):
    version = database.read(figures.numbered, figure_id).version
    return database.write(undoing.undo, figure_id, version, "Ann")


def test_a_table_belongs_to_the_image_and_words_and_approval_to_the_figure(database, job):
    figure = correct(database, 1, reading=reading_of(50, "needs_review"), approved=True)
    correct(database, 2, long_description="Mine")
    assert sql(database, VALUES) == [("/figures/a", 50, True), ("/figures/b", 50, False)]
    assert sql(database, "select source from trusted_values") == [("/figures/a",)]
    assert sql(database, "select needs_review from job_progress") == [(1,)]
    assert ("50" in figure.alt_text, "50" in database.read(figures.numbered, 2).alt_text) == (
        True,
        False,
    )
    assert sql(database, "select figure_id from figures where long_description = 'Mine'") == [(2,)]


def test_alt_text_follows_the_table_until_it_is_edited(database, job):
    assert "50" in correct(database, 1, reading=reading_of(50)).alt_text
    correct(database, 1, alt_text=" My\nwords ")
    assert correct(database, 1, reading=reading_of(51)).alt_text == "My words"
    assert "51" in correct(database, 1, alt_text=None).alt_text
    assert correct(database, 1, decorative=True).alt_text is None


def test_an_approval_lapses_with_its_table_and_undo_brings_both_back(database, job):
    correct(database, 1, approved=True)
    correct(database, 2, reading=reading_of(50, "needs_review"))
    assert sql(database, VALUES) == [("/figures/a", 50, False), ("/figures/b", 50, False)]
    undo(database, 2)
    assert sql(database, VALUES) == [("/figures/a", 48, True), ("/figures/b", 48, False)]


def test_undo_goes_back_step_by_step_and_the_history_keeps_every_step(database, job):
    correct(database, 1, reading=with_kind(DOUBTFUL, "other"), alt_text="A dog")
    correct(database, 1, alt_text="Two dogs")
    assert undo(database, 1).alt_text == "A dog"
    figure = undo(database, 1)
    assert (figure.reading, figure.review.decisions.alt_text) == (DOUBTFUL, None)
    with pytest.raises(RequestError, match="no correction"):
        undo(database, 1)
    entries = database.read(corrections.history, figure)
    assert [entry.undoes for entry in entries] == [1, 2, None, None]
    assert entries[-1].summary == "changed the kind to other, wrote the alt text"
    of_twin = database.read(corrections.history, database.read(figures.numbered, 2))
    assert [(entry.id, entry.own) for entry in of_twin] == [(4, False), (1, False)]


def test_undo_does_not_take_back_a_newer_table_from_another_figure(database, job):
    correct(database, 1, reading=reading_of(50))
    correct(database, 2, reading=reading_of(51))
    with pytest.raises(ConflictError):
        undo(database, 1)


def test_of_editors_who_began_from_one_version_only_one_succeeds(database, job):
    version = database.read(figures.numbered, 1).version

    def write(name):
        try:
            return database.write(
                corrections.correct, 1, version, Edit(alt_text=name), name
            ).alt_text
        except ConflictError:
            return None

    with ThreadPoolExecutor(4) as threads:
        [winner] = filter(None, threads.map(write, "ABCD"))
    assert sql(database, "select author from correction_history") == [(winner,)]


def test_a_new_reading_shows_only_where_nobody_has_approved_the_old(database, job):
    correct(database, 1, approved=True)
    seen = database.read(figures.numbered, 2).version
    sql(database, "update readings set reader_version = 0 returning id")
    assert database.write(jobs.reread, job, None) == 2
    read_all(database, job, {"1": reading_of(7)})
    assert sql(database, VALUES) == [("/figures/a", 48, True), ("/figures/b", 7, False)]
    assert database.write(jobs.reread, job, None) == 0
    with pytest.raises(ConflictError):  # nobody approves a table that they have not seen
        database.write(corrections.correct, 2, seen, Edit(approved=True), "Ann")


def test_corrections_outlive_their_job_and_a_failure_to_read(database, job):
    correct(
        database, 1, reading=reading_of(50), detection=b"edited", alt_text="Mine", approved=True
    )
    while database.write(job_images.delete_some, job.id, lambda _: None):
        pass
    list_job(database, {"a": "1"})
    database.write(leases.fail, 3, "It crashed.")
    assert sql(database, VALUES) == [("/figures/a", 50, True)]
    assert sql(database, "select alt_text, error from figures") == [("Mine", None)]
    assert database.read(figures.detection, database.read(figures.numbered, 3)) == b"edited"


def test_an_edit_that_is_empty_or_no_table_leaves_no_record(database, job):
    correct(database, 1, reading=DOUBTFUL, alt_text="", approved=False)
    with pytest.raises(RequestError, match="cannot be stored"):
        correct(database, 1, reading=reading_of(float("nan")))
    assert sql(database, "select * from correction_history") == []


def test_one_correction_is_undone_from_under_another_and_redone(database, job):
    def take_back(correction):
        version = database.read(figures.numbered, 1).version
        return database.write(undoing.undo, 1, version, "Ann", correction)

    value = correct(database, 1, reading=reading_of(50, "needs_review")).review.correction_id
    words = correct(database, 1, alt_text="Mine").review.correction_id
    correct(database, 2, reading=reading_of(50, "needs_review", "Hounds"))
    undone = take_back(value)
    assert sql(database, "select distinct label, value from chart_values") == [("Hounds", 48)]
    assert take_back(undone.review.correction_id).reading.charts[0].rows[0].value == 50
    correct(database, 1, alt_text="Theirs")
    with pytest.raises(ConflictError, match="same thing"):
        take_back(words)
    correct(database, 1, approved=True)
    with pytest.raises(ConflictError, match="approved since"):
        take_back(value)


def test_the_choice_of_our_alt_text_over_the_books_lasts_until_it_is_reversed(database, job):
    sql(database, "update appearances set present_alt_text = 'Theirs' returning id")

    def replaced(**edit):
        return correct(database, 1, **edit).review.decisions.replaced_alt_text

    assert replaced(approved=True) is None
    assert [replaced(replace_book_alt=True), replaced(long_description="Long")] == ["Theirs"] * 2
    assert [replaced(replace_book_alt=False), replaced(alt_text="Mine")] == [None, "Theirs"]
    assert replaced(alt_text=None) is None


def test_pages_by_confidence_follow_on_in_both_directions(database):
    sure = {"a": 0.2, "b": None, "c": 0.9, "d": 0.2}
    readings = {name: replace(DOUBTFUL, confidence=chance) for name, chance in sure.items()}
    read_all(database, list_job(database, {name: name for name in sure}), readings)

    def names(limit, **place):
        page = database.read(partial(browse.page, **place), Filter(order="confidence"), limit)
        return {figure.source[-1]: figure.id for figure in page.figures}

    ids = names(9)
    assert (list(ids), list(names(2, after=ids["a"]))) == (list("cadb"), list("db"))
    assert list(names(2, before=ids["b"])) == list("ad")
