"""Described copies, from readings that the tests supply."""

import io
import json
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from tests.support.books import (
    CHAPTER,
    DESCRIPTIONS,
    PHOTO,
    described,
    entries_of,
    epub,
    images_of,
    pets,
    wording,
    zipped,
)
from unchart.commands.describe import report_lines
from unchart_pipeline.books.book import Facts
from unchart_pipeline.books.details import details
from unchart_pipeline.books.page import write_page
from unchart_pipeline.books.rules import NO_ALT_TEXT, NOT_APPLIED, TO_REVIEW
from unchart_pipeline.books.wording import Choices, Report, Wording
from unchart_pipeline.describe import describe
from unchart_pipeline.languages import CODES, language_for
from unchart_pipeline.result import Chart, Reading, Row

CHART, PICTURE = '<img src="../chart.png" alt="{}"/>', '<img src="../photo.png" alt="{}"/>'
PLAIN = epub(f"<p>{CHART.format('')}</p>")
UNCHECKED = wording(pets(status="needs_review"))
DRAWING = '<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="9"/></svg>'


def alt_texts(book):
    return [image.place.present_alt_text for image in images_of(book)]


def text_of(book, name):
    return entries_of(book)[name].decode()


def edited(book, name, old, new):
    assert old in text_of(book, name)
    return zipped(entries_of(book) | {name: text_of(book, name).replace(old, new)})


def cells(markup):
    rows = ElementTree.fromstring(markup).iterfind(".//{*}tr")
    return [[(cell.get("scope"), cell.text) for cell in row] for row in rows]


def test_a_chart_gets_alt_text_and_a_table_that_is_linked_both_ways():
    copy, report = described(PLAIN)
    chapter, page = (
        ElementTree.fromstring(text_of(copy, name)) for name in (CHAPTER, DESCRIPTIONS)
    )
    image, link = chapter.find(".//{*}p")
    assert (image.get("alt"), image.get("lang")) == (wording(pets()).alt_text, "en")
    assert image.get("aria-details") == link.get("id")
    section = page.find(".//{*}section")
    assert link.get("href") == f"../unchart-descriptions.xhtml#{section.get('id')}"
    assert (
        section.find(".//*[@role='doc-backlink']").get("href") == f"text/1.xhtml#{link.get('id')}"
    )
    assert cells(text_of(copy, DESCRIPTIONS)) == [
        [("col", "Pet"), ("col", "Homes")],
        [("row", "Dogs"), (None, "48")], [("row", "Cats"), (None, "31")],
    ]  # fmt: skip
    assert 'idref="unchart-descriptions" linear="no"' in text_of(copy, "book/package.opf")
    assert report.claims == ["alternativeText", "longDescription"]


def test_all_other_content_stays_byte_for_byte():
    before = f"<p  class='a'>&#160;é<!-- <img/> -->{PICTURE.format('')}</p>\r\n<p>"
    book = epub(f"{before}{CHART.format('image')}after</p>", "<p>Text</p>")
    old, new = entries_of(book), entries_of(described(book)[0])
    assert {name for name in new if old.get(name) != new[name]} == {
        CHAPTER,
        DESCRIPTIONS,
        "book/package.opf",
    }
    without = re.sub(rb'<img src="../chart.png".*?(</a>|/>(?=after))', b"", new[CHAPTER])
    assert without == old[CHAPTER].replace(CHART.format("image").encode(), b"")


def test_values_go_in_only_once_they_are_trusted_and_come_out_again():
    copy, report = described(PLAIN, UNCHECKED)
    assert "48" not in alt_texts(copy)[0] and DESCRIPTIONS not in entries_of(copy)
    assert (report.outcomes[0].to_do, report.claims) == (TO_REVIEW, [])
    approval = wording(pets(50, "needs_review"), approved=True, reviewed=True)
    approved, report = described(copy, approval)
    assert ("50" in alt_texts(approved)[0], "<td>50</td>" in text_of(approved, DESCRIPTIONS)) == (
        True,
        True,
    )
    assert (text_of(approved, CHAPTER).count("<a "), len(report.claims)) == (1, 2)
    withdrawn, _ = described(approved, replace(UNCHECKED, reviewed=True))
    assert (alt_texts(withdrawn), DESCRIPTIONS in entries_of(withdrawn)) == (alt_texts(copy), False)
    assert "alternativeText" not in text_of(withdrawn, "book/package.opf")


def test_a_review_that_this_database_lacks_is_not_taken_back():
    approved, _ = described(PLAIN, wording(pets(50), approved=True, reviewed=True))
    assert described(approved, UNCHECKED)[0] == approved


@pytest.mark.parametrize("version", ["2.0", "3.0"])
def test_a_second_run_changes_nothing(version):
    body = f"<p>{CHART.format('')}</p><p>{CHART.format('Mine')}</p><p>Figure 1. Pets</p>{DRAWING}"
    book = epub(body, version=version)
    copy, _ = described(book)
    again, report = described(copy)
    assert (again, report.changed) == (copy, False)
    assert [(i.data, i.place.caption) for i in images_of(copy)] == [
        (i.data, i.place.caption) for i in images_of(book)
    ]


def test_a_person_s_words_stay_unless_they_are_to_be_replaced():
    ours = wording(pets()).alt_text
    decorative = '<img src="../chart.png" alt="" role="presentation"/>'
    book = epub(CHART.format("Dogs lead") + CHART.format("chart.png") + decorative)
    assert alt_texts(described(book)[0]) == ["Dogs lead", ours, ""]
    assert alt_texts(described(book, replace=True)[0]) == [ours, ours, ""]


def test_our_text_is_a_person_s_once_they_edit_it():
    copy = edited(described(PLAIN)[0], CHAPTER, "Bar chart", "A bar chart")
    copy = edited(copy, DESCRIPTIONS, "<td>48</td>", "<td>49</td>")
    assert described(copy, wording(pets(50)))[0] == copy
    assert "<td>48</td>" in text_of(described(copy, replace=True)[0], DESCRIPTIONS)


def test_the_book_s_own_long_description_is_not_doubled():
    linked = f"<figure>{CHART.format('Pets')}</figure><a href='#d'>Extended description</a>"
    book = epub(linked + '<img src="../chart.png" alt="Pets" aria-details="d"/><p id="d">Dogs</p>')
    assert described(book)[0] == book


def test_what_turns_out_to_be_no_chart_loses_our_words():
    copy, report = described(described(PLAIN)[0], replace(PHOTO, reviewed=True))
    assert entries_of(copy).keys() == entries_of(PLAIN).keys()
    assert text_of(copy, CHAPTER) == text_of(PLAIN, CHAPTER)
    assert "unchart" not in text_of(copy, "book/package.opf")
    assert report.outcomes[0].to_do == NO_ALT_TEXT


def test_an_editor_s_words_replace_only_what_the_editor_saw():
    words = Wording(
        alt_text="Ein <Hund>",
        own_alt_text=True,
        replaced_alt_text="Hund",
        reviewed=True,
        book_language="de",
    )
    book = epub("".join(map(PICTURE.format, ["", "Hund", "Neuer Hund"])), language="de")
    copy, report = described(book, photo=words)
    assert alt_texts(copy) == ["Ein <Hund>", "Ein <Hund>", "Neuer Hund"]
    assert ('lang="en"' in text_of(copy, CHAPTER), report.outcomes[2].to_do) == (False, NOT_APPLIED)


def test_a_decorative_mark_is_written_and_taken_back():
    copy, report = described(PLAIN, Wording(decorative=True, reviewed=True))
    assert ('role="presentation"' in text_of(copy, CHAPTER), report.claims) == (
        True,
        ["alternativeText"],
    )
    back, _ = described(copy, wording(pets(), reviewed=True))
    assert ("role=" in text_of(back, CHAPTER), alt_texts(back)) == (
        False,
        [wording(pets()).alt_text],
    )


def test_on_a_fixed_page_the_link_takes_no_room_and_the_descriptions_reflow():
    fixed = '<meta property="rendition:layout">pre-paginated</meta>'
    copy, _ = described(epub(CHART.format(""), metadata=fixed))
    assert "position: absolute" in text_of(copy, CHAPTER)
    assert '"no" properties="rendition:layout-reflowable"' in text_of(copy, "book/package.opf")


def test_approved_only_leaves_the_rest_alone():
    assert described(PLAIN, approved_only=True)[0] == PLAIN
    assert alt_texts(described(PLAIN, wording(pets(), approved=True), approved_only=True)[0]) != [
        ""
    ]


@pytest.mark.parametrize("photo", [PHOTO, Wording(error="The image is missing.")])
def test_one_image_without_words_rules_out_every_claim(photo):
    copy, report = described(epub(CHART.format("") + PICTURE.format("")), photo=photo)
    assert (report.claims, "accessibilityFeature" in text_of(copy, "book/package.opf")) == (
        [],
        False,
    )


def test_long_descriptions_are_claimed_only_once_someone_has_seen_the_other_images():
    book = epub(CHART.format("") + PICTURE.format("The life cycle of a salmon"))
    assert described(book)[1].claims == ["alternativeText"]
    assert "longDescription" in described(book, photo=replace(PHOTO, approved=True))[1].claims


def test_another_language_is_noticed_even_where_english_is_declared():
    german = "<p>Wir sehen, dass der Mittelwert mit jeder Stichprobe etwas abweicht.</p>" * 12
    assert "declares the language en, but its text is in de" in described(epub(german))[1].notes[0]
    assert (
        described(epub("<p>The mean of the sample is not that of the town.</p>" * 12))[1].notes
        == []
    )


def test_series_get_a_column_each_and_estimates_say_so():
    rows = [Row(series=s, label=label, value=v, unit="%") for s, label, v in
            [("2020", "Dogs", 1), ("2021", "Dogs", 2), ("2020", "Cats", 3)]]  # fmt: skip
    found = cells(
        details(
            Wording(
                reading=Reading(
                    kind="bar", status="read", charts=(Chart(kind="bar", rows=tuple(rows)),)
                )
            )
        )
    )
    assert [[text for _, text in row] for row in found] == [
        ["Category", "2020", "2021"], ["Dogs", "about 1%", "about 2%"],
        ["Cats", "about 3%", "no value"],
    ]  # fmt: skip


def stated(book, name):
    return re.findall(rf'property="schema:{name}">(\w+)', text_of(book, "book/package.opf"))


def test_the_metadata_follows_the_vocabulary_and_a_summary_is_pointed_out():
    theirs = '<meta property="schema:accessibilityFeature">none</meta>'
    theirs += '<meta property="schema:accessMode">textual</meta>'
    theirs += '<meta property="schema:accessibilitySummary">Images have no descriptions.</meta>'
    copy, report = described(epub(f"<p>Pets {CHART.format('')}</p>", metadata=theirs))
    assert stated(copy, "accessibilityFeature") == ["alternativeText", "longDescription"]
    assert stated(copy, "accessMode") == ["textual", "visual"]
    assert "“Images have no descriptions.”" in report.notes[-1]
    assert described(copy)[0] == copy
    doubted = described(copy, UNCHECKED)[0]
    assert stated(doubted, "accessibilityFeature") == ["unknown"]
    assert described(doubted, UNCHECKED)[0] == doubted
    assert "unknown" not in stated(described(doubted)[0], "accessibilityFeature")
    assert stated(described(PLAIN)[0], "accessMode") == ["visual"]


def test_an_image_in_a_hidden_part_is_left_alone():
    book = epub(f'<div aria-hidden="true"><p>{CHART.format("")}</p></div>')
    copy, report = described(book, replace=True)
    assert (copy, report.outcomes[0].alt) == (book, "decorative")
    copy, report = described(book, wording(pets(), own_alt_text=True), replace=True)
    assert (copy, "aria-hidden" in report.outcomes[0].to_do) == (book, True)


@pytest.mark.parametrize(
    ("marks", "in_caption", "doubled"),
    [
        ('aria-describedby="long"', "", True),
        ("", "<details><summary>Mehr</summary><p>Hunde führen.</p></details>", True),
        ('aria-describedby="caption"', "", False),
        ('aria-describedby="missing"', "", False),
    ],
)
def test_a_description_that_the_book_has_is_not_doubled(marks, in_caption, doubled):
    caption = "Figure 1. Pets in the town, as the council counted them"
    book = epub(
        f'<figure><img src="../chart.png" {marks}/><figcaption id="caption">{caption}{in_caption}'
        '</figcaption></figure><p id="long">Dogs live in 48 homes of the town, and cats in 31.</p>'
    )
    copy, report = described(book)
    assert (DESCRIPTIONS not in entries_of(copy), report.outcomes[0].has_description) == (
        doubled,
        True,
    )
    assert images_of(copy)[0].place.caption == caption


@pytest.mark.parametrize(
    ("alt_text", "stays"), [("Abb. 1: Pets", False), ("pets.", False), ("Pets: dogs lead", True)]
)
def test_alt_text_that_only_repeats_the_caption_is_no_persons(alt_text, stays):
    book = epub(f"<figure>{CHART.format(alt_text)}<figcaption>Abb. 1: Pets</figcaption></figure>")
    assert alt_texts(described(book)[0]) == [alt_text if stays else wording(pets()).alt_text]


def epubcheck(path):
    """Debian's is a jar, which not every system can run by its name."""
    program = shutil.which("epubcheck")
    assert program, "Run: sh deploy/install-programs.sh test"
    with open(program, "rb") as file:
        java = ["java", "-XX:TieredStopAtLevel=1", "-jar"] * (b"PK\x03\x04" in file.read(1000))
    report = path.with_suffix(".json")
    subprocess.run([*java, program, path, "--json", report], capture_output=True)
    return [(m["ID"], m["message"]) for m in json.loads(report.read_text())["messages"]]


@pytest.mark.parametrize("version", ["2.0", "3.0"])
def test_epubcheck_finds_nothing_in_a_described_book(version, tmp_path):
    chart = CHART.format("")
    body = f'<p>Text {chart} text</p><h2><a href="2.xhtml"><b>{chart}</b></a></h2>'
    body += f"<table><tr><td>{chart}</td></tr></table><p>{PICTURE.format('')}</p>"
    newer = (
        f"<figure>{chart}<figcaption>Pets</figcaption></figure><picture>{chart}</picture>{DRAWING}"
    )
    newer += '<object data="../chart.png" type="image/png"></object>'
    book = epub(body, newer if version == "3.0" else "<p>End</p>", version=version)
    hostile = wording(pets(label='</td>&"\x0b<script>'))
    copy, report = described(book, hostile, Wording(decorative=True, reviewed=True))
    (path := tmp_path / "book.epub").write_bytes(copy)
    assert (epubcheck(path), len(report.claims)) == ([], 2)


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("kind", ["bar", "table"])
def test_a_figure_of_which_nothing_is_sure_still_lacks_alt_text(kind, code):
    unsure = Reading(kind=kind, status="needs_review")
    words = describe(unsure, language=language_for(code))
    copy, report = described(PLAIN, Wording(reading=unsure, alt_text=words.alt_text))
    assert (copy, [(o.alt, o.to_do) for o in report.outcomes]) == (PLAIN, [("none", TO_REVIEW)])


def test_the_report_counts_no_map_as_a_chart_and_names_a_place_once():
    [chart] = described(PLAIN, UNCHECKED)[1].outcomes
    outcomes = [chart, chart, replace(chart, kind="map", to_do=None)]
    counts, _, places = report_lines(Report(outcomes, [], [], changed=True))
    assert "3 images, 2 charts" in counts and places.endswith("chart.png (2 images)")


def test_a_page_s_contents_name_a_chart_without_a_caption_by_its_title():
    [image], out = images_of(PLAIN), io.BytesIO()
    found = {image.place: wording(replace(pets(), title="Pets at home"))}
    write_page(out, "pets.epub", Facts(format="epub"), [image], found, Choices())
    assert "Pets at home" in out.getvalue().decode().partition("</nav>")[0]
