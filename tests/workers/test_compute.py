import msgspec
import numpy as np
import pytest

from tests.support.states import reading_of
from unchart_pipeline import stages
from unchart_pipeline.failures import Failure
from unchart_pipeline.options import Options
from unchart_pipeline.progress import Progress, decode_reading
from unchart_workers import compute


@pytest.mark.parametrize("room", [1, compute.MAX_BATCH_PIXELS])
def test_a_batch_keeps_its_order_however_it_is_split(corpus, monkeypatch, room):
    monkeypatch.setattr(compute, "MAX_BATCH_PIXELS", room)
    names = ["pets.png", "cut.png", "travel.png", "photo.jpg"]
    images = [(corpus.folder / name).read_bytes() for name in names]
    outcomes = compute.run_stage(images, [Progress()] * 4, Options())
    assert isinstance(outcomes.pop(1), Failure)
    kinds = [msgspec.json.decode(outcome.classification)["kind"] for outcome in outcomes]
    assert kinds == ["bar", "pie", "other"]


def test_numpy_numbers_are_stored_and_a_value_that_is_none_fails_alone(corpus, monkeypatch):
    values = {400: np.float32(2.5), 410: float("nan")}
    monkeypatch.setattr(stages, "decode_detection", bytes)
    monkeypatch.setattr(stages, "encode_detection", bytes)
    monkeypatch.setattr(
        stages,
        "extract",
        lambda pictures, found: [
            (reading_of(values[p.shape[1]]), d) for p, d in zip(pictures, found, strict=True)
        ],
    )
    images = [(corpus.folder / name).read_bytes() for name in ("pets.png", "fruit.png")]
    good, bad = compute.run_stage(images, [Progress(b"kind", b"marks")] * 2, Options())
    assert decode_reading(good.reading) == reading_of(2.5)
    assert "value" in bad.error
