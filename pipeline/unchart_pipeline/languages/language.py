"""One language's sentences, lists, numbers and dates."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel import Locale, UnknownLocaleError, dates, lists, numbers
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from unchart_pipeline.errors import SetupError

FOLDER = Path(__file__).parent
CODES = ("en", *sorted(path.stem for path in FOLDER.glob("*.po")))
TAG = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{2}|\d{3}))?(?![a-z\d])", re.IGNORECASE)


@dataclass(frozen=True)
class Language:
    tag: str
    """As for `lang` in HTML: `de`, or `de-CH`, whose numbers are written differently."""
    locale: Locale = field(compare=False, repr=False)

    def say(self, message: str, /, **slots: object) -> str:
        """The English message, which must be a literal, in this language."""
        return self._filled(_catalogue(self.locale.language).gettext(message), slots)

    def say_count(self, one: str, several: str, number: int, /, **slots: object) -> str:
        """Likewise in the form that suits the number, which also fills the slot `count`."""
        message = _catalogue(self.locale.language).ngettext(one, several, number)
        return self._filled(message, {"count": self.spelled(number), **slots})

    def spelled(self, number: int) -> str:
        # Translators: counts from 2 to 9. Give digits for any that would have to agree with a noun.
        words = self.say("two three four five six seven eight nine").split()
        return words[number - 2] if 2 <= number <= 9 else self.number(Decimal(number))

    def listed(self, items: Sequence[str], *, apart: bool = False) -> str:
        """`a and b`; with semicolons if `apart`, or between items that are lists themselves."""
        joint = lists.format_list(["", ""], locale=self.locale)
        loose = (item for item in items if not re.fullmatch("[“„«][^“„«»”]*[”“»]", item))
        nested = len(items) > 2 and any(", " in item or joint in item for item in loose)
        if nested or (apart and len(items) > 1):
            # Translators: a list whose items hold commas.
            return self.say("{items}; and {last}", items=self.parted(items[:-1]), last=items[-1])
        return lists.format_list(items, locale=self.locale)

    def parted(self, items: Iterable[str]) -> str:
        """By semicolons, which French sets after a space."""
        return self.say("{one}; {other}", one="", other="").join(items)

    def quoted(self, text: str) -> str:
        return self.say("“{text}”", text=text)

    def number(self, size: Decimal) -> str:
        """With all its decimals, and a true minus sign: screen readers pass over a hyphen."""
        pattern = numbers.parse_pattern(self.locale.decimal_formats[None])
        whole, _, decimals = f"{abs(size):f}".partition(".")
        text: str = pattern.apply(Decimal(whole), self.locale)
        point = numbers.get_decimal_symbol(self.locale) if decimals else ""
        return f"{'−' if size < 0 else ''}{text}{point}{decimals}"

    def large_number(self, size: Decimal) -> str:
        """`2.5 million`, for a number of millions or more with at most six digits but zeros."""
        return numbers.format_compact_decimal(
            size, format_type="long", locale=self.locale, fraction_digits=5
        )

    def month(self, day: date) -> str:
        return dates.format_skeleton("yMMMM", day, locale=self.locale)

    def day(self, day: date) -> str:
        return dates.format_date(day, "long", locale=self.locale)

    def _filled(self, message: str, slots: Mapping[str, object]) -> str:
        text = message.format_map(slots)
        # Translators: words that merge where a slot begins, such as "de environ>d’environ;".
        for rule in _catalogue(self.locale.language).gettext("contractions").split(";"):
            apart, _, merged = rule.partition(">")
            text = text.replace(f" {apart} ", f" {merged} ") if merged else text
        return text


@lru_cache(maxsize=100)
def language_for(tag: str | None) -> Language:
    """The language in which to write for readers of this one: English if it has no catalogue."""
    match = TAG.match(tag or "")
    if not match or (code := match[1].lower()) not in CODES:
        return Language("en", Locale("en"))
    region = match[2] and match[2].upper()
    try:
        return Language(f"{code}-{region}" if region else code, Locale(code, region))
    except UnknownLocaleError:
        return Language(code, Locale(code))


def chosen_language(code: str) -> Language:
    """The language that a user asks for. Raises SetupError where there is none such."""
    match = TAG.fullmatch(code)
    if not match or match[1].lower() not in CODES:
        raise SetupError(f"unchart cannot write in {code!r}. Choose from {', '.join(CODES)}.")
    return language_for(code)


@cache
def _catalogue(code: str) -> NullTranslations:
    if code == "en":
        return NullTranslations()
    compiled = io.BytesIO()
    with (FOLDER / f"{code}.po").open("rb") as file:
        write_mo(compiled, read_po(file, abort_invalid=True))
    compiled.seek(0)
    return GNUTranslations(compiled)
