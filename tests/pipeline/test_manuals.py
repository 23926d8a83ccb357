"""Forms that software manuals and books on statistics use, drawn with Matplotlib."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.support.drawn import FIRST, NAMES, ONE, detected, drawn, near, read, table
from unchart_pipeline.detect.maps import segment
from unchart_pipeline.detect.record import Mark, Text
from unchart_pipeline.detect.spelling import respelled
from unchart_pipeline.detect.text_lines import TextLine, find_lines
from unchart_pipeline.extract import extract_one
from unchart_pipeline.extract.layout.legends import find_keys
from unchart_pipeline.extract.layout.spacing import apart_at
from unchart_pipeline.extract.layout.wrapping import joined, without_title
from unchart_pipeline.extract.pies.discs import find_pies
from unchart_pipeline.geometry import Box
from unchart_pipeline.layers import ROLES
from unchart_pipeline.load import as_png, load_picture

COUNTS = [3, 9, 22, 41, 30, 36, 17, 8, 12, 4]


def text(words, role, *box, angle=0):
    return Text(words, role, Box(*box), 10, angle)


@pytest.mark.parametrize(
    ("words", "middles", "parts"),
    [
        ("SevenEight Nine", [18, 52, 86], ["Seven", "Eight", "Nine"]),
        ("New York Los Angeles", [21, 73], ["New York", "Los Angeles"]),
        ("Maple", [14, 86], ["Maple"]),
        ("ABCDEFGH", np.arange(6.25, 100, 12.5), list("ABCDEFGH")),
    ],
)
def test_labels_that_touch_are_parted_under_their_bars(words, middles, parts):
    label = text(words, "x_tick", 0, 0, 100, 10)
    assert [part.text for part in apart_at([label], middles)] == parts


def test_a_title_close_under_the_middle_label_is_no_part_of_it():
    row = [text(name, "x_tick", x, 210, x + 40, 220) for name, x in (("Oak", 30), ("Elm", 330))]
    both = joined(
        text("Ash", "x_tick", 180, 210, 220, 220), text("k", "x_tick", 196, 226, 204, 236)
    )
    beside = text("v", "axis_title", -30, 95, -22, 105)
    parts = without_title(both, [*row, both, beside], [Box(0, 0, 400, 200)])
    assert [(part.text, part.role) for part in parts] == [("Ash", "x_tick"), ("k", "axis_title")]


def test_a_short_upright_title_is_no_label():
    def draw(axes):
        axes.barh(NAMES, FIRST)
        axes.set_ylabel("lab")

    picture, found = detected(drawn(draw))
    texts = tuple(replace(t, role="y_tick") if t.text == "lab" else t for t in found.texts)
    reading = extract_one(picture, replace(found, texts=texts))
    assert table(reading) == near(ONE)


def test_a_shaded_key_has_one_entry_though_its_words_were_found_apart():
    picture, found = detected(drawn(lambda axes: axes.bar(NAMES, FIRST)))
    picture = np.full_like(picture, 255)
    picture[20:30, 20:30] = np.linspace((0, 0, 255), (0, 0, 60), 10)[:, None]
    words = text("Row", "legend_entry", 35, 20, 60, 30), text("1", "legend_entry", 65, 20, 70, 30)
    found = replace(found, texts=(joined(*words),), swatches=(Mark(Box(20, 20, 30, 30), (), 1),))
    assert [key.text.text for key in find_keys(picture, found)] == ["Row 1"]


def test_a_digit_that_seems_turned_lies_like_its_neighbours():
    picture = load_picture(drawn(lambda axes: axes.bar(list("46823"), FIRST)))
    [(_, maps)] = segment([picture], [1])

    def ticks():
        return [line for line in find_lines(maps) if ROLES[line.roles.argmax()] == "x_tick"]

    column, row = (ticks()[1].centre // 4).astype(int)
    maps.roles[row - 3 : row + 4, column - 3 : column + 4, -2:] = 0, -1
    assert [line.angle for line in ticks()] == [0] * 5


def test_pairs_with_a_narrow_gap_between_them_are_groups():
    def draw(axes):
        axes.bar([-0.225, 0.225, 0.775, 1.225], [2, 3, 4, 5], 0.45, fc="grey", ec="black")
        axes.set_xticks([0, 1], ["Before", "After"])

    rows = read(drawn(draw)).charts[0].rows
    assert [row.label for row in rows] == ["Before", "After"] * 2
    assert [row.value for row in rows] == pytest.approx([2, 4, 3, 5], abs=0.05)


def test_a_lone_bar_fills_its_group_under_a_number():
    def draw(axes):
        axes.bar([-0.225, 0.775, 2], [2, 3, 14], [0.45, 0.45, 0.9], label="Manual")
        axes.bar([0.225, 1.225], [10, 4], 0.45, label="Automatic")
        axes.set_xticks(range(3), [4, 6, 8])
        axes.legend(loc="upper left")

    truth = {("Manual", "4"): 2, ("Manual", "6"): 3, ("Manual", "8"): 14}
    assert table(read(drawn(draw))) == near(truth | {("Automatic", "4"): 10, ("Automatic", "6"): 4})


def test_a_seamless_histogram_may_lie_on_its_side():
    def draw(axes):
        axes.stairs(COUNTS, range(0, 55, 5), fill=True, orientation="horizontal", color="#595959")

    truth = {(None, f"{5 * i}-{5 * i + 5}"): count for i, count in enumerate(COUNTS)}
    assert table(read(drawn(draw))) == near(truth)


def test_seamless_weeks_run_on_into_the_next_year():
    weeks = [f"2014-W{week}" for week in range(48, 53)] + [f"2015-W0{n}" for n in range(1, 6)]

    def draw(axes):
        axes.bar(range(10), COUNTS, 1, color="#595959")
        axes.set_xticks(range(0, 10, 3), weeks[::3])

    truth = {(None, week): count for week, count in zip(weeks, COUNTS, strict=True)}
    assert table(read(drawn(draw))) == near(truth)


def test_boxes_without_caps_may_differ_in_width():
    places, widths, medians = [0, 0.8, 1.2, 2], [0.75, 0.36, 0.36, 0.75], [34, 24, 29, 31]

    def draw(axes):
        stats = [
            {"med": m, "q1": m - 3, "q3": m + 2, "whislo": m - 6, "whishi": m + 7} for m in medians
        ]
        style = {"showcaps": False, "showfliers": False, "medianprops": {"color": "black"}}
        boxes = axes.bxp(stats, places, widths=widths, patch_artist=True, **style)["boxes"]
        for box, colour in zip(boxes, ["#f8766d"] * 2 + ["#00bfc4"] * 2, strict=True):
            box.set_facecolor(colour)
        axes.set_xticks(range(3), NAMES[:3])
        axes.legend(boxes[::2], ["Dry", "Wet"], loc="center left", bbox_to_anchor=(1, 0.5))

    reading = read(drawn(draw))
    cells = [("Dry", "Oak"), ("Dry", "Birch"), ("Wet", "Birch"), ("Wet", "Maple")]
    assert table(reading) == near(dict(zip(cells, medians, strict=True)))
    assert not any("whisker" in reason for reason in reading.reasons)


def test_crosses_are_counted_in_their_piles():
    piles = {1: 2, 2: 1, 3: 4, 4: 2, 7: 1}

    def draw(axes):
        for x, count in piles.items():
            for level in range(count):
                axes.text(x, level + 0.4, "X", ha="center", size=13)
        axes.set(xlim=(0, 10), ylim=(0, 4.5), xticks=range(11), yticks=[])
        axes.spines[["left", "right", "top"]].set_visible(False)

    truth = {(None, str(x)): count for x, count in piles.items()}
    assert table(read(drawn(draw, size=(7, 1.8)))) == truth


def test_an_area_ends_at_the_top_of_its_side():
    def draw(axes):
        axes.fill([1, 1, 2, 3, 4, 5, 5.003], [0, 1, 4, 9, 16, 25, 0], color="#333333", lw=0)

    assert read(drawn(draw, "ggplot")).charts[0].rows[-1].value == pytest.approx(25, abs=0.5)


def test_names_that_stand_askew_name_two_curves():
    xs = np.linspace(0, 80, 40)

    def draw(axes):
        axes.plot(xs, 4 + xs / 16, 1.1 * xs, 1 + xs / 12, color="#2a60b0")
        axes.text(80, 9.1, "ATC", color="#2a60b0")
        axes.text(86, 8.1, "AVC", color="#2a60b0")
        axes.set(xlim=(0, 100), ylim=(0, 24))

    assert {row.series for row in read(drawn(draw)).charts[0].rows} == {"ATC", "AVC"}


def test_a_steep_curve_is_not_followed_up_the_axis():
    xs = np.linspace(0, 20, 200)

    def draw(axes):
        axes.plot(xs, 0.75 / (1 + xs) ** 0.9, color="#12303a", lw=2.5)
        axes.set(xlim=(0, 20), ylim=(0, 0.95))
        axes.spines[["right", "top"]].set_visible(False)
        axes.spines["left"].set_linewidth(1.6)

    assert 0.7 < read(drawn(draw)).charts[0].rows[0].value < 0.77


@pytest.mark.parametrize("pad", [2, 9])
def test_a_value_at_the_foot_of_its_bar_is_no_part_of_the_name(pad):
    def draw(axes):
        axes.barh(NAMES, FIRST, color="#aee8f2")
        axes.tick_params(axis="y", length=0, pad=pad)
        for y, value in enumerate(FIRST):
            axes.text(0.4, y, value, va="center")

    picture, found = detected(drawn(draw))
    texts = tuple(replace(t, role="y_tick") if t.text == "55" else t for t in found.texts)
    assert table(extract_one(picture, replace(found, texts=texts))) == near(ONE)


def test_falling_bins_are_not_taken_to_lie():
    counts = [8, 4, 2, 2, 1]

    def draw(axes):
        axes.bar(range(5), counts, 1, align="edge", color="#34bcd8", ec="#12303a", lw=1.5)
        axes.set_xlim(-0.3, 5.2)

    truth = {(None, f"{x}-{x + 1}"): count for x, count in enumerate(counts)}
    assert table(read(drawn(draw))) == near(truth)


def test_translucent_areas_may_fill_most_of_the_plot():
    areas = {"Chile": [10, 14, 13, 19, 24, 22], "Peru": [30, 27, 25, 26, 21, 15]}

    def draw(axes):
        for name, values in areas.items():
            axes.fill_between(range(2015, 2021), values, alpha=0.5, label=name)
        axes.set_ylim(0, 31.5)
        axes.legend()

    rows = read(drawn(draw)).charts[0].rows
    for name, values in areas.items():
        xs, ys = zip(*((row.x, row.value) for row in rows if row.series == name), strict=True)
        assert np.interp(range(2015, 2021), xs, ys) == pytest.approx(values, abs=0.4)


def test_monthly_bars_between_labels_are_named_by_their_month():
    def draw(axes):
        axes.bar(range(15), [*COUNTS, *COUNTS[:5]], 0.5)
        axes.set_xticks(range(0, 15, 3), ["Jan\n2019", "Apr", "Jul", "Oct", "Jan\n2020"])

    labels = [row.label for row in read(drawn(draw)).charts[0].rows]
    assert labels[1:3] + labels[-2:] == ["2019-02", "2019-03", "2020-02", "2020-03"]


def test_slices_that_are_all_pulled_far_out_make_one_pie():
    def draw(axes):
        axes.pie([30, 12, 29, 14, 15], explode=[0.13] * 5, startangle=-70)
        axes.legend(NAMES, loc="center left", bbox_to_anchor=(1, 0.5))

    assert len(find_pies(detected(drawn(draw))[1])) == 1


def test_a_subscript_that_is_read_as_tex_is_plain():
    line = TextLine(np.array([30, 10]), 40, 10, 0, np.ones(len(ROLES)), 1)
    assert respelled(np.full((20, 60, 3), 255, np.uint8), line, "HgCl_2}") == "HgCl2"


@pytest.mark.parametrize("mark", ["bar", "plot"])
def test_a_chart_that_is_photographed_from_one_side_goes_to_review(mark):
    flat = load_picture(drawn(lambda axes: getattr(axes, mark)(NAMES, FIRST)))
    corners = np.float32(Box(0, 0, 640, 440).corners)
    nearer = np.float32([(x, y if x == 0 else 16 + 0.93 * y) for x, y in corners])
    matrix = cv2.getPerspectiveTransform(corners, nearer)
    seen = cv2.warpPerspective(flat, matrix, (640, 440), borderValue=(255, 255, 255))
    reading = read(as_png(seen))
    assert reading.status == "needs_review"
    assert any("at an angle" in reason for reason in reading.reasons)
