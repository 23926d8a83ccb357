"""`unchart sql`: a read-only query."""

import sys
from argparse import Namespace

from unchart.commands.connect import open_database
from unchart.formats import ROW_FORMATS
from unchart.terminal import Exit
from unchart_db.query import run_query


def sql(arguments: Namespace) -> Exit:
    with run_query(open_database(), arguments.query) as answer:
        ROW_FORMATS[arguments.format](sys.stdout, answer.columns, answer.rows)
    return Exit.DONE
