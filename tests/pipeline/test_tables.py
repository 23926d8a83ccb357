"""Times, units, order and measures, from a table's own texts."""

from dataclasses import replace
from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from unchart_pipeline.geometry import Box
from unchart_pipeline.result import Chart, Reading, Row
from unchart_pipeline.tables import (
    completed,
    dimension_of,
    measures_of,
    retitled,
    split_unit,
    understood,
)
from unchart_pipeline.tables.calendar import LANGUAGES, decimal_year
from unchart_pipeline.tables.labels import times_of
from unchart_pipeline.tables.remarks import Remark
from unchart_pipeline.tables.stated import as_on_ticks, axis_unit, heading_unit, remarked_unit


def bars(labels, **chart):
    rows = tuple(Row(label=label, value=index) for index, label in enumerate(labels))
    return Chart(kind="bar", rows=rows, **chart)


def line(xs, **chart):
    return Chart(kind="line", rows=tuple(Row(x=x, value=1) for x in xs), **chart)


def figure(*charts, **more):
    return Reading(kind=charts[0].kind, status="read", charts=charts, **more)


def rows_of(chart, **more):
    return understood(figure(chart, **more)).charts[0].rows


def times(chart):
    return [(row.date, row.period) for row in rows_of(chart)]


@pytest.mark.parametrize(
    ("labels", "period", "last"),
    [
        ("2018|2019*|2020 (est.)|2021F", "year", "2021-01-01"),
        ("FY18|FY 19", "year", "2019-01-01"),
        ("'98|’99|'00", "year", "2000-01-01"),
        ("1990|95|2000|05", "year", "2005-01-01"),
        ("2018/19|2019/2020", "year", "2019-01-01"),
        ("2009-10|2010–11|2011-12", "year", "2011-01-01"),
        ("98/99|99/00", "year", "1999-01-01"),
        ("2011-11|2011-12|2012-01", "month", "2012-01-01"),
        ("Q2 2019|2019 Q3|4Q19|Q1 '20", "quarter", "2020-01-01"),
        ("2. Quartal 2019|3. Quartal 2019", "quarter", "2019-07-01"),
        ("1er trimestre 2019|T2 2019|3T19", "quarter", "2019-07-01"),
        ("III trim. 2019|4º trimestre de 2019", "quarter", "2019-10-01"),
        ("2018 Actual|2019 1)|Year 2020|Projected 2050", "year", "2050-01-01"),
        ("1969 $7,105 $1,174 $7,788 $27,488 $22,617|2009 12.5 40%", "year", "2009-01-01"),
        ("1st Qtr 2019|2nd Otr 2019|Ird OLr 2019|4th Qtr 2019|1st u 2020", "quarter", "2020-01-01"),
        ("Jun 2019|Jui 2019|Aug 2019|Sep 2019|0ct 2019", "month", "2019-10-01"),
        ("Jan–Mar 2019|Apr-Jun 2019", "quarter", "2019-04-01"),
        ("Mon 1 Jun 2020|2020-06-02 00:00", "day", "2020-06-02"),
        ("1930|'40|'50", "year", "1950-01-01"),
        ("'40|'50|'60", "year", "1960-01-01"),
        ("'60|'50|'40", "year", "1940-01-01"),
        ("2040|'50|'60", "year", "2060-01-01"),
        ("FY19-20|FY20-21", "year", "2020-01-01"),
        ("201912|202001", "month", "2020-01-01"),
        ("20200101|20200102", "day", "2020-01-02"),
        ("1. Vj. 2020|2. Vj. 2020", "quarter", "2020-04-01"),
        ("1/2020|2/2020|3/2020", "month", "2020-03-01"),
        ("Mar-15|Mar-16|Mar-17", "month", "2017-03-01"),
        ("Jan-08|Jan-09", "month", "2009-01-01"),
        ("Nov 08|Dec 08|Jan 09", "month", "2009-01-01"),
        ("Mrz 2020|Mai 2020", "month", "2020-05-01"),
        ("Nov|Dec|Jan 2020|Feb", "month", "2020-02-01"),
        ("Oct|2020|Apr|Jul|Oct|2021|Apr", "month", "2021-04-01"),
        ("Feb 2020|Jan|Dec", "month", "2019-12-01"),
        ("2019M11|12/2019", "month", "2019-12-01"),
        ("1.2.2020|1.3.2020", "day", "2020-03-01"),
        ("6/30/2014|7/1/2014", "day", "2014-07-01"),
        ("30/6/2014|1/7/2014", "day", "2014-07-01"),
        ("7/1/2019|10/1/2019|1/1/2020|4/1/2020", "day", "2020-04-01"),
    ],
)
def test_labels_name_times(labels, period, last):
    found = times(bars(labels.split("|")))
    assert ({period for _, period in found}, found[-1][0]) == ({period}, last)


@given(st.dates(date(1800, 1, 1), date(2099, 1, 1)), st.sampled_from(LANGUAGES))
def test_dates_as_six_languages_write_them(day, language):
    for form in ("long", "d MMM y"):
        assert times(bars([format_date(day, form, language)])) == [(day.isoformat(), "day")]
    month = day.replace(day=1).isoformat()
    for form in ("MMMM y", "MMM-yy" if 1951 <= day.year <= 2050 else "MMM y"):
        assert times(bars([format_date(day, form, language)])) == [(month, "month")]


@pytest.mark.parametrize(
    ("labels", "title"),
    [
        ("500|1000|1500|2000|2500", None),
        ("1900|2000|2100", "Wavelength (nm)"),
        ("1800|1900|2000", "Years before present"),
        ("1000-1999|2000-2999", None),
        ("15-16|16-17|17-18", "Age"),
        ("10|20|30", "Year"),
        ("Year 10|Year 11|Year 12", None),
        ("Q101|Q102|Q103", None),
        ("10/2020|11/2020|12/2020|13/2020", None),
        ("II 2019|III 2019|IV 2019|V 2019", None),
        ("200100|200200|200300", None),
        ("T10|T20|T30", None),
        ("Set 10|Set 11", None),
        ("Marketing|Mayors|Decor", None),
        ("Dogs|Cats|2019", None),
    ],
)
def test_other_labels_do_not(labels, title):
    chart = bars(labels.split("|"), x_title=title)
    assert set(times(chart)) == {(None, None)}
    assert dimension_of(chart).scale == "categories"


@pytest.mark.parametrize(
    "labels",
    [
        "Nov|Dec|Jan|Feb",
        "Q1|Q2|Q3",
        "lun.|mar.|mer.",
        "1970s|1980s|1990–1999",
        "H1 2019|H2 2019",
        "2º sem 2019|1º sem 2020",
        "3/2019|4/2019|1/2020",
        "2010-1|2010-2|2011-1|2011-2",
        "I 2019|II 2019|I 2020",
        "Mar-01|Mar-08|Mar-15",
        "Mar-30|Mar-31|Apr-01",
        "'20|'40|'60",
        "Mar 15|Mar 16|Mar 17",
        "1/2/2020|1/3/2020|1/4/2020",
    ],
)
def test_times_of_unknown_year_or_length_have_an_order_and_no_date(labels):
    chart = bars(labels.split("|"))
    dimension = dimension_of(chart)
    assert (dimension.scale, set(times(chart))) == ("time", {(None, None)})
    assert dimension.ordered(reversed(chart.rows)) == list(chart.rows)


def test_a_total_among_years_has_no_date():
    chart = bars(["2018", "2019", "Total"])
    assert [day for day, _ in times(chart)] == ["2018-01-01", "2019-01-01", None]
    assert dimension_of(chart).scale == "categories"


def test_a_sum_after_quarters_is_no_misread_quarter():
    assert times(bars(["Q1 2019", "Q2 2019", "Q3 2019", "Total 2019"]))[-1] == (None, None)


def test_a_group_a_series_or_a_panels_title_gives_the_time():
    def dates(*rows, **chart):
        made = Chart(kind="bar", rows=tuple(Row(value=1, **row) for row in rows), **chart)
        return [day for day, _ in times(made)]

    quarters = [{"label": "Q4", "group": "2018"}, {"label": "Q1", "group": "2019"}]
    assert dates(*quarters) == ["2018-10-01", "2019-01-01"]
    assert dates({"label": "Oak", "series": "2002"}) == ["2002-01-01"]
    months = [{"label": month, "series": "2011"} for month in ("May", "June")]
    assert dates(*months) == ["2011-05-01", "2011-06-01"]
    assert dates({"label": "Oak"}, title="2010") == ["2010-01-01"]
    assert dates({"label": "Oak"}, title="Trees planted since 2010") == [None]


@pytest.mark.parametrize(
    ("xs", "title", "last"),
    [
        ([1990, 1999.96, 2010.03, 2019.95], None, ("2020-01-01", "year")),
        ([1950.2, 1971.6, 2003.4], "Année", ("2003-01-01", "year")),
        ([2019, 2019.25, 2019.5, 2019.75], "Time", ("2019-10-01", "quarter")),
        ([2019 + month / 12 for month in range(8)], None, ("2019-08-01", "month")),
        ([decimal_year(date(2020, 3, day)) for day in (2, 9, 23)], None, ("2020-03-23", "day")),
        ([1900, 2000], "Mass (g)", (None, None)),
        ([0, 1000, 2000], "Year", (None, None)),
    ],
)
def test_places_on_an_axis_of_years(xs, title, last):
    assert times(line(xs, x_title=title))[-1] == last


@pytest.mark.parametrize(
    ("title", "full_value", "base_unit"),
    [
        ("Revenue ($ in millions)", 4.1e6, "$"),
        ("Revenue in billion U.S. dollars", 4.1e9, "U.S. dollars"),
        ("Number of arrivals in thousands", 4100, None),
        ("Revenue in m illion euros", 4.1e6, "euros"),
        ("Visitors inthousand s", 4100, None),
        ("Millions of people", 4.1e6, "people"),
        ("Output, million tonnes", 4.1e6, "tonnes"),
        ("Gross value added (£bn)", 4.1e9, "£"),
        ("Sales $m", 4.1e6, "$"),
        ("Area ('000 ha)", 4100, "ha"),
        ("Stock in 1,000 head", 4100, "head"),
        ("Payroll (£1,000,000s)", 4.1e6, "£"),
        ("Output (100 million yuan)", 4.1e8, "yuan"),
        ("Cells (×10⁹/L)", 4.1e9, "/L"),
        ("Umsatz in Mio. €", 4.1e6, "€"),
        ("Schulden (Billionen Euro)", 4.1e12, "Euro"),
        ("Kosten (T€)", 4100, "€"),
        ("Dépenses en milliards d'euros", 4.1e9, "euros"),
        ("Ventas (miles de millones de euros)", 4.1e9, "euros"),
        ("Población en miles", 4100, None),
        ("PIB (billones de pesos)", 4.1e12, "pesos"),
        ("Valori in Mln/€", 4.1e6, "€"),
        ("Receita (R$ bilhões)", 4.1e9, "R$"),
        ("Produção (mil toneladas)", 4100, "toneladas"),
        ("Umsatz in Mill. Euro", 4.1e6, "Euro"),
        ("Debt (Bil. of $)", 4.1e9, "$"),
        ("Sales ($ Mil.)", 4.1e6, "$"),
        ("Receita em R$ mil.", 4100, "R$"),
        ("Sales Mil $", 4.1, None),
        ("Output of the mill.", 4.1, None),
        ("Revenue (Rs Cr)", 4.1e7, "Rs"),
        ("Count x 1000", 4100, None),
        ("Calls (in hundreds)", 410, None),
        ("Calls (hundreds of thousands)", 4.1e5, None),
        ("GDP (constant 2015 US$, billions)", 4.1e9, "constant 2015 US$"),
        ("Emissions in kt (millions)", 4.1e6, "kt"),
        ("Mt CO2/yr", 4.1, "Mt CO2/yr"),
        ("Wages (in €, gross)", 4.1, "€"),
        ("Births per 1,000 women", 4.1, "per 1,000 women"),
        ("Fälle je 100.000 Einwohner", 4.1, "je 100.000 Einwohner"),
        ("Surface tension [mN/m]", 4.1, "mN/m"),
        ("Force (mN)", 4.1, "mN"),
        ("Mn content", 4.1, None),
        ("MDS 2", 4.1, None),
        ("Cells in the MLN", 4.1, None),
        ("Sales (MLN EUR)", 4.1e6, "EUR"),
        ("Output (Mn tonnes)", 4.1e6, "tonnes"),
        ("Δ log(Price)", 4.1, None),
        ("Users (M)", 4.1, "M"),
        ("Anteil in Prozent", 4.1, "%"),
        ("Percentage of adults", 4.1, "%"),
        ("Change (percentage points)", 4.1, "percentage points"),
        ("Distance (miles)", 4.1, "miles"),
        ("Height (m)", 4.1, "m"),
        ("CO2 (parts per million)", 4.1, "parts per million"),
        ("Cases (per 100,000)", 4.1, "per 100,000"),
        ("Deaths per million", 4.1, None),
        ("Deaths in 1,000 births", 4.1, None),
        ("Cities over 1 million", 4.1, None),
        ("Number of billion-dollar disasters", 4.1, None),
        ("Outlay (Rs lakh crore)", 4.1e12, "Rs"),
        ("Debito (migliaia di miliardi di euro)", 4.1e12, "euro"),
        ("Habitants (centaines de milliers)", 4.1e5, None),
        ("Umsatz Mio. €", 4.1e6, "€"),
        ("Umsatz Bio. €", 4.1, None),
        ("Dette en billions de dollars", 4.1, None),
        ("Rent (€ m-2)", 4.1, "€ m-2"),
        ("Tasa (x 1000 hab.)", 4.1, None),
        ("Deaths in 100,000", 4.1, None),
        ("Popolazione (1000 abitanti)", 4100, "abitanti"),
        ("log(Population in millions)", 4.1, None),
        ("Population (millions, log scale)", 4.1e6, None),
        ("1000 grain weight (g)", 4.1, "g"),
        ("Billion Dollar Disasters", 4.1, None),
        ("Écart en points de %", 4.1, "percentage points"),
        ("Odds ratio (95% CI)", 4.1, None),
        ("Score (mean)", 4.1, None),
        ("Income (Germany)", 4.1, None),
        ("Einkommen (Österreich)", 4.1, None),
        ("Sales (UK)", 4.1, None),
        ("Capacity (MW)", 4.1, "MW"),
        ("Energy (Joules)", 4.1, "Joules"),
        ("Millionaires", 4.1, None),
        ("Percentile", 4.1, None),
        ("Location quotient (LQ)", 4.1, None),
        ("Index (2000 = 100)", 4.1, None),
    ],
)
def test_an_axis_title_gives_the_unit(title, full_value, base_unit):
    [row] = rows_of(Chart(kind="bar", y_title=title, rows=(Row(value=4.1),)))
    assert (row.value, row.full_value, row.base_unit) == (4.1, full_value, base_unit)
    assert row.value_title == title


@pytest.mark.parametrize(
    ("row", "heading", "unit"),
    [
        ({"unit": "$"}, {"subtitle": "In billions"}, "billion $"),
        ({"unit": "%"}, {"title": "Spending (in billions)"}, "%"),
        ({}, {"subtitle": "% of adults who own a pet"}, "%"),
        ({}, {"title": "Foreign-born population, in millions"}, "million"),
        ({}, {"title": "Millions of Americans lack cover"}, None),
        ({}, {"title": "How long to reach 50 million users?"}, None),
        ({}, {"title": "Browser usage (August 2013)"}, None),
        ({}, {"notes": ("Source: ONS", "£ millions")}, "million £"),
        ({}, {"notes": ("Note: figures in thousands",)}, "thousand"),
        ({}, {"notes": ("Sales reached $3 billion", "million")}, None),
        ({}, {"notes": ("in millions", "in billions")}, None),
        ({}, {"title": "Valori in MIn/€ Totale: 5.560"}, "Mln/€"),
        ({}, {"title": "Debt as a percentage of GDP"}, "%"),
        ({}, {"title": "Deaths (per 100,000 people)"}, "per 100,000 people"),
        ({}, {"notes": ("DEATH RATE (PER 10,000 LIVING) BY CAUSE",)}, "PER 10,000 LIVING"),
        ({}, {"subtitle": "What percentage of forms are on paper?"}, "%"),
        ({}, {"title": "Among adults, the % who read"}, "%"),
        ({}, {"title": "Top states Percentage of firms that export"}, "%"),
        ({}, {"title": "Oil (2010–2050) million barrels per day"}, "million barrels per day"),
        ({}, {"title": "The fire cost two billion dollars"}, None),
        ({}, {"title": "Unemployed, thousands of persons"}, "thousand persons"),
        ({}, {"title": "Revenue in billion Japanese yen"}, "billion Japanese yen"),
        ({}, {"title": "Mould found in millions of homes"}, None),
        ({}, {"notes": ("10Q, 000", "000:000:0")}, None),
        ({"series": "16% trimmed mean"}, {"notes": ("%",)}, "%"),
        ({}, {"notes": ("%",)}, "%"),
        ({}, {"notes": ("% change is shown above the bars", "10 million")}, None),
        ({"label": "Sales (millions)"}, {"notes": ("(millions)",)}, None),
        ({"series": "Under $50, 000"}, {}, None),
        ({"series": "10 million"}, {}, None),
        ({"series": "Exports (million tonnes)"}, {}, "million tonnes"),
        ({"series": "Over 1 million"}, {}, None),
        ({"series": "Euro"}, {}, None),
    ],
)
def test_a_heading_or_a_legend_gives_the_unit(row, heading, unit):
    assert rows_of(Chart(kind="bar", rows=(Row(value=1, **row),)), **heading)[0].unit == unit


def test_ticks_that_were_multiplied_out_are_not_multiplied_again():
    def full(value, multiplied):
        chart = Chart(kind="bar", y_title="Sales (million $)", rows=(Row(value=value),))
        [row] = understood(figure(chart), multiplied).charts[0].rows
        return row.full_value, row.base_unit

    assert full(5e6, [0]) == full(5e6, None) == full(5, None) == (5e6, "$")
    assert full(5e6, []) == (5e12, "$")


def test_a_second_axis_keeps_its_own_title_and_unit():
    left = Row(series="Sales", label="A", value=2, unit="million $")
    right = Row(series="Margin", label="A", value=9, unit="%")
    stored = Chart(kind="line", y_title="Sales ($m)", rows=(left, right))
    assert [row.value_title for row in rows_of(stored)] == ["Sales ($m)", None]
    named = (
        replace(left, unit=None, value_title="Sales ($m)"),
        replace(right, unit=None, value_title="Stores"),
    )
    chart = replace(stored, rows=rows_of(replace(stored, rows=named), title="Sales in millions"))
    assert [(m.title, m.unit) for m in measures_of(chart)] == [
        ("Sales ($m)", "$m"),
        ("Stores", None),
    ]


def test_rows_without_a_title_are_on_the_first_axis():
    rows = Row(series="Margin", value=9, value_title="Percent"), Row(series="Sales", value=2)
    found = rows_of(Chart(kind="bar", y_title="Sales ($m)", rows=rows))
    assert [(row.value_title, row.unit) for row in found] == [
        ("Percent", "%"),
        ("Sales ($m)", "$m"),
    ]


def test_a_line_over_bars_does_not_take_their_headings_unit():
    chart = bars(["A"], title="Sales (billion $)")
    both = understood(figure(chart, replace(chart, kind="line"), title=chart.title))
    assert [chart.rows[0].unit for chart in both.charts] == ["billion $", None]


def test_what_follows_from_an_edit():
    before = understood(figure(bars(["2018", "2019", "2020"], y_title="Sales (million $)"))).charts[
        0
    ]

    def last(chart, **edit):
        rows = (*chart.rows[:-1], replace(chart.rows[-1], **edit))
        row = completed(figure(replace(chart, rows=rows))).charts[0].rows[-1]
        return row.date, row.full_value, row.base_unit, row.value_title

    assert last(before, label="2021", value=3) == ("2021-01-01", 3e6, "$", "Sales (million $)")
    assert last(before, label="Total", unit=None)[:3] == (None, 2, None)
    assert last(before, date="2020-06-15", period=None)[0] == "2020-06-15"
    after = retitled(before, replace(before, y_title="Sales (thousand €)"))
    assert last(after) == ("2020-01-01", 2000, "€", "Sales (thousand €)")


def test_time_runs_forwards_whatever_the_printed_order():
    chart = bars(["Q1 '20", "Q4 '19", "Q3 '19"])
    assert [row.value for row in dimension_of(chart).ordered(chart.rows)] == [2, 1, 0]


def test_an_added_row_finds_its_place_by_its_label():
    chart = line([2000, 2010])
    chart = replace(chart, rows=(*chart.rows, Row(label="2005", value=7)))
    assert [row.value for row in dimension_of(chart).ordered(chart.rows)] == [1, 7, 1]


def test_numbers_in_different_units_stay_as_printed():
    places = {"1 Mo": 1, "6 Mo": 6, "1 Yr": 1, "5 Yr": 5}
    rows = tuple(Row(label=label, x=x, value=1) for label, x in places.items())
    dimension = dimension_of(Chart(kind="line", rows=rows))
    assert (dimension.scale, dimension.ordered(reversed(rows))) == ("categories", list(rows))


def test_categories_keep_their_order_though_each_series_lacks_some():
    rows = [
        Row(series=series, label=label, value=1, box=Box(ord(label), 0, ord(label) + 1, 1))
        for series, labels in (("North", "ACE"), ("South", "BCD"))
        for label in labels
    ]
    ordered = dimension_of(Chart(kind="bar", rows=tuple(rows))).ordered(rows)
    assert "".join(row.label for row in ordered) == "ABCCDE"


WORDS = "2019|1|0|000|12|31|99|Q4|feb|in|million|mil|$|m|%|(|)|/|-|.|,|'|²|10|^|per|\0|İ|ß| "
PIECES = st.sampled_from(WORDS.split("|"))
TEXTS = st.none() | st.text(max_size=8) | st.lists(PIECES, max_size=6).map("".join)
NUMBERS = st.floats(-1e308, 1e308) | st.floats(990, 2310)
ROWS = st.builds(
    Row, series=TEXTS, label=TEXTS, group=TEXTS, unit=TEXTS, x=st.none() | NUMBERS, value=NUMBERS
)


@given(st.lists(ROWS, max_size=4), TEXTS, TEXTS)
def test_any_table_is_completed_once_and_for_all(rows, title, x_title):
    chart = Chart(kind="line", title=title, x_title=x_title, y_title=title, rows=tuple(rows))
    reading = understood(figure(chart))
    [chart] = reading.charts
    assert completed(reading) == reading
    assert [row.value for row in chart.rows] == [row.value for row in rows]
    assert len(dimension_of(chart).ordered(chart.rows)) == len(rows)
    assert all(abs(row.full_value) < float("inf") for row in chart.rows if row.full_value)
    assert all(split_unit(row.unit).base == row.base_unit for row in chart.rows)


def test_a_point_just_before_a_year_among_yearly_points_is_of_that_year():
    chart = line([*range(1900, 2000, 10), 1999.6])
    rows = completed(Reading(kind="line", status="read", charts=(chart,))).charts[0].rows
    assert (rows[-1].date, rows[-1].period) == ("2000-01-01", "year")


def test_multipliers_that_contradict_each_other_are_not_applied():
    reading = Reading(kind="bar", status="read", charts=(bars("AB", title="Values in billion €"),))
    assert understood(reading).charts[0].rows[1].full_value == 1e9
    row = understood(replace(reading, notes=("Values in million €",))).charts[0].rows[1]
    assert (row.unit, row.full_value) == (None, 1)


@pytest.mark.parametrize(
    ("labels", "years"),
    [
        (["98", "99", "00", "01"], [1998, 1999, 2000, 2001]),
        (["10", "20", "30", "40"], [None] * 4),
        (["40", "30", "20", "10"], [None] * 4),
    ],
)
def test_two_digits_are_years_only_where_they_turn_the_century(labels, years):
    assert [time and time.start.year for time in times_of(labels)] == years


def test_a_percentage_is_found_wherever_it_is_stated():
    assert axis_unit("Percents") == "%"
    assert heading_unit("Core inflation measures % YoY") == "%"
    assert remarked_unit(["Drivers of growth (Percent)1"], titled=False) == "%"
    assert heading_unit("Prices rose by 5 % overall") is None


@pytest.mark.parametrize(
    ("names", "dates"),
    [
        (["Census 2001", "Census 2011"], ["2001-01-01", "2011-01-01"]),
        (["Poland: 2010", "Poland: 2020"], ["2010-01-01", "2020-01-01"]),
        (["Change since 2000", "Change since 2010"], [None, None]),
        (["2010 prices", "2015 prices"], [None, None]),
        (["n = 1950", "n = 2010"], [None, None]),
        (["Windows 2000", "Office 2010"], [None, None]),
    ],
)
def test_series_or_panels_whose_names_differ_only_in_a_year_stand_for_it(names, dates):
    rows = tuple(Row(series=name, label="Oak", value=1) for name in names)
    assert [row.date for row in rows_of(Chart(kind="bar", rows=rows))] == dates
    panels = understood(figure(*(bars(["Oak"], title=name) for name in names)))
    assert [chart.rows[0].date for chart in panels.charts] == dates


def test_a_series_year_does_not_make_x_a_year_at_the_next_edit():
    rows = tuple(Row(series="2011", x=x, value=1) for x in (1200, 1500))
    reading = understood(figure(Chart(kind="line", x_title="Mass (g)", rows=rows)))
    assert {row.date for row in completed(reading).charts[0].rows} == {"2011-01-01"}


@pytest.mark.parametrize(
    ("values", "dated", "period"),
    [
        (range(12), False, "year"),
        ([0, 3, 6, 9, 6, 3, 0, 3, 6, 9, 6, 3], False, "year"),
        ([0, 5] * 6, False, "month"),
        (range(12), True, "month"),
    ],
)
def test_a_line_under_years_has_months_only_if_it_turns_within_years(values, dated, period):
    rows = tuple(
        Row(x=2010.04 + 0.37 * i, value=value, date="2010-01-15" if dated and not i else None)
        for i, value in enumerate(values)
    )
    reading = understood(figure(Chart(kind="line", rows=rows)))
    assert {row.period for row in reading.charts[0].rows} == {period}
    assert completed(reading) == reading


def test_a_few_strayed_corners_do_not_make_a_yearly_line_quarterly():
    xs = [1995, 1998, 2000, 2004.8, 2006.75, 2008, 2009.25, 2013.25, 2016, 2017]
    assert times(line(xs))[3:5] == [("2005-01-01", "year"), ("2007-01-01", "year")]


def periods(*lines, **chart):
    rows = (Row(series=str(i), x=x, value=y) for i, own in enumerate(lines) for x, y in own)
    return {row.period for row in rows_of(Chart(kind="line", rows=tuple(rows), **chart))}


def test_a_smooth_line_has_months_only_with_a_point_in_most():
    assert periods([(2000 + month / 12, month) for month in range(60)]) == {"month"}
    assert periods([(2000 + month / 12, month) for month in range(0, 170, 7)]) == {"year"}


def test_slips_in_the_tracing_do_not_make_yearly_lines_monthly():
    calm = [(2010.04 + 0.37 * i, i) for i in range(12)]
    restless = [(x, 5 * (i % 2)) for x, i in calm]
    assert periods(restless, calm) == {"month"}
    assert periods(restless, *[calm] * 4) == {"year"}
    decades = [(1950.04 + 0.37 * i, i % 2) for i in range(120)]
    assert periods(decades, x_title="Year") == {"year"} != periods(decades, x_title="Date")


def test_a_yearly_curve_stays_yearly_where_its_turns_are_traced_between_years():
    assert periods([(2000 + 11 / 35 * i, abs(i % 10 - 5)) for i in range(36)]) == {"year"}


@pytest.mark.parametrize("initials", ["JFMAMJJASOND", "EFMAMJJASOND", "GFMAMGLASOND"])
def test_initials_are_months_of_the_year_that_the_series_names(initials):
    lengths = {"2017": 3, "2016": 12, "Mean": 12}
    rows = (Row(series=s, label=i, value=1) for s, n in lengths.items() for i in initials[:n])
    found = times(Chart(kind="line", rows=tuple(rows)))
    assert (found[2], found[9]) == (("2017-03-01", "month"), ("2016-07-01", "month"))
    assert set(found[15:]) == {(None, None)}


def test_other_letters_are_no_months():
    assert set(times(bars(list("ABCDEF"), title="2016"))) == {("2016-01-01", "year")}


def test_points_between_ticks_that_are_quarters_lie_in_quarters():
    ticks = {2019: "Q1 2019", 2020: "Q1 2020"}
    xs = (2019, 2019.13, 2019.31, 2019.62, 2019.87, 2020)
    rows = tuple(Row(x=x, label=ticks.get(x), value=1) for x in xs)
    assert times(Chart(kind="line", rows=rows))[3] == ("2019-07-01", "quarter")


def panels_with(remarks, count=2, scale=1):
    """Panels of 100 by 100 side by side, 50 apart, and remarks given with their left and top."""

    def box(left, top, width, height):
        return Box(*(scale * n for n in (left, top, left + width, top + height)))

    rows = (Row(label="Oak", value=2, box=box(150 * i, 100, 100, 100)) for i in range(count))
    charts = (Chart(kind="bar", rows=(row,)) for row in rows)
    placed = [Remark(text, box(left, top, 30, 8)) for text, left, top in remarks]
    return understood(figure(*charts), [], placed).charts


@pytest.mark.parametrize("scale", [1, 3])
def test_each_panel_takes_the_unit_that_stands_by_it(scale):
    charts = panels_with([("£ millions", -20, 85), ("in %", 110, 85)], scale=scale)
    assert [(c.y_title, c.rows[0].value_title, c.rows[0].unit) for c in charts] == [
        ("£ millions", "£ millions", "million £"),
        ("in %", "in %", "%"),
    ]


def test_of_two_multipliers_the_one_by_the_chart_holds():
    remarks = [("Values in billion €", 60, 0), ("Values in million €", 60, 85)]
    [chart] = panels_with(remarks, count=1)
    assert (chart.y_title, chart.rows[0].full_value) == (None, 2e6)


@pytest.mark.parametrize(
    ("texts", "unit"), [(["Mean of days waited", "days"], "days"), (["Mean of", "days"], None)]
)
def test_a_word_of_the_title_is_a_remark_only_where_it_is_printed_again(texts, unit):
    rows = (Row(label="Oak", value=2, box=Box(0, 10, 100, 100)),)
    chart = Chart(kind="bar", title="Mean of days waited", rows=rows)
    remarks = [Remark(text, Box(0, 0, 30, 8)) for text in texts]
    assert understood(figure(chart), [], remarks).charts[0].rows[0].unit == unit


@pytest.mark.parametrize("question", ["Quale percentuale è analogica?", "Wie viel Prozent lesen?"])
def test_a_question_may_ask_for_a_percentage(question):
    assert heading_unit(question) == "%"


def test_a_loose_unit_is_no_title_of_two_value_axes():
    box = Box(0, 10, 100, 100)
    rows = (Row(series=unit, label="Oak", value=1, unit=unit, box=box) for unit in "%$")
    remark = Remark("$ millions", Box(80, 0, 100, 8))
    [chart] = understood(figure(Chart(kind="line", rows=tuple(rows))), [], [remark]).charts
    assert [(row.unit, row.value_title) for row in chart.rows] == [("%", None), ("million $", None)]


@pytest.mark.parametrize("text", ["Euro", "Years", "million", "10 million tonnes"])
def test_a_name_or_an_amount_is_no_axis_title(text):
    [chart] = panels_with([(text, 0, 85)], count=1)
    assert (chart.y_title, chart.rows[0].unit) == (None, None)


def test_of_two_multipliers_among_the_marks_that_by_nearly_all_of_them_holds():
    def unit(high):
        tops = [0] * high + [200] * (10 - high)
        boxes = (Box(10 * i, top, 10 * i + 8, top + 50) for i, top in enumerate(tops))
        chart = Chart(kind="bar", rows=tuple(Row(label="Oak", value=1, box=box) for box in boxes))
        remarks = [
            Remark(f"Values in {word} €", Box(60, top, 100, top + 8))
            for word, top in (("billion", 0), ("million", 180))
        ]
        return understood(figure(chart), [], remarks).charts[0].rows[-1].unit

    assert (unit(1), unit(5)) == ("million €", None)


def test_a_percent_under_an_axis_of_years_is_of_the_values():
    chart = bars(["2016", "2017", "2018", "2019"], x_title="% who listen", title="% of adults")
    assert rows_of(chart)[0].unit == "%"


@pytest.mark.parametrize("late", [0, 0.125])
def test_the_corners_of_a_smooth_line_keep_step_with_quarters(late):
    quarters = [q for q in range(39) if q % 7 not in (1, 4, 5)]
    strays = (-0.06, 0, 0, 0, 0.06)
    xs = [2010 + late + q / 4 + strays[i % 5] for i, q in enumerate(quarters)]
    firsts = [f"{2010 + q // 4}-{q % 4 * 3 + 1:02}-01" for q in quarters]
    assert times(line(xs)) == [(first, "quarter") for first in firsts]


def test_a_smooth_line_of_no_whole_number_of_years_has_no_period():
    reading = understood(figure(line([2010.3 + 0.37 * i for i in range(16)])))
    assert {(row.date, row.period) for row in reading.charts[0].rows} == {(None, None)}
    assert completed(reading) == reading


@pytest.mark.parametrize(
    ("labels", "y_title", "heading", "unit"),
    [
        ("Small|Large", "Number of mergers", "Size (in millions of dollars)", None),
        ("Small|Large", "Anzahl der Firmen", "Wachstum in %", None),
        ("<50|50-100", "Number of mergers", "Size (in millions)", None),
        ("2018|2019", "Number of visitors", "Visitors (in millions)", "million"),
        ("Oslo|Rome", "Number of deaths", "Deaths (per 100,000)", "per 100,000"),
        ("Oslo|Rome", "Number of days", "Waiting time (days)", "days"),
        ("Oslo|Rome", "Sales", "Trade (in millions of dollars)", "million dollars"),
    ],
)
def test_a_number_of_things_takes_only_a_unit_that_counts(labels, y_title, heading, unit):
    assert rows_of(bars(labels.split("|"), y_title=y_title, title=heading))[0].unit == unit


@pytest.mark.parametrize(("value", "full"), [(4.6, 4.6e6), (4_650_588, 4_650_588)])
def test_amounts_printed_in_full_are_not_in_the_top_ticks_millions(value, full):
    chart = Chart(kind="bar", y_title="million", rows=(Row(value=value, unit="$"),))
    [row] = understood(figure(chart), []).charts[0].rows
    assert (row.full_value, row.base_unit) == (full, "$")


@pytest.mark.parametrize(
    ("title", "printed", "restated"),
    [
        ("Speed (m/s)", "c", "Speed (c)"),
        ("Age (years)", "y", "Age (years)"),
        ("Time (hours)", "pm", "Time (hours)"),
        ("Price ($)", "p", "Price ($)"),
        ("Speed", "c", "Speed"),
    ],
)
def test_the_unit_on_the_ticks_outranks_the_titles(title, printed, restated):
    assert as_on_ticks(title, printed) == restated


def test_a_yearly_line_that_is_traced_a_little_early_begins_in_its_year():
    found = times(line([1915.95 + 0.4 * i for i in range(11)]))
    assert (found[0], found[-1]) == (("1916-01-01", "year"), ("1920-01-01", "year"))
