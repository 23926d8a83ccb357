"""A file that was sent to the web server, into storage and its job."""

from functools import partial
from typing import IO

from unchart_db import uploads
from unchart_db.files import Found
from unchart_db.jobs import Job
from unchart_pipeline.content import read_content
from unchart_workers.listing import store
from unchart_workers.services import Services


def add_file(
    services: Services, job: Job, name: str, file: IO[bytes], size: int, from_folder: bool
) -> None:
    """The name is only a label. A file that is no image or book fails, or is passed over."""
    read = partial(read_content, name, size, file.read, named=not from_folder)
    outcome = store(services, job, {name: read}, {})[name]
    content = outcome.image_hash or outcome.book_hash
    found = Found(
        **vars(outcome), name=name, source=name, version=content or str(size), content=content
    )
    services.database.write(uploads.add, job, found)
