"""Parts the labels of an axis that stand so close that they were read as one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.numbers import parse_number

SPACE = 0.5  # the width of a space, in characters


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
    """`10 20 30` as three labels; `10 000` stays one."""
    parted = []
    for label in labels:
        words = words_of(label)
        several = (
            len(words) > 1
            and (not parse_number(label.text) or " '" in label.text)
            and all(parse_number(word.text.lstrip("'’")) for word in words)
        )
        parted += words if several else [label]
    return parted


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
