"""Sets a line of text as an alpha mask, with `^{…}` raised and `_{…}` lowered."""

import random
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from matplotlib import font_manager
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from training.generator.look import Font, Hand, font_files

SCRIPTS = re.compile(r"([\^_])\{([^}]*)\}|((?:(?![\^_]\{).)+)")
WIDEST_FAMILY = "DejaVu Sans"  # comes with Matplotlib, and has the letters that others lack
SCRIPT_SIZE = 0.7
SCRIPT_RISE = {"^": 0.38, "_": -0.18, "": 0.0}  # in ems


@dataclass(frozen=True)
class SetLine:
    mask: NDArray[np.uint8]
    left: int
    width: int
    baseline: int
    cap_height: float


@lru_cache(maxsize=2048)
def _face(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _letters(path: Path) -> frozenset[str]:
    return frozenset(map(chr, font_manager.get_font(path).get_charmap()))


@lru_cache(maxsize=512)
def _set(text: str, path: Path, size: int, hand: Hand) -> SetLine:
    if not _letters(path).issuperset(text):
        path = font_files()[WIDEST_FAMILY][False, False]
    image = Image.new(
        "L", (round(size * (1.2 + hand.spacing + abs(hand.blank)) * (len(text) + 2)), size * 2)
    )
    pen, x, baseline = ImageDraw.Draw(image), size / 2, round(size * 1.4)
    shake = random.Random(text)
    for script, small, plain in SCRIPTS.findall(text):
        face = _face(path, round(size * SCRIPT_SIZE) if script else size)
        for run in (small or plain) if hand != Hand(hand.slant) else [small or plain]:
            rise = SCRIPT_RISE[script] + shake.gauss(0, hand.shake)
            pen.text((x, baseline - rise * size), run, 255, face, "ls")
            x += face.getlength(run) + (hand.spacing + shake.gauss(0, hand.shake)) * size
            x += hand.blank * size * (run == " ")
    if hand.slant:
        shear = (1, hand.slant, -hand.slant * baseline, 0, 1, 0)
        image = image.transform(image.size, Image.Transform.AFFINE, shear, Image.Resampling.BICUBIC)
    left, _, right, _ = image.getbbox() or (0, 0, 1, 1)
    cap_height = -_face(path, size).getbbox("H", anchor="ls")[1]
    return SetLine(np.asarray(image)[:, : right + 2], left, right - left, baseline, cap_height)


def set_line(text: str, font: Font) -> SetLine:
    return _set(text.upper() if font.hand.capitals else text, font.path, font.size, font.hand)


def as_read(text: str, font: Font) -> str:
    """The text without its markup, and with a caret before what is raised."""
    plain = re.sub(r"(?:_|(\^))\{([^}]*)\}", r"\1\2", text)
    return plain.upper() if font.hand.capitals else plain


def text_width(text: str, font: Font) -> float:
    return max(set_line(line, font).width for line in text.split("\n"))
