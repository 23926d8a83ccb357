"""What the routes work with: the services, and reading processes for all work on pixels."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, TypeVar

from fastapi import Depends, Path, Request

from unchart_db import browse, figures, jobs
from unchart_db.errors import NotFoundError, RequestError
from unchart_db.figures import Figure
from unchart_db.jobs import Job
from unchart_pipeline.editing.fixes import Fix, Sample, Traced
from unchart_pipeline.editing.layout import Layout
from unchart_pipeline.editing.table import Panel
from unchart_pipeline.errors import SetupError
from unchart_pipeline.failures import Failure
from unchart_pipeline.options import Options
from unchart_pipeline.result import Reading
from unchart_workers import editing
from unchart_workers.reader import Reader, ReaderDiedError, Readers, StoppedError
from unchart_workers.runner import NO_COPY
from unchart_workers.services import Services

T = TypeVar("T")

READERS = 2
THUMBNAIL_SIDE, FULL_SIDE = 440, 2400
KEPT_THUMBNAILS = 1000  # of about 30 kB
KEPT_LAYOUTS = 32
MAX_ID = 2**63 - 1


class Backend:
    def __init__(self, services: Services, max_upload_bytes: int) -> None:
        self.services, self.database = services, services.database
        self.max_upload_bytes = max_upload_bytes
        self._readers = Readers(READERS, services.settings.time_limit)
        self._thumbnail = lru_cache(KEPT_THUMBNAILS)(self._preview)
        self._layout = lru_cache(KEPT_LAYOUTS)(self._lay_out)

    def warm_up(self) -> None:
        """Start a reading process now, so that the first thumbnail need not wait for one."""
        with suppress(StoppedError, SetupError), self._readers.borrow() as reader:
            reader.prepare(Options())

    def close(self) -> None:
        self._readers.stop()

    def job(self, job_id: int) -> Job:
        if job := self.database.read(jobs.numbered, job_id):
            return job
        raise NotFoundError(f"There is no job {job_id}.")

    def picture(self, image_hash: str, *, small: bool) -> bytes:
        if not self.database.read(browse.is_figure, image_hash):
            raise NotFoundError("No figure has this image.")
        if small:
            return self._thumbnail(image_hash, THUMBNAIL_SIDE)
        return self._preview(image_hash, FULL_SIDE)

    def layout(self, figure: Figure) -> Layout:
        return self._layout(figure.image_hash, self._record(figure))

    def trace(self, figure: Figure, panel: Panel, sample: Sample) -> Traced:
        image, record = self._image(figure.image_hash), self._record(figure)
        if record is None:
            raise RequestError("This image was never measured. Choose its kind again first.")
        seen = self._layout(figure.image_hash, record)
        return self._ask(
            lambda reader: reader.call(editing.trace, image, record, seen, panel, sample)
        )

    def measure(self, figure: Figure, shown: Reading, fix: Fix) -> tuple[Reading, bytes]:
        image, record = self._image(figure.image_hash), self._record(figure)
        edited, options = figure.review.table_id is not None, self.job(figure.job_id).options
        return self._ask(
            lambda reader: reader.call(editing.measure, image, record, shown, fix, edited, options)
        )

    def _lay_out(self, image_hash: str | None, record: bytes | None) -> Layout:
        image = self._image(image_hash)
        return self._ask(lambda reader: reader.call(editing.layout, image, record))

    def _preview(self, image_hash: str, side: int) -> bytes:
        image = self._image(image_hash)
        return self._ask(lambda reader: reader.call(editing.preview, image, side))

    def _record(self, figure: Figure) -> bytes | None:
        return self.database.read(figures.detection, figure)

    def _image(self, image_hash: str | None) -> bytes:
        if image_hash and (image := self.services.storage.get(image_hash)) is not None:
            return image
        raise NotFoundError(NO_COPY)

    def _ask(self, work: Callable[[Reader], T | Failure]) -> T:
        try:
            with self._readers.borrow() as reader:
                outcome = work(reader)
        except ReaderDiedError as error:
            raise RequestError(f"This image stopped its reader: {error}.") from None
        if isinstance(outcome, Failure):
            raise RequestError(outcome.error)
        return outcome


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


TheBackend = Annotated[Backend, Depends(_backend)]
Id = Annotated[int, Path(ge=0, le=MAX_ID)]


def _job(backend: TheBackend, job_id: Id) -> Job:
    return backend.job(job_id)


def _figure(backend: TheBackend, figure_id: Id) -> Figure:
    return backend.database.read(figures.numbered, figure_id)


TheJob = Annotated[Job, Depends(_job)]
TheFigure = Annotated[Figure, Depends(_figure)]
