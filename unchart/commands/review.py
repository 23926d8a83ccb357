"""`unchart import`, and the workbook's side of `unchart export`."""

import getpass
from argparse import Namespace
from collections import Counter
from pathlib import Path

import msgspec
from sqlalchemy import Connection

from unchart.commands.connect import open_database
from unchart.terminal import Exit, count, inert, say
from unchart.workbook import layout
from unchart.workbook.layout import Cells
from unchart.workbook.merge import Merge, merge
from unchart.workbook.read import Review, Reviewed, read_workbook
from unchart.workbook.write import write_workbook
from unchart_db import corrections, figures
from unchart_db.corrections import Origin
from unchart_db.decisions import take_turn
from unchart_db.engine import Database
from unchart_db.errors import RequestError
from unchart_pipeline.content import printable
from unchart_workers.services import Services

GONE = "No job has this figure now. Ingest its source again, then repeat the import."


def protect_edits(database: Database, path: Path) -> None:
    """Refuse to overwrite a workbook that holds work which was never imported."""

    def has_changes(connection: Connection, reviewed: Reviewed) -> bool:
        key = reviewed.exported.key
        figure = figures.keyed(connection, key) if key else None
        return not figure or bool(
            merge(reviewed.base, reviewed.cells, figure, understood=True).edits
        )

    advice = "Move or delete it, or choose another name."
    if not (path.is_file() and path.stat().st_size):
        return
    try:
        review = _read(database, path)
    except RequestError:
        raise RequestError(f"{path} is there, and cannot be read as a review. {advice}") from None
    edited = (each for each in review.figures.values() if each.cells != each.base)
    if any(database.read(has_changes, reviewed) for reviewed in edited):
        raise RequestError(f"{path} has edits that `unchart import` has not taken. {advice}")


def export(services: Services, path: Path, job_id: int | None, book: str | None) -> None:
    with services.database.transaction() as connection:
        if figures.count(connection, job_id, book) > layout.MAX_FIGURES:
            raise RequestError(
                f"A workbook holds at most {layout.MAX_FIGURES:,} figures. Choose a job, or --book."
            )
        write_workbook(path, figures.listed(connection, job_id, book), services.storage.get)


def take_back(arguments: Namespace) -> Exit:
    """Each figure is a transaction of its own, and a repeated import takes nothing twice."""
    path: Path = arguments.file
    database = open_database()
    author = printable(arguments.author or getpass.getuser())
    review, place = _read(database, path), printable(path.resolve())
    seen = Counter(problems=len(review.problems))
    for problem in review.problems:
        print(inert(problem))
    for number, reviewed in review.figures.items():
        merged = Merge(reviewed.base)
        if reviewed.cells != reviewed.base:
            merged = database.write(_apply, reviewed, author, f"{review.id} {place} {number}")
        was = reviewed.exported
        where = ", ".join(filter(None, [was.source, was.location, was.image]))
        lines = [
            *merged.changes,
            *(f"Not understood: {problem}" for problem in reviewed.problems),
            *(f"Conflict: {conflict}" for conflict in merged.conflicts),
        ]
        if lines:
            print(inert(f"Figure {number} ({where})"), *(f"  {inert(x)}" for x in lines), sep="\n")
        seen.update(changes=len(merged.changes), figures=bool(merged.changes))
        seen.update(conflicts=len(merged.conflicts), problems=len(reviewed.problems))
    say(
        f"Took {count(seen['changes'], 'change')} to {count(seen['figures'], 'figure')}. "
        f"{count(seen['conflicts'], 'conflict')}, {count(seen['problems'], 'cell')} not understood."
    )
    return Exit.SOME_FAILED if seen["conflicts"] or seen["problems"] else Exit.DONE


def _read(database: Database, path: Path) -> Review:
    """The path tells a workbook that returns with more edits from another editor's copy of it."""

    def last_taken(workbook_id: str) -> dict[int, Cells]:
        prefix = f"{workbook_id} {printable(path.resolve())} "
        return {
            int(number): msgspec.json.decode(cells, type=Cells)
            for origin, cells in database.read(corrections.cells_from, prefix).items()
            if (number := origin.removeprefix(prefix)).isdecimal()
        }

    return read_workbook(path, last_taken)


def _apply(connection: Connection, reviewed: Reviewed, author: str, origin: str) -> Merge:
    take_turn(connection, correcting=True)
    key, base = reviewed.exported.key, reviewed.base
    figure = figures.keyed(connection, key) if key else None
    if figure is None:
        return Merge(base, conflicts=[GONE if key else "The file could not be opened at all."])
    merged = merge(base, reviewed.cells, figure, understood=not reviewed.problems)
    trace = Origin(origin, msgspec.json.encode(merged.base))
    corrections.correct(connection, figure.id, figure.version, merged.edit, author, trace)
    return merged
