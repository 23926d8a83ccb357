"""What an axis shows. Positions are fractions of the axis, from its left or lower end."""

import math
from dataclasses import dataclass

from training.generator import words
from training.generator.dice import Dice


@dataclass(frozen=True)
class Ticks:
    labels: tuple[tuple[float, str], ...] = ()
    marks: tuple[float, ...] = ()
    minor: tuple[float, ...] = ()
    zero: float = 0
    numeric: bool = False
    groups: tuple[tuple[float, str], ...] = ()


def number_ticks(dice: Dice, room: float, negative: float = 0.12, years: bool = False) -> Ticks:
    """A numeric axis with at most `room` labels."""
    count = max(2, min(int(room), dice.one_of(3, 4, 5, 5, 6, 6, 7, 8, 9, 10, 11, 14, 20)))
    before = dice.uniform(0, 0.7) if dice.chance(0.4 if years else 0.15) else 0
    after = dice.uniform(0, 0.9) if dice.chance(0.4) else 0
    marks = tuple((i + before) / (count - 1 + before + after) for i in range(count))
    gap = marks[1] - marks[0]
    if not years and dice.chance(0.06):
        return _log_ticks(dice, marks, gap)
    step, zero = words.round_step(dice), 0.0
    show = words.number_format(dice, step)
    if years:
        first, step = dice.randrange(1900, 2015, 5), dice.one_of(1, 2, 5, 10)
        texts = [f"{first + i * step:.0f}" for i in range(count)]
    else:
        first = dice.randint(1, 12) if dice.chance(0.15) else 0
        if count > 3 and dice.chance(negative):
            first = -dice.randint(1, count - 2)
            zero = marks[-first]
        texts = [show((first + i) * step) for i in range(count)]
    parts = dice.one_of(1, 1, 1, 1, 1, 2, 5)
    minor = [m + gap * k / parts for m in marks for k in range(1, parts)]
    labels = tuple(zip(marks, texts, strict=True))
    return Ticks(labels, marks, tuple(m for m in minor if m < 1), zero, numeric=True)


def _log_ticks(dice: Dice, marks: tuple[float, ...], gap: float) -> Ticks:
    first, plain = dice.randint(-4, 1), dice.chance(0.35) and len(marks) < 7
    powers = range(first, first + len(marks))
    texts = [f"{10.0**p:g}" if plain else f"10^{{{p}}}".replace("-", "−") for p in powers]
    minor = [m + gap * math.log10(k) for m in marks for k in range(2, 10)]
    labels = tuple(zip(marks, texts, strict=True))
    return Ticks(labels, marks, tuple(m for m in minor if m < 1), numeric=True)


def category_ticks(dice: Dice, centres: list[float], longest: int = 3) -> Ticks:
    labels = tuple(zip(centres, words.names(dice, len(centres), longest), strict=True))
    half = (centres[1] - centres[0]) / 2 if len(centres) > 1 else 0.5
    between = tuple(min(max(m, 0), 1) for m in [centres[0] - half, *(c + half for c in centres)])
    groups: tuple[tuple[float, str], ...] = ()
    if len(centres) in (4, 6, 8, 9, 12) and dice.chance(0.12):
        size = 3 if len(centres) % 3 == 0 else 2
        middles = [sum(centres[i : i + size]) / size for i in range(0, len(centres), size)]
        groups = tuple(zip(middles, words.names(dice, len(middles), 1), strict=True))
    return Ticks(labels, dice.one_of(tuple(centres), between), groups=groups)


def edge_ticks(dice: Dice, centres: list[float]) -> Ticks:
    """A number at each edge of a histogram's bins."""
    half = (centres[1] - centres[0]) / 2 if len(centres) > 1 else 0.3
    marks = (centres[0] - half, *(centre + half for centre in centres))
    first, step = dice.randint(0, 60), dice.one_of(1, 1, 1, 2, 5, 10, 0.5)
    labels = tuple((mark, f"{(first + i) * step:g}") for i, mark in enumerate(marks))
    return Ticks(labels, marks, numeric=True)
