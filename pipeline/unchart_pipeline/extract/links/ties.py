"""Asks the linker which texts name the marks of a reading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from scipy.special import log_softmax

from unchart_pipeline.detect.maps import blobs
from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.judge import MODELS
from unchart_pipeline.extract.layout.leaders import LEAST_AREA
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.links import elements
from unchart_pipeline.extract.links.elements import Element, Sort
from unchart_pipeline.extract.links.features import features
from unchart_pipeline.extract.links.network import tie_logits
from unchart_pipeline.extract.pies.wording import split_label
from unchart_pipeline.geometry import Box, Floats, Picture
from unchart_pipeline.result import Chart, Kind

MOST_ELEMENTS = 160  # the time grows with their square
PATHS: dict[Kind, Sort] = {"line": "line", "area": "area", "scatter": "points"}
ONE_EACH: tuple[Kind, ...] = ("bar", "box", "pareto", "pie")
"""The kinds in which each row has a mark of its own."""


@dataclass(frozen=True)
class Ties:
    """Of one chart: for each row, the logarithm of the chance that each text names it. A last
    column is for none."""

    texts: Sequence[str]
    labels: Floats
    series: Floats


@cache
def weights() -> dict[str, Floats]:
    with np.load(MODELS / "linker.npz") as stored:
        return {name: array.astype(np.float32) for name, array in stored.items()}


def find_ties(panels: Sequence[Panel], charts: Sequence[Chart]) -> list[Ties | None]:
    """None for a chart of another kind, and for all where the figure is too full."""
    if not any(chart.rows for chart in charts):
        return [None] * len(charts)
    picture = panels[0].picture
    around = panels[0].once(("linked", len(panels)), lambda: list(_surroundings(panels)))
    texts = [element.text for element in around if element.text]
    owners = [_owners(chart) for chart in charts]
    if not texts or len(around) + sum(len(set(own)) for own in owners) > MOST_ELEMENTS:
        return [None] * len(charts)
    marks = [_marks(picture, *pair) for pair in zip(charts, owners, strict=True)]
    own, pairs = features([*around, *(mark for some in marks for mark in some)])
    logits = tie_logits(np, weights(), own[None], pairs[None].astype(np.float32))[0]
    chances = log_softmax(logits[len(around) :, [*range(len(texts)), -1]], axis=1)
    parts = np.split(chances, np.cumsum([len(some) for some in marks]))
    return [
        Ties(_names(texts, chart.kind), part[rows, :, 0], part[rows, :, 1]) if rows else None
        for chart, part, rows in zip(charts, parts, owners, strict=False)
    ]


def _names(texts: Sequence[Text], kind: Kind) -> list[str]:
    return [(kind == "pie" and split_label(text).name) or text.text for text in texts]


def _owners(chart: Chart) -> list[int]:
    """For each row, the number of its mark."""
    if not all(row.box for row in chart.rows) or chart.kind not in (*PATHS, *ONE_EACH):
        return []
    order = list(dict.fromkeys(row.series for row in chart.rows))
    return [
        order.index(row.series) if chart.kind in PATHS else i for i, row in enumerate(chart.rows)
    ]


def _marks(picture: Picture, chart: Chart, owners: Sequence[int]) -> list[Element]:
    boxes = [row.box for row in chart.rows if row.box and owners]
    if chart.kind == "pie":
        whole = Box.union(boxes or [Box(0, 0, 0, 0)])
        return [elements.of_slice(picture, box, whole) for box in boxes]
    if chart.kind not in PATHS:
        return [elements.of_box(picture, "bar", box) for box in boxes]
    centres = np.array([box.centre for box in boxes])
    paths = (centres[np.equal(owners, i)] for i in sorted(set(owners)))
    return [
        elements.of_path(picture, PATHS[chart.kind], path[path[:, 0].argsort(kind="stable")])
        for path in paths
    ]


def _surroundings(panels: Sequence[Panel]) -> Iterator[Element]:
    """All but the marks, with the texts first."""
    picture, found = panels[0].picture, panels[0].found
    yield from (elements.of_text(picture, text) for text in _texts(panels))
    yield from (elements.of_box(picture, "plot", panel.plot) for panel in panels)
    yield from (elements.of_box(picture, "key", swatch.box) for swatch in found.swatches)
    stencil = cv2.morphologyEx(found.stencil("leader"), cv2.MORPH_CLOSE, np.ones((3, 3)))
    for blob in blobs(stencil, LEAST_AREA):
        stroke = (np.column_stack(blob[::-1]) + 0.5) * found.pixel
        one = stroke[np.linalg.norm(stroke - stroke[0], axis=1).argmax()]
        other = stroke[np.linalg.norm(stroke - one, axis=1).argmax()]
        yield elements.of_leader(picture, one, other)


def _texts(panels: Sequence[Panel]) -> list[Text]:
    """As the layout mended them, where it did."""
    texts = [key.text for panel in panels for key in panel.keys]
    texts += [text for panel in panels for text in (*panel.x.labels, *panel.y.labels)]
    texts += [*(text for panel in panels for text in panel.found.texts), *panels[0].other_texts]
    kept: list[Text] = []
    for text in texts:
        shared = (
            other.box.shared_area(text.box) / (min(text.box.area, other.box.area) + 1e-9)
            for other in kept
            if not text.angle % 90 or other.text == text.text
        )
        if max(shared, default=0) < 0.7:
            kept.append(text)
    return kept
