"""Run by Alembic, inside the transaction that `migrations.upgrade` opened."""

from alembic import context

from unchart_db.tables import metadata
from unchart_migrations import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table=VERSION_TABLE,
    render_as_batch=True,
)
context.run_migrations()
