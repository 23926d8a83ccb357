"""The unit that a title, a subtitle or a legend states."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from babel import Locale

from unchart_pipeline.tables.calendar import LANGUAGES, plain
from unchart_pipeline.tables.units import MAX_LENGTH, MONEY, MULTIPLIER, SIGN, split_unit

MAX_WORDS = 5  # in a unit, beside its multiplier
_PERCENT = (
    r"(?:%|(?:per ?cent(?:s|ages?|uale|uali|agem|ual)?|prozent|pour ?cent(?:age)?"
    r"|procent|pct|por ?c(?:i?ento|entaje|entagem))\b)"
)
_POINTS = r"[ -]?(?:points?|pts?|punkten?)\b"
PERCENT = re.compile(rf"{_PERCENT}(?!{_POINTS})", re.IGNORECASE)
POINTS = re.compile(
    rf"{_PERCENT}{_POINTS}|prozentpunkte|(?:points?|pts) de {_PERCENT}"
    r"|p[uo]nt(?:os|i) p[oe]rcentua",
    re.IGNORECASE,
)
CURRENCY = re.compile(
    rf"{MONEY}|\b(?:dollars?|d[óo]lares|dollari|euros?|pounds|yen|yuan|francs|franken|pesos|reais"
    r"|rupees|cents)\b",
    re.IGNORECASE,
)
RATE = r"(?:per|pro|je|pour|por(?: cada)?|ogni) 10{0,2}(?:[,. ]?000(?:[,. ]?000)?| mil\b)"
KNOWN = re.compile(
    r"(?:(?:U\.?S\.?|constant|current|real|metric|short|square|cubic|\d{4})[ -])*"
    rf"(?:{CURRENCY.pattern}|basis points|British thermal units|Btu"
    r"|‰|°[CF]|[kMGT]Wh?|[kMG]t|[PTG]J|[kcm]m[²³23]?|m[²³]|kg|mg|ha|ms|ppm|mph|km/h|lbs|[KMGT]B"
    r"|ton(?:ne)?s|tonnen|toneladas|tonnellate|hectares|acres|barrels|gallons|lit(?:re|er)s|inches"
    r"|(?:kilo|centi|milli)?(?:met(?:re|er)s|grams)|(?:kilo|mega|giga|tera)watts?(?:[ -]?hours)?"
    r"|(?:milli)?seconds|minutes|hours|days|years|sekunden|minuten|stunden|tagen|secondes|feet"
    r"|heures|jours|segundos|minutos|horas|d[ií]as|secondi|minuti|giorni|units)(?!\w)"
    rf"(?: (?:of )?CO ?[2₂](?:[ -]?eq?)?)?(?:(?: per | ?/ ?).*)?|{RATE}(?: [\w –-]{{1,30}})?",
    re.IGNORECASE,
)
ALSO_KNOWN = re.compile(
    rf"people|persons?|personen|personnes|personas|persone|pessoas|\w+ (?:{CURRENCY.pattern})",
    re.IGNORECASE,
)  # units only after a multiplier
MONEY_FIRST = re.compile(
    rf"^((?:(?:constant|current|\d{{4}}) )*(?:{MONEY}|dollars|euros)),? (?:in )?"
)
INITIALS = re.compile(r"(?!BL?N|MIO)[A-Z]{2,3}|Mn")  # as in "MDS 1" and "Mn content"
BRACKETED = re.compile(r"[(\[]([^()\[\]]{1,60})[)\]]")
IN = re.compile(r"\b(?:in|en|em|w|в) ", re.IGNORECASE)
CLAUSE_END = re.compile(
    r"[;:(\[\])]|,(?!\d)| [-–—] | (?:from|between|by|since|for|in|as|at|nach|selon|según)\b|\*"
)
CLAUSE_START = re.compile(r"(?:[;:|]|,(?!\d)| [-–—]|(?<=[a-z]{5})\.) ")
NO_UNIT = re.compile(
    r"[a-z]|.*=.*|[\d\s,.–-]+|index\w*|.*\b(?:scale|axis|left|right|[lr]hs|log\w*|adjusted)\b.*"
    r"|(?:.*\W)?(?:CI|IC|KI|S\.?D|S\.?E\.?M?|IQR)\.?|(?:mean|median|average|avg|total|cumulative"
    r"|real|nominal|net|gross|est(?:imated?)?|projected|forecast|predicted|observed|actual|annual"
    r"|monthly|daily|yoy|(?:fe)?males?|(?:wo)?men|all|test|train(?:ing)?|absolute?|relative?"
    r"|normali[sz]ed|(?:un)?weighted|gesamt|mittelwert|brutto|netto|moyenne|m[eé]dia|totale)\.?"
    r"|(?:base|top) \d.*",
    re.IGNORECASE,
)  # f(x), (n = 20), (2010–2020), (95% CI), (mean)
FUNCTION = re.compile(r"\b(?:log\w{0,2}|ln|exp|sqrt|abs|diff|mean|sum|var|[fgP])$", re.IGNORECASE)
NO_TICK_UNITS = ("am", "pm", "st", "nd", "rd", "th", "x")
LETTER_UNITS = "mgslhtVANJKWLMB"
OF_A_RATE = re.compile(
    r"births|population|residents|people|women|einwohner|abitant|\bhab\b", re.IGNORECASE
)
A_RATE = re.compile(
    r"\b(?:rates?|tasas?|tass[oi]|taux|taxas?|inc?id[eê]n[czt]\w*|inzidenz"
    r"|pr[eéä]val[eê]n\w+|1 in)\b",
    re.IGNORECASE,
)
A_LOGARITHM = re.compile(r"\b(?:log(?:10|2|₁₀)?|ln)(?: ?\(| of\b)", re.IGNORECASE)
NO_BASE = re.compile(
    r"^-|=|\b(?:weight|mass|time|frequency)$|^(?:dollar|\$) \w{4,}s$", re.IGNORECASE
)  # "1000 grain weight", "billion dollar disasters"
LAST_SIGN = re.compile(rf"(\S*[^\d\s]) ({SIGN} ?[^\d\s]{{0,9}}|%(?: [^\d\s]+)?)$")
MAYBE_MULTIPLIER = re.compile(r"\W*(?:[mb]ill?|bio|mia|mlrd)\.?", re.IGNORECASE)
# Text recognition gives "m illion" and "inmillions", and to miss one is to be far out.
BROKEN = re.compile(
    r"\b(?:(in) ?)?((?:"
    + "|".join(" ?".join(word) for word in ("million", "billion", "trillion", "thousand"))
    + r")(?: s\b)?)",
    re.IGNORECASE,
)
BARE = re.compile(r"\w*[^s\W]\.?|[\d,.' ]+")
ALSO_A_NAME = re.compile(rf"{CURRENCY.pattern}|years|units|\w{{1,2}}", re.IGNORECASE)
LOOSE_PERCENT = re.compile(
    rf"\(?(?:in |en |em |w )?{_PERCENT}\)?(?: (?:of|who|saying) .*)?|.*\({_PERCENT}\).?",
    re.IGNORECASE,
)
BEFORE_PERCENT = re.compile(
    rf"(?:\b(?:as(?: an?)?|what|che|quale?|quel|qu[eé]|wie ?viel) |(?:^|, )the )(?={_PERCENT})"
    r"|(?-i:(?<=[a-z)]) (?=Percent(?:age)? of ))",
    re.IGNORECASE,
)  # the last begins another line of a heading
CAPITAL_I = re.compile(r"(?<=\b[Mm])I(?=[nd]\b)|(?<=\b[Mm])i(?=[nd]/?[$€£])")  # for the l of Mln
SPACED_GROUP = re.compile(r"(?<=\d)(?<!\d{4}), (?=\d{3})")  # "50, 000" is one number
ENGLISH = re.compile(r"(thousand|million|billion|trillion)s?", re.IGNORECASE)


def axis_unit(title: str | None) -> str | None:
    """An axis's title is short and about its values, so what it has in brackets is a unit."""
    text = tidy(title)
    unit = _first(_unit(c, True) for c in _candidates(text, True)) or _in_brackets(text)
    return _unless_misleading(unit, text)


def heading_unit(heading: str | None) -> str | None:
    """A heading may say anything, as "Millions of Americans lack cover" does: it gives only a unit
    that is known as one, or a multiplier that is set apart."""
    text = tidy(heading)
    apart = (_unit(inside, True) for inside in reversed(BRACKETED.findall(text)))
    after_in = (_unit(c, True) for c in CLAUSE_START.split(text) if IN.match(c))
    within = (_unit(candidate, False) for candidate in _candidates(text, False))
    return _unless_misleading(_first((*apart, *after_in, *within)), text)


def legend_unit(series: str | None) -> str | None:
    """A series that is called "Euro" is about the euro, and need not be in euros."""
    unit = heading_unit(series)
    return None if unit == tidy(series) and KNOWN.fullmatch(unit or "") else unit


def is_only_a_unit(text: str) -> bool:
    """As "£ millions", "in %" and "days" are. A bare "million" may be the end of an amount, and a
    bare "Euro" or "Years" a name."""
    text = tidy(text).strip("()[]")
    rest = IN.sub("", text, count=1) if IN.match(text) else text
    if PERCENT.fullmatch(rest):
        return True
    unit = split_unit(rest)
    if unit.exponent:
        said = unit.base and KNOWN.fullmatch(unit.base) and not rest[0].isdigit()
        return bool(said and _unit(text, False))
    return bool(KNOWN.fullmatch(rest)) and (rest != text or not ALSO_A_NAME.fullmatch(rest))


def remarked_unit(remarks: Iterable[str], titled: bool) -> str | None:
    """The multiplier that loose texts agree on, such as "£ millions" in a corner. A bare "million"
    is more likely the second line of an amount. An axis not `titled` may have a loose "%",
    or a rate in brackets."""
    texts = list(map(tidy, remarks))
    units = [heading_unit(text) for text in texts if not BARE.fullmatch(text)]
    if multiplied := [unit for unit in units if split_unit(unit).exponent]:
        return multiplied[0] if len({split_unit(u).exponent for u in multiplied}) == 1 else None
    if titled:
        return None
    inside = (part for text in texts for part in BRACKETED.findall(text))
    rates = (part for part in inside if re.match(RATE, part, re.I) and KNOWN.fullmatch(part))
    return "%" if any(map(LOOSE_PERCENT.fullmatch, texts)) else next(rates, None)


def joined(first: str | None, second: str | None, multiplied: bool = False) -> str | None:
    """`$` on the ticks and "(millions)" in the title make `million $`; else the first holds.
    Where the values are `multiplied` out already, the second gives no multiplier."""
    own, more = split_unit(first), split_unit(second)
    if not first:
        return more.base if multiplied else second
    if own.exponent:
        alike = more.base and not own.base and more.exponent in (0, own.exponent)
        return f"{first} {more.base}" if alike and more.base != "%" else first
    if multiplied or not more.exponent or PERCENT.match(first):
        return first
    if not more.base:
        return f"{second} {first}"
    same = first in more.base or (CURRENCY.search(first) and CURRENCY.search(more.base))
    return second if same else f"{second} {first}" if CURRENCY.fullmatch(first) else first


def as_on_ticks(title: str, printed: str) -> str:
    """`Speed (c)` for "Speed (m/s)" over ticks such as `0.2c`, whose numbers are in no m/s. A unit
    with the same initial, as `5y` under "(years)", is the title's own."""
    unit = axis_unit(title) or ""
    if not (KNOWN.fullmatch(unit) or "/" in unit) or CURRENCY.search(unit):
        return title
    a_unit = printed.isalpha() and printed.lower() not in NO_TICK_UNITS
    same = printed in unit or printed[0].lower() == unit[0].lower()
    return title.replace(f"({unit})", f"({printed})") if a_unit and not same else title


def tidy(text: str | None) -> str:
    text = " ".join((text or "").split())[: 2 * MAX_LENGTH]
    text = SPACED_GROUP.sub(",", CAPITAL_I.sub("l", text))
    return BROKEN.sub(lambda m: f"{m[1] + ' ' if m[1] else ''}{m[2].replace(' ', '')}", text)


def _unless_misleading(unit: str | None, text: str) -> str | None:
    """A rate "x 1000" or "in 100,000" is per so many, and a log of millions is no millions."""
    parts = split_unit(unit)
    in_digits = re.fullmatch(r"(?:in |en |em |[x×*] ?)?1[0,. ]+", parts.multiplier or "", re.I)
    of_people = OF_A_RATE.search(parts.base or "") and not (unit or "")[0].isdigit()
    bare_100_000 = (parts.exponent, parts.base) == (5, None)
    per = in_digits and (of_people or bare_100_000 or A_RATE.search(text))
    return None if per or (parts.exponent and A_LOGARITHM.search(text)) else unit


def _first(units: Iterable[str | None]) -> str | None:
    """A bare multiplier is of the next unit, as in "Emissions in kt (millions)"."""
    first, *rest = [unit for unit in units if unit] or [""]
    if first and not split_unit(first).base:
        return joined(first, next((u for u in rest if not split_unit(u).exponent), None))
    return first or None


def _candidates(text: str, of_axis: bool) -> Iterator[str]:
    """The parts of a text that may be its unit, the likeliest first."""
    yield from reversed(BRACKETED.findall(text))
    yield from (
        text[match.start() :]
        for match in IN.finditer(text)
        if not text[: match.start()].rstrip()[-1:].isdigit()
        or text[: match.start()].rstrip()[-4:].isdigit()
    )
    yield from CLAUSE_START.split(text)
    yield from BEFORE_PERCENT.split(text)[1:]
    yield from (text[match.start() :] for match in re.finditer(rf"(?i)\b{RATE}\b", text))
    if (match := LAST_SIGN.search(text)) and not POINTS.search(text):
        multiplied = MAYBE_MULTIPLIER.fullmatch(match[1]) or MULTIPLIER.fullmatch(match[1])
        yield from [] if multiplied else [match[2]]
    if (match := MULTIPLIER.search(text)) and split_unit(text).exponent:
        rest, a_number = text[match.end() :].strip(), match["zeros"] and match[0][0] not in "x×"
        if not a_number and (KNOWN.fullmatch(rest) if rest else of_axis):
            yield text[match.start() :]


def _unit(candidate: str, any_base: bool) -> str | None:
    """The candidate in its usual form, if it begins as a unit does."""
    lead = IN.match(candidate)
    text = candidate[lead.end() :] if lead else candidate
    if POINTS.match(text):
        return "percentage points"
    if PERCENT.match(text):
        return "%"
    clause = CLAUSE_END.split(MONEY_FIRST.sub(r"\1 ", text))[0]
    clause = (clause if split_unit(clause).exponent else CLAUSE_END.split(text)[0]).strip()
    if not split_unit(clause).exponent and lead and split_unit(lead[0] + clause).exponent:
        clause = lead[0] + clause  # "en miles" is Spanish, and "miles" is not
    unit = split_unit(clause)
    if not unit.exponent or not unit.multiplier:
        return (
            clause
            if KNOWN.fullmatch(clause) and not (lead and clause.lower() == "years" and not any_base)
            else None
        )
    before, base = clause[: clause.index(unit.multiplier)].strip(), unit.base or ""
    if before and not (KNOWN.fullmatch(before) or IN.fullmatch(before + " ")):
        return None
    an_amount = re.match(r"10* ", unit.multiplier) or re.fullmatch(r"[\d,. ]+", clause)
    if an_amount and not any_base and not lead:
        return None  # "10 million", or a piece of "100, 000"
    if sign := re.match(rf"{SIGN}(?= [A-Z][a-z])", base):  # the next line of a heading follows
        clause, base = (
            clause[: clause.index(base) + sign.end()] if base in clause else clause,
            sign[0],
        )
    if unit.multiplier[0].isdigit() and lead and OF_A_RATE.search(base):
        return None  # "deaths in 1,000 births"
    known = KNOWN.fullmatch(base) or ALSO_KNOWN.fullmatch(base)
    if INITIALS.fullmatch(unit.multiplier) and not (known or lead):
        return None
    plausible = any_base and len(base.split()) <= MAX_WORDS and not NO_BASE.search(base)
    if base and not (known or plausible):
        return None
    english = ENGLISH.fullmatch(unit.multiplier)
    if english and not re.search(r" d(?:e |['’])", clause):
        return f"{english[1].lower()} {base}".strip()
    return clause


def _in_brackets(title: str) -> str | None:
    match = next((m for m in BRACKETED.finditer(title) if m.end() == len(title)), None)
    if not match or match.start() < 2 or FUNCTION.search(title[: match.start()]):
        return None
    inside = re.sub(r"^(?:in|en|em) ", "", match[1].strip(), flags=re.IGNORECASE)
    initials = "".join(word[0] for word in title[: match.start()].split())
    if len(inside) > 1 and inside.isupper() and inside == initials.upper():
        return None  # an abbreviation of the title
    if inside[:1].isupper() and plain(inside) in _places():
        return None
    is_unit = inside in tuple(LETTER_UNITS) or not NO_UNIT.fullmatch(inside)
    return inside if is_unit and not split_unit(inside).exponent else None


@cache
def _places() -> frozenset[str]:
    """Countries and regions. Their codes are left out, since MW and KG are units too."""
    names = (name for code in LANGUAGES for name in Locale(code).territories.values())
    return frozenset(map(plain, names)) | {"usa", "uk", "u.s.", "oecd"}
