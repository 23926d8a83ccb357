"""`unchart search`: the figures on a topic, best first."""

import sys
from argparse import Namespace

from unchart.commands.connect import find_job, open_database
from unchart.formats import ROW_FORMATS
from unchart.terminal import Exit, say
from unchart_db import browse
from unchart_db.browse import Filter
from unchart_db.errors import RequestError
from unchart_db.search import words_of

BRIEF = ("figure_id", "source", "location", "kind", "status", "title", "caption")
FULL = (*BRIEF, "job_id", "book", "page", "image_hash", "approved", "confidence", "alt_text")


def run(arguments: Namespace) -> Exit:
    words = " ".join(arguments.words)
    if not words_of(words):
        raise RequestError("Give a word or a number to search for.")
    database = open_database()
    job_id = find_job(database, arguments.job).id if arguments.job else None
    columns = BRIEF if arguments.format == "table" else FULL
    with database.transaction() as connection:
        chosen = Filter(job=job_id, search=words)
        ids = browse.found(connection, chosen, arguments.limit + 1)
        rows = browse.from_view(connection, ids[: arguments.limit], columns)
        ROW_FORMATS[arguments.format](sys.stdout, columns, rows)
    if not ids:
        say("No figure has all of these words.")
    elif len(ids) > arguments.limit:
        say(f"These are the best {arguments.limit:,}. Raise --limit for more.")
    return Exit.DONE
