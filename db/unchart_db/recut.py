"""Reviews of a PDF whose figures are now cut differently, by a newer release or in a new edition.

A review follows the same pixels on the same page and nothing else, since an approval says nothing
of another crop. The rest are named, so that a person can do them again.
"""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import Connection, exists, func, select

from unchart_db.engine import insert
from unchart_db.records import address, figure_key
from unchart_db.tables import appearances, corrections, files, jobs, reviewed_pages
from unchart_pipeline.books.book import page_number
from unchart_pipeline.books.bookmark import Unpacked
from unchart_pipeline.runs import without_runs

PAGED = ("pdf", "tiff")

known = reviewed_pages.c


def remember(connection: Connection, figure_id: int) -> None:
    """Note where a reviewed figure stands, whatever becomes of its job."""
    figure = appearances.c
    row = connection.execute(
        select(figure.figure_key, figure.page, figure.image_hash, files.c.holder)
        .add_columns(jobs.c.name.label("job"), files.c.name, files.c.source)
        .select_from(appearances.join(files).join(jobs, jobs.c.id == files.c.job_id))
        .where(figure.id == figure_id, figure.page.is_not(None), figure.image_hash.is_not(None))
    ).first()
    if row:
        holder = row.holder or address(row.job, row.name, row.source)
        own = {"figure_key": row.figure_key, "page": row.page, "image_hash": row.image_hash}
        statement = insert(connection, reviewed_pages).on_conflict_do_nothing()
        connection.execute(statement, own | {"holder": holder})


def as_reviewed(connection: Connection, batch: Unpacked) -> Unpacked:
    """A crop that was reviewed before it carried its page's text stays the image that it was."""

    def is_corrected(data: bytes) -> bool:
        same = corrections.c.image_hash == hashlib.sha256(data).hexdigest()
        return bool(connection.scalar(select(exists().where(same))))

    def chosen(data: bytes) -> bytes:
        bare = without_runs(data)
        return bare if bare is not data and is_corrected(bare) and not is_corrected(data) else data

    if batch.facts.format != "pdf":
        return batch
    return replace(batch, images=[replace(i, data=chosen(i.data)) for i in batch.images])


def keys_of(
    connection: Connection, holder: str, batch: Unpacked, hashes: Sequence[str | None]
) -> list[str]:
    """A reviewed figure keeps its key, even if others now come before it on its page."""
    places = [image.place for image in batch.images]
    identity = batch.facts.identity or holder
    keys = [figure_key(identity, *pair) for pair in zip(hashes, places, strict=True)]
    if batch.facts.format in PAGED:
        related = known.holder == holder, known.image_hash.in_([name for name in hashes if name])
        rows = connection.execute(select(reviewed_pages).where(*related)).all()
        reviewed = {row.figure_key for row in rows}
        for row in (row for row in rows if row.figure_key not in keys):
            for index, place in enumerate(places):
                same = (hashes[index], page_number(place)) == (row.image_hash, row.page)
                if same and keys[index] not in reviewed:
                    keys[index] = row.figure_key
                    break
    return keys


def unmatched(connection: Connection, holder: str, keys: Collection[str]) -> str | None:
    """A sentence on the reviews that fit none of these figures, until their pages get new ones."""
    rows = connection.execute(
        select(known.figure_key, known.page, func.max(corrections.c.id).label("latest"))
        .join_from(reviewed_pages, corrections, corrections.c.figure_key == known.figure_key)
        .where(known.holder == holder)
        .group_by(known.figure_key, known.page)
        .order_by("latest")
    )
    last_on_page = {row.page: row.figure_key for row in rows}
    pages = sorted(page for page, key in last_on_page.items() if key not in keys)
    if not pages:
        return None
    where = f"page{'s' * (len(pages) > 1)} {', '.join(map(str, pages))}"
    return f"Reviews on {where} match no figure as it is now cut. Review those figures again."
