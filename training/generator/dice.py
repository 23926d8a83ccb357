"""Seeded chance, with the draws that the generator needs."""

import math
import random
from typing import TypeVar

import numpy as np

T = TypeVar("T")


class Dice(random.Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(seed)
        self.language = "en"
        """The language of the words that are drawn with these dice."""

    def fork(self, seed: int) -> "Dice":
        """Dice whose single throws follow `seed`, while their arrays go on from these.

        Panels that are drawn with equal forks look alike and show different data.
        """
        fork = Dice(seed)
        fork.arrays, fork.language = self.arrays, self.language
        return fork

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def spread(self, low: float, high: float) -> float:
        """A number whose logarithm is uniform."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def weighted(self, weights: dict[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def one_of(self, *options: T) -> T:
        return self.choice(options)
