"""Forms that official reports and surveys use, drawn with Matplotlib."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.drawn import FIRST, NAMES, detected, drawn, near, read, table
from unchart_pipeline.detect.record import Mark, Text
from unchart_pipeline.extract.layout.legends import find_keys
from unchart_pipeline.geometry import Box

PARTS = {"Schools": 2625, "Roads": 544, "Health": 915, "Housing": 734, "Police": 1142}
SHADES = ["#08306b", "#2171b5", "#6baed6", "#525252", "#969696"]
ANSWERS = ["Never", "Seldom", "Sometimes", "Often", "Always"]
SHARES = {"Nurses": [11, 9, 26, 22, 32], "Doctors": [9, 21, 40, 15, 15]}
LIKERT = {(a, who): v for who, row in SHARES.items() for a, v in zip(ANSWERS, row, strict=True)}
TINTS = ["#cfa44e", "#e7d1a3", "#dddddd", "#9dd0cb", "#47a69b"]


@pytest.mark.parametrize("inside", [False, True])
def test_a_lone_stack_has_a_series_for_each_part(inside):
    def draw(axes):
        foot = 0
        for (name, value), shade in zip(PARTS.items(), SHADES, strict=True):
            axes.bar(0, value, bottom=foot, color=shade)
            words = f"{name}\n{value}" if inside else value
            axes.text(0, foot + value / 2, words, ha="center", va="center", color="white")
            if not inside:
                axes.text(-0.9, foot + value / 2, name, va="center")
            foot += value
        axes.text(0, -330, "Spending in 2020", ha="center", style="italic")
        axes.set_xlim(-1, 1)
        axes.axis("off")

    truth = {(name, "Spending in 2020"): value for name, value in PARTS.items()}
    assert table(read(drawn(draw, size=(3.6, 6)))) == truth


def likert(axes, centred):
    for y, row in enumerate(SHARES.values()):
        starts = np.cumsum([0, *row[:-1]]) - centred * (sum(row[:2]) + row[2] / 2)
        bars = axes.barh(y, row, left=starts, color=TINTS)
    axes.set_yticks(range(2), SHARES)
    axes.legend(bars, ANSWERS, ncols=5, loc="upper center", bbox_to_anchor=(0.5, -0.15))


def test_two_rows_of_answers_are_centred_on_zero():
    def draw(axes):
        likert(axes, centred=True)
        axes.set_xlim(-100, 100)
        axes.set_xticks(range(-100, 101, 50), [100, 50, 0, 50, 100])

    assert table(read(drawn(draw, size=(7, 3)))) == near(LIKERT)


def test_the_sum_of_some_parts_is_no_part_s_value():
    def draw(axes):
        likert(axes, centred=False)
        axes.set_xlim(-12, 112)
        for y, row in enumerate(SHARES.values()):
            axes.text(-1, y, f"{sum(row[:2])}%", ha="right", va="center")
            axes.text(101, y, f"{sum(row[3:])}%", va="center")

    assert table(read(drawn(draw, size=(7, 3)))) == near(LIKERT)


def test_values_may_follow_their_error_bars_closely():
    values = [93.3, 88.1, 84.2, 79.5, 75.3]

    def draw(axes):
        axes.barh(NAMES, values, color="#b197c6", xerr=0.9, capsize=4, error_kw={"lw": 0.8})
        for y, value in enumerate(values):
            axes.text(value + 1.1, y, value, va="center")
        axes.set_xticks([])
        axes.set_frame_on(False)

    truth = {(None, name): value for name, value in zip(NAMES, values, strict=True)}
    assert table(read(drawn(draw, dpi=150))) == truth


def test_a_daily_line_has_no_day_twice():
    def draw(axes):
        axes.plot(np.random.default_rng(3).normal(0, 1, 43).cumsum(), lw=3)
        axes.set_xticks([0, 21, 42], ["16 Feb", "9 Mar", "30 Mar"])

    labels = [row.label for row in read(drawn(draw)).charts[0].rows]
    assert len(set(labels)) == len(labels) > 20


def test_a_bar_that_ends_just_under_a_grid_line_is_not_run_on_to_it():
    values = [176, 136, 156, 97, 116]

    def draw(axes):
        axes.bar(NAMES, values, 0.35, color="k", zorder=2)
        axes.set_yticks(range(0, 201, 20))
        axes.grid(axis="y", color="0.7")

    truth = {(None, name): value for name, value in zip(NAMES, values, strict=True)}
    assert table(read(drawn(draw, size=(6, 2.6)))) == near(truth)


@pytest.mark.parametrize("share", [72, 85])
def test_a_gauge_gives_its_printed_share_and_says_if_it_is_drawn_otherwise(share):
    def draw(axes):
        ring = {"wedgeprops": {"width": 0.3}, "startangle": 90, "counterclock": False}
        axes.pie([share, 100 - share], colors=["#2bc4e2", "#c9eef6"], **ring)
        axes.text(0, 0.1, "72%", ha="center", size=20)
        axes.text(0, -0.2, "France", ha="center", size=14)

    row = read(drawn(draw)).charts[0].rows[0]
    assert (row.label, row.value, row.measured) == ("France", 72, None if share == 72 else 85)


def test_a_faint_key_after_a_credit_makes_no_legend():
    picture, found = detected(drawn(lambda axes: axes.bar(NAMES, FIRST)))
    texts = [Text("Show source", "other", Box(500, y, 580, y + 9), 9) for y in (405, 425)]
    icons = [Mark(Box(584, y, 591, y + 7), (), 0.6) for y in (405, 425)]
    assert not find_keys(picture, replace(found, texts=(*found.texts, *texts), swatches=icons))
