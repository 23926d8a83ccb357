"""The full-text index, which gives the same answers on SQLite and PostgreSQL."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from tests.support.states import correct, list_job, read_all, reading_of, sql
from unchart_db import browse, search
from unchart_db.browse import Filter
from unchart_pipeline.result import Chart, Reading, Row


def chart(title=None, status="needs_review", **row):
    charts = (Chart(kind="bar", rows=(Row(value=1, **row),)),)
    return Reading(kind="bar", status=status, title=title, charts=charts)


def store(database, readings):
    read_all(database, list_job(database, {f"{name}.png": name for name in readings}), readings)


def found(database, words, limit=100, after=0, before=None, **chosen):
    page = database.read(browse.page, Filter(search=words, **chosen), limit, after, before)
    return [figure.image_hash for figure in page.figures]


def test_titles_rank_above_tables_and_tables_above_the_rest(database):
    store(
        database,
        {
            "short": chart("Énergie"),
            "long": chart("Énergie et climat en France"),
            "longer-word": chart("Energiewende"),
            "series": chart("Prices", series="ENERGIE"),
            "energie-file": chart("Rainfall"),
            "other": chart("Straße und Łódź", label="東京都", group="Coast"),
        },
    )
    assert found(database, "energie") == ["short", "long", "longer-word", "series", "energie-file"]
    assert found(database, "prices ÉNERG") == ["series"]
    for words in ("STRASSE lodz", "東京", "coast", "coast*", '"coast" -(', "coast:* & !\\"):
        assert found(database, words) == ["other"]
    for words in ("co", "oast", "coast OR rainfall", "'", "\0", "x" * 200):
        assert found(database, words) == []


def test_the_index_follows_corrections_and_deletions(database):
    store(database, {"a": reading_of(1, label="Dogs")})
    correct(database, 1, reading=reading_of(1, label="Wolves"), long_description="Howling.")
    assert [found(database, word) for word in ("dogs", "wolves howling")] == [[], ["a"]]
    sql(database, "delete from jobs returning id")
    assert sql(database, "select count(*) from figure_words") == [(0,)]
    if database.embedded:
        assert sql(database, "select rowid from figure_index('3wolves')") == []


def test_pages_give_every_match_once_though_only_some_are_ranked(database, monkeypatch):
    monkeypatch.setattr(search, "RANKED", 4)
    monkeypatch.setattr(search, "NEWEST", 3)
    monkeypatch.setattr(search, "SAMPLE", 2)
    names = "abcdefghi"
    store(database, {n: chart("Oak" if n in "be" else "Trees", label="Oak") for n in names})
    everything = found(database, "oak")
    assert (everything[:2], sorted(everything)) == (["e", "b"], list(names))
    ids = dict(sql(database, "select image_hash, figure_id from figures"))
    for place, name in enumerate(everything):
        assert found(database, "oak", 3, after=ids[name]) == everything[place + 1 : place + 4]
        assert found(database, "oak", 3, before=ids[name]) == everything[max(place - 3, 0) : place]
    correct(database, ids["e"], approved=True)
    assert found(database, "oak", 1, after=ids["e"], queue="review") == ["b"]


def test_a_table_of_countless_long_words_is_stored(database):
    rows = tuple(Row(label=f"{number}{'𝔁𐐷' * 30}", value=1) for number in range(4500))
    reading = replace(chart("Vast"), charts=(Chart(kind="scatter", rows=rows),))
    store(database, {"a": reading})
    assert found(database, "vast") == ["a"]


@given(st.text())
def test_words_hold_nothing_that_a_query_would_obey(text):
    assert all(word.isalnum() for word in search.words_of(text))
