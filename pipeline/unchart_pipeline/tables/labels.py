"""The times that an axis's labels name.

A label alone is often ambiguous: `2011-12` is a season or a month, and `Mar 15` a day or a month.
So each style of writing times is tried on all the labels, and the one that fits most is taken.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from unchart_pipeline.tables.calendar import MONTHS_IN, Time, month_of, plain, weekday_of

MAX_LENGTH = 40
MAX_NOTED = 120  # the same, with its footnote
LAST_SHORT_YEAR = 50  # '50 is 2050 and '51 is 1951
NEAR_YEARS = 25  # from one label to the next, for it to tell the century
FAR_YEAR = 2030  # few projections begin later, and few give months beyond it
MIN_SHARE = 0.6  # of the labels; the rest may be "Total" or misread
MORE_REGULAR = 3  # times less uneven in its steps, for one reading of 1/4/2020 to beat the other
ANY_YEARS = (1000, 2300)  # under a title that speaks of time
LIKELY_YEARS = (1750, 2100)  # under no title
RECENT_YEARS = (1900, 2060)  # under a title that says nothing either way

TIME_TITLE = re.compile(
    r"\b(?:years?|yr|dates?|time|periods?|quarters?|months?|decades?|seasons?|\w*jahre?|datum|zeit"
    r"|zeitraum|monate?|quartale?|annees?|ans?|periodes?|mois|temps|trimestres?|anos?|fechas?"
    r"|periodos?|mes|meses|tiempo|ann[oi]|data|mes[ei]|tempo|rok|lata|jaar|год\w*)\b"
)
OF_AN_AMOUNT = re.compile(
    r"[$€£%]|[(\[](?![^)\]]*(?:\d{4}|year|ad\b|ce\b))|\b(?:ago|before|b\.?c\.?e?|bp|per|number)\b"
)
FOOTNOTE = re.compile(
    r"[\s*†‡¹²³⁴⁵⁶⁷⁸⁹]+$|(?<=\d) ?\([^\d()]*\)$|(?<=\d) ?\((?:\d|n ?=[^()]*)\)$"
    r"|(?<=\d{4}) \d\)$|(?<=\d)[ T]00:00(?::00)?$|(?<=\d) (?:actual|plan|budget|target|ist|soll)$"
    r"|(?<=\d) ?(?:[aefpr]|\[\w\]|ytd|est\.?|proj\.?|prov\.?|prev\.?|forecast|r\.)\**$"
    r"|^(?:projected|estimated|forecast|est\.|proj\.|prognose|end|ende|fin) (?=\d{4}$)"
    r"|(?<=^\d{4})(?: [$€£]\d[\d.,]*| \d[\d.,]*[%€]| \d+[.,][\d.,]+)+$"  # over a data table
    r"|^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? (?=.*\d{4}$)",
    re.IGNORECASE,
)
NAMES_A_THING = re.compile(
    r"t ?\d{1,3}|\d\d?t|(?:[hs]\d|q1)\d\d|(?:set|gen|out|ago) ?\d\d?"
)  # Set 2
ONE_TOO_MANY = re.compile(r"(?:13|v)[ ./-]+\d{4}|\d{4}[ .:/-]?(?:13|v)")  # a week, a Roman month
A_YEAR = re.compile(r"(?<![\w.,])(?:19|20)\d\d(?![\w%]|[.,]\d)")
NOT_WHEN = re.compile(
    r"[\d=<>≤≥$€£#]|\b(?:since|before|after|from|to|until|by|than|vs|pre|post|over|under|born|base"
    r"|prices?|dollars|seit|vor|nach|ab|bis|depuis|avant|apres|desde|antes|despues|hasta|ate|dal"
    r"|prima|dopo|n|no|model|version)\b"
)  # beside a year
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
INITIALS = ("jfmamjjasond", "efmamjjasond", "gfmamglasond")  # the last two in Spanish and Italian
LEAST_INITIALS = 5  # fewer may name other things
ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}

_YEAR = r"(?P<year>[12]\d{3})"
_ANY_YEAR = r"(?P<year>[12]\d{3}|'?\d\d)"
_SURE_YEAR = r"(?P<year>[12]\d{3}|'\d\d)"
_FISCAL = r"(?:(?:fye?|[acs]y|gj|(?:year|jahr|annee|ann?o)(?= ?\d{4})) ?)"
_NAME = r"(?P<name>[a-z]{3,10})\.?"
_MONTH = r"(?P<month>\d\d?)"
_NTH_MONTH = rf"(?P<nth>){_MONTH}"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|o|°|\.)?"
_GAP = r"(?: del? | of |[ ,./:-]{0,3})"
_TH = r"(?:st|nd|rd|th|er|e|eme|do|to|\.er|\.?o|°|\.)? ?"
_NTH = r"(?P<quarter>[1-4]|i{1,3}|iv)" + _TH
_QUARTERS = (
    r"(?:q|t|qtr\.?|quarter|quartal) ?(?P<quarter>[1-4])",
    r"(?P<quarter>jan ?- ?mar|apr ?- ?jun|jul ?- ?sep|oct ?- ?dec)",
    _NTH + r"(?:q|t|tr|vj|[qo]tr|quart(?:er|al)|trim(?:estre)?)\.?",
)
_HALVES = (r"[hs](?P<half>[12])", rf"(?P<half>[12]){_TH}(?:[hs]|hj|halbjahr|sem(?:estre)?)\.?")
CLEAR = (
    rf"{_FISCAL}?{_SURE_YEAR}",
    rf"{_FISCAL}{_ANY_YEAR}",
    rf"{_YEAR}(?P<span>'?s|er)",
    rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
    rf"{_DAY}\. ?{_MONTH}\. ?{_YEAR}",
    rf"{_NTH_MONTH}[-/.]{_YEAR}",
    r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)?",
    rf"{_YEAR} ?m{_MONTH}",
    rf"{_NAME}(?:{_GAP}{_SURE_YEAR})?",
    rf"{_NAME}[/-](?P<year>\d\d)",  # as spreadsheets write a month
    rf"{_SURE_YEAR}{_GAP}{_NAME}",
    rf"{_NAME} ?{_DAY}(?:, ?| ){_ANY_YEAR}",
    rf"{_DAY}{_GAP}{_NAME}(?:{_GAP}{_ANY_YEAR})?",
    *(rf"{part}(?:{_GAP}{_FISCAL}?{_ANY_YEAR})?" for part in _QUARTERS),
    *(rf"{part}{_GAP}{_FISCAL}?{_ANY_YEAR}" for part in _HALVES),
    *(rf"{_FISCAL}?{_ANY_YEAR}{_GAP}{part}" for part in (*_QUARTERS, *_HALVES)),
    rf"{_YEAR}[ :/-](?P<nth>)(?P<quarter>i{{1,3}}|iv)",
    r"(?P<nth>)(?P<quarter>i{1,3}|iv)[ ./-]+" + _YEAR,
)
SPANS = (
    rf"{_FISCAL}?{_SURE_YEAR}(?: ?[-/] ?| (?:to|bis|a) )'?(?P<last>\d{{1,4}})",
    rf"{_FISCAL}?(?P<year>\d\d)/(?P<last>\d\d)",
    rf"{_FISCAL}(?P<year>\d\d)-(?P<last>\d\d)",
    r"(?P<late>\d\d)(?: ?- ?(?P<last>\d\d?))?",
)
NAME_AND_YEAR = rf"{_NAME} ?(?P<year>\d\d)"
# Where two fit as many labels and mean different times, `_chosen` decides.
STYLES = [
    [re.compile(form) for form in (*CLEAR, *own)]
    for own in (
        (*SPANS, NAME_AND_YEAR),
        (rf"{_YEAR}(?:[-/]|\.(?=\d\d)){_NTH_MONTH}",),
        (rf"{_NAME} ?{_DAY}",),
        (rf"{_MONTH}[/-]{_DAY}[/-]{_ANY_YEAR}",),
        (rf"{_DAY}[/.-]{_MONTH}[/.-]{_ANY_YEAR}",),
    )
]

MONTH_IN_FIGURES = [re.compile(rf"{_MONTH}[/.](?P<year>\d\d)")]
HYPHENED_DAYS = [re.compile(rf"{_NAME}[/-]{_DAY}")]


@dataclass(frozen=True)
class Parts:
    """What one label says."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    months: int = 12
    """How long it lasts, where it is no day."""
    late: int | None = None
    """A year's last two digits, which mean something only after a whole year."""
    short: bool = False
    """Whether the year's century is a guess."""
    nth: bool = False
    """Whether it only numbers a part of the year, as `2/2019` and `II 2019` do."""


def years_under(title: str | None) -> tuple[int, int] | None:
    """The plain numbers that are years on an axis of this title."""
    if not title:
        return LIKELY_YEARS
    if OF_AN_AMOUNT.search(plain(title)):
        return None
    return ANY_YEARS if TIME_TITLE.search(plain(title)) else RECENT_YEARS


def times_of(labels: Sequence[str], title: str | None = None) -> list[Time | None]:
    """For distinct labels in their printed order; all None unless most of them are times."""
    bare = (FOOTNOTE.sub("", label) if len(label) <= MAX_NOTED else "" for label in labels)
    texts = [plain(text) if len(text) <= MAX_LENGTH else "" for text in bare]
    if weekdays := _weekdays(texts):
        return weekdays
    if months := _months_in_figures(texts):
        return months
    readings = [_times([_parts(text, style) for text in texts]) for style in STYLES]
    times = _with_misread(_as_days(_chosen(readings), texts), texts)
    found = [(text, time) for text, time in zip(texts, times, strict=True) if time]
    numbers = [time.position for text, time in found if re.fullmatch(r"\d{4}(?:-?\d+)?", text)]
    other_numbers = sum(
        not t and bool(re.fullmatch(r"[\d.,+<> -]+", text))
        for text, t in zip(texts, times, strict=True)
    )
    in_a_run = len(numbers) > 3 and {abs(b - a) for a, b in pairwise(numbers)} == {1}
    first, last = years_under(title) or (RECENT_YEARS if in_a_run else (0, 0))
    fits = (
        len(found) >= MIN_SHARE * len(labels)
        and other_numbers <= len(labels) // 5
        and (len(numbers) < len(found) / 2 or all(first <= year <= last for year in numbers))
        and (len(found) > 1 or any(time.start for _, time in found))
        and not all(NAMES_A_THING.fullmatch(text) for text, _ in found)
        and not (
            any(map(ONE_TOO_MANY.fullmatch, set(texts).difference(text for text, _ in found)))
            and {time.period for _, time in found} <= {"month", "quarter"}
        )
    )
    return times if fits else [None] * len(labels)


def named_times(names: Sequence[str | None]) -> list[Time | None]:
    """For the names of series, groups or panels, which may come again. Those that differ only in
    their year stand for it, as `Census 2001` and `Census 2011` do."""
    distinct = list(dict.fromkeys(filter(None, names)))
    rest = {tuple(A_YEAR.split(plain(name))) for name in distinct}
    words = rest.pop() if len(rest) == 1 < len(distinct) else ()
    alike = len(words) == 2 and not NOT_WHEN.search(" ".join(words))
    texts = [A_YEAR.findall(plain(name))[0] for name in distinct] if alike else distinct
    times = dict(zip(distinct, times_of(texts), strict=True))
    return [times.get(name or "") for name in names]


def months_by_initials(labels: Sequence[str]) -> list[str] | None:
    """`J, F, M, A, M` as the names of those months."""
    said = "".join(labels).lower()
    if len(labels) < LEAST_INITIALS or any(len(label) != 1 for label in labels):
        return None
    firsts = ((initials * (len(said) // 12 + 2)).find(said) for initials in INITIALS)
    first = next((first for first in firsts if first >= 0), None)
    return None if first is None else [MONTHS[(first + i) % 12] for i in range(len(said))]


def _weekdays(texts: Sequence[str]) -> list[Time | None]:
    days = [weekday_of(text.rstrip(".")) for text in texts]
    if len(days) < 3 or None in days:
        return []
    return [Time(((day or 0) - (days[0] or 0)) % 7 / 365) for day in days]


def _months_in_figures(texts: Sequence[str]) -> list[Time | None]:
    """`10/19, 01/20, 04/20` run evenly as months. `01/03, 02/03, 03/03` may be days of March."""
    parts = [_parts(text, MONTH_IN_FIGURES) for text in texts]
    counts = [12 * p.year + p.month - 1 for p in parts if p and p.year and p.month]
    steps = {(b - a) % 1200 for a, b in pairwise(counts)}
    if not len(counts) == len(texts) > 2 or len(steps) > 1 or not 0 < min(steps) < 12:
        return []
    years = {count // 12 % 100 for count in counts}
    padded = all(text[2] == "/" for text in texts)  # unlike the fractions 1/16, 2/16
    return _times(parts) if len(years) > 1 or (min(years) > 12 and padded) else []


def _parts(text: str, style: Sequence[re.Pattern[str]]) -> Parts | None:
    for form in style:
        if (match := form.fullmatch(text)) and (parts := _from(said := match.groupdict())):
            return replace(parts, short=0 < len(said.get("year") or "") < 4, nth="nth" in said)
    return None


def _from(said: dict[str, str | None]) -> Parts | None:
    year = _year(said["year"]) if said.get("year") else None
    if late := said.get("late"):
        return Parts(late=int(late), months=120 if said["last"] else 12)
    if said.get("span"):
        return Parts(year, months=120)
    if year and (last := said.get("last")):
        years = (int(last) - year) % 10 ** len(last)
        if years == 1:
            return Parts(year)
        return Parts(year, months=120) if 1 < years <= 50 and len(said["year"] or "") > 2 else None
    if quarter := said.get("quarter"):
        first = month_of(quarter[:3]) or 3 * (ROMAN.get(quarter) or int(quarter)) - 2
        return Parts(year, first, months=3)
    if half := said.get("half"):
        return Parts(year, 6 * int(half) - 5, months=6)
    if not (said.get("name") or said.get("month")):
        return Parts(year)
    month = month_of(said.get("name") or "") or int(said.get("month") or 0)
    day = int(said["day"] or 0) if said.get("day") else None
    try:
        date(year or 2000, month, 1 if day is None else day)
    except ValueError:
        return None
    return Parts(year, month, day, months=1)


def _year(printed: str | None) -> int:
    year = int((printed or "").lstrip("'"))
    return year if year >= 100 else year + (2000 if year <= LAST_SHORT_YEAR else 1900)


def _times(labels: Sequence[Parts | None]) -> list[Time | None]:
    whole = _with_years(_with_centuries(_with_nearest_centuries(labels)))
    times = [_time(parts) if parts else None for parts in whole]
    known = list(filter(None, whole))
    return _in_order_only(times) if _in_either_century(known) or _turn_too_soon(known) else times


def _in_order_only(times: Sequence[Time | None]) -> list[Time | None]:
    return [time and Time(time.position) for time in times]


def _turn_too_soon(labels: Sequence[Parts]) -> bool:
    """`3/2019, 4/2019, 1/2020` are no months, and `I 2019, II 2019, I 2020` no quarters."""
    if not all(parts.nth for parts in labels) or len({parts.year for parts in labels}) < 2:
        return False
    months = {parts.month or 1 for parts in labels}
    return len(months) > 1 and max(months) <= 4


def _with_nearest_centuries(labels: Sequence[Parts | None]) -> list[Parts | None]:
    """`1930, '40, '50`: outwards from a whole year, a short one is near its neighbour."""
    result = list(labels)
    dated = [(index, parts) for index, parts in enumerate(labels) if parts and parts.year]
    first = next((at for at, (_, parts) in enumerate(dated) if not parts.short), 0)
    for run in (dated[first:], dated[first::-1]):
        before = 0
        for index, parts in run:
            year = parts.year or 0
            step = (year - before + 50) % 100 - 50
            before = before + step if before and parts.short and abs(step) <= NEAR_YEARS else year
            result[index] = replace(parts, year=before)
    years = [parts.year for parts in result if parts and parts.year]
    if all(parts.short for _, parts in dated) and max(years, default=0) > 2000 + LAST_SHORT_YEAR:
        return [p and replace(p, year=p.year and p.year - 100) for p in result]
    return result


def _in_either_century(labels: Sequence[Parts]) -> bool:
    """`'10, '30, '60` may be history or a projection."""
    years = [parts.year or 0 for parts in labels]
    short = bool(labels) and all(parts.short for parts in labels)
    return short and min(years) < FAR_YEAR - 100 and max(years) < 2000


def _with_centuries(labels: Sequence[Parts | None]) -> list[Parts | None]:
    """`1990, 95, 2000, 05`, and with no whole year `98, 99, 00, 01`."""
    result: list[Parts | None] = []
    late = [parts.late for parts in labels if parts and parts.late is not None]
    steps = {(b - a) % 100 for a, b in pairwise(late)}
    turns = len(late) > 3 and len(steps) == 1 and max(steps) <= 5 and late[0] > late[-1]
    year = 1899 + late[0] if turns and not any(p and p.year for p in labels) else None
    for parts in labels:
        if parts and parts.late is not None:
            step = (parts.late - year) % 100 if year else 0
            parts = (
                Parts(year + step, months=parts.months) if year and 0 < step <= NEAR_YEARS else None
            )
        year = (parts and parts.year) or year
        result.append(parts)
    return result


def _with_years(labels: Sequence[Parts | None]) -> list[Parts | None]:
    """`Nov, Dec, Jan 2020, Feb`: a year turns where the month falls back. With no year at all,
    they are counted from 0."""
    short = [parts for parts in labels if parts and not parts.year]
    if not short:
        return list(labels)
    known = [
        (index, parts if parts.month else replace(parts, month=1, months=short[0].months))
        for index, parts in enumerate(labels)
        if parts
    ]
    spots = [(parts.month or 1, parts.day or 1) for _, parts in known]
    steps = [b[0] - a[0] + (b[1] - a[1]) / 31 for a, b in pairwise(spots)]
    backwards = sum(step % 12 for step in steps) > sum(-step % 12 for step in steps)
    turns = [0]
    for before, after in pairwise(spots):
        turns.append(turns[-1] + (-(after >= before) if backwards else after <= before))
    firsts = {
        parts.year - turn for (_, parts), turn in zip(known, turns, strict=True) if parts.year
    }
    if len(firsts) > 1:  # the years that are printed contradict the count
        return [parts if parts and parts.year else None for parts in labels]
    if not firsts and abs(turns[-1]) > 1:  # months ranked by their values
        turns = [0] * len(turns)
    first = min(firsts, default=-min(turns))
    result = list(labels)
    for (index, parts), turn in zip(known, turns, strict=True):
        result[index] = replace(parts, year=first + turn)
    return result


def _time(parts: Parts) -> Time | None:
    year, month = parts.year or 0, parts.month or 1
    if year < ANY_YEARS[0] or parts.months not in (1, 3, 12):
        return Time(year + (month - 1) / 12 + ((parts.day or 1) - 1) / 372)
    try:
        day = date(year, month, parts.day or 1)
    except ValueError:  # 29 February, in a year that was counted
        return None
    if parts.day:
        return Time.of(day, "day")
    return Time.of(
        day, "year" if parts.months == 12 else "quarter" if parts.months == 3 else "month"
    )


def _chosen(readings: Sequence[list[Time | None]]) -> list[Time | None]:
    """The reading that fits most labels, and then runs most evenly. Of rivals that run about as
    evenly, only the order is believed."""
    most = max(sum(map(bool, times)) for times in readings)
    rivals = list(
        {tuple(times): times for times in readings if sum(map(bool, times)) == most}.values()
    )
    best, *others = sorted(rivals, key=_unevenness)
    if not others or _unevenness(others[0]) >= MORE_REGULAR * _unevenness(best):
        return best
    if _is_usual(rivals[0]):
        return rivals[0]
    return _in_order_only(best)


def _as_days(months: list[Time | None], texts: Sequence[str]) -> list[Time | None]:
    """`Mar-08` is a month, unless the labels run evenly as days and oddly as months."""
    days = _times([_parts(text, HYPHENED_DAYS) for text in texts])
    years = [time.start.year for time in months if time and time.start]
    if len(years) < 3 or not all(days) or _unevenness(days) >= MORE_REGULAR:
        return months
    steps = {b - a for a, b in pairwise(years)}
    odd = min(steps) < 0 < max(steps) or steps == {7} or max(years) > FAR_YEAR
    return days if odd and 0 not in steps else months


def _with_misread(times: list[Time | None], texts: Sequence[str]) -> list[Time | None]:
    """Among months or quarters in even steps, `3rd Olr 2021` has the time of its place, if that is
    in the year that it prints."""
    known = [(index, t.start, t.period) for index, t in enumerate(times) if t and t.start]
    if len(known) < max(3, len(times) / 3) or (period := known[0][2]) not in ("quarter", "month"):
        return times
    months = [(index, 12 * start.year + start.month - 1) for index, start, _ in known]
    step, *others = {(b - a) / (j - i) for (i, a), (j, b) in pairwise(months)}
    if others or not step or step % MONTHS_IN[period]:
        return times
    sizes = [len(texts[index]) for index, _ in months]
    result, lengths = list(times), range(min(sizes) - 2, max(sizes) + 2)
    for index, text in enumerate(texts):
        year, month = divmod(months[0][1] + round(step) * (index - months[0][0]), 12)
        if not times[index] and A_YEAR.findall(text) == [str(year)] and len(text) in lengths:
            result[index] = Time.of(date(year, month + 1, 1), period)
    return result


def _is_usual(times: Sequence[Time | None]) -> bool:
    """`2010-11, 2011-12` are seasons, and `Jan 08, Feb 08` months of one year. But
    `Jan 01, Feb 01` are as often the first days of months."""
    dated = [(time.start.year, time.period) for time in times if time and time.start]
    in_one_year = any(a == b and a[1] == "month" and a[0] != 2001 for a, b in pairwise(dated))
    return in_one_year or {period for _, period in dated} == {"year"}


def _unevenness(times: Sequence[Time | None]) -> float:
    """The longest step over the shortest, and far more where time does not run one way."""
    steps = [b.position - a.position for a, b in pairwise(filter(None, times))]
    if not steps:
        return 1
    if min(steps) <= 0 <= max(steps):
        return 1e9
    return max(map(abs, steps)) / min(map(abs, steps))
