"""A reading's redesigns: for each of its tables, the designs that suit it, best first."""

from collections import Counter
from dataclasses import dataclass
from typing import get_args

from unchart_pipeline.redesign.designs import DESIGNS, ranked
from unchart_pipeline.redesign.style import QUIET, TITLE_SIZE, WARNING, WIDTH, Json, Order, styled
from unchart_pipeline.redesign.table import Table, tables_of
from unchart_pipeline.redesign.text import SIZE, wrapped
from unchart_pipeline.redesign.values import values_of
from unchart_pipeline.result import Reading

MAX_ROWS = 5000
UNCHECKED = "Needs review: these values have not been checked."
SCHEMA = "https://vega.github.io/schema/vega-lite/v6.json"
TITLE_ROOM = 1.5 * WIDTH


class NothingToDrawError(ValueError):
    """The figure has no table, or one too large."""


@dataclass(frozen=True)
class Redesign:
    name: str
    title: str
    encoding: str
    good_for: str
    specs: dict[Order, Json]
    """In the default palette and font."""


@dataclass(frozen=True)
class Section:
    title: str | None
    value_title: str | None
    suffix: str
    """Tells its files' names from those of the figure's other sections."""
    columns: list[str]
    rows: list[list[str]]
    designs: list[Redesign]


def sections(reading: Reading, *, approved: bool = False) -> list[Section]:
    trusted, tables = approved or reading.status == "read", _tables(reading)
    titles = Counter(table.title for table in tables)
    return [
        Section(
            _joined(table.title, table.value_title) if titles[table.title] > 1 else table.title,
            table.value_title,
            _suffix(tables, index),
            *values_of(table),
            [_redesign(table, name, trusted) for name in ranked(table)],
        )
        for index, table in enumerate(tables)
    ]


def one_design(
    reading: Reading, section: int, name: str, order: Order, *, approved: bool = False
) -> Json:
    tables = _tables(reading)
    if not 0 <= section < len(tables) or name not in ranked(tables[section]):
        raise NothingToDrawError(f"The figure has no design {name} in section {section}.")
    return design_of(tables[section], name, order, trusted=approved or reading.status == "read")


def section_suffix(reading: Reading, section: int) -> str:
    return _suffix(_tables(reading), section)


def design_of(table: Table, name: str, order: Order, *, trusted: bool) -> Json:
    """The warning is part of the chart, so that it goes wherever the chart is exported to."""
    design = DESIGNS[name]
    spec = {"$schema": SCHEMA, "description": _joined(design.title, table.title)}
    spec |= design.draw(table.ordered(order if design.sortable else "original"))
    lines = [table.subtitle, design.subtitle(table), None if trusted else UNCHECKED]
    small = "\n".join(wrapped(line, TITLE_ROOM) for line in lines if line)
    colour, title = QUIET if trusted else WARNING, dict[str, object]()
    if table.title:
        title["text"] = wrapped(table.title, TITLE_ROOM * SIZE / TITLE_SIZE)
        title |= {"subtitle": small, "subtitleColor": colour} if small else {}
    elif small:
        title = {"text": small, "color": colour, "fontSize": SIZE, "fontWeight": "normal"}
    return styled(spec | {"title": title} if title else spec)


def _tables(reading: Reading) -> list[Table]:
    rows = sum(len(chart.rows) for chart in reading.charts)
    if not rows:
        raise NothingToDrawError("The figure has no table, so there is nothing to redesign.")
    if rows > MAX_ROWS:
        raise NothingToDrawError(f"A redesign takes at most {MAX_ROWS:,} values.")
    return list(tables_of(reading))


def _redesign(table: Table, name: str, trusted: bool) -> Redesign:
    design = DESIGNS[name]
    specs = {order: design_of(table, name, order, trusted=trusted) for order in get_args(Order)}
    return Redesign(name, design.title, design.encoding, design.good_for, specs)


def _suffix(tables: list[Table], index: int) -> str:
    return f"-{index + 1}" if len(tables) > 1 else ""


def _joined(*titles: str | None) -> str:
    return ": ".join(filter(None, titles))
