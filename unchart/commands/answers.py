"""`unchart sql` and `unchart export`: stored results, out."""

import sys
import uuid
from argparse import Namespace
from pathlib import Path

from db.errors import RequestError
from db.query import run_query
from db.results import stored_results
from unchart.commands.connect import find_job, open_database
from unchart.formats import RESULT_FORMATS, ROW_FORMATS
from unchart.terminal import Exit, say


def sql(arguments: Namespace) -> Exit:
    with run_query(open_database(), arguments.query) as answer:
        ROW_FORMATS[arguments.format](sys.stdout, answer.columns, answer.rows)
    return Exit.DONE


def export(arguments: Namespace) -> Exit:
    """The file appears whole or not at all."""
    output: Path = arguments.output
    format_name = output.suffix.lower().removeprefix(".")
    if format_name not in ("csv", "jsonl"):
        raise RequestError("The name of the output file must end in .csv or .jsonl.")
    if not output.parent.is_dir():
        raise RequestError(f"There is no folder at {output.parent}.")
    database = open_database()
    job_id = find_job(database, arguments.job).id if arguments.job else None
    partial = output.with_name(f".unchart-{uuid.uuid4().hex}")
    try:
        with partial.open("w", encoding="utf-8", newline="") as out, database.transaction() as db:
            RESULT_FORMATS[format_name](out, stored_results(db, job_id))
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)
    say(f"Wrote {output}.")
    return Exit.DONE
