"""Sets a line of text as an alpha mask, with `^{…}` raised and `_{…}` lowered."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from training.generator.look import Font

SCRIPTS = re.compile(r"([\^_])\{([^}]*)\}|((?:(?![\^_]\{).)+)")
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


@lru_cache(maxsize=512)
def _set(text: str, path: Path, size: int) -> SetLine:
    image = Image.new("L", (size * (len(text) + 2), size * 2))
    pen, x, baseline = ImageDraw.Draw(image), size / 2, round(size * 1.4)
    for script, small, plain in SCRIPTS.findall(text):
        face = _face(path, round(size * SCRIPT_SIZE) if script else size)
        pen.text((x, baseline - SCRIPT_RISE[script] * size), small or plain, 255, face, "ls")
        x += face.getlength(small or plain)
    left, _, right, _ = image.getbbox() or (0, 0, 1, 1)
    cap_height = -_face(path, size).getbbox("H", anchor="ls")[1]
    return SetLine(np.asarray(image)[:, : right + 2], left, right - left, baseline, cap_height)


def set_line(text: str, font: Font) -> SetLine:
    return _set(text, font.path, font.size)


def text_width(text: str, font: Font) -> float:
    return max(set_line(line, font).width for line in text.split("\n"))
