"""What version 0.1.0 stored opens whole after an upgrade, with no image at hand."""

import pytest
from sqlalchemy import select

import unchart_migrations as migrations
from tests.support import first_release
from tests.support.states import sql
from unchart_db import figures, job_images, search, undoing
from unchart_db.results import stored_results
from unchart_db.tables import appearances

ANALYST = "first_release_analyst"


@pytest.fixture
def upgraded(empty_database):
    first_release.load(empty_database)
    migrations.upgrade(empty_database)
    return empty_database


def run(database, *statements):
    database.write(lambda connection: [connection.exec_driver_sql(s) for s in statements])


def test_the_views_keep_their_columns_and_values(empty_database):
    def views(connection):
        answers = {
            name: connection.exec_driver_sql(f"select * from {name}")
            for name in first_release.STORED["views"]
        }
        return {name: (list(answer.keys()), answer.all()) for name, answer in answers.items()}

    first_release.load(empty_database)
    before = empty_database.read(views)
    migrations.upgrade(empty_database)
    for name, (columns, rows) in empty_database.read(views).items():
        old_columns, old_rows = before[name]
        assert columns[: len(old_columns)] == old_columns
        kept = [i for i, column in enumerate(old_columns) if column not in ("date", "unit")]
        now, then = ([repr([row[i] for i in kept]) for row in each] for each in (rows, old_rows))
        assert sorted(now) == sorted(then)
    assert len(before["trusted_values"][1]) == 17


def test_results_corrections_and_approvals_are_whole(upgraded):
    results = upgraded.read(lambda connection: list(stored_results(connection, 1)))
    for result, old in zip(results, first_release.EXPORTED, strict=True):
        same = ("source", "status", "approved", "decorative", "alt_text", "long_description")
        assert [getattr(result, name) for name in same] == [old[name] for name in same]
        values = [(row.label, row.value, row.basis) for c in result.charts for row in c.rows]
        assert values == [
            (row["label"], row["value"], row["basis"]) for c in old["charts"] for row in c["rows"]
        ]
        assert result.confidence is None


def test_an_old_job_still_has_its_images_and_gives_them_up(upgraded):
    held, erased = {row["image_hash"] for row in first_release.STORED["tables"]["holds"]}, []
    assert {name for (name,) in sql(upgraded, "select image_hash from job_images")} == held
    while upgraded.write(job_images.delete_some, 1, erased.extend):
        pass
    assert set(erased) == held


def test_an_old_correction_can_be_undone(upgraded):
    [(fruit,)] = sql(upgraded, "select figure_id from figures where source like '%fruit.png'")
    for _ in ("the approval", "the table"):
        upgraded.write(undoing.undo, fruit, upgraded.read(figures.numbered, fruit).version, "A")
    values = f"select label, full_value from chart_values where figure_id = {fruit} order by 1"
    assert sql(upgraded, values) == [("Apples", 20), ("Pears", 65)]


def test_old_rows_gain_times_units_and_places(upgraded):
    columns = "date, period, full_value, base_unit, value_title, book, caption"
    of_2019 = f"select {columns} from distinct_values where label = '2019' order by full_value"
    assert sql(upgraded, of_2019) == [
        ("2019-01-01", "year", 30020, None, "Besucher in Tsd.", None, None),
        ("2019-01-01", "year", 67e6, "$", "Revenue ($ in millions)", "Pets", "Figure 2. Takings"),
    ]
    assert sql(upgraded, "select count(*) from trusted_values where full_value = 67e6") == [(2,)]
    assert sql(upgraded, "select distinct page from chart_values where page > 0") == [(1,)]
    results = upgraded.read(lambda connection: list(stored_results(connection, 1)))
    assert results[-1].charts[0].rows[-1].full_value == 30020


def test_old_figures_are_found(upgraded):
    for words, count in {"CAFE": 2, "plums": 1, "outweigh": 1, "truncated": 1}.items():
        assert len(upgraded.read(search.best, words, select(appearances.c.id))) == count


def test_grants_and_a_users_own_views_stay(empty_database):
    first_release.load(empty_database)
    run(empty_database, "create view mine as select label, value from trusted_values")
    if not empty_database.embedded:
        run(empty_database, f"create role {ANALYST}", f"grant select on figures to {ANALYST}")
    migrations.upgrade(empty_database)
    assert sql(empty_database, "select value from mine where label = 'Plums'") == [(65,)]
    if not empty_database.embedded:
        allowed = f"select has_table_privilege('{ANALYST}', 'figures', 'select')"
        assert sql(empty_database, allowed) == [(True,)]
        run(empty_database, f"drop owned by {ANALYST}", f"drop role {ANALYST}")
