"""Edits of a table and fixes to its detection record: their checks, carrying over and undoing."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.readings import CHARTS, labelled, reading
from unchart_pipeline.classify import Classification
from unchart_pipeline.detect.record import Detection
from unchart_pipeline.editing.carry import LOST, carried_over
from unchart_pipeline.editing.changes import what_changed
from unchart_pipeline.editing.checks import vetted
from unchart_pipeline.editing.fixes import AddText, AxisPoint, ChangeText, FixError, SetAxis
from unchart_pipeline.editing.record import fixed, layout_of
from unchart_pipeline.editing.revert import reverted
from unchart_pipeline.editing.table import amended_row, table_of, with_table, woven
from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart, Row
from unchart_pipeline.tables import completed

BAR = Classification("bar", {"bar": 1})


@pytest.mark.parametrize(("shape", "skew"), [((300, 400), 0), ((300, 400), 3), ((2400, 3000), -2)])
def test_a_point_stays_where_it_was_put_on_a_skewed_or_reduced_scan(shape, skew):
    picture = np.zeros((*shape, 3), np.uint8)
    points = [AxisPoint(40, 250, 0), AxisPoint(40, 50, 100)]
    detection = Detection(Classification("other", {"other": 1}), skew)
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


def edited(read, change):
    """`change` gets the first panel, and the ids of its rows by their labels."""
    panels = table_of(read)
    panel = next(iter(panels.values()))
    change(panel, {row.label: name for name, row in panel.rows.items()})
    return vetted(read, with_table(read, panels))


def typed(read, label, /, **fields):
    def change(panel, ids):
        panel.rows[ids[label]] = amended_row(panel.rows[ids[label]], fields)

    return edited(read, change)


def without(read, label):
    return edited(read, lambda panel, ids: panel.rows.pop(ids[label]))


def carried(before, mine, after):
    return carried_over(before, mine, after, lambda panel, names: names)


def test_changes_by_hand_outlast_each_new_measuring():
    def more(panel, ids):
        panel.rows["e"] = panel.new_row({"label": "E", "value": 9})
        panel.arrange([ids["D"], "e", ids["Ant"], ids["B"]])
        panel.change({"title": "Mine", "stacked": True})

    mine = edited(without(typed(typed(bars(1), "A", label="Ant"), "B", value=7), "C"), more)
    once = carried(bars(1), mine, bars(10, shift=1))
    assert table(once) == [("D", 40), ("E", 9), ("Ant", 10), ("B", 7)]
    assert (once.title, once.charts[0].stacked, once.ids) == ("Mine", True, mine.ids)
    without_b = carried(bars(10, shift=1), once, bars(100, "ACD"))
    assert table(without_b) == [("D", 400), ("E", 9), ("Ant", 100), ("B", 7)]
    with_b_again = carried(bars(100, "ACD"), without_b, bars(2))
    assert table(with_b_again) == [("D", 8), ("E", 9), ("Ant", 2), ("B", 7)]


def test_a_renamed_row_whose_mark_is_lost_needs_review_until_it_is_found_again():
    mine = typed(bars(1, "AB"), "B", label="Bee")
    lost = carried(bars(1, "AB"), mine, bars(10, "A"))
    assert (table(lost), lost.reasons) == ([("A", 10), ("Bee", 2)], (LOST,))
    found = carried(bars(10, "A"), lost, bars(10, "AB"))
    assert (table(found), found.reasons) == ([("A", 10), ("Bee", 20)], ())


def test_a_deleted_panel_stays_deleted_and_the_next_keeps_its_own_rows():
    def two(scale):
        return reading(*bars(scale, "AB").charts, *bars(scale, "CD").charts)

    mine = with_table(two(1), dict(list(table_of(two(1)).items())[1:]))
    again = carried(two(1), mine, two(10))
    assert (len(again.charts), table(again)) == (1, [("C", 30), ("D", 40)])


PIE = reading(labelled({"A": 50, "B": 30, "C": 20}, "pie"))
SHARES = edited(
    PIE, lambda p, _: p.rows.update({n: replace(r, unit="%") for n, r in p.rows.items()})
)


@pytest.mark.parametrize(
    ("after", "reason"),
    [
        (typed(bars(10), "A", label="Ant"), None),
        (typed(bars(10), "A", value=11), None),
        (typed(bars(10), "A", value=100), "A is 100, not 10"),
        (typed(bars(10), "A", label="B"), "more than one value is called B"),
        (vetted(bars(1), bars(10)), "far from what the picture showed"),
        (typed(SHARES, "A", value=500), "add up to 550%"),
        (without(SHARES, "C"), "add up to 80%"),
        (typed(reading(CHARTS["boxes"]), "Spring", q1=50), "out of order"),
        (vetted(replace(bars(1), status="needs_review"), bars(1)), "takes an approval"),
        (vetted(replace(bars(1, ""), status="no_table"), bars(1)), "takes an approval"),
        (typed(typed(SHARES, "A", value=52), "A", value=50), "takes an approval"),
    ],
)
def test_an_edit_can_send_a_chart_to_review_and_never_takes_it_out(after, reason):
    assert after.status == ("needs_review" if reason else "read")
    assert not reason or reason in " ".join(after.reasons)


def test_an_edit_is_taken_back_from_under_another_unless_both_touch_one_cell():
    start = replace(bars(1), status="needs_review")
    deleted = without(start, "B")
    now = typed(deleted, "C", value=36)
    assert table(reverted(start, deleted, now)) == [("A", 1), ("B", 2), ("C", 36), ("D", 4)]
    renamed = typed(now, "C", label="Cat")
    assert table(reverted(deleted, now, renamed)) == [("A", 1), ("Cat", 3), ("D", 4)]
    for later in (typed(now, "C", value=37), without(now, "C")):
        with pytest.raises(FixError, match="same thing"):
            reverted(deleted, now, later)
    assert (what_changed(start, deleted), what_changed(deleted, now)) == (
        "deleted B",
        "changed C from 3 to 36",
    )


def test_an_edited_label_gives_its_row_another_date():
    years = completed(reading(labelled({"2018": 1, "2019": 2, "2020": 3})))
    assert typed(years, "2020", label="2021").charts[0].rows[2].date == "2021-01-01"


@given(st.permutations("abcdef"), st.permutations("defghi"), st.integers(0, 6))
def test_weaving_keeps_the_main_order_and_loses_nothing(main, other, cut):
    result = woven(main[:cut], other)
    assert sorted(result) == sorted({*main[:cut], *other})
    assert [name for name in result if name in main[:cut]] == main[:cut]
