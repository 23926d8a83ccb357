"""Numbers as text, and text in lines. The font is chosen later, so widths are the widest font's."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

SIZE, LINE = 12, 14  # pixels: of the font, and from one line to the next
MAX_SUFFIX = 16  # characters of a unit that is repeated after each value
CURRENCIES = tuple("$€£¥₹")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
PIECES = re.compile(r"[^ ]+?(?:[-/](?=[^\W\d]{3})| |$)")
"""A line may end after a space, or after a hyphen or a slash that comes before a word."""


def width(text: str) -> float:
    """In pixels, of the longest line."""
    return max(SIZE * sum(map(_ems, line)) for line in text.split("\n"))


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "MWmw%@—…":
        return 1
    return 0.74 if character.isupper() else 0.64 if character.isdigit() else 0.6


def widest_word(texts: Iterable[str]) -> float:
    return max((width(p.strip()) for text in texts for p in PIECES.findall(text)), default=0)


def wrapped(text: str, room: float) -> str:
    """With line breaks, so as to fit the room. Only a word that is wider than that is split."""
    lines = [""]
    for word in PIECES.findall(text):
        for piece in word if width(word.strip()) > room else [word]:
            if lines[-1] and width((lines[-1] + piece).strip()) > room:
                lines.append("")
            lines[-1] += piece
    return "\n".join(filter(None, map(str.strip, lines)))


def height(text: str) -> int:
    return LINE * (text.count("\n") + 1)


def number(value: float, *, billions: bool = False) -> str:
    """With all its digits. In a table that reaches `billions`, zeros give way to M, B or T."""
    exact = Decimal(f"{value + 0:.10g}").normalize()
    power = exact.adjusted()
    if not -7 < power < 15:
        mantissa = f"{exact.scaleb(-power):f}"
        text = f"{mantissa}×10{str(power).translate(SUPERSCRIPTS)}"
    elif billions and power >= 6:
        text = f"{exact.scaleb(power % 3 - power):f} {'MBT'[power // 3 - 2]}"
    else:
        text = f"{exact:,f}"
    return text.replace("-", "−")


def with_symbol(text: str, unit: str | None) -> str:
    """Only `%` and currencies go with every value: other units are in the axis's title."""
    if unit in CURRENCIES:
        return f"−{unit}{text[1:]}" if text.startswith("−") else f"{unit}{text}"
    return f"{text}%" if unit == "%" else text


def with_unit(text: str, unit: str | None) -> str:
    """For a design with no axis. `text` is from `with_symbol`."""
    if not unit or unit in ("%", *CURRENCIES) or len(unit) > MAX_SUFFIX:
        return text
    return f"{text} {unit}"
