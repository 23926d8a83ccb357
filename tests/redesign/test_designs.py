"""Each design is drawn by the real Vega, and judged by the marks that come out."""

import json
import math
from dataclasses import replace
from itertools import combinations

import altair as alt
import numpy as np
import pytest
import vl_convert
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from tests.support.hard_tables import HARD, grid
from tests.support.readings import CHARTS, labelled, reading
from unchart_pipeline.geometry import Box
from unchart_pipeline.redesign.designs import DESIGNS, ranked
from unchart_pipeline.redesign.gallery import (
    MAX_ROWS,
    UNCHECKED,
    NothingToDrawError,
    one_design,
    sections,
)
from unchart_pipeline.redesign.layout import spread, squarified
from unchart_pipeline.redesign.style import COLOURS, PALETTES, styled
from unchart_pipeline.redesign.table import tables_of
from unchart_pipeline.redesign.text import number, width, wrapped
from unchart_pipeline.result import Chart, Reading, Row

OFFERED = {
    "pie": ["bars", "labelled-dots", "divided-bar", "donut", "treemap"],
    "bars": ["bars", "labelled-dots", "small-dots", "box"],
    "histogram": ["histogram", "bars", "labelled-dots"],
    "stacked-bars": [
        "grouped-bars", "series-dots", "bar-multiples", "stacked-bars", "shares", "heatmap"
    ],
    "area": ["lines", "line-multiples", "areas", "heatmap"],
    "scatter": ["points", "fitted-points", "point-multiples"],
    "boxes": ["boxes", "labelled-dots"],
    "waterfall": ["floating-bars", "bars"],
}  # fmt: skip
TABLES = CHARTS | HARD
CHART_FOR = {design: name for name, designs in OFFERED.items() for design in designs}
HOSTILE = """</text><script>x</script>\\"+warn(1)+'&"""


def spec_of(chart, design, order="original", **more):
    return one_design(reading(chart, **more), 0, design, order)


def marks(spec, kind):
    def walk(node):
        if node.get("marktype") == kind and node["role"] == "mark":
            yield from node["items"]
        for child in node.get("items", ()):
            yield from walk(child)

    return list(walk(vl_convert.vegalite_to_scenegraph(spec, allowed_base_urls=[])["scenegraph"]))


def texts(chart, design):
    svg = etree.fromstring(vl_convert.vegalite_to_svg(spec_of(chart, design)))
    return [" ".join(text.itertext()) for text in svg.iter("{*}text")]


def offered(chart):
    return [ranked(table) for table in tables_of(reading(chart))]


def code_in(node):
    """All that Vega would evaluate."""
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(child, dict | list):
            yield from code_in(child)
        elif key in ("signal", "expr", "test", "update", "init", "field"):
            yield str(child)


def test_designs_are_ranked_by_position_then_length_angle_and_area():
    assert {name: offered(TABLES[name])[0] for name in OFFERED} == OFFERED
    assert CHART_FOR.keys() == DESIGNS.keys()


@pytest.mark.parametrize("design", DESIGNS)
def test_each_design_is_valid_and_keeps_text_as_text(design):
    chart = TABLES[CHART_FOR[design]]
    rows = tuple(
        replace(r, label=r.label and r.label + HOSTILE, series=r.series and r.series + HOSTILE)
        for r in chart.rows
    )
    spec = spec_of(
        replace(chart, title=HOSTILE, x_title=HOSTILE, y_title=HOSTILE, rows=rows), design
    )
    alt.Root.validate(spec)
    vega = vl_convert.vegalite_to_vega(spec)
    assert not [code for code in code_in(vega) if "warn(1)" in code]
    svg = etree.fromstring(vl_convert.vega_to_svg(vega, allowed_base_urls=[]))
    assert HOSTILE in "".join(svg.itertext())
    assert not svg.findall(".//{*}script")


def test_bars_start_at_zero_and_can_be_sorted():
    values = {"North": 102, "South": -51, "East": 204}
    for order, expected in {"original": [102, -51, 204], "value": [204, 102, -51]}.items():
        bars = sorted(marks(spec_of(labelled(values), "bars", order), "rect"), key=lambda b: b["y"])
        unit, zero = bars[0]["width"] / expected[0], bars[0]["x"]
        assert [bar["width"] for bar in bars] == pytest.approx([abs(v) * unit for v in expected])
        assert [bar["x"] for bar in bars] == pytest.approx(
            [zero + min(value, 0) * unit for value in expected]
        )
    close = marks(spec_of(labelled({"A": 100, "B": 101}), "bars"), "rect")
    assert close[0]["width"] / close[1]["width"] == pytest.approx(100 / 101)


def test_parts_take_their_shares_of_the_whole():
    pie = labelled({"Bus": 30, "Car": 10, "Foot": 60}, "pie")
    arcs = marks(spec_of(pie, "donut"), "arc")
    ends = [max(arc["startAngle"], arc["endAngle"]) / math.tau for arc in arcs]
    assert ends == pytest.approx([0.3, 0.4, 1])
    for design in ("divided-bar", "treemap"):
        areas = [cell["width"] * cell["height"] for cell in marks(spec_of(pie, design), "rect")]
        assert [area / sum(areas) for area in areas] == pytest.approx([0.3, 0.1, 0.6])


def test_stacked_areas_lie_on_each_other_in_the_order_of_x():
    points = marks(spec_of(CHARTS["area"], "areas", "value"), "area")
    each = len(points) // 3
    lowest, middle = points[:each], points[each : 2 * each]
    assert [p["x"] for p in lowest] == sorted(p["x"] for p in lowest)
    assert [p["y"] for p in lowest] == pytest.approx([p["y2"] for p in middle])


def test_rows_with_one_label_or_a_name_that_javascript_knows_each_get_a_bar():
    labels = ["Other", "Other", None, "constructor", "__proto__"]
    chart = Chart(kind="bar", rows=tuple(Row(label=label, value=1) for label in labels))
    assert len({bar["y"] for bar in marks(spec_of(chart, "bars"), "rect")}) == len(labels)


def test_the_palette_and_the_font_reach_the_picture():
    spec = spec_of(CHARTS["grouped-bars"], "grouped-bars")
    assert {bar["fill"] for bar in marks(spec, "rect")} == {"#0072b2", "#e69f00"}
    svg = vl_convert.vegalite_to_svg(styled(spec, "tol-muted", "serif"))
    assert ("#332288" in svg, "Georgia" in svg, "#0072b2" in svg) == (True, True, False)
    assert {len(set(p.config["range"]["category"])) for p in PALETTES.values()} == {COLOURS}


def test_an_unchecked_table_is_marked_in_the_chart_until_it_is_approved():
    doubted = reading(CHARTS["losses"], status="needs_review")
    assert UNCHECKED in vl_convert.vegalite_to_svg(one_design(doubted, 0, "bars", "value"))
    assert UNCHECKED not in json.dumps(one_design(doubted, 0, "bars", "value", approved=True))


def test_designs_that_would_mislead_are_left_out():
    assert offered(labelled({"Gain": 5, "Loss": -2}, "pie")) == [["bars", "labelled-dots"]]
    rows = tuple(Row(series=f"S{n}", label="All", value=n) for n in range(2 * COLOURS + 1))
    assert offered(Chart(kind="bar", stacked=True, rows=rows)) == [["bar-multiples", "heatmap"]]
    corners = [
        Row(series=s, x=x, value=x) for s, xs in {"A": (0, 3, 9), "B": (0, 7)}.items() for x in xs
    ]
    assert offered(Chart(kind="area", stacked=True, rows=tuple(corners))) == [
        ["lines", "line-multiples"]
    ]
    traced = tuple(Row(x=x, value=1) for x in (2000, 2000.9, 2001, 2002, 2003, 2004))
    assert offered(Chart(kind="line", rows=traced)) == [["lines", "areas"]]
    assert "histogram" not in offered(replace(labelled({"Oak": 5, "Ash": 2}), histogram=True))[0]
    two_axes = Row(series="Wet", value=9, unit="mm"), Row(series="Warm", value=17, unit="°C")
    tables = tables_of(reading(Chart(kind="line", y_title="Rain", rows=two_axes)))
    assert [(table.value_title, table.values) for table in tables] == [
        ("Rain (mm)", [9]),
        ("Warm (°C)", [17]),
    ]


def test_no_table_or_too_large_a_one_is_refused():
    with pytest.raises(NothingToDrawError, match="no table"):
        sections(Reading(kind="line", status="no_table"))
    with pytest.raises(NothingToDrawError, match="at most"):
        sections(reading(Chart(kind="scatter", rows=(Row(x=1, value=1),) * (MAX_ROWS + 1))))


def test_labels_keep_apart_and_cells_do_not_overlap():
    assert spread([98, 100, 10, 99], ["a", "b", "c", "d\ne"], 100) == [43.5, 91.5, 10, 67.5]
    cells = squarified([6, 6, 4, 3, 2, 2, 1], Box(0, 0, 6, 4))
    assert [cell.area for cell in cells] == pytest.approx([6, 6, 4, 3, 2, 2, 1])
    assert max(a.shared_area(b) for a, b in combinations(cells, 2)) < 1e-9
    assert max(max(c.width / c.height, c.height / c.width) for c in cells) < 3


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("newest-first", list(range(30, 0, -1))),
        ("added-later", [6, 18, 20, 25]),
        ("added-to-a-line", [1, 2, 3, 4]),
        ("twice-round", [0, 1, 2, 3, 4, 5]),
        ("terms", [0, 1, 2, 3, 4, 5]),
    ],
)
def test_a_line_runs_from_early_to_late_in_either_order(name, values):
    points = marks(spec_of(HARD[name], "lines", "value"), "line")
    xs, ys = ([point[way] for point in points] for way in "xy")
    assert xs == sorted(set(xs))
    assert np.corrcoef(ys, values)[0, 1] == pytest.approx(-1)


def test_uneven_years_keep_their_distances_and_months_their_names():
    xs = [point["x"] for point in marks(spec_of(HARD["added-later"], "lines"), "line")]
    assert np.diff(xs) / (xs[1] - xs[0]) == pytest.approx([1, 1, 2.5])
    assert texts(HARD["months"], "lines")[:3] == ["Jan 2018", "Apr 2018", "Jul 2018"]


def test_a_heat_map_of_measured_years_has_them_in_order_and_no_holes():
    assert len(marks(spec_of(HARD["measured-years"], "heatmap"), "rect")) == 2 * 5
    years = [text for text in texts(HARD["measured-years"], "heatmap") if text.startswith("200")]
    assert years == ["2000", "2001", "2002", "2003", "2004"]


def test_a_heat_map_keeps_its_rows_and_columns():
    cells = marks(spec_of(HARD["heatmap"], "heatmap"), "rect")
    assert [len({cell[way] for cell in cells}) for way in "xy"] == [12, 3]


def test_two_rows_at_one_x_are_a_step_and_no_spike():
    corners = spec_of(HARD["step"], "areas")["data"]["values"]
    totals = [corner["above"] for corner in corners if corner["series"] == "Ash"]
    assert totals == pytest.approx([40, 40, 42, 44, 46, 46])


@pytest.mark.parametrize("design", ["divided-bar", "donut", "treemap"])
def test_parts_keep_their_unit(design):
    shown = " ".join(texts(HARD["thousands"], design))
    assert [f"{n} thousand" in shown for n in ("9,000", "290", "147")] == [True] * 3


def test_large_numbers_are_short_and_exact():
    shown = texts(HARD["billions"], "grouped-bars")
    assert {"150B", "$150 B", "$151.2 B"} <= set(shown)
    assert [number(n) for n in (-0.0, -1234567.5, 2e15, 1e-9)] == [
        "0",
        "−1,234,567.5",
        "2×10¹⁵",
        "1×10⁻⁹",
    ]


def test_two_value_axes_with_no_units_have_their_own_scales_titles_and_names():
    rows = tuple(
        Row(series=series, label=label, value=value, value_title=title)
        for series, title, value in [("Rain", "Rainfall", 900), ("Heat", "Temperature", 9)]
        for label in ("North", "South")
    )
    found = sections(reading(Chart(kind="line", title="Climate", y_title="Rainfall", rows=rows)))
    assert [(each.title, each.suffix, len(each.rows)) for each in found] == [
        ("Climate: Rainfall", "-1", 2),
        ("Climate: Temperature", "-2", 2),
    ]


def test_no_two_series_of_points_look_alike():
    chart = grid("scatter", [f"S{n}" for n in range(48)], [1], lambda i, j: i, "x")
    assert (
        len({(dot["fill"], dot["shape"]) for dot in marks(spec_of(chart, "points"), "symbol")})
        == 48
    )


def test_error_bars_run_from_low_to_high_and_floating_bars_float():
    spec = spec_of(HARD["error-bars"], "grouped-bars")
    bar, error = marks(spec, "rect")[0], marks(spec, "rule")[0]
    assert [4 * error[end] / bar["width"] for end in ("x", "x2")] == pytest.approx([3, 7])
    assert error["y"] == pytest.approx(bar["y"] + bar["height"] / 2)
    for design in ("lines", "bars"):
        assert len(marks(spec_of(HARD["error-lines"], design), "rule")) == 3
    start, sales, costs = marks(spec_of(HARD["waterfall"], "floating-bars"), "rect")
    assert (sales["x"], costs["x2"]) == pytest.approx((start["x2"], sales["x2"]))
    assert marks(spec_of(HARD["waterfall"], "bars"), "rule") == []


def test_the_table_of_values_has_every_column():
    [boxes], [points], [errors] = (
        sections(reading(TABLES[name])) for name in ("boxes", "scatter", "error-lines")
    )
    assert boxes.rows[0] == ["Spring", "2", "5", "7", "8", "13"]
    assert boxes.columns[1::2] == ["Minimum", "Median", "Maximum"]
    assert (points.columns, points.rows[0]) == (["Series", "Year", "Height"], ["Oak", "2000", "0"])
    assert (errors.columns[1:], errors.rows[0][1:]) == (["Growth", "Low", "High"], ["4", "3", "7"])


@given(st.text("aW-/ 図é", max_size=60), st.integers(12, 200))
def test_wrapping_loses_nothing_and_fits(text, room):
    lines = wrapped(" ".join(text.split()), room)
    assert "".join(lines.split()) == "".join(text.split())
    assert width(lines) <= room


def test_each_fitted_line_has_the_colour_of_its_points():
    rows = [
        Row(series="Lone", x=1, value=1),
        *(Row(series="Many", x=x, value=x) for x in (1, 2, 3)),
    ]
    spec = spec_of(Chart(kind="scatter", rows=tuple(rows)), "fitted-points")
    fitted = {point["stroke"] for point in marks(spec, "line") if point["defined"]}
    assert fitted == {marks(spec, "symbol")[-1]["fill"]} == {"#e69f00"}


def test_the_subtitle_goes_with_each_design():
    made = replace(reading(labelled({"Oak": 5})), title="Trees", subtitle="% of all that stand")
    for design in sections(made)[0].designs:
        assert design.specs["original"]["title"]["subtitle"] == "% of all that stand"


def test_a_dots_value_is_clear_of_its_grid_line():
    spec = spec_of(labelled({"Loss": -2}), "labelled-dots")
    [dot], [value] = marks(spec, "symbol"), marks(spec, "text")
    assert value["y"] + value["dy"] + value["fontSize"] / 2 < dot["y"]


def test_series_that_differ_in_a_year_run_forwards():
    rows = tuple(Row(series=f"Census {year}", label="Oak", value=1) for year in (2011, 2001))
    [table] = tables_of(reading(Chart(kind="bar", rows=rows)))
    assert [own[0]["series"] for own in table.each_series()] == ["Census 2001", "Census 2011"]
