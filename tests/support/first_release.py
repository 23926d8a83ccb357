"""A database as version 0.1.0 wrote it: one job over `LIBRARY`, with corrections and approvals."""

import base64
import json
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Boolean, LargeBinary, MetaData

import unchart_migrations as migrations

FOLDER = Path(__file__).parent.parent / "first_release"
LIBRARY = FOLDER / "library"
WORKBOOK = FOLDER / "review.xlsx"
STORED = json.loads((FOLDER / "database.json").read_text())
EXPORTED = [json.loads(line) for line in (FOLDER / "export.jsonl").read_text("utf-8").splitlines()]


def load(empty_database):
    """Leaves it at schema 0001."""
    empty_database.write(_load)


def _load(connection):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(migrations.__file__).parent))
    command.upgrade(config, "0001")
    schema = MetaData()
    schema.reflect(connection)
    for table in schema.sorted_tables:
        for row in STORED["tables"].get(table.name, []):
            connection.execute(table.insert(), {c.name: _typed(c, row[c.name]) for c in table.c})
        if connection.dialect.name == "postgresql" and "id" in table.c:
            sequence = f"pg_get_serial_sequence('{table.name}', 'id')"
            connection.exec_driver_sql(f"SELECT setval({sequence}, max(id)) FROM {table.name}")
    for view in STORED["views"].values():
        connection.exec_driver_sql(view)


def _typed(column, value):
    if value is not None and isinstance(column.type, LargeBinary):
        return base64.b64decode(value)
    return bool(value) if isinstance(column.type, Boolean) else value
