"""Dates as axes print them, and decimal years."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<name>{'|'.join(MONTHS)})[a-z]*\.?"
_YEAR = r"(?P<year>(?:1[6-9]|2[01])\d\d)"
_ANY_YEAR = r"['’]?(?P<year>(?:1[6-9]|2[01])?\d\d)"
FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/](?P<month>0[1-9]|1[0-2])(?:[-/](?P<day>\d\d))?",
        rf"{_MONTH}[- ]?{_ANY_YEAR}",
        rf"{_MONTH} ?(?P<day>\d\d?), ?{_YEAR}",
        rf"(?P<day>\d\d?)[- ]{_MONTH}[- ]{_ANY_YEAR}",
        rf"(?P<month>\d\d?)/(?P<day>\d\d?)/{_ANY_YEAR}",
        rf"(?P<day>\d\d?)[/.](?P<month>\d\d?)[/.]{_ANY_YEAR}",
        rf"(?P<month>\d\d?)/{_YEAR}",
    )
]
LAST_SHORT_YEAR = 50  # '50 is 2050 and '51 is 1951


def decimal_year(day: date) -> float:
    start = date(day.year, 1, 1)
    return day.year + (day - start).days / (date(day.year + 1, 1, 1) - start).days


def iso_date(year: float) -> str:
    start = date(int(year), 1, 1)
    days = (date(start.year + 1, 1, 1) - start).days
    return (start + timedelta(round((year - start.year) * days))).isoformat()


def _parsed(form: re.Pattern[str], text: str) -> float | None:
    match = form.fullmatch(text)
    if not match:
        return None
    parts = match.groupdict()
    year = int(parts["year"])
    if year < 100:
        year += 2000 if year <= LAST_SHORT_YEAR else 1900
    month = MONTHS.index(parts["name"].lower()) + 1 if "name" in parts else int(parts["month"])
    try:
        return decimal_year(date(year, month, int(parts.get("day") or 1)))
    except ValueError:
        return None


def date_readings(texts: Sequence[str]) -> list[list[float | None]]:
    """The labels as decimal years, once for each form that most of them have."""
    short = [re.fullmatch(rf"{_MONTH}[- ]?\d\d", text, re.IGNORECASE) for text in texts]
    if sum(map(bool, short)) > 0.7 * len(texts):
        return []  # "Mar 15" may be a day or a year
    readings = [[_parsed(form, text) for text in texts] for form in FORMS]
    return [years for years in readings if sum(y is not None for y in years) > 0.7 * len(texts)]
