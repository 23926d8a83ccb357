"""`unchart export --reviews` and its `import`: people's work as JSON Lines."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec

from unchart.formats import json_line
from unchart.terminal import Exit, count, inert, say
from unchart_db import transfer
from unchart_db.engine import Database
from unchart_db.errors import ConflictError, RequestError
from unchart_db.transfer import FileCopies, ImageReviews

VERSION = 1


class Beginning(msgspec.Struct, tag="unchart reviews"):
    version: int


class End(msgspec.Struct, tag="end"):
    """Without it, a file that was cut off between two lines would pass for whole."""


_decoder = msgspec.json.Decoder(Beginning | FileCopies | ImageReviews | End)


def export_reviews(database: Database, path: Path, job_id: int | None, book: str | None) -> None:
    with path.open("w", encoding="utf-8", newline="") as out, database.transaction() as connection:
        out.write(json_line(Beginning(VERSION)))
        out.writelines(map(json_line, transfer.reviews(connection, job_id, book)))
        out.write(json_line(End()))


def import_reviews(database: Database, path: Path) -> Exit:
    """Each image is a transaction of its own, and a repeated import takes nothing twice."""
    for _ in _records(path):  # a faulty file is refused before any of it is taken
        pass
    seen: Counter[str] = Counter()
    conflicts = []
    for record in _records(path):
        try:
            if isinstance(record, FileCopies):
                database.write(transfer.take_file, record)
            else:
                seen.update(vars(database.write(transfer.take_image, record)))
        except ConflictError as error:
            conflicts.append(f"Conflict: {error}")
    say(f"Took {count(seen['new'], 'correction')}. {count(len(conflicts), 'conflict')}.")
    if seen["waiting"]:
        say(f"No job shows {seen['waiting']:,} of them yet: ingest their files.")
    for conflict in conflicts:
        print(inert(conflict))
    return Exit.SOME_FAILED if conflicts else Exit.DONE


def _records(path: Path) -> Iterator[FileCopies | ImageReviews]:
    not_reviews = f"{path} was not written by `unchart export --reviews`."
    record = None
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not (line := line.removeprefix(b"\xef\xbb\xbf").strip()):
                continue
            is_first = record is None
            try:
                record = _decoder.decode(line)
            except (msgspec.MsgspecError, ValueError, RecursionError) as error:
                damaged = f"Line {number} of {path} is damaged: {error}. Export it again."
                raise RequestError(not_reviews if is_first else damaged) from None
            if isinstance(record, Beginning) and record.version > VERSION:
                raise RequestError(f"A newer unchart wrote {path}. Install that version.")
            if is_first and not isinstance(record, Beginning):
                raise RequestError(not_reviews)
            if isinstance(record, FileCopies | ImageReviews):
                yield record
    if not isinstance(record, End):
        raise RequestError(
            f"{path} is cut off. Export or copy it again." if record else not_reviews
        )
