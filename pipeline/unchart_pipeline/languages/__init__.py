"""The languages that unchart writes in: English, and one gettext catalogue here for each other."""

from unchart_pipeline.languages.language import CODES, Language, chosen_language, language_for
from unchart_pipeline.languages.recognise import UNKNOWN, likelier_language, real_language

__all__ = [
    "CODES",
    "UNKNOWN",
    "Language",
    "chosen_language",
    "language_for",
    "likelier_language",
    "real_language",
]
