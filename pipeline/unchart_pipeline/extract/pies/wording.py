"""Takes a slice's label apart into its name, its share and its amount."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_low

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.numbers import CURRENCY, Number, readings_of

PERCENTAGE = re.compile(r"(?<![\d.,–-])(\d{1,3}(?:[.,] ?\d{1,3})?) ?(?:[%％]|per ?cent)")
SIGN_FIRST = re.compile(r"(?<!\d)(?<!\d )%(\d[\d.,]*)")  # %16, as in Turkish
LAST_AMOUNT = re.compile(
    r"(?:^|(?<=[\s(\[:=])|(?<=[a-z]{3})(?=\d+\.\d))"
    rf"((?:{CURRENCY} ?)?(?:\d{{1,3}}(?: \d{{3}})+|\d[\d.,]*)\s?(?:bn|[kKMB$€£])?)"
    r"( (?:thousand|million|billion|trillion)| M(?:io|rd)\.?(?: €)?"
    r"|(?:(?<=\d{3})|(?<=\d{3} )) ?[^\W\d]{2,5}\.?)?[)\]]?$"
)
FIRST_AMOUNT = re.compile(r"(\d[\d.,]*) ?(?:\(\0\)|[;,] \0) ?(?=\D)")  # with its share taken out
COUNT = re.compile(r"\(?\b[nN] ?= ?(?=\d[\d.,]*\)?\W*$)")  # Wheat (n=120)
EARLIER_SHARE = re.compile(r"(?<=\d) ?\([\d.,]+\) ?%")  # 34.5 (33.8)%
AFTER_COMMA = re.compile(r"(?<=\d), ?(\d{1,3}(?:\.\d\d?)?)(?= ?%)")
JOINTS = " ,;:=|/–-•·"


@dataclass(frozen=True)
class Label:
    text: Text
    name: str | None
    percent: Number | None
    amount: Number | None
    turn: float = 0
    inside: bool = False


def split_label(text: Text, numbered: bool = True) -> Label:
    """`Wheat, 120 (30%)` as its name and numbers. Without `numbered`, a last number is a name's."""
    rest = SIGN_FIRST.sub(r"\1%", EARLIER_SHARE.sub("%", text.text))
    percent = amount = None
    if matches := list(PERCENTAGE.finditer(rest)):
        shares = (number for number in readings_of(matches[-1][1]) if number.value <= 100)
        percent = next((replace(share, unit="%") for share in shares), None)
        before = rest[: matches[-1].start()]
        percent = None if before.endswith("<") else percent  # a bound, and no share
        rest = before.rstrip("<") + "\0" + rest[matches[-1].end() :]
    if (first := FIRST_AMOUNT.match(rest)) and (numbers := readings_of(first[1])):
        amount, rest, numbered = numbers[0], rest[first.end() :], False
    rest = re.sub(r"\(\s*\)", "", rest.replace("\0", "")).strip(JOINTS)
    rest, counted = COUNT.subn("(", rest)
    last = LAST_AMOUNT.search(rest) if numbered or counted else None
    if last and (numbers := readings_of(last[1])):
        unit = " ".join(part for part in ((last[2] or "").strip(), numbers[0].unit) if part)
        amount = replace(numbers[0], unit=unit or None)
        rest = rest[: last.start()].rstrip(JOINTS + "([")
    return Label(text, " ".join(rest.split()) or None, percent, amount)


def are_amounts(labels: Sequence[Label], drawn: Sequence[float]) -> bool:
    """Amounts are in proportion to their shares, as printed or as `drawn`. Other numbers are names,
    or the ends of names, as in `2019; 35%` and `Grade 2`."""
    both = [
        (own.amount.value, own.percent.value if own.percent else share)
        for own, share in zip(labels, drawn, strict=True)
        if own.amount
        and (
            own.percent
            or (
                own.name
                and own.text.text == f"{own.name} {own.amount.value:g}"
                and not own.text.lines
            )
        )
    ]
    worths = [amount / share for amount, share in both if amount and share]
    if len(worths) < 2:
        return True
    usual = median_low(worths)
    agreeing = sum(abs(amount / usual - share) < 1 + 0.1 * share for amount, share in both)
    return agreeing > len(both) / 2


def with_commas_settled(texts: Sequence[Text]) -> list[Text]:
    """`42, 16%` is a count and its share, and no 42.16%, where such shares make a whole."""
    tails = [float(found[1]) for text in texts if (found := AFTER_COMMA.search(text.text))]
    shares = [label.percent.value for label in map(split_label, texts) if label.percent]
    if len(tails) < 2 or abs(sum(tails) - 100) >= min(abs(sum(shares) - 100), len(tails) / 2 + 1):
        return list(texts)
    return [replace(text, text=AFTER_COMMA.sub(r"; \1", text.text)) for text in texts]
