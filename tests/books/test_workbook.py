"""The workbook out and back, through the commands, on readings that the tests supply."""

import csv
import os
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import unchart_migrations as migrations
from tests.support import first_release
from tests.support.books import pets, png
from tests.support.states import correct, list_job, read_all, sql
from unchart import cli
from unchart.workbook.importing import import_workbook
from unchart.workbook.layout import cell_text
from unchart.workbook.sheets import Cell, CellError
from unchart_db import figures
from unchart_db.engine import Database
from unchart_pipeline.result import Reading
from unchart_workers.storage import FolderStorage

FORMULA = '=HYPERLINK("x")'
DOGS = "select value, basis from chart_values where label = 'Dogs' and figure_id = 1"


class Office:
    """Figure 1 needs review, 2 is read, and 3 is a photograph."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys
        self.database = Database(f"sqlite:///{folder}/unchart.db")
        migrations.upgrade(self.database)
        readings = {
            "aa": pets(status="needs_review"),
            "bb": pets(1 / 3, label=FORMULA),
            "cc": Reading(kind="other", status="not_a_chart"),
        }
        for name in readings:
            FolderStorage(folder / "images").put(name, png())
        read_all(self.database, list_job(self.database, {n: n for n in readings}), readings)
        self.run("export", "-o", folder / "exported.xlsx")
        self.book = openpyxl.load_workbook(folder / "exported.xlsx")

    def run(self, *words, status=0):
        arguments = cli._parser().parse_args(map(str, words))
        assert cli.run(arguments) == status
        return "".join(self._capsys.readouterr())

    def cell(self, sheet, line, heading):
        headings = [cell.value for cell in self.book[sheet][1]]
        return self.book[sheet].cell(line + 1, headings.index(heading) + 1)

    def set(self, sheet, line, **cells):
        for heading, value in cells.items():
            self.cell(sheet, line, heading.replace("_", " ")).value = value

    def take_back(self, name="review.xlsx", status=0):
        self.book["Figures"]._images.clear()  # openpyxl can save them only once
        self.book.save(self.folder / name)
        return self.run("import", self.folder / name, "--author", "Ann", status=status)

    def figure(self, number):
        return self.database.read(figures.numbered, number)

    def sql(self, query):
        return sql(self.database, query)


@pytest.fixture
def office(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("UNCHART_HOME", str(tmp_path))
    return Office(tmp_path, capsys)


def test_each_figure_has_a_row_and_a_thumbnail_and_formulas_stay_text(office):
    assert [image.anchor._from.row for image in office.book["Figures"]._images] == [1, 2, 3]
    assert [office.cell("Figures", 1, h).value for h in ("status", "approved")] == [
        "needs_review",
        "no",
    ]
    label = office.cell("Values", 3, "label")
    assert (label.value, label.data_type) == (FORMULA, "s")
    office.run("export", "-o", office.folder / "all.csv")
    with (office.folder / "all.csv").open() as file:
        assert f"'{FORMULA}" in [row["label"] for row in csv.DictReader(file)]


def test_a_workbook_that_was_only_rearranged_changes_nothing(office):
    for sheet in (office.book["Figures"], office.book["Values"]):
        head, *lines = sheet.values
        sheet.delete_rows(1, sheet.max_row)
        for line in [["My review"], [], head[::-1], *(line[::-1] for line in lines[:0:-1])]:
            sheet.append(line)
    assert "Took 0 changes" in office.take_back()
    assert office.sql("select * from correction_history") == []


def test_changed_cells_are_taken_once_and_listed(office):
    office.set("Values", 1, value=50)
    office.set("Values", 2, remove="x")
    office.set("Values", 5, figure=1, label="Fish", value="12,5")
    office.set("Titles", 1, title="Pets", y_title=2020)
    office.set("Figures", 1, approved=True)
    office.set("Figures", 3, alt_text="=A dog")
    said = office.take_back()
    assert all(part in said for part in ("row 1, value: 48 → 50", "row 2 removed", "“=A dog”"))
    assert office.sql("select label, value, basis from trusted_values where figure_id = 1") == [
        ("Dogs", 50, "corrected"), ("Fish", 12.5, "corrected"),
    ]  # fmt: skip
    assert ("50" in office.figure(1).alt_text, office.figure(3).alt_text) == (True, "=A dog")
    titles = "select distinct title, x_title, y_title from chart_values where figure_id = 1"
    assert (office.sql(titles), office.figure(1).reading.title) == (
        [("Pets", "Pet", "2020")],
        "Pets",
    )
    for name in ("review.xlsx", "copy.xlsx"):
        assert "Took 0 changes" in office.take_back(name)


def test_the_same_file_may_come_back_with_more_edits(office):
    office.set("Values", 1, value=50)
    office.set("Values", 5, figure=1, label="Fish", value=12)
    office.set("Figures", 1, approved="yes", alt_text="First")
    office.take_back()
    office.set("Values", 1, value=51)
    office.set("Figures", 1, alt_text="Second")
    office.take_back()
    assert office.sql("select value from trusted_values where figure_id = 1") == [
        (51,),
        (31,),
        (12,),
    ]
    office.set("Figures", 1, approved="no")
    office.take_back()
    assert office.sql("select alt_text, approved from figures where figure_id = 1") == [
        ("Second", False)
    ]


def test_newer_corrections_stay_and_the_other_cells_are_taken(office):
    correct(office.database, 1, reading=pets(49, "needs_review"), alt_text="Theirs")
    office.set("Values", 1, value=50)
    office.set("Values", 2, value=32)
    office.set("Figures", 1, alt_text="Mine", long_description="Long", approved="yes")
    said = office.take_back(status=1)
    assert ("50 is not taken, for 49 is newer" in said, said.count("Conflict:")) == (True, 3)
    figure = office.figure(1)
    assert [row.value for row in figure.reading.charts[0].rows] == [49, 32]
    assert (figure.alt_text, figure.long_description) == ("Theirs", "Long")
    assert not figure.review.decisions.approved


def test_two_editors_copies_do_not_overwrite_each_other(office):
    office.set("Values", 1, value=50)
    office.take_back("ann.xlsx")
    office.set("Values", 1, value=48)
    assert "Took 0 changes" in office.take_back("bob.xlsx")
    office.set("Values", 1, value=60)
    assert "Conflict" in office.take_back("bob.xlsx", status=1)
    assert office.sql(DOGS) == [(50, "corrected")]


def test_nothing_changes_what_was_approved_since_or_approves_what_changed_since(office):
    correct(office.database, 1, approved=True)
    correct(office.database, 2, reading=replace(pets(7), title="Other"))
    office.set("Values", 1, value=50)
    office.set("Figures", 2, approved="yes")
    assert office.take_back(status=1).count("Conflict") == 2
    assert office.sql("select figure_id from figures where approved") == [(1,)]
    assert office.sql(DOGS) == [(48, "printed")]


def test_a_cell_that_is_not_understood_is_named_and_holds_up_the_approval(office):
    office.set("Values", 1, value="1,234")
    office.set("Figures", 1, approved="yes")
    office.set("Figures", 2, decorative="maybe", kind="other")
    office.set("Figures", 3, source="/figures/aa", alt_text="Out of line")
    said = office.take_back(status=1)
    assert all(place in said for place in ("Values!K2", "Figures!N3", "Figures!C4"))
    assert office.sql("select status, approved, alt_text is null from figures order by source") == [
        ("needs_review", False, False), ("not_a_chart", False, True), ("not_a_chart", False, True),
    ]  # fmt: skip


def test_a_file_that_is_no_exported_workbook_is_refused(office):
    whole = (office.folder / "exported.xlsx").read_bytes()
    for data, cause in {b"figure,alt text": "no .xlsx", whole[:2000]: "damaged"}.items():
        (office.folder / "bad.xlsx").write_bytes(data)
        assert cause in office.run("import", office.folder / "bad.xlsx", status=2)
    del office.book["Exported"]
    assert "hidden sheet" in office.take_back(status=2)


def test_an_export_does_not_overwrite_edits_that_were_never_imported(office):
    office.set("Values", 1, value=50)
    office.book.save(path := office.folder / "review.xlsx")
    assert "has edits" in office.run("export", "-o", path, status=2)
    assert "Took 1 change" in office.run("import", path)
    assert "Wrote" in office.run("export", "-o", path)


def test_the_words_shown_are_those_that_approval_publishes(office):
    shown = [office.cell("Figures", 1, name).value for name in ("alt text", "long description")]
    office.set("Figures", 1, approved="yes")
    assert ("48" in shown[0], "is now" in office.take_back()) == (True, False)
    assert [office.figure(1).alt_text, office.figure(1).long_description] == shown


def test_words_only_publishes_the_words_beside_it_and_can_be_reversed(office):
    office.set("Figures", 1, approved="yes", words_only="yes")
    office.take_back()
    assert office.sql("select * from chart_values where figure_id = 1") == []
    words = office.cell("Figures", 1, "alt text if words only").value
    assert office.sql("select alt_text from figures where approved") == [(words,)]
    office.set("Figures", 1, approved="no", words_only="no")
    office.take_back()
    assert office.sql(DOGS) == [(48, "printed")]


def test_rows_are_inserted_and_moved_and_series_and_panels_changed_at_once(office):
    rows = "select series, label, unit from chart_values where figure_id = 1 order by row_index"
    office.book["Values"].insert_rows(3)
    office.set("Values", 2, figure=1, label="Fish", value=12)
    office.set("Series", 1, series="Town", unit="kg")
    office.set("Titles", 1, orientation="Horizontal", stacked="yes")
    office.set("Figures", 1, approved="yes")
    office.take_back()
    assert office.sql(rows) == [("Town", label, "kg") for label in ("Dogs", "Fish", "Cats")]
    drawn = "select distinct orientation, stacked from trusted_values where figure_id = 1"
    assert office.sql(drawn) == [("horizontal", True)]
    office.set("Values", 3, order=0)
    assert "rows moved" in office.take_back()
    office.set("Values", 1, value="No data")
    office.set("Titles", 2, remove="yes")
    office.take_back()
    assert [label for _, label, _ in office.sql(rows)] == ["Cats", "Fish"]
    assert office.figure(2).reading.charts == ()


def test_a_value_far_from_its_mark_sends_a_read_chart_to_review(office):
    office.set("Values", 4, value=3100)
    office.take_back()
    assert office.figure(2).status == "needs_review"


def test_an_import_is_whole_though_nobody_reads_its_report(office, monkeypatch):
    office.set("Values", 1, value=50)
    office.set("Figures", 2, decorative="maybe")
    office.set("Figures", 3, alt_text="A dog")
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as closed, monkeypatch.context() as patched:
        patched.setattr("sys.stdout", closed)
        office.take_back(status=1)
    assert office.figure(3).alt_text == "A dog"


def test_a_workbook_of_the_first_release_is_taken(empty_database, tmp_path):
    first_release.load(empty_database)
    migrations.upgrade(empty_database)
    book = openpyxl.load_workbook(first_release.WORKBOOK)
    book["Figures"]._images.clear()
    line = next(row for row in book["Figures"].rows if "revenue" in str(row[2].value))
    line[12].value = "yes"
    value = next(row for row in book["Values"].rows if row[0].value == line[0].value)
    value[10].value = 42
    book["Values"].append([line[0].value, *[None] * 6, "2020", None, None, 70])
    book.save(path := tmp_path / "review.xlsx")
    report = import_workbook(empty_database, path, "Ann", "here")
    assert (report.clean, "is now" in report.lines[-1]) == (True, True), report.lines
    query = f"select full_value from trusted_values where figure_id = {line[0].value} order by 1"
    assert sql(empty_database, query) == [(42e6,), (52e6,), (67e6,), (70e6,)]


def test_a_number_is_taken_as_it_is_shown():
    shown = [
        Cell("A1", 0.45, percent=True),
        Cell("A1", "45%"),
        Cell("A1", " 45.0 "),
        Cell("A1", 45),
    ]
    assert [cell.number() for cell in shown] == [45] * 4
    for text in ("1.234", "1,234", "nan", "1e999", "about 4", True):
        with pytest.raises(CellError, match="A1"):
            Cell("A1", text).number()


@given(st.text())
def test_a_cell_s_text_is_the_same_after_another_trip(text):
    assert cell_text(cell_text(text)) == cell_text(text) == cell_text(text.replace("\r\n", "\n"))
