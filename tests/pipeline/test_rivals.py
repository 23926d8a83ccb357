"""Rival readings: each way by itself, on a chart whose detection misled the usual reading."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from matplotlib.patches import Circle

from benchmarks.regress import as_record
from benchmarks.score import score_image
from tests.support.drawn import FIRST, NAMES, ONE, SECOND, TWO, YEARS, detected, drawn, near, table
from unchart_pipeline.classify import Classification
from unchart_pipeline.detect.record import Mark
from unchart_pipeline.extract import attempts, extract_one, lay_out
from unchart_pipeline.extract.bars.baseline import find_baseline
from unchart_pipeline.extract.bars.even_row import Foot
from unchart_pipeline.extract.layout.false_keys import with_fewer_keys
from unchart_pipeline.extract.layout.legends import Key
from unchart_pipeline.extract.lines.slopes import find_slopes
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
    assert rows_by("bars in slots", "bar", picture, blind) == near(truth)
    reading = extract_one(picture, blind)
    assert (table(reading), reading.status) == (near(truth), "needs_review")


@pytest.mark.parametrize("draw", [grouped, stacked])
def test_printed_values_alone_give_a_table(draw):
    assert rows_by("printed values", "bar", *detected(drawn(draw))) == TWO


def test_buttons_beside_a_chart_are_left_out_of_its_legend():
    picture, detection = detected(drawn(grouped))
    [panel] = lay_out(picture, detection)
    model = panel.keys[0]
    buttons = tuple(
        Key(
            replace(model.text, text=name, box=Box(20, y, 50, y + 9)),
            Mark(Box(5, y, 14, y + 9), (), 1),
        )
        for name, y in (("Save", -90), ("Print", -75))
    )
    assert with_fewer_keys(replace(panel, keys=buttons + panel.keys)).keys == panel.keys
    assert with_fewer_keys(panel).keys == ()


def test_a_baseline_is_found_among_bars_on_whole_pixels():
    [panel] = lay_out(*detected(drawn(plain)))
    marks = [Mark(Box(*map(round, bar.box)), (), 1) for bar in panel.found.bars]
    assert find_baseline(panel, marks, 1) == pytest.approx(panel.y.scale.position(0), abs=1.5)


def test_a_mesh_between_two_columns_is_no_slope_chart():
    def draw(axes):
        for start, end in product(range(9), repeat=2):
            axes.plot(["Then", "Now"], [start, end], "k", lw=1)

    assert find_slopes(lay_out(*detected(drawn(draw)))[0]) == []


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


@pytest.mark.parametrize("hatches", [("", "xx"), ("//", "..")])
def test_open_and_hatched_bars_are_followed_past_their_error_bars(hatches):
    def draw(axes):
        for shift, values, name, hatch in zip(
            (-0.2, 0.2), (FIRST, SECOND), ("North", "South"), hatches, strict=True
        ):
            style = {"color": "white", "edgecolor": "black", "hatch": hatch, "capsize": 4}
            axes.bar(np.arange(5) + shift, values, 0.4, yerr=7, label=name, **style)
        axes.set_xticks(range(5), NAMES)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    picture, detection = detected(drawn(draw))
    assert rows_by("bars in slots", "bar", picture, replace(detection, bars=())) == near(TWO)


def test_bins_under_a_curve_are_found_by_their_even_steps():
    counts = [4, 25, 56, 58, 69, 62, 49, 21, 27, 12, 6, 9]

    def draw(axes):
        axes.bar(np.arange(12) * 5 + 2.5, counts, 5, color="silver", edgecolor="black")
        xs = np.linspace(0, 60, 100)
        axes.plot(xs, 66 * np.exp(-(((xs - 23) / 15) ** 2)), color="blue")

    picture, detection = detected(drawn(draw))
    truth = {(None, f"{5 * i}-{5 * i + 5}"): count for i, count in enumerate(counts)}
    assert rows_by("bars in slots", "bar", picture, replace(detection, bars=())) == near(truth)


@pytest.mark.parametrize("seed", range(20))
def test_an_even_row_is_found_whatever_its_pitch_and_groups(seed):
    dice = np.random.default_rng(seed)
    count, pitch = int(dice.integers(1, 5)), dice.uniform(40, 90)
    width, xs = pitch * dice.uniform(0.5, 0.8) / count, np.arange(round(7 * pitch)) + 0.5
    lefts = (np.arange(1, 7)[:, None] * pitch + (np.arange(count) - count / 2) * width).ravel()
    sides = np.column_stack([lefts, lefts + width])
    edges = (np.abs(xs[:, None] - sides.ravel()) < 1).any(axis=1)
    filled = ((xs[:, None] > sides[:, 0]) & (xs[:, None] < sides[:, 1])).any(axis=1)
    foot = Foot(edges * 1.0, filled * 1.0)
    slots = foot.slots(foot.fitted(pitch * 1.004, 3 * pitch + 2, 0.15, count))
    assert np.abs(slots[:, None] - sides).max(axis=2).min(axis=0).max() < 2


def test_crossing_lines_of_one_colour_are_led_by_their_markers_though_some_were_missed():
    def draw(axes):
        axes.plot(NAMES, FIRST, "ks-", label="North", markersize=8)
        axes.plot(NAMES, SECOND, "ko-", label="South", markersize=8, markerfacecolor="white")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    picture, detection = detected(drawn(draw))
    in_order = sorted(detection.markers, key=lambda marker: marker.box.left)
    fewer = replace(detection, markers=(*in_order[:2], *in_order[2:-2:2], *in_order[-2:]))
    assert rows_by("lines by columns", "line", picture, fewer) == near(TWO)


def test_lines_that_are_not_to_scale_give_their_printed_values():
    def draw(axes):
        for name, values, lift in (("North", FIRST, 150), ("South", SECOND, 0)):
            heights = np.sqrt(values) * 6 + lift
            axes.plot(NAMES, heights, label=name, linewidth=3)
            for place, height, value in zip(NAMES, heights, values, strict=True):
                axes.text(place, height + 9, value, ha="center")
        axes.set(yticks=[], ylim=(0, 240))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    assert rows_by("printed points", "line", *detected(drawn(draw))) == TWO


def test_a_pie_that_is_not_to_scale_gives_its_printed_shares():
    shares = dict(zip(NAMES[:4], (40, 30, 18, 9), strict=True))
    labels = [f"{name} {share}%" for name, share in shares.items()]
    picture, detection = detected(drawn(lambda axes: axes.pie([30, 30, 20, 20], labels=labels)))
    assert rows_by("pie by labels", "pie", picture, detection) == {
        (None, name): share for name, share in shares.items()
    }


@pytest.mark.parametrize("kind", ["map", "table", "venn"])
def test_a_figure_whose_texts_belie_its_kind_goes_to_review(kind):
    def draw(axes):
        axes.add_patch(Circle((0.4, 0.5), 0.3, fill=False))
        axes.add_patch(Circle((0.6, 0.5), 0.3, fill=False))

    picture, detection = detected(drawn(draw))
    sure = replace(detection, classification=Classification(kind, {kind: 0.999}))
    assert extract_one(picture, sure).status == "needs_review"
