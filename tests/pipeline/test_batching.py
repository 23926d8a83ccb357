"""The way that a GPU is fed, run on the CPU."""

import threading
from pathlib import Path

import numpy as np
import pytest

from unchart_pipeline import batching, runtime
from unchart_pipeline.classify import MODEL
from unchart_pipeline.detect.maps import SEGMENTER
from unchart_pipeline.detect.ocr import RECOGNISER
from unchart_pipeline.options import Options
from unchart_pipeline.progress import Progress, decode_reading
from unchart_workers import compute

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def shapes(monkeypatch):
    """Those of the batches that each model is given."""
    seen = {MODEL: [], SEGMENTER: [], RECOGNISER: []}
    for model, own in seen.items():
        network = runtime.session(model)

        def run(names, feed, own=own, real=network.run):
            own.extend(batch.shape for batch in feed.values())
            return real(names, feed)

        monkeypatch.setattr(network, "run", run)
    return seen


def readings(images):
    progress = [Progress()] * len(images)
    while not progress[0].reading:
        progress = compute.run_stage(images, progress, Options())
    return [decode_reading(one.reading) for one in progress]


def test_batches_across_images_give_the_same_readings(monkeypatch, shapes):
    images = [path.read_bytes() for path in sorted(EXAMPLES.glob("*.png"))[:5]]
    alone = readings(images)
    assert {shape[0] for own in shapes.values() for shape in own} == {1}
    calls = {model: len(own) for model, own in shapes.items()}
    monkeypatch.setattr(batching, "batched", lambda: True)
    assert readings(images) == alone
    for model, own in shapes.items():
        batches = own[calls[model] :]
        assert len(batches) < calls[model]
        assert {shape[0] for shape in batches} <= {1, 4, 16, 64}


def test_a_batch_stays_within_its_pixels(monkeypatch, shapes):
    monkeypatch.setattr(batching, "batched", lambda: True)
    inputs = [np.full((32, 32 * (1 + i % 2), 3), 10 * i, np.uint8) for i in range(21)]
    done = dict(batching.run_each(SEGMENTER, inputs, 16 * 32 * 32))
    assert [done[i][0].shape[2] for i in range(21)] == [16 * (1 + i % 2) for i in range(21)]
    assert [shape[0] for shape in shapes[SEGMENTER]] == [16, 4, 4, 4]


def test_the_next_item_is_made_while_one_is_in_use(monkeypatch):
    monkeypatch.setattr(batching, "batched", lambda: True)
    second_made = threading.Event()

    def items():
        yield "first"
        second_made.set()
        yield "second"
        raise OSError("the third")

    stream = batching.ahead(items())
    assert next(stream) == "first"
    assert second_made.wait(30)
    assert next(stream) == "second"
    with pytest.raises(OSError, match="the third"):
        next(stream)
