import random
from datetime import date, timedelta

import pytest

from unchart_pipeline.detect.spelling import like_its_fellows
from unchart_pipeline.extract.axes.misreadings import with_minus_signs
from unchart_pipeline.extract.axes.numbers import AxisNote, axis_note, parse_number
from unchart_pipeline.rounding import rounded, rounded_up, roundest
from unchart_pipeline.tables.calendar import day_at, decimal_year


@pytest.mark.parametrize(
    ("text", "decimal", "value", "unit"),
    [
        ("$1,200", ".", 1200, "$"),
        ("45%", ".", 45, "%"),
        ("−2.5", ".", -2.5, None),
        ("-$30", ".", -30, "$"),
        ("($200)", ".", -200, "$"),
        ("1 250 000", ".", 1_250_000, None),
        ("1,00,000", ".", 100_000, None),
        ("10.000 €", ",", 10_000, "€"),
        ("0,25", ",", 0.25, None),
        ("1.5M", ".", 1_500_000, None),
        ("250k", ".", 250_000, None),
        ("5 kg", ".", 5, "kg"),
        ("10⁻³", ".", 0.001, None),
        ("2×10⁶", ".", 2_000_000, None),
        ("1.0E+05", ".", 100_000, None),
        ("3/4", ".", 0.75, None),
        ("1O", ".", 10, None),
    ],
)
def test_a_printed_number_is_parsed(text, decimal, value, unit):
    number = parse_number(text, decimal)
    assert (number.value, number.unit) == (pytest.approx(value), unit)


@pytest.mark.parametrize("text", ["", "Q1", "12-15", "0,25", "1,20", "1.2.3", "Oil", "9" * 99])
def test_other_text_is_no_number(text):
    assert parse_number(text, ".") is None


def test_any_formatted_number_comes_back():
    dice = random.Random(1)
    for _ in range(2000):
        decimals = dice.randrange(4)
        value = round(dice.uniform(-1, 1) * 10 ** dice.randrange(9), decimals)
        thousands, point = dice.choice([(",", "."), (" ", "."), ("", "."), (".", ","), (" ", ",")])
        digits = f"{abs(value):,.{decimals}f}".translate({44: thousands, 46: point})
        text = dice.choice("-−–") * (value < 0) + dice.choice(["{}", "${}", "{}%"]).format(digits)
        number = parse_number(text, point)
        assert (number.value, number.step) == (value, pytest.approx(10**-decimals)), text


def test_no_text_makes_the_parser_fail_or_overflow():
    dice = random.Random(2)
    for _ in range(5000):
        text = "".join(dice.choices("0123456789.,-−e×^ %$()/kM⁰⁻'", k=dice.randrange(9)))
        number = parse_number(text, dice.choice(".,"))
        assert number is None or abs(number.value) < float("inf")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("1e6", AxisNote(1e6)),
        ("×10⁻³", AxisNote(1e-3)),
        ("+5.2e4", AxisNote(1, 52000)),
        ("1e−3+1e5", AxisNote(1e-3, 1e5)),
        ("100", None),
        ("-5", None),
        ("x", None),
    ],
)
def test_notes_on_an_axis(text, note):
    assert axis_note(text) == note


def test_a_rounded_value_stays_near_the_measured_one():
    dice = random.Random(3)
    for _ in range(1000):
        value, slack = dice.uniform(-1e4, 1e4), 10 ** dice.uniform(-3, 2)
        assert abs(rounded(value, slack) - value) <= 0.51 * slack
        assert abs(roundest(value, slack) - value) <= slack
        assert 0.95 * slack <= rounded_up(slack) <= 1.2 * slack
    assert (rounded(47.8321, 0.3), roundest(2003.96, 0.2)) == (47.8, 2004)


def test_a_day_survives_being_a_decimal_year():
    dice = random.Random(4)
    for _ in range(1000):
        day = date(1700, 1, 1) + timedelta(dice.randrange(150_000))
        assert day_at(round(decimal_year(day), 3)) == day


def test_signs_are_restored_below_zero():
    labels = ["3", "2", "1", "1", "2", "3"]
    assert ["3", "2", "1", "-1", "-2", "-3"] in with_minus_signs(labels, 1)
    assert ["-3", "-2", "-1", "1", "2", "3"] in with_minus_signs(labels, 0)


def test_a_letter_among_numbered_names_is_a_digit():
    assert like_its_fellows("yl", ["yl", "y2", "y3"]) == "y1"
    assert like_its_fellows("Al", ["Al", "A1", "A2", "A3"]) == "Al"
    assert like_its_fellows("Cl", ["Cl", "C8", "C9"]) == "Cl"
