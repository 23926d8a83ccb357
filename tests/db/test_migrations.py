import subprocess
import sys
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

import unchart_migrations as migrations
from tests.support.states import sql
from unchart_db.tables import metadata
from unchart_pipeline.errors import SetupError

FOLDER = str(Path(migrations.__file__).parent)


def test_migrations_and_models_agree(database):
    def differences(connection):
        options = {"version_table": migrations.VERSION_TABLE, "compare_server_default": True}
        options["include_name"] = lambda name, *_: not (name or "").startswith("figure_index")
        return compare_metadata(MigrationContext.configure(connection, opts=options), metadata)

    assert database.read(differences) == []


def test_the_named_head_is_the_newest_revision():
    assert ScriptDirectory(FOLDER).get_heads() == [migrations.HEAD]


def test_foreign_keys_hold_after_an_upgrade(database):
    with pytest.raises(Exception, match=r"(?i)foreign key"):
        sql(database, "insert into job_images values (7, 'h') returning job_id")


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
