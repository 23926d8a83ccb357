"""Finds titles at the ends of axes, such as `%` over a scale or `t (s)` after one."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.outcome import LEGIBLE
from unchart_pipeline.geometry import Box
from unchart_pipeline.tables.stated import as_on_ticks, axis_unit

SMALL_PERCENT = "96"  # as it is read
PERCENTS = ("%", SMALL_PERCENT)
VARIABLE = r"[^\W\dOo]( ?\([^()]{1,6}\))?"
HEAD = re.compile(rf"[%‰$€£]|{VARIABLE}|(?=.*[^\W\d]{{3}})\D{{3,40}}")
WORDED = re.compile(r"([-−+]?[$€£]?\d[\d.,]*(?: \d{3})*) ?([^\W\d]{2}\D{0,30})")
CATEGORY = re.compile(r"^[A-Z]|\b(?:or|and|plus|oder|und|ou|et|[oye])\b")  # `5 Good`, `4 or more`
REACH = 2.5  # text heights
TALLEST = 1.25  # heights of its numbers, for an axis's title that is not set upright


def with_heads(texts: list[Text], free: Sequence[int], plot: Box) -> list[Text]:
    texts = list(texts)
    for side in (plot.left, plot.right):
        column = [
            text
            for text in texts
            if text.role == "y_tick"
            and text.text != SMALL_PERCENT
            and readings_of(text.text)
            and text.box.gap(plot.with_span(0, side, side)) < 1.5 * REACH * text.height
        ]
        titled = any(
            t.role == "axis_title" and t.angle and abs(t.box.centre[0] - side) < plot.width / 2
            for t in texts
        )
        column.sort(key=lambda text: text.box.top)
        for i in free:
            if parts := _tick_and_words(texts[i], [t for t in column if t is not texts[i]]):
                texts[i], words, titled = *parts, True
                texts.append(words)
        if len(column) > 2 and not titled:
            heads = [i for i in free if _is_head(texts[i], column[0], plot, texts)]
            if len(heads) == 1 or all(texts[i].role == "y_tick" for i in heads):
                texts = [_as_title(t) if i in heads else t for i, t in enumerate(texts)]
        elif len(column) > 2:
            headings = [i for i in free if _is_heading(texts[i], column[0], plot)]
            texts = [replace(t, role="title") if i in headings else t for i, t in enumerate(texts)]
    return texts


def with_tail(texts: list[Text], free: Sequence[int], plot: Box) -> list[Text]:
    """A word after the last of the numbers on a level axis is its title, if it has no other. So is
    a `%` under that number."""
    ticks = [t for t in texts if t.role == "x_tick" and plot.overlap(t.box, 0) > -t.height]
    ticks = [t for t in ticks if plot.gap(t.box) < 2 * REACH * t.height]
    row = [t for t in ticks if readings_of(t.text)]
    if len(row) < max(2, len(ticks) - 1):
        return texts
    level = (t for t in texts if t.role == "axis_title" and not t.angle)
    if titles := [t for t in level if t.box.top > row[0].box.top]:
        title = min(titles, key=lambda text: text.box.gap(plot))
        return [_in_unit_of(row, t) if t is title else t for t in texts]
    last = max(row, key=lambda text: text.box.right)

    tails = [i for i in free if _is_tail(texts[i], last, plot)]
    return [_as_title(t) if [i] == tails else t for i, t in enumerate(texts)]


def _in_unit_of(ticks: Sequence[Text], title: Text) -> Text:
    """A row's x has no unit of its own, so the title must not name another than the ticks do."""
    numbers = (readings_of(tick.text)[0] for tick in ticks)
    unit, *others = [number.unit for number in numbers if number.value] or [None]
    if not unit or set(others) != {unit} or title.edited:
        return title
    return replace(title, text=as_on_ticks(title.text, unit))


def _as_title(text: Text) -> Text:
    return replace(text, text="%" if text.text in PERCENTS else text.text, role="axis_title")


def _tick_and_words(text: Text, column: Sequence[Text]) -> tuple[Text, Text] | None:
    """`$60 billion` over `50` and `40` is the scale's top number, and then its title. The words
    may also be the line above."""
    if len(column) < 2 or text.angle or any(WORDED.fullmatch(t.text) for t in column):
        return None
    if len(text.lines) == 2 and HEAD.fullmatch(text.lines[0].text):
        words, tick = text.lines
    elif not text.lines and (match := WORDED.fullmatch(text.text)):
        tick = replace(text, text=match[1], box=text.box.with_span(0, *column[0].box.span(0)))
        words = replace(text, text=match[2])
    else:
        return None
    first, second = column[:2]
    step = second.box.bottom - first.box.bottom
    in_step = abs(first.box.bottom - step - tick.box.bottom) < first.height
    values = product(*([n.value for n in readings_of(t.text)] for t in (tick, first, second)))
    goes_on = any(a > b and math.isclose(a - b, b - c) for a, b, c in values)
    if CATEGORY.search(words.text) and not axis_unit(words.text):
        return None
    if not (in_step and goes_on and text.box.overlap(first.box, 0) > 0):
        return None
    return replace(tick, role="y_tick"), replace(words, role="axis_title")


def _is_tail(text: Text, last: Text, plot: Box) -> bool:
    """`last` is the axis's last number."""
    box, variable = text.box, bool(re.fullmatch(VARIABLE, text.text))
    if text.text in PERCENTS and text.role == "other" and box.top > last.box.bottom:
        return box.gap(last.box) < REACH * last.height
    return (
        text.role in ("other", "x_tick", "y_tick")
        and not text.angle
        and bool(HEAD.fullmatch(text.text))
        and last.box.right < box.left < plot.right + 2 * REACH * last.height
        and box.right > plot.right - REACH * last.height * variable
        and -REACH < (box.bottom - last.box.bottom) / last.height < 0.5
        and (text.role != "x_tick" or box.left > plot.right or variable)
    )


def _is_heading(text: Text, top: Text, plot: Box) -> bool:
    """Over a scale that has an upright title, large words are no more of that title."""
    return (
        text.role == "axis_title"
        and not (text.angle or axis_unit(text.text))
        and text.text.count(" ") > 1
        and text.height > TALLEST * top.height
        and text.box.bottom < min(top.box.top, plot.top)
        and text.box.gap(top.box) < 2 * REACH * top.height
    )


def _is_head(text: Text, top: Text, plot: Box, texts: Sequence[Text]) -> bool:
    """`top` is the scale's highest number."""
    box, height = text.box, top.height
    over = top.box.with_span(1, min(top.box.top, plot.top) - 2 * height, top.box.bottom)
    if (
        text.angle
        or text.role not in ("other", "y_tick", "title")
        or box.bottom >= top.box.bottom
        or box.gap(over) > REACH * height
        or text.height > (1.5 if text.text in PERCENTS else TALLEST) * height
        or text.confidence < LEGIBLE
    ):
        return False
    if text.text == SMALL_PERCENT:
        return text.role != "y_tick" or box.overlap(top.box, 0) < 0
    if text.role == "title" or len(text.text) > 24:
        beneath = any(
            other.role == "title" and other.box.bottom < box.top - 2 * height for other in texts
        )
        close = top.box.top - box.bottom < 1.5 * height
        return close and bool(HEAD.fullmatch(text.text) and (axis_unit(text.text) or beneath))
    return bool(HEAD.fullmatch(text.text))
