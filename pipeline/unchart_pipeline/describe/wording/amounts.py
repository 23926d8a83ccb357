"""Numbers with their units, as they are said aloud."""

import re
from decimal import Decimal
from itertools import count

from unchart_pipeline.describe.spoken import EXACT_DIGITS
from unchart_pipeline.languages import Language
from unchart_pipeline.tables import Unit, split_unit
from unchart_pipeline.tables.stated import KNOWN, PERCENT
from unchart_pipeline.tables.units import SIGN

PLAIN_RANGE = (1e-6, 1e15)  # beyond it, a power of ten is shorter than the zeros
IN_WORDS_FROM = 1e6
MAX_DIGITS_IN_WORDS = (
    4  # "2.543 million"; two more where the chart itself counts in thousands or more
)
MAX_REPEATED_UNIT = 9  # characters

CURRENCY = re.compile(rf"^({SIGN})|(?<= )({SIGN})$")
NUMBER_FIRST = re.compile(rf"(?:{SIGN})?[ '’×]*\d")
PLURAL_NOUN = re.compile(
    r"(?:[A-Z][a-z]{2,}s|People)(?: [Pp]er [A-Z]?[a-z]+)?"
)  # English, from a title
IN_PERCENT = re.compile(rf"^(?:as (?:a )?)?{PERCENT.pattern}", re.IGNORECASE)
ATTACHED = ("‰", "°", "/")  # units written with no space after the number


def number(language: Language, value: float, decimals: int = 0) -> str:
    """With at least so many decimals, if it has any."""
    size = _decimal(value)
    if size and not PLAIN_RANGE[0] <= abs(value) < PLAIN_RANGE[1]:
        power = size.adjusted()
        return f"{language.number(size.scaleb(-power))} × 10^{language.number(Decimal(power))}"
    short = size % 1 and size == round(size, decimals)
    return language.number(round(size, decimals) if short else size)


def amount(language: Language, value: float, unit: str | None, *, bare: bool = False) -> str:
    """`45%`, `−$1.50 per gallon`, `12 million arrivals`; if `bare`, without a unit in words."""
    parts = split_unit(unit)
    if abs(parts.full(value)) >= PLAIN_RANGE[1]:  # which only the chart has a word for
        parts = Unit(0, unit)
    size, words, symbol = abs(parts.full(value)), IN_PERCENT.sub("%", parts.base or ""), ""
    if currency := not NUMBER_FIRST.match(words) and CURRENCY.search(words):
        symbol, words = currency[0], CURRENCY.sub("", words, count=1).strip(" ,")
    english = language.locale.language == "en" and not words.endswith("ans")  # no nation
    if PLURAL_NOUN.fullmatch(words) and (english or KNOWN.fullmatch(words)):
        words = words.lower()
    digits = len(_decimal(size).as_tuple().digits)
    most = MAX_DIGITS_IN_WORDS + 2 * bool(parts.exponent)
    large = IN_WORDS_FROM <= size < PLAIN_RANGE[1] and digits <= most
    text = (
        language.large_number(_decimal(size)) if large else number(language, size, 2 * bool(symbol))
    )
    if symbol and large:
        text = language.say("{currency}{millions}", currency=symbol, millions=text)
    elif symbol:
        text = language.say("{currency}{number}", currency=symbol, number=text)
    if words.startswith("%"):
        text, words = language.say("{number}%", number=text), words[1:].strip()
    text = f"−{text}" if value < 0 else text
    if words.startswith(ATTACHED):
        return text + words
    if bare or not words:
        return text
    if NUMBER_FIRST.match(words):  # `5 2012 dollars` would be heard as one number
        return f"{text} ({words})"
    if large and not symbol:
        return language.say("{millions} {unit}", millions=text, unit=words)
    return f"{text} {words}"


def with_unit_once(text: str, language: Language, unit: str | None) -> str:
    """A long unit stays after its first number, and after no other."""
    base = split_unit(unit).base
    endings = [
        amount(language, size, base).removeprefix(amount(language, size, base, bare=True))
        for size in (2 * IN_WORDS_FROM, 2)
    ]
    if len(endings[1]) <= MAX_REPEATED_UNIT:
        return text
    either = "|".join(map(re.escape, endings))
    seen = count()
    pattern = rf"(\d\s?%?(?:\s[^\W\d]{{3,}}){{0,2}}?)(?:{either})(?!\w)"
    return re.sub(pattern, lambda found: found[1] if next(seen) else found[0], text)


def _decimal(value: float) -> Decimal:
    return Decimal(f"{value:.{EXACT_DIGITS}g}").normalize()
