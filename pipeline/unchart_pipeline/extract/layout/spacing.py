"""Parts the labels of an axis that stand so close that they were read as one."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.numbers import parse_number, readings_of

SPACE = 0.5  # the width of a space, in characters
DIGIT_GAP = 0.3  # of a digit's height
YEAR = re.compile(r"(?:1[89]|20)\d\d(?:/\d\d(?=$|1[89]\d\d|20\d\d))?")


def words_of(text: Text) -> list[Text]:
    """Each word of a level, one-line text, about where it stands. Nothing for other texts."""
    words = text.text.split()
    if text.angle or text.box.height > 1.5 * text.height:
        return []
    ends = np.cumsum([len(word) + SPACE for word in words]) - SPACE
    pitch = text.box.width / ends[-1]
    return [
        replace(
            text,
            text=word,
            box=text.box.with_span(
                0, text.box.left + (end - len(word)) * pitch, text.box.left + end * pitch
            ),
        )
        for word, end in zip(words, ends, strict=True)
    ]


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


def value_apart(text: Text, texts: Sequence[Text]) -> list[Text]:
    """A name is read with its value where the bar between them is next to nothing. It then runs on
    past the edge at which the other names end."""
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
    """A label that lies under the middles of several categories, parted at the spaces between."""
    parted = []
    for label in labels:
        under = np.array(
            [middle for middle in middles if label.box.left < middle < label.box.right]
        )
        words = words_of(label)
        homes = (
            [int(np.abs(under - word.box.centre[0]).argmin()) for word in words]
            if len(under) > 1
            else []
        )
        pieces = [
            [word for word, home in zip(words, homes, strict=False) if home == i]
            for i in range(len(under))
        ]
        if not homes or not all(pieces):
            parted.append(label)
            continue
        for piece in pieces:
            box = label.box.with_span(0, piece[0].box.left, piece[-1].box.right)
            parted.append(replace(label, text=" ".join(word.text for word in piece), box=box))
    return parted
