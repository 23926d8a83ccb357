"""Training for a set time, and the export to ONNX."""

import logging
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import keras
import numpy as np
import onnx

from training.onnx_graph import Graph
from training.segmenter.batches import batches
from training.segmenter.losses import layer_loss, look_loss, role_loss, shape_loss
from training.segmenter.network import build
from training.segmenter.optimiser import KernelMuon
from training.segmenter.replay import replayed

log = logging.getLogger(__name__)

ROUND = 100  # steps at one learning rate
WARM_UP_STEPS = 400
REPORT_STEPS = 500


def load(model: Any, weights: Path) -> None:
    with np.load(weights) as stored:
        model.set_weights([array.astype(np.float32) for array in stored.values()])


def train(
    weights: Path,
    pool: Path,
    minutes: float,
    rates: tuple[float, float],
    *,
    precision: str,
    batch: int,
    workers: int,
) -> None:
    """Continue from `weights` where that file exists, as the rate falls from one to the other."""
    keras.config.set_dtype_policy(precision)
    model = build()
    if weights.exists():
        load(model, weights)
    optimiser = KernelMuon(learning_rate=0.0, weight_decay=0.03, global_clipnorm=2.0)
    model.compile(optimiser, [layer_loss, role_loss, look_loss, shape_loss], [1, 0.7, 0.4, 0.25])
    seed = int(time.time())  # a run that continues must not see the same crops again
    feed = (
        replayed(seed, pool, batch, workers, keras.ops.convert_to_tensor)
        if workers
        else batches(seed, pool, batch)
    )
    start, gone, steps = time.monotonic(), 0.0, 0
    while gone < 1:
        steps += ROUND
        optimiser.learning_rate = np.interp(gone, (0, 1), rates) * min(steps / WARM_UP_STEPS, 1)
        losses = _learn(model, ((pictures, tuple(truths)) for pictures, *truths in feed))
        gone = (time.monotonic() - start) / 60 / minutes
        if gone >= 1 or steps % REPORT_STEPS == 0:
            np.savez(weights, *(array.astype(np.float16) for array in model.get_weights()))
            means = " ".join(f"{name} {loss:.3f}" for name, loss in losses.items())
            log.info("step %d, %.1f min: %s", steps, gone * minutes, means)


def _learn(model: Any, feed: Iterator[Any]) -> dict[str, float]:
    """One round of steps, and its mean losses."""
    if keras.backend.backend() == "jax":  # where single steps would leave the GPU waiting
        history = model.fit(feed, steps_per_epoch=ROUND, shuffle=False, verbose=0).history
        return {name: losses[0] for name, losses in history.items()}
    model.reset_metrics()
    # With `fit`, TensorFlow would return each step's memory to the kernel, and fault it in again.
    logs = [model.train_on_batch(*batch, return_dict=True) for batch in islice(feed, ROUND)]
    return dict(logs[-1])


def export(weights: Path, file: Path) -> None:
    """The file gives each output with its channels first, and the layers as chances."""
    keras.config.set_dtype_policy("float32")
    model, graph = build(), Graph()
    load(model, weights)
    names = graph.body(model, model.layers[1:])
    logits, *others = (names[id(output)] for output in model.outputs)
    outputs = dict.fromkeys([graph.node("Sigmoid", [logits]), *others], (None,) * 4)
    onnx.save(graph.model("segmenter", (None, None, None, 3), outputs), file)
