"""Labels as makers all over the world print them, with no picture to read."""

import numpy as np
import pytest

from unchart_pipeline.detect.record import Text
from unchart_pipeline.extract.axes.misreadings import with_exponents
from unchart_pipeline.extract.axes.numbers import parse_number
from unchart_pipeline.extract.axes.reading import read_axis
from unchart_pipeline.extract.axes.sequences import counter_of
from unchart_pipeline.extract.axes.unrounding import unrounded
from unchart_pipeline.extract.layout.spacing import digits_apart, numbers_apart
from unchart_pipeline.extract.layout.wrapping import in_columns
from unchart_pipeline.extract.pies.wording import split_label, with_commas_settled
from unchart_pipeline.extract.printed import printed_values
from unchart_pipeline.geometry import Box

PAPER = np.full((200, 900, 3), 255, np.uint8)


def text(words, left=0):
    return Text(words, "value_label", Box(left, 150, left + 50, 160), 10)


def axis_of(labels):
    texts = [text(label, 100 + 120 * i) for i, label in enumerate(labels)]
    return read_axis(PAPER, Box(70, 20, 880, 140), texts, 0)


@pytest.mark.parametrize(
    ("pattern", "unit"),
    [
        ("CHF {}", "CHF"),
        ("S/ {}", "S/"),
        ("NZ${}", "NZ$"),
        ("{} zł", "zł"),
        ("{} m²", "m²"),
        ("{}°F", "°F"),
        ("{} Mio.", "Mio."),
        ("{} млн", "млн"),
        ("%{}", "%"),
    ],
)
def test_numbers_with_a_unit_make_a_scale(pattern, unit):
    axis = axis_of([pattern.format(number) for number in (10, 20, 30, 40)])
    assert (axis.values, axis.symbol) == ((10, 20, 30, 40), unit)


@pytest.mark.parametrize(
    ("labels", "between"),
    [
        (["01/03", "05/03", "09/03", "13/03"], "03/03"),
        (["12/29", "1/2", "1/6"], "12/31"),
        (["1.3.", "5.3.", "9.3."], "3.3."),
        (["03-01", "03-05", "03-09"], "03-03"),
        (["28/12/2020", "01/01/2021", "05/01/2021"], "30/12/2020"),
        (["6/1/2020", "7/1/2020", "8/1/2020"], "6/16/2020"),
        (["01.2020", "03.2020", "05.2020"], "02.2020"),
        (["10:00:00", "10:00:30", "10:01:00"], "10:00:15"),
        (["2020-W10", "2020-W14", "2020-W18"], "2020-W12"),
        (["janv.-21", "mars-21", "mai-21", "juil.-21"], "févr.-21"),
    ],
)
def test_the_place_between_two_labels_is_named_as_they_are(labels, between):
    axis = axis_of(labels)
    counter = counter_of(axis)
    assert counter.name(round(counter.scale.value(np.mean(axis.positions[:2])))) == between
    assert axis.dated or not axis.scale


@pytest.mark.parametrize(
    "labels", [["1-3", "4-6", "7-9"], ["08/09", "09/10", "10/11"], ["01/20", "04/20", "07/20"]]
)
def test_ranges_seasons_and_months_are_neither_days_nor_fractions(labels):
    axis = axis_of(labels)
    assert not (counter_of(axis) and counter_of(axis).fine)
    assert axis.dated or not axis.scale


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ("10² 10⁻³ 10⁻⁴ 10⁵", "10⁻² 10⁻³ 10⁻⁴ 10⁻⁵"),
        ("10¹ 10⁰ 10¹ 10⁻²", "10¹ 10⁰ 10⁻¹ 10⁻²"),
        ("10⁻² 10¹ 10⁰ 10¹", "10⁻² 10⁻¹ 10⁰ 10¹"),
        ("10¹ 10² 10³", "10¹ 10² 10³"),
    ],
)
def test_exponents_get_the_signs_that_they_lost(read, meant):
    assert with_exponents(read.split()) == meant.split()


@pytest.mark.parametrize(
    ("run", "labels"),
    [("201020112012", "2010 2011 2012"), ("2010/112011/12", "2010/11 2011/12"), ("20100", "20100")],
)
def test_years_that_touch_are_parted(run, labels):
    assert [label.text for label in numbers_apart([text(run)])] == labels.split()


@pytest.mark.parametrize(
    ("label", "parts"),
    [
        ("42 (16%) Oak", ("Oak", 16, 42)),
        ("Oak = 16%", ("Oak", 16, None)),
        ("Oak (n=42) 16%", ("Oak", 16, 42)),
        ("Oak 42 / 16%", ("Oak", 16, 42)),
        ("Oak %16", ("Oak", 16, None)),
        ("Oak 16,125%", ("Oak", 16.125, None)),
        ("Oak <1%", ("Oak", None, None)),
        ("Oak: R$ 1.200,50", ("Oak", None, 1200.5)),
        ("Oak 1 234", ("Oak", None, 1234)),
        ("Oak $1.2bn", ("Oak", None, 1.2e9)),
    ],
)
def test_a_slices_label_has_a_name_a_share_and_an_amount(label, parts):
    own = split_label(text(label))
    assert (own.name, own.percent and own.percent.value, own.amount and own.amount.value) == parts


@pytest.mark.parametrize(
    ("labels", "shares"), [(["8, 40%", "12,60%"], [40, 60]), (["42,40%", "57, 60%"], [42.4, 57.6])]
)
def test_a_comma_is_what_makes_the_shares_a_whole(labels, shares):
    settled = with_commas_settled(list(map(text, labels)))
    assert [split_label(own).percent.value for own in settled] == shares


@pytest.mark.parametrize("label", ["12, 34%", "12 34%", "12 - 34%", "34% 12", "12 ± 3", "Oak: 12"])
def test_a_value_is_found_beside_another_or_a_name(label):
    [printed] = printed_values([text(label)])
    assert 12 in [number.value for number in printed.numbers]


@pytest.mark.parametrize(
    ("printed", "meant"),
    [
        ("0 3 5 8 10", [0, 2.5, 5, 7.5, 10]),
        ("0 2 5 8 10", [0, 2.5, 5, 7.5, 10]),
        ("94% 94% 95% 95% 96%", [93.5, 94, 94.5, 95, 95.5]),
        ("0.1 0.1 0.0 -0.1 -0.1", [0.1, 0.05, 0, -0.05, -0.1]),
        ("0.0 0.1 0.1 0.1 0.2", [0, 0.05, 0.1, 0.15, 0.2]),
        ("0 5 10 15", None),
        ("1 2 5 10 20", None),
    ],
)
def test_ticks_with_too_few_digits_get_them_back(printed, meant):
    numbers = list(map(parse_number, printed.split()))
    exact = unrounded(numbers, np.arange(len(numbers)) * 40.0)
    assert (exact if exact is None else exact.tolist()) == meant


def test_wrapped_labels_side_by_side_are_parted():
    lines = [("Fruit", 0, 0), ("Fish", 70, 0), ("market", 0, 14), ("stall", 70, 14)]
    parts = tuple(Text(words, "x_tick", Box(x, y, x + 50, y + 10), 10) for words, x, y in lines)
    both = Text("Fruit Fish market stall", "x_tick", Box(0, 0, 120, 24), 10, lines=parts)
    assert [label.text for label in in_columns(both)] == ["Fruit market", "Fish stall"]


@pytest.mark.parametrize("pattern", ["{}Jun", "{} juin"])
def test_a_day_before_its_month_is_no_number_with_a_unit(pattern):
    axis = axis_of([pattern.format(day) for day in (10, 17, 24)])
    assert not axis.scale
    assert counter_of(axis).name(round(counter_of(axis).scale.value(125))).startswith("10 ")


@pytest.mark.parametrize("words", ["H93.3", "-H93.3", "|93.3"])
def test_the_end_of_an_error_bar_is_no_part_of_a_value(words):
    assert printed_values([text(words)])[0].numbers[0].value == 93.3


def test_digits_that_stand_one_over_another_are_parted():
    column = Text("54321", "y_tick", Box(100, 85, 110, 183), 10)
    parts = digits_apart(column)
    assert [part.text for part in parts] == list("54321")
    assert np.diff([part.box.centre[1] for part in parts]) == pytest.approx(20.5, abs=0.5)
    assert digits_apart(text("54321")) == [text("54321")]


@pytest.mark.parametrize(
    ("labels", "values"),
    [
        (["q", "L", "2", "3"], (0, 1, 2, 3)),
        (["10-6.", "10⁻4", "10⁻²", "100."], (1e-6, 1e-4, 1e-2, 1)),
    ],
)
def test_tick_marks_that_were_read_with_their_labels_leave_the_scale(labels, values):
    assert axis_of(labels).values == pytest.approx(values)


def test_three_uneven_numbers_are_categories():
    assert axis_of(["0", "30", "90"]).scale is None


def test_a_logarithmic_axis_may_span_less_than_half_a_decade():
    texts = [text(str(n), 1500 * np.log10(n / 20) + 75) for n in range(20, 61, 10)]
    assert read_axis(PAPER, Box(70, 20, 880, 140), texts, 0).scale.logarithmic
