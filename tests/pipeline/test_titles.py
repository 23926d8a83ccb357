"""Titles, units and alphabets, where the network's roles alone would not do."""

import pytest

from tests.support.drawn import FIRST, NAMES, SECOND, drawn, near, read, table
from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.layout.heads import with_heads
from unchart_pipeline.extract.layout.titles import heading, with_headings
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
        ("Total: 5,560", "title", 50, False),
        ("$66,172", "title", 50, False),
    ],
)
def test_what_stands_under_a_title(words, role, left, is_subtitle):
    texts = [text("Trees planted", "title", 50, 20, 14), text(words, role, left, 45)]
    assert heading(None, texts, PLOT) == ("Trees planted", words if is_subtitle else None)


def test_a_lone_year_over_each_plot_is_no_tick():
    plots = [PLOT, Box(500, 100, 900, 400)]
    years = [text("2015", "x_tick", 238, 80), text("2016", "x_tick", 688, 80)]
    assert {own.role for own in with_headings(years, range(2), plots)} == {"title"}
    axes = [*years, text("2010", "x_tick", 50, 80), text("2011", "x_tick", 500, 80)]
    assert with_headings(axes, range(4), plots) == axes
