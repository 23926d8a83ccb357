"""Choosing among the wordings of an opening and of findings, so that an alt text fits."""

from collections.abc import Sequence
from typing import NamedTuple

from unchart_pipeline.describe.words import Wordings, fullest, shortened

MAX_ALT_TEXT = 250
BRIEFEST_LOSS = 6  # of a finding's briefest wording, on the scale of an opening's `loss`
UNNAMED_LOSS = 3  # of leaving series or panels unnamed; twice that for one of only two
NO_FINDING_LOSS = 14


class Opening(NamedTuple):
    text: str
    loss: float
    """How much it leaves out: 1 is a detail, and from 5 up it is part of the subject."""


class Roll(NamedTuple):
    """Names that should be heard, and a sentence for where the findings leave some out."""

    names: Sequence[str] = ()
    texts: Wordings = ()

    def is_called(self, text: str) -> bool:
        return all(name in text for name in self.names)


def fitted(starts: Sequence[Opening], found: Sequence[Wordings], roll: Roll) -> str:
    """The opening and the main finding that fit with the least loss, then what else fits."""
    main = found[0] if found else ()
    endings = [(BRIEFEST_LOSS * rank / len(main), f" {text}") for rank, text in enumerate(main)]
    choices = []
    for start in starts:
        for loss, ending in [*endings, (NO_FINDING_LOSS, "")]:
            if len(start.text + ending) <= MAX_ALT_TEXT:
                text = _with_roll(start.text, ending, found[1:], roll)
                unnamed = not roll.is_called(text[len(start.text) :])
                loss += UNNAMED_LOSS * unnamed * (2 if len(roll.names) == 2 else 1)
                choices.append((start.loss + loss, text))
    if not choices:
        return shortened(starts[-1].text, MAX_ALT_TEXT)
    return min(choices, key=lambda choice: choice[0])[1]


def _with_roll(start: str, main: str, more: Sequence[Wordings], roll: Roll) -> str:
    text, named = (
        _filled(start + main, more),
        fullest(roll.texts, MAX_ALT_TEXT - len(start + main) - 1),
    )
    if roll.is_called(text[len(start) :]) or not named:
        return text
    return _filled(f"{start} {named}{main}", more)


def _filled(text: str, found: Sequence[Wordings]) -> str:
    for wordings in found:
        more = fullest(wordings, MAX_ALT_TEXT - len(text) - 1)
        if more and not any(wording in text for wording in wordings):
            text += f" {more}"
    return text
