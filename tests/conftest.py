import os
import signal

import pytest
from hypothesis import settings

from unchart_workers.reader import use_one_thread

use_one_thread()
# A shell's background jobs ignore Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Whatever the developer's shell points at, no test may reach it.
for variable in list(os.environ):
    if variable.startswith(("UNCHART_", "AWS_")):
        del os.environ[variable]
os.environ.update(
    AWS_ACCESS_KEY_ID="test",
    AWS_SECRET_ACCESS_KEY="test",
    AWS_EC2_METADATA_DISABLED="true",
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
)


@pytest.fixture(scope="session")
def servers():
    """PostgreSQL, Redis and SeaweedFS, started as `make cluster` starts them."""
    from deploy.servers import running_servers

    with running_servers() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_database(request, tmp_path):
    from unchart_db.engine import Database

    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path}/unchart.db"
    else:
        url = request.getfixturevalue("servers").database_url("postgres")
    database = Database(url)
    if not database.embedded:  # far quicker than making and deleting a database for each test
        afresh = "DROP SCHEMA public CASCADE; CREATE SCHEMA public"
        database.write(lambda connection: connection.exec_driver_sql(afresh))
    yield database
    database.close()


@pytest.fixture
def database(empty_database):
    import unchart_migrations as migrations

    migrations.upgrade(empty_database)
    return empty_database


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    from tests.support.corpus import Corpus

    return Corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture
def site(tmp_path):
    """The embedded default, in a home of its own."""
    from tests.support.site import Site

    with Site(tmp_path) as embedded:
        yield embedded


@pytest.fixture
def cluster(tmp_path, servers):
    """A new database and storage prefix on the real servers, with no workers yet."""
    from tests.support.site import Cluster

    with Cluster(tmp_path, servers) as clustered:
        yield clustered
