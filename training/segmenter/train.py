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
    clock = _Clock(weights, minutes * 60, rates)
    seed = int(time.time())  # a run that continues must not see the same crops again
    examples = ((pictures, tuple(truths)) for pictures, *truths in batches(seed, pool, BATCH))
    model.fit(examples, callbacks=[clock], verbose=0, shuffle=False)


class _Clock(keras.callbacks.Callback):  # type: ignore[misc]
    """Sets the rate by the time gone, saves averaged weights, and stops when the time is up."""

    def __init__(self, weights: Path, seconds: float, rates: tuple[float, float]) -> None:
        super().__init__()
        self.weights, self.seconds, self.rates = weights, seconds, rates
        self.start = time.monotonic()
        self.average: list[Any] = []

    def on_train_batch_end(self, step: int, logs: dict[str, float]) -> None:
        gone = (time.monotonic() - self.start) / self.seconds
        rate = np.interp(gone, (0, 1), self.rates) * min((step + 1) / WARM_UP_STEPS, 1)
        self.model.optimizer.learning_rate = float(rate)
        self.model.stop_training = gone >= 1
        if step % AVERAGE_STEPS == 0:
            now = self.model.get_weights()
            pairs = zip(self.average or now, now, strict=True)
            self.average = [old + AVERAGE_SHARE * (new - old) for old, new in pairs]
        if gone >= 1 or (step + 1) % REPORT_STEPS == 0:
            np.savez(self.weights, *(array.astype(np.float16) for array in self.average))
            losses = " ".join(f"{name} {value:.3f}" for name, value in logs.items())
            log.info("step %d, %.1f min: %s", step + 1, gone * self.seconds / 60, losses)
            self.model.reset_metrics()


def export(weights: Path, onnx: Path) -> None:
    keras.config.set_dtype_policy("float32")
    model = build()
    load(model, weights)
    pictures = keras.Input((None, None, 3), dtype="uint8", name="pictures")
    layers, roles, looks = model(keras.ops.cast(pictures, "float32"))
    served = keras.Model(pictures, [keras.ops.sigmoid(layers), roles, looks])
    served(np.zeros((1, 64, 64, 3), np.uint8))
    served.export(onnx, format="onnx", verbose=False)
