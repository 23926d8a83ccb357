import random
from datetime import date, timedelta

import pytest

from unchart_pipeline.extract.axes.dates import date_readings, decimal_year, iso_date
from unchart_pipeline.extract.axes.numbers import axis_factor, parse_number
from unchart_pipeline.extract.axes.units import unit_of
from unchart_pipeline.rounding import rounded, rounded_up, roundest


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
    ("text", "factor"), [("1e6", 1e6), ("×10⁻³", 1e-3), ("100", None), ("x", None)]
)
def test_axis_factors(text, factor):
    assert axis_factor(text) == factor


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
        assert iso_date(round(decimal_year(day), 3)) == day.isoformat()


def test_an_axis_of_dates_is_read_in_one_form():
    [years] = date_readings(["Jan 2019", "Jul 2019", "Jan 2020"])
    assert years == [2019, pytest.approx(2019.496, abs=0.001), 2020]
    assert date_readings(["Mar 15", "Apr 15", "May 15"]) == []
    assert date_readings(["2010", "2011"]) == []


@pytest.mark.parametrize(
    ("symbol", "axis_title", "unit"),
    [
        ("%", "Share of pupils", "%"),
        (None, "Share of pupils (percent)", "%"),
        (None, "Speed (m/s)", "m/s"),
        ("$", "Revenue (millions)", "million $"),
        (None, "Millions of arrivals", "million arrivals"),
        (None, "Revenue in billion U.S. dollars", "billion U.S. dollars"),
        (None, "f(x)", None),
        (None, "Patients (n = 40)", None),
    ],
)
def test_units(symbol, axis_title, unit):
    assert unit_of(symbol, axis_title) == unit
