"""Forms beyond plain bars, lines and pies, each drawn from a known table."""

import numpy as np
import pytest
from matplotlib.ticker import FuncFormatter

from tests.support.drawn import FIRST, NAMES, ONE, SECOND, TWO, YEARS, drawn, near, read, table

UNSIGNED = FuncFormatter(lambda value, _: f"{abs(value):g}")


@pytest.mark.parametrize("signs", [False, True])
def test_the_sides_of_a_pyramid_have_the_signs_of_its_axis(signs):
    def draw(axes):
        axes.barh(NAMES, np.negative(FIRST), label="North")
        axes.barh(NAMES, SECOND, label="South")
        axes.set_xlim(-100, 100)
        axes.legend(loc="upper right")
        if not signs:
            axes.xaxis.set_major_formatter(UNSIGNED)

    truth = {key: -value if signs and key[0] == "North" else value for key, value in TWO.items()}
    assert table(read(drawn(draw))) == near(truth)


def test_a_waterfalls_falls_are_negative():
    def draw(axes):
        colours = ["grey", "green", "red", "green", "grey"]
        axes.bar(NAMES, [60, 25, -40, 30, 75], bottom=[0, 60, 85, 45, 0], color=colours)

    truth = dict(zip(ONE, [60, 25, -40, 30, 75], strict=True))
    assert table(read(drawn(draw))) == near(truth)


def test_floating_bars_have_a_low_and_a_high():
    def draw(axes):
        axes.bar(NAMES, FIRST, bottom=SECOND, width=0.6)
        axes.set_ylim(0, 100)

    rows = read(drawn(draw)).charts[0].rows
    assert [row.low for row in rows] == pytest.approx(SECOND, abs=1)
    assert [row.high for row in rows] == pytest.approx(np.add(FIRST, SECOND), abs=1)
    assert [row.value for row in rows] == pytest.approx(FIRST, abs=1)


def test_a_forest_plot_gives_each_estimate_with_its_interval():
    reading = read(drawn(lambda axes: axes.errorbar(FIRST, NAMES, xerr=12, fmt="s", capsize=4)))
    assert table(reading) == near(ONE)
    assert [row.low for row in reading.charts[0].rows] == pytest.approx(
        [value - 12 for value in FIRST[::-1]], abs=1
    )


def test_a_dumbbell_plot_has_a_series_for_each_end():
    def draw(axes):
        axes.hlines(NAMES, FIRST, SECOND, color="lightgrey", zorder=0)
        axes.scatter(FIRST, NAMES, s=70, label="North")
        axes.scatter(SECOND, NAMES, s=70, label="South")
        axes.legend(loc="lower right")

    assert table(read(drawn(draw))) == near(TWO)


def test_a_line_that_runs_down_the_page_keeps_its_order():
    xs, depths = [17, 18, 14, 8, 6, 9, 15, 17.5, 13], list(range(0, 45, 5))

    def draw(axes):
        axes.plot(xs, depths, "s-")
        axes.invert_yaxis()

    rows = read(drawn(draw)).charts[0].rows
    assert [row.x for row in rows] == pytest.approx(xs, abs=0.15)
    assert [row.value for row in rows] == pytest.approx(depths, abs=0.5)


def test_printed_values_scale_a_line_that_has_no_axis():
    def draw(axes):
        axes.plot(YEARS, FIRST, "o-")
        axes.set(xticks=YEARS, yticks=[], ylim=(0, 100))
        for year, value in zip(YEARS, FIRST, strict=True):
            axes.text(year, value + (4 if value > 45 else -7), value, ha="center")

    assert [row.value for row in read(drawn(draw)).charts[0].rows] == FIRST


def test_a_pie_beside_bars():
    def draw(axes):
        figure = axes.figure
        figure.clear()
        left, right = figure.subplots(1, 2)
        left.pie([50, 30, 20], labels=["North", "South", "West"], autopct="%d%%")
        right.bar(NAMES, FIRST)

    reading = read(drawn(draw, size=(9, 4)))
    assert [chart.kind for chart in reading.charts] == ["pie", "bar"]
    assert table(reading) == {(None, "North"): 50, (None, "South"): 30, (None, "West"): 20}
    assert table(reading, 1) == near(ONE)


def test_facets_that_share_an_axis():
    def draw(axes):
        figure = axes.figure
        figure.clear()
        for own, values in zip(figure.subplots(1, 2, sharey=True), (FIRST, SECOND), strict=True):
            own.bar(NAMES, values)

    reading = read(drawn(draw, "ggplot", size=(9, 4)))
    assert table(reading) == near(ONE)
    assert list(table(reading, 1).values()) == pytest.approx(SECOND, abs=1)


def test_a_heat_map_is_measured_against_its_colour_bar():
    values = np.random.default_rng(1).integers(0, 100, (4, 5))
    days = ["Mon", "Tue", "Wed", "Thu"]

    def draw(axes):
        axes.figure.colorbar(axes.imshow(values, vmin=0, vmax=100, aspect="auto"))
        axes.set_xticks(range(5), NAMES)
        axes.set_yticks(range(4), days)

    truth = {
        (day, name): values[i, j] for i, day in enumerate(days) for j, name in enumerate(NAMES)
    }
    reading = read(drawn(draw))
    assert reading.kind == "heatmap"
    assert table(reading) == pytest.approx(truth, abs=2)


@pytest.mark.parametrize("outline", [None, "black"])
def test_a_histogram_keeps_its_even_and_its_smallest_bins(outline):
    counts = [30, 190, 400, 400, 360, 440, 110, 50, 0, 4, 0, 3]

    def draw(axes):
        axes.hist(range(1, 24, 2), range(0, 26, 2), weights=counts, edgecolor=outline)

    truth = {(None, f"{2 * i}-{2 * i + 2}"): n for i, n in enumerate(counts) if n}
    assert table(read(drawn(draw))) == near(truth)


def test_a_fitted_line_is_no_series():
    def draw(axes):
        axes.plot(range(10), FIRST + SECOND, lw=2)
        axes.plot(range(10), np.polyval(np.polyfit(range(10), FIRST + SECOND, 1), range(10)), "r")

    rows = read(drawn(draw)).charts[0].rows
    assert [row.value for row in rows] == pytest.approx(FIRST + SECOND, abs=1.2)


def test_bars_that_stand_apart_on_numbers_are_no_bins():
    def draw(axes):
        axes.bar(YEARS, FIRST)

    assert table(read(drawn(draw))) == near(
        {(None, str(y)): v for y, v in zip(YEARS, FIRST, strict=True)}
    )


def test_names_inside_bars_are_their_labels():
    def draw(axes):
        axes.barh(range(5), FIRST, color="gold")
        axes.set_yticks([])
        for place, name in enumerate(NAMES):
            axes.text(2, place, name, va="center")

    assert table(read(drawn(draw))) == near(ONE)


def test_a_curve_over_a_histogram_is_no_second_chart():
    def draw(axes):
        xs = np.linspace(0, 50, 80)
        axes.bar(np.arange(5, 50, 10), FIRST, 10, color="silver", edgecolor="black")
        axes.plot(xs, 70 * np.exp(-(((xs - 30) / 18) ** 2)), "b")

    [chart] = read(drawn(draw)).charts
    assert [row.value for row in chart.rows] == pytest.approx(FIRST, abs=1)


def test_curves_of_one_colour_keep_their_names_through_a_shallow_crossing():
    def draw(axes):
        xs = np.linspace(0, 10, 60)
        for name, ys in (("Costs", 30 + 2 * xs), ("Sales", 20 + 2 * xs + 0.3 * xs**2)):
            axes.plot(xs, ys, "k")
            axes.text(10.2, ys[-1], name, va="center")
        axes.set(xlim=(0, 12), ylim=(0, 80))

    rows = read(drawn(draw)).charts[0].rows
    starts = {row.series: row.value for row in reversed(rows)}
    assert starts == pytest.approx({"Costs": 30, "Sales": 20}, abs=1)


def test_ranges_at_the_ends_of_lines_are_their_names():
    def draw(axes):
        for name, values in (("10-19", FIRST), ("20-29", SECOND)):
            axes.plot(YEARS, values)
            axes.text(2019.1, values[-1], name, va="center")
        axes.set(xticks=YEARS, xlim=(2014.8, 2019.8))

    assert {row.series for row in read(drawn(draw)).charts[0].rows} == {"10-19", "20-29"}


def test_a_data_table_under_the_axis_is_no_part_of_the_labels():
    def draw(axes):
        for shift, values, name in ((-0.2, FIRST, "North"), (0.2, SECOND, "South")):
            axes.bar(np.arange(5) + shift, values, 0.4, label=name)
        axes.set(xticks=[], xlim=(-0.5, 4.5))
        axes.legend()
        cells = axes.table(
            [FIRST, SECOND], colLabels=NAMES, rowLabels=["North", "South"], cellLoc="center"
        )
        cells.scale(1, 1.6)

    assert table(read(drawn(draw))) == near(TWO)


def test_a_stack_keeps_its_order_though_its_legend_has_two_columns():
    parts = {"North": FIRST, "South": SECOND, "East": FIRST[::-1], "West": SECOND[::-1]}

    def draw(axes):
        bottom = np.zeros(5)
        for name, values in parts.items():
            axes.bar(NAMES, values, bottom=bottom, label=name)
            bottom += values
        axes.legend(ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.08))

    truth = {
        (name, label): v for name, own in parts.items() for label, v in zip(NAMES, own, strict=True)
    }
    assert table(read(drawn(draw))) == pytest.approx(truth, abs=2)
