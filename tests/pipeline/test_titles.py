"""Titles, units and alphabets, where the network's roles alone would not do."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.drawn import FIRST, NAMES, SECOND, drawn, near, read, table
from unchart_pipeline.detect.record import Classification, Detection, Text
from unchart_pipeline.extract.bars.listed import read_printed_values
from unchart_pipeline.extract.layout.heads import with_heads, with_tail
from unchart_pipeline.extract.layout.panel_axes import with_axes
from unchart_pipeline.extract.layout.panels import Panel
from unchart_pipeline.extract.layout.titles import heading, with_headings, with_top_line
from unchart_pipeline.geometry import Box

PLOT = Box(50, 100, 450, 400)


@pytest.mark.parametrize(
    "names",
    [
        ["Томск", "Казань", "Самара", "Пермь", "Новгород"],
        ["Київ", "Львів", "Одеса", "Харків", "Дніпро"],
        ["Αθήνα", "Πάτρα", "Λάρισα", "Ηράκλειο", "Χανιά"],
    ],
)
def test_cyrillic_and_greek_names_are_read_and_go_to_review(names):
    reading = read(drawn(lambda axes: axes.bar(names, FIRST), dpi=130))
    assert table(reading) == near({(None, n): v for n, v in zip(names, FIRST, strict=True)})
    assert reading.status == "needs_review"
    assert "--ocr tesseract" in reading.reasons[0]
    assert reading.title == "Trees planted"


def test_latin_names_with_cyrillic_twins_stay_latin():
    names = ["TOPEKA", "MEXICO", "Copper", "BMI", "Peace"]
    assert [label for _, label in table(read(drawn(lambda axes: axes.bar(names, FIRST))))] == names


@pytest.mark.parametrize("style", [{"weight": "bold"}, {"color": "firebrick"}])
def test_a_subtitle_as_large_as_its_title_is_parted_by_its_weight_or_colour(style):
    def draw(axes):
        axes.bar(NAMES, FIRST)
        axes.figure.suptitle("Trees planted in the city", size=12, **style)
        axes.set_title("Parks and streets together", size=12)

    reading = read(drawn(draw))
    assert reading.title == "Trees planted in the city"


def test_years_over_pies_are_their_titles():
    def draw(axes):
        pair = axes.figure.subplots(1, 2)
        axes.remove()
        for own, values, year in zip(pair, (FIRST, SECOND), ("2014", "2015"), strict=True):
            own.pie(values, labels=NAMES, autopct="%.0f%%")
            own.set_title(year)

    assert [chart.title for chart in read(drawn(draw, size=(9, 4))).charts] == ["2014", "2015"]


def test_a_variable_at_the_end_of_an_axis_is_its_title():
    def draw(axes):
        axes.plot(range(5), FIRST, "o-")
        axes.set_xticks(range(5))
        axes.spines[["top", "right"]].set_visible(False)
        axes.annotate("t (s)", (1.02, -0.05), xycoords="axes fraction")

    assert read(drawn(draw)).charts[0].x_title.replace(" ", "") == "t(s)"


def test_each_series_has_the_unit_that_it_is_printed_with():
    def draw(axes):
        for shift, values, name, shape in ((0, FIRST, "Pay", "${}"), (0.4, SECOND, "Rise", "{}%")):
            places = [i + shift for i in range(5)]
            axes.bar_label(
                axes.bar(places, values, 0.4, label=name), list(map(shape.format, values))
            )
        axes.set(xticks=[i + 0.2 for i in range(5)], xticklabels=NAMES, yticks=[])
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    rows = read(drawn(draw)).charts[0].rows
    assert {(row.series, row.unit) for row in rows} == {("Pay", "$"), ("Rise", "%")}


def test_a_footnote_is_no_digit_of_its_year():
    years = ["2011", "2012", "2013³", "2014", "2015", "2016"]
    rows = read(drawn(lambda axes: axes.plot(years, [*FIRST, 50], "o-"))).charts[0].rows
    assert [row.x for row in rows] == list(range(2011, 2017))


def text(words, role, left, top, height=10):
    return Text(words, role, Box(left, top, left + 6 * len(words), top + height), height)


def scale_under(top, ticks=("50", "40", "30")):
    """The words and roles that a text over a scale becomes."""
    texts = [text(tick, "y_tick", 20, 150 + 50 * i) for i, tick in enumerate(ticks)]
    found = with_heads([*texts, top], range(len(ticks) + 1), PLOT)[len(ticks) :]
    return [(own.text, own.role) for own in found]


@pytest.mark.parametrize("role", ["y_tick", "axis_title", "title"])
@pytest.mark.parametrize(("tick", "words"), [("$60", "billion"), ("60", "signatories")])
def test_words_after_the_top_tick_are_the_title(tick, words, role):
    top = text(f"{tick} {words}", role, 20, 100)
    assert scale_under(top) == [(tick, "y_tick"), (words, "axis_title")]


def test_words_stay_with_a_category_another_number_or_all_the_ticks():
    for words in ("2020 election", "60 or more", "60 Very good"):
        assert scale_under(text(words, "y_tick", 20, 100)) == [(words, "y_tick")]
    assert len(scale_under(text("60 kg", "y_tick", 20, 100), ("50 kg", "40 kg", "30 kg"))) == 1


def test_a_percent_sign_may_be_taller_than_the_ticks():
    assert scale_under(text("96", "other", 40, 130, 13)) == [("%", "axis_title")]


def test_a_multiplier_on_the_top_tick_alone_holds_for_the_axis():
    def draw(axes):
        axes.bar(NAMES, FIRST)
        axes.set_yticks(range(0, 101, 20), ["0", "20", "40", "60", "80", "$100 billion"])

    rows = read(drawn(draw)).charts[0].rows
    assert [row.full_value / 1e9 for row in rows] == pytest.approx(FIRST, abs=1)
    assert {row.base_unit for row in rows} == {"$"}


@pytest.mark.parametrize(
    ("words", "role", "left", "is_subtitle"),
    [
        ("Share of all trees", "other", 50, True),
        ("Share of all trees", "other", 300, False),
        ("Source: city tree office", "other", 50, False),
        ("Źródło: urząd miasta", "title", 50, False),
        ("Total: 5,560", "title", 50, False),
        ("$66,172", "title", 50, False),
    ],
)
def test_what_stands_under_a_title(words, role, left, is_subtitle):
    texts = [text("Trees planted", "title", 50, 20, 14), text(words, role, left, 45)]
    assert heading(None, texts, PLOT) == ("Trees planted", words if is_subtitle else None)


def test_a_line_well_below_a_title_is_no_part_of_it():
    texts = [text("Trees planted", "title", 50, 10, 14), text("Zone 3", "title", 50, 50, 13)]
    assert heading(None, texts, PLOT) == ("Trees planted", "Zone 3")


@pytest.mark.parametrize(("top", "is_subtitle"), [(75, True), (85, False)])
def test_a_subtitle_may_stand_some_lines_below_its_title(top, is_subtitle):
    texts = [text("Trees", "title", 50, 10, 14), text("Share of all trees", "other", 50, top)]
    assert bool(heading(None, texts, PLOT)[1]) == is_subtitle


@pytest.mark.parametrize(("left", "said"), [(440, "%"), (240, "96")])
def test_a_percent_sign_under_the_last_number_is_the_title(left, said):
    ticks = [text(str(10 * i), "x_tick", 40 + 100 * i, 405) for i in range(5)]
    assert with_tail([*ticks, text("96", "other", left, 425)], range(6), PLOT)[-1].text == said


def upright(words, left):
    return Text(words, "axis_title", Box(left, 200, left + 10, 300), 10, angle=90)


def scale(left=20, step=10, unit=""):
    return [text(f"{step * (3 - i)}{unit}", "y_tick", left, 95 + 100 * i) for i in range(4)]


@pytest.mark.parametrize(
    ("words", "height", "role"),
    [
        ("Trees over time", 14, "title"),
        ("Trees over time", 10, "axis_title"),
        ("in million tonnes", 14, "axis_title"),
    ],
)
def test_a_heading_over_a_scale_is_no_more_of_its_upright_title(words, height, role):
    texts = [*scale(), upright("Trees", 0), text(words, "axis_title", 10, 65, height)]
    assert with_heads(texts, range(6), PLOT)[-1].role == role


def panel_of(texts, plot=PLOT):
    found = Detection(Classification("bar", {"bar": 1}), texts=tuple(texts))
    return Panel(np.full((500, 1000, 3), 255, np.uint8), found, plot, (), 10)


@pytest.mark.parametrize(("step", "title"), [(10, "Trees"), (5, None)])
def test_a_facet_that_repeats_the_scale_has_its_title(step, title):
    first = panel_of([*scale(), upright("Trees", 0)])
    second = panel_of(scale(470, step), Box(500, 100, 900, 400))
    below = panel_of([], Box(50, 450, 900, 900))
    assert with_axes([first, second, below])[1].y.title == title


@pytest.mark.parametrize(("ticks", "title"), [(20, None), (455, "Trees")])
def test_upright_words_on_the_edge_are_a_title_only_by_the_scale(ticks, title):
    assert with_axes([panel_of([*scale(ticks), upright("Trees", 443)])])[0].y.title == title


def test_the_name_under_a_group_of_years_is_no_line_of_one():
    years = ["1990", "2000", "2010"] * 2
    ticks = [text(year, "x_tick", 100 + 30 * i, 405) for i, year in enumerate(years)]
    [panel] = with_axes([panel_of([*ticks, text("Heart disease", "x_tick", 102, 420)])])
    assert [label.text for label in panel.x.labels] == years


def test_values_read_by_their_print_have_the_unit_of_the_scale():
    names = [text(name, "x_tick", 100 + 70 * i, 405) for i, name in enumerate(NAMES)]
    values = [text("12", "value_label", name.box.left, 250) for name in names]
    [panel] = with_axes([panel_of([*scale(10, unit=" PJ"), *names, *values])])
    assert {row.unit for row in read_printed_values(panel).chart.rows} == {"PJ"}


def test_a_lone_year_over_each_plot_is_no_tick():
    plots = [PLOT, Box(500, 100, 900, 400)]
    years = [text("2015", "x_tick", 238, 80), text("2016", "x_tick", 688, 80)]
    assert {own.role for own in with_headings(years, range(2), plots)} == {"title"}
    axes = [*years, text("2010", "x_tick", 50, 80), text("2011", "x_tick", 500, 80)]
    assert with_headings(axes, range(4), plots) == axes


@pytest.mark.parametrize(("suffix", "said"), [("c", "Speed (c)"), ("", "Speed (m/s)")])
def test_a_level_axis_is_in_the_unit_that_its_ticks_print(suffix, said):
    ticks = [text(f"0.{2 * i}{suffix}", "x_tick", 40 + 100 * i, 405) for i in range(5)]
    texts = [*ticks, text("Speed (m/s)", "axis_title", 200, 430)]
    assert with_tail(texts, range(6), PLOT)[-1].text == said


def test_the_largest_words_over_all_others_are_the_title():
    top = Text("Energy use in 2017", "other", Box(50, 10, 400, 26), 16)
    label = Text("Other sources 0.3%", "title", Box(150, 70, 300, 80), 10)
    assert [t.role for t in with_top_line([top, label], [0, 1], [PLOT])] == ["title", "other"]
    small = replace(top, height=8)
    assert with_top_line([small, label], [0, 1], [PLOT]) == [small, label]
