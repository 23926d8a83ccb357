"""The SQL that users rely on. A change here needs a migration, even an empty one, to apply it.

New columns go last, or PostgreSQL could not replace a view and keep its grants.
"""

from sqlalchemy import Connection

from unchart_db.records import QUEUES

TO_REVIEW = "a.status = 'needs_review' AND a.approved = false AND a.decorative = false"
ON_GPU = ", ".join(f"'{stage}'" for stage in QUEUES["gpu"])

VIEWS = {
    "job_progress": f"""
        SELECT j.id AS job_id, j.name,
            CASE WHEN (SELECT t.stage FROM tasks t
                    WHERE t.job_id = j.id ORDER BY t.stage LIMIT 1) IS NULL THEN 'done'
                WHEN j.cancelled_at IS NOT NULL THEN 'cancelled'
                WHEN (SELECT t.id FROM tasks t
                    WHERE t.job_id = j.id AND t.figure_id IS NULL) IS NOT NULL THEN 'listing'
                ELSE 'running' END AS state,
            (SELECT count(*) FROM appearances a WHERE a.job_id = j.id) AS total,
            (SELECT count(*) FROM appearances a
                WHERE a.job_id = j.id AND a.finished_at IS NOT NULL) AS done,
            (SELECT count(*) FROM appearances a
                WHERE a.job_id = j.id AND a.status = 'failed') AS failed,
            (SELECT count(*) FROM appearances a
                WHERE a.job_id = j.id AND {TO_REVIEW}) AS needs_review
        FROM jobs j
    """,
    "backlog": f"""
        SELECT t.job_id, t.stage,
            CASE WHEN t.stage IN ({ON_GPU}) THEN 'gpu' ELSE 'cpu' END AS queue
        FROM tasks t JOIN jobs j ON j.id = t.job_id
        WHERE j.cancelled_at IS NULL AND t.stage NOT IN ('walk', 'upload')
    """,
    "figures": """
        SELECT a.id AS figure_id, a.job_id, f.source, a.location, a.image_hash, a.caption,
            r.kind, a.status, a.approved, r.title, a.alt_text, a.long_description,
            CASE WHEN a.status = 'failed' THEN a.error END AS error, r.reasons, r.reader_version,
            a.decorative, d.title AS book, a.position, a.image_name, a.present_alt_text,
            a.page, r.confidence
        FROM appearances a
        JOIN files f ON f.id = a.file_id
        LEFT JOIN documents d ON d.file_id = a.file_id
        LEFT JOIN readings r ON r.id = a.reading_id
        WHERE a.status IS NOT NULL
    """,
    "books": f"""
        SELECT f.job_id, f.source, d.title, count(a.position) AS images,
            count(*) FILTER (WHERE r.kind <> 'other') AS charts,
            count(*) FILTER (WHERE {TO_REVIEW}) AS needs_review,
            count(a.position) FILTER (WHERE a.status IS NOT NULL AND a.alt_text IS NULL
                AND NOT a.has_alternative AND NOT a.decorative) AS undescribed,
            count(a.position) FILTER (WHERE a.status = 'failed') AS failed,
            d.format, d.language, max(a.error) FILTER (WHERE a.position IS NULL) AS error
        FROM documents d
        JOIN files f ON f.id = d.file_id
        LEFT JOIN appearances a ON a.file_id = d.file_id
        LEFT JOIN readings r ON r.id = a.reading_id
        GROUP BY d.file_id, f.job_id, f.source, d.title, d.format, d.language
    """,
    "correction_history": """
        SELECT c.id AS correction_id, a.id AS figure_id, a.job_id, c.image_hash, c.author,
            c.created_at, c.summary, c.undoes
        FROM corrections c LEFT JOIN appearances a ON a.figure_key = c.figure_key
    """,
    "chart_values": """
        SELECT a.id AS figure_id, a.job_id, f.source, a.location, c.panel, v.row_index,
            c.kind, c.orientation, c.stacked, c.histogram, c.title, c.x_title, c.y_title,
            a.status, a.approved,
            v.series, v.label, v."group", v.x, v.date, v.value, v.unit, v.basis, v.uncertainty,
            v.measured, v.min, v.q1, v.median, v.q3, v.max, v.size, v.low, v.high, v.box,
            v.period, v.full_value, v.base_unit, v.value_title,
            d.title AS book, a.page, a.caption, a.image_hash, r.confidence
        FROM appearances a
        JOIN files f ON f.id = a.file_id
        LEFT JOIN documents d ON d.file_id = a.file_id
        LEFT JOIN readings r ON r.id = a.reading_id
        JOIN charts c ON c.reading_id = a.reading_id
        JOIN chart_rows v ON v.reading_id = c.reading_id AND v.panel = c.panel
    """,
    "trusted_values": "SELECT * FROM chart_values WHERE status = 'read' OR approved",
    # Of an image's trusted figures: an approved one, then the newest reading, then the first.
    "distinct_values": """
        SELECT v.* FROM trusted_values v JOIN appearances a ON a.id = v.figure_id
        WHERE NOT EXISTS (
            SELECT 1 FROM appearances b
            WHERE b.image_hash = a.image_hash AND (b.status = 'read' OR b.approved)
                AND (b.approved, b.reading_id, a.id) > (a.approved, a.reading_id, b.id)
        )
    """,
}


def update_views(connection: Connection) -> None:
    """PostgreSQL's are replaced in place, which keeps their grants and users' views on them."""
    for name, query in VIEWS.items():
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql(f"CREATE OR REPLACE VIEW {name} AS {query}")
        else:
            connection.exec_driver_sql(f"DROP VIEW IF EXISTS {name}")
            connection.exec_driver_sql(f"CREATE VIEW {name} AS {query}")
