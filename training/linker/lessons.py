"""A drawing's elements with their true ties, and the slips that a real detection has."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from training.generator import words
from training.generator.dice import Dice
from training.generator.truth import UNTIED, Drawing, Lettering, Shape, Ties
from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.links import elements
from unchart_pipeline.extract.links.elements import Element, Sort
from unchart_pipeline.extract.links.features import features
from unchart_pipeline.geometry import Box, Floats
from unchart_pipeline.layers import ROLES, Layer, Role

Tied = tuple[Element, Ties]
Lesson = tuple[Floats, Floats, Floats]
"""The features, and 1 for each right tie in the shape of the network's output."""

NAMING: set[Role] = {"x_tick", "y_tick", "legend_entry", "series_label", "slice_label"}
MARKS: set[Sort] = {"bar", "slice", "line", "area", "points"}
BOXED: dict[Layer, Sort] = {"plot": "plot", "swatch": "key", "bar": "bar", "box": "bar"}
MISSED: dict[Sort, float] = {"text": 0.025, "key": 0.06, "leader": 0.25, "bar": 0.03, "line": 0.03}
REMARKS: dict[Role, float] = {"other": 8, "series_label": 1, "value_label": 0.5, "title": 0.5}
TAKEN_FOR: list[Role] = [*ROLES, "other", "other", "series_label", "series_label", "legend_entry"]


def tied_elements(drawing: Drawing) -> list[Tied]:
    texts = [
        (
            elements.of_text(drawing.picture, _text(text)),
            text.ties if text.role in NAMING else UNTIED,
        )
        for text in drawing.texts
    ]
    return texts + list(_marks(drawing))


def _text(lettering: Lettering) -> Text:
    first = lettering.lines[0]
    x, y = first[1] - first[0]
    return Text(
        " ".join(lettering.text.split()),
        lettering.role,
        Box.around(lettering.lines.reshape(-1, 2)),
        max(math.dist(first[0], first[3]), 1),
        math.degrees(math.atan2(-y, x)),
    )


def _marks(drawing: Drawing) -> Iterator[Tied]:
    picture = drawing.picture
    series: dict[Ties, list[Shape]] = defaultdict(list)
    for shape in drawing.shapes:
        box = Box.around(shape.points)
        if shape.layer in BOXED:
            yield elements.of_box(picture, BOXED[shape.layer], box), shape.ties
        elif shape.layer == "leader":
            yield elements.of_leader(picture, shape.points[0], shape.points[-1]), UNTIED
        elif shape.layer == "pie":
            whole = [
                s for s in drawing.shapes if s.layer == "pie" and s.ties.panel == shape.ties.panel
            ]
            pie = Box.around(np.concatenate([s.points for s in whole]))
            yield elements.of_slice(picture, box, pie), replace(shape.ties, series=None)
        elif shape.layer in ("line", "area", "marker") and shape.ties.series is not None:
            series[replace(shape.ties, category=None)].append(shape)
    for ties, shapes in series.items():
        layers = {shape.layer for shape in shapes}
        sort: Sort = "area" if "area" in layers else "line" if "line" in layers else "points"
        drawn = [s.points for s in shapes if s.layer == ("marker" if sort == "points" else "line")]
        if drawn:
            path = np.concatenate(drawn)
            yield elements.of_path(picture, sort, path[path[:, 0].argsort(kind="stable")]), ties


def lesson(dice: Dice, truth: Sequence[Tied]) -> Lesson | None:
    """None where the slips leave nothing to tie."""
    confused, care = dice.one_of(0, 0.05, 0.15, 0.4), dice.one_of(0, 1, 2)
    found = [
        (_jolted(dice, element, confused), ties)
        for element, ties in truth
        if not dice.chance(care * MISSED.get(element.sort, 0))
    ]
    texts, marks = ([e for e, _ in found if e.sort in own] for own in ({"text"}, MARKS))
    if not texts or not marks:
        return None
    found += [
        (_remark(dice, texts, marks), UNTIED) for _ in range(dice.one_of(0, 0, 0, 0, 1, 1, 3))
    ]
    return *features([element for element, _ in found]), _targets(found)


def _jolted(dice: Dice, element: Element, confused: float) -> Element:
    text, shake = element.text, dice.arrays.normal(0, 1, 7)
    if text and dice.chance(confused * (0.4 if text.role.endswith("tick") else 1.5)):
        text = replace(text, role=dice.choice(TAKEN_FOR))
    return Element(
        element.sort,
        Box(*(element.box + 0.6 * shake[:4])),
        element.points + shake[:2],
        element.colour + (4 if text else 2) * shake[4:],
        text and replace(text, height=text.height * dice.uniform(0.92, 1.08)),
    )


def _remark(dice: Dice, texts: Sequence[Element], marks: Sequence[Element]) -> Element:
    """Words near a mark that name nothing, of which real charts have more than drawn ones."""
    like = dice.choice(texts)
    assert like.text
    said = dice.one_of(words.phrase(dice, 1, 6), dice.choice("ABEPS"), f"n = {dice.randint(2, 99)}")
    height, role = like.text.height, dice.weighted(REMARKS)
    x, y = dice.choice(dice.choice(marks).points) + dice.arrays.normal(0, 4 * height, 2)
    half = 0.35 * height * len(said)
    box = Box(x - half, y - height / 2, x + half, y + height / 2)
    points = np.linspace((box.left, y), (box.right, y), elements.POINTS)
    return Element("text", box, points, like.colour, Text(said, role, box, height))


def _targets(found: Sequence[Tied]) -> Floats:
    numbers = [(t.panel, t.category, t.series) for _, t in found]
    ties = np.array([[-1 if n is None else n for n in own] for own in numbers])
    text, mark = (np.array([e.sort in own for e, _ in found]) for own in ({"text"}, MARKS))
    at_home = (ties[:, None, 0] == ties[:, 0]) | (ties[:, 0] < 0)
    naming = text[:, None] & (ties[:, 1:] >= 0) & (ties[:, :0:-1] < 0)
    right = (mark[:, None] & at_home)[..., None] & naming & (ties[:, None, 1:] == ties[:, 1:])
    nameless = mark[:, None] & ~right.any(axis=1)
    return np.concatenate([right, nameless[:, None]], axis=1).astype(np.float32)
