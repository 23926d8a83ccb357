"""The schema. Times are seconds since 1970 by the database's clock."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    text,
)
from sqlalchemy.dialects.postgresql import TSVECTOR


class Words(TypeDecorator[str]):
    """Text from outside, which may hold the one character that PostgreSQL refuses."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd")


Id = BigInteger().with_variant(Integer, "sqlite")
Lexemes = Text().with_variant(TSVECTOR, "postgresql")

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Words, nullable=False, unique=True),  # an absolute path or an s3:// URL
    Column("options", Text, nullable=False),
    Column("listings", Integer, nullable=False),  # how many times the source has been listed
    Column("created_at", Double, nullable=False),
    Column("started_at", Double, nullable=False),  # the latest ingest, retry or reread
    Column("cancelled_at", Double),
    Column("problem", Words),  # why work was last put off
    Column("problem_at", Double),
    Column("write_in", Text),  # the tag of the words' language; null for each book's own
    sqlite_autoincrement=True,
)

files = Table(
    "files",
    metadata,
    Column("id", Id, primary_key=True),
    Column("job_id", Id, ForeignKey("jobs.id", ondelete="CASCADE"), nullable=False),
    Column("name", Words, nullable=False),  # within the job's source
    Column("source", Words, nullable=False, index=True),  # as shown to people
    Column("version", Text),  # changes when the file does; null to look again at the next listing
    Column("content", Text),  # equal for equal bytes: the hash or the ETag
    Column("listing", Integer, nullable=False),  # the last one that saw this file
    Column("passed_over", Boolean, nullable=False),
    Column("holder", Words),  # the address that it was reviewed under, where that is another
    UniqueConstraint("job_id", "name"),
    Index(None, "job_id", "content"),
    Index(None, "job_id", "passed_over"),
    sqlite_autoincrement=True,
)

documents = Table(  # the files that are books
    "documents",
    metadata,
    Column("file_id", Id, ForeignKey("files.id", ondelete="CASCADE"), primary_key=True),
    Column("book_hash", Text),  # of the stored copy, while there is one
    Column("format", Text),
    Column("title", Words),
    Column("language", Words),
    Column("part", Integer, nullable=False),  # these three are where unpacking goes on
    Column("skip", Integer, nullable=False),
    Column("images", Integer, nullable=False),
    Column("unmatched_reviews", Text),  # a sentence, as of its unpacking
)

job_images = Table(  # a stored image or book stays while any job holds it
    "job_images",
    metadata,
    Column("job_id", Id, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("image_hash", Text, primary_key=True, index=True),
)

storage = Table(  # one row
    "storage",
    metadata,
    Column("subfolder", Text, primary_key=True),  # this database's own, in the storage place
    Column("last_old_job", Id, nullable=False),  # up to it, copies may lie outside that subfolder
)

readings = Table(  # what each stage made of an image, shared by all of its appearances
    "readings",
    metadata,
    Column("id", Id, primary_key=True),
    Column("image_hash", Text, nullable=False),
    Column("reader_version", Integer, nullable=False),
    Column("options", Text),  # null for a copy that a person corrected or approved
    Column("classification", LargeBinary),
    Column("detection", LargeBinary),
    Column("reading", LargeBinary),  # JSON; the columns and tables below repeat it for SQL
    Column("kind", Text),
    Column("title", Words),
    Column("reasons", Words),
    Column("confidence", Double),
    UniqueConstraint("image_hash", "reader_version", "options"),
    Index(None, "reader_version", "options"),
    sqlite_autoincrement=True,
)

charts = Table(
    "charts",
    metadata,
    Column("reading_id", Id, ForeignKey("readings.id", ondelete="CASCADE"), primary_key=True),
    Column("panel", Integer, primary_key=True),
    Column("kind", Text, nullable=False, index=True),
    Column("orientation", Text),
    Column("stacked", Boolean, nullable=False),
    Column("histogram", Boolean, nullable=False),
    Column("title", Words),
    Column("x_title", Words),
    Column("y_title", Words),
)

chart_rows = Table(
    "chart_rows",
    metadata,
    Column("reading_id", Id, primary_key=True),
    Column("panel", Integer, primary_key=True),
    Column("row_index", Integer, primary_key=True),
    Column("series", Words),
    Column("label", Words, index=True),
    Column("group", Words),
    Column("x", Double),
    Column("date", Text),
    Column("value", Double, nullable=False),
    Column("unit", Words),
    Column("basis", Text, nullable=False),
    Column("uncertainty", Double, nullable=False),
    Column("measured", Double),
    Column("min", Double),
    Column("q1", Double),
    Column("median", Double),
    Column("q3", Double),
    Column("max", Double),
    Column("size", Double),
    Column("low", Double),
    Column("high", Double),
    Column("box", Text),  # a JSON array
    Column("period", Text),
    Column("full_value", Double),
    Column("base_unit", Words),
    Column("value_title", Words),
    ForeignKeyConstraint(
        ["reading_id", "panel"], ["charts.reading_id", "charts.panel"], ondelete="CASCADE"
    ),
)

appearances = Table(  # a figure: one appearance of an image in a file
    "appearances",
    metadata,
    Column("id", Id, primary_key=True),
    Column("job_id", Id, ForeignKey("jobs.id", ondelete="CASCADE"), nullable=False),
    Column("file_id", Id, ForeignKey("files.id", ondelete="CASCADE"), nullable=False),
    Column("position", Integer),  # in a book, from 1; null for a whole file
    Column("location", Words),
    Column("image_name", Words),
    Column("caption", Words),
    Column("present_alt_text", Words),
    Column("has_alternative", Boolean, nullable=False, server_default=text("false")),
    Column("figure_key", Text, index=True),  # what corrections know it by
    Column("image_hash", Text, index=True),  # null until the image is stored
    Column("machine_id", Id, ForeignKey("readings.id"), index=True),  # the reader's own reading
    # From here on, what the views show, with corrections applied.
    Column("reading_id", Id, ForeignKey("readings.id"), index=True),
    Column("status", Text),  # null until there is a result
    Column("approved", Boolean, nullable=False, server_default=text("false")),
    Column("decorative", Boolean, nullable=False, server_default=text("false")),
    Column("error", Words),
    Column("alt_text", Words),
    Column("long_description", Words),
    Column("written_in", Text, nullable=False, server_default="en"),
    Column("finished_at", Double),  # null exactly while the figure has a task
    Column("page", Integer),  # of a PDF, from 1
    UniqueConstraint("file_id", "position"),
    Index(None, "job_id", "status", "approved", "decorative"),
    Index(None, "job_id", "finished_at"),
    sqlite_autoincrement=True,
)

figure_words = Table(  # see `search`. The migration adds each database's own `figure_index` on it
    "figure_words",
    metadata,
    Column(
        "figure_id",
        Id,
        ForeignKey("appearances.id", ondelete="CASCADE"),
        primary_key=True,
        autoincrement=False,
    ),
    Column("words", Lexemes, nullable=False),
)

reviewed_files = Table(  # see `holders`; tied to no job
    "reviewed_files",
    metadata,
    Column("id", Id, primary_key=True),
    Column("address", Words, nullable=False),
    Column("content", Text, nullable=False, index=True),  # the hash of the image or the book
    Column("holder", Words, nullable=False),
    UniqueConstraint("address", "content"),
    sqlite_autoincrement=True,
)

reviewed_pages = Table(  # see `recut`; tied to no job
    "reviewed_pages",
    metadata,
    Column("figure_key", Text, primary_key=True),
    Column("holder", Words, nullable=False, index=True),
    Column("page", Integer, nullable=False),
    Column("image_hash", Text, nullable=False),
)

corrections = Table(  # only ever added to, and tied to no job
    "corrections",
    metadata,
    Column("id", Id, primary_key=True),
    Column("figure_key", Text, nullable=False),
    Column("image_hash", Text, nullable=False),
    Column("author", Words, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("summary", Text, nullable=False),
    Column("undoes", Id, ForeignKey("corrections.id")),
    Column("origin", Words),
    Column("origin_cells", LargeBinary),
    # The image's corrected reading, after and before.
    Column("table_id", Id, ForeignKey("readings.id"), index=True),
    Column("earlier_table_id", Id, ForeignKey("readings.id"), index=True),
    # The figure's state, as in `unchart_db.decisions.Decisions`.
    Column("alt_text", Words),
    Column("long_description", Words),
    Column("decorative", Boolean, nullable=False),
    Column("replaced_alt_text", Words),
    Column("approved", Boolean, nullable=False),
    Column("approved_id", Id, ForeignKey("readings.id"), index=True),
    Column("approved_alt_text", Words),
    Column("approved_long_description", Words),
    Index(None, "figure_key", "id"),
    Index(None, "image_hash", "id"),
    sqlite_autoincrement=True,
)

tasks = Table(  # work still to do: a row for each unfinished figure or listing
    "tasks",
    metadata,
    Column("id", Id, primary_key=True),
    Column("job_id", Id, ForeignKey("jobs.id", ondelete="CASCADE"), nullable=False),
    Column("figure_id", Id, ForeignKey("appearances.id", ondelete="CASCADE"), unique=True),
    Column("stage", Text, nullable=False),
    Column("lease", Text),  # the token of whoever works on it
    Column("due_at", Double, nullable=False),  # when the lease ends or, with none, work may begin
    Column("suspect", Boolean, nullable=False, server_default=text("false")),  # then runs alone
    Column("attempts", Integer, nullable=False, server_default=text("0")),  # alone, in this stage
    Column("page", Text),  # where a listing goes on
    Index(None, "job_id", "stage", "due_at", "id"),
    Index(None, "job_id", "stage"),  # PostgreSQL packs equal keys, so counting here is quick
    Index(
        None,
        "lease",
        postgresql_where=text("lease IS NOT NULL"),
        sqlite_where=text("lease IS NOT NULL"),
    ),
    Index(
        "one_listing_for_a_job",
        "job_id",
        unique=True,
        postgresql_where=text("figure_id IS NULL"),
        sqlite_where=text("figure_id IS NULL"),
    ),
    sqlite_autoincrement=True,
)

workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("queues", Text, nullable=False),
    Column("concurrency", Integer, nullable=False),
    Column("device", Text, nullable=False),
    Column("seen_at", Double, nullable=False),
)
