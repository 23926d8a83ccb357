"""Pictures that lie on their side, and upright ones whose texts are turned."""

import io

import pytest
from PIL import Image

from tests.support.drawn import FIRST, NAMES, ONE, detected, drawn, near, read, table
from unchart_pipeline.editing.fixes import FixError
from unchart_pipeline.editing.marks import gauge_of
from unchart_pipeline.editing.record import layout_of
from unchart_pipeline.editing.table import Panel
from unchart_pipeline.extract import extract_one


def bars(axes):
    axes.bar(NAMES, FIRST, color="#1f77b4")


@pytest.mark.parametrize("turn", [90, -90])
def test_a_sideways_picture_is_read_upright_and_its_boxes_lead_back(turn):
    file = io.BytesIO()
    Image.open(io.BytesIO(drawn(bars))).rotate(turn, expand=True).save(file, "png")
    picture, detection = detected(file.getvalue())
    reading = extract_one(picture, detection)
    [chart] = reading.charts
    assert (table(reading), chart.orientation, chart.title) == (
        near(ONE),
        "vertical",
        "Trees planted",
    )
    for row in chart.rows:
        x, y = map(round, row.box.centre)
        assert row.box.width > row.box.height and tuple(picture[y, x]) == (0x1F, 0x77, 0xB4)
    with pytest.raises(FixError, match="lies on its side"):
        gauge_of(layout_of(picture, detection), Panel(chart, {}), (50, 50))


@pytest.mark.parametrize("axis", ["x", "y"])
def test_turned_labels_do_not_make_a_picture_sideways(axis):
    def draw(axes):
        bars(axes)
        axes.tick_params(axis, labelrotation=90)

    assert detected(drawn(draw))[1].skew == 0


def test_an_axis_title_of_one_letter_is_read_upright():
    def draw(axes):
        axes.plot(range(5), FIRST, "o-")
        axes.set_ylabel("Y", rotation=0, weight="bold", labelpad=14)

    assert read(drawn(draw)).charts[0].y_title == "Y"


def test_a_remark_among_others_in_the_plot_is_no_title():
    def draw(axes):
        axes.set_title("")
        axes.plot(range(5), [10, 20, 30, 40, 50], "o-")
        axes.set_ylim(0, 80)
        axes.text(2, 75, "Surplus above the line", ha="center")
        axes.text(3, 10, "Shortage below the line", ha="center")

    assert read(drawn(draw)).title is None
