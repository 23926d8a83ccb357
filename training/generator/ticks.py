"""What an axis shows. Positions are fractions of the axis, from its left or lower end."""

import math
from dataclasses import dataclass, replace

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
    broken: float = 0
    """Where the scale jumps, if it does."""
    titled: bool = True
    """Whether a title may stand beside the labels."""


def number_ticks(
    dice: Dice, room: float, negative: float = 0.12, years: bool = False, mirrored: bool = False
) -> Ticks:
    """A numeric axis with at most `room` labels. A `mirrored` one counts both ways from zero."""
    count = max(2, min(int(room), dice.one_of(3, 4, 5, 5, 6, 6, 7, 8, 9, 10, 11, 14, 20)))
    before = dice.uniform(0, 0.7) if dice.chance(0.4 if years else 0.15) else 0
    after = dice.uniform(0, 0.9) if dice.chance(0.4) else 0
    if mirrored:
        count, after = count | 1, before
    marks = tuple((i + before) / (count - 1 + before + after) for i in range(count))
    gap = marks[1] - marks[0]
    if not years and not mirrored and dice.chance(0.07):
        return _log_ticks(dice, marks, gap)
    step, zero, broken = words.round_step(dice), 0.0, 0.0
    show = words.number_format(dice, step)
    if years and dice.chance(0.35):
        texts = words.dates(dice, count)
    elif years:
        first, step = dice.randrange(1820, 2015, 5), dice.one_of(1, 2, 3, 4, 5, 10)
        texts = [f"{first + i * step:.0f}" for i in range(count)]
    else:
        first = dice.randint(1, 12) if dice.chance(0.15) else 0
        if mirrored or (count > 3 and dice.chance(negative)):
            first = -(count // 2 if mirrored else dice.randint(1, count - 2))
            zero = marks[-first]
        values = [(first + i) * step for i in range(count)]
        if count > 3 and not first and dice.chance(0.035):
            last, jump = dice.one_of(0, dice.randrange(count - 2)), dice.randint(3, 30) * step
            values = [value + jump * (i > last) for i, value in enumerate(values)]
            broken = marks[last] + gap / 2
        if mirrored and dice.chance(0.7):
            values = [abs(value) for value in values]
        texts = [show(value) for value in values]
        if step >= 1000 and dice.chance(0.2):
            shape = dice.one_of("{:.0e}", "{:.1e}", "{:.2E}", "{:.1E}")
            texts = [shape.format(value) for value in values]
        elif dice.chance(0.06):  # a unit after each number, or spelt out after the last
            unit = dice.one_of("kg", "MT", "ms", "GB", "km", "years", "Mio.", "mn", "€", "°C")
            spelt = [*texts[:-1], f"{texts[-1]} {words.phrase(dice, 1, 2).lower()}"]
            texts = spelt if dice.chance(0.4) else [f"{text} {unit}" for text in texts]
    parts = dice.one_of(1, 1, 1, 1, 1, 2, 4, 5)
    minor = tuple(m + gap * k / parts for m in marks for k in range(1, parts))
    labels = tuple(zip(marks, texts, strict=True))
    return Ticks(labels, marks, tuple(m for m in minor if m < 1), zero, True, broken=broken)


def _log_ticks(dice: Dice, marks: tuple[float, ...], gap: float) -> Ticks:
    first, base = dice.randint(-4, 1), dice.weighted({10: 6, 2: 1})
    shapes = {"{base}^{{{power}}}": 5, "{value:g}": 3 * (len(marks) < 7), "{value:.0e}": base / 10}
    shape, sign = dice.weighted(shapes), "−" * dice.chance(0.05)
    texts = [
        sign + shape.format(base=base, power=power, value=float(base) ** power)
        for power in range(first, first + len(marks))
    ]
    minor = [m + gap * math.log10(k) for m in marks for k in range(2, base)]
    labels = tuple(zip(marks, texts, strict=True))
    return Ticks(labels, marks, tuple(m for m in minor if m < 1), numeric=True)


def category_ticks(dice: Dice, centres: list[float], longest: int = 3) -> Ticks:
    dated = dice.chance(0.3 if len(centres) > 14 else 0.04)
    names = words.dates(dice, len(centres)) if dated else words.names(dice, len(centres), longest)
    half = (centres[1] - centres[0]) / 2 if len(centres) > 1 else 0.5
    between = tuple(min(max(m, 0), 1) for m in [centres[0] - half, *(c + half for c in centres)])
    groups: tuple[tuple[float, str], ...] = ()
    sizes = [size for size in (2, 3, 4, 6, 12) if len(centres) / size in (2, 3, 4, 5)]
    if sizes and dice.chance(0.14):
        size = dice.choice(sizes)
        names = names[:size] * (len(centres) // size) if dice.chance(0.7) else names
        middles = [sum(centres[i : i + size]) / size for i in range(0, len(centres), size)]
        groups = tuple(zip(middles, words.names(dice, len(middles), 1), strict=True))
    labels = tuple(zip(centres, names, strict=True))
    return Ticks(labels, dice.one_of(tuple(centres), between), groups=groups)


def percent_ticks(dice: Dice) -> Ticks:
    steps, top = dice.one_of((5, 100), (10, 100), (6, 120), (4, 100))
    marks = tuple(i / steps for i in range(steps + 1))
    return Ticks(tuple((mark, f"{mark * top:.0f}%") for mark in marks), marks, numeric=True)


def year_ticks(dice: Dice, centres: list[float]) -> Ticks:
    """A category for each year."""
    first = dice.randint(1880, 2000)
    labels = tuple((centre, str(first + i)) for i, centre in enumerate(centres))
    return replace(category_ticks(dice, centres), labels=labels, groups=())


def edge_ticks(dice: Dice, centres: list[float]) -> Ticks:
    """A number at each edge of a histogram's bins."""
    half = (centres[1] - centres[0]) / 2 if len(centres) > 1 else 0.3
    marks = (centres[0] - half, *(centre + half for centre in centres))
    first, step = dice.randint(0, 60), dice.one_of(1, 1, 1, 2, 5, 10, 0.5)
    labels = tuple((mark, f"{(first + i) * step:g}") for i, mark in enumerate(marks))
    return Ticks(labels, marks, numeric=True)
