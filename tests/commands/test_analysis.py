"""An analyst's commands, on a home that version 0.1.0 left behind."""

import csv
import json
import re
import shutil
from contextlib import closing
from datetime import date
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import unchart
from tests.support import first_release
from unchart import parquet
from unchart_db.engine import Database
from unchart_db.results import stored_results

MANUAL = (Path(__file__).parents[2] / "docs" / "sql.md").read_text("utf-8")


@pytest.fixture
def old(site):
    with closing(Database(f"sqlite:///{site.folder}/home/unchart.db")) as database:
        first_release.load(database)
    return site


def test_search_lists_the_best_first(old):
    done = old.run("search", "cafe", "REVENUE", "--format", "jsonl", "--limit", 1)
    [best] = map(json.loads, done.stdout.splitlines())
    assert (best["title"], best["approved"], best["page"]) == ("Café revenue", False, None)
    assert "--limit" in done.stderr
    assert "Give a word" in old.run("search", "?", status=2).stderr


def test_a_file_that_cannot_be_opened_is_named_in_plain_words(site):
    refused = site.run("import", "gone.jsonl", status=2)
    assert refused.stderr == "unchart: gone.jsonl: No such file or directory.\n"


def test_the_manuals_python_and_the_exports(old, monkeypatch):
    for name in ("values.parquet", "values.csv"):
        old.run("export", "-o", name)
    with (old.folder / "values.csv").open(encoding="utf-8") as file:
        lines = list(csv.DictReader(file))
    typed = pq.read_table(old.folder / "values.parquet").to_pylist()
    assert [list(line) for line in lines] == [list(line) for line in typed]
    in_book = next(line for line in typed if line["caption"] == "Figure 2. Takings")
    assert (in_book["book"], in_book["date"]) == ("Pets", date(2017, 1, 1))
    assert {line["page"] for line in lines} == {"", "1"}

    monkeypatch.chdir(old.folder)
    monkeypatch.setenv("UNCHART_HOME", old.env["UNCHART_HOME"])
    with_pandas, with_duckdb = {}, {}
    examples = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    for example, names in zip(examples, (with_pandas, with_duckdb), strict=True):
        exec(example, names)
    assert with_pandas["by_year"]["Pets"].tolist() == [41e6, 52e6, 67e6]
    assert with_duckdb["by_year"] == [(2017, 41e6), (2018, 52e6), (2019, 67e6)]
    ties = f"select image_hash from figures where figure_id = {in_book['figure_id']}"
    assert unchart.sql(ties) == [{"image_hash": in_book["image_hash"]}]
    with pytest.raises(unchart.RequestError, match="only read"):
        unchart.sql("delete from jobs")

    monkeypatch.setattr(parquet, "GROUP", 5)
    old.read(lambda db: parquet.write_parquet(old.folder / "groups", stored_results(db, None)))
    assert pq.ParquetFile(old.folder / "groups").num_row_groups == 4
    assert pq.read_table(old.folder / "groups").to_pylist() == typed


def test_a_pdfs_review_reaches_a_renamed_copy_in_another_home(old):
    old.run("export", "--reviews", "-o", "reviews.jsonl")
    shutil.copy(first_release.LIBRARY / "report.pdf", old.folder / "final.pdf")
    elsewhere = {"UNCHART_HOME": str(old.folder / "elsewhere")}
    assert "Took 7 corrections" in old.run("import", "reviews.jsonl", **elsewhere).stderr
    old.run("ingest", "final.pdf", "--workers", 1, **elsewhere)
    query = "select alt_text, page from figures where approved"
    assert old.run("sql", query, "--format", "csv", **elsewhere).stdout.endswith("Dogs lead.,1\n")
