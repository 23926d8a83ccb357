from pathlib import Path

import cv2
import numpy as np
import pytest

from training.classifier.damage import damaged
from training.draw_examples import EXAMPLES, FOLDER
from training.generator import draw_chart
from training.generator.dice import Dice
from training.generator.non_charts import DRAWERS, draw_non_chart
from training.generator.non_charts.canvas import Canvas
from training.generator.non_charts.windows import draw_window
from unchart_pipeline import batching
from unchart_pipeline.classify import MODEL, classify, network_input
from unchart_pipeline.load import load_picture
from unchart_pipeline.result import KINDS
from unchart_pipeline.runtime import session

LEARNED = session(MODEL).get_modelmeta().custom_metadata_map["kinds"].split()


def example(name):
    return load_picture(Path(FOLDER, name).read_bytes())


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("scale", [0.4, 1, 4])
def test_examples_get_their_kind_at_any_size(name, scale):
    picture = cv2.resize(example(name), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    [result] = classify([picture])
    assert result.kind == EXAMPLES[name].kind
    assert result.scores[result.kind] > 0.5


@pytest.mark.parametrize("kind", LEARNED)
def test_new_worn_drawings_of_every_kind(kind):
    backdrops, pictures = [example("pie.png") // 8 + 220], []
    for seed in range(500, 510):
        dice = Dice(seed)
        drawn = draw_non_chart(dice, kind) if kind in DRAWERS else draw_chart(seed, kind).picture
        pictures.append(damaged(dice, drawn, 1, backdrops))
    assert sum(result.kind == kind for result in classify(pictures)) >= 7


def test_batches_give_the_same_scores_as_single_pictures(monkeypatch):
    pictures = [example(name) for name in EXAMPLES]
    alone = classify(pictures)
    monkeypatch.setattr(batching, "batched", lambda: True)
    for single, batched in zip(alone, classify(pictures), strict=True):
        assert batched.scores == pytest.approx(single.scores, abs=1e-4)
    assert classify([]) == []


@pytest.mark.parametrize("shape", [(1, 1), (1, 5000), (5000, 1), (300, 400)])
@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_is_not_a_chart(shape, level):
    assert classify([np.full((*shape, 3), level, np.uint8)])[0].kind == "other"


def test_margins_make_no_difference():
    picture = example("bars.png")
    padded = np.pad(picture, ((30, 200), (300, 10), (0, 0)), constant_values=255)
    assert np.array_equal(network_input(padded), network_input(picture))


def test_the_maps_average_to_the_scores():
    model = session(MODEL)
    scores, maps = model.run(
        ["scores", "maps"], {"pictures": network_input(example("pie.png"))[None]}
    )
    assert (list(KINDS), scores.shape[1]) == (LEARNED, len(KINDS))
    assert 1 / (1 + np.exp(-maps.mean(axis=(2, 3)))) == pytest.approx(scores, abs=1e-4)


def test_screenshots_of_programs_are_no_charts():
    canvases = [Canvas(Dice(seed)) for seed in range(20)]
    for canvas in canvases:
        draw_window(canvas)
    assert sum(found.is_no_chart for found in classify([c.pixels for c in canvases])) >= 17
