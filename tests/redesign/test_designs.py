"""Each design is drawn by the real Vega, and judged by the marks that come out."""

import json
import math
from dataclasses import replace
from itertools import combinations, pairwise

import altair as alt
import pytest
import vl_convert
from lxml import etree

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
from unchart_pipeline.redesign.layout import LINE, spread, squarified
from unchart_pipeline.redesign.style import COLOURS, PALETTES, styled
from unchart_pipeline.redesign.table import tables_of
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
}  # fmt: skip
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
    assert {name: offered(CHARTS[name])[0] for name in OFFERED} == OFFERED
    assert CHART_FOR.keys() == DESIGNS.keys()


@pytest.mark.parametrize("design", DESIGNS)
def test_each_design_is_valid_and_keeps_text_as_text(design):
    chart = CHARTS[CHART_FOR[design]]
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
    assert HOSTILE in svg.itertext()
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
    assert len(points) == len(CHARTS["area"].rows)
    lowest, middle = points[:8], points[8:16]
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
    rows = tuple(Row(series=f"S{n}", label="All", value=n) for n in range(COLOURS + 1))
    assert offered(Chart(kind="bar", stacked=True, rows=rows)) == [["bar-multiples", "heatmap"]]
    two_axes = (Row(label="May", value=9, unit="mm"), Row(label="May", value=17, unit="°C"))
    tables = tables_of(reading(Chart(kind="line", y_title="Rain", rows=two_axes)))
    assert [(table.value_title, table.values) for table in tables] == [("mm", [9]), ("°C", [17])]


def test_no_table_or_too_large_a_one_is_refused():
    with pytest.raises(NothingToDrawError, match="no table"):
        sections(Reading(kind="line", status="no_table"))
    with pytest.raises(NothingToDrawError, match="at most"):
        sections(reading(Chart(kind="scatter", rows=(Row(x=1, value=1),) * (MAX_ROWS + 1))))


def test_labels_keep_apart_and_cells_do_not_overlap():
    placed = spread([98, 100, 10, 99], 0, 100)
    assert placed[2] == 10
    assert all(0 <= a <= b - LINE <= 100 for a, b in pairwise(sorted(placed)))
    cells = squarified([6, 6, 4, 3, 2, 2, 1], Box(0, 0, 6, 4))
    assert [cell.area for cell in cells] == pytest.approx([6, 6, 4, 3, 2, 2, 1])
    assert max(a.shared_area(b) for a, b in combinations(cells, 2)) < 1e-9
    assert max(max(c.width / c.height, c.height / c.width) for c in cells) < 3
