"""Alt text in tagged PDFs, from readings that the tests supply."""

import io
import json
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pikepdf
import pypdfium2 as pdfium
import pytest
from pikepdf import Dictionary, Name

from tests.support.books import images_of, pdf, pets, wording
from tests.support.tagged import chart, saved, tagged_pdf, text
from unchart_pipeline.books.book import Facts
from unchart_pipeline.books.pdf.describe import NO_ARTIFACT, NO_ELEMENT, describe_pdf
from unchart_pipeline.books.rules import NOT_APPROVED
from unchart_pipeline.books.wording import Choices, Wording
from unchart_pipeline.errors import UnreadableBookError

READ = wording(pets())
CAPTION = "Figure 1. Pets in the town"


@pytest.fixture(scope="module")
def book():
    caption = text(CAPTION, top=0.41, lines=1)
    return tagged_pdf(("P", text()), ("Figure", chart()), ("P", caption))


def described(book, words=READ, **choices):
    out, found = io.BytesIO(), {image.place: words for image in images_of(book)}
    report = describe_pdf(io.BytesIO(book), out, Facts(format="pdf"), found, Choices(**choices))
    return out.getvalue(), report


def figure_of(book):
    opened = pikepdf.open(io.BytesIO(book))
    return opened, opened.Root.StructTreeRoot.K.K[1]


def with_alt_text(book, alt_text):
    opened, element = figure_of(book)
    element.Alt = alt_text
    return saved(opened)


def alt_text(book):
    return images_of(book)[0].place.present_alt_text


def test_a_figure_gets_its_words_once_and_the_page_stays_as_it_was(book):
    hostile = replace(READ, alt_text="Größer: 48 % (Hunde) \\ 犬)", written_in="de")
    copy, report = described(book, hostile)
    _opened, element = figure_of(copy)
    assert (alt_text(copy), element.Lang, report.changed) == (hostile.alt_text, "de", True)
    before, after = (pdfium.PdfDocument(data)[0].render().to_pil() for data in (book, copy))
    assert before.tobytes() == after.tobytes()
    again, report = described(copy, hostile)
    assert (again, report.changed, report.outcomes[0].alt) == (copy, False, "written")


@pytest.mark.parametrize(
    ("present", "stays"),
    [
        ("Dogs lead.", True),
        ("Chart\n\nDescription automatically generated", False),
        (CAPTION, False),
    ],
)
def test_only_a_persons_alt_text_stays(book, present, stays):
    book = with_alt_text(book, present)
    assert alt_text(described(book)[0]) == (present if stays else READ.alt_text)
    assert alt_text(described(book, replace=True)[0]) == READ.alt_text


def test_our_words_are_kept_up_to_date_until_someone_edits_or_reviews_them(book):
    first, newer = described(book)[0], wording(pets(dogs=77))
    assert alt_text(described(first, newer)[0]) == newer.alt_text
    assert alt_text(described(with_alt_text(first, "Dogs lead."), newer)[0]) == "Dogs lead."
    reviewed = described(book, replace(READ, approved=True, reviewed=True))[0]
    assert described(reviewed, newer)[0] == reviewed


def test_what_cannot_be_written_is_left_for_a_person(book):
    decorative, first = Wording(decorative=True, reviewed=True), described(book)[0]
    loose = tagged_pdf(("P", text()), (None, chart()))
    for (copy, report), to_do in [
        (described(book, approved_only=True), NOT_APPROVED),
        (described(first, decorative), NO_ARTIFACT),
        (described(loose), NO_ELEMENT),
    ]:
        assert (alt_text(copy), [o.to_do for o in report.outcomes]) == (None, [to_do])


def test_a_signed_encrypted_or_untagged_file_is_refused(book):
    def with_field(**entries):
        opened = figure_of(book)[0]
        field = opened.make_indirect(Dictionary(FT=Name.Sig, T="Editor", **entries))
        opened.Root.AcroForm = Dictionary(Fields=[Dictionary(T="All", Kids=[field])])
        return saved(opened)

    assert described(with_field())[1].changed
    for data, cause in {
        with_field(V=Dictionary(ByteRange=[0, 1, 2, 3], Contents="00")): "signed",
        saved(figure_of(book)[0], encryption=pikepdf.Encryption(owner="a", user="")): "encrypted",
        pdf(chart()): r"no tags.*NAME\.html",
    }.items():
        with pytest.raises(UnreadableBookError, match=cause):
            described(data)


def test_verapdf_finds_one_fault_less_and_none_that_is_new(book, tmp_path):
    tools = Path(__file__).parents[2] / ".tools" / "verapdf" / "bin"
    program = shutil.which("verapdf") or shutil.which("verapdf", path=tools)
    assert program, "Run: sh deploy/install-programs.sh test"
    (tmp_path / "a.pdf").write_bytes(book)
    (tmp_path / "b.pdf").write_bytes(described(book)[0])
    done = subprocess.run(
        [program, "--flavour", "ua1", "--format", "json", "a.pdf", "b.pdf"],
        cwd=tmp_path,
        env=os.environ | {"JAVA_OPTS": "-XX:TieredStopAtLevel=1"},
        capture_output=True,
    )
    before, after = (
        {(rule["clause"], rule["testNumber"]) for rule in result["details"]["ruleSummaries"]}
        for job in json.loads(done.stdout)["report"]["jobs"]
        for result in job["validationResult"]
    )
    assert (before - after, after - before) == ({("7.3", 1)}, set())
