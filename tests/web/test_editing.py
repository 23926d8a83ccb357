"""Fixes to a detection record, and the changes by hand that outlast them."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.readings import reading
from unchart_pipeline.amend import amended_row, with_rows, with_title
from unchart_pipeline.classify import Classification
from unchart_pipeline.detect.record import Detection
from unchart_pipeline.editing.carry import LOST, carried_over
from unchart_pipeline.editing.fixes import AddText, AxisPoint, ChangeText, FixError, SetAxis
from unchart_pipeline.editing.record import fixed, layout_of
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart, Row

BAR = Classification("bar", {"bar": 1})


@pytest.mark.parametrize(("shape", "skew"), [((300, 400), 0), ((300, 400), 3), ((2400, 3000), -2)])
def test_a_point_stays_where_it_was_put_on_a_skewed_or_reduced_scan(shape, skew):
    picture = np.zeros((*shape, 3), np.uint8)
    points = [AxisPoint(40, 250, 0), AxisPoint(40, 50, 100)]
    detection = Detection(BAR, skew)
    for _ in range(2):  # the second pair replaces the first
        detection = fixed(picture, detection, SetAxis(1, *points))
    assert layout_of(picture, detection).points == points


def test_a_persons_text_stands_and_must_lie_in_the_image():
    picture = np.zeros((100, 100, 3), np.uint8)
    added = fixed(picture, Detection(BAR), AddText("Homes", "other", Box(2, 10, 12, 60)))
    [text] = fixed(picture, added, ChangeText(0, role="axis_title")).texts
    assert (text.text, text.role, text.angle, text.edited) == ("Homes", "axis_title", 90, True)
    for fix in (AddText("5", "y_tick", Box(90, 90, 120, 99)), ChangeText(1, "5")):
        with pytest.raises(FixError):
            fixed(picture, added, fix)


def bars(scale, labels="ABCD", shift=0):
    rows = (
        Row(label=label, value=scale * (n + 1), box=Box(20 * n + shift, 0, 20 * n + 15 + shift, 50))
        for n, label in enumerate("ABCD")
        if label in labels
    )
    return reading(Chart(kind="bar", rows=tuple(rows)))


def table(read):
    return [(row.label, row.value) for row in read.charts[0].rows]


def test_changes_by_hand_outlast_each_new_measuring():
    a, b, _, d = bars(1).charts[0].rows
    added = Row(label="E", value=9, basis="corrected")
    rows = [replace(a, label="Ant"), amended_row(b, {"value": 7}), d, added]
    edited = with_title(with_rows(bars(1), [rows]), 0, "title", "Mine")
    once = carried_over(bars(1), edited, bars(10, shift=1))
    assert (table(once), once.title) == ([("Ant", 10), ("B", 7), ("D", 40), ("E", 9)], "Mine")
    without_b = carried_over(bars(10, shift=1), once, bars(100, "ACD"))
    assert table(without_b) == [("Ant", 100), ("D", 400), ("B", 7), ("E", 9)]
    with_b_again = carried_over(bars(100, "ACD"), without_b, bars(2))
    assert table(with_b_again) == [("Ant", 2), ("B", 7), ("D", 8), ("E", 9)]
    assert with_b_again.status == "read"


def test_a_renamed_row_whose_mark_is_lost_needs_review_until_it_is_found_again():
    a, b = bars(1, "AB").charts[0].rows
    edited = with_rows(bars(1, "AB"), [[a, replace(b, label="Bee")]])
    lost = carried_over(bars(1, "AB"), edited, bars(10, "A"))
    assert (table(lost), lost.reasons, lost.spots) == ([("A", 10), ("Bee", 2)], (LOST,), (b.box,))
    found = carried_over(bars(10, "A"), lost, bars(10, "AB"))
    assert (table(found), found.status) == ([("A", 10), ("Bee", 20)], "read")
