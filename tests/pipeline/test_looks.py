"""The second look at a figure: how it is compared with the first, and what follows from that."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.drawn import FIRST, NAMES, ONE, detected, drawn, near, table
from unchart_pipeline import stages
from unchart_pipeline.detect import with_second_looks
from unchart_pipeline.extract import extract_with_look
from unchart_pipeline.extract.agreement import agreement
from unchart_pipeline.options import Options
from unchart_pipeline.read import read
from unchart_pipeline.result import Chart, Reading, Row


def reading_of(kind, rows):
    return Reading(kind=kind, status="read", charts=(Chart(kind=kind, rows=tuple(rows)),))


def bars(labels=NAMES, values=FIRST):
    return reading_of("bar", (Row(label=n, value=v) for n, v in zip(labels, values, strict=True)))


def points(kind, xs, ys):
    return reading_of(kind, (Row(x=x, value=y) for x, y in zip(xs, ys, strict=True)))


def differences(one, other):
    return [doubt.names for doubt in agreement(one, other)[1]]


@given(
    st.lists(st.integers(-999, 999), min_size=1, max_size=9), st.sampled_from(["line", "scatter"])
)
def test_a_table_agrees_with_itself(values, kind):
    for table_ in (points(kind, range(len(values)), values), bars(["Oak"] * len(values), values)):
        assert differences(table_, table_) == []


@pytest.mark.parametrize(
    ("other", "names"),
    [
        (bars(values=[v + 0.3 for v in FIRST]), []),
        (bars([name.upper() for name in NAMES]), []),
        (bars(values=[42, 67, 29, 55, 81]), [("Maple",)]),
        (bars(NAMES[:4], FIRST[:4]), [("Cedar",)]),
        (bars(["0ak", *NAMES[1:]]), [("Oak", "0ak")]),
        (Reading(kind="bar", status="no_table"), [tuple(NAMES)]),
    ],
)
def test_the_rows_that_differ_are_named(other, names):
    assert differences(bars(), other) == names


def test_bins_agree_within_the_measuring_of_their_edges():
    assert not differences(bars(["0-5", "5-10"], [3, 4]), bars(["0-4.9", "4.9-10"], [3, 4]))
    assert differences(bars(["0-5", "5-10"], [3, 4]), bars(["1-6", "6-11"], [3, 4]))


def test_a_line_may_be_sampled_at_other_places_but_points_may_not():
    few, many = np.array([0.0, 10]), np.linspace(0, 10, 6)
    assert not differences(points("line", few, 2 * few), points("line", many, 2 * many))
    assert differences(points("line", few, 2 * few), points("line", many[:4], 2 * many[:4]))
    assert differences(points("scatter", few, 2 * few), points("scatter", many, 2 * many))


@pytest.fixture(scope="module")
def looks():
    picture, first = detected(drawn(lambda axes: axes.bar(NAMES, FIRST)))
    return picture, with_second_looks([picture], [first], Options(), [()])[0]


def test_a_slip_of_one_look_alone_sends_the_figure_to_review(looks):
    picture, both = looks
    assert extract_with_look(picture, both)[0].status == "read"
    texts = tuple(replace(t, text="Ash") if t.text == "Oak" else t for t in both.texts)
    reading, _ = extract_with_look(picture, replace(both, texts=texts))
    assert reading.status == "needs_review"
    assert '"Ash"' in reading.reasons[0] and '"Oak"' in reading.reasons[0]


def test_the_second_look_saves_a_chart_and_is_then_the_one_that_an_editor_fixes(looks):
    picture, both = looks
    unscaled = tuple(text for text in both.texts if text.role != "y_tick")
    reading, look = extract_with_look(picture, replace(both, texts=unscaled))
    assert (table(reading), reading.status) == (near(ONE), "needs_review")
    assert look == both.second


def test_only_the_chosen_look_is_stored(looks):
    stored = read(looks[0], Options()).detection
    assert stored.second is None
    assert table(stages.extract([looks[0]], [stored])[0][0]) == near(ONE)
