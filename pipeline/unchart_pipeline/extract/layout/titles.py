"""Finds the title of a figure and of each panel, and parts a subtitle from it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise, takewhile

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.appearance import delta_e, lab
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.layout.wrapping import in_reading_order, joined
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.layers import Role
from unchart_pipeline.straighten import resized

PANEL_LETTER = re.compile(r"\(?[a-hA-H][.)]?")
HEADING = re.compile(r"(1[89]|20)\d\d|[^%]*[^\W\d]{3}[^%]*")
HEADING_ROLES = ("title", "other", "value_label", "series_label", "group_label")
NO_TITLE = re.compile(
    r"(?:(?:total|gesamt|sum)\w*:? ?)?[$€£]?\d+(?:[.,]\d+)+ ?[%$€£]?$"
    r"|(?:sources?|quellen?|fuentes?|font[ei]s?|notes?|[źżz]r[óo]d[łl]o|zdroj|bron|источник) ?:",
    re.IGNORECASE,
)  # an amount, or a credit
LINE_GAP = 1.6  # heights of the title, between two of its lines
SUBTITLE_GAP = 4  # heights of the title
SUBTITLE = 0.8  # of the height of a title's first line; smaller lines are no part of it
LIGHTER = 0.77  # of the weight of its strokes; the same
OTHER_COLOUR = 22  # in CIELAB; the same


def with_headings(texts: list[Text], free: Sequence[int], plots: Sequence[Box]) -> list[Text]:
    """Where several plots each have a word or a year centred over them, those are their titles."""

    def may_head(text: Text, plot: Box) -> bool:
        row = (t for t in texts if t.box.overlap(text.box, 1) > 0 < t.box.overlap(plot, 0))
        return text.role in HEADING_ROLES or (text.role == "x_tick" and list(row) == [text])

    def over(plot: Box) -> list[int]:
        return [
            i
            for i in free
            if abs(texts[i].box.centre[0] - plot.centre[0]) < 0.08 * plot.width
            and -1 < (plot.top - texts[i].box.bottom) / texts[i].height < 5
            and may_head(texts[i], plot)
            and HEADING.fullmatch(texts[i].text)
            and not texts[i].angle
        ]

    found = list(map(over, plots))
    headings = {own[0] for own in found if len(own) == 1}
    if not len(headings) == len(plots) > 1:
        return texts
    return [replace(text, role="title") if i in headings else text for i, text in enumerate(texts)]


def with_top_line(texts: list[Text], free: Sequence[int], plots: Sequence[Box]) -> list[Text]:
    """The largest words, where they stand over all others, are the title whatever they seem."""
    worded = [i for i in free if texts[i].text.count(" ") > 1 and not texts[i].angle]
    if not worded or not plots:
        return texts
    first = min(worded, key=lambda i: texts[i].box.top)
    top, others = texts[first], [text for i, text in enumerate(texts) if i != first]
    titles = [text for text in others if text.role == "title"]
    if (
        top.role != "other"
        or top.box.bottom > min(box.top for box in (*plots, *(text.box for text in others)))
        or top.height < np.percentile([text.height for text in texts], 75)
        or any(top.height < title.height / SUBTITLE for title in titles)
        or NO_TITLE.match(top.text)
    ):
        return texts
    roles: dict[Text, Role] = {
        title: "other" for title in titles if "%" in title.text and not title.edited
    }
    roles[top] = "title"
    return [replace(text, role=roles.get(text, text.role)) for text in texts]


def headline_of(texts: Sequence[Text], plots: Sequence[Box]) -> Text | None:
    """A title over several panels."""
    titles = [
        t for t in texts if t.role == "title" and t.box.bottom < min(plot.top for plot in plots)
    ]
    if len(plots) < 2 or not titles:
        return None
    first = min(titles, key=lambda text: text.box.top)
    if any(other is not first and other.box.overlap(first.box, 1) > 0 for other in titles):
        return None
    beside = any(plot.overlap(plots[0], 1) > 0 for plot in plots[1:])
    near = min(plots, key=first.box.gap)
    centred = abs(first.box.centre[0] - near.centre[0]) < 0.05 * near.width
    if beside and centred and len(plots) == 2 and first.box.width < near.width:
        return None
    return first if beside or sum(text.role == "title" for text in texts) != len(plots) else None


def heading(picture: Picture, texts: Sequence[Text], plot: Box) -> tuple[str | None, str | None]:
    """The title among a panel's texts, and its subtitle."""
    titles = [t for t in texts if t.role == "title" and not PANEL_LETTER.fullmatch(t.text)]
    titles = [t for t in titles if t.edited or not NO_TITLE.match(t.text)]
    above = [text for text in titles if text.box.top < plot.top + 0.2 * plot.height] or titles[:1]
    tallest = max(above, key=lambda text: text.height, default=None)
    above = [t for t in above if t is tallest or t.edited or (tallest and _is_in_line(t, tallest))]
    lines = [line for text in in_reading_order(above) for line in text.lines or (text,)]
    wrapped = takewhile(lambda pair: _runs_on(picture, lines[0], *pair), pairwise(lines))
    main = lines[:1] + [line for _, line in wrapped]
    rest = lines[len(main) :] or [text for text in texts if main and _is_under(main, text, plot)]
    title, subtitle = (reduce(joined, own).text if own else None for own in (main, rest))
    return title, subtitle


def _is_in_line(text: Text, title: Text) -> bool:
    """Over or under a title, or close beside it. A remark or a logo stands further off."""
    beside = (
        text.box.overlap(title.box, 1) > 0 and text.box.gap(title.box) < LINE_GAP * title.height
    )
    return beside or text.box.overlap(title.box, 0) > 0


def _is_under(title: Sequence[Text], text: Text, plot: Box) -> bool:
    """Whether a remark stands where a subtitle does: over the plot, and in line with the title."""
    box, height = Box.union(line.box for line in title), title[0].height
    offsets = text.box.left - box.left, text.box.centre[0] - box.centre[0]
    return (
        text.role == "other"
        and not (text.edited or text.angle or NO_TITLE.match(text.text))
        and text.text.count(" ") > 1
        and 0 < text.box.top - box.bottom < SUBTITLE_GAP * height
        and text.box.centre[1] < plot.top
        and min(map(abs, offsets)) < height
    )


def _runs_on(picture: Picture, first: Text, before: Text, line: Text) -> bool:
    """Whether a line follows closely, and is set like the title's first."""
    if line.box.top - before.box.bottom > LINE_GAP * first.height and not line.edited:
        return False
    if line.box.overlap(first.box, 1) > 0 or len(line.text) < 8:
        return line.height > SUBTITLE * first.height
    (weight, colour), (own_weight, own_colour) = (_style(picture, text) for text in (first, line))
    return bool(
        line.height > SUBTITLE * first.height
        and own_weight > LIGHTER * weight
        and np.linalg.norm(colour - own_colour) < OTHER_COLOUR
    )


def _style(picture: Picture, line: Text) -> tuple[float, Floats]:
    """The width of its strokes, and their colour."""
    pixels = window(picture, line.box.grown(0.2 * line.height))[0]
    colours = lab(resized(pixels, 2))
    contrast = delta_e(colours - np.median(colours[[0, -1]], axis=(0, 1)))
    full = np.percentile(contrast, 97)
    strokes = np.count_nonzero(np.diff(contrast > full / 2, axis=1)) / 2
    return float(contrast.sum() / (full * strokes + 1)), colours[contrast >= full].mean(axis=0)
