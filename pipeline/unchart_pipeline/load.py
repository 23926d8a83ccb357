"""From the bytes of an image file to an upright, opaque RGB picture."""

import io
import re
import struct
import warnings
from functools import lru_cache
from typing import IO, Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError
from PIL.TiffImagePlugin import PHOTOMETRIC_INTERPRETATION, TiffImageFile

from unchart_pipeline.errors import UnreadableImageError
from unchart_pipeline.geometry import Picture
from unchart_pipeline.runs import Runs, carried_runs
from unchart_pipeline.unread import refusal

IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".gif", ".webp", ".tif", ".tiff", ".bmp", ".svg"}
    | {".avif", ".jp2", ".j2k", ".j2c", ".jpc", ".jpf", ".jpx"}
)
MAX_PIXELS = 150_000_000
HEAD_BYTES = 1024  # an SVG may begin with a declaration, comments and a DTD

SIGNATURES = {
    "PNG": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "JPEG": re.compile(rb"\xff\xd8\xff"),
    "GIF": re.compile(rb"GIF8[79]a"),
    "WEBP": re.compile(rb"RIFF.{4}WEBP", re.DOTALL),
    "TIFF": re.compile(rb"II[*+]\0|MM\0[*+]"),
    "AVIF": re.compile(rb".{4}ftyp(?:avi[fs]|m[is]f1(?:.{4}){1,8}?avi[fs])", re.DOTALL),
    "JPEG2000": re.compile(rb"\0\0\0\x0cjP  \r\n\x87\n|\xff\x4f\xff\x51"),
    # Plain text can begin with "BM" too, so the length of a known header must follow.
    "BMP": re.compile(rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0", re.DOTALL),
    "SVG": re.compile(
        rb"(?:\xef\xbb\xbf)?(?>\s+|<\?.*?\?>|<!--.*?-->)*+<(?:!DOCTYPE\s+svg|(?:\w+:)?svg)\b",
        re.DOTALL,
    ),
}

STRIP_PIXELS = 1 << 20  # converted at a time, so that no step copies a large image whole
FULL_LEVELS = (1, 255, 4095, 65535)  # floats, then 8, 12 and 16 bits, whatever holds them

MIN_STRETCH, MAX_STRETCH = 1.01, 3  # of a page whose rows lie wider apart than its columns

WHITE = (255, 255, 255)
DARK = (24, 24, 24)
SAMPLE_SIDE = 1600  # pixels; the letters of a chart keep their shapes at this size
MIN_INK_ALPHA = 64  # of 255; the strokes of small, smoothed text are seldom fainter
MIN_LIGHT_INK = 170  # grey level; a stroke with nothing darker in it is hard to see on white
MAX_BLACK_INK = 50  # grey level; such ink would be lost on the dark background
MIN_STROKE_BEND = 2  # thicknesses; dashes and filled shapes are no wider than they are thick

# EXIF orientation: whether to swap the axes of the upright picture, then the steps along its rows
# and columns, to see it as the file stores it.
STORED_AS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, -1, 1),
    7: (True, -1, -1),
    8: (True, 1, -1),
}


class GreyRange(NamedTuple):
    black: float
    white: float


def looks_like_image(head: bytes) -> bool:
    """Whether a file that begins with these HEAD_BYTES is in a format that can be loaded."""
    return format_of(head) is not None


def load_picture(data: bytes) -> Picture:
    """Decode an image file; of several frames or pages, the first.

    Raises UnreadableImageError for empty, damaged, oversized and non-image data.
    """
    return _as_picture(_decode(data))


def load_runs(data: bytes) -> Runs:
    """The text that the file of a picture sets over it in type."""
    if format_of(data) != "SVG":
        return carried_runs(data)
    from unchart_pipeline.svg_text import svg_runs

    return svg_runs(data)


def load_frame(file: IO[bytes], number: int) -> Picture:
    """The same for one page of a TIFF file, with square pixels, which a fax has not."""
    file.seek(0)
    image = _loaded(file, "TIFF", number)
    across, down = (float(dots) for dots in image.info.get("dpi", (1, 1)))
    picture = _as_picture(image)
    if down > 0 and MIN_STRETCH < across / down < MAX_STRETCH:
        return np.asarray(cv2.resize(picture, None, fx=1, fy=across / down), np.uint8)
    return picture


def _as_picture(image: Image.Image) -> Picture:
    swapped, row_step, column_step = STORED_AS.get(_orientation(image), (False, 1, 1))
    width, height = image.size
    picture = np.empty((width, height, 3) if swapped else (height, width, 3), np.uint8)
    stored = (picture.swapaxes(0, 1) if swapped else picture)[::row_step, ::column_step]

    greys = _grey_range(image)
    background = _background(image, greys) if image.has_transparency_data else WHITE
    strip_height = max(STRIP_PIXELS // width, 1)
    for top in range(0, height, strip_height):
        bottom = min(top + strip_height, height)
        strip = _to_colour(image.crop((0, top, width, bottom)), greys)
        stored[top:bottom] = _flatten(strip, background)
    return picture


def as_png(picture: Picture) -> bytes:
    return cv2.imencode(".png", np.ascontiguousarray(picture[..., ::-1]))[1].tobytes()


def format_of(head: bytes) -> str | None:
    return next((name for name, signature in SIGNATURES.items() if signature.match(head)), None)


def _decode(data: bytes) -> Image.Image:
    if not data:
        raise UnreadableImageError("The file is empty. Copy or export it again.")
    name = format_of(data)
    if name is None:
        raise UnreadableImageError(
            refusal("", data)
            or "The file is not a PNG, JPEG, GIF, WebP, AVIF, JPEG 2000, TIFF, BMP or SVG image. "
            "Save it as one."
        )
    if name == "SVG":
        from unchart_pipeline.svg import svg_to_png

        return _decode(svg_to_png(data))
    return _loaded(io.BytesIO(data), name)


def _loaded(file: IO[bytes], name: str, frame: int = 0) -> Image.Image:
    too_large = UnreadableImageError(
        f"The image is larger than the limit of {MAX_PIXELS // 10**6} megapixels. Scale it down."
    )
    try:
        # Pillow warns of sizes below our limit, and of flaws in metadata that we do not need.
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(file, formats=[name])
            if frame:
                image.seek(frame)
            fits = image.width * image.height <= MAX_PIXELS
            if fits:
                image.load()
    except Image.DecompressionBombError:
        raise too_large from None
    except MemoryError:
        raise
    except Exception as error:  # each of Pillow's decoders has its own ways to fail
        detail = "its header" if isinstance(error, UnidentifiedImageError) else error
        raise UnreadableImageError(
            f"The {name} image is cut off or damaged ({detail}). Copy or export it again."
        ) from error
    if not fits:
        raise too_large
    return image


def _orientation(image: Image.Image) -> int:
    """The EXIF orientation left to apply. Pillow turns a TIFF as it decodes, and drops the tag."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, TypeError, struct.error):  # viewers ignore damaged EXIF
        return 1


def _grey_range(image: Image.Image) -> GreyRange | None:
    """None but for a grey image of more than 8 bits, which Pillow would clip and not scale."""
    if not image.mode.startswith(("I", "F")):
        return None
    highest = float(np.nan_to_num(np.asarray(_sample(image))).max())
    full = next((level for level in FULL_LEVELS if highest <= level), highest)
    if isinstance(image, TiffImageFile) and image.tag_v2.get(PHOTOMETRIC_INTERPRETATION) == 0:
        return GreyRange(black=full, white=0)  # Pillow inverts these only up to 8 bits
    return GreyRange(black=0, white=full)


def _sample(image: Image.Image) -> Image.Image:
    scale = min(SAMPLE_SIDE / max(image.size), 1)
    size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
    return image if scale == 1 else image.resize(size, Image.Resampling.NEAREST)


def _to_colour(image: Image.Image, greys: GreyRange | None) -> Image.Image:
    """The image as 8-bit RGB, or RGBA where it has transparency."""
    if greys is not None:
        levels = np.asarray(image)
        share = (levels.astype(np.float32) - greys.black) / (greys.white - greys.black)
        grey = (np.nan_to_num(share).clip(0, 1) * 255).round().astype(np.uint8)
        colour = Image.fromarray(grey).convert("RGB")
        if "transparency" in image.info:
            colour.putalpha(Image.fromarray(levels != image.info["transparency"]))
        return colour
    if image.mode == "CMYK" and (transform := _press_to_screen(image.info.get("icc_profile"))):
        return transform.apply(image)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return image if image.mode == mode else image.convert(mode)


@lru_cache(maxsize=4)  # a book's figures share a profile, which is slow to prepare
def _press_to_screen(profile: bytes | None) -> ImageCms.ImageCmsTransform | None:
    """None where the profile is missing or unusable: the inks are then taken as pure."""
    if not profile:
        return None
    try:
        return ImageCms.buildTransform(
            io.BytesIO(profile),
            ImageCms.createProfile("sRGB"),
            "CMYK",
            "RGB",
        )
    except ImageCms.PyCMSError:
        return None


def _flatten(image: Image.Image, background: tuple[int, int, int]) -> Picture:
    if image.mode == "RGB":
        return np.asarray(image)
    page = Image.new("RGB", image.size, background)
    page.paste(image, mask=image)
    return np.asarray(page)


def _background(image: Image.Image, greys: GreyRange | None) -> tuple[int, int, int]:
    """White, unless most of the letters and lines that stand on nothing are light.

    Each separate piece of ink has one vote. Filled shapes and dashes have none, and text on a
    bar is part of that bar. Light ink must also outweigh the black ink that a dark page would hide.
    """
    sample = np.asarray(_to_colour(_sample(image), greys))
    ink = sample[..., 3] >= MIN_INK_ALPHA
    grey = cv2.cvtColor(sample, cv2.COLOR_RGBA2GRAY)
    if ink.all() or not (ink & (grey >= MIN_LIGHT_INK)).any():
        return WHITE
    mask = ink.view(np.uint8)
    darker = ink & (grey < MIN_LIGHT_INK)
    if not _light_pieces(cv2.connectedComponents(mask)[1], darker)[1:].any():
        return WHITE  # as for most pictures, at a third of the cost of what follows
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(mask)
    light = _light_pieces(pieces, darker)
    depth = cv2.distanceTransform(np.pad(mask, 1), cv2.DIST_C, 3)[1:-1, 1:-1]
    deepest = np.zeros(count, np.float32)
    np.maximum.at(deepest, pieces[ink].astype(np.intp), depth[ink])
    breadth = np.minimum(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT])
    strokes = (deepest > 0) & (breadth > MIN_STROKE_BEND * 2 * deepest)

    outvoted = (strokes & light).sum() > (strokes & ~light).sum()
    black_outline = (ink & (depth == 1) & (grey <= MAX_BLACK_INK)).sum()
    light_ink = stats[strokes & light, cv2.CC_STAT_AREA].sum()
    return DARK if outvoted and light_ink > black_outline else WHITE


def _light_pieces(pieces: NDArray[Any], darker: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return ~np.bincount(pieces[darker], minlength=pieces.max() + 1).astype(bool)
