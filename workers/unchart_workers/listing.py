"""The first stages of a job: finding its files, and copying their images and books into storage."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from unchart_db import files, job_images, jobs, leases
from unchart_db.errors import UnavailableError
from unchart_db.files import Fetched, Found, LeaseLostError
from unchart_db.jobs import Job
from unchart_db.leases import Lease
from unchart_db.records import Stage
from unchart_pipeline.content import BookCopy, printable
from unchart_pipeline.errors import UnreadableImageError
from unchart_workers.services import Services
from unchart_workers.sources import LocalFile, walk
from unchart_workers.storage import hash_of

Key = TypeVar("Key")
T = TypeVar("T")

PAGE_FILES = 100
MAX_IN_HAND_BYTES = 32_000_000
UPLOADS = 8  # at a time: a round trip to S3 takes far longer than the work on either side
PAUSE_SECONDS = 1


def list_source(services: Services, job: Job, spelling: str) -> bool:
    """List a job's source from its start, after anyone who is doing so now.

    `spelling` is the source as the user gave it. False where the job or the program is stopped.
    """
    database = services.database
    while (current := database.read(jobs.numbered, job.id)) and not current.cancelled:
        lease = database.write(leases.claim_listing, job, services.settings.lease_seconds)
        if lease and _list_under(services, lease, spelling):
            return True
        if services.stopping.wait(PAUSE_SECONDS):
            break
    return False


def list_bucket_page(services: Services, lease: Lease) -> bool:
    """Register the next page of a bucket's listing; False where it was the last."""
    from unchart_workers import s3

    database = services.database
    page = database.read(files.page_to_list, lease)
    if page is None:
        database.write(files.begin_listing, lease)
    entries, page = s3.list_page(lease.job.name, page)
    entries = [entry for entry in entries if not services.storage.contains(entry.source)]
    new = database.write(files.tick_off, lease, {entry.name: entry.version for entry in entries})
    found = [Found(**vars(e), content=e.version) for e in entries if e.name in new]
    database.write(files.register, lease, found)
    if page is None:
        database.write(files.finish_listing, lease)
    else:
        database.write(files.turn_page, lease, page)
    return page is not None


def fetch(services: Services, lease: Lease, in_hand: dict[str, bytes]) -> dict[int, Fetched]:
    """Copy the objects under a lease into storage. `in_hand` keeps the last few, by hash."""
    from unchart_workers import s3

    sources = services.database.read(files.to_fetch, lease)
    downloads = {figure_id: partial(s3.download, url) for figure_id, url in sources.items()}
    outcomes = store(services, lease.job, downloads, in_hand)
    services.database.write(files.fetched, lease, outcomes)
    return outcomes


def _list_under(services: Services, lease: Lease, spelling: str) -> bool:
    """Whether the listing got to its end."""
    try:
        with services.renewing(lease):
            if lease.stage == Stage.WALK:
                return _list_folder(services, lease, Path(spelling))
            while not services.stopping.is_set():
                if not _patiently(services, lease, partial(list_bucket_page, services, lease)):
                    return True
            return False
    except LeaseLostError:
        return False
    finally:
        services.database.write(leases.release, lease)


def _list_folder(services: Services, lease: Lease, root: Path) -> bool:
    database, base = services.database, Path(lease.job.name)
    database.write(files.begin_listing, lease)
    wanted = (f for f in walk(root) if not services.storage.contains(printable(base / f.name)))
    for page in _pages(wanted):
        if services.stopping.is_set():
            return False
        new = database.write(files.tick_off, lease, {file.name: file.version for file in page})
        reads = {file: file.read for file in page if file.name in new}
        outcomes = _patiently(services, lease, partial(store, services, lease.job, reads, {}))
        database.write(files.register, lease, [_found(*item) for item in outcomes.items()])
    database.write(files.finish_listing, lease)
    return True


def _found(file: LocalFile, outcome: Fetched) -> Found:
    return Found(
        **vars(outcome),
        name=file.name,
        source=file.source,
        version=None if outcome.error else file.version,
        content=outcome.image_hash or outcome.book_hash,
    )


def _patiently(services: Services, lease: Lease, step: Callable[[], T]) -> T:
    """Repeat a step for as long as the S3 server is away."""
    while True:
        try:
            return step()
        except UnavailableError as error:
            if services.stopping.wait(PAUSE_SECONDS):
                raise
            services.database.write(jobs.note_problem, lease.job.id, str(error))
            services.database.write(files.tick_off, lease, {})  # raises if the job was cancelled


def store(
    services: Services,
    job: Job,
    reads: Mapping[Key, Callable[[], bytes | BookCopy | None]],
    in_hand: dict[str, bytes],
) -> dict[Key, Fetched]:
    outcomes: dict[Key, Fetched] = {}
    for key, read in reads.items():
        try:
            data = read()
        except UnreadableImageError as error:
            outcomes[key] = Fetched(error=str(error))
            continue
        if data is None:
            outcomes[key] = Fetched(passed_over=True)
            continue
        if isinstance(data, BookCopy):
            outcomes[key] = Fetched(book_hash=data.hash)
            with closing(data), data.path.open("rb") as file:
                if services.database.write(job_images.claim, job.id, [data.hash]):
                    services.storage.put(data.hash, file)
            continue
        image_hash = hash_of(data)
        outcomes[key], in_hand[image_hash] = Fetched(image_hash=image_hash), data
        if sum(map(len, in_hand.values())) > MAX_IN_HAND_BYTES:
            upload(services, job, in_hand)
            in_hand.clear()
    upload(services, job, in_hand)
    return outcomes


def upload(services: Services, job: Job, images: Mapping[str, bytes]) -> None:
    if not images:
        return
    if services.database.write(job_images.claim, job.id, list(images)):
        with ThreadPoolExecutor(UPLOADS) as threads:
            list(threads.map(services.storage.put, images, images.values()))


def _pages(entries: Iterable[LocalFile]) -> Iterator[list[LocalFile]]:
    rest = iter(entries)
    return iter(lambda: list(islice(rest, PAGE_FILES)), [])
