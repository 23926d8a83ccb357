"""What comes out of EPUBs, ZIP archives and SVG, good and bad."""

import base64
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.books import CHAPTER, epub, images_of, png, zipped
from unchart_pipeline.books import limits, unpack
from unchart_pipeline.books.bookmark import Bookmark
from unchart_pipeline.books.unpack import batches
from unchart_pipeline.errors import UnreadableBookError, UnreadableImageError
from unchart_pipeline.load import load_picture, looks_like_image

IMG = '<img src="../chart.png"/>'
SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {}</svg>'
BOOK = epub(IMG, f"<p>{IMG}</p>")


def encrypted(algorithm):
    method = f'<e:EncryptionMethod Algorithm="{algorithm}"/>'
    return epub(IMG, extra={"META-INF/encryption.xml": f"<encryption>{method}</encryption>"})


@pytest.mark.parametrize(
    ("body", "captions"),
    [
        (f"<figure><p>{IMG}</p><figcaption>Pets <i>now</i></figcaption></figure>", ["Pets now"]),
        (f'<div>{IMG}<p class="caption">Pets</p></div>', ["Pets"]),
        (f"<p><a>{IMG}</a></p>\n<p>Figure 2. Pets</p>", ["Figure 2. Pets"]),
        (f"<p>Figure 2. Pets</p><p>{IMG}</p><p>Text</p>", ["Figure 2. Pets"]),
        (f"<p>{IMG}</p><p>Figure 2 shows pets.</p>", [None]),
        (f"<p>{IMG}</p><p>Figure 1: One</p><p>{IMG}</p>", ["Figure 1: One", None]),
    ],
)
def test_an_image_gets_its_own_caption(body, captions):
    assert [image.place.caption for image in images_of(epub(body))] == captions


def test_images_come_in_reading_order_however_they_are_embedded():
    inline = base64.b64encode(png("green")).decode()
    drawing = SVG.format('viewBox="0 0 2 1"><title>A&nbsp;box</title><rect width="1" height="1"/>')
    book = epub(
        f'<img src="../a%20b.png?x#y" alt="Two dogs"/><img src="data:image/png;base64,{inline}"/>',
        SVG.format('><image xlink:href="../a%20b.png"/>') + drawing + SVG.format("><defs/>"),
        images={"a b.png": png()},
    )
    named, embedded, wrapped, drawn = images_of(book)
    assert (named.data, embedded.data, wrapped.data) == (png(), png("green"), png())
    assert (named.place.location, named.place.image_name) == (CHAPTER, "book/a b.png")
    assert [i.place.present_alt_text for i in (named, embedded, drawn)] == [
        "Two dogs",
        None,
        "A box",
    ]
    assert load_picture(drawn.data)[300, [300, 900]].tolist() == [[0] * 3, [255] * 3]


def test_an_image_that_is_not_in_the_book_is_reported_and_never_fetched(tmp_path):
    (secret := tmp_path / "secret.png").write_bytes(png("black"))
    sources = ["gone.png", secret, secret.as_uri(), f"{'../' * 20}{secret}", "../chart.png"]
    *bad, good = images_of(epub("".join(f'<img src="{source}"/>' for source in sources)))
    assert [image.error.split()[3] for image in bad] == ["missing", "outside", "outside", "outside"]
    assert (good.data, any(image.data for image in bad)) == (png(), False)


def test_entities_in_a_book_are_not_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    dtd = f'<!DOCTYPE html [<!ENTITY a SYSTEM "{secret.as_uri()}"><!ENTITY b "&a;&a;">]>'
    chapter = f"{dtd}<figure>{IMG}<figcaption>&a; &b;</figcaption></figure>"
    [image] = images_of(epub("", extra={CHAPTER: chapter}))
    assert image.place.caption == "&a; &b;"


def with_password():
    data = bytearray(zipped({"a.png": png()}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("book", "name", "cause"),
    [
        (b"", "a.epub", "empty"),
        (BOOK[: len(BOOK) // 2], "a.epub", "cut off"),
        (b"<html>Not found</html>", "a.pdf", "no PDF"),
        (zipped({"a.png": png()}), "a.epub", "container.xml is missing"),
        (epub(IMG, extra={"book/package.opf": "<package><metadata>"}), "a", "no whole <metadata>"),
        (epub(IMG, extra={"book/package.opf": ""}), "a", "package.opf is empty"),
        (epub(IMG, extra={"../evil": "x"}), "a", "leads out"),
        (encrypted("http://www.w3.org/2001/04/xmlenc#aes128-cbc"), "a", "DRM-protected"),
        (with_password(), "a.zip", "password-protected"),
        (zipped({"a.png": png()}, zipfile.ZIP_BZIP2), "a.zip", "other than Deflate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_book_is_one_failure_that_names_the_cause(book, name, cause):
    with pytest.raises(UnreadableBookError, match=cause):
        images_of(book, name)


def test_obfuscated_fonts_are_no_drm():
    assert images_of(encrypted("http://www.idpf.org/2008/embedding"))[0].data == png()


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("MAX_ENTRIES", "entries"), ("MAX_UNPACKED_BYTES", "unpacks to"), ("MAX_IMAGES", "images")],
)
def test_a_book_past_a_limit_is_refused(limit, cause, monkeypatch, tmp_path):
    (path := tmp_path / "a.epub").write_bytes(BOOK)
    monkeypatch.setattr(limits, limit, 1)
    assert cause in unpack.unpack(path, "a.epub", Bookmark()).error


def test_a_huge_directory_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 1)  # so that it is written as ZIP64
    archive = zipped({"a": "", "b": "", "c": ""})
    monkeypatch.setattr(limits, "MAX_ENTRIES", 2)
    monkeypatch.delattr(zipfile, "ZipFile")
    with pytest.raises(UnreadableBookError, match="entries"):
        images_of(archive)


@given(st.integers(0, len(BOOK) - 1), st.integers(1, 255))
def test_damage_anywhere_gives_a_clear_error_or_the_right_bytes(place, bits):
    damaged = bytearray(BOOK)
    damaged[place] ^= bits
    try:
        images = images_of(bytes(damaged), "a.epub")
    except UnreadableBookError:
        return
    assert all(image.error or image.data == png() for image in images)


def test_an_archive_gives_its_images_and_reports_what_it_will_not_open():
    entries = {"b/2.png": png(), "a": png(), "notes.txt": "", "__MACOSX/b/._2.png": "", "b/": ""}
    images = images_of(zipped(entries | {"../up.png": png(), "inner.epub": BOOK}))
    assert {image.place.location: bool(image.error) for image in images} == {
        "../up.png": True, "a": False, "b/2.png": False, "inner.epub": True,
    }  # fmt: skip


@pytest.mark.parametrize("size", [1, 2, 3])
def test_unpacking_in_batches_gives_each_image_once(size, monkeypatch, tmp_path):
    book = epub(IMG * 3, "<p/>", f'<img src="gone.png"/>{IMG}')
    (path := tmp_path / "a.epub").write_bytes(book)
    monkeypatch.setattr(unpack, "UNPACK_IMAGES", size)
    monkeypatch.setattr(unpack, "UNPACK_SECONDS", -1)
    parts = list(batches(lambda at: unpack.unpack(path, "a.epub", at)))
    assert [image for part in parts for image in part.images] == images_of(book)
    assert max(len(part.images) for part in parts) == size


def test_svg_text_is_drawn_even_in_a_font_that_is_missing():
    svg = SVG.format('viewBox="0 0 40 20"><text y="18" font-family="Nowhere">48</text>').encode()
    picture = load_picture(b'<?xml version="1.0"?>\n<!-- A number -->\n' + svg)
    assert (picture.shape, picture.min(), looks_like_image(b"<html><svg/>")) == (
        (600, 1200, 3),
        0,
        False,
    )


def test_svg_draws_its_own_pictures_but_follows_no_reference(tmp_path):
    (secret := tmp_path / "secret.png").write_bytes(png("black"))
    (tmp_path / "secret.xml").write_text('<rect width="9" height="9"/>')
    picture = '<image width="9" height="9" href="{}"/>'
    nested = SVG.format(f'viewBox="0 0 9 9">{picture.format(secret)}').encode()
    dtd = f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{tmp_path}/secret.xml"><!ENTITY b "{secret}">]>'

    def drawn(content):
        return load_picture((dtd + SVG.format(f'viewBox="0 0 9 9">{content}')).encode())

    assert (
        drawn(
            picture.format(f"data:image/png;base64,{base64.b64encode(png('black')).decode()}")
        ).min()
        == 0
    )
    for content in (
        picture.format(secret),
        picture.format("&b;"),
        picture.format(secret).replace("href", "xlink:href"),
        picture.format(f"data:image/svg+xml;base64,{base64.b64encode(nested).decode()}"),
        f'<filter id="f"><feImage href="{secret}"/></filter><path d="M0 0H9V9" filter="url(#f)"/>',
        "&a;",
    ):
        assert np.all(drawn(content) == 255), content


def test_svg_that_is_damaged_or_swells_is_refused():
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    swelling = f'<!DOCTYPE svg [<!ENTITY e0 "ha">{laughs}]>' + SVG.format('id="&e9;">')
    for source in (SVG.format("><g>"), swelling):
        with pytest.raises(UnreadableImageError, match="SVG image is cut off or damaged"):
            load_picture(source.encode())
