"""Which language a text is in, by its commonest words. Many books declare their tool's default."""

import re
import unicodedata
from collections.abc import Sequence

from unchart_pipeline.languages.language import CODES, language_for

UNKNOWN = "und"
WELL_FORMED = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8})*")
MIN_COMMON = 3  # different common words; fewer are no evidence against what a book declares
MIN_WORDS_TO_DENY = 100  # a shorter sample may lack every common word by chance
PLAINLY = 0.05  # share of common words from which a text is in their language; prose has 0.1 to 0.2
POSSIBLY = 0.015  # and below which it is not


def real_language(text: str, declared: str | None) -> str | None:
    """The tag for a sample of a book. The declared one stands unless the text contradicts it."""
    declared = declared and declared.strip().replace("_", "-")
    declared = declared if declared and WELL_FORMED.fullmatch(declared) else None
    words, code = _words(text), (declared or "").partition("-")[0].lower()
    shares = {known: _share(words, known) for known in CODES}
    best = max(shares, key=shares.__getitem__)
    if shares[best] >= PLAINLY and len(_common(best) & set(words)) >= MIN_COMMON:
        # A kindred language shares common words, so its declaration yields only to English.
        stands = best == code or (code not in (*CODES, "", UNKNOWN) and best != "en")
        return declared if stands else best
    denied = len(words) >= MIN_WORDS_TO_DENY and shares.get(code, 1) < POSSIBLY
    return UNKNOWN if denied else declared


def likelier_language(text: str, first: str, second: str) -> str:
    """Which of two tags a person's few words are in; the first where nothing tells."""
    words = _words(text)
    return second if _share(words, second) > max(_share(words, first), PLAINLY) else first


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", text).lower())


def _share(words: Sequence[str], tag: str) -> float:
    common = _common(tag)
    return sum(word in common for word in words) / max(len(words), 1)


def _common(tag: str) -> set[str]:
    language = language_for(tag)
    if language.locale.language != tag.partition("-")[0].lower():
        return set()
    # Translators: no translation, but your language's commonest words that its neighbours lack.
    return set(language.say("the of and that with this are from which it be by to you").split())
