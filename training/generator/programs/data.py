"""Numbers in the shapes that real ones have."""

from collections.abc import Sequence

import numpy as np

from training.generator.dice import Dice
from training.generator.programs.open_tables import Table
from unchart_pipeline.geometry import Floats


def _borrowed(dice: Dice, tables: Sequence[Table], count: int, length: int) -> Floats | None:
    """A stretch of some series of an open table."""
    fitting = [t for t in tables if t.values.shape[0] >= count and t.values.shape[1] >= length]
    if not fitting or dice.chance(0.55):
        return None
    values = dice.choice(fitting).values
    step = dice.randint(1, min(values.shape[1] // length, 12))
    start = dice.randint(0, values.shape[1] - step * length)
    picked = values[dice.sample(range(len(values)), count), start : start + step * length : step]
    return picked / np.abs(picked).max() if np.ptp(picked, axis=1).all() else None


def amounts(dice: Dice, tables: Sequence[Table], count: int, length: int) -> Floats:
    """Series by categories, above 0 and at most 1."""
    values = _borrowed(dice, tables, count, length)
    if values is None or np.ptp(values[0]) < 0.1:
        spread = dice.one_of(0.15, 0.4, 0.7, 1, 1.6)  # the widest gives bars a pixel high
        values = dice.arrays.lognormal(0, spread, length) * dice.arrays.lognormal(
            0, dice.one_of(0.1, 0.4, 0.8), (count, length)
        )
    return np.asarray(np.maximum(np.abs(values) / np.abs(values).max(), 0.002))


def courses(dice: Dice, tables: Sequence[Table], count: int, length: int) -> Floats:
    """Series by times, between -1 and 1."""
    if (values := _borrowed(dice, tables, count, length)) is not None:
        return values
    t, normal = np.linspace(0, 1, length), dice.arrays.normal
    walks = normal(normal(0, 0.4, (count, 1)), 1, (count, length)).cumsum(axis=1) / length**0.5
    rates = dice.arrays.uniform(0.3, 1, (count, 1))
    form = dice.weighted(
        {"walk": 5, "growth": 2, "level off": 1.5, "seasons": 1, "spikes": 1, "bell": 0.7}
    )
    values = {
        "walk": walks + normal(0, 1.2, (count, 1)),
        "growth": np.exp(3 * rates * t) * (1 + 0.1 * walks),
        "level off": rates * (1 - np.exp(-7 * rates[::-1] * t)) * dice.one_of(1, -1),
        "seasons": np.sin(t * dice.uniform(5, 5 + length / 2) + rates) + walks,
        "spikes": dice.arrays.lognormal(0, 1, (count, length)) + walks,
        "bell": rates * np.exp(-(((t - rates[::-1] + 0.2) * 5) ** 2)),
    }[form]
    if dice.chance(0.18):  # lines that nearly coincide
        values = values[0] + (values - values[0]) * dice.uniform(0.08, 0.3)
    values = values + normal(0, np.ptp(values) * dice.one_of(0, 0, 0.01, 0.04), values.shape)
    floor = dice.one_of(0.03, 0.03, 0.1, 0.3, 0.6, -0.5)
    return np.asarray(floor + (1 - floor) * (values - values.min()) / np.ptp(values))


def cloud(dice: Dice, length: int) -> Floats:
    """The xs and ys of one series, roughly between 0 and 1."""
    xs = dice.one_of(
        dice.arrays.uniform(0, 1, length),
        dice.arrays.normal(dice.uniform(0.3, 0.7), dice.uniform(0.06, 0.2), length),
        dice.arrays.lognormal(-1.6, 0.6, length),
        np.linspace(0.05, 1, length),
    )
    bend = np.abs(xs) ** dice.one_of(1, 1, 1, 0.4, 2)
    noise = dice.arrays.normal(0, dice.spread(0.02, 0.2), length)
    return np.array([xs, dice.uniform(0.35, 0.65) + dice.uniform(-0.6, 0.9) * (bend - 0.5) + noise])


def box_numbers(dice: Dice, middle: float, reach: float) -> list[float]:
    steps = np.cumsum([0, *dice.arrays.uniform(0.15, 1, 4) * (1.5, 1, 1, 1.5)])
    five = middle + (steps - steps[2]) / steps[-1] * reach * dice.uniform(0.5, 1)
    strays = five[-1] + reach * dice.arrays.uniform(0.05, 0.5, dice.one_of(0, 0, 0, 1, 2, 5))
    return [*five, *strays]
