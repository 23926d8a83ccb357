import re
from pathlib import Path

import pytest

from tests.support.states import list_job, read_all, reading_of, sql
from unchart_db.errors import RequestError
from unchart_db.query import run_query

DOCS = Path(__file__).parents[2] / "docs"


def ask(database, query):
    with run_query(database, query) as answer:
        return answer.columns, [tuple(row) for row in answer.rows]


def test_a_query_is_passed_on_as_written(database):
    assert ask(database, "select '100%; :x ?' as a, 2 as b;") == (["a", "b"], [("100%; :x ?", 2)])


def test_every_page_of_a_long_answer_arrives(database):
    counting = "with recursive n(i) as (select 1 union all select i + 1 from n where i < 2500) "
    assert ask(database, counting + "select i from n")[1] == [(i,) for i in range(1, 2501)]


def test_nothing_can_be_written(database, tmp_path):
    list_job(database, {"a": "1"})
    writes = [
        "delete from jobs",
        "drop view trusted_values",
        "create table extra (a int)",
        "select 1; commit; delete from jobs",
        "select 1; set transaction read write; delete from jobs; commit",
        "with gone as (delete from jobs returning id) select * from gone",
        "update jobs set name = 'x' returning id",
        "select * into extra from jobs",
        "select set_config('transaction_read_only', 'off', true)",
        "select nextval('jobs_id_seq')",
        "pragma user_version = 7",
        f"attach '{tmp_path}/extra.db' as extra",
        f"vacuum into '{tmp_path}/extra.db'",
        "",
    ]
    for write in writes:
        with pytest.raises(RequestError):
            ask(database, write)
    assert sql(database, "select name, total from job_progress") == [("/figures", 1)]
    assert not (tmp_path / "extra.db").exists()
    list_job(database, {"b": "2"})  # the program's own connections can still write


def test_a_mistake_is_named(database):
    with pytest.raises(RequestError, match="lable"):
        ask(database, "select lable from chart_values")


def test_the_queries_in_the_docs_run(database):
    read_all(database, list_job(database, {"a": "1"}), {"1": reading_of(48)})
    queries = re.findall(r"```sql\n(select.*?)```", (DOCS / "sql.md").read_text(), re.DOTALL)
    assert len(queries) > 5
    assert all(ask(database, query)[0] for query in queries)
