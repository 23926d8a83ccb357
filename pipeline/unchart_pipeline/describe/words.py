"""Handling text in any language: sentences, and making them fit a length."""

import re
from collections.abc import Iterable

OPEN_BRACKET = re.compile(r" \([^()]*$")

Wordings = tuple[str, ...]
"""Ways to say one thing, from the fullest to the briefest."""


def capitalised(text: str) -> str:
    """Not a name such as `iOS` or `pH`."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def closed(text: str) -> str:
    """With a full stop, unless it ends in one, as `U.S.` does, or in a quoted question."""
    return text if text.rstrip("”“»\u00a0").endswith((".", "?", "!", "…")) else f"{text}."


def sentence(text: str) -> str:
    return closed(capitalised(text))


def shortened(text: str, limit: int) -> str:
    """The text cut between words, never within a number, with an ellipsis if any is lost."""
    if len(text) <= limit:
        return text
    whole_words = OPEN_BRACKET.sub("", text[:limit].rpartition(" ")[0])
    return (whole_words or text[: limit - 1].rstrip("0123456789")).rstrip(" ,;:.(-–") + "…"


def unique(items: Iterable[str | None]) -> Wordings:
    """The texts that there are, each once, in order."""
    return tuple(dict.fromkeys(item for item in items if item))


def fullest(wordings: Wordings, room: int) -> str | None:
    return next((wording for wording in wordings if len(wording) <= room), None)
