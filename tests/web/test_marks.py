"""Marks that are moved, added and found again by their look, on charts of known values."""

import io
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure

from unchart_pipeline.classify import Classification
from unchart_pipeline.detect.record import Detection, Mark
from unchart_pipeline.editing import marks
from unchart_pipeline.editing.fixes import FixError, Sample
from unchart_pipeline.editing.gauge import remeasure
from unchart_pipeline.editing.layout import FoundText, Layout, Plot, PlotAxis, Ruler, Tick
from unchart_pipeline.editing.table import Panel, amended_row
from unchart_pipeline.editing.tracing import trace
from unchart_pipeline.geometry import Box
from unchart_pipeline.load import load_picture
from unchart_pipeline.result import Chart

NAMES = ["Oak", "Birch", "Maple", "Willow", "Cedar"]
FIRST, SECOND = [42, 67, 23, 55, 81], [30, 18, 49, 36, 12]
XS = np.arange(5)


class Drawn:
    """With its true scales, so that nothing here depends on the reader."""

    def __init__(self, kind, draw, dpi=100, numeric=False, **chart):
        figure, out = Figure((6, 4), dpi=dpi), io.BytesIO()
        self.axes = figure.add_subplot()
        self.axes.grid(color="0.85", zorder=0)
        draw(self.axes)
        figure.savefig(out, format="png")
        self.picture, self.panel = load_picture(out.getvalue()), Panel(Chart(kind=kind, **chart))
        self.detection = Detection(Classification(kind, {kind: 1}))
        axes, across = [], int(chart.get("orientation") == "horizontal")
        for way in (0, 1):
            knots = sorted((self.at(n, n)[way], n) for n in (0, 4))
            ticks = tuple(Tick(self.at(n, n)[way], name, None) for n, name in enumerate(NAMES))
            named = way == across and not numeric
            axes.append(
                PlotAxis(ticks) if named else PlotAxis(ruler=Ruler(*zip(*knots, strict=True)))
            )
        corners = zip(self.axes.get_xlim(), self.axes.get_ylim(), strict=True)
        plot = Plot(Box.around(self.at(*corner) for corner in corners), *axes)
        self.layout = Layout(*self.picture.shape[1::-1], plots=[plot])

    def at(self, x, y):
        u, v = self.axes.transData.transform((x, y))
        return float(u), float(len(self.picture) - v)

    def find(self, x, y, region=None):
        sample = Sample(self.at(x, y), region)
        traced = trace(self.picture, self.detection, self.layout, self.panel, sample)
        series = marks.series_of(self.panel, traced, region)
        marks.put_series(self.layout, self.panel, series, sample, traced)
        return self.values(series)

    def values(self, series=None):
        return {r.label or r.x: r.value for r in self.panel.rows.values() if r.series == series}

    def id(self, label, series=None):
        return next(n for n, r in self.panel.rows.items() if (r.label, r.series) == (label, series))


def near(values):
    return pytest.approx(dict(zip(NAMES, values, strict=True)), abs=1)


def grouped(axes):
    axes.bar(XS - 0.2, FIRST, 0.4, zorder=2)
    axes.bar(XS + 0.2, SECOND, 0.4, zorder=2)


def stacked(axes):
    axes.bar_label(axes.bar(XS, FIRST), label_type="center")
    axes.bar(XS, SECOND, bottom=FIRST)


def crossing(axes):
    axes.plot(XS, FIRST, color="black", linestyle="--")
    axes.plot(XS, SECOND, color="tab:red", linewidth=3)


@pytest.mark.parametrize("dpi", [70, 300])
@pytest.mark.parametrize(
    ("kind", "draw", "chart", "clicks"),
    [
        ("bar", grouped, {}, [(-0.2, 10), (1.2, 10)]),
        ("bar", stacked, {"stacked": True}, [(0, 10), (0, 50)]),
        ("line", crossing, {}, [(0.03, 42.7), (2.5, 42.5)]),
        ("area", lambda a: a.stackplot(XS, FIRST, SECOND), {"stacked": True}, [(1, 9), (2, 50)]),
    ],
)
def test_each_series_is_found_by_one_click(kind, draw, chart, clicks, dpi):
    drawn = Drawn(kind, draw, dpi, **chart)
    assert [drawn.find(*click) for click in clicks] == [near(FIRST), near(SECOND)]
    assert list(drawn.values()) == NAMES
    drawn.find(*clicks[0])  # again, and it is no third series
    assert len(drawn.panel.rows) == 10


def test_a_dotted_line_is_followed_past_a_solid_one_of_the_same_ink():
    def draw(axes):
        axes.plot(XS, SECOND, color="black", linestyle=(0, (2, 2)))
        axes.plot(XS, [70, 72, 75, 71, 74], color="black")

    assert Drawn("line", draw).find(0.02, 29.8) == near(SECOND)


def test_lying_bars_touching_bars_and_points_are_found():
    lying = Drawn("bar", lambda axes: axes.barh(XS, FIRST), orientation="horizontal")
    assert lying.find(10, 2) == near(FIRST)
    level = [40, 40, 60, 25, 10]
    assert Drawn("bar", lambda axes: axes.bar(XS, level, 1)).find(2, 50) == near(level)
    points = Drawn("scatter", lambda axes: axes.scatter(XS, FIRST, zorder=2), numeric=True)
    assert points.find(1, 67) == pytest.approx(dict(enumerate(FIRST)), abs=0.5)


def test_a_line_on_a_numeric_axis_gives_its_corners():
    found = Drawn("line", lambda axes: axes.plot(XS, FIRST), numeric=True).find(0.5, 54.5)
    assert np.interp(XS, list(found), list(found.values())) == pytest.approx(FIRST, abs=1)
    assert len(found) < 8


def test_a_region_limits_the_search_and_a_key_names_the_series():
    drawn = Drawn("bar", grouped)
    key = Box(*drawn.at(3.8, 81), *drawn.at(3.9, 78))  # where no legend is, the colour will do
    drawn.detection = replace(drawn.detection, swatches=(Mark(key, (), 1),))
    drawn.layout.texts.append(FoundText("North", "legend_entry", key.grown(1), 1, False))
    left = Box(*drawn.at(-0.5, 84), *drawn.at(1.5, 0))
    assert list(drawn.find(-0.2, 10, left)) == NAMES[:2]
    right = Box(*drawn.at(2.5, 84), *drawn.at(3.5, 0))
    drawn.find(2.8, 10, right)
    assert list(drawn.values("North")) == ["Oak", "Birch", "Willow"]
    with pytest.raises(FixError, match="background"):
        drawn.find(2, 75)


def test_a_bar_is_added_in_its_place_and_a_stack_stays_joined():
    drawn = Drawn("bar", stacked, stacked=True)
    for series, x, y in [("A", 4, 81), ("A", 0, 42), ("A", 2, 23), ("B", 2, 72)]:
        marks.add_mark(drawn.layout, drawn.panel, series, drawn.at(x, y))
    assert list(drawn.values("A")) == ["Oak", "Maple", "Cedar"]
    assert drawn.values("B") == pytest.approx({"Maple": 49}, abs=0.5)
    marks.move_mark(drawn.layout, drawn.panel, drawn.id("Maple", "A"), drawn.at(2, 33), None)
    assert [drawn.values(s)["Maple"] for s in "AB"] == pytest.approx([33, 39], abs=0.5)


def test_printed_values_give_a_scale_and_placed_marks_follow_a_new_one():
    drawn = Drawn("bar", lambda axes: axes.bar(XS, FIRST))
    drawn.find(0, 10)
    [plot], rows = drawn.layout.plots, drawn.panel.rows
    for name, value in zip(NAMES, FIRST, strict=True):
        rows[drawn.id(name)] = amended_row(rows[drawn.id(name)], {"value": value * 1000})
    bare = replace(drawn.layout, plots=[replace(plot, vertical=PlotAxis())])
    marks.move_mark(bare, drawn.panel, drawn.id("Oak"), drawn.at(0, 60), None)
    assert drawn.values()["Oak"] == pytest.approx(60_000, abs=600)
    by_hand = replace(plot, vertical=replace(plot.vertical, by_hand=True))
    assert not remeasure(replace(bare, plots=[by_hand]), drawn.panel, [drawn.id("Oak")])
    assert drawn.values()["Oak"] == pytest.approx(60, abs=0.5)
    with pytest.raises(FixError, match="no scale"):
        marks.add_mark(bare, Panel(Chart(kind="bar")), None, drawn.at(0, 60))
