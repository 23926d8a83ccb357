"""The files that listings find, and the figures and tasks that they bring."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, exists, select, update

from unchart_db import books, holders, leases
from unchart_db.engine import now
from unchart_db.jobs import Job
from unchart_db.leases import Lease
from unchart_db.records import Stage, address, figure_key
from unchart_db.tables import appearances, documents, files, jobs, tasks

FILE_COLUMNS = ("name", "source", "version", "content", "passed_over")


class LeaseLostError(Exception):
    """The listing has passed to someone else, or its job was cancelled or deleted."""


@dataclass(frozen=True, kw_only=True)
class Fetched:
    """What came of opening a file: one of these four, or none while it has yet to be opened."""

    image_hash: str | None = None
    book_hash: str | None = None
    error: str | None = None
    passed_over: bool = False


@dataclass(frozen=True, kw_only=True)
class Found(Fetched):
    """A new or changed file."""

    name: str
    source: str
    version: str | None
    content: str | None
    awaited: bool = False
    """Whether it is only a name so far, which someone means to upload."""


def begin_listing(connection: Connection, lease: Lease) -> None:
    _listing(connection, lease)
    connection.execute(
        update(jobs).where(jobs.c.id == lease.job.id).values(listings=jobs.c.listings + 1)
    )


def page_to_list(connection: Connection, lease: Lease) -> str | None:
    page: str | None = connection.scalar(select(tasks.c.page).where(tasks.c.lease == lease.token))
    return page


def turn_page(connection: Connection, lease: Lease, page: str | None) -> None:
    connection.execute(update(tasks).where(tasks.c.lease == lease.token).values(page=page))


def tick_off(connection: Connection, lease: Lease, versions: Mapping[str, str | None]) -> set[str]:
    """Note that these names are still there. Returns those that are new or changed."""
    known = connection.execute(
        update(files)
        .where(files.c.job_id == lease.job.id, files.c.name.in_(versions))
        .values(listing=_listing(connection, lease))
        .returning(files.c.name, files.c.version)
    )
    return versions.keys() - {name for name, old in known if old and old == versions[name]}


def register(connection: Connection, lease: Lease, found: Sequence[Found]) -> None:
    """Add files in place of any earlier selves with other content, whose figures go too."""
    if not found:
        return
    job_id, listing = lease.job.id, _listing(connection, lease)
    by_name = {file.name: file for file in found}
    earlier = select(files).where(files.c.job_id == job_id, files.c.name.in_(by_name))
    changed = []
    for old in connection.execute(earlier).all():
        if old.version and old.content and old.content == by_name[old.name].content:
            touched = update(files).where(files.c.id == old.id)
            connection.execute(touched.values(version=by_name.pop(old.name).version))
        else:
            changed.append(old.id)
    connection.execute(delete(files).where(files.c.id.in_(changed)))
    if not by_name:
        return
    added = connection.execute(
        files.insert().returning(files.c.id, files.c.name),
        [
            {"job_id": job_id, "listing": listing, **{c: getattr(file, c) for c in FILE_COLUMNS}}
            for file in by_name.values()
        ],
    )
    images = {file_id: by_name[name] for file_id, name in added if not by_name[name].passed_over}
    if images:
        _add_figures(connection, lease.job, images)


def finish_listing(connection: Connection, lease: Lease) -> None:
    """End the listing. A file that was read and has gone keeps its results, unless renamed."""
    listing, twin = _listing(connection, lease), files.alias()
    renamed = exists().where(
        twin.c.job_id == files.c.job_id,
        twin.c.content == files.c.content,
        twin.c.listing == listing,
    )
    gone = delete(files).where(files.c.job_id == lease.job.id, files.c.listing < listing)
    connection.execute(gone.where(files.c.passed_over | files.c.version.is_(None) | renamed))
    connection.execute(delete(tasks).where(tasks.c.lease == lease.token))


def to_fetch(connection: Connection, lease: Lease) -> dict[int, str]:
    """The source of each figure that the lease covers."""
    rows = connection.execute(
        select(appearances.c.id, files.c.source)
        .join_from(tasks, appearances)
        .join(files)
        .where(tasks.c.lease == lease.token)
    )
    return {row.id: row.source for row in rows}


def fetched(connection: Connection, lease: Lease, outcomes: Mapping[int, Fetched]) -> None:
    """Record what came of fetching each figure's file."""
    sources = to_fetch(connection, lease)
    for figure_id in outcomes.keys() & leases.lock(connection, lease):
        file, figure = outcomes[figure_id], appearances.c.id == figure_id
        if file.error:
            lose(connection, figure_id, file.error)
        elif file.passed_over:
            _change_file(connection, figure_id, passed_over=True)
            connection.execute(delete(appearances).where(figure))
        elif file.book_hash:
            file_id = connection.execute(select(appearances.c.file_id).where(figure)).scalar_one()
            books.add(connection, file_id, file.book_hash)
            leases.advance(connection, figure_id, Stage.UNPACK)
        else:
            holder = holders.holder_of(connection, sources[figure_id], file.image_hash)
            _change_file(connection, figure_id, holder=holder)
            key = figure_key(holder, file.image_hash)
            stored = update(appearances).values(image_hash=file.image_hash, figure_key=key)
            connection.execute(stored.where(figure))
            leases.advance(connection, figure_id, Stage.CLASSIFY)


def lose(connection: Connection, figure_id: int, error: str) -> None:
    """Fail a figure whose bytes are not to be had, so that the next listing tries its file anew."""
    leases.finish(
        connection, figure_id, status="failed", error=error, image_hash=None, figure_key=None
    )
    _change_file(connection, figure_id, version=None)
    whole = appearances.c.id == figure_id, appearances.c.position.is_(None)
    book = documents.c.file_id.in_(select(appearances.c.file_id).where(*whole))
    connection.execute(update(documents).where(book).values(book_hash=None))


def _change_file(connection: Connection, figure_id: int, **changes: object) -> None:
    file_id = select(appearances.c.file_id).where(appearances.c.id == figure_id).scalar_subquery()
    connection.execute(update(files).where(files.c.id == file_id).values(changes))


def _add_figures(connection: Connection, job: Job, found: Mapping[int, Found]) -> None:
    images = {
        i: (address(job.name, file.name, file.source), file.image_hash)
        for i, file in found.items()
        if file.image_hash
    }
    keys = {i: figure_key(h, images[i][1]) for i, h in holders.adopt(connection, images).items()}
    added = connection.execute(
        appearances.insert().returning(appearances.c.id, appearances.c.file_id),
        [
            {
                "job_id": job.id,
                "file_id": i,
                "image_hash": file.image_hash,
                "figure_key": keys.get(i),
            }
            for i, file in found.items()
        ],
    )
    figures = {figure_id: found[file_id] for figure_id, file_id in added}
    connection.execute(
        tasks.insert().values(job_id=job.id, due_at=connection.scalar(select(now()))),
        [{"figure_id": i, "stage": _first_stage(file)} for i, file in figures.items()],
    )
    for file_id, file in found.items():
        if file.book_hash:
            books.add(connection, file_id, file.book_hash)
    for figure_id, file in figures.items():
        if file.error:
            leases.fail(connection, figure_id, file.error)


def _first_stage(file: Found) -> Stage:
    if file.awaited:
        return Stage.UPLOAD
    if file.book_hash:
        return Stage.UNPACK
    return Stage.CLASSIFY if file.image_hash else Stage.FETCH


def _listing(connection: Connection, lease: Lease) -> int:
    """The number of the listing in progress, which is sure to be ours until the commit."""
    number: int | None = connection.scalar(
        select(jobs.c.listings).where(jobs.c.id == lease.job.id, jobs.c.cancelled_at.is_(None))
    )
    if number is None or not leases.lock(connection, lease):
        raise LeaseLostError
    return number
