"""Corrects the network's roles where the layout leaves no doubt."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.detect.record import Detection, Text
from unchart_pipeline.detect.spelling import SUPERSCRIPTS, like_its_fellows
from unchart_pipeline.extract.axes.grid import window
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.layout.heads import SMALL_PERCENT, with_heads, with_tail
from unchart_pipeline.extract.layout.legends import IN_LINE, Key
from unchart_pipeline.extract.layout.progressions import (
    numbers_line_by_line,
    with_progressions,
    with_row_of_words,
    with_staggered,
)
from unchart_pipeline.extract.layout.titles import with_headings, with_top_line
from unchart_pipeline.extract.outcome import LEGIBLE
from unchart_pipeline.geometry import Box
from unchart_pipeline.layers import Role

LIKE_MARKS = set("工土王干士二一十丁TI1lH-–—+|■□●○▲△◆◇•·")
IDEOGRAPHS = "\u3000"  # and all that follows
NOISE = 0.35  # the OCR confidence below which a text in the plot is hatching or marks
DOTTED_POWER = re.compile(r"(?:[-.,·•]|(?=10\D))10([-⁻]?[2-9¹²³⁴⁵⁶⁷⁸⁹][⁰¹²³⁴⁵⁶⁷⁸⁹]?)")
LIKE_HATCHING = re.compile(r"([\W380oOemwWxX]|[^\x00-\x7f]){1,5}")
PANEL_CAPTION = re.compile(r"\([a-h]\) \S{3}")
RINGS = re.compile(r"[0oO][0oO8 ]+")  # a row of round markers


def without_marks(detection: Detection) -> tuple[Text, ...]:
    """The texts, less the error bars, markers and hatching that were read as characters."""
    whiskers = detection.stencil("whisker")
    detection = replace(detection, texts=tuple(_with_times_sign(t) for t in detection.texts))

    def is_mark(text: Text) -> bool:
        if RINGS.fullmatch(text.text) and any(p.contains(text.box.centre) for p in detection.plots):
            return not text.edited
        keys = (key.box for key in detection.swatches if key.confidence > 0.6)
        if LIKE_HATCHING.fullmatch(text.text) and any(
            key.shared_area(text.box) > 0.6 * text.box.area for key in keys
        ):
            return not text.edited
        if text.edited or text.role in ("x_tick", "y_tick", "legend_entry"):
            return False
        if text.confidence < NOISE and text.role in ("value_label", "other"):
            return True
        if text.confidence < LEGIBLE and len(text.text) < 5 and _is_scribble(text, detection):
            return True
        if len(text.text) > 1:
            return False
        if text.text > IDEOGRAPHS and sum(t.text > IDEOGRAPHS for t in detection.texts) < 3:
            return True  # an arrow or an icon
        near = window(whiskers, Box(*np.divide(text.box, detection.pixel)).grown(3))[0]
        return text.text in LIKE_MARKS and (
            not text.text.isalnum() or not text.text.isascii() or bool(near.any())
        )

    inner = [
        text
        for text in detection.texts
        if text.role in ("value_label", "other", "legend_entry") and not text.edited
    ]
    hatched = sum(text.confidence < 0.55 and len(text.text) < 5 for text in inner) >= 4
    dots = [
        text
        for text in inner
        if hatched and (LIKE_HATCHING.fullmatch(text.text) or text.confidence < 0.55)
    ]
    words = [text.text for text in detection.texts]
    return tuple(
        text if text.edited else replace(text, text=like_its_fellows(text.text, words))
        for text in detection.texts
        if not is_mark(text) and text not in dots
    )


def without_axis_arrow(detection: Detection) -> Detection:
    """The arrow of `Year →` under an axis may be taken for a line's key."""
    names = [text for text in detection.texts if text.role == "legend_entry" and not text.edited]
    if len(names) != 1 or len(detection.swatches) != 1:
        return detection
    name, key = names[0], detection.swatches[0].box
    below = all(name.box.top > plot.bottom for plot in detection.plots)
    if not (below and key.centre[0] > name.box.right and key.gap(name.box) < name.height):
        return detection
    texts = (replace(t, role="axis_title") if t is name else t for t in detection.texts)
    return replace(detection, texts=tuple(texts), swatches=())


def _with_times_sign(text: Text) -> Text:
    """The dot of an axis's `·10⁴` is read, with little confidence, as something else or nothing."""
    note = DOTTED_POWER.fullmatch(text.text)
    if not note or text.confidence > LEGIBLE or text.role not in ("other", "axis_title"):
        return text
    return replace(text, text="×10" + note[1].translate(SUPERSCRIPTS), confidence=LEGIBLE)


def _is_scribble(text: Text, detection: Detection) -> bool:
    """A jagged stretch of line has the rest of the line on both sides."""
    ends = np.array([s.points[i] for s in detection.strands for i in (0, -1)]).reshape(-1, 2)
    near = ends[[text.box.grown(0.5 * text.height).contains(end) for end in ends.tolist()]]
    return len(near) > 1 and bool(np.ptp(near[:, 0]) > 0.5 * text.box.width)


def settled_roles(texts: Sequence[Text], keys: Sequence[Key], plots: Sequence[Box]) -> list[Text]:
    named = {id(key.text) for key in keys}
    texts = [
        part
        for text in texts
        for part in (
            text.lines
            if any(id(line) in named for line in text.lines)
            else numbers_line_by_line(text)
        )
    ]
    texts = [
        replace(text, role="legend_entry") if id(text) in named else _by_its_words(text)
        for text in texts
    ]
    free = [
        i
        for i, text in enumerate(texts)
        if not text.edited and not any(text.box == key.text.box for key in keys)
    ]
    texts = with_progressions(texts, free, plots)
    texts = [replace(t, role="axis_title") if _is_side_title(t, texts) else t for t in texts]
    for plot in plots:
        texts = with_staggered(with_row_of_words(texts, free, plot), free, plot)
        texts = [replace(t, role="other") if _is_remark(t, texts, plot) else t for t in texts]
        below = [i for i in free if _under(texts[i], plot) and not texts[i].angle]
        top = min((texts[i].box.top for i in below), default=0)
        row = [i for i in below if texts[i].box.top < top + IN_LINE * texts[i].height]
        if len(row) > 1 and all(texts[i].role == "axis_title" for i in row):  # an axis has one
            texts = [replace(t, role="x_tick") if i in row else t for i, t in enumerate(texts)]
        titles = [
            i
            for i in free
            if texts[i].role == "axis_title" and not texts[i].angle and _under(texts[i], plot, 8)
        ]
        for i in titles:
            beside = [j for j in titles if j != i and texts[j].box.overlap(texts[i].box, 1) > 0]
            if beside and all(texts[j].box.gap(texts[i].box) > 3 * texts[i].height for j in beside):
                texts[i] = replace(texts[i], role="group_label")
    roles: tuple[Role, Role] = ("x_tick", "y_tick")
    for i in free:
        text = texts[i]
        votes = [
            _neighbours(text, texts, role, dimension, plots) for dimension, role in enumerate(roles)
        ]
        best = int(np.argmax(votes))
        plausible = text.role in roles or text.runner_up == roles[best]
        under = best == 0 and any(_under(text, plot) for plot in plots)
        if votes[best] >= (1 if under else 2 if plausible else 3) and (
            text.role != roles[1 - best] or not votes[1 - best]
        ):
            texts[i] = replace(text, role=roles[best])
    for plot in plots:
        texts = with_tail(with_heads(texts, free, plot), free, plot)
    return with_top_line(with_headings(texts, free, plots), free, plots)


def _is_side_title(text: Text, texts: Sequence[Text]) -> bool:
    """The one upright word beyond a column of level labels."""
    if text.role != "y_tick" or text.edited or abs(text.angle) != 90 or readings_of(text.text):
        return False
    others = [t for t in texts if t.role == "y_tick" and t is not text]
    return len(others) > 1 and all(not t.angle and t.box.overlap(text.box, 0) < 0 for t in others)


def _is_remark(text: Text, texts: Sequence[Text], plot: Box) -> bool:
    """A title inside the plot that is set like the remarks there is one more of them. So is a
    word over the scale, beside the real title."""
    if text.role != "title" or text.edited or PANEL_CAPTION.match(text.text):
        return False
    if text.box.top < plot.top:
        over = abs(text.box.centre[0] - plot.left) < 2 * text.height and text.text.isalpha()
        beside = (t for t in texts if t.role == "title" and t.box.overlap(text.box, 1) > 0)
        return over and any(
            t.box.left - text.box.right > 4 * t.height < plot.right - t.box.right for t in beside
        )
    return plot.contains(text.box.centre) and any(
        other.role in ("other", "series_label")
        and other.text.count(" ") > (other.role != "other")
        and plot.contains(other.box.centre)
        and other.box.gap(text.box) > 2 * text.height
        and abs(other.height / text.height - 1) < 0.1
        for other in texts
    )


def _under(text: Text, plot: Box, reach: float = 4) -> bool:
    inset = plot.grown(-text.height)
    return (
        inset.left < text.box.centre[0] < inset.right
        and 0 < text.box.top + text.height / 2 - plot.bottom < reach * text.height
    )


def _by_its_words(text: Text) -> Text:
    """A number without a key is no legend's entry, and `(a) Costs` is a title."""
    if text.edited:
        return text
    if text.text == SMALL_PERCENT and text.role in ("title", "axis_title"):
        return replace(text, text="%", role="other" if text.role == "title" else text.role)
    if text.role == "axis_title" and text.angle and re.fullmatch(r"[-−]?[\d.,]+", text.text):
        return replace(text, role="y_tick")
    if text.role in ("title", "other") and re.match(r"↑ ?[^\W\d]{3}", text.text):
        return replace(text, role="axis_title")
    if text.role == "legend_entry" and readings_of(text.text):
        return replace(text, role="other", runner_up="value_label")
    if text.role in ("other", "axis_title", "slice_label") and PANEL_CAPTION.match(text.text):
        return replace(text, role="title")
    return text


def _neighbours(
    text: Text, texts: Sequence[Text], role: Role, dimension: int, plots: Sequence[Box]
) -> int:
    """How many tick labels of one axis this text is in line with, if it lies beside a plot."""
    across, middle = 1 - dimension, text.box.centre[dimension]
    plot = min(plots, key=lambda plot: plot.gap(text.box), default=None)
    slack = (1.2 + 2 * (text.angle % 90 != 0)) * text.height
    if not plot or not plot.span(dimension)[0] - slack <= middle <= plot.span(dimension)[1] + slack:
        return 0
    if plot.contains(text.box.centre) and role not in (text.role, text.runner_up):
        return 0
    edge = dimension  # labels under an axis share their top, and those left of it their right edge
    return sum(
        other.role == role
        and other is not text
        and abs(other.angle - text.angle) < 10
        and 0.7 < other.height / text.height < 1.4
        and plot.grown(3 * slack).overlap(other.box, dimension) > 0
        and abs(other.box.span(across)[edge] - text.box.span(across)[edge]) < IN_LINE * text.height
        for other in texts
    )
