"""Draws charts through real charting programs, and takes their truth from the SVG."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from zlib import crc32

from training.generator.dice import Dice
from training.generator.programs.drawing import drawing_of
from training.generator.programs.open_tables import Table
from training.generator.programs.program import FONTS, Program
from training.generator.programs.random_spec import Maker, random_spec
from training.generator.programs.spec import UntrueError
from training.generator.truth import Drawing

PROGRAMS = ("libreoffice", "ggplot2", "base_r", "vega_lite", "echarts", "matplotlib")


def draw_with(
    name: str, seeds: Iterable[int], tables: Sequence[Table], dropped: Counter[str]
) -> Iterator[tuple[int, Drawing]]:
    """A seed whose truth cannot be established gives no drawing; `dropped` counts the causes."""
    program: Program = import_module(f"{__name__}.{name}").PROGRAM
    with program.start() as draw:
        for seed in seeds:
            dice = Dice(seed << 32 | crc32(name.encode()))
            font = program.font if dice.chance(0.6) else dice.weighted(FONTS)
            spec = random_spec(Maker(dice, tables, program.abilities), font)
            try:
                yield seed, drawing_of(dice, spec, draw(dice, spec))
            except UntrueError as error:
                dropped[str(error)] += 1
