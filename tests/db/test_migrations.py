import subprocess
import sys
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

import unchart_migrations as migrations
from tests.support.states import sql
from unchart_db.results import stored_results
from unchart_db.tables import metadata
from unchart_pipeline.errors import SetupError

FOLDER = str(Path(migrations.__file__).parent)

# Rows as the first schema stored them. They are never edited: every later version must open them.
FIRST_READING = (
    '{"kind":"pie","status":"read","reasons":[],"title":null,"labels":[],"charts":[{"kind":"pie",'
    '"rows":[{"label":"Bus","value":50.0,"basis":"printed","box":[1.0,2.0,3.0,4.0]}]}]}'
)
FIRST_ROWS = [
    "jobs (id, name, options, listings, created_at, started_at) values (1, '/f', '{}', 1, 0, 0)",
    "files (id, job_id, name, source, listing, passed_over) values (1, 1, 'a', '/f/a', 1, false)",
    "readings (id, image_hash, reader_version, options, kind) values (1, 'h', 1, '{}', 'pie')",
    "charts (reading_id, panel, kind, stacked, histogram) values (1, 0, 'pie', false, false)",
    "chart_rows (reading_id, panel, row_index, label, value, basis, uncertainty) "
    "values (1, 0, 0, 'Bus', 50, 'printed', 0)",
    "appearances (id, job_id, file_id, image_hash, reading_id, status, finished_at) "
    "values (1, 1, 1, 'h', 1, 'read', 0)",
]


def test_migrations_and_models_agree(database):
    def differences(connection):
        options = {"version_table": migrations.VERSION_TABLE, "compare_server_default": True}
        options["include_name"] = lambda name, *_: not (name or "").startswith("figure_index")
        return compare_metadata(MigrationContext.configure(connection, opts=options), metadata)

    assert database.read(differences) == []


def test_the_named_head_is_the_newest_revision():
    assert ScriptDirectory(FOLDER).get_heads() == [migrations.HEAD]


def test_data_of_the_first_schema_survives_an_upgrade(empty_database):
    def first_schema(connection):
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", FOLDER)
        command.upgrade(config, "0001")
        for row in FIRST_ROWS:
            connection.exec_driver_sql(f"insert into {row}")
        connection.execute(
            metadata.tables["readings"].update(), {"reading": FIRST_READING.encode()}
        )

    empty_database.write(first_schema)
    migrations.upgrade(empty_database)
    [result] = empty_database.read(lambda connection: list(stored_results(connection, None)))
    assert (result.source, result.charts[0].rows[0].value) == ("/f/a", 50)
    assert sql(empty_database, "select label, value from chart_rows") == [("Bus", 50)]


def test_foreign_keys_hold_after_an_upgrade(database):
    with pytest.raises(Exception, match=r"(?i)foreign key"):
        sql(database, "insert into holds values (7, 'h') returning job_id")


def test_a_newer_schema_is_refused(database):
    sql(database, "update unchart_version set version_num = '9999' returning version_num")
    for step in (migrations.require_current, migrations.upgrade):
        with pytest.raises(SetupError, match="newer unchart"):
            step(database)


def test_several_processes_may_upgrade_at_once(empty_database):
    url = empty_database.url.render_as_string(hide_password=False)
    code = f"import unchart_db.engine as e, unchart_migrations as m; m.upgrade(e.Database({url!r}))"
    processes = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert empty_database.read(migrations.revision) == migrations.HEAD
