"""Taking a reviewed workbook back."""

import hashlib
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool

from unchart.web.backend import TheBackend
from unchart.web.bodies import FileName, one_line
from unchart.web.editor import AUTHOR, MAX_AUTHOR
from unchart.web.routes.jobs import RAW_BODY, receive
from unchart.workbook.importing import ImportReport, import_workbook
from unchart_db.errors import RequestError
from unchart_pipeline.books.limits import MAX_BOOK_BYTES
from unchart_pipeline.scratch import scratch_folder

router = APIRouter(tags=["Corrections"])


@router.post("/imports", openapi_extra=RAW_BODY, max_body_size=MAX_BOOK_BYTES)
async def import_review_workbook(
    backend: TheBackend,
    request: Request,
    name: FileName = "review.xlsx",
    author: Annotated[str, Query(max_length=MAX_AUTHOR, description=AUTHOR)] = "",
) -> ImportReport:
    """Take the edits of a review workbook, sent as the body, as `unchart import` does."""
    author = one_line(author)
    with scratch_folder() as folder:
        path = folder / "workbook.xlsx"
        with path.open("w+b") as file:
            await receive(request, file, backend.max_upload_bytes)
            digest = await run_in_threadpool(hashlib.file_digest, file, "sha256")
        # Every editor's download has one name. With no author, a changed file may be anyone's.
        place = f"upload:{author}/{name}" if author else f"upload:{digest.hexdigest()}"
        try:
            return await run_in_threadpool(
                import_workbook, backend.database, path, author or "anonymous", place
            )
        except RequestError as error:
            raise RequestError(str(error).replace(str(path), name)) from None
