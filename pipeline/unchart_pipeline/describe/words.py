"""English: lists, counts, and sentences that must fit a length."""

from collections.abc import Iterable, Sequence

Wordings = tuple[str, ...]
"""Ways to say one thing, from the fullest to the briefest. Each is whole sentences."""

NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def listed(items: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and c`; with semicolons where the items hold commas."""
    if len(items) < 3:
        return " and ".join(items)
    if any(", " in item or " and " in item for item in items):
        return f"{'; '.join(items[:-1])}; and {items[-1]}"
    return f"{', '.join(items[:-1])} and {items[-1]}"


def spelled(number: int) -> str:
    return NUMBER_WORDS[number] if number < len(NUMBER_WORDS) else f"{number:,}"


def counted(number: int, noun: str) -> str:
    """`one bar`, `three boxes`, `12 categories`."""
    if number != 1 and not noun.endswith("series"):
        noun = (
            noun[:-1] + "ies" if noun.endswith("y") else noun + ("es" if noun[-1] == "x" else "s")
        )
    return f"{spelled(number)} {noun}"


def sentence(text: str) -> str:
    """The text with a capital, and a full stop unless it ends in one, as `U.S.` does."""
    closed = text.removesuffix("”").endswith((".", "?", "!", "…"))
    return text[:1].upper() + text[1:] + ("" if closed else ".")


def sentences(*texts: str) -> Wordings:
    return tuple(dict.fromkeys(sentence(text) for text in texts))


def continued(lead: str, text: str) -> str:
    """One of our own sentences, after a lead such as `For Men,`."""
    return f"{lead} {text[:1].lower()}{text[1:]}"


def quoted(text: str) -> str:
    return f"“{text}”"


def shortened(text: str, limit: int) -> str:
    """The text cut between words, never within a number, with an ellipsis if any is lost."""
    if len(text) <= limit:
        return text
    whole_words = text[:limit].rpartition(" ")[0]
    return (whole_words or text[: limit - 1].rstrip("0123456789")).rstrip(" ,;:.(-–") + "…"


def unique(items: Iterable[str | None]) -> list[str]:
    """The texts that there are, each once, in order."""
    return list(dict.fromkeys(item for item in items if item))


def fullest(wordings: Wordings, room: int) -> str | None:
    return next((wording for wording in wordings if len(wording) <= room), None)
