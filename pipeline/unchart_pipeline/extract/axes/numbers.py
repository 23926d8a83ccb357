"""Numbers as charts print them: signs, currencies, separators, powers and suffixes."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from unchart_pipeline.tables.units import MONEY

DecimalMark = Literal[".", ","]
DECIMAL_MARKS: tuple[DecimalMark, ...] = (".", ",")

SUFFIXES = {"k": 1e3, "K": 1e3, "M": 1e6, "mn": 1e6, "B": 1e9, "bn": 1e9, "T": 1e12}
CURRENCY = rf"(?:{MONEY}|[₺₴₪₫฿₦₱]|(?:Rp|S/|RM|K[Ss]h)\.?)"
NUMBER = re.compile(
    rf"(?P<minus>-)?\s?(?P<currency>{CURRENCY})?\s?(?P<late_minus>-)?\+?"
    r"(?P<digits>\d(?:[\d.,' ]*\d)?|[.,]\d+)(?P<stop>\.)?"
    r"(?:\s?[eE](?P<exponent>[-+]?\d{1,2})|\s?[x×*·]\s?10\^(?P<power>-?\d{1,2}))?"
    rf"\s?(?P<suffix>(?:{'|'.join(SUFFIXES)})(?![A-Za-z]))?"
    r"\s?(?P<unit>[%‰$€£¥₽₴₺¢×]|°[CF]?|[^\W\d_](?:[^\W\d_]|/|\^[23]){0,7}\.?(?: ?[$€£])?)?"
)
BARE_POWER = re.compile(r"[x×*·]?\s?(-?)([1-9]\d?|e)\^(-?\d{1,2})")
NOTE = re.compile(
    r"(?:(?:[1lI]e|[xX×*·•.]?10\^|[xX×]10)(?P<power>[-+]?\d{1,2}))?"
    r"(?P<offset>[-+]\d(?:\.\d+)?(?:e|[x×]10\^)[-+]?\d{1,2}|\+\d+(?:\.\d+)?)?"
)
FRACTION = re.compile(r"(-?\d{1,4})/([1-9]\d{0,3})")
RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+")
FOOTNOTED_YEAR = re.compile(r"^((?:1[89]|20)\d\d)[¹²³⁴⁵⁶⁷⁸⁹]$")
PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−–—‐’％\u00a0\u2009", "0123456789-----'%  ")
LOOKALIKES = str.maketrans("OoIl|", "00111")
MAX_LENGTH = 32


@dataclass(frozen=True)
class Number:
    value: float
    unit: str | None = None
    step: float = 1
    """What one in the last printed digit is worth."""


@dataclass(frozen=True)
class AxisNote:
    factor: float = 1
    offset: float = 0


NO_NOTE = AxisNote()


@lru_cache(maxsize=1024)  # a chart's labels are parsed many times over
def parse_number(printed: str, decimal: DecimalMark = ".") -> Number | None:
    if len(printed) > MAX_LENGTH:
        return None

    text = (
        RAISED.sub(r"^\g<0>", printed).translate(PLAIN).strip(" *†").lstrip("≈~▲↑ ").rstrip("-_ ")
    )
    if re.fullmatch(r"[-$\d.,%Oo]*(?:\d|l(?=0))[\d.,%OoIl]*|[Oo]%?", text):
        text = text.translate(LOOKALIKES)
    if power := BARE_POWER.fullmatch(text):
        size = (math.e if power[2] == "e" else float(power[2])) ** int(power[3])
        return Number(-size if power[1] else size, step=size)
    if re.fullmatch(r"%\d[\d.,]*", text):  # as in Turkish
        text = text[1:] + "%"
    if re.fullmatch(CURRENCY, text) and text != printed.strip():  # an accountant's zero: `$ -`
        return Number(0, text)
    if turn := re.fullmatch(r"(-?)(\d*)π(?:/([1-9]))?", text):
        step = math.pi / int(turn[3] or 1)
        return Number(int(turn[1] + (turn[2] or "1")) * step, step=step)
    if fraction := FRACTION.fullmatch(text):
        return Number(int(fraction[1]) / int(fraction[2]), step=1 / int(fraction[2]))
    bracketed = re.fullmatch(rf"({CURRENCY})?\((.+)\)", text)  # an accountant's negative
    match = NUMBER.fullmatch("-" + (bracketed[1] or "") + bracketed[2] if bracketed else text)
    digits = match and _digits(match["digits"], decimal)
    if not match or not digits or (match["stop"] and "." in match["digits"]):  # `8.3.` is a day
        return None
    exponent = int(match["exponent"] or match["power"] or 0)
    exponent += round(math.log10(SUFFIXES.get(match["suffix"], 1)))
    sign = "-" if match["minus"] or match["late_minus"] else ""
    unit = " ".join(part for part in (match["currency"], match["unit"]) if part)
    unit = unit.replace("^2", "²").replace("^3", "³")
    step = 10.0 ** (exponent - len(digits.partition(".")[2]))
    return Number(float(f"{sign}{digits}e{exponent}") + 0.0, unit or None, step)


def _digits(printed: str, decimal: DecimalMark) -> str | None:
    """The digits with a point for the decimal mark, where the grouping is a real one."""
    whole, _, decimals = re.sub(r" ?([.,]) ?", r"\1", printed).partition(decimal)
    grouped = re.fullmatch(r"\d*|[1-9]\d{0,3}(?:[ ',.]?\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}", whole)
    if not grouped or not re.fullmatch(r"\d*", decimals):
        return None
    return (re.sub(r"\D", "", whole) or "0") + ("." + decimals if decimals else "")


def readings_of(text: str) -> list[Number]:
    """Each number that a text may be, the reading with a decimal point first."""
    numbers = [parse_number(text, decimal) for decimal in DECIMAL_MARKS]
    return list(dict.fromkeys(number for number in numbers if number))


def axis_note(text: str) -> AxisNote | None:
    """What a note such as `1e6`, `×10⁻³` or `1e-3+5.2e4` does to an axis's numbers."""
    plain = RAISED.sub(r"^\g<0>", text).translate(PLAIN).replace(" ", "")
    if not plain or not (match := NOTE.fullmatch(plain)):
        return None
    offset = float(re.sub(r"[x×]10\^", "e", match["offset"] or "0"))
    return AxisNote(10.0 ** int(match["power"] or 0), offset)
