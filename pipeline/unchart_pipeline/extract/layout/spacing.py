"""Parts the labels of an axis that stand so close that they were read as one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from unchart_pipeline.detect.record import Detection, Mark, Text, sure_marks
from unchart_pipeline.extract.axes.numbers import parse_number, readings_of
from unchart_pipeline.geometry import Floats

WIDTHS = dict.fromkeys(" iljtfrI.,:;'()-/", 0.55) | dict.fromkeys("mwMW%", 1.55)  # in digits
IN_WORD = 1.5  # the cost of a cut within a word, in text heights by which a part is off centre
WORST_FIT = 2.2  # the same, for each part; a text that fits worse is a title
DIGIT_GAP = 0.3  # of a digit's height
NAME_AND_VALUE = re.compile(r"(.*[^\W\d]{2}[.)]?)[ |]*([$€£]?\d[\d.,]*%?)")
YEAR = re.compile(r"(?:1[89]|20)\d\d(?:/\d\d(?=$|1[89]\d\d|20\d\d))?")


def words_of(text: Text) -> list[Text]:
    """Each word of a level, one-line text, about where it stands. Nothing for other texts."""
    spans = [word.span() for word in re.finditer(r"\S+", text.text)]
    return [_part(text, *span) for span in spans] if _is_one_line(text) else []


def _is_one_line(text: Text) -> bool:
    return not text.angle and text.box.height <= 1.5 * text.height


def _edges(text: Text) -> Floats:
    """About where each character starts, and the last ends."""
    widths = np.cumsum([0, *(WIDTHS.get(c, 1.25 if c.isupper() else 1) for c in text.text)])
    return np.asarray(text.box.left + widths / widths[-1] * text.box.width)


def _part(text: Text, start: int, end: int) -> Text:
    words = text.text[start:end]
    start, end = end - len(words.lstrip()), start + len(words.rstrip())
    box = text.box.with_span(0, *_edges(text)[[start, end]].tolist())
    return replace(text, text=words.strip(), box=box, lines=())


def numbers_apart(labels: Sequence[Text]) -> list[Text]:
    """`10 20 30` as three labels; `10 000` stays one. Years need no space between them."""
    parted = []
    for label in labels:
        years = YEAR.findall(run := label.text.replace(" ", ""))
        if len(years) > 1 and "".join(years) == run:
            parted += words_of(replace(label, text=" ".join(years))) or [label]
            continue
        words = words_of(label)
        several = (
            len(words) > 1
            and (not parse_number(label.text) or " '" in label.text)
            and all(parse_number(word.text.lstrip("'’")) for word in words)
        )
        parted += words if several else [label]
    return parted


def digits_apart(label: Text) -> list[Text]:
    """The digits of an upright axis may stand so close that they are read as one text: `54321`."""
    box, count = label.box, len(label.text)
    run = "".join(sorted(label.text, reverse=True))
    counting = run in "9876543210" and label.text in (run, run[::-1])
    if not counting or count < 2 or box.height < 1.1 * count * box.width:
        return [label]
    height = box.height / (count + (count - 1) * DIGIT_GAP)
    tops = np.linspace(box.top, box.bottom - height, count).tolist()
    return [
        replace(label, text=digit, box=box.with_span(1, top, top + height), height=height, angle=0)
        for digit, top in zip(run, tops, strict=True)
    ]


def value_apart(text: Text, found: Detection) -> list[Text]:
    """A name is read with its value where that stands at the foot of its bar, or the bar between
    them is next to nothing."""
    return _at_its_bar(text, found.bars) or _past_the_others(text, found.texts)


def _at_its_bar(text: Text, bars: Sequence[Mark]) -> list[Text]:
    named = NAME_AND_VALUE.fullmatch(text.text)
    if not named or text.edited or not _is_one_line(text):
        return []
    name, value = (_part(text, *named.span(group)) for group in (1, 2))
    feet = (bar.box.left for bar in sure_marks(bars) if bar.box.contains(value.box.centre))
    if not any(abs(foot - (name.box.right + value.box.left) / 2) < text.height for foot in feet):
        return []
    return [replace(name, role="y_tick"), replace(value, role="value_label")]


def _past_the_others(text: Text, texts: Sequence[Text]) -> list[Text]:
    """Such a text runs on past the edge at which the other names end."""
    edges = [t.box.right for t in texts if t.role == "y_tick" and t.box.overlap(text.box, 0) > 0]
    words = words_of(text)
    if text.edited or len(words) < 2 or len(edges) < 3 or not readings_of(words[-1].text):
        return [text]
    edge, value = float(np.median(edges)), words[-1]
    flush = np.mean(np.abs(np.subtract(edges, edge)) < text.height / 2) > 0.6
    if (
        not flush
        or abs(words[-2].box.right - edge) > text.height
        or text.box.right < edge + 1.5 * text.height
    ):
        return [text]
    name = " ".join(word.text for word in words[:-1])
    return [
        replace(text, text=name, role="y_tick", box=text.box.with_span(0, text.box.left, edge)),
        replace(value, role="value_label"),
    ]


def apart_at(labels: Sequence[Text], middles: Sequence[float]) -> list[Text]:
    """A label that lies under the middles of several categories, as one for each."""
    parted = []
    for label in labels:
        under = [middle for middle in middles if label.box.left < middle < label.box.right]
        cuts = _cuts(label, under) if len(under) > 1 and _is_one_line(label) else []
        parts = [_part(label, *span) for span in pairwise(cuts)]
        parted += parts if parts and all(part.text for part in parts) else [label]
    return parted


def _cuts(label: Text, middles: Sequence[float]) -> list[int]:
    """Before which characters to cut, so that each part is centred on its middle. Labels that
    touch have no space between them, but a capital may show where one starts."""
    edges, text = _edges(label), label.text
    # One word often lies under two marks, and a title under all.
    in_word = IN_WORD if len(middles) > 2 and label.role == "x_tick" else np.inf
    breaks = [
        0 if a == " " else 0.3 if a.islower() and b.isupper() else in_word
        for a, b in pairwise(text)
    ]
    centres = (edges[:, None] + edges) / 2
    ordered = np.triu(np.ones_like(centres, bool), 1)
    costs, starts = np.where(np.arange(len(edges)) == 0, 0, np.inf), []
    for middle in middles:
        trials = np.where(ordered, costs[:, None] + np.abs(centres - middle) / label.height, np.inf)
        starts.append(trials.argmin(axis=0))
        costs = trials.min(axis=0) + np.array([0, *breaks, 0])
    cuts = [len(text)]
    for start in reversed(starts):
        cuts.append(int(start[cuts[-1]]))
    return cuts[::-1] if costs[-1] < WORST_FIT * len(middles) else []
