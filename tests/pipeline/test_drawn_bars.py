"""A drawn bar or pie chart for each feature, checked against its true table."""

import io

import numpy as np
import pytest
from matplotlib.ticker import FuncFormatter
from PIL import Image

from tests.support.drawn import (
    FIRST,
    NAMES,
    ONE,
    SECOND,
    SHARES,
    TWO,
    drawn,
    near,
    read,
    scaled,
    table,
)
from unchart_pipeline import stages
from unchart_pipeline.errors import SetupError
from unchart_pipeline.options import Options


def plain(axes, **style):
    return axes.bar(NAMES, FIRST, **style)


def grouped(axes, first=(), second=()):
    axes.bar(np.arange(5) - 0.2, FIRST, 0.4, label="North", **dict(first))
    axes.bar(np.arange(5) + 0.2, SECOND, 0.4, label="South", **dict(second))
    axes.set_xticks(range(5), NAMES)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def stacked(axes):
    axes.barh(NAMES, FIRST, label="North")
    axes.barh(NAMES, SECOND, left=FIRST, label="South")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def hatched(axes):
    open_bar = {"color": "white", "edgecolor": "black"}
    grouped(axes, open_bar | {"hatch": "///"}, open_bar | {"hatch": "..."})


def ticks_as(factor, show):
    def draw(axes):
        axes.bar(NAMES, np.multiply(FIRST, factor))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: show(value)))

    return draw


def without_axis(axes):
    axes.bar_label(plain(axes), padding=3)
    axes.set_yticks([])


def slanted(axes):
    plain(axes)
    axes.set_xticks(range(5), NAMES, rotation=45, ha="right")


LONG = [name + " saplings in parks"[:n] for name, n in zip(NAMES, (9, 18, 18, 18, 0), strict=True)]


def barely_slanted(axes):
    plain(axes)
    axes.set_xticks(range(5), LONG, rotation=8, ha="right", rotation_mode="anchor", size=7)


def wrapped(axes):
    axes.bar([f"{name}\nsaplings" for name in NAMES], FIRST)


def counts_over_shares(axes):
    axes.bar_label(plain(axes), [str(37 * value) for value in FIRST], padding=3)


def close_entries(axes):
    grouped(axes)
    axes.legend(
        title="Region", loc="upper left", bbox_to_anchor=(1, 1), labelspacing=0.1, handletextpad=2
    )


def keyed_donut(axes):
    axes.pie(FIRST, wedgeprops={"width": 0.45})
    axes.legend(NAMES, loc="center left", bbox_to_anchor=(1, 0.5))


BARS = {
    "plain": (plain, ONE),
    "horizontal": (lambda axes: axes.barh(NAMES, FIRST), ONE),
    "grouped": (grouped, TWO),
    "stacked": (stacked, TWO),
    "hatched": (hatched, TWO),
    "negative": (
        lambda axes: axes.bar(NAMES, np.subtract(FIRST, 50)),
        {k: v - 50 for k, v in ONE.items()},
    ),
    "very small": (
        lambda axes: axes.bar(NAMES, [900, 9, 400, 14, 650]),
        dict(zip(ONE, [900, 9, 400, 14, 650], strict=True)),
    ),
    "cut baseline": (lambda axes: (plain(axes), axes.set_ylim(20, 90)), ONE),
    "grid": (lambda axes: (plain(axes), axes.grid()), ONE),
    "reference line": (lambda axes: (axes.barh(NAMES, FIRST), axes.axvline(20, c="r", lw=3)), ONE),
    "no axis": (without_axis, ONE),
    "printed values of another measure": (counts_over_shares, ONE),
    "close legend": (close_entries, TWO),
    "slanted labels": (slanted, ONE),
    "barely slanted": (barely_slanted, {(None, n): v for n, v in zip(LONG, FIRST, strict=True)}),
    "wrapped labels": (wrapped, {(None, f"{name} saplings"): v for (_, name), v in ONE.items()}),
    "currency": (ticks_as(100, lambda v: f"${v:,.0f}"), scaled(ONE, 100)),
    "decimal comma": (ticks_as(0.01, lambda v: f"{v:.1f}".replace(".", ",")), scaled(ONE, 0.01)),
    "suffix": (ticks_as(1000, lambda v: f"{v / 1000:.0f}k"), scaled(ONE, 1000)),
    "axis factor": (lambda axes: axes.bar(NAMES, np.multiply(FIRST, 1e6)), scaled(ONE, 1e6)),
    "histogram": (
        lambda axes: axes.bar(range(0, 50, 10), FIRST, 10, align="edge", edgecolor="black"),
        {(None, f"{10 * i}-{10 * i + 10}"): value for i, value in enumerate(FIRST)},
    ),
}
PIES = {
    "plain": lambda axes: axes.pie(FIRST, labels=NAMES),
    "donut with a legend": keyed_donut,
    "exploded": lambda axes: axes.pie(FIRST, labels=NAMES, explode=[0.08] * 5),
    "elliptical": lambda axes: (axes.pie(FIRST, labels=NAMES), axes.set_aspect(0.6)),
    "printed": lambda axes: axes.pie(FIRST, labels=NAMES, autopct="%.1f%%"),
}


@pytest.mark.parametrize("feature", BARS)
def test_bars(feature):
    draw, truth = BARS[feature]
    reading = read(drawn(draw))
    assert (reading.kind, reading.title) == ("bar", "Trees planted")
    assert table(reading) == near(truth)


@pytest.mark.parametrize("feature", PIES)
def test_pies(feature):
    reading = read(drawn(PIES[feature]))
    assert reading.kind == "pie"
    assert table(reading) == pytest.approx(SHARES, abs=0.6)


@pytest.mark.parametrize(
    ("style", "dpi"), [("default", 60), ("default", 300), ("dark_background", 100), ("ggplot", 100)]
)
def test_size_and_background_do_not_change_the_table(style, dpi):
    reading = read(drawn(grouped, style, dpi=dpi))
    assert table(reading) == near(TWO)


def test_a_clean_chart_is_read_and_its_uncertainty_covers_the_truth():
    reading = read(drawn(plain))
    assert (reading.status, reading.reasons) == ("read", ())
    for row, value in zip(reading.charts[0].rows, FIRST, strict=True):
        assert abs(row.value - value) <= row.uncertainty < 0.5


def test_error_bars_are_extra_fields():
    rows = read(drawn(lambda axes: plain(axes, yerr=7, capsize=5, color="#9cd"))).charts[0].rows
    assert [row.value for row in rows] == pytest.approx(FIRST, abs=0.7)
    assert [row.high for row in rows] == pytest.approx(np.add(FIRST, 7), abs=1.2)


def test_a_printed_value_that_contradicts_its_bar_needs_review():
    reading = read(
        drawn(lambda axes: axes.bar_label(plain(axes), ["42", "67", "32", "55", "81"], padding=3))
    )
    row = reading.charts[0].rows[2]
    assert (reading.status, row.value, row.basis) == ("needs_review", 32, "printed")
    assert row.measured == pytest.approx(23, abs=0.5)
    assert "contradicts" in reading.reasons[0]


def test_slices_that_do_not_add_up_need_review():
    labels = [f"{name} {share}%" for name, share in zip(NAMES, [16, 25, 19, 21, 30], strict=True)]
    reading = read(drawn(lambda axes: axes.pie(FIRST, labels=labels)))
    assert reading.status == "needs_review"
    assert any("add up to 111%" in reason for reason in reading.reasons)


def test_a_skewed_scan_in_a_small_jpeg():
    scan, file = Image.open(io.BytesIO(drawn(plain))).convert("L"), io.BytesIO()
    scan.rotate(1.6, Image.Resampling.BICUBIC, expand=True, fillcolor=255).save(
        file, "JPEG", quality=50
    )
    assert table(read(file.getvalue())) == near(ONE)


def test_each_panel_is_a_chart():
    def draw(axes):
        figure = axes.figure
        axes.remove()
        for panel, values in zip(figure.subplots(1, 2), (FIRST, SECOND), strict=True):
            panel.bar(NAMES, values)

    reading = read(drawn(draw, size=(9, 3.6)))
    assert [list(table(reading, i).values()) for i in (0, 1)] == [
        pytest.approx(v, abs=1) for v in (FIRST, SECOND)
    ]


def test_tesseract_reads_another_script():
    names = ["Дуб", "Берёза", "Клён", "Ива", "Кедр"]
    reading = read(drawn(lambda axes: axes.bar(names, FIRST), dpi=130), Options("tesseract", "rus"))
    assert table(reading)[None, "Кедр"] == pytest.approx(81, abs=1)


@pytest.mark.parametrize("options", [Options("tesseract", "xyz"), Options("ppocr", "rus")])
def test_a_language_that_cannot_be_read_is_refused(options):
    with pytest.raises(SetupError, match="language"):
        stages.check_options(options)


def test_a_pareto_chart_gives_its_bars():
    values = sorted(FIRST, reverse=True)

    def draw(axes):
        axes.bar(NAMES, values)
        right = axes.twinx()
        right.plot(NAMES, 100 * np.cumsum(values) / sum(values), "o-", color="C1")
        right.set_ylim(0, 105)
        right.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:.0f}%"))

    reading = read(drawn(draw))
    assert (reading.kind, len(reading.charts)) == ("pareto", 1)
    assert list(table(reading).values()) == pytest.approx(values, abs=1)


def test_a_line_over_bars_is_a_chart_on_its_own_axis():
    rates = [3.1, 1.8, 4.4, 2.6, 1.2]

    def draw(axes):
        plain(axes, color="#9cd")
        axes.set_ylabel("Trees")
        right = axes.twinx()
        right.plot(NAMES, rates, "o-", color="C3")
        right.set(ylim=(0, 5), ylabel="Loss (%)")

    reading = read(drawn(draw))
    assert [(chart.kind, chart.y_title) for chart in reading.charts] == [
        ("bar", "Trees"),
        ("line", "Loss (%)"),
    ]
    assert table(reading) == near(ONE)
    assert list(table(reading, 1).values()) == pytest.approx(rates, abs=0.1)


def test_two_levels_of_labels():
    def draw(axes):
        axes.bar(range(4), FIRST[:4], tick_label=["Oak", "Birch"] * 2)
        outer = axes.secondary_xaxis(-0.1)
        outer.set_xticks([0.5, 2.5], ["North", "South"])
        outer.tick_params(length=0)
        outer.spines["bottom"].set_visible(False)

    rows = read(drawn(draw)).charts[0].rows
    assert [(row.group, row.label) for row in rows] == [
        (g, name) for g in ("North", "South") for name in ("Oak", "Birch")
    ]


def test_a_broken_axis_needs_review():
    def draw(axes):
        axes.bar(NAMES, [12, 25, 47, 31, 18])
        axes.set_yticks([0, 10, 20, 30, 40, 50], ["0", "10", "20", "30", "40", "500"])

    reading = read(drawn(draw))
    assert reading.status == "needs_review"
    assert any("broken" in reason for reason in reading.reasons)
    assert table(reading)[None, "Birch"] == pytest.approx(25, abs=0.5)


def test_stacks_named_by_the_texts_over_them():
    def draw(axes):
        axes.barh(NAMES, FIRST)
        axes.barh(NAMES, SECOND, left=FIRST)
        axes.text(FIRST[-1] / 2, 4.55, "North", ha="center")
        axes.text(FIRST[-1] + SECOND[-1] / 2, 4.55, "South", ha="center")
        axes.set_ylim(-0.6, 5)

    assert table(read(drawn(draw))) == near(TWO)


def test_a_histogram_over_another_is_not_published_as_one():
    def draw(axes):
        axes.bar(
            range(12), [70, 74, 68, 72, 77, 69, 71, 75, 73, 70, 66, 72], 1, ec="k", fc="orange"
        )
        axes.bar([5, 6, 7], [30, 45, 28], 1, ec="k", fc="blue")

    assert read(drawn(draw)).status == "needs_review"


def test_bins_that_are_out_of_step_with_the_labels_are_named_by_their_edges():
    reading = read(
        drawn(
            lambda axes: (
                axes.bar(range(156, 186, 6), FIRST, 6, align="edge", ec="k"),
                axes.set_xticks(range(150, 200, 10)),
            )
        )
    )
    assert [row.label for row in reading.charts[0].rows][:2] == ["156-162", "162-168"]


def test_square_keys_that_are_set_as_close_as_letters():
    def draw(axes):
        for shift, values, name, fill in ((-0.2, FIRST, "North", "k"), (0.2, SECOND, "South", "w")):
            axes.bar(np.arange(5) + shift, values, 0.4, label=name, fc=fill, ec="k")
        axes.set_xticks(range(5), NAMES)
        tight = {"handlelength": 0.6, "handleheight": 0.6, "handletextpad": 0.25}
        axes.legend(ncols=2, columnspacing=0.5, frameon=False, loc="upper center", **tight)

    assert table(read(drawn(draw))) == near(TWO)


def test_a_bare_place_among_the_bars_has_no_row():
    reading = read(drawn(lambda axes: axes.bar(NAMES, [42, 67, 0, 55, 81])))
    assert table(reading) == near({key: ONE[key] for key in ONE if key[1] != "Maple"})


def test_dots_before_a_pies_labels_are_no_legend():
    def draw(axes):
        axes.pie(FIRST[:3], labels=[f"● {name}" for name in NAMES[:3]], labeldistance=1.25)

    found = {label.strip("●•· "): value for (_, label), value in table(read(drawn(draw))).items()}
    shares = [100 * value / sum(FIRST[:3]) for value in FIRST[:3]]
    assert found == near(dict(zip(NAMES[:3], shares, strict=True)))
