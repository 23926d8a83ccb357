"""Jobs, their files, figures and tasks, the readings of their images, and corrections."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
FALSE = sa.text("false")


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", Id, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("options", sa.Text(), nullable=False),
        sa.Column("listings", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("cancelled_at", sa.Double()),
        sa.Column("problem", sa.Text()),
        sa.Column("problem_at", sa.Double()),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "readings",
        sa.Column("id", Id, nullable=False),
        sa.Column("image_hash", sa.Text(), nullable=False),
        sa.Column("reader_version", sa.Integer(), nullable=False),
        sa.Column("options", sa.Text()),
        sa.Column("classification", sa.LargeBinary()),
        sa.Column("detection", sa.LargeBinary()),
        sa.Column("reading", sa.LargeBinary()),
        sa.Column("kind", sa.Text()),
        sa.Column("title", sa.Text()),
        sa.Column("reasons", sa.Text()),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("image_hash", "reader_version", "options"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "workers",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("queues", sa.Text(), nullable=False),
        sa.Column("concurrency", sa.Integer(), nullable=False),
        sa.Column("device", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "charts",
        sa.Column("reading_id", Id, nullable=False),
        sa.Column("panel", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("orientation", sa.Text()),
        sa.Column("stacked", sa.Boolean(), nullable=False),
        sa.Column("histogram", sa.Boolean(), nullable=False),
        sa.Column("title", sa.Text()),
        sa.Column("x_title", sa.Text()),
        sa.Column("y_title", sa.Text()),
        sa.ForeignKeyConstraint(["reading_id"], ["readings.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("reading_id", "panel"),
    )
    op.create_index(op.f("ix_charts_kind"), "charts", ["kind"])
    op.create_table(
        "files",
        sa.Column("id", Id, nullable=False),
        sa.Column("job_id", Id, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("version", sa.Text()),
        sa.Column("content", sa.Text()),
        sa.Column("listing", sa.Integer(), nullable=False),
        sa.Column("passed_over", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("job_id", "name"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_files_job_id_content"), "files", ["job_id", "content"])
    op.create_index(op.f("ix_files_job_id_passed_over"), "files", ["job_id", "passed_over"])
    op.create_index(op.f("ix_files_source"), "files", ["source"])
    op.create_table(
        "documents",
        sa.Column("file_id", Id, nullable=False),
        sa.Column("book_hash", sa.Text()),
        sa.Column("format", sa.Text()),
        sa.Column("title", sa.Text()),
        sa.Column("language", sa.Text()),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("skip", sa.Integer(), nullable=False),
        sa.Column("images", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["file_id"], ["files.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("file_id"),
    )
    op.create_table(
        "corrections",
        sa.Column("id", Id, nullable=False),
        sa.Column("figure_key", sa.Text(), nullable=False),
        sa.Column("image_hash", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("undoes", Id),
        sa.Column("origin", sa.Text()),
        sa.Column("origin_cells", sa.LargeBinary()),
        sa.Column("table_id", Id),
        sa.Column("earlier_table_id", Id),
        sa.Column("alt_text", sa.Text()),
        sa.Column("long_description", sa.Text()),
        sa.Column("decorative", sa.Boolean(), nullable=False),
        sa.Column("replaced_alt_text", sa.Text()),
        sa.Column("approved", sa.Boolean(), nullable=False),
        sa.Column("approved_id", Id),
        sa.Column("approved_alt_text", sa.Text()),
        sa.Column("approved_long_description", sa.Text()),
        sa.ForeignKeyConstraint(["undoes"], ["corrections.id"]),
        sa.ForeignKeyConstraint(["table_id"], ["readings.id"]),
        sa.ForeignKeyConstraint(["earlier_table_id"], ["readings.id"]),
        sa.ForeignKeyConstraint(["approved_id"], ["readings.id"]),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    for column in ("table_id", "earlier_table_id", "approved_id"):
        op.create_index(op.f(f"ix_corrections_{column}"), "corrections", [column])
    for column in ("figure_key", "image_hash"):
        op.create_index(op.f(f"ix_corrections_{column}_id"), "corrections", [column, "id"])
    op.create_table(
        "holds",
        sa.Column("job_id", Id, nullable=False),
        sa.Column("image_hash", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("job_id", "image_hash"),
    )
    op.create_index(op.f("ix_holds_image_hash"), "holds", ["image_hash"])
    op.create_table(
        "appearances",
        sa.Column("id", Id, nullable=False),
        sa.Column("job_id", Id, nullable=False),
        sa.Column("file_id", Id, nullable=False),
        sa.Column("position", sa.Integer()),
        sa.Column("location", sa.Text()),
        sa.Column("image_name", sa.Text()),
        sa.Column("caption", sa.Text()),
        sa.Column("present_alt_text", sa.Text()),
        sa.Column("has_alternative", sa.Boolean(), server_default=FALSE, nullable=False),
        sa.Column("figure_key", sa.Text()),
        sa.Column("image_hash", sa.Text()),
        sa.Column("machine_id", Id),
        sa.Column("reading_id", Id),
        sa.Column("status", sa.Text()),
        sa.Column("approved", sa.Boolean(), server_default=FALSE, nullable=False),
        sa.Column("decorative", sa.Boolean(), server_default=FALSE, nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("alt_text", sa.Text()),
        sa.Column("long_description", sa.Text()),
        sa.Column("finished_at", sa.Double()),
        sa.ForeignKeyConstraint(["file_id"], ["files.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["machine_id"], ["readings.id"]),
        sa.ForeignKeyConstraint(["reading_id"], ["readings.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("file_id", "position"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_appearances_figure_key"), "appearances", ["figure_key"])
    op.create_index(op.f("ix_appearances_machine_id"), "appearances", ["machine_id"])
    op.create_index(op.f("ix_appearances_image_hash"), "appearances", ["image_hash"])
    op.create_index(
        op.f("ix_appearances_job_id_finished_at"), "appearances", ["job_id", "finished_at"]
    )
    op.create_index(
        op.f("ix_appearances_job_id_status_approved_decorative"),
        "appearances",
        ["job_id", "status", "approved", "decorative"],
    )
    op.create_index(op.f("ix_appearances_reading_id"), "appearances", ["reading_id"])
    op.create_table(
        "chart_rows",
        sa.Column("reading_id", Id, nullable=False),
        sa.Column("panel", sa.Integer(), nullable=False),
        sa.Column("row_index", sa.Integer(), nullable=False),
        sa.Column("series", sa.Text()),
        sa.Column("label", sa.Text()),
        sa.Column("group", sa.Text()),
        sa.Column("x", sa.Double()),
        sa.Column("date", sa.Text()),
        sa.Column("value", sa.Double(), nullable=False),
        sa.Column("unit", sa.Text()),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("uncertainty", sa.Double(), nullable=False),
        sa.Column("measured", sa.Double()),
        sa.Column("min", sa.Double()),
        sa.Column("q1", sa.Double()),
        sa.Column("median", sa.Double()),
        sa.Column("q3", sa.Double()),
        sa.Column("max", sa.Double()),
        sa.Column("size", sa.Double()),
        sa.Column("low", sa.Double()),
        sa.Column("high", sa.Double()),
        sa.Column("box", sa.Text()),
        sa.ForeignKeyConstraint(
            ["reading_id", "panel"], ["charts.reading_id", "charts.panel"], ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("reading_id", "panel", "row_index"),
    )
    op.create_index(op.f("ix_chart_rows_label"), "chart_rows", ["label"])
    op.create_table(
        "tasks",
        sa.Column("id", Id, nullable=False),
        sa.Column("job_id", Id, nullable=False),
        sa.Column("figure_id", Id),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("lease", sa.Text()),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("suspect", sa.Boolean(), server_default=FALSE, nullable=False),
        sa.Column("attempts", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("page", sa.Text()),
        sa.ForeignKeyConstraint(["figure_id"], ["appearances.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("figure_id"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_tasks_job_id_stage"), "tasks", ["job_id", "stage"])
    op.create_index(
        op.f("ix_tasks_job_id_stage_due_at_id"), "tasks", ["job_id", "stage", "due_at", "id"]
    )
    op.create_index(
        op.f("ix_tasks_lease"),
        "tasks",
        ["lease"],
        postgresql_where=sa.text("lease IS NOT NULL"),
        sqlite_where=sa.text("lease IS NOT NULL"),
    )
    op.create_index(
        "one_listing_for_a_job",
        "tasks",
        ["job_id"],
        unique=True,
        postgresql_where=sa.text("figure_id IS NULL"),
        sqlite_where=sa.text("figure_id IS NULL"),
    )
