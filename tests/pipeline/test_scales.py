"""Axes whose numbers are not plain, each drawn from a known table."""

from datetime import date

import numpy as np
import pytest
from matplotlib.dates import DateFormatter, MonthLocator
from matplotlib.ticker import FormatStrFormatter

from tests.support.drawn import (
    FIRST,
    NAMES,
    ONE,
    drawn,
    near,
    read,
    table,
)
from unchart_pipeline.extract.axes.misreadings import with_percent_signs, with_roman_numerals

VALUES = [42, 67, 23, 55, 81, 35, 60, 48, 74]


def line(xs, ys, finish=lambda axes: None, style="s-"):
    def draw(axes):
        axes.plot(xs, ys, style)
        finish(axes)

    return read(drawn(draw)).charts[0].rows


def test_ticks_with_exponents_are_no_factor():
    values = [1240 * value for value in VALUES]
    ticks = FormatStrFormatter("%.0e")
    rows = line(range(9), values, lambda axes: axes.yaxis.set_major_formatter(ticks))
    assert [row.value for row in rows] == pytest.approx(values, rel=0.02)


def test_an_offset_is_added():
    values = [52_000 + value / 100 for value in VALUES]
    assert [row.value for row in line(range(9), values)] == pytest.approx(values, abs=0.01)


def test_powers_of_two():
    xs = [2**power for power in range(2, 11)]
    rows = line(xs, VALUES, lambda axes: axes.set_xscale("log", base=2))
    assert [row.x for row in rows] == xs


def test_a_logarithmic_axis_of_negative_numbers():
    sizes = [1.5 * 2.9**power for power in range(9)]

    def negative(axes):
        axes.set_xscale("log")
        axes.set_xticks([10**n for n in range(5)], [f"−{10**n}" for n in range(5)])

    rows = line(sizes, VALUES, negative)
    assert [-row.x for row in rows] == pytest.approx(sizes, rel=0.05)


def test_an_axis_that_changes_its_step():
    ticks = [0, 5, 10, 15, 20, 25, 30, 50, 70]
    rows = line([0.5, 2.5, 4.5, 6.5, 7.5], VALUES[:5], lambda a: a.set_xticks(range(9), ticks))
    assert [row.x for row in rows] == pytest.approx([2.5, 12.5, 22.5, 40, 60], abs=0.6)


@pytest.mark.parametrize(
    ("names", "style"),
    [
        ([f"{(44 + n) // 2 % 24:02}:{n % 2 * 30:02}" for n in range(9)], "s-"),
        ([f"Week {n}" for n in range(1, 10)], "-"),
        (["Sep", "Oct", "Nov", "Dec", "Jan", "Feb", "Mar", "Apr", "May"], "s-"),
    ],
)
def test_points_between_labels_that_count_are_named(names, style):
    rows = line(range(9), VALUES, lambda axes: axes.set_xticks(range(0, 9, 2), names[::2]), style)
    assert [row.label for row in rows] == names
    assert [row.value for row in rows] == pytest.approx(VALUES, abs=1.2)


def test_months_as_spreadsheets_write_them():
    days = [date(1993, month, 1) for month in range(1, 10)]

    def dated(axes):
        axes.xaxis.set_major_locator(MonthLocator([1, 3, 5, 7, 9]))
        axes.xaxis.set_major_formatter(DateFormatter("%b-%y"))

    assert [row.date for row in line(days, VALUES, dated)] == [day.isoformat() for day in days]


@pytest.mark.parametrize(("shift", "style"), [(0.5, "s-"), (0, "-")])
def test_a_yearly_series_has_one_row_a_year(shift, style):
    years = list(range(2000, 2011))
    values = [10, 20, 30, 40, 15, 25, 35, 20, 5, 30, 22]
    rows = line(
        [y + shift for y in years], values, lambda a: a.set_xticks([2000, 2005, 2010]), style
    )
    assert [row.x for row in rows] == years


def test_labels_that_stand_on_their_grid_lines():
    def above(axes):
        axes.set_ylim(0, 90)
        axes.set_yticks(range(0, 90, 20))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y")
        for label in axes.get_yticklabels():
            label.set_verticalalignment("bottom")

    assert [row.value for row in line(range(9), VALUES, above)] == pytest.approx(VALUES, abs=0.7)


MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
WAVE = [round(50 + 30 * np.sin(i)) for i in range(16)]


@pytest.mark.parametrize(
    "pattern", ["{month} {year}", "{month}-{short}", "{year}-{number:02}", "Q{quarter} {year}"]
)
def test_bars_between_dated_labels_are_named_after_their_pattern(pattern):
    each = 3 if "quarter" in pattern else 1
    names = [
        pattern.format(month=MONTHS[m], year=y, short=y % 100, number=m + 1, quarter=m // 3 + 1)
        for y, m in (divmod(2019 * 12 + 6 + each * i, 12) for i in range(16))
    ]

    def draw(axes):
        axes.bar(range(16), WAVE)
        axes.set_xticks(range(0, 16, 3), names[::3])

    assert [row.label for row in read(drawn(draw)).charts[0].rows] == names


def test_quarters_over_a_row_of_years_make_a_time_axis():
    def draw(axes):
        axes.plot(range(12), WAVE[:12], "o-")
        axes.set_xticks(range(12), ["Q1", "Q2", "Q3", "Q4"] * 3)
        for i, year in enumerate((2019, 2020, 2021)):
            axes.text(4 * i + 1.5, -0.13, year, ha="center", transform=axes.get_xaxis_transform())

    rows = read(drawn(draw)).charts[0].rows
    assert [row.x for row in rows] == pytest.approx(2019 + np.arange(12) / 4, abs=0.01)
    assert rows[5].date == "2020-04-01"


def test_days_without_a_year_get_none_and_keep_the_shape_of_their_line():
    def draw(axes):
        axes.plot(np.linspace(0, 122, 16), WAVE)
        axes.set_xticks([0, 30, 61, 91, 122], [f"{month} 01" for month in MONTHS[3:8]])

    rows = read(drawn(draw)).charts[0].rows
    assert not any(row.date for row in rows)
    assert len(rows) > 10
    assert min(rows, key=lambda row: row.value).label in ("Jun 28", "Jun 29", "Jun 30")


def test_labels_that_take_turns_on_two_rows_each_name_their_bar():
    def draw(axes):
        axes.bar(NAMES, FIRST)
        for tick in axes.xaxis.get_major_ticks()[1::2]:
            tick.set_pad(20)

    assert table(read(drawn(draw))) == near(ONE)


def test_shares_printed_in_percent_over_an_axis_of_fractions_are_taken():
    def draw(axes):
        axes.bar_label(axes.bar(NAMES, np.divide(FIRST, 100)), [f"{n}%" for n in FIRST])

    assert table(read(drawn(draw))) == ONE


def test_a_word_at_the_head_of_the_value_axis_gives_its_unit():
    def draw(axes):
        axes.plot(range(9), VALUES)
        axes.text(-0.01, 1.03, "thousands", ha="center", transform=axes.transAxes)

    first = read(drawn(draw)).charts[0].rows[0]
    assert first.full_value == pytest.approx(42_000, rel=0.02)


def test_bars_are_measured_on_both_sides_of_a_break_in_the_middle_of_their_axis():
    def draw(axes):
        axes.bar(NAMES, [15, 55, 5, 70, 25])
        axes.set_yticks(range(0, 80, 10), [0, 10, 20, 30, 500, 600, 700, 800])
        axes.set_ylim(0, 75)

    reading = read(drawn(draw))
    assert list(table(reading).values()) == pytest.approx([15, 650, 5, 800, 25], rel=0.03, abs=0.3)
    assert reading.status == "needs_review"


def test_multiples_of_pi():
    ticks = np.pi * np.arange(5)
    rows = line(ticks, VALUES[:5], lambda a: a.set_xticks(ticks, ["0", "π", "2π", "3π", "4π"]))
    assert [row.x for row in rows] == pytest.approx(ticks, abs=0.05)


def test_a_year_that_lost_a_digit_is_no_break_in_the_axis():
    years = range(1980, 2025, 5)
    labels = ["980", *map(str, years[1:])]
    rows = line(years, VALUES, lambda axes: axes.set_xticks(years, labels))
    assert [row.x for row in rows] == pytest.approx(list(years), abs=0.3)


def test_a_tick_with_a_unit_is_no_multiplier():
    def draw(axes):
        axes.bar(NAMES, [30 * value for value in FIRST])
        axes.set_yticks(range(0, 3001, 1000), [f"{n} PJ" for n in range(0, 3001, 1000)])

    first = read(drawn(draw)).charts[0].rows[0]
    assert (first.full_value, first.base_unit) == (pytest.approx(1260, rel=0.02), "PJ")


@pytest.mark.parametrize(
    ("seen", "meant"),
    [
        ("1 II u IN V", "I II III IV V"),
        ("VI V IA III II 1", "VI V IV III II I"),
        ("III IV 1 II IlI IV", "III IV I II III IV"),
        ("1 11 111", "1 11 111"),
        ("II V X", "II V X"),
    ],
)
def test_roman_numerals_count_on(seen, meant):
    assert with_roman_numerals(seen.split()) == meant.split()


def test_months_between_labels_are_named_as_those_are():
    months = [date(2020 + i // 12, i % 12 + 1, 1).strftime("%b-%y") for i in range(8, 17)]
    rows = line(range(9), VALUES, lambda axes: axes.set_xticks(range(0, 9, 2), months[::2]))
    assert [(row.label, row.period) for row in rows] == [(month, "month") for month in months]


def test_bars_between_labels_are_numbered_in_the_steps_of_those():
    numbers = [125 + 250 * i for i in range(9)]

    def draw(axes):
        axes.bar(numbers, VALUES, 150)
        axes.set_xticks(numbers[::2])

    assert table(read(drawn(draw))) == near(
        {(None, str(n)): v for n, v in zip(numbers, VALUES, strict=True)}
    )


@pytest.mark.parametrize(("head", "unit"), [("%", "%"), ("Million tonnes", "million tonnes")])
def test_a_word_over_the_scale_is_its_title(head, unit):
    def draw(axes):
        axes.bar(NAMES, FIRST)
        axes.set_title("Trees planted in the northern counties", pad=40)
        axes.set_ylim(0, 100)
        axes.spines[["top", "right"]].set_visible(False)
        axes.text(0, 1.03, head, transform=axes.transAxes)

    reading = read(drawn(draw))
    assert {(row.value_title, row.unit) for row in reading.charts[0].rows} == {(head, unit)}
    assert reading.title == "Trees planted in the northern counties"


def test_labels_along_an_axis_that_crosses_the_plot_name_the_points():
    values = [42, 67, -55, -31, 48]

    def draw(axes):
        axes.plot(NAMES, values, "s-")
        axes.spines["bottom"].set_position("zero")

    assert table(read(drawn(draw))) == near(
        {(None, n): v for n, v in zip(NAMES, values, strict=True)}
    )


def test_a_last_category_with_a_plus_is_no_offset():
    ages = ["25-34", "35-44", "45-54", "55-64", "+65"]
    assert [(row.label, round(row.value)) for row in line(ages, FIRST)] == list(
        zip(ages, FIRST, strict=True)
    )


def test_percent_signs_that_were_read_as_96_are_mended():
    assert with_percent_signs(["30%6", "2096", "1096", "096"]) == ["30%", "20%", "10%", "0%"]
    years = ["1992", "1996", "2000", "2004"]
    assert with_percent_signs(years) == years
