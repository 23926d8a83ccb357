"""Files as people have them: TIFF scans, newer pictures, unzipped EPUBs and Office files."""

import base64
import io
import zipfile

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image

from tests.support.books import bars, epub, images_of, page, pdf, png, zipped
from unchart_pipeline import svg_markup
from unchart_pipeline.books import limits
from unchart_pipeline.books.formats import open_book
from unchart_pipeline.content import BookCopy, read_content
from unchart_pipeline.errors import UnreadableImageError
from unchart_pipeline.load import load_picture
from unchart_workers.sources import walk

HEIC = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{}</svg>'


def content(name, data, **how):
    return read_content(name, len(data), io.BytesIO(data).read, **how)


def tiff(*pages, **how):
    pages[0].save(out := io.BytesIO(), "TIFF", save_all=True, append_images=pages[1:], **how)
    return out.getvalue()


def test_every_page_of_a_tiff_gives_its_figures_even_in_a_zip():
    sheet = pdfium.PdfDocument(pdf(page(bars)[0]))[0].render(scale=2, grayscale=True).to_pil()
    data = tiff(sheet, Image.new("L", sheet.size, 255), sheet.crop((250, 380, 950, 940)))
    assert isinstance(content("scan.tif", data), BookCopy)
    found = images_of(data)
    assert [image.place.location for image in found] == ["page 1", "page 3"]
    cut, whole = (load_picture(image.data).shape for image in found)
    assert (480 < cut[0] < 600, whole) == (True, (560, 700, 3))
    names = [image.place.location for image in images_of(zipped({"a.tif": data}))]
    assert names == ["a.tif, page 1", "a.tif, page 3"]


def test_a_tiff_with_a_thumbnail_is_one_image_and_a_cut_one_fails_only_from_the_cut():
    first, second = Image.new("L", (80, 60), 99), Image.new("L", (80, 60), 9)
    second.encoderinfo = {"tiffinfo": {254: 1}}
    assert content("a.tif", data := tiff(first, second)) == data
    found = images_of(tiff(first, first.copy())[:-2000])
    assert [(i.place.location, bool(i.error)) for i in found] == [
        ("page 1", False),
        ("page 2", True),
    ]


@pytest.mark.parametrize(
    ("name", "how"), [("AVIF", {}), ("JPEG2000", {}), ("JPEG2000", {"no_jp2": True})]
)
def test_avif_and_jpeg_2000_are_read(name, how):
    Image.new("RGB", (40, 30), (200, 30, 30)).save(out := io.BytesIO(), name, **how)
    picture = load_picture(content("no suffix", out.getvalue()))
    assert np.allclose(picture, np.full((30, 40, 3), (200, 30, 30)), atol=5)


def test_pictures_and_office_files_that_are_not_read_are_named():
    slides = zipped({"[Content_Types].xml": "", "_rels/.rels": "", "ppt/media/1.png": png()})
    assert (content("a.heic", HEIC), content("a.pptx", slides)) == (None, None)
    for attempt, cause in [
        (lambda: content("a.jpg", HEIC), "HEIC pictures are not read"),
        (lambda: content("a.emf", b"\1\0\0\0", named=True), "EMF pictures are not read"),
        (lambda: content("a.doc", b"\xd0\xcf\x11\xe0", named=True), "Save it as a PDF"),
        (lambda: images_of(slides, "a.pptx"), "Save it as a PDF"),
    ]:
        with pytest.raises(UnreadableImageError, match=cause):
            attempt()
    assert "HEIC" in images_of(zipped({"a.heic": HEIC}))[0].error


def test_an_unzipped_epub_is_one_book_with_the_figures_of_the_zipped_one(tmp_path):
    book = epub('<img src="../chart.png" alt="Pets"/>')
    zipfile.ZipFile(io.BytesIO(book)).extractall(tmp_path / "pets")
    [within], [itself] = walk(tmp_path), walk(tmp_path / "pets")
    copy = within.read()
    assert (within.name, itself.read().hash) == ("pets", copy.hash)
    assert images_of(copy.path.read_bytes()) == images_of(book)
    (tmp_path / "pets/book/chart.png").write_bytes(png("green") + b" ")
    assert next(walk(tmp_path)).version != within.version


def test_too_many_images_are_refused_before_the_first_is_given(monkeypatch):
    monkeypatch.setattr(limits, "MAX_IMAGES", 2)
    image = '<img src="../chart.png"/>'
    assert len(images_of(epub(image, f"{image}<!-- {image} -->"))) == 2
    with (
        open_book(io.BytesIO(epub(image, image * 2)), "a.epub") as book,
        pytest.raises(UnreadableImageError, match="more than 2 images"),
    ):
        next(book.images(0))


def test_an_svg_may_hold_a_large_picture_but_not_endless_elements(monkeypatch):
    large = base64.b64encode(png() + bytes(8_000_000)).decode()
    source = SVG.format(f'<image width="9" height="9" href="data:image/png;base64,{large}"/>')
    assert tuple(load_picture(source.encode())[600, 600]) == (255, 0, 0)
    monkeypatch.setattr(svg_markup, "MAX_ELEMENTS", 3)
    with pytest.raises(UnreadableImageError, match="more than 3 elements"):
        load_picture(SVG.format("<g/>" * 3).encode())
