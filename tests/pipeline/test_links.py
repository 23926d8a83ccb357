"""The linker, by itself and as a rival way of naming."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.drawn import FIRST, NAMES, SECOND, TWO, detected, drawn
from training.generator import draw_chart
from training.generator.dice import Dice
from training.linker.lessons import lesson, tied_elements
from unchart_pipeline.extract import lay_out
from unchart_pipeline.extract.kinds import read_panel
from unchart_pipeline.extract.links.features import features
from unchart_pipeline.extract.links.names import unlikely_names, with_linked_names
from unchart_pipeline.extract.links.network import tie_logits
from unchart_pipeline.extract.links.ties import find_ties, weights
from unchart_pipeline.geometry import Box


def logits(own, pairs):
    return tie_logits(np, weights(), own[None], pairs[None])[0]


def test_it_ties_most_marks_of_new_drawings_to_their_names():
    lessons = (lesson(Dice(s), tied_elements(draw_chart(s))) for s in range(60))
    hits = []
    for own, pairs, right in filter(None, lessons):
        chosen = np.take_along_axis(right, logits(own, pairs).argmax(axis=1)[:, None], 1)[:, 0]
        hits += [chosen[right.any(axis=1)].mean()]
    assert np.mean(hits) > 0.85


@pytest.mark.parametrize("seed", range(3))
def test_the_order_the_place_and_padding_change_no_tie(seed):
    elements = [element for element, _ in tied_elements(draw_chart(seed, "bar"))]
    count, usual = len(elements), logits(*features(elements))
    moved = [replace(e, box=Box(*np.add(e.box, 64)), points=e.points + 64) for e in elements[::-1]]
    own, pairs = features(moved)
    padded = logits(np.pad(own, ((0, 3), (0, 0))), np.pad(pairs, ((0, 3), (0, 3), (0, 0))))
    assert padded[count - 1 :: -1, count - 1 :: -1] == pytest.approx(usual[:, :count], abs=0.1)


@pytest.fixture(scope="module")
def grouped():
    def draw(axes):
        axes.bar(np.arange(5) - 0.2, FIRST, 0.4, label="North")
        axes.bar(np.arange(5) + 0.2, SECOND, 0.4, label="South")
        axes.set_xticks(range(5), NAMES)
        axes.legend()

    panels = lay_out(*detected(drawn(draw)))
    return panels, read_panel(panels[0], "bar")[0]


@pytest.mark.parametrize(
    ("field", "slips"),
    [
        ("series", {"North": "South", "South": "North"}),
        ("series", {"North": "Series 1", "South": "Series 2"}),
        ("label", {"Oak": "Birch", "Birch": None}),
    ],
)
def test_wrong_names_are_doubted_and_put_right(grouped, field, slips):
    panels, outcome = grouped
    said = ((row, getattr(row, field)) for row in outcome.chart.rows)
    rows = tuple(replace(row, **{field: slips.get(name, name)}) for row, name in said)
    wrong = replace(outcome, chart=replace(outcome.chart, rows=rows))
    ties = find_ties(panels, [wrong.chart])
    right, slipped = (max(unlikely_names([own.chart], ties).values()) for own in (outcome, wrong))
    assert right < 0.5 < slipped
    mended = with_linked_names(wrong, ties[0]).chart.rows
    assert {(row.series, row.label): round(row.value) for row in mended} == TWO
