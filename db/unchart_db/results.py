"""Stored figures, in the form that `unchart read` gives them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection

from unchart_db import figures
from unchart_db.figures import Figure
from unchart_pipeline.result import Description, Result, failed_result, result_of


@dataclass(frozen=True, kw_only=True)
class StoredResult(Result):
    """With what ties it to the views."""

    figure_id: int
    book: str | None
    page: int | None
    image_hash: str | None


def stored_results(
    connection: Connection, job_id: int | None, book: str | None = None
) -> Iterator[StoredResult]:
    """Every finished figure of one job, one book or all, a few in memory at a time."""
    return map(result_of_figure, figures.listed(connection, job_id, book))


def result_of_figure(figure: Figure) -> StoredResult:
    words = Description(
        alt_text=figure.alt_text,
        long_description=figure.long_description,
        written_in=figure.written_in,
    )
    if figure.reading:
        result = result_of(figure.source, figure.reading, words)
    else:
        persons: dict[str, Any] = vars(words) | {"written_in": None}  # none of them is generated
        result = replace(failed_result(figure.source, figure.error or ""), **persons)
    result = replace(
        result,
        reasons=() if figure.review.decisions.approved else result.reasons,
        location=figure.location,
        image_name=figure.image_name,
        caption=figure.caption,
        present_alt_text=figure.present_alt_text,
        approved=figure.review.decisions.approved,
        decorative=figure.review.decisions.decorative,
    )
    return StoredResult(
        **vars(result),
        figure_id=figure.id,
        book=figure.book,
        page=figure.page,
        image_hash=figure.image_hash,
    )
