"""The questions that docs/sql.md asks across books, and the views that answer them."""

import re
from dataclasses import replace
from pathlib import Path

from tests.support.states import correct, list_job, read_all, reading_of, sql
from unchart.formats import EXPORT_COLUMNS
from unchart_db import progress
from unchart_db.query import run_query
from unchart_db.results import stored_results
from unchart_pipeline.options import READER_VERSION
from unchart_pipeline.result import Chart, Reading, Row
from unchart_pipeline.tables import understood

MANUAL = (Path(__file__).parents[2] / "docs" / "sql.md").read_text("utf-8")


def revenue(title, *rows):
    chart = Chart(kind="bar", y_title=title, rows=tuple(Row(**row) for row in rows))
    return understood(Reading(kind="bar", status="read", confidence=0.97, charts=(chart,)))


def test_the_manuals_questions_across_books(database):
    charts = {
        "1": revenue("Revenue ($m)", {"label": "2019", "value": 1200}),
        "2": revenue("Revenue (billion $)", {"x": 2019, "value": 1.5}, {"x": 2020, "value": 2}),
        "3": revenue("Revenue ($m)", {"label": "2019", "value": 1300}),
    }
    books = {"Alpha": "1", "Beta": "2", "Gamma": "3", "Reprint": "1"}
    read_all(database, list_job(database, books), charts)
    sql(database, "update appearances set page = 7, caption = 'Figure 1' returning id")
    as_books = "documents (file_id, title, part, skip, images) select id, name, 0, 0, 1 from files"
    sql(database, f"insert into {as_books} returning file_id")

    def answer(query):
        with run_query(database, query) as found:
            return [tuple(row) for row in found.rows]

    section = MANUAL.partition("## Across books")[2].partition("\n## ")[0]
    by_year, disagree, dated = map(answer, re.findall(r"```sql\n(.*?)```", section, re.DOTALL))
    assert [(year, value, unit) for year, _, _, value, unit in by_year] in (
        [("2019", value, "$") for value in values] + [("2020", 2e9, "$")]
        for values in ([1.2e9, 1.5e9, 1.3e9], [1.5e9, 1.3e9, 1.2e9])  # Alpha's, or its reprint's
    )
    assert disagree == [("2019", "Revenue ($m)", "$", 1.2e9, 1.3e9)]
    assert dated == [(book, 7, "Figure 1", "2019-01-01") for book in ("Alpha", "Gamma", "Reprint")]
    assert sql(database, "select distinct confidence from distinct_values") == [(0.97,)]


def test_an_image_counts_once_and_as_it_was_approved(database):
    readings = {"1": reading_of(48), "2": reading_of(5, "needs_review")}
    for folder in ("/first", "/second"):
        read_all(database, list_job(database, {"a": "1", "b": "2"}, folder), readings)
    distinct = "select source, value from distinct_values order by value"
    assert sql(database, distinct) == [("/first/a", 48)]
    for (figure_id,) in sql(database, "select figure_id from figures where job_id = 2"):
        correct(database, figure_id, approved=True)
    assert sql(database, distinct) == [("/second/b", 5), ("/second/a", 48)]


def test_an_approved_figure_is_exported_without_its_reasons(database):
    doubtful = replace(reading_of(5, "needs_review"), reasons=("Check it.",))
    read_all(database, list_job(database, {"a": "1", "b": "1"}), {"1": doubtful})
    correct(database, 1, approved=True)
    results = database.read(lambda connection: list(stored_results(connection, None)))
    assert {r.figure_id: r.reasons for r in results} == {1: (), 2: ("Check it.",)}


def test_every_field_of_a_row_is_exported():
    assert set(vars(Row(value=0))) <= set(EXPORT_COLUMNS)


def test_a_job_knows_what_an_older_reader_read(database):
    for folder, content in (("/old", "1"), ("/new", "2")):
        read_all(database, list_job(database, {"a": content}, folder), {content: reading_of(1)})
    older = f"reader_version = {READER_VERSION - 1} where image_hash = '1'"
    sql(database, f"update readings set {older} returning id")
    assert [job.outdated for job in database.read(progress.statuses)] == [1, 0]
