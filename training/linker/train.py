"""Training for a set time on the drawings of a pool."""

import logging
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from training.generator.cache import load
from training.generator.dice import Dice
from training.linker.lessons import Lesson, Tied, lesson, tied_elements
from unchart_pipeline.extract.links.network import NEVER, SHAPES, tie_logits

log = logging.getLogger(__name__)

MOST_ELEMENTS = 110  # a larger figure costs much and teaches no more
BATCH, RATE, WARM_UP_STEPS, REPORT_STEPS = 8, 2.5e-3, 150, 500


class Linker(keras.Model):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.dense = {
            name: self.add_weight(
                (rows + 1, columns), keras.initializers.RandomNormal(0, rows**-0.5), name=name
            )
            for name, (rows, columns) in SHAPES.items()
        }

    def call(self, features: Any) -> Any:
        return tie_logits(ops, self.dense, *features)


def tie_loss(right: Any, logits: Any) -> Any:
    """Any one of a mark's right texts will do. A figure counts by the root of its marks."""
    lost = ops.logsumexp(logits, axis=2) - ops.logsumexp(logits + NEVER * (1 - right), axis=2)
    marks = ops.max(right, axis=2)
    return ops.sum(lost * marks, axis=(1, 2)) / ops.sqrt(ops.sum(marks, axis=(1, 2)) + 1)


def batches(dice: Dice, figures: Sequence[list[Tied]]) -> Iterator[Lesson]:
    """Figures of about one size go together, and are padded to the largest."""
    while True:
        ordered = sorted(figures, key=lambda figure: len(figure) * dice.uniform(0.9, 1.1))
        starts = range(0, len(ordered), BATCH)
        for start in dice.sample(starts, len(starts)):
            lessons = [own for f in ordered[start : start + BATCH] if (own := lesson(dice, f))]
            if lessons:
                yield _padded(lessons)


def _padded(lessons: Sequence[Lesson]) -> Lesson:
    size, first = max(len(own[0]) for own in lessons), lessons[0]
    own, pairs, right = (
        np.zeros((len(lessons), *sides, part.shape[-1]), np.float32)
        for part, sides in zip(first, [(size,), (size, size), (size, size + 1)], strict=True)
    )
    for i, (one, two, ties) in enumerate(lessons):
        count = len(one)
        own[i, :count], pairs[i, :count, :count] = one, two
        right[i, :count, :count], right[i, :count, -1] = ties[:, :-1], ties[:, -1]
    return own, pairs, right


def train(pool: Path, minutes: float, output: Path) -> None:
    drawings = map(load, sorted(pool.glob("*.pickle")))
    found = (tied_elements(d) for d in drawings if d.kind not in ("heatmap", "radar", "table"))
    figures = [own for own in found if len(own) <= MOST_ELEMENTS]
    model, optimiser = Linker(), keras.optimizers.AdamW(0.0, 0.05, global_clipnorm=1.0)
    model.compile(optimiser, tie_loss, jit_compile=False)
    start, losses = time.monotonic(), []
    for step, (own, pairs, right) in enumerate(batches(Dice(1), figures), 1):
        gone = (time.monotonic() - start) / 60 / minutes
        optimiser.learning_rate = RATE * min(step / WARM_UP_STEPS, 1.5 * max(1 - gone, 0), 1)
        model.reset_metrics()
        losses.append(model.train_on_batch((own, pairs), right))
        if gone >= 1 or step % REPORT_STEPS == 0:
            log.info("step %d, %.1f min: loss %.3f", step, gone * minutes, np.mean(losses))
            np.savez(
                output, **{name: w.numpy().astype(np.float16) for name, w in model.dense.items()}
            )
            losses.clear()
        if gone >= 1:
            return
