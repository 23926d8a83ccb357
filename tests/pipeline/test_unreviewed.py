"""Charts that must come out right or go to review, and right ones that need not wait for it."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.drawn import FIRST, NAMES, ONE, SHARES, detected, drawn, near, read, table
from unchart_pipeline.detect.record import Text
from unchart_pipeline.detect.spelling import like_its_fellows
from unchart_pipeline.extract import extract_one
from unchart_pipeline.extract.lines.translucent import blended_from
from unchart_pipeline.extract.outcome import illegible
from unchart_pipeline.geometry import Box

DECADE = np.arange(2010, 2020)
RISING = np.array([3, 5, 4, 7, 8, 7, 10, 12, 11, 14.0])


def with_text(look, old, **changes):
    assert old in [text.text for text in look.texts]
    texts = (replace(text, **changes) if text.text == old else text for text in look.texts)
    return replace(look, texts=tuple(texts))


@pytest.mark.parametrize("way", ["bar", "barh"])
def test_a_bare_place_has_no_row_and_is_no_lost_bar(way):
    result = read(drawn(lambda axes: getattr(axes, way)(NAMES, [42, 67, 0, 55, 81])))
    assert table(result) == near({key: v for key, v in ONE.items() if key[1] != "Maple"})
    assert not any("No mark" in reason for reason in result.reasons)


def test_a_place_with_ink_that_gave_no_bar_goes_to_review():
    def draw(axes):
        axes.bar(NAMES, [42, 67, 0, 55, 81])
        axes.fill([1.6, 2, 2.4], [0, 3, 0], color="C3")

    result = read(drawn(draw))
    assert result.status == "needs_review"


@pytest.mark.parametrize("fill", ["grey", "white"])
def test_a_heavy_outline_ends_a_bar_at_its_middle(fill):
    image = drawn(lambda a: a.bar(NAMES, FIRST, color=fill, edgecolor="k", linewidth=4.5))
    assert table(read(image)) == pytest.approx(ONE, abs=0.3)


def test_a_printed_value_as_coarse_as_its_chart_agrees_with_a_bar_that_is_just_so():
    values = [1, 1, 1.1, 1.2, 1.4]
    result = read(drawn(lambda axes: axes.bar_label(axes.bar(NAMES, values))))
    assert [(row.value, row.measured) for row in result.charts[0].rows] == [
        (value, None) for value in values
    ]


def test_lines_that_start_at_one_point_both_have_it():
    def draw(axes):
        xs = np.arange(0, 100, 10)
        axes.plot(xs, 6 + 0.8 * xs, "o-", color="C0", label="North")
        axes.plot(xs, 6 + 0.55 * xs, "o-", color="C1", label="South")
        axes.legend()

    rows = read(drawn(draw)).charts[0].rows
    firsts = {row.series: row.value for row in rows if row.x == 0}
    assert firsts == pytest.approx({"North": 6, "South": 6}, abs=0.6)


def test_stacked_areas_have_no_rows_between_their_years():
    def draw(axes):
        axes.stackplot(DECADE, RISING, RISING[::-1] / 2, DECADE % 3 + 1, labels=NAMES[:3])
        axes.legend(loc="upper left")

    assert [row.x for row in read(drawn(draw)).charts[0].rows] == [*DECADE] * 3


def test_fills_that_are_all_paler_than_their_keys_are_no_blends():
    keys, paper = np.array([[105, 115, 50], [190, 200, 130.0]]), np.full(3, 255.0)
    assert blended_from(paper + 0.75 * (keys - paper), keys, paper) is None
    over = keys[0] + 0.5 * (keys[1] - paper)
    assert blended_from(np.vstack([keys, over]), keys, paper) == [(0,), (1,), (0, 1)]


@pytest.mark.parametrize("garbled", ["107", "1a7", "lo7"])
def test_a_garbled_power_at_the_end_of_an_axis_goes_to_review(garbled):
    picture, look = detected(drawn(lambda axes: axes.bar(NAMES, np.multiply(FIRST, 1e6))))
    result = extract_one(picture, with_text(look, "1e7", text=garbled))
    assert result.status == "needs_review"
    assert f'"{garbled}" may multiply' in result.reasons[0]


def test_a_remark_in_line_with_the_title_is_no_part_of_it():
    def draw(axes):
        axes.bar(NAMES, FIRST)
        axes.text(0.98, 1.03, "n = 204 people", ha="right", transform=axes.transAxes)

    assert read(drawn(draw)).title == "Trees planted"


def test_a_loose_word_does_not_hold_up_a_pie_whose_shares_are_complete():
    shares = [15, 25, 10, 20, 30]
    picture, look = detected(drawn(lambda axes: axes.pie(shares, labels=NAMES, autopct="%d%%")))
    loose = Text("Skipped", "slice_label", Box(8, 400, 70, 412), 12, confidence=1)
    result = extract_one(picture, replace(look, texts=(*look.texts, loose)))
    assert table(result) == dict(zip(SHARES, shares, strict=True))
    assert not any("Skipped" in reason for reason in result.reasons)


@pytest.mark.parametrize(("other", "doubted"), [("Kraków", True), ("Warsaw", False)])
def test_a_name_must_be_clearer_among_names_with_accents(other, doubted):
    texts = [
        Text(word, "x_tick", Box(0, 0, 9, 9), 9, confidence=sure)
        for word, sure in (("Lodz", 0.7), (other, 1))
    ]
    assert [doubt.names for doubt in illegible(texts)] == [("Lodz",)] * doubted


def test_a_one_among_sentences_that_start_with_i_is_an_i():
    assert like_its_fellows("1 am glad", ["I am sad", "I do not know"]) == "I am glad"
    assert like_its_fellows("1 week", ["2 weeks", "I do not know"]) == "1 week"


def test_a_table_under_review_names_its_faintest_name_and_shows_where():
    def draw(axes):
        axes.bar_label(axes.bar(NAMES, FIRST), [*FIRST[:-1], 60])

    picture, look = detected(drawn(draw))
    result = extract_one(picture, with_text(look, "Maple", confidence=0.85))
    assert result.reasons[-1].startswith('Of the names, "Maple"')
    [maple] = (text for text in look.texts if text.text == "Maple")
    assert result.spots[-1].contains(maple.box.centre)


def test_many_lines_that_only_their_dashes_name_go_to_review():
    def draw(axes):
        for step, (name, dashes) in enumerate(zip(NAMES, ("-", "--", "-.", ":"), strict=False)):
            axes.plot(DECADE, 4 * step + np.linspace(1, 3, 10), dashes, color="k", label=name)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    result = read(drawn(draw))
    assert result.status == "needs_review"
    assert any("Only their dashes" in reason for reason in result.reasons)


def jagged(count):
    return 24 + np.random.default_rng(3).normal(0, 2.5, count)


def test_a_jagged_line_keeps_its_steep_ends():
    values = np.r_[31, 19, jagged(146), 19, 30]
    rows = read(drawn(lambda axes: axes.plot(values, color="k", linewidth=0.8))).charts[0].rows
    assert (rows[0].value, rows[-1].value) == pytest.approx((31, 30), abs=1.2)


def test_a_thin_line_behind_a_jagged_one_is_in_the_table_or_goes_to_review():
    def draw(axes):
        axes.plot(jagged(100), color="k", linewidth=0.8)
        axes.plot(24 + 0.4 * np.sin(np.arange(100) / 9), color="r", linewidth=0.6)

    result = read(drawn(draw))
    series = {row.series for row in result.charts[0].rows}
    assert len(series) == 2 or any("another colour" in reason for reason in result.reasons)


@pytest.mark.parametrize("both", [True, False])
def test_hatching_makes_up_no_end_of_an_error_bar(both):
    def draw(axes):
        axes.bar(NAMES, FIRST, color="white", edgecolor="k", hatch="xxxx")
        for x, value in enumerate(FIRST):
            axes.plot([x, x], [value - 9 * both, value + 9], color="k")
            axes.hlines([value + 9, value - 9][: 1 + both], x - 0.1, x + 0.1, color="k")

    rows = read(drawn(draw)).charts[0].rows
    assert [row.high for row in rows] == pytest.approx(np.add(FIRST, 9), abs=0.7)
    lengths = [row.value - row.low for row in rows if row.low is not None]
    assert lengths == pytest.approx([9] * len(lengths), abs=0.7)
    assert len(lengths) >= 4 if both else not lengths
