"""Times, full values and confidence in the views, the search index, and reviews that follow files.

Each step stands alone and drops no column, so PostgreSQL's views stay in place. No image is read.
"""

import uuid
from collections.abc import Iterator, Sequence

import msgspec
import sqlalchemy as sa
from alembic import op

from unchart_db import search
from unchart_db.records import address
from unchart_db.tables import Lexemes
from unchart_pipeline.progress import decode_reading
from unchart_pipeline.tables import understood

revision = "0002"
down_revision = "0001"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
BATCH = 500


def upgrade() -> None:
    add_confidence()
    add_languages()
    choose_a_storage_subfolder()
    rename_holds()
    index_reader_versions()
    add_page_numbers()
    complete_the_tables()
    remember_reviewed_files()
    remember_reviewed_pages()
    build_the_search_index()  # last, as it reads what the other steps leave


def add_confidence() -> None:
    op.add_column("readings", sa.Column("confidence", sa.Double()))


def add_languages() -> None:
    op.add_column("jobs", sa.Column("write_in", sa.Text()))
    english = sa.Column("written_in", sa.Text(), nullable=False, server_default="en")
    op.add_column("appearances", english)


def choose_a_storage_subfolder() -> None:
    op.create_table(
        "storage",
        sa.Column("subfolder", sa.Text(), nullable=False),
        sa.Column("last_old_job", Id, nullable=False),
        sa.PrimaryKeyConstraint("subfolder", name=op.f("pk_storage")),
    )
    op.execute(f"INSERT INTO storage SELECT '{uuid.uuid4().hex}', coalesce(max(id), 0) FROM jobs")


def rename_holds() -> None:
    op.drop_index(op.f("ix_holds_image_hash"), "holds")
    op.rename_table("holds", "job_images")
    op.create_index(op.f("ix_job_images_image_hash"), "job_images", ["image_hash"])
    if op.get_bind().dialect.name == "postgresql":  # SQLite cannot rename a constraint
        for name in ("pk_{}", "fk_{}_job_id"):
            old, new = name.format("holds"), name.format("job_images")
            op.execute(f"ALTER TABLE job_images RENAME CONSTRAINT {old} TO {new}")


def index_reader_versions() -> None:
    columns = ["reader_version", "options"]
    op.create_index(op.f("ix_readings_reader_version_options"), "readings", columns)


def add_page_numbers() -> None:
    op.add_column("appearances", sa.Column("page", sa.Integer()))
    op.execute(
        "UPDATE appearances SET page = CAST(substr(location, 6) AS integer) "
        "WHERE file_id IN (SELECT file_id FROM documents WHERE format = 'pdf') "
        "AND location LIKE 'page %'"
    )


def complete_the_tables() -> None:
    op.add_column("chart_rows", sa.Column("period", sa.Text()))
    op.add_column("chart_rows", sa.Column("full_value", sa.Double()))
    op.add_column("chart_rows", sa.Column("base_unit", sa.Text()))
    op.add_column("chart_rows", sa.Column("value_title", sa.Text()))
    names = ("date", "unit", "period", "full_value", "base_unit", "value_title")
    readings = sa.table("readings", sa.column("id"), sa.column("reading", sa.LargeBinary()))
    set_reading = readings.update().where(readings.c.id == sa.bindparam("key"))
    set_row = sa.text(
        f"UPDATE chart_rows SET {', '.join(f'{name} = :{name}' for name in names)} "
        "WHERE reading_id = :key AND panel = :panel AND row_index = :row_index"
    )
    connection = op.get_bind()
    for ids in _batches("readings", "reading IS NOT NULL"):
        stored = connection.execute(sa.select(readings).where(readings.c.id.in_(ids)))
        made = {key: understood(decode_reading(record)) for key, record in stored}
        rows = [
            {"key": key, "panel": panel, "row_index": index}
            | {name: _storable(getattr(row, name)) for name in names}
            for key, reading in made.items()
            for panel, chart in enumerate(reading.charts)
            for index, row in enumerate(chart.rows)
        ]
        if rows:
            records = [{"key": key, "reading": msgspec.json.encode(r)} for key, r in made.items()]
            connection.execute(set_reading, records)
            connection.execute(set_row, rows)


def remember_reviewed_files() -> None:
    op.add_column("files", sa.Column("holder", sa.Text()))
    reviewed = op.create_table(
        "reviewed_files",
        sa.Column("id", Id, nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.Column("holder", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("address", "content"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_reviewed_files_content"), "reviewed_files", ["content"])
    found = op.get_bind().exec_driver_sql(
        """SELECT j.name, f.name, f.source, coalesce(d.book_hash, a.image_hash)
        FROM corrections c JOIN appearances a ON a.figure_key = c.figure_key
        JOIN files f ON f.id = a.file_id JOIN jobs j ON j.id = f.job_id
        LEFT JOIN documents d ON d.file_id = f.id
        WHERE d.file_id IS NULL OR d.book_hash IS NOT NULL
        GROUP BY 1, 2, 3, 4 ORDER BY max(c.id)"""
    )
    files = dict.fromkeys((address(*names), content) for *names, content in found if content)
    op.bulk_insert(reviewed, [{"address": a, "content": c, "holder": a} for a, c in files])


def remember_reviewed_pages() -> None:
    op.add_column("documents", sa.Column("unmatched_reviews", sa.Text()))
    reviewed = op.create_table(
        "reviewed_pages",
        sa.Column("figure_key", sa.Text(), nullable=False),
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("page", sa.Integer(), nullable=False),
        sa.Column("image_hash", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("figure_key"),
    )
    op.create_index(op.f("ix_reviewed_pages_holder"), "reviewed_pages", ["holder"])
    found = op.get_bind().exec_driver_sql(
        """SELECT a.figure_key, a.page, a.image_hash, j.name, f.name, f.source
        FROM appearances a JOIN files f ON f.id = a.file_id JOIN jobs j ON j.id = f.job_id
        WHERE a.page IS NOT NULL AND a.image_hash IS NOT NULL
        AND a.figure_key IN (SELECT figure_key FROM corrections)"""
    )
    rows = {
        key: {"figure_key": key, "holder": address(*names), "page": page, "image_hash": image}
        for key, page, image, *names in found
    }
    op.bulk_insert(reviewed, list(rows.values()))


def build_the_search_index() -> None:
    op.create_table(
        "figure_words",
        sa.Column("figure_id", Id, autoincrement=False, nullable=False),
        sa.Column("words", Lexemes, nullable=False),
        sa.ForeignKeyConstraint(["figure_id"], ["appearances.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("figure_id"),
    )
    connection = op.get_bind()
    for ids in _batches("appearances", "status IS NOT NULL"):
        search.index(connection, ids)
    if connection.dialect.name == "postgresql":
        op.execute("CREATE INDEX figure_index ON figure_words USING gin (words)")
        return
    op.execute(
        "CREATE VIRTUAL TABLE figure_index USING fts5(words, content=figure_words, "
        "content_rowid=figure_id, tokenize=ascii, detail=none, columnsize=0)"
    )
    op.execute("INSERT INTO figure_index (figure_index) VALUES ('rebuild')")
    op.execute(
        "CREATE TRIGGER index_words AFTER INSERT ON figure_words BEGIN "
        "INSERT INTO figure_index (rowid, words) VALUES (new.figure_id, new.words); END"
    )
    op.execute(
        "CREATE TRIGGER forget_words AFTER DELETE ON figure_words BEGIN "
        "INSERT INTO figure_index (figure_index, rowid, words) "
        "VALUES ('delete', old.figure_id, old.words); END"
    )


def _batches(table: str, condition: str) -> Iterator[Sequence[int]]:
    """The ids of a table's rows, a few at a time."""
    query = sa.text(f"SELECT id FROM {table} WHERE id > :last AND {condition} ORDER BY id LIMIT :n")
    last = 0
    while ids := op.get_bind().scalars(query, {"last": last, "n": BATCH}).all():
        yield ids
        last = ids[-1]


def _storable(value: object) -> object:
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
