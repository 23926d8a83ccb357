"""An editor's changed cells, set against what others have done to the figure meanwhile."""

from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection

from unchart.workbook import layout
from unchart.workbook.layout import Cells, Rows, cell_text, cells_of
from unchart_db import undoing
from unchart_db.corrections import Edit
from unchart_db.figures import Figure
from unchart_pipeline.describe.words import shortened
from unchart_pipeline.editing.checks import vetted
from unchart_pipeline.editing.table import (
    WITHOUT_ROWS,
    Panel,
    Table,
    amended_row,
    new_id,
    table_of,
    with_kind,
    with_table,
    words_only,
)
from unchart_pipeline.result import Chart, Reading, Row

MAX_QUOTE = 70
COLUMNS = (*layout.TEXT_FIELDS, *layout.NUMBER_FIELDS)


@dataclass
class Merge:
    base: Cells
    """What the editor began from. Cells that are settled are moved into it."""
    edits: dict[str, Any] = field(default_factory=dict)
    changes: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)

    @property
    def edit(self) -> Edit:
        return Edit(**self.edits)

    def settle(self, name: str, value: object) -> None:
        self.base = replace(self.base, **{name: value})


def merge(
    connection: Connection, base: Cells, mine: Cells, figure: Figure, *, understood: bool
) -> Merge:
    """`understood` is false where some cell could not be read, which rules out an approval."""
    merged, now = Merge(base), cells_of(connection, figure)
    for flag in layout.FLAGS:
        if getattr(now, flag) and not getattr(base, flag):
            others = replace(mine, **{flag: True})
            if _touched(base, others) & _touched(now, others):
                merged.conflicts.append(f"Someone has marked it {flag} since, so nothing is taken.")
                return merged
    table = _merge_table(connection, merged, mine, now, figure)
    for name in layout.WORDS:
        _merge_words(merged, name, getattr(mine, name), getattr(figure.review.decisions, name))
    if mine.decorative not in (base.decorative, now.decorative):
        theirs = cell_text(figure.review.decisions.alt_text)
        if mine.decorative and theirs not in (None, base.alt_text):
            merged.conflicts.append(f"decorative: someone has written {_quote(theirs)} since.")
        else:
            _take_flag(merged, "decorative", mine.decorative)
    if figure.has_alternative and mine.replace_book_alt != base.replace_book_alt:
        written = merged.edits.get("alt_text", figure.review.decisions.alt_text)
        if written and not mine.replace_book_alt:
            merged.conflicts.append("replace book alt: to keep the book's, empty the alt text.")
        elif mine.replace_book_alt != now.replace_book_alt:
            _take_flag(merged, "replace_book_alt", mine.replace_book_alt)

    seen = _is_as_seen(mine, table, figure, merged) and understood and not merged.conflicts
    if mine.approved and not (base.approved or now.approved):
        if seen:
            _take_flag(merged, "approved", True)
        elif understood:
            merged.conflicts.append("approved: it has changed since the export. Review it anew.")
        else:
            merged.conflicts.append("approved: not taken until the cells above are mended.")
    elif base.approved and now.approved and not mine.approved:
        _take_flag(merged, "approved", False)
    elif now.approved and "reading" in merged.edits:
        if seen:  # the editor has left it approved, with these very values
            merged.edits["approved"] = True
        else:
            merged.changes.append("approved: yes → no, since its table has changed")
    return merged


def _touched(before: Cells, after: Cells) -> set[str]:
    names = {"kind", "titles", "words_only", *layout.WORDS}
    touched = {name for name in names if getattr(before, name) != getattr(after, name)}
    return touched | ({"rows"} if _table(before.rows) != _table(after.rows) else set())


def _take_flag(merged: Merge, name: str, value: bool) -> None:
    merged.edits[name] = value
    merged.changes.append(f"{name.replace('_', ' ')}: {'no → yes' if value else 'yes → no'}")
    merged.settle(name, value)


def _merge_words(merged: Merge, name: str, mine: str | None, written: str | None) -> None:
    """Generated words that have changed are no conflict: only a person's are."""
    base, theirs, title = getattr(merged.base, name), cell_text(written), name.replace("_", " ")
    if name == "alt_text":
        base, mine = (text and " ".join(text.split()) for text in (base, mine))
    if mine == base:
        return
    if theirs not in (None, base, mine):
        merged.conflicts.append(
            f"{title}: {_quote(mine)} is not taken, for {_quote(theirs)} is newer."
        )
        return
    merged.settle(name, mine)
    if mine != theirs:
        merged.edits[name] = mine
        merged.changes.append(f"{title}: {_quote(mine) if mine else 'back to the generated words'}")


def _merge_table(
    connection: Connection, merged: Merge, mine: Cells, now: Cells, figure: Figure
) -> Reading | None:
    """The reading as it will be."""
    base, reading = merged.base, figure.reading
    if not _touched(base, mine) - set(layout.WORDS):
        return reading
    if reading is None:
        merged.conflicts.append("The image could not be read, so it takes words but no table.")
        return None
    earlier = None
    if mine.kind and mine.kind not in (base.kind, now.kind):
        if now.kind != base.kind and figure.review.table_id:
            merged.conflicts.append(f"kind: {mine.kind} is not taken, for {now.kind} is newer.")
            return reading
        if reading.kind in WITHOUT_ROWS:
            earlier = undoing.for_kind(connection, figure, mine.kind)
        reading = with_kind(reading, mine.kind)
        merged.changes.append(f"kind: {now.kind} → {mine.kind}")
    merged.settle("kind", mine.kind)
    choosing = mine.words_only not in (base.words_only, now.words_only)
    if choosing and not mine.words_only:
        earlier = undoing.for_words_only(connection, figure, False)
    if choosing and reading.kind not in WITHOUT_ROWS:
        merged.changes.append(f"words only: {'no → yes' if mine.words_only else 'yes → no'}")
    merged.settle("words_only", mine.words_only)
    if earlier and _table(mine.rows) == _table(base.rows):
        merged.edits |= {"reading": earlier.reading, "detection": earlier.detection}
        return earlier.reading or None
    reading = _merge_panels(merged, mine, now, reading)
    if choosing and mine.words_only and reading.kind not in WITHOUT_ROWS:
        reading = words_only(reading)
    if figure.reading and reading != figure.reading:
        merged.edits["reading"] = reading = vetted(figure.reading, reading)
    return reading


def _merge_panels(merged: Merge, mine: Cells, now: Cells, reading: Reading) -> Reading:
    table, told = table_of(reading), len(merged.changes)
    if _is_news(mine, merged.base, now):
        if reading.kind in WITHOUT_ROWS or reading.words_only:
            what = "with words only" if reading.words_only else f"of the kind {reading.kind}"
            merged.conflicts.append(f"A figure {what} takes no values.")
        else:
            _merge_rows(merged, mine.rows, now.rows, table)
    if reading.kind not in WITHOUT_ROWS:
        _merge_titles(merged, mine, now, table)
    return with_table(reading, table) if len(merged.changes) > told else reading


def _is_news(mine: Cells, base: Cells, now: Cells) -> bool:
    """Whether the editor changed rows, and not just as someone has already."""
    dates, old = ([row.date for _, row in cells.rows.values()] for cells in (mine, base))
    dated = dates != old and len(dates) == len(old)
    return _table(mine.rows) != _table(base.rows) and (dated or not _alike(mine, now.rows))


def _merge_titles(merged: Merge, mine: Cells, now: Cells, table: Table) -> None:
    base, conflicts, names = merged.base.titles, len(merged.conflicts), list(table)
    for panel, (before, after) in enumerate(zip(base, mine.titles, strict=True)):
        for name in (name for name in before if before[name] != after[name]):
            what, new = f"panel {panel + 1}, {name}", after[name]
            if len(now.titles) < len(base):
                merged.conflicts.append(f"{what}: the figure has other panels now.")
            elif _merge_cell(merged, what, before[name], new, now.titles[panel][name]):
                if name == "remove":
                    del table[names[panel]]
                else:
                    table[names[panel]].change({name: bool(new) if name == "stacked" else new})
    if len(merged.conflicts) == conflicts:
        merged.settle("titles", mine.titles)


def _merge_cell(merged: Merge, what: str, was: object, new: object, now: object) -> bool:
    """Whether to take the editor's `new` for it."""
    if new in (was, now):
        return False
    if now == was:
        merged.changes.append(f"{what}: {_quote(was)} → {_quote(new)}")
    else:
        merged.conflicts.append(f"{what}: {_quote(new)} is not taken, for {_quote(now)} is newer.")
    return now == was


def _merge_rows(merged: Merge, mine: Rows, now: Rows, table: Table) -> None:
    base, conflicts = merged.base.rows, len(merged.conflicts)
    names = sorted(base, key=lambda name: base[name][0])
    marks = [(panel, row.box) for panel, row in now.values()]
    if [(base[name][0], base[name][1].box) for name in names] != marks:
        merged.conflicts.append("values: the table has other rows now, so none are taken.")
        return
    ids = dict(zip(names, (each for panel in table.values() for each in panel.rows), strict=True))
    kind = next(iter(table.values())).chart.kind
    while len(table) <= max((panel for panel, _ in mine.values()), default=0):
        table[new_id()] = Panel(Chart(kind=kind))
    panels = list(table.values())
    for name, (index, row) in {**mine, **base}.items():
        rows = panels[index].rows
        if name not in base:
            merged.changes.append(f"{name}: {_sketch(row)}")
            ids[name] = new_id()
            given = {c: getattr(row, c) for c in COLUMNS if getattr(row, c) is not None}
            rows[ids[name]] = panels[index].new_row(given)
        elif name in mine:
            rows[ids[name]] = _merge_row(merged, name, row, mine[name][1], rows[ids[name]])
        elif _same_row(row, rows[ids[name]], merged.base):
            merged.changes.append(f"{name} removed: {_sketch(row)}")
            del rows[ids[name]]
        else:
            merged.conflicts.append(f"{name} is not removed, for someone has corrected it since.")
    if [name for name in mine if name in base] != [name for name in base if name in mine]:
        merged.changes.append("rows moved")
    for panel in panels:
        panel.arrange(ids[name] for name in mine)
    if len(merged.conflicts) == conflicts:
        merged.settle("rows", mine)


def _merge_row(merged: Merge, name: str, base: Row, mine: Row, theirs: Row) -> Row:
    changes = {}
    for column in COLUMNS:
        was, new, now = (getattr(row, column) for row in (base, mine, theirs))
        if _merge_cell(merged, f"{name}, {column}", was, new, now):
            changes[column] = new
    return amended_row(theirs, changes)


def _is_as_seen(mine: Cells, reading: Reading | None, figure: Figure, merged: Merge) -> bool:
    """Whether the figure will be as the editor has it, but for generated words."""
    for name in layout.WORDS:
        written = cell_text(getattr(figure.review.decisions, name))
        if (
            name not in merged.edits
            and written
            and written.split() != (getattr(mine, name) or "").split()
        ):
            return False
    if (reading.kind if reading else None) != mine.kind:
        return False
    if mine.kind in WITHOUT_ROWS or (reading and reading.words_only):
        return mine.kind in WITHOUT_ROWS or mine.words_only
    panels = [index for index, titles in enumerate(mine.titles) if not titles.get("remove")]
    titles = layout.titles_of(reading)
    same_titles = len(titles) >= len(panels) and all(
        mine.titles[index].items() <= now.items()
        for index, now in zip(panels, titles, strict=False)
    )
    return same_titles and _alike(mine, layout.rows_of(reading))


def _alike(mine: Cells, rows: Rows) -> bool:
    gone = {index for index, titles in enumerate(mine.titles) if titles.get("remove")}
    own = sorted((e for e in mine.rows.values() if e[0] not in gone), key=lambda entry: entry[0])
    pairs = zip(own, rows.values(), strict=False)
    return len(own) == len(rows) and all(_same_row(a, b, mine) for (_, a), (_, b) in pairs)


def _same_row(shown: Row, stored: Row, cells: Cells) -> bool:
    """But for what is worked out from the rest, such as a new row's unit or a label's date."""
    given = cells.units_complete and (shown.unit or shown.box)
    derived = {"median", "date"} if given else {"median", "date", "unit"}
    return all(getattr(shown, c) == getattr(stored, c) for c in COLUMNS if c not in derived)


def _table(rows: Rows) -> list[tuple[object, ...]]:
    """What the sheet shows of the rows, panel by panel."""
    in_order = sorted(rows.values(), key=lambda entry: entry[0])
    return [(panel, *(getattr(row, column) for column in COLUMNS)) for panel, row in in_order]


def _sketch(row: Row) -> str:
    return ", ".join(
        _quote(part) for part in (row.series, row.label, row.x, row.value) if part is not None
    )


def _quote(value: object) -> str:
    if isinstance(value, str):
        return f"“{shortened(' '.join(value.split()), MAX_QUOTE)}”"
    return "nothing" if value is None else f"{value:.15g}"
