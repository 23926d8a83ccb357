"""The unpack stage: a stored book into figures, a few at a time, each batch committed."""

import time

from sqlalchemy import Connection

from unchart_db import books, files, leases, recut
from unchart_db.leases import Lease
from unchart_pipeline.books.bookmark import Bookmark
from unchart_pipeline.books.unpack import unpack
from unchart_pipeline.failures import Failure
from unchart_workers.listing import upload
from unchart_workers.reader import Reader
from unchart_workers.services import Services
from unchart_workers.storage import hash_of, stored_book

TURN_SECONDS = 15  # then other jobs get a turn, and the book is fetched again for its next
NO_COPY = "The stored copy of this book is gone. Ingest its source again."


def take_turn(services: Services, lease: Lease, reader: Reader) -> bool:
    """Unpack some more of the book under the lease, and end that. False where the book failed."""
    database = services.database
    if not (leased := database.read(books.leased, lease)):
        return True
    figure_id, book = leased
    with stored_book(services.storage, book.book_hash) as path:
        if path is None:
            database.write(_fail, lease, figure_id, NO_COPY)
            return False
        at: Bookmark | None = book.bookmark
        deadline = time.monotonic() + TURN_SECONDS
        while at:
            batch = reader.call(unpack, path, book.source, at)
            if isinstance(batch, Failure):
                database.write(_fail, lease, figure_id, batch.error)
                return False
            batch = database.read(recut.as_reviewed, batch)
            hashes = [None if image.error else hash_of(image.data) for image in batch.images]
            pairs = zip(hashes, batch.images, strict=True)
            upload(services, lease.job, {name: image.data for name, image in pairs if name})
            ours = database.write(books.record, lease, at, batch, hashes)
            go_on = ours and time.monotonic() < deadline and not services.stopping.is_set()
            at = batch.rest if go_on else None
    database.write(leases.release, lease)
    return True


def _fail(connection: Connection, lease: Lease, figure_id: int, error: str) -> None:
    if leases.lock(connection, lease):
        (files.lose if error == NO_COPY else leases.fail)(connection, figure_id, error)
