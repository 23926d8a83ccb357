"""Runs a network over many inputs, in the way that suits the device.

A CPU is fastest with one input at a time. A GPU needs large batches, and plans its work anew at
each change of shape. Inputs are brought to the same few shapes on both, so that a result depends
neither on the device nor on what shared its batch.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from unchart_pipeline import runtime

T = TypeVar("T")
Array = NDArray[Any]

MAX_BATCH = 64
BATCH_GROWTH = 4  # batches are filled up to 1, 4, 16 or 64


def batched() -> bool:
    return runtime.device() == "cuda"


def run_each(
    model: runtime.Model, inputs: Sequence[Array], gpu_pixels: int
) -> Iterator[tuple[int, list[Array]]]:
    """The index and the outputs of each input, in any order. A batch has at most `gpu_pixels`."""
    network = runtime.session(model)
    name = network.get_inputs()[0].name

    def results() -> Iterator[tuple[list[int], list[Array]]]:
        for chosen, size in _batches(inputs, gpu_pixels if batched() else 0):
            filled = chosen + chosen[-1:] * (size - len(chosen))
            batch = np.stack([inputs[i] for i in filled])
            with runtime.blaming_the_gpu():
                outputs = network.run(None, {name: batch})
            yield chosen, outputs

    for chosen, outputs in ahead(results()):
        for slot, index in enumerate(chosen):
            yield index, [output[slot] for output in outputs]


def _batches(inputs: Sequence[Array], pixels: int) -> Iterator[tuple[list[int], int]]:
    """The indexes of inputs of one shape, and the size of the batch that holds them."""
    by_shape = defaultdict(list)
    for index, array in enumerate(inputs):
        by_shape[array.shape].append(index)
    for waiting in by_shape.values():
        room = min(MAX_BATCH, pixels * 3 // inputs[waiting[0]].size)
        while waiting:
            size = 1
            while size * BATCH_GROWTH <= min(room, 2 * len(waiting)):
                size *= BATCH_GROWTH
            yield waiting[:size], size
            del waiting[:size]


def ahead(items: Iterator[T]) -> Iterator[T]:
    """With a GPU, a thread makes each item while the one before it is in use."""
    if not batched():
        yield from items
        return
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, items, None)
            yield item
