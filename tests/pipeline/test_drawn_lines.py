"""A drawn chart of lines, points, boxes or words for each feature, checked against its truth."""

from datetime import date

import numpy as np
import pytest
import scipy.signal

from tests.support.drawn import (
    FIRST,
    NAMES,
    ONE,
    SECOND,
    YEARS,
    drawn,
    read,
    table,
)
from unchart_pipeline.describe import describe


def two_lines(axes, first=(), second=()):
    axes.plot(YEARS, FIRST, label="North", **dict(first))
    axes.plot(YEARS, SECOND, label="South", **dict(second))
    axes.set_xticks(YEARS)


def keyed(draw):
    return lambda axes: (draw(axes), axes.legend(loc="upper left", bbox_to_anchor=(1, 1)))


def named_beside(axes):
    two_lines(axes)
    axes.text(2019.1, FIRST[-1], "North", va="center")
    axes.text(2019.1, SECOND[-1], "South", va="center")
    axes.set_xlim(2014.7, 2019.8)


LINES = {
    "crossing": keyed(two_lines),
    "markers": keyed(lambda axes: two_lines(axes, {"marker": "o"}, {"marker": "s"})),
    "dashes alone": keyed(lambda axes: two_lines(axes, {"color": "k"}, {"color": "k", "ls": "--"})),
    "thick dots": keyed(lambda axes: two_lines(axes, {"lw": 3}, {"lw": 3, "ls": ":"})),
    "shaded band": keyed(
        lambda axes: (
            two_lines(axes),
            axes.fill_between(YEARS, np.subtract(FIRST, 7), np.add(FIRST, 7), alpha=0.25, lw=0),
        )
    ),
    "named beside": named_beside,
    "reversed axis": keyed(lambda axes: (two_lines(axes), axes.invert_yaxis())),
    "logarithmic": keyed(lambda axes: (two_lines(axes), axes.set(yscale="log", ylim=(1, 1000)))),
    "stacked areas": keyed(
        lambda axes: (
            axes.stackplot(YEARS, FIRST, SECOND, labels=["North", "South"]),
            axes.set_xticks(YEARS),
        )
    ),
}


@pytest.mark.parametrize("feature", LINES)
def test_lines(feature):
    rows = read(drawn(LINES[feature])).charts[0].rows
    for series, values in (("North", FIRST), ("South", SECOND)):
        xs, ys = zip(*((row.x, row.value) for row in rows if row.series == series), strict=True)
        assert np.interp(YEARS, xs, ys) == pytest.approx(values, abs=1.5, rel=0.04)


def test_a_scatter_chart_without_its_fitted_line():
    xs = [1.2, 2.9, 4.4, 6.1, 8.3, 9.0, 3.5, 7.2]
    ys = [14, 38, 31, 66, 72, 95, 55, 49]
    reading = read(
        drawn(lambda axes: (axes.scatter(xs, ys), axes.plot([1, 9], [18, 85], "k--", lw=1)))
    )
    found = [(row.x, row.value) for row in reading.charts[0].rows]
    assert reading.kind == "scatter"
    assert np.array(found) / (1, 10) == pytest.approx(
        np.array(sorted(zip(xs, ys, strict=True))) / (1, 10), abs=0.08
    )


def test_a_box_plot():
    fives = [[5, 20, 31, 45, 60], [22, 40, 58, 66, 90], [12, 25, 35, 52, 70]]
    keys = ("whislo", "q1", "med", "q3", "whishi")
    stats = [
        dict(zip(keys, five, strict=True), label=name)
        for five, name in zip(fives, NAMES, strict=False)
    ]
    rows = (
        read(drawn(lambda axes: axes.bxp(stats, showfliers=False, widths=0.5, patch_artist=True)))
        .charts[0]
        .rows
    )
    assert [row.label for row in rows] == NAMES[:3]
    assert np.array([(r.min, r.q1, r.median, r.q3, r.max) for r in rows]) == pytest.approx(
        np.array(fives), abs=1
    )


def test_a_sketch_has_no_table():
    def draw(axes):
        axes.plot([1, 9], [1, 9])
        axes.plot([1, 9], [9, 1])
        axes.text(9.1, 9, "Supply")
        axes.text(9.1, 1, "Demand")
        axes.set(xticks=[], yticks=[], xlabel="Quantity", ylabel="Price", xlim=(0, 11))

    reading = read(drawn(draw))
    assert (reading.kind, reading.status) == ("line", "no_table")
    assert (reading.charts[0].rows, reading.charts[0].y_title) == ((), "Price")

    assert "They cross" in describe(reading).alt_text
    assert {(curve.name, curve.course) for curve in reading.sketches[0].curves} == {
        ("Supply", "rising"),
        ("Demand", "falling"),
    }


def heights(rows, xs):
    return np.interp(xs, [row.x for row in rows], [row.value for row in rows])


def test_a_dense_series_on_a_date_axis():
    days = [date(2015 + month // 12, month % 12 + 1, 1) for month in range(60)]
    values = 50 + 30 * np.sin(np.arange(60) / 6)

    def draw(axes):
        axes.plot(days, values)
        axes.set_xticks(days[::12], [f"{day:%Y-%m}" for day in days[::12]])

    rows = read(drawn(draw)).charts[0].rows
    assert rows[0].date.startswith(("2015-01", "2014-12"))
    assert heights(rows, 2015 + np.arange(60) / 12) == pytest.approx(values, abs=1.5)


def test_axes_through_the_middle():
    xs, ys = [-4, -2, 1, 3, 5], [-30, 20, 35, -15, 10]

    def draw(axes):
        axes.plot(xs, ys, "o-")
        axes.spines[["left", "bottom"]].set_position("zero")
        axes.spines[["right", "top"]].set_visible(False)

    assert heights(read(drawn(draw)).charts[0].rows, xs) == pytest.approx(ys, abs=1.2)


def test_each_line_is_measured_on_its_own_axis():
    def draw(axes):
        right = axes.twinx()
        lines = axes.plot(YEARS, FIRST, label="Height") + right.plot(
            YEARS, np.multiply(SECOND, 100), "C1", label="Mass"
        )
        axes.set(ylabel="Height (m)", xticks=YEARS)
        right.set_ylabel("Mass (kg)")
        axes.figure.legend(handles=lines, loc="outside lower center", ncols=2)

    rows = read(drawn(draw)).charts[0].rows
    masses = [row for row in rows if row.series == "Mass"]
    assert {(row.series, row.unit) for row in rows} == {("Height", "m"), ("Mass", "kg")}
    assert heights(masses, YEARS) == pytest.approx(np.multiply(SECOND, 100), abs=90)


def test_guides_and_notes_are_not_data():
    def draw(axes):
        axes.plot(YEARS, FIRST, "o-")
        axes.plot([2014.8, 2018, 2018], [55, 55, 20], "--", color="C3", lw=1)
        axes.annotate("Drought", (2017, 24), (2015.4, 28), arrowprops={"arrowstyle": "->"})
        axes.set(xticks=YEARS, xlim=(2014.8, 2019.2), ylim=(20, 85))

    rows = read(drawn(draw)).charts[0].rows
    assert [row.x for row in rows] == YEARS
    assert [row.value for row in rows] == pytest.approx(FIRST, abs=0.6)


def test_bubbles_have_sizes():
    sizes = [900, 150, 500, 80, 300]
    reading = read(
        drawn(
            lambda axes: (
                axes.scatter([1, 3, 4, 7, 9], FIRST, sizes, alpha=0.7),
                axes.margins(0.12),
            )
        )
    )
    rows = reading.charts[0].rows
    assert [row.value for row in rows] == pytest.approx(FIRST, abs=1.2)
    assert list(np.argsort([row.size for row in rows])) == list(np.argsort(sizes))


def test_a_dot_plot_gives_counts():
    counts = [2, 5, 3, 1, 4]

    def draw(axes):
        axes.scatter(
            *zip(*((x, y) for x, count in enumerate(counts, 1) for y in range(count)), strict=True),
            s=90,
        )
        axes.set(yticks=[], ylim=(-0.7, 7), xticks=range(7))
        axes.spines[["left", "right", "top"]].set_visible(False)

    rows = read(drawn(draw, size=(6.4, 2.6))).charts[0].rows
    assert [(row.x, row.value) for row in rows] == list(enumerate(counts, 1))


def test_a_radar_chart():
    def draw(axes):
        figure, turns = axes.figure, np.linspace(0, 2 * np.pi, 6)
        axes.remove()
        polar = figure.add_subplot(projection="polar")
        polar.plot(turns, [*FIRST, FIRST[0]])
        polar.set_xticks(turns[:-1], NAMES)
        polar.set_ylim(0, 100)

    reading = read(drawn(draw, size=(5.5, 5)))
    assert reading.kind == "radar"
    assert table(reading) == pytest.approx(ONE, abs=2.5)


def test_a_picture_of_a_table_gives_its_cells_and_no_rows():
    cells = [[name, str(a), str(b)] for name, a, b in zip(NAMES, FIRST, SECOND, strict=True)]

    def draw(axes):
        axes.axis("off")
        axes.table(cells, colLabels=["Tree", "North", "South"], bbox=(0, 0, 1, 1), cellLoc="center")

    reading = read(drawn(draw, size=(5, 3)))
    assert (reading.kind, reading.status, reading.charts) == ("table", "no_table", ())
    assert "Birch; 67; 18." in describe(reading).long_description


def test_a_bell_curve_tells_where_it_is_shaded():
    def draw(axes):
        xs = np.linspace(-3.5, 3.5, 200)
        axes.plot(xs, np.exp(-(xs**2) / 2), "k")
        axes.fill_between(xs, np.exp(-(xs**2) / 2), where=xs > 0.8, color="skyblue")
        axes.set(xticks=[], yticks=[], ylim=(0, 1.1))

    alt_text = describe(read(drawn(draw))).alt_text
    assert alt_text.endswith("The curve is bell-shaped. The area under it is shaded on the right.")


def test_a_level_stretch_is_told():
    reading = read(drawn(lambda axes: axes.plot([2000, 2020, 2040], [20, 20, 80])))
    assert "at about 20 between 2000 and 2020, then rise to about 80" in describe(reading).alt_text


def test_no_narrow_peak_of_a_jagged_line_is_lost():
    values = np.random.default_rng(3).uniform(10, 90, 70)
    rows = read(drawn(lambda axes: axes.plot(values, "k", lw=0.8))).charts[0].rows
    for x in scipy.signal.find_peaks(values, prominence=10)[0]:
        near = [row.value for row in rows if abs(row.x - x) < 0.4]
        assert max(near) == pytest.approx(values[x], abs=2)


def test_unmarked_lines_are_given_at_the_steps_of_their_data():
    values = np.random.default_rng(5).uniform(10, 90, (2, 12))

    def draw(axes):
        axes.plot(np.arange(12) * 7, values.T, label=["North", "South"])

    rows = read(drawn(keyed(draw))).charts[0].rows
    for name, own in zip(("North", "South"), values, strict=True):
        found = [(row.x, row.value) for row in rows if row.series == name]
        assert np.array(found) == pytest.approx(np.column_stack([np.arange(12) * 7, own]), abs=1.5)


def test_a_line_that_ends_on_a_grid_line_ends_there():
    def draw(axes):
        axes.plot([0, 6], [10, 40], "k", lw=2)
        axes.set(xlim=(0, 8), ylim=(0, 50))
        axes.grid(axis="y", color="grey")

    last = read(drawn(draw)).charts[0].rows[-1]
    assert (last.x, last.value) == pytest.approx((6, 40), abs=0.3)


def test_points_close_to_their_fitted_line_are_a_scatter_chart():
    def draw(axes):
        axes.plot([10, 14, 17, 19, 21, 23], [65, 69, 76.5, 77, 84.5, 85], "ko")
        axes.plot([10, 23], [63.5, 86], "r", lw=2)
        axes.set(xlim=(0, 25), ylim=(0, 100))

    reading = read(drawn(draw))
    assert (reading.kind, len(reading.charts[0].rows)) == ("scatter", 6)


def test_open_markers_that_touch_are_not_published_with_some_missing():
    xs = np.arange(30, 280, 6)
    reading = read(drawn(lambda axes: axes.plot(xs, 9000 / (xs + 80), "k^", mfc="w", ms=7)))
    assert reading.status == "needs_review" or len(reading.charts[0].rows) == len(xs)
