"""Draws single lines of text, cut out and damaged as the recogniser meets them."""

import re
from functools import cache

import cv2
import numpy as np
from babel import Locale

from training.generator.dice import Dice
from training.generator.lettering import set_line
from training.generator.look import Font, font_family, font_files
from training.generator.vocabulary import VOCABULARY
from training.segmenter.damage import damaged
from unchart_pipeline.detect.alphabets import ALPHABET
from unchart_pipeline.geometry import Picture

LANGUAGES = {"ru": 40, "uk": 11, "bg": 5, "sr": 5, "el": 17, "en": 14, "de": 3, "fr": 3.0}
WORD = re.compile(rf"\b[{''.join(filter(str.isalpha, ALPHABET))}]+\b")
LONGEST = 26  # characters


@cache
def words(language: str) -> list[str]:
    """Those of the Unicode locale data, which Babel ships, and the generator's own."""
    own = Locale(language)
    names = [own.territories, own.languages, own.currencies, own.scripts, own.time_zones]
    found = WORD.findall(" ".join(str(dict(table).values()) for table in names))
    if language not in ("en", "de", "fr"):
        found = [word for word in found if not word.isascii()]
    return sorted({word.lower() for word in found}) + 4 * VOCABULARY.get(language, [])


def _word(dice: Dice) -> str:
    """Half are spliced from two, so that letters are learnt and not words."""
    word, other = dice.choices(words(dice.choice([dice.language] * 30 + ["en"])), k=2)
    if dice.chance(0.5):
        word = word[: dice.randint(1, 5)] + other[-dice.randint(1, 6) :]
    if dice.chance(0.2):
        at = dice.randrange(len(word))
        word = word[:at] + dice.choice(_letters(dice.language)) + word[at:] * (not word.isascii())
    return word.upper() if dice.chance(0.04) else word.title() if dice.chance(0.15) else word


@cache
def _letters(language: str) -> list[str]:
    return sorted(set("".join(words(language))))


def _number(dice: Dice) -> str:
    count = dice.randrange(10 ** dice.randint(1, 3))
    shape = dice.one_of("{}", "{}%", "{}-{}", "{},{}", "{}.{}", "{}+", "№{}", "<{}", ">{}", "%")
    return dice.one_of(str(dice.randint(1850, 2040)), shape.format(count, dice.randrange(100)))


def _text(dice: Dice) -> str:
    dice.language = dice.weighted(LANGUAGES)
    shapes = ["{}"] * 30 + ["{},", "{},", "{}.", "{}.", "({})", "«{}»", "{}:", '"{}"', "{}*", "{}?"]
    parts = [
        dice.choice(shapes).format(_number(dice) if dice.chance(0.15) else _word(dice))
        + dice.choice([" "] * 24 + ["-", "-", "/", " - ", "_", " = "])
        for _ in range(dice.one_of(1, 1, 2, 2, 3))
    ]
    text = "".join(parts)[:LONGEST].rstrip(" -/_=")
    text = text.upper() if dice.chance(0.15) else text.capitalize() if dice.chance(0.4) else text
    return "".join(letter for letter in text if letter in ALPHABET)


def draw_line(seed: int) -> tuple[Picture, str]:
    dice = Dice(seed)
    text, styles = _text(dice), font_files()[font_family(dice)]
    path = styles.get((dice.chance(0.3), dice.chance(0.1)), styles[False, False])
    line = set_line(text, Font(path, round(dice.spread(9, 30)), (0, 0, 0)))
    ink, paper = dice.arrays.uniform(0, dice.one_of(20, 110, 170), 3), dice.uniform(215, 290)
    mask = cv2.copyMakeBorder(line.mask, 0, 0, 0, 20, cv2.BORDER_CONSTANT)[..., None] / 255
    picture = (mask * ink + (1 - mask) * min(paper, 255)).astype(np.uint8)
    picture = damaged(dice, 255 - picture if dice.chance(0.1) else picture, line.cap_height)
    left, right, top, bottom = (line.cap_height * dice.uniform(0.2, 0.55) for _ in range(4))
    rows = slice(round(line.baseline - line.cap_height - top), round(line.baseline + bottom))
    columns = slice(max(round(line.left - left), 0), round(line.left + line.width + right))
    return picture[rows, columns], text
