"""The stages of a task, and the keys of files and figures. It needs no SQLAlchemy."""

import hashlib
from enum import StrEnum

import msgspec

from unchart_pipeline.books.book import Place

BUCKET = "s3://"


class Stage(StrEnum):
    """What a task waits for. The first two are a job's, the rest a figure's."""

    WALK = "walk"
    """List and copy local files, which only the `ingest` command can see."""
    LIST = "list"
    UPLOAD = "upload"
    """A file that was declared to the web server, and has yet to arrive."""
    FETCH = "fetch"
    UNPACK = "unpack"
    CLASSIFY = "classify"
    DETECT = "detect"
    EXTRACT = "extract"


QUEUES = {  # later stages first, so that results come soon and work does not pile up half done
    "gpu": (Stage.DETECT, Stage.CLASSIFY),
    "cpu": (Stage.EXTRACT, Stage.LIST, Stage.UNPACK, Stage.FETCH),
}


def address(job_name: str, name: str, source: str) -> str:
    """A file's absolute path or URL, whichever job found it and however that was spelt."""
    return source if job_name.startswith(BUCKET) else f"{job_name}/{name}".rstrip("/")


def figure_key(holder: str, image_hash: str | None, place: Place | None = None) -> str:
    """What corrections know a figure by. `holder` is an EPUB's identity, else a file's address."""
    within = place and (place.location, place.image_name, place.repeat)
    return hashlib.sha256(msgspec.json.encode([holder, image_hash, within])).hexdigest()[:32]
