"""An editor's changed cells, set against what others have done to the figure meanwhile."""

from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from unchart.workbook import layout
from unchart.workbook.layout import Cells, Rows, cell_text, cells_of
from unchart_db.corrections import Edit
from unchart_db.figures import Figure
from unchart_pipeline.amend import WITHOUT_NUMBERS, amended_row, with_kind, with_rows, with_title
from unchart_pipeline.describe.words import shortened
from unchart_pipeline.result import Reading, Row

MAX_QUOTE = 70
WITHOUT_ROWS = (*WITHOUT_NUMBERS, "other")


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


def merge(base: Cells, mine: Cells, figure: Figure, *, understood: bool) -> Merge:
    """`understood` is false where some cell could not be read, which rules out an approval."""
    merged, now = Merge(base), cells_of(figure)
    for flag in layout.FLAGS:
        if getattr(now, flag) and not getattr(base, flag):
            others = replace(mine, **{flag: True})
            if _touched(base, others) & _touched(now, others):
                merged.conflicts.append(f"Someone has marked it {flag} since, so nothing is taken.")
                return merged
    table = _merge_table(merged, mine, now, figure)
    for name in layout.WORDS:
        _merge_words(merged, name, getattr(mine, name), getattr(figure.review.decisions, name))
    if mine.decorative not in (base.decorative, now.decorative):
        theirs = cell_text(figure.review.decisions.alt_text)
        if mine.decorative and theirs not in (None, base.alt_text):
            merged.conflicts.append(f"decorative: someone has written {_quote(theirs)} since.")
        else:
            _take_flag(merged, "decorative", mine.decorative)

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
    names = {"kind", "titles", *layout.WORDS}
    touched = {name for name in names if getattr(before, name) != getattr(after, name)}
    return touched | ({"rows"} if _table(before.rows) != _table(after.rows) else set())


def _take_flag(merged: Merge, name: str, value: bool) -> None:
    merged.edits[name] = value
    merged.changes.append(f"{name}: {'no → yes' if value else 'yes → no'}")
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


def _merge_table(merged: Merge, mine: Cells, now: Cells, figure: Figure) -> Reading | None:
    """The reading as it will be."""
    base, reading = merged.base, figure.reading
    if not _touched(base, mine) - set(layout.WORDS):
        return reading
    if reading is None:
        merged.conflicts.append("The image could not be read, so it takes words but no table.")
        return None
    if mine.kind and mine.kind not in (base.kind, now.kind):
        if now.kind != base.kind and figure.review.table_id:
            merged.conflicts.append(f"kind: {mine.kind} is not taken, for {now.kind} is newer.")
            return reading
        reading = with_kind(reading, mine.kind)
        merged.changes.append(f"kind: {now.kind} → {mine.kind}")
    merged.settle("kind", mine.kind)
    if _table(mine.rows) not in (_table(base.rows), _table(now.rows)):
        if reading.kind in WITHOUT_ROWS:
            merged.conflicts.append(f"A figure of the kind {reading.kind} takes no values.")
        elif (rows := _merge_rows(merged, mine.rows, now.rows)) is not None:
            panels = range(max((panel for panel, _ in rows), default=-1) + 1)
            reading = with_rows(reading, [[r for p, r in rows if p == panel] for panel in panels])
    if reading.kind not in WITHOUT_ROWS:
        reading = _merge_titles(merged, mine, now, reading)
    if reading != figure.reading:
        merged.edits["reading"] = reading
    return reading


def _merge_titles(merged: Merge, mine: Cells, now: Cells, reading: Reading) -> Reading:
    base, conflicts = merged.base.titles, len(merged.conflicts)
    for panel, (before, after) in enumerate(zip(base, mine.titles, strict=True)):
        for name in (name for name in before if before[name] != after[name]):
            what = f"panel {panel + 1}, {name}"
            if len(now.titles) < len(base):
                merged.conflicts.append(f"{what}: the figure has other panels now.")
            elif _merge_cell(merged, what, before[name], after[name], now.titles[panel][name]):
                reading = with_title(reading, panel, name, after[name])
    if len(merged.conflicts) == conflicts:
        merged.settle("titles", mine.titles)
    return reading


def _merge_cell(merged: Merge, what: str, was: object, new: object, now: object) -> bool:
    """Whether to take the editor's `new` for it."""
    if new in (was, now):
        return False
    if now == was:
        merged.changes.append(f"{what}: {_quote(was)} → {_quote(new)}")
    else:
        merged.conflicts.append(f"{what}: {_quote(new)} is not taken, for {_quote(now)} is newer.")
    return now == was


def _merge_rows(merged: Merge, mine: Rows, now: Rows) -> list[tuple[int, Row]] | None:
    base, conflicts = merged.base.rows, len(merged.conflicts)
    names = sorted(base, key=lambda name: base[name][0])
    marks = [(panel, row.box) for panel, row in now.values()]
    if [(base[name][0], base[name][1].box) for name in names] != marks:
        merged.conflicts.append("values: the table has other rows now, so none are taken.")
        return None
    theirs = dict(zip(names, now.values(), strict=True))
    rows = []
    for name in {**mine, **base}:
        if name not in base:
            merged.changes.append(f"{name}: {_sketch(mine[name][1])}")
            rows.append(mine[name])
        elif name in mine:
            row = _merge_row(merged, name, base[name][1], mine[name][1], theirs[name][1])
            rows.append((mine[name][0], row))
        elif theirs[name] == base[name]:
            merged.changes.append(f"{name} removed: {_sketch(base[name][1])}")
        else:
            merged.conflicts.append(f"{name} is not removed, for someone has corrected it since.")
            rows.append(theirs[name])
    if len(merged.conflicts) == conflicts:
        merged.settle("rows", mine)
    return rows


def _merge_row(merged: Merge, name: str, base: Row, mine: Row, theirs: Row) -> Row:
    changes = {}
    for column in (*layout.TEXT_FIELDS, *layout.NUMBER_FIELDS):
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
    same_titles = layout.titles_of(reading)[: len(mine.titles)] == mine.titles
    same_rows = _table(layout.rows_of(reading)) == _table(mine.rows)
    return mine.kind in WITHOUT_ROWS or (same_titles and same_rows)


def _table(rows: Rows) -> list[tuple[object, ...]]:
    """What the sheet shows of the rows, panel by panel."""
    columns = (*layout.TEXT_FIELDS, *layout.NUMBER_FIELDS)
    in_order = sorted(rows.values(), key=lambda entry: entry[0])
    return [(panel, *(getattr(row, column) for column in columns)) for panel, row in in_order]


def _sketch(row: Row) -> str:
    return ", ".join(
        _quote(part) for part in (row.series, row.label, row.x, row.value) if part is not None
    )


def _quote(value: object) -> str:
    if isinstance(value, str):
        return f"“{shortened(' '.join(value.split()), MAX_QUOTE)}”"
    return "nothing" if value is None else f"{value:.15g}"
