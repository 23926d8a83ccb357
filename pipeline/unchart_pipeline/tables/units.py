"""A unit as a multiplier and the rest: `billion $`, `Mio. t`, `£m`, `'000 tonnes`.

A word that could mean two sizes, such as a bare "mil" or "m", stays in the base unit, so that the
full value and its unit are true together.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

MAX_LENGTH = 200
SIGN = r"(?:US|AU|CA|NZ|HK|[ACRS])?[$€£¥₹₩₽]"
CODE = r"(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|BRL|MXN|INR|SEK|NOK|DKK|PLN|ZAR|zł)"
MONEY = rf"(?:{SIGN}|{CODE}|\b(?:Rs|kr)\b\.?)"


def _shortened(words: str) -> str:
    """Words that are multipliers only with a full stop and beside a unit: `Mill. Euro`, `$ Bil.`"""
    after = r"(?<=[$€£])|(?<=(?<!R)[$€£] )|(?<=\bin )|(?<=(?-i:\b[A-Z]{3}) )"
    return rf"(?:{after})(?:{words})(?=\.)|(?:{words})(?=\. ?\S)"


# Longest first, as "mil millones" holds "millones". German, Spanish and European Portuguese
# billions are 10¹², and Brazil's "bilhão" is 10⁹. French "billions de" is used for both.
WORDS = (
    (9, r"thousand millions?|(?:mil|miles de) millones|mil milh[õo]es|milhares de milh[õo]es"),
    (12, r"trillions?|trn|tn(?= ?[$€£])|billionen|bill[óo]n(?:es)?|bili(?:ão|ões)|trilh(?:ão|ões)"),
    (9, r"billions?(?! d(?:e |['’]))|bn|bln|milliard(?:e|en|s)?|mrd|mds|mld|miliard[oi]"),
    (9, rf"bilh(?:ão|[õo]es)|млрд|millardos?|miljard|{_shortened('bil|mia')}"),
    (15, r"quadrillions?"),
    (7, r"crores?|(?:(?<=Rs )|(?<=Rs\. )|(?<=₹ )|(?<=INR ))cr"),
    (6, r"million(?:s|en)?|mio|mln|mill[óo]n(?:es)?|milion[ei]|milh(?:ão|[õo]es)|miljoen|млн"),
    (6, _shortened("mill?")),
    (5, r"lakhs?"),
    (3, r"thousands?|thous|tausend(?:en?)?|tsd|milliers?|migliaia|milhar(?:es)?|millares|tys|тыс"),
    (3, r"miles(?= de\b)|(?<=\b(?:en|de) )miles|(?<=\b(?:em|en) )mil|(?<=R\$ )mil|mil(?= R\$)"),
    (3, r"mil(?= (?:t\b|ha\b|tonel|pessoas|personas|habitantes|reais|euros|hect[aá]re|unidades))"),
    (2, r"hundreds|(?<![\d,.])100['’]?s"),
)
TENS = r"(?:tens of|dizaines de|decenas de|decine di|dezenas de) |zehn"
HUNDREDS = r"(?:hundreds of|hundred|(?:centaines|cientos|centenas) de|centinaia di) |hundert ?"
LETTERS = {"k": 3, "m": 6, "mn": 6, "mm": 6, "mi": 6, "b": 9, "bi": 9, "md": 9, "tn": 12}
_LETTER = "|".join(sorted(LETTERS, key=len, reverse=True))
_GROUPS = "|".join(f"(?P<word{index}>{words})" for index, (_, words) in enumerate(WORDS))
MULTIPLIER = re.compile(
    rf"(?:^(?:in |en |em )?(?P<times>10{{0,2}}) |\b(?P<tens>{TENS})|\b(?P<hundreds>{HUNDREDS})"
    rf"|(?<![^\W\d]))(?:{_GROUPS})(?![^\W\d]|-\w)\.?"
    rf"|(?:(?<=[$€£¥₹₩₽])|(?<=USD|EUR|GBP|CHF)) ?(?P<after>{_LETTER}|bn)(?![\w/²³⁻^]|[-−]\d)\.?"
    rf"|(?<!\w)(?P<before>{_LETTER}|bn)\.? ?(?=[$€£¥₹₩₽]|US\$|{CODE}\b|euros?\b)"
    r"|(?<!\w)(?P<german>T)(?=€|(?:EUR|CHF)\b)|^(?P<short>(?-i:mn|Mn))\b(?!/)"
    r"|(?:^|(?<=[ $€£]))(?:[x×*] ?)?10(?:\^(?P<power>\d\d?)|(?P<raised>[¹]?[⁰¹²³⁴⁵⁶⁷⁸⁹]))(?!\d)"
    r"|(?:^(?:in |en |em )?(?:[x×*] ?)?(?:1|10(?=[,. ]000)|100(?=[,. ]000))[,.' ]?"
    r"|(?<=[^\W\d] )[x×] ?1[,. ]?"
    r"|(?<=[$€£])1,?(?=[0,]+['’]?s\b)"
    r"|(?<![\d,.])(?<!\d )['’‘,]?)(?P<zeros>000(?:[,.' ]?000)*)(?:['’]?s\b)?(?![\d,.]?\d)",
    re.IGNORECASE,
)
PER = re.compile(
    r"/|\b(?:per|pro|je|par|pour|por|auf|sur|su|ogni|cada|every|each|na|на|out of"
    r"|over|under|above|below|than)\b",
    re.IGNORECASE,
)
COUNTED = re.compile(
    r"(?:(?<!\d{3})\d|\b(?:a|one|two|three|four|five|six|seven|eight|nine|ten|few|several|many"
    r"|first|next|eine|zwei|drei|une?|deux|trois|dos|tres|due|tre|um|dois)) ?$",
    re.IGNORECASE,
)
LINK_BEFORE = re.compile(r"(?:\b(?:in|en|em|w|в)|[,(])\s*$", re.IGNORECASE)
LINK_AFTER = re.compile(rf"^\s*(?:(?:of|de|di|von)\b|d['’]|[,)]|/(?={MONEY}))", re.IGNORECASE)
RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


@dataclass(frozen=True)
class Unit:
    exponent: int
    """Of ten: 6 for "million", and 0 where the unit has no multiplier."""
    base: str | None
    multiplier: str | None = None
    """As the unit has it."""

    def full(self, value: float) -> float:
        """In decimal, where 4.1 million is not 4099999.9999999995."""
        return float(Decimal(str(value)).scaleb(self.exponent))


@lru_cache(maxsize=1024)
def split_unit(unit: str | None) -> Unit:
    text = " ".join((unit or "").split())
    match = MULTIPLIER.search(text) if len(text) <= MAX_LENGTH else None
    if not match:
        return Unit(0, text or None)
    before, after = text[: match.start()], text[match.end() :]
    if PER.search(before) or COUNTED.search(before):
        return Unit(0, text)  # a rate, or an amount such as "5 million"
    exponent, rest = _exponent(match), LINK_AFTER.sub("", after).strip()
    while (more := MULTIPLIER.match(rest)) and re.match(r"[^\W\d]{4}", more[0]):  # "lakh crore"
        exponent, after = exponent + _exponent(more), rest[more.end() :]
        rest = LINK_AFTER.sub("", after).strip()
    base = f"{LINK_BEFORE.sub('', before).strip(' ,')} {rest}".strip()
    return Unit(exponent, base or None, text[match.start() : len(text) - len(after)].strip())


def _exponent(match: re.Match[str]) -> int:
    if match["zeros"]:
        return match[0].count("0")
    if power := match["power"] or match["raised"]:
        return int(power.translate(RAISED))
    if letter := match["after"] or match["before"] or match["short"]:
        return LETTERS.get(letter.lower(), 9)
    if match["german"]:
        return 3
    more = (match["times"] or "").count("0") + bool(match["tens"]) + 2 * bool(match["hundreds"])
    return more + next(size for index, (size, _) in enumerate(WORDS) if match[f"word{index}"])
