"""`unchart db upgrade`: create or migrate the database."""

from argparse import Namespace

import unchart_migrations as migrations
from unchart.terminal import Exit, say
from unchart_db.engine import Database
from unchart_workers.settings import Settings


def upgrade(_: Namespace) -> Exit:
    database = Database(Settings.from_environment().database_url)
    database.read(migrations.revision)  # fails with a clear message if there is no such database
    migrations.upgrade(database)
    say(f"The database at {database} has schema {migrations.HEAD}.")
    return Exit.DONE
