"""Starting jobs from uploads, and watching, retrying and cancelling any job."""

import tempfile
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool

from unchart.commands.status import overview
from unchart.terminal import without_passwords
from unchart.web.backend import MAX_ID, Backend, TheBackend, TheJob
from unchart.web.bodies import NewJob, Words
from unchart_db import jobs, progress, uploads
from unchart_db.errors import NotFoundError
from unchart_db.jobs import Job
from unchart_db.progress import JobStatus
from unchart_db.roster import Worker
from unchart_pipeline.books.limits import MAX_BOOK_BYTES
from unchart_workers.uploads import add_file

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
    """Start an empty job, to upload files to."""
    return _status(backend, backend.database.write(uploads.start, body.title))


@router.get("/{job_id}")
def get_job(backend: TheBackend, job: TheJob) -> JobStatus:
    """One job's progress."""
    return _status(backend, job)


@router.post(
    "/{job_id}/files", status_code=204, openapi_extra=RAW_BODY, max_body_size=MAX_BOOK_BYTES
)
async def upload_file(
    backend: TheBackend,
    job: TheJob,
    request: Request,
    name: Annotated[Words, Query(max_length=500, description="Shown as the figures' source.")],
    from_folder: Annotated[bool, Query(description="Pass over a file of another type.")] = False,
) -> None:
    """Add an image, EPUB, PDF or ZIP archive, sent as the body. It replaces one of that name."""
    uploads.check_open(job)
    limit = backend.max_upload_bytes
    too_large = HTTPException(413, f"The file is larger than the limit of {limit // 10**6:,} MB.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    with tempfile.TemporaryFile(prefix="unchart-") as file:
        size = 0
        async for chunk in request.stream():
            if (size := size + len(chunk)) > limit:
                raise too_large
            await run_in_threadpool(file.write, chunk)
        file.seek(0)
        await run_in_threadpool(add_file, backend.services, job, name, file, size, from_folder)


@router.post("/{job_id}/retry")
def retry_job(backend: TheBackend, job: TheJob) -> JobStatus:
    """Queue the job's failures again, and resume it if it was cancelled."""
    backend.database.write(jobs.retry, job)
    return _status(backend, job)


@router.post("/{job_id}/cancel")
def cancel_job(backend: TheBackend, job: TheJob) -> JobStatus:
    """Stop the job. Its results so far stay."""
    backend.database.write(jobs.cancel, job)
    return _status(backend, job)


def _status(backend: Backend, job: Job) -> JobStatus:
    for status in backend.database.read(progress.statuses, [job.id]):
        return _without_passwords(status)
    raise NotFoundError(f"There is no job {job.id}.")


def _without_passwords(status: JobStatus) -> JobStatus:
    return replace(status, problem=status.problem and without_passwords(status.problem))
