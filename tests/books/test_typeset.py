"""Text that a PDF or an SVG sets over a chart takes the place of OCR, but only where it shows."""

import io

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure

import unchart
from tests.support.books import images_of, page, pdf, raw_pdf
from unchart_pipeline.detect.text_lines import TextLine
from unchart_pipeline.detect.typeset import typeset_lines
from unchart_pipeline.geometry import Box
from unchart_pipeline.load import load_runs
from unchart_pipeline.runs import Run

NAMES = ["Illinois", "Москва", "lllI 10"]  # none of which OCR would get right


def named_bars(axes):
    axes.bar(NAMES, [48, 31, 12])
    axes.set(title="Parcels by place", ylabel="Parcels")


def svg(figure):
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(out := io.BytesIO(), format="svg")
    return out.getvalue()


def as_file(form, draw):
    if form == "pdf":
        with matplotlib.rc_context({"pdf.fonttype": 42}):
            return images_of(pdf(page(draw)[0]))[0].data
    draw((figure := Figure()).subplots())
    return svg(figure)


@pytest.mark.parametrize("form", ["pdf", "svg"])
def test_a_charts_names_are_those_that_its_file_has(form):
    [chart] = unchart.read(as_file(form, named_bars)).charts
    assert [row.label for row in chart.rows] == NAMES


@pytest.mark.parametrize("form", ["pdf", "svg"])
def test_text_that_is_hidden_or_raised_is_not_trusted(form):
    def draw(axes):
        axes.bar(["Dogs", "Cats"], [900, 30], log=True)
        axes.text(0, 100, "Covered", zorder=0, ha="center")
        axes.text(1, 200, "Clear", alpha=0)

    assert {run.text for run in load_runs(as_file(form, draw))} == {"Dogs", "Cats", ""}


def test_an_ocr_layer_over_a_picture_is_not_used():
    picture = "<< /Subtype /Image /Width 480 /Height 320 /ColorSpace /DeviceGray "
    picture += "/BitsPerComponent 1 /Filter /ASCIIHexDecode /Length 38401 >>\nstream\n"
    picture += "f" * 38400 + ">\nendstream"
    content = "BT /F 12 Tf 150 450 Td (Under) Tj ET q 300 0 0 200 100 300 cm /I Do Q "
    content += "BT /F 12 Tf 150 400 Td (Seen) Tj 0 -50 Td 3 Tr (Layer) Tj ET"
    resources = "/XObject << /I 5 0 R >> /Font << /F << /Subtype /Type1 /BaseFont /Helvetica >> >>"
    [found] = images_of(raw_pdf(content, resources, objects=[picture]))
    assert [run.text for run in load_runs(found.data)] == ["Seen"]


@pytest.mark.parametrize("scale", [1, 0.5])
@pytest.mark.parametrize(
    ("runs", "text"),
    [
        ([("-20", 92, 130)], "-20"),  # the line lacks the sign
        ([("20", 110, 130)], None),  # the sign is a shape
        ([("to", 100, 110), ("go", 120, 130)], "to go"),
        ([("1", 100, 113), ("1", 117, 130)], None),
        ([("20", 100, 130), ("30", 100, 130)], None),
        ([("2019 2020", 100, 180)], None),
    ],
)
def test_a_line_takes_only_runs_that_fit_it(runs, text, scale):
    line = TextLine(np.array([115, 55]) * scale, 30 * scale, 10 * scale, 0, np.ones(1), 1)
    set_there = tuple(Run(words, Box(left, 50, right, 60).corners) for words, left, right in runs)
    known, unknown = typeset_lines([line], set_there, scale)
    assert ([read[0] for _, read in known], len(unknown)) == (([text], 0) if text else ([], 1))
