import io
import struct
import tracemalloc
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from unchart_pipeline import load
from unchart_pipeline.errors import UnreadableImageError
from unchart_pipeline.load import load_picture, looks_like_image

FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP"]
CLEAR = (0, 0, 0, 0)


def chart(paper="white", ink="black", scale=1):
    image = Image.new("RGBA", (200 * scale, 120 * scale), paper)
    draw = ImageDraw.Draw(image)
    draw.rectangle([v * scale for v in (32, 48, 63, 95)], fill=(40, 110, 160))
    draw.rectangle([v * scale for v in (96, 24, 127, 95)], fill=(230, 150, 60))
    draw.text((30 * scale, 100 * scale), "Dogs and cats", fill=ink, font_size=13 * scale)
    return image


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def difference(picture, image):
    return np.abs(picture.astype(int) - np.asarray(image.convert("RGB"))).mean()


@pytest.mark.parametrize(
    ("format", "mode"),
    [(format, "RGB") for format in FORMATS]
    + [("PNG", mode) for mode in ("1", "L", "LA", "P", "RGBA")]
    + [("JPEG", "CMYK"), ("JPEG", "L"), ("TIFF", "CMYK"), ("TIFF", "P"), ("BMP", "P")],
)
def test_every_format_and_mode_gives_the_same_picture(format, mode):
    image = chart().convert("RGB").convert(mode)
    data = saved(image, format)
    picture = load_picture(data)
    assert looks_like_image(data[:32])
    assert picture.dtype == np.uint8 and picture.flags.c_contiguous
    assert difference(picture, image) < 3


@pytest.mark.parametrize(
    ("format", "dtype", "white"),
    [("PNG", "<u2", 65535), ("TIFF", ">u2", 65535), ("TIFF", "<u2", 4095), ("TIFF", "<f4", 1)],
)
def test_deep_greys_are_scaled_and_not_clipped(format, dtype, white):
    grey = chart().convert("L")
    deep = Image.fromarray((np.asarray(grey) / 255 * white).astype(dtype))
    assert difference(load_picture(saved(deep, format)), grey) < 0.1


def test_a_deep_tiff_may_store_white_as_zero():
    grey = chart().convert("L")
    data = saved(Image.fromarray((255 - np.asarray(grey)).astype("<u2") * 257), "TIFF")
    black_is_zero, white_is_zero = (struct.pack("<HHIH", 262, 3, 1, value) for value in (1, 0))
    assert difference(load_picture(data.replace(black_is_zero, white_is_zero)), grey) == 0


def press_profile():
    """An ICC profile for a press whose every ink prints neutral grey."""
    ramp = bytes(range(256))
    corners = b"".join(bytes([128 if inks else 255, 128, 128]) for inks in range(16))
    identity = struct.pack(">9i", *(65536 * np.eye(3, dtype=int)).flat)
    table = b"mft1\0\0\0\0\4\3\2\0" + identity + ramp * 4 + corners + ramp * 3
    header = struct.pack(">I4xI", 144 + len(table), 0x02100000) + b"prtrCMYKLab " + bytes(12)
    return (
        (header + b"acsp").ljust(128, b"\0")
        + struct.pack(">I4sII", 1, b"A2B0", 144, len(table))
        + table
    )


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_cmyk_goes_through_its_profile_unless_that_is_broken(format):
    cyan = Image.new("CMYK", (16, 16), (255, 0, 0, 0))
    pressed = load_picture(saved(cyan, format, icc_profile=press_profile()))[0, 0].astype(int)
    assert np.ptp(pressed) < 6
    plain = load_picture(saved(cyan, format, icc_profile=b"not a profile"))[0, 0]
    assert plain == pytest.approx([0, 255, 255], abs=2)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied_once(format, orientation, monkeypatch):
    monkeypatch.setattr(load, "STRIP_PIXELS", 1500)
    stored = chart().convert("RGB")
    stored.getexif()[0x0112] = orientation
    data = saved(stored, format, exif=stored.getexif())
    assert difference(load_picture(data), ImageOps.exif_transpose(stored)) < 3


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_damaged_exif_is_ignored(format):
    image = chart().convert("RGB")
    assert difference(load_picture(saved(image, format, exif=b"Exif\0\0rubbish")), image) < 3


@pytest.mark.parametrize("scale", [1, 3, 12])
@pytest.mark.parametrize(("ink", "paper"), [("black", load.WHITE), ("white", load.DARK)])
def test_transparency_goes_onto_a_background_that_shows_the_text(scale, ink, paper):
    assert difference(load_picture(saved(chart(CLEAR, ink, scale))), chart(paper, ink, scale)) < 0.2


def test_palette_transparency():
    assert difference(load_picture(saved(chart(CLEAR), "GIF")), chart()) < 3


@pytest.mark.parametrize(
    "add_white",
    [
        lambda draw: draw.rectangle((140, 10, 190, 90), fill="white"),
        lambda draw: [draw.circle((x, 10), 5, fill="white") for x in range(10, 200, 12)],
        lambda draw: [draw.line((x, 5, x + 4, 5), fill="white") for x in range(0, 200, 8)],
        lambda draw: draw.multiline_text((98, 26), "1234\n5678\n9012\n3456", fill="white"),
    ],
    ids=["filled shape", "markers", "dashed grid", "text in a bar"],
)
@pytest.mark.parametrize("ink", ["black", CLEAR], ids=["black text", "no text"])
def test_other_white_things_are_not_light_ink(add_white, ink):
    image = chart(CLEAR, ink)
    add_white(ImageDraw.Draw(image))
    assert tuple(load_picture(saved(image))[-1, -1]) == load.WHITE


def test_a_few_light_strokes_do_not_hide_a_black_drawing():
    image = Image.new("RGBA", (200, 120), CLEAR)
    draw = ImageDraw.Draw(image)
    draw.rectangle((5, 5, 190, 110), outline="black", width=2)
    for x in (40, 80, 120):
        draw.line((x, 40, x + 12, 52), fill="white")
    assert tuple(load_picture(saved(image))[0, 0]) == load.WHITE


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a PNG"),
        (b"BMW sales by year, as a text file of some length", "not a PNG"),
        (saved(chart(), "ICO"), "not a PNG"),
        (saved(chart().convert("RGB"), "PPM"), "not a PNG"),
    ],
    ids=["empty", "html", "text", "ico", "ppm"],
)
def test_other_data_is_refused(data, cause):
    assert not looks_like_image(data[:32])
    with pytest.raises(UnreadableImageError, match=cause):
        load_picture(data)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("share", [0.05, 0.5, 0.9])
def test_a_cut_off_file_is_refused(format, share):
    data = saved(chart().convert("RGB"), format)
    with pytest.raises(UnreadableImageError, match=f"{format} image is cut off"):
        load_picture(data[: int(len(data) * share)])


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.sampled_from(FORMATS), st.integers(0, 400), st.integers(0, 255))
def test_a_changed_byte_gives_a_picture_or_our_error(format, position, byte):
    data = bytearray(saved(chart(CLEAR).convert("RGB" if format == "JPEG" else "RGBA"), format))
    data[position] = byte
    try:
        picture = load_picture(bytes(data))
    except UnreadableImageError as error:
        assert "image" in str(error)
    else:
        assert picture.shape[2] == 3


@pytest.mark.parametrize(
    ("side", "cause"), [(12_000, "cut off"), (12_300, "150 mega"), (60_000, "150 mega")]
)
def test_the_size_limit_needs_only_the_header(side, cause):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    data = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header))
    with pytest.raises(UnreadableImageError, match=cause):
        load_picture(data + b"\0\0\1\0IDAT")


def test_a_large_image_is_not_copied_whole():
    data = saved(Image.new("RGB", (4000, 4000), "teal"), "JPEG")
    tracemalloc.start()
    picture = load_picture(data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.3 * picture.nbytes
