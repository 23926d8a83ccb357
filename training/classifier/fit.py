"""Fine-tuning. Every sample is worn in its own way, and seen once."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from training.classifier.network import BLOCKS, HEAD, convolutions
from training.classifier.samples import Sources, draw_sample
from unchart_pipeline.result import KINDS

BATCH_SIZE = 16
STEPS_PER_REPORT = 100
WARM_UP = 0.05  # share of the steps
SMOOTHING = 0.004  # of the targets, as some of the books' labels are wrong
HEAD_SCALE = 0.15  # the size that the linear layer's weights will reach; they start at zero


class RelativeAdam(keras.optimizers.Adam):  # type: ignore[misc]
    """Adam whose steps are a share of each channel's weights as they were at the start.

    With batch normalisation folded in, the sizes of weights differ a thousandfold between layers.
    """

    def __init__(self, network: keras.Model, **settings: Any) -> None:
        super().__init__(**settings)
        self.scales = {variable.path: HEAD_SCALE for variable in network.get_layer(HEAD).weights}
        for layer in convolutions(network):
            kernel, bias = layer.get_weights()
            within_channel = (
                (0, 1) if isinstance(layer, keras.layers.DepthwiseConv2D) else (0, 1, 2)
            )
            self.scales[layer.kernel.path] = np.sqrt(np.mean(kernel**2, within_channel))
            self.scales[layer.bias.path] = np.sqrt(np.mean(bias**2))

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        scale = self.scales[self._trainable_variables[self._get_variable_index(variable)].path]
        super().update_step(gradient, variable, learning_rate * scale)


def fit(
    network: keras.Model,
    sources: Sources,
    *,
    samples: int,
    frozen_blocks: int,
    rate: float,
    seed: int,
) -> None:
    frozen = ("conv_stem", *(block.name for block in BLOCKS[:frozen_blocks]))
    for layer in convolutions(network):
        layer.trainable = not layer.name.startswith(frozen)
    reports = max(samples // (BATCH_SIZE * STEPS_PER_REPORT), 1)
    steps = reports * STEPS_PER_REPORT
    warm_up = round(WARM_UP * steps)
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, steps - warm_up, warmup_target=rate, warmup_steps=warm_up
    )
    network.compile(
        RelativeAdam(network, learning_rate=schedule, beta_2=0.99),
        keras.losses.BinaryCrossentropy(from_logits=True, label_smoothing=SMOOTHING),
        metrics=["categorical_accuracy"],
    )
    batches = _batches(sources, first_seed=seed << 32)
    network.fit(batches, epochs=reports, steps_per_epoch=STEPS_PER_REPORT, shuffle=False, verbose=2)


def _batches(
    sources: Sources, first_seed: int
) -> Iterator[tuple[NDArray[np.float32], NDArray[np.float32]]]:
    seeds = count(first_seed)
    while True:
        batch = [draw_sample(next(seeds), sources) for _ in range(BATCH_SIZE)]
        targets = [[sample.targets.get(kind, 0) for kind in KINDS] for sample in batch]
        pictures = [sample.picture for sample in batch]
        yield np.array(pictures, np.float32), np.array(targets, np.float32)
