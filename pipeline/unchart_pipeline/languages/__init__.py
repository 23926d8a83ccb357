"""The languages that unchart writes in: English, and one gettext catalogue here for each other."""

from unchart_pipeline.languages.language import CODES, Language, chosen_language, language_for
from unchart_pipeline.languages.recognise import likelier_language, real_language

__all__ = [
    "CODES",
    "Language",
    "chosen_language",
    "language_for",
    "likelier_language",
    "real_language",
]
