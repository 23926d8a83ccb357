"""Reviews follow files that move, and go from one database to another."""

import json

import pytest

import unchart_migrations as migrations
from tests.support import first_release
from tests.support.states import correct, list_job, read_all, reading_of, sql
from unchart.commands.transfer import export_reviews, import_reviews
from unchart.terminal import Exit
from unchart_db import figures, undoing
from unchart_db.engine import Database
from unchart_db.errors import RequestError

REVIEWED = "select source, alt_text from figures where approved order by source"
HISTORY = "select distinct author, created_at, summary from correction_history order by 2, 3"


def ingest(database, folder, contents):
    readings = {content: reading_of(1, "needs_review") for content in contents.values()}
    job = list_job(database, contents, folder)
    if sql(database, "select id from tasks"):
        read_all(database, job, readings)


def approve(database, source, **edit):
    [(figure_id,)] = sql(database, f"select figure_id from figures where source = '{source}'")
    return correct(database, figure_id, approved=True, **edit)


@pytest.fixture
def other(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/other.db")
    migrations.upgrade(database)
    yield database
    database.close()


@pytest.fixture
def carry(tmp_path):
    def reviews(source, target, job_id=None):
        export_reviews(source, tmp_path / "reviews.jsonl", job_id, None)
        return import_reviews(target, tmp_path / "reviews.jsonl")

    return reviews


def test_a_review_follows_a_file_there_and_back(database):
    ingest(database, "/old", {"a.png": "1", "b.png": "2"})
    approve(database, "/old/a.png", alt_text="First.")
    ingest(database, "/old", {"renamed.png": "1", "b.png": "2"})
    assert sql(database, REVIEWED) == [("/old/renamed.png", "First.")]
    sql(database, "delete from jobs returning id")
    ingest(database, "/new", {"moved.png": "1"})
    approve(database, "/new/moved.png", alt_text="Second.")
    ingest(database, "/old", {"a.png": "1"})
    assert sql(database, REVIEWED) == [("/new/moved.png", "Second."), ("/old/a.png", "Second.")]


def test_other_bytes_under_the_name_get_nothing_and_copies_stay_apart(database):
    ingest(database, "/old", {"a.png": "1", "copy.png": "1", "b.png": "2"})
    approve(database, "/old/a.png", alt_text="Ours.")
    ingest(database, "/old", {"a.png": "2", "copy.png": "1", "b.png": "1"})
    assert sql(database, REVIEWED) == [("/old/b.png", "Ours.")]
    sql(database, "delete from jobs returning id")
    ingest(database, "/new", {"a.png": "1", "copy.png": "1"})
    assert sql(database, REVIEWED) == [("/new/a.png", "Ours.")]


@pytest.mark.parametrize("ingested_first", [True, False])
def test_reviews_reach_the_same_files_elsewhere(other, database, carry, ingested_first):
    ingest(other, "/laptop", {"a.png": "1", "b.png": "2"})
    figure = approve(other, "/laptop/a.png", reading=reading_of(7), alt_text="Seven.")
    correct(other, figure.id, alt_text="A slip.")
    other.write(undoing.undo, figure.id, other.read(figures.numbered, figure.id).version, "Bo")
    steps = [lambda: ingest(database, "/server", {"x.png": "1"}), lambda: carry(other, database)]
    for step in steps if ingested_first else reversed(steps):
        step()
    assert carry(other, database) == Exit.DONE  # again, which adds nothing
    assert sql(database, REVIEWED) == [("/server/x.png", "Seven.")]
    assert sql(database, "select value from trusted_values") == [(7,)]
    assert sql(database, HISTORY) == sql(other, HISTORY)

    approve(database, "/server/x.png", alt_text="Later.")
    assert carry(database, other) == Exit.DONE
    assert sql(other, REVIEWED) == [("/laptop/a.png", "Later.")]
    assert sql(other, "select count(*) from readings where options is null") == [(1,)]


@pytest.mark.parametrize("folder", ["/laptop", "/server"])
def test_a_figure_reviewed_in_both_keeps_its_own(other, database, carry, capsys, folder):
    for each, where, words in ((other, "/laptop", "Theirs."), (database, folder, "Ours.")):
        ingest(each, where, {"a.png": "1", "b.png": "2"})
        approve(each, f"{where}/a.png", alt_text=words)
    approve(other, "/laptop/b.png", alt_text="New.")
    assert carry(other, database) == Exit.SOME_FAILED
    assert capsys.readouterr().out.startswith(f"Conflict: {folder}/a.png was reviewed here too")
    assert sql(database, REVIEWED) == [(f"{folder}/a.png", "Ours."), (f"{folder}/b.png", "New.")]


def test_a_job_exports_only_its_own(database, other, carry):
    for folder, content in (("/first", "1"), ("/second", "2")):
        ingest(database, folder, {"a.png": content})
        approve(database, f"{folder}/a.png")
    carry(database, other, job_id=2)
    assert sql(other, "select image_hash from correction_history") == [("2",)]


def test_what_the_first_release_stored_moves_too(empty_database, other, carry):
    first_release.load(empty_database)
    migrations.upgrade(empty_database)
    assert carry(empty_database, other) == Exit.DONE
    for query in (HISTORY, "select * from reviewed_pages"):
        assert sql(other, query) == sql(empty_database, query) != []
    [(fruit,)] = sql(empty_database, "select image_hash from figures where source like '%fruit%'")
    for database in (empty_database, other):
        ingest(database, "/elsewhere", {"new.png": fruit})
        assert sql(database, REVIEWED)[0] == ("/elsewhere/new.png", "Pears outweigh apples.")


def test_a_faulty_file_is_refused_whole(other, tmp_path):
    ingest(other, "/laptop", {"a.png": "1"})
    approve(other, "/laptop/a.png")
    export_reviews(other, path := tmp_path / "reviews.jsonl", None, None)
    first, file, image, end = path.read_text().splitlines()
    for table in ("corrections", "reviewed_files"):
        sql(other, f"delete from {table} returning id")
    no_table = json.dumps(json.loads(image) | {"tables": {}})
    for lines, cause in [
        ([], "not written by"),
        (['{"source": "a.png"}'], "not written by"),
        ([first.replace("1", "2"), end], "newer unchart"),
        ([first, file, image], "cut off"),
        ([first, file, image, no_table, end], "Line 4 .* not there"),
        ([first, image, file[:20], end], "Line 3 .* damaged"),
    ]:
        path.write_text("\n".join(lines))
        with pytest.raises(RequestError, match=cause):
            import_reviews(other, path)
    assert sql(other, "select id from corrections") == []
    path.write_text("\r\n".join([first, file, image, end, ""]), "utf-8-sig", newline="")
    assert import_reviews(other, path) == Exit.DONE
