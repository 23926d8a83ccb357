"""Starting jobs from uploads, and watching, retrying and cancelling any job."""

import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import IO, Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from unchart.commands.jobs import OLD_COPIES_STAY
from unchart.commands.status import overview
from unchart.terminal import without_passwords
from unchart.web.attachments import with_notes
from unchart.web.backend import MAX_ID, Backend, TheBackend, TheJob
from unchart.web.bodies import Expected, FileName, NewJob
from unchart_db import job_images, jobs, progress, uploads
from unchart_db.errors import NotFoundError, RequestError
from unchart_db.jobs import Job
from unchart_db.progress import JobStatus
from unchart_db.roster import Worker
from unchart_pipeline.books.limits import MAX_BOOK_BYTES
from unchart_workers.uploads import add_file

SIGN_OF_LIFE_SECONDS = 10
RAW_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}

router = APIRouter(prefix="/jobs", tags=["Jobs"])


@dataclass(frozen=True)
class Overview:
    jobs: list[JobStatus]
    more: bool
    workers: list[Worker]
    warnings: list[str]
    max_upload_bytes: int


@dataclass(frozen=True)
class Retried(JobStatus):
    queued: int
    """How many failed figures will be tried again. A file with no stored copy cannot be."""


@router.get("")
def list_jobs(
    backend: TheBackend,
    limit: Annotated[int, Query(ge=1, le=200)] = 20,
    before: Annotated[int | None, Query(ge=1, le=MAX_ID, description="A job's id.")] = None,
) -> Overview:
    """The newest jobs with their progress, the live workers, and what holds work up."""
    ids = backend.database.read(jobs.newest, limit + 1, before)
    clustered = bool(backend.services.settings.broker_url)
    found = backend.database.read(overview, ids[:limit], clustered=clustered)
    shown = [_without_passwords(status) for status in reversed(found.jobs)]
    return Overview(
        shown, len(ids) > limit, found.workers, found.warnings, backend.max_upload_bytes
    )


@router.post("", status_code=201)
def start_job(backend: TheBackend, body: NewJob) -> JobStatus:
    """Start a job, to upload files to."""
    with backend.database.transaction(writing=True) as connection:
        job = uploads.start(connection, body.title)
        uploads.expect(connection, job, body.files)
    return _status(backend, job)


@router.get("/{job_id}")
def get_job(backend: TheBackend, job: TheJob) -> JobStatus:
    """One job's progress."""
    return _status(backend, job)


@router.delete("/{job_id}", status_code=204)
def delete_job(backend: TheBackend, job: TheJob) -> Response:
    """Delete the job, its results and its stored images. People's corrections stay."""
    notes = [OLD_COPIES_STAY] if backend.database.read(job_images.has_old_copies, job.id) else []
    while backend.database.write(job_images.delete_some, job.id, backend.services.storage.erase):
        pass
    return with_notes(Response(status_code=204), notes)


@router.post("/{job_id}/expected", status_code=204)
def expect_files(backend: TheBackend, job: TheJob, body: Expected) -> None:
    """Declare more files. Those not sent fail after two minutes with no such call and no upload."""
    uploads.check_open(job)
    backend.database.write(uploads.expect, job, body.files)


@router.delete("/{job_id}/expected", status_code=204)
def end_upload(backend: TheBackend, job: TheJob) -> None:
    """Say that no more files will come, so that those still expected fail now."""
    backend.database.write(uploads.stop_waiting, job)
    while backend.database.write(uploads.give_up_overdue):
        pass


@router.post(
    "/{job_id}/files", status_code=204, openapi_extra=RAW_BODY, max_body_size=MAX_BOOK_BYTES
)
async def upload_file(
    backend: TheBackend,
    job: TheJob,
    request: Request,
    name: Annotated[FileName, Query(description="Shown as the figures' source.")],
    from_folder: Annotated[bool, Query(description="Pass over a file of another type.")] = False,
) -> None:
    """Add an image, EPUB, PDF or ZIP archive, sent as the body. It replaces one of that name."""
    uploads.check_open(job)
    if name.lower().endswith(".xlsx") and not from_folder:
        raise RequestError("A workbook is no source of charts. Send a review to /api/imports.")
    with tempfile.TemporaryFile(prefix="unchart-") as file:
        size = await receive(
            request,
            file,
            backend.max_upload_bytes,
            meanwhile=lambda: backend.database.write(uploads.keep_waiting, job),
        )
        await run_in_threadpool(add_file, backend.services, job, name, file, size, from_folder)


@router.post("/{job_id}/retry")
def retry_job(backend: TheBackend, job: TheJob) -> Retried:
    """Queue the job's failures again, and resume it if it was cancelled."""
    queued = backend.database.write(jobs.retry, job)
    return Retried(**vars(_status(backend, job)), queued=queued)


@router.post("/{job_id}/cancel")
def cancel_job(backend: TheBackend, job: TheJob) -> JobStatus:
    """Stop the job. Its results so far stay."""
    backend.database.write(jobs.cancel, job)
    return _status(backend, job)


async def receive(
    request: Request, file: IO[bytes], limit: int, meanwhile: Callable[[], None] = lambda: None
) -> int:
    """Copy the body to the file, rewind it and return its size. `meanwhile` runs now and then."""
    too_large = HTTPException(413, f"The file is larger than the limit of {limit // 10**6:,} MB.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    size, last = 0, time.monotonic()
    async for chunk in request.stream():
        if (size := size + len(chunk)) > limit:
            raise too_large
        await run_in_threadpool(file.write, chunk)
        if time.monotonic() > last + SIGN_OF_LIFE_SECONDS:
            last = time.monotonic()
            await run_in_threadpool(meanwhile)
    file.seek(0)
    return size


def _status(backend: Backend, job: Job) -> JobStatus:
    for status in backend.database.read(progress.statuses, [job.id]):
        return _without_passwords(status)
    raise NotFoundError(f"There is no job {job.id}.")


def _without_passwords(status: JobStatus) -> JobStatus:
    return replace(status, problem=status.problem and without_passwords(status.problem))
