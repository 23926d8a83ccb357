"""Charts as their authors commonly write them. Each draws itself, and gives its true tables."""

from itertools import pairwise

import numpy as np
import pytest

from benchmarks.regress import as_record
from benchmarks.score import score_image
from tests.support.drawn import FIRST, NAMES, SECOND, drawn, read, table

THIRD = [25, 31, 14, 40, 22]
COUNTS = [4, 25, 56, 78, 69, 62, 49, 21, 27, 12, 6, 9]
OTHER_COUNTS = [0, 0, 5, 14, 30, 44, 70, 85, 61, 38, 17, 4]
EDGES = np.arange(13) * 5
YEARS = np.arange(2005, 2021)
WALK = 50 + np.cumsum(np.random.default_rng(3).normal(1, 3, len(YEARS)))
BESIDE = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
FORMS = []


def form(draw):
    FORMS.append(draw)
    return draw


def cells(series, labels=NAMES, kind="bar"):
    rows = [
        {"series": name, "label": label, "value": value}
        for name, values in series.items()
        for label, value in zip(labels, values, strict=True)
    ]
    return {"kind": kind, "rows": rows}


def bins(series, edges=EDGES):
    return cells(series, [f"{low:g}-{high:g}" for low, high in pairwise(edges)])


def curves(series, xs=YEARS, kind="line"):
    rows = [
        {"series": name, "x": float(x), "value": float(y)}
        for name, ys in series.items()
        for x, y in zip(xs, ys, strict=True)
        if np.isfinite(y)
    ]
    return {"kind": kind, "rows": rows}


@form
def narrow_bars_before_wide_ones(axes):
    axes.bar(NAMES, FIRST, 0.8, color="lightgrey", label="Target")
    axes.bar(NAMES, np.add(SECOND, 20), 0.4, label="Actual")
    axes.legend(**BESIDE)
    return [cells({"Target": FIRST, "Actual": np.add(SECOND, 20)})]


@form
def translucent_histograms(axes):
    axes.bar(EDGES[:-1], COUNTS, 5, align="edge", alpha=0.5, label="Control")
    axes.bar(EDGES[:-1], OTHER_COUNTS, 5, align="edge", alpha=0.5, label="Treated")
    axes.legend(**BESIDE)
    return [bins({"Control": COUNTS, "Treated": OTHER_COUNTS})]


@form
def stacked_bins(axes):
    edged = {"align": "edge", "edgecolor": "white"}
    axes.bar(EDGES[:-1], COUNTS, 5, label="Control", **edged)
    axes.bar(EDGES[:-1], OTHER_COUNTS, 5, bottom=COUNTS, label="Treated", **edged)
    axes.legend(**BESIDE)
    return [bins({"Control": COUNTS, "Treated": OTHER_COUNTS})]


@form
def seamless_bins_under_a_curve(axes):
    xs = np.linspace(0, 60, 100)
    axes.bar(EDGES[:-1], COUNTS, 5, align="edge", color="seagreen")
    axes.plot(xs, 74 * np.exp(-(((xs - 21) / 15) ** 2)), "k")
    return [bins({None: COUNTS})]


@form
def bins_centred_on_few_labels(axes):
    axes.bar(EDGES[1:], COUNTS, 5, color="dimgrey", edgecolor="white")
    axes.set_xticks([20, 40, 60])
    return [bins({None: COUNTS}, EDGES + 2.5)]


@form
def spikes(axes):
    axes.vlines(range(12), 0, COUNTS, "black", lw=1.5)
    return [cells({None: COUNTS}, [str(i) for i in range(12)])]


@form
def points_over_bars(axes):
    axes.bar(NAMES, FIRST, 0.5, label="Now")
    axes.plot(NAMES, SECOND, "D", color="orange", mec="black", label="Before")
    axes.legend(**BESIDE)
    return [cells({"Now": FIRST}), cells({"Before": SECOND}, kind="scatter")]


@form
def names_in_the_first_group(axes):
    for shift, values, name in ((-0.2, FIRST, "North"), (0.2, SECOND, "South")):
        axes.bar(np.arange(5) + shift, values, 0.4)
        axes.text(shift, 3, name, rotation=90, ha="center", color="white")
    axes.set_xticks(range(5), NAMES)
    return [cells({"North": FIRST, "South": SECOND})]


@form
def a_lone_bar_that_fills_its_group(axes):
    axes.bar([-0.2, 1, 1.8, 2.8, 3.8], FIRST, [0.4, 0.8, 0.4, 0.4, 0.4], label="North")
    axes.bar([0.2, 2.2, 3.2, 4.2], SECOND[:4], 0.4, label="South")
    axes.set_xticks(range(5), NAMES)
    axes.legend(**BESIDE)
    return [cells({"North": FIRST, "South": [SECOND[0], 0, *SECOND[1:4]]})]


@form
def bars_on_three_baselines(axes):
    for i, values in enumerate((FIRST, SECOND, THIRD)):
        axes.bar_label(axes.barh(NAMES, values, left=100 * i, color="teal"), values, padding=2)
    axes.set(xticks=[], xlim=(0, 270), frame_on=False)
    return [cells({None: values}) for values in (FIRST, SECOND, THIRD)]


@form
def keys_after_their_names(axes):
    series = {"Coal": FIRST, "Natural gas": SECOND, "Wind": THIRD}
    for i, (name, values) in enumerate(series.items()):
        axes.bar(np.arange(5) + (i - 1) * 0.27, values, 0.27, label=name)
    axes.set_xticks(range(5), NAMES)
    axes.legend(markerfirst=False, labelspacing=0.1, frameon=False, **BESIDE)
    return [cells(series)]


@form
def a_forecast_in_another_colour(axes):
    past, future = np.where(YEARS <= 2015, WALK, np.nan), np.where(YEARS >= 2015, WALK, np.nan)
    axes.plot(YEARS, past, label="Observed")
    axes.plot(YEARS, future, "--", label="Forecast")
    axes.set_xticks(YEARS[::5])
    axes.legend(**BESIDE)
    return [curves({"Observed": past, "Forecast": future})]


@form
def names_with_their_last_values(axes):
    series = {name: WALK + 25 * i for i, name in enumerate(NAMES[:3])}
    for name, ys in series.items():
        axes.plot(YEARS, ys)
        axes.text(2020.3, ys[-1], f"{name} {ys[-1]:.1f}", va="center")
    axes.set(xticks=YEARS[::5], xlim=(2004, 2025))
    return [curves(series)]


@form
def years_with_apostrophes(axes):
    axes.plot(YEARS, WALK)
    axes.set_xticks(YEARS[::3], [f"'{year % 100:02}" for year in YEARS[::3]])
    return [curves({None: WALK})]


@form
def slopes_of_one_colour(axes):
    xs = [2000, 2005, 2010]
    series = dict(zip(NAMES, np.transpose([FIRST, SECOND, [15, 30, 45, 60, 75]]), strict=True))
    for name, ys in series.items():
        axes.plot(xs, ys, "o-", color="grey")
        axes.text(2010.4, ys[-1], name, va="center")
    axes.set(xticks=xs, xlim=(1999, 2013))
    return [curves(series, xs)]


@form
def lines_named_in_the_first_panel_alone(axes):
    figure, tables = axes.figure, []
    axes.remove()
    for i, panel in enumerate(figure.subplots(1, 2)):
        series = {"North": WALK + 10 * i, "South": WALK[::-1] - 40}
        for name, ys in series.items():
            [line] = panel.plot(YEARS, ys)
            panel.text(2012, ys[7] + 8, name * (i == 0), color=line.get_color(), ha="center")
        panel.set_xticks(YEARS[::5])
        tables.append(curves(series))
    return tables


@form
def translucent_densities(axes):
    xs = np.linspace(0, 10, 200)
    series = {name: np.exp(-(((xs - 3 - 2 * i) / 1.6) ** 2)) for i, name in enumerate(NAMES[:3])}
    for name, ys in series.items():
        axes.fill_between(xs, ys, alpha=0.4, label=name)
    axes.legend(**BESIDE)
    return [curves(series, xs, "area")]


@form
def areas_with_their_legend_inside(axes):
    series = {"Coal": WALK, "Wind": WALK[::-1] / 2}
    axes.stackplot(YEARS, *series.values(), labels=series)
    axes.set(ylim=(0, 150), xticks=YEARS[::5])
    axes.legend(loc="upper left")
    return [curves(series, kind="area")]


@form
def points_about_a_curve_with_a_band(axes):
    xs, fit = np.linspace(1, 9, 24), np.linspace(1, 9, 100)
    ys = 60 / xs + np.tile([7, -6, 9, -8], 6)
    axes.fill_between(fit, 60 / fit - 4, 60 / fit + 4, color="lightgrey")
    axes.plot(fit, 60 / fit, color="royalblue", lw=2)
    axes.plot(xs, ys, "ko", ms=5)
    return [curves({None: ys}, xs, "scatter")]


@form
def amounts_in_a_pies_legend(axes):
    axes.pie(FIRST)
    axes.legend([f"{name}: {value}" for name, value in zip(NAMES, FIRST, strict=True)], **BESIDE)
    return [cells({None: FIRST}, kind="pie")]


@form
def a_mean_drawn_across_a_line(axes):
    axes.plot(YEARS, WALK)
    axes.axhline(WALK.mean() + 4, color="red")
    axes.set_xticks(YEARS[::3])
    return [curves({None: WALK})]


@form
def an_area_on_a_grey_ground(axes):
    axes.fill_between(YEARS, WALK, color="#9999ff", edgecolor="black")
    axes.set(facecolor="silver", xlim=YEARS[[0, -1]], ylim=(40, 62), xticks=YEARS[::3])
    return [curves({None: WALK}, kind="area")]


def bare(axes):
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


@form
def counts_in_stacks_of_100_percent(axes):
    series, start = {"Agree": FIRST, "Neutral": THIRD, "Disagree": SECOND}, 0
    for name, counts in series.items():
        shares = 100 * np.divide(counts, np.sum(list(series.values()), axis=0))
        axes.bar_label(
            axes.barh(NAMES, shares, left=start, label=name), counts, label_type="center"
        )
        start += shares
    axes.xaxis.set_major_formatter("{x:.0f}%")
    axes.legend(**BESIDE)
    return [cells(series)]


@form
def stacks_that_print_only_their_totals(axes):
    axes.barh(NAMES, FIRST, label="North")
    axes.bar_label(
        axes.barh(NAMES, SECOND, left=FIRST, label="South"), np.add(FIRST, SECOND), padding=3
    )
    axes.set(xticks=[], xlim=(0, 105))
    axes.legend(**BESIDE)
    return [cells({"North": FIRST, "South": SECOND})]


@form
def values_in_the_names_of_bars(axes):
    axes.barh([f"{name} ({value}%)" for name, value in zip(NAMES, FIRST, strict=True)], FIRST)
    axes.set_xticks([])
    return [cells({None: FIRST})]


@form
def values_in_a_row_over_the_bars(axes):
    axes.bar(NAMES, FIRST, 0.6)
    for i, value in enumerate(FIRST):
        axes.text(i, 90, value, ha="center")
    axes.set(yticks=[], ylim=(0, 98))
    bare(axes)
    return [cells({None: FIRST})]


@form
def a_tail_of_small_values(axes):
    names, values = (
        [*NAMES, "Elm", "Ash", "Yew", "Fir"],
        [81.5, 45.5, 22.1, 9.3, 4.2, 1.4, 0.9, 0.4, 0.2],
    )
    axes.bar_label(axes.barh(names, values, 0.6), fmt="%.1f%%", padding=4)
    axes.set(xticks=[], ylim=(8.7, -0.7))
    bare(axes)
    return [cells({None: values}, names)]


@form
def bars_on_two_axes(axes):
    margins, right = [3.2, 4.1, 2.8, 5.5, 4.9], axes.twinx()
    axes.bar(np.arange(5) - 0.2, FIRST, 0.4, label="Sales")
    right.bar(np.arange(5) + 0.2, margins, 0.4, color="C1", label="Margin")
    axes.set_xticks(range(5), NAMES)
    axes.figure.legend(loc="outside lower center", ncol=2)
    return [cells({"Sales": FIRST, "Margin": margins})]


@form
def a_line_with_printed_values_over_bars(axes):
    margins, right = [3.2, 4.1, 2.8, 5.5, 4.9], axes.twinx()
    axes.bar_label(axes.bar(NAMES, FIRST, 0.5, color="#9bd", label="Sales"), label_type="center")
    right.plot(NAMES, margins, "ro-", label="Margin")
    for point in zip(NAMES, margins, strict=True):
        right.annotate(f"{point[1]}%", point, (0, 9), textcoords="offset points", ha="center")
    axes.set(yticks=[], ylim=(0, 140))
    right.set(yticks=[], ylim=(-6, 7))
    axes.figure.legend(loc="outside lower center", ncol=2)
    return [cells({"Sales": FIRST}), cells({"Margin": margins}, kind="line")]


@form
def points_over_lying_bars(axes):
    axes.barh(NAMES, FIRST, 0.6, label="Now")
    axes.plot(np.add(SECOND, 20), NAMES, "D", color="C1", ms=8, label="Then")
    axes.legend(**BESIDE)
    return [cells({"Now": FIRST}), cells({"Then": np.add(SECOND, 20)}, kind="scatter")]


@form
def a_mean_drawn_across_bars(axes):
    axes.bar(NAMES, FIRST, color="grey")
    axes.axhline(50, color="red", lw=2)
    return [cells({None: FIRST})]


@form
def bins_of_several_widths(axes):
    edges = np.array([0, 10, 20, 30, 50, 100])
    axes.bar(edges[:-1], FIRST, np.diff(edges), align="edge", edgecolor="black")
    return [bins({None: FIRST}, edges)]


@form
def bars_between_labelled_days(axes):
    days = [f"{day:02}/03" for day in range(22, 32)] + ["01/04", "02/04"]
    axes.bar(days, COUNTS, 0.6)
    axes.set_xticks(range(0, 12, 3))
    return [cells({None: COUNTS}, days)]


@form
def a_line_that_misses_a_category(axes):
    days = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
    axes.plot(days, [4, 6, np.nan, 7, 9, 5, 6], "o-")
    return [cells({None: [4, 6, 7, 9, 5, 6]}, days[:2] + days[3:], "line")]


@form
def a_smooth_line_beside_a_noisy_one(axes):
    xs = np.arange(200)
    series = {"Model": 60 + 9 * np.sin(xs / 40), "Noise": 22 + 14 * np.sin(xs / 2.5)}
    for name, ys in series.items():
        axes.plot(xs, ys)
        axes.text(202, ys[-1], name)
    axes.set_xlim(0, 235)
    return [curves(series, xs)]


@form
def french_months(axes):
    months = [f"{month}-21" for month in ("janv.", "févr.", "mars", "avr.", "mai", "juin", "juil.")]
    axes.plot(months, WALK[:7])
    return [cells({None: WALK[:7]}, months, "line")]


@form
def years_of_two_digits(axes):
    axes.plot(YEARS - 15, WALK)
    axes.set_xticks(range(1990, 2006, 5), ["90", "95", "00", "05"])
    return [curves({None: WALK}, YEARS - 15)]


@form
def halves_with_their_names_between_and_no_scale(axes):
    axes.bar_label(axes.barh(range(5), np.negative(FIRST), 0.6, left=-14), FIRST, padding=3)
    axes.bar_label(axes.barh(range(5), SECOND, 0.6, left=14, color="C3"), SECOND, padding=3)
    for i, name in enumerate(NAMES):
        axes.text(0, i, name, ha="center", va="center")
    for x, name, colour in ((-45, "Men", "C0"), (40, "Women", "C3")):
        axes.text(x, 4.6, name, color=colour, weight="bold", ha="center")
    axes.set(xticks=[], yticks=[], xlim=(-105, 80), ylim=(-0.5, 5.1))
    bare(axes)
    return [cells({"Men": FIRST, "Women": SECOND})]


@form
def a_neutral_answer_across_the_baseline(axes):
    series = {"Disagree": SECOND, "Neutral": [28, 15, 28, 9, 7], "Agree": FIRST}
    start = -np.add(SECOND, np.divide(series["Neutral"], 2))
    for (name, shares), colour in zip(series.items(), ("#d8b365", "#bbb", "#5ab4ac"), strict=True):
        axes.barh(NAMES, shares, left=start, label=name, color=colour)
        start = start + shares
    axes.set_xticks(range(-100, 101, 50), [100, 50, 0, 50, 100])
    axes.legend(**BESIDE)
    return [cells(series)]


@form
def a_bar_that_is_cut_short(axes):
    values = [42, 67, 780, 55, 31]
    axes.bar_label(axes.bar(NAMES, np.minimum(values, 100)), values)
    axes.set_ylim(0, 108)
    return [cells({None: values})]


@form
def bars_labelled_with_name_and_value(axes):
    labels = [f"{name}; {value}" for name, value in zip(NAMES, FIRST, strict=True)]
    axes.bar_label(axes.barh(range(5), FIRST, 0.5), labels, padding=3)
    axes.set(yticks=[], xlim=(0, 100))
    return [cells({None: FIRST})]


@form
def ticks_with_too_few_digits(axes):
    axes.bar(NAMES, [1, 3, 2, 2, 1])
    axes.set_yticks(np.arange(0, 3.6, 0.5), list("01122334"))
    return [cells({None: [1, 3, 2, 2, 1]})]


@form
def weeks_that_start_again(axes):
    weeks = [str(week % 52 + 1) for week in range(47, 59)]
    axes.bar(range(12), COUNTS)
    axes.set_xticks(range(0, 12, 2), weeks[::2])
    return [cells({None: COUNTS}, weeks)]


@form
def groups_that_lack_most_of_their_bars(axes):
    series = {"Yes": [5, 0, 0, 3, 0], "No": [0, 4, 0, 2, 0], "Maybe": [0, 0, 6, 0, 1]}
    for i, (name, counts) in enumerate(series.items()):
        axes.bar(np.arange(5) + (i - 1) / 4, counts, 0.25, label=name)
    axes.set_xticks(range(5), NAMES)
    axes.legend(**BESIDE)
    return [cells(series)]


@form
def a_gauge(axes):
    ring = {"startangle": 90, "counterclock": False, "wedgeprops": {"width": 0.25}}
    axes.pie([72, 28], colors=["C0", "#ddd"], **ring)
    axes.text(0, 0, "72%\nForest", ha="center", va="center", fontsize=22)
    return [cells({None: [72, 28]}, ["Forest", None], "pie")]


def family(pattern):
    def draw(axes):
        xs = np.linspace(0, 10, 50)
        series = {pattern.format(rate): (1 + rate / 100) ** xs * rate / 4 for rate in (4, 7, 10)}
        for name, ys in series.items():
            axes.plot(xs, ys, "k")
            axes.text(10.15, ys[-1], name, va="center")
        axes.set_xlim(0, 11.8)
        return [curves(series, xs)]

    return draw


def pie_labelled(names, labels):
    def draw(axes):
        axes.pie([35, 30, 20, 15], labels=labels)
        return [cells({None: [35, 30, 20, 15]}, names, "pie")]

    return draw


GRADES = ["Grade 1", "Grade 2", "Grade 3", "Grade 4"]
FORMS += [
    family("r = {}"),
    family("{}%"),
    pie_labelled(GRADES, GRADES),
    pie_labelled(
        NAMES[:4], ["Oak, 70, 35%", "Birch, 60, 30%", "Maple, 40, 20%", "Willow, 30, 15%"]
    ),
    pie_labelled(
        ["2016", "2017", "2018", "2019"], ["2016; 35%", "2017; 30%", "2018; 20%", "2019; 15%"]
    ),
]


@pytest.mark.parametrize("draw", FORMS)
def test_an_everyday_form_gives_its_table(draw):
    charts = []
    reading = read(drawn(lambda axes: charts.extend(draw(axes))))
    truth = {"kind": charts[0]["kind"], "charts": charts}
    assert score_image(truth, as_record(reading), strict=False)["f1"] > 0.95
    assert len(reading.charts) == len(charts)


@pytest.mark.parametrize(
    ("printed", "values", "doubted"),
    [
        (["26.756", "12.620", "7.298", "21.718", "9.231"], [26756, 12620, 7298, 21718, 9231], True),
        (["2.675", "1.262", "729", "2.171", "923"], [2675, 1262, 729, 2171, 923], False),
        (["2.675", "1.262", "0.729", "2.171", "0.923"], [2.675, 1.262, 0.729, 2.171, 0.923], False),
    ],
)
def test_with_no_axis_three_decimals_are_thousands(printed, values, doubted):
    def draw(axes):
        axes.bar_label(axes.bar(NAMES, values), printed)
        axes.set_yticks([])

    reading = read(drawn(draw))
    assert list(table(reading).values()) == values
    assert any("thousands" in reason for reason in reading.reasons) == doubted


def test_a_scale_of_clock_times_goes_to_review():
    def draw(axes):
        axes.bar(NAMES, FIRST)
        axes.set_yticks(range(0, 91, 30), ["0:00", "0:30", "1:00", "1:30"])

    assert read(drawn(draw)).status == "needs_review"


def test_a_legend_that_repeats_the_axis_gives_no_series():
    def draw(axes):
        axes.bar(NAMES, FIRST, color=[f"C{i}" for i in range(5)], label=NAMES)
        axes.legend(**BESIDE)

    assert list(table(read(drawn(draw)))) == [(None, name) for name in NAMES]


def test_a_scale_around_a_pie_is_not_its_values():
    def draw(axes):
        axes.pie([44, 45, 11], startangle=90, counterclock=False)
        for number in range(0, 250, 50):
            turn = 2 * np.pi * number / 234
            axes.text(1.15 * np.sin(turn), 1.15 * np.cos(turn), number, ha="center", va="center")
        axes.legend(NAMES[:3], **BESIDE)

    truth = {(None, "Oak"): 44, (None, "Birch"): 45, (None, "Maple"): 11}
    assert table(read(drawn(draw))) == pytest.approx(truth, abs=1)
