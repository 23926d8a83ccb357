"""What the generator needs to know of a charting program."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from training.generator.dice import Dice
from training.generator.programs.page import Element
from training.generator.programs.random_spec import Ability
from training.generator.programs.spec import Spec

Draw = Callable[[Dice, Spec], Element]
"""Gives an SVG whose elements are marked as `page.mark` describes."""

FONTS = {
    "Liberation Sans": 3.0, "Liberation Serif": 1.5, "Open Sans": 1, "DejaVu Sans": 1, "Carlito": 1,
    "Roboto": 0.7, "Lato": 0.7, "DejaVu Serif": 0.3,
}  # fmt: skip


@dataclass(frozen=True)
class Program:
    start: Callable[[], AbstractContextManager[Draw]]
    abilities: frozenset[Ability]
    font: str
    """Its default, or the free font with the same widths."""
