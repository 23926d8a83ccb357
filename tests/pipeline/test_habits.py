"""The habits of charting programs that no network has learnt from, imitated with Matplotlib."""

import numpy as np
import pytest
from matplotlib.legend_handler import HandlerBase
from matplotlib.patches import Polygon, Rectangle

from tests.support.drawn import FIRST, NAMES, ONE, SECOND, YEARS, drawn, near, read, scaled, table
from unchart_pipeline.tables.labels import times_of

THIRD = [25, 31, 14, 40, 22]
SERIES = {"North": FIRST, "South and islands": SECOND, "West": THIRD}
THREE = {(s, n): v for s, values in SERIES.items() for n, v in zip(NAMES, values, strict=True)}
UNDER = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.1), "ncols": 3}


def grouped(axes):
    for i, (name, values) in enumerate(SERIES.items()):
        axes.bar(np.arange(5) + (i - 1) * 0.25, values, 0.25, label=name)
    axes.set_xticks(range(5), NAMES)


class TwoBars(HandlerBase):
    def create_artists(self, legend, bars, left, bottom, width, height, size, transform):
        look = {"facecolor": bars[0].get_facecolor(), "edgecolor": "k", "transform": transform}
        return [Rectangle((x, -2), 3, tall, lw=0.5, **look) for x, tall in ((0, 9), (5.5, 7))]


@pytest.mark.parametrize("gap", [0.4, 2])
def test_keys_in_a_row_may_follow_their_names(gap):
    def draw(axes):
        grouped(axes)
        axes.legend(markerfirst=False, frameon=False, handlelength=3, columnspacing=gap, **UNDER)

    assert table(read(drawn(draw))) == near(THREE)


def test_a_key_may_be_two_small_bars():
    def draw(axes):
        grouped(axes)
        tight = {"handlelength": 0.9, "handletextpad": 0.2, "columnspacing": 0.3}
        axes.legend(handler_map=dict.fromkeys(axes.containers, TwoBars()), **tight, **UNDER)

    assert table(read(drawn(draw, dpi=150))) == near(THREE)


def test_names_may_be_centred_beside_their_keys():
    def draw(axes):
        grouped(axes)
        names, font = [name.center(17) for name in SERIES], {"family": "monospace"}
        axes.legend(names, loc="upper left", bbox_to_anchor=(1, 1), labelspacing=0.2, prop=font)

    assert table(read(drawn(draw))) == near(THREE)


@pytest.mark.parametrize("lying", [False, True])
def test_a_power_after_a_dot_multiplies_its_axis(lying):
    def draw(axes):
        (axes.barh if lying else axes.bar)(NAMES, np.divide(FIRST, 100))
        place = (0.93, -0.13) if lying else (0, 1.02)
        axes.text(*place, r"$\cdot\!10^4$", transform=axes.transAxes)

    assert table(read(drawn(draw, dpi=150))) == near(scaled(ONE, 100))


def test_a_multiplier_that_no_axis_takes_goes_to_review():
    def draw(axes):
        axes.bar(NAMES, FIRST)
        axes.text(0.4, 0.93, "1e6", transform=axes.transAxes)

    assert read(drawn(draw)).status == "needs_review"


def test_an_area_that_fades_is_one_series():
    def draw(axes):
        axes.plot(YEARS, FIRST, lw=3)
        shade = np.linspace(0.6, 0.1, 100)[:, None]
        fill = axes.imshow(shade, "Blues", aspect="auto", extent=(2015, 2019, 0, 90), vmax=1)
        outline = [(2015, 0), *zip(YEARS, FIRST, strict=True), (2019, 0)]
        fill.set_clip_path(Polygon(outline, transform=axes.transData))
        axes.set_xticks(YEARS)

    rows = read(drawn(draw)).charts[0].rows
    assert {row.series for row in rows} == {None}
    due = np.interp([row.x for row in rows], YEARS, FIRST)
    assert [row.value for row in rows] == pytest.approx(due, abs=2.5)


def test_an_outline_and_a_grid_are_no_layers_of_an_area():
    def draw(axes):
        axes.grid(lw=2, color="#ccc")
        axes.fill_between(YEARS, FIRST, color="C3", alpha=0.7)
        axes.plot(YEARS, FIRST, "o-", color="C3", lw=3, ms=9)
        axes.set(xticks=YEARS, ylim=(0, 90), axisbelow=True)

    assert {row.series for row in read(drawn(draw)).charts[0].rows} == {None}


def test_a_stack_of_areas_with_markers_gives_each_layer_its_own_height():
    def draw(axes):
        axes.stackplot(YEARS, SERIES.values(), labels=SERIES, alpha=0.45)
        axes.plot(YEARS, np.cumsum([*SERIES.values()], axis=0).T, "o-", lw=3)
        axes.set_xticks(YEARS)
        axes.legend(**UNDER)

    [chart] = read(drawn(draw)).charts
    values = [row.value for row in chart.rows if row.series == "West" and row.x in YEARS]
    assert values == pytest.approx(THIRD, abs=3)


def test_arrows_are_no_part_of_an_axis_title():
    def draw(axes):
        axes.plot(YEARS, FIRST)
        axes.set_xticks(YEARS)
        axes.set_xlabel("Year →", loc="right")
        axes.text(-0.05, 1.02, "↑ Saplings", transform=axes.transAxes)

    [chart] = read(drawn(draw)).charts
    assert (chart.x_title, chart.y_title) == ("Year", "Saplings")


@pytest.mark.parametrize(
    ("labels", "first"),
    [
        ("04/06 07/06 10/06 01/07", "2006-04-01"),
        ("01/19 02/19 03/19", "2019-01-01"),
        ("11.99 12.99 01.00", "1999-11-01"),
        ("01/03 02/03 03/03", None),
        ("1/16 2/16 3/16", None),
        ("10.25 11.25 12.25", None),
    ],
)
def test_two_pairs_of_digits_are_a_month_only_where_they_cannot_be_else(labels, first):
    time = times_of(labels.split())[0]
    assert (time and time.start.isoformat()) == first
