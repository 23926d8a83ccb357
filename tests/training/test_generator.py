"""The generator's truth must agree with its pictures, or the networks learn what is not there."""

from functools import cache

import numpy as np
import pytest

from training.generator import draw_chart
from training.generator.cache import kind_of, load, save
from training.generator.dice import Dice
from training.generator.figure import DRAWERS
from training.generator.lettering import as_read
from training.generator.look import BLACK, WHITE, Font, Stroke, font_files
from training.generator.ornaments import drop_shadow
from training.generator.painter import paint_scene
from training.generator.scene import Scene
from training.generator.truth import Ties
from unchart_pipeline.geometry import Box

MARKS = {
    "area": "area", "bar": "bar", "box": "box", "heatmap": "plot", "line": "line", "pareto": "bar",
    "pie": "pie", "radar": "line", "scatter": "marker",
}  # fmt: skip


@cache
def drawings(kind):
    return [draw_chart(seed, kind) for seed in range(24 if kind in ("bar", "line") else 6)]


def test_a_seed_gives_one_chart_which_survives_the_disk(tmp_path):
    path = tmp_path / "own-3.pickle"
    save(draw_chart(3, "bar"), path)
    stored, again = load(path), drawings("bar")[3]
    assert kind_of(path) == "bar"
    assert np.array_equal(stored.picture, again.picture)
    assert [text.text for text in stored.texts] == [text.text for text in again.texts]


@pytest.mark.parametrize("kind", DRAWERS)
def test_every_text_lies_on_its_ink_inside_the_picture(kind):
    for drawing in drawings(kind):
        height, width = drawing.picture.shape[:2]
        for text in drawing.texts:
            assert len(text.lines) == text.text.count("\n") + 1
            left, top, right, bottom = Box.around(text.lines.reshape(-1, 2))
            assert Box(left, top, right, bottom).shared_area(Box(0, 0, width, height)) == (
                pytest.approx((right - left) * (bottom - top))
            )
            patch = drawing.picture[int(top) : int(bottom) + 1, int(left) : int(right) + 1]
            assert np.ptp(patch, axis=(0, 1)).max() > 15, text.text


@pytest.mark.parametrize("kind", MARKS)
def test_marks_have_a_panel_and_names_have_their_marks(kind):
    for drawing in drawings(kind):
        assert MARKS[kind] in {shape.layer for shape in drawing.shapes}
        for shape in drawing.shapes:
            if shape.layer in ("bar", "box", "pie", "marker", "line", "area"):
                assert None not in (shape.ties.panel, shape.ties.series)
                assert (shape.size > 0) == (shape.layer == "marker")
        entries = [text.ties for text in drawing.texts if text.role == "legend_entry"]
        assert all(shape.ties in entries for shape in drawing.shapes if shape.layer == "swatch")


def test_a_categorys_label_stands_in_line_with_its_bars():
    checked = 0
    for drawing in drawings("bar"):
        for text in drawing.texts:
            if text.role != "y_tick" or text.ties.category is None:
                continue
            middle = text.lines[..., 1].mean()
            bars = [
                s for s in drawing.shapes if s.layer == "bar" and s.ties.panel == text.ties.panel
            ]
            own = [s.points[:, 1] for s in bars if s.ties.category == text.ties.category]
            if own:
                reach = 3 * np.ptp(text.lines[0, :, 1])  # a label may stand over its bar
                assert np.min(own) - reach < middle < np.max(own) + reach
                checked += 1
    assert checked > 10


def test_what_is_covered_leaves_the_truth():
    scene = Scene()
    scene.stroke([(0, 5), (100, 5)], Stroke(BLACK, 1), "line", Ties(series=2))
    for x in (10, 50):
        scene.note("marker", [(x, 5)])
    scene.hide_marks(Box(39, 0, 61, 10).corners)
    before, after, marker = scene.shapes
    assert (before.points[-1, 0], after.points[0, 0], marker.points[0, 0]) == (38, 62, 10)
    assert before.ties == after.ties == Ties(series=2)


@pytest.mark.parametrize("seed", range(6))
def test_a_shadows_truth_reaches_as_far_as_its_ink(seed):
    scene = Scene()
    drop_shadow(Dice(seed), scene, np.array(Box(30, 30, 70, 70).corners), 8)
    rows, columns = np.nonzero(paint_scene(scene, 100, 100, WHITE, snap=False)[..., 0] < 225)
    truth = Box.around(scene.shapes[0].points).grown(1)
    assert all(truth.contains(pixel) for pixel in zip(columns, rows, strict=True))


def test_a_text_is_recorded_as_it_would_be_read():
    font = Font(font_files()["DejaVu Sans"][False, False], 12, BLACK)
    assert as_read("CO_{2} ×10^{−3}", font) == "CO2 ×10^−3"
