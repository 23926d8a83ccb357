"""`unchart export` and `unchart import`, in the format that the file's name gives."""

from argparse import Namespace
from pathlib import Path

from unchart.commands.connect import find_job, open_database, open_services
from unchart.commands.transfer import export_reviews, import_reviews
from unchart.formats import EXPORT_FORMATS
from unchart.output import whole_file
from unchart.terminal import Exit, say
from unchart_db.errors import RequestError
from unchart_db.results import stored_results


def export(arguments: Namespace) -> Exit:
    output: Path = arguments.output
    format_name = output.suffix.lower().removeprefix(".")
    if format_name not in ("csv", "jsonl", "parquet", "xlsx"):
        raise RequestError("The output file's name must end in .csv, .jsonl, .parquet or .xlsx.")
    if arguments.reviews and format_name != "jsonl":
        raise RequestError("With --reviews, the output file's name must end in .jsonl.")
    database = open_database()
    job_id = find_job(database, arguments.job).id if arguments.job else None
    with whole_file(output) as partial:
        if arguments.reviews:
            export_reviews(database, partial, job_id, arguments.book)
        elif format_name == "xlsx":
            from unchart.commands import review  # loads the spreadsheet and image libraries
            from unchart.workbook.importing import protect_edits

            protect_edits(database, output)
            review.export(open_services(), partial, job_id, arguments.book)
        elif format_name == "parquet":
            from unchart.parquet import write_parquet  # loads Arrow

            with database.transaction() as db:
                write_parquet(partial, stored_results(db, job_id, arguments.book))
        else:
            with (
                partial.open("w", encoding="utf-8", newline="") as out,
                database.transaction() as db,
            ):
                EXPORT_FORMATS[format_name](out, stored_results(db, job_id, arguments.book))
    say(f"Wrote {output}.")
    return Exit.DONE


def take_back(arguments: Namespace) -> Exit:
    if arguments.file.suffix.lower() != ".jsonl":
        from unchart.commands import review

        return review.take_back(arguments)
    if arguments.author:
        raise RequestError("Reviews keep their own authors. Leave out --author.")
    return import_reviews(open_database(), arguments.file)
