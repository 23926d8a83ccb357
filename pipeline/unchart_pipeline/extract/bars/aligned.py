"""Finds the values of bars that have no scale, where those are printed in line with them and not
at their ends: in a row or a column of their own, or in the bars' names."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from unchart_pipeline.detect.record import Text, sure_marks
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.bars.baseline import value_dimension
from unchart_pipeline.extract.layout.panel_axes import with_axes
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.geometry import Box

NUMBER = r"[$€£]?\d[\d.,]* ?[%kM]?"
IN_NAME = re.compile(rf"(.*?)[ :,–-]*[ (]({NUMBER})\)?|({NUMBER})[ :–-]+(\D.*)")
LEAST_SHARE = 0.7  # of the bars


class Offer(NamedTuple):
    bar: Box
    text: Text
    name: str
    number: str
    value: float


def with_values_in_line(panel: Panel) -> Panel | None:
    """As if each number that is in proportion to its bar stood at that bar's end."""
    marks = sure_marks(panel.found.bars)
    if len(marks) < 3 or panel.axis(dimension := value_dimension(panel, marks)).scale:
        return None
    offers = [
        Offer(mark.box, text, name, number, reading.value)
        for text in panel.found.texts
        if not text.edited
        for name, number in _parts(text.text)
        for reading in readings_of(number)
        for mark in marks
        if reading.value > 0 and _in_line(mark.box, text.box, 1 - dimension)
    ]
    values, lengths = np.reshape([(o.value, o.bar.size(dimension)) for o in offers], (-1, 2)).T
    misses = np.abs(values / (values / lengths)[:, None] - lengths)
    fits = misses < 2 * panel.found.pixel + 0.015 * lengths.max(initial=0)
    best = fits[fits.sum(axis=1).argmax()] if offers else []
    chosen = {offer.bar: offer for offer, fit in zip(offers, best, strict=True) if fit}
    varied = len({offer.value for offer in chosen.values()}) > 2
    if not varied or len(chosen) < LEAST_SHARE * len(marks):
        return None
    used = {offer.text for offer in chosen.values()}
    texts = [text for text in panel.found.texts if text not in used]
    for bar, text, name, number, _ in chosen.values():
        end = bar.top if dimension else bar.right
        box = bar.with_span(dimension, end - text.height / 2, end + text.height / 2)
        texts.append(replace(text, text=number, role="value_label", box=box, lines=()))
        texts += [replace(text, text=name, lines=())] * bool(name)
    return with_axes([panel.finding(texts=tuple(texts))])[0]


def _parts(text: str) -> list[tuple[str, str]]:
    """A name, if there is one, and a number."""
    if readings_of(text) or not (found := IN_NAME.fullmatch(text)):
        return [("", text)]
    return [(found[1] or found[4] or "", found[2] or found[3])]


def _in_line(bar: Box, text: Box, across: int) -> bool:
    return bar[across] < text.centre[across] < bar[across + 2]
