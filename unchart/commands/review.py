"""`unchart import`, and the workbook's side of `unchart export`."""

import getpass
from argparse import Namespace
from pathlib import Path

from unchart.commands.connect import open_database
from unchart.terminal import Exit, say, tell
from unchart.workbook import layout
from unchart.workbook.importing import import_workbook
from unchart.workbook.write import write_workbook
from unchart_db import figures
from unchart_db.errors import RequestError
from unchart_pipeline.content import printable
from unchart_workers.services import Services


def export(services: Services, path: Path, job_id: int | None, book: str | None) -> None:
    with services.database.transaction() as connection:
        if figures.count(connection, job_id, book) > layout.MAX_FIGURES:
            raise RequestError(
                f"A workbook holds at most {layout.MAX_FIGURES:,} figures. Choose a job, or --book."
            )
        chosen = figures.listed(connection, job_id, book)
        write_workbook(path, connection, chosen, services.storage.get)


def take_back(arguments: Namespace) -> Exit:
    """All is taken before anything is printed, so that a reader such as `head` cuts nothing off."""
    path: Path = arguments.file
    author = printable(arguments.author or getpass.getuser())
    report = import_workbook(open_database(), path, author, printable(path.resolve()))
    for line in report.lines:
        tell(line)
    say(report.summary)
    return Exit.DONE if report.clean else Exit.SOME_FAILED
