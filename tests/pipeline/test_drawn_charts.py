"""One drawn chart for each feature, read from its bytes and checked against its true table."""

import io

import matplotlib.style
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from PIL import Image

from pipeline import stages
from pipeline.errors import SetupError
from pipeline.load import load_picture
from pipeline.options import Options

NAMES = ["Oak", "Birch", "Maple", "Willow", "Cedar"]
FIRST = [42, 67, 23, 55, 81]
SECOND = [30, 18, 49, 36, 12]
YEARS = [2015, 2016, 2017, 2018, 2019]
ONE = {(None, name): value for name, value in zip(NAMES, FIRST, strict=True)}
TWO = {
    (series, name): value
    for series, values in (("North", FIRST), ("South", SECOND))
    for name, value in zip(NAMES, values, strict=True)
}
SHARES = {key: 100 * value / sum(FIRST) for key, value in ONE.items()}


def drawn(draw, style="default", size=(6.4, 4.4), dpi=100):
    with matplotlib.style.context(style):
        figure = Figure(size, dpi=dpi, layout="constrained")
        axes = figure.add_subplot()
        axes.set_title("Trees planted")
        draw(axes)
        file = io.BytesIO()
        figure.savefig(file, format="png")
    return file.getvalue()


def read(data, options=Options()):  # noqa: B008 (frozen)
    pictures = [load_picture(data)]
    [detection] = stages.detect(pictures, stages.classify(pictures), options)
    stored = stages.decode_detection(stages.encode_detection(detection))
    return stages.extract(pictures, [stored])[0]


def table(reading, panel=0):
    return {(row.series, row.label): row.value for row in reading.charts[panel].rows}


def near(truth):
    return pytest.approx(truth, abs=0.012 * max(map(abs, truth.values())))


def scaled(truth, factor):
    return {key: value * factor for key, value in truth.items()}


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


def wrapped(axes):
    axes.bar([f"{name}\nsaplings" for name in NAMES], FIRST)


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
    "no axis": (without_axis, ONE),
    "slanted labels": (slanted, ONE),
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
