"""The unit of a chart's values, from its labels and titles."""

import re

MAGNITUDE = re.compile(r"\b(thousand|million|billion|trillion)s?\b(?: of)?", re.IGNORECASE)
BRACKETED = re.compile(r"[(\[]([^()\[\]]{1,40})[)\]]\s*$")
AFTER_IN = re.compile(
    r"\bin ((?:thousand|million|billion|trillion|percent|U\.?S\.? dollars|euros)\b.{0,40})$",
    re.IGNORECASE,
)
PERCENT = re.compile(r"^(%|per ?cent(age)?\b)", re.IGNORECASE)
NO_UNIT = re.compile(r"[a-z]|.*=.*|[\d\s,–-]+|index", re.IGNORECASE)  # f(x), (n = 20), (2010–2020)
LETTER_UNITS = "mgslhVANJKWL"


def unit_of(symbol: str | None, axis_title: str | None, title: str | None = None) -> str | None:
    """Everything that the chart says of its unit: `$` on the ticks and "(millions)" in the title
    make `million $`."""
    stated = _stated(axis_title or "")
    if not stated and title and MAGNITUDE.search(in_title := _stated(title) or ""):
        stated = in_title
    if not stated:
        return symbol
    stated = " ".join(
        MAGNITUDE.sub(
            lambda m: m[1].lower(), re.sub(r"^in ", "", stated, flags=re.IGNORECASE)
        ).split()
    )
    if re.fullmatch(r"per ?cent(age)?", stated, re.IGNORECASE):
        return "%"
    named = symbol and (
        symbol in stated or re.search("dollar|euro|pound|percent", stated, re.IGNORECASE)
    )
    return (
        stated
        if not symbol or named
        else f"{stated} {symbol}"
        if MAGNITUDE.match(stated)
        else symbol
    )


def _stated(title: str) -> str | None:
    bracketed = BRACKETED.search(title)
    if bracketed and bracketed.start() > 1:
        inside = bracketed[1].strip()
        if inside in LETTER_UNITS or not NO_UNIT.fullmatch(inside):
            return inside
    if after := AFTER_IN.search(title):
        return after[1]
    if MAGNITUDE.match(title):
        return title
    return "%" if PERCENT.match(title) else None
