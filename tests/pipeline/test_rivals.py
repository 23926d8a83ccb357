"""Rival readings: each way by itself, on a chart whose detection misled the usual reading."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.regress import as_record
from benchmarks.score import score_image
from tests.support.drawn import FIRST, NAMES, ONE, SECOND, TWO, YEARS, detected, drawn, near, table
from unchart_pipeline.classify import Classification
from unchart_pipeline.detect.record import Mark
from unchart_pipeline.extract import attempts, extract_one, lay_out
from unchart_pipeline.extract.ways import WAYS
from unchart_pipeline.geometry import Box


def rows_by(way, kind, picture, detection):
    [panel] = lay_out(picture, detection)
    return {(r.series, r.label): r.value for r in WAYS[way](panel, kind)[0].chart.rows}


def called(detection, kind, **scores):
    return replace(detection, classification=Classification(kind, {kind: 0.7, **scores}))


def plain(axes):
    axes.bar(NAMES, FIRST)


def grouped(axes):
    for shift, values, name in ((-0.2, FIRST, "North"), (0.2, SECOND, "South")):
        axes.bar_label(axes.bar(np.arange(5) + shift, values, 0.4, label=name))
    axes.set_xticks(range(5), NAMES)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def stacked(axes):
    axes.bar_label(axes.barh(NAMES, FIRST, label="North"), label_type="center", color="white")
    axes.bar_label(axes.barh(NAMES, SECOND, left=FIRST, label="South"), label_type="center")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


@pytest.mark.parametrize(("draw", "truth"), [(plain, ONE), (grouped, TWO), (stacked, TWO)])
def test_bars_that_the_network_missed_are_found_by_their_ink_and_go_to_review(draw, truth):
    picture, detection = detected(drawn(draw, "ggplot"))
    blind = replace(detection, bars=(), boxes=())
    assert rows_by("bars from ink", "bar", picture, blind) == near(truth)
    reading = extract_one(picture, blind)
    assert (table(reading), reading.status) == (near(truth), "needs_review")


@pytest.mark.parametrize("draw", [grouped, stacked])
def test_printed_values_alone_give_a_table(draw):
    assert rows_by("printed values", "bar", *detected(drawn(draw))) == TWO


def test_loose_finds_are_left_out_of_the_sure_bars():
    picture, detection = detected(drawn(plain))
    first = min(bar.box for bar in detection.bars)
    loose = Mark(Box(first.left, first.top - 40, first.right, first.top), (), 0.8)
    misled = replace(detection, bars=(*detection.bars, loose))
    assert rows_by("sure bars", "bar", picture, misled) == near(ONE)


def test_jagged_lines_are_traced_by_their_colours():
    xs, walks = np.arange(150), np.random.default_rng(4).normal(size=(3, 150)).cumsum(axis=1)
    series = dict(zip(("North", "South", "East"), 50 + walks, strict=True))

    def draw(axes):
        for name, ys in series.items():
            axes.plot(xs, ys, label=name)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    picture, detection = detected(drawn(draw))
    reading = extract_one(picture, replace(detection, strands=()))
    rows = [{"series": n, "x": x, "value": y} for n, ys in series.items() for x, y in enumerate(ys)]
    truth = {"kind": "line", "charts": [{"kind": "line", "rows": rows}]}
    assert score_image(truth, as_record(reading), strict=False)["f1"] > 0.97


def test_words_in_the_colours_of_the_bars_name_their_series():
    def draw(axes):
        for x, values, name, colour in (
            (0, FIRST, "North", "crimson"),
            (1, SECOND, "South", "teal"),
        ):
            axes.bar(np.arange(5) + 0.4 * x - 0.2, values, 0.4, color=colour)
            axes.text(1.5 + x, 78, name, color=colour, weight="bold", size=12)
        axes.set_xticks(range(5), NAMES)

    assert table(extract_one(*detected(drawn(draw)))) == near(TWO)


@pytest.mark.parametrize("mistake", ["bar", "other", "table"])
def test_a_line_that_the_classifier_mistook_is_read_as_a_line(mistake):
    def draw(axes):
        axes.plot(YEARS, FIRST, "o-")
        axes.set_xticks(YEARS)

    picture, detection = detected(drawn(draw))
    reading = extract_one(picture, called(detection, mistake, line=0.5))
    assert (reading.kind, reading.status) == ("line", "needs_review")
    assert [row.value for row in reading.charts[0].rows] == pytest.approx(FIRST, abs=1)


def test_a_kind_that_a_person_chose_has_no_rival():
    picture, detection = detected(drawn(plain))
    fixed = replace(called(detection, "line", bar=0.6), kind_fixed=True)
    assert {attempt.reading.kind for attempt in attempts(picture, fixed)} == {"line"}
