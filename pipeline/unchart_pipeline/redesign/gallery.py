"""A reading's redesigns: for each of its tables, the designs that suit it, best first."""

from dataclasses import dataclass
from typing import get_args

import altair as alt

from unchart_pipeline.redesign.designs import DESIGNS, ranked
from unchart_pipeline.redesign.style import WARNING, Json, Order, styled
from unchart_pipeline.redesign.table import Table, tables_of
from unchart_pipeline.result import Reading

MAX_ROWS = 5000
UNCHECKED = "Needs review: these values have not been checked."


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
    rows: list[tuple[str, str, str]]
    """Series, label and value, for those who cannot see the designs."""
    designs: list[Redesign]


def sections(reading: Reading, *, approved: bool = False) -> list[Section]:
    trusted = approved or reading.status == "read"
    return [
        Section(
            table.title,
            table.value_title,
            [(record["series"], record["label"], record["text"]) for record in table.records],
            [_redesign(table, name, trusted) for name in ranked(table)],
        )
        for table in _tables(reading)
    ]


def one_design(
    reading: Reading, section: int, name: str, order: Order, *, approved: bool = False
) -> Json:
    tables = _tables(reading)
    if not 0 <= section < len(tables) or name not in ranked(tables[section]):
        raise NothingToDrawError(f"The figure has no design {name} in section {section}.")
    return _spec(tables[section], name, order, approved or reading.status == "read")


def _tables(reading: Reading) -> list[Table]:
    rows = sum(len(chart.rows) for chart in reading.charts)
    if not rows:
        raise NothingToDrawError("The figure has no table, so there is nothing to redesign.")
    if rows > MAX_ROWS:
        raise NothingToDrawError(f"A redesign takes at most {MAX_ROWS:,} values.")
    return list(tables_of(reading))


def _redesign(table: Table, name: str, trusted: bool) -> Redesign:
    design = DESIGNS[name]
    specs = {order: _spec(table, name, order, trusted) for order in get_args(Order)}
    return Redesign(name, design.title, design.encoding, design.good_for, specs)


def _spec(table: Table, name: str, order: Order, trusted: bool) -> Json:
    """The warning is part of the chart, so that it goes wherever the chart is exported to."""
    design = DESIGNS[name]
    drawing = design.draw(table.ordered(order)).properties(
        description=": ".join(filter(None, [design.title, table.title]))
    )
    if not trusted:
        warning = alt.Title(table.title or "Untitled chart", subtitle=UNCHECKED)
        warning.subtitleColor = WARNING
        drawing = drawing.properties(title=warning)
    elif table.title:
        drawing = drawing.properties(title=table.title)
    return styled(drawing.to_dict(validate=False))
