"""Numbers with their units, as they are said aloud."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import Any

from unchart_pipeline.result import Row
from unchart_pipeline.rounding import roundest

EXACT_DIGITS = 12  # drops the noise of binary fractions and nothing that a chart prints
ESTIMATE_DIGITS = 3  # for numbers that are worked out here, such as a crossing
PLAIN_RANGE = (1e-6, 1e15)  # beyond it, a power of ten is shorter than the zeros
LARGE_NUMBERS = ((1e12, "trillion"), (1e9, "billion"), (1e6, "million"))

SCALE = re.compile(r"\b(?:in )?(thousand|million|billion|trillion)s?\b(?: of\b)?", re.IGNORECASE)
CURRENCY = re.compile(r"^([A-Z]{0,3}[$€£¥₹₩₽])|(?<= )([A-Z]{0,3}[$€£¥₹₩₽])$")
NUMBER_IN_UNIT = re.compile(r"^(?:\w+illion |thousand )?(?:[A-Z]{0,3}[$€£¥₹₩₽])?[ '’×]*\d")
ATTACHED = ("%", "‰", "°", "/")  # units written with no space after the number
UNNOTICED = 0.005  # of a value


def number(value: float, digits: int = EXACT_DIGITS) -> str:
    """Digits in groups, with a true minus sign: screen readers pass over a hyphen."""
    size = Decimal(f"{abs(value):.{digits}g}")
    if size and not PLAIN_RANGE[0] <= abs(value) < PLAIN_RANGE[1]:
        mantissa, exponent = f"{size.normalize():e}".split("e")
        text = f"{mantissa} × 10^{number(int(exponent))}"
    else:
        text = f"{size:,f}"
    return f"−{text}" if value < 0 else text


def rounded(value: float, digits: int = ESTIMATE_DIGITS) -> float:
    return float(f"{value:.{digits}g}")


def amount(value: float, unit: str | None) -> str:
    """`45%`, `−$1.50 per gallon`, `$3 billion`, `12 million arrivals`."""
    unit = (unit or "").strip()
    if NUMBER_IN_UNIT.search(unit):  # `5 1,000s` would be heard as one number
        return f"{number(value)} ({unit})"
    symbol = ""
    if currency := CURRENCY.search(unit):
        symbol, unit = currency[0], CURRENCY.sub("", unit, count=1).strip(" ,")
    size = abs(value)
    digits = number(size)
    if scale := SCALE.match(unit):
        unit = scale[1].lower() + unit[scale.end() :]
    elif large := _in_words(size):
        digits = large
    elif symbol and re.search(r"\.\d$", digits):
        digits += "0"
    space = " " if unit and not unit.startswith(ATTACHED) else ""
    return f"{'−' if value < 0 else ''}{symbol}{digits}{space}{unit}"


def _in_words(size: float) -> str | None:
    """`2.5 million`, where that loses no digit."""
    for factor, word in LARGE_NUMBERS:
        if factor <= size < PLAIN_RANGE[1] and rounded(size, 4) == size:
            return f"{number(size / factor)} {word}"
    return None


def as_spoken(row: Row) -> Row:
    """The row with the roundest numbers within its uncertainty: 46, and not 45.97."""
    fields = ("value", "min", "q1", "median", "q3", "max", "low", "high")
    numbers: dict[str, Any] = {
        name: roundest(value, _slack(value, row.uncertainty)) or value
        for name in fields
        if (value := getattr(row, name)) is not None
    }
    return replace(row, **numbers)


def _slack(value: float, uncertainty: float) -> float:
    """Rounding may add all of the uncertainty only where a listener would not notice."""
    return max(uncertainty / 2, min(uncertainty, UNNOTICED * abs(value)))


def about(*rows: Row) -> str:
    return "about " if any(row.basis == "measured" for row in rows) else ""


def value_of(row: Row) -> str:
    return about(row) + amount(row.value, row.unit)


def span(low: Row, high: Row, link: str = "to") -> str:
    """`about 3 to 8 kg`: one `about`, and a unit of words only once."""
    start = amount(low.value, low.unit)
    if low.unit and not SCALE.search(low.unit):
        start = start.removesuffix(f" {low.unit}")
    return f"{about(low, high)}{start} {link} {amount(high.value, high.unit)}"


def with_value(row: Row, value: float) -> Row:
    return replace(row, value=value)


def share(part: float, whole: float) -> str:
    percent = 100 * part / whole
    return f"about {number(round(percent) if 1 <= percent <= 99 else rounded(percent))}%"
