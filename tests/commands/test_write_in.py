"""The language of the words, through the commands and the library."""

import json
import re
from contextlib import closing

import pytest

import unchart
from tests.support.books import entries_of, epub, images_of
from tests.support.states import correct
from unchart_db.engine import Database

GERMAN = "<p>Wir sehen, dass der Mittelwert mit jeder Stichprobe etwas abweicht.</p>"


@pytest.fixture
def shelf(site, corpus):
    image = (corpus.folder / "pets.png").read_bytes()
    (folder := site.folder / "shelf").mkdir()
    body = GERMAN + '<img src="../pets.png" alt=""/>'
    (folder / "buch.epub").write_bytes(epub(body, images={"pets.png": image}, language="en-US"))
    (folder / "pets.png").write_bytes(image)
    return folder


def test_reading_follows_the_book_unless_told_otherwise(site, shelf):
    said = site.run("read", shelf, "--format", "jsonl", "--workers", 1).stdout
    assert [json.loads(line)["written_in"] for line in said.splitlines()] == ["de", "en"]
    [italian] = unchart.read_book(shelf / "buch.epub", write_in="it")
    assert italian.alt_text.startswith("Grafico")
    assert "Choose from en, de" in site.run("read", shelf, "--write-in", "nl", status=2).stderr
    with pytest.raises(unchart.SetupError):
        unchart.read(b"", write_in="nl")


def test_a_job_changes_its_language_without_reading_and_keeps_a_person_s_words(site, shelf):
    def starts():
        query = "select alt_text, long_description from figures order by source"
        return [tuple(re.match(r"\w+", text)[0] for text in row) for row in site.sql(query)]

    site.run("ingest", shelf, "--workers", 1)
    [(figure_id,)] = site.sql("select figure_id from figures where location is not null")
    with closing(Database(f"sqlite:///{site.folder}/home/unchart.db")) as database:
        correct(database, figure_id, approved=True, alt_text="Haustiere")
    assert starts() == [("Haustiere", "Balkendiagramm"), ("Bar", "Bar")]

    calls = site.calls("classify")
    site.run("reread", 1, "--write-in", "fr", "--workers", 1)
    assert starts() == [("Haustiere", "Diagramme"), ("Diagramme", "Diagramme")]
    site.run("describe", 1, "-o", "out", "--workers", 1)
    copy = (site.folder / "out" / "buch.epub").read_bytes()
    assert images_of(copy)[0].place.present_alt_text == "Haustiere"
    assert b"Retour" in entries_of(copy)["book/unchart-descriptions.xhtml"]

    site.run("ingest", shelf, "--write-in", "auto", "--workers", 1)
    assert starts() == [("Haustiere", "Balkendiagramm"), ("Bar", "Bar")]
    assert site.calls("classify") == calls
