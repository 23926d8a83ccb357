"""Titles, units and alphabets, where the network's roles alone would not do."""

import pytest

from tests.support.drawn import FIRST, NAMES, SECOND, drawn, near, read, table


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
