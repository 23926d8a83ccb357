from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from training.generator.cache import load, save
from training.generator.dice import Dice
from training.generator.programs import matplotlib, vega_lite
from training.generator.programs.drawing import drawing_of
from training.generator.programs.page import parse
from training.generator.programs.paths import matrix, outlines, placed
from training.generator.programs.r import literal, signposted
from training.generator.programs.random_spec import Maker, random_spec
from training.generator.programs.spec import Panel, Series, Spec, UntrueError
from training.generator.truth import Ties
from unchart_pipeline.geometry import Box

PETS = Spec(
    kind="bar",
    panels=(Panel(series=(Series(name="Homes", mark="bar", values=(30, 60, 45)),)),),
    categories=("Dogs", "Guinea pigs", "Cats"),
)
SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 200" font-size="10">
<rect data-part="plot 0" fill="none" x="40" y="10" width="240" height="140"/>
<g data-part="bar 0" fill="#f00" transform="translate(40 150) scale(1 -2)">
  <path d="M180,0h40v45h-40z"/><rect x="20" width="40" height="30"/>
  <rect x="100" width="40" height="60"/>
</g>
<g data-part="x_tick 0" text-anchor="middle">
  <text x="80" y="165">Dogs</text>
  <text x="160" y="165"><tspan>Guinea</tspan><tspan x="160" dy="1.2em">pigs</tspan></text>
  <text transform="translate(240 175) rotate(-45)">Cats</text>
</g>
<g data-part="y_tick 0"><text x="20" y="153">0</text><text x="20" y="53">50</text></g>
<text data-part="value_label 0" x="234" y="55">45</text>
<g data-part="ticks 0"><path stroke="#000" d="M36,50h4"/><path stroke="#fff" d="M36,100h4"/></g>
</svg>"""


def of_layer(drawing, layer):
    return [shape for shape in drawing.shapes if shape.layer == layer]


def colour_in(drawing, box):
    """The commonest, since a fill may be hatched."""
    left, top, right, bottom = map(round, box)
    pixels = drawing.picture[top:bottom, left:right].reshape(-1, 3)
    colours, counts = np.unique(pixels, axis=0, return_counts=True)
    return tuple(colours[counts.argmax()].tolist())


@pytest.fixture(scope="module")
def pets():
    return drawing_of(Dice(0), PETS, parse(SVG))


def test_bars_are_outlined_where_their_ink_is_and_tied_in_reading_order(pets):
    bars = of_layer(pets, "bar")
    assert [bar.ties for bar in bars] == [Ties(0, 0, i) for i in range(3)]
    red = (pets.picture[..., 0] > 200) & (pets.picture[..., 1] < 128)
    boxes = [Box.around(bar.points) for bar in bars]
    assert red.sum() == pytest.approx(sum(box.area for box in boxes), rel=0.03)
    assert all(colour_in(pets, box) == (255, 0, 0) for box in boxes)


def test_a_wrapped_label_is_one_text_and_a_printed_value_finds_its_bar(pets):
    found = {text.text: (text.role, len(text.lines), text.ties) for text in pets.texts}
    assert found["Guinea\npigs"] == ("x_tick", 2, Ties(0, category=1))
    assert found["45"] == ("value_label", 1, Ties(0, 0, 2))
    assert [(row.label, row.value, row.basis) for row in pets.charts[0].rows] == [
        ("Dogs", 30, "measured"), ("Guinea pigs", 60, "measured"), ("Cats", 45, "printed"),
    ]  # fmt: skip


def test_a_line_of_digits_is_bounded_by_its_ink(pets):
    box = Box.around(next(text for text in pets.texts if text.text == "50").lines[0])
    left, top, right, bottom = map(int, box.grown(4))
    ys, xs = np.nonzero(pets.picture[top:bottom, left:right, 0] < 128)
    ink = (xs.min() + left, ys.min() + top, xs.max() + left + 1, ys.max() + top + 1)
    assert ink == pytest.approx(box, abs=1.7)


def test_only_a_tick_mark_that_shows_is_one(pets):
    (tick,), (plot,) = of_layer(pets, "tick"), of_layer(pets, "plot")
    box = Box.around(plot.points)
    assert tick.points[0] == pytest.approx((box.left, box.top + box.height * 40 / 140), abs=0.01)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('height="60"', 'height="66"', "differ from their values"),
        ('<rect x="20" width="40" height="30"/>', "", "missing or extra"),
        (">Dogs<", ">Do…<", "changed text"),
        ('<text x="80" y="165">Dogs</text>', "", "unnamed"),
        (">45<", ">46<", "without its mark"),
        ('<text x="80"', '<text x="150"', "on each other"),
        ('<text x="80"', '<text x="0"', "off the page"),
        ('<text x="80"', '<text fill="#fff" x="80"', "faint"),
        ('data-part="value_label 0"', "", "without a role"),
    ],
)
def test_a_picture_that_departs_from_its_spec_is_refused(right, wrong, cause):
    with pytest.raises(UntrueError, match=cause):
        drawing_of(Dice(0), PETS, parse(SVG.replace(right, wrong)))


@settings(max_examples=30, derandomize=True)
@given(st.integers(-360, 360), st.integers(-50, 50), st.integers(1, 40))
def test_an_arc_keeps_its_radius_when_turned_about_its_centre(angle, x, radius):
    (arc,) = outlines("path", {"d": f"M{x - radius},7a{radius},{radius} 0 0 1 {2 * radius},0"})
    turned = placed(arc, matrix(f"translate(3) rotate({angle} {x} 7)"))
    assert np.hypot(*(turned - (x + 3, 7)).T) == pytest.approx(radius, rel=1e-3)


def test_r_is_given_texts_as_texts_and_its_signposts_mark_what_follows():
    assert literal({"a": ('x"); q()', "y"), "b": [{"c": True}]}) == (
        'list(a=c("x\\"); q()", "y"), b=list(list(c=TRUE)))'
    )
    root = signposted(
        '<svg xmlns="http://www.w3.org/2000/svg"><text>@@bar 2</text><rect/>'
        "<text>@@axis 1</text><line/><text>5</text><text>@@</text><rect/></svg>"
    )
    assert [child.get("data-part") for child in root] == ["bar 2", "ticks 0", "y_tick 0", None]


def draw_in(program, spec):
    with program.PROGRAM.start() as draw:
        return drawing_of(Dice(0), spec, draw(Dice(0), spec))


@pytest.mark.parametrize("lying", [False, True])
def test_each_key_has_the_colour_of_its_series_bars(lying):
    series = (*PETS.series, Series(name="Flats", mark="bar", values=(10, 0.4, 20)))
    spec = replace(PETS, panels=(Panel(series=series),), legend="right", lying=lying, stacked=True)
    drawing = draw_in(matplotlib, spec)
    colours = {
        layer: [
            colour_in(drawing, Box.around(shape.points))
            for shape in of_layer(drawing, layer)
            if not shape.ties.category
        ]
        for layer in ("bar", "swatch")
    }
    assert len(set(colours["bar"])) == 2
    assert colours["swatch"] == colours["bar"]


def test_a_donut_has_two_cuts_to_a_slice_and_shares_for_a_table():
    ring = Panel(series=(replace(PETS.series[0], mark="slice", values=(2, 5, 3)),))
    drawing = draw_in(
        matplotlib, replace(PETS, kind="pie", panels=(ring,), hole=0.6, legend="direct")
    )
    lengths = [np.hypot(*(cut.points[0] - cut.points[1])) for cut in of_layer(drawing, "cut")]
    assert lengths == pytest.approx([lengths[0]] * 6, abs=1)
    assert [row.value for row in drawing.charts[0].rows] == [20, 50, 30]


def test_vega_lite_ties_facets_to_their_headings_and_the_drawing_survives_storage(tmp_path):
    panels = (Panel(name="Town", series=PETS.series), Panel(name="Country", series=PETS.series))
    drawing = draw_in(vega_lite, replace(PETS, panels=panels, columns=2, width=640))
    save(drawing, tmp_path / "a.pickle")
    stored = load(tmp_path / "a.pickle")
    assert np.array_equal(stored.picture, drawing.picture)
    assert [chart.title for chart in stored.charts] == ["Town", "Country"]
    panels = {(text.role, text.text): text.ties.panel for text in stored.texts}
    assert (panels["title", "Town"], panels["title", "Country"]) == (0, 1)
    assert panels["y_tick", "0"] is None
    assert [bar.ties.panel for bar in of_layer(stored, "bar")] == [0, 0, 0, 1, 1, 1]


def test_random_specs_repeat_with_their_seed_and_keep_to_a_programs_abilities():
    for seed in range(150):
        spec, again = (random_spec(Maker(Dice(seed), [], frozenset()), "Lato") for _ in range(2))
        assert spec == again
        assert len(spec.panels) == 1
        assert spec.kind != "box" and not spec.hole and not spec.groups
        assert len(set(spec.categories)) == len(spec.categories)
        assert all(np.isfinite(series.values).all() for series in spec.series)
