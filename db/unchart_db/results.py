"""Stored figures, in the form that `unchart read` gives them."""

from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import Connection

from unchart_db import figures
from unchart_db.figures import Figure
from unchart_pipeline.result import Description, Result, failed_result, result_of


def stored_results(
    connection: Connection, job_id: int | None, book: str | None = None
) -> Iterator[Result]:
    """Every finished figure of one job, one book or all, a few in memory at a time."""
    return map(result_of_figure, figures.listed(connection, job_id, book))


def result_of_figure(figure: Figure) -> Result:
    words = Description(alt_text=figure.alt_text, long_description=figure.long_description)
    if figure.reading:
        result = result_of(figure.source, figure.reading, words)
    else:
        result = replace(failed_result(figure.source, figure.error or ""), **vars(words))
    return replace(
        result,
        location=figure.location,
        image_name=figure.image_name,
        caption=figure.caption,
        present_alt_text=figure.present_alt_text,
        approved=figure.review.decisions.approved,
        decorative=figure.review.decisions.decorative,
    )
