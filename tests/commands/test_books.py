"""Books through the commands, with the real reader."""

import json
import os
import subprocess
from contextlib import closing

import openpyxl
import pytest

import unchart
from tests.support.books import CHAPTER, bars, entries_of, epub, images_of, page, pdf, zipped
from tests.support.site import FAULTY
from tests.support.states import correct
from tests.support.tagged import chart, tagged_pdf, text
from unchart.formats import json_line
from unchart_db.engine import Database


@pytest.fixture
def shelf(site, corpus):
    images = {name: (corpus.folder / name).read_bytes() for name in ("travel.png", "photo.jpg")}
    body = '<figure><img src="../travel.png" alt="travel.png"/>'
    body += '<figcaption>Figure 1. Ways to school</figcaption></figure><img src="../photo.jpg"/>'
    (folder := site.folder / "shelf").mkdir()
    (folder / "ways.epub").write_bytes(epub(body, images=images))
    return folder


def test_books_of_every_kind_are_read_and_ingested_alike(site, corpus, shelf):
    (shelf / "pets.pdf").write_bytes(pdf(page(bars)[0]))
    (shelf / "photos.zip").write_bytes(
        zipped({"a/b.jpg": (corpus.folder / "photo.jpg").read_bytes()})
    )
    (shelf / "holes.epub").write_bytes(epub('<img src="gone.png"/>'))
    (shelf / "cut.epub").write_bytes((shelf / "ways.epub").read_bytes()[:900])
    (shelf / "letter.docx").write_bytes(zipped({"word/document.xml": ""}))
    words = ["--format", "jsonl", "--workers", 1, "--overlay", "drawn"]
    lines = site.run("read", shelf, *words, status=1).stdout.splitlines(keepends=True)
    results = [json.loads(line) for line in lines]
    assert [(r["location"], r["kind"]) for r in results] == [
        (None, None), (CHAPTER, None), ("page 1", "bar"), ("a/b.jpg", "other"),
        (CHAPTER, "pie"), (CHAPTER, "other"),
    ]  # fmt: skip
    assert "Ways to school" in results[4]["alt_text"]
    assert (site.folder / "drawn" / "pets-figures" / "page-1.overlay.png").exists()
    assert list(map(json_line, unchart.read_book(shelf / "ways.epub"))) == lines[4:]

    site.run("ingest", shelf, "--workers", 1, status=1)
    site.run("retry", 1, "--workers", 1, status=1)
    site.run("export", "-o", "all.jsonl")
    exported = map(json.loads, (site.folder / "all.jsonl").read_text().splitlines())
    assert [{key: stored[key] for key in results[0]} for stored in exported] == results
    columns = "title, images, charts, undescribed, failed, error is not null"
    assert site.sql(f"select {columns} from books order by source") == [
        (None, 0, 0, 0, 0, True), ("Pets", 1, 0, 1, 1, False), ("Pets", 1, 1, 0, 0, False),
        (None, 1, 0, 1, 0, False), ("Pets", 2, 1, 1, 0, False),
    ]  # fmt: skip
    assert site.sql("select caption, present_alt_text from figures where kind = 'pie'") == [
        ("Figure 1. Ways to school", "travel.png")
    ]


def test_a_book_is_described_reviewed_and_described_again(site, shelf):
    book, original = shelf / "ways.epub", (shelf / "ways.epub").read_bytes()
    said = site.run("describe", book, "-o", "out.epub", "--workers", 1).stdout
    assert ("2 images, 1 chart" in said, "has no alt text" in said) == (True, True)
    assert site.sql("select * from job_progress") == []

    site.run("ingest", shelf, "--workers", 1)
    site.run("export", "--book", "ways", "-o", "review.xlsx")
    workbook = openpyxl.load_workbook(site.folder / "review.xlsx")
    workbook["Figures"]["M2"], workbook["Figures"]["K3"] = "yes", "A meadow"
    for column, value in {"A": workbook["Figures"]["A2"].value, "H": "Boat", "K": 777}.items():
        workbook["Values"][f"{column}30"] = value
    workbook.save(site.folder / "review.xlsx")
    site.run("import", "review.xlsx")

    calls = site.calls("classify")
    assert "claims alternativeText" in site.run("describe", "out.epub", "-o", "new.epub").stdout
    site.run("describe", 1, "-o", "by job")
    for path in ("new.epub", "by job/ways.epub"):
        copy = (site.folder / path).read_bytes()
        assert images_of(copy)[1].place.present_alt_text == "A meadow"
        assert b"<td>777" in entries_of(copy)["book/unchart-descriptions.xhtml"]
    assert (site.calls("classify"), book.read_bytes()) == (calls, original)


def test_a_bad_book_leaves_no_output_and_no_input_is_overwritten(site, shelf):
    (shelf / "cut.epub").write_bytes((shelf / "ways.epub").read_bytes()[:900])
    (shelf / "ways.epub").write_bytes(epub("<p>No images</p>"))
    for _ in range(2):
        done = site.run("describe", shelf, "-o", shelf / "out", "--workers", 1, status=1)
    assert "cut.epub was not described. The file is cut off" in done.stderr
    assert [path.name for path in (shelf / "out").iterdir()] == ["ways.epub"]
    (site.folder / "same.epub").hardlink_to(shelf / "ways.epub")
    for source, output in ((shelf, shelf), (shelf / "ways.epub", "same.epub")):
        assert "overwrite" in site.run("describe", source, "-o", output, status=2).stderr


def test_a_folders_pdfs_are_all_described_even_if_nobody_reads_the_report(site):
    (folder := site.folder / "reports").mkdir()
    (folder / "a.pdf").write_bytes(untagged := pdf(page(bars)[0]))
    (folder / "b.pdf").write_bytes(tagged_pdf(("P", text()), ("Figure", chart())))
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        command = [*FAULTY, "describe", folder, "-o", site.folder / "out", "--workers", "1"]
        assert subprocess.run(command, stdout=closed, env=site.env).returncode == 0
    assert "<td>" in (site.folder / "out/a.pdf.html").read_text()
    [figure] = images_of((site.folder / "out/b.pdf").read_bytes())
    assert "Dogs" in figure.place.present_alt_text

    refused = site.run("describe", folder / "a.pdf", "-o", "a.pdf", status=1)
    assert ("NAME.html" in refused.stderr, (site.folder / "a.pdf").exists()) == (True, False)
    assert (folder / "a.pdf").read_bytes() == untagged


def test_a_review_that_a_new_edition_loses_is_named(site):
    (report := site.folder / "report.pdf").write_bytes(pdf(page(bars)[0]))
    site.run("ingest", report, "--workers", 1)
    [(figure_id,)] = site.sql("select figure_id from figures")
    with closing(Database(f"sqlite:///{site.folder}/home/unchart.db")) as database:
        correct(database, figure_id, approved=True)
    figure, axes = page(bars)
    axes.set_title("Pets in the next year")
    report.write_bytes(pdf(figure))
    done = site.run("ingest", report, "--workers", 1)
    assert "Reviews on page 1 match no figure" in done.stdout + done.stderr
    assert site.sql("select approved from figures") == [(False,)]
