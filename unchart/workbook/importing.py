"""Taking a reviewed workbook back into the database."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import msgspec
from sqlalchemy import Connection

from unchart.terminal import count, inert
from unchart.workbook.layout import Cells, cell_text
from unchart.workbook.merge import Merge, merge
from unchart.workbook.read import Review, Reviewed, read_workbook
from unchart_db import corrections, figures
from unchart_db.corrections import Origin
from unchart_db.decisions import take_turn
from unchart_db.engine import Database
from unchart_db.errors import RequestError
from unchart_pipeline.content import printable

GONE = "No job has this figure now. Ingest its source again, then repeat the import."


@dataclass(frozen=True)
class ImportReport:
    lines: list[str]
    summary: str
    clean: bool
    """False after a conflict, or a cell that was not understood."""


def import_workbook(database: Database, path: Path, author: str, place: str) -> ImportReport:
    """Each figure is a transaction of its own, and a repeated import takes nothing twice.

    `place` tells a workbook that returns with more edits from another editor's copy of it.
    """
    review = _read(database, path, place)
    lines, seen = list(review.problems), Counter(problems=len(review.problems))
    for number, reviewed in review.figures.items():
        merged, notes = Merge(reviewed.base), list[str]()
        if reviewed.changed:
            merged, notes = database.write(
                _apply, reviewed, author, f"{review.id} {place} {number}"
            )
        was = reviewed.exported
        where = ", ".join(filter(None, [was.source, was.location, was.image]))
        own = [
            *merged.changes,
            *notes,
            *(f"Not understood: {problem}" for problem in reviewed.problems),
            *(f"Conflict: {conflict}" for conflict in merged.conflicts),
        ]
        if own:
            lines += [f"Figure {number} ({where})", *(f"  {line}" for line in own)]
        seen.update(changes=len(merged.changes), figures=bool(merged.changes))
        seen.update(conflicts=len(merged.conflicts), problems=len(reviewed.problems))
    summary = (
        f"Took {count(seen['changes'], 'change')} to {count(seen['figures'], 'figure')}. "
        f"{count(seen['conflicts'], 'conflict')}, {count(seen['problems'], 'cell')} not understood."
    )
    clean = not (seen["conflicts"] or seen["problems"])
    return ImportReport([inert(line) for line in lines], summary, clean)


def protect_edits(database: Database, path: Path) -> None:
    """Refuse to overwrite a workbook that holds work which was never imported."""

    def has_changes(connection: Connection, reviewed: Reviewed) -> bool:
        key = reviewed.exported.key
        figure = figures.keyed(connection, key) if key else None
        return not figure or bool(
            merge(connection, reviewed.base, reviewed.cells, figure, understood=True).edits
        )

    advice = "Move or delete it, or choose another name."
    if not (path.is_file() and path.stat().st_size):
        return
    try:
        review = _read(database, path, printable(path.resolve()))
    except RequestError:
        raise RequestError(f"{path} is there, and cannot be read as a review. {advice}") from None
    edited = (each for each in review.figures.values() if each.changed)
    if any(database.read(has_changes, reviewed) for reviewed in edited):
        raise RequestError(f"{path} has edits that `unchart import` has not taken. {advice}")


def _read(database: Database, path: Path, place: str) -> Review:
    def last_taken(workbook_id: str) -> dict[int, Cells]:
        prefix = f"{workbook_id} {place} "
        return {
            int(number): msgspec.json.decode(cells, type=Cells)
            for origin, cells in database.read(corrections.cells_from, prefix).items()
            if (number := origin.removeprefix(prefix)).isdecimal()
        }

    return read_workbook(path, last_taken)


def _apply(
    connection: Connection, reviewed: Reviewed, author: str, origin: str
) -> tuple[Merge, list[str]]:
    """With a note of the alt text that was published, if the workbook shows another."""
    take_turn(connection, correcting=True)
    key, base = reviewed.exported.key, reviewed.base
    figure = figures.keyed(connection, key) if key else None
    if figure is None:
        return Merge(base, conflicts=[GONE if key else "The file could not be opened at all."]), []
    merged = merge(connection, base, reviewed.cells, figure, understood=not reviewed.problems)
    trace = Origin(origin, msgspec.json.encode(merged.base))
    now = corrections.correct(connection, figure.id, figure.version, merged.edit, author, trace)
    words = cell_text(now.alt_text)
    unseen = merged.edits.get("approved") and words and words != reviewed.cells.alt_text
    return merged, [f"The alt text follows the table, and is now: {words}"] if unseen else []
