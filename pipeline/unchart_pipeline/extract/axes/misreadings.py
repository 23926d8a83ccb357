"""What an axis's labels may really say, judged by their neighbours."""

import math
import re
from calendar import month_abbr
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from operator import eq

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.detect.spelling import SUPERSCRIPTS
from unchart_pipeline.extract.axes.numbers import RAISED, parse_number
from unchart_pipeline.geometry import Floats
from unchart_pipeline.tables.labels import LAST_SHORT_YEAR

POWER = re.compile(r"[-−–]?([1-9]\d?|e)⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
NUMBER_AND_WORDS = re.compile(r"([-−$€£]*[\d.,]+) ?([^\W\d]\D.{1,39})")
INITIALS = "JFMAMJJASOND"
QUARTERS = ("1", "2", "3", "4", "I", "II", "III", "IV")
ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
LIKE_ROMAN = re.compile(r"[IVXl1|]{1,4}|[IVl1]?[uUmnNHWA]{1,2}[Il1]?")
STROKES = str.maketrans("l1|", "III")
LIKE_DIGITS = dict(zip("OoqQDCcLIil|ZzSsbGBg", "00000001111122556689", strict=True))
BLURRED_PERCENT = re.compile(r"(?<=\d)(96|%6)$")
LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
DAY = re.compile(r"([^\W\d]{3,10}\.? \d\d?)(?:,? (\d{4}))?")
YEAR = re.compile(r"(?:['’‘]|19|20)?(\d\d)")


def without_shared_words(texts: list[str], upright: bool) -> tuple[list[str], str | None]:
    """`3 cases` as `3`, where most labels or the last alone end in words; and those words."""
    parts = [NUMBER_AND_WORDS.fullmatch(text) for text in texts]
    tails = Counter(part[2] for part in parts if part and not parse_number(part[0]))
    tail, count = tails.most_common(1)[0] if tails else (None, 0)
    others = texts[1:] if upright else texts[:-1]
    first = len(texts) > 3 and all(map(parse_number, others)) and count == 1
    if count < max(3, 0.6 * len(texts)) and not first:
        return texts, None
    return [part[1] if part else text for part, text in zip(parts, texts, strict=True)], tail


def with_percent_signs(texts: list[str]) -> list[str]:
    """A small `%` is read as `96`, which nearly all the numbers of no real scale end in."""
    mended = [BLURRED_PERCENT.sub("%", text) for text in texts]
    percents = sum(text.endswith("%") for text in mended)
    return mended if percents >= max(3, 0.75 * len(texts)) else texts


def with_exponents(texts: list[str]) -> list[str]:
    """Beside `10²`, `103` is a power too, and a bare `10` one whose exponent was lost.
    Among plain numbers, digits only seemed raised."""
    bases = [power[1] for text in texts if (power := POWER.fullmatch(text))]
    base = max(bases, key=bases.count, default="10")
    powered = sum(t.lstrip("-−–").startswith(base) or bool(RAISED.search(t)) for t in texts)
    if 2 * powered < len(texts) or (base != "10" and 3 * len(bases) < len(texts)):
        return [
            text.translate(LOWERED) if parse_number(text.translate(LOWERED)) else text
            for text in texts
        ]
    flat = [
        re.fullmatch(rf"([-−–]?{base})([-−–⁻]?\d{{0,2}})['’.]?", text.replace("°", "0"))
        for text in texts
    ]
    if not bases or any(m and m[2].startswith("0") and m[2] != "0" for m in flat):
        return texts
    return _with_signed_exponents(
        [
            match[1] + (match[2] or "1").translate(SUPERSCRIPTS) if match else text
            for match, text in zip(flat, texts, strict=True)
        ]
    )


def _with_signed_exponents(texts: list[str]) -> list[str]:
    """`10², 10⁻³, 10⁴` have lost two signs: exponents change theirs only by way of zero."""
    exponents = [raised[0] for text in texts if (raised := RAISED.search(text))]
    sizes = [int(exponent.lstrip("⁻").translate(LOWERED) or 0) for exponent in exponents]
    if not all(map(POWER.fullmatch, texts)) or len(texts) < 3:
        return texts
    least = sizes.index(min(sizes))
    sides = [
        np.sign(i - least) or (least == 0) - (least == len(texts) - 1) for i in range(len(texts))
    ]
    negative = {side for side, text in zip(sides, texts, strict=True) if "⁻" in text}
    return [
        RAISED.sub(lambda raised: "⁻" + raised[0].lstrip("⁻"), text)
        if size and side and side in negative
        else text
        for text, size, side in zip(texts, sizes, sides, strict=True)
    ]


def with_pi(texts: list[str]) -> list[str]:
    """`0, n, 2n, 3n` are multiples of π."""
    multiples = [re.fullmatch(r"([-−–]?\d?)(?:[nrπ]|TT)(/\d)?", text) for text in texts]
    if "0" not in texts or sum(map(bool, multiples)) < max(3, len(texts) - 2):
        return texts
    return [f"{m[1]}π{m[2] or ''}" if m else text for m, text in zip(multiples, texts, strict=True)]


def with_roman_numerals(texts: list[str]) -> list[str]:
    """`1, II, u, IN, V` count from I to V, either way; quarters start again after IV."""
    if len(texts) < 3 or not all(map(LIKE_ROMAN.fullmatch, texts)):
        return texts
    runs = [
        [ROMAN[(first + i) % period] for i in range(len(texts))][::way]
        for period, first, way in product((len(ROMAN), 4), range(4), (1, -1))
    ]
    plain = [text.translate(STROKES) for text in texts]
    best = max(runs, key=lambda run: sum(map(eq, run, plain)))
    right = [numeral for numeral, text in zip(best, plain, strict=True) if numeral == text]
    return best if len(right) >= max(2, 0.4 * len(texts)) and set(texts) & set(ROMAN[1:]) else texts


def with_other_points(texts: list[str]) -> Iterator[list[str]]:
    """A point is easily taken for a comma, or missed, most of all with no zero before it.
    A dollar sign is taken for an S, and a lone digit, with its tick mark, for a letter."""
    if sum(text.isdecimal() for text in texts) >= 2 and LIKE_DIGITS.keys() & texts:
        yield [LIKE_DIGITS.get(text, text) for text in texts]
    if any(text.startswith("$") for text in texts):
        yield [re.sub(r"^S(?=\d)", "$", text) for text in texts]
    if {".", ","} <= set("".join(texts)):
        yield [re.sub(r"[.,](?=\d{3}\b)", "", text) for text in texts]
        yield [text.replace(",", ".") for text in texts]
    bare = [text.isdecimal() and int(text) > 0 for text in texts]
    decimals = [len(found[1]) for text in texts if (found := re.fullmatch(r"\d*\.(\d+)", text))]
    if decimals and len(set(decimals)) == 1:
        places = decimals[0]
        yield [
            f"{text[:-places]}.{text[-places:]}"
            if lost and len(text) >= places + (text == "1")
            else text
            for text, lost in zip(texts, bare, strict=True)
        ]
    if "1" in (texts[0], texts[-1]) or any(re.match(r"\.\d|0\d", text) for text in texts):
        yield [f".{t}" if lost and t != "1" else t for t, lost in zip(texts, bare, strict=True)]


def with_centuries(texts: list[str]) -> Iterator[list[str]]:
    """`'95` between `1990` and `2000` is 1995."""
    years = [YEAR.fullmatch(text) for text in texts]
    whole = {i: int(year[0]) for i, year in enumerate(years) if year and len(year[0]) == 4}
    short = [int(year[1]) for year in years if year and year[0][0] in "'’‘"]
    if all(re.fullmatch(r"\d\d", text) for text in texts) and re.search(
        r"[89]\d 0\d", " ".join(texts)
    ):
        whole = {0: 1900 + int(texts[0])}  # `95, 00, 05`
    if not whole and len(short) > max(len(texts) / 2, 1):  # `'04` and `'06` with no whole year
        middle = short[len(short) // 2]
        whole = {0: middle + (2000 if middle <= LAST_SHORT_YEAR else 1900)}
    if whole and len(whole) < sum(map(bool, years)):
        near = [whole[min(whole, key=lambda j: abs(i - j))] for i in range(len(texts))]
        yield [
            str(other + (int(year[1]) - other + 50) % 100 - 50) if year else text
            for text, year, other in zip(texts, years, near, strict=True)
        ]


def with_years(texts: list[str]) -> list[str]:
    """After `Dec 13 2013`, `Dec 15` is a day of that year."""
    year, whole = None, []
    for text in texts:
        if day := DAY.fullmatch(text):
            year = day[2] or year
        whole.append(f"{day[1]} {year}" if day and year else text)
    return whole


def under_years(texts: list[str], positions: Floats, years: Sequence[Text]) -> list[str]:
    """Months or quarters, some with the year that stands beneath them in a row of its own."""
    said = "".join(texts).upper()
    if not years:
        return texts
    if len(said) == len(texts) > 4 and (first := (INITIALS * 99).find(said)) >= 0:
        texts = [month_abbr[(first + i) % 12 + 1] for i in range(len(texts))]
    elif set(texts) <= set(QUARTERS) and len(set(texts)) < len(texts):
        texts = [f"Q{QUARTERS.index(text) % 4 + 1}" for text in texts]
    homes = {int(np.abs(positions - year.box.centre[0]).argmin()): year.text for year in years}
    return [f"{text} {homes[i]}" if i in homes else text for i, text in enumerate(texts)]


def with_minus_signs(texts: list[str], dimension: int) -> Iterator[list[str]]:
    """Signs drown in a grid, so that numbers fall to zero and rise again. Along the foot of a
    population pyramid they really do, and signs let one scale fit both sides."""
    sizes = [abs(number.value) if (number := parse_number(text)) else math.inf for text in texts]
    signed = [text.startswith(("-", "−", "–")) for text in texts]
    least = sizes.index(min(sizes))
    if dimension < least < len(texts) - 1 - dimension:
        for turn in (least, least + 1):
            yield [
                "-" + text if (i >= turn) == bool(dimension) and not signed[i] else text
                for i, text in enumerate(texts)
            ]


def without_tick_marks(texts: list[str]) -> list[str]:
    """For a right-hand axis, from the top down: its tick marks are read as minus signs. Numbers
    that grow upwards have none."""
    bare = [text.lstrip("-−– ") for text in texts]
    sizes = [number.value for text in bare if (number := parse_number(text))]
    return bare if len(sizes) > 2 and all(a > b for a, b in pairwise(sizes)) else texts
