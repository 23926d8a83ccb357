import math
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unchart_pipeline.describe import data_tables, describe
from unchart_pipeline.describe.subject import caption_subject
from unchart_pipeline.describe.wording.amounts import amount
from unchart_pipeline.geometry import Box
from unchart_pipeline.languages import CODES, language_for
from unchart_pipeline.result import Chart, Crossing, Curve, Description, Reading, Row, Sketch

ENGLISH = language_for("en")
YEARS = ["2018", "2019", "2020", "2021", "2022"]


def rows(labels, values, **fields):
    fields = {"basis": "printed", **fields}
    return [Row(label=label, value=v, **fields) for label, v in zip(labels, values, strict=True)]


def points(pairs, **fields):
    return [Row(x=x, value=value, **fields) for x, value in pairs]


def reading(kind, table, status="read", **fields):
    return Reading(
        kind=kind, status=status, charts=(Chart(kind=kind, rows=tuple(table), **fields),)
    )


def alt(kind, table, **fields):
    return describe(reading(kind, table, **fields)).alt_text


PETS = reading("bar", rows(["Dogs", "Cats", "Fish"], [48, 31, 5], unit="%"), title="Pets")


def test_bars():
    description = describe(PETS)
    assert description.alt_text == (
        "Bar chart titled “Pets”. The values are 48% for Dogs, 31% for Cats, and 5% for Fish."
    )
    assert description.long_description.endswith("Values: Dogs, 48%; Cats, 31%; Fish, 5%.")
    assert "about" not in description.long_description


def test_measured_values_are_estimates():
    description = describe(reading("bar", rows("ABC", [48, 31, 5], basis="measured")))
    assert "about 48 for A" in description.alt_text
    assert description.long_description.count("estimates") == 1


@pytest.mark.parametrize(
    ("values", "uncertainty", "claim"),
    [
        ([48, 47, 20, 10, 5], 0.4, "highest value is 48 for A, followed by 47 for B"),
        ([48, 47, 20, 10, 5], 0.6, "highest values are 48 for A and 47 for B"),
        ([48, 48, 20, 10, 5], 0, "highest value is 48 for A and B"),
        ([48, 31, 30, 10, 5], 0.6, "highest value is 48 for A; the lowest"),
        ([9, 9, 9, 9, 1], 0, "highest value is 9 for A, B, C, and D"),
        ([7, 7, 7, 7, 7], 0, "much the same, at 7."),
        ([48, 47, 47.5, 47, 48], 1, "much the same, at 47 to 48"),
        ([4, -2, 9, -1, 3], 0, "negative for B and D"),
    ],
)
def test_only_sure_differences_are_ranked(values, uncertainty, claim):
    assert claim in alt("bar", rows("ABCDE"[: len(values)], values, uncertainty=uncertainty))


@pytest.mark.parametrize(
    ("values", "claim"),
    [
        ([1, 2, 3, 4, 5], "rise from 1 in 2018 to 5 in 2022."),
        ([90, 70, 72, 40, 10], "fall from 90 in 2018 to 10 in 2022."),
        ([1, 5, 9, 6, 4], "rise from 1 in 2018 to a peak of 9 in 2020, then fall to 4 in 2022."),
        ([5, 9, 4, 1, 3], "to 9 in 2019, fall to 1 in 2021, then rise to 3"),
        (
            [2, 9, 3, 9, 2],
            "fluctuate, going from 2 in 2018 to 2 in 2022, with a peak of 9 in 2019 and 2021",
        ),
        ([3, 3, 3, 3, 3], "stay at 3 between 2018 and 2022"),
    ],
)
@pytest.mark.parametrize("kind", ["bar", "line", "area"])
def test_time_runs_forwards_however_it_is_printed(kind, values, claim):
    table = rows(YEARS, values)
    assert claim in alt(kind, table)
    assert claim in alt(kind, table[::-1])


@pytest.mark.parametrize(
    ("labels", "in_time"),
    [
        (["Nov", "Dec", "Jan"], True),
        (["Q4 '19", "Q1 '20", "Q2 '20"], True),
        (["2018/19", "2019/20", "2020/21*"], True),
        (["Mars", "Juno", "Mayo"], False),
        (["1000", "1500", "2000"], False),
        (["2019", "2020", "Total"], False),
    ],
)
def test_bars_have_a_trend_only_over_time(labels, in_time):
    assert ("rise" in alt("bar", rows(labels, [1, 2, 3]))) == in_time


def test_grouped_and_stacked_bars():
    table = rows("ABC", [5, 9, 4], series="Men") + rows("ABC", [3, 1, 2], series="Women")
    assert "9 for B (Men)" in alt("bar", table)
    assert "highest for Men in every category" in alt("bar", table)
    stacked = alt("bar", table, stacked=True)
    assert "totals are 10 for B" in stacked and "largest part throughout is Men" in stacked


def test_stacks_of_shares_have_no_highest_total():
    table = rows("AB", [60, 30], series="Yes") + rows("AB", [41, 70], series="No")
    assert "total" not in describe(reading("bar", table, stacked=True)).long_description


def test_values_in_different_units_are_not_compared():
    table = rows("AB", [900, 500], series="Pay", unit="$") + rows(
        "AB", [2, 8], series="Idle", unit="%"
    )
    text = alt("bar", table)
    assert "Pay: the values are $900 for A and $500 for B" in text
    assert "Idle: the values are 8% for B and 2% for A" in text


@pytest.mark.parametrize(
    ("heights", "claim"),
    [
        ([1, 4, 9, 4, 1], "roughly symmetric"),
        ([9, 6, 3, 2, 1], "skewed to the right"),
        ([1, 2, 3, 6, 9], "skewed to the left"),
        ([2, 9, 1, 8, 2], "more than one peak"),
        ([114, 102, 81, 101, 108], "roughly uniform"),
        ([1, 4, 9, 4, 1], "The tallest bar, for 20 to 30, reaches 9"),
    ],
)
def test_histograms(heights, claim):
    bins = [f"{low}-{low + 10}" for low in range(0, 50, 10)]
    assert claim in alt("bar", rows(bins, heights), histogram=True)


def test_pareto_pie_and_radar():
    table = rows("ABCDE", [120, 50, 15, 10, 5])
    assert "two largest make up about 85% of the total" in alt("pareto", table)
    assert "largest makes up about 60% of the total" in alt("pie", table)
    assert "shares are 70% for A, 20% for B" in alt("pie", rows("ABC", [70, 20, 10], unit="%"))
    two = rows("ABC", [5, 6, 1], series="Old") + rows("ABC", [3, 4, 2], series="New")
    assert "highest for Old in two of the three categories" in alt("radar", two)


def test_lines_cross_only_where_they_surely_change_places():
    demand = points([(100, 9), (500, 1)], series="D")
    supply = points([(100, 3), (500, 7)], series="S")
    text = alt("line", demand + supply, x_title="Quantity")
    assert (
        "fall for D" in text and "cross at a value of about 5 where Quantity is about 300" in text
    )
    grazing = points([(100, 3), (500, 1.1)], series="S", uncertainty=0.2)
    assert "cross" not in describe(reading("line", demand + grazing)).long_description


def test_a_dense_line_is_told_by_its_turning_points():
    wave = points((x, round(100 * math.sin(x * math.pi / 100), 2)) for x in range(201))
    listing = describe(reading("line", wave)).long_description.split("\n")[-1]
    places = re.findall(r"at (\d+),", listing)
    assert {"0", "50", "150", "200"} <= set(places) and len(places) < 12


def test_a_dense_curve_that_never_turns_is_told_by_its_bends():
    knee = points((x, max(x, 9 * x - 480)) for x in range(101))
    listing = describe(reading("line", knee)).long_description.split("\n")[-1]
    assert listing == "Selected values: at 0, about 0; at 60, about 60; at 100, about 420."


def test_a_line_over_decades_is_given_no_months():
    table = points((1950 + 0.06 * i * i, i % 3) for i in range(30))
    assert "January" not in describe(reading("line", table, x_title="Year")).long_description


@pytest.mark.parametrize(
    ("x", "label", "entry"),
    [
        (2003, "2003", "; 2003, about 5;"),
        (1200, "1200", "; at 1,200, about 5;"),
        (1200, "Strike", "; Strike (at 1,200), about 5;"),
    ],
)
def test_a_label_that_only_repeats_its_place_is_said_once(x, label, entry):
    table = [Row(x=x - 1, value=1), Row(x=x, label=label, value=5), Row(x=x + 1, value=9)]
    assert entry in describe(reading("line", table)).long_description


def test_dates():
    table = [Row(x=2020 + (m - 1) / 12, date=f"2020-{m:02}-01", value=m) for m in (2, 6, 11)]
    assert "about 2 around February 2020 to about 11 around November 2020" in alt("line", table)


@pytest.mark.parametrize(
    ("values", "claim"),
    [
        ([1, 3, 2, 5, 6, 6, 8, 9], "strong positive correlation"),
        ([9, 8, 6, 6, 5, 2, 3, 1], "strong negative correlation"),
        ([5, 1, 9, 3, 8, 2, 7, 4], "no clear upward or downward trend"),
        ([1, 5, 8, 9, 9, 8, 5, 1], "rises, then falls"),
        ([1, 1, 2, 3, 6, 12, 22, 40], "rise along a curve"),
    ],
)
def test_scatter(values, claim):
    assert claim in alt("scatter", points(enumerate(values)))


def test_one_far_point_is_not_a_correlation():
    cloud = [*enumerate([5, 1, 9, 3, 8, 2, 7, 4]), (100, 100)]
    assert "correlation" not in alt("scatter", points(cloud))


def test_boxes():
    narrow = Row(label="A", value=9, min=6, q1=8, q3=10, max=12, basis="printed")
    wide = Row(label="B", value=5, min=0, q1=2, q3=8, max=11, basis="printed")
    assert "9 for A, the middle half runs from 8 to 10, and the whiskers run from 6" in alt(
        "box", [narrow]
    )
    assert "halves run from 8 to 10 for A and from 2 to 8 for B" in alt("box", [narrow, wide])
    more = [replace(narrow, label=label) for label in "ACD"]
    assert "widest box, for B, runs from 2 to 8" in alt("box", [*more, wide])


def test_panels_are_all_described():
    charts = tuple(
        Chart(kind="pie", title=title, rows=tuple(rows(["Yes", "No"], values, unit="%")))
        for title, values in (("North", [70, 30]), ("South", [20, 80]))
    )
    text = describe(Reading(kind="pie", status="read", title="Votes", charts=charts)).alt_text
    assert text.startswith("Two pie charts titled “Votes”.")
    assert (
        "North: the shares are 70% for Yes" in text and "South: the shares are 80% for No" in text
    )


def test_bars_and_a_line_in_one_panel():
    charts = tuple(
        Chart(kind=kind, rows=tuple(rows(YEARS[:2], values, box=Box(0, 0, 9, 9))))
        for kind, values in (("bar", [1, 2]), ("line", [8, 3]))
    )
    text = describe(Reading(kind="bar", status="read", charts=charts)).alt_text
    assert text.startswith("Combined bar and line chart. Bars: values rise")
    assert "Line: values fall" in text


def test_of_a_figure_that_needs_review_only_the_sure_is_said():
    table = rows("AB", [5, 9], series="Men") + rows("AB", [3, 1], series="Women")
    unchecked = reading("bar", table, "needs_review", orientation="horizontal", x_title="Pay")
    captioned = describe(unchecked, caption="Figure 2. Pay in two towns. It is uneven.")
    assert (captioned.alt_text, captioned.long_description) == ("Chart: Pay in two towns.",) * 2
    assert describe(replace(unchecked, title="Tovvns")).alt_text == "Chart."
    clear = replace(unchecked, title="Pay in two towns", sure_of_title=True)
    assert describe(clear).alt_text == "Chart titled “Pay in two towns”."
    assert describe(unchecked, tabled=True).long_description is None
    assert data_tables(unchecked, ENGLISH) == []
    assert describe(unchecked, approved=True) == describe(replace(unchecked, status="read"))


def test_a_sketch_is_told_only_where_it_is_sure():
    curves = (Curve(name="D", course="falling"), Curve(name="S", course="rising"))
    sketch = Sketch(curves=curves, crossings=(Crossing(first=0, second=1, label="E"),))
    sure = replace(reading("line", [], "no_table"), sketches=(sketch,))
    assert describe(sure).alt_text == (
        "Schematic line chart. The D curve slopes downward and the S curve slopes upward. "
        "They cross at the point marked E."
    )
    assert describe(replace(sure, status="needs_review")).alt_text == "Chart."


@pytest.mark.parametrize("title", [None, "Time", "Anno", "Trend"])
def test_years_are_no_quantities(title):
    table = points([(1987.02, 3), (1990.5, 9), (1993.92, 4)])
    words = describe(reading("line", table, x_title=title))
    assert "1987" in words.alt_text and "1994" in words.alt_text
    assert not re.search(r"1,9|19\d\d\.\d", words.alt_text + words.long_description)
    founded = rows("AB", [1987.2, 1993.92], basis="measured", uncertainty=0.1)
    assert "about 1994 for B" in alt("bar", founded, y_title="Year founded")


def test_counts_are_whole_and_other_estimates_are_not():
    def told(values, title=None):
        return alt("bar", rows("ABCD", values, basis="measured", uncertainty=0.01), y_title=title)

    assert "about 7 for D" in told([1.01, 2.98, 4.02, 6.97])
    assert "about 1 for A" in told([1.1, 2.8, 4.2, 7], "Frequency")
    assert "about 1.1 for A" in told([1.1, 2.8, 4.2, 7], "Metres")


def test_the_subject_stays_and_the_finding_says_something_however_long_the_names():
    title = "Share of households in each of the region's districts that have a garden of their own"
    table = [
        row
        for name, start in (("Northern districts", 1), ("Southern districts", 9), ("Islands", 5))
        for row in rows(YEARS[:2], [start, 10 - start + 1], series=f"{name} and their suburbs")
    ]
    text = alt("line", [replace(row, unit="%") for row in table], title=title)
    assert title in text and "“Northern districts and their suburbs”, from 1% to 10%" in text


def test_many_series_are_told_by_those_that_stand_out():
    table = [r for n, s in enumerate("ABCDEF") for r in rows(YEARS[:2], [1, 2 + n * n], series=s)]
    assert alt("line", table).endswith(
        "In 2019, the highest value is 27 for F, followed by 18 for E; the lowest is 2 for A. "
        "The largest change is for F, from 1 to 27 between 2018 and 2019. "
        "Every series ends higher than it starts."
    )


@pytest.mark.parametrize("labels", ["AB", YEARS[:2]])
def test_overlapping_answers_have_no_total(labels):
    table = [r for s, v in {"Bus": 99, "Car": 80}.items() for r in rows(labels, [v, 30], series=s)]
    words = describe(reading("bar", [replace(row, unit="%") for row in table], stacked=True))
    assert "99%" in words.alt_text and "total" not in words.long_description


def test_a_whole_that_never_changes_is_told_by_its_parts():
    table = rows(YEARS[:2], [415, 325], series="Men") + rows(YEARS[:2], [20, 110], series="Women")
    assert "rise from 20 to 110 for Women" in alt("bar", table, stacked=True)


def test_a_vertical_line_neither_rises_nor_falls_and_a_wave_has_no_one_peak():
    table = points([(1, 9), (9, 1)], series="AD") + points([(5, 0), (5, 9)], series="LRAS")
    assert "form a vertical line at about 5 for LRAS" in alt("line", table)
    wave = points(enumerate([1, -1] * 5 + [1]))
    assert "fluctuate between about −1 and 1 as x goes" in alt("line", wave)


def test_a_series_that_turns_is_not_told_by_its_ends_alone():
    table = rows(YEARS[:3], [1, 2, 3], series="Cost") + rows(YEARS[:3], [4, 9, 1], series="Profit")
    assert "rise to 9, then fall to 1 for Profit" in alt("line", table)


def test_curves_that_shift_are_told_by_their_order_or_where_they_meet():
    demand = points([(1, 9), (5, 1)], series="D0") + points([(3, 9), (7, 1)], series="D1")
    assert alt("line", demand).endswith("From left to right, the lines are D0 and D1.")
    both = alt("line", demand + points([(1, 1), (7, 7)], series="S"))
    assert "lines for D0 and S cross" in both and ", and D1 and S at about 5" in both


def test_a_long_unit_is_said_once_and_a_short_annotation_is_quoted():
    table = rows("AB", [9, 4], unit="dollars in monthly rent")
    noted = replace(reading("bar", table), notes=("Rents are capped now", "Source: a survey"))
    assert describe(noted).alt_text == (
        "Bar chart. The values are 9 dollars in monthly rent for A and 4 for B. "
        "A note on the figure reads “Rents are capped now”."
    )


def test_a_long_caption_makes_way_and_is_never_cut():
    caption = "Pets, " + "as counted in the homes of the town and around it, " * 4 + "in May."
    text = describe(reading("bar", PETS.charts[0].rows), caption=caption).alt_text
    assert text == "Bar chart. The values are 48% for Dogs, 31% for Cats, and 5% for Fish."


def test_a_total_is_not_the_highest_category():
    text = alt("bar", rows(["A", "B", "C", "D", "E", "Total"], [9, 7, 5, 3, 1, 25]))
    assert "Apart from Total, the highest value is 9 for A" in text


@pytest.mark.parametrize("last", [None, "West"])
def test_one_panel_s_title_is_not_given_to_all(last):
    charts = tuple(replace(PETS.charts[0], title=t) for t in ("North", "South", "East", last))
    words = describe(Reading(kind="bar", status="read", title="West", charts=charts))
    assert words.alt_text.startswith("Four bar charts. North: the highest value is 48%")


def test_months_keep_the_calendar_s_order():
    words = describe(reading("line", rows(["Jan", "Feb", "Mar", "Apr"], [1, 2, 3, 4])))
    assert words.long_description.endswith("Values: Jan, 1; Feb, 2; Mar, 3; Apr, 4.")


def test_beside_a_table_no_value_is_listed():
    measured = reading("bar", rows("ABCD", [48.03, 31.46, 17.52, 5.01], basis="measured"))
    words = describe(measured, tabled=True).long_description
    [table] = data_tables(measured, ENGLISH)
    assert [cell in words for _, cell in table.rows] == [True, False, False, False]


def test_the_subtitle_stands_apart_and_notes_are_quoted():
    noted = replace(PETS, subtitle="Share of homes", notes=("Source: a survey", "n = 20"))
    words = describe(noted)
    assert words.alt_text.startswith("Bar chart titled “Pets”. Share of homes. The values")
    assert words.long_description.endswith("figure read “Source: a survey” and “n = 20”.")


def test_floating_bars_are_no_error_bars():
    spans = {"May": (5, 20), "Oslo": (2, 9), "Rome": (10, 21)}
    table = [
        Row(label=n, value=b - a, low=a, high=b, basis="printed") for n, (a, b) in spans.items()
    ]
    words = describe(reading("bar", table))
    assert "longest bar runs from 5 to 20 for May" in words.alt_text
    assert "error" not in words.long_description


def test_a_heat_map_is_not_summed_up_by_its_diagonal():
    cells = {"A": [1, 0.8, -0.3], "B": [0.8, 1, 0.1], "C": [-0.3, 0.1, 1]}
    table = [row for name, values in cells.items() for row in rows("ABC", values, series=name)]
    assert "Heat map. Off the diagonal, the highest values are 0.8 for B (A)" in alt(
        "heatmap", table
    )


def test_figures_without_tables():
    axes = Chart(kind="line", x_title="Quantity", y_title="Price")
    sketch = Reading(kind="line", status="no_table", charts=(axes,), labels=("D", "S"))
    assert (
        describe(sketch).alt_text
        == "Schematic line chart of Price against Quantity. Its labels include D and S."
    )
    towns = tuple(f"Town {n}" for n in range(200))
    description = describe(Reading(kind="map", status="no_table", title="Trade", labels=towns))
    assert description.alt_text.startswith("Map titled “Trade”. Its labels include Town 0,")
    assert len(description.alt_text) <= 250 and "Town 199" in description.long_description
    photograph = describe(Reading(kind="other", status="not_a_chart"), caption="A dog")
    assert photograph == Description(alt_text=None, long_description=None)


@pytest.mark.parametrize(
    ("caption", "subject"),
    [
        ("Figure 3.2 Pets in U.S. Homes. Dogs lead. (credit: a survey)", "Pets in U.S. Homes"),
        ("Cats vs. Dogs,\n 2020 (data source: a survey)", "Cats vs. Dogs, 2020"),
        ("Source: a survey", None),
        ("Figure 7", None),
        ("(a) Cats. (b) Dogs.", None),
        ("Pie charts are a good way to show shares.", None),
        ("Click the tab to see your data.", None),
        ("Graph of y=12x+3.", None),
        ("Prices (2010 = 100)", "Prices (2010 = 100)"),
    ],
)
def test_caption_subject(caption, subject):
    assert caption_subject(caption) == subject


def test_a_caption_stands_in_for_a_missing_title():
    untitled = reading("bar", PETS.charts[0].rows)
    caption = "This graph shows pets in the town."
    assert describe(untitled, caption=caption).alt_text.startswith("Bar chart: pets in the town.")
    assert describe(PETS, caption=caption) == describe(PETS)


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (0.1 + 0.2, None, "0.3"),
        (-1.5, "$ per gallon", "−$1.50 per gallon"),
        (1200.5, "billions of dollars", "1.2005 trillion dollars"),
        (3, "million €", "€3 million"),
        (2_500_000, None, "2.5 million"),
        (2_500_001, "kg", "2,500,001 kg"),
        (129, "£1,000,000s", "£129 million"),
        (175_000, "thousand", "175 million"),
        (5, "billion 2012 $", "5 billion (2012 $)"),
        (7, "per 1,000 people", "7 per 1,000 people"),
        (45, "% of GDP", "45% of GDP"),
        (1.2e-9, "m", "1.2 × 10^−9 m"),
    ],
)
def test_amount(value, unit, text):
    assert amount(ENGLISH, value, unit) == text


NAMES = st.none() | st.sampled_from(["Oak", "Elm", "A name that goes on and on " * 12])
NUMBERS = st.integers(-3, 3).map(float) | st.floats(-1e12, 1e12).map(lambda v: round(v, 6))
KINDS = st.sampled_from(
    ["area", "bar", "box", "heatmap", "line", "pareto", "pie", "radar", "scatter"]
)


@st.composite
def charts(draw):
    row = st.builds(
        Row,
        value=NUMBERS,
        series=NAMES,
        label=draw(
            st.sampled_from(
                [NAMES, st.none(), st.sampled_from(YEARS), st.sampled_from(["0-5", "5-10"])]
            )
        ),
        x=draw(st.sampled_from([st.none(), NUMBERS])),
        unit=draw(st.sampled_from([st.none(), st.sampled_from(["%", "$"])])),
        uncertainty=st.sampled_from([0, 0.6]),
    )
    flags = {"stacked": st.booleans(), "histogram": st.booleans()}
    titles = {"title": NAMES, "x_title": NAMES, "y_title": NAMES}
    return draw(
        st.builds(Chart, kind=KINDS, rows=st.lists(row, max_size=12).map(tuple), **flags, **titles)
    )


@settings(max_examples=120, deadline=None, derandomize=True)
@given(st.lists(charts(), min_size=1, max_size=3), NAMES, st.sampled_from(CODES))
def test_any_table_fits_and_an_unchecked_one_gives_no_number(panels, caption, code):
    figure = Reading(kind=panels[0].kind, status="read", charts=tuple(panels))
    description = describe(figure, caption=caption, language=language_for(code))
    for table in data_tables(figure, language_for(code)):
        assert all(len(row) == len(table.headings) and all(row) for row in table.rows)
    assert 0 < len(description.alt_text) <= 250
    assert not re.search(r"\b(None|nan|inf)\b", description.alt_text + description.long_description)
    unchecked = describe(replace(figure, status="needs_review"), caption=caption)
    assert len(unchecked.alt_text) <= 250
    words = unchecked.alt_text + unchecked.long_description
    assert not re.search(r"\d|highest|lowest|rise|fall", words)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 20), st.sampled_from([0, 1, 3])), min_size=5, max_size=8))
def test_a_lone_highest_is_above_every_other_beyond_doubt(measurements):
    table = [
        Row(label="ABCDEFGH"[i], value=v, uncertainty=u) for i, (v, u) in enumerate(measurements)
    ]
    claim = re.search(r"highest value is about (\d+) for (\w)(?:, followed|;)", alt("bar", table))
    sure = [
        a
        for a in table
        if all(a.value - a.uncertainty > b.value + b.uncertainty for b in table if b is not a)
    ]
    if claim:
        [row] = sure
        assert row.label == claim[2] and abs(int(claim[1]) - row.value) <= row.uncertainty


def test_a_value_that_a_wide_scale_hides_is_not_called_nothing():
    table = rows(YEARS, [100, 900, 5000, 20000, 33000], basis="measured", uncertainty=130)
    assert "from under 300 in 2018 to about 33,000 in 2022" in alt("line", table)
    frontier = points([(0, 10000), (20, 5000), (40, 20)], uncertainty=40)
    assert "from about 10,000 to 0" in alt("line", frontier)


def test_a_waterfall_is_told_by_its_totals_and_largest_steps():
    def bars(spans):
        table = rows(["Start", "Sales", "Fees", "Costs", "End"], [100, 40, 10, -60, 90])
        boxes = (Box(20 * i, -high, 20 * i + 15, -low) for i, (low, high) in enumerate(spans))
        return [replace(row, box=box) for row, box in zip(table, boxes, strict=True)]

    assert alt("bar", bars([(0, 100), (100, 140), (140, 150), (90, 150), (0, 90)])) == (
        "Waterfall chart. The total goes from 100 for Start to 90 for End; "
        "the largest rise is 40 for Sales; the largest fall is 60 for Costs."
    )
    standing = bars([(0, 100), (0, 40), (0, 10), (-60, 0), (0, 90)])
    assert alt("bar", standing).startswith("Bar chart. The highest value is 100 for Start")


def test_of_shifted_curves_the_crossings_before_and_after_are_told():
    lines = {"S0": (10, 50), "S1": (20, 60), "D0": (50, 10), "D1": (60, 20)}
    table = [
        row
        for name, ends in lines.items()
        for row in points(zip((0, 40), ends, strict=True), series=name)
    ]
    text = alt("line", table)
    assert "rise for S0 and S1, and fall for D0 and D1" in text
    assert re.search("S0 and D0 cross at a value of about 30 .*, and S1 and D1 at about 40", text)


def test_numbered_bars_are_told_in_their_order():
    assert "2 for “1”, 1 for “2”, and 5 for “3”" in alt("bar", rows("123", [2, 1, 5]))


@pytest.mark.parametrize(
    ("values", "claim"),
    [
        ([7, 20, 29, 24, 27, 20, 11], "to a peak of about 29 at about 2, then fall to about 11"),
        ([4, -4, 4, 0, 2, 0], "values fluctuate"),
    ],
)
def test_a_line_is_told_by_its_large_swings(values, claim):
    assert claim in alt("line", points(enumerate(values))).lower()


def test_a_few_points_near_a_line_are_no_curve():
    table = points([(10, 64.3), (14, 71), (17, 75.3), (19, 78.3), (21, 84.6), (23, 90.4)])
    assert "strong positive correlation" in alt("scatter", table)


def test_a_total_may_have_a_longer_name():
    table = rows([*"ABCDE", "Total, all trades"], [9, 7, 6, 5, 4, 31])
    assert "the highest value is 9 for A" in alt("bar", table)


def test_curves_that_each_peak_once_are_told_by_where():
    table = [
        row
        for name, top in (("Rods", 500), ("Cones", 420))
        for row in points(((x, 100 - abs(x - top)) for x in range(340, 601, 20)), series=name)
    ]
    text = alt("line", table, x_title="Wavelength (nm)")
    assert "The peaks are at about 420 nm (Cones) and at about 500 nm (Rods)." in text


def test_two_series_back_to_back_by_age_are_a_population_pyramid():
    def halves(drop):
        return [
            Row(series=sex, label=f"{age}-{age + 9}", value=90 - age, box=Box(x, y, x + 9, y + 4))
            for age in range(0, 80, 10)
            for sex, x, y in (("Men", 0, age), ("Women", 10, age + drop))
        ]

    assert alt("bar", halves(0), orientation="horizontal").startswith("Population pyramid.")
    assert alt("bar", halves(4), orientation="horizontal").startswith("Horizontal grouped")


def test_a_note_that_repeats_the_title_is_not_told():
    title = "Pets in the homes of the county"
    figure = replace(reading("bar", PETS.charts[0].rows, title=title), notes=(title,))
    assert describe(figure).long_description.count(title) == 1


def test_panels_that_show_one_table_are_told_once():
    chart = Chart(kind="pie", rows=tuple(rows(["Dogs", "Cats"], [60, 40], unit="%")))
    text = describe(Reading(kind="pie", status="read", charts=(chart, chart))).alt_text
    assert text == "Two pie charts. The shares are 60% for Dogs and 40% for Cats."


def test_bars_that_count_numbers_are_told_as_a_distribution():
    table = rows(["1", "2", "3", "4", "5"], [2, 6, 9, 6, 2])
    assert "The tallest bar, for 3, reaches 9." in alt("bar", table, y_title="Frequency")


def test_series_that_peak_together_are_not_told_by_their_peaks():
    table = [
        row
        for name, size in (("North", 1), ("South", 3))
        for row in rows(YEARS, [size * value for value in (2, 5, 9, 5, 4)], series=name)
    ]
    assert "peaks are" not in alt("line", table)
    assert "27" in alt("line", table)


@pytest.mark.parametrize(
    ("title", "start"),
    [
        ("point = (x0, y0)", "Line chart of Price. "),
        ("LRAS", "Line chart of Price. "),
        ("Mean return = 8%", "Line chart titled “Mean return = 8%”"),
        ("Markets*", "Line chart titled “Markets”"),
    ],
)
def test_a_remark_at_the_top_is_not_called_the_title(title, start):
    table = points([(1, 9), (5, 1)], series="D0") + points([(3, 9), (7, 1)], series="D1")
    words = describe(reading("line", table, title=title, y_title="Price"))
    assert words.alt_text.startswith(start) and title.strip("*") in words.long_description


@pytest.mark.parametrize(
    ("title", "unit", "claim"),
    [
        ("Wage (nominal)", "nominal", "of Wage (nominal). The values are 9 for A"),
        ("Growth (goods/hour of labor worked here)", "goods/hour of labor worked here", "9 for A"),
        ("Trees (TP)", "TP", "of Trees (TP). The values are 9 for A"),
        ("Pressure (mm Hg)", "mm Hg", "of Pressure. The values are 9 mm Hg for A"),
        ("Wage (2010 dollars)", "2010 dollars", "(2010 dollars). The values are $9 for A"),
        ("Pay (in U.S. dollars)", "U.S. dollars", "of Pay. The values are US$9 for A"),
        ("($ thousands)", "thousand $", "Bar chart. The values are $9,000 for A"),
        ("y = Height", None, "Bar chart of Height. "),
    ],
)
def test_only_a_unit_is_said_after_a_number(title, unit, claim):
    assert claim in alt("bar", rows("AB", [9, 4], unit=unit), y_title=title)


@pytest.mark.parametrize(
    ("labels", "claim"),
    [
        (["1. Oak", "2. Elm"], "9 for Oak and 4 for Elm"),
        (["Oak: 9", "Elm: 4"], "9 for Oak and 4 for Elm"),
        (["Oak (1)", "Oak (2)"], "9 for Oak (1) and 4 for Oak (2)"),
        (["Oak*", "Elm ²"], "9 for Oak and 4 for Elm"),
        (["Oak", "Oak*"], "9 for Oak and 4 for Oak*"),
        (["0-17", "18+"], "9 for Age 0-17 and 4 for 18+"),
    ],
)
def test_labels_are_said_without_what_is_for_the_eye(labels, claim):
    assert claim in alt("bar", rows(labels, [9, 4]), x_title="Age")


def test_bars_of_named_things_are_no_histogram():
    assert alt("bar", rows(["Oak", "Elm"], [9, 4]), histogram=True).startswith("Bar chart.")


def test_decades_are_a_course_and_no_distribution():
    labels = [f"{year} to {year + 9}" for year in range(1950, 2000, 10)]
    assert "rise from 1 in 1950–1959" in alt("bar", rows(labels, range(1, 6)), y_title="Number")


def test_labels_that_are_out_of_order_stay_as_printed():
    table = [
        Row(label=label, x=float(label), value=n, box=Box(10 * n, 0, 10 * n + 2, 2))
        for n, label in enumerate(["2016", "20171", "2018", "2019"], start=1)
    ]
    assert "to about 4 for 2019." in alt("line", table)


def test_unnamed_lines_entered_one_after_another_are_told_apart():
    table = points([(0, 9), (5, 4), (10, 0), (0, 6), (10, 0)])
    assert "from about 9 to 0 for the upper line and from about 6 to 0 for" in alt("line", table)


def test_the_series_are_named_where_the_finding_leaves_them_out():
    table = rows("ABC", [5, 1, 4], series="Men") + rows("ABC", [3, 6, 2], series="Women")
    assert "The two series are Men and Women. The totals" in alt("bar", table, stacked=True)
    assert "series are" not in alt("bar", table)


@pytest.mark.parametrize(("dip", "throughout"), [(40, True), (3, False)])
def test_a_series_is_highest_throughout_only_if_it_never_gives_way(dip, throughout):
    table = [r for n, s in enumerate("ABCD") for r in rows(YEARS[:3], [n, n + 2, n], series=s)]
    text = alt("line", table + rows(YEARS[:3], [30, dip, 50], series="E"))
    assert ("for E throughout, going from 30 in 2018 to 50 in 2020" in text) == throughout


def test_shares_are_told_by_the_series_that_they_are_sorted_by():
    table = rows("ABC", [30, 20, 10], series="Yes") + rows("ABC", [70, 80, 90], series="No")
    assert "Yes: the values are 30 for A" in alt("bar", table, stacked=True)


def test_an_axis_that_is_cut_short_keeps_its_differences():
    table = rows("ABCDE", [83.7, 81.5, 80.2, 80, 79.6], basis="measured", uncertainty=0.02)
    assert "the lowest is about 79.6 for E" in alt("bar", table)


def test_a_line_that_starts_on_its_axis_is_not_below_it():
    assert "from about 0 to 12" in alt("line", points([(0, -0.1), (9, 12)], uncertainty=0.05))


def test_tallest_bins_side_by_side_are_one_stretch():
    bins = [f"{low}-{low + 10}" for low in range(0, 60, 10)]
    text = alt("bar", rows(bins, [1, 2, 2, 2, 2, 1]), histogram=True)
    assert "The tallest bars, for 10 to 50, reach 2." in text


def test_titled_panels_keep_their_findings_before_a_long_caption():
    charts = tuple(
        Chart(kind="line", title=f"The {name} of the stone", rows=tuple(points([(0, a), (3, b)])))
        for name, a, b in (("height", 0, 9), ("speed", 9, 1), ("weight", 5, 5))
    )
    caption = "Height, speed and weight of a stone" + " that is thrown up from a cliff" * 3
    text = describe(Reading(kind="line", status="read", charts=charts), caption=caption).alt_text
    assert "The speed of the stone: values fall" in text


def test_a_map_s_stray_letters_are_not_told():
    labels = ("e", "MALI", "er", "C", "TX")
    words = describe(Reading(kind="map", status="no_table", labels=labels))
    assert words.alt_text == "Map. Its labels include MALI and TX."


def test_a_note_that_is_one_slice_s_label_is_not_told():
    figure = reading("pie", rows(["Mid-wage jobs", "Others"], [60, 40], unit="%"))
    assert describe(replace(figure, notes=("Mid-wage jobs (60%)",))) == describe(figure)


def test_the_highest_series_is_told_with_a_peak_that_its_ends_hide():
    table = [r for n, s in enumerate("ABCD") for r in rows(YEARS[:3], [n, n + 2, n], series=s)]
    text = alt("line", table + rows(YEARS[:3], [30, 90, 31], series="E"))
    assert text.count("The highest value is 90 in 2019.") == 1


def test_unnamed_parts_of_stacks_are_added_up():
    assert "totals are 9 for B and 5 for A" in alt("bar", rows("ABB", [5, 5, 4]), stacked=True)


def test_a_line_that_swings_all_the_way_back_does_not_just_rise():
    assert "fluctuate" in alt("line", points(enumerate([10, 40, 50, 20, 10, 50])))


def test_many_series_of_points_are_told_by_their_common_slope():
    shapes = {"A": [9, 8, 7, 6, 5], "B": [5, 3, 6, 3, 5], "C": [1, 1, 2, 2, 3]}
    table = [
        row
        for n, (name, values) in enumerate(shapes.items())
        for row in points(enumerate(values, start=5 * n), series=name)
    ]
    assert re.search("The points (show a .*negative|fall)", alt("scatter", table))


def two_series(labels, first, second):
    return rows(labels, first, series="Men") + rows(labels, second, series="Women")


def test_grouped_bars_compare_their_series():
    assert alt("bar", two_series("ABC", [9, 7, 5], [6, 4, 2])).endswith(
        "Values are highest for Men in every category. "
        "The highest value is 9 for A (Men), against 6 (Women); the lowest is 2 for C (Women)."
    )
    assert alt("bar", two_series(["10", "20", "30"], [9, 7, 5], [6, 4, 2])).endswith(
        "Values vary between 5 and 9 for Men and between 2 and 6 for Women."
    )


def test_a_lone_stack_is_named_once():
    text = alt("bar", two_series(["Staff"], [9], [6]), stacked=True)
    assert text.endswith("Staff: the values are 9 for Men and 6 for Women.")


def test_shares_are_told_by_the_series_in_which_they_differ_most():
    parts = {"Other": [1, 2, 3], "iOS": [9, 48, 30], "Android": [50, 40, 45], "None": [40, 10, 22]}
    table = [row for name, own in parts.items() for row in rows("ABC", own, series=name)]
    assert ". iOS: the values are 48 for B" in alt("bar", table, stacked=True)


@pytest.mark.parametrize(
    ("power", "ending"),
    [(0.4, "quickly at first and then more slowly."), (3, "then faster."), (1.2, "to 10.")],
)
def test_a_curve_is_told_from_a_straight_line(power, ending):
    assert alt("line", points((x, round(x**power, 1)) for x in range(11))).endswith(ending)


def test_a_slight_turn_is_not_told_beside_a_large_change():
    text = alt("line", two_series(YEARS[:3], [7, 5, 6], [8, 20, 40]))
    assert "fall from 7 to 6 for Men and rise" in text


def test_lines_over_different_spans_have_no_averages():
    table = points([(1990, 9), (2000, 9), (2010, 1), (2020, 1)], series="A" * 60)
    table += points([(2010, 2), (2015, 1), (2020, 2)], series="B" * 60)
    assert "average" not in alt("line", table, title="Young people " * 5)


def test_many_points_in_a_few_years_are_placed_by_month():
    table = points((2021.71 + n / 41, n + 1) for n in range(140))
    assert "around September 2021" in alt("line", table, x_title="Date")


def test_places_keep_their_percent_sign():
    table = [Row(label=f"{x}%", x=x, value=x + 5) for x in (0, 10, 20)]
    assert "0% to 20%" in alt("line", table, x_title="Discount")


def test_texts_that_are_no_titles_go_unsaid():
    pets = PETS.charts[0].rows
    assert alt("pie", pets, title="159 responses").startswith("Pie chart. ")
    assert alt("bar", pets, x_title="Dogs").startswith("Bar chart. ")
    assert alt("bar", pets, x_title="Year").startswith("Bar chart. ")
    assert "“Your first pet”" in alt("bar", pets, title="Your *first* pet")
    for subtitle in ("Pets", "ear averages)", "n = 20"):
        assert describe(replace(PETS, subtitle=subtitle)) == describe(PETS)


def test_odd_slices():
    assert "14% for a slice with no label" in alt(
        "pie", rows(["A", "O", None], [42, 44, 14], unit="%")
    )
    assert "700 for A" in alt("pie", rows("AB", [700, 300], unit="%"))


def test_panels_of_different_kinds_go_by_their_kinds():
    kinds = (5, "pie"), (7, "bar")
    charts = tuple(Chart(kind=kind, rows=tuple(rows("AB", [n, 2]))) for n, kind in kinds)
    text = describe(Reading(kind="pie", status="read", charts=charts)).alt_text
    assert text.startswith("Pie chart and bar chart. Pie chart: ") and ". Bar chart: " in text


@pytest.mark.parametrize(("top", "shared"), [(8, True), (800, False)])
def test_panels_alike_share_the_first_one_s_axis(top, shared):
    first = Chart(kind="bar", x_title="Team", y_title="Goals", rows=tuple(rows("AB", [9, 2])))
    second = replace(first, y_title=None, rows=tuple(rows("AB", [top, 3])))
    text = describe(Reading(kind="bar", status="read", charts=(first, second))).alt_text
    assert text.startswith("Two bar charts of Goals by Team.") == shared


def test_a_runner_up_of_the_same_name_goes_unsaid():
    assert "followed" not in alt("bar", rows("ABACD", [9, 5, 8, 4, 1]))


def test_the_series_of_grouped_bars_are_not_compared_in_a_second_sentence_beside_a_total():
    text = alt("bar", two_series([*"ABC", "Total"], [9, 7, 5, 21], [6, 4, 2, 12]))
    assert "Apart from Total, the highest value is 9 for A (Men)" in text


def test_series_that_cover_different_years_are_each_given_their_own():
    past = points([(1900 + 20 * i, 1 + i) for i in range(6)], series="Past")
    forecast = points([(2000 + 20 * i, 6 + 2 * i) for i in range(6)], series="Forecast")
    text = alt("line", past + forecast, x_title="Year")
    assert "for Past between 1900 and 2000" in text
    assert "for Forecast between 2000 and 2100" in text


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("count", [1, 2, 3, 11])
@pytest.mark.parametrize(("kind", "stacked"), [("bar", False), ("bar", True), ("line", False)])
def test_a_name_that_the_reader_made_up_is_never_spoken(kind, stacked, count, code):
    table = [
        row
        for n in range(1, count + 1)
        for row in rows("ABC", [10 * n, 20 * n, 15 * n], series=f"Series {n}")
    ]
    figure, language = reading(kind, table, stacked=stacked), language_for(code)
    words = describe(figure, language=language), data_tables(figure, language)
    assert not re.search(r"(S[eé]ries?|Reihe) \d", str(words))
    assert "largest part" not in str(words) and "highest for" not in str(words)


@pytest.mark.parametrize(
    ("second", "claim"),
    [
        ([9, 8], "for the lower line and fall from 9 to 8 for the upper line"),
        ([9, 1], "for one line and fall from 9 to 1 for the other line"),
    ],
)
def test_two_unnamed_lines_go_by_where_they_lie(second, claim):
    table = rows(YEARS[:2], [2, 5], series="Series 1") + rows(YEARS[:2], second, series="Series 2")
    assert claim in alt("line", table)


def test_a_list_of_values_has_a_long_unit_once_and_error_bars_in_one_phrase():
    table = rows("AB", [9, 4], unit="births per woman")
    table[1] = replace(table[1], low=3, high=5)
    assert describe(reading("bar", table)).long_description.endswith(
        "Values: A, 9 births per woman; B, 4 (error bar from about 3 to 5)."
    )


@pytest.mark.parametrize(
    ("values", "claim"),
    [
        ([0, 10, 20, 30, 40, 50, 60, 70, 80], "from about 0 to 8, in a straight line."),
        ([0, 10, 20, 36, 40, 50, 60, 70, 80], "from about 0 to 8."),
        ([0, 2, 4, 70, 72, 74, 76, 78, 80], "mostly between about 2 and 3."),
    ],
)
def test_a_straight_line_and_a_leap_are_told(values, claim):
    assert alt("line", points(enumerate(values))).endswith(claim)


def test_a_vertical_line_is_crossed_too():
    table = points([(1, 9), (9, 1)], series="AD") + points([(4, 0), (4, 9)], series="LRAS")
    assert "cross at a value of about 6 where x is about 4" in alt("line", table)


def test_a_line_that_nears_zero_is_on_no_log_axis():
    demand = points([(10, 8), (30, 5), (50, 0.02)], series="D")
    assert "cross at a value" in alt("line", demand + points([(10, 3), (50, 7)], series="S"))


def test_a_few_uneven_years_are_all_told():
    text = alt("bar", rows(YEARS[:4], [9, 4, 6, 4]))
    assert text.endswith("9 in 2018, 4 in 2019, 6 in 2020, and 4 in 2021.")


def test_bins_without_labels_still_have_a_shape():
    text = alt("bar", [Row(value=v) for v in (9, 6, 3, 2, 1)], histogram=True)
    assert (
        text
        == "Histogram. The distribution is skewed to the right. The tallest bar reaches about 9."
    )


def test_series_too_many_to_name_are_counted():
    table = [r for n in range(8) for r in rows(YEARS[:2], [n, 2 * n], series=f"Town {n}")]
    assert alt("line", table).startswith("Line chart. It has eight series.")


def test_an_axis_of_numbered_categories_is_named_once():
    assert alt("bar", rows("123", [2, 1, 5]), x_title="Rooms").count("where Rooms is") == 1


def test_a_curve_that_ends_all_but_vertical_is_crossed_too():
    supply = points([(1, 10), (5, 30), (9, 86), (9, 90)], series="AS")
    assert "cross at a value" in alt("line", supply + points([(1, 70), (9, 10)], series="AD"))


@pytest.mark.parametrize("field", ["series", "label"])
def test_untitled_panels_go_by_their_only_series_or_category(field):
    other = "label" if field == "series" else "series"
    charts = tuple(
        Chart(
            kind="bar",
            rows=tuple(Row(value=v, **{field: name, other: k}) for k, v in (("A", n), ("B", 2))),
        )
        for name, n in (("North", 5), ("South", 7))
    )
    text = describe(Reading(kind="bar", status="read", charts=charts)).alt_text
    assert "North: " in text and "South: " in text and "Chart 1" not in text


def test_bars_grouped_by_year_tell_the_largest_change():
    table = rows("ABC", [27, 4, 11], series="2001") + rows("ABC", [30, 18, 9], series="1929")
    table += rows("ABC", [35, 9, 10], series="1965")
    assert "largest change is for B, from 18 to 4 between 1929 and 2001" in alt("bar", table)


def test_a_highest_series_that_is_level_is_told_so():
    table = [r for n in range(5) for r in rows(YEARS[:2], [n, n], series=f"Town {n}")]
    text = alt("line", table)
    assert "highest for Town 4 throughout" in text and "stay at 4" in text


def test_an_odd_last_point_makes_no_trend():
    values = [5, 3, 5, 4, 6, 4, 6, 5, 6, 5, 7, 6, 7, -9]
    assert "Values fluctuate" in alt("line", points(enumerate(values)))


@pytest.mark.parametrize(("end", "faster"), [([62, 81, 100], True), ([85, 99, 100], False)])
def test_a_line_that_levels_off_does_not_end_faster(end, faster):
    values = [0, 1, 3, 7, 13, 21, 32, 46, *end]
    assert ("then faster" in alt("line", points(enumerate(values)))) == faster


def test_a_scrap_is_no_axis_title():
    assert alt("bar", rows("AB", [2, 1]), y_title="(TOTALS IN").startswith("Bar chart. ")


def test_the_empty_bins_of_a_histogram_are_not_miscounted():
    words = describe(reading("bar", rows(["0-1", "2-3"], [2, 1]), histogram=True))
    assert "two bars" in words.long_description


MARKET = points([(1, 9), (9, 1)], series="D") + points([(1, 1), (9, 9)], series="S")


def figure_of(*charts):
    return describe(Reading(kind=charts[0].kind, status="read", charts=charts)).alt_text


def test_a_note_with_numbers_takes_the_place_of_an_estimated_crossing():
    words = describe(replace(reading("line", MARKET), notes=("Break-even point (5.2 units)",)))
    assert "cross" not in words.alt_text + words.long_description and "5.2" in words.alt_text


def test_lines_that_cross_are_named_also_where_their_courses_have_no_room():
    titles = [f"The price of sugar in {land} before there is trade" for land in ("Peru", "Fiji")]
    text = figure_of(*(Chart(kind="line", title=title, rows=tuple(MARKET)) for title in titles))
    assert text.count("the lines for D and S cross") == 2


def test_a_slight_turn_of_a_curve_that_is_crossed_is_told():
    revenue = points([(1, 12), (4, 36), (6, 42), (8, 40)], series="Revenue")
    cost = points([(1, 5), (6, 25), (8, 64)], series="Cost")
    assert "rise, then fall for Revenue" in alt("line", revenue + cost)


def test_panels_with_long_titles_go_by_their_letters():
    titles = [f"({letter}) {'Mergers that were submitted for review ' * 3}" for letter in "ab"]
    tables = rows(YEARS, [1, 2, 3, 4, 5]), rows("AB", [3, 1])
    charts = [
        Chart(kind="bar", title=a, rows=tuple(b)) for a, b in zip(titles, tables, strict=True)
    ]
    assert "Chart a: values rise" in figure_of(*charts)


def test_panels_of_one_value_each_are_ranked_together():
    gauges = rows(["India", "China", "Peru", "Chad", "Mali"], [77, 85, 9, 20, 30], unit="%")
    text = figure_of(
        *(Chart(kind="pie", rows=(r, replace(r, label=None, value=100 - r.value))) for r in gauges)
    )
    assert text.endswith("85% for China, followed by 77% for India; the lowest is 9% for Peru.")


def test_a_number_of_things_is_no_money():
    table = rows("AB", [298, 4], unit="million $")
    assert "are 298 for A" in alt("bar", table, y_title="Number of mergers")


def test_lines_are_not_summed_up_by_a_count_of_their_highest_points():
    table = rows(YEARS, [6, 9, 9, 9, 9], series="A") + rows(YEARS, [1, 3, 1, 3, 1], series="B")
    assert "cases" not in alt("line", table, title="A very long title " * 10)


def test_lines_that_merge_at_their_end_do_not_cross():
    upper = points([(0, 0), (40, 17), (80, 54), (98.5, 90), (100, 100)], series="1980")
    lower = points([(0, 0), (40, 11), (80, 47), (97, 94)], series="2020")
    assert "cross" not in describe(reading("line", upper + lower)).long_description


def test_two_measures_share_the_room():
    names = [f"Degree of level {n}" for n in "ABCDE"]
    pay = rows(names, [9, 7, 5, 3, 1], series="Median weekly earnings", unit="$")
    jobless = rows(names, [1, 2, 3, 4, 5], series="Unemployment rate", unit="%")
    text = alt("bar", pay + jobless)
    assert "$9 for Degree of level A" in text and "5% for Degree of level E" in text


def test_panels_keep_short_titles_and_bins_in_brackets_are_ranges():
    table = tuple(rows(["(0, 10)", "(10, 20]"], [38, 51]))
    titles = "Uniform", "Right-skewed", "Left-skewed", "Symmetric"
    charts = [
        Chart(kind="bar", histogram=True, title=t, rows=table[n % 2 :])
        for n, t in enumerate(titles)
    ]
    assert all(title in figure_of(*charts) for title in titles)
    assert "for 10 to 20" in figure_of(charts[0])


@pytest.mark.parametrize(
    ("note", "told"), [("Price ceiling set here", False), ("price level = 90 real GDP = 88", True)]
)
def test_a_note_is_in_the_alt_text_if_it_stands_alone(note, told):
    assert (note in describe(replace(PETS, notes=(note,))).alt_text) == told


def test_an_axis_of_dollars_of_some_year_is_no_subject():
    table = rows(YEARS[:2], [2, 3], unit="billion Chained 2012 Dollars")
    title = "Billions of Chained 2012 Dollars, Billions of Dollars"
    assert alt("line", table, y_title=title).startswith("Line chart. ")


def test_years_among_other_labels_are_still_years():
    table = rows(["2011", "2012", "Plan", "Goal", "Mean"], [9, 1, 5, 4, 3])
    assert "9 in 2011" in alt("bar", table, x_title="Year")


def test_three_even_points_show_a_pace():
    assert "then faster" in alt("line", points([(0, 470), (10, 472), (20, 480)]))


def test_slices_without_labels_are_told_from_the_largest():
    assert "80% and 20%" in alt("pie", rows([None, None], [20, 80], unit="%"))


def test_a_lone_box_is_rounded_by_its_whole_length():
    box = Row(value=7, median=7, q1=2.02, q3=9, min=1, max=11.5, uncertainty=0.02)
    assert "from about 2 to 9" in alt("box", [box])


def test_places_have_no_more_digits_than_an_axis_shows():
    assert "from about 0 to 70" in alt("line", points((0.9 + 9.93 * n, n) for n in range(8)))


def test_a_rise_that_hardly_shows_is_not_told_like_a_large_one():
    names = "Services that are not of the government", "Natural resources and construction work"
    table = rows(YEARS[:2], [22, 103], series=names[0]) + rows(YEARS[:2], [2, 3], series=names[1])
    for words in range(1, 14):
        assert "rise for" not in alt("line", table, title="Employees " * words)


def test_the_places_of_a_line_come_before_its_straightness():
    table = tuple(points([(0, 8), (500, 4), (1000, 0)]))
    for words in (1, 2):
        titles = (f"{'Production ' * words}{n}" for n in "AB")
        charts = (Chart(kind="line", title=t, x_title="Fridges", rows=table) for t in titles)
        assert "1,000" in figure_of(*charts)


def test_the_slices_of_different_pies_are_not_ranked_together():
    tables = (rows([f"{'Long name ' * 8}{n}", "B"], [60 + n, 40 - n], unit="%") for n in range(4))
    assert "highest" not in figure_of(*(Chart(kind="pie", rows=tuple(t)) for t in tables))


def test_curves_cross_at_a_round_number():
    table = points([(2, 160), (7, 79), (12, 40)], series="D")
    table += points([(2, 40), (7, 79), (12, 160)], series="S")
    assert "cross at a value of about 80 " in alt("line", table)


def test_a_few_measured_points_show_a_pace():
    assert "then more slowly" in alt("line", points([(30, 30), (50, 20), (150, 11), (200, 10)]))


def test_a_line_that_ends_a_little_early_may_still_lead_throughout():
    table = points([(0, 20), (98, 19)], series="Cards")
    table += [r for n in range(4) for r in points([(0, n + 1), (100, n)], series=f"Loan {n}")]
    assert "highest for Cards throughout" in alt("line", [replace(r, x=1900 + r.x) for r in table])


def test_stacks_that_all_come_to_a_hundred_are_no_millions():
    table = rows("ABC", [60, 70, 80], series="Men", unit="million")
    table += rows("ABC", [40, 30, 20], series="Women", unit="million")
    assert "80% for C" in alt("bar", table, stacked=True)


def test_one_of_the_series_is_no_title():
    assert "titled" not in alt("bar", two_series("AB", [9, 7], [6, 4]), title="Women")


def test_a_subtitle_that_is_the_unit_is_left_to_the_values():
    figure = reading("bar", rows("AB", [9, 4], unit="thermal units"), title="Energy")
    words = describe(replace(figure, subtitle="thermal units"))
    assert words.alt_text.startswith("Bar chart titled “Energy”. The values")
    assert "Thermal units." in words.long_description


def test_panels_of_several_series_keep_their_long_titles():
    titles = [f"The price is {side} {'the average variable cost ' * 3}" for side in ("over", "at")]
    text = figure_of(
        *(Chart(kind="line", title=t, rows=tuple(MARKET[n:])) for n, t in enumerate(titles))
    )
    assert all(title in text for title in titles)


def test_series_whose_names_have_no_room_are_counted():
    name = "Spending on the programme with the number {}".format
    table = [r for n in range(5) for r in rows(YEARS[:2], [n, 2 * n], series=name(n))]
    assert alt("line", table).startswith("Line chart. It has five series.")


@pytest.mark.parametrize(
    ("caption", "kept"), [("Part (a) shows enrolment.", False), ("Parts (a) and (b) of it.", True)]
)
def test_a_caption_about_the_first_panel_is_no_subject(caption, kept):
    assert bool(caption_subject(caption)) == kept


def test_texts_that_lie_near_are_no_titles():
    table = tuple(points([(1, 2), (5, 9)]))
    upper = Chart(kind="line", title="Coffee", x_title="Advertising 1920", rows=table)
    charts = upper, replace(upper, title="Advertising", x_title="#AmericaLeads")
    words = describe(Reading(kind="line", status="read", title="draft", charts=charts))
    assert words.alt_text.startswith("Two line charts with the text “draft”.")
    assert not re.search("1920|#", words.long_description)


def test_a_lone_box_s_numbers_are_given_once():
    box = Row(value=33, median=33, q1=17, q3=50, min=0, max=105, basis="printed")
    assert describe(reading("box", [box])).long_description.count("17") == 1


PILES = [Row(label=str(x), x=x, value=count) for x, count in [(2, 1), (3, 2), (4, 3), (8, 1)]]


def test_piles_of_dots_are_counted():
    words = describe(reading("scatter", PILES, y_title="X", x_title="Letters"))
    assert words.alt_text == (
        "Dot plot of Letters. The highest count is 3, at 4. The dots run from 2 to 8."
    )
    assert not re.search("about|bar|vertical", words.long_description)
    measured = [replace(row, uncertainty=0.1) for row in PILES]
    assert alt("scatter", measured).startswith("Scatter plot")


def test_points_at_categories_are_a_dot_plot():
    assert alt("scatter", rows(["Dogs", "Cats"], [4, 3])).startswith("Dot plot.")


@pytest.mark.parametrize(("last", "lowest"), [(40, True), (50, False)])
def test_no_bar_is_the_lowest_where_a_category_has_none(last, lowest):
    boxes = (Box(left, 0, left + 6, 50) for left in (0, 10, 20, 30, last))
    table = [replace(r, box=b) for r, b in zip(rows("ABCDF", [9, 7, 5, 4, 2]), boxes, strict=True)]
    words = describe(reading("bar", table))
    assert ("lowest" in words.alt_text) == ("from 2 to 9" in words.long_description) == lowest
    assert "data for five categories" in words.long_description


def test_a_line_that_runs_into_another_is_given_no_last_value():
    table = points([(0, 0), (50, 50), (100, 100)], series="Equality")
    table += points([(0, 0), (50, 20), (97, 94)], series="Incomes")
    text = alt("line", table)
    assert "94" not in text
    assert "highest for Equality" in text


def test_panels_that_share_titles_all_go_by_number():
    pies = (
        Chart(kind="pie", title=title, rows=tuple(rows("AB", [share, 100 - share])))
        for title, share in [("2010", 81), ("2050", 75), ("Origin", 85), ("2050", 70)]
    )
    assert "Origin:" not in describe(Reading(kind="pie", status="read", charts=(*pies,))).alt_text


def test_the_equation_of_a_fitted_line_is_quoted():
    fitted = reading("scatter", points([(x, 2 * x + x % 2) for x in range(8)]))
    text = describe(replace(fitted, notes=("y = 2x + 0.5",))).alt_text
    assert text.endswith("A note on the figure reads “y = 2x + 0.5”.")


def test_a_tangle_of_lines_has_its_years():
    swings = {"A": [1, 9, 2, 8, 1], "B": [7, 2, 8, 1, 7], "C": [3, 8, 0, 7, 3]}
    table = [row for name, values in swings.items() for row in rows(YEARS, values, series=name)]
    assert "Between 2018 and 2022, the highest value is 9 for A" in alt("line", table)


def test_a_bar_with_no_bin_is_not_taken_for_the_highest_number():
    table = [Row(value=count, basis="printed") for count in (16, 18, 9, 4, 2, 1)]
    assert alt("bar", table, histogram=True).endswith("The tallest bar reaches 18.")


def test_lines_of_several_dates_say_what_they_run_over():
    terms = ["1 Mo", "1 Yr", "10 Yr"]
    table = rows(terms, [1, 2, 3], series="July 12, 2019")
    table += rows(terms, [4, 5, 7], series="May 13, 2018")
    assert "Between 1 Mo and 10 Yr, values rise" in alt("line", table)


def test_a_lone_box_keeps_the_digits_that_it_was_read_with():
    box = Row(value=241, median=241, q1=206, q3=272, min=174, max=302, uncertainty=0.6)
    assert "median is about 241" in alt("box", [box])


def test_a_place_where_all_series_are_lowest_is_named_once():
    table = rows("ABC", [9, 5, 1], series="Men") + rows("ABC", [8, 6, 1], series="Women")
    assert alt("bar", table).endswith("the lowest is 1 for C.")


def test_a_step_stays_at_its_new_level():
    step = points([(0, 217), (5, 217), (8, 181), (13, 181)])
    assert alt("line", step).endswith(", and stay there.")
    assert "stay there" not in alt("line", step[:3])


def test_a_total_is_set_apart_only_where_it_would_lead():
    assert "part from" not in alt("bar", rows([*"ABCD", "Total"], [22, 12, 9, 5, 8]))


def test_lines_that_swing_have_the_years_of_their_extremes():
    table = rows(YEARS, [3, 9, 1, 8, 2], series="A") + rows(YEARS, [7, 2, 8, 0, 7], series="B")
    assert "between 1 in 2020 and 9 in 2019 for A" in alt("line", table)
