"""A reading's panels and rows by ids, which stay the same through every edit."""

import secrets
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from unchart_pipeline.editing.fixes import FixError
from unchart_pipeline.kinds import WITHOUT_NUMBERS
from unchart_pipeline.result import Chart, Kind, Reading, Row
from unchart_pipeline.tables import completed, retitled

MAX_PANELS, MAX_ROWS = 100, 50_000
WITHOUT_ROWS: tuple[Kind, ...] = (*WITHOUT_NUMBERS, "other")
HEADINGS = ("title", "subtitle")
NO_ROWS = "A person chose this kind, and the table has yet to be read or entered."
WORDS_ONLY = "A person set the table aside, so it takes an approval to publish the words."


@dataclass
class Panel:
    chart: Chart
    """Without its rows."""
    rows: dict[str, Row] = field(default_factory=dict)

    @property
    def whole(self) -> Chart:
        return replace(self.chart, rows=tuple(self.rows.values()))

    def change(self, changes: Mapping[str, Any]) -> None:
        after = retitled(self.whole, replace(self.whole, **changes))
        self.chart = replace(after, rows=(), histogram=after.histogram and after.kind == "bar")
        self.rows = dict(zip(self.rows, after.rows, strict=True))

    def new_row(self, fields: Mapping[str, Any]) -> Row:
        """It is measured as the rest of its series is, unless the fields say otherwise."""
        rows = list(self.rows.values())
        fellows = [row for row in rows if row.series == fields.get("series")] or rows
        known: dict[str, Any] = {"basis": "corrected"}
        if fellows:
            known |= {"unit": fellows[-1].unit, "value_title": fellows[-1].value_title}
        if self.chart.kind == "box":
            known["median"] = fields["value"]
        return Row(**known | dict(fields))

    def arrange(self, order: Iterable[str]) -> None:
        """A row that `order` leaves out goes on following the one before it."""
        self.rows = {name: self.rows[name] for name in woven(order, self.rows) if name in self.rows}


Table = dict[str, Panel]


def new_id() -> str:
    return secrets.token_hex(6)


def panel_id(index: int) -> str:
    """Of a panel that the reader found."""
    return f"p{index}"


def table_of(reading: Reading) -> Table:
    """A copy to change. A chart with no panel gets an empty one, for its first row to go in."""
    charts = reading.charts
    if not charts and reading.kind not in WITHOUT_ROWS:
        charts = (Chart(kind=reading.kind, title=reading.title),)
    fitting = len(reading.ids) == sum(1 + len(chart.rows) for chart in charts)
    ids = iter(reading.ids) if fitting else _first_ids(charts)
    table: Table = {}
    for chart in charts:
        name = next(ids)
        table[name] = Panel(replace(chart, rows=()), {next(ids): row for row in chart.rows})
    return table


def _first_ids(charts: Iterable[Chart]) -> Iterator[str]:
    """Until its first edit, a row is known by where its mark is."""
    seen: Counter[int] = Counter()
    for index, chart in enumerate(charts):
        yield panel_id(index)
        for row in chart.rows:
            mark = list(map(float, row.box)) if row.box else (row.series, row.label, row.x)
            seen[number := zlib.crc32(ascii(mark).encode())] += 1
            yield f"{number:08x}{seen[number]}"


def with_table(reading: Reading, table: Table) -> Reading:
    """The status stays as it was: `checks.vetted` decides that."""
    if len(table) > MAX_PANELS or sum(len(panel.rows) for panel in table.values()) > MAX_ROWS:
        raise FixError(f"A figure holds at most {MAX_PANELS} panels and {MAX_ROWS:,} values.")
    charts = tuple(panel.whole for panel in table.values())
    ids = tuple(each for name, panel in table.items() for each in (name, *panel.rows))
    kinds, before = [c.kind for c in charts], [c.kind for c in reading.charts]
    kind = kinds[0] if kinds and kinds != before and reading.kind not in kinds else reading.kind
    title = reading.title
    if len(charts) == 1:  # a lone panel's title is the figure's too
        title = charts[0].title or (title if len(reading.charts) > 1 else None)
    sketches = () if any(chart.rows for chart in charts) or kinds != before else reading.sketches
    changed = replace(reading, kind=kind, title=title, charts=charts, sketches=sketches, ids=ids)
    return completed(changed)


def has_rows(reading: Reading) -> bool:
    return any(chart.rows for chart in reading.charts)


def amended_row(row: Row, changes: Mapping[str, Any]) -> Row:
    """A number that a person gave is no longer an estimate. A box's value is its median."""
    changes = {name: value for name, value in changes.items() if value != getattr(row, name)}
    if row.median is not None and (given := changes.keys() & {"value", "median"}):
        middle = changes["value"] if "value" in given else changes["median"]
        changes |= dict.fromkeys(("value", "median"), row.value if middle is None else middle)
    if "value" in changes:
        changes |= {"basis": "corrected", "uncertainty": 0, "measured": None}
    if changes.keys() & {"label", "x", "date"}:
        changes = {"date": None, "period": None} | changes
    return replace(row, **changes)


def with_kind(reading: Reading, kind: Kind) -> Reading:
    """The same table as another kind of chart, without measuring anything."""
    if kind == reading.kind:
        return reading
    if kind == "other":
        return Reading(kind=kind, status="not_a_chart")
    if kind in WITHOUT_NUMBERS:
        plain = replace(reading, kind=kind, status="no_table", charts=(), sketches=(), ids=())
        return replace(plain, reasons=(), spots=(), words_only=False, confidence=None)
    charts = tuple(
        replace(chart, kind=kind, histogram=False) if chart.kind == reading.kind else chart
        for chart in reading.charts
    )
    changed = replace(reading, kind=kind, charts=charts, sketches=(), cells=())
    unread = replace(changed, status="needs_review", reasons=(NO_ROWS,), spots=(), confidence=None)
    return changed if charts else unread


def words_only(reading: Reading) -> Reading:
    """Without its rows and whatever else was read from its marks."""
    charts = tuple(replace(chart, rows=()) for chart in reading.charts)
    bare = replace(reading, charts=charts, labels=(), sketches=(), ids=(), words_only=True)
    return replace(bare, status="needs_review", reasons=(WORDS_ONLY,), spots=())


def woven(main: Iterable[str], other: Collection[str]) -> list[str]:
    """Those of `main` in their order, and each further one behind its predecessor in `other`."""
    followers: dict[str | None, list[str]] = {None: [], **{name: [] for name in main}}
    last = None
    for name in other:
        if name in followers:
            last = name
        else:
            followers[last].append(name)
    return [each for name, rest in followers.items() for each in (name, *rest) if each is not None]
