"""Training for a set time, and the export to ONNX."""

import logging
import time
from pathlib import Path
from typing import Any

import keras
import numpy as np

from training.segmenter.batches import batches
from training.segmenter.losses import layer_loss, look_loss, role_loss
from training.segmenter.network import build
from training.segmenter.optimiser import KernelMuon

log = logging.getLogger(__name__)

BATCH = 4
WARM_UP_STEPS = 100
REPORT_STEPS = 250
AVERAGE_STEPS = 10  # saved weights are a running average, taken this often
AVERAGE_SHARE = 0.06


def load(model: Any, weights: Path) -> None:
    with np.load(weights) as stored:
        model.set_weights([array.astype(np.float32) for array in stored.values()])


def train(
    weights: Path, pool: Path, minutes: float, rates: tuple[float, float], precision: str
) -> None:
    """Continue from `weights` where that file exists, as the rate falls from one to the other."""
    keras.config.set_dtype_policy(precision)
    model = build()
    if weights.exists():
        load(model, weights)
    optimiser = KernelMuon(learning_rate=0.0, weight_decay=0.03, global_clipnorm=5.0)
    model.compile(optimiser, [layer_loss, role_loss, look_loss], [1, 0.7, 0.35], jit_compile=False)
    seed = int(time.time())  # a run that continues must not see the same crops again
    start, average, losses = time.monotonic(), model.get_weights(), []
    # With `fit`, TensorFlow would return each step's memory to the kernel, and fault it in again.
    for step, (pictures, *truths) in enumerate(batches(seed, pool, BATCH), 1):
        gone = (time.monotonic() - start) / 60 / minutes
        rate = np.interp(gone, (0, 1), rates) * min(step / WARM_UP_STEPS, 1)
        optimiser.learning_rate = float(rate)
        model.reset_metrics()
        losses.append(model.train_on_batch(pictures, tuple(truths), return_dict=True))
        if step % AVERAGE_STEPS == 0:
            pairs = zip(average, model.get_weights(), strict=True)
            average = [old + AVERAGE_SHARE * (new - old) for old, new in pairs]
        if gone >= 1 or step % REPORT_STEPS == 0:
            np.savez(weights, *(array.astype(np.float16) for array in average))
            means = (f"{name} {np.mean([own[name] for own in losses]):.3f}" for name in losses[0])
            log.info("step %d, %.1f min: %s", step, gone * minutes, " ".join(means))
            losses.clear()
        if gone >= 1:
            return


def export(weights: Path, onnx: Path) -> None:
    keras.config.set_dtype_policy("float32")
    model = build()
    load(model, weights)
    pictures = keras.Input((None, None, 3), dtype="uint8", name="pictures")
    layers, roles, looks = model(keras.ops.cast(pictures, "float32"))
    served = keras.Model(pictures, [keras.ops.sigmoid(layers), roles, looks])
    served(np.zeros((1, 64, 64, 3), np.uint8))
    served.export(onnx, format="onnx", verbose=False)
