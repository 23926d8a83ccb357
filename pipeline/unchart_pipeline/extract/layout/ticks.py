"""Chooses, among texts that look like tick labels, those that make an axis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.numbers import readings_of
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.layout.spacing import digits_apart, numbers_apart
from unchart_pipeline.extract.outcome import LEGIBLE
from unchart_pipeline.geometry import Box

FAR = 8  # text heights from the plot; a column of numbers so far off is a table's


def tick_labels(panel: Panel) -> tuple[list[Text], list[Text], list[Text]]:
    """Those of the horizontal, the first vertical and the second vertical axis."""
    plot = panel.plot
    sides = _without_icons([own for text in panel.texts("y_tick") for own in digits_apart(text)])
    left = _in_line([t for t in sides if t.box.centre[0] < plot.right - 0.1 * plot.width], 1, plot)
    right = _in_line(
        [t for t in sides if t.box.centre[0] >= plot.right - 0.1 * plot.width], 1, plot
    )
    if (
        sum(bool(readings_of(t.text)) and t.confidence > LEGIBLE for t in right) < 3
        and len(left) > 1
    ):
        right = []
    if len(left) < 2 <= len(right):
        left, right = right, []
    under = numbers_apart(_in_line(panel.texts("x_tick"), 0, plot))
    return under, left, right


def _without_icons(labels: Sequence[Text]) -> list[Text]:
    """A flag or a logo between a name and its bar is read as a letter or two."""
    names = [label.box for label in labels if len(label.text) > 3 and label.text.isalpha()]
    return [
        label
        for label in labels
        if len(label.text) > 2
        or label.confidence > 0.9
        or not any(
            name.overlap(label.box, 1) > 0 and name.gap(label.box) < 3 * label.height
            for name in names
        )
    ]


def _in_line(labels: Sequence[Text], dimension: int, plot: Box) -> list[Text]:
    """The labels of the fullest row or column, with the pieces of one label joined."""
    if not labels:
        return []
    across = 1 - dimension

    def fellows(label: Text) -> list[Text]:
        return [
            other
            for other in labels
            if other.box.overlap(label.box, across) > -0.3 * label.height * dimension
        ]

    def merit(line: list[Text]) -> float:
        """Markers and remarks in the plot stand in rows too, and so do a title's letters."""
        inside = [
            plot.grown(-t.height).contains(t.box.centre) or t.box.bottom < plot.top for t in line
        ]
        numbers = [bool(readings_of(t.text)) for t in line]
        far = np.median([text.box.gap(plot) / text.height for text in line]) > FAR
        return (0.2 if far else 1) * float(
            (1 - 0.6 * np.array(inside)) @ (1 + dimension * (sum(numbers) > 2) * np.array(numbers))
        )

    line = max((fellows(label) for label in labels), key=merit)
    for stray in (label for label in labels if label not in line):
        over = [(i, label) for i, label in enumerate(line) if _lines_up(stray, label, dimension)]
        if len(over) > 1 and all(readings_of(label.text) for _, label in over):
            continue  # the name of a group of numbers, such as years
        if dimension and readings_of(stray.text) and plot.contains(stray.box.centre):
            continue  # a value at the foot of its bar
        for i, label in over:
            if (
                stray.box.gap(label.box) < 1.1 * label.height
                and not label.angle % 90
                and not (readings_of(label.text) and dimension)
            ):
                first, second = sorted((label, stray), key=lambda text: text.box[across])
                line[i] = replace(
                    label, text=f"{first.text} {second.text}", box=Box.union([label.box, stray.box])
                )
                break
    return line


def _lines_up(one: Text, other: Text, dimension: int) -> bool:
    shorter = min(one.box.size(dimension), other.box.size(dimension))
    return one.box.overlap(other.box, dimension) > 0.5 * shorter
