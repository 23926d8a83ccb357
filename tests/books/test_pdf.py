import io

import numpy as np
import pypdfium2 as pdfium
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from pikepdf import Name
from PIL import Image

from tests.support.books import PROSE, bars, images_of, page, pdf, raw_pdf, scanned
from tests.support.tagged import chart, tagged_pdf, text
from unchart_pipeline.books.pdf import document
from unchart_pipeline.books.pdf.grouping import merged
from unchart_pipeline.books.pdf.page import Page
from unchart_pipeline.books.pdf.regions import find_regions
from unchart_pipeline.errors import UnreadableBookError
from unchart_pipeline.geometry import Box
from unchart_pipeline.load import load_picture, load_runs

PICTURE = "<< /Subtype /Image /Width 2 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8 "
PICTURE += "/Filter /ASCIIHexDecode /Length 5 >>\nstream\n0080>\nendstream"


def gridded_lines(axes):
    axes.plot([1, 2, 3], [1, 2, 1.5], label="Dogs")
    axes.set(ylim=(0, 6), yticks=[0, 2, 4, 6], ylabel="Homes", title="Pets by year")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    axes.grid(axis="y")
    axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))


def pie(axes):
    axes.pie([5, 3, 2], labels=["Bus", "Car", "Foot"], autopct="%d%%")
    axes.set_title("Ways to school")


def scatter(axes):
    axes.scatter(*np.random.default_rng(0).random((2, 300)))
    axes.set(xlabel="Age", ylabel="Weight", facecolor="#eee")


def sketch(axes):
    axes.plot([1, 2, 3], [1, 3, 2])
    axes.set(xticks=[], yticks=[], xlabel="Quantity", ylabel="Price")


def heat_map(axes):
    axes.imshow(np.random.default_rng(0).random((8, 8)), aspect="auto")
    axes.set(xlabel="Age", ylabel="Weight")


def regions(data):
    opened = pdfium.PdfDocument(data)
    return find_regions(document.survey_of(Page(opened[0])))


def captions(data):
    return [image.place.caption for image in images_of(data)]


def drawn_box(axes):
    """All that belongs to the chart, in the survey's pixels."""
    figure = axes.figure
    left, bottom, right, top = axes.get_tightbbox().extents * 1400 / max(figure.bbox.size)
    height = figure.bbox.height * 1400 / max(figure.bbox.size)
    return Box(left, height - top, right, height - bottom)


def fits(region, axes):
    """With every label, and too tight for the caption or a line of prose."""
    chart = drawn_box(axes)
    return Box.union([region.box.grown(8), chart]) == region.box.grown(8) and all(
        map(chart.grown(25).contains, region.box.corners)
    )


@pytest.mark.parametrize("draw", [bars, gridded_lines, scatter, sketch, heat_map])
def test_a_vector_chart_comes_with_its_labels_and_caption_and_without_the_prose(draw):
    figure, axes = page(draw)
    [region] = regions(pdf(figure))
    assert fits(region, axes), (region.box, drawn_box(axes))
    assert region.caption.text == "Figure 1. Pets in the town"


def test_a_pie_comes_with_the_labels_around_it():
    figure, axes = page(pie, caption=None)
    [region] = regions(pdf(figure))
    for label in [*axes.texts, axes.title]:
        x, y = label.get_window_extent().get_points().mean(axis=0) * 1400 / figure.bbox.height
        assert region.box.contains((x, 1400 - y))
    assert region.box.height < 420


@pytest.mark.parametrize("draw", [bars, scatter])
def test_a_chart_is_found_on_a_scan(draw):
    figure, axes = page(draw, caption=None)
    [region] = regions(scanned(pdf(figure)))
    assert fits(region, axes), (region.box, drawn_box(axes))


def test_framed_charts_beside_a_ruled_table_are_taken_one_by_one():
    figure = Figure(figsize=(11, 8.5))
    table = figure.add_axes((0.05, 0.1, 0.5, 0.8), frameon=False, xticks=[], yticks=[])
    table.table([["Dogs and cats", "1,234.50", "1,567.25"]] * 30, bbox=(0, 0, 1, 1))
    charts = []
    for bottom in (0.5, 0.1):
        figure.add_artist(Rectangle((0.55, bottom), 0.4, 0.4, fill=False))
        bars(axes := figure.add_axes((0.62, bottom + 0.08, 0.3, 0.26)))
        charts.append(axes)
    found = regions(pdf(figure))
    assert [fits(*pair) for pair in zip(found, charts, strict=True)] == [True, True]


@pytest.mark.parametrize("as_picture", [False, True])
def test_a_chart_that_was_saved_as_a_pdf_is_taken_whole(as_picture):
    figure = Figure(layout="tight")
    gridded_lines(figure.subplots())
    data = pdf(figure)
    if as_picture:
        pdfium.PdfDocument(data)[0].render(scale=3).to_pil().save(out := io.BytesIO(), "PDF")
        data = out.getvalue()
    assert [region.box.width for region in regions(data)] == [1400]


def test_prose_in_a_box_is_no_figure():
    figure = Figure(figsize=(8.27, 11.69))
    figure.text(0.14, 0.5, "\n".join([PROSE] * 12), size=10, bbox={"facecolor": "#def"})
    assert images_of(pdf(figure)) == []


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_cropped_page_that_is_printed_sideways_gives_its_figure_upright(turn):
    straight = pdfium.PdfDocument(pdf(page(bars)[0]))
    turned, (width, height) = pdfium.PdfDocument.new(), straight[0].get_size()
    sheet = turned.new_page(2000, 2000)
    content = straight.page_as_xobject(0, turned).as_pageobject()
    content.transform(matrix := pdfium.PdfMatrix().rotate(turn).translate(900, 1000))
    sheet.insert_obj(content)
    sheet.gen_content()
    sheet.set_cropbox(*matrix.on_rect(0, 0, width, height))
    turned.save(out := io.BytesIO())
    [expected], [found] = regions(pdf(page(bars)[0])), regions(out.getvalue())
    assert found.box == pytest.approx(expected.box, abs=3)
    assert found.caption.text == expected.caption.text


def test_a_picture_keeps_its_pixels():
    pixels = np.random.default_rng(0).integers(0, 255, (90, 120, 3), np.uint8)
    opened = pdfium.PdfDocument.new()
    sheet, image = opened.new_page(595, 842), pdfium.PdfImage.new(opened)
    image.set_bitmap(pdfium.PdfBitmap.from_pil(Image.fromarray(pixels)))
    image.set_matrix(pdfium.PdfMatrix().scale(300.4, 225.3).translate(71.3, 300.7))
    sheet.insert_obj(image)
    sheet.gen_content()
    opened.save(out := io.BytesIO())
    [found] = images_of(out.getvalue())
    assert np.array_equal(load_picture(found.data), pixels)


def test_a_tagged_picture_has_its_alt_text_and_only_the_part_that_shows():
    content = "/Figure <</MCID 0>> BDC q 100 300 200 200 re W n 400 0 0 200 100 300 cm /I Do Q EMC"
    tree = "<< /Type /StructTreeRoot /K 7 0 R /ParentTree << /Nums [0 [7 0 R]] >> >>"
    tag = "<< /Type /StructElem /S /Figure /P 6 0 R /Pg 3 0 R /K 0 /Alt (A black square) >>"
    catalog = "/MarkInfo << /Marked true >> /StructTreeRoot 6 0 R"
    data = raw_pdf(
        content, "/XObject << /I 5 0 R >>", "/StructParents 0", catalog, [PICTURE, tree, tag]
    )
    [found] = images_of(data)
    assert (found.place.location, found.place.present_alt_text) == ("page 1", "A black square")
    assert load_picture(found.data).max() < 64


PANELS = [(0.15, 0.55, 0.25, 0.15), (0.6, 0.55, 0.25, 0.15)]


def test_a_tagged_drawing_is_one_figure_with_its_tagged_caption():
    apart, caption = chart(*PANELS), text("Pets, town and country", top=0.47, lines=1)
    parts = [("Chart", apart, {"Alt": "Dogs lead."}), ("Legende", caption)]
    roles = {"/Chart": Name.Sect, "/Legende": Name.Caption}
    [found] = images_of(tagged_pdf(("P", text()), *parts, roles=roles))
    assert (found.place.present_alt_text, found.place.content_id) == ("Dogs lead.", 1)
    assert found.place.caption == "Pets, town and country"


def test_panels_with_one_caption_of_several_lines_are_one_figure():
    figure, _ = page(lambda axes: axes.remove(), caption=None)
    for place in PANELS:
        bars(figure.add_axes(place))
    figure.text(0.14, 0.46, f"Gráfico CA3. {PROSE}\nin two districts", size=9)
    assert captions(pdf(figure)) == [f"Gráfico CA3. {PROSE} in two districts"]


def test_a_chart_without_a_caption_has_the_heading_over_it():
    figure, axes = page(bars, caption=None)
    axes.set_title("")
    figure.text(0.2, 0.785, "Dogs lead again", size=12, weight="bold")
    figure.text(0.2, 0.762, "Homes with each kind of pet, in hundreds", size=9, style="italic")
    assert captions(pdf(figure)) == ["Dogs lead again"]
    figure.texts[-2].remove()
    assert captions(pdf(figure)) == [None]


@pytest.mark.parametrize(("size", "goes_on"), [(8, True), (10, False), (16, False)])
def test_a_caption_ends_where_larger_type_follows(size, goes_on):
    figure, _ = page(bars, caption=None)
    figure.text(0.14, 0.44, "Figure 1. Pets in the big town", size=8)
    figure.text(0.14, 0.434, "Keeping dogs", size=size, va="top")
    assert captions(pdf(figure)) == ["Figure 1. Pets in the big town" + " Keeping dogs" * goes_on]


def test_a_number_on_its_own_line_goes_on_in_larger_type():
    figure, _ = page(bars, caption=None)
    figure.text(0.14, 0.44, "Figure 1.", size=8)
    figure.text(0.14, 0.434, "Keeping dogs", size=11, va="top")
    assert captions(pdf(figure)) == ["Figure 1. Keeping dogs"]


@pytest.mark.parametrize(("weight", "rest"), [("bold", " Canis familiaris"), ("normal", "")])
def test_only_a_bold_heading_goes_on_in_italics(weight, rest):
    figure, axes = page(bars, caption=None)
    axes.set_title("")
    figure.text(0.2, 0.785, "The lasting lead of", size=12, weight="bold")
    figure.text(0.2, 0.767, "Canis familiaris", size=12, weight=weight, style="italic")
    assert captions(pdf(figure)) == [f"The lasting lead of{rest}"]


@pytest.mark.parametrize("heading", [None, "Pets"])
def test_the_title_of_one_panel_is_not_the_heading_of_all(heading):
    panels = chart(*[(left, 0.55, 0.18, 0.15) for left in (0.15, 0.42, 0.69)])
    for axes, title in zip(panels.axes, ["Towns", "Villages", "Farms"], strict=True):
        axes.set_title(title, weight="bold")
    over = text(heading or "", top=0.745, lines=1, left=0.1, size=12, weight="bold")
    assert captions(tagged_pdf(("P", text()), ("P", over), ("Figure", panels))) == [heading]


def test_sparklines_under_one_another_are_figures_with_the_heads_of_their_rows():
    figure, names = text(), ["Shops", "Parks", "Stations"]
    for row, name in enumerate(names):
        axes = figure.add_axes((0.36, 0.62 - row * 0.14, 0.2, 0.08), frameon=False)
        axes.plot([0, 1, 2, 3], [0, 5, -50, -70])
        axes.set(ylim=(-80, 80), yticks=range(-80, 81, 40))
        axes.tick_params(length=0, labelsize=6)
        axes.grid(axis="y")
        figure.text(0.14, 0.695 - row * 0.14, name, size=11, weight="bold")
    assert captions(pdf(figure)) == names


def test_a_dot_plot_needs_no_frame():
    def dots(axes):
        axes.plot([3, 5, 6, 8, 9, 11, 12, 14], list("ABCDEFGH"), "o", markersize=8)
        axes.set(position=(0.25, 0.49, 0.3, 0.16), frame_on=False)
        axes.tick_params(length=0)

    figure, axes = page(dots)
    [region] = regions(pdf(figure))
    assert fits(region, axes), (region.box, drawn_box(axes))


def with_pictures(*placed):
    """A page of prose, and pictures with their left and bottom edges, in points."""
    opened = pdfium.PdfDocument(pdf(text()))
    sheet = opened[0]
    for picture, left, bottom in placed:
        image = pdfium.PdfImage.new(opened)
        image.set_bitmap(pdfium.PdfBitmap.from_pil(picture))
        size = picture.width / 2, picture.height / 2
        image.set_matrix(pdfium.PdfMatrix().scale(*size).translate(left, bottom))
        sheet.insert_obj(image)
    sheet.gen_content()
    opened.save(out := io.BytesIO())
    return out.getvalue()


def picture_of(draw):
    figure = Figure(figsize=(4.8, 3.6), dpi=100, layout="tight")
    draw(figure.subplots())
    figure.savefig(out := io.BytesIO())
    return Image.open(out).convert("RGB")


def test_pictures_in_a_grid_stay_apart_strips_are_joined_and_a_running_logo_is_left_out():
    whole = picture_of(bars)
    upper, lower = whole.crop((0, 0, 480, 180)), whole.crop((0, 180, 480, 360))
    grid, strips = [(whole, 50, 450), (whole, 290, 450)], [(upper, 50, 240), (lower, 50, 150)]
    found = images_of(with_pictures(*grid, *strips, (whole.resize((160, 80)), 50, 20)))
    shapes = [load_picture(image.data).shape for image in found]
    assert [height / width for height, width, _ in shapes] == [0.75] * 3


@pytest.mark.parametrize("turns", [1, 3])
def test_a_picture_that_is_printed_sideways_is_turned_upright(turns):
    upright = picture_of(bars)
    [found] = images_of(with_pictures((upright.rotate(90 * turns, expand=True), 150, 300)))
    assert np.array_equal(load_picture(found.data), upright)


def test_a_chart_whose_names_run_upwards_is_not_taken_for_sideways():
    def named(axes):
        axes.bar(
            [f"{name} Territory" for name in ("North", "South", "East", "West", "Mid")], range(5)
        )
        axes.set(yticks=range(5), ylabel="Parcels")
        axes.tick_params("x", rotation=90)

    [found] = images_of(with_pictures((picture := picture_of(named), 150, 300)))
    assert np.array_equal(load_picture(found.data), picture)


def test_a_drawing_that_is_printed_sideways_is_turned_with_its_text():
    opened, figure = pdfium.PdfDocument(pdf(text())), Figure(figsize=(4.8, 3.6), layout="tight")
    bars(figure.subplots())
    form = pdfium.PdfDocument(pdf(figure)).page_as_xobject(0, opened).as_pageobject()
    form.transform(pdfium.PdfMatrix().rotate(90, ccw=True).translate(430, 250))
    (sheet := opened[0]).insert_obj(form)
    sheet.gen_content()
    opened.save(out := io.BytesIO())
    [found] = images_of(out.getvalue())
    at, picture = (
        {r.text: Box.around(r.outline) for r in load_runs(found.data)},
        load_picture(found.data),
    )
    assert at["Pets by kind"].bottom < at["Dogs"].top and at["Dogs"].right < at["Cats"].left
    left, top, right, bottom = map(round, at["Dogs"])
    assert picture[top:bottom, left:right].min() < 50


def test_a_protected_damaged_or_endless_pdf_is_one_failure(monkeypatch):
    lock = f"<< /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>"
    trailer = "/Encrypt 5 0 R /ID [<00> <00>]"
    monkeypatch.setattr(document, "MAX_PAGES", 0)
    for data, cause in {
        raw_pdf("", objects=[lock], trailer=trailer): "password-protected",
        raw_pdf("", objects=[lock.replace("Standard", "EBX_HANDLER")], trailer=trailer): "DRM",
        raw_pdf("")[:40]: "cut off",
        raw_pdf(""): "more than 0 pages",
    }.items():
        with pytest.raises(UnreadableBookError, match=cause):
            images_of(data)


SIDES = st.floats(0, 200)
BOXES = st.builds(lambda x, y, w, h: Box(x, y, x + w / 4, y + h / 4), SIDES, SIDES, SIDES, SIDES)


@given(st.lists(BOXES, max_size=12), st.floats(0, 30))
def test_merged_boxes_cover_all_and_stand_apart(boxes, gap):
    found = merged(boxes, gap)
    assert all(any(Box.union([box, outer]) == outer for outer in found) for box in boxes)
    for index, one in enumerate(found):
        for other in found[:index]:
            assert -min(one.overlap(other, 0), one.overlap(other, 1)) > gap - 1
