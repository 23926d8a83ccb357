"""Gives a line chart without a value axis the scale that its printed values make."""

import re
from dataclasses import replace

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.axis import Axis
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.axes.scales import fit_scale
from unchart_pipeline.extract.layout.legends import NAME
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.layout.spacing import words_of
from unchart_pipeline.extract.printed import REACH
from unchart_pipeline.geometry import Box

LEAST_AGREEING = 0.6  # of the printed values


def with_values_apart(panel: Panel) -> Panel:
    """A name at a line's end may have that end's value before or after it: `Spain 42%`."""
    named = panel.texts("series_label", "other", "value_label", "y_tick", "slice_label")
    parted = {}
    for text in named:
        parts = [_name_and_value(panel, line) for line in text.lines or (text,)]
        if all(parts):
            parted[text] = [part for pair in parts for part in pair or ()]
    if panel.keys or len(parted) + len(panel.texts("value_label")) < 2:
        return panel
    return panel.finding(texts=tuple(p for t in panel.found.texts for p in parted.get(t, (t,))))


def _name_and_value(panel: Panel, text: Text) -> tuple[Text, Text] | None:
    words = [] if text.edited or re.search(r"=|\(.*[,;] ", text.text) else words_of(text)
    for number, rest in ((words[-1], words[:-1]), (words[0], words[1:])) if len(words) > 1 else ():
        values = readings_of(number.text.strip("()"))
        if values and NAME.search(rest[0].text) and _is_its_value(panel, number, values[0].value):
            name = " ".join(word.text for word in rest).strip(" :,")
            box = Box.union(word.box for word in rest)
            return (
                replace(text, text=name, box=box, role="series_label"),
                replace(number, text=number.text.strip("()"), role="value_label"),
            )
    return None


def _is_its_value(panel: Panel, number: Text, value: float) -> bool:
    if not panel.y.scale:
        return not re.fullmatch(r"\d|(19|20)\d\d", number.text)
    low, high = sorted(map(panel.y.scale.value, number.box.grown(number.height).span(1)))
    return low < value < high


def with_printed_scale(panel: Panel) -> Panel:
    """Each number may belong to any line that passes near it. One scale must suit most of them."""
    numbers = [
        text
        for whole in panel.found.texts
        for text in whole.lines or (whole,)
        if whole.role not in ("x_tick", "title") and readings_of(text.text)
    ]
    if panel.y.scale or len(numbers) < 3:
        return panel
    pairs = [
        (height, readings_of(text.text)[0].value)
        for text in numbers
        for height in _heights_near(panel, text.box, REACH * text.height)
    ]
    heights, values = np.reshape(pairs, (-1, 2)).T
    fit = fit_scale(heights, values, 2 * panel.found.pixel, evenly=False)
    if not fit or sum(fit.agrees) < max(3, LEAST_AGREEING * len(numbers)) or fit.scale.rises:
        return panel
    scale = replace(fit.scale, error=panel.found.pixel + fit.scatter)
    texts = [t for t in panel.found.texts if t not in numbers and not set(t.lines) & set(numbers)]
    texts += [replace(text, role="value_label") for text in numbers]
    axis = Axis(1, scale=scale, pinned=True, title=panel.y.title)
    return replace(panel.finding(texts=tuple(texts)), y=axis)


def _heights_near(panel: Panel, box: Box, reach: float) -> list[float]:
    """Of the two nearest markers, or else of the lines under the text or ending beside it."""
    spots = [mark.box.centre for mark in panel.found.markers if mark.box.gap(box) < reach]
    for strand in () if spots else panel.found.strands:
        xs, ys = np.array(strand.points).T
        x = float(np.clip(box.centre[0], xs[0], xs[-1]))
        spots += [(x, float(np.interp(x, xs, ys)))] * (len(xs) > 8)
    near = [spot for spot in spots if box.grown(reach).contains(spot)]
    near.sort(key=lambda spot: np.abs(np.subtract(spot, box.centre)) @ (2, 1))
    heights = [y for _, y in near[:2]]
    return heights[: 1 + (len(heights) > 1 and np.ptp(heights) > 4 * panel.found.pixel)]
