"""Which jobs need each stored image, and the deletion of a job with what only it needed."""

from collections.abc import Callable, Collection

from sqlalchemy import Connection, delete, exists, literal, select, update

from unchart_db.engine import insert, now
from unchart_db.tables import files, job_images, jobs, readings, storage

CHUNK = 500


def subfolder(connection: Connection) -> str:
    """The part of the storage place that no other database uses."""
    name: str = connection.execute(select(storage.c.subfolder)).scalar_one()
    return name


def has_old_copies(connection: Connection, job_id: int) -> bool:
    """Whether version 0.1 made the job, and so stored its images outside that subfolder."""
    return bool(connection.scalar(select(storage.c.last_old_job >= job_id)))


def claim(connection: Connection, job_id: int, hashes: Collection[str]) -> bool:
    """Claim images before they are stored, so that none is ever stored and forgotten.

    False where the job has been deleted.
    """
    if not connection.scalar(select(literal(True)).where(jobs.c.id == job_id)):
        return False
    rows = [{"job_id": job_id, "image_hash": image_hash} for image_hash in sorted(hashes)]
    if rows:
        connection.execute(insert(connection, job_images).on_conflict_do_nothing(), rows)
    return True


def delete_some(connection: Connection, job_id: int, erase: Callable[[list[str]], None]) -> bool:
    """Take a job apart by one short step; False once it is gone.

    `erase` removes images from storage. If it fails, nothing has forgotten them yet.
    """
    connection.execute(update(jobs).where(jobs.c.id == job_id).values(cancelled_at=now()))
    some_files = select(files.c.id).where(files.c.job_id == job_id).limit(CHUNK)
    if connection.execute(delete(files).where(files.c.id.in_(some_files))).rowcount:
        return True
    if connection.dialect.name == "postgresql":  # no job may claim an image while it is erased
        connection.exec_driver_sql("LOCK TABLE job_images IN SHARE ROW EXCLUSIVE MODE")
    other = job_images.alias()
    shared = exists().where(other.c.image_hash == job_images.c.image_hash, other.c.job_id != job_id)
    ours = job_images.c.job_id == job_id
    held = connection.execute(
        select(job_images.c.image_hash, shared).where(ours).limit(CHUNK)
    ).all()
    if not held:
        connection.execute(delete(jobs).where(jobs.c.id == job_id))
        return False
    unwanted = [image_hash for image_hash, is_shared in held if not is_shared]
    by_machine = readings.c.options.is_not(None)  # what people corrected or approved stays
    connection.execute(delete(readings).where(readings.c.image_hash.in_(unwanted), by_machine))
    connection.execute(
        delete(job_images).where(ours, job_images.c.image_hash.in_([h for h, _ in held]))
    )
    erase(unwanted)
    return True
